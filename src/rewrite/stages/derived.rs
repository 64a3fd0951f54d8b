//! A stage that computes columns is named after those that it is for, and not after its scaffolding.

use std::ops::Range;

use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_text_size::Ranged;

use super::{After, Fit, Phrases, Plain, Telling, Vague, Whole, adjective};
use crate::rewrite::Rewriter;
use crate::rewrite::wording::{family, is_tidying, plural};
use crate::semantic::SparkCall;
use crate::source::words;
use crate::spark::{Function, Ty, Work, function};
use crate::syntax::{string, unwind};

#[derive(Clone, Copy, PartialEq)]
enum Change {
    New,
    Constant,
    /// A row's position in its window.
    Rank,
    Explode,
    /// The column itself, as another type.
    Cast,
    /// The column itself, trimmed or the like.
    Cleaning,
    Filling,
    Update,
}

/// A column that a step writes.
struct Written<'a> {
    step: usize,
    /// As the code spells it: the name, or the variable that holds it.
    key: &'a str,
    /// Its words, unless they say nothing.
    label: Option<String>,
    change: Change,
    reads: Vec<&'a str>,
    /// How many arguments its call has.
    siblings: usize,
}

impl Written<'_> {
    fn is_in_place(&self) -> bool {
        matches!(self.change, Change::Cast | Change::Cleaning | Change::Filling | Change::Update)
    }

    fn is_in(&self, mentions: &[&str]) -> bool {
        words(self.key).all(|word| mentions.iter().any(|it| it.eq_ignore_ascii_case(word)))
    }
}

/// What each step of a chain writes and mentions. Good for names, not for proof.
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
                };
                column.change = change(cx, value, column.is_in(&column.reads));
                written.push(column);
            }
            let words = match step.member.work {
                Work::Derive => written[first..].iter().flat_map(|it| it.reads.clone()).collect(),
                _ => step.arguments.args.iter().flat_map(|it| mentions(cx, it)).collect(),
            };
            mentioned.push((step.member.work, words));
        }
        Self { written, steps: mentioned }
    }

    /// Whether a step of one of these kinds in `steps` mentions `column`.
    fn is_read(&self, column: &Written, steps: Range<usize>, kinds: &[Work]) -> bool {
        self.steps[steps].iter().any(|(work, words)| kinds.contains(work) && column.is_in(words))
    }

    pub fn explodes(&self, steps: Range<usize>) -> bool {
        self.written_by(&steps).iter().any(|it| it.change == Change::Explode)
    }

    fn written_by(&self, steps: &Range<usize>) -> &[Written<'a>] {
        let [first, end] =
            [steps.start, steps.end].map(|at| self.written.partition_point(|it| it.step < at));
        &self.written[first..end]
    }

    pub fn phrases(&self, stage: Range<usize>) -> Phrases {
        let written = self.written_by(&stage);
        let rest = |column: &Written| column.step + 1..stage.end;
        let is_picked =
            |it: &Written| it.change == Change::Rank && self.is_read(it, rest(it), &[Work::Filter]);
        if written.last().is_some_and(is_picked) {
            return vec![adjective(Telling, "top_ranked")];
        }
        // A column's first write says whether it is new, unless a later one multiplies the rows.
        let by_change = written.iter().sorted_by_key(|it| it.change != Change::Explode);
        let kept = by_change
            .unique_by(|it| it.key)
            .filter(|it| !it.key.starts_with('_') && !self.is_read(it, rest(it), &[Work::Drop]));
        let (changed, added): (Vec<_>, Vec<_>) =
            kept.sorted_by_key(|it| it.step).partition(|it| it.is_in_place());
        if changed.is_empty() && added.is_empty() {
            return Phrases::new();
        }
        let feeds = |column: &Written| {
            written
                .iter()
                .any(|it| it.step > column.step && it.key != column.key && column.is_in(&it.reads))
        };
        let later = stage.end..self.steps.len().min(stage.end + LOOKAHEAD);
        let mut results = added.iter().copied().filter(|it| !feeds(it)).collect_vec();
        // A key that is made for a grouping serves what is measured.
        let is_key = |it: &&Written| self.is_read(it, later.clone(), &[Work::Group]);
        if !results.iter().all(|it| is_key(it) || it.change == Change::Constant) {
            results.retain(|it| !is_key(it));
        }
        let renames =
            self.steps[stage.clone()].iter().filter(|(work, _)| *work == Work::Rename).count();

        let mut phrases = Phrases::new();
        if !changed.is_empty() && changed.len() + renames > 2 * results.len() {
            phrases.extend(updates(&changed, renames));
        }
        // A `select` that lists many columns is not about the one or two that it computes.
        let is_incidental = |it: &&Written| it.change != Change::Explode && it.siblings > 3;
        let fit = match results.len() {
            _ if !results.is_empty() && results.iter().all(is_incidental) => Vague,
            count if count < changed.len() => Plain,
            _ => Telling,
        };
        phrases.extend(additions(&results, fit));
        let all = labels(&added).unwrap_or_default();
        phrases.extend(family(&all).map(|it| (fit, After(format!("with_{it}")))));
        // Of several results, those that later steps work with are the point; constants never are.
        let uses = [Work::Filter, Work::Derive, Work::Join, Work::Group, Work::Aggregate];
        let used = results.iter().copied().filter(|it| self.is_read(it, later.clone(), &uses));
        let computed = results.iter().copied().filter(|it| it.change != Change::Constant);
        for main in [used.collect_vec(), computed.collect_vec()] {
            if results.len() <= 2 * main.len() + 1 {
                phrases.extend(additions(&main, fit.max(Plain)));
            }
        }
        phrases.push(adjective(Vague, "enriched"));
        phrases
    }
}

/// How many steps after a stage may show what it was for.
const LOOKAHEAD: usize = 10;

fn labels(columns: &[&Written]) -> Option<Vec<String>> {
    columns.iter().map(|it| it.label.clone()).collect()
}

fn additions(columns: &[&Written], fit: Fit) -> Phrases {
    let with = |fit, what: &str| (fit, After(format!("with_{what}")));
    let all = |change| !columns.is_empty() && columns.iter().all(|it| it.change == change);
    let mut phrases = match labels(columns).as_deref() {
        Some([one]) if all(Change::Explode) => {
            let items = if one.matches('_').count() < 2 { plural(one) } else { one.clone() };
            vec![(fit, Whole(format!("exploded_{items}")))]
        }
        Some([one]) => match one.strip_prefix("is_") {
            Some(quality) => vec![with(fit, &format!("{quality}_flag"))],
            None => vec![with(fit, one)],
        },
        Some(several) => {
            let listed = several.split_last().filter(|_| several.len() <= 3);
            let listed = listed.map(|(last, rest)| format!("{}_and_{last}", rest.join("_")));
            let listed = listed.filter(|it| it.split('_').count() <= 5 && it.len() <= 28);
            family(several).into_iter().chain(listed).map(|it| with(fit, &it)).collect()
        }
        None => Phrases::new(),
    };
    let word =
        [(Change::Explode, "exploded"), (Change::Rank, "ranked")].into_iter().find(|it| all(it.0));
    phrases.splice(0..0, word.filter(|it| it.0 == Change::Rank).map(|it| adjective(fit, it.1)));
    phrases.extend(word.map(|it| adjective(fit, it.1)));
    phrases
}

fn updates(columns: &[&Written], renames: usize) -> Phrases {
    let what =
        labels(columns).and_then(|it| if it.len() == 1 { Some(it.concat()) } else { family(&it) });
    let with = |fit, how: &str| {
        what.iter().map(|it| (fit, After(format!("with_{how}_{it}")))).collect_vec()
    };
    match columns {
        _ if renames > 1 => vec![adjective(Telling, "standardized")],
        _ if columns.iter().all(|it| it.change == Change::Cast) => {
            vec![adjective(Telling, "typed")]
        }
        _ if columns.iter().all(|it| it.change == Change::Filling) => {
            vec![adjective(Telling, "filled")]
        }
        _ if columns.iter().all(|it| it.change != Change::Update) => {
            with(Telling, "clean").into_iter().chain([adjective(Telling, "cleaned")]).collect()
        }
        _ => with(Plain, "adjusted"),
    }
}

fn change<'a>(cx: &Rewriter<'a>, value: &'a Expr, reads_itself: bool) -> Change {
    let value = cx.value_of(value).unwrap_or(value);
    let names = unwind(value).filter_map(|it| cx.called_name(it)).collect_vec();
    match (names.first().copied().unwrap_or_default(), names.last().copied().unwrap_or_default()) {
        (_, name) if function(name).is_some_and(Function::is_rank) => Change::Rank,
        (_, function) if function.contains("explode") => Change::Explode,
        ("lit" | "cast", "lit") => Change::Constant,
        _ if !reads_itself => Change::New,
        ("cast" | "to_date" | "to_timestamp", _) => Change::Cast,
        ("coalesce", _) => Change::Filling,
        (function, _) if is_tidying(function) => Change::Cleaning,
        _ => Change::Update,
    }
}

/// The words of `expr`, and of the Column variables in it.
fn mentions<'a>(cx: &Rewriter<'a>, expr: &'a Expr) -> Vec<&'a str> {
    let variables = cx.exprs_in(expr).filter(|it| it.is_name_expr() && cx.ty(it) == Ty::Column);
    let values = variables.filter_map(|it| cx.value_of(it));
    // In `withColumn("total", total)`, the variable is not the column.
    let own = Some(expr).filter(|it| !it.is_name_expr() || cx.ty(it) != Ty::Column);
    own.into_iter().chain(values).flat_map(|it| words(cx.source(it.range()))).collect()
}
