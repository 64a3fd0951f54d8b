//! Text for people at a terminal.

use std::fmt::Write;

use super::{Run, Tally, count, printable};
use crate::engine::{Diagnostic, Mode, Remedy};

/// A finding's message, with what stands between it and a safe fix.
pub fn described(finding: &Diagnostic) -> String {
    let cell = finding.start.cell.map(|cell| format!("(cell {cell}) ")).unwrap_or_default();
    match &finding.remedy {
        Remedy::Safe | Remedy::Person(None) => format!("{cell}{}", finding.message),
        Remedy::Unsafe(risk) => format!("{cell}{} (unsafe fix: {risk})", finding.message),
        Remedy::Person(Some(reason)) => {
            format!("{cell}{} (not rewritten: {reason})", finding.message)
        }
    }
}

pub fn findings(run: &Run) -> String {
    let mut text = String::new();
    for (file, it) in run.diagnostics() {
        let (path, rule) = (printable(&file.path), &it.rule.card.name);
        let _ = writeln!(
            text,
            "{path}:{}:{}: {rule} {}",
            it.start.line,
            it.start.column,
            printable(&described(it))
        );
    }
    text
}

/// Counts by rule, and the next command to try.
pub fn summary(run: &Run) -> String {
    let tallies = run.tallies();
    let total = |part: fn(&Tally) -> usize| tallies.iter().map(part).sum::<usize>();
    let [fixed, safe, risky, manual] =
        [total(|it| it.fixed), total(|it| it.safe), total(|it| it.risky), total(|it| it.manual)];
    let mut lines = Vec::new();
    if tallies.is_empty() {
        lines.push(format!("No findings in {}.", count(run.files_seen, "file")));
    } else {
        let width = tallies.iter().map(|it| it.card.name.len()).max().unwrap_or(0);
        let first = ["safe fix", "fixable", "fixed"][run.mode as usize];
        lines.push(format!("\n{:width$}  {first:>8}  unsafe fix  needs a person", "rule"));
        lines.extend(tallies.iter().map(|it| {
            format!(
                "{:width$}  {:>8}  {:>10}  {:>14}",
                it.card.name,
                it.fixed + it.safe,
                it.risky,
                it.manual
            )
        }));
        let (fixes, changed) = (count(fixed, "fix"), count(run.changed().count(), "file"));
        let left = count(safe + risky + manual, "finding");
        lines.push(match run.mode {
            Mode::Check => format!(
                "\n{left} in {} of {}.",
                run.diagnostics()
                    .map(|(it, _)| &it.path)
                    .collect::<std::collections::BTreeSet<_>>()
                    .len(),
                count(run.files_seen, "file")
            ),
            Mode::Preview => format!("\n{fixes} would change {changed}, and leave {left}."),
            Mode::Apply => format!("\nApplied {fixes} to {changed}; {left} left."),
        });
        lines.extend(run.targets());
        lines.extend(match run.mode {
            Mode::Check if safe > 0 => Some("Next: `sparkfix --diff` shows the safe fixes, and `--write` applies them."),
            Mode::Preview if fixed > 0 => Some("Next: `sparkfix --write` applies them."),
            _ if risky > 0 => Some("Next: `sparkfix --diff --unsafe-fixes` shows the fixes that need your judgement."),
            _ if manual > 0 => Some("Next: `sparkfix --explain RULE` shows what to do by hand."),
            _ => None,
        }.map(String::from));
    }
    lines
        .iter()
        .flat_map(|it| it.split('\n'))
        .map(|line| printable(line).into_owned() + "\n")
        .collect()
}
