//! A loop of renames as one call.

use itertools::Itertools;
use ruff_python_ast::{Expr, OperatorPrecedence as Binds, Stmt, StmtFor};
use ruff_text_size::Ranged;

use super::{RISK, is_exact};
use crate::edit::{Attempt, Fix, require};
use crate::rules::Context;
use crate::semantic::{Env, SparkCall, Value};
use crate::spark::since;
use crate::syntax::{MethodCall, id, string, unwind};

pub fn fix<'a>(cx: &Context<'a>, each: &'a StmtFor, call: SparkCall<'a>) -> Attempt {
    let (old, new) =
        call.argument("existing").zip(call.argument("new")).ok_or("its arguments are unpacked")?;
    let (body, filter) = match &each.body[..] {
        [Stmt::If(it)] if it.elif_else_clauses.is_empty() => {
            (&it.body[..], format!(" if {}", cx.operand(&it.test, Binds::Or)))
        }
        body => (body, String::new()),
    };
    let is_watched = !cx.exprs_in(each).all(|it| cx.is_pure_call(it))
        && cx.scopes.symbol(call.receiver).is_some_and(|it| cx.is_captured(it));
    require(
        matches!(body, [only] if id(only) == id(cx.statement(id(old))))
            && each.orelse.is_empty()
            && !each.is_async,
        "the loop does other work too",
    )?;
    require(
        !cx.is_in_class_body(id(each)) && cx.guarded_range(id(each)).is_none() && !is_watched,
        "other code could see the frame half renamed",
    )?;
    require(
        cx.fits_comprehension(each),
        "its variable is read afterwards, or its body needs the function's scope",
    )?;
    cx.own_line(cx.statement(id(each)))?;

    let (frame, target, items) =
        (cx.source(call.receiver), cx.source(&*each.target), cx.operand(&each.iter, Binds::Or));
    let (old_text, new_text) = (cx.source(old), cx.source(new));
    let is_every_column =
        filter.is_empty() && items == format!("{frame}.columns") && old_text == target;
    let is_mapping = MethodCall::of(&each.iter).filter(|it| {
        it.name == "items"
            && it.arguments.is_empty()
            && target.trim_matches(['(', ')']).starts_with(&format!("{old_text},"))
    });
    let (rewritten, risk) = if is_every_column {
        let risk = (!settles(cx, new, target)).then_some(
            "assumes that no new name equals an old one that comes later, in any letter case",
        );
        (format!("toDF(*[{new_text} for {target} in {items}])"), risk)
    } else {
        require(cx.targets(since::WITH_COLUMNS_RENAMED), "`withColumnsRenamed` needs Spark 3.4")?;
        let pair = |item: Value| {
            let mut env = Env::within(each.range());
            env.assign(&each.target, item);
            cx.evaluate(old, &env).text()?.literal().zip(cx.evaluate(new, &env).text()?.literal())
        };
        let known = cx
            .evaluate(&each.iter, &Env::default())
            .into_items()
            .and_then(|it| it.into_iter().map(pair).collect::<Option<Vec<_>>>());
        let is_exact = match known {
            Some(names) => is_exact(cx, &names, None)?,
            None => cx.targets(since::RENAMES_IN_ORDER) && is_mapping.is_some(),
        };
        let mapping = match is_mapping {
            Some(it)
                if filter.is_empty()
                    && target.trim_matches(['(', ')']) == format!("{old_text}, {new_text}")
                    && cx.constant(it.receiver).is_some_and(Expr::is_dict_expr) =>
            {
                cx.source(it.receiver).to_string()
            }
            _ => format!("{{{old_text}: {new_text} for {target} in {items}{filter}}}"),
        };
        (format!("withColumnsRenamed({mapping})"), (!is_exact).then_some(RISK))
    };
    let range = each.range().cover(cx.logical_line(old.start()));
    let draft = format!(
        "{}{frame} = {frame}.{rewritten}",
        cx.loose_comments(range, &[each.iter.range(), new.range()])
    );
    let fix = Fix { relies_on_target: !is_every_column, ..cx.redraft(range, draft).into() }
        .risking_all(risk);
    Ok(fix.risking_all(
        (!call.receiver.is_name_expr()).then(|| {
            format!("assumes that nothing reads or reacts to `{frame}` until the loop ends")
        }),
    ))
}

/// Whether a new name ignores the old one's case, and would not change if it were renamed again.
fn settles(cx: &Context, new: &Expr, variable: &str) -> bool {
    let calls = unwind(new).map_while(MethodCall::of).collect_vec();
    let swaps = calls
        .iter()
        .filter(|it| it.name == "replace")
        .map(|it| it.arguments.args.iter().map(string).collect_tuple());
    let Some(swaps) = swaps
        .map(|it| it.and_then(|(from, to): (Option<_>, Option<_>)| from.zip(to)))
        .collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    let strips = calls.iter().any(|it| it.name == "strip");
    let is_final = |(from, to): &(&str, &str)| {
        from.len() == 1
            && !from.contains(char::is_alphabetic)
            && matches!(*to, "_" | "")
            && !(strips && to.is_empty() && !swaps.iter().any(|(it, _)| *it == " "))
            && swaps.iter().all(|(it, _)| it != to)
    };
    calls.last().is_some_and(|it| cx.source(it.receiver) == variable)
        && calls.iter().any(|it| it.name == "lower")
        && calls.iter().all(|it| {
            it.name == "replace"
                || matches!(it.name.as_str(), "lower" | "strip") && it.arguments.is_empty()
        })
        && swaps.iter().all(is_final)
}
