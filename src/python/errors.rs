//! Which errors the program catches and then goes on.

use std::collections::HashMap;

use itertools::Itertools;
use ruff_python_ast::{ExceptHandler, Expr, ExprCall, NodeKind, Stmt, StmtFunctionDef};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashSet;

use super::origins::is_transparent;
use super::{Binding, Origin, Semantics};
use crate::spark::MISSING_COLUMN_ERRORS;
use crate::syntax::{Node, NodeId, id, last_word, span, suites};

/// Stands for every lambda among the names of functions.
const LAMBDAS: &str = "<lambda>";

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
        let is_here =
            self.blocks_around(node).any(|(stmt, body)| self.is_tried(stmt, body, Self::recovers));
        let is_in_lambda =
            self.tree.ancestors(node).any(|it| it.expr().is_some_and(Expr::is_lambda_expr));
        is_here
            || is_in_lambda && self.tried_functions().contains(LAMBDAS)
            || self.enclosing_function(node).is_some_and(|function| {
                self.tried_functions().contains(self.callers_name(function))
            })
    }

    /// Whether the code around `node` is tried to see whether its value has an attribute.
    pub(super) fn is_probed(&self, node: NodeId) -> bool {
        self.blocks_around(node)
            .any(|(stmt, body)| self.is_tried(stmt, body, Self::supplies_result))
    }

    /// Whether anything may catch any error at `node`, and then go on.
    pub fn may_catch_any_error(&self, node: NodeId) -> bool {
        let has = |kind| self.tree.nodes_of(kind).next().is_some();
        match self.enclosing_function(node) {
            None => self.guarded_range(node).is_some(),
            Some(function) => {
                self.all_calls_of(function).is_none()
                    || has(NodeKind::StmtTry)
                    || has(NodeKind::StmtWith)
                    || self.functions().any(|it| self.neighbours.is_mentioned_by_users(&it.name))
            }
        }
    }

    /// The functions that may run under a handler of that error, directly or not, by their names.
    pub fn tried_functions(&self) -> &FxHashSet<&'a str> {
        self.memo.tried_functions.get_or_init(|| {
            let functions =
                self.functions().into_group_map_by(|function| self.callers_name(function));
            let (mut pending, mut tried) = (self.tried_names(), FxHashSet::default());
            if !pending.is_empty() && self.tries_a_variable() || self.neighbours.uses_a_catcher() {
                pending.extend(self.handed_around(&functions));
                tried.insert(LAMBDAS);
            }
            pending.extend(functions.keys().filter(|name| self.neighbours.may_catch_in(name)));
            while let Some(name) = pending.pop() {
                let called = tried.insert(name).then(|| functions.get(name)).flatten();
                pending.extend(called.into_iter().flatten().flat_map(|it| self.names_in(&it.body)));
            }
            tried
        })
    }

    /// The names under such a handler. `getattr` with a default, `assertRaises` and another thread are handlers too.
    fn tried_names(&self) -> Vec<&'a str> {
        let guards = [NodeKind::StmtTry, NodeKind::StmtWith].map(|kind| self.tree.nodes_of(kind));
        let bodies = guards.into_iter().flatten().filter_map(Node::stmt).filter_map(|stmt| {
            suites(stmt).next().filter(|body| self.is_tried(stmt, span(body), Self::recovers))
        });
        let handlers = self.calls().filter(|call| {
            matches!(
                last_word(&call.func),
                "hasattr" | "getattr" | "submit" | "Thread" | "apply_async"
            ) || call.arguments.args.first().is_some_and(|it| self.names_error(it))
        });
        bodies
            .flat_map(|body| self.names_in(body))
            .chain(handlers.flat_map(|it| self.tree.terms(it)))
            .collect()
    }

    /// Whether a handler calls a variable, which may hold any function that is handed around.
    fn tries_a_variable(&self) -> bool {
        let is_variable = |it: &&Binding| {
            !matches!(it.origin, Origin::Function(_) | Origin::Import(_) | Origin::Class)
        };
        self.calls().any(|call| {
            self.blocks_around(id(call))
                .any(|(stmt, body)| self.is_tried(stmt, body, Self::recovers))
                && (call.func.is_subscript_expr()
                    || self.reaching(&call.func).iter().any(is_variable))
        })
    }

    fn calls(&self) -> impl Iterator<Item = &'a ExprCall> {
        self.tree.nodes_of(NodeKind::ExprCall).filter_map(|node| node.expr()?.as_call_expr())
    }

    fn names_in(&self, body: &'a [Stmt]) -> impl Iterator<Item = &'a str> {
        body.iter().flat_map(|stmt| self.tree.exprs_in(stmt)).map(last_word)
    }

    /// Whether `stmt` handles that error in `body`. A handler that does not name it counts if it `goes_on`.
    fn is_tried(
        &self,
        stmt: &'a Stmt,
        body: TextRange,
        goes_on: fn(&Self, &'a ExceptHandler) -> bool,
    ) -> bool {
        match stmt {
            Stmt::Try(attempt) if body == span(&attempt.body) => {
                attempt.handlers.iter().any(|handler| {
                    let ExceptHandler::ExceptHandler(own) = handler;
                    own.type_.as_deref().is_some_and(|it| self.names_error(it))
                        || goes_on(self, handler)
                })
            }
            Stmt::With(manager) => manager.items.iter().any(|it| {
                self.names_error(&it.context_expr) || self.is_own_handler(&it.context_expr)
            }),
            _ => false,
        }
    }

    /// Whether a context manager is one of the project's that names the error, or may swallow any.
    fn is_own_handler(&self, manager: &'a Expr) -> bool {
        let maker = ruff_python_ast::helpers::map_callable(manager);
        let names_it = |binding: &&Binding| match binding.origin {
            Origin::Function(_) | Origin::Class => {
                self.tree.subtree(binding.node).any(|node| match node {
                    Node::Expr(it) => MISSING_COLUMN_ERRORS.contains(&last_word(it)),
                    Node::Stmt(Stmt::Try(it)) => it.handlers.iter().any(|it| self.recovers(it)),
                    Node::Stmt(Stmt::FunctionDef(it)) => {
                        it.name.as_str() == "__exit__" && !self.results_of(it).is_empty()
                    }
                    Node::Stmt(_) => false,
                })
            }
            _ => false,
        };
        self.reaching(maker).iter().any(names_it)
            || self.project_path(maker).is_some() && self.neighbours.uses_a_catcher()
    }

    fn names_error(&self, classes: &'a Expr) -> bool {
        let classes = self.value_of(classes).unwrap_or(classes);
        self.tree.exprs_in(classes).any(|it| MISSING_COLUMN_ERRORS.contains(&last_word(it)))
    }

    /// The functions that are decorated or used as values, and what the file's lambdas call.
    fn handed_around(
        &self,
        functions: &HashMap<&'a str, Vec<&'a StmtFunctionDef>>,
    ) -> Vec<&'a str> {
        let is_value = |it: &&'a Expr| {
            self.call_through(it).is_none()
                || self
                    .tree
                    .ancestors(id(*it))
                    .any(|it| it.expr().is_some_and(Expr::is_lambda_expr))
        };
        let mentions = self
            .tree
            .nodes()
            .filter_map(Node::expr)
            .filter(|it| functions.contains_key(last_word(it)));
        let decorated = functions
            .iter()
            .filter(|(_, all)| all.iter().any(|it| !it.decorator_list.iter().all(is_transparent)));
        mentions.filter(is_value).map(last_word).chain(decorated.map(|(name, _)| *name)).collect()
    }

    /// Each compound statement around `node` in its function, with the block that holds the node.
    fn blocks_around(&self, node: NodeId) -> impl Iterator<Item = (&'a Stmt, TextRange)> {
        let start = self.tree.node(node).start();
        let statements = self.tree.ancestors(node).filter_map(Node::stmt);
        statements.take_while(|stmt| !stmt.is_function_def_stmt()).filter_map(move |stmt| {
            Some((stmt, suites(stmt).map(span).find(|it| it.contains_inclusive(start))?))
        })
    }

    /// Whether a handler does more than log that the job has failed.
    fn supplies_result(&self, handler @ ExceptHandler::ExceptHandler(own): &ExceptHandler) -> bool {
        let supplies = |stmt: &Stmt| match stmt {
            Stmt::Return(result) => result.value.as_ref().is_some_and(|it| !it.is_literal_expr()),
            Stmt::Assign(assign) => self.kind(&assign.value).is_spark(),
            _ => matches!(stmt, Stmt::Pass(_) | Stmt::Continue(_)),
        };
        self.recovers(handler) && own.body.iter().any(supplies)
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
