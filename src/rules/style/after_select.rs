//! `rename-after-select` and `cast-after-select`: steps that belong in the `select` before them.

use ruff_python_ast::Expr;

use crate::edit::{Attempt, Draft, Edit, require};
use crate::plan::SparkCall;

use crate::rules::{Context, Findings};

use crate::spark::{ColumnName, column, frame};
use crate::syntax::has_unpacking;

/// A step that changes one column of a `select`.
struct Change<'a> {
    step: SparkCall<'a>,
    old: ColumnName,
    /// The expression for the column's name afterwards.
    new: &'a Expr,
    cast: Option<SparkCall<'a>>,
}

pub fn renames<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    check(cx, out, "rename the column with `alias` in the `select` before it", |step| {
        let (old, new) = step.renamed()?;
        Some(Change { step, old: cx.plan.name_in(old)?, new, cast: None })
    });
}

pub fn casts<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    check(cx, out, "cast the column in the `select` before it", |step| {
        let (new, value) = step.written()?;
        let cast =
            cx.plan.call_to(column::CAST, value).filter(|cast| cast.receiver.is_call_expr())?;
        let old = cx.plan.name_in(new)?;
        (cx.plan.column_name(cast.receiver)? == old).then_some(Change {
            step,
            old,
            new,
            cast: Some(cast),
        })
    });
}

fn check<'a>(
    cx: Context<'a>,
    out: &mut Findings<'a>,
    message: &str,
    change: impl Fn(SparkCall<'a>) -> Option<Change<'a>>,
) {
    for select in cx.plan.calls_to(frame::SELECT).filter(|it| !has_unpacking(it.arguments)) {
        let steps =
            std::iter::successors(cx.plan.next_call(select.expr), |it| cx.plan.next_call(it.expr));
        let items = match &select.arguments.args[..] {
            [Expr::List(list)] => &list.elts[..],
            items => items,
        };
        // Steps that follow one another fold in one pass, as long as each has a column of its own.
        let mut touched: Vec<ColumnName> = Vec::new();
        for change in steps.map_while(&change) {
            let (Some(new), Some(item)) =
                (cx.plan.name_in(change.new), item_named(cx, items, &change.old))
            else {
                break;
            };
            let names = [change.old.clone(), new.clone()];
            if names.iter().any(|it| touched.contains(it)) {
                break;
            }
            touched.extend(names);
            out.propose(change.step.own_range(), message, move |fix| {
                fold(cx, fix, item, &change, &new)
            });
        }
    }
}

/// The one item that gives the column `name`, if every item's name is known.
fn item_named<'a>(cx: Context<'a>, items: &'a [Expr], name: &ColumnName) -> Option<&'a Expr> {
    let names: Vec<_> = items.iter().map(|it| cx.plan.output_name(it)).collect::<Option<_>>()?;
    let mut matching = items.iter().zip(names).filter(|(_, it)| it == name);
    matching
        .next()
        .filter(|_| matching.next().is_none() && !name.needs_quoting())
        .map(|(item, _)| item)
        .filter(|item| shows_its_name(cx, item))
}

/// An alias in a variable, a helper or SQL text cannot be edited here.
fn shows_its_name<'a>(cx: Context<'a>, item: &'a Expr) -> bool {
    let lowered = cx.plan.item(item);
    lowered.method() != Some(column::ALIAS) || cx.plan.method(item) == Some(column::ALIAS)
}

fn fold<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    item: &'a Expr,
    change: &Change<'a>,
    new: &ColumnName,
) -> Attempt {
    let alias = cx.plan.spark_call(item).filter(|it| it.method == column::ALIAS);
    let value = alias.map_or(item, |it| it.receiver);
    let removal = cx.edit.remove_call(change.step)?;
    let cast =
        change.cast.map(|it| format!(".{}", cx.tree.quote(it.own_range()))).unwrap_or_default();
    if let Some(alias) = alias {
        require(alias.arguments.keywords.is_empty(), "its alias carries metadata")?;
        let end = cx.tree.outer_range(value).end();
        let edits = [
            Edit::insert(end, cast),
            Edit::replace(&alias.arguments.args[0], cx.tree.quote(change.new).to_string()),
            removal,
        ];
        fix.extend(edits);
        return Ok(());
    }
    let column = fix.as_column(item)?;
    let keeps_name = change.cast.is_some()
        && cx.plan.named_column(item).is_some_and(|own| own.as_str() == new.as_str())
        && !item.is_attribute_expr()
        && !item.is_subscript_expr();
    let alias = if keeps_name {
        String::new()
    } else {
        format!(".{}", fix.call(column::ALIAS, cx.tree.quote(change.new))?)
    };
    fix.extend([Edit::replace(item, format!("{column}{cast}{alias}")), removal]);
    Ok(())
}
