//! One pass: run the rules, and apply the fixes that fit together.

use std::cell::OnceCell;
use std::sync::Arc;

use ruff_python_ast::{ModModule, Stmt};
use ruff_python_parser::Parsed;
use ruff_text_size::Ranged;

use super::changes::Changes;
use super::guarantees::{
    Promise, fits_encoding, keeps_code_covered, keeps_comments, leaves_strings_whole,
};
use super::stories::Trace;
use super::suppression::Suppressions;
use super::verdicts::Verdicts;
use super::{Applied, Outcome, Task};
use crate::edit::{Attempt, Batch, Edit, Editor, Fix, Moves, require};

use crate::rules::{Enabled, Finding, Phase, Tier, Writer};
use crate::source::Program;
use crate::syntax::Tree;

pub struct Pass<'a> {
    pub editor: &'a Editor<'a>,
    parsed: &'a Parsed<ModModule>,
    pub task: Task<'a>,
    suppressions: Suppressions<'a>,
    changes: Option<Changes>,
    /// Those of each round that has run, in the order in which their fixes are tried.
    findings: [OnceCell<Vec<Found<'a>>>; ROUNDS.len()],
    pub verdicts: Verdicts,
}

pub struct Found<'a> {
    pub rule: &'a Enabled,
    pub finding: Finding<'a>,
    fix: OnceCell<Attempt<Fix>>,
}

impl Found<'_> {
    pub fn is_quiet(&self) -> bool {
        self.finding.is_minor && self.rule.is_quiet
    }
}

/// A pass applies the fixes of one round of rules, so it need not run the rounds after that one.
#[derive(Clone, Copy, PartialEq)]
enum Round {
    /// They change how other fixes must spell things.
    Imports,
    Fixers,
    /// Their cards state no fix that this run would apply.
    Reporters,
}

const ROUNDS: [Round; 3] = [Round::Imports, Round::Fixers, Round::Reporters];

/// The program after a pass, and what must be true of it.
pub struct Step {
    pub next: Program,
    pub moves: Moves,
    pub promise: Promise,
}

impl<'a> Pass<'a> {
    pub fn new(editor: &'a Editor<'a>, parsed: &'a Parsed<ModModule>, task: Task<'a>) -> Self {
        let changes = task.baseline.map(|old| Changes::between(old, editor.tree.text));
        Self {
            editor,
            parsed,
            task,
            suppressions: Suppressions::of(editor.tree),
            changes,
            findings: Default::default(),
            verdicts: Verdicts::default(),
        }
    }

    pub fn findings(&self) -> impl Iterator<Item = &Found<'a>> {
        ROUNDS.into_iter().flat_map(|round| self.findings_of(round))
    }

    /// Whether the user is told of a finding that is left.
    pub fn is_shown(&self, found: &Found<'a>) -> bool {
        let is_fixable =
            |fix: &Attempt<Fix>| fix.as_ref().is_ok_and(|fix| self.task.applies(found.rule, fix));
        !found.is_quiet() || self.fix_of(found).is_some_and(is_fixable)
    }

    /// The findings of `rule` that start in a statement.
    pub fn findings_in(&self, rule: &Enabled, stmt: &Stmt) -> impl Iterator<Item = &Found<'a>> {
        let (all, phase) = (self.findings_of(self.task.round_of(rule)), rule.rule.card.phase);
        let [first, end] = [stmt.start(), stmt.end()].map(|at| {
            all.partition_point(|it| {
                (it.rule.rule.card.phase, it.finding.range.start()) < (phase, at)
            })
        });
        all[first..end].iter().filter(move |it| Arc::ptr_eq(&it.rule.rule, &rule.rule))
    }

    fn findings_of(&self, round: Round) -> &[Found<'a>] {
        if !self.editor.plan.uses_spark() {
            return &[];
        }
        self.findings[round as usize].get_or_init(|| {
            let (tree, mut found) = (self.editor.tree, Vec::new());
            for rule in self.task.rules.iter().filter(|rule| self.task.round_of(rule) == round) {
                for finding in rule.run(self.editor) {
                    let is_new = self
                        .changes
                        .as_ref()
                        .is_none_or(|changes| changes.touch(tree, finding.range));
                    if is_new && !self.suppressions.hides(tree, &rule.rule.card, finding.range) {
                        found.push(Found { rule, finding, fix: OnceCell::new() });
                    }
                }
            }
            found.sort_by_key(|found| (found.rule.rule.card.phase, found.finding.range.start()));
            found
        })
    }

    /// A finding's fix, written now if this is the first call. It avoids the names of those accepted so far.
    pub fn fix_of<'f>(&self, found: &'f Found<'a>) -> Option<&'f Attempt<Fix>> {
        found.finding.writers.first()?;
        Some(found.fix.get_or_init(|| self.written(found)))
    }

    /// The first of a finding's fixes that is safe, or else the first that can be written.
    fn written(&self, found: &Found<'a>) -> Attempt<Fix> {
        require(!found.rule.is_unfixable, "its rule is `unfixable`")?;
        let mut best: Option<Attempt<Fix>> = None;
        for writer in &found.finding.writers {
            match self.written_by(found, writer) {
                Ok(fix) if fix.risks.is_empty() => return Ok(fix),
                attempt if best.as_ref().is_none_or(Result::is_err) => best = Some(attempt),
                _ => {}
            }
        }
        best.unwrap_or(Err("its rule only reports".into()))
    }

    fn written_by(&self, found: &Found<'a>, writer: &Writer<'a>) -> Attempt<Fix> {
        let (card, tree) = (&found.rule.rule.card, self.editor.tree);
        let mut fix = self.editor.write(writer)?;
        leaves_strings_whole(tree, &fix)?;
        fits_encoding(tree, &fix)?;
        self.suppressions.permit(&fix, card.phase)?;
        require(
            !self.task.withheld.contains(&card.name),
            "the `--verify` command fails with this rule's fixes in this file",
        )?;
        keeps_comments(tree, &fix)?;
        keeps_code_covered(self.editor, &fix)?;
        // A layout fix is shown equal by its syntax tree.
        if card.phase != Phase::Layout {
            fix.risks.extend(self.assumptions(found, &fix)?);
        }
        debug_assert!(
            card.tier().is_some_and(|best| best <= Tier::of(&fix)),
            "`{}` has a fix that its card does not state",
            card.name
        );
        Ok(fix)
    }

    /// Applies the fixes of the first round that has any. `number` counts the passes before this one.
    pub fn fix(&self, number: usize, one_by_one: bool, outcome: &mut Outcome) -> Option<Step> {
        [Round::Imports, Round::Fixers].into_iter().find_map(|round| {
            let (mut batch, mut promise) =
                (Batch::default(), Promise::new(self.editor.tree, self.parsed));
            for found in
                self.findings_of(round).iter().filter(|found| !found.finding.writers.is_empty())
            {
                let (rule, phase) = (found.rule, found.rule.rule.card.phase);
                let fix = found.fix.get_or_init(|| {
                    let fix = self.written(found)?;
                    let is_broken =
                        one_by_one && self.task.applies(rule, &fix) && !self.is_sound(&fix, phase);
                    require(
                        !is_broken,
                        "the rewrite would lose a comment or change the code's structure",
                    )
                    .and(Ok(fix))
                });
                let Ok(fix) = fix else { continue };
                if !self.task.applies(rule, fix) || !batch.has_room_for(&fix.edits) {
                    continue;
                }
                self.add(fix, phase, &mut batch, &mut promise);
                self.editor.accept(fix);
                outcome.new_globals.extend(fix.new_globals());
                outcome.applied.push(Applied {
                    rule: Arc::clone(&rule.rule),
                    risk: fix.risk(),
                    relies_on_target: fix.relies_on_target(),
                    story: None,
                    trace: self
                        .task
                        .excerpts
                        .then(|| Trace::of(self.editor, found.finding.range, fix, number)),
                });
            }
            self.step(batch, promise)
        })
    }

    /// Applies the engine's own edits, which no finding asked for.
    pub fn clean_up(&self, edits: Vec<Edit>, phase: Phase, one_by_one: bool) -> Option<Step> {
        edits.first()?;
        let (mut batch, mut promise) =
            (Batch::default(), Promise::new(self.editor.tree, self.parsed));
        for fix in
            edits.into_iter().filter(|it| !self.suppressions.is_frozen(it.range)).map(Fix::from)
        {
            let is_proved = || phase == Phase::Layout || self.is_proved(&fix.edits);
            if batch.has_room_for(&fix.edits)
                && is_proved()
                && (!one_by_one || self.is_sound(&fix, phase))
            {
                self.add(&fix, phase, &mut batch, &mut promise);
            }
        }
        self.step(batch, promise)
    }

    fn add(&self, fix: &Fix, phase: Phase, batch: &mut Batch, promise: &mut Promise) {
        fix.new_comment.iter().for_each(|it| promise.expect_comment(it));
        for edit in &fix.edits {
            batch.add(edit, || self.editor.text_of(edit));
            if phase == Phase::Layout {
                promise.keep_structure(self.editor.tree, edit.range);
            }
            if fix.deletes_comment {
                promise.release_comments(self.editor.tree, edit.range);
            }
        }
    }

    fn step(&self, batch: Batch, promise: Promise) -> Option<Step> {
        if batch.is_empty() {
            return None;
        }
        let (text, moves) = batch.apply(self.editor.tree.text);
        let next = self.editor.tree.program.with_text(text, |cell| moves.forward(cell));
        Some(Step { next, promise: promise.after(&moves), moves })
    }

    fn is_sound(&self, fix: &Fix, phase: Phase) -> bool {
        let (mut batch, mut promise) =
            (Batch::default(), Promise::new(self.editor.tree, self.parsed));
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
        match rule.rule.card.tier() {
            Some(tier) if tier == Tier::Safe || self.takes_risks(rule) => {
                if rule.rule.card.phase == Phase::Imports { Round::Imports } else { Round::Fixers }
            }
            _ => Round::Reporters,
        }
    }

    fn applies(&self, rule: &Enabled, fix: &Fix) -> bool {
        (fix.risks.is_empty() || self.takes_risks(rule))
            && (fix.suggestions.is_empty() || self.suggested_names)
    }
}
