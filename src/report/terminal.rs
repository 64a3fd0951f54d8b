//! Text for people at a terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::{Hint, Run, Tally, coloured, count, printable};
use crate::engine::{Diagnostic, Excerpt, Mode, Remedy};

/// A finding's message, with what stands between it and a safe fix.
pub fn described(finding: &Diagnostic) -> String {
    let cell = finding.start.cell.map(|cell| format!("(cell {cell}) ")).unwrap_or_default();
    match &finding.remedy {
        Remedy::Safe | Remedy::Person(None) => format!("{cell}{}", finding.message),
        Remedy::Name(names, risk) => {
            let risk = risk.as_ref().map(|it| format!("; unsafe fix: {it}")).unwrap_or_default();
            format!(
                "{cell}{} (needs a name, such as `{}`{risk})",
                finding.message,
                names.join("`, `")
            )
        }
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

/// Each finding with its line of source, and what its fix would do.
pub fn frames(run: &Run) -> String {
    let (bold, red) = (Style::new().bold(), AnsiColor::Red.on_default());
    let mut text = String::new();
    for (file, it) in run.diagnostics() {
        let Some((line, excerpt)) = &it.frame else { continue };
        let (number, name) = (it.start.line.to_string(), &it.rule.card.name);
        let _ = writeln!(
            text,
            "{bold}{}:{number}:{}: {name}{bold:#} {}",
            printable(&file.path),
            it.start.column,
            printable(&described(it))
        );
        let end =
            if it.end.line == it.start.line { it.end.column } else { line.chars().count() + 1 };
        let margin: String = line
            .chars()
            .take(it.start.column - 1)
            .map(|c| if c == '\t' { c } else { ' ' })
            .collect();
        let (marks, gutter) =
            ("^".repeat(end.saturating_sub(it.start.column).max(1)), " ".repeat(number.len()));
        let _ = writeln!(
            text,
            " {number} | {}\n {gutter} | {margin}{red}{marks}{red:#}",
            printable(line)
        );
        if let Some(Excerpt { before, after }) = excerpt {
            let lines = before.lines().map(|it| ('-', it)).chain(after.lines().map(|it| ('+', it)));
            text += &coloured(
                &lines.map(|(sign, line)| format!("{sign} {line}\n")).collect::<String>(),
            );
        }
        text.push('\n');
    }
    text
}

/// Counts by rule, and the next command to try.
pub fn summary(run: &Run) -> String {
    let mut tallies = run.tallies();
    tallies.retain(|it| it.fixed + it.left() > 0);
    let total = |part: fn(&Tally) -> usize| tallies.iter().map(part).sum::<usize>();
    let [fixed, safe, risky, manual] =
        [total(|it| it.fixed), total(|it| it.safe), total(|it| it.risky), total(|it| it.manual)];
    let (mut lines, unread) = (Vec::new(), unread(run));
    if tallies.is_empty() {
        lines.push(format!(
            "No findings in {}{unread}.",
            count(run.files_seen.saturating_sub(run.failures.len()), "file")
        ));
    } else {
        let width = tallies.iter().map(|it| it.card.name.len()).max().unwrap_or(0);
        let first = ["safe fix", "fixable", "fixed"][run.mode as usize];
        lines.push(format!(
            "\n{:width$}  {first:>8}  needs a name  unsafe fix  needs a person",
            "rule"
        ));
        lines.extend(tallies.iter().map(|it| {
            format!(
                "{:width$}  {:>8}  {:>12}  {:>10}  {:>14}",
                it.card.name,
                it.fixed + it.safe,
                it.nameless,
                it.risky,
                it.manual
            )
        }));
        let (fixes, changed) = (count(fixed, "fix"), count(run.changed().count(), "file"));
        let left = count(total(|it| it.left()), "finding");
        lines.push(match run.mode {
            Mode::Check => format!(
                "\n{left} in {} of {}{unread}.",
                run.diagnostics()
                    .map(|(it, _)| &it.path)
                    .collect::<std::collections::BTreeSet<_>>()
                    .len(),
                count(run.files_seen, "file")
            ),
            Mode::Preview => format!("\n{fixes} would change {changed}, and leave {left}{unread}."),
            Mode::Apply => format!("\nApplied {fixes} to {changed}; {left} left{unread}."),
        });
        lines
            .extend(run.dropped().map(|(path, rule)| {
                format!("Dropped by --verify: {rule} in {}.", printable(path))
            }));
        lines.extend(run.targets());
        let Hint { arguments, sources, has_unsafe_fixes } = &run.hint;
        let same = format!("{}{arguments}", if *has_unsafe_fixes { " --unsafe-fixes" } else { "" });
        lines.extend(match run.mode {
            Mode::Check if *has_unsafe_fixes && safe + risky > 0 => Some(format!("Next: `sparkfix --diff{same}` shows the fixes, and `--write` applies them.")),
            Mode::Check if safe > 0 => Some(format!("Next: `sparkfix --diff{same}` shows the safe fixes, and `--write` applies them.")),
            Mode::Preview if fixed > 0 => Some(format!("Next: `sparkfix --write{same}` applies them.")),
            _ if total(|it| it.nameless) > 0 => Some(format!("Next: `sparkfix --diff --suggested-names{same}` shows the fixes that need a name from you.")),
            _ if risky > 0 => Some(format!("Next: `sparkfix --diff --unsafe-fixes{arguments}` shows the fixes that need your judgement.")),
            _ if manual > 0 => Some(format!("Next: `sparkfix --explain RULE{sources}` shows what to do by hand.")),
            _ => None,
        });
    }
    lines
        .iter()
        .flat_map(|it| it.split('\n'))
        .map(|line| printable(line).into_owned() + "\n")
        .collect()
}

/// A clause for the code that the counts leave out.
fn unread(run: &Run) -> String {
    let cells = run.files.iter().map(|file| file.outcome.unread.len()).sum();
    let parts =
        [(run.failures.len(), "file"), (cells, "cell")].into_iter().filter(|(it, _)| *it > 0);
    match parts.map(|(number, noun)| count(number, noun)).collect::<Vec<_>>().join(" and ") {
        none if none.is_empty() => none,
        some => format!("; {some} skipped"),
    }
}
