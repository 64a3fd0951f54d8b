//! The rules. Each has a card in `codemods/`; those that need code have a file here.

mod card;
mod connect;
mod correctness;
mod performance;
mod streaming;
mod strict;
mod style;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{anyhow, ensure};
use itertools::Itertools;
use ruff_text_size::{Ranged, TextRange};
use serde_json::Value;

pub use card::{Card, Example, Harm, Phase, Tier};

use crate::edit::{Attempt, Fix, require};
use crate::pattern::{Match, Pattern};
use crate::rewrite::Rewriter;
use crate::syntax::{MethodCall, id};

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
        Ok(Self { card, check: None, patterns: patterns.into() })
    }
}

pub static BUILT_IN: LazyLock<Vec<Arc<Rule>>> = LazyLock::new(|| {
    let cards: Vec<(String, String, Card)> =
        serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/cards.json")))
            .expect("the built-in cards are valid");
    let rules = cards.into_iter().map(|(name, category, card)| {
        let check =
            CHECKS.iter().copied().flatten().find(|(it, _)| *it == name).map(|(_, check)| *check);
        Arc::new(Rule { card: Card { name, category, ..card }, check, patterns: OnceLock::new() })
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
            && !(card.skip_tests && rewriter.around.is_test());
        match self.rule.check {
            _ if !applies => {}
            Some(check) => check(&context),
            None => context.matches().for_each(|found| context.report_match(&found, None)),
        }
        context.findings.into_inner()
    }
}

/// What a rule looks through and reports to. It dereferences to the [`Rewriter`].
pub struct Context<'a> {
    rewriter: &'a Rewriter<'a>,
    enabled: &'a Enabled,
    findings: RefCell<Vec<Finding>>,
}

impl<'a> std::ops::Deref for Context<'a> {
    type Target = Rewriter<'a>;

    fn deref(&self) -> &Rewriter<'a> {
        self.rewriter
    }
}

impl<'a> Context<'a> {
    /// Where the card's patterns match. Of several that match one expression, the first counts.
    pub fn matches(&self) -> impl Iterator<Item = Match<'a, 'a>> {
        let rule = &self.enabled.rule;
        let patterns = rule
            .patterns
            .get_or_init(|| rule.card.patterns().expect("the built-in patterns are valid"));
        patterns.iter().flat_map(|pattern| pattern.matches(self)).unique_by(|it| id(it.expr))
    }

    /// Reports a match with the card's message and rewrite. `tier` overrides the card's safety.
    pub fn report_match(&self, found: &Match<'a, 'a>, tier: Option<Tier>) {
        let card = &self.enabled.rule.card;
        let message =
            card.message.as_ref().unwrap_or(&card.summary).trim_end().trim_end_matches('.');
        let at = MethodCall::of(found.expr)
            .filter(|_| self.spark_call(found.expr).is_some())
            .map_or(found.expr.range(), |it| it.own_range());
        let risk = card.risk.as_deref().unwrap_or("is not marked `safety: safe` on its card");
        let risk = (tier.unwrap_or(card.safety) == Tier::Unsafe).then_some(risk);
        let is_quiet = require(!self.is_echoed(found.expr), "a formatted string prints its source");
        match found.fix(self).map(|fix| is_quiet.and(fix)) {
            Some(fix) => self.propose(
                at,
                message,
                fix.map(|it| {
                    Fix { relies_on_target: card.spark_version.is_some(), ..it }.risking_all(risk)
                }),
            ),
            None => self.report(at, message),
        }
    }

    pub fn report(&self, at: impl Ranged, message: impl Into<String>) {
        self.findings.borrow_mut().push(Finding {
            range: at.range(),
            message: message.into(),
            fix: None,
        });
    }

    pub fn propose(&self, at: impl Ranged, message: impl Into<String>, fix: Attempt) {
        let fix = fix.and_then(|fix| {
            let mut quoting = fix.edits.iter().filter(|it| it.text.contains(['"', '\'', '\n']));
            require(
                !quoting.any(|it| self.is_in_formatted_string(it.range.start())),
                "it is inside a formatted string",
            )?;
            Ok(fix)
        });
        let finding = Finding { range: at.range(), message: message.into(), fix: Some(fix) };
        self.findings.borrow_mut().push(finding);
    }

    /// An option of this rule. Its type was checked when the configuration was read.
    pub fn option<T: serde::de::DeserializeOwned>(&self, name: &str) -> T {
        let value =
            self.enabled.options.get(name).unwrap_or(&self.enabled.rule.card.options[name].default);
        T::deserialize(value).expect("an option has the type of its default")
    }
}
