//! What a node is inside: functions, loops and branches.

use ruff_python_ast::{Expr, Stmt, StmtFunctionDef};
use ruff_text_size::Ranged;

use super::{ScopeKind, Semantics};
use crate::syntax::{Node, NodeId, id, suites};

impl<'a> Semantics<'a> {
    /// The nearest loop around a node, in the same function.
    pub fn loop_around(&self, node: NodeId) -> Option<&'a Stmt> {
        let mut around = self
            .tree
            .ancestors(node)
            .filter_map(Node::stmt)
            .take_while(|it| !it.is_function_def_stmt());
        around.find(|it| matches!(it, Stmt::For(_) | Stmt::While(_)))
    }

    pub fn is_in_class_body(&self, node: NodeId) -> bool {
        self.scopes.scopes[self.scopes.scope_of(node)].kind == ScopeKind::Class
    }

    /// Whether two expressions are in different branches of one `if`.
    pub fn are_alternatives(&self, a: &Expr, b: &Expr) -> bool {
        let common = self.tree.ancestors(id(a)).find(|node| self.tree.contains(node.id(), id(b)));
        let Some(Node::Stmt(choice @ Stmt::If(_))) = common else { return false };
        let branch =
            |expr: &Expr| suites(choice).position(|it| expr.end() <= it[it.len() - 1].end());
        branch(a) != branch(b)
    }

    /// Whether `later` is in the block of `stmt`, so that it cannot run unless `stmt` was reached.
    pub fn shares_block(&self, stmt: &Stmt, later: &Expr) -> bool {
        self.tree.block(stmt).0.last().is_some_and(|last| later.end() <= last.end())
    }

    /// The function that a node is in, however deep.
    pub fn enclosing_function(&self, node: NodeId) -> Option<&'a StmtFunctionDef> {
        self.tree.ancestors(node).find_map(|node| node.stmt()?.as_function_def_stmt())
    }
}
