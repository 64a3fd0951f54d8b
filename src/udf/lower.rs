//! Statements and expressions, to terms.

use ruff_python_ast::helpers::is_dotted_name;
use ruff_python_ast::{Expr, ExprCall, Number, Stmt, StmtIf, UnaryOp};

use super::Body;
use super::term::{Kind, Op, Term};
use crate::edit::{Attempt, Declined, require};
use crate::python::{Semantics, Value};
use crate::spark::DataType;
use crate::syntax::{MethodCall, last_word, name_of, unwind};

/// Past this, the native form is harder to read than the UDF.
const MAX_SIZE: usize = 160;
const MAX_STEPS: usize = 5000;

pub struct Input<'a> {
    pub name: &'a str,
    pub kind: Kind,
    pub is_proved: bool,
    /// The callers show its type, so no use may narrow it.
    pub is_given: bool,
}

/// What is known at one point of the body.
#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub locals: Vec<(&'a str, Term)>,
    /// Some inputs that are not null do not get here, so a use proves nothing about them.
    pub is_partial: bool,
    /// The value is the UDF's result, rather than a helper's.
    is_result: bool,
    depth: usize,
}

/// How much a use says about its input's type.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    /// Python would raise for any other type.
    Proves,
    Suggests,
}

pub struct Lowering<'m, 'a> {
    pub sema: &'m Semantics<'a>,
    pub inputs: Vec<Input<'a>>,
    pub returns: &'m DataType,
    /// The inputs' types are as known as they will be.
    pub is_final: bool,
    steps: usize,
}

impl<'m, 'a> Lowering<'m, 'a> {
    pub fn new(sema: &'m Semantics<'a>, inputs: Vec<Input<'a>>, returns: &'m DataType) -> Self {
        Self { sema, inputs, returns, is_final: false, steps: 0 }
    }

    pub fn function(&mut self, body: Body<'a>) -> Attempt<Term> {
        let inputs = self.inputs.iter().enumerate().map(|(at, it)| {
            (it.name, Term { is_nullable: true, ..Term::new(Op::Input(at), [], it.kind) })
        });
        let scope = Scope { locals: inputs.collect(), is_result: true, ..Scope::default() };
        let term = match body {
            Body::Block(block) => self.block(&[block], scope)?,
            Body::Value(value) => self.result(value, &scope)?,
        };
        require(
            term.kind != Kind::None && !term.is_literal(),
            "it returns a constant; use `F.lit`",
        )?;
        require(term.size() <= MAX_SIZE, "its native form would be too large to read")?;
        Ok(match (self.returns, term.kind) {
            (DataType::Long, _) if !term.is_long() => term.cast("long", Kind::Int(63)),
            (DataType::Int, _) if term.is_long() => term.cast("int", Kind::Int(31)),
            (DataType::Float, kind) => term.cast("float", kind),
            (DataType::Array(_), kind) => term.cast("array<string>", kind),
            _ => term,
        })
    }

    /// The result of running `blocks` one after another.
    fn block(&mut self, blocks: &[&'a [Stmt]], mut scope: Scope<'a>) -> Attempt<Term> {
        for (index, block) in blocks.iter().enumerate() {
            for (at, stmt) in block.iter().enumerate() {
                match stmt {
                    Stmt::Return(it) => {
                        return it
                            .value
                            .as_deref()
                            .map_or(Ok(Term::none()), |it| self.result(it, &scope));
                    }
                    Stmt::If(it) => {
                        return self.branch(
                            it,
                            0,
                            &[&[&block[at + 1..]], &blocks[index + 1..]].concat(),
                            &scope,
                        );
                    }
                    Stmt::Assign(it) if matches!(it.targets[..], [Expr::Name(_)]) => {
                        let value = self.value(&it.value, &scope)?;
                        scope.locals.push((last_word(&it.targets[0]), value));
                    }
                    Stmt::Pass(_) => {}
                    Stmt::Expr(it) if it.value.is_string_literal_expr() => {}
                    Stmt::For(_) | Stmt::While(_) => {
                        return Err("it has a loop; see `F.transform` and `F.aggregate`".into());
                    }
                    Stmt::Try(_) => {
                        return Err("it catches errors; see the `try_` functions".into());
                    }
                    Stmt::Raise(_) | Stmt::Assert(_) => {
                        return Err("it raises an error; see `F.raise_error`".into());
                    }
                    _ => return Err(self.unsupported(stmt)),
                }
            }
        }
        Ok(Term::none())
    }

    /// An `if` from its clause `index` on, followed by `rest`.
    fn branch(
        &mut self,
        choice: &'a StmtIf,
        index: usize,
        rest: &[&'a [Stmt]],
        scope: &Scope<'a>,
    ) -> Attempt<Term> {
        let (test, body) = match index.checked_sub(1).map(|it| choice.elif_else_clauses.get(it)) {
            None => (Some(&*choice.test), &choice.body[..]),
            Some(Some(clause)) => (clause.test.as_ref(), &clause.body[..]),
            Some(None) => (None, &[][..]),
        };
        let blocks = [&[body], rest].concat();
        let Some(test) = test else { return self.block(&blocks, scope.clone()) };
        let condition = self.test(test, true, scope)?;
        let then = self.block(&blocks, self.given(test, true, scope))?;
        let other = self.branch(choice, index + 1, rest, &self.given(test, false, scope))?;
        self.choose(condition, then, other)
    }

    pub fn choose(&mut self, test: Term, then: Term, other: Term) -> Attempt<Term> {
        let kind = match (self.kind(&then), self.kind(&other)) {
            (Kind::None, kind) | (kind, Kind::None) => kind,
            (Kind::Int(a), Kind::Int(b)) => Kind::Int(a.max(b)),
            (a, b) if a == b => a,
            (Kind::Unknown, kind) | (kind, Kind::Unknown) => {
                let loose = Scope { is_partial: true, ..Scope::default() };
                [&then, &other]
                    .into_iter()
                    .try_for_each(|it| self.expect(it, kind, Evidence::Suggests, &loose))?;
                kind
            }
            _ => return Err("its branches give values of different types".into()),
        };
        Ok(Term::choice(test, then, other, kind))
    }

    /// A returned value, as the declared type holds it.
    fn result(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Attempt<Term> {
        if let Expr::If(it) = expr {
            let test = self.test(&it.test, true, scope)?;
            let then = self.result(&it.body, &self.given(&it.test, true, scope))?;
            let other = self.result(&it.orelse, &self.given(&it.test, false, scope))?;
            return self.choose(test, then, other);
        }
        if let Some(call) =
            expr.as_call_expr().filter(|it| self.sema.function_defined_as(&it.func).is_some())
        {
            return self.helper(call, scope, scope.is_result);
        }
        let term = self.value(expr, scope)?;
        if !scope.is_result {
            return Ok(term);
        }
        if let (Kind::Unknown, Some(kind)) = (self.kind(&term), Kind::of_column(self.returns)) {
            self.expect(&term, kind, Evidence::Suggests, scope)?;
        }
        match (self.returns, self.kind(&term)) {
            (DataType::String, Kind::Int(_)) => self.as_text(term, scope),
            (DataType::String, Kind::Bool) => Ok(term.cast("string", Kind::Text)),
            (_, Kind::None)
            | (DataType::String, Kind::Text)
            | (DataType::Boolean, Kind::Bool)
            | (DataType::Date, Kind::Date) => Ok(term),
            (DataType::Double | DataType::Float, Kind::Double)
            | (DataType::Int, Kind::Int(..32))
            | (DataType::Long, Kind::Int(..64)) => Ok(term),
            (DataType::Array(_), Kind::Texts) => Ok(term),
            (ddl, kind) => Err(format!(
                "it returns {} where {ddl} is declared, which Spark versions convert differently",
                kind.described()
            )
            .into()),
        }
    }

    /// The kind of a term, which for an input may have been learnt since it was made.
    pub fn kind(&self, term: &Term) -> Kind {
        if let Op::Input(at) = term.op { self.inputs[at].kind } else { term.kind }
    }

    /// Requires a value to be of `wanted`, and takes an input of unknown type to be so.
    pub fn expect(
        &mut self,
        term: &Term,
        wanted: Kind,
        evidence: Evidence,
        scope: &Scope,
    ) -> Attempt<()> {
        let kind = self.kind(term);
        let is_fine = kind == wanted
            || match wanted {
                Kind::Number => kind.is_numeric(),
                Kind::Real => matches!(kind, Kind::Int(_) | Kind::Double),
                Kind::Int(_) => matches!(kind, Kind::Int(_)),
                _ => false,
            };
        let is_proof = evidence == Evidence::Proves && !scope.is_partial;
        let narrows = kind == Kind::Number && wanted.is_numeric()
            || kind == Kind::Real && matches!(wanted, Kind::Int(_) | Kind::Double);
        match term.op {
            Op::Input(at) if is_fine => self.inputs[at].is_proved |= is_proof && kind == wanted,
            Op::Input(at)
                if kind == Kind::Unknown
                    || narrows && !self.is_final && !self.inputs[at].is_given =>
            {
                let wanted = if let Kind::Int(_) = wanted { Kind::Int(31) } else { wanted };
                (self.inputs[at].kind, self.inputs[at].is_proved) = (wanted, is_proof);
            }
            _ if is_fine || kind == Kind::Unknown && !self.is_final => {}
            _ => {
                return Err(
                    format!("it uses {} as {}", kind.described(), wanted.described()).into()
                );
            }
        }
        Ok(())
    }

    pub fn value(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Attempt<Term> {
        self.steps += 1;
        require(self.steps < MAX_STEPS, "its native form would be too large to read")?;
        let term = match expr {
            Expr::Name(_) | Expr::Attribute(_) if let Some(known) = self.known(expr, scope) => {
                Term::of(&known).ok_or_else(|| self.unsupported(expr))?
            }
            Expr::StringLiteral(it) => Term::text(it.value.to_str()),
            Expr::BooleanLiteral(it) => Term::boolean(it.value),
            Expr::NoneLiteral(_) => Term::none(),
            Expr::NumberLiteral(it) => match &it.value {
                Number::Int(it) => {
                    Term::int(it.as_i32().ok_or("it has an integer beyond 32 bits")?.into())
                }
                Number::Float(it) if it.is_finite() => {
                    Term::new(Op::Literal(self.sema.tree.source(expr).into()), [], Kind::Double)
                }
                _ => return Err(self.unsupported(expr)),
            },
            Expr::Name(name) => {
                match scope.locals.iter().rfind(|(it, _)| *it == name.id.as_str()) {
                    Some((_, term)) => term.clone(),
                    None => self.value(self.constant(expr, scope)?, &Scope::default())?,
                }
            }
            Expr::If(_) => self.result(expr, &Scope { is_result: false, ..scope.clone() })?,
            Expr::BoolOp(it) => self.short_circuit(it, scope)?,
            Expr::Compare(_) => self.test(expr, true, scope)?.or_else(Term::boolean(false)),
            Expr::UnaryOp(it) if it.op == UnaryOp::Not => {
                self.test(expr, true, scope)?.or_else(Term::boolean(false))
            }
            Expr::UnaryOp(it) if it.op == UnaryOp::USub => self.negative(&it.operand, scope)?,
            Expr::BinOp(it) => self.operation(it, scope)?,
            Expr::FString(it) => self.formatted(it, scope)?,
            Expr::Subscript(it) => self.subscript(it, scope)?,
            Expr::Attribute(it) => self.date_part(it, scope)?,
            Expr::Call(it) if it.arguments.keywords.is_empty() => self.call(expr, it, scope)?,
            Expr::ListComp(_) | Expr::Generator(_) => {
                return Err("it has a comprehension; see `F.transform` and `F.filter`".into());
            }
            _ => return Err(self.unsupported(expr)),
        };
        require(term.size() <= MAX_SIZE, "its native form would be too large to read")?;
        Ok(Term { kind: self.kind(&term), ..term })
    }

    /// The value of a constant from outside the function, be it in a class or in another module.
    pub fn known(&self, expr: &'a Expr, scope: &Scope) -> Option<Value> {
        let root = name_of(unwind(expr).last()?).filter(|_| is_dotted_name(expr))?;
        let is_local = scope.locals.iter().any(|(own, _)| *own == root);
        (!is_local).then(|| self.sema.value(expr)).filter(Value::is_known)
    }

    /// A literal, or the value of a variable outside the function that nothing changes.
    pub fn constant(&self, expr: &'a Expr, scope: &Scope) -> Attempt<&'a Expr> {
        let name = self.sema.tree.source(expr);
        let is_local = scope.locals.iter().any(|(it, _)| *it == name);
        let value = self.sema.constant(expr).filter(|it| {
            !is_local && (!expr.is_name_expr() || !it.is_call_expr() && !it.is_attribute_expr())
        });
        Ok(value.ok_or_else(|| format!("`{name}` is not a constant of this project"))?)
    }

    fn call(&mut self, expr: &'a Expr, call: &'a ExprCall, scope: &Scope<'a>) -> Attempt<Term> {
        let (sema, arguments) = (self.sema, &call.arguments.args[..]);
        if sema.function_defined_as(&call.func).is_some() {
            return self.helper(call, scope, false);
        }
        let builtin = sema.builtin_name(&call.func);
        match (builtin, sema.import_path(&call.func).as_deref(), arguments) {
            (Some("bool"), _, [value]) => {
                Ok(self.test(value, true, scope)?.or_else(Term::boolean(false)))
            }
            (Some("str"), _, [value]) => {
                let value = self.value(value, scope)?;
                Ok(self.as_text(value, scope)?.or_else(Term::text("None")))
            }
            (Some("len"), _, [value]) => self.length(value, scope),
            (Some(name @ ("abs" | "round" | "min" | "max" | "float" | "int")), ..) => {
                self.numeric_builtin(name, arguments, scope)
            }
            (_, Some("re.sub"), [pattern, replacement, text]) => {
                self.substitution(pattern, replacement, text, scope)
            }
            (_, Some(path), _) => Err(format!("it calls `{path}`").into()),
            _ => match MethodCall::of(expr) {
                Some(call) if call.name == "get" => self.lookup(call.receiver, arguments, scope),
                Some(call) => self.method(call, scope),
                None => Err(self.unsupported(&*call.func)),
            },
        }
    }

    /// A call of a function of this file, inlined.
    fn helper(&mut self, call: &'a ExprCall, scope: &Scope<'a>, is_result: bool) -> Attempt<Term> {
        let function = self.sema.function_defined_as(&call.func).filter(|it| {
            it.decorator_list.is_empty()
                && it.parameters.len() == call.arguments.args.len()
                && it.parameters.args.len() == call.arguments.len()
                && scope.depth < 3
        });
        let function = function.ok_or_else(|| self.unsupported(call))?;
        let mut inner = Scope {
            locals: Vec::new(),
            is_result,
            depth: scope.depth + 1,
            is_partial: scope.is_partial,
        };
        for (parameter, argument) in function.parameters.args.iter().zip(&call.arguments.args) {
            inner.locals.push((parameter.name().as_str(), self.value(argument, scope)?));
        }
        self.block(&[&function.body], inner)
    }

    pub fn unsupported(&self, node: impl ruff_text_size::Ranged) -> Declined {
        let code: String = self
            .sema
            .tree
            .source(node)
            .lines()
            .next()
            .unwrap_or_default()
            .chars()
            .take(40)
            .collect();
        format!("`{code}` has no exact native form").into()
    }
}
