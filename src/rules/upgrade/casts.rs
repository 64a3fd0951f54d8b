//! `ansi-cast` and `decimal-as-text`.

use super::operand::Operand;
use super::repair::{guards, is_selected, keeping_name, repair, whole};
use crate::edit::{Attempt, Draft, require};
use crate::plan::SparkCall;
use crate::rules::{Context, Findings};
use crate::spark::{DataType, Kind, column, func};
use crate::syntax::id;

#[derive(Clone)]
pub struct Cast<'a> {
    pub call: SparkCall<'a>,
    pub source: Operand<'a>,
    pub target: DataType,
}

fn all<'a>(cx: Context<'a>) -> impl Iterator<Item = Cast<'a>> {
    cx.plan.calls_to(column::CAST).filter_map(move |call| {
        let target = cx.sema.value(call.argument("dataType")?).data_type();
        Some(Cast { call, source: Operand::value(cx, call.receiver), target })
    })
}

/// The casts that can raise. One behind a pattern, or in a function that asks for the type, has been thought of.
pub fn failing<'a>(cx: Context<'a>) -> impl Iterator<Item = Cast<'a>> {
    all(cx).filter(move |Cast { call, source, target }| {
        let is_matched = || {
            guards(cx, call.expr).iter().any(|(test, holds)| {
                *holds && test.method() == Some(column::RLIKE) && test.args[0] == source.column
            })
        };
        let asks_type = || {
            cx.sema.enclosing_function(id(call.expr)).is_some_and(|it| cx.plan.asks_for_type(it))
        };
        source.may_fail_as(target) && !is_matched() && !asks_type()
    })
}

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for cast in failing(cx).filter(|it| !it.target.is_integral()) {
        let message = match &cast.target {
            DataType::Unknown => {
                "on Spark 4 this cast raises on a value that does not fit, where 3.5 gave null"
                    .into()
            }
            target => format!(
                "on Spark 4 a cast to {target} raises on a value that does not fit, where 3.5 gave null"
            ),
        };
        out.propose(cast.call.own_range(), message, move |fix| {
            require(
                cast.target.is_known(),
                "its type is not in view, and `try_cast` would lose \"7.0\" as an integer",
            )?;
            require(!cast.target.has_integers(), "`try_cast` would lose \"7.0\" as an integer")?;
            require(
                cast.source.data_type != DataType::Date,
                "Spark 4 refuses this cast of a date, also as `try_cast`",
            )?;
            to_try_cast(cx, fix, &cast)
        });
    }
}

pub fn to_try_cast<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    Cast { call, source, target }: &Cast<'a>,
) -> Attempt {
    let write = |fix: &mut Draft<'a>| {
        match source.try_cast_in_sql(cx, fix, target)? {
            Some(text) => fix.replace(call.expr, text),
            None => {
                let name = fix.method(column::TRY_CAST)?;
                fix.replace(call.name, name);
            }
        }
        Ok(())
    };
    // Either kind of cast keeps the name of a bare column.
    let is_bare =
        cx.plan.column_key(call.receiver).is_some() || source.column.reference().is_some();
    if is_bare && id(whole(cx, call.expr)) == id(call.expr) && is_selected(cx, call.expr) {
        fix.translates();
        return write(fix);
    }
    keeping_name(cx, fix, call.expr, write)
}

pub fn decimals<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let message = "Spark 3.5 wrote a tiny decimal or zero as `0E-10`, and Spark 4 silently writes `0.0000000000`";
    let is_fine = |it: &Operand| matches!(it.data_type, DataType::Decimal(_, scale) if scale > 6);
    for Cast { call, source, .. } in
        all(cx).filter(|it| it.target == DataType::String && is_fine(&it.source))
    {
        repair(cx, out, call.expr, message, move |fix| {
            require(
                source.column.reference().is_some(),
                "the old form would repeat the expression",
            )?;
            let [when, format] =
                [func::WHEN, func::FORMAT_STRING].map(|it| fix.function(it, call.expr));
            let (value, test) = (cx.tree.quote(source.expr), fix.call(column::IS_NOT_NULL, "")?);
            fix.replace(
                call.expr,
                format!("{}({value}.{test}, {}({}, {value}))", when?, format?, cx.quoted("%s")),
            );
            Ok(())
        });
    }
    let calls = cx.sema.exprs_of(Kind::Column).filter_map(|it| cx.sema.function_call(it));
    for (called, given) in calls.filter(|(it, _)| matches!(*it, func::CONCAT | func::CONCAT_WS)) {
        let parts = given.args.iter().skip(usize::from(called == func::CONCAT_WS));
        parts.filter(|it| is_fine(&Operand::item(cx, it))).for_each(|it| out.report(it, message));
    }
}
