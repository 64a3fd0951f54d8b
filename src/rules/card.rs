//! A rule's card: what it is for, its options, and examples that are both its tests and its docs.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::edit::Fix;
use crate::pattern::{BadPattern, Constraint, Pattern};
use crate::settings::Version;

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
    #[serde(default)]
    pub why: String,
    /// For a pattern's findings; the summary by default.
    pub message: Option<String>,
    pub pattern: Option<String>,
    pub rewrite: Option<String>,
    /// Further patterns, which share the rest of the card.
    #[serde(default)]
    pub variants: Vec<Variant>,
    #[serde(default, rename = "where")]
    pub constraints: BTreeMap<String, Constraint>,
    #[serde(default)]
    pub imports: Vec<String>,
    /// The safest fix that the rule has. A pattern's rewrite is unsafe unless its card says otherwise.
    pub safety: Option<Tier>,
    /// What an unsafe rewrite assumes or changes.
    pub risk: Option<String>,
    /// The oldest Spark for which the rule applies.
    pub spark_version: Option<Version>,
    #[serde(default)]
    pub skip_tests: bool,
    /// It asks for a reason, so any comment on the statement suppresses it.
    #[serde(default)]
    pub asks_for_reason: bool,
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

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub pattern: String,
    pub rewrite: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Safe,
    Unsafe,
}

impl Tier {
    pub(crate) fn of(fix: &Fix) -> Self {
        if fix.risks.is_empty() { Self::Safe } else { Self::Unsafe }
    }
}

impl Card {
    /// `None` for a rule that only reports.
    pub fn tier(&self) -> Option<Tier> {
        let rewrites =
            self.rewrite.is_some() || self.variants.iter().any(|variant| variant.rewrite.is_some());
        self.safety.or(rewrites.then_some(Tier::Unsafe))
    }

    pub(super) fn patterns(&self) -> Result<Vec<Pattern>, BadPattern> {
        let variants = self.variants.iter().map(|it| (&it.pattern, &it.rewrite));
        let forms = self.pattern.iter().map(|it| (it, &self.rewrite)).chain(variants);
        forms
            .map(|(pattern, rewrite)| {
                Pattern::new(pattern, rewrite.as_deref(), &self.constraints, &self.imports)
            })
            .collect()
    }
}

/// What leaving a finding costs.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, clap::ValueEnum,
)]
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
    /// `after` shows a suggested name.
    #[serde(default)]
    pub needs_a_name: bool,
    #[serde(default)]
    pub options: BTreeMap<String, Value>,
    pub spark_version: Option<Version>,
    pub path: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NearMiss {
    pub because: String,
    pub code: String,
    pub path: Option<String>,
}
