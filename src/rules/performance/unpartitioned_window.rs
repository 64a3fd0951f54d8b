use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_text_size::Ranged;

use crate::rules::{Context, Findings};
use crate::spark::{Func, Work, column, func, session, window};
use crate::syntax::id;

/// Through how many variables a frame is followed.
const MOST_VARIABLES: usize = 3;

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let unpartitioned = cx.plan.calls_to(column::OVER).filter_map(|over| {
        let spec = over.window()?;
        let is_whole = cx
            .plan
            .window_steps(spec)?
            .iter()
            .all(|it| it.method != window::PARTITION_BY || it.arguments.is_empty());
        // An aggregate, a sample or what a function has in memory is often small enough for one task.
        let is_small = cx.plan.consumer(over.expr).is_some_and(|step| {
            is_collected_whole(cx, step.expr, 0)
                || cx.plan.history(step.receiver).any(|it| {
                    matches!(it.member.work, Work::Aggregate | Work::Limit | Work::Dedup)
                        || it.method == session::CREATE_DATA_FRAME
                            && cx.sema.enclosing_function(id(it.expr)).is_some()
                        || cx.plan.lists_catalogue(it)
                })
        });
        // These describe the whole data by nature.
        let is_global = cx.sema.func(over.receiver).is_some_and(Func::is_quantile);
        // Numbering all the rows has no other way.
        let is_numbering = cx.sema.func(over.receiver) == Some(func::ROW_NUMBER);
        (is_whole && !is_small && !is_global)
            .then(|| (cx.sema.value_of(spec).unwrap_or(spec).range(), is_numbering))
    });
    for (spec, is_numbering) in unpartitioned.unique_by(|(spec, _)| *spec) {
        out.report(spec, "a window with no partition moves every row to one task; add `partitionBy`, aggregate and join back, or for bins use `approxQuantile`");
        out.minor_if(is_numbering);
    }
}

/// Rows that all go on to the driver fit in one task.
fn is_collected_whole<'a>(cx: Context<'a>, frame: &'a Expr, hops: usize) -> bool {
    let Some(next) = cx.plan.next_call(frame) else {
        let uses = cx.sema.uses_of(frame).filter(|_| hops < MOST_VARIABLES).unwrap_or_default();
        return uses.iter().any(|it| is_collected_whole(cx, it, hops + 1));
    };
    match next.member.work {
        Work::Derive | Work::Select | Work::Drop | Work::Rename | Work::Sort | Work::Tune => {
            is_collected_whole(cx, next.expr, hops)
        }
        _ => next.method.collects(),
    }
}
