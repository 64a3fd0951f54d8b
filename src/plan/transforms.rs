//! The schemas and transform functions that a file defines.

use ruff_python_ast::{Expr, StmtFunctionDef};

use super::Plan;
use crate::python::Origin;
use crate::spark::Kind;

/// A function that takes a DataFrame and returns one.
pub struct Transform<'a> {
    pub function: &'a StmtFunctionDef,
    pub results: Vec<&'a Expr>,
}

impl<'a> Plan<'a> {
    /// The name `StructType` wherever it is called.
    pub fn schemas(&self) -> impl Iterator<Item = &'a Expr> {
        let is_struct = |it: &&Expr| self.sema.last_name(it).as_deref() == Some("StructType");
        self.sema
            .exprs_of(Kind::Types)
            .filter(|it| self.tree.call_of(it).is_some())
            .filter(is_struct)
    }

    pub fn transforms(&self) -> Vec<Transform<'a>> {
        let transforms = self
            .sema
            .functions()
            .map(|function| Transform { function, results: self.sema.results_of(function) });
        let is_parameter = |it: &'a Expr| {
            self.sema.kind(it) == Kind::DataFrame
                && self.sema.reaching(it).iter().any(|it| matches!(it.origin, Origin::Parameter(_)))
        };
        let is_transform = |it: &Transform<'a>| {
            !it.results.is_empty()
                && it.results.iter().all(|it| self.sema.kind(it) == Kind::DataFrame)
                && self.tree.exprs_in(it.function).any(is_parameter)
        };
        transforms.filter(is_transform).collect()
    }
}
