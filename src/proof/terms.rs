//! Makes the terms of one proof, and leads from each back to what the plan knows of it.

use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::rc::Rc;

use ruff_python_ast::Expr;
use rustc_hash::FxHashMap;
use typed_arena::Arena;

use super::term::{Head, Moment, Node, Shape, TIMELESS, Term, Turn};
use crate::plan::Plan;
use crate::python::{Env, Text, Value};
use crate::spark::Kind;
use crate::syntax::{NodeId, id};

pub struct Terms<'t, 'a> {
    pub plan: &'a Plan<'a>,
    pub assumptions: RefCell<Vec<String>>,
    arena: &'t Arena<Node<'t>>,
    known: RefCell<FxHashMap<&'t Shape<'t>, Term<'t>>>,
    turns: RefCell<Vec<Rc<Env<'a>>>>,
}

impl<'t, 'a> Terms<'t, 'a> {
    pub fn new(plan: &'a Plan<'a>, arena: &'t Arena<Node<'t>>) -> Self {
        let (assumptions, known) = Default::default();
        Self { plan, assumptions, arena, known, turns: RefCell::new(vec![Rc::default()]) }
    }

    pub fn assume(&self, assumption: impl Into<String>) {
        let (assumption, mut assumptions) = (assumption.into(), self.assumptions.borrow_mut());
        if !assumptions.contains(&assumption) {
            assumptions.push(assumption);
        }
    }

    pub fn make(&self, head: Head<'t>, args: impl Into<Vec<Term<'t>>>) -> Term<'t> {
        self.make_at(head, args, TIMELESS)
    }

    pub fn make_at(
        &self,
        head: Head<'t>,
        args: impl Into<Vec<Term<'t>>>,
        moment: Moment,
    ) -> Term<'t> {
        let (shape, mut known) =
            (Shape { head, args: args.into(), moment }, self.known.borrow_mut());
        if let Some(term) = known.get(&shape) {
            return term;
        }
        let (serial, kind) = (known.len(), Cell::new(shape.evident_kind()));
        let (is_random, is_pure_callee, result, origin) = Default::default();
        let term = &*self.arena.alloc(Node {
            shape,
            serial,
            kind,
            is_random,
            is_pure_callee,
            result,
            origin,
        });
        known.insert(&term.shape, term);
        term
    }

    pub fn literal(&self, value: Value) -> Term<'t> {
        self.make(Head::Literal(value), [])
    }

    pub fn other(&self, form: impl Hash, args: impl Into<Vec<Term<'t>>>) -> Term<'t> {
        self.make(Head::of(form), args)
    }

    pub fn choice(&self, test: Term<'t>, then: Term<'t>, otherwise: Term<'t>) -> Term<'t> {
        if then == otherwise { then } else { self.make(Head::Choice, [test, then, otherwise]) }
    }

    /// What unpacking `whole` into `count` targets gives to the one `at`.
    pub fn part(&self, whole: Term<'t>, at: usize, count: usize) -> Term<'t> {
        match whole.args.get(at) {
            Some(own) if whole.head == Head::of("pair") => own,
            _ => self.other(("part", at, count), [whole]),
        }
    }

    pub fn turn(&self, turn: Turn) -> Rc<Env<'a>> {
        Rc::clone(&self.turns.borrow()[turn])
    }

    pub fn next_turn(&self) -> Turn {
        self.turns.borrow().len()
    }

    pub fn add_turn(&self, env: Env<'a>) -> Turn {
        self.turns.borrow_mut().push(env.into());
        self.turns.borrow().len() - 1
    }

    /// The old tree's own reference to one of its expressions.
    pub fn old(&self, node: NodeId) -> &'a Expr {
        self.plan.tree.node(node).expr().expect("an origin is an expression")
    }

    /// Notes that an expression of the old code gave `term`, which opens the plan's facts to it.
    pub fn trace(&self, term: Term<'t>, expr: &Expr, turn: Turn) {
        let (is_first, kind) = (term.origin.get().is_none(), self.plan.sema.kind(expr));
        if is_first {
            term.origin.set(Some((id(expr), turn)));
        }
        if is_first && kind.is_spark()
            || matches!(term.kind.get(), Kind::Unknown | Kind::Mixed | Kind::Module)
        {
            term.kind.set(kind);
        }
    }

    pub fn origin(&self, term: Term<'t>) -> Option<&'a Expr> {
        term.origin.get().map(|(node, _)| self.old(node))
    }

    /// What the variables of loops held at its origin.
    pub fn env(&self, term: Term<'t>) -> Rc<Env<'a>> {
        self.turn(term.origin.get().map_or(0, |(_, turn)| turn))
    }

    pub fn value(&self, term: Term<'t>) -> Option<Value> {
        match &term.head {
            Head::Literal(value) => Some(value.clone()),
            _ => Some(self.plan.sema.evaluate(self.origin(term)?, &self.env(term))),
        }
    }

    pub fn text(&self, term: Term<'t>) -> Option<Text> {
        self.value(term)?.text()
    }

    /// Its source in backticks, for a message.
    pub fn quoted(&self, term: Term<'t>, fallback: &str) -> String {
        let source = self.origin(term).map(|expr| self.plan.tree.quote(expr).flattened());
        source.filter(|it| it.len() <= 40).map_or(fallback.to_string(), |it| format!("`{it}`"))
    }
}
