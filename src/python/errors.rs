//! Which errors the program catches and then goes on.

use ruff_python_ast::{ExceptHandler, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashSet;

use super::Semantics;
use crate::spark::MISSING_COLUMN_ERRORS;
use crate::syntax::{Node, NodeId, id, span, suites};

impl<'a> Semantics<'a> {
    /// The outermost code around `node` whose errors the same function may catch, and then go on.
    pub fn guarded_range(&self, node: NodeId) -> Option<TextRange> {
        let goes_on = |(stmt, body): &(&Stmt, TextRange)| match stmt {
            Stmt::Try(attempt) => {
                !attempt.finalbody.is_empty()
                    || *body == span(&attempt.body)
                        && attempt.handlers.iter().any(|it| self.recovers(it))
            }
            // Any context manager may suppress an error.
            _ => stmt.is_with_stmt(),
        };
        self.blocks_around(node).filter(goes_on).last().map(|(_, body)| body)
    }

    /// Whether the program may rely on the error that a missing column raises at `node`: in the same
    /// function, in a caller, or in another file.
    pub fn catches_missing_column(&self, node: NodeId) -> bool {
        let is_here = self.blocks_around(node).any(|(stmt, body)| self.is_tried(stmt, body, true));
        is_here
            || self.enclosing_function(node).is_some_and(|function| {
                let known = self.memo.caught.borrow().get(&id(function)).copied();
                known.unwrap_or_else(|| {
                    let is_caught = self.is_caught_by_caller(self.callers_name(function));
                    self.memo.caught.borrow_mut().insert(id(function), is_caught);
                    is_caught
                })
            })
    }

    fn is_caught_by_caller(&self, name: &'a str) -> bool {
        let (mut pending, mut seen) = (vec![name], FxHashSet::from_iter([name]));
        while let Some(name) = pending.pop() {
            for mention in self.mentions_of(name) {
                if self
                    .blocks_around(id(mention))
                    .any(|(stmt, body)| self.is_tried(stmt, body, false))
                {
                    return true;
                }
                let caller = self.enclosing_function(id(mention)).map(|it| self.callers_name(it));
                pending.extend(caller.filter(|it| seen.insert(it)));
            }
        }
        seen.iter().any(|name| self.neighbours.may_catch_in(name))
    }

    /// Whether `stmt` handles that error in `body`. From afar, a handler that names no such error
    /// counts only if it supplies a result: one that just logs ends the job either way.
    fn is_tried(&self, stmt: &'a Stmt, body: TextRange, is_near: bool) -> bool {
        let names_it =
            |class: &Expr| self.tree.terms(class).any(|it| MISSING_COLUMN_ERRORS.contains(&it));
        let supplies = |stmt: &Stmt| match stmt {
            Stmt::Return(result) => result.value.as_ref().is_some_and(|it| !it.is_literal_expr()),
            Stmt::Assign(assign) => self.kind(&assign.value).is_spark(),
            _ => matches!(stmt, Stmt::Pass(_) | Stmt::Continue(_)),
        };
        match stmt {
            Stmt::Try(attempt) if body == span(&attempt.body) => {
                attempt.handlers.iter().any(|handler| {
                    let ExceptHandler::ExceptHandler(own) = handler;
                    own.type_.as_deref().is_some_and(names_it)
                        || self.recovers(handler) && (is_near || own.body.iter().any(supplies))
                })
            }
            Stmt::With(manager) => manager.items.iter().any(|it| names_it(&it.context_expr)),
            _ => false,
        }
    }

    /// Each compound statement around `node` in its function, with the block that holds the node.
    fn blocks_around(&self, node: NodeId) -> impl Iterator<Item = (&'a Stmt, TextRange)> {
        let start = self.tree.node(node).start();
        let statements = self.tree.ancestors(node).filter_map(Node::stmt);
        statements.take_while(|stmt| !stmt.is_function_def_stmt()).filter_map(move |stmt| {
            Some((stmt, suites(stmt).map(span).find(|it| it.contains_inclusive(start))?))
        })
    }

    /// Whether some path through a handler does not raise.
    fn recovers(&self, ExceptHandler::ExceptHandler(handler): &ExceptHandler) -> bool {
        let mut statements =
            handler.body.iter().flat_map(|it| self.tree.subtree(id(it))).filter_map(Node::stmt);
        !matches!(handler.body.last(), Some(Stmt::Raise(_)))
            || statements
                .any(|it| matches!(it, Stmt::Return(_) | Stmt::Break(_) | Stmt::Continue(_)))
    }
}
