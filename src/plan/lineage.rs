//! What each step of a chain writes, and which later steps use it.

use std::ops::Range;

use itertools::Itertools;

use super::{Column, Op, Plan, SparkCall, Step};
use crate::python::{Text, Value};
use crate::spark::{Class, Func, Work, column, func};

/// How many steps after a run of them may show what it was for.
const LOOKAHEAD: usize = 10;

/// What a write does, in the terms in which a person would describe it.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    New,
    Constant,
    /// True or false, or 1 or 0.
    Flag,
    /// A row's position in its window.
    Rank,
    Explode,
    /// An aggregate of all the rows.
    Total,
    /// The column itself, as another type.
    Cast,
    /// The column itself, trimmed or the like.
    Cleaning,
    Filling,
    Update,
}

/// A column that a step writes.
pub struct Written {
    pub step: usize,
    pub name: Text,
    pub change: Change,
    reads: Vec<Text>,
    /// How many items its call has.
    pub siblings: usize,
    /// Its call keeps few other columns.
    pub is_alone: bool,
}

impl Written {
    pub fn is_in_place(&self) -> bool {
        matches!(self.change, Change::Cast | Change::Cleaning | Change::Filling | Change::Update)
    }

    /// Whether it is computed from `other`.
    pub fn uses(&self, other: &Written) -> bool {
        has(&self.reads, &other.name)
    }
}

fn has(paths: &[Text], name: &Text) -> bool {
    let is_plain = |path: &Text| path.literal().is_some_and(|path| !path.ends_with('*'));
    paths.iter().any(|path| path == name || is_plain(path) && is_plain(name) && path.may_read(name))
}

struct Footprint {
    work: Work,
    mentions: Vec<Text>,
    /// It keeps only the columns that it mentions.
    is_closed: bool,
    explodes: bool,
}

/// Steps are counted from the start of the chain.
pub struct Lineage {
    written: Vec<Written>,
    steps: Vec<Footprint>,
}

impl Plan<'_> {
    /// The names that an expression shows, which may be fewer than it reads.
    fn mentions(&self, expr: &Column) -> Vec<Text> {
        let names = expr.parts().filter_map(|part| match &part.op {
            Op::Unknown(value, _) => value.text(),
            _ => part.reference().cloned(),
        });
        names.collect()
    }
}

impl Lineage {
    pub fn of<'a>(plan: &Plan<'a>, calls: &[SparkCall<'a>]) -> Self {
        let (mut written, mut steps) = (Vec::new(), Vec::new());
        for (index, call) in calls.iter().enumerate() {
            let step = plan.step(*call);
            let items = step.columns();
            let is_closed =
                matches!(step, Step::Select(_)) && items.iter().all(|item| item.name().is_some());
            written.extend(step.computed().into_iter().map(|(name, value)| {
                let reads = plan.mentions(value);
                let (change, siblings) = (change(value, has(&reads, &name)), items.len());
                let siblings = if call.member.work == Work::Select { siblings } else { 1 };
                Written {
                    step: index,
                    name,
                    change,
                    reads,
                    siblings,
                    is_alone: is_closed && siblings <= 3,
                }
            }));
            // A string given to `drop` or `join` is a name.
            let named = items.iter().filter(|_| matches!(step, Step::Drop(_) | Step::Join { .. }));
            let named = named.filter_map(|item| item.literal()?.text());
            steps.push(Footprint {
                work: call.member.work,
                mentions: items.iter().flat_map(|item| plan.mentions(item)).chain(named).collect(),
                is_closed,
                explodes: items.iter().flat_map(|item| item.funcs()).any(Func::explodes),
            });
        }
        Self { written, steps }
    }

    /// Whether one of `steps` that does such work mentions `column`.
    pub fn is_read(&self, column: &Written, steps: Range<usize>, works: &[Work]) -> bool {
        self.steps[steps]
            .iter()
            .any(|step| works.contains(&step.work) && has(&step.mentions, &column.name))
    }

    /// The steps after `run` that may show what it was for.
    pub fn after(&self, run: &Range<usize>) -> Range<usize> {
        run.end..self.steps.len().min(run.end + LOOKAHEAD)
    }

    pub fn renames(&self, run: &Range<usize>) -> usize {
        self.steps[run.clone()].iter().filter(|step| step.work == Work::Rename).count()
    }

    /// Whether a step has an `explode` that gives no column of its own.
    pub fn explodes_unseen(&self, run: &Range<usize>) -> bool {
        !self.explodes(run.clone()) && self.steps[run.clone()].iter().any(|step| step.explodes)
    }

    pub fn explodes(&self, run: Range<usize>) -> bool {
        self.written_by(&run).iter().any(|column| column.change == Change::Explode)
    }

    pub fn written_by(&self, run: &Range<usize>) -> &[Written] {
        let [first, end] =
            [run.start, run.end].map(|at| self.written.partition_point(|column| column.step < at));
        &self.written[first..end]
    }

    /// How many columns the steps write.
    pub fn count(&self, run: &Range<usize>) -> usize {
        self.written_by(run).iter().unique_by(|column| &column.name).count()
    }

    /// Whether the steps end by ranking their rows and keeping some.
    pub fn picks(&self, run: &Range<usize>) -> bool {
        self.written_by(run).last().is_some_and(|last| {
            last.change == Change::Rank
                && self.is_read(last, last.step + 1..run.end, &[Work::Filter])
        })
    }

    /// How many columns are made shortly before the step `at` and dropped shortly after it.
    pub fn scaffolding(&self, at: usize) -> usize {
        let made = self.written_by(&(at.saturating_sub(LOOKAHEAD)..at)).iter();
        let is_dropped =
            |column: &Written| self.is_read(column, self.after(&(at..at)), &[Work::Drop]);
        made.filter(|column| !column.is_in_place() && is_dropped(column)).count()
    }

    /// The columns that the steps write and hand on.
    pub fn kept(&self, run: &Range<usize>) -> Vec<&Written> {
        let is_dropped = |column: &Written| {
            self.steps[column.step + 1..run.end].iter().any(|step| {
                match has(&step.mentions, &column.name) {
                    true => step.work == Work::Drop,
                    false => step.is_closed,
                }
            })
        };
        // A column's first write says whether it is new, unless a later one multiplies the rows.
        let written =
            self.written_by(run).iter().sorted_by_key(|column| column.change != Change::Explode);
        let kept = written.unique_by(|column| &column.name).filter(|column| !is_dropped(column));
        kept.sorted_by_key(|column| column.step).collect()
    }
}

fn change(value: &Column, reads_itself: bool) -> Change {
    let root = value.unwind().last().unwrap_or(value);
    let is_cast = value.method() == Some(column::CAST);
    let is_windowed = value.unwind().any(|link| link.method() == Some(column::OVER));
    let is_constant = root.literal().is_some() || root.func() == Some(func::LIT);
    match (root.func(), value.func()) {
        (Some(called), _) if called.is_rank() => Change::Rank,
        (Some(called), _) if called.explodes() => Change::Explode,
        (Some(called), _) if called.class() == Class::Aggregate && !is_windowed => Change::Total,
        _ if is_constant && (is_cast || value.method().is_none()) => Change::Constant,
        _ if !reads_itself && is_yes_or_no(value) => Change::Flag,
        _ if !reads_itself => Change::New,
        (_, Some(func::TO_DATE | func::TO_TIMESTAMP)) => Change::Cast,
        _ if is_cast => Change::Cast,
        (_, Some(func::COALESCE)) => Change::Filling,
        (_, Some(called)) if called.keeps_meaning() => Change::Cleaning,
        (_, Some(func::REGEXP_REPLACE | func::TRANSLATE | func::INITCAP)) => Change::Cleaning,
        _ => Change::Update,
    }
}

fn is_yes_or_no(value: &Column) -> bool {
    let is_bit =
        |result: &Column| matches!(result.literal(), Some(Value::Int(0 | 1) | Value::Bool(_)));
    match value.branches() {
        Some((branches, Some(fallback))) => {
            branches.iter().all(|(_, result)| is_bit(result)) && is_bit(fallback)
        }
        _ => matches!(value.op, Op::Compare(_)),
    }
}
