//! Jupyter, Synapse and Zeppelin notebooks. Cells are found by byte span, so nothing is serialised again.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Encoding, Format, Outline, Pin, Role, Slot};

#[derive(Deserialize)]
struct Notebook<'a> {
    #[serde(borrow)]
    cells: Option<Vec<JsonCell<'a>>>,
    /// Zeppelin's cells.
    #[serde(borrow)]
    paragraphs: Option<Vec<Paragraph<'a>>>,
    #[serde(default, rename = "defaultInterpreterGroup")]
    interpreter: Value,
    /// Synapse keeps the notebook here.
    #[serde(borrow)]
    properties: Option<Box<Notebook<'a>>>,
    #[serde(default)]
    metadata: NotebookMetadata,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct NotebookMetadata {
    language_info: Value,
    kernelspec: Value,
    #[serde(rename = "application/vnd.databricks.v1+notebook")]
    databricks: Value,
    #[serde(rename = "a365ComputeOptions")]
    synapse: Value,
}

#[derive(Deserialize)]
struct JsonCell<'a> {
    cell_type: String,
    #[serde(borrow)]
    source: Option<&'a RawValue>,
    #[serde(default)]
    metadata: CellMetadata,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CellMetadata {
    tags: Value,
    microsoft: Value,
    vscode: Value,
    run_control: Value,
    frozen: Value,
}

#[derive(Deserialize)]
struct Paragraph<'a> {
    #[serde(borrow)]
    text: Option<&'a RawValue>,
    #[serde(default)]
    config: Value,
}

pub fn outline(text: &str, start: usize) -> Result<Outline> {
    // Python writes `NaN` and `Infinity`, which JSON lacks. Numbers of their length keep every span.
    let masked = || text.replace("NaN", "0.0").replace("Infinity", "0.000000");
    strict(text, start).or_else(|_| strict(&masked(), start))
}

fn strict(text: &str, start: usize) -> Result<Outline> {
    let outer: Notebook = serde_json::from_str(&text[start..]).context("not a valid notebook")?;
    if let Some(paragraphs) = &outer.paragraphs {
        let slots = paragraphs.iter().enumerate();
        let slots = slots
            .filter_map(|(index, it)| slot(text, it.text?, index, it.role(&outer.interpreter)));
        return Ok(Outline { format: Format::Zeppelin, slots: slots.collect(), pins: Vec::new() });
    }
    let notebook = outer.properties.as_deref().unwrap_or(&outer);
    let cells = notebook.cells.as_ref().context("not a notebook of format 4: it has no `cells`")?;
    let NotebookMetadata { language_info, kernelspec, databricks, synapse } = &notebook.metadata;
    let kernel = kernelspec["name"].as_str().unwrap_or_default();
    let language =
        named([&databricks["language"], &language_info["name"], &kernelspec["language"]])
            .or(matches!(kernel, "sparkkernel" | "sparkrkernel").then_some(kernel));
    let slots = cells.iter().enumerate().filter(|(_, cell)| cell.cell_type == "code");
    let slots = slots
        .filter_map(|(index, cell)| slot(text, cell.source?, index, cell.metadata.role(language)));
    let is_synapse = outer.properties.is_some() || kernel.starts_with("synapse");
    Ok(Outline {
        format: if is_synapse { Format::Synapse } else { Format::Jupyter },
        slots: slots.collect(),
        pins: Vec::from_iter(synapse["sparkVersion"].as_str().map(|it| Pin::Spark(it.into()))),
    })
}

fn named<const N: usize>(values: [&Value; N]) -> Option<&str> {
    values.into_iter().filter_map(Value::as_str).find(|name| !name.is_empty())
}

impl CellMetadata {
    fn role(&self, default: Option<&str>) -> Role {
        let language = named([&self.microsoft["language"], &self.vscode["languageId"]]).or(default);
        let has_tag = |tag: &str| self.tags.as_array().is_some_and(|all| all.contains(&tag.into()));
        if self.run_control["frozen"] == true || self.frozen == true {
            Role::unread("is frozen")
        } else if has_tag("skip-execution") {
            Role::unread("is marked not to run")
        } else if language.is_some_and(|name| !name.to_lowercase().contains("py")) {
            Role::Foreign
        } else if has_tag("parameters") {
            Role::Parameters
        } else {
            Role::Python
        }
    }
}

impl Paragraph<'_> {
    /// For one that names no interpreter itself.
    fn role(&self, interpreter: &Value) -> Role {
        match named([&self.config["editorSetting"]["language"], interpreter]) {
            _ if self.config["enabled"] == false => Role::unread("is disabled"),
            Some(name) if name.contains("py") => Role::Python,
            _ => Role::Foreign,
        }
    }
}

fn slot(text: &str, source: &RawValue, index: usize, role: Role) -> Option<Slot> {
    let source = source.get();
    let (open, close) = (source.find('"')?, source.rfind('"')?);
    let offset = source.as_ptr() as usize - text.as_ptr() as usize;
    Some(Slot {
        span: offset + open + 1..offset + close,
        encoding: Encoding::Json { joint: joint(source, open) },
        number: Some(index + 1),
        lines_above: 0,
        role,
    })
}

/// What separates the lines of `source`: a list repeats the space before its first string.
fn joint(source: &str, first_quote: usize) -> String {
    match source.strip_prefix('[') {
        None => String::new(),
        Some(_) if first_quote == 1 && source.contains("\\n\", \"") => "\", \"".to_string(),
        Some(_) => format!("\",{}\"", &source[1..first_quote]),
    }
}
