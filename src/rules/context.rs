//! What a rule is given, and how it reports.

use itertools::Itertools;
use ruff_text_size::{Ranged, TextRange};

use super::{Enabled, Tier};
use crate::edit::{Attempt, Draft, Editor, require};
use crate::naming::Naming;
use crate::pattern::Match;
use crate::plan::Plan;
use crate::project::Surroundings;
use crate::python::Semantics;
use crate::spark::Method;
use crate::syntax::{Tree, id};

/// One file, as each layer sees it. Nothing that a rule does through it changes anything.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub tree: &'a Tree<'a>,
    pub sema: &'a Semantics<'a>,
    pub plan: &'a Plan<'a>,
    pub naming: Naming<'a>,
    pub edit: &'a Editor<'a>,
    pub around: Surroundings<'a>,
    enabled: &'a Enabled,
}

impl<'a> Context<'a> {
    pub(super) fn new(edit: &'a Editor<'a>, enabled: &'a Enabled) -> Self {
        let &Editor { tree, sema, plan, around, .. } = edit;
        Self { tree, sema, plan, naming: Naming { tree, sema, plan }, edit, around, enabled }
    }

    /// Where the card's patterns match. Of several that match one expression, the first counts.
    pub fn matches(self) -> impl Iterator<Item = Match<'a, 'a>> {
        let patterns = self.enabled.rule.patterns().iter();
        patterns
            .flat_map(move |pattern| pattern.matches(self.plan))
            .unique_by(|found| id(found.expr))
    }

    /// An option of this rule. Its type was checked when the configuration was read.
    pub fn option<T: serde::de::DeserializeOwned>(self, name: &str) -> T {
        let value =
            self.enabled.options.get(name).unwrap_or(&self.enabled.rule.card.options[name].default);
        T::deserialize(value).expect("an option has the type of its default")
    }

    /// Whether the target Spark has a method.
    pub fn supports(self, method: Method) -> bool {
        self.around.targets(method.member().since)
    }

    /// Where a message can say that something is: `line 3`.
    pub fn place_of(self, node: impl Ranged) -> String {
        self.tree.program.place_of(node.start())
    }

    /// `value` as a string literal in the file's quotes.
    pub fn quoted(self, value: impl std::fmt::Display) -> String {
        self.tree.style().quoted(&value.to_string())
    }
}

/// Writes a finding's fix. It runs only if the fix is wanted, and may run more than once.
pub type Writer<'a> = Box<dyn Fn(&mut Draft<'a>) -> Attempt + 'a>;

pub struct Finding<'a> {
    pub range: TextRange,
    pub message: String,
    /// Ways to fix it, best first. None where the rule never rewrites.
    pub writers: Vec<Writer<'a>>,
    /// It is worth a fix that costs nothing, but not a person's time.
    pub is_minor: bool,
}

#[derive(Default)]
pub struct Findings<'a>(pub(super) Vec<Finding<'a>>);

impl<'a> Findings<'a> {
    pub fn report(&mut self, at: impl Ranged, message: impl Into<String>) {
        self.0.push(Finding {
            range: at.range(),
            message: message.into(),
            writers: Vec::new(),
            is_minor: false,
        });
    }

    pub fn propose(
        &mut self,
        at: impl Ranged,
        message: impl Into<String>,
        writer: impl Fn(&mut Draft<'a>) -> Attempt + 'a,
    ) {
        self.0.push(Finding {
            range: at.range(),
            message: message.into(),
            writers: vec![Box::new(writer)],
            is_minor: false,
        });
    }

    /// Marks the last finding as minor. Unless the user selects its rule, it is then shown only if the run can fix it.
    pub fn minor_if(&mut self, is_minor: bool) {
        if let Some(last) = self.0.last_mut() {
            last.is_minor = is_minor;
        }
    }

    /// Another fix for the last finding, in case the first cannot be shown safe.
    pub fn or_else(&mut self, writer: impl Fn(&mut Draft<'a>) -> Attempt + 'a) {
        if let Some(last) = self.0.last_mut() {
            last.writers.push(Box::new(writer));
        }
    }

    /// Reports a match with the card's message and rewrite.
    pub fn report_match(&mut self, cx: Context<'a>, found: Match<'a, 'a>) {
        let card = &cx.enabled.rule.card;
        let message =
            card.message.as_ref().unwrap_or(&card.summary).trim_end().trim_end_matches('.');
        let at = cx.plan.spark_call(found.expr).map_or(found.expr.range(), |call| call.own_range());
        if !found.has_rewrite() {
            return self.report(at, message);
        }
        self.propose(at, message, move |fix| {
            require(!cx.tree.is_echoed(found.expr), "a formatted string prints its source")?;
            fix.risk_unless(
                card.safety == Some(Tier::Safe),
                card.risk.as_deref().unwrap_or("is not marked `safety: safe` on its card"),
            );
            fix.needs(&card.name, card.spark_version.unwrap_or_default())?;
            found.rewrite(cx.edit, fix)
        });
    }
}
