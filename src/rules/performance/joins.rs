//! `cartesian-join`, `subtract-as-anti-join` and `self-join-aggregate`.

use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_text_size::Ranged;

use crate::edit::{Attempt, Edit, Fix, require};
use crate::rules::Context;
use crate::semantic::{Env, SparkCall, Value};
use crate::spark::{Ty, Work};
use crate::syntax::id;

pub fn subtractions(cx: &Context) {
    // A helper that compares any two frames has no keys to join on.
    let is_generic = |frame: &Expr| {
        cx.enclosing_function(id(frame)).is_some_and(|it| {
            ["equal", "diff", "compare", "same"].iter().any(|word| it.name.contains(word))
        })
    };
    for call in cx
        .calls
        .iter()
        .filter(|it| matches!(it.member.name, "subtract" | "exceptAll" | "intersect"))
    {
        // A selection is the keys already. A difference that is only counted, or the rest of a sample,
        // is about whole rows.
        if cx.lineage(call.receiver).take(2).all(|it| it.member.work != Work::Select)
            && !cx.is_only_inspected(call.expr)
            && !cx.uses_of(call.expr).into_iter().flatten().any(|it| cx.is_only_inspected(it))
            && !is_generic(call.receiver)
            && !call
                .argument("other")
                .is_some_and(|it| cx.lineage(it).take(2).any(|it| it.name == "sample"))
        {
            let how = if call.name == "intersect" { "left_semi" } else { "left_anti" };
            let message = format!(
                "`{}` shuffles and compares every column, by position; if keys identify the rows, join on them with `how=\"{how}\"`",
                call.name
            );
            cx.propose(call.own_range(), message, as_join(cx, *call, how));
        }
    }
}

fn as_join<'a>(cx: &Context<'a>, call: SparkCall<'a>, how: &str) -> Attempt {
    let other = call.argument("other").ok_or("its arguments are unpacked")?;
    let columns = cx.columns_of(call.receiver);
    require(
        columns.is_some() && columns == cx.columns_of(other),
        "the file does not show the keys",
    )?;
    let keys = columns.iter().flatten().map(|it| cx.style().quoted(it)).join(", ");
    let arguments =
        cx.append_argument(call.arguments, &format!("on=[{keys}], how={}", cx.style().quoted(how)));
    Ok(Fix::new([Edit::replace(call.name, "join"), arguments])
        .risking("keeps duplicates, and no longer matches null with null"))
}

pub fn self_joins(cx: &Context) {
    for join in cx.calls_to(Ty::DataFrame, "join") {
        let (Some(other), Some(on)) = (join.argument("other"), join.argument("on")) else {
            continue;
        };
        let mut steps = cx
            .lineage(other)
            .skip_while(|it| matches!(it.member.work, Work::Rename | Work::Tune | Work::Derive));
        let Some((_, grouping)) = steps.next_tuple().filter(|(a, b): &(SparkCall, SparkCall)| {
            a.member.work == Work::Aggregate && b.member.name == "groupBy"
        }) else {
            continue;
        };
        let bindings = |frame: &Expr| cx.reaching(frame).iter().map(|it| it.node).collect_vec();
        let is_same = !bindings(join.receiver).is_empty()
            && bindings(join.receiver) == bindings(grouping.receiver);
        let keys = cx.items_of(grouping).and_then(|it| {
            it.iter().map(|it| cx.output_name(it)).sorted().collect::<Option<Vec<_>>>()
        });
        let joined = match cx.evaluate(on, &Env::default()) {
            Value::Items(items) => items,
            key => vec![key],
        };
        let joined: Option<Vec<_>> =
            joined.iter().map(|it| it.text()?.literal()).sorted().collect();
        if let Some(keys) = keys.filter(|it| {
            is_same
                && !cx.is_only_inspected(join.expr)
                && Some(it) == joined.as_ref()
                && matches!(cx.join_type(join).as_deref(), Some("inner" | "left"))
        }) {
            let keys = keys.iter().map(|it| format!("{it:?}")).join(", ");
            let message = format!(
                "this joins a frame to its own aggregate from {}, and so computes it twice; use `.over(Window.partitionBy({keys}))`",
                cx.program.place_of(grouping.name.start())
            );
            cx.report(join.own_range(), message);
        }
    }
}

pub fn cartesian(cx: &Context) {
    // Spark turns a filter straight after the join into its condition.
    let is_filtered = |join| cx.next_call(join).is_some_and(|it| it.member.work == Work::Filter);
    cx.matches()
        .filter(|it| !is_filtered(it.expr))
        .for_each(|found| cx.report_match(&found, false));
}
