//! What a rule is given, and how it reports.

use std::cell::RefCell;

use itertools::Itertools;
use ruff_text_size::Ranged;

use super::{Enabled, Finding, Tier};
use crate::edit::{Attempt, Fix, require};
use crate::pattern::Match;
use crate::rewrite::Rewriter;
use crate::syntax::{MethodCall, id};

/// What a rule looks through and reports to. It dereferences to the [`Rewriter`].
pub struct Context<'a> {
    pub(super) rewriter: &'a Rewriter<'a>,
    pub(super) enabled: &'a Enabled,
    pub(super) findings: RefCell<Vec<Finding>>,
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

    /// Reports a match with the card's message and rewrite. `is_proved` makes an unsafe one safe.
    pub fn report_match(&self, found: &Match<'a, 'a>, is_proved: bool) {
        let card = &self.enabled.rule.card;
        let message =
            card.message.as_ref().unwrap_or(&card.summary).trim_end().trim_end_matches('.');
        let at = MethodCall::of(found.expr)
            .filter(|_| self.spark_call(found.expr).is_some())
            .map_or(found.expr.range(), |it| it.own_range());
        let risk = card.risk.as_deref().unwrap_or("is not marked `safety: safe` on its card");
        let risk = (!is_proved && card.safety == Tier::Unsafe).then_some(risk);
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
