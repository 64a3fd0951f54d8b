//! Facts about joins, windows and transform functions.

use ruff_python_ast::{Expr, Stmt, StmtFunctionDef};

use super::{Model, Origin, SparkCall};
use crate::spark::Ty;
use crate::syntax::{Node, id};

/// A function that takes a DataFrame and returns one.
pub struct Transform<'a> {
    pub function: &'a StmtFunctionDef,
    pub results: Vec<&'a Expr>,
}

impl<'a> Model<'a> {
    /// A join's type in lower case and without underscores, if it is known.
    pub fn join_type(&self, join: SparkCall<'a>) -> Option<String> {
        match join.argument("how") {
            Some(how) => Some(self.string_value(how)?.to_lowercase().replace('_', "")),
            None => (!crate::syntax::has_unpacking(join.arguments)).then(|| "inner".to_string()),
        }
    }

    /// Every call that made a window, last first, if they are all in view.
    pub fn window_steps(&self, spec: &'a Expr) -> Option<Vec<SparkCall<'a>>> {
        let root = self
            .ancestry(spec)
            .find(|it| self.spark_call(it).is_none() && self.value_of(it).is_none())?;
        let class = self.last_name(ruff_python_ast::helpers::map_callable(root))?;
        (class == "Window" && self.ty(root) == Ty::Window).then(|| self.lineage(spec).collect())
    }

    /// The values that a function returns.
    pub fn results_of(&self, function: &'a StmtFunctionDef) -> Vec<&'a Expr> {
        let returns = self.subtree(id(function)).filter_map(|it| it.stmt()?.as_return_stmt());
        let own = returns
            .filter(|it| self.enclosing_function(id(*it)).is_some_and(|it| id(it) == id(function)));
        own.filter_map(|it| it.value.as_deref()).collect()
    }

    /// The function of this file that a name always means.
    pub fn function_defined_as(&self, name: &Expr) -> Option<&'a StmtFunctionDef> {
        match self.reaching(name)[..] {
            [&super::Binding { origin: Origin::Function(function), .. }] => Some(function),
            _ => None,
        }
    }

    pub fn transforms(&self) -> Vec<Transform<'a>> {
        let functions = self.nodes().filter_map(Node::stmt).filter_map(Stmt::as_function_def_stmt);
        let transforms =
            functions.map(|function| Transform { function, results: self.results_of(function) });
        let is_parameter = |it: &'a Expr| {
            self.ty(it) == Ty::DataFrame
                && self.reaching(it).iter().any(|it| matches!(it.origin, Origin::Parameter(_)))
        };
        let is_transform = |it: &Transform<'a>| {
            !it.results.is_empty()
                && it.results.iter().all(|it| self.ty(it) == Ty::DataFrame)
                && self.exprs_in(it.function).any(is_parameter)
        };
        transforms.filter(is_transform).collect()
    }
}
