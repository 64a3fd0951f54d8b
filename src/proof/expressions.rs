//! Expressions on paper.

use std::mem::discriminant;

use ruff_python_ast::comparable::{ComparableExpr, ComparableNumber};
use ruff_python_ast::helpers::map_callable;
use ruff_python_ast::{self as ast, BoolOp, Expr, InterpolatedStringElement, Number};

use super::machine::{Machine, Place, Side};
use super::statements::{is_dict, parameter_list};
use super::term::{Head, TIMELESS, Term};
use crate::python::Value;
use crate::spark::{self, Kind};
use crate::syntax::{NodeId, id, last_word};

impl<'t, 'a: 't> Machine<'_, 't, 'a> {
    pub fn eval(&mut self, expr: &'t Expr) -> Term<'t> {
        let term = self.build(expr);
        self.trace(term, expr);
        if expr.is_name_expr() || expr.is_attribute_expr() {
            let is_class =
                matches!(term.head, Head::Import(_)) && term.kind.get() != Kind::DataFrame;
            self.meet_session(if is_class { Kind::Unknown } else { term.kind.get() }, false);
        }
        term
    }

    pub fn trace(&self, term: Term<'t>, expr: &Expr) {
        if self.side == Side::Before {
            self.terms.trace(term, expr, self.turn);
        }
    }

    /// The expressions directly in a node, in order.
    pub fn operands(&mut self, node: NodeId) -> Vec<Term<'t>> {
        let tree = self.code.tree;
        tree.children(node).filter_map(|child| child.expr()).map(|child| self.eval(child)).collect()
    }

    fn build(&mut self, expr: &'t Expr) -> Term<'t> {
        let terms = self.terms;
        let head = match expr {
            Expr::Name(name) => return self.read(expr, &name.id),
            Expr::Call(call) => return self.call(expr, call),
            Expr::Attribute(part) => {
                let owner = self.eval(&part.value);
                return self.attribute(owner, &part.attr);
            }
            Expr::Subscript(item) => {
                let (owner, key) = (self.eval(&item.value), self.eval(&item.slice));
                // A look into a `defaultdict` can add to it.
                let source = self.terms.origin(owner).and_then(|it| self.names.sema.value_of(it));
                if source.is_some_and(|it| last_word(map_callable(it)) == "defaultdict") {
                    return self.effect(Head::Subscript, vec![owner, key]);
                }
                return self
                    .entry(owner, key)
                    .unwrap_or_else(|| self.part(Head::Subscript, vec![owner, key]));
            }
            Expr::If(choice) => {
                let test = self.eval(&choice.test);
                return self.choose(
                    test,
                    |this| this.eval(&choice.body),
                    |this| this.eval(&choice.orelse),
                );
            }
            Expr::BoolOp(both) => {
                return terms.make(Head::Boolean(both.op), self.in_turn(both.op, &both.values));
            }
            Expr::Dict(dict) => {
                return dict.iter().fold(terms.make(Head::Dict, []), |dict, item| {
                    match &item.key {
                        Some(key) => {
                            terms.make(Head::Put, [dict, self.eval(key), self.eval(&item.value)])
                        }
                        None => {
                            terms.make_at(Head::of("**"), [dict, self.eval(&item.value)], self.now)
                        }
                    }
                });
            }
            Expr::ListComp(_) | Expr::SetComp(_) | Expr::DictComp(_) | Expr::Generator(_) => {
                return self.comprehension(expr);
            }
            Expr::Lambda(lambda) => return self.lambda(expr, lambda),
            Expr::Named(named) => {
                let value = self.eval(&named.value);
                self.assign(&named.target, value);
                return value;
            }
            Expr::Starred(list) => {
                let list = self.eval(&list.value);
                if terms.origin(list).is_some_and(|it| self.names.sema.is_resumed(it)) {
                    return self.effect(Head::Starred, vec![list]);
                }
                return terms.make_at(
                    Head::Starred,
                    [list],
                    if is_built(list) { TIMELESS } else { self.now },
                );
            }
            Expr::Await(_) | Expr::Yield(_) | Expr::YieldFrom(_) => {
                let operands = self.operands(id(expr));
                return self.effect(Head::of(discriminant(expr)), operands);
            }
            Expr::IpyEscapeCommand(_) => {
                return self.effect(Head::of(ComparableExpr::from(expr)), Vec::new());
            }
            _ => plain_head(expr),
        };
        let operands = self.operands(id(expr));
        let can_raise = matches!(head, Head::Binary(_) | Head::Compare(_));
        let term = terms.make(head, operands);
        if can_raise { self.attempt(term) } else { term }
    }

    /// The operands of `and` or `or`, each of which runs only if those before it let it.
    pub fn in_turn(&mut self, op: BoolOp, operands: &'t [Expr]) -> Vec<Term<'t>> {
        let Some((first, rest)) = operands.split_first() else { return Vec::new() };
        let first = self.eval(first);
        let goes_on = if op == BoolOp::And { first } else { self.terms.not(first) };
        [vec![first], self.under(goes_on, |this| this.in_turn(op, rest))].concat()
    }

    /// A name of a module that nothing changes.
    pub fn module_member(&self, module: Term<'t>, name: &str) -> Option<Term<'t>> {
        let Head::Import(path) = &module.head else { return None };
        (spark::is_pyspark(path) || path == "functools")
            .then(|| self.terms.make(Head::Import(format!("{path}.{name}")), []))
    }

    fn attribute(&mut self, owner: Term<'t>, name: &'t str) -> Term<'t> {
        self.module_member(owner, name).unwrap_or_else(|| {
            if !owner.kind.get().is_spark() && self.names.sema.is_active_property(name) {
                return self.effect(Head::Attribute(name), vec![owner]);
            }
            let may_start = !owner.kind.get().is_spark() && self.names.sema.may_start_session(name);
            self.starters += usize::from(may_start);
            self.part(Head::Attribute(name), vec![owner])
        })
    }

    /// An attribute or an item. Spark's own objects never change.
    fn part(&mut self, head: Head<'t>, args: Vec<Term<'t>>) -> Term<'t> {
        let place = self.terms.make(head.clone(), &args[..]);
        self.state.get(Place::Part(place)).unwrap_or_else(|| {
            let term = if args[0].kind.get().is_spark() {
                place
            } else {
                self.terms.make_at(head, args, self.now)
            };
            self.first_reads.entry(place).or_insert(term);
            self.attempt(term)
        })
    }

    /// What the changed code has put in a dict of its own under `key`.
    fn entry(&self, dict: Term<'t>, key: Term<'t>) -> Option<Term<'t>> {
        let terms = self.terms;
        match (&dict.head, &dict.args[..]) {
            _ if terms.origin(dict).is_some() || !is_dict(dict) => None,
            (Head::Put, &[rest, own, value]) => match terms.text(own).zip(terms.text(key))? {
                (own, wanted) if own == wanted => Some(value),
                (own, wanted) => (!own.may_equal(&wanted)).then(|| self.entry(rest, key))?,
            },
            (Head::Choice, &[test, then, otherwise]) => {
                Some(terms.choice(test, self.entry(then, key)?, self.entry(otherwise, key)?))
            }
            _ => None,
        }
    }

    fn lambda(&mut self, expr: &'t Expr, lambda: &'t ast::ExprLambda) -> Term<'t> {
        let (terms, locals) = (self.terms, self.locals.len());
        let parameters = || lambda.parameters.iter().flat_map(|it| it.iter());
        let defaults: Vec<_> =
            parameters().filter_map(|it| it.default()).map(|it| self.eval(it)).collect();
        let nesting = self
            .code
            .tree
            .ancestors(id(expr))
            .filter(|it| it.expr().is_some_and(Expr::is_lambda_expr))
            .count();
        self.locals.push(("", self.none()));
        self.locals.extend(
            parameters()
                .map(|it| (it.name().as_str(), terms.other((nesting, it.name().as_str()), []))),
        );
        let body = self.deferred(&lambda.body, nesting);
        self.locals.truncate(locals);
        terms.other(lambda.parameters.as_deref().map(parameter_list), [defaults, body].concat())
    }
}

/// Whether it is a list that the changed code has built, or no list at all.
pub fn is_built(term: Term) -> bool {
    use Head::{Append, Attribute, Call, Subscript, Variable};
    term.kind.get().is_spark()
        || term.head == Append
        || !matches!(term.head, Variable(..) | Attribute(_) | Subscript | Call)
}

/// For an expression that evaluates each of its operands once, in order, and has no effect.
fn plain_head(expr: &Expr) -> Head<'_> {
    match expr {
        Expr::StringLiteral(text) => Head::Literal(text.value.to_str().into()),
        Expr::BooleanLiteral(flag) => Head::Literal(Value::Bool(flag.value)),
        Expr::NoneLiteral(_) => Head::Literal(Value::None),
        Expr::NumberLiteral(number) => match &number.value {
            Number::Int(int) if let Some(small) = int.as_i64() => Head::Literal(Value::Int(small)),
            other => Head::of(ComparableNumber::from(other)),
        },
        Expr::BinOp(binary) => Head::Binary(binary.op),
        Expr::UnaryOp(unary) => Head::Unary(unary.op),
        Expr::Compare(test) if let [op] = *test.ops => Head::Compare(op),
        Expr::Compare(test) => Head::of(&test.ops),
        Expr::List(_) => Head::List,
        Expr::Tuple(_) | Expr::Set(_) => Head::of(discriminant(expr)),
        Expr::Slice(slice) => {
            Head::of([&slice.lower, &slice.upper, &slice.step].map(Option::is_some))
        }
        Expr::FString(string) => {
            let parts = string.value.iter().map(|part| match part {
                ast::FStringPart::Literal(text) => text.as_str().to_string(),
                ast::FStringPart::FString(own) => template(&own.elements),
            });
            Head::of(parts.collect::<String>())
        }
        _ => Head::of(ComparableExpr::from(expr)),
    }
}

/// A formatted string without its expressions, except where `{x=}` prints one.
fn template(elements: &[InterpolatedStringElement]) -> String {
    let parts = elements.iter().map(|element| match element {
        InterpolatedStringElement::Literal(text) => text.value.to_string(),
        InterpolatedStringElement::Interpolation(field) => {
            let echo = field.debug_text.as_ref().map_or("", |it| it.as_str());
            let format =
                field.format_spec.as_ref().map(|it| template(&it.elements)).unwrap_or_default();
            format!("\0{echo}\0{}\0{format}\0", field.conversion.to_char().unwrap_or(' '))
        }
    });
    parts.collect()
}
