//! Where to cut a chain. A *seam* is a place where a reader would see a reason to.

use std::ops::Range;

use itertools::Itertools;
use ruff_text_size::{Ranged, TextRange};

use crate::plan::{JoinType, SparkCall};
use crate::rules::Context;
use crate::spark::{Kind, Work};
use crate::syntax::same;

/// What a step is to a reader.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    /// It counts for nothing: `alias`, `cache`, a closing action.
    Free,
    /// Drops, renames, fills and deduplication. A run of them is one step.
    Tidying,
    /// `groupBy`, `pivot` or `agg`, which are one step together.
    Grouping,
    Real(Work),
}

fn sort(step: &SparkCall) -> Sort {
    match step.member.work {
        Work::Tune | Work::Action => Sort::Free,
        Work::Drop | Work::Rename | Work::Fill | Work::Dedup => Sort::Tidying,
        Work::Group | Work::Aggregate => Sort::Grouping,
        _ if step.member.on == Kind::Grouped => Sort::Grouping,
        work => Sort::Real(work),
    }
}

/// The number of real steps.
pub fn length(steps: &[SparkCall]) -> usize {
    let counted = steps.iter().filter(|it| sort(it) != Sort::Free);
    let is_one = |a: &&SparkCall, b: &&SparkCall| {
        b.member.on == Kind::Grouped || [sort(a), sort(b)] == [Sort::Tidying; 2]
    };
    counted.dedup_by(is_one).count()
}

/// The stages of a chain: one if it has no seam worth a cut. `is_named` says whether the code names a stage.
pub fn stages<'a>(
    cx: Context<'a>,
    steps: &[SparkCall<'a>],
    limit: usize,
    is_named: impl Fn(Range<usize>) -> bool,
) -> Vec<Range<usize>> {
    let seams = (1..steps.len()).filter(|at| is_seam(cx, steps, *at));
    let ends = std::iter::once(0).chain(seams).chain([steps.len()]).collect_vec();
    // Compared in order: steps over the limit (an awkward stage counts two), stages that could be named and are not, other cuts,
    // cuts at no comment, and unevenness.
    let cost = |stage: Range<usize>| {
        let (own, is_last) = (length(&steps[stage.clone()]), stage.end == steps.len());
        let is_named = !is_last && own <= limit && is_named(stage.clone());
        let reshapes = |it: &SparkCall| matches!(sort(it), Sort::Grouping | Sort::Real(Work::Join));
        // One call that is peeled off only dodges the limit.
        (own > 1 || is_named || steps[stage.clone()].iter().any(reshapes)).then(|| {
            let is_cut = !is_last && !is_named;
            let is_unmarked = is_cut && !has_heading(cx, steps, stage.end);
            let is_awkward = folds_badly(cx, &steps[stage.clone()]);
            let [over, awkward, named, cut, unmarked, size] = [
                own.saturating_sub(limit),
                is_awkward.into(),
                is_named.into(),
                is_cut.into(),
                is_unmarked.into(),
                own * own,
            ]
            .map(|it| it as i64);
            [over + 2 * awkward, -named, cut, unmarked, size]
        })
    };
    // The least cost of the steps before each end, and where its last stage starts.
    let mut best: Vec<Option<([i64; 5], usize)>> = vec![Some(([0; 5], 0))];
    for end in 1..ends.len() {
        let options = (end.saturating_sub(2 * limit + 2)..end).filter_map(|start| {
            let (before, own) = (best[start]?.0, cost(ends[start]..ends[end])?);
            Some((std::array::from_fn(|at| before[at] + own[at]), start))
        });
        best.push(options.min());
    }
    let previous = |end: &usize| best[*end].filter(|_| *end > 0).map(|(_, start)| start);
    let chosen =
        std::iter::successors(Some(ends.len() - 1), previous).map(|at| ends[at]).collect_vec();
    chosen.into_iter().rev().tuple_windows().map(|(start, end)| start..end).collect()
}

/// A formatter does not give two calls a line each. It opens up the arguments of one instead.
fn folds_badly(cx: Context, stage: &[SparkCall]) -> bool {
    let [first, last] = stage else { return false };
    let width = (first.own_range().len() + last.own_range().len()).to_usize();
    cx.tree.style().keeps_first_call
        && cx.edit.formatter_width().is_some_and(|limit| width + 32 > limit)
}

/// Whether the chain may be cut before the step `at`.
fn is_seam<'a>(cx: Context<'a>, steps: &[SparkCall<'a>], at: usize) -> bool {
    let is_real = |step: &&SparkCall| !matches!(sort(step), Sort::Free | Sort::Tidying);
    let (Some(before), Some(after)) =
        (steps[..at].iter().rfind(is_real), steps[at..].iter().find(is_real))
    else {
        return false;
    };
    // Parted from the step that relies on it, a sort would look safe to delete.
    if steps[at - 1].member.result != Kind::DataFrame || before.member.work == Work::Sort {
        return false;
    }
    let filters_on_it = || {
        let tested = after.condition().filter(|_| after.member.work == Work::Filter);
        let mut written = cx.plan.columns_named_by(*before).into_iter();
        tested.is_some_and(|test| written.any(|(name, _)| cx.plan.mentions_column(test, name)))
    };
    // A column that is made only to be dropped again belongs with the steps that use it.
    let holds_scratch = || {
        let drops = steps[at..].iter().filter(|it| it.member.work == Work::Drop);
        let dropped = drops.flat_map(|it| &it.arguments.args).collect_vec();
        cx.plan
            .columns_named_by(*before)
            .iter()
            .any(|(name, _)| dropped.iter().any(|it| same(it, name)))
    };
    // Tidying finishes the step before it, and an `alias` serves the join after it.
    let opens_work = is_real(&&steps[at]) && steps[at - 1].method != crate::spark::frame::ALIAS;
    match (sort(before), sort(after)) {
        (Sort::Real(Work::Derive), _) if filters_on_it() || holds_scratch() => false,
        // The filter says which of an outer join's rows were wanted.
        (Sort::Real(Work::Join), Sort::Real(Work::Filter))
            if cx.plan.join_type(*before) == Some(JoinType::Left) =>
        {
            false
        }
        // Comments that go call by call mark no paragraph.
        (a, b) if has_heading(cx, steps, at) && is_real(&&steps[at]) => {
            a != b || at < 2 || !has_heading(cx, steps, at - 1)
        }
        _ if !opens_work => false,
        (Sort::Grouping, _) | (_, Sort::Grouping) => true,
        (a, b) if a == b => false,
        (Sort::Real(Work::Join | Work::Filter | Work::Union), _) | (_, Sort::Real(Work::Join)) => {
            true
        }
        _ => false,
    }
}

/// Whether the author set the step off with a blank line, or with a comment that is no disabled call.
fn has_heading(cx: Context, steps: &[SparkCall], at: usize) -> bool {
    let gap = TextRange::new(steps[at - 1].expr.end(), steps[at].name.start());
    let is_prose =
        |it: &TextRange| !cx.tree.comment(*it).trim_start_matches(['#', ' ']).starts_with('.');
    cx.tree.comments_in(gap).iter().any(|it| cx.tree.starts_line(it.start()) && is_prose(it))
        || cx.tree.has_blank_line(gap)
}
