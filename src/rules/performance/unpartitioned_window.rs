use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_text_size::Ranged;

use crate::rules::Context;
use crate::spark::{Ty, Work};
use crate::syntax::id;

/// Through how many variables a frame is followed.
const MOST_VARIABLES: usize = 3;

pub fn check(cx: &Context) {
    let unpartitioned = cx.calls_to(Ty::Column, "over").filter_map(|over| {
        let spec = over.argument("window")?;
        let is_whole = cx
            .window_steps(spec)?
            .iter()
            .all(|it| it.name != "partitionBy" || it.arguments.is_empty());
        // An aggregate, a sample or what a function has in memory is often small enough for one task.
        let is_small = cx.consumer(over.expr).is_some_and(|step| {
            is_collected_whole(cx, step.expr, 0)
                || cx.history(step.receiver).any(|it| {
                    matches!(it.member.work, Work::Aggregate | Work::Limit | Work::Dedup)
                        || it.name == "createDataFrame"
                            && cx.enclosing_function(id(it.expr)).is_some()
                        || it.name == "sql"
                            && cx.source(it.arguments).to_lowercase().contains("show tables")
                })
        });
        // These describe the whole data by nature.
        let is_global = cx.function_call(over.receiver).is_some_and(|(it, _)| it.is_quantile());
        (is_whole && !is_small && !is_global).then(|| cx.value_of(spec).unwrap_or(spec).range())
    });
    for spec in unpartitioned.unique() {
        cx.report(spec, "a window with no partition moves every row to one task; add `partitionBy`, aggregate and join back, or for bins use `approxQuantile`");
    }
}

/// Rows that all go on to the driver fit in one task.
fn is_collected_whole<'a>(cx: &Context<'a>, frame: &'a Expr, hops: usize) -> bool {
    let Some(next) = cx.next_call(frame) else {
        let uses = cx.uses_of(frame).filter(|_| hops < MOST_VARIABLES).unwrap_or_default();
        return uses.iter().any(|it| is_collected_whole(cx, it, hops + 1));
    };
    match next.member.work {
        Work::Derive | Work::Select | Work::Drop | Work::Rename | Work::Sort | Work::Tune => {
            is_collected_whole(cx, next.expr, hops)
        }
        _ => next.member.collects(),
    }
}
