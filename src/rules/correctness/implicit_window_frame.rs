use ruff_python_ast::Expr;
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;

use crate::edit::{Attempt, Edit, Fix, require};
use crate::rewrite::wording::snake;
use crate::rules::Context;
use crate::semantic::{MODULE, SparkCall};
use crate::spark::{Class, Ty};
use crate::syntax::id;

pub fn check(cx: &Context) {
    let unframed = cx.calls_to(Ty::Column, "over").filter_map(|over| {
        let (function, spec) = (aggregate(cx, over)?, over.argument("window")?);
        let steps = cx.window_steps(spec)?;
        let order = *steps.iter().find(|it| it.name == "orderBy")?;
        let is_framed = steps.iter().any(|it| it.name.ends_with("Between"));
        let is_first_row = function == "first" && cx.picks_by_position(over);
        (!is_framed && !is_first_row).then_some((over, function, spec, order))
    });
    let mut copies = FxHashMap::default();
    for (over, function, spec, order) in unframed {
        let doubt = match function {
            "max" | "min" => "; if the whole partition was meant, drop the ordering",
            "last" => "; if the whole partition was meant, end it at `Window.unboundedFollowing`",
            _ => "",
        };
        let message = format!(
            "`{function}` over an ordered window with no frame sees only the rows up to the current one and its ties; state the frame{doubt}"
        );
        let fix = check_order(cx, order).and_then(|()| match cx.value_of(spec) {
            Some(value) if serves_aggregates(cx, value) => framed(cx, value),
            Some(value) => {
                let copy = copies.entry(id(value)).or_insert_with(|| framed_copy(cx, spec, value));
                copy.clone()
                    .map(|(name, fix)| fix.with(Edit::replace(spec, name).into()))
                    .or_else(|_| framed(cx, spec))
            }
            _ => framed(cx, spec),
        });
        cx.propose(over.expr, message, fix);
    }
}

fn aggregate<'a>(cx: &Context<'a>, over: SparkCall<'a>) -> Option<&'static str> {
    cx.function_call(over.receiver)
        .filter(|(it, _)| it.class == Class::Aggregate && over.name == "over")
        .map(|(it, _)| it.name)
}

/// An unordered window rejects a range frame.
fn check_order<'a>(cx: &Context<'a>, order: SparkCall<'a>) -> Attempt<()> {
    let is_key = |it: &'a Expr| cx.ty(it) == Ty::Column || cx.string_value(it).is_some();
    let is_ordered = order.arguments.args.iter().any(is_key)
        || cx.items_of(order).is_some_and(|it| it.iter().any(is_key));
    require(is_ordered, "its list of sort keys may be empty")
}

fn serves_aggregates<'a>(cx: &Context<'a>, window: &'a Expr) -> bool {
    let is_aggregated = |read: &&'a Expr| {
        cx.parent_expr(*read).and_then(|it| aggregate(cx, cx.spark_call(it)?)).is_some()
            && cx.value_of(read).is_some()
    };
    cx.uses_of(window).is_some_and(|uses| uses.iter().all(is_aggregated))
}

fn frame(cx: &Context, place: &Expr) -> Attempt<(String, Fix)> {
    let (window, import) = cx.module(Ty::Window, place)?;
    Ok((format!("rangeBetween({window}.unboundedPreceding, {window}.currentRow)"), import))
}

fn framed<'a>(cx: &Context<'a>, window: &'a Expr) -> Attempt {
    let (call, import) = frame(cx, window)?;
    Ok(Fix::from(cx.append_call(window, &call).shared(0)).with(import))
}

/// A second variable below a window that ranking functions need as it is.
fn framed_copy<'a>(cx: &Context<'a>, spec: &'a Expr, value: &'a Expr) -> Attempt<(String, Fix)> {
    let (stmt, old) = (cx.statement(id(value)), cx.source(spec));
    let is_plain =
        stmt.is_assign_stmt() && cx.parent_expr(value).is_none() && !cx.is_in_class_body(id(stmt));
    let has_one_meaning = cx.scopes.symbol(spec).is_some_and(|it| {
        !it.is_assigned_elsewhere && (it.scope != MODULE || !cx.may_be_set_elsewhere(it, value))
    });
    require(is_plain && has_one_meaning, "its variable is set in an unusual way")?;
    let (line, (call, import)) = (cx.own_line(stmt)?, frame(cx, value)?);
    let below = cx.text[line.end().to_usize()..].lines().nth(1).unwrap_or_default();
    let is_remark =
        below.trim_start().starts_with('#') && cx.trailing_comment(value.end()).is_some();
    require(
        !is_remark && !below.trim_start().starts_with(['"', '\'']),
        "what describes it goes on below",
    )?;
    let words = if old.len() > 3 { snake(old) } else { "window".to_string() };
    // Ordered by its own partition key, a window has only ties, and nothing in it runs.
    let key = |name| {
        let step = cx.window_steps(spec)?.into_iter().find(|it| it.name == name)?;
        let [only] = cx.items_of(step)? else { return None };
        cx.column_label(only)
    };
    let whole = key("partitionBy").filter(|it| key("orderBy").as_ref() == Some(it));
    let kind = whole.unwrap_or("running".into());
    let (name, claim) = cx
        .fresh([format!("{kind}_{words}")], cx.scopes.scope_of(id(stmt)))
        .ok_or("its name is taken")?;
    let copy = Edit::insert(line.end(), format!("\n{name} = {old}.{call}"))
        .drafted(cx.indentation(stmt.start()));
    Ok((name, Fix::from(copy.shared(0)).with(import).with(claim)))
}
