//! `text-conversion`: text that Spark turns into a number or a date by itself.

use ruff_python_ast::{CmpOp, Expr, Operator};

use super::integers::without_fraction;
use super::operand::Operand;
use super::repair::{lists_columns, only_chooses, repair};
use crate::edit::{Attempt, Draft, require};
use crate::python::Value;
use crate::rules::{Context, Findings};
use crate::spark::{DataType, Func, Kind, column, func};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for expr in cx.sema.exprs_of(Kind::Column) {
        let value = |it| Operand::value(cx, it);
        match expr {
            Expr::BinOp(it)
                if matches!(
                    it.op,
                    Operator::Add | Operator::Sub | Operator::Mult | Operator::Div | Operator::Mod
                ) =>
            {
                let pair = [value(&it.left), value(&it.right)];
                for (own, other) in [(&pair[0], &pair[1]), (&pair[1], &pair[0])] {
                    // What is added to text may be an interval.
                    let is_numeric = !matches!(it.op, Operator::Add | Operator::Sub)
                        || other.data_type.is_numeric()
                        || other.data_type == DataType::String;
                    if own.is_text() && is_numeric {
                        convert(cx, out, expr, own.clone(), DataType::Double);
                    }
                }
            }
            Expr::Compare(it) if let [right] = &it.comparators[..] => {
                let (left, right) = (value(&it.left), value(right));
                compare(cx, out, expr, &left, &right);
                compare(cx, out, expr, &right, &left);
            }
            _ if let Some(call) = cx.plan.call_to(column::BETWEEN, expr) => {
                let bounds = call
                    .arguments
                    .args
                    .iter()
                    .map(value)
                    .map(|it| it.data_type)
                    .collect::<Vec<_>>();
                match &bounds[..] {
                    [low, high] if low == high => compare(cx, out, expr, &value(call.receiver), &value(&call.arguments.args[0])),
                    [low, high] if value(call.receiver).is_text() && (low.is_numeric() || high.is_numeric()) => out.report(expr, "on Spark 4 text that is compared with a number raises if it is no such number"),
                    _ => {}
                }
            }
            _ if let Some((called, given)) = cx.sema.function_call(expr) => {
                for (argument, target) in given.args.iter().zip(expected(called)) {
                    let argument = Operand::item(cx, argument);
                    if *target != DataType::String
                        && argument.is_text()
                        && argument.may_fail_as(target)
                    {
                        convert(cx, out, expr, argument, target.clone());
                    }
                }
            }
            _ => {}
        }
    }
}

/// The types to which a function converts its first arguments.
fn expected(called: Func) -> &'static [DataType] {
    use DataType::{Date, Double, Long, String, Timestamp};
    use func::*;
    match called {
        SUM | AVG | ABS | ROUND | BROUND | FLOOR | CEIL | SQRT | EXP | ISNAN | STDDEV
        | VARIANCE => &[Double],
        YEAR | QUARTER | MONTH | WEEKOFYEAR | DAYOFMONTH | DAYOFWEEK | DAYOFYEAR | DATE_ADD
        | DATE_SUB | ADD_MONTHS | TRUNC | LAST_DAY | NEXT_DAY => &[Date],
        DATEDIFF => &[Date, Date],
        DATE_FORMAT | HOUR | MINUTE | SECOND | FROM_UTC_TIMESTAMP | TO_UTC_TIMESTAMP => {
            &[Timestamp]
        }
        MONTHS_BETWEEN => &[Timestamp, Timestamp],
        DATE_TRUNC => &[String, Timestamp],
        FROM_UNIXTIME => &[Long],
        _ => &[],
    }
}

fn convert<'a>(
    cx: Context<'a>,
    out: &mut Findings<'a>,
    expr: &'a Expr,
    text: Operand<'a>,
    target: DataType,
) {
    let message = format!(
        "Spark 3.5 read this text as {target} or null; Spark 4 raises on bad text, and may choose another type"
    );
    repair(cx, out, expr, message, move |fix| as_before(cx, fix, &text, &target));
}

fn as_before<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    text: &Operand<'a>,
    target: &DataType,
) -> Attempt {
    if !target.is_integral() {
        return text.try_cast(cx, fix, target);
    }
    let call = format!(".{}", fix.call(column::TRY_CAST, cx.quoted(target))?);
    fix.follow(text.expr, &call, |fix| without_fraction(cx, fix, text))
}

/// What the comparison `expr` does to `own`.
fn compare<'a>(
    cx: Context<'a>,
    out: &mut Findings<'a>,
    expr: &'a Expr,
    own: &Operand<'a>,
    other: &Operand<'a>,
) {
    let (own, other) = (own.clone(), other.clone());
    let is_scalar = |it: &DataType| it.is_numeric() || it.is_temporal() || *it == DataType::Boolean;
    let is_every_column = || cx.plan.column_key(own.expr).is_some_and(|it| lists_columns(cx, it));
    let is_equality = expr.as_compare_expr().is_some_and(|it| it.ops[0] == CmpOp::Eq);
    match (&own.data_type, other.column.literal()) {
        (DataType::String, _) if own.is_text() && is_scalar(&other.data_type) => {
            let target = if matches!(other.data_type, DataType::Decimal(..)) {
                DataType::Double
            } else {
                other.data_type
            };
            convert(cx, out, expr, own, target);
        }
        (DataType::Boolean, _) if other.data_type.is_integral() && own.column.is_column() => {
            repair(
                cx,
                out,
                expr,
                "Spark 4 refuses to compare a boolean with a number",
                move |fix| own.cast(cx, fix, &DataType::Int),
            );
        }
        (own_type, Some(&Value::Bool(truth))) if own_type.is_integral() => {
            repair(
                cx,
                out,
                expr,
                "Spark 4 refuses to compare a number with a boolean",
                move |fix| {
                    require(
                        other.expr.is_boolean_literal_expr(),
                        "the boolean is not written in place",
                    )?;
                    fix.replace(other.expr, u8::from(truth).to_string());
                    Ok(())
                },
            );
        }
        (own_type, Some(value))
            if let Some(text) = value.as_str()
                && own.column.is_column() =>
        {
            let is_bad = if is_scalar(own_type) {
                !own_type.reads(text)
            } else {
                *own_type == DataType::Unknown && is_every_column()
            };
            if is_bad {
                // No number, date or boolean is written this way, so as text the test fails as it did.
                let is_word = !text.contains(|it: char| it.is_ascii_digit())
                    && ![
                        "true", "false", "t", "f", "y", "n", "yes", "no", "nan", "inf", "infinity",
                    ]
                    .contains(&&*text.trim().to_lowercase());
                repair(
                    cx,
                    out,
                    expr,
                    "on Spark 4 this text raises beside a column that is not text, where 3.5 gave null",
                    move |fix| {
                        require(
                            is_word && is_equality && only_chooses(cx, expr),
                            "as text, the test would give another result than it did",
                        )?;
                        own.cast(cx, fix, &DataType::String)
                    },
                );
            }
        }
        _ => {}
    }
}
