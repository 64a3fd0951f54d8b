//! What each step of a chain writes and mentions. Good for names, not for proof.

use std::ops::Range;

use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_text_size::Ranged;

use crate::rewrite::Rewriter;
use crate::rewrite::wording::is_tidying;
use crate::semantic::SparkCall;
use crate::source::words;
use crate::spark::{Class, Function, Ty, Work, function};
use crate::syntax::{string, unwind};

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
pub struct Written<'a> {
    pub step: usize,
    /// As the code spells it: the name, or the variable that holds it.
    pub key: &'a str,
    /// Its words, unless they say nothing.
    pub label: Option<String>,
    pub change: Change,
    pub reads: Vec<&'a str>,
    /// How many arguments its call has.
    pub siblings: usize,
    /// Its call keeps few other columns.
    pub is_alone: bool,
}

impl Written<'_> {
    pub fn is_in_place(&self) -> bool {
        matches!(self.change, Change::Cast | Change::Cleaning | Change::Filling | Change::Update)
    }

    pub fn is_in(&self, mentions: &[&str]) -> bool {
        words(self.key).all(|word| mentions.iter().any(|it| it.eq_ignore_ascii_case(word)))
    }
}

pub struct Lineage<'a> {
    written: Vec<Written<'a>>,
    steps: Vec<(Work, Vec<&'a str>)>,
}

impl<'a> Lineage<'a> {
    pub fn of(cx: &Rewriter<'a>, steps: &[SparkCall<'a>]) -> Self {
        let (mut written, mut mentioned) = (Vec::new(), Vec::new());
        for (index, step) in steps.iter().enumerate() {
            let aliases = step.arguments.args.iter().filter_map(|it| cx.spark_call(it));
            let aliases = aliases.filter(|_| step.member.work == Work::Select);
            let computed = aliases.flat_map(|it| cx.columns_named_by(it));
            let computed = computed.filter(|(_, value)| cx.column_name(value).is_none());
            let first = written.len();
            for (key, value) in cx.columns_named_by(*step).into_iter().chain(computed) {
                let (label, reads) = (cx.column_label(key), mentions(cx, value));
                let key = string(key).unwrap_or(cx.source(key));
                let mut column = Written {
                    step: index,
                    key,
                    label,
                    change: Change::New,
                    reads,
                    siblings: step.arguments.len(),
                    is_alone: step.member.work == Work::Select
                        && step.arguments.len() <= 3
                        && lists_columns(cx, *step),
                };
                column.change = change(cx, value, column.is_in(&column.reads));
                written.push(column);
            }
            let mut words = match step.member.work {
                Work::Derive => written[first..].iter().flat_map(|it| it.reads.clone()).collect(),
                _ => step.arguments.args.iter().flat_map(|it| mentions(cx, it)).collect_vec(),
            };
            if step.member.work == Work::Select && !lists_columns(cx, *step) {
                words.push(EVERYTHING);
            }
            mentioned.push((step.member.work, words));
        }
        Self { written, steps: mentioned }
    }

    /// Whether a step of one of these kinds in `steps` mentions `column`.
    pub fn is_read(&self, column: &Written, steps: Range<usize>, kinds: &[Work]) -> bool {
        self.steps[steps].iter().any(|(work, words)| kinds.contains(work) && column.is_in(words))
    }

    /// The steps after `stage` that may show what it was for.
    pub fn after(&self, stage: &Range<usize>) -> Range<usize> {
        stage.end..self.steps.len().min(stage.end + LOOKAHEAD)
    }

    pub fn renames(&self, stage: &Range<usize>) -> usize {
        self.steps[stage.clone()].iter().filter(|(work, _)| *work == Work::Rename).count()
    }

    /// Whether a step has an `explode` that gives no column in view, as in SQL text.
    pub fn explodes_unseen(&self, stage: &Range<usize>) -> bool {
        let mut words = self.steps[stage.clone()].iter().flat_map(|(_, it)| it);
        !self.explodes(stage.clone())
            && words.any(|it| it.contains("explode") && !it.contains("exploded"))
    }

    pub fn explodes(&self, steps: Range<usize>) -> bool {
        self.written_by(&steps).iter().any(|it| it.change == Change::Explode)
    }

    pub fn written_by(&self, steps: &Range<usize>) -> &[Written<'a>] {
        let [first, end] =
            [steps.start, steps.end].map(|at| self.written.partition_point(|it| it.step < at));
        &self.written[first..end]
    }

    /// How many columns the steps write.
    pub fn count(&self, steps: &Range<usize>) -> usize {
        self.written_by(steps).iter().unique_by(|it| it.key).count()
    }

    /// Whether a stage ends by ranking its rows and keeping some.
    pub fn picks(&self, stage: &Range<usize>) -> bool {
        self.written_by(stage).last().is_some_and(|last| {
            last.change == Change::Rank
                && self.is_read(last, last.step + 1..stage.end, &[Work::Filter])
        })
    }

    /// How many columns are made shortly before the step `at` and dropped shortly after it.
    pub fn scaffolding(&self, at: usize) -> usize {
        let made = self
            .written_by(&(at.saturating_sub(LOOKAHEAD)..at))
            .iter()
            .filter(|it| !it.is_in_place());
        let after = self.after(&(at..at));
        made.filter(|it| self.is_read(it, after.clone(), &[Work::Drop])).count()
    }

    /// The columns that a stage writes and hands on.
    pub fn kept(&self, stage: &Range<usize>) -> Vec<&Written<'a>> {
        let is_dropped = |column: &Written| {
            self.steps[column.step + 1..stage.end].iter().any(|(work, words)| match work {
                Work::Drop => column.is_in(words),
                Work::Select => !column.is_in(words) && !words.contains(&EVERYTHING),
                _ => false,
            })
        };
        // A column's first write says whether it is new, unless a later one multiplies the rows.
        let written =
            self.written_by(stage).iter().sorted_by_key(|it| it.change != Change::Explode);
        let kept = written.unique_by(|it| it.key).filter(|it| !is_dropped(it));
        kept.sorted_by_key(|it| it.step).collect()
    }
}

/// What a step mentions when its columns are not spelled out.
const EVERYTHING: &str = "*";

/// How many steps after a stage may show what it was for.
const LOOKAHEAD: usize = 10;

fn lists_columns<'a>(cx: &Rewriter<'a>, select: SparkCall<'a>) -> bool {
    let is_named = |item: &'a Expr| cx.output_name(item).is_some_and(|it| !it.ends_with('*'));
    let is_inline =
        !select.arguments.args.iter().any(|it| it.is_name_expr() || it.is_starred_expr());
    is_inline && cx.items_of(select).is_some_and(|it| it.iter().all(is_named))
}

fn change<'a>(cx: &Rewriter<'a>, value: &'a Expr, reads_itself: bool) -> Change {
    let value = cx.value_of(value).unwrap_or(value);
    let names = unwind(value).filter_map(|it| cx.called_name(it)).collect_vec();
    match (names.first().copied().unwrap_or_default(), names.last().copied().unwrap_or_default()) {
        (_, name) if function(name).is_some_and(Function::is_rank) => Change::Rank,
        (_, function) if function.contains("explode") => Change::Explode,
        (_, name)
            if function(name).is_some_and(|it| it.class == Class::Aggregate)
                && !names.contains(&"over") =>
        {
            Change::Total
        }
        ("lit" | "cast", "lit") => Change::Constant,
        _ if !reads_itself && is_yes_or_no(cx, value) => Change::Flag,
        _ if !reads_itself => Change::New,
        ("cast" | "to_date" | "to_timestamp", _) => Change::Cast,
        ("coalesce", _) => Change::Filling,
        (function, _) if is_tidying(function) => Change::Cleaning,
        _ => Change::Update,
    }
}

fn is_yes_or_no<'a>(cx: &Rewriter<'a>, value: &'a Expr) -> bool {
    let results = unwind(value).filter_map(|it| it.as_call_expr()?.arguments.args.last());
    let mut results = results.map(|it| cx.source(cx.literal_in(it).unwrap_or(it)));
    value.is_compare_expr()
        || cx.called_name(value) == Some("otherwise")
            && results.all(|it| matches!(it, "0" | "1" | "True" | "False"))
}

/// The words of `expr`, and of the Column variables in it.
fn mentions<'a>(cx: &Rewriter<'a>, expr: &'a Expr) -> Vec<&'a str> {
    let variables = cx.exprs_in(expr).filter(|it| it.is_name_expr() && cx.ty(it) == Ty::Column);
    let values = variables.filter_map(|it| cx.value_of(it));
    // In `withColumn("total", total)`, the variable is not the column.
    let own = Some(expr).filter(|it| !it.is_name_expr() || cx.ty(it) != Ty::Column);
    own.into_iter().chain(values).flat_map(|it| words(cx.source(it.range()))).collect()
}
