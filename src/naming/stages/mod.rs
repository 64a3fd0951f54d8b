//! A stage is named after what it does to the chain's subject.

mod derived;
mod filtered;

mod reshaped;
mod rows;

use std::ops::Range;

use itertools::Itertools;
use ruff_python_ast::Expr;

use super::wording::singular;
use crate::naming::Naming;
use crate::plan::{Chain, Lineage, SparkCall};
use crate::spark::{Kind, Work};
use crate::syntax::{id, last_word};

pub use reshaped::picks_unmatched;
use rows::Rows;

/// A longer name drops its subject.
const COMFORTABLE_LENGTH: usize = 40;

/// How well a name describes its stage.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// It says what the stage is for: `overdue_loans`.
    Telling,
    /// It gives the kind of work, or the main part of it: `filtered_loans`.
    Plain,
}

pub struct Name {
    pub text: String,
    pub fit: Fit,
    /// It does not say what the rows are: `with_fine`, `filtered_df`.
    pub is_bare: bool,
}

/// A name with a slot for the subject.
enum Phrase {
    /// `overdue` gives `overdue_loans`, or `overdue_df`.
    Before(String),
    /// `with_fine` gives `loans_with_fine`, or `with_fine`.
    After(String),
    /// `with_owner` gives `loans_with_owner`; alone, it would seem to add a column.
    Having(String),
    /// `totals` gives `loan_totals`.
    Summary(&'static str),
    Whole(String),
}

use Fit::{Plain, Telling};
use Phrase::{After, Before, Having, Summary, Whole};

type Phrases = Vec<(Fit, Phrase)>;

fn adjective(fit: Fit, word: &str) -> (Fit, Phrase) {
    (fit, Before(word.to_string()))
}

/// The kind of a step that gives a stage its purpose.
pub fn purpose(step: &SparkCall) -> Option<Work> {
    match step.member.work {
        Work::Group => Some(Work::Aggregate),
        _ if summarises(step) => Some(Work::Aggregate),
        work @ (Work::Filter | Work::Join | Work::Union | Work::Derive | Work::Custom) => {
            Some(work)
        }
        _ => None,
    }
}

/// A step's purpose, or else its own kind of work.
pub fn kind(step: &SparkCall) -> Work {
    purpose(step).unwrap_or(step.member.work)
}

/// Whether a step ends a grouping, with Spark's functions or with the user's.
pub fn summarises(step: &SparkCall) -> bool {
    step.member.work == Work::Aggregate
        || step.member.work == Work::Custom && step.member.on != Kind::DataFrame
}

/// Names any run of one chain's steps.
pub struct Namer<'n, 'a> {
    cx: Naming<'a>,
    steps: &'n [SparkCall<'a>],
    lineage: Lineage,
    rows: Rows<'n, 'a>,
    /// The author writes `ledger_df`, which `filtered_ledger` would not match.
    is_suffixed: bool,
}

impl<'n, 'a> Namer<'n, 'a> {
    pub fn of(cx: Naming<'a>, chain: &'n Chain<'a>) -> Self {
        let own_names = [Some(last_word(chain.root)), cx.target_name(id(chain.root))];
        Self {
            cx,
            steps: &chain.steps,
            lineage: Lineage::of(cx.plan, &chain.steps),
            rows: Rows::of(cx, chain),
            is_suffixed: own_names.iter().flatten().any(|it| it.ends_with("_df")),
        }
    }

    /// The best name that `accepts` takes for the result of the steps of `stage`.
    pub fn name(&self, stage: Range<usize>, accepts: impl Fn(&Name) -> bool) -> Option<Name> {
        let subjects = self.rows.subjects(&stage);
        let phrases = self.phrases(stage, subjects.first());
        phrases.iter().sorted_by_key(|(fit, _)| *fit).find_map(|(fit, phrase)| {
            let name = |subject: Option<&String>| {
                let is_bare = subject.is_none() && !matches!(phrase, Whole(_));
                Some(Name { text: self.spelled(phrase, subject)?, fit: *fit, is_bare })
            };
            // Without the subject that the rows have, a list is only words in a row.
            let bare = name(None).filter(|it| subjects.is_empty() || !it.text.contains("_and_"));
            let mut names = subjects.iter().filter_map(|it| name(Some(it))).chain(bare).peekable();
            names.peek()?;
            // On a clash, the aim tells a stage from its neighbours.
            names.chain(self.rows.aim.iter().filter_map(|it| name(Some(it)))).find(&accepts)
        })
    }

    /// How many columns that the chain only needs for a while are there before the step `at`.
    pub fn scaffolding(&self, at: usize) -> usize {
        self.lineage.scaffolding(at)
    }

    fn phrases(&self, stage: Range<usize>, subject: Option<&String>) -> Phrases {
        let (cx, steps) = (self.cx, &self.steps[stage.clone()]);
        let of = |work| steps.iter().copied().filter(|it| kind(it) == work).collect_vec();
        if let Some(last) = steps.iter().rposition(summarises) {
            let after = stage.start + last + 1..stage.end;
            return match self.lineage.explodes(after.clone()) {
                true => derived::phrases(&self.lineage, after),
                false => reshaped::aggregation(cx, &of(Work::Aggregate)),
            };
        }
        let (joins, unions, filters) = (of(Work::Join), of(Work::Union), of(Work::Filter));
        let derivations = self.lineage.count(&stage);
        // The heaviest work names the stage, unless there is much more of another kind.
        if !unions.is_empty() {
            reshaped::unions(cx, &unions, subject, self.rows.of_union())
        } else if !joins.is_empty() {
            let fit = if derivations > 2 { Plain } else { Telling };
            at_best(fit, reshaped::joins(cx, &joins, steps, subject))
        } else if let custom @ [_, ..] = &of(Work::Custom)[..] {
            at_best(if derivations > 0 { Plain } else { Telling }, reshaped::custom(cx, custom))
        } else if self.lineage.picks(&stage) {
            Vec::from_iter((derivations <= 2).then(|| adjective(Telling, "top_ranked")))
        } else if !self.lineage.kept(&stage).is_empty() && filters.len() < 3 * derivations {
            derived::phrases(&self.lineage, stage)
        } else if !filters.is_empty() {
            let more_follow =
                self.steps.get(stage.end).is_some_and(|it| it.member.work == Work::Filter);
            at_best(
                if derivations > 0 { Plain } else { Telling },
                filtered::phrases(cx, &filters, more_follow, subject.is_some()),
            )
        } else {
            Vec::from_iter(tidying(cx, steps))
        }
    }

    fn spelled(&self, phrase: &Phrase, subject: Option<&String>) -> Option<String> {
        let name = match (phrase, subject) {
            (Whole(name), _) => name.clone(),
            (Summary(word), subject) => {
                format!("{}_{word}", singular(subject.filter(|it| !repeats(word, it))?))
            }
            (Before(word), None) => format!("{word}_df"),
            (After(rest), None) => rest.starts_with("with").then(|| rest.clone())?,
            (Having(_), None) => return None,
            (Before(word), Some(subject)) if repeats(word, subject) => return None,
            (Before(word), Some(subject)) if self.is_suffixed && !subject.ends_with(['s', 'f']) => {
                format!("{word}_{subject}_df")
            }
            (Before(word), Some(subject)) => format!("{word}_{subject}"),
            (After(rest) | Having(rest), Some(subject)) => {
                // `study_with_type`, not `study_with_study_type`.
                let rest = match rest.split_once(&format!("_{}_", singular(subject))) {
                    Some((link, object)) if object.len() > 3 && !object.starts_with("and_") => {
                        format!("{link}_{object}")
                    }
                    _ => rest.clone(),
                };
                (!repeats(&rest, subject)).then(|| format!("{subject}_{rest}"))?
            }
        };
        (name.len() <= COMFORTABLE_LENGTH).then_some(name)
    }
}

fn at_best(best: Fit, phrases: Phrases) -> Phrases {
    phrases.into_iter().map(|(fit, it)| (fit.max(best), it)).collect()
}

/// The name of a stage that computes nothing.
fn tidying<'a>(cx: Naming<'a>, steps: &[SparkCall<'a>]) -> Option<(Fit, Phrase)> {
    let find = |work| steps.iter().find(|it| it.member.work == work);
    let dropped = || {
        let [only]: &[Expr] = cx.plan.items_of(*find(Work::Drop)?)? else { return None };
        Some((Plain, After(format!("without_{}", cx.column_label(only)?))))
    };
    let words = [
        (Work::Dedup, "unique"),
        (Work::Fill, "filled"),
        (Work::Rename, "renamed"),
        (Work::Sort, "sorted"),
    ];
    let word = words.into_iter().find(|(work, _)| find(*work).is_some());
    word.map(|(_, word)| adjective(Plain, word)).or_else(dropped)
}

/// Whether a part of a phrase says nothing but its subject, or has the whole of it.
fn repeats(phrase: &str, subject: &str) -> bool {
    let stems = |name| str::split(name, '_').map(|it| it.trim_end_matches('s'));
    let is_in = |name, word: &str| stems(name).any(|it| it == word);
    let is_link = |word: &&str| matches!(*word, "with" | "without" | "by" | "in");
    phrase.split("_and_").any(|it| stems(it).filter(|it| !is_link(it)).all(|it| is_in(subject, it)))
        || stems(subject).all(|it| is_in(phrase, it))
}
