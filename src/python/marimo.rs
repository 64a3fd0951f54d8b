//! marimo notebooks. Each cell is saved as a function, whose parameters are other cells' variables.

use ruff_python_ast::helpers::map_callable;
use ruff_python_ast::{Expr, Stmt, StmtFunctionDef};

use super::{Origin, ScopeId, Scopes};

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
    /// Finds the cells, and makes a parameter the import that it is in another cell.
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
        let mut imported = Vec::new();
        for symbol in symbols().filter(|it| it.bindings.len() == 1) {
            if let Origin::Import(path) = &self.bindings[symbol.bindings[0]].origin {
                let namesakes = symbols().filter(|it| it.name == symbol.name);
                imported.extend(namesakes.map(|it| (it.bindings[0], path.clone())));
            }
        }
        for (index, path) in imported {
            if matches!(self.bindings[index].origin, Origin::Parameter(_)) {
                self.bindings[index].origin = Origin::Import(path);
            }
        }
    }
}
