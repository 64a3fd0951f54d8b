//! What a frame holds and what an expression measures, in words.

use itertools::Itertools;
use ruff_python_ast::{Expr, ExprAttribute, ExprCall, Operator, Stmt};

use super::Naming;
use super::wording::{adds, column_in, column_words, contents_of, object_of, subject, telling};
use crate::plan::{Column, Op};
use crate::python::{Text, Unknown, Value};
use crate::spark::{Kind, Work, column, func, member};
use crate::syntax::{MethodCall, NodeId, id, last_word, string};

/// The words of a column's name, or of the variable that holds it.
fn name_words(name: &Text) -> Option<String> {
    match name.as_hole().map(|hole| &**hole) {
        Some(Unknown::Variable { name, .. } | Unknown::Attribute(_, name)) => column_in(name),
        _ => column_words(name.literal()?),
    }
}

/// The same, unless they say nothing.
pub fn name_label(name: &Text) -> Option<String> {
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

    /// What the frame `expr` holds, from its variable, its table or its function.
    pub fn subject_of(&self, expr: &'a Expr) -> Option<String> {
        self.plan
            .ancestry(expr)
            .take(24)
            .take_while(|it| {
                !matches!(self.sema.kind(it), Kind::Session | Kind::Reader | Kind::StreamReader)
            })
            .find_map(|link| match link {
                Expr::Name(name) if self.is_frame_name(link) => subject(&name.id),
                Expr::Attribute(it) if self.sema.kind(link) == Kind::DataFrame => {
                    subject(&it.attr).or_else(|| self.wrapper_of(it))
                }
                Expr::Subscript(it) => subject(&self.sema.string_value(&it.slice)?),
                Expr::Call(call) => match self.plan.spark_call(link) {
                    Some(read) if read.member.work == Work::Read => {
                        self.source_name(read.source()?)
                    }
                    Some(_) => None,
                    None if self.sema.function_call(link).is_some() => {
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
        let function = last_word(&call.func).trim_start_matches('_');
        let first = call.arguments.args.first();
        if function.split('_').next().is_some_and(adds)
            && let Some(frame) = first
        {
            return subject(&frame.as_name_expr()?.id);
        }
        let object = object_of(function);
        let given = || {
            self.source_name(
                first.filter(|it| matches!(self.sema.kind(it), Kind::Plain | Kind::DataFrame))?,
            )
        };
        match object {
            Some(object) if contents_of(&object).as_ref() == Some(&object) => Some(object),
            place => given().or(place),
        }
    }

    /// An imported name is a frame only where it is used as one; else it is likely a module.
    fn is_frame_name(&self, name: &'a Expr) -> bool {
        let call = self.tree.parent_expr(name).and_then(|it| self.tree.parent_expr(it));
        self.sema.kind(name) != Kind::Session
            && (!self.sema.is_module(last_word(name)) || call.is_some_and(is_step))
    }

    /// `self.df` holds what its class is named after, unless that is a doer or a job.
    fn wrapper_of(&self, frame: &ExprAttribute) -> Option<String> {
        let mut around = self.tree.ancestors(id(&*frame.value));
        let class = around.find_map(|it| it.stmt()?.as_class_def_stmt())?;
        let is_doer = ["er", "or", "Job", "Step", "Task", "Pipeline", "Test", "ion", "ing"];
        let is_own = last_word(&frame.value) == "self" && frame.attr.trim_matches('_') == "df";
        subject(&class.name)
            .filter(|_| is_own && !is_doer.iter().any(|it| class.name.ends_with(it)))
    }

    /// The name in a table, a path, or the variable that holds one.
    fn source_name(&self, source: &'a Expr) -> Option<String> {
        let name = match self.sema.value(source) {
            Value::Text(text) => {
                let text = text.known_parts("{}");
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
                Expr::Name(name) if self.sema.kind(source) != Kind::Session => name.id.to_string(),
                Expr::Attribute(it) if self.sema.kind(source) != Kind::Session => {
                    it.attr.to_string()
                }
                Expr::Call(it) if self.sema.is_builtin(&it.func, "str") => {
                    return self.source_name(it.arguments.args.first()?);
                }
                _ => return None,
            },
        };
        contents_of(&name)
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
                column::SUBSTR => Some(format!("{}_part", self.measure_of(call.receiver)?)),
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
                func::DATEDIFF => Some("days_between".to_string()),
                _ if function.is_rank() || function == func::MONTHS_BETWEEN => {
                    Some(spelled.to_string())
                }
                func::COUNT if operand.is_none() => Some("row_count".to_string()),
                func::SUBSTRING => Some(format!("{}_part", operand?)),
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
            Expr::BinOp(it)
                if it.op == Operator::Div && self.sema.kind(&it.right) == Kind::Column =>
            {
                Some(format!("{}_ratio", self.measure_of(&it.left)?))
            }
            Expr::BinOp(it)
                if it.op == Operator::Sub && self.sema.kind(&it.right) == Kind::Column =>
            {
                Some(format!("{}_difference", self.measure_of(&it.left)?))
            }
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

fn is_step(expr: &Expr) -> bool {
    MethodCall::of(expr).is_some_and(|it| member(Kind::DataFrame, it.name).is_some())
}
