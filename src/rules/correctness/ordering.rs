//! Rules about code that relies on an order that Spark does not keep.

use itertools::Itertools;
use ruff_python_ast::{Expr, NodeKind};
use ruff_text_size::Ranged;

use crate::pattern::Match;
use crate::rules::Context;
use crate::semantic::SparkCall;
use crate::spark::{Ty, Work};
use crate::syntax::{MethodCall, id};

/// The `orderBy` whose order a frame seems to have.
fn sort_before<'a>(cx: &Context<'a>, frame: &'a Expr) -> Option<SparkCall<'a>> {
    let keeps_order = |it: &SparkCall| {
        matches!(
            it.member.work,
            Work::Filter | Work::Derive | Work::Select | Work::Rename | Work::Drop
        )
    };
    cx.history(frame).find(|it| !keeps_order(it)).filter(|it| it.member.name == "orderBy")
}

pub fn dedups(cx: &Context) {
    for dedup in cx.calls_to(Ty::DataFrame, "dropDuplicates").filter(|it| !it.arguments.is_empty())
    {
        if let Some(sort) = sort_before(cx, dedup.receiver) {
            let message = format!(
                "`dropDuplicates` does not promise to keep the first row of the sort on {}; filter on `F.row_number().over(Window.partitionBy(keys).orderBy(order)) == 1`",
                cx.program.place_of(sort.name.start())
            );
            cx.report(dedup.own_range(), message);
        }
    }
}

pub fn collected_lists(cx: &Context) {
    for agg in cx.calls_to(Ty::Grouped, "agg") {
        let needs_order = |it| cx.function_call(it).filter(|(it, _)| it.depends_on_order());
        let is_sorted_after = |it| {
            cx.outer_columns(it)
                .any(|it| cx.function_call(it).is_some_and(|(it, _)| it.name.contains("sort")))
        };
        let function = agg
            .arguments
            .args
            .iter()
            .flat_map(|it| cx.exprs_in(it))
            .filter(|it| !is_sorted_after(*it))
            .find_map(needs_order);
        let grouping = cx.spark_call(agg.receiver).filter(|it| it.member.on == Ty::DataFrame);
        if let Some(((function, _), sort)) = function
            .filter(|(it, _)| it.name != "any_value")
            .zip(grouping.and_then(|it| sort_before(cx, it.receiver)))
        {
            let advice = if function.name.starts_with("first") || function.name.starts_with("last")
            {
                "use `F.min_by` or `F.max_by`"
            } else {
                "collect structs and `F.sort_array` them"
            };
            let message = format!(
                "`groupBy` does not keep the order of the sort on {}, so `{}` sees rows in any order; {advice}",
                cx.program.place_of(sort.name.start()),
                function.name
            );
            cx.report(agg.name, message);
        }
    }
}

pub fn merges(cx: &Context) {
    if !cx.text.contains("whenMatched") {
        return;
    }
    let merges =
        cx.nodes_of(NodeKind::ExprCall).filter_map(|it| MethodCall::of(it.expr()?)).filter(|it| {
            it.name == "merge" && cx.source(cx.chain_end(it.expr)).contains("whenMatched")
        });
    for merge in merges {
        let Some(source) = merge.arguments.find_argument_value("source", 0) else { continue };
        let mut parts =
            cx.history(source).flat_map(|it| &it.arguments.args).flat_map(|it| cx.exprs_in(it));
        if let Some(key) = parts.find_map(|it| sole_order(cx, it)) {
            let message = format!(
                "changes are reduced by `{key}` alone before this merge, so two with the same value tie, and either or both may be kept; order by a sequence number too"
            );
            cx.report(merge.name, message);
        }
    }
}

/// The time column by which `expr` picks the latest row, if nothing breaks ties.
fn sole_order<'a>(cx: &Context<'a>, expr: &'a Expr) -> Option<String> {
    let key = match (cx.spark_call(expr), cx.function_call(expr)) {
        (Some(over), _) if over.name == "over" && cx.function_call(over.receiver)?.0.is_rank() => {
            let steps = cx.window_steps(over.argument("window")?)?;
            let [key] = cx.items_of(*steps.iter().find(|it| it.name == "orderBy")?)? else {
                return None;
            };
            key
        }
        (_, Some((function, arguments))) if function.name == "max_by" => arguments.args.get(1)?,
        _ => return None,
    };
    let name = crate::syntax::string(key).map(String::from).or_else(|| cx.main_column(key))?;
    let is_time = |word: &String| {
        matches!(
            word.as_str(),
            "time" | "timestamp" | "ts" | "date" | "datetime" | "at" | "updated" | "modified"
        )
    };
    crate::rewrite::wording::words(&name).iter().any(is_time).then_some(name)
}

pub fn null_picks(cx: &Context) {
    // Several columns from one window are fields of one row, which skipping nulls would mix.
    let found: Vec<_> = cx.matches().collect();
    let window = |it: &Match| it.get("W").map(|it| (cx.statement(id(it)).start(), cx.source(it)));
    let picks = found.iter().map(|it| (window(it), it.get("C").map(|it| cx.source(it))));
    let columns = picks.unique().counts_by(|(window, _)| window);
    for found in found.iter().filter(|it| columns[&window(it)] == 1) {
        let steps = cx.consumer(found.expr).into_iter().flat_map(|it| cx.lineage(it.receiver));
        let has_no_nulls =
            steps.filter_map(|it| cx.spark_call(it.argument("condition")?)).any(|test| {
                test.name == "isNotNull"
                    && found.get("C").is_some_and(|it| cx.mentions_column(test.receiver, it))
            });
        if !has_no_nulls && !cx.spark_call(found.expr).is_some_and(|it| cx.picks_by_position(it)) {
            cx.report_match(found, false);
        }
    }
}
