//! Windows.

use ruff_python_ast::Expr;
use ruff_python_ast::helpers::map_callable;

use super::{Plan, SparkCall};
use crate::spark::{Kind, window};
use crate::syntax::same;

impl<'a> Plan<'a> {
    /// Every call that made a window, last first, if they are all in view.
    pub fn window_steps(&self, spec: &'a Expr) -> Option<Vec<SparkCall<'a>>> {
        let is_root =
            |link: &&'a Expr| self.spark_call(link).is_none() && self.sema.value_of(link).is_none();
        let root = self.ancestry(spec).find(is_root)?;
        self.is_window_class(map_callable(root)).then(|| self.lineage(spec).collect())
    }

    /// Whether `first` or `last` over a window plainly means one row's value, null or not: it picks
    /// a struct or the sort key, or its frame is one row.
    pub fn picks_by_position(&self, over: SparkCall<'a>) -> bool {
        let picked = self.sema.function_call(over.receiver).filter(|(_, given)| given.len() == 1);
        let Some(picked) = picked.and_then(|(_, given)| given.args.first()) else { return false };
        let steps = over.window().and_then(|spec| self.window_steps(spec));
        let decides = |step: &SparkCall<'a>| match (step.method, &step.arguments.args[..]) {
            (window::ORDER_BY, [key, ..]) => self.mentions_column(key, picked),
            (window::ROWS_BETWEEN, [from, to]) => same(from, to),
            _ => false,
        };
        self.is_struct(picked) || steps.iter().flatten().any(decides)
    }

    pub fn is_window_class(&self, expr: &Expr) -> bool {
        self.sema.kind(expr) == Kind::Window
            && self.sema.last_name(expr).as_deref() == Some("Window")
    }
}
