//! What fixers share: fresh names, insertion points, imports, parentheses and layout.

mod calls;
mod hoist;
mod imports;
mod layout;
mod names;
mod prologue;
mod qualify;
mod spelling;
pub mod stages;
mod subjects;
pub mod wording;

use std::cell::{OnceCell, RefCell};

use ruff_python_ast::{Expr, OperatorPrecedence};
use ruff_text_size::{Ranged, TextRange};

pub use calls::needed_binding;
pub use layout::Layout;
pub use qualify::Imports;

use crate::edit::Edit;
use crate::semantic::Model;
use crate::settings::Version;

/// Builds the pieces of fixes for one pass over a [`Model`], to which it dereferences.
pub struct Rewriter<'a> {
    model: &'a Model<'a>,
    names: OnceCell<RefCell<names::Taken<'a>>>,
    mentions: OnceCell<names::Mentions<'a>>,
}

impl<'a> std::ops::Deref for Rewriter<'a> {
    type Target = Model<'a>;

    fn deref(&self) -> &Model<'a> {
        self.model
    }
}

impl<'a> Rewriter<'a> {
    pub fn new(model: &'a Model<'a>) -> Self {
        Self { model, names: OnceCell::new(), mentions: OnceCell::new() }
    }

    pub fn targets(&self, version: Version) -> bool {
        self.around.settings.target.version >= version
    }

    pub fn line_length(&self) -> usize {
        self.around.settings.line_length.unwrap_or(self.program.line_length)
    }

    pub fn layout(&self) -> Layout<'a> {
        let (model, settings) = (self.model, self.around.settings);
        Layout {
            unit: &model.style().indent,
            width: self.line_length(),
            can_bracket_with: settings.python_floor() >= Version(3, 9),
            is_module: Box::new(move |name| model.is_module(name)),
        }
    }

    /// Replaces whole statements with a draft: valid Python in any layout, with tabs for blocks.
    pub fn redraft(&self, old: TextRange, draft: impl Into<String>) -> Edit {
        Edit::replace(old, draft).drafted(self.indentation(old.start()))
    }

    /// `expr` as source, in parentheses if it binds more weakly than its new place needs.
    pub fn operand(&self, expr: &Expr, needs: OperatorPrecedence) -> String {
        let source = self.source(expr);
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
        let loose = self.comments_in(range).iter().filter(is_loose);
        loose.flat_map(|comment| [self.source(comment.range()), "\n"]).collect()
    }
}
