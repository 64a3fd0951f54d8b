//! A stage that filters is named after what the rows that pass are.

use itertools::Itertools;
use ruff_python_ast::{CmpOp, Expr, Operator, UnaryOp};

use super::{Before, Having, Phrase, Phrases, Plain, Telling, adjective};
use crate::rewrite::Rewriter;
use crate::rewrite::wording::{snake, telling};
use crate::semantic::SparkCall;

/// One condition of those that must all hold.
enum Clause {
    /// The column is not null.
    Has(String),
    /// It says what the rows are: `status == "OVERDUE"`.
    Kind(Phrase),
    /// It describes the rows if nothing else is asked of them.
    Limit(Phrase),
    Other,
}

/// Rows are not yet valid if `more_follow`.
pub fn phrases<'a>(
    cx: &Rewriter<'a>,
    steps: &[SparkCall<'a>],
    more_follow: bool,
    has_subject: bool,
) -> Phrases {
    let mut clauses = Vec::new();
    for step in steps {
        match step.argument("condition") {
            Some(condition) => split(cx, condition, &mut clauses),
            None => clauses.push(Clause::Has(String::new())),
        }
    }
    let count = clauses.len();
    let present = clauses.iter().filter_map(|it| match it {
        Clause::Has(column) => Some(column.clone()),
        _ => None,
    });
    let present = present.filter(|_| !more_follow).collect_vec();
    let mut phrases = Phrases::new();
    if present.len() == count {
        let are_named = count <= 2 && present.iter().all(|it| !it.is_empty());
        let named = are_named.then(|| Having(format!("with_{}", present.join("_and_"))));
        let fit = if are_named { Plain } else { Telling };
        phrases
            .extend(named.map(|it| (Telling, it)).into_iter().chain([adjective(fit, "non_null")]));
    }
    phrases.extend(clauses.into_iter().enumerate().filter_map(|(at, clause)| match clause {
        Clause::Kind(phrase) if count <= 2 => Some((Telling, phrase)),
        Clause::Kind(phrase) if has_subject && at == 0 => Some((Plain, phrase)),
        Clause::Limit(phrase) if count == 1 => Some((Telling, phrase)),
        _ => None,
    }));
    phrases.extend(
        (present.len() > 1 && 2 * present.len() > count).then(|| adjective(Telling, "valid")),
    );
    phrases.push(adjective(Plain, "filtered"));
    phrases
}

fn split<'a>(cx: &Rewriter<'a>, condition: &'a Expr, found: &mut Vec<Clause>) {
    match (condition, cx.string_value(condition)) {
        (Expr::BinOp(it), _) if it.op == Operator::BitAnd => {
            [&it.left, &it.right].iter().for_each(|it| split(cx, it, found))
        }
        (_, Some(sql)) => found.push(sql_clause(&sql).unwrap_or(Clause::Other)),
        _ => found.push(clause(cx, condition).unwrap_or(Clause::Other)),
    }
}

fn clause<'a>(cx: &Rewriter<'a>, condition: &'a Expr) -> Option<Clause> {
    let presence = |expr: &'a Expr, is_negated: bool| {
        let call =
            cx.spark_call(expr).filter(|it| matches!(it.member.name, "isNull" | "isNotNull"))?;
        let column = cx.column_label(call.receiver);
        Some(match (call.member.name == "isNull") == is_negated {
            true => Clause::Has(column.unwrap_or_default()),
            false => Clause::Limit(Having(format!("without_{}", column?))),
        })
    };
    match condition {
        Expr::Compare(it) => {
            let (column, value) = (cx.column_label(&it.left)?, &it.comparators[0]);
            let value = cx.literal_in(value).unwrap_or(value);
            let limit = |words: String| Some(Clause::Limit(Having(words)));
            match (it.ops[0], cx.source(value)) {
                (CmpOp::Eq, "True" | "1") => flag(&column),
                (CmpOp::Eq, _) => kind(&cx.string_value(value)?),
                (CmpOp::NotEq, "''" | "\"\"") => Some(Clause::Has(column)),
                (CmpOp::NotEq, "0") => limit(format!("with_nonzero_{column}")),
                (CmpOp::Gt, "0") => limit(format!("with_positive_{column}")),
                _ => None,
            }
        }
        Expr::UnaryOp(it) if it.op == UnaryOp::Invert => presence(&it.operand, true),
        Expr::Name(name) => flag(&snake(&name.id)),
        _ => presence(condition, false).or_else(|| flag(&cx.column_label(condition)?)),
    }
}

fn sql_clause(sql: &str) -> Option<Clause> {
    match sql.to_lowercase().split_whitespace().collect_vec()[..] {
        [_, "is", "not", "null"] => Some(Clause::Has(snake(sql.split_whitespace().next()?))),
        [_, "=" | "==", value] if value.starts_with('\'') => kind(value),
        _ => None,
    }
}

fn flag(column: &str) -> Option<Clause> {
    match column.split_once('_')? {
        ("is", quality) if !quality.contains('_') => Some(Clause::Kind(Before(quality.into()))),
        ("has", thing) => Some(Clause::Kind(Having(format!("with_{thing}")))),
        _ => None,
    }
}

fn kind(value: &str) -> Option<Clause> {
    let value = telling(value)?;
    let is_word = value.len() > 3 && value.chars().all(|c| c.is_alphabetic() || c == '_');
    (is_word && !matches!(&*value, "true" | "false" | "none" | "null"))
        .then_some(Clause::Kind(Before(value)))
}
