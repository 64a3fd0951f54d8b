//! `cartesian-join`, `subtract-as-anti-join` and `self-join-aggregate`.

use itertools::Itertools;
use ruff_python_ast::Expr;

use crate::edit::{Attempt, Draft, Edit, require};
use crate::plan::{JoinType, SparkCall};
use crate::rules::{Context, Findings};
use crate::spark::{ColumnName, Work, frame, func};
use crate::syntax::id;

pub fn subtractions<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    // A helper that compares any two frames has no keys to join on.
    let is_generic = |frame: &Expr| {
        cx.sema.enclosing_function(id(frame)).is_some_and(|it| {
            ["equal", "diff", "compare", "same"].iter().any(|word| it.name.contains(word))
        })
    };
    for call in
        cx.plan.calls.iter().filter(|it| {
            matches!(it.method, frame::SUBTRACT | frame::EXCEPT_ALL | frame::INTERSECT)
        })
    {
        // A selection is the keys already. A difference that is only counted, or the rest of a sample,
        // is about whole rows.
        if cx.plan.lineage(call.receiver).take(2).all(|it| it.member.work != Work::Select)
            && !cx.plan.is_only_inspected(call.expr)
            && !cx
                .sema
                .uses_of(call.expr)
                .into_iter()
                .flatten()
                .any(|it| cx.plan.is_only_inspected(it))
            && !is_generic(call.receiver)
            && !call
                .other()
                .is_some_and(|it| cx.plan.lineage(it).take(2).any(|it| it.method == frame::SAMPLE))
        {
            let how = if call.method == frame::INTERSECT { "left_semi" } else { "left_anti" };
            let message = format!(
                "`{}` shuffles and compares every column, by position; if keys identify the rows, join on them with `how=\"{how}\"`",
                call.name
            );
            out.propose(call.own_range(), message, move |fix| as_join(cx, fix, *call, how));
        }
    }
}

fn as_join<'a>(cx: Context<'a>, fix: &mut Draft<'a>, call: SparkCall<'a>, how: &str) -> Attempt {
    let other = call.other().ok_or("its arguments are unpacked")?;
    let columns = cx.plan.schema(call.receiver).names();
    require(
        columns.is_some() && columns == cx.plan.schema(other).names(),
        "the file does not show the keys",
    )?;
    let keys = columns.iter().flatten().map(|it| cx.quoted(it)).join(", ");
    let arguments =
        cx.edit.append_argument(call.arguments, &format!("on=[{keys}], how={}", cx.quoted(how)));
    fix.extend([Edit::replace(call.name, frame::JOIN.name()), arguments]);
    fix.risk("keeps duplicates, and no longer matches null with null");
    Ok(())
}

pub fn self_joins<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for join in cx.plan.calls_to(frame::JOIN) {
        let (Some(other), Some(on)) = (join.other(), join.argument("on")) else {
            continue;
        };
        let mut steps = cx
            .plan
            .lineage(other)
            .skip_while(|it| matches!(it.member.work, Work::Rename | Work::Tune | Work::Derive));
        let Some((aggregate, grouping)) =
            steps.next_tuple().filter(|(a, b): &(SparkCall, SparkCall)| {
                a.member.work == Work::Aggregate && b.method == frame::GROUP_BY
            })
        else {
            continue;
        };
        // Spark refuses a distinct aggregate over a window.
        let is_distinct =
            |it| matches!(cx.sema.func(it), Some(func::COUNT_DISTINCT | func::SUM_DISTINCT));
        let bindings =
            |frame: &Expr| cx.sema.reaching(frame).iter().map(|it| it.node).collect_vec();
        let is_same = !bindings(join.receiver).is_empty()
            && bindings(join.receiver) == bindings(grouping.receiver);
        let keys: Option<Vec<_>> =
            cx.plan.step(grouping).columns().iter().map(|key| key.name()?.column_name()).collect();
        let joined: Option<Vec<ColumnName>> = cx
            .plan
            .column(on)
            .flattened()
            .iter()
            .map(|key| Some(key.literal()?.as_str()?.into()))
            .collect();
        if let Some((keys, joined)) = keys.zip(joined)
            && is_same
            && keys.len() == joined.len()
            && keys.iter().all(|key| joined.contains(key))
            && matches!(cx.plan.join_type(join), Some(JoinType::Inner | JoinType::Left))
            && !cx.plan.is_only_inspected(join.expr)
            && !cx
                .tree
                .nodes_in(aggregate.arguments.range)
                .filter_map(|it| it.expr())
                .any(is_distinct)
        {
            let keys = keys.iter().map(|key| format!("\"{key}\"")).sorted().join(", ");
            let message = format!(
                "this joins a frame to its own aggregate from {}, and so computes it twice; use `.over(Window.partitionBy({keys}))`",
                cx.place_of(grouping.name)
            );
            out.report(join.own_range(), message);
        }
    }
}

pub fn cartesian<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    // Spark turns a filter straight after the join into its condition.
    let is_filtered =
        |join| cx.plan.next_call(join).is_some_and(|it| it.member.work == Work::Filter);
    cx.matches().filter(|it| !is_filtered(it.expr)).for_each(|found| out.report_match(cx, found));
}
