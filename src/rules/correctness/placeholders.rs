//! `sentinel-placeholder` and `untyped-null`: whole columns that stand for "no value".

use std::cell::LazyCell;

use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_text_size::Ranged;
use rustc_hash::FxHashSet;

use crate::python::Value;
use crate::rules::{Context, Findings};
use crate::spark::{DataType, Work, column, frame};
use crate::syntax::{id, number, string};

pub fn sentinels<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let is_sentinel =
        |text: &str| matches!(&*text.to_lowercase(), "" | "na" | "n/a" | "unknown" | "null");
    // Beside other labels of its column, `"null"` is a label too.
    let place = |key| (cx.sema.scopes.scope_of(id(key)), cx.plan.item(key));
    let is_label =
        |column| cx.plan.literal_in(column).and_then(string).is_some_and(|text| !is_sentinel(text));
    let labelled = LazyCell::new(|| {
        let labels = cx.plan.named_columns().filter(|(_, column)| is_label(column));
        labels.map(|(key, _)| place(key)).collect::<FxHashSet<_>>()
    });
    for (key, column) in cx.plan.named_columns() {
        let Some(value) = cx.plan.literal_in(column) else { continue };
        let is_number = || {
            number(value).is_some()
                && matches!(cx.sema.value(value), Value::Int(0 | -1) | Value::Float(0))
        };
        if !(string(value).is_some_and(is_sentinel) || is_number() && cx.option("numbers")) {
            continue;
        }
        // A key is meant to count as a value.
        let next = cx.plan.consumer(column).and_then(|step| cx.plan.next_call(step.expr));
        let is_key = next.is_some_and(|next| {
            next.member.work == Work::Group
                && next.arguments.args.iter().any(|item| cx.plan.mentions_column(item, key))
        });
        // With no rows, the value only gives the column its type.
        let parts = cx.tree.exprs_in(cx.tree.statement(id(column)));
        let mut limits =
            parts.filter_map(|part| cx.plan.call_to(frame::LIMIT, part)?.arguments.args.first());
        if is_key
            || limits.any(|rows| cx.sema.value(rows) == Value::Int(0))
            || labelled.contains(&place(key))
        {
            continue;
        }
        let message = format!(
            "a column of `{}` counts, joins and sorts as a real value; use a typed null",
            cx.tree.quote(value)
        );
        out.propose(column, message, move |fix| {
            fix.risk("turns the placeholder into null");
            fix.replace(value, "None");
            fix.append_call(
                column,
                column::CAST,
                cx.quoted(cx.plan.data_type(value).unwrap_or_default()),
            )
        });
    }
}

pub fn untyped_nulls<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let is_null = |column| cx.plan.literal_in(column).is_some_and(Expr::is_none_literal_expr);
    let by_name = LazyCell::new(|| {
        cx.plan.named_columns().map(|(key, column)| (cx.plan.name_in(key), column)).into_group_map()
    });
    for (key, column) in cx.plan.named_columns().filter(|(_, column)| is_null(column)) {
        // Code that fills in whatever columns are missing cannot know their types.
        let Some(name) = cx.plan.name_in(key) else { continue };
        let namesakes = &by_name[&Some(name.clone())];
        let reads_it = |other: &'a Expr| {
            cx.plan
                .reads(other)
                .columns
                .iter()
                .any(|read| read.name.is_same_column(&(&name).into()))
        };
        let casts_it = |other: &&'a Expr| {
            cx.plan
                .call_to(column::CAST, other)
                .is_some_and(|cast| cx.plan.column_name(cast.receiver).as_ref() == Some(&name))
        };
        // A seed that later steps build on, and a field of a struct, get their type elsewhere.
        let is_seed = namesakes.iter().any(|other| other.start() > column.end() && reads_it(other));
        let is_field = cx.plan.outer_columns(column).any(|outer| cx.plan.is_struct(outer));
        let is_unioned = || {
            let step = cx.plan.consumer(column);
            let later = step.and_then(|it| {
                cx.plan.steps_after(it.expr, |call| call.member.work != Work::Union)
            });
            // A frame that leaves the view is taken to meet the unions that the file has.
            later
                .unwrap_or_else(|| cx.plan.calls.clone())
                .iter()
                .any(|it| it.member.work == Work::Union)
        };
        if namesakes.iter().any(casts_it) || is_seed || is_field || is_unioned() {
            continue;
        }
        let types = namesakes.iter().filter_map(|other| cx.plan.data_type(other));
        let shown = types.filter(|own| *own != DataType::Null).all_equal_value().ok();
        let message = "a null with no cast has type void, which CSV and ORC cannot store; cast it";
        out.propose(column, message, move |fix| {
            let data_type = shown.as_ref().ok_or("the file does not show the column's type")?;
            fix.risk(format!("changes the column's type from void to {data_type}"));
            fix.append_call(column, column::CAST, cx.quoted(data_type))
        });
    }
}
