//! `rename-after-select` and `cast-after-select`: steps that belong in the `select` before them.

use ruff_python_ast::Expr;
use ruff_text_size::{Ranged, TextRange, TextSize};

use crate::edit::{Attempt, Edit, Fix, require};
use crate::rules::Context;
use crate::semantic::{Env, SparkCall, Text};
use crate::source::words;
use crate::spark::{Ty, folded, same_column};
use crate::syntax::{has_unpacking, id};

/// A step that changes one column of a `select`.
struct Change<'a> {
    step: SparkCall<'a>,
    old: String,
    /// The expression for the column's name afterwards.
    new: &'a Expr,
    cast: Option<SparkCall<'a>>,
}

pub fn renames(cx: &Context) {
    check(cx, "rename the column with `alias` in the `select` before it", |step| {
        let (old, new) = step.argument("existing").zip(step.argument("new"))?;
        Some(Change { step, old: cx.string_value(old)?, new, cast: None })
    });
}

pub fn casts(cx: &Context) {
    check(cx, "cast the column in the `select` before it", |step| {
        let (new, cast) = (step.argument("colName")?, cx.spark_call(step.argument("col")?)?);
        let old = cx
            .string_value(new)
            .filter(|_| cast.is(Ty::Column, "cast") && cx.function_call(cast.receiver).is_some())?;
        (cx.column_name(cast.receiver)? == old).then_some(Change {
            step,
            old,
            new,
            cast: Some(cast),
        })
    });
}

fn check<'a>(
    cx: &Context<'a>,
    message: &str,
    change: impl Fn(SparkCall<'a>) -> Option<Change<'a>>,
) {
    for select in cx.calls_to(Ty::DataFrame, "select").filter(|it| !has_unpacking(it.arguments)) {
        let steps = std::iter::successors(cx.next_call(select.expr), |it| cx.next_call(it.expr));
        let items = match &select.arguments.args[..] {
            [Expr::List(list)] => &list.elts[..],
            items => items,
        };
        // Steps that follow one another fold in one pass, as long as each has a column of its own.
        let mut touched: Vec<String> = Vec::new();
        for change in steps.map_while(&change) {
            let (Some(new), Some(item)) =
                (cx.string_value(change.new), item_named(cx, items, &change.old))
            else {
                break;
            };
            let names = [folded(&change.old), folded(&new)];
            if names.iter().any(|it| touched.contains(it)) {
                break;
            }
            touched.extend(names);
            cx.propose(change.step.own_range(), message, fix(cx, items, item, &change, &new));
        }
    }
}

/// The one item that gives the column `name`, if every item's name is known.
fn item_named<'a>(cx: &Context<'a>, items: &'a [Expr], name: &str) -> Option<&'a Expr> {
    let names: Vec<_> = items.iter().map(|it| cx.output_name(it)).collect::<Option<_>>()?;
    let mut matching = items.iter().zip(names).filter(|(_, it)| same_column(it, name));
    matching
        .next()
        .filter(|_| matching.next().is_none() && !name.contains(['.', '`']))
        .map(|(it, _)| it)
}

fn fix<'a>(
    cx: &Context<'a>,
    items: &'a [Expr],
    item: &'a Expr,
    change: &Change<'a>,
    new: &str,
) -> Attempt {
    let alias = cx.spark_call(item).filter(|it| it.is(Ty::Column, "alias"));
    // A later item can read an alias of the same `select`, but never a changed input column.
    let aliases: Vec<Text> = alias
        .map(|_| change.old.as_str())
        .into_iter()
        .chain(change.cast.is_none().then_some(new))
        .map(Text::from)
        .collect();
    let mut later = items
        .iter()
        .filter(|it| id(*it) > id(item) && !it.is_string_literal_expr())
        .map(|it| cx.reads(it, &Env::default()));
    require(
        aliases.is_empty()
            || later
                .all(|it| it.opaque.is_empty() && !aliases.iter().any(|name| it.may_read(name))),
        "a later item of the `select` may read that name",
    )?;
    let is_renamed_again = |it: &Expr| {
        id(it) != id(item) && crate::syntax::string(it).is_some_and(|it| same_column(it, new))
    };
    require(
        !items.iter().any(is_renamed_again),
        "the `select` already has a column of the new name",
    )?;
    require(
        cx.comments_in(change.step.own_range()).is_empty()
            && cx.is_pure(change.step.arguments.args.last().unwrap_or(change.new)),
        "its arguments cannot move",
    )?;

    // A later filter or sort can still reach an alias that was renamed away.
    let scope_end = cx.enclosing_function(id(item)).map_or(TextSize::of(cx.text), Ranged::end);
    let mut later_words =
        words(cx.source(TextRange::new(change.step.expr.end(), scope_end))).take(5000);
    require(
        alias.is_none()
            || change.cast.is_some()
            || !later_words.any(|it| same_column(it, &change.old)),
        "later code may read the old name",
    )?;

    let value = alias.map_or(item, |it| it.receiver);
    let reads = cx.reads(value, &Env::default());
    let may_generate =
        reads.barrier.is_some() || reads.opaque.iter().any(|it| id(*it) == id(value));
    require(
        change.cast.is_none() || !may_generate,
        "a generator cannot be cast in the same `select`",
    )?;
    let removal = cx.remove_call(change.step.call)?;
    let cast = change.cast.map(|it| format!(".{}", cx.source(it.own_range()))).unwrap_or_default();
    if let Some(alias) = alias {
        require(alias.arguments.keywords.is_empty(), "its alias carries metadata")?;
        let end = cx.outer_range(value).end();
        let edits = [
            Edit::insert(end, cast),
            Edit::replace(&alias.arguments.args[0], cx.source(change.new)),
            removal,
        ];
        return Ok(Fix::new(edits));
    }
    let (column, import) = cx.as_column(item)?;
    let keeps_name = change.cast.is_some()
        && cx.named_column(item).as_deref() == Some(new)
        && !item.is_attribute_expr()
        && !item.is_subscript_expr();
    let alias =
        if keeps_name { String::new() } else { format!(".alias({})", cx.source(change.new)) };
    Ok(Fix::new([Edit::replace(item.range(), format!("{column}{cast}{alias}")), removal])
        .with(import))
}
