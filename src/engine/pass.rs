//! One pass: run the rules, and apply the fixes that fit together.

use std::sync::Arc;

use ruff_python_ast::ModModule;
use ruff_python_parser::Parsed;

use super::changes::Changes;
use super::guarantees::{Promise, keeps_comments};
use super::suppression::Suppressions;
use super::{Applied, Outcome, Task};
use crate::edit::{Attempt, Batch, Edit, Fix, Moves, Safety, require};
use crate::rewrite::Rewriter;
use crate::rules::{Enabled, Finding, Phase, Tier};
use crate::source::Program;
use crate::syntax::Tree;

pub struct Pass<'a> {
    pub rewriter: &'a Rewriter<'a>,
    parsed: &'a Parsed<ModModule>,
    pub task: Task<'a>,
    suppressions: Suppressions<'a>,
    /// In the order in which their fixes are tried.
    pub findings: Vec<(&'a Enabled, Finding)>,
}

/// A pass applies the fixes of one round of rules, so it need not run the rounds after that one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Round {
    /// They change how other fixes must spell things.
    Imports,
    Fixers,
    /// Their cards show no fix that this run would apply.
    Reporters,
}

/// The program after a pass, and what must be true of it.
pub struct Step {
    pub next: Program,
    pub moves: Moves,
    pub promise: Promise,
}

impl<'a> Pass<'a> {
    pub fn new(
        rewriter: &'a Rewriter<'a>,
        parsed: &'a Parsed<ModModule>,
        task: Task<'a>,
        may_stop_early: bool,
    ) -> Self {
        let suppressions = Suppressions::of(rewriter);
        let mut pass = Self { rewriter, parsed, task, suppressions, findings: Vec::new() };
        if !rewriter.uses_spark() {
            return pass;
        }
        let changes = task.baseline.map(|it| Changes::between(it, rewriter.text));
        for round in [Round::Imports, Round::Fixers, Round::Reporters] {
            if may_stop_early
                && pass.findings.iter().any(|(rule, it)| task.fix_of(rule, it).is_some())
            {
                break;
            }
            let first = pass.findings.len();
            for rule in task.rules.iter().filter(|it| task.round_of(it) == round) {
                for finding in rule.run(rewriter) {
                    let is_new =
                        changes.as_ref().is_none_or(|it| it.touch(rewriter, finding.range));
                    if is_new && !pass.suppressions.hides(&rule.rule.card, finding.range) {
                        let fix = finding.fix.map(|fix| pass.vetted(rule, fix?));
                        pass.findings.push((rule, Finding { fix, ..finding }));
                    }
                }
            }
            pass.findings[first..]
                .sort_by_key(|(rule, it)| (rule.rule.card.phase, it.range.start()));
        }
        pass
    }

    fn vetted(&self, rule: &Enabled, fix: Fix) -> Attempt {
        let fix = self.suppressions.permit(fix, rule.rule.card.phase)?;
        require(
            !self.task.withheld.contains(&rule.rule.card.name),
            "the `--verify` command fails with this rule's fixes in this file",
        )?;
        keeps_comments(self.rewriter, &fix).and(Ok(fix))
    }

    pub fn fix(&mut self, one_by_one: bool, outcome: &mut Outcome) -> Option<Step> {
        let (mut batch, mut promise) = (Batch::default(), Promise::new(self.rewriter, self.parsed));
        let mut round = None;
        for index in 0..self.findings.len() {
            let (rule, finding) = &self.findings[index];
            let Some(fix) = self.task.fix_of(rule, finding) else { continue };
            let (own, phase) = (self.task.round_of(rule), rule.rule.card.phase);
            if round.is_some_and(|it| it != own) || !batch.has_room_for(&fix.edits) {
                continue;
            }
            if one_by_one && !self.is_sound(fix, phase) {
                let reason = "the rewrite would lose a comment or change the code's structure";
                self.findings[index].1.fix = Some(Err(reason.into()));
                continue;
            }
            self.add(fix, phase, &mut batch, &mut promise);
            round = Some(own);
            outcome.new_globals.extend_from_slice(&fix.new_globals);
            outcome.applied.push(Applied {
                rule: Arc::clone(&rule.rule),
                risk: risk(fix),
                relies_on_target: fix.relies_on_target,
                excerpt: self.task.excerpts.then(|| self.excerpt(fix)),
            });
        }
        self.step(batch, promise)
    }

    /// Applies the engine's own edits, which no finding asked for.
    pub fn clean_up(&self, edits: Vec<Edit>, phase: Phase, one_by_one: bool) -> Option<Step> {
        edits.first()?;
        let (mut batch, mut promise) = (Batch::default(), Promise::new(self.rewriter, self.parsed));
        for fix in
            edits.into_iter().filter(|it| !self.suppressions.is_frozen(it.range)).map(Fix::from)
        {
            if batch.has_room_for(&fix.edits) && (!one_by_one || self.is_sound(&fix, phase)) {
                self.add(&fix, phase, &mut batch, &mut promise);
            }
        }
        self.step(batch, promise)
    }

    pub fn text_of(&self, edit: &Edit) -> String {
        match &edit.draft_at {
            Some(indentation) => self.rewriter.layout().statements(&edit.text, indentation),
            None => edit.text.clone(),
        }
    }

    fn add(&self, fix: &Fix, phase: Phase, batch: &mut Batch, promise: &mut Promise) {
        for edit in &fix.edits {
            batch.add(edit, || self.text_of(edit));
            if phase == Phase::Layout {
                promise.keep_structure(self.rewriter, edit.range);
            }
            if fix.deletes_comment {
                promise.release_comments(self.rewriter, edit.range);
            }
        }
    }

    fn step(&self, batch: Batch, promise: Promise) -> Option<Step> {
        if batch.is_empty() {
            return None;
        }
        let (text, moves) = batch.apply(self.rewriter.text);
        let next = self.rewriter.program.with_text(text, |cell| moves.forward(cell));
        Some(Step { next, promise: promise.after(&moves), moves })
    }

    fn is_sound(&self, fix: &Fix, phase: Phase) -> bool {
        let (mut batch, mut promise) = (Batch::default(), Promise::new(self.rewriter, self.parsed));
        self.add(fix, phase, &mut batch, &mut promise);
        self.step(batch, promise).is_some_and(|Step { next, promise, .. }| {
            let parsed = next.parse(self.task.around.settings);
            Tree::new(&next, &parsed).is_ok_and(|tree| promise.is_kept(&tree, &parsed))
        })
    }
}

impl Task<'_> {
    fn takes_risks(&self, rule: &Enabled) -> bool {
        self.unsafe_fixes || rule.is_trusted
    }

    fn round_of(&self, rule: &Enabled) -> Round {
        match rule.rule.best_fix {
            _ if rule.rule.card.phase == Phase::Imports => Round::Imports,
            Some(tier) if tier == Tier::Safe || self.takes_risks(rule) => Round::Fixers,
            _ => Round::Reporters,
        }
    }

    /// A finding's fix, if this run applies such a one.
    fn fix_of<'f>(&self, rule: &Enabled, finding: &'f Finding) -> Option<&'f Fix> {
        let fix = finding.fix.as_ref()?.as_ref().ok()?;
        (fix.safety == Safety::Safe || self.takes_risks(rule)).then_some(fix)
    }
}

pub(super) fn risk(fix: &Fix) -> Option<String> {
    match &fix.safety {
        Safety::Safe => None,
        Safety::Unsafe(risk) => Some(risk.clone()),
    }
}
