//! One pass: run the rules, and apply the fixes that fit together.

use std::sync::Arc;

use itertools::Itertools;
use ruff_python_ast::ModModule;
use ruff_python_parser::Parsed;
use ruff_source_file::LineRanges;
use ruff_text_size::TextRange;

use super::changes::Changes;
use super::guarantees::{Promise, keeps_comments};
use super::suppression::Suppressions;
use super::{Applied, Diagnostic, Excerpt, Outcome, Remedy, Task};
use crate::edit::{Batch, Edit, Fix, Moves, Safety, require};
use crate::rewrite::Rewriter;
use crate::rules::{Enabled, Finding, Phase};
use crate::source::Program;
use crate::syntax::Tree;

pub struct Pass<'a> {
    rewriter: &'a Rewriter<'a>,
    parsed: &'a Parsed<ModModule>,
    task: Task<'a>,
    suppressions: Suppressions<'a>,
    /// In the order in which their fixes are tried.
    findings: Vec<(&'a Enabled, Finding)>,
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
        let mut findings = Vec::new();
        let suppressions = Suppressions::of(rewriter);
        if rewriter.uses_spark() {
            let changes = task.baseline.map(|it| Changes::between(it, rewriter.text));
            let is_new = |range| changes.as_ref().is_none_or(|it| it.touch(rewriter, range));
            let (early, late): (Vec<_>, Vec<_>) =
                task.rules.iter().partition(|it| it.rule.card.phase == Phase::Imports);
            for rule in early.iter().chain(&late).copied() {
                // An import fix has the pass to itself, so the other rules' findings would only be counted.
                let has_import_fix = || {
                    findings.iter().any(|(_, it): &(_, Finding)| matches!(&it.fix, Some(Ok(fix)) if fix.safety == Safety::Safe))
                };
                if may_stop_early
                    && late.first().is_some_and(|it| std::ptr::eq(*it, rule))
                    && has_import_fix()
                {
                    break;
                }
                let is_allowed = || {
                    require(
                        !task.withheld.contains(&rule.rule.card.name),
                        "the `--verify` command fails with this rule's fixes in this file",
                    )
                };
                for mut finding in rule.run(rewriter) {
                    if !suppressions.hides(&rule.rule.card, finding.range) && is_new(finding.range)
                    {
                        finding.fix = finding.fix.map(|fix| {
                            suppressions.permit(fix?, rule.rule.card.phase).and_then(|it| {
                                is_allowed().and(keeps_comments(rewriter, &it)).and(Ok(it))
                            })
                        });
                        findings.push((rule, finding));
                    }
                }
            }
        }
        findings.sort_by_key(|(rule, finding)| (rule.rule.card.phase, finding.range.start()));
        Self { rewriter, parsed, task, suppressions, findings }
    }

    pub fn len(&self) -> usize {
        self.findings.len()
    }

    pub fn fix(&mut self, one_by_one: bool, outcome: &mut Outcome) -> Option<Step> {
        let (mut batch, mut promise) = (Batch::default(), Promise::new(self.rewriter, self.parsed));
        let mut is_exclusive = false;
        for index in 0..self.findings.len() {
            let (rule, finding) = &self.findings[index];
            let Some(Ok(fix)) = &finding.fix else { continue };
            let (risk, phase) = (risk(fix), rule.rule.card.phase);
            let is_allowed = risk.is_none() || self.task.unsafe_fixes || rule.is_trusted;
            if !is_allowed
                || is_exclusive && phase != Phase::Imports
                || !batch.has_room_for(&fix.edits)
            {
                continue;
            }
            if one_by_one && !self.is_sound(fix, phase) {
                let reason = "the rewrite would lose a comment or change the code's structure";
                self.findings[index].1.fix = Some(Err(reason.into()));
                continue;
            }
            self.add(fix, phase, &mut batch, &mut promise);
            is_exclusive |= phase == Phase::Imports;
            outcome.new_globals.extend_from_slice(&fix.new_globals);
            outcome.applied.push(Applied {
                rule: Arc::clone(&rule.rule),
                risk,
                relies_on_target: fix.relies_on_target,
                excerpt: self.task.excerpts.then(|| self.excerpt(fix)),
            });
        }
        self.step(batch, promise)
    }

    /// Applies the engine's own edits, which no finding asked for.
    pub fn clean_up(&self, edits: Vec<Edit>, phase: Phase, one_by_one: bool) -> Option<Step> {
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

    fn text_of(&self, edit: &Edit) -> String {
        match &edit.draft_at {
            Some(indentation) => self.rewriter.layout().statements(&edit.text, indentation),
            None => edit.text.clone(),
        }
    }

    fn add(&self, fix: &Fix, phase: Phase, batch: &mut Batch, promise: &mut Promise) {
        for edit in &fix.edits {
            batch.add(edit, self.text_of(edit));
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

    /// The lines of each cluster of a fix's edits, before and after.
    fn excerpt(&self, fix: &Fix) -> Excerpt {
        let text = self.rewriter.text;
        let edits =
            fix.edits.iter().sorted_by_key(|it| (it.range.start(), it.range.end(), it.shared_rank));
        let clusters = edits.map(|edit| {
            let is_new_line = edit.shared_rank.is_some() && edit.range.is_empty();
            (if is_new_line { edit.range } else { text.lines_range(edit.range) }, vec![edit])
        });
        let clusters = clusters.coalesce(|(a, mut first), (b, second)| {
            let is_near = b.start() <= a.end()
                || !a.is_empty() && text.count_lines(TextRange::new(a.end(), b.start())) < 8;
            if !is_near {
                return Err(((a, first), (b, second)));
            }
            first.extend(second);
            Ok((a.cover(b), first))
        });
        let (before, after): (Vec<_>, Vec<_>) = clusters
            .map(|(lines, edits)| {
                let mut batch = Batch::default();
                for edit in edits {
                    batch.add(
                        &Edit { range: edit.range - lines.start(), ..edit.clone() },
                        self.text_of(edit),
                    );
                }
                [text[lines].to_string(), batch.apply(&text[lines]).0]
                    .map(|it| it.trim_matches('\n').to_string())
                    .into()
            })
            .unzip();
        let [before, after] = [before, after]
            .map(|it: Vec<String>| it.iter().filter(|it| !it.is_empty()).join("\n...\n"));
        Excerpt { before, after }
    }

    /// The findings, with positions traced back through `history` into `program`.
    pub fn diagnostics(&self, program: &Program, history: &[Moves]) -> Vec<Diagnostic> {
        let locate = program.locator();
        let traced =
            |offset| history.iter().rev().fold(offset, |offset, moves| moves.backward(offset));
        let diagnostics = self.findings.iter().map(|(rule, finding)| {
            let fix = finding.fix.as_ref().and_then(|it| it.as_ref().ok());
            let start = traced(finding.range.start());
            Diagnostic {
                rule: Arc::clone(&rule.rule),
                start: locate(start),
                end: locate(traced(finding.range.end())),
                message: finding.message.clone(),
                remedy: match &finding.fix {
                    Some(Ok(fix)) => {
                        risk(fix).filter(|_| !rule.is_trusted).map_or(Remedy::Safe, Remedy::Unsafe)
                    }
                    Some(Err(reason)) => Remedy::Person(Some(reason.to_string())),
                    None => Remedy::Person(None),
                },
                relies_on_target: fix.is_some_and(|it| it.relies_on_target),
                frame: self.task.excerpts.then(|| {
                    (
                        " ".repeat(program.cell_at(start).margin) + program.text.line_str(start),
                        fix.map(|it| self.excerpt(it)),
                    )
                }),
            }
        });
        diagnostics
            .sorted_by(|a, b| (a.start, &a.rule.card.name).cmp(&(b.start, &b.rule.card.name)))
            .collect()
    }
}

fn risk(fix: &Fix) -> Option<String> {
    match &fix.safety {
        Safety::Safe => None,
        Safety::Unsafe(risk) => Some(risk.clone()),
    }
}
