//! Facts about joins, windows and transform functions.

use ruff_python_ast::{Expr, NodeKind, StmtFunctionDef};

use super::{MODULE, Model, Origin, SparkCall};
use crate::spark::{Ty, Work};
use crate::syntax::id;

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

    /// Whether a join only keeps or drops left rows, as a semi or anti join does.
    pub fn only_filters(&self, join: SparkCall<'a>) -> bool {
        self.join_type(join).is_some_and(|it| it.ends_with("semi") || it.ends_with("anti"))
    }

    /// Every call that made a window, last first, if they are all in view.
    pub fn window_steps(&self, spec: &'a Expr) -> Option<Vec<SparkCall<'a>>> {
        let root = self
            .ancestry(spec)
            .find(|it| self.spark_call(it).is_none() && self.value_of(it).is_none())?;
        self.is_window_class(ruff_python_ast::helpers::map_callable(root))
            .then(|| self.lineage(spec).collect())
    }

    /// Whether `first` or `last` over a window plainly means one row's value, null or not: it picks
    /// a struct or the sort key, or its frame is one row.
    pub fn picks_by_position(&self, over: SparkCall<'a>) -> bool {
        let picked = self.function_call(over.receiver).filter(|(_, it)| it.len() == 1);
        let Some(picked) = picked.and_then(|(_, it)| it.args.first()) else { return false };
        let steps = over.argument("window").and_then(|it| self.window_steps(it));

        let decides = |step: &SparkCall<'a>| match (step.member.name, &step.arguments.args[..]) {
            ("orderBy", [key, ..]) => self.mentions_column(key, picked),
            ("rowsBetween", [from, to]) => self.source(from) == self.source(to),
            _ => false,
        };
        self.is_struct(picked) || steps.iter().flatten().any(decides)
    }

    /// Whether `expr` refers to `column`, by its name or by the variable that holds its name.
    pub fn mentions_column(&self, expr: &'a Expr, column: &'a Expr) -> bool {
        let (name, key) = (self.named_column(column), self.column_key(column).unwrap_or(column));
        self.exprs_in(expr).any(|it| {
            name.is_some() && self.named_column(it) == name || self.source(it) == self.source(key)
        })
    }

    pub fn is_window_class(&self, expr: &Expr) -> bool {
        self.ty(expr) == Ty::Window && self.last_name(expr).as_deref() == Some("Window")
    }

    /// Whether a frame is only shown, counted or collected, so that nothing else sees its schema.
    pub fn is_only_inspected(&self, frame: &'a Expr) -> bool {
        self.ends_unseen(frame, 0)
    }

    fn ends_unseen(&self, frame: &'a Expr, depth: usize) -> bool {
        if let Some(next) = self.next_call(frame) {
            let is_final = next.member.work == Work::Action
                && !next.member.registers_view()
                && !next.writes_storage();
            return is_final || self.ends_unseen(next.expr, depth);
        }
        match self.parent_expr(frame) {
            Some(Expr::Attribute(it)) => it.attr == *"rdd",
            Some(Expr::Call(it)) => matches!(self.source(&*it.func), "display" | "print"),
            Some(lambda @ Expr::Lambda(_)) => {
                let step =
                    self.parent_expr(lambda).filter(|it| self.called_name(it) == Some("transform"));
                step.is_some_and(|it| self.ty(it) == Ty::DataFrame && self.ends_unseen(it, depth))
            }
            Some(_) => false,
            None if self.statement(id(frame)).is_expr_stmt() => self.ty(frame) == Ty::DataFrame,
            None => {
                // A notebook's own variables are mostly there to be looked at.
                let is_on_show =
                    self.program.is_notebook && self.scopes.scope_of(id(frame)) == MODULE;
                let are_unseen = |uses: Vec<&'a Expr>| {
                    (!uses.is_empty() || self.program.is_notebook)
                        && uses.iter().all(|it| self.ends_unseen(it, depth + 1))
                };
                depth < 2
                    && self.uses_of(frame).map_or(
                        is_on_show
                            && self.statement(id(frame)).is_assign_stmt()
                            && !self.around.neighbours.is_linked(),
                        are_unseen,
                    )
            }
        }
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

    /// The name `StructType` wherever it is called.
    pub fn schemas(&self) -> impl Iterator<Item = &'a Expr> {
        let is_struct = |it: &&Expr| self.last_name(it).as_deref() == Some("StructType");
        self.exprs_of(Ty::Types).filter(|it| self.call_of(it).is_some()).filter(is_struct)
    }

    pub fn functions(&self) -> impl Iterator<Item = &'a StmtFunctionDef> {
        self.nodes_of(NodeKind::StmtFunctionDef).filter_map(|it| it.stmt()?.as_function_def_stmt())
    }

    pub fn transforms(&self) -> Vec<Transform<'a>> {
        let transforms = self
            .functions()
            .map(|function| Transform { function, results: self.results_of(function) });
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
