use ruff_python_ast::Expr;
use ruff_text_size::Ranged;

use crate::edit::{Attempt, Draft, Edit, Sharing};
use crate::naming::wording::{column_words, plural, subject, telling};
use crate::plan::SparkCall;
use crate::rules::{Context, Findings};
use crate::spark::{Class, column, frame, func};
use crate::syntax::{has_unpacking, id};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let limit: usize = cx.option("max-functions");
    for item in cx.plan.calls_to(frame::SELECT).flat_map(|select| &select.arguments.args) {
        let Some(alias) = cx.plan.spark_call(item).filter(|it| {
            it.method == column::ALIAS && it.arguments.len() == 1 && it.arguments.args.len() == 1
        }) else {
            continue;
        };
        let depth = nesting(cx, alias.receiver);
        if depth > limit {
            let message = format!(
                "{depth} nested functions hide what this `select` returns; compute the column above it"
            );
            out.propose(item, message, move |fix| hoist(cx, fix, alias));
        }
    }
}

/// The most functions that any one column passes through.
fn nesting<'a>(cx: Context<'a>, expr: &'a Expr) -> usize {
    let is_counted = cx.sema.function_call(expr).is_some_and(|(it, arguments)| {
        !arguments.is_empty()
            && it.class() != Class::Generator
            && !matches!(it, func::COL | func::LIT | func::STRUCT | func::ARRAY)
    });
    let parts = cx.tree.children(id(expr)).filter_map(|it| it.expr());
    usize::from(is_counted) + parts.map(|it| nesting(cx, it)).max().unwrap_or(0)
}

fn hoist<'a>(cx: Context<'a>, fix: &mut Draft<'a>, alias: SparkCall<'a>) -> Attempt {
    // What multiplies the rows stays in view.
    let generator =
        cx.sema.function_call(alias.receiver).filter(|(it, _)| it.class() == Class::Generator);
    let arguments = generator
        .map(|(_, it)| it)
        .filter(|it| it.args.len() == 1 && it.len() == 1 && !has_unpacking(it));
    let exploded = arguments.map(|it| &it.args[0]);
    let value = exploded.unwrap_or(alias.receiver);

    let line = cx.edit.line_to_hoist_above(value)?;
    let words = cx
        .sema
        .string_value(&alias.arguments.args[0])
        .and_then(|it| column_words(&it))
        .filter(|it| it.len() > 2)
        .map(|it| match exploded {
            Some(_) if telling(&it).is_some() => plural(&it),
            Some(_) => format!("{it}_values"),
            None => it,
        });
    // On a clash, the first word of the statement's target tells it from its neighbour.
    let target = cx.naming.target_name(id(value)).and_then(subject);
    let candidates = words.into_iter().flat_map(|it| {
        let word =
            target.as_ref().and_then(|it| it.split('_').next()).filter(|word| !it.contains(word));
        let qualified = word.filter(|_| exploded.is_some()).map(|word| format!("{word}_{it}"));
        [Some(it.clone()), qualified, Some(format!("{it}_column"))].into_iter().flatten()
    });
    let name = fix
        .fresh(candidates, cx.sema.scopes.scope_of(id(value)), Sharing::default())
        .ok_or("no meaningful name is free for it")?;
    let old = arguments.map_or(alias.expr.range(), |it| it.inner_range());
    let rest = format!(".{}", fix.call(column::ALIAS, cx.tree.quote(&alias.arguments.args[0]))?);
    let definition = format!(
        "{}{name} = ({})\n",
        cx.edit.loose_comments(old, &[value.range()]),
        cx.tree.quote(value)
    );
    fix.extend([
        cx.edit.assign_above(line, &definition),
        Edit::replace(old, if exploded.is_some() { name } else { name + &rest }),
    ]);
    Ok(())
}
