//! Changing code: edits that keep the layout around them, imports, new names, and applying fixes.

mod batch;
mod calls;
mod draft;
mod fix;
mod formatting;
mod hoist;
mod imports;
mod lines;
mod names;
mod prologue;
mod qualify;
mod sorting;
mod spelling;
mod wrapping;

use std::cell::{OnceCell, RefCell};

use ruff_python_ast::{Expr, OperatorPrecedence};
use ruff_python_trivia::leading_indentation;
use ruff_text_size::{Ranged, TextRange};

pub use batch::{Batch, Moves};
pub use calls::needed_binding;
pub use draft::Draft;
pub use fix::{Attempt, Declined, Edit, Fix, require};
pub use formatting::reformatted;
pub use names::Sharing;
pub use qualify::Imports;

use crate::layout::Layout;
use crate::plan::Plan;
use crate::project::Surroundings;
use crate::python::Semantics;
use crate::settings::Version;
use crate::syntax::Tree;

/// Makes the pieces of fixes, for one pass over one file.
pub struct Editor<'a> {
    pub tree: &'a Tree<'a>,
    pub sema: &'a Semantics<'a>,
    pub plan: &'a Plan<'a>,
    pub around: Surroundings<'a>,
    taken: OnceCell<names::Taken<'a>>,
    mentions: OnceCell<names::Mentions<'a>>,
    claims: RefCell<names::Claims>,
    formatter_width: OnceCell<Option<usize>>,
}

impl<'a> Editor<'a> {
    pub fn new(sema: &'a Semantics<'a>, plan: &'a Plan<'a>, around: Surroundings<'a>) -> Self {
        let (taken, mentions, claims, formatter_width) = Default::default();
        Self { tree: sema.tree, sema, plan, around, taken, mentions, claims, formatter_width }
    }

    pub fn line_length(&self) -> usize {
        self.around.settings.line_length.unwrap_or(self.tree.program.line_length)
    }

    pub fn layout(&self) -> Layout<'a> {
        let (sema, settings) = (self.sema, self.around.settings);
        Layout {
            unit: &self.tree.style().indent,
            width: self.line_length(),
            keeps_first_call: self.tree.style().keeps_first_call,
            origin: "",
            can_bracket_with: settings.python_floor() >= Version(3, 9),
            is_module: Box::new(move |name| sema.is_module(name)),
        }
    }

    /// For a pass after the first, whose text is not yet formatted again.
    pub fn formatted_to(self, width: Option<usize>) -> Self {
        Self { formatter_width: width.into(), ..self }
    }

    /// What an edit writes, with its draft laid out.
    pub fn text_of(&self, edit: &Edit) -> String {
        match &edit.draft_at {
            Some(indentation) => {
                let taken = if edit.range.is_empty() {
                    self.tree.logical_line(edit.range.start())
                } else {
                    edit.range
                };
                let origin = self.tree.source(self.tree.full_lines(taken));
                let layout = self.layout();
                // The statement's own indentation outranks the file's.
                let second = origin
                    .lines()
                    .nth(1)
                    .map(leading_indentation)
                    .and_then(|it| it.strip_prefix(indentation));
                let unit = second.filter(|it| {
                    matches!(*it, "  " | "    ") && !edit.text.contains('\t') && layout.unit != "\t"
                });
                Layout { origin, unit: unit.unwrap_or(layout.unit), ..layout }
                    .statements(&edit.text, indentation)
            }
            None => edit.text.clone(),
        }
    }

    /// Replaces whole statements with valid Python in any layout, with tabs for blocks.
    pub fn redraft(&self, old: TextRange, draft: impl Into<String>) -> Edit {
        Edit::replace(old, draft).drafted(self.tree.indentation(old.start()))
    }

    /// `expr` as source, in parentheses if it binds more weakly than its new place needs.
    pub fn operand(&self, expr: &Expr, needs: OperatorPrecedence) -> String {
        let source = self.tree.source(expr);
        let is_bare_tuple = expr.as_tuple_expr().is_some_and(|it| !it.parenthesized);
        let is_bare_generator = expr.as_generator_expr().is_some_and(|it| !it.parenthesized);
        if OperatorPrecedence::from_expr(expr) < needs
            || is_bare_tuple
            || is_bare_generator
            || needs >= OperatorPrecedence::CallAttribute && expr.is_number_literal_expr()
        {
            format!("({source})")
        } else {
            source.to_string()
        }
    }

    /// The comments in `range` that none of `kept` holds, each on a line of its own.
    pub fn loose_comments(&self, range: TextRange, kept: &[TextRange]) -> String {
        let is_loose = |comment: &&TextRange| !kept.iter().any(|it| it.contains_range(**comment));
        let loose = self.tree.comments_in(range).iter().filter(is_loose);
        loose.flat_map(|comment| [self.tree.source(comment.range()), "\n"]).collect()
    }
}
