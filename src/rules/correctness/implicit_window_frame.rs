use ruff_python_ast::Expr;
use ruff_text_size::Ranged;

use crate::edit::{Attempt, Draft, Edit, Sharing, require};
use crate::naming::wording::snake;
use crate::plan::SparkCall;
use crate::rules::{Context, Findings};
use crate::spark::{Class, Function, Kind, column, func, window};
use crate::syntax::{id, last_word};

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
        let doubt = match function.id {
            func::MAX | func::MIN => "; if the whole partition was meant, drop the ordering",
            func::LAST => {
                "; if the whole partition was meant, end it at `Window.unboundedFollowing`"
            }
            _ => "",
        };
        let message = format!(
            "`{}` over an ordered window with no frame sees only the rows up to the current one and its ties; state the frame{doubt}",
            function.name
        );
        out.propose(over.expr, message, move |fix| match cx.sema.value_of(spec) {
            Some(value) if serves_aggregates(cx, value) => frame_in_place(cx, fix, value),
            Some(value) => fix
                .attempt(|fix| use_framed_copy(cx, fix, spec, value))
                .or_else(|_| frame_in_place(cx, fix, spec)),
            None => frame_in_place(cx, fix, spec),
        });
    }
}

fn aggregate<'a>(cx: Context<'a>, over: SparkCall<'a>) -> Option<&'static Function> {
    let function = cx.sema.function_named(&over.receiver.as_call_expr()?.func)?;
    (function.class == Class::Aggregate).then_some(function)
}

fn serves_aggregates<'a>(cx: Context<'a>, window: &'a Expr) -> bool {
    let is_aggregated = |read: &&'a Expr| {
        let over = cx.tree.parent_expr(*read).and_then(|call| cx.plan.call_to(column::OVER, call));
        over.and_then(|over| aggregate(cx, over)).is_some() && cx.sema.value_of(read).is_some()
    };
    cx.sema.uses_of(window).is_some_and(|uses| uses.iter().all(is_aggregated))
}

/// The call that states the frame which Spark assumes.
fn frame(fix: &mut Draft, place: &Expr) -> Attempt<String> {
    let (class, [from, to]) =
        (fix.module(Kind::Window, place)?, [window::UNBOUNDED_PRECEDING, window::CURRENT_ROW]);
    fix.call(window::RANGE_BETWEEN, format!("{class}.{}, {class}.{}", from.name(), to.name()))
}

fn frame_in_place<'a>(cx: Context<'a>, fix: &mut Draft<'a>, window: &'a Expr) -> Attempt {
    let call = frame(fix, window)?;
    fix.add(cx.edit.append_call(window, &call).shared(0));
    Ok(())
}

/// Adds a second variable below a window that ranking functions need as it is.
fn use_framed_copy<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    spec: &'a Expr,
    value: &'a Expr,
) -> Attempt {
    let (stmt, old) = (cx.tree.statement(id(value)), last_word(spec));
    let is_plain = stmt.is_assign_stmt()
        && cx.tree.parent_expr(value).is_none()
        && !cx.sema.is_in_class_body(id(stmt));
    let has_one_meaning = cx.sema.settled_value(spec).is_some()
        && cx.sema.scopes.symbol(spec).is_some_and(|own| !own.is_assigned_elsewhere);
    require(is_plain && has_one_meaning, "its variable is set in an unusual way")?;
    let line = cx.edit.own_line(stmt)?;
    require(!cx.edit.is_described_below(line), "what describes it goes on below")?;
    let words = if old.len() > 3 { snake(old) } else { "window".to_string() };
    // Ordered by its own partition key, a window has only ties, and nothing in it runs.
    let key = |method| {
        let step = cx.plan.window_steps(spec)?.into_iter().find(|step| step.method == method)?;
        let [only] = cx.plan.items_of(step)? else { return None };
        cx.naming.column_label(only)
    };
    let whole =
        key(window::PARTITION_BY).filter(|label| key(window::ORDER_BY).as_ref() == Some(label));
    let wanted = format!("{}_{words}", whole.unwrap_or("running".into()));
    let name = fix
        .fresh([wanted], cx.sema.scopes.scope_of(id(stmt)), Sharing::meaning(id(value)))
        .ok_or("its name is taken")?;
    let copy = format!("\n{name} = {old}.{}", frame(fix, value)?);
    fix.add(Edit::insert(line.end(), copy).drafted(cx.tree.indentation(stmt.start())).shared(0));
    fix.replace(spec, name);
    Ok(())
}
