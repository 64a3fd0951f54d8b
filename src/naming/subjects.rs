//! What an expression measures, in words.

use itertools::Itertools;
use ruff_python_ast::{Expr, Stmt};

use super::Naming;
use super::wording::{column_in, column_words, telling};
use crate::plan::{Column, Op};
use crate::python::{Text, Unknown};
use crate::spark::{column, func};
use crate::syntax::{NodeId, string};

/// The words of a column's name, or of the variable that holds it.
fn name_words(name: &Text) -> Option<String> {
    match name.as_hole().map(|hole| &**hole) {
        Some(Unknown::Variable { name, .. } | Unknown::Attribute(_, name)) => column_in(name),
        _ => column_words(name.literal()?),
    }
}

/// The same, unless they say nothing.
fn name_label(name: &Text) -> Option<String> {
    let words = name_words(name)?;
    telling(&words).filter(|kept| kept.len() > 2 || kept == "id").map(|_| words)
}

/// The words for a column that is given by name, by alias, or by a variable that holds its name.
pub fn label(column: &Column) -> Option<String> {
    let name = match &column.op {
        Op::Unknown(value, _) => value.text(),
        _ => column.name().or_else(|| column.reference().cloned()),
    };
    name_label(&name?)
}

impl<'a> Naming<'a> {
    pub fn column_label(&self, column: &'a Expr) -> Option<String> {
        let variable = || name_label(&self.sema.given_value(column, &Default::default()).text()?);
        label(&self.plan.item(column)).or_else(|| column.is_name_expr().then(variable)?)
    }

    /// The name that the statement around `node` assigns to.
    pub fn target_name(&self, node: NodeId) -> Option<&'a str> {
        let target = match self.tree.statement(node) {
            Stmt::Assign(assign) => &assign.targets[0],
            Stmt::AnnAssign(assign) => &assign.target,
            _ => return None,
        };
        match target {
            Expr::Name(name) => Some(&name.id),
            Expr::Attribute(attribute) => Some(&attribute.attr),
            _ => None,
        }
    }

    /// The words for what an expression measures: `F.length("postcode")` is `postcode_length`.
    pub fn measure_of(&self, column: &'a Expr) -> Option<String> {
        if let Some(call) = self.plan.spark_call(column) {
            return match call.method {
                column::CAST | column::OVER => self.measure_of(call.receiver),
                column::GET_ITEM | column::GET_FIELD => {
                    column_words(string(call.arguments.args.first()?)?)
                }

                _ => None,
            };
        }
        if let Some((function, arguments)) =
            self.sema.function_call(column).filter(|(it, _)| *it != func::COL)
        {
            let operand = arguments
                .args
                .first()
                .and_then(|it| string(it).map_or_else(|| self.measure_of(it), column_words));
            let spelled = self.sema.function_named(&column.as_call_expr()?.func)?.name;
            return match function {
                _ if function.keeps_meaning() => operand,

                func::COUNT if operand.is_none() => Some("row_count".to_string()),

                func::LENGTH
                | func::SIZE
                | func::YEAR
                | func::MONTH
                | func::HOUR
                | func::QUARTER
                | func::DAYOFWEEK
                | func::COUNT
                | func::SUM
                | func::AVG
                | func::LEVENSHTEIN => Some(format!("{}_{spelled}", operand?)),
                _ => None,
            };
        }
        match column {
            Expr::Name(name) => column_in(&name.id),
            Expr::Attribute(it) => column_words(&it.attr),
            Expr::Subscript(it) if string(&it.slice).is_some() => column_words(string(&it.slice)?),
            Expr::BinOp(_) => None,
            _ => self.main_column(column),
        }
    }

    /// The one column that an expression is about, as words: `F.lower(F.col("dueOn"))` is `due_on`.
    pub fn main_column(&self, expr: &'a Expr) -> Option<String> {
        let columns = self.plan.reads(expr).columns;
        name_words(columns.iter().map(|read| &read.name).all_equal_value().ok()?)
    }
}
