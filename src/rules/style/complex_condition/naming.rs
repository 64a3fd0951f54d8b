//! A clause is named after its column and its test.

use itertools::Itertools;
use ruff_python_ast::{CmpOp, Expr};

use crate::rewrite::wording::{snake, telling};
use crate::rules::Context;
use crate::spark::Ty;

/// Names for a clause, from its column and its test, best first.
pub fn names<'a>(cx: &Context<'a>, clause: &'a Expr) -> Vec<String> {
    let word = |expr: &'a Expr| {
        let value = cx.literal_in(expr).unwrap_or(expr);
        let text =
            cx.string_value(value).filter(|it| !it.contains(['\\', '[', '|', '+', '<', '>']));
        text.map(|it| if it.is_empty() { "empty".to_string() } else { snake(&it) })
            .filter(|it| it.starts_with(char::is_alphabetic) && (2..24).contains(&it.len()))
    };
    let flag = |column: &str| {
        if column.starts_with("is_") || column.starts_with("has_") {
            column.to_string()
        } else {
            format!("is_{column}")
        }
    };
    if let Some(column) = cx.column_name(clause).and(cx.measure_of(clause)) {
        return vec![flag(&column), format!("{column}_is_set")];
    }
    if let Some(call) = cx.spark_call(clause) {
        let Some(column) = cx.measure_of(call.receiver) else { return Vec::new() };
        let value = call.arguments.args.first().and_then(word);
        let with_value = |verb: &str, fallback: &str| {
            value
                .iter()
                .map(|it| format!("{column}_{verb}_{it}"))
                .chain([format!("{column}_{fallback}")])
                .collect()
        };
        return match call.member.name {
            "isNotNull" => vec![format!("has_{column}"), format!("{column}_is_present")],
            "isNull" => vec![format!("lacks_{column}"), format!("{column}_is_missing")],
            "isin" => vec![format!("has_listed_{column}")],
            "between" => vec![format!("{column}_in_range")],
            "eqNullSafe" => with_value("is", "matches"),
            "contains" => with_value("contains", "contains_text"),
            "startswith" => with_value("starts_with", "has_prefix"),
            "endswith" => with_value("ends_with", "has_suffix"),
            "like" | "ilike" | "rlike" => with_value("matches", "matches_pattern"),
            _ => Vec::new(),
        };
    }
    let Some(comparison) = clause.as_compare_expr().filter(|it| it.ops.len() == 1) else {
        let test = cx.function_call(clause).filter(|(it, _)| matches!(it.name, "isnan" | "isnull"));
        return Vec::from_iter(
            test.zip(cx.main_column(clause))
                .map(|((it, _), column)| format!("{column}_is_{}", &it.name[2..])),
        );
    };
    let (Some(column), right) = (cx.measure_of(&comparison.left), &comparison.comparators[0])
    else {
        return Vec::new();
    };
    let other = (cx.ty(right) == Ty::Column && cx.literal_in(right).is_none())
        .then(|| cx.measure_of(right))
        .flatten();
    let is_date =
        cx.string_value(cx.literal_in(right).unwrap_or(right)).is_some() || column.contains("date");
    let bound =
        other.clone().unwrap_or_else(|| if is_date { "cutoff" } else { "threshold" }.to_string());
    match (comparison.ops[0], cx.source(right), word(right)) {
        (CmpOp::Eq, "True", _) => vec![flag(&column), format!("{column}_is_true")],
        (CmpOp::Eq, "False", _) => vec![format!("{column}_is_false")],
        (CmpOp::NotEq, "0", _) => vec![format!("{column}_is_nonzero")],
        (CmpOp::Eq, "0", _) => vec![format!("{column}_is_zero")],
        (CmpOp::Eq, "1", _) if column.starts_with("is_") || column.starts_with("has_") => {
            vec![column]
        }
        (CmpOp::Eq, "1", _) => vec![format!("{column}_is_set")],
        // No words say more than `allele == "A"` does.
        (CmpOp::Eq | CmpOp::NotEq, _, None)
            if cx.literal_in(right).unwrap_or(right).is_literal_expr() =>
        {
            Vec::new()
        }
        (CmpOp::Gt, "0", _) => vec![format!("{column}_is_positive")],
        (CmpOp::Lt, "0", _) => vec![format!("{column}_is_negative")],
        (op @ (CmpOp::Eq | CmpOp::NotEq), _, Some(value)) => {
            let verb = if op == CmpOp::Eq { "is" } else { "is_not" };
            let alone = telling(&value).filter(|it| {
                it.len() > 3
                    && !matches!(&**it, "empty" | "true" | "false" | "null" | "none" | "unknown")
            });
            alone
                .map(|it| format!("{verb}_{it}"))
                .into_iter()
                .chain([format!("{column}_{verb}_{value}")])
                .collect()
        }
        (CmpOp::Eq, ..)
            if other.as_ref().is_some_and(|it| shared_ending(it, &column).is_some()) =>
        {
            Vec::from_iter(
                other.and_then(|it| shared_ending(&it, &column)).map(|it| format!("same_{it}")),
            )
        }
        (CmpOp::Eq, ..) => vec![
            other
                .filter(|it| *it != column)
                .map_or(format!("{column}_matches"), |it| format!("{column}_matches_{it}")),
        ],
        (CmpOp::NotEq, ..) => vec![format!("{column}_differs")],
        (CmpOp::Gt, ..) => {
            vec![format!("{column}_{}_{bound}", if is_date { "after" } else { "above" })]
        }
        (CmpOp::Lt, ..) => {
            vec![format!("{column}_{}_{bound}", if is_date { "before" } else { "below" })]
        }
        (CmpOp::GtE, ..) if is_date => vec![format!("{column}_on_or_after_{bound}")],
        (CmpOp::LtE, ..) if is_date => vec![format!("{column}_on_or_before_{bound}")],
        (CmpOp::GtE, ..) if other.is_none() => vec![format!("{column}_meets_minimum")],
        (CmpOp::LtE, ..) if other.is_none() => vec![format!("{column}_within_maximum")],
        (CmpOp::GtE, ..) => vec![format!("{column}_reaches_{bound}")],
        (CmpOp::LtE, ..) => vec![format!("{column}_within_{bound}")],
        _ => Vec::new(),
    }
}

/// `first_name` of `a_first_name` and `b_first_name`.
fn shared_ending(a: &str, b: &str) -> Option<String> {
    let shared = a
        .rsplit('_')
        .zip(b.rsplit('_'))
        .take_while(|(a, b)| a == b)
        .map(|(it, _)| it)
        .collect_vec();
    let is_most = shared.len() + 1 >= a.split('_').count().max(b.split('_').count());
    (is_most && !shared.is_empty()).then(|| shared.iter().rev().join("_"))
}
