//! Rules about code that relies on an order that Spark does not keep.

use itertools::Itertools;
use ruff_python_ast::Expr;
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
                "`dropDuplicates` keeps an arbitrary row, whatever the sort on line {}; filter on `F.row_number().over(Window.partitionBy(keys).orderBy(order)) == 1`",
                cx.program.line_of(sort.name.start())
            );
            cx.report(dedup.own_range(), message);
        }
    }
}

pub fn collected_lists(cx: &Context) {
    for agg in cx.calls_to(Ty::Grouped, "agg") {
        let needs_order = |it| {
            cx.function_call(it)
                .filter(|(it, _)| matches!(it.name, "collect_list" | "first" | "last"))
        };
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
        if let Some(((function, _), sort)) =
            function.zip(grouping.and_then(|it| sort_before(cx, it.receiver)))
        {
            let advice = if function.name == "collect_list" {
                "collect structs and `F.sort_array` them"
            } else {
                "use `F.min_by` or `F.max_by`"
            };
            let message = format!(
                "`groupBy` does not keep the order of the sort on line {}, so `{}` sees rows in any order; {advice}",
                cx.program.line_of(sort.name.start()),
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
    let merges = cx.nodes().filter_map(|it| MethodCall::of(it.expr()?)).filter(|it| {
        it.name == "merge" && cx.source(cx.chain_end(it.expr)).contains("whenMatched")
    });
    for merge in merges {
        let Some(source) = merge.arguments.find_argument_value("source", 0) else { continue };
        let mut parts =
            cx.history(source).flat_map(|it| &it.arguments.args).flat_map(|it| cx.exprs_in(it));
        if let Some(key) = parts.find_map(|it| sole_order(cx, it)) {
            let message = format!(
                "changes are reduced by `{key}` alone before this merge, so of two with the same value an arbitrary one wins; order by a sequence number too"
            );
            cx.report(merge.name, message);
        }
    }
}

/// The time column by which `expr` picks the latest row, if nothing breaks ties.
fn sole_order<'a>(cx: &Context<'a>, expr: &'a Expr) -> Option<String> {
    let key = match (cx.spark_call(expr), cx.function_call(expr)) {
        (Some(over), _)
            if over.name == "over"
                && matches!(
                    cx.function_call(over.receiver)?.0.name,
                    "row_number" | "rank" | "dense_rank"
                ) =>
        {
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
    // A struct is never null.
    let is_struct = |it| cx.is_struct(it);
    // Several picks from one window are fields of one row, which skipping nulls would mix.
    let found: Vec<_> = cx.matches().collect();
    let window = |it: &Match| it.get("W").map(|it| (cx.statement(id(it)).start(), cx.source(it)));
    let picks = found.iter().map(window).counts();
    found
        .iter()
        .filter(|it| !it.get("C").is_some_and(is_struct) && picks[&window(it)] == 1)
        .for_each(|found| cx.report_match(found, None));
}
