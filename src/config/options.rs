//! What a user can set, in a file or on the command line.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde::Deserialize;

use crate::rules::{Harm, Rule};
use crate::settings::Version;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Options {
    pub select: Option<Vec<String>>,
    pub extend_select: Vec<String>,
    pub ignore: Vec<String>,
    pub unsafe_fixes: bool,
    pub suggested_names: bool,
    pub unfixable: Vec<String>,
    pub fail_on: Option<Harm>,
    pub extend_safe_fixes: Vec<String>,
    pub spark_version: Option<Version>,
    pub upgrade_from: Option<Version>,
    pub schemas: Option<std::path::PathBuf>,
    pub line_length: Option<std::num::NonZeroU16>,
    pub output_format: Option<OutputFormat>,
    pub exclude: Vec<String>,
    pub force_exclude: bool,
    /// Folders of cards.
    pub codemods: Vec<std::path::PathBuf>,
    pub per_file_ignores: BTreeMap<String, Vec<String>>,
    pub rules: BTreeMap<String, BTreeMap<String, serde_json::Value>>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum OutputFormat {
    #[default]
    Text,
    /// With the source line and a preview of the fix
    Full,
    Json,
    Sarif,
    Github,
    Gitlab,
}

impl Options {
    /// Reads `sparkfix.toml`, or a `pyproject.toml`, which may have no `[tool.sparkfix]`.
    pub fn parse(text: &str, is_pyproject: bool) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Pyproject {
            tool: Option<Tool>,
        }
        #[derive(Deserialize)]
        struct Tool {
            sparkfix: Option<Options>,
        }
        let parsed = match is_pyproject {
            true if !text.contains("sparkfix") => Ok(None),
            true => toml::from_str(text).map(|it: Pyproject| it.tool.and_then(|it| it.sparkfix)),
            false => toml::from_str(text).map(Some),
        };
        parsed.map_err(|error| {
            let line = error.span().map_or(0, |span| text[..span.start].matches('\n').count()) + 1;
            let mut quoted = error.message().split('`').skip(1).step_by(2);
            match quoted.next().filter(|_| error.message().starts_with("unknown field")) {
                Some(key) => anyhow!("line {line}: {}", super::unknown("key", key, quoted)),
                None => anyhow!("line {line}: {}", error.message()),
            }
        })
    }

    /// The rules and categories that it selects or ignores.
    pub fn selectors(&self) -> impl Iterator<Item = &String> {
        self.select
            .iter()
            .flatten()
            .chain(&self.extend_select)
            .chain(&self.ignore)
            .chain(&self.unfixable)
    }

    /// Without the selectors that stand for none of these rules.
    pub fn only_of(&self, known: &[Arc<Rule>]) -> Self {
        let mut own = self.clone();
        for list in own.select.iter_mut().chain([
            &mut own.extend_select,
            &mut own.ignore,
            &mut own.unfixable,
        ]) {
            list.retain(|it| super::expand(known, std::slice::from_ref(it)).is_ok());
        }
        own
    }

    /// These options with the command line's on top. Its `select` or `upgrade-from` starts the selection afresh.
    pub fn overridden(mut self, by: &Self) -> Self {
        if by.select.is_some() || by.upgrade_from.is_some() {
            (self.select, self.extend_select, self.ignore) =
                (by.select.clone(), Vec::new(), Vec::new());
        }
        self.ignore.retain(|it| !by.extend_select.contains(it));
        self.extend_select.extend_from_slice(&by.extend_select);
        self.ignore.extend_from_slice(&by.ignore);
        self.exclude.extend_from_slice(&by.exclude);
        self.codemods.extend_from_slice(&by.codemods);
        self.unsafe_fixes |= by.unsafe_fixes;
        self.suggested_names |= by.suggested_names;
        self.unfixable.extend_from_slice(&by.unfixable);
        self.fail_on = by.fail_on.or(self.fail_on);
        self.force_exclude |= by.force_exclude;
        self.spark_version = by.spark_version.or(self.spark_version);
        self.upgrade_from = by.upgrade_from.or(self.upgrade_from);
        self.schemas = by.schemas.clone().or(self.schemas);
        self.output_format = by.output_format.or(self.output_format);
        self
    }
}
