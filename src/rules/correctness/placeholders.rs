//! `sentinel-placeholder` and `untyped-null`: whole columns that stand for "no value".

use std::cell::LazyCell;

use itertools::Itertools;
use ruff_text_size::Ranged;
use rustc_hash::FxHashSet;

use crate::edit::{Edit, Fix};
use crate::rules::Context;
use crate::spark::{Ty, Work};
use crate::syntax::{id, string};

pub fn sentinels(cx: &Context) {
    let is_sentinel =
        |text: &str| matches!(&*text.to_lowercase(), "" | "na" | "n/a" | "unknown" | "null");
    // Beside other labels of its column, `"null"` is a label too.
    let place = |key| (cx.scopes.scope_of(id(key)), cx.source(key));
    let is_label =
        |column| cx.literal_in(column).and_then(string).is_some_and(|it| !is_sentinel(it));
    let labelled = LazyCell::new(|| {
        cx.named_columns()
            .filter(|(_, it)| is_label(it))
            .map(|(key, _)| place(key))
            .collect::<FxHashSet<_>>()
    });
    for (key, column) in cx.named_columns() {
        let Some(value) = cx.literal_in(column) else { continue };
        let is_text = string(value).is_some_and(is_sentinel);
        // A key is meant to count as a value.
        let is_key = || {
            let next = cx.consumer(column).and_then(|it| cx.next_call(it.expr));
            next.is_some_and(|it| {
                it.member.work == Work::Group
                    && it.arguments.args.iter().any(|it| cx.mentions_column(it, key))
            })
        };
        // With no rows, the value only gives the column its type.
        let is_empty = || cx.source(cx.statement(id(column))).contains(".limit(0)");
        if (is_text || matches!(cx.source(value), "0" | "0.0" | "-1") && cx.option("numbers"))
            && !is_empty()
            && !is_key()
            && !labelled.contains(&place(key))
        {
            let cast =
                format!("cast({})", cx.style().quoted(&cx.data_type(value).unwrap_or_default()));
            let fix = Fix::new([Edit::replace(value, "None"), cx.append_call(column, &cast)]);
            let message = format!(
                "a column of `{}` counts, joins and sorts as a real value; use a typed null",
                cx.source(value)
            );
            cx.propose(column, message, Ok(fix.risking("turns the placeholder into null")));
        }
    }
}

pub fn untyped_nulls(cx: &Context) {
    let is_null = |it| cx.literal_in(it).is_some_and(|it| it.is_none_literal_expr());
    let by_name = LazyCell::new(|| {
        cx.named_columns().map(|(key, it)| (cx.string_value(key), it)).into_group_map()
    });
    for (key, column) in cx.named_columns().filter(|(_, it)| is_null(it)) {
        // Code that fills in whatever columns are missing cannot know their types.
        let name = cx.string_value(key);
        if name.is_none() {
            continue;
        }
        let namesakes = &by_name[&name];
        let casts_it = |it| {
            cx.spark_call(it)
                .is_some_and(|it| it.is(Ty::Column, "cast") && cx.column_name(it.receiver) == name)
        };
        // A seed that later steps build on, and a field of a struct, get their type elsewhere.
        let is_seed = namesakes.iter().any(|it| {
            it.start() > column.end()
                && cx
                    .reads(it, &Default::default())
                    .columns
                    .iter()
                    .any(|(it, _)| it.literal() == name)
        });
        let is_field = cx.outer_columns(column).any(|it| cx.is_struct(it));
        if namesakes.iter().copied().any(casts_it) || is_seed || is_field {
            continue;
        }
        let fix = match namesakes.iter().filter_map(|it| cx.data_type(it)).all_equal_value() {
            Ok(ty) => {
                Ok(Fix::from(cx.append_call(column, &format!("cast({})", cx.style().quoted(&ty))))
                    .risking(format!("changes the column's type from void to {ty}")))
            }
            Err(_) => Err("the file does not show the column's type".into()),
        };
        cx.propose(
            column,
            "a null with no cast has type void, which CSV and ORC cannot store; cast it",
            fix,
        );
    }
}
