//! A clause is named after its column and its test.

use itertools::Itertools;
use ruff_python_ast::{CmpOp, Expr, Operator};

use super::operands;
use crate::naming::wording::{is_flag, singular, snake, telling};
use crate::python::Value;
use crate::rules::Context;
use crate::spark::{Kind, column, func};
use crate::syntax::{id, same};

/// One name for two tests of a column that make one thought, or for a negated test for null.
pub fn compound<'a>(cx: Context<'a>, clause: &'a Expr) -> Option<String> {
    let is_and = clause.as_bin_op_expr().is_some_and(|it| it.op == Operator::BitAnd);
    match operands(clause)[..] {
        [test] => match (cx.plan.method(test)?, tested(cx, test)?) {
            (column::IS_NULL, column) => Some(format!("has_{column}")),
            (column::IS_NOT_NULL, column) => Some(format!("lacks_{column}")),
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
            let null_test = if is_and { column::IS_NOT_NULL } else { column::IS_NULL };
            let (_, other) =
                [(a, b), (b, a)].into_iter().find(|it| cx.plan.method(it.0) == Some(null_test))?;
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
fn bound<'a>(_cx: Context<'a>, test: &'a Expr, op: CmpOp) -> Option<u64> {
    test.as_compare_expr().filter(|it| it.ops[0] == op)?.comparators[0]
        .as_number_literal_expr()?
        .value
        .as_int()?
        .as_u64()
}

/// The words for what a comparison or a method tests.
fn tested<'a>(cx: Context<'a>, test: &'a Expr) -> Option<String> {
    let left = test.as_compare_expr().map(|it| &*it.left);
    cx.naming.measure_of(left.or_else(|| Some(cx.plan.spark_call(test)?.receiver))?)
}

/// Names for a clause, from its column and its test, best first.
pub fn names<'a>(cx: Context<'a>, clause: &'a Expr) -> Vec<String> {
    if !operands(clause).is_empty() {
        return Vec::from_iter(compound(cx, clause));
    }
    let word = |expr: &'a Expr| {
        let value = cx.plan.literal_in(expr).unwrap_or(expr);
        let text =
            cx.sema.string_value(value).filter(|it| !it.contains(['\\', '[', '|', '+', '<', '>']));
        text.map(|it| if it.is_empty() { "empty".to_string() } else { snake(&it) })
            .filter(|it| it.starts_with(char::is_alphabetic) && (2..24).contains(&it.len()))
    };
    let flag = |column: &str| {
        if is_flag(column) { column.to_string() } else { format!("is_{column}") }
    };
    if let Some(column) = cx.plan.column_name(clause).and(cx.naming.measure_of(clause)) {
        return vec![flag(&column), format!("{column}_is_set")];
    }
    if let Some(call) = cx.plan.spark_call(clause) {
        let Some(column) = cx.naming.measure_of(call.receiver) else { return Vec::new() };
        let value = call.arguments.args.first().and_then(word);
        let with_value = |verb: &str, fallback: &str| {
            value
                .iter()
                .map(|it| format!("{column}_{verb}_{it}"))
                .chain([format!("{column}_{fallback}")])
                .collect()
        };
        return match call.method {
            column::IS_NOT_NULL => vec![format!("has_{column}"), format!("{column}_is_present")],
            column::IS_NULL => vec![format!("lacks_{column}"), format!("{column}_is_missing")],
            column::ISIN => {
                // A list that the author named says what its members are.
                let list =
                    call.arguments.args.first().and_then(|it| telling(&it.as_name_expr()?.id));
                let kind = list.filter(|it| {
                    it.contains('_') && !it.ends_with("_values") && singular(it) != *it
                });
                let values = cx.plan.items_of(call).filter(|it| it.len() <= 3).unwrap_or_default();
                let words: Option<Vec<_>> = values.iter().map(word).collect();
                let spelled =
                    words.map(|it| it.join("_or_")).filter(|it| (4..=32).contains(&it.len()));
                let is_binary =
                    values.iter().map(|it| cx.sema.value(it)).eq([Value::Int(0), Value::Int(1)]);
                let listed = match is_binary {
                    true => Some(format!("{column}_is_binary")),
                    false => Some(format!("{column}_is_listed"))
                        .filter(|_| !is_one_of_several(cx, clause, &column)),
                };
                let members = kind.map(|it| singular(&it)).into_iter().chain(spelled);
                members.map(|it| format!("is_{it}")).chain(listed).collect()
            }
            column::BETWEEN => vec![format!("{column}_in_range")],
            column::EQ_NULL_SAFE => with_value("is", "matches"),
            column::CONTAINS => with_value("contains", "contains_text"),
            column::STARTSWITH => with_value("starts_with", "has_prefix"),
            column::ENDSWITH => with_value("ends_with", "has_suffix"),
            column::LIKE | column::ILIKE | column::RLIKE => {
                with_value("matches", "matches_pattern")
            }
            _ => Vec::new(),
        };
    }
    let Some(comparison) = clause.as_compare_expr().filter(|it| it.ops.len() == 1) else {
        let state = match cx.sema.func(clause) {
            Some(func::ISNAN) => "nan",
            Some(func::ISNULL) => "null",
            _ => return Vec::new(),
        };
        return Vec::from_iter(
            cx.naming.main_column(clause).map(|column| format!("{column}_is_{state}")),
        );
    };
    let (Some(column), right) =
        (cx.naming.measure_of(&comparison.left), &comparison.comparators[0])
    else {
        return Vec::new();
    };
    let other = (cx.sema.kind(right) == Kind::Column && cx.plan.literal_in(right).is_none())
        .then(|| cx.naming.measure_of(right))
        .flatten();
    let value = cx.plan.literal_in(right).unwrap_or(right);
    let is_date = cx.sema.string_value(value).is_some() || column.contains("date");
    // Its own condition may hold the other end of a range, which is no rival.
    let condition =
        cx.plan.outer_columns(clause).take_while(|it| !it.is_call_expr()).last().unwrap_or(clause);
    let limit = |op| bound(cx, clause, op).filter(|_| is_one_of_several(cx, condition, &column));
    let bound =
        other.clone().unwrap_or_else(|| if is_date { "cutoff" } else { "threshold" }.to_string());
    match (comparison.ops[0], right.is_literal_expr().then(|| cx.sema.value(right)), word(right)) {
        (CmpOp::Eq, Some(Value::Bool(true)), _) => vec![flag(&column), format!("{column}_is_true")],
        (CmpOp::Eq, Some(Value::Bool(false)), _) => vec![format!("{column}_is_false")],
        (CmpOp::NotEq, Some(Value::Int(0)), _) => vec![format!("{column}_is_nonzero")],
        (CmpOp::Eq, Some(Value::Int(0)), _) => vec![format!("{column}_is_zero")],
        (CmpOp::Eq, Some(Value::Int(1)), _) if is_flag(&column) => {
            vec![column]
        }
        (CmpOp::Eq, Some(Value::Int(1)), _)
            if is_switch(&column) && !is_one_of_several(cx, clause, &column) =>
        {
            vec![format!("{column}_is_set")]
        }
        // No words say more than `allele == "A"` does.
        (CmpOp::Eq | CmpOp::NotEq, _, None)
            if value.is_literal_expr() || cx.sema.string_value(right).is_some() =>
        {
            Vec::new()
        }
        (CmpOp::Gt, Some(Value::Int(0)), _) => vec![format!("{column}_is_positive")],
        (CmpOp::Lt, Some(Value::Int(0)), _) => vec![format!("{column}_is_negative")],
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
fn is_one_of_several<'a>(cx: Context<'a>, clause: &'a Expr, column: &str) -> bool {
    let is_test = |it: &&'a Expr| it.is_compare_expr() || cx.plan.method(it) == Some(column::ISIN);
    let tests = cx.tree.exprs_in(cx.tree.statement(id(clause))).filter(is_test);
    let mut others = tests.filter(|test| !cx.tree.exprs_in(clause).any(|own| same(own, test)));
    others.any(|it| tested(cx, it).is_some_and(|it| it == column))
}
