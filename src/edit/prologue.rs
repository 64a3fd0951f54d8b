//! The top of a file, a cell or a function that runs alone: where imports and constants go.

use ruff_python_ast::Stmt;
use ruff_python_ast::helpers::is_docstring_stmt;
use ruff_python_stdlib::sys::is_known_standard_library;
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextSize};

use super::Editor;
use super::{Draft, Edit};

use crate::syntax::suites;

// The order of what is inserted at one point.
const GAP_ABOVE_IMPORT: u8 = 0;
pub(super) const IMPORT: u8 = 1;
const GAP_ABOVE: u8 = 2;
const CONSTANT: u8 = 3;
const GAP_BELOW: [u8; 2] = [4, 5];
const FUNCTION: u8 = 6;

impl Draft<'_> {
    /// Defines a constant ahead of `first_use`. `definition` may have any layout.
    pub fn define_constant(&mut self, definition: &str, first_use: TextSize) {
        let editor = self.editor;
        let earlier = editor.statements_before(first_use);
        let imports = earlier.iter().take_while(|stmt| is_prologue(stmt)).count();
        let constants = earlier[imports..].iter().take_while(|stmt| is_constant(stmt)).count();
        let above = earlier[..imports + constants].last();
        let (at, indentation) = (editor.line_after(above, first_use), editor.margin_at(first_use));
        let text = editor.layout().statements(definition, indentation);
        self.add(Edit::insert(at, format!("{indentation}{text}\n")).shared(CONSTANT));
        // A comment on the constant above would seem to cover this one too.
        if above.is_some_and(|stmt| {
            constants == 0 || editor.tree.comments_above(stmt.start()).next().is_some()
        }) {
            self.add(Edit::insert(at, "\n").shared(GAP_ABOVE));
        }
        self.extend(editor.gap_below(at, first_use, GAP_BELOW));
    }

    /// Defines a function below the imports and constants, ahead of `first_use`. `definition` has tabs for blocks.
    pub fn define_function(&mut self, definition: &str, first_use: TextSize) {
        let (editor, tree) = (self.editor, self.editor.tree);
        let earlier = editor.statements_before(first_use);
        let is_heading = |stmt: &&Stmt| is_prologue(stmt) || is_constant(stmt);
        let above = earlier.iter().take_while(is_heading).last();
        let (at, margin) = (editor.line_after(above, first_use), editor.margin_at(first_use));
        let blank =
            tree.text[at.to_usize()..].lines().take_while(|it| it.trim().is_empty()).count();
        let gap = if margin.is_empty() { 2usize } else { 1 };
        let [before, after] = [if above.is_some() { gap } else { 0 }, gap.saturating_sub(blank)]
            .map(|it| "\n".repeat(it));
        let text = editor.layout().statements(definition.trim_end(), margin);
        self.add(Edit::insert(at, format!("{before}{margin}{text}\n{after}")).shared(FUNCTION));
    }
}

impl<'a> Editor<'a> {
    /// The outermost statements around `offset`, from the first that shares its cell and its namespace.
    fn section(&self, offset: TextSize) -> &'a [Stmt] {
        if let Some(function) = self.sema.detached_function(offset) {
            return &function.body;
        }
        let (body, program) = (self.tree.body, self.tree.program);
        let (cell, session) = (program.cell_at(offset).range, program.session_at(offset));
        let is_earlier = |stmt: &Stmt| {
            stmt.start() < cell.start()
                || stmt.end() <= offset && program.session_at(stmt.start()) != session
        };
        &body[body.partition_point(is_earlier)..]
    }

    /// Those of them that end before the line of `offset`.
    pub(super) fn statements_before(&self, offset: TextSize) -> &'a [Stmt] {
        let (section, line) = (self.section(offset), self.tree.logical_line(offset).start());
        &section[..section.partition_point(|stmt| stmt.end() <= line)]
    }

    /// Their indentation.
    fn margin_at(&self, offset: TextSize) -> &'a str {
        self.tree.indentation(self.section(offset)[0].start())
    }

    /// The start of the line below `above`, or else of the first of them, with its comments.
    fn line_after(&self, above: Option<&Stmt>, offset: TextSize) -> TextSize {
        let text = self.tree.text;
        if let Some(stmt) = above {
            return text.full_line_end(self.tree.logical_line(stmt.end() - TextSize::new(1)).end());
        }
        let first = self.section(offset)[0].start();
        let is_header = |text: &str| {
            ["#!", "coding:", "coding=", "opyright", "icense", "icence"]
                .iter()
                .any(|it| text.contains(it))
        };
        let has_header = self.tree.comments_above(first).any(|it| is_header(self.tree.source(it)));
        let comment = self.tree.comments_above(first).last().filter(|_| !has_header);
        text.line_start(comment.map_or(first, |it| it.start()))
    }

    /// The blank lines that what is inserted `at` lacks, before the code of the section around `offset`.
    fn gap_below(&self, at: TextSize, offset: TextSize, ranks: [u8; 2]) -> Vec<Edit> {
        let below = self.tree.text[at.to_usize()..].lines();
        let blank = below.take_while(|line| line.trim().is_empty()).count();
        let section = self.section(offset);
        let next = section.get(section.partition_point(|stmt| stmt.start() < at));
        let is_definition = matches!(next, Some(Stmt::FunctionDef(_) | Stmt::ClassDef(_)));
        let wanted = 1 + usize::from(is_definition && self.margin_at(offset).is_empty());

        let missing = &ranks[..wanted.saturating_sub(blank)];
        missing.iter().map(|rank| Edit::insert(at, "\n").shared(*rank)).collect()
    }

    /// Puts an import below `above`. `is_last` says that other code follows it.
    pub(super) fn import_below(
        &self,
        above: Option<&Stmt>,
        statement: &str,
        offset: TextSize,
        is_last: bool,
    ) -> Vec<Edit> {
        let (at, margin) = (self.line_after(above, offset), self.margin_at(offset));
        let mut edits = vec![Edit::insert(at, format!("{margin}{statement}\n")).shared(IMPORT)];
        // A library's imports are a section of their own.
        let is_standard = |stmt: &Stmt| {
            let package = crate::source::words(self.tree.source(stmt)).nth(1).unwrap_or_default();
            !super::imports::aliases(stmt).is_empty()
                && is_known_standard_library(12, package)
                && statement.contains("pyspark")
        };
        if margin.is_empty() && above.is_some_and(|it| is_docstring_stmt(it) || is_standard(it)) {
            edits.push(Edit::insert(at, "\n").shared(GAP_ABOVE_IMPORT));
        }
        // Its blank line also parts it from a constant that goes in at the same point.
        if is_last {
            edits.extend(self.gap_below(at, offset, [GAP_ABOVE, GAP_BELOW[0]]));
        }
        edits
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
