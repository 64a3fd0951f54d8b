use ruff_python_ast::Expr;

use crate::edit::{Attempt, Fix, require};
use crate::rules::Context;
use crate::semantic::SparkCall;
use crate::spark::{Class, Ty};

pub fn check(cx: &Context) {
    for over in cx.calls_to(Ty::Column, "over") {
        let (Some(function), Some(spec)) = (aggregate(cx, over), over.argument("window")) else {
            continue;
        };
        let Some(steps) = cx.window_steps(spec) else { continue };
        let order = steps.iter().find(|it| it.name == "orderBy");
        let is_framed = steps.iter().any(|it| it.name.ends_with("Between"));
        let is_first_row = function == "first" && cx.picks_by_position(over);
        if order.is_some() && !is_framed && !is_first_row {
            let doubt = match function {
                "max" | "min" => "; if the whole partition was meant, drop the ordering",
                "last" => {
                    "; if the whole partition was meant, end it at `Window.unboundedFollowing`"
                }
                _ => "",
            };
            let message = format!(
                "`{function}` over an ordered window with no frame sees only the rows up to the current one and its ties; state the frame{doubt}"
            );
            cx.propose(over.expr, message, fix(cx, spec, order.copied()));
        }
    }
}

fn aggregate<'a>(cx: &Context<'a>, over: SparkCall<'a>) -> Option<&'static str> {
    cx.function_call(over.receiver)
        .filter(|(it, _)| it.class == Class::Aggregate && over.name == "over")
        .map(|(it, _)| it.name)
}

fn fix<'a>(cx: &Context<'a>, spec: &'a Expr, order: Option<SparkCall<'a>>) -> Attempt {
    // An unordered window rejects a range frame.
    let is_key = |it: &'a Expr| cx.ty(it) == Ty::Column || cx.string_value(it).is_some();
    let is_ordered = order.is_some_and(|it| {
        it.arguments.args.iter().any(is_key)
            || cx.items_of(it).is_some_and(|it| it.iter().any(is_key))
    });
    require(is_ordered, "its list of sort keys may be empty")?;
    let serves_aggregates = |value: &&'a Expr| {
        let is_aggregated = |read: &&'a Expr| {
            cx.parent_expr(*read).and_then(|it| aggregate(cx, cx.spark_call(it)?)).is_some()
                && cx.value_of(read).is_some()
        };
        cx.uses_of(value).is_some_and(|uses| uses.iter().all(is_aggregated))
    };
    let place = cx.value_of(spec).filter(serves_aggregates).unwrap_or(spec);
    let (window, import) = cx.module(Ty::Window, place)?;
    let frame = cx.append_call(
        place,
        &format!("rangeBetween({window}.unboundedPreceding, {window}.currentRow)"),
    );
    Ok(Fix::from(frame.shared(0)).with(import))
}
