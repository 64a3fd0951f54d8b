//! A stage that filters is named after what the rows that pass are.

use itertools::Itertools;
use ruff_python_ast::{CmpOp, Expr, Operator, UnaryOp};

use super::{Before, Having, Phrase, Phrases, Plain, Telling, adjective};
use crate::naming::wording::{snake, telling};
use crate::naming::{Naming, label};
use crate::plan::{Column, Op, SparkCall};
use crate::python::Value;
use crate::spark::{Kind, column};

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
    cx: Naming<'a>,
    steps: &[SparkCall<'a>],
    more_follow: bool,
    has_subject: bool,
) -> Phrases {
    let mut clauses = Vec::new();
    for step in steps {
        match step.condition() {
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

fn split<'a>(cx: Naming<'a>, condition: &'a Expr, found: &mut Vec<Clause>) {
    match condition {
        Expr::BinOp(both) if both.op == Operator::BitAnd => {
            [&both.left, &both.right].iter().for_each(|side| split(cx, side, found))
        }
        // The author's name for a clause says more than its parts.
        Expr::Name(name) if cx.sema.kind(condition) != Kind::Plain => {
            found.push(flag(&snake(&name.id)).unwrap_or(Clause::Other))
        }
        _ => found.extend(
            cx.plan
                .predicate(condition)
                .conjuncts()
                .into_iter()
                .map(|test| clause(test).unwrap_or(Clause::Other)),
        ),
    }
}

fn clause(test: &Column) -> Option<Clause> {
    let presence = |test: &Column, is_negated: bool| {
        let method = test
            .method()
            .filter(|method| matches!(*method, column::IS_NULL | column::IS_NOT_NULL))?;
        let column = label(&test.args[0]);
        Some(match (method == column::IS_NULL) == is_negated {
            true => Clause::Has(column.unwrap_or_default()),
            false => Clause::Limit(Having(format!("without_{}", column?))),
        })
    };
    match (&test.op, &test.args[..]) {
        (Op::Compare(op), [left, right]) => {
            let (column, value) = (label(left)?, right.literal()?);
            let limit = |words: String| Some(Clause::Limit(Having(words)));
            match (op, value) {
                (CmpOp::Eq, Value::Bool(true) | Value::Int(1)) => flag(&column),
                (CmpOp::Eq, _) => kind(value.as_str()?),
                (CmpOp::NotEq, _) if value.as_str() == Some("") => Some(Clause::Has(column)),
                (CmpOp::NotEq, Value::Int(0)) => limit(format!("with_nonzero_{column}")),
                (CmpOp::Gt, Value::Int(0)) => limit(format!("with_positive_{column}")),
                _ => None,
            }
        }
        (Op::Unary(UnaryOp::Invert), [inner]) => presence(inner, true),
        _ => presence(test, false).or_else(|| flag(&label(test)?)),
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
