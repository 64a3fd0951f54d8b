//! A card's examples, run as tests.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::{Mode, Outcome, Task, run};
use crate::project::{Surroundings, View};
use crate::rules::{Enabled, Example, Rule};
use crate::settings::{Settings, Version};

/// What is wrong with each example and near miss that does not behave as its card says.
pub fn failed_examples(rule: &Arc<Rule>) -> Vec<String> {
    let examples = rule.card.examples.iter().enumerate();
    let examples = examples
        .filter_map(|(at, it)| Some(format!("example {}: {}", at + 1, check(rule, it).err()?)));
    let misses = rule.card.leaves.iter().filter_map(|miss| {
        match outcome(
            &Enabled::new(rule),
            &miss.code,
            miss.path.as_deref(),
            None,
            Mode::Check,
            [false; 2],
        ) {
            Ok(outcome) => outcome
                .diagnostics
                .first()
                .map(|_| format!("it reports a near miss:\n{}", miss.code)),
            Err(error) => Some(format!("a near miss: {error}")),
        }
    });
    let none = rule.card.examples.is_empty().then(|| "the card has no example".to_string());
    examples.chain(misses).chain(none).collect()
}

fn check(rule: &Arc<Rule>, example: &Example) -> Result<()> {
    let enabled = Enabled { options: example.options.clone(), ..Enabled::new(rule) };
    let run = |code, mode, leave| {
        outcome(&enabled, code, example.path.as_deref(), example.spark_version, mode, leave)
    };
    ensure!(
        !run(&example.before, Mode::Check, [false; 2])?.diagnostics.is_empty(),
        "it is not reported"
    );
    let fixed = run(&example.before, Mode::Apply, [true; 2])?.fixed;
    ensure!(fixed == example.after, "it becomes\n{}", fixed.as_ref().unwrap_or(&example.before));
    let is_unsafe = run(&example.before, Mode::Apply, [false, true])?.fixed != fixed;
    ensure!(
        is_unsafe == example.is_unsafe,
        "its fix is {}",
        if is_unsafe { "unsafe; add `unsafe: true`" } else { "safe" }
    );
    let needs_a_name = run(&example.before, Mode::Apply, [true, false])?.fixed != fixed;
    ensure!(needs_a_name == example.needs_a_name, "`needs-a-name` should be {needs_a_name}");
    Ok(())
}

fn outcome(
    rule: &Enabled,
    code: &str,
    path: Option<&str>,
    version: Option<Version>,
    mode: Mode,
    [unsafe_fixes, suggested_names]: [bool; 2],
) -> Result<Outcome> {
    let mut settings = Settings::default();
    let oldest = rule.rule.oldest_spark();
    settings.target.version = version.unwrap_or(settings.target.version.max(oldest));
    let alone = View::default();
    let around = Surroundings::new(&settings, &alone, Path::new(path.unwrap_or("job.py")));
    run(
        code,
        Task {
            suggested_names,
            ..Task::new(around, std::slice::from_ref(rule), mode, unsafe_fixes)
        },
    )
}
