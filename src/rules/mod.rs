//! The rules. Each has a card in `codemods/`; those that need code have a file here.

mod card;
mod performance;
mod style;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use ruff_text_size::{Ranged, TextRange};
use serde_json::Value;

pub use card::{Card, Example, Harm, Phase};

use crate::edit::Attempt;
use crate::rewrite::Rewriter;

type Check = fn(&Context);

const CHECKS: &[&[(&str, Check)]] = &[style::CHECKS, performance::CHECKS];

pub const DEFAULT_CATEGORIES: &[&str] = &["style", "correctness", "performance", "streaming"];

pub struct Rule {
    pub card: Card,
    check: Option<Check>,
}

pub static BUILT_IN: LazyLock<Vec<Arc<Rule>>> = LazyLock::new(|| {
    let cards: Vec<(String, String, Card)> =
        serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/cards.json")))
            .expect("the built-in cards are valid");
    let rules = cards.into_iter().map(|(name, category, card)| {
        let check =
            CHECKS.iter().copied().flatten().find(|(it, _)| *it == name).map(|(_, check)| *check);
        Arc::new(Rule { card: Card { name, category, ..card }, check })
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
        if let Some(check) = self.rule.check {
            check(&context);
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

impl Context<'_> {
    pub fn report(&self, at: impl Ranged, message: impl Into<String>) {
        self.findings.borrow_mut().push(Finding {
            range: at.range(),
            message: message.into(),
            fix: None,
        });
    }

    pub fn propose(&self, at: impl Ranged, message: impl Into<String>, fix: Attempt) {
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
