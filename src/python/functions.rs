//! The file's own functions.

use ruff_python_ast::{Expr, NodeKind, Stmt, StmtFunctionDef};

use super::{Binding, Origin, Semantics};
use crate::syntax::id;

impl<'a> Semantics<'a> {
    /// The function that `expr` decorates.
    pub fn decorated_by(&self, expr: &Expr) -> Option<&'a Stmt> {
        let is_decorated = |it: &StmtFunctionDef| {
            it.decorator_list.iter().any(|it| id(&it.expression) == id(expr))
        };
        self.tree
            .parent(id(expr))?
            .stmt()
            .filter(|it| it.as_function_def_stmt().is_some_and(is_decorated))
    }

    pub fn functions(&self) -> impl Iterator<Item = &'a StmtFunctionDef> {
        let nodes = self.tree.nodes_of(NodeKind::StmtFunctionDef);
        nodes.filter_map(|node| node.stmt()?.as_function_def_stmt())
    }

    /// The values that a function returns.
    pub fn results_of(&self, function: &'a StmtFunctionDef) -> Vec<&'a Expr> {
        let returns =
            self.tree.subtree(id(function)).filter_map(|node| node.stmt()?.as_return_stmt());
        let own =
            returns.filter(|stmt| self.enclosing_function(id(*stmt)).map(id) == Some(id(function)));
        own.filter_map(|stmt| stmt.value.as_deref()).collect()
    }

    /// Whether every way out of a function states a value.
    pub fn always_returns(&self, function: &'a StmtFunctionDef) -> bool {
        let mut returns =
            self.tree.subtree(id(function)).filter_map(|it| it.stmt()?.as_return_stmt());
        function.body.last().is_some_and(|last| last.is_return_stmt())
            && returns.all(|it| it.value.is_some())
    }

    /// The one value that every call of a function returns, if it returns at all.
    pub fn sole_result(&self, function: &'a StmtFunctionDef) -> Option<&'a Expr> {
        let last = function.body.last()?.as_return_stmt()?;
        let mut nodes = self.tree.subtree(id(function));
        let has_other_exit = nodes.any(|node| {
            node.stmt().is_some_and(|stmt| stmt.is_return_stmt() && id(stmt) != id(last))
                || matches!(node.expr(), Some(Expr::Yield(_) | Expr::YieldFrom(_)))
        });
        let is_plain = function.decorator_list.is_empty() && !function.is_async;
        if is_plain && !has_other_exit { last.value.as_deref() } else { None }
    }

    /// Whether taking the items of `expr` may run code of this file, as a generator or a `map` does.
    pub fn is_resumed(&self, expr: &'a Expr) -> bool {
        let source = self.value_of(expr).unwrap_or(expr);
        let is_lazy_code = |part: &'a Expr| match part {
            Expr::Generator(_) | Expr::Lambda(_) => {
                self.tree.exprs_in(part).any(|it| it.is_call_expr() && !self.is_pure_call(it))
            }
            _ => self
                .function_defined_as(part)
                .is_some_and(|it| self.tree.call_of(part).is_none() || self.is_deferred(it)),
        };
        let is_eager = |callee| {
            ["list", "tuple", "sorted", "set"].iter().any(|it| self.is_builtin(callee, it))
        };
        let may_be_lazy = match source {
            Expr::Call(call) => !is_eager(&call.func),
            other => other.is_generator_expr() || other.is_if_expr(),
        };
        may_be_lazy && self.tree.exprs_in(source).any(is_lazy_code)
    }

    /// Whether a call gives a generator or a coroutine, and not what the function returns.
    pub fn is_deferred(&self, function: &'a StmtFunctionDef) -> bool {
        function.is_async
            || self.tree.exprs_in(function).any(|it| it.is_yield_expr() || it.is_yield_from_expr())
    }

    /// The function of this file that a name always means.
    pub fn function_defined_as(&self, name: &Expr) -> Option<&'a StmtFunctionDef> {
        match self.reaching(name)[..] {
            [&Binding { origin: Origin::Function(function), .. }] => Some(function),
            _ => None,
        }
    }

    /// The same, if no other file can replace that function either.
    pub fn settled_function(&self, name: &Expr) -> Option<&'a StmtFunctionDef> {
        let (function, symbol) = (self.function_defined_as(name)?, self.scopes.symbol(name)?);
        let is_shared = symbol.scope == super::MODULE
            && self.may_be_set_elsewhere(symbol, function.range.end());
        (!is_shared).then_some(function)
    }
}
