//! Where to cut a chain: the cheapest partition, where mixing kinds of work is what costs.

use itertools::Itertools;
use ruff_text_size::{Ranged, TextRange};

use crate::rewrite::stages::purpose;
use crate::rewrite::wording::words;
use crate::rules::Context;
use crate::semantic::{Chain, SparkCall};
use crate::spark::{Ty, Work};

const STAGE: usize = 20;
/// A join or an aggregation deserves a stage; a filter beside a derivation can share one.
const MIXED_WITH_RESHAPING: usize = 30;
const MIXED: usize = 14;
/// A select, a sort or a rename finishes the work before it, and is poor at opening a stage.
const WEAK_START: usize = 12;
const NO_REAL_WORK: usize = 10;
const CUT_IN_A_RUN: usize = 8;
/// The author's comment marks a seam.
const NO_COMMENT_AT_CUT: usize = 6;

pub type Stage<'c, 'a> = &'c [SparkCall<'a>];

pub fn stages<'c, 'a>(
    cx: &Context<'a>,
    chain: &'c Chain<'a>,
    limit: usize,
) -> Option<Vec<Stage<'c, 'a>>> {
    let steps = &chain.steps[..];
    // The cheapest way to end a stage before each step, and where that stage starts.
    let mut best: Vec<Option<(usize, usize)>> = vec![Some((0, 0))];
    for end in 1..=steps.len() {
        let splits_renames =
            || steps[end - 1..=end].iter().all(|it| it.member.work == Work::Rename);
        let can_end = end == steps.len()
            || steps[end - 1].member.result == Ty::DataFrame && !splits_renames();
        let starts =
            (0..end).rev().take_while(|&start| can_end && length(&steps[start..end]) <= limit);
        let options =
            starts.filter_map(|start| Some((best[start]?.0 + cost(cx, steps, start, end), start)));
        best.push(options.min());
    }
    let (mut stages, mut end) = (Vec::new(), steps.len());
    while end > 0 {
        let (_, start) = best[end]?;
        stages.push(&steps[start..end]);
        end = start;
    }
    stages.reverse();
    Some(stages)
}

/// The number of calls, in which renames in a row are one: they are a table, not steps to follow.
pub fn length(steps: &[SparkCall]) -> usize {
    steps
        .iter()
        .dedup_by(|a, b| a.member.work == Work::Rename && b.member.work == Work::Rename)
        .count()
}

/// How many cuts fall between two derivations that have nothing to do with each other.
pub fn arbitrary<'a>(cx: &Context<'a>, stages: &[Stage<'_, 'a>]) -> usize {
    let seams = stages.iter().tuple_windows().map(|(a, b)| (&a[a.len() - 1], &b[0]));
    let is_in_run = |(a, b): &(&SparkCall, &SparkCall)| {
        a.member.work == Work::Derive && b.member.work == Work::Derive
    };
    let is_marked = |a: &SparkCall, b: &SparkCall| {
        !cx.comments_in(TextRange::new(a.expr.end(), b.name.start())).is_empty()
    };
    seams.filter(is_in_run).filter(|(a, b)| !is_marked(a, b) && cut_in_a_run(cx, a, b) > 0).count()
}

/// A run is best cut where a step builds on the one before, and worst between two of a family.
fn cut_in_a_run<'a>(cx: &Context<'a>, before: &SparkCall<'a>, after: &SparkCall<'a>) -> usize {
    let name = |step: &SparkCall<'a>| cx.string_value(step.argument("colName")?);
    let Some((old, new)) = name(before).zip(name(after)) else { return CUT_IN_A_RUN };
    let builds_on_it = after
        .argument("col")
        .is_some_and(|it| cx.reads(it, &Default::default()).may_read(&old.as_str().into()));
    match words(&old).iter().any(|it| it.len() > 2 && words(&new).contains(it)) {
        true => 3 * CUT_IN_A_RUN,
        false if builds_on_it => 0,
        false => CUT_IN_A_RUN,
    }
}

fn cost<'a>(cx: &Context<'a>, steps: &[SparkCall<'a>], start: usize, end: usize) -> usize {
    let stage = &steps[start..end];
    let kinds = stage.iter().filter_map(purpose).dedup().collect_vec();
    let reshapes = |work: &Work| matches!(work, Work::Join | Work::Aggregate | Work::Union);
    let mixing = kinds
        .iter()
        .tuple_windows()
        .map(|(a, b)| if reshapes(a) || reshapes(b) { MIXED_WITH_RESHAPING } else { MIXED });
    let aggregations = stage.iter().filter(|step| step.member.work == Work::Aggregate).count();
    // The square evens out the stages of one long run.
    let mut cost = STAGE
        + mixing.sum::<usize>()
        + aggregations.saturating_sub(1) * MIXED_WITH_RESHAPING
        + length(stage).pow(2) / 3;
    if kinds.is_empty() {
        cost += NO_REAL_WORK;
    }
    if start > 0 {
        let (before, first) = (&steps[start - 1], &stage[0]);
        let gap = cx.comments_in(TextRange::new(before.expr.end(), first.name.start()));
        let is_final_select = first.member.work == Work::Select && end == steps.len();
        cost += usize::from(purpose(first).is_none() && !is_final_select) * WEAK_START
            + if before.member.work == first.member.work {
                cut_in_a_run(cx, before, first)
            } else {
                0
            }
            + usize::from(!gap.iter().any(|it| cx.starts_line(it.start()))) * NO_COMMENT_AT_CUT;
    }
    cost
}
