//! The top of a file or cell: where imports and constants go.

use ruff_python_ast::Stmt;
use ruff_python_ast::helpers::is_docstring_stmt;
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextSize};

use super::Editor;
use super::{Draft, Edit};

use crate::syntax::suites;

// The order of what is inserted at one point.
pub(super) const IMPORT: u8 = 0;
const GAP_ABOVE: u8 = 1;
const CONSTANT: u8 = 2;
const GAP_BELOW: u8 = 3;

impl Draft<'_> {
    /// Defines a module-level constant ahead of `first_use`. `definition` may have any layout.
    pub fn define_constant(&mut self, definition: &str, first_use: TextSize) {
        let editor = self.editor;
        let earlier = editor.statements_before(first_use);
        let imports = earlier.iter().take_while(|stmt| is_prologue(stmt)).count();
        let constants = earlier[imports..].iter().take_while(|stmt| is_constant(stmt)).count();
        let above = earlier[..imports + constants].last();
        let at = editor.line_after(above, first_use);
        self.add(Edit::insert(at, format!("{definition}\n")).drafted("").shared(CONSTANT));
        // A comment on the constant above would seem to cover this one too.
        if above.is_some_and(|stmt| {
            constants == 0 || editor.tree.comments_above(stmt.start()).next().is_some()
        }) {
            self.add(Edit::insert(at, "\n").shared(GAP_ABOVE));
        }
        self.extend(editor.gap_below(at));
    }
}

impl<'a> Editor<'a> {
    /// The top-level statements of the cell of `offset` that end before it.
    pub(super) fn statements_before(&self, offset: TextSize) -> &'a [Stmt] {
        let cell = self.tree.program.cell_at(offset).range;
        let first = self.tree.body.partition_point(|stmt| stmt.start() < cell.start());
        let line = self.tree.logical_line(offset).start();
        &self.tree.body[first..self.tree.body.partition_point(|stmt| stmt.end() <= line).max(first)]
    }

    /// The start of the line below `above`, or else of the first code in the cell of `offset`.
    pub(super) fn line_after(&self, above: Option<&Stmt>, offset: TextSize) -> TextSize {
        if let Some(stmt) = above {
            return self
                .tree
                .text
                .full_line_end(self.tree.logical_line(stmt.end() - TextSize::new(1)).end());
        }
        let cell = self.tree.program.cell_at(offset).range;
        let first = self.tree.body
            [self.tree.body.partition_point(|stmt| stmt.start() < cell.start())]
        .start();
        let is_header = |text: &str| {
            ["#!", "coding:", "coding=", "opyright", "icense", "icence"]
                .iter()
                .any(|it| text.contains(it))
        };
        let has_header = self.tree.comments_above(first).any(|it| is_header(self.tree.source(it)));
        self.tree
            .comments_above(first)
            .last()
            .filter(|_| !has_header)
            .map_or(first, |comment| comment.start())
    }

    pub(super) fn gap_below(&self, at: TextSize) -> Option<Edit> {
        let blank = self.tree.text[at.to_usize()..]
            .lines()
            .take_while(|line| line.trim().is_empty())
            .count();
        let next = self.tree.body.get(self.tree.body.partition_point(|stmt| stmt.start() < at));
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
