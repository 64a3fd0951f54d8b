use ruff_python_ast::Expr;

use crate::edit::{Attempt, Draft};
use crate::plan::SparkCall;
use crate::rules::{Context, Findings};
use crate::spark::{Class, Function, Kind, Method, column, func, window};
use crate::syntax::string;

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let unframed = cx.plan.calls_to(column::OVER).filter_map(|over| {
        let (function, spec) = (aggregate(cx, over)?, over.window()?);
        let steps = cx.plan.window_steps(spec)?;
        let is_ordered = steps.iter().any(|step| step.method == window::ORDER_BY);
        let is_framed = steps
            .iter()
            .any(|step| matches!(step.method, window::ROWS_BETWEEN | window::RANGE_BETWEEN));
        let is_first_row = function.id == func::FIRST && cx.plan.picks_by_position(over);
        (is_ordered && !is_framed && !is_first_row).then_some((over, function, spec))
    });
    for (over, function, spec) in unframed {
        let name = function.name;
        if !is_suspect(cx, over, function) {
            let message = format!(
                "`{name}` over an ordered window with no frame sees only the rows up to the current one and its ties; state the frame"
            );
            out.propose(over.expr, message, move |fix| {
                let definition = cx.sema.value_of(spec).filter(|it| serves_aggregates(cx, it));
                frame(cx, fix, definition.unwrap_or(spec), window::CURRENT_ROW)
            });
            continue;
        }
        // Stating the default here would make an accident look meant.
        let message = format!(
            "`{name}` sees only the rows up to the current one, and not its whole partition; if that is meant, state the frame"
        );
        out.propose(over.expr, message, move |fix| {
            fix.risk("makes it see the whole partition, which changes the result");
            frame(cx, fix, spec, window::UNBOUNDED_FOLLOWING)
        });
    }
}

/// Whether the author is as likely to have meant the whole partition as a running value.
fn is_suspect<'a>(cx: Context<'a>, over: SparkCall<'a>, function: &Function) -> bool {
    let alias = cx
        .plan
        .outer_columns(over.expr)
        .find_map(|it| cx.plan.call_to(column::ALIAS, it)?.arguments.args.first());
    let written = || Some(cx.plan.consumer(over.expr)?.written()?.0);
    let name = alias.or_else(written).and_then(string).unwrap_or_default().to_lowercase();
    let says_running = ["running", "cum", "so_far", "to_date"].iter().any(|it| name.contains(it));
    matches!(function.id, func::FIRST | func::LAST | func::MAX | func::MIN | func::COUNT)
        && !says_running
}

fn aggregate<'a>(cx: Context<'a>, over: SparkCall<'a>) -> Option<&'static Function> {
    let function = cx.sema.function_named(&over.receiver.as_call_expr()?.func)?;
    (function.class == Class::Aggregate).then_some(function)
}

fn serves_aggregates<'a>(cx: Context<'a>, window: &'a Expr) -> bool {
    let is_aggregated = |read: &&'a Expr| {
        let over = cx.tree.parent_expr(*read).and_then(|call| cx.plan.call_to(column::OVER, call));
        over.is_some_and(|over| aggregate(cx, over).is_some_and(|it| !is_suspect(cx, over, it)))
            && cx.sema.value_of(read).is_some()
    };
    cx.sema.uses_of(window).is_some_and(|uses| uses.iter().all(is_aggregated))
}

/// Gives a window the frame from its first row to `end`.
fn frame<'a>(cx: Context<'a>, fix: &mut Draft<'a>, window: &'a Expr, end: Method) -> Attempt {
    let (class, start) = (fix.module(Kind::Window, window)?, window::UNBOUNDED_PRECEDING);
    let call = fix
        .call(window::RANGE_BETWEEN, format!("{class}.{}, {class}.{}", start.name(), end.name()))?;
    fix.add(cx.edit.append_call(window, &call).shared(0));
    Ok(())
}
