//! Statements on paper.

use std::mem::discriminant;

use ruff_python_ast::comparable::{ComparablePattern, ComparableStmt};
use ruff_python_ast::{self as ast, ExceptHandler, Expr, Stmt};
use ruff_text_size::Ranged;

use super::machine::{Machine, Place, Side};
use super::names::imported;
use super::regions::{body, namesake};
use super::term::{Head, Term};
use crate::python::{Origin, Value};
use crate::syntax::{id, last_word, span};

impl<'t, 'a: 't> Machine<'_, 't, 'a> {
    pub fn block(&mut self, block: &'t [Stmt]) {
        let no = self.terms.literal(Value::Bool(false));
        for (at, stmt) in block.iter().enumerate() {
            if self.state.skips != no {
                return self.when(self.terms.not(self.state.skips), |this| {
                    (this.state.skips, this.state.stops) = (no, no);
                    this.block(&block[at..]);
                });
            }
            self.statement(stmt);
        }
    }

    fn statement(&mut self, stmt: &'t Stmt) {
        let (terms, yes) = (self.terms, self.terms.literal(Value::Bool(true)));
        match stmt {
            Stmt::Pass(_) => {}
            Stmt::Expr(alone) => {
                let value = self.eval(&alone.value);
                self.note(value);
            }
            Stmt::Assign(assign) => {
                let value = self.eval(&assign.value);
                assign.targets.iter().for_each(|target| self.assign(target, value));
            }
            Stmt::AnnAssign(assign) => {
                let value = assign.value.as_ref().map(|value| self.eval(value));
                value.into_iter().for_each(|value| self.assign(&assign.target, value));
                let annotation = terms.other("annotation", self.deferred(&assign.annotation, 0));
                self.note(annotation);
            }
            Stmt::AugAssign(assign) => {
                let operands = vec![self.eval(&assign.target), self.eval(&assign.value)];
                let value = self.effect(Head::of(("in place", assign.op)), operands);
                self.assign(&assign.target, value);
            }
            Stmt::Import(_) | Stmt::ImportFrom(_) => {
                self.bind_own_names(stmt, self.none());
                // What follows sees the names of a star import.
                if self.side == Side::Before
                    && self.code.scopes.stars.iter().any(|(_, star)| id(*star) == id(stmt))
                {
                    self.spot.at = stmt.end();
                }
            }
            Stmt::If(choice) => {
                self.branches(&choice.test, &choice.body, &choice.elif_else_clauses)
            }
            Stmt::For(each) => {
                let iterable = self.eval(&each.iter);
                let passes = self.passes(iterable);
                self.repeat(passes, &each.orelse, |this, pass| {
                    this.enter(each.range(), pass, |env, old, value| {
                        env.assign(old(id(&*each.target)), value)
                    });
                    this.assign(&each.target, pass.item);
                    this.block(&each.body);
                });
            }
            Stmt::While(again) => {
                let passes = self.passes(terms.other("while", []));
                self.repeat(passes, &again.orelse, |this, pass| {
                    this.enter(again.range(), pass, |_, _, _| {});
                    let test = this.eval(&again.test);
                    this.when(test, |this| this.block(&again.body));
                });
            }
            Stmt::Continue(_) => self.state.skips = yes,
            Stmt::Break(_) => (self.state.skips, self.state.stops) = (yes, yes),
            Stmt::With(manager) => {
                self.run.has_try = true;
                for item in &manager.items {
                    let context = self.eval(&item.context_expr);
                    let entered = self.effect(Head::of(("enter", manager.is_async)), vec![context]);
                    item.optional_vars.iter().for_each(|target| self.assign(target, entered));
                }
                self.block(&manager.body);
                self.effect(Head::of("leave"), Vec::new());
            }
            Stmt::Try(attempt) => self.attempt_block(stmt, attempt),
            Stmt::Match(matched) => {
                let subject = self.eval(&matched.subject);
                self.bind_own_names(stmt, subject);
                for case in &matched.cases {
                    let test = self
                        .effect(Head::of(ComparablePattern::from(&case.pattern)), vec![subject]);
                    self.when(test, |this| {
                        let guard = case.guard.as_ref().map_or(yes, |guard| this.eval(guard));
                        this.when(guard, |this| this.block(&case.body));
                    });
                }
            }
            Stmt::FunctionDef(_) | Stmt::ClassDef(_) => self.define(stmt),
            Stmt::Assert(check) => {
                let test = self.eval(&check.test);
                let message = self.under(terms.not(test), |this| {
                    check.msg.iter().map(|it| this.eval(it)).collect::<Vec<_>>()
                });
                self.effect(Head::of("assert"), [vec![test], message].concat());
            }
            Stmt::Return(_) | Stmt::Raise(_) | Stmt::Delete(_) | Stmt::TypeAlias(_) => {
                let operands = self.operands(id(stmt));
                self.effect(Head::of(discriminant(stmt)), operands);
            }
            _ => {
                self.effect(Head::of(ComparableStmt::from(stmt)), Vec::new());
            }
        }
    }

    fn branches(&mut self, test: &'t Expr, body: &'t [Stmt], others: &'t [ast::ElifElseClause]) {
        let (test, none) = (self.eval(test), self.none());
        let otherwise = |this: &mut Self| {
            match others {
                [ast::ElifElseClause { test: Some(test), body, .. }, rest @ ..] => {
                    this.branches(test, body, rest)
                }
                _ => others.iter().for_each(|last| this.block(&last.body)),
            }
            none
        };
        self.choose(test, |this| (this.block(body), none).1, otherwise);
    }

    fn attempt_block(&mut self, stmt: &'t Stmt, attempt: &'t ast::StmtTry) {
        self.run.has_try = true;
        let tried = self.effect(Head::of(("try", attempt.is_star)), Vec::new());
        self.block(&attempt.body);
        self.bind_own_names(stmt, tried);
        for ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
            let class = handler.type_.iter().map(|it| self.eval(it)).collect();
            let is_caught = self.effect(Head::of(("except", handler.name.as_deref())), class);
            self.when(is_caught, |this| this.block(&handler.body));
        }
        for (word, block) in [("else", &attempt.orelse), ("finally", &attempt.finalbody)] {
            let is_reached = self.effect(Head::of(word), Vec::new());
            self.when(is_reached, |this| this.block(block));
        }
    }

    /// Runs the header of a function or class. Its body is a region of its own, if both sides have one.
    fn define(&mut self, stmt: &'t Stmt) {
        let (tree, inside) = (self.code.tree, span(body(stmt)));
        let form = match stmt {
            Stmt::FunctionDef(function) => Head::of((
                function.name.as_str(),
                function.is_async,
                parameter_list(&function.parameters),
            )),
            _ => Head::of(stmt.as_class_def_stmt().map(|class| class.name.as_str())),
        };
        let operands = self.operands(id(stmt));
        let defined = self.effect(form, operands);
        self.bind_own_names(stmt, defined);
        let other = if self.side == Side::Before { Side::After } else { Side::Before };
        if namesake(stmt, self.statements(self.side), self.statements(other)).is_none() {
            let is_free = |name: &&Expr| {
                self.code
                    .scopes
                    .symbol(name)
                    .is_none_or(|it| it.scope <= self.code.scopes.scope_of(id(stmt)))
            };
            let reads = tree
                .nodes_in(inside)
                .filter_map(|it| it.expr())
                .filter(|it| it.is_name_expr())
                .filter(is_free);
            for read in reads.collect::<Vec<_>>() {
                self.read(read, last_word(read));
            }
        }
    }

    /// Binds what a statement names without a target: an import, a definition, a caught error.
    fn bind_own_names(&mut self, stmt: &'t Stmt, value: Term<'t>) {
        let bound = self.code.scopes.bound_by(self.code.tree, std::slice::from_ref(stmt));
        for (symbol, binding) in bound.into_iter().filter(|(_, binding)| {
            binding.node == id(stmt) && !matches!(binding.origin, Origin::Parameter(_))
        }) {
            let value = imported(self.terms, binding)
                .unwrap_or_else(|| self.terms.other(symbol.name, [value]));
            self.state.set(Place::Variable(self.variable(symbol.name)), value);
        }
    }

    pub fn assign(&mut self, target: &'t Expr, value: Term<'t>) {
        let terms = self.terms;
        match target {
            Expr::Name(name) => self.store(Place::Variable(self.variable(&name.id)), value),
            Expr::Attribute(part) => {
                let place = terms.make(Head::Attribute(&part.attr), [self.eval(&part.value)]);
                self.store(Place::Part(place), value);
                self.trace(place, target);
            }
            Expr::Subscript(item) => {
                let (owner, key) = (self.eval(&item.value), self.eval(&item.slice));
                // Nothing else can hold a dict that the fix itself has made.
                let own = crate::syntax::name_of(&item.value).map(|name| self.variable(name));
                match own.filter(|it| self.names.symbol(*it).is_none() && is_dict(owner)) {
                    Some(dict) => self
                        .state
                        .set(Place::Variable(dict), terms.make(Head::Put, [owner, key, value])),
                    None => {
                        let place = terms.make(Head::Subscript, [owner, key]);
                        self.store(Place::Part(place), value);
                        self.trace(place, target);
                    }
                }
            }
            _ => self
                .unpack(target, value)
                .into_iter()
                .for_each(|(part, value)| self.assign(part, value)),
        }
    }

    /// The targets in a tuple of them, each with its value.
    pub fn unpack(&self, targets: &'t Expr, value: Term<'t>) -> Vec<(&'t Expr, Term<'t>)> {
        let targets: Vec<_> =
            self.code.tree.children(id(targets)).filter_map(|it| it.expr()).collect();
        let value = match targets.iter().position(|it| it.is_starred_expr()) {
            Some(at) => self.terms.other(("starred", at), [value]),
            None => value,
        };
        let part = |at| self.terms.part(value, at, targets.len());
        targets.iter().enumerate().map(|(at, target)| (*target, part(at))).collect()
    }
}

pub fn is_dict(term: Term) -> bool {
    matches!(term.head, Head::Dict | Head::Put)
        || term.head == Head::Choice && is_dict(term.args[2])
}

/// All about a list of parameters but its expressions.
pub fn parameter_list(parameters: &ast::Parameters) -> impl std::hash::Hash {
    let each = parameters.iter().map(|it| {
        (it.name().to_string(), it.is_variadic(), it.default().is_some(), it.annotation().is_some())
    });
    (
        each.collect::<Vec<_>>(),
        parameters.posonlyargs.len(),
        parameters.args.len(),
        parameters.vararg.is_some(),
    )
}
