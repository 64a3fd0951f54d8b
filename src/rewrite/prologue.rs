//! The top of a file or cell: where imports and constants go.

use ruff_python_ast::Stmt;
use ruff_python_ast::helpers::is_docstring_stmt;
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextSize};

use super::Rewriter;
use crate::edit::{Edit, Fix};
use crate::spark;
use crate::syntax::suites;

// The order of what is inserted at one point.
pub(super) const IMPORT: u8 = 0;
const GAP_ABOVE: u8 = 1;
const CONSTANT: u8 = 2;
const GAP_BELOW: u8 = 3;

impl<'a> Rewriter<'a> {
    /// Defines a module-level constant ahead of `first_use`. `definition` is a draft.
    pub fn define_constant(&self, definition: &str, first_use: TextSize) -> Fix {
        let earlier = self.statements_before(first_use);
        let imports = earlier.iter().take_while(|stmt| is_prologue(stmt)).count();
        let constants = earlier[imports..].iter().take_while(|stmt| is_constant(stmt)).count();
        let above = earlier[..imports + constants].last();
        let at = self.line_after(above, first_use);
        let mut fix =
            Fix::from(Edit::insert(at, format!("{definition}\n")).drafted("").shared(CONSTANT));
        // A comment on the constant above would seem to cover this one too.
        if above
            .is_some_and(|it| constants == 0 || self.comments_above(it.start()).next().is_some())
        {
            fix.edits.push(Edit::insert(at, "\n").shared(GAP_ABOVE));
        }
        fix.edits.extend(self.gap_below(at));

        let later_star = self
            .scopes
            .stars
            .iter()
            .find(|(module, stmt)| stmt.start() > at && !spark::has_known_names(module));
        fix.risking_all(
            later_star.map(|(it, _)| {
                format!("assumes that `from {it} import *` does not bind the new name")
            }),
        )
    }

    /// The top-level statements of the cell of `offset` that end before it.
    pub(super) fn statements_before(&self, offset: TextSize) -> &'a [Stmt] {
        let cell = self.program.cell_at(offset).range;
        let first = self.body.partition_point(|stmt| stmt.start() < cell.start());
        let line = self.logical_line(offset).start();
        &self.body[first..self.body.partition_point(|stmt| stmt.end() <= line).max(first)]
    }

    /// The start of the line below `above`, or else of the first code in the cell of `offset`.
    pub(super) fn line_after(&self, above: Option<&Stmt>, offset: TextSize) -> TextSize {
        if let Some(stmt) = above {
            return self.text.full_line_end(self.logical_line(stmt.end() - TextSize::new(1)).end());
        }
        let cell = self.program.cell_at(offset).range;
        let first =
            self.body[self.body.partition_point(|stmt| stmt.start() < cell.start())].start();
        let is_header = |text: &str| {
            ["#!", "coding:", "coding=", "opyright", "icense", "icence"]
                .iter()
                .any(|it| text.contains(it))
        };
        let has_header = self.comments_above(first).any(|it| is_header(self.source(it)));
        self.comments_above(first)
            .last()
            .filter(|_| !has_header)
            .map_or(first, |comment| comment.start())
    }

    pub(super) fn gap_below(&self, at: TextSize) -> Option<Edit> {
        let blank =
            self.text[at.to_usize()..].lines().take_while(|line| line.trim().is_empty()).count();
        let next = self.body.get(self.body.partition_point(|stmt| stmt.start() < at));
        let wanted: usize =
            if matches!(next, Some(Stmt::FunctionDef(_) | Stmt::ClassDef(_))) { 2 } else { 1 };
        (blank < wanted).then(|| Edit::insert(at, "\n".repeat(wanted - blank)).shared(GAP_BELOW))
    }
}

/// A docstring, an import, a magic, `__all__`, or a block that only imports.
pub(super) fn is_prologue(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Import(_) | Stmt::ImportFrom(_) | Stmt::IpyEscapeCommand(_) => true,
        Stmt::If(_) | Stmt::Try(_) => {
            suites(stmt).next().is_some_and(|body| body.iter().all(is_prologue))
        }
        _ => is_docstring_stmt(stmt) || ruff_python_ast::helpers::is_assignment_to_a_dunder(stmt),
    }
}

fn is_constant(stmt: &Stmt) -> bool {
    stmt.as_assign_stmt().is_some_and(|assign| {
        let name = assign.targets[0].as_name_expr();
        name.is_some_and(|name| !name.id.contains(char::is_lowercase))
            && !assign.value.is_call_expr()
    })
}
