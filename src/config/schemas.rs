//! The schemas file: the columns of tables and paths.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};

use crate::settings::Catalogue;
use crate::spark::DataType;

/// An error starts with the line that is at fault.
pub fn catalogue(text: &str) -> Result<Catalogue> {
    let entries: Option<BTreeMap<String, String>> =
        serde_yaml::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
            let (line, message) = (error.location().map_or(1, |it| it.line()), error.to_string());
            anyhow!("line {line}: {}", message.split(" at line ").next().unwrap_or_default())
        })?;
    for (name, ddl) in entries.iter().flatten() {
        let line = || {
            text.lines().position(|it| {
                it.trim_start_matches([' ', '"', '\''])
                    .strip_prefix(name)
                    .is_some_and(|it| it.starts_with([':', '"', '\'']))
            })
        };
        ensure!(
            DataType::parse(ddl).fields().is_some(),
            "line {}: the schema of `{name}` is not a list of columns such as `id bigint, name string`",
            line().unwrap_or(0) + 1
        );
    }
    Ok(entries.into_iter().flatten().collect())
}
