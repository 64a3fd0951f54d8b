//! What a frame holds and what an expression measures, in words.

use itertools::Itertools;
use ruff_python_ast::{Expr, ExprAttribute, ExprCall, Operator, Stmt};

use super::Rewriter;
use super::wording::{
    TRANSPARENT, adds, column_in, column_words, contents_of, object_of, subject, telling,
};
use crate::semantic::{Env, Value};
use crate::spark::{Ty, Work, member};
use crate::syntax::{MethodCall, NodeId, id, string};

impl<'a> Rewriter<'a> {
    /// The words for a column that is given by name, by alias, or by a variable that holds its name.
    pub fn column_label(&self, column: &'a Expr) -> Option<String> {
        let words = match (self.output_name(column), self.column_key(column).unwrap_or(column)) {
            (Some(name), _) => column_words(&name)?,
            (None, Expr::Name(it)) => column_in(&it.id)?,
            (None, Expr::Attribute(it)) => column_in(&it.attr)?,
            (None, _) => {
                let alias = self.spark_call(column).filter(|it| it.is(Ty::Column, "alias"))?;
                self.column_label(alias.arguments.args.first()?)?
            }
        };
        telling(&words).filter(|it| it.len() > 2 || it == "id").map(|_| words)
    }

    /// What the frame `expr` holds, from its variable, its table or its function.
    pub fn subject_of(&self, expr: &'a Expr) -> Option<String> {
        self.ancestry(expr)
            .take(24)
            .take_while(|it| !matches!(self.ty(it), Ty::Session | Ty::Reader | Ty::StreamReader))
            .find_map(|link| match link {
                Expr::Name(name) if self.is_frame_name(link) => subject(&name.id),
                Expr::Attribute(it) if self.ty(link) == Ty::DataFrame => {
                    subject(&it.attr).or_else(|| self.wrapper_of(it))
                }
                Expr::Subscript(it) => subject(&self.string_value(&it.slice)?),
                Expr::Call(call) => match self.spark_call(link) {
                    Some(read) if read.member.work == Work::Read => {
                        let parameters = ["table", "tableName", "path", "name", "data"];
                        self.source_name(parameters.iter().find_map(|it| read.argument(it))?)
                    }
                    Some(_) => None,
                    None if self.function_call(link).is_some() => {
                        self.subject_of(call.arguments.args.first()?)
                    }
                    // A step on a frame whose type is not known says nothing of its rows.
                    None if is_step(link) => None,
                    None => self.loaded_by(call),
                },
                _ => None,
            })
    }

    /// What the user's function gives: its object, unless that is only a place, as in `read_dev_file`.
    fn loaded_by(&self, call: &'a ExprCall) -> Option<String> {
        let function = self.source(&*call.func).rsplit('.').next()?.trim_start_matches('_');
        let first = call.arguments.args.first();
        if function.split('_').next().is_some_and(adds)
            && let Some(frame) = first
        {
            return subject(&frame.as_name_expr()?.id);
        }
        let object = object_of(function);
        let given = || {
            self.source_name(first.filter(|it| matches!(self.ty(it), Ty::Plain | Ty::DataFrame))?)
        };
        match object {
            Some(object) if contents_of(&object).as_ref() == Some(&object) => Some(object),
            place => given().or(place),
        }
    }

    /// An imported name is a frame only where it is used as one; else it is likely a module.
    fn is_frame_name(&self, name: &'a Expr) -> bool {
        let call = self.parent_expr(name).and_then(|it| self.parent_expr(it));
        self.ty(name) != Ty::Session
            && (!self.is_module(self.source(name)) || call.is_some_and(is_step))
    }

    /// `self.df` holds what its class is named after, unless that is a doer or a job.
    fn wrapper_of(&self, frame: &ExprAttribute) -> Option<String> {
        let mut around = self.ancestors(id(&*frame.value));
        let class = around.find_map(|it| it.stmt()?.as_class_def_stmt())?;
        let is_doer = ["er", "or", "Job", "Step", "Task", "Pipeline", "Test", "ion", "ing"];
        let is_own = self.source(&*frame.value) == "self" && frame.attr.trim_matches('_') == "df";
        subject(&class.name)
            .filter(|_| is_own && !is_doer.iter().any(|it| class.name.ends_with(it)))
    }

    /// The name in a table, a path, or the variable that holds one.
    fn source_name(&self, source: &'a Expr) -> Option<String> {
        let name = match self.evaluate(source, &Env::default()) {
            Value::Text(text) => {
                let text = text.to_string();
                let is_path = text.contains('/');
                let last =
                    text.split('/').rfind(|part| !part.is_empty() && !part.contains(['*', '=']))?;
                let mut parts = last.split('.');
                let has_extension = [".csv", ".json", ".parquet", ".txt", ".tsv"]
                    .iter()
                    .any(|it| last.contains(it));
                let part = if is_path || has_extension { parts.next() } else { parts.next_back() }?;
                part.split(['{', '}']).step_by(2).join("_")
            }
            _ => match source {
                Expr::Name(name) if self.ty(source) != Ty::Session => name.id.to_string(),
                Expr::Attribute(it) if self.ty(source) != Ty::Session => it.attr.to_string(),
                Expr::Call(it) if self.source(&*it.func) == "str" => {
                    return self.source_name(it.arguments.args.first()?);
                }
                _ => return None,
            },
        };
        contents_of(&name)
    }

    /// The name that the statement around `node` assigns to.
    pub fn target_name(&self, node: NodeId) -> Option<&'a str> {
        let target = match self.statement(node) {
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
        if let Some(call) = self.spark_call(column) {
            return match call.member.name {
                "cast" | "over" => self.measure_of(call.receiver),
                "getItem" | "getField" => column_words(string(call.arguments.args.first()?)?),
                "substr" => Some(format!("{}_part", self.measure_of(call.receiver)?)),
                _ => None,
            };
        }
        if let Some((function, arguments)) =
            self.function_call(column).filter(|(it, _)| !it.is_col())
        {
            let operand = arguments
                .args
                .first()
                .and_then(|it| string(it).map_or_else(|| self.measure_of(it), column_words));
            return match function.name {
                name if TRANSPARENT.contains(name) => operand,
                "datediff" | "date_diff" => Some("days_between".to_string()),
                "months_between" | "row_number" | "rank" | "dense_rank" => {
                    Some(function.name.to_string())
                }
                "count" if operand.is_none() => Some("row_count".to_string()),
                "substring" => Some(format!("{}_part", operand?)),
                "length" | "size" | "year" | "month" | "hour" | "quarter" | "dayofweek"
                | "count" | "sum" | "avg" | "levenshtein" => {
                    Some(format!("{}_{}", operand?, function.name))
                }
                _ => None,
            };
        }
        match column {
            Expr::Name(name) => column_in(&name.id),
            Expr::Attribute(it) => column_words(&it.attr),
            Expr::Subscript(it) if string(&it.slice).is_some() => column_words(string(&it.slice)?),
            Expr::BinOp(it) if it.op == Operator::Div && self.ty(&it.right) == Ty::Column => {
                Some(format!("{}_ratio", self.measure_of(&it.left)?))
            }
            Expr::BinOp(it) if it.op == Operator::Sub && self.ty(&it.right) == Ty::Column => {
                Some(format!("{}_difference", self.measure_of(&it.left)?))
            }
            Expr::BinOp(_) => None,
            _ => self.main_column(column),
        }
    }

    /// The one column that an expression is about, as words: `F.lower(F.col("dueOn"))` is `due_on`.
    pub fn main_column(&self, expr: &'a Expr) -> Option<String> {
        let columns = self.reads(expr, &Env::default()).columns;
        let name = columns.iter().map(|(name, _)| name).all_equal_value().ok()?;
        match name.as_hole() {
            Some(variable) if ruff_python_stdlib::identifiers::is_identifier(variable) => {
                column_in(variable)
            }
            _ => column_words(&name.literal()?),
        }
    }
}

fn is_step(expr: &Expr) -> bool {
    MethodCall::of(expr).is_some_and(|it| member(Ty::DataFrame, it.name).is_some())
}
