use ruff_python_ast::{Expr, OperatorPrecedence as Binds};
use rustc_hash::FxHashSet;

use crate::edit::{Attempt, Edit, Fix, require};
use crate::rules::Context;
use crate::semantic::SparkCall;
use crate::source::words;
use crate::spark::{Class, Ty, same_column};
use crate::syntax::{id, string};

pub fn check(cx: &Context) {
    let quoted = std::cell::LazyCell::new(|| quoted_calls(cx));
    for call in
        cx.calls.iter().filter(|it| it.is_step() && matches!(it.member.name, "select" | "agg"))
    {
        let mut unnamed = call.arguments.args.iter().filter(|it| is_generated(cx, it)).peekable();
        let is_pivot = call.arguments.len() == 1
            && cx.spark_call(call.receiver).is_some_and(|it| it.name == "pivot");
        if unnamed.peek().is_none()
            || is_pivot
            || is_optional(cx, call.expr)
            || is_renamed(cx, call.expr)
            || cx.is_only_inspected(call.expr)
        {
            continue;
        }
        for item in unnamed {
            cx.propose(item, "this column keeps the name that Spark generates from its expression; give it an `alias`", fix(cx, *call, item, &quoted));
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

/// Under `if alias is None`, the caller has asked for Spark's name.
fn is_optional(cx: &Context, frame: &Expr) -> bool {
    let mut choices = cx.ancestors(id(frame)).filter_map(|it| it.stmt()?.as_if_stmt());
    choices.any(|it| words(cx.source(&*it.test)).any(|it| it.ends_with("alias")))
}

/// Whether `toDF` or a union by position throws a frame's names away.
fn is_renamed<'a>(cx: &Context<'a>, frame: &'a Expr) -> bool {
    let is_appended = cx
        .parent_expr(frame)
        .and_then(|it| cx.spark_call(it))
        .is_some_and(|it| it.member.name == "union");
    is_appended || cx.next_call(frame).is_some_and(|it| it.name == "toDF")
}

/// The name that Spark gives a simple aggregate. No others are regular enough to predict.
fn generated_name<'a>(cx: &Context<'a>, item: &'a Expr) -> Option<String> {
    let (function, arguments) = cx.function_call(item).filter(|(_, it)| it.len() == 1)?;
    match (function.name, cx.named_column(arguments.args.first()?)?.as_str()) {
        ("count", "*") => Some("count(1)".to_string()),
        (name @ ("sum" | "min" | "max" | "count" | "avg" | "mean"), column)
            if !column.contains(['.', '`']) =>
        {
            Some(format!("{}({column})", name.replace("mean", "avg")))
        }
        _ => None,
    }
}

/// The rename that follows `call` and gives `item`, and no other column, its name.
fn rename_of<'a>(cx: &Context<'a>, call: SparkCall<'a>, item: &'a Expr) -> Option<SparkCall<'a>> {
    let (name, rename) = (generated_name(cx, item)?, cx.next_call(call.expr)?);
    let (old, new) = (string(rename.argument("existing")?)?, string(rename.argument("new")?)?);
    let is_apart = |other: &'a Expr| {
        let own = cx.output_name(other).or_else(|| generated_name(cx, other));
        own.map_or(is_generated(cx, other) && cx.called_name(other) != cx.called_name(item), |it| {
            !same_column(&it, &name)
        }) && (id(other) < id(item) || !cx.reads(other, &Default::default()).may_read(&new.into()))
    };
    let mut others = call.arguments.args.iter().filter(|it| id(*it) != id(item));
    let is_pivoted = cx.spark_call(call.receiver).is_some_and(|it| it.name == "pivot");
    (old == name && !is_pivoted && others.all(is_apart)).then_some(rename)
}

/// The functions whose calls the file's strings start with or quote, as in `"sum(price)"`.
fn quoted_calls<'a>(cx: &Context<'a>) -> FxHashSet<&'a str> {
    let strings = cx.text.split(['"', '\'', '`']).skip(1);
    strings.filter_map(|it| Some(it.split_once('(')?.0)).collect()
}

fn fix<'a>(
    cx: &Context<'a>,
    call: SparkCall<'a>,
    item: &'a Expr,
    quoted: &FxHashSet<&str>,
) -> Attempt {
    let (function, _) = cx.function_call(item).ok_or("no meaningful name can be derived for it")?;
    if let Some(rename) = rename_of(cx, call, item)
        && let Some(new) = rename.argument("new")
    {
        return Ok(Fix::new([
            cx.append_call(item, &format!("alias({})", cx.source(new))),
            cx.remove_call(rename.call)?,
        ]));
    }
    require(
        !quoted.contains(&*function.name.replace("mean", "avg")),
        "other code refers to a generated name",
    )?;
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
