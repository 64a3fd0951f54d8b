use ruff_python_ast::Expr;
use ruff_text_size::Ranged;

use crate::edit::{Attempt, Edit, Fix, require};
use crate::rewrite::wording::{column_words, plural, subject, telling};
use crate::rules::Context;
use crate::semantic::SparkCall;
use crate::spark::{Class, Ty};
use crate::syntax::{has_unpacking, id};

pub fn check(cx: &Context) {
    let limit: usize = cx.option("max-functions");
    for item in cx.calls_to(Ty::DataFrame, "select").flat_map(|select| &select.arguments.args) {
        let Some(alias) = cx.spark_call(item).filter(|it| {
            it.is(Ty::Column, "alias") && it.arguments.len() == 1 && it.arguments.args.len() == 1
        }) else {
            continue;
        };
        let depth = nesting(cx, alias.receiver);
        if depth > limit {
            let message = format!(
                "{depth} nested functions hide what this `select` returns; compute the column above it"
            );
            cx.propose(item, message, fix(cx, alias));
        }
    }
}

/// The most functions that any one column passes through.
fn nesting<'a>(cx: &Context<'a>, expr: &'a Expr) -> usize {
    let is_counted = cx.function_call(expr).is_some_and(|(it, arguments)| {
        !arguments.is_empty()
            && !it.is_col()
            && it.class != Class::Generator
            && !matches!(it.name, "lit" | "struct" | "array")
    });
    let parts = cx.children(id(expr)).filter_map(|it| it.expr());
    usize::from(is_counted) + parts.map(|it| nesting(cx, it)).max().unwrap_or(0)
}

fn fix<'a>(cx: &Context<'a>, alias: SparkCall<'a>) -> Attempt {
    // What multiplies the rows stays in view.
    let generator = cx.function_call(alias.receiver).filter(|(it, _)| it.class == Class::Generator);
    let arguments = generator
        .map(|(_, it)| it)
        .filter(|it| it.args.len() == 1 && it.len() == 1 && !has_unpacking(it));
    let exploded = arguments.map(|it| &it.args[0]);
    let value = exploded.unwrap_or(alias.receiver);
    require(cx.is_pure(value), "it calls code that may have an effect")?;
    let line = cx.line_to_hoist_above(value)?;
    let words = cx
        .string_value(&alias.arguments.args[0])
        .and_then(|it| column_words(&it))
        .filter(|it| it.len() > 2)
        .map(|it| match exploded {
            Some(_) if telling(&it).is_some() => plural(&it),
            Some(_) => format!("{it}_values"),
            None => it,
        });
    // On a clash, the first word of the statement's target tells it from its neighbour.
    let target = cx.target_name(id(value)).and_then(subject);
    let candidates = words.into_iter().flat_map(|it| {
        let word =
            target.as_ref().and_then(|it| it.split('_').next()).filter(|word| !it.contains(word));
        let qualified = word.filter(|_| exploded.is_some()).map(|word| format!("{word}_{it}"));
        [Some(it.clone()), qualified, Some(format!("{it}_column"))].into_iter().flatten()
    });
    let (name, claim) = cx
        .fresh(candidates, cx.scopes.scope_of(id(value)))
        .ok_or("no meaningful name is free for it")?;
    let old = arguments.map_or(alias.expr.range(), |it| it.inner_range());
    let rest = format!(".alias({})", cx.source(&alias.arguments.args[0]));
    let definition =
        format!("{}{name} = ({})\n", cx.loose_comments(old, &[value.range()]), cx.source(value));
    Ok(Fix::new([
        cx.assign_above(line, &definition),
        Edit::replace(old, if exploded.is_some() { name } else { name + &rest }),
    ])
    .with(claim))
}
