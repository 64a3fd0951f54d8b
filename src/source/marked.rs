//! Scripts, and notebooks saved as `.py` with marker comments: Databricks, Fabric and percent.

use std::ops::Range;

use ruff_python_parser::{ParseOptions, parse_unchecked};
use ruff_text_size::Ranged;

use super::encoding::MAGIC;
use super::program::as_ipython;
use super::{Encoding, Role, Slot};

const DATABRICKS: &str = "# Databricks notebook source";
const COMMAND: &str = "# COMMAND ----------";
const FABRIC: [&str; 2] = ["# Fabric notebook source", "# Synapse Analytics notebook source"];

/// What a marker line starts.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    Code(Role),
    Prose,
    /// Describes the cell above, and is no cell itself.
    Metadata,
}

fn databricks_marker(line: &str) -> Option<Section> {
    (line == DATABRICKS || line == COMMAND).then_some(Section::Code(Role::Python))
}

fn fabric_marker(line: &str) -> Option<Section> {
    match line.strip_suffix(" ********************").unwrap_or(line) {
        _ if FABRIC.contains(&line) => Some(Section::Metadata),
        _ if !line.ends_with('*') => None,
        "# CELL" => Some(Section::Code(Role::Python)),
        "# PARAMETERS CELL" => Some(Section::Code(Role::Parameters)),
        "# MARKDOWN" => Some(Section::Prose),
        "# METADATA" => Some(Section::Metadata),
        _ => None,
    }
}

fn percent_marker(line: &str) -> Option<Section> {
    let title = line.strip_prefix("# %%").or_else(|| line.strip_prefix("#%%"))?;
    match title {
        // `# %%time` is a magic that was commented out.
        _ if !title.is_empty() && !title.starts_with(' ') => None,
        _ if ["[markdown]", "[md]", "[raw]"].iter().any(|kind| title.contains(kind)) => {
            Some(Section::Prose)
        }
        _ if title.contains("\"parameters\"") => Some(Section::Code(Role::Parameters)),
        _ => Some(Section::Code(Role::Python)),
    }
}

/// Splits at the markers that are outside every span of `statements`.
pub fn slots(text: &str, start: usize, statements: &[Range<usize>]) -> Vec<Slot> {
    let body = &text[start..];
    let script = Slot {
        span: start..text.len(),
        encoding: Encoding::Plain,
        number: None,
        lines_above: 0,
        role: Role::Python,
    };
    let has = |text: &str| memchr::memmem::find(body.as_bytes(), text.as_bytes()).is_some();
    let marker = match body {
        _ if FABRIC.iter().any(|header| body.starts_with(header)) => fabric_marker,
        _ if body.starts_with(DATABRICKS) || has(COMMAND) => databricks_marker,
        _ if has("%%") => percent_marker,
        _ => return vec![script],
    };

    let mut sections =
        vec![(Section::Code(Role::Python), Slot { span: start..start, ..script.clone() })];
    let mut end = start;
    for (index, line) in body.split_inclusive('\n').enumerate() {
        let next = statements.partition_point(|span| span.end <= end);
        let is_inside = statements.get(next).is_some_and(|span| span.start < end);
        end += line.len();
        if let Some(section) = marker(line.trim_end()).filter(|_| !is_inside) {
            let slot = Slot { span: end..end, lines_above: index + 1, ..script.clone() };
            sections.push((section, slot));
        } else if let Some((_, slot)) = sections.last_mut() {
            slot.span.end = end;
        }
    }
    if sections.len() == 1 {
        return vec![script];
    }
    if text[sections[0].1.span.clone()].trim().is_empty() {
        sections.remove(0);
    }
    let cells = sections.into_iter().filter(|(section, _)| *section != Section::Metadata);
    let slots = cells.enumerate().filter_map(|(index, (section, slot))| match section {
        Section::Code(role) => Some(trim(text, Slot { number: Some(index + 1), role, ..slot })),
        _ => None,
    });
    slots.collect()
}

/// Narrows a section to its code: no title, and no blank lines around it.
fn trim(text: &str, mut slot: Slot) -> Slot {
    let section = &text[slot.span.clone()];
    let is_padding = |line: &&str| line.trim().is_empty() || line.starts_with("# DBTITLE");
    for line in section.split_inclusive('\n').take_while(is_padding) {
        slot.span.start += line.len();
        slot.lines_above += 1;
    }
    let code = &text[slot.span.clone()];
    // A backslash that dangles at the end needs the blank line after it.
    if !code.trim_end().ends_with('\\') {
        let blank = code.split_inclusive('\n').rev().take_while(|line| line.trim().is_empty());
        slot.span.end -= blank.map(str::len).sum::<usize>();
    }
    let code = &text[slot.span.clone()];
    if code.starts_with(MAGIC) && code.lines().all(|line| line.starts_with(MAGIC)) {
        slot.encoding = Encoding::Magic;
        if !slot.encoding.decode(code).trim_start().starts_with('%') {
            slot.role = Role::Opaque;
        }
    }
    slot
}

/// The spans of the file's top-level statements, if it parses as a whole.
pub fn statement_spans(text: &str) -> Vec<Range<usize>> {
    let parsed =
        as_ipython(|mode| parse_unchecked(text, ParseOptions::from(mode))).try_into_module();
    let valid = parsed.iter().filter(|parsed| parsed.has_valid_syntax());
    valid.flat_map(|parsed| parsed.suite()).map(|stmt| stmt.range().into()).collect()
}
