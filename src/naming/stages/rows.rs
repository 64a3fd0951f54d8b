//! What the rows are at each point of a chain.

use std::ops::Range;

use itertools::Itertools;

use super::reshaped::summary;
use super::summarises;
use crate::naming::Naming;
use crate::naming::wording::{object_of, subject, telling};
use crate::plan::{Chain, SparkCall};
use crate::spark::{Work, frame};
use crate::syntax::{id, string};

pub struct Rows<'n, 'a> {
    cx: Naming<'a>,
    steps: &'n [SparkCall<'a>],
    /// What the chain starts from: in full, and then as `accounts` for `council_tax_accounts`.
    roots: Vec<String>,
    /// What the chain is for: its target, or else its function.
    pub aim: Option<String>,
    /// Whether the aim is a name for rows, which that of `add_postcode` is not.
    aim_is_rows: bool,
}

impl<'n, 'a> Rows<'n, 'a> {
    pub fn of(cx: Naming<'a>, chain: &'n Chain<'a>) -> Self {
        let alias = chain
            .steps
            .first()
            .filter(|it| it.method == frame::ALIAS)
            .and_then(|it| it.arguments.args.first());
        let alias = || subject(string(alias?)?).filter(|it| it.len() > 2);
        let root = cx.subject_of(chain.root).or_else(alias);
        let short = root.as_ref().and_then(|it| telling(it.rsplit_once('_')?.1));
        let target = cx.target_name(id(chain.root)).and_then(subject).filter(|it| it.len() > 3);
        let function =
            cx.sema.enclosing_function(id(chain.root)).and_then(|it| object_of(&it.name));
        let aim_is_rows = match &target {
            // One of many words says what the whole chain achieves.
            Some(target) => target.split('_').count() <= 2,
            None => function.as_ref().is_some_and(|it| it.ends_with('s')),
        };
        let roots = root.into_iter().chain(short.filter(|it| it.ends_with('s'))).collect();
        Self { cx, steps: &chain.steps, roots, aim: target.or(function), aim_is_rows }
    }

    /// What the rows are at the end.
    fn result(&self) -> Option<&String> {
        self.aim.as_ref().filter(|_| self.aim_is_rows)
    }

    /// What a union holds, since neither side can name it. A plural aim of any length will do.
    pub fn of_union(&self) -> Option<&String> {
        self.result().or(self.aim.as_ref().filter(|it| it.ends_with('s')))
    }

    /// Words for the rows that `stage` works on, best first.
    pub fn subjects(&self, stage: &Range<usize>) -> Vec<String> {
        let is = |work| move |step: &SparkCall| step.member.work == work;
        // The result's name describes the rows along the way only if they are not summarised later.
        let is_last_shape = !self.steps[stage.end..].iter().any(summarises);
        // Nor are the rows `late_loans` before the filter that makes them so.
        let is_early = |aim: &String| {
            aim.contains('_') && self.steps[stage.end..].iter().any(is(Work::Filter))
        };
        let aim = self.result().filter(|it| is_last_shape && !is_early(it)).cloned();
        let mut before = self.steps[..stage.start].iter();
        let subjects = match before.rfind(|it| summarises(it) || is(Work::Union)(it)) {
            None => self.roots.iter().cloned().chain(aim).collect_vec(),
            Some(last) if !is(Work::Aggregate)(last) => Vec::from_iter(aim),
            Some(last) => aim.into_iter().chain([summary(self.cx, last).to_string()]).collect(),
        };
        subjects.into_iter().unique().collect()
    }
}
