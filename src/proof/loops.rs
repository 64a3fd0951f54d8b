//! Loops on paper: `for`, `while`, comprehensions and `reduce`.
//!
//! A loop is run over its real items where the source shows them. Otherwise it is run over two
//! unknown ones, each of which may be absent: two are enough to set any turn against any other.

use std::mem::discriminant;

use ruff_python_ast::{BoolOp, Comprehension, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::links::Link;
use super::machine::{Machine, Side};
use super::term::{Head, Term};
use crate::python::{Env, Unknown, Value, generators};
use crate::syntax::{MethodCall, id, last_word};

/// A longer list is treated as unknown.
const MAX_TURNS: usize = 2000;

/// One turn of a loop.
pub struct Pass<'t> {
    /// The tests under which there is such a turn.
    pub tests: Vec<Term<'t>>,
    pub item: Term<'t>,
    /// The item as the plan knows it.
    pub value: Value,
}

impl<'t, 'a: 't> Machine<'_, 't, 'a> {
    pub fn passes(&self, iterable: Term<'t>) -> Vec<Pass<'t>> {
        let terms = self.terms;
        if let Some([view]) = iterable.operands(&Head::Call)
            && let Some(entries) =
                view.operands(&Head::Attribute("items")).and_then(|[dict]| terms.entries(dict))
            && terms.origin(iterable).is_none()
        {
            let pass = |link: Link<'t>| Pass {
                tests: link.tests,
                item: terms.other("pair", &link.term.args[1..]),
                value: Value::None,
            };
            return entries.into_iter().map(pass).collect();
        }
        let item = |turn| terms.make(Head::Item(turn), [iterable]);
        let known = self.rewrites_loop().then(|| terms.value(iterable)?.into_items()).flatten();
        match known.filter(|items| items.len() <= MAX_TURNS) {
            Some(items) => items
                .into_iter()
                .enumerate()
                .map(|(turn, value)| Pass { tests: Vec::new(), item: item(turn), value })
                .collect(),
            None => Vec::from([0, 1].map(|turn| Pass {
                tests: vec![terms.make(Head::HasItem(turn), [iterable])],
                item: item(turn),
                value: Unknown::Item(item(turn).serial).into(),
            })),
        }
    }

    /// Real items matter only where a loop becomes something else.
    fn rewrites_loop(&self) -> bool {
        let tree = self.names.sema.tree;
        let is_fold = |expr: &Expr| {
            expr.as_call_expr().is_some_and(|call| {
                last_word(&call.func) == "reduce"
                    && MethodCall::of(expr).is_none_or(|it| it.receiver.is_name_expr())
            })
        };
        self.region.old().iter().any(|stmt| stmt.is_for_stmt() || tree.exprs_in(stmt).any(is_fold))
    }

    /// Starts a turn, and tells the plan what the variables of a loop over `range` hold on this pass.
    pub fn enter(
        &mut self,
        range: TextRange,
        pass: &Pass<'t>,
        bind: impl FnOnce(&mut Env<'a>, &dyn Fn(usize) -> &'a Expr, Value),
    ) {
        let iterable = pass.item.args.first().and_then(|it| self.terms.origin(it));
        if iterable.is_some_and(|it| self.names.sema.is_resumed(it)) {
            self.effect(Head::of("next"), vec![pass.item]);
        }
        if self.side == Side::Before {
            let mut env = self.terms.turn(self.turn).nested(range, self.terms.next_turn());
            bind(&mut env, &|node| self.terms.old(node), pass.value.clone());
            self.turn = self.terms.add_turn(env);
        }
    }

    pub fn repeat(
        &mut self,
        passes: Vec<Pass<'t>>,
        orelse: &'t [Stmt],
        mut body: impl FnMut(&mut Self, &Pass<'t>),
    ) {
        let (terms, no, outer) = (self.terms, self.terms.literal(Value::Bool(false)), self.turn);
        for pass in &passes {
            self.when(terms.not(self.state.stops), |this| {
                (this.state.skips, this.state.stops) = (no, no);
                this.when(terms.all(&pass.tests), |this| body(this, pass));
            });
            self.turn = outer;
        }
        let is_finished = terms.not(self.state.stops);
        (self.state.skips, self.state.stops) = (no, no);
        self.when(is_finished, |this| this.block(orelse));
    }

    pub fn comprehension(&mut self, expr: &'t Expr) -> Term<'t> {
        let (terms, (locals, turn)) = (self.terms, (self.locals.len(), self.turn));
        let empty = terms.make(if expr.is_dict_comp_expr() { Head::Dict } else { Head::List }, []);
        let whole = self.gather(expr, generators(expr), empty);
        self.locals.truncate(locals);
        self.turn = turn;
        if matches!(expr, Expr::ListComp(_) | Expr::DictComp(_)) {
            whole
        } else {
            terms.other(discriminant(expr), [whole])
        }
    }

    /// Adds to `whole` what the remaining clauses of a comprehension give.
    fn gather(
        &mut self,
        expr: &'t Expr,
        clauses: &'t [Comprehension],
        mut whole: Term<'t>,
    ) -> Term<'t> {
        let Some((clause, rest)) = clauses.split_first() else {
            let first = generators(expr)[0].start();
            let tree = self.code.tree;
            let parts = tree
                .children(id(expr))
                .filter_map(|it| it.expr())
                .take_while(|it| it.end() <= first);
            let parts: Vec<_> =
                std::iter::once(whole).chain(parts.map(|part| self.eval(part))).collect();
            return self
                .terms
                .make(if expr.is_dict_comp_expr() { Head::Put } else { Head::Append }, parts);
        };
        let (iterable, outer, locals) = (self.eval(&clause.iter), self.turn, self.locals.len());
        for pass in self.passes(iterable) {
            let add = |this: &mut Self| {
                this.enter(expr.range(), &pass, |env, old, value| {
                    env.assign(old(id(&clause.target)), value)
                });
                this.bind_local(&clause.target, pass.item);
                let tests = this.in_turn(BoolOp::And, &clause.ifs);
                this.choose(
                    this.terms.all(&tests),
                    |this| this.gather(expr, rest, whole),
                    |_| whole,
                )
            };
            whole = self.choose(self.terms.all(&pass.tests), add, |_| whole);
            self.locals.truncate(locals);
            self.turn = outer;
        }
        whole
    }

    fn bind_local(&mut self, target: &'t Expr, value: Term<'t>) {
        match target {
            Expr::Name(name) => self.locals.push((&name.id, value)),
            _ => self
                .unpack(target, value)
                .into_iter()
                .for_each(|(part, value)| self.bind_local(part, value)),
        }
    }

    /// `functools.reduce` with a lambda, which is a loop.
    pub fn reduce(
        &mut self,
        range: TextRange,
        step: &'t Expr,
        items: &'t Expr,
        first: &'t Expr,
    ) -> Option<Term<'t>> {
        let lambda = step.as_lambda_expr()?;
        let [result, item] = &lambda.parameters.as_ref().filter(|it| it.len() == 2)?.args[..]
        else {
            return None;
        };
        let (iterable, outer, locals) = (self.eval(items), self.turn, self.locals.len());
        let mut whole = self.eval(first);
        for pass in self.passes(iterable) {
            let add = |this: &mut Self| {
                this.enter(range, &pass, |env, old, value| {
                    let own = old(id(step)).as_lambda_expr().and_then(|it| it.parameters.as_ref());
                    own.into_iter()
                        .for_each(|it| env.pass(id(step), it.args[1].name(), value.clone()));
                });
                this.locals
                    .extend([(result.name().as_str(), whole), (item.name().as_str(), pass.item)]);
                this.eval(&lambda.body)
            };
            whole = self.choose(self.terms.all(&pass.tests), add, |_| whole);
            self.locals.truncate(locals);
            self.turn = outer;
        }
        Some(whole)
    }
}
