//! Where to cut a chain: the cheapest partition, where mixed work and poor names are what costs.

use std::ops::Range;

use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_text_size::Ranged;
use ruff_text_size::TextRange;

use crate::naming::stages::{Fit, Name, Namer, kind, picks_unmatched, purpose, summarises};
use crate::naming::wording::snake;
use crate::plan::SparkCall;
use crate::rules::Context;
use crate::spark::{Kind, Work, frame, func};
use crate::syntax::{last_word, same};

const STAGE: usize = 20;
/// A join or an aggregation deserves a stage; a filter beside a derivation can share one.
const MIXED_WITH_RESHAPING: usize = 30;
const MIXED: usize = 14;
/// A select, a sort or a rename finishes the work before it, and is poor at opening a stage.
const WEAK_START: usize = 12;
const NO_REAL_WORK: usize = 10;
const LONE_CALL: usize = 8;
const CUT_IN_A_RUN: usize = 12;
/// A column that is made to be filtered on belongs with its filter.
const CUT_BEFORE_ITS_FILTER: usize = 18;
/// Half of the filters leaves rows that no name fits, and an `alias` or a fill serves the join
/// beside it.
const CUT_IN_ONE_THOUGHT: usize = 60;
/// The author's comment marks a seam.
const NO_COMMENT_AT_CUT: usize = 6;
/// A comment that heads a few steps makes them a paragraph.
const CUT_IN_A_PARAGRAPH: usize = 30;
/// Formatters fold a wrapped stage of two calls awkwardly.
const WRAPPED_PAIR: usize = 3;
/// A name that says little makes a cut worth while only if the chain needs it.
const PLAIN_NAME: usize = 16;
const BARE_NAME: usize = 12;
/// A name costs one for each character beyond this many.
const SHORT_NAME: usize = 24;
/// For each column that is made before a cut and dropped after it.
const LIVE_SCAFFOLDING: usize = 8;
/// One call peeled off the end only dodges the limit.
const LONE_LAST_CALL: usize = 10;

/// The stages, and the names of all but the last, which needs none. `name` offers one for a stage.
pub fn stages<'a>(
    cx: Context<'a>,
    steps: &[SparkCall<'a>],
    limit: usize,
    namer: &Namer,
    name: impl Fn(Range<usize>) -> Option<Name>,
) -> Option<(Vec<Range<usize>>, Vec<String>)> {
    let naming = |stage: Range<usize>| {
        if stage.end == steps.len() {
            // An `alias` or a `cache` alone is not worth a name for what comes before it.
            return steps[stage].iter().any(|it| !is_bookkeeping(it)).then_some(0);
        }
        let Name { fit, is_bare, text } = name(stage.clone())?;
        let kinds = steps[stage.clone()].iter().map(kind).unique().count();
        let is_filter =
            |at: usize| steps[at].member.work == Work::Filter || cx.plan.only_filters(steps[at]);
        let own = usize::from(is_bare) * BARE_NAME
            + text.len().saturating_sub(SHORT_NAME)
            + namer.scaffolding(stage.end) * LIVE_SCAFFOLDING;
        match fit {
            // Some of the filters make a stage only if they alone say what the rows are.
            _ if is_filter(stage.end - 1)
                && is_filter(stage.end)
                && (fit, kinds) != (Fit::Telling, 1) =>
            {
                None
            }
            // `filtered_df` must be the whole story.
            _ if is_bare && text.ends_with("_df") && kinds > 2 => None,
            Fit::Plain => Some(PLAIN_NAME + own),
            Fit::Telling => Some(own),
        }
    };
    let seams = steps.iter().tuple_windows().map(|(a, b)| seam(cx, a, b));
    let seams = std::iter::once(0).chain(seams).collect_vec();
    let headings = (1..steps.len()).filter(|at| has_heading(cx, steps, *at)).collect_vec();
    let unheaded = |at: usize| {
        let next = headings.partition_point(|it| *it <= at);
        let end = headings.get(next).copied().unwrap_or(steps.len());
        match next.checked_sub(1).map(|it| headings[it]) {
            Some(heading) if heading == at => 0,
            Some(heading) if end - heading <= limit && headings.len() > 1 => CUT_IN_A_PARAGRAPH,
            _ => usize::from(at > 0) * NO_COMMENT_AT_CUT,
        }
    };
    let mut options = Vec::new();
    for end in 1..=steps.len() {
        let can_end = end == steps.len()
            || steps[end - 1].member.result == Kind::DataFrame && is_seam(cx, steps, end, namer);
        let starts =
            (0..end).rev().take_while(|&start| can_end && length(&steps[start..end]) <= limit);
        options.extend(starts.map(|start| Candidate {
            stage: start..end,
            cost: Some(cost(cx, steps, start, end) + seams[start] + unheaded(start)),
            is_named: false,
        }));
    }
    // Naming is slow and only adds cost, so only the stages of the best partition so far are named.
    let stages = loop {
        let chosen = cheapest(&options, steps.len())?;
        if chosen.iter().all(|at| options[*at].is_named) {
            break chosen.iter().map(|at| options[*at].stage.clone()).collect_vec();
        }
        for at in chosen {
            let Candidate { stage, cost, is_named } = &mut options[at];
            if !std::mem::replace(is_named, true) {
                *cost = cost.zip(naming(stage.clone())).map(|(own, name)| own + name);
            }
        }
    };
    // One name that says little can be borne, but not a row of them, nor one name twice.
    let names = stages[..stages.len() - 1].iter().filter_map(|it| name(it.clone())).collect_vec();
    let plain = names.iter().filter(|it| it.fit == Fit::Plain);
    let weakness: usize = plain.map(|it| 1 + usize::from(it.is_bare)).sum();
    let names = names.into_iter().map(|it| it.text).collect_vec();
    (weakness <= 2 && names.iter().all_unique()).then_some((stages, names))
}

/// Whether a reader would see a reason to cut before the step `at`. A run of one kind of work has
/// none, unless the author marked it or the work moves on.
fn is_seam<'a>(cx: Context<'a>, steps: &[SparkCall<'a>], at: usize, namer: &Namer) -> bool {
    let before = steps[..at].iter().rfind(|it| purpose(it).is_some());
    let after = steps[at..].iter().find(|it| purpose(it).is_some());
    match (steps[at - 1].member.work, steps[at].member.work) {
        (Work::Rename, Work::Rename) | (_, Work::Drop) => return false,
        // Parted from the step that relies on it, a sort would look safe to delete.
        (Work::Sort, Work::Group | Work::Dedup | Work::Limit) => return false,
        _ => {}
    }
    let Some((before, after)) = before.zip(after) else { return true };
    match (before.member.work, after.member.work) {
        (Work::Union, Work::Union) => false,
        (Work::Join, Work::Join) => cx.plan.only_filters(*before) != cx.plan.only_filters(*after),
        (Work::Derive, Work::Derive) => {
            let is_finished =
                matches!(steps[at - 1].member.work, Work::Drop | Work::Select | Work::Dedup);
            let starts_scaffolding = || namer.scaffolding(at) == 0 && namer.scaffolding(at + 1) > 0;
            is_finished
                || starts_scaffolding()
                || has_heading(cx, steps, at)
                || seam(cx, before, after) == 0
        }
        _ => true,
    }
}

fn gap_before(steps: &[SparkCall], at: usize) -> TextRange {
    TextRange::new(steps[at - 1].expr.end(), steps[at].name.start())
}

fn has_heading(cx: Context, steps: &[SparkCall], at: usize) -> bool {
    let gap = gap_before(steps, at);
    cx.tree.comments_in(gap).iter().any(|it| cx.tree.starts_line(it.start()))
        || cx.tree.has_blank_line(gap)
}

fn is_bookkeeping(step: &SparkCall) -> bool {
    step.method == frame::ALIAS || step.method.caches()
}

struct Candidate {
    stage: Range<usize>,
    /// `None` once it is known to have no name.
    cost: Option<usize>,
    is_named: bool,
}

/// The indexes of the cheapest stages that cover `count` steps. `options` are in order of their ends.
fn cheapest(options: &[Candidate], count: usize) -> Option<Vec<usize>> {
    // The least cost of the steps before each one, and the last stage of that partition.
    let mut best = vec![None; count + 1];
    best[0] = Some((0, 0));
    for (index, Candidate { stage, cost, .. }) in options.iter().enumerate() {
        if let Some(((before, _), cost)) = best[stage.start].zip(*cost)
            && best[stage.end].is_none_or(|(known, _)| before + cost <= known)
        {
            best[stage.end] = Some((before + cost, index));
        }
    }
    let (mut chosen, mut end) = (Vec::new(), count);
    while end > 0 {
        let (_, index) = best[end]?;
        chosen.push(index);
        end = options[index].stage.start;
    }
    chosen.reverse();
    Some(chosen)
}

/// The number of calls, in which renames in a row are one: they are a table, not steps to follow.
pub fn length(steps: &[SparkCall]) -> usize {
    steps
        .iter()
        .dedup_by(|a, b| a.member.work == Work::Rename && b.member.work == Work::Rename)
        .count()
}

/// A run is best cut where a step builds on the one before, and worst between two of a family.
fn seam<'a>(cx: Context<'a>, before: &SparkCall<'a>, after: &SparkCall<'a>) -> usize {
    let name = |step: &SparkCall<'a>| cx.sema.string_value(step.written()?.0);
    let old = name(before);
    let builds_on_it = || {
        let reads_it = |old: &str| {
            cx.plan
                .step(*after)
                .columns()
                .iter()
                .any(|part| cx.plan.reads_of(part).may_read(&old.into()))
        };
        old.as_deref().is_some_and(reads_it)
    };
    let is_one_thought = match (before.member.work, after.member.work) {
        (Work::Filter, Work::Filter) | (Work::Join, Work::Fill) => true,
        (Work::Join, Work::Derive) => {
            after.written().and_then(|(_, value)| cx.sema.func(value)) == Some(func::COALESCE)
        }
        (_, Work::Join) => before.method == frame::ALIAS,
        _ => {
            picks_unmatched(cx.naming, before, after)
                || old.as_ref().is_some_and(|it| it.starts_with('_'))
        }
    };
    if is_one_thought {
        return CUT_IN_ONE_THOUGHT;
    }
    if before.member.work != after.member.work {
        return usize::from(after.method == frame::FILTER && builds_on_it())
            * CUT_BEFORE_ITS_FILTER;
    }
    let Some((old, new)) = old.as_ref().zip(name(after)) else { return CUT_IN_A_RUN };
    let (old, new) = (snake(old), snake(&new));
    let values = before.written().zip(after.written());
    let are_alike = values.is_some_and(|((_, a), (_, b))| are_alike(cx, a, b));
    match are_alike
        || old.split('_').any(|word| word.len() > 2 && new.split('_').any(|it| it == word))
    {
        true => 2 * CUT_IN_A_RUN,
        false if builds_on_it() => 0,
        false => CUT_IN_A_RUN,
    }
}

/// Whether two formulas of some length differ in one name or value.
fn are_alike(cx: Context, a: &Expr, b: &Expr) -> bool {
    let leaves = |formula| {
        cx.tree
            .exprs_in(formula)
            .filter(|part| part.is_literal_expr() || !last_word(part).is_empty())
    };
    let differ = |(a, b): &(&Expr, &Expr)| {
        if a.is_literal_expr() { !same(a, b) } else { last_word(a) != last_word(b) }
    };
    leaves(a).count() > 4
        && leaves(a).count() == leaves(b).count()
        && leaves(a).zip(leaves(b)).filter(differ).count() == 1
}

fn cost<'a>(cx: Context<'a>, steps: &[SparkCall<'a>], start: usize, end: usize) -> usize {
    let stage = &steps[start..end];
    let kinds = stage.iter().filter_map(purpose).dedup().collect_vec();
    let reshapes = |work: &Work| matches!(work, Work::Join | Work::Aggregate | Work::Union);
    let derivations = stage.iter().filter(|step| step.member.work == Work::Derive).count();
    let mixing = kinds.iter().tuple_windows().map(|pair| match pair {
        // A column made for an aggregation, and a filter on what a join brings, belong to them.
        (Work::Derive, Work::Aggregate) if derivations == 1 => MIXED / 2,
        (Work::Join, Work::Filter) => MIXED,
        (a, b) if reshapes(a) || reshapes(b) => MIXED_WITH_RESHAPING,
        _ => MIXED,
    });
    let aggregations = stage.iter().filter(|it| summarises(it)).count();
    // The square evens out the stages of one long run.
    let mut cost = STAGE
        + mixing.sum::<usize>()
        + aggregations.saturating_sub(1) * MIXED_WITH_RESHAPING
        + length(stage).pow(2) / 3;
    let size = TextRange::new(stage[0].name.start(), stage[stage.len() - 1].expr.end()).len();
    if stage.len() == 2 && size.to_usize() > cx.edit.line_length() / 2 {
        cost += WRAPPED_PAIR;
    }
    if stage.len() == 1 && !kinds.iter().any(reshapes) {
        let follows_summary = start > 0 && summarises(&steps[start - 1]);
        cost += LONE_CALL + usize::from(end == steps.len() && !follows_summary) * LONE_LAST_CALL;
    }
    if kinds.is_empty() {
        cost += NO_REAL_WORK;
    }
    if start > 0 {
        let is_final_select = stage[0].member.work == Work::Select && end == steps.len();
        let is_weak = purpose(&stage[0]).is_none() && stage[0].method != frame::ALIAS;
        cost += usize::from(is_weak && !is_final_select) * WEAK_START;
    }
    cost
}
