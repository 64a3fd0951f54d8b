//! `ansi-division`, `ansi-index`, `size-of-null` and `ansi-function`: repairs that need next to no types.

use ruff_python_ast::{CmpOp, Expr, Operator};

use super::datetimes::rename;
use super::operand::Operand;
use super::repair::{guards, only_chooses, repair};
use crate::edit::require;
use crate::plan::{Column, Op};
use crate::python::Value;
use crate::rules::{Context, Findings};
use crate::spark::{DataType, Kind, changes, column, func};
use crate::syntax::id;

fn number(column: &Column) -> Option<f64> {
    match column.literal()? {
        Value::Int(number) => Some(*number as f64),
        Value::Float(bits) => Some(f64::from_bits(*bits)),
        _ => None,
    }
}

pub fn divisions<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for expr in cx.sema.exprs_of(Kind::Column) {
        let divisor = match (expr, cx.sema.function_call(expr)) {
            (Expr::BinOp(it), _) if matches!(it.op, Operator::Div | Operator::Mod) => {
                Operand::value(cx, &it.right)
            }
            (_, Some((func::PMOD, given))) if let [_, divisor] = &given.args[..] => {
                Operand::item(cx, divisor)
            }
            _ => continue,
        };
        if may_be_zero(&divisor.column)
            && !guards(cx, expr)
                .iter()
                .any(|(test, holds)| rules_out_zero(test, *holds, &divisor.column))
        {
            repair(
                cx,
                out,
                expr,
                "on Spark 4 a division by zero raises, where 3.5 gave null",
                move |fix| {
                    let is_costly = |it: &Column| {
                        matches!(it.op, Op::Udf(..))
                            || matches!(it.func(), Some(func::RAND | func::RANDN))
                    };
                    require(
                        !divisor.column.parts().any(is_costly),
                        "`nullif` would evaluate its divisor twice",
                    )?;
                    let (nullif, lit) =
                        (fix.function(func::NULLIF, expr)?, fix.function(func::LIT, expr)?);
                    require(divisor.column.is_column(), "it always divides by zero")?;
                    fix.enclose(divisor.expr, &nullif, &format!(", {lit}(0.0)"));
                    Ok(())
                },
            );
        }
    }
}

/// A value of Python's own, such as a count of the rows, is taken not to be.
fn may_be_zero(divisor: &Column) -> bool {
    let is_positive = |it: &Column| number(it).is_some_and(|it| it > 0.0);
    match (&divisor.op, &divisor.args[..]) {
        (Op::Literal(_), _) => number(divisor) == Some(0.0),
        (Op::Func(func::NULLIF), [_, value]) => number(value) != Some(0.0),
        (Op::Func(func::GREATEST), values) => !values.iter().any(is_positive),
        (Op::Func(func::LIT) | Op::Method(column::CAST), [inner, ..]) if !inner.is_column() => {
            may_be_zero(inner)
        }
        (Op::Func(func::COUNT), [counted]) => counted.is_column(),
        (Op::Binary(Operator::Mult), parts) => parts.iter().any(may_be_zero),
        _ if let Some((branches, Some(fallback))) = divisor.branches() => {
            let is_excluded =
                branches.iter().any(|(test, _)| rules_out_zero(test, false, fallback));
            branches
                .iter()
                .any(|(test, value)| may_be_zero(value) && !rules_out_zero(test, true, value))
                || may_be_zero(fallback) && !is_excluded
        }
        _ => divisor.is_column(),
    }
}

fn rules_out_zero(test: &Column, holds: bool, divisor: &Column) -> bool {
    let (Op::Compare(op), [tested, limit]) = (&test.op, &test.args[..]) else { return false };
    let zero_passes = number(limit).map(|limit| match op {
        CmpOp::Eq => limit == 0.0,
        CmpOp::Lt => 0.0 < limit,
        CmpOp::LtE => 0.0 <= limit,
        CmpOp::Gt => 0.0 > limit,
        CmpOp::GtE => 0.0 >= limit,
        _ => limit != 0.0,
    });
    tested == divisor && zero_passes == Some(!holds)
}

pub fn indexes<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let message = "on Spark 4 an index past the end of an array raises, where 3.5 gave null";
    for expr in cx.sema.exprs_of(Kind::Column) {
        let call = cx
            .plan
            .call_to(column::GET_ITEM, expr)
            .and_then(|it| Some((it.receiver, it.argument("key")?)));
        let subscript = expr
            .as_subscript_expr()
            .filter(|it| cx.sema.kind(&it.value) == Kind::Column && !it.slice.is_slice_expr());
        if let Some((array, index)) = call.or(subscript.map(|it| (&*it.value, &*it.slice))) {
            let (array, index) = (Operand::value(cx, array), Operand::value(cx, index));
            if let Some(is_array) = may_overrun(&array, &index, &[0]) {
                repair(cx, out, expr, message, move |fix| {
                    fix.risk_unless(
                        is_array,
                        "assumes that the column is an array, and not a map with integer keys",
                    );
                    let get = fix.function(func::GET, expr)?;
                    fix.pass_to(
                        array.expr,
                        expr,
                        &get,
                        &format!(", {}", cx.tree.quote(index.expr)),
                    );
                    Ok(())
                });
            }
        } else if let Some((func::ELEMENT_AT, given)) = cx.sema.function_call(expr)
            && let Some((array, index)) =
                given.find_argument_value("col", 0).zip(given.find_argument_value("extraction", 1))
            && let index = Operand::value(cx, index)
            && may_overrun(&Operand::item(cx, array), &index, &[1, -1]).is_some()
        {
            repair(cx, out, expr, message, move |fix| {
                if cx.sema.kind(index.expr) != Kind::Column {
                    let lit = fix.function(func::LIT, expr)?;
                    fix.enclose(index.expr, &lit, "");
                }
                rename(fix, expr, func::TRY_ELEMENT_AT)
            });
        }
    }
}

/// If the lookup can raise, whether it is surely in an array. Split text always has its `ends`.
fn may_overrun(array: &Operand, index: &Operand, ends: &[i64]) -> Option<bool> {
    use func::*;
    let maker =
        array.column.unwind().find(|it| it.method() != Some(column::OVER)).and_then(Column::func);
    let is_array = matches!(array.data_type, DataType::Array(_))
        || matches!(
            maker,
            Some(
                ARRAY
                    | COLLECT_LIST
                    | COLLECT_SET
                    | SORT_ARRAY
                    | ARRAY_SORT
                    | ARRAY_DISTINCT
                    | FILTER
                    | TRANSFORM
                    | SLICE
                    | FLATTEN
                    | MAP_KEYS
                    | MAP_VALUES
            )
        );
    let is_inside = index.integer().is_some_and(|at| match maker {
        Some(SPLIT) => ends.contains(&at),
        Some(ARRAY) => (ends[0]..array.column.args.len() as i64 + ends[0]).contains(&at),
        _ => false,
    });
    let may_be_array = is_array
        || array.data_type == DataType::Unknown
            && !matches!(maker, Some(CREATE_MAP | MAP_FROM_ARRAYS | MAP_FROM_ENTRIES));
    let is_position =
        index.data_type.is_integral() || array.data_type == DataType::array(DataType::String);
    (may_be_array && is_position && !is_inside).then_some(is_array)
}

pub fn sizes<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for expr in cx.sema.exprs_of(Kind::Column).filter(|it| cx.sema.func(it) == Some(func::SIZE)) {
        let size = cx.plan.column(expr);
        let maker = size
            .args
            .first()
            .and_then(|it| it.unwind().find(|it| it.method() != Some(column::OVER))?.func());
        let outer = cx.tree.parent_expr(expr).map(|it| (it, cx.plan.column(it)));
        let is_unchanged =
            outer.is_some_and(|(outer, column)| match (&column.op, &column.args[..]) {
                (Op::Func(func::COALESCE), [_, fallback]) => number(fallback) == Some(-1.0),
                // -1 fails such a test, as null does.
                (Op::Compare(CmpOp::Gt | CmpOp::GtE | CmpOp::Eq), [left, limit]) => {
                    left.site.node == id(expr)
                        && number(limit).is_some_and(|it| it >= 0.0)
                        && only_chooses(cx, outer)
                }
                _ => false,
            });
        if !is_unchanged
            && !matches!(maker, Some(func::ARRAY | func::COLLECT_LIST | func::COLLECT_SET))
        {
            repair(
                cx,
                out,
                expr,
                "the size of null was -1 on Spark 3.5, and is silently null on Spark 4",
                move |fix| {
                    let (coalesce, lit) =
                        (fix.function(func::COALESCE, expr)?, fix.function(func::LIT, expr)?);
                    fix.enclose(expr, &coalesce, &format!(", {lit}(-1)"));
                    Ok(())
                },
            );
        }
    }
}

pub fn others<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for (expr, called) in
        cx.sema.exprs_of(Kind::Column).filter_map(|it| Some((it, cx.sema.func(it)?)))
    {
        let message = || {
            format!(
                "on Spark 4 `{}` raises on a value that does not fit, where 3.5 went on",
                called.name()
            )
        };
        let column = || cx.plan.column(expr);
        match called {
            func::PARSE_URL => {
                repair(cx, out, expr, message(), move |fix| rename(fix, expr, func::TRY_PARSE_URL))
            }
            func::MAKE_TIMESTAMP => repair(cx, out, expr, message(), move |fix| {
                rename(fix, expr, func::TRY_MAKE_TIMESTAMP)
            }),
            func::MAKE_DATE if column().args.iter().any(Column::is_column) => {
                repair(cx, out, expr, message(), move |fix| {
                    let call = expr
                        .as_call_expr()
                        .filter(|it| it.arguments.args.len() == 3)
                        .ok_or("its arguments are passed by keyword")?;
                    let zero = format!("{}(0)", fix.function(func::LIT, expr)?);
                    fix.add(cx.edit.append_argument(&call.arguments, &[&*zero; 3].join(", ")));
                    let cast = format!(".{}", fix.call(column::CAST, cx.quoted(DataType::Date))?);
                    fix.follow(expr, &cast, |fix| rename(fix, expr, func::TRY_MAKE_TIMESTAMP))
                })
            }
            func::ELT => out.report(expr, message()),
            func::ENCODE | func::DECODE => {
                let charset = column()
                    .args
                    .get(1)
                    .and_then(|it| Some(it.literal()?.as_str()?.to_lowercase()));
                if charset
                    .is_some_and(|it| !it.starts_with("utf") || !changes::CHARSETS.contains(&&*it))
                {
                    out.report(expr, "Spark 4 takes only a few charsets, and raises on text that one cannot hold, even without ANSI mode");
                }
            }
            _ => {}
        }
    }
}
