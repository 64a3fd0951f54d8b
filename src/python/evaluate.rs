//! What an expression evaluates to, as far as the source shows.

use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::{self as ast, Expr, FStringPart, InterpolatedStringElement, Number};
use ruff_text_size::{Ranged, TextRange};

use super::{Mutability, Origin, Semantics, Text, Unknown, Value, builtins, generators};
use crate::spark::Kind;
use crate::syntax::{MethodCall, NodeId, id, string};

/// Variables are followed this deep.
const MAX_DEPTH: usize = 12;
/// How many variables one question may follow in all, since each can double the work.
const MAX_LOOKUPS: usize = 4000;

/// What some variables hold on one turn of a loop, or in one call of a function.
#[derive(Clone, Default)]
pub struct Env<'a> {
    /// The code that runs anew on each turn.
    range: TextRange,
    turn: usize,
    /// By the node that binds the name.
    values: Vec<(NodeId, &'a str, Value)>,
    /// Unknown values whose use shows them to be strings.
    strings: Vec<Arc<Unknown>>,
    /// The turns of the comprehensions around it, multiplied.
    copies: usize,
    depth: Cell<usize>,
    lookups: Cell<usize>,
}

impl<'a> Env<'a> {
    pub fn within(range: TextRange, turn: usize) -> Self {
        Self { range, turn, ..Self::default() }
    }

    /// For one turn of a loop over `range`, which may be inside this one's.
    pub fn nested(&self, range: TextRange, turn: usize) -> Self {
        let range = if self.range.contains_range(range) { self.range } else { range };
        Self { range, turn, ..self.clone() }
    }

    /// Whether `expr` may have another value here than it has outside any loop or call.
    pub fn affects(&self, expr: &Expr) -> bool {
        self.range.contains_range(expr.range())
    }

    /// Gives a value to a parameter of the function or lambda `owner`.
    pub fn pass(&mut self, owner: NodeId, parameter: &'a str, value: Value) {
        self.values.push((owner, parameter, value));
    }

    /// Assigns `value` to a name or a tuple of names.
    pub fn assign(&mut self, target: &'a Expr, value: Value) {
        match target {
            Expr::Name(name) => self.values.push((id(target), &name.id, value)),
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                let whole = value.clone().into_items().map_or(value, Value::Tuple);
                for (at, name) in (0..).zip(elts).take_while(|(_, name)| !name.is_starred_expr()) {
                    self.assign(name, whole.clone().subscript(Value::Int(at)));
                }
            }
            _ => {}
        }
    }

    /// Notes that the program only works if `value` is a string.
    pub fn note_string(&mut self, value: Value) {
        if let Value::Unknown(unknown) = value {
            self.strings.push(unknown);
        }
    }
}

impl<'a> Semantics<'a> {
    /// The value of an expression that no loop or call is known to vary.
    pub fn value(&self, expr: &'a Expr) -> Value {
        self.evaluate(expr, &Env::default())
    }

    pub fn evaluate(&self, expr: &'a Expr, env: &Env<'a>) -> Value {
        match self.known_value(expr, env).unwrap_or_else(|| self.computed(expr, env)) {
            Value::Unknown(unknown) if env.strings.contains(&unknown) => {
                Value::Text(Text::hole(unknown))
            }
            value => value,
        }
    }

    /// The value of a string expression that is fully known.
    pub fn string_value(&self, expr: &'a Expr) -> Option<String> {
        if expr.is_string_literal_expr() || self.kind(expr).is_spark() {
            return string(expr).map(String::from);
        }
        self.known_value(expr, &Env::default())?.as_str().map(String::from)
    }

    fn computed(&self, expr: &'a Expr, env: &Env<'a>) -> Value {
        let mut shape = DefaultHasher::new();
        ComparableExpr::from(expr).hash(&mut shape);
        let names = self.tree.exprs_in(expr).filter(|part| part.is_name_expr());
        let inputs = names.map(|name| self.given_value(name, env));
        Unknown::Computed(shape.finish(), inputs.collect()).into()
    }

    fn known_value(&self, expr: &'a Expr, env: &Env<'a>) -> Option<Value> {
        let value = |part| self.evaluate(part, env);
        Some(match expr {
            Expr::Name(_) if self.kind(expr) == Kind::DataFrame => self.given_value(expr, env),
            Expr::Name(_) => self.variable(expr, env),
            _ if self.kind(expr) == Kind::Column && !env.range.contains_range(expr.range()) => {
                Value::Column(id(expr))
            }
            _ if self.kind(expr).is_spark() => return None,
            Expr::StringLiteral(literal) => literal.value.to_str().into(),
            Expr::NumberLiteral(literal) => match &literal.value {
                Number::Int(int) => Value::Int(int.as_i64()?),
                Number::Float(float) => Value::Float(float.to_bits()),
                Number::Complex { .. } => return None,
            },
            Expr::BooleanLiteral(literal) => Value::Bool(literal.value),
            Expr::NoneLiteral(_) => Value::None,
            Expr::FString(string) => Value::Text(self.formatted(expr, string, env)),
            Expr::List(list) => Value::List(self.unpacked(&list.elts, env)?),
            Expr::Tuple(tuple) => Value::Tuple(self.unpacked(&tuple.elts, env)?),
            Expr::Dict(dict) => {
                let pairs =
                    dict.iter().map(|item| Some((value(item.key.as_ref()?), value(&item.value))));
                builtins::mapping(pairs.collect::<Option<_>>()?)
            }
            Expr::ListComp(list) => Value::List(
                self.turns(expr, env)?.iter().map(|env| self.evaluate(&list.elt, env)).collect(),
            ),
            Expr::DictComp(dict) => {
                let (key, turns) = (dict.key.as_deref()?, self.turns(expr, env)?);
                let pair = |env| (self.evaluate(key, env), self.evaluate(&dict.value, env));
                builtins::mapping(turns.iter().map(pair).collect())
            }
            Expr::UnaryOp(unary) => builtins::unary(unary.op, value(&unary.operand))?,
            Expr::BinOp(binary) => {
                builtins::binary(value(&binary.left), binary.op, value(&binary.right))?
            }
            Expr::Compare(test) => {
                let ([op], [right]) = (&*test.ops, &*test.comparators) else { return None };
                Value::Bool(builtins::compare(&value(&test.left), *op, value(right))?)
            }
            Expr::Subscript(item) => value(&item.value).subscript(value(&item.slice)),
            Expr::Attribute(attribute) => self.attribute(expr, attribute, env),
            Expr::Call(call) => self.result(expr, call, env)?,
            _ => return None,
        })
    }

    fn variable(&self, name: &'a Expr, env: &Env<'a>) -> Value {
        if env.depth.get() == 0 {
            env.lookups.set(0);
        }
        let may_go_on = env.depth.get() < MAX_DEPTH && env.lookups.get() < MAX_LOOKUPS;
        let followed = || {
            env.depth.update(|depth| depth + 1);
            env.lookups.update(|lookups| lookups + 1);
            let value = self.assigned(name, env);
            env.depth.update(|depth| depth - 1);
            value
        };
        let known = self.given(name, env).or_else(|| may_go_on.then(followed)?);
        known.unwrap_or_else(|| self.unset(name, env))
    }

    /// A variable's value, without following it to what it was assigned.
    pub fn given_value(&self, name: &Expr, env: &Env<'a>) -> Value {
        self.given(name, env).unwrap_or_else(|| self.unset(name, env))
    }

    /// What the loop or the call gave to a name, unless it was assigned again since.
    fn given(&self, name: &Expr, env: &Env<'a>) -> Option<Value> {
        let spelled = name.as_name_expr()?.id.as_str();
        let (node, _, value) = env.values.iter().rfind(|(_, own, _)| *own == spelled)?;
        let is_changed = || {
            let reads = self.scopes.symbol(name).map_or(&[][..], |symbol| &symbol.reads);
            value.is_mutable() && self.may_change(reads, Mutability::of(value))
        };
        (matches!(self.reaching(name)[..], [only] if only.node == *node) && !is_changed())
            .then(|| value.clone())
    }

    fn unset(&self, name: &Expr, env: &Env) -> Value {
        let bindings = super::flow::reaching(self.tree, &self.scopes, name).into_owned();
        let is_inside =
            |index: &usize| env.range.contains_inclusive(self.scopes.bindings[*index].at);
        let varies = !env.range.is_empty() && bindings.iter().any(is_inside);
        let name = name.as_name_expr().map_or("", |name| &name.id).into();
        Unknown::Variable { name, bindings, turn: varies.then_some(env.turn) }.into()
    }

    /// The value that a variable was given, if nothing can have changed it.
    fn assigned(&self, name: &'a Expr, env: &Env<'a>) -> Option<Value> {
        let Some(source) = self.settled_value(name) else {
            return match self.reaching(name)[..] {
                [binding] if matches!(binding.origin, Origin::Class) => self.class_named(name),
                _ => self.imported(name),
            };
        };
        let value = self.evaluate(source, env);
        // Two variables that were each assigned `next(names)` do not hold the same.
        let is_opaque =
            matches!(&value, Value::Unknown(own) if matches!(**own, Unknown::Computed(..)));
        let symbol = self.scopes.symbol(name)?;
        (!is_opaque && self.stays(symbol, source, &value)).then_some(value)
    }

    /// A constant of another module.
    fn imported(&self, expr: &Expr) -> Option<Value> {
        self.neighbours.export(&self.project_path(expr)?)?.value.clone()
    }

    fn attribute(&self, expr: &'a Expr, attribute: &'a ast::ExprAttribute, env: &Env<'a>) -> Value {
        if let Some(value) = self.imported(expr).or_else(|| self.own_class_attribute(attribute)) {
            return value;
        }
        let (whole, name) = (self.evaluate(&attribute.value, env), attribute.attr.as_str());
        let known = match &whole {
            Value::Object(object) => object.attributes.get(name).cloned(),
            _ => super::type_objects::attribute(&whole, name),
        };
        known.unwrap_or_else(|| Unknown::Attribute(whole, name.into()).into())
    }

    fn result(&self, expr: &'a Expr, call: &'a ast::ExprCall, env: &Env<'a>) -> Option<Value> {
        if let Some(value) = self.type_object(expr, call, env) {
            return Some(value);
        }
        if !call.arguments.keywords.is_empty() {
            return None;
        }
        let arguments = || self.unpacked(&call.arguments.args, env);
        match (MethodCall::of(expr), self.builtin_name(&call.func)) {
            (_, Some(name)) => builtins::function(name, arguments()?),
            (Some(method), _) if super::purity::is_pure_method(method.name) => {
                builtins::method(self.evaluate(method.receiver, env), method.name, &arguments()?)
            }
            _ if call.arguments.is_empty() && self.kind(expr) == Kind::Instance => {
                let class = self.evaluate(&call.func, env);
                matches!(&class, Value::Object(own) if own.is_constructible).then_some(class)
            }
            _ => None,
        }
    }

    /// The values of `items`, with those of each `*list` in its place.
    pub fn unpacked(&self, items: &'a [Expr], env: &Env<'a>) -> Option<Vec<Value>> {
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            match item {
                Expr::Starred(list) => values.extend(self.evaluate(&list.value, env).into_items()?),
                _ => values.push(self.evaluate(item, env)),
            }
        }
        Some(values)
    }

    /// What the variables hold for each item that a comprehension gives, if they are all in view.
    pub fn turns(&self, comprehension: &'a Expr, env: &Env<'a>) -> Option<Vec<Env<'a>>> {
        let mut turns = vec![env.nested(comprehension.range(), env.turn)];
        for clause in generators(comprehension) {
            let mut next = Vec::new();
            for outer in &turns {
                for item in self.evaluate(&clause.iter, outer).into_items()? {
                    let mut inner = outer.clone();
                    inner.assign(&clause.target, item);
                    let tests = clause.ifs.iter().map(|test| self.evaluate(test, &inner));
                    if tests
                        .into_iter()
                        .try_fold(true, |all, test| Some(all & builtins::truth(&test)?))?
                    {
                        next.push(inner);
                    }
                }
                if next.len() > builtins::MAX_ITEMS {
                    return None;
                }
            }
            turns = next;
        }
        let copies = env.copies.max(1) * turns.len();
        turns.iter_mut().for_each(|turn| turn.copies = copies);
        (copies <= builtins::MAX_ITEMS).then_some(turns)
    }

    fn formatted(&self, whole: &'a Expr, string: &'a ast::ExprFString, env: &Env<'a>) -> Text {
        let mut pieces = Vec::new();
        for part in &string.value {
            let elements = match part {
                FStringPart::FString(part) => &part.elements,
                FStringPart::Literal(literal) => {
                    pieces.push(Text::from(literal.as_str()));
                    continue;
                }
            };
            for element in elements {
                pieces.push(match element {
                    InterpolatedStringElement::Literal(literal) => Text::from(&*literal.value),
                    InterpolatedStringElement::Interpolation(field) => {
                        let is_bare = field.format_spec.is_none()
                            && field.debug_text.is_none()
                            && field.conversion.to_char().is_none();
                        let place = Value::Int(pieces.len() as i64);
                        match is_bare {
                            true => self.evaluate(&field.expression, env).formatted(),
                            false => self.computed(whole, env).subscript(place).formatted(),
                        }
                    }
                });
            }
        }
        pieces.into_iter().collect()
    }
}
