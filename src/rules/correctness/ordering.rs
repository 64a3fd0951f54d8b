//! Rules about code that relies on an order that Spark does not keep.

use itertools::Itertools;
use ruff_python_ast::Expr;

use crate::naming::wording::words;
use crate::pattern::Match;
use crate::plan::SparkCall;
use crate::rules::{Context, Findings};
use crate::spark::{Kind, Work, column, frame, func, grouped, window};
use crate::syntax::{id, string};

/// The `orderBy` whose order a frame seems to have.
fn sort_before<'a>(cx: Context<'a>, frame: &'a Expr) -> Option<SparkCall<'a>> {
    let keeps_order = |it: &SparkCall| {
        matches!(
            it.member.work,
            Work::Filter | Work::Derive | Work::Select | Work::Rename | Work::Drop
        )
    };
    cx.plan.history(frame).find(|it| !keeps_order(it)).filter(|it| it.method == frame::ORDER_BY)
}

pub fn dedups<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for dedup in cx.plan.calls_to(frame::DROP_DUPLICATES).filter(|it| !it.arguments.is_empty()) {
        if let Some(sort) = sort_before(cx, dedup.receiver) {
            let message = format!(
                "`dropDuplicates` does not promise to keep the first row of the sort on {}; filter on `F.row_number().over(Window.partitionBy(keys).orderBy(order)) == 1`",
                cx.place_of(sort.name)
            );
            out.report(dedup.own_range(), message);
        }
    }
}

pub fn collected_lists<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for agg in cx.plan.calls_to(grouped::AGG) {
        let is_sorted_after = |part| {
            cx.plan.outer_columns(part).any(|outer| {
                matches!(cx.sema.func(outer), Some(func::SORT_ARRAY | func::ARRAY_SORT))
            })
        };
        let parts = agg.arguments.args.iter().flat_map(|item| cx.tree.exprs_in(item));
        let function = parts
            .filter(|part| !is_sorted_after(*part))
            .filter_map(|part| cx.sema.func(part))
            .find(|called| called.depends_on_order());
        let grouping =
            cx.plan.spark_call(agg.receiver).filter(|it| it.member.on == Kind::DataFrame);
        if let Some((function, sort)) = function
            .filter(|called| *called != func::ANY_VALUE)
            .zip(grouping.and_then(|it| sort_before(cx, it.receiver)))
        {
            let advice = if function.picks_an_end() {
                "use `F.min_by` or `F.max_by`"
            } else {
                "collect structs and `F.sort_array` them"
            };
            let message = format!(
                "`groupBy` does not keep the order of the sort on {}, so `{}` sees rows in any order; {advice}",
                cx.place_of(sort.name),
                function.name()
            );
            out.report(agg.name, message);
        }
    }
}

pub fn merges<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for (merge, source) in cx.plan.merges() {
        let mut parts = cx
            .plan
            .history(source)
            .flat_map(|it| &it.arguments.args)
            .flat_map(|it| cx.tree.exprs_in(it));
        if let Some(key) = parts.find_map(|it| sole_order(cx, it)) {
            let message = format!(
                "changes are reduced by `{key}` alone before this merge, so two with the same value tie, and either or both may be kept; order by a sequence number too"
            );
            out.report(merge.name, message);
        }
    }
}

/// The time column by which `expr` picks the latest row, if nothing breaks ties.
fn sole_order<'a>(cx: Context<'a>, expr: &'a Expr) -> Option<String> {
    let key = match (cx.plan.spark_call(expr), cx.sema.function_call(expr)) {
        (Some(over), _)
            if over.method == column::OVER && cx.sema.func(over.receiver)?.is_rank() =>
        {
            let steps = cx.plan.window_steps(over.window()?)?;
            let [key] =
                cx.plan.items_of(*steps.iter().find(|it| it.method == window::ORDER_BY)?)?
            else {
                return None;
            };
            key
        }
        (_, Some((func::MAX_BY, arguments))) => arguments.args.get(1)?,
        _ => return None,
    };
    let name = string(key).map(String::from).or_else(|| cx.naming.main_column(key))?;
    let is_time = |word: &String| {
        matches!(
            word.as_str(),
            "time" | "timestamp" | "ts" | "date" | "datetime" | "at" | "updated" | "modified"
        )
    };
    words(&name).iter().any(is_time).then_some(name)
}

pub fn null_picks<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    // Several columns from one window are fields of one row, which skipping nulls would mix.
    let found = cx.matches().collect_vec();
    let window = |pick: &Match<'a, 'a>| {
        pick.get("W").map(|spec| (id(cx.tree.statement(id(spec))), cx.plan.column(spec)))
    };
    let picks =
        found.iter().map(|pick| (window(pick), pick.get("C").map(|picked| cx.plan.item(picked))));
    let columns = picks.unique().counts_by(|(window, _)| window);
    for found in found.into_iter().filter(|pick| columns[&window(pick)] == 1) {
        let steps = cx
            .plan
            .consumer(found.expr)
            .into_iter()
            .flat_map(|step| cx.plan.lineage(step.receiver));
        let mut tests =
            steps.filter_map(|step| cx.plan.call_to(column::IS_NOT_NULL, step.condition()?));
        let has_no_nulls = tests.any(|test| {
            found.get("C").is_some_and(|picked| cx.plan.mentions_column(test.receiver, picked))
        });
        if !has_no_nulls
            && !cx.plan.spark_call(found.expr).is_some_and(|over| cx.plan.picks_by_position(over))
        {
            out.report_match(cx, found);
        }
    }
}
