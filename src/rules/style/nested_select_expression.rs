use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_text_size::{Ranged, TextRange};

use crate::edit::{Attempt, Draft, Edit, Sharing};
use crate::naming::wording::column_words;
use crate::plan::SparkCall;
use crate::rules::{Context, Findings};
use crate::spark::{Class, column, frame, func};
use crate::syntax::{has_unpacking, id};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let limit: usize = cx.option("max-functions");
    for select in cx.plan.calls_to(frame::SELECT) {
        let aliases =
            select.arguments.args.iter().filter_map(|it| cx.plan.call_to(column::ALIAS, it));
        let is_nested = |it: &SparkCall<'a>| {
            it.arguments.len() == 1
                && it.arguments.args.len() == 1
                && nesting(cx, it.receiver) > limit
        };
        let nested = aliases.filter(is_nested).collect_vec();
        if let Some(tall) = nested
            .iter()
            .find(|it| cx.tree.line_breaks(it.expr.range()) + 1 >= cx.option("min-lines"))
        {
            let message = format!(
                "{} nested functions hide what this `select` returns; compute the column above it",
                nesting(cx, tall.receiver)
            );
            out.propose(tall.expr, message, move |fix| {
                let line = cx.edit.line_to_hoist_above(select.expr)?;
                let definitions: Vec<_> =
                    nested.iter().map(|it| hoist(cx, fix, *it)).try_collect()?;
                fix.add(cx.edit.assign_above(line, &definitions.concat()));
                Ok(())
            });
            // Without a name from the author, moving the column only moves the question.
            out.minor_if(true);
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

/// Puts a variable in the column's place, and gives its definition.
fn hoist<'a>(cx: Context<'a>, fix: &mut Draft<'a>, alias: SparkCall<'a>) -> Attempt<String> {
    // What multiplies the rows stays in view.
    let generator =
        cx.sema.function_call(alias.receiver).filter(|(it, _)| it.class() == Class::Generator);
    let arguments = generator
        .map(|(_, it)| it)
        .filter(|it| it.args.len() == 1 && it.len() == 1 && !has_unpacking(it));
    let exploded = arguments.map(|it| &it.args[0]);
    let value = exploded.unwrap_or(alias.receiver);

    let scope = cx.sema.scopes.scope_of(id(value));
    let words = cx.sema.string_value(&alias.arguments.args[0]).and_then(|it| column_words(&it));
    let words = words.filter(|it| it.len() < 32 && it.starts_with(char::is_alphabetic));
    let spelled = |words: &str| cx.naming.variable(words, value.start());
    // The alias is the author's name for the column, but not for the list that is exploded into it.
    let own = words.as_deref().filter(|it| it.len() > 2 && exploded.is_none()).map(spelled);
    let name = match fix.fresh(own, scope, Sharing::default()) {
        Some(name) => name,
        None => {
            let words = format!(
                "{}_{}",
                words.as_deref().unwrap_or("new"),
                if exploded.is_some() { "values" } else { "column" }
            );
            fix.suggest(spelled(&words), scope, Sharing::default())?
        }
    };
    let old = arguments.map_or(alias.expr.range(), |it| it.inner_range());
    let rest = format!(".{}", fix.call(column::ALIAS, cx.tree.quote(&alias.arguments.args[0]))?);
    // The comments above the column describe how it is made.
    let start = alias.expr.start();
    let heading = cx.tree.comments_above(start).last().filter(|_| cx.tree.starts_line(start));
    let heading = heading.map_or(TextRange::empty(start), |it| TextRange::new(it.start(), start));
    fix.extend((!heading.is_empty()).then(|| Edit::delete(heading)));
    let definition = format!(
        "{}{}{name} = ({})\n",
        cx.edit.loose_comments(heading, &[]),
        cx.edit.loose_comments(old, &[value.range()]),
        cx.tree.quote(value)
    );
    fix.replace(old, if exploded.is_some() { name } else { name + &rest });
    Ok(definition)
}
