//! The rules. Each has a card in `codemods/`; those that need code have a file here.

mod card;
mod connect;
mod context;
mod correctness;
mod performance;
mod streaming;
mod strict;
mod style;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{anyhow, ensure};
use ruff_text_size::TextRange;
use serde_json::Value;

pub use card::{Card, Example, Harm, Phase, Tier};
pub use context::Context;

use crate::edit::Attempt;
use crate::pattern::Pattern;
use crate::rewrite::Rewriter;

type Check = fn(&Context);

const CHECKS: &[&[(&str, Check)]] = &[
    style::CHECKS,
    correctness::CHECKS,
    performance::CHECKS,
    streaming::CHECKS,
    connect::CHECKS,
    strict::CHECKS,
];

pub const DEFAULT_CATEGORIES: &[&str] =
    &["style", "correctness", "performance", "streaming", CUSTOM];

/// The category of a team's own rules.
pub const CUSTOM: &str = "custom";

pub struct Rule {
    pub card: Card,
    pub best_fix: Option<Tier>,
    check: Option<Check>,
    patterns: OnceLock<Vec<Pattern>>,
}

impl Rule {
    /// A team's own rule. An error starts with the line that is at fault.
    pub fn from_yaml(name: &str, yaml: &str) -> anyhow::Result<Self> {
        let at = |text: &str, cause: &str| {
            let line =
                yaml.lines().position(|it| it.contains(text.lines().next().unwrap_or_default()));
            anyhow!("line {}: {cause}", line.unwrap_or(0) + 1)
        };
        let card: Card =
            serde_yaml::from_str(yaml.trim_start_matches('\u{feff}')).map_err(|error| {
                let message = error.to_string();
                anyhow!(
                    "line {}: {}",
                    error.location().map_or(1, |it| it.line()),
                    message.split(" at line ").next().unwrap_or_default()
                )
            })?;
        let patterns = card.patterns().map_err(|it| at(&it.text, &it.cause))?;
        ensure!(!patterns.is_empty(), at("", "a card needs a `pattern`"));
        if let Some(unused) =
            card.constraints.keys().find(|name| !patterns.iter().any(|it| it.has(name)))
        {
            return Err(at(&format!("{unused}:"), &format!("`{unused}` is not in the pattern")));
        }
        let card = Card { name: name.to_string(), category: CUSTOM.to_string(), ..card };
        Ok(Self { best_fix: card.best_fix(), card, check: None, patterns: patterns.into() })
    }
}

pub static BUILT_IN: LazyLock<Vec<Arc<Rule>>> = LazyLock::new(|| {
    let cards: Vec<(String, String, Card)> =
        serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/cards.json")))
            .expect("the built-in cards are valid");
    let rules = cards.into_iter().map(|(name, category, card)| {
        let check =
            CHECKS.iter().copied().flatten().find(|(it, _)| *it == name).map(|(_, check)| *check);
        Arc::new(Rule {
            best_fix: card.best_fix(),
            card: Card { name, category, ..card },
            check,
            patterns: OnceLock::new(),
        })
    });
    rules.collect()
});

/// A rule as a project has set it up.
#[derive(Clone)]
pub struct Enabled {
    pub rule: Arc<Rule>,
    /// The options that differ from the card's defaults.
    pub options: BTreeMap<String, Value>,
    /// The project trusts this rule's unsafe fixes.
    pub is_trusted: bool,
}

pub struct Finding {
    pub range: TextRange,
    pub message: String,
    /// `None` for a rule that never rewrites.
    pub fix: Option<Attempt>,
}

impl Enabled {
    pub fn new(rule: &Arc<Rule>) -> Self {
        Self { rule: Arc::clone(rule), options: BTreeMap::new(), is_trusted: false }
    }

    pub fn run<'a>(&'a self, rewriter: &'a Rewriter<'a>) -> Vec<Finding> {
        let context = Context { rewriter, enabled: self, findings: RefCell::default() };
        let card = &self.rule.card;
        let applies = card.spark_version.is_none_or(|it| rewriter.targets(it))
            && !(card.skip_tests && rewriter.around.is_test);
        match self.rule.check {
            _ if !applies => {}
            Some(check) => check(&context),
            None => context.matches().for_each(|found| context.report_match(&found, false)),
        }
        context.findings.into_inner()
    }
}
