use ruff_python_ast::CmpOp;

use crate::plan::{Column, Op, SparkCall, Step, Watermark};
use crate::python::Text;
use crate::rules::{Context, Findings};
use crate::spark::{Kind, column, frame, func, stream_writer};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    if !cx.plan.calls.iter().any(SparkCall::starts_stream) {
        return;
    }
    for &call in &cx.plan.calls {
        let fault = match call.method {
            frame::JOIN => unbounded_join,
            frame::GROUP_BY | frame::DROP_DUPLICATES | frame::DISTINCT => unbounded_keys,
            _ => continue,
        };
        if let Some(message) = cx.plan.is_stream(call.receiver).then(|| fault(cx, call)).flatten() {
            out.report(call.own_range(), message);
        }
    }
}

fn unbounded_join<'a>(cx: Context<'a>, join: SparkCall<'a>) -> Option<String> {
    let other = join.other().filter(|other| cx.plan.is_stream(other))?;
    let Step::Join { on, .. } = cx.plan.step(join) else { return None };
    let marks = [join.receiver, other].map(|side| cx.plan.watermark(side));
    let is_time = |name: &Text| {
        marks.iter().any(|mark| matches!(mark, Watermark::On(time) if name.may_read(&time.into())))
    };
    let may_bound = |part: &Column| match &part.op {
        Op::Compare(op) => !matches!(op, CmpOp::Eq | CmpOp::NotEq),
        Op::Method(column::BETWEEN) | Op::Func(func::WINDOW) | Op::Unknown(..) | Op::Sql(_) => true,
        _ => name_in(part)
            .is_some_and(|name| is_time(&name) || name.may_read(&func::WINDOW.name().into())),
    };
    let unmarked = marks.iter().filter(|mark| matches!(mark, Watermark::Missing)).count();
    let is_unbounded =
        !on.is_empty() && (unmarked == 2 || !on.iter().flat_map(Column::parts).any(may_bound));
    let remedy = match unmarked {
        0 => "match on the time column of a watermark",
        _ => "give each side a watermark, and match on its time column",
    };
    is_unbounded.then(|| format!("nothing bounds this join of two streams, so Spark keeps every row, or rejects an outer join; {remedy} or a range of it"))
}

/// The column that part of a join's `on` names, as a reference or as a shared key.
fn name_in(part: &Column) -> Option<Text> {
    part.reference().cloned().or_else(|| part.literal()?.text())
}

fn unbounded_keys<'a>(cx: Context<'a>, call: SparkCall<'a>) -> Option<String> {
    let is_grouping = call.method == frame::GROUP_BY;
    let has_own_state =
        cx.plan.next_call(call.expr).is_some_and(|next| next.method.manages_state());
    // With no key there is one row of state.
    if has_own_state || is_grouping && (call.arguments.is_empty() || is_complete(cx, call)) {
        return None;
    }
    let harm = match is_grouping {
        true => {
            "append mode rejects it, and in update mode its state grows for as long as the stream runs"
        }
        false => "its state grows for as long as the stream runs",
    };
    match cx.plan.watermark(call.receiver) {
        Watermark::Missing => Some(format!(
            "`{}` on a stream has no watermark, so {harm}; add `withWatermark`, and its time column to the keys",
            call.name
        )),
        Watermark::Lost(time) => Some(format!(
            "`{time}` is recomputed after its watermark, so {harm}; put `withWatermark` after that step"
        )),
        Watermark::On(time) => {
            let step = cx.plan.step(call);
            let keys = step.columns();
            let is_timeless = |key: &&Column| {
                let reads = cx.plan.reads_of(key);
                key.name().is_some()
                    && ![(&time).into(), func::WINDOW.name().into()]
                        .iter()
                        .any(|name| reads.may_read(name))
            };
            let advice = match is_grouping {
                true => "group by a `F.window` of it too",
                false => "add it, or use `dropDuplicatesWithinWatermark` with a new checkpoint",
            };
            (!keys.is_empty() && keys.iter().all(is_timeless)).then(|| {
                format!("the keys lack the watermark's column `{time}`, so {harm}; {advice}")
            })
        }
        Watermark::Unknown => None,
    }
}

/// Complete mode keeps every group on purpose. It is the mode of a pipeline's table, and of a
/// notebook's `display`.
fn is_complete<'a>(cx: Context<'a>, grouping: SparkCall<'a>) -> bool {
    let mut modes = cx
        .plan
        .calls_to(stream_writer::OUTPUT_MODE)
        .flat_map(|call| call.arguments.iter_source_order());
    modes.any(|mode| {
        cx.sema.string_value(mode.value()).is_some_and(|mode| mode.eq_ignore_ascii_case("complete"))
    }) || cx.plan.history(grouping.receiver).any(|step| step.member.on == Kind::Pipelines)
        || cx.tree.program.is_notebook
            && !cx.plan.calls.iter().any(|call| call.member.on == Kind::StreamWriter)
}
