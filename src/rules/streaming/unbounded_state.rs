use ruff_python_ast::{CmpOp, Expr};
use ruff_text_size::Ranged;

use crate::rules::Context;
use crate::semantic::SparkCall;
use crate::spark::Ty;

pub fn check(cx: &Context) {
    if !cx.calls.iter().any(starts_stream) {
        return;
    }
    for call in cx.calls.iter().filter(|it| {
        it.member.on == Ty::DataFrame
            && matches!(it.member.name, "groupBy" | "dropDuplicates" | "distinct" | "join")
    }) {
        if let Some(message) = is_stream(cx, call.receiver).then(|| fault(cx, *call)).flatten() {
            cx.report(call.own_range(), message);
        }
    }
}

fn starts_stream(call: &SparkCall) -> bool {
    call.member.on == Ty::StreamReader || call.member.on == Ty::Pipelines && call.name != "read"
}

fn is_stream<'a>(cx: &Context<'a>, frame: &'a Expr) -> bool {
    cx.history(frame).any(|it| starts_stream(&it))
}

enum Watermark {
    Missing,
    /// A later `withColumn` replaced its column.
    Lost(String),
    On(String),
    Unknown,
}

fn watermark<'a>(cx: &Context<'a>, frame: &'a Expr) -> Watermark {
    let mut rewritten = Vec::new();
    for step in cx.history(frame) {
        match (step.member.name, step.arguments.args.first().and_then(|it| cx.string_value(it))) {
            ("withWatermark", Some(column)) if rewritten.contains(&column) => {
                return Watermark::Lost(column);
            }
            ("withWatermark", Some(column)) => return Watermark::On(column),
            ("withWatermark" | "transform", _) => return Watermark::Unknown,
            ("withColumn", name) => rewritten.extend(name),
            _ => {}
        }
    }
    Watermark::Missing
}

fn fault<'a>(cx: &Context<'a>, call: SparkCall<'a>) -> Option<String> {
    if call.name == "join" {
        let other = call.argument("other").filter(|it| is_stream(cx, it))?;
        let condition = call.argument("on").map(|it| cx.constant(it).unwrap_or(it))?;
        let compares = |it: &'a Expr| match it {
            Expr::Compare(it) => it
                .ops
                .iter()
                .any(|it| matches!(it, CmpOp::Lt | CmpOp::LtE | CmpOp::Gt | CmpOp::GtE)),
            Expr::Name(_) => {
                cx.ty(it) != Ty::DataFrame
                    && cx.ty(it) != Ty::Functions
                    && cx.ty(it) != Ty::Function
                    && cx.string_value(it).is_none_or(|it| {
                        it.contains(['<', '>']) || it.to_lowercase().contains("between")
                    })
            }
            _ => {
                cx.source(it).contains(['<', '>'])
                    || ["between", "window"]
                        .iter()
                        .any(|word| cx.source(it).to_lowercase().contains(word))
            }
        };
        let marks = [call.receiver, other].map(|it| watermark(cx, it));
        let is_on_time = marks
            .iter()
            .any(|it| matches!(it, Watermark::On(column) if cx.source(condition).contains(column)));
        let is_unmarked = marks.iter().all(|it| matches!(it, Watermark::Missing));
        let is_unbounded = is_unmarked || !is_on_time && !cx.exprs_in(condition).any(compares);
        let remedy = match marks.iter().any(|it| matches!(it, Watermark::Missing)) {
            true => "give each side a watermark, and match on its time column",
            false => "match on the time column of a watermark",
        };
        return is_unbounded.then(|| format!("nothing bounds this join of two streams, so Spark keeps every row, or rejects an outer join; {remedy} or a range of it"));
    }
    let keys = cx.source(call.arguments.range());
    let is_grouping = call.member.name == "groupBy";
    // These functions manage their own state.
    let has_own_state = cx.next_call(call.expr).is_some_and(|it| it.name.contains("WithState"));
    // With no key there is one row of state, and complete mode keeps every group on purpose. It is
    // the mode of a pipeline's table, and of a notebook's `display`.
    let mut modes = cx.calls_to(Ty::StreamWriter, "outputMode");
    let is_complete = modes.any(|it| cx.source(it.own_range()).contains("complete"))
        || cx.history(call.receiver).any(|it| it.member.on == Ty::Pipelines)
        || cx.program.is_notebook && !cx.calls.iter().any(|it| it.member.on == Ty::StreamWriter);
    if has_own_state || is_grouping && (call.arguments.is_empty() || is_complete) {
        return None;
    }
    let harm = match is_grouping {
        true => {
            "append mode rejects it, and in update mode its state grows for as long as the stream runs"
        }
        false => "its state grows for as long as the stream runs",
    };
    match watermark(cx, call.receiver) {
        Watermark::Missing => Some(format!(
            "`{}` on a stream has no watermark, so {harm}; add `withWatermark`, and its time column to the keys",
            call.name
        )),
        Watermark::Lost(column) => Some(format!(
            "`{column}` is recomputed after its watermark, so {harm}; put `withWatermark` after that step"
        )),
        Watermark::On(column) => {
            let are_listed = !call.arguments.is_empty()
                && cx
                    .items_of(call)
                    .is_some_and(|it| it.iter().all(|it| cx.output_name(it).is_some()));
            let advice = if is_grouping {
                "group by a `F.window` of it too"
            } else {
                "add it, or use `dropDuplicatesWithinWatermark` with a new checkpoint"
            };
            let has_time = keys.contains(&column)
                || keys.contains("window")
                || cx
                    .items_of(call)
                    .unwrap_or_default()
                    .iter()
                    .any(|it| cx.output_name(it).as_ref() == Some(&column));
            (are_listed && !has_time).then(|| {
                format!("the keys lack the watermark's column `{column}`, so {harm}; {advice}")
            })
        }
        Watermark::Unknown => None,
    }
}
