//! Formats for other programs.

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::json;

use super::Run;
use super::escape::{printable, url};
use super::terminal::described;
use crate::engine::{Diagnostic, Remedy};
use crate::rules::Harm;

#[derive(Serialize)]
struct JsonFinding<'r> {
    rule: &'r str,
    category: &'r str,
    path: &'r str,
    cell: Option<usize>,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    message: &'r str,
    fix: Option<JsonFix<'r>>,
    not_fixed_because: Option<&'r str>,
}

#[derive(Serialize)]
struct JsonFix<'r> {
    safety: &'static str,
    risk: Option<&'r str>,
    suggested_names: &'r [String],
}

pub fn json(run: &Run) -> String {
    let findings = run.diagnostics().map(|(file, it)| {
        let (fix, not_fixed_because) = match &it.remedy {
            Remedy::Safe => {
                (Some(JsonFix { safety: "safe", risk: None, suggested_names: &[] }), None)
            }
            Remedy::Unsafe(risk) => {
                (Some(JsonFix { safety: "unsafe", risk: Some(risk), suggested_names: &[] }), None)
            }
            Remedy::Name(names, risk) => (
                Some(JsonFix {
                    safety: "needs-a-name",
                    risk: risk.as_deref(),
                    suggested_names: names,
                }),
                None,
            ),
            Remedy::Person(reason) => (None, reason.as_deref()),
        };
        JsonFinding {
            rule: &it.rule.card.name,
            category: &it.rule.card.category,
            path: &file.path,
            cell: it.start.cell,
            line: it.start.line,
            column: it.start.column,
            end_line: it.end.line,
            end_column: it.end.column,
            message: &it.message,
            fix,
            not_fixed_because,
        }
    });
    pretty(&findings.collect::<Vec<_>>())
}

/// The first and last line in the file. A JSON notebook's findings have only their cell's.
fn lines(finding: &Diagnostic) -> Option<(usize, usize)> {
    finding.start.is_in_file.then_some((finding.start.line, finding.end.line))
}

fn is_serious(finding: &Diagnostic) -> bool {
    finding.rule.card.harm <= Harm::Failure
}

/// Each finding with its path in the repository, and an identity by which a CI system tells new
/// findings from old. That must not depend on its line, or on other findings.
fn identified(run: &Run) -> impl Iterator<Item = (String, String, &Diagnostic)> {
    let mut counts = FxHashMap::default();
    run.diagnostics().map(move |(file, it)| {
        let path = file.in_repository.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let own = format!("{path}:{}:{:016x}", it.rule.card.name, it.fingerprint);
        let twins = counts.entry(own.clone()).and_modify(|it| *it += 1).or_insert(1);
        (path, format!("{own}:{twins}"), it)
    })
}

pub fn sarif(run: &Run) -> String {
    let tallies = run.tallies();
    let rules = tallies.iter().map(|it| it.card).map(|card| {
        json!({"id": card.name, "name": card.name, "shortDescription": {"text": card.summary}, "fullDescription": {"text": card.summary}, "help": {"text": card.why}, "properties": {"tags": [card.category]}})
    });
    let results = identified(run).map(|(path, identity, it)| {
        let region = lines(it).map_or(json!({"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 1}), |(first, last)| {
            json!({"startLine": first, "startColumn": it.start.column, "endLine": last, "endColumn": it.end.column})
        });
        json!({
            "ruleId": it.rule.card.name,
            "level": if is_serious(it) { "warning" } else { "note" },
            "message": {"text": described(it)},
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": url(&path)}, "region": region}}],
            "partialFingerprints": {"primaryLocationLineHash": identity},
        })
    });
    let driver = json!({"name": "sparkfix", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Vec<_>>()});
    pretty(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results.collect::<Vec<_>>()}],
    }))
}

/// Workflow commands, which GitHub Actions shows as annotations.
pub fn github(run: &Run) -> String {
    let data = |text: &str| printable(text).replace('%', "%25");
    let commands = identified(run).map(|(path, _, it)| {
        let path = data(&path).replace(':', "%3A").replace(',', "%2C");
        let place = match lines(it) {
            Some((first, last)) if first == last => {
                format!(",line={first},col={},endColumn={}", it.start.column, it.end.column)
            }
            Some((first, last)) => format!(",line={first},endLine={last}"),
            None => String::new(),
        };
        format!(
            "::warning title=sparkfix ({}),file={path}{place}::{}\n",
            it.rule.card.name,
            data(&described(it))
        )
    });
    commands.collect()
}

/// GitLab's code quality report.
pub fn gitlab(run: &Run) -> String {
    let issues = identified(run).map(|(path, identity, it)| {
        json!({
            "check_name": it.rule.card.name,
            "description": described(it),
            "fingerprint": identity,
            "severity": if is_serious(it) { "major" } else { "minor" },
            "location": {"path": path, "lines": {"begin": lines(it).map_or(1, |(first, _)| first)}},
        })
    });
    pretty(&issues.collect::<Vec<_>>())
}

fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("findings are plain data") + "\n"
}
