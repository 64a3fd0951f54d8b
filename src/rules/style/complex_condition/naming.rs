//! A clause is named after its column and its test.

use itertools::Itertools;
use ruff_python_ast::{CmpOp, Expr, Operator};

use super::operands;
use crate::rewrite::wording::{is_flag, singular, snake, telling};
use crate::rules::Context;
use crate::spark::Ty;
use crate::syntax::id;

/// One name for two tests of a column that make one thought, or for a negated test for null.
pub fn compound<'a>(cx: &Context<'a>, clause: &'a Expr) -> Option<String> {
    let is_and = clause.as_bin_op_expr().is_some_and(|it| it.op == Operator::BitAnd);
    match operands(clause)[..] {
        [test] => match (cx.called_name(test)?, tested(cx, test)?) {
            ("isNull", column) => Some(format!("has_{column}")),
            ("isNotNull", column) => Some(format!("lacks_{column}")),
            _ => None,
        },
        [a, b] => {
            let column = tested(cx, a).filter(|it| tested(cx, b).as_ref() == Some(it))?;
            let op = |test: &Expr| Some(test.as_compare_expr()?.ops[0]);
            let has = |ops: [CmpOp; 2]| {
                [a, b].iter().any(|it| op(it).is_some_and(|it| ops.contains(&it)))
            };
            if is_and && has([CmpOp::Gt, CmpOp::GtE]) && has([CmpOp::Lt, CmpOp::LtE]) {
                let ends = bound(cx, a, CmpOp::GtE).zip(bound(cx, b, CmpOp::LtE));
                return Some(match ends.filter(|_| is_one_of_several(cx, clause, &column)) {
                    Some((low, high)) => format!("{column}_from_{low}_to_{high}"),
                    None => format!("{column}_in_range"),
                });
            }
            let null_test = if is_and { "isNotNull" } else { "isNull" };
            let (_, other) =
                [(a, b), (b, a)].into_iter().find(|it| cx.called_name(it.0) == Some(null_test))?;
            match (names(cx, other).pop()?, is_and) {
                (name, true) if name.ends_with("_is_not_empty") => Some(format!("has_{column}")),
                (name, false) if name.ends_with("_is_empty") => Some(format!("lacks_{column}")),
                (name, false) => Some(format!("{name}_or_missing")),
                (_, true) => None,
            }
        }
        _ => None,
    }
}

/// The whole number that a comparison with `op` has on its right.
fn bound<'a>(cx: &Context<'a>, test: &'a Expr, op: CmpOp) -> Option<u32> {
    cx.source(&test.as_compare_expr().filter(|it| it.ops[0] == op)?.comparators[0]).parse().ok()
}

/// The words for what a comparison or a method tests.
fn tested<'a>(cx: &Context<'a>, test: &'a Expr) -> Option<String> {
    let left = test.as_compare_expr().map(|it| &*it.left);
    cx.measure_of(left.or_else(|| Some(cx.spark_call(test)?.receiver))?)
}

/// Names for a clause, from its column and its test, best first.
pub fn names<'a>(cx: &Context<'a>, clause: &'a Expr) -> Vec<String> {
    if !operands(clause).is_empty() {
        return Vec::from_iter(compound(cx, clause));
    }
    let word = |expr: &'a Expr| {
        let value = cx.literal_in(expr).unwrap_or(expr);
        let text =
            cx.string_value(value).filter(|it| !it.contains(['\\', '[', '|', '+', '<', '>']));
        text.map(|it| if it.is_empty() { "empty".to_string() } else { snake(&it) })
            .filter(|it| it.starts_with(char::is_alphabetic) && (2..24).contains(&it.len()))
    };
    let flag = |column: &str| {
        if is_flag(column) { column.to_string() } else { format!("is_{column}") }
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
            "isin" => {
                // A list that the author named says what its members are.
                let list =
                    call.arguments.args.first().and_then(|it| telling(&it.as_name_expr()?.id));
                let kind = list.filter(|it| {
                    it.contains('_') && !it.ends_with("_values") && singular(it) != *it
                });
                let values = cx.items_of(call).filter(|it| it.len() <= 3).unwrap_or_default();
                let words: Option<Vec<_>> = values.iter().map(word).collect();
                let spelled =
                    words.map(|it| it.join("_or_")).filter(|it| (4..=32).contains(&it.len()));
                let is_binary =
                    values.iter().map(|it| cx.source(it).parse()).eq([Ok(0.0), Ok(1.0)]);
                let listed = match is_binary {
                    true => Some(format!("{column}_is_binary")),
                    false => Some(format!("{column}_is_listed"))
                        .filter(|_| !is_one_of_several(cx, clause, &column)),
                };
                let members = kind.map(|it| singular(&it)).into_iter().chain(spelled);
                members.map(|it| format!("is_{it}")).chain(listed).collect()
            }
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
    let value = cx.literal_in(right).unwrap_or(right);
    let is_date = cx.string_value(value).is_some() || column.contains("date");
    // Its own condition may hold the other end of a range, which is no rival.
    let condition =
        cx.outer_columns(clause).take_while(|it| !it.is_call_expr()).last().unwrap_or(clause);
    let limit = |op| bound(cx, clause, op).filter(|_| is_one_of_several(cx, condition, &column));
    let bound =
        other.clone().unwrap_or_else(|| if is_date { "cutoff" } else { "threshold" }.to_string());
    match (comparison.ops[0], cx.source(right), word(right)) {
        (CmpOp::Eq, "True", _) => vec![flag(&column), format!("{column}_is_true")],
        (CmpOp::Eq, "False", _) => vec![format!("{column}_is_false")],
        (CmpOp::NotEq, "0", _) => vec![format!("{column}_is_nonzero")],
        (CmpOp::Eq, "0", _) => vec![format!("{column}_is_zero")],
        (CmpOp::Eq, "1", _) if is_flag(&column) => {
            vec![column]
        }
        (CmpOp::Eq, "1", _) if is_switch(&column) && !is_one_of_several(cx, clause, &column) => {
            vec![format!("{column}_is_set")]
        }
        // No words say more than `allele == "A"` does.
        (CmpOp::Eq | CmpOp::NotEq, _, None)
            if value.is_literal_expr() || cx.string_value(right).is_some() =>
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
            if let Some(shared) = other.as_ref().and_then(|it| shared_ending(it, &column)) =>
        {
            vec![format!("same_{shared}")]
        }
        (CmpOp::Eq, ..) => {
            let variable = || {
                telling(&value.as_name_expr()?.id)
                    .filter(|_| is_one_of_several(cx, clause, &column))
            };
            match other.or_else(variable) {
                Some(other) if other != column => vec![format!("{column}_matches_{other}")],
                _ => vec![format!("{column}_matches")],
            }
        }
        (CmpOp::NotEq, ..) => vec![format!("{column}_differs")],
        (CmpOp::Gt, ..) => {
            vec![format!("{column}_{}_{bound}", if is_date { "after" } else { "above" })]
        }
        (CmpOp::Lt, ..) => {
            vec![format!("{column}_{}_{bound}", if is_date { "before" } else { "below" })]
        }
        (CmpOp::GtE, ..) if is_date => vec![format!("{column}_on_or_after_{bound}")],
        (CmpOp::LtE, ..) if is_date => vec![format!("{column}_on_or_before_{bound}")],
        _ if let Some(least) = limit(CmpOp::GtE) => vec![format!("{column}_{least}_or_more")],
        _ if let Some(most) = limit(CmpOp::LtE) => vec![format!("{column}_{most}_or_less")],
        (CmpOp::GtE, ..) if other.is_none() => vec![format!("{column}_meets_minimum")],
        (CmpOp::LtE, ..) if other.is_none() => vec![format!("{column}_within_maximum")],
        (CmpOp::GtE, ..) => vec![format!("{column}_reaches_{bound}")],
        (CmpOp::LtE, ..) => vec![format!("{column}_within_{bound}")],
        _ => Vec::new(),
    }
}

/// Whether a column's 1 means "yes", and is no code or count.
fn is_switch(column: &str) -> bool {
    let has = |word| column.split('_').any(|it| it == word);
    ["flag", "ind", "indicator"].into_iter().any(has) && !has("type")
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

/// Whether the statement compares `column` with other values too, which a name must tell apart.
fn is_one_of_several<'a>(cx: &Context<'a>, clause: &'a Expr, column: &str) -> bool {
    let is_test = |it: &&'a Expr| it.is_compare_expr() || cx.called_name(it) == Some("isin");
    let tests = cx.exprs_in(cx.statement(id(clause))).filter(is_test);
    let mut others = tests.filter(|it| !cx.source(clause).contains(cx.source(*it)));
    others.any(|it| tested(cx, it).is_some_and(|it| it == column))
}
