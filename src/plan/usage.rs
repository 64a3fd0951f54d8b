//! Where a Column or a frame ends up.

use ruff_python_ast::{Expr, NodeKind, StmtFunctionDef};

use super::{Plan, SparkCall};
use crate::python::MODULE;
use crate::spark::{Func, Kind, Work, column, frame, func};
use crate::syntax::{id, last_word};

/// Fewer steps than this take Spark no time to analyse.
pub const FEW: usize = 10;

impl<'a> Plan<'a> {
    /// Whether a loop over `items` is seen to take so few turns that they cost next to nothing.
    pub fn are_few(&self, items: &'a Expr) -> bool {
        self.sema.value(items).into_items().is_some_and(|it| it.len() < FEW)
    }

    /// The expression that `column` is a direct part of, if that builds a Column or holds several.
    pub fn outer_column(&self, column: &'a Expr) -> Option<&'a Expr> {
        let parent =
            self.tree.call_on(column).map(|it| it.expr).or(self.tree.parent_expr(column))?;
        let builds = match parent {
            Expr::Call(call) => {
                self.sema.kind(&call.func) == Kind::Udf
                    || self.sema.function_call(parent).is_some()
                    || self.sema.function_defined_as(&call.func).is_some_and(|it| {
                        it.parameters.len() == 1
                            && self.sema.kind(parent) == Kind::Column
                            && self.asks_for_type(it)
                    })
                    || self
                        .spark_call(parent)
                        .is_some_and(|it| matches!(it.member.on, Kind::Column | Kind::Window))
            }
            Expr::List(_) | Expr::Tuple(_) | Expr::Dict(_) | Expr::Starred(_) => true,
            Expr::If(it) => id(&*it.test) != id(column),
            _ => self.sema.kind(parent) == Kind::Column,
        };
        builds.then_some(parent)
    }

    /// Whether a function calls `F.typeof`, as one does that converts a Column of any type.
    pub fn asks_for_type(&self, function: &StmtFunctionDef) -> bool {
        let mut parts = self.tree.nodes_in(function.range).filter_map(|it| it.expr());
        parts.any(|it| self.sema.func(it) == Some(func::TYPEOF))
    }

    /// `column`, then each Column that it is part of.
    pub fn outer_columns(&self, column: &'a Expr) -> impl Iterator<Item = &'a Expr> {
        std::iter::successors(Some(column), |it| self.outer_column(it))
    }

    /// The DataFrame call that takes `column`, as an argument or inside one.
    pub fn consumer(&self, column: &'a Expr) -> Option<SparkCall<'a>> {
        self.spark_call(self.tree.parent_expr(self.outer_columns(column).last()?)?)
            .filter(SparkCall::is_step)
    }

    /// Whether Spark's generated name for `column` can never show in a result.
    pub fn is_name_hidden(&self, column: &'a Expr) -> bool {
        self.hides_name(column, 0)
    }

    fn hides_name(&self, column: &'a Expr, depth: usize) -> bool {
        let is_aliased = |it| self.method(it) == Some(column::ALIAS);

        if let Some(outer) =
            self.outer_columns(column).skip(1).find(|it| is_aliased(it) || self.is_struct(it))
        {
            return is_aliased(outer);
        }
        match self.consumer(column) {
            Some(call) => {
                match call.member.work {
                    // After a grouping, a sort key is found by being the same expression as a grouping key.
                    Work::Sort => {
                        self.lineage(call.receiver).all(|it| it.member.work != Work::Group)
                    }
                    work => matches!(work, Work::Derive | Work::Filter | Work::Join),
                }
            }
            None => {
                depth < 3
                    && self
                        .outer_columns(column)
                        .last()
                        .and_then(|it| self.sema.uses_of(it))
                        .is_some_and(|uses| {
                            !uses.is_empty() && uses.iter().all(|it| self.hides_name(it, depth + 1))
                        })
            }
        }
    }

    /// Each column that the file names, as the name's expression and the column's.
    pub fn named_columns(&self) -> impl Iterator<Item = (&'a Expr, &'a Expr)> {
        self.calls.iter().flat_map(|call| self.columns_named_by(*call))
    }

    pub fn columns_named_by(&self, call: SparkCall<'a>) -> Vec<(&'a Expr, &'a Expr)> {
        match (call.method, call.arguments.args.first()) {
            (frame::WITH_COLUMN, _) => Vec::from_iter(call.written()),
            (frame::WITH_COLUMNS, Some(Expr::Dict(dict))) => {
                dict.iter().filter_map(|it| Some((it.key.as_ref()?, &it.value))).collect()
            }
            (frame::WITH_COLUMNS, Some(Expr::DictComp(it))) => {
                Vec::from_iter(it.key.as_deref().zip(Some(&*it.value)))
            }
            (column::ALIAS, Some(name)) => vec![(name, call.receiver)],
            _ => Vec::new(),
        }
    }

    /// Whether a frame is only shown, counted or collected, so that nothing else sees its schema.
    pub fn is_only_inspected(&self, frame: &'a Expr) -> bool {
        self.ends_unseen(frame, 0)
    }

    fn ends_unseen(&self, frame: &'a Expr, depth: usize) -> bool {
        if let Some(next) = self.next_call(frame) {
            let is_final = next.member.work == Work::Action
                && !next.method.registers_view()
                && !next.writes_storage();
            return is_final || self.ends_unseen(next.expr, depth);
        }
        match self.tree.parent_expr(frame) {
            Some(part @ Expr::Attribute(_)) => self.sema.kind(part) == Kind::Rdd,
            Some(Expr::Call(it)) => {
                it.func.is_name_expr()
                    && (frame::DISPLAY.is_spelled(last_word(&it.func))
                        || self.sema.is_builtin(&it.func, "print"))
            }
            Some(lambda @ Expr::Lambda(_)) => {
                let step = self
                    .tree
                    .parent_expr(lambda)
                    .filter(|it| self.method(it) == Some(frame::TRANSFORM));
                step.is_some_and(|it| {
                    self.sema.kind(it) == Kind::DataFrame && self.ends_unseen(it, depth)
                })
            }
            Some(_) => false,
            None if self.tree.statement(id(frame)).is_expr_stmt() => {
                self.sema.kind(frame) == Kind::DataFrame
            }
            None => {
                // A notebook's own variables are mostly there to be looked at.
                let is_on_show =
                    self.tree.program.is_notebook && self.sema.scopes.scope_of(id(frame)) == MODULE;
                let are_unseen = |uses: Vec<&'a Expr>| {
                    (!uses.is_empty() || self.tree.program.is_notebook)
                        && uses.iter().all(|it| self.ends_unseen(it, depth + 1))
                };
                depth < 2
                    && self.sema.uses_of(frame).map_or(
                        is_on_show
                            && self.tree.statement(id(frame)).is_assign_stmt()
                            && !self.neighbours.is_linked(),
                        are_unseen,
                    )
            }
        }
    }

    /// Whether the file looks at a schema, or nests values in a type, which says if they can be null.
    pub fn may_show_nullability(&self) -> bool {
        let mut called =
            self.sema.exprs_of(Kind::Function).filter_map(|it| self.sema.function_named(it));
        let mut parts =
            self.tree.nodes_of(NodeKind::ExprAttribute).filter_map(|it| self.property(it.expr()?));
        called.any(|it| matches!(it.id, func::ARRAY | func::STRUCT | func::CREATE_MAP))
            || parts.any(|(_, part)| part == frame::SCHEMA)
    }

    /// Whether `expr` builds a struct whose fields are named after its arguments.
    pub fn is_struct(&self, expr: &'a Expr) -> bool {
        self.sema.func(expr).is_some_and(Func::names_fields)
    }
}
