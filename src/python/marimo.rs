//! marimo notebooks. Each cell is saved as a function, whose parameters are other cells' variables.

use ruff_python_ast::helpers::map_callable;
use ruff_python_ast::{Expr, Stmt, StmtFunctionDef};

use super::{Origin, ScopeId, Scopes};
use crate::syntax::MethodCall;

/// The `cell` of `@app.cell`.
fn marks(function: &StmtFunctionDef) -> impl Iterator<Item = &str> {
    function.decorator_list.iter().filter_map(|it| attribute(&it.expression))
}

fn attribute(expr: &Expr) -> Option<&str> {
    Some(&map_callable(expr).as_attribute_expr()?.attr)
}

/// Whether marimo runs the function in the notebook's namespace, and not in the module's.
pub(super) fn is_part(scopes: &Scopes, function: &StmtFunctionDef) -> bool {
    scopes.is_marimo && marks(function).any(|mark| matches!(mark, "cell" | "function"))
}

/// The body of `with app.setup:`.
pub(super) fn setup(stmt: &Stmt) -> Option<&[Stmt]> {
    let block = stmt.as_with_stmt()?;
    (attribute(&block.items[0].context_expr)? == "setup").then_some(&block.body)
}

impl Scopes<'_> {
    /// Finds the cells. A parameter becomes the import that it is in another cell, or the result of a
    /// method in an earlier one, which may be a frame.
    pub(super) fn link_marimo_cells(&mut self) {
        self.is_marimo = self.imports.contains(&"marimo");
        if !self.is_marimo {
            return;
        }
        let is_cell = |scope: &ScopeId| {
            let function =
                self.scopes[*scope].node.and_then(|it| it.stmt()?.as_function_def_stmt());
            function.is_some_and(|it| marks(it).any(|mark| mark == "cell"))
        };
        self.marimo_cells = (0..self.scopes.len()).filter(is_cell).collect();
        let symbols = || self.marimo_cells.iter().flat_map(|cell| self.symbols_in(*cell));
        let mut links = Vec::new();
        for symbol in symbols().filter(|it| it.bindings.len() == 1) {
            for namesake in symbols().filter(|it| it.name == symbol.name) {
                let origin = match &self.bindings[symbol.bindings[0]].origin {
                    Origin::Import(path) => Origin::Import(path.clone()),
                    Origin::Value(value)
                        if symbol.scope < namesake.scope && is_made_by_method(value) =>
                    {
                        Origin::Value(value)
                    }
                    _ => continue,
                };
                links.push((namesake.bindings[0], origin));
            }
        }
        for (index, origin) in links {
            if matches!(self.bindings[index].origin, Origin::Parameter(_)) {
                self.bindings[index].origin = origin;
            }
        }
    }
}

/// Not `text.split(",")`, whose list another cell could change unseen.
fn is_made_by_method(value: &Expr) -> bool {
    MethodCall::of(value)
        .is_some_and(|call| !super::purity::is_pure_method(call.name) || call.name == "join")
}
