//! Jupyter and Synapse notebooks. Cells are found by byte span, so nothing is serialised again.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Encoding, Role, Slot};

#[derive(Deserialize)]
struct Notebook<'a> {
    #[serde(borrow)]
    cells: Option<Vec<JsonCell<'a>>>,
    /// Synapse keeps the notebook here.
    #[serde(borrow)]
    properties: Option<Box<Notebook<'a>>>,
    #[serde(default)]
    metadata: NotebookMetadata,
}

#[derive(Default, Deserialize)]
struct NotebookMetadata {
    #[serde(default)]
    language_info: Value,
    #[serde(default)]
    kernelspec: Value,
    #[serde(default, rename = "application/vnd.databricks.v1+notebook")]
    databricks: Value,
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
struct CellMetadata {
    #[serde(default)]
    tags: Value,
    #[serde(default)]
    microsoft: Value,
    #[serde(default)]
    vscode: Value,
}

pub fn slots(text: &str, start: usize) -> Result<Vec<Slot>> {
    let outer: Notebook = serde_json::from_str(&text[start..]).context("not a valid notebook")?;
    let notebook = outer.properties.as_deref().unwrap_or(&outer);
    let cells = notebook.cells.as_ref().context("not a notebook of format 4: it has no `cells`")?;
    let NotebookMetadata { language_info, kernelspec, databricks } = &notebook.metadata;
    let languages = [&databricks["language"], &language_info["name"], &kernelspec["language"]];

    let slots = cells.iter().enumerate().filter_map(|(index, cell)| {
        let source = cell.source.filter(|_| cell.cell_type == "code")?.get();
        let (open, close) = (source.find('"')?, source.rfind('"')?);
        let offset = source.as_ptr() as usize - text.as_ptr() as usize;
        let CellMetadata { tags, microsoft, vscode } = &cell.metadata;
        let overrides = [&microsoft["language"], &vscode["languageId"]];
        let language = overrides.iter().chain(&languages).find_map(|name| name.as_str());
        let is_python = language.is_none_or(|name| name.to_lowercase().starts_with("py"));
        let role = match tags.as_array() {
            _ if !is_python => Role::Opaque,
            Some(tags) if tags.iter().any(|tag| tag == "parameters") => Role::Parameters,
            _ => Role::Python,
        };
        Some(Slot {
            span: offset + open + 1..offset + close,
            encoding: Encoding::Json { joint: joint(source, open) },
            number: Some(index + 1),
            lines_above: 0,
            role,
        })
    });
    Ok(slots.collect())
}

/// What separates the lines of `source`: a list repeats the space before its first string.
fn joint(source: &str, first_quote: usize) -> String {
    match source.strip_prefix('[') {
        None => String::new(),
        Some(_) if first_quote == 1 && source.contains("\\n\", \"") => "\", \"".to_string(),
        Some(_) => format!("\",{}\"", &source[1..first_quote]),
    }
}
