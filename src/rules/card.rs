//! A rule's card: what it is for, its options, and examples that are both its tests and its docs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Card {
    /// The name of the card's file.
    #[serde(skip)]
    pub name: String,
    /// The name of the card's folder.
    #[serde(skip)]
    pub category: String,
    pub summary: String,
    pub why: String,
    #[serde(default)]
    pub harm: Harm,
    #[serde(default)]
    pub phase: Phase,
    #[serde(default)]
    pub options: BTreeMap<String, Setting>,
    #[serde(default)]
    pub examples: Vec<Example>,
    /// Near misses, on which the rule stays silent.
    #[serde(default)]
    pub leaves: Vec<NearMiss>,
}

/// What leaving a finding costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Harm {
    WrongResults,
    Failure,
    Slowness,
    #[default]
    Readability,
}

impl Harm {
    pub fn cost(self) -> &'static str {
        match self {
            Harm::WrongResults => "may give wrong results",
            Harm::Failure => "may fail",
            Harm::Slowness => "slow",
            Harm::Readability => "hard to read",
        }
    }
}

/// When two fixes touch the same text, the one of the earlier phase goes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// Changes how other fixes must spell things, so it has a pass to itself.
    Imports,
    #[default]
    Expressions,
    Merges,
    Statements,
    /// Must leave the syntax tree as it is.
    Layout,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setting {
    pub default: Value,
    pub about: String,
    #[serde(default)]
    pub choices: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Example {
    pub about: Option<String>,
    pub before: String,
    /// Absent where the rule only reports.
    pub after: Option<String>,
    #[serde(default, rename = "unsafe")]
    pub is_unsafe: bool,
    #[serde(default)]
    pub options: BTreeMap<String, Value>,
    pub spark_version: Option<crate::settings::Version>,
    pub path: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NearMiss {
    pub because: String,
    pub code: String,
    pub path: Option<String>,
}
