//! Words for new names. A name is *stated* if the code itself says it, and only such a name is
//! written unasked; any other is a suggestion. Whether a name is free is `edit`'s question.

mod habits;
pub mod stages;
mod subjects;
pub mod wording;

pub use subjects::label;

use crate::plan::Plan;
use crate::python::Semantics;
use crate::syntax::Tree;

#[derive(Clone, Copy)]
pub struct Naming<'a> {
    pub tree: &'a Tree<'a>,
    pub sema: &'a Semantics<'a>,
    pub plan: &'a Plan<'a>,
}
