//! Edits, and the fixes that are made of them.

use ruff_text_size::{Ranged, TextRange, TextSize};

use super::names::Claim;
use crate::python::MODULE;
use crate::settings::Version;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub range: TextRange,
    pub text: String,
    /// The text is a draft of whole statements, to be laid out at this indentation.
    pub draft_at: Option<String>,
    /// Several fixes may ask for the same insertion and get it once. Lower ranks come first.
    pub shared_rank: Option<u8>,
}

impl Edit {
    pub fn replace(old: impl Ranged, text: impl Into<String>) -> Self {
        Self { range: old.range(), text: text.into(), draft_at: None, shared_rank: None }
    }

    pub fn insert(at: TextSize, text: impl Into<String>) -> Self {
        Self::replace(TextRange::empty(at), text)
    }

    pub fn delete(old: impl Ranged) -> Self {
        Self::replace(old, "")
    }

    pub fn drafted(self, indentation: &str) -> Self {
        Self { draft_at: Some(indentation.to_string()), ..self }
    }

    pub fn shared(self, rank: u8) -> Self {
        Self { shared_rank: Some(rank), ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Fix {
    pub edits: Vec<Edit>,
    /// What it assumes or changes. A fix with none is safe.
    pub risks: Vec<String>,
    pub claims: Vec<Claim>,
    /// Those of its new names that a person must accept or replace.
    pub suggestions: Vec<String>,
    /// The first Spark that has every API that it writes.
    pub needs: Version,
    /// Deleting a comment is its purpose.
    pub deletes_comment: bool,
    pub new_comment: Option<&'static str>,
    /// It keeps a result from one Spark to another, where the engine's laws hold within one.
    pub is_translation: bool,
}

impl Fix {
    pub fn risk(&self) -> Option<String> {
        (!self.risks.is_empty()).then(|| self.risks.join("; "))
    }

    /// Whether it would differ, or not exist, for an older Spark.
    pub fn relies_on_target(&self) -> bool {
        self.needs > Version::default()
    }

    /// The module-level names that it defines.
    pub fn new_globals(&self) -> impl Iterator<Item = String> {
        self.claims.iter().filter(|claim| claim.scope == MODULE).map(|claim| claim.name.clone())
    }
}

impl From<Edit> for Fix {
    fn from(edit: Edit) -> Self {
        Self { edits: vec![edit], ..Self::default() }
    }
}

/// Why a finding is not rewritten, as a clause that can follow "not rewritten:".
pub type Declined = std::borrow::Cow<'static, str>;

pub type Attempt<T = ()> = Result<T, Declined>;

/// Declines with `reason` unless `holds`.
pub fn require(holds: bool, reason: &'static str) -> Attempt<()> {
    if holds { Ok(()) } else { Err(reason.into()) }
}
