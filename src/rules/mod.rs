//! The rules. Each has a card in `codemods/`; those that need code have a file here.

mod card;
mod connect;
mod context;
mod correctness;
mod performance;
mod streaming;
mod strict;
mod style;
mod upgrade;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{anyhow, ensure};

use serde_json::Value;

pub use card::{Card, Example, Harm, Phase, Tier};
pub use context::{Context, Finding, Findings, Writer};

use crate::edit::Editor;
use crate::pattern::Pattern;
use crate::settings::Version;

type Check = for<'a> fn(Context<'a>, &mut Findings<'a>);

const CHECKS: &[&[(&str, Check)]] = &[
    style::CHECKS,
    correctness::CHECKS,
    performance::CHECKS,
    streaming::CHECKS,
    connect::CHECKS,
    strict::CHECKS,
    upgrade::CHECKS,
];

pub const DEFAULT_CATEGORIES: &[&str] =
    &["style", "correctness", "performance", "streaming", CUSTOM];

/// The category that only `upgrade-from` turns on.
pub const UPGRADE: &str = "upgrade";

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

    fn patterns(&self) -> &[Pattern] {
        self.patterns.get_or_init(|| self.card.patterns().expect("the built-in patterns are valid"))
    }

    /// The first Spark that its card allows and that has all that its patterns write.
    pub fn oldest_spark(&self) -> Version {
        let written = self.patterns().iter().flat_map(Pattern::new_apis).map(|(_, since)| since);
        written.chain(self.card.spark_version).max().unwrap_or_default()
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
    /// The project wants its findings, and not its fixes.
    pub is_unfixable: bool,
    /// It is on by default, and not because the user selected it.
    pub is_quiet: bool,
}

impl Enabled {
    pub fn new(rule: &Arc<Rule>) -> Self {
        Self {
            rule: Arc::clone(rule),
            options: BTreeMap::new(),
            is_trusted: false,
            is_unfixable: false,
            is_quiet: false,
        }
    }

    pub fn run<'a>(&'a self, editor: &'a Editor<'a>) -> Vec<Finding<'a>> {
        let (cx, card, mut findings) =
            (Context::new(editor, self), &self.rule.card, Findings::default());
        let applies = card.spark_version.is_none_or(|oldest| cx.around.targets(oldest))
            && !(card.skip_tests && cx.around.is_test);
        match self.rule.check {
            _ if !applies => {}
            Some(check) => check(cx, &mut findings),
            None => cx.matches().for_each(|found| findings.report_match(cx, found)),
        }
        findings.0
    }
}
