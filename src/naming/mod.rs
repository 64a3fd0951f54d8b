//! Words for new names, from the names that the code already has. Whether one is free is `edit`'s
//! question.

pub mod stages;
mod subjects;
pub mod wording;

pub use subjects::{label, name_label};

use crate::plan::Plan;
use crate::python::Semantics;
use crate::syntax::Tree;

#[derive(Clone, Copy)]
pub struct Naming<'a> {
    pub tree: &'a Tree<'a>,
    pub sema: &'a Semantics<'a>,
    pub plan: &'a Plan<'a>,
}
