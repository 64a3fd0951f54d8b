//! Edits, fixes and their safety; choosing fixes that do not collide, and applying them.

mod batch;

use ruff_text_size::{Ranged, TextRange, TextSize};

pub use batch::{Batch, Moves};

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

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Safety {
    #[default]
    Safe,
    /// What the fix assumes or changes.
    Unsafe(String),
}

#[derive(Clone, Debug, Default)]
pub struct Fix {
    pub edits: Vec<Edit>,
    pub safety: Safety,
    /// The module-level names that it defines.
    pub new_globals: Vec<String>,
    /// It would differ, or not exist, for an older Spark.
    pub relies_on_target: bool,
    /// Deleting a comment is its purpose.
    pub deletes_comment: bool,
}

impl Fix {
    pub fn new(edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { edits: edits.into_iter().collect(), ..Self::default() }
    }

    /// Makes the fix unsafe, for one more reason.
    pub fn risking(mut self, risk: impl Into<String>) -> Self {
        let risk = risk.into();
        self.safety = Safety::Unsafe(match self.safety {
            Safety::Safe => risk,
            Safety::Unsafe(known) if known.contains(&risk) => known,
            Safety::Unsafe(known) => format!("{known}; {risk}"),
        });
        self
    }

    pub fn risking_all(self, risks: impl IntoIterator<Item = impl Into<String>>) -> Self {
        risks.into_iter().fold(self, Self::risking)
    }

    /// Adds what a fix depends on: an import, a constant, a claim on a name.
    pub fn with(mut self, other: Fix) -> Self {
        self.edits.extend(other.edits);
        self.new_globals.extend(other.new_globals);
        self.relies_on_target |= other.relies_on_target;
        self.deletes_comment |= other.deletes_comment;
        match other.safety {
            Safety::Safe => self,
            Safety::Unsafe(risk) => self.risking(risk),
        }
    }
}

impl From<Edit> for Fix {
    fn from(edit: Edit) -> Self {
        Self::new([edit])
    }
}

/// Why a finding is not rewritten, as a clause that can follow "not rewritten:".
pub type Declined = std::borrow::Cow<'static, str>;

pub type Attempt<T = Fix> = Result<T, Declined>;

/// Declines with `reason` unless `holds`.
pub fn require(holds: bool, reason: &'static str) -> Attempt<()> {
    if holds { Ok(()) } else { Err(reason.into()) }
}
