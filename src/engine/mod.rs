//! Text in, outcome out: passes, suppression, and the guarantees that every fix must keep.

mod changes;
mod describe;
mod examples;

mod guarantees;
mod outcome;
mod pass;
mod proving;
mod schemas;
mod stories;
mod suppression;
mod tidy;
mod verdicts;

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use itertools::Itertools;
use ruff_python_ast::ModModule;
use ruff_python_parser::Parsed;
use rustc_hash::FxHashSet;

pub use examples::failed_examples;
pub use outcome::{Applied, Diagnostic, Excerpt, Measures, Outcome, Remedy, Roles};
pub use proving::compare;
pub use schemas::inferred_schemas;
pub use stories::Story;

use crate::config;
use crate::edit::{Editor, Moves, reformatted};
use crate::plan::Plan;
use crate::project::Surroundings;
use crate::python::Semantics;
use crate::rules::{Enabled, Phase};
use crate::source::{Document, Program};
use crate::spark::may_hold_spark;
use crate::syntax::Tree;
use pass::{Pass, Step};

/// Every pass applies all the fixes that do not collide, so real code needs three or four.
const MAX_PASSES: usize = 40;
/// A team's rewrite that holds its own pattern twice doubles the text with every pass.
const MAX_GROWTH: usize = 10;
/// Aligning a line can push it past the limit.
const TIDY_ROUNDS: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Only find.
    Check,
    /// Fix, and place what is left in the text as it was.
    Preview,
    /// Fix, and place what is left in the fixed text.
    Apply,
}

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub around: Surroundings<'a>,
    pub rules: &'a [Enabled],
    pub mode: Mode,
    pub unsafe_fixes: bool,
    /// Apply the fixes that need a name, with the one that they suggest.
    pub suggested_names: bool,
    /// Keep the code before and after each fix, and measure the file.
    pub excerpts: bool,
    /// Rules whose fixes are known to fail the user's tests in this file.
    pub withheld: &'a [String],
    /// The program at an earlier revision. Statements that it has too are left alone.
    pub baseline: Option<&'a str>,
}

impl<'a> Task<'a> {
    pub fn new(
        around: Surroundings<'a>,
        rules: &'a [Enabled],
        mode: Mode,
        unsafe_fixes: bool,
    ) -> Self {
        Self {
            around,
            rules,
            mode,
            unsafe_fixes,
            suggested_names: false,
            excerpts: false,
            withheld: &[],
            baseline: None,
        }
    }
}

pub fn run(text: &str, task: Task) -> Result<Outcome> {
    let mut document = Document::open(task.around.path, text)?;
    if task.around.settings.is_upgrade {
        document = document.with_sql();
    }
    let parse = |it: &Document| it.program.parse(task.around.settings);
    let mut parsed = parse(&document);
    if parsed.has_invalid_syntax() {
        document = document.mended();
        parsed = parse(&document);
    }
    let pins = [document.pins(), &task.around.project.pins()].concat();
    let pinned = config::pinned(task.around.settings, &pins, task.around.path);
    let settings = pinned.as_ref().unwrap_or(task.around.settings);
    let task = Task { around: Surroundings { settings, ..task.around }, ..task };
    if pinned.is_some() {
        parsed = document.program.parse(settings);
    }
    let mut outcome = Outcome::default();
    if !document.program.cells.is_empty() {
        outcome = fix(&document, parsed, task)?;
    }
    document.unread.retain(|cell| cell.is_broken() || may_hold_spark(&cell.code));
    let has_python = !document.program.cells.is_empty();
    Ok(Outcome { unread: document.unread, has_python, target: settings.target.clone(), ..outcome })
}

fn fix(document: &Document, parsed: Parsed<ModModule>, task: Task) -> Result<Outcome> {
    let mut outcome = Outcome::default();
    if let Some(error) = parsed.errors().first() {
        let at = document.program.locator()(
            error.location.start().min(ruff_text_size::TextSize::of(&document.program.text)),
        );
        bail!("syntax error at line {}, column {}: {}", at.line, at.column, error.error);
    }
    // Fixes are checked a pass at a time. Only if that fails is each one tried alone.
    let fixed = match settle(&document.program, parsed, task, false, &mut outcome)? {
        Some(fixed) => fixed,
        None => {
            outcome = Outcome::default();
            let parsed = document.program.parse(task.around.settings);
            let fixed = settle(&document.program, parsed, task, true, &mut outcome)?;
            fixed.ok_or_else(|| {
                anyhow!("its fixes are sound one by one but not together, so it is left as it was")
            })?
        }
    };
    outcome.fixed = (fixed.text != document.program.text).then(|| document.render(&fixed));
    Ok(outcome)
}

/// Fixes until nothing applies. `None` means that a pass broke a guarantee.
fn settle<'p>(
    original: &'p Program,
    mut parsed: Parsed<ModModule>,
    task: Task,
    one_by_one: bool,
    outcome: &mut Outcome,
) -> Result<Option<Cow<'p, Program>>> {
    let mut program = Cow::Borrowed(original);
    let mut history: Vec<Moves> = Vec::new();
    let (mut promise, mut tidied) = (None::<guarantees::Promise>, 0);
    let (mut used_imports, mut formatted_to) = (FxHashSet::default(), None);
    for _ in 0..MAX_PASSES {
        let step = {
            let tree = Tree::new(&program, &parsed)?;
            if promise.is_some_and(|it| !it.is_kept(&tree, &parsed)) {
                return Ok(None);
            }
            let sema = Semantics::new(&tree, task.around.project);
            let plan = Plan::new(&sema, task.around.project)
                .with_catalogue(&task.around.settings.catalogue);
            let editor = Editor::new(&sema, &plan, task.around);
            let editor =
                if history.is_empty() { editor } else { editor.formatted_to(formatted_to) };
            let pass = Pass::new(&editor, &parsed, task);
            if task.excerpts {
                outcome.after = Measures::of(&plan);
            }
            if history.is_empty() {
                outcome.before = outcome.after;
                outcome.suppressed = suppression::named_in(&tree);
                if task.excerpts {
                    outcome.roles = Roles::of(&plan);
                    outcome.untyped_reads = task.around.settings.is_upgrade.then(|| {
                        let locate = program.locator();
                        plan.untyped_reads()
                            .map(|it| locate(it.name.range.start()))
                            .sorted()
                            .collect()
                    });
                    outcome.found = pass
                        .findings()
                        .filter(|it| !it.is_quiet())
                        .map(|it| Arc::clone(&it.rule.rule))
                        .collect();
                }
            }
            let mut step = if task.mode == Mode::Check {
                None
            } else {
                pass.fix(history.len(), one_by_one, outcome)
            };
            if step.is_some() {
                if history.is_empty() {
                    formatted_to = editor.formatter_width();
                }
                used_imports.extend(editor.used_imports());
            } else if !history.is_empty() {
                step = pass.clean_up(
                    editor.drop_unused_imports(&used_imports),
                    Phase::Imports,
                    one_by_one,
                );
            }
            if step.is_none() && !history.is_empty() && tidied < TIDY_ROUNDS {
                let repairs;
                (repairs, tidied) = match formatted_to {
                    Some(width) => (reformatted(&editor, &history, width), TIDY_ROUNDS),
                    None => (tidy::repairs(&editor, original, &history), tidied + 1),
                };
                step = pass.clean_up(repairs, Phase::Layout, one_by_one);
            }
            if step.is_none() {
                let (placed_in, history) = if task.mode == Mode::Preview {
                    (original, &history[..])
                } else {
                    (&*program, &[][..])
                };
                outcome.diagnostics = pass.diagnostics(placed_in, history);
            }
            step
        };
        let Some(Step { next, moves, promise: made }) = step else {
            if task.excerpts && !history.is_empty() {
                let parsed = original.parse(task.around.settings);
                let traces = outcome.applied.iter().flat_map(|it| &it.trace);
                let stories = stories::told(
                    traces,
                    &Tree::new(original, &parsed)?,
                    &program,
                    &history,
                    task.mode,
                );
                outcome
                    .applied
                    .iter_mut()
                    .zip(stories)
                    .for_each(|(it, story)| it.story = Some(story));
            }
            return Ok(Some(program));
        };
        if next.text.len() > MAX_GROWTH * original.text.len().max(1000) {
            break;
        }
        parsed = next.parse(task.around.settings);
        (program, promise) = (Cow::Owned(next), Some(made));
        history.push(moves);
    }
    let last = outcome.applied.iter().rev().take(8).map(|it| &it.rule.card.name).unique().sorted();
    bail!("its fixes do not settle ({}), so it is left as it was", last.format(", "))
}
