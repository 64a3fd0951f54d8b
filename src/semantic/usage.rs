//! Where a Column ends up.

use ruff_python_ast::{Expr, Stmt};

use super::{Model, SparkCall};
use crate::spark::{Ty, Work};
use crate::syntax::{Node, id};

impl<'a> Model<'a> {
    /// The expression that `column` is a direct part of, if that builds a Column or holds several.
    pub fn outer_column(&self, column: &'a Expr) -> Option<&'a Expr> {
        let parent = self.call_on(column).map(|it| it.expr).or(self.parent_expr(column))?;
        let builds = match parent {
            Expr::Call(call) => {
                self.ty(&call.func) == Ty::Udf
                    || self.function_call(parent).is_some()
                    || self
                        .spark_call(parent)
                        .is_some_and(|it| matches!(it.member.on, Ty::Column | Ty::Window))
            }
            Expr::List(_) | Expr::Tuple(_) | Expr::Dict(_) | Expr::Starred(_) => true,
            Expr::If(it) => id(&*it.test) != id(column),
            _ => self.ty(parent) == Ty::Column,
        };
        builds.then_some(parent)
    }

    /// `column`, then each Column that it is part of.
    pub fn outer_columns(&self, column: &'a Expr) -> impl Iterator<Item = &'a Expr> {
        std::iter::successors(Some(column), |it| self.outer_column(it))
    }

    /// The DataFrame call that takes `column`, as an argument or inside one.
    pub fn consumer(&self, column: &'a Expr) -> Option<SparkCall<'a>> {
        self.spark_call(self.parent_expr(self.outer_columns(column).last()?)?)
            .filter(SparkCall::is_step)
    }

    /// The reads of the variable that `expr` is assigned to, if all of them are in view.
    pub fn uses_of(&self, expr: &'a Expr) -> Option<Vec<&'a Expr>> {
        let Some(Node::Stmt(Stmt::Assign(assign))) = self.parent(id(expr)) else { return None };
        let [target] = &assign.targets[..] else { return None };
        let symbol = self.scopes.symbol(target).filter(|it| !self.is_exposed(it))?;
        let sees = |read: &&Expr| self.reaching(read).iter().any(|it| it.node == id(target));
        (symbol.reads.len() <= MAX_READS)
            .then(|| symbol.reads.iter().copied().filter(sees).collect())
    }

    /// Whether Spark's generated name for `column` can never show in a result.
    pub fn is_name_hidden(&self, column: &'a Expr) -> bool {
        self.hides_name(column, 0)
    }

    fn hides_name(&self, column: &'a Expr, depth: usize) -> bool {
        let is_aliased = |it| self.spark_call(it).is_some_and(|it| it.is(Ty::Column, "alias"));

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
                        .and_then(|it| self.uses_of(it))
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
        match (call.member.name, call.arguments.args.first()) {
            ("withColumn", _) => Vec::from_iter(call.written()),
            ("withColumns", Some(Expr::Dict(dict))) => {
                dict.iter().filter_map(|it| Some((it.key.as_ref()?, &it.value))).collect()
            }
            ("withColumns", Some(Expr::DictComp(it))) => {
                Vec::from_iter(it.key.as_deref().zip(Some(&*it.value)))
            }
            ("alias", Some(name)) if call.member.on == Ty::Column => vec![(name, call.receiver)],
            _ => Vec::new(),
        }
    }

    /// Whether `expr` builds a struct whose fields are named after its arguments.
    pub fn is_struct(&self, expr: &'a Expr) -> bool {
        self.function_call(expr).is_some_and(|(it, _)| it.names_fields())
    }

    /// The name of the Spark method or function that `expr` calls.
    pub fn called_name(&self, expr: &'a Expr) -> Option<&'static str> {
        self.spark_call(expr)
            .map(|it| it.member.name)
            .or_else(|| Some(self.function_call(expr)?.0.name))
    }

    /// The value in `F.lit(value)`.
    pub fn literal_in(&self, expr: &'a Expr) -> Option<&'a Expr> {
        self.function_call(expr).filter(|(it, _)| it.name == "lit")?.1.args.first()
    }
}

/// Keeps a variable that a long script reuses everywhere from costing quadratic time.
const MAX_READS: usize = 200;
