use ruff_python_ast::{Expr, OperatorPrecedence as Binds};

use crate::edit::{Attempt, Edit, Fix, require};
use crate::rules::Context;
use crate::semantic::SparkCall;
use crate::spark::{Class, Ty};
use crate::syntax::{id, string};

pub fn check(cx: &Context) {
    for call in
        cx.calls.iter().filter(|it| it.is_step() && matches!(it.member.name, "select" | "agg"))
    {
        let mut unnamed = call.arguments.args.iter().filter(|it| is_generated(cx, it)).peekable();
        let is_pivot = call.arguments.len() == 1
            && cx.spark_call(call.receiver).is_some_and(|it| it.name == "pivot");
        if unnamed.peek().is_none()
            || is_pivot
            || is_renamed(cx, call.expr)
            || cx.is_only_inspected(call.expr)
        {
            continue;
        }
        for item in unnamed {
            cx.propose(item, "this column keeps the name that Spark generates from its expression; give it an `alias`", fix(cx, *call, item));
        }
    }
}

fn is_generated<'a>(cx: &Context<'a>, item: &'a Expr) -> bool {
    match (cx.function_call(item), cx.spark_call(item)) {
        (Some((function, _)), _) => {
            !function.is_col()
                && function.name != "expr"
                && !matches!(function.class, Class::Generator | Class::Opaque)
        }
        (_, Some(call)) if call.member.on == Ty::Column => match call.member.name {
            "alias" | "getField" | "getItem" => false,
            "cast" => is_generated(cx, call.receiver),
            _ => true,
        },
        _ => {
            cx.ty(item) == Ty::Column
                && matches!(item, Expr::BinOp(_) | Expr::Compare(_) | Expr::UnaryOp(_))
        }
    }
}

/// Whether `toDF` or a union by position throws a frame's names away.
fn is_renamed<'a>(cx: &Context<'a>, frame: &'a Expr) -> bool {
    let is_appended = cx
        .parent_expr(frame)
        .and_then(|it| cx.spark_call(it))
        .is_some_and(|it| it.member.name == "union");
    is_appended || cx.next_call(frame).is_some_and(|it| it.name == "toDF")
}

fn fix<'a>(cx: &Context<'a>, call: SparkCall<'a>, item: &'a Expr) -> Attempt {
    let (function, arguments) =
        cx.function_call(item).ok_or("no meaningful name can be derived for it")?;
    let operand = arguments.args.first().filter(|_| arguments.len() == 1);
    let column = operand.and_then(|it| cx.column_name(it).or(string(it).map(String::from)));
    // Only the names of simple aggregates are regular enough to predict.
    let generated = match (function.name, column.as_deref()) {
        ("count", Some("*")) => Some("count(1)".to_string()),
        (name @ ("sum" | "min" | "max" | "count" | "avg" | "mean"), Some(column))
            if !column.contains(['.', '`']) =>
        {
            Some(format!("{}({column})", name.replace("mean", "avg")))
        }
        _ => None,
    };
    let renames = std::iter::successors(cx.next_call(call.expr), |it| cx.next_call(it.expr))
        .take_while(|it| it.name == "withColumnRenamed");
    let is_single =
        call.arguments.args.iter().filter(|it| cx.source(it) == cx.source(item)).count() == 1;
    let is_pivoted = cx.spark_call(call.receiver).is_some_and(|it| it.name == "pivot");
    if let Some(rename) = renames.take(1).find(|it| {
        generated.is_some() && it.argument("existing").and_then(string) == generated.as_deref()
    }) && let Some(new) =
        rename.argument("new").filter(|it| it.is_string_literal_expr() && is_single && !is_pivoted)
        && call.arguments.args.iter().all(|it| {
            id(it) <= id(item)
                || !cx
                    .reads(it, &Default::default())
                    .may_read(&string(new).unwrap_or_default().into())
        })
    {
        return Ok(Fix::new([
            cx.append_call(item, &format!("alias({})", cx.source(new))),
            cx.remove_call(rename.call)?,
        ]));
    }
    let is_mentioned = ['"', '\'', '`'].iter().any(|quote| {
        cx.text.contains(&format!("{quote}{}(", function.name.replace("mean", "avg")))
    });
    require(!is_mentioned, "other code refers to a generated name")?;
    let name = match (function.name, cx.main_column(item)) {
        ("count", None) => "row_count".to_string(),
        ("lit", _) | (_, None) => return Err("no meaningful name can be derived for it".into()),
        (function, Some(column)) => {
            format!("{}_{column}", crate::rewrite::wording::snake(function))
        }
    };
    let aliased =
        format!("{}.alias({})", cx.operand(item, Binds::CallAttribute), cx.style().quoted(&name));
    Ok(Fix::from(Edit::replace(item, aliased)).risking(format!("renames the column to `{name}`")))
}
