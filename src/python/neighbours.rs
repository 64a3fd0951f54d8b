//! What one file may ask about the others of its project.

use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

use super::{Export, Origin, Scopes, Semantics, Value};
use crate::spark::{self, Kind};

/// Answering can mean reading the whole project, so ask only when something depends on it.
pub trait Neighbours {
    /// Whether any file shares this one's namespace, by `%run` or a star import.
    fn is_linked(&self) -> bool;

    /// Whether a file that shares this one's namespace has `name`.
    fn mentions(&self, name: &str) -> bool;

    /// Whether such a file gives `name` a meaning other than by importing it from pyspark.
    fn rebinds(&self, name: &str) -> bool;

    /// Whether another file may read `name` from this one.
    fn relies_on(&self, name: &str) -> bool;

    /// Whether another file imports or patches a name of this one for which `is_wanted` holds.
    fn takes_any(&self, is_wanted: &dyn Fn(&str) -> bool) -> bool;

    /// Whether another file may assign or patch `name` in this module.
    fn sets(&self, name: &str) -> bool;

    /// The same, where that file spells the name out.
    fn patches(&self, name: &str) -> bool;

    /// Whether a file that uses this one, directly or not, has the word `name`.
    fn is_mentioned_by_users(&self, name: &str) -> bool;

    /// Whether such a file runs the function under a handler of the error of a missing column.
    fn may_catch_in(&self, function: &str) -> bool;

    /// Whether a dotted path leads into a module that imports this one, directly or not.
    fn imports_this(&self, path: &str) -> bool;

    /// Whether this file uses one that handles that error.
    fn uses_a_catcher(&self) -> bool;

    /// Whether another file looks at this module's names by text.
    fn is_inspected(&self) -> bool;

    /// The known values behind the arguments that such files pass to a function.
    fn values_passed_to(&self, function: &str) -> Vec<Value>;

    /// Whether a file that this one uses or is used by has something that copies Spark's API.
    fn has_imitation(&self) -> bool;

    /// Whether another file may set this attribute of one of its classes or objects.
    fn sets_attribute(&self, name: &str) -> bool;

    /// Whether another file passes this class or object to code that could do so under any name.
    fn hands_on(&self, name: &str) -> bool;

    /// Whether another file may change, in place, a list that it reaches through `name`.
    fn may_change(&self, name: &str) -> bool;

    /// Whether another file may have Airflow run the function without this module.
    fn may_ship(&self, function: &str) -> bool;

    /// Whether a notebook that this one runs may restart Python.
    fn runs_a_restart(&self) -> bool;

    /// A `%run` target that cannot be found, so that its names are unknown.
    fn missing(&self, own_runs: &[String]) -> Option<String>;

    /// Whether a dotted path leads into a module of the project.
    fn is_in_project(&self, path: &str) -> bool;

    /// The same, for a module that may hold Spark code.
    fn may_export_spark(&self, path: &str) -> bool;

    /// What a dotted path such as `jobs.config.NAMES` is, if it is a name of one of the project's
    /// modules that nothing replaces.
    fn export(&self, path: &str) -> Option<&Export>;
}

impl Scopes<'_> {
    /// The star import that is sure to win: the last, if it always runs.
    pub fn sure_star(&self) -> Option<&(String, &Stmt)> {
        self.stars.last().filter(|_| self.is_last_star_certain)
    }

    /// The dotted path of what a name or attribute is, if the name only ever means one import. What a star import
    /// may supply is marked, as in `config.*NAMES`.
    pub fn sole_import(&self, expr: &Expr) -> Option<String> {
        if let Expr::Attribute(attribute) = expr {
            return Some(format!("{}.{}", self.sole_import(&attribute.value)?, attribute.attr));
        }
        let name = expr.as_name_expr()?;
        let mut stars = self.stars.iter().filter(|(module, _)| !spark::has_known_names(module));
        let Some(symbol) = self.symbol(expr) else {
            let (module, stmt) = self.sure_star()?;
            let has_run = stmt.range().end() <= name.range.start();
            let is_ours = has_run && !spark::has_known_names(module) && !module.ends_with('.');
            return is_ours.then(|| format!("{module}.*{}", name.id));
        };
        let mut paths = self.bindings_of(symbol).map(|binding| match &binding.origin {
            Origin::Import(path) => Some(path),
            _ => None,
        });
        let path = paths.next()??;
        let imported_at = self.bindings[symbol.bindings[0]].at;
        let is_overridden =
            symbol.scope == super::MODULE && stars.any(|(_, stmt)| stmt.start() > imported_at);
        (!is_overridden && paths.all(|other| other == Some(path))).then(|| path.clone())
    }
}

impl Semantics<'_> {
    /// The path of a name or attribute that may come from another module of the project.
    pub fn project_path(&self, expr: &Expr) -> Option<String> {
        let root = crate::syntax::unwind(expr).last()?;
        let name = root.as_name_expr()?.id.as_str();
        if matches!(self.kind(root), Kind::Functions | Kind::Function | Kind::Types | Kind::Foreign)
        {
            return None;
        }
        let path = self.scopes.sole_import(expr).filter(|it| self.neighbours.is_in_project(it))?;
        (!self.may_be_rebound_unseen(name)).then_some(path)
    }
}
