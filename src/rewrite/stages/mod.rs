//! A stage is named after what it does to the chain's subject.

mod derived;
mod filtered;
mod reshaped;

use std::ops::Range;

use itertools::{Itertools, iproduct};
use ruff_python_ast::Expr;

use super::wording::{object_of, singular, subject, telling};
use crate::rewrite::Rewriter;
use crate::semantic::{Chain, SparkCall};
use crate::spark::Work;
use crate::syntax::id;
use derived::Lineage;
pub use reshaped::picks_unmatched;

/// A longer name drops its subject.
const COMFORTABLE_LENGTH: usize = 38;

/// How well a name describes its stage.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// It says what the stage is for: `overdue_loans`.
    Telling,
    /// It gives the kind of work, or the main part of it: `filtered_loans`.
    Plain,
    /// It would suit almost any stage: `enriched_loans`.
    Vague,
}

/// A name with a slot for the subject.
enum Phrase {
    /// `overdue` gives `overdue_loans`, or `overdue_df`.
    Before(String),
    /// `with_fine` gives `loans_with_fine`, or `with_fine`.
    After(String),
    /// `totals` gives `loan_totals`.
    Summary(&'static str),
    Whole(String),
}

use Fit::{Plain, Telling, Vague};
use Phrase::{After, Before, Summary, Whole};

type Phrases = Vec<(Fit, Phrase)>;

fn adjective(fit: Fit, word: &str) -> (Fit, Phrase) {
    (fit, Before(word.to_string()))
}

/// The kind of a step that gives a stage its purpose.
pub fn purpose(step: &SparkCall) -> Option<Work> {
    match step.member.work {
        Work::Group => Some(Work::Aggregate),
        work @ (Work::Filter
        | Work::Join
        | Work::Union
        | Work::Derive
        | Work::Aggregate
        | Work::Custom) => Some(work),
        _ => None,
    }
}

/// Names any run of one chain's steps.
pub struct Namer<'n, 'a> {
    cx: &'n Rewriter<'a>,
    steps: &'n [SparkCall<'a>],
    lineage: Lineage<'a>,
    /// What the rows are: in full, and then as `accounts` for `council_tax_accounts`.
    subjects: Vec<String>,
    /// What the chain is for, which on a clash tells it from its neighbours.
    aim: Option<String>,
}

impl<'n, 'a> Namer<'n, 'a> {
    pub fn of(cx: &'n Rewriter<'a>, chain: &'n Chain<'a>) -> Self {
        let target = cx.target_name(id(chain.root));
        let function = cx.enclosing_function(id(chain.root)).and_then(|it| object_of(&it.name));
        // The result's name describes the rows along the way only if they are not summarised.
        let keeps_rows = chain.steps.iter().all(|it| it.member.work != Work::Aggregate);
        let result = target.and_then(subject).or(function.clone()).filter(|it| it.ends_with('s'));
        let main = cx.subject_of(chain.root).or(result.filter(|_| keeps_rows));
        let short = main.as_ref().and_then(|it| telling(it.rsplit_once('_')?.1));
        let aim = target.and_then(subject).or(function).filter(|it| Some(it) != main.as_ref());
        let subjects = main.into_iter().chain(short.filter(|it| it.ends_with('s'))).collect();
        Self { cx, steps: &chain.steps, lineage: Lineage::of(cx, &chain.steps), subjects, aim }
    }

    /// The best name that `accepts` takes for the result of the steps of `stage`.
    pub fn name(
        &self,
        stage: Range<usize>,
        accepts: impl Fn(Fit, &str) -> bool,
    ) -> Option<(Fit, String)> {
        let phrases = self.phrases(stage);
        let own = self.subjects.iter().map(Some).chain([None]).collect_vec();
        let aim = self.aim.iter().map(Some).collect_vec();
        iproduct!([Telling, Plain, Vague], [&own, &aim]).find_map(|(fit, subjects)| {
            let phrases = phrases.iter().filter(|(it, _)| *it == fit);
            let mut names =
                iproduct!(phrases, subjects).filter_map(|((_, it), subject)| spelled(it, *subject));
            let name = names.find(|it| accepts(fit, it))?;
            // With no subject, the kind of work is all that such a name says.
            let is_bare = fit == Plain && name.ends_with("ed_df");
            Some((if is_bare { Vague } else { fit }, name))
        })
    }

    fn phrases(&self, stage: Range<usize>) -> Phrases {
        let (cx, steps) = (self.cx, &self.steps[stage.clone()]);
        let of = |work| {
            let is_it = |step: &SparkCall| purpose(step).unwrap_or(step.member.work) == work;
            steps.iter().copied().filter(is_it).collect_vec()
        };
        let (aggregations, joins) = (of(Work::Aggregate), of(Work::Join));
        if let Some(last) = steps.iter().rposition(|it| it.member.work == Work::Aggregate) {
            let after = stage.start + last + 1..stage.end;
            return match self.lineage.explodes(after.clone()) {
                true => self.lineage.phrases(after),
                false => reshaped::aggregation(cx, &aggregations),
            };
        }
        let filters_on = self.steps.get(stage.end).is_some_and(|it| it.member.work == Work::Filter);
        let by_weight = [
            reshaped::joins(cx, &joins, steps),
            reshaped::unions(cx, &of(Work::Union), self.subjects.first(), self.aim.as_ref()),
            reshaped::custom(cx, &of(Work::Custom)),
            self.lineage.phrases(stage),
        ];
        let mut phrases = Phrases::new();
        for offered in by_weight {
            // Lighter work is only a part of what the stage does.
            let best = if phrases.is_empty() { Telling } else { Plain };
            phrases.extend(offered.into_iter().map(|(fit, it)| (fit.max(best), it)));
        }
        // `filtered` would hide other work, even work that has no good name.
        let best = phrases.iter().map(|(fit, _)| Plain.max(*fit)).min().unwrap_or(Telling);
        let filters = filtered::phrases(cx, &of(Work::Filter), filters_on);
        phrases.extend(filters.into_iter().map(|(fit, it)| (fit.max(best), it)));
        let fit = if phrases.is_empty() { Plain } else { Vague };
        phrases.extend(tidying(cx, steps).map(|(own, it)| (own.max(fit), it)));
        phrases
    }
}

/// The name of a stage that computes nothing.
fn tidying<'a>(cx: &Rewriter<'a>, steps: &[SparkCall<'a>]) -> Option<(Fit, Phrase)> {
    let find = |work| steps.iter().find(|it| it.member.work == work);
    let dropped = || {
        let [only]: &[Expr] = cx.items_of(*find(Work::Drop)?)? else { return None };
        Some((Plain, After(format!("without_{}", cx.column_label(only)?))))
    };
    let words = [
        (Work::Dedup, Plain, "unique"),
        (Work::Fill, Plain, "filled"),
        (Work::Rename, Plain, "renamed"),
        (Work::Sort, Plain, "sorted"),
        (Work::Select, Vague, "selected"),
        (Work::Limit, Vague, "limited"),
    ];
    let word = words.into_iter().find(|(work, ..)| find(*work).is_some());
    word.map(|(_, fit, word)| adjective(fit, word)).or_else(dropped)
}

fn spelled(phrase: &Phrase, subject: Option<&String>) -> Option<String> {
    let name = match (phrase, subject) {
        (Whole(name), _) => name.clone(),
        (Summary(word), subject) => {
            format!("{}_{word}", singular(subject.filter(|it| !repeats(word, it))?))
        }
        (Before(word), None) => format!("{word}_df"),
        (After(rest), None) => rest.starts_with("with").then(|| rest.clone())?,
        (Before(words) | After(words), Some(subject)) if repeats(words, subject) => {
            // `study_with_type`, not `study_with_study_type`.
            let (link, object) = words.split_once(&format!("_{subject}_"))?;
            (object.len() > 3).then(|| format!("{subject}_{link}_{object}"))?
        }
        (Before(word), Some(subject)) => format!("{word}_{subject}"),
        (After(rest), Some(subject)) => format!("{subject}_{rest}"),
    };
    (name.len() <= COMFORTABLE_LENGTH).then_some(name)
}

/// Whether a phrase says nothing but its subject, or has the whole of it.
fn repeats(phrase: &str, subject: &str) -> bool {
    let stems = |name| str::split(name, '_').map(|it| it.trim_end_matches('s'));
    let is_in = |name, word: &str| stems(name).any(|it| it == word);
    let mut own = stems(phrase).filter(|it| !matches!(*it, "with" | "without" | "by" | "in"));
    own.all(|it| is_in(subject, it)) || stems(subject).all(|it| is_in(phrase, it))
}
