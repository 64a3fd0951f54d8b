//! Formats for other programs.

use serde::Serialize;

use super::Run;
use crate::engine::Remedy;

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
}

pub fn json(run: &Run) -> String {
    let findings = run.diagnostics().map(|(file, it)| {
        let (fix, not_fixed_because) = match &it.remedy {
            Remedy::Safe => (Some(JsonFix { safety: "safe", risk: None }), None),
            Remedy::Unsafe(risk) => (Some(JsonFix { safety: "unsafe", risk: Some(risk) }), None),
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

fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("findings are plain data") + "\n"
}
