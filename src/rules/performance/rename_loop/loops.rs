//! A loop of renames as one call.

use ruff_python_ast::OperatorPrecedence as Binds;
use ruff_python_ast::{Stmt, StmtFor};
use ruff_text_size::Ranged;

use crate::edit::{Attempt, Draft, require};
use crate::plan::{Listing, SparkCall};
use crate::python::Value;
use crate::rules::Context;
use crate::spark::{frame, since};
use crate::syntax::{MethodCall, id, same};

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

    require(
        matches!(body, [only] if id(only) == id(cx.tree.statement(id(old))))
            && each.orelse.is_empty()
            && !each.is_async,
        "the loop does other work too",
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
        fix.call(frame::TO_DF, format!("*[{new_text} for {target} in {items}]"))?
    } else {
        let method = fix.method(frame::WITH_COLUMNS_RENAMED)?;
        fix.note_target(since::RENAMES_IN_ORDER);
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

    Ok(())
}
