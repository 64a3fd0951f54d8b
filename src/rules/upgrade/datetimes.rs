//! `ansi-datetime`: the functions that parse dates and times.

use ruff_python_ast::{Expr, ExprCall};
use ruff_text_size::Ranged;

use super::operand::Operand;
use super::repair::repair;
use crate::edit::{Attempt, Draft, Edit, require};
use crate::rules::{Context, Findings};
use crate::spark::{DataType, Func, Kind, column, func};
use crate::syntax::has_unpacking;

const DEFAULT_FORMAT: &str = "yyyy-MM-dd HH:mm:ss";

struct Parse<'a> {
    expr: &'a Expr,
    call: &'a ExprCall,
    text: Operand<'a>,
    format: Option<&'a Expr>,
}

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for expr in cx.sema.exprs_of(Kind::Column) {
        let (
            Some(called @ (func::TO_DATE | func::TO_TIMESTAMP | func::UNIX_TIMESTAMP)),
            Expr::Call(call),
        ) = (cx.sema.func(expr), expr)
        else {
            continue;
        };
        let first = called.function().signature.0[0].name;
        let Some(text) = call.arguments.find_argument_value(first, 0) else { continue };
        let format =
            call.arguments.find_argument_value("format", 1).filter(|it| !it.is_none_literal_expr());
        let text = Operand::item(cx, text);
        let is_sound = match text.column.literal() {
            // Whoever wrote a constant and its format has seen them work.
            Some(_) if format.is_some() => true,
            _ if format.is_some() => text.data_type.is_temporal(),
            _ => !text.may_fail_as(if called == func::TO_DATE {
                &DataType::Date
            } else {
                &DataType::Timestamp
            }),
        };
        if !is_sound {
            let message = format!(
                "on Spark 4 `{}` raises on text that it cannot read, where 3.5 gave null",
                called.name()
            );
            let parse = Parse { expr, call, text, format };
            repair(cx, out, expr, message, move |fix| {
                require(!has_unpacking(&call.arguments), "its arguments are unpacked")?;
                match called {
                    func::TO_DATE => to_date(cx, fix, &parse),
                    func::TO_TIMESTAMP => to_timestamp(cx, fix, &parse),
                    _ => unix_timestamp(cx, fix, &parse),
                }
            });
        }
    }
}

pub fn rename<'a>(fix: &mut Draft<'a>, expr: &'a Expr, new: Func) -> Attempt {
    let (name, call) = (fix.function(new, expr)?, expr.as_call_expr().ok_or("it is no call")?);
    fix.replace(&*call.func, name);
    Ok(())
}

fn to_timestamp<'a>(cx: Context<'a>, fix: &mut Draft<'a>, parse: &Parse<'a>) -> Attempt {
    rename(fix, parse.expr, func::TRY_TO_TIMESTAMP)?;
    let Some(format) = parse.format else { return Ok(()) };
    let is_text = cx.sema.value(format).text().is_some()
        || cx.sema.values_behind(format).iter().all(|it| it.text().is_some());
    fix.risk_unless(is_text, "assumes that the format is never `None`");
    let lit = fix.function(func::LIT, format)?;
    fix.enclose(format, &lit, "");
    Ok(())
}

fn to_date<'a>(cx: Context<'a>, fix: &mut Draft<'a>, parse: &Parse<'a>) -> Attempt {
    let Parse { expr, text, format, .. } = parse;
    if cx.around.targets(func::TRY_TO_DATE.function().since) {
        return rename(fix, expr, func::TRY_TO_DATE);
    }
    let Some(format) = format else {
        if let Some(sql) = text.try_cast_in_sql(cx, fix, &DataType::Date)? {
            fix.replace(expr, sql);
            return Ok(());
        }
        let (call, column) =
            (fix.call(column::TRY_CAST, cx.quoted(DataType::Date))?, fix.as_column(text.expr)?);
        require(
            text.column.is_column(),
            "it is not known whether its argument is a name or a Column",
        )?;
        fix.replace(expr, format!("{column}.{call}"));
        return Ok(());
    };
    // `to_date` reads 20240105, and `try_to_timestamp` refuses a number.
    let has_only_digits =
        cx.sema.string_value(format).is_none_or(|it| it.chars().all(char::is_alphabetic));
    if text.data_type.is_numeric() {
        text.cast(cx, fix, &DataType::String)?;
    } else {
        fix.risk_unless(
            text.is_text() || !has_only_digits,
            "assumes that the column is text, and not a number such as 20240105",
        );
    }
    let cast = format!(".{}", fix.call(column::CAST, cx.quoted(DataType::Date))?);
    fix.follow(expr, &cast, |fix| to_timestamp(cx, fix, parse))
}

fn unix_timestamp<'a>(cx: Context<'a>, fix: &mut Draft<'a>, parse: &Parse<'a>) -> Attempt {
    let Parse { expr, call, text, format } = parse;
    require(!call.arguments.args.is_empty(), "its column is passed by keyword")?;
    fix.add(Edit::insert(expr.start(), format!("{}(", cx.tree.quote(&*call.func))));
    if format.is_none() {
        let default =
            format!(", {}({})", fix.function(func::LIT, expr)?, cx.quoted(DEFAULT_FORMAT));
        fix.add(Edit::insert(cx.tree.outer_range(text.expr).end(), default));
    }
    to_timestamp(cx, fix, parse)?;
    fix.add(Edit::insert(expr.end(), ")"));
    Ok(())
}
