//! Which errors the program catches and then goes on.

use itertools::Itertools;
use ruff_python_ast::{ExceptHandler, Expr, NodeKind, Stmt};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashSet;

use super::Semantics;
use crate::spark::MISSING_COLUMN_ERRORS;
use crate::syntax::{Node, NodeId, id, last_word, span, suites};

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
                self.tried_functions().contains(self.callers_name(function))
            })
    }

    /// The functions that such a handler runs, directly or not, by their names.
    fn tried_functions(&self) -> &FxHashSet<&'a str> {
        self.memo.tried_functions.get_or_init(|| {
            let functions =
                self.functions().into_group_map_by(|function| self.callers_name(function));
            let guards = [NodeKind::StmtTry, NodeKind::StmtWith]
                .into_iter()
                .flat_map(|kind| self.tree.nodes_of(kind))
                .filter_map(Node::stmt);
            let bodies = guards.filter_map(|stmt| {
                suites(stmt).next().filter(|body| self.is_tried(stmt, span(body), false))
            });
            let names_in = |body: &'a [Stmt]| {
                body.iter().flat_map(|stmt| self.tree.exprs_in(stmt)).map(last_word)
            };
            let from_afar =
                functions.keys().copied().filter(|name| self.neighbours.may_catch_in(name));
            let (mut pending, mut tried) =
                (bodies.flat_map(names_in).chain(from_afar).collect_vec(), FxHashSet::default());
            while let Some(name) = pending.pop() {
                let called = functions.get(name).filter(|_| tried.insert(name));
                pending.extend(
                    called.into_iter().flatten().flat_map(|function| names_in(&function.body)),
                );
            }
            tried
        })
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
