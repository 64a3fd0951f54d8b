//! Scripts, and notebooks saved as text with marker comments: Databricks, Fabric and Jupytext.

use std::ops::Range;
use std::path::Path;

use ruff_python_parser::{ParseOptions, parse_unchecked};
use ruff_text_size::Ranged;

use super::format::{has_extension, is_other_language};
use super::program::as_ipython;
use super::{Encoding, Format, Outline, Role, Slot};

const DATABRICKS: &str = " Databricks notebook source";
const COMMAND: &str = " COMMAND ----------";
const FABRIC: [&str; 2] = [" Fabric notebook source", " Synapse Analytics notebook source"];

/// What a marker line starts.
#[derive(Clone, PartialEq)]
enum Section {
    Code(Role),
    /// In the light format, code outside `# +` and `# -`. Each of its paragraphs is a cell.
    Paragraph,
    Prose,
    /// Describes the cell above, and is no cell itself.
    Metadata,
}

/// Takes a comment line without the sign that opens it.
type Marker = fn(&str) -> Option<Section>;

fn databricks_marker(line: &str) -> Option<Section> {
    (line == DATABRICKS || line == COMMAND).then_some(Section::Code(Role::Python))
}

fn fabric_marker(line: &str) -> Option<Section> {
    match line.strip_suffix(" ********************").unwrap_or(line) {
        _ if FABRIC.contains(&line) => Some(Section::Metadata),
        _ if !line.ends_with('*') => None,
        " CELL" => Some(Section::Code(Role::Python)),
        " PARAMETERS CELL" => Some(Section::Code(Role::Parameters)),
        " MARKDOWN" => Some(Section::Prose),
        " METADATA" => Some(Section::Metadata),
        _ => None,
    }
}

fn percent_marker(line: &str) -> Option<Section> {
    titled(line.strip_prefix(" %%").or_else(|| line.strip_prefix("%%"))?)
}

fn light_marker(line: &str) -> Option<Section> {
    if line == " -" { Some(Section::Paragraph) } else { titled(line.strip_prefix(" +")?) }
}

/// From what follows one of Jupytext's markers: a title, a cell type and metadata.
fn titled(title: &str) -> Option<Section> {
    let has = |texts: &[&str]| texts.iter().any(|text| title.contains(text));
    Some(Section::Code(match title {
        // `# %%time` is a magic, saved as a comment.
        _ if !title.is_empty() && !title.starts_with(' ') => return None,
        _ if has(&["[markdown]", "[md]", "[raw]"]) => return Some(Section::Prose),
        _ if has(&["\"frozen\": true"]) => Role::unread("is frozen"),
        _ if has(&["skip-execution", "active=", "\"active-"]) => {
            Role::unread("is marked not to run everywhere")
        }
        _ if has(&["language=\"sql\""]) => Role::Foreign,
        _ if has(&["language="]) => Role::unread("is saved as comments"),
        _ if has(&["\"parameters\""]) => Role::Parameters,
        _ => Role::Python,
    }))
}

/// Splits at markers. With `is_careful`, not at those inside a statement, which takes a parse.
pub fn outline(path: &Path, text: &str, start: usize, is_careful: bool) -> Outline {
    let body = &text[start..];
    let (comment, magic) = match path {
        _ if has_extension(path, &["sql"]) => ("--", "-- MAGIC"),
        _ if has_extension(path, &["scala"]) => ("//", "// MAGIC"),
        _ => ("#", "# MAGIC"),
    };
    let is_foreign = is_other_language(path);
    let script = Slot {
        span: start..text.len(),
        encoding: Encoding::Plain,
        number: None,
        lines_above: 0,
        role: if is_foreign { Role::Foreign } else { Role::Python },
    };
    let alone =
        || Outline { format: Format::Script, slots: vec![script.clone()], pins: Vec::new() };
    let Some((format, marker, first)) = recognise(body, comment) else { return alone() };
    let needs_parse = first == Section::Paragraph || is_careful && !is_foreign;
    let statements = if needs_parse { statement_spans(text) } else { Vec::new() };

    let mut sections = vec![(first, Slot { span: start..start, ..script.clone() })];
    let (mut end, mut follows_blank) = (start, false);
    for (index, line) in body.split_inclusive('\n').enumerate() {
        let next = statements.partition_point(|span| span.end <= end);
        let is_inside = statements.get(next).is_some_and(|span| span.start < end);
        let below = |at, lines_above| Slot { span: at..at, lines_above, ..script.clone() };
        let opened = line.trim_end().strip_prefix(comment).and_then(marker).filter(|_| !is_inside);
        let is_loose = sections.last().is_some_and(|(it, _)| *it == Section::Paragraph);
        let starts_paragraph =
            follows_blank && !is_inside && !statements.is_empty() && !line.starts_with([' ', '\t']);
        match opened {
            Some(section) => sections.push((section, below(end + line.len(), index + 1))),
            None if is_loose && starts_paragraph => {
                sections.push((Section::Paragraph, below(end, index)));
            }
            None => {}
        }
        (end, follows_blank) = (end + line.len(), line.trim().is_empty());
        sections.last_mut().into_iter().for_each(|(_, slot)| slot.span.end = end);
    }
    if sections.len() == 1 {
        return alone();
    }
    Outline { format, slots: cells(text, sections, magic, is_foreign), pins: Vec::new() }
}

/// The format of a notebook, its markers, and what stands above the first of them.
fn recognise(body: &str, comment: &str) -> Option<(Format, Marker, Section)> {
    let has = |text: &str| memchr::memmem::find(body.as_bytes(), text.as_bytes()).is_some();
    let opens = |header: &str| body.strip_prefix(comment).is_some_and(|it| it.starts_with(header));
    let has_marker = |marker: Marker| {
        body.lines().any(|line| line.trim_end().strip_prefix(comment).and_then(marker).is_some())
    };
    let has_line = |line: &str| has(&format!("{line}\n")) || has(&format!("{line}\r"));
    let code = Section::Code(Role::Python);
    Some(match body {
        _ if FABRIC.into_iter().any(opens) => (Format::Fabric, fabric_marker, code),
        _ if opens(DATABRICKS) || has(COMMAND) => (Format::Databricks, databricks_marker, code),
        _ if has("%%") && has_marker(percent_marker) => (Format::Jupytext, percent_marker, code),
        _ if has("#   jupytext:") || has("# +") && (has_line("# +") || has_line("\n# -")) => {
            (Format::Jupytext, light_marker, Section::Paragraph)
        }
        _ => return None,
    })
}

fn cells(
    text: &str,
    sections: Vec<(Section, Slot)>,
    magic: &'static str,
    is_foreign: bool,
) -> Vec<Slot> {
    let (mut slots, mut count) = (Vec::<Slot>::new(), 0);
    for (index, (section, slot)) in sections.into_iter().enumerate() {
        let own = &text[slot.span.clone()];
        let role = match section {
            Section::Metadata => {
                if let Some(cell) = slots.last_mut()
                    && cell.number == Some(count)
                    && own.contains("\"frozen\": true")
                {
                    cell.role = Role::unread("is frozen");
                }
                continue;
            }
            _ if own.trim().is_empty() && (index == 0 || section == Section::Paragraph) => continue,
            // Jupytext's header.
            _ if index == 0 && own.starts_with("# ---") && own.trim_end().ends_with("# ---") => {
                continue;
            }
            Section::Prose => None,
            _ if is_foreign => Some(Role::Foreign),
            Section::Paragraph => Some(Role::Python),
            Section::Code(role) => Some(role),
        };
        count += 1;
        slots
            .extend(role.map(|role| trim(text, Slot { number: Some(count), role, ..slot }, magic)));
    }
    slots
}

/// Narrows a section to its code: no title, and no blank lines around it.
fn trim(text: &str, mut slot: Slot, magic: &'static str) -> Slot {
    let section = &text[slot.span.clone()];
    let comment = magic.trim_end_matches(" MAGIC");
    let is_code = |line: &str| !line.trim().is_empty() && !line.starts_with(comment);
    let is_magic = !section.lines().any(is_code) && section.lines().any(|it| it.starts_with(magic));
    let is_padding = |line: &&str| match is_magic {
        true => !line.starts_with(magic),
        false => line.trim().is_empty() || line.starts_with("# DBTITLE"),
    };
    for line in section.split_inclusive('\n').take_while(is_padding) {
        slot.span.start += line.len();
        slot.lines_above += 1;
    }
    let code = &text[slot.span.clone()];
    // A backslash that dangles at the end needs the blank line after it.
    if is_magic || !code.trim_end().ends_with('\\') {
        let blank = code.split_inclusive('\n').rev().take_while(is_padding);
        slot.span.end -= blank.map(str::len).sum::<usize>();
    }
    if is_magic {
        slot.encoding = Encoding::Magic(magic);
        if !slot.encoding.decode(&text[slot.span.clone()]).0.trim_start().starts_with('%') {
            slot.role = Role::Opaque(None);
        }
    }
    slot
}

/// The spans of the file's top-level statements, if it parses as a whole.
fn statement_spans(text: &str) -> Vec<Range<usize>> {
    let parsed =
        as_ipython(|mode| parse_unchecked(text, ParseOptions::from(mode))).try_into_module();
    let valid = parsed.iter().filter(|parsed| parsed.has_valid_syntax());
    valid.flat_map(|parsed| parsed.suite()).map(|stmt| stmt.range().into()).collect()
}
