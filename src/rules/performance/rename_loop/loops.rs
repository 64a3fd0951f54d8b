//! A loop of renames as one call.

use itertools::Itertools;
use ruff_python_ast::OperatorPrecedence as Binds;
use ruff_python_ast::{Expr, Stmt, StmtFor};
use ruff_text_size::Ranged;

use super::{RISK, is_exact, renames_in_order};
use crate::edit::{Attempt, Draft, require};
use crate::plan::{Listing, SparkCall};
use crate::python::{Env, Value};
use crate::rules::Context;
use crate::spark::frame;
use crate::syntax::{MethodCall, id, same, string, unwind};

pub fn fix<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    each: &'a StmtFor,
    call: SparkCall<'a>,
) -> Attempt {
    let (old, new) = call.renamed().ok_or("its arguments are unpacked")?;
    let (body, filter) = match &each.body[..] {
        [Stmt::If(it)] if it.elif_else_clauses.is_empty() => {
            (&it.body[..], format!(" if {}", cx.edit.operand(&it.test, Binds::Or)))
        }
        body => (body, String::new()),
    };
    let is_watched = !cx.tree.exprs_in(each).all(|it| cx.sema.is_pure_call(it))
        && cx.sema.scopes.symbol(call.receiver).is_some_and(|it| cx.sema.is_captured(it));
    require(
        matches!(body, [only] if id(only) == id(cx.tree.statement(id(old))))
            && each.orelse.is_empty()
            && !each.is_async,
        "the loop does other work too",
    )?;
    require(
        !cx.sema.is_in_class_body(id(each))
            && cx.sema.guarded_range(id(each)).is_none()
            && !is_watched,
        "other code could see the frame half renamed",
    )?;
    require(
        cx.sema.fits_comprehension(each),
        "its variable is read afterwards, or its body needs the function's scope",
    )?;
    cx.edit.own_line(cx.tree.statement(id(each)))?;

    let (frame, target, items) = (
        cx.tree.quote(call.receiver),
        cx.tree.quote(&*each.target),
        cx.edit.operand(&each.iter, Binds::Or),
    );
    let (old_text, new_text) = (cx.tree.quote(old), cx.tree.quote(new));
    let is_every_column = filter.is_empty()
        && same(old, &each.target)
        && matches!(cx.plan.schema_listing(&each.iter), Some((own, Listing::Names)) if same(own, call.receiver));
    let pair = each.target.as_tuple_expr().map_or(&[][..], |names| &names.elts);
    let mapping = MethodCall::of(&each.iter).filter(|view| {
        view.name == "items"
            && view.arguments.is_empty()
            && pair.first().is_some_and(|key| same(key, old))
    });
    let rewritten = if is_every_column {
        fix.risk_unless(
            settles(new, &each.target),
            "assumes that no new name equals an old one that comes later, in any letter case",
        );
        fix.call(frame::TO_DF, format!("*[{new_text} for {target} in {items}]"))?
    } else {
        let method = fix.method(frame::WITH_COLUMNS_RENAMED)?;
        let names = |item: Value| {
            let mut env = Env::within(each.range(), 0);
            env.assign(&each.target, item);
            let name = |given| cx.sema.evaluate(given, &env).text()?.column_name();
            name(old).zip(name(new))
        };
        let known = cx
            .sema
            .value(&each.iter)
            .into_items()
            .and_then(|items| items.into_iter().map(names).collect::<Option<Vec<_>>>());
        let is_exact = match known {
            Some(names) => is_exact(fix, &names, None)?,
            None => mapping.is_some() && renames_in_order(fix),
        };
        fix.risk_unless(is_exact, RISK);
        let is_whole = filter.is_empty() && matches!(pair, [_, value] if same(value, new));
        match mapping
            .filter(|view| is_whole && matches!(cx.sema.value(view.receiver), Value::Mapping(_)))
        {
            Some(view) => format!("{method}({})", cx.tree.quote(view.receiver)),
            None => format!("{method}({{{old_text}: {new_text} for {target} in {items}{filter}}})"),
        }
    };
    let range = each.range().cover(cx.tree.logical_line(old.start()));
    let comments = cx.edit.loose_comments(range, &[each.iter.range(), new.range()]);
    fix.add(cx.edit.redraft(range, format!("{comments}{frame} = {frame}.{rewritten}")));
    fix.risk_unless(
        call.receiver.is_name_expr(),
        format!("assumes that nothing reads or reacts to `{frame}` until the loop ends"),
    );
    Ok(())
}

/// Whether a new name ignores the old one's case, and would not change if it were renamed again.
fn settles(new: &Expr, variable: &Expr) -> bool {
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
    calls.last().is_some_and(|it| same(it.receiver, variable))
        && calls.iter().any(|it| it.name == "lower")
        && calls.iter().all(|it| {
            it.name == "replace"
                || matches!(it.name.as_str(), "lower" | "strip") && it.arguments.is_empty()
        })
        && swaps.iter().all(is_final)
}
