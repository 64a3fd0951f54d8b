use std::sync::Arc;

use super::stories::{Story, Trace};
use crate::plan::Plan;
use crate::rules::Rule;
use crate::settings::Target;
use crate::source::{Position, Unread};
use crate::spark::{builder, frame};

#[derive(Default)]
pub struct Outcome {
    /// The findings that no applied fix removed, in source order.
    pub diagnostics: Vec<Diagnostic>,
    pub applied: Vec<Applied>,
    /// The whole file after fixing, if that changed it.
    pub fixed: Option<String>,
    /// The module-level names that the fixes define.
    pub new_globals: Vec<String>,
    /// The cells that were left out, and are broken or may hold Spark code.
    pub unread: Vec<Unread>,
    pub has_python: bool,
    pub target: Target,
    /// The names that suppression comments give, with their lines.
    pub suppressed: Vec<(usize, String)>,
    /// The rule of each finding in the text as it was. Kept only on request.
    pub found: Vec<Arc<Rule>>,
    pub before: Measures,
    pub after: Measures,
    pub roles: Roles,
    /// In an upgrade, the reads whose columns' types are unknown. Kept only on request.
    pub untyped_reads: Option<Vec<Position>>,
}

/// What a file does, for the report's map of the project.
#[derive(Clone, Copy, Default)]
pub struct Roles {
    pub schemas: bool,
    pub transforms: bool,
    pub reads: bool,
    pub writes: bool,
    pub starts_session: bool,
}

impl Roles {
    pub(super) fn of(plan: &Plan) -> Self {
        Self {
            schemas: plan.schemas().next().is_some(),
            transforms: !plan.transforms().is_empty(),
            reads: plan.calls.iter().any(|it| it.reads_storage()),
            writes: plan.calls.iter().any(|it| it.writes_storage()),
            starts_session: plan.calls_to(builder::GET_OR_CREATE).next().is_some(),
        }
    }
}

pub struct Diagnostic {
    pub rule: Arc<Rule>,
    pub start: Position,
    pub end: Position,
    pub message: String,
    pub remedy: Remedy,
    pub relies_on_target: bool,
    /// A hash of the code that it is about, which stays the same when other lines change.
    pub fingerprint: u64,
    /// The line that it is on, and what its fix would do. Kept only on request.
    pub frame: Option<(String, Option<Excerpt>)>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remedy {
    Safe,
    /// The names that the fix suggests, and what it assumes, if anything.
    Name(Vec<String>, Option<String>),
    /// What the fix assumes or changes.
    Unsafe(String),
    /// Why the rule did not rewrite it, unless the rule never does.
    Person(Option<String>),
}

pub struct Applied {
    pub rule: Arc<Rule>,
    pub risk: Option<String>,
    pub relies_on_target: bool,
    /// Kept only on request.
    pub story: Option<Story>,
    pub(super) trace: Option<Trace>,
}

/// The lines that one fix touches.
pub struct Excerpt {
    pub before: String,
    pub after: String,
}

#[derive(Clone, Copy, Default)]
pub struct Measures {
    pub longest_chain: usize,
    pub with_column_calls: usize,
    pub continuations: usize,
}

impl Measures {
    pub(super) fn of(plan: &Plan) -> Self {
        Self {
            longest_chain: plan.chains().iter().map(|it| it.steps.len()).max().unwrap_or(0),
            with_column_calls: plan.calls_to(frame::WITH_COLUMN).count(),
            continuations: if plan.uses_spark() { plan.tree.continuations().count() } else { 0 },
        }
    }

    pub fn combined(self, other: Self) -> Self {
        Self {
            longest_chain: self.longest_chain.max(other.longest_chain),
            with_column_calls: self.with_column_calls + other.with_column_calls,
            continuations: self.continuations + other.continuations,
        }
    }
}
