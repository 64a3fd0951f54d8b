//! `mixed-types`: values of several types that Spark must give one. On 3.5 text won, and a float beat an integer.

use itertools::Itertools;
use ruff_python_ast::{Expr, Operator};

use super::operand::Operand;
use super::repair::repair;
use crate::edit::{Attempt, Draft, require};
use crate::plan::{Matching, SparkCall, Step};
use crate::rules::{Context, Findings};
use crate::spark::{DataType, Kind, Work, column, frame, func};
use crate::syntax::{string, unwind};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for expr in cx.sema.exprs_of(Kind::Column) {
        let (parts, takes_text) = alternatives(cx, expr);
        let types = parts.iter().map(|it| &it.data_type).collect_vec();
        let Some(old) = winner(&types).filter(|it| takes_text || *it == DataType::Float) else {
            continue;
        };
        let is_list = cx.plan.method(expr) == Some(column::ISIN);
        // Text that is plainly a value of the column's type matches the same rows either way.
        let is_plain = |it: &Operand| {
            it.column.literal().and_then(|it| it.as_str()).is_some_and(|text| {
                types[0].is_temporal() && types[0].reads(text)
                    || types[0].is_integral()
                        && text.parse::<i64>().is_ok_and(|it| it.to_string() == text)
            })
        };
        if !(is_list && parts[1..].iter().all(is_plain)) {
            let message = format!(
                "Spark 3.5 made these values {old}; Spark 4 silently chooses another type, or raises"
            );
            repair(cx, out, expr, message, move |fix| {
                parts
                    .iter()
                    .filter(|it| loses(&it.data_type, &old))
                    .try_for_each(|it| convert(cx, fix, it, &old))
            });
        }
    }
    cx.plan.calls.iter().for_each(|call| match call.member.work {
        Work::Union => union(cx, out, *call),
        Work::Join => join(cx, out, *call),
        _ => {}
    });
}

fn loses(own: &DataType, winner: &DataType) -> bool {
    match winner {
        DataType::String => own.is_numeric() || own.is_temporal(),
        _ => own.is_integral(),
    }
}

/// The type that Spark 3.5 gave them all, if Spark 4 gives another.
fn winner(types: &[&DataType]) -> Option<DataType> {
    let best = [DataType::String, DataType::Double, DataType::Float]
        .into_iter()
        .find(|it| types.contains(&it))?;
    let is_sure = best == DataType::String
        || best == DataType::Float
            && types.iter().all(|it| it.is_known() && !matches!(it, DataType::Decimal(..)));
    (is_sure && types.iter().any(|it| loses(it, &best))).then_some(best)
}

/// The values that `expr` gives one type, and whether that can be text.
fn alternatives<'a>(cx: Context<'a>, expr: &'a Expr) -> (Vec<Operand<'a>>, bool) {
    let value = |it| Operand::value(cx, it);
    let is_branch = |it: &Expr| {
        matches!(cx.plan.next_call(it).map(|it| it.method), Some(column::WHEN | column::OTHERWISE))
    };
    match (expr, cx.sema.function_call(expr), cx.plan.spark_call(expr)) {
        (Expr::BinOp(it), ..)
            if matches!(it.op, Operator::Add | Operator::Sub | Operator::Mult | Operator::Mod) =>
        {
            (vec![value(&it.left), value(&it.right)], false)
        }
        (Expr::Compare(it), ..) => (vec![value(&it.left), value(&it.comparators[0])], false),
        (
            _,
            Some((
                called @ (func::COALESCE | func::NVL | func::ARRAY | func::GREATEST | func::LEAST),
                given,
            )),
            _,
        ) => (
            given.args.iter().map(|it| Operand::item(cx, it)).collect(),
            !matches!(called, func::GREATEST | func::LEAST),
        ),
        (.., Some(call)) if call.method == column::ISIN => (
            std::iter::once(call.receiver)
                .chain(cx.plan.items_of(call).into_iter().flatten())
                .map(value)
                .collect(),
            true,
        ),
        (.., Some(call))
            if matches!(call.method, column::WHEN | column::OTHERWISE) && !is_branch(expr) =>
        {
            let fallback = call.argument("value").filter(|_| call.method == column::OTHERWISE);
            let branches = unwind(expr).filter_map(|it| Some(cx.plan.branch(it)?.1));
            (fallback.into_iter().chain(branches).map(value).collect(), true)
        }
        _ => (Vec::new(), false),
    }
}

fn convert<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    part: &Operand<'a>,
    target: &DataType,
) -> Attempt {
    let literal = cx.plan.literal_in(part.expr).unwrap_or(part.expr);
    let is_listed = cx.tree.parent_expr(part.expr).is_some_and(|it| {
        !it.is_call_expr() && cx.sema.kind(it) != Kind::Column && cx.tree.parent_expr(it).is_none()
    });
    require(!is_listed, "its list is defined elsewhere, and other code may need its numbers")?;
    match part.integer().filter(|_| {
        *target == DataType::String
            && (literal.is_number_literal_expr() || literal.is_unary_op_expr())
    }) {
        Some(number) => {
            fix.replace(literal, cx.quoted(number));
            Ok(())
        }
        None => part.cast(cx, fix, target),
    }
}

fn union<'a>(cx: Context<'a>, out: &mut Findings<'a>, call: SparkCall<'a>) {
    let (Some(other), Step::Union { matching, .. }) = (call.other(), cx.plan.step(call)) else {
        return;
    };
    let [left, right] = [call.receiver, other].map(|it| cx.plan.schema(it));
    let is_positional = matching == Matching::ByPosition;
    if is_positional && [&left, &right].iter().any(|it| it.is_open()) {
        return;
    }
    for (at, own) in left.attributes().enumerate() {
        let Some(twin) =
            (if is_positional { right.attributes().nth(at) } else { right.get(&own.name) })
        else {
            continue;
        };
        let Some(old) = winner(&[&own.data_type, &twin.data_type]) else { continue };
        let (side, loser) = if own.data_type == old { (other, twin) } else { (call.receiver, own) };
        let Some(name) = loser.name.column_name() else { continue };
        let message = format!(
            "Spark 3.5 made `{name}` {old} on both sides; Spark 4 silently chooses another type, or raises"
        );
        out.propose(call.own_range(), message, move |fix| {
            fix.translates();
            require(!name.needs_quoting(), "the column's name needs quoting")?;
            let (name, cast) = (cx.quoted(&name), fix.call(column::CAST, cx.quoted(&old))?);
            let value = format!("{name}, {}({name}).{cast}", fix.function(func::COL, call.expr)?);
            let step = format!(".{}", fix.call(frame::WITH_COLUMN, value)?);
            fix.follow(side, &step, |_| Ok(()))
        });
    }
}

fn join<'a>(cx: Context<'a>, out: &mut Findings<'a>, call: SparkCall<'a>) {
    let (Some(other), Some(on)) = (call.other(), call.argument("on")) else { return };
    for key in
        cx.tree.exprs_in(on).filter(|it| cx.sema.kind(on) != Kind::Column && string(it).is_some())
    {
        let [left, right] = [call.receiver, other]
            .map(|side| cx.plan.type_in(&cx.plan.item(key), Some(side)).unwrap_or_default());
        if winner(&[&left, &right]) == Some(DataType::String) {
            out.report(key, format!("this key is {left} on one side and {right} on the other; Spark 4 raises on text that 3.5 left unmatched"));
        }
    }
}
