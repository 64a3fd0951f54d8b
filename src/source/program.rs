use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use ruff_python_ast::{ModModule, PythonVersion};
use ruff_python_parser::{Mode, ParseOptions, Parsed, parse_cells_unchecked, parse_unchecked};
use ruff_source_file::LineIndex;
use ruff_text_size::{TextRange, TextSize};
use rustc_hash::FxHashSet;

use crate::settings::{Settings, Version};

/// A file's Python cells, joined by line breaks. A script is one cell.
#[derive(Clone, Default)]
pub struct Program {
    pub text: String,
    pub cells: Vec<Cell>,
    pub is_notebook: bool,
    /// False if the file declares an encoding that lacks some characters.
    pub is_unicode: bool,
    /// Some of its comments are magics, which run when the file is opened as a notebook.
    pub has_commented_magics: bool,
    /// The words of the cells that are not analysed. Any of them may be a variable.
    pub opaque: Arc<FxHashSet<String>>,
    /// The targets of `%run`, as written.
    pub runs: Vec<String>,
    /// The limit that the file kept to before any fix.
    pub line_length: usize,
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub range: TextRange,
    pub number: Option<usize>,
    /// A scheduler replaces what such a cell assigns, so it is read-only and holds no constants.
    pub is_parameters: bool,
    /// It is SQL, which the program has as one string.
    pub is_sql: bool,
    /// At its start.
    pub(super) session: Session,
    pub(super) restarts: bool,
    pub(super) lines_above: usize,
    /// The width of what the file puts before each line.
    pub margin: usize,
    pub(super) counts_file_lines: bool,
}

/// A stretch of a notebook in which nothing can clear a variable.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Session {
    pub(super) restarts: usize,
    /// Counts `%run`, which matters only if the other notebook restarts Python.
    pub runs: usize,
    pub(super) exported_to: Option<u64>,
}

/// A place as the user's editor shows it. In a JSON notebook, lines count from the cell's start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub cell: Option<usize>,
    pub line: usize,
    pub column: usize,
    /// `line` is a line of the file.
    pub is_in_file: bool,
}

impl Program {
    pub fn parse(&self, settings: &Settings) -> Parsed<ModModule> {
        let Version(major, minor) = settings.python_floor();
        let parse = |mode| {
            let options =
                ParseOptions::from(mode).with_target_version(PythonVersion { major, minor });
            parse_cells_unchecked(&self.text, self.cells.iter().map(|cell| cell.range), &options)
        };
        match self.is_notebook {
            // ruff takes no empty list of cells.
            _ if self.cells.is_empty() => {
                ruff_python_parser::parse_unchecked_source("", Default::default())
            }
            true => as_ipython(parse),
            false => parse(Mode::Module),
        }
    }

    pub fn cell_at(&self, offset: TextSize) -> &Cell {
        let after = self.cells.partition_point(|cell| cell.range.start() <= offset);
        &self.cells[after.saturating_sub(1)]
    }

    pub fn session_at(&self, offset: TextSize) -> Session {
        let Cell { range, mut session, restarts, .. } = *self.cell_at(offset);
        if restarts {
            session.restarts +=
                super::restarts_in(&self.text[TextRange::new(range.start(), offset)]);
        }
        session
    }

    /// The same cells with new text; `moved` gives each cell's new range.
    pub fn with_text(&self, text: String, moved: impl Fn(TextRange) -> TextRange) -> Self {
        let lines = |text: &str| memchr::memchr_iter(b'\n', text.as_bytes()).count();
        let (mut old_lines, mut new_lines) = (0, 0);
        let cells = self.cells.iter().map(|old| {
            let mut new = Cell { range: moved(old.range), ..*old };
            if old.counts_file_lines && self.is_notebook {
                new.lines_above = old.lines_above + new_lines - old_lines;
                old_lines += lines(&self.text[old.range]);
                new_lines += lines(&text[new.range]);
            }
            new
        });
        let cells = cells.collect();
        Self { text, cells, opaque: self.opaque.clone(), runs: self.runs.clone(), ..*self }
    }

    /// Other code of the same dialect, as one cell.
    pub fn excerpt(&self, text: String) -> Self {
        let cells = vec![Cell { range: TextRange::up_to(TextSize::of(&text)), ..self.cells[0] }];
        Self { text, cells, opaque: self.opaque.clone(), runs: Vec::new(), ..*self }
    }

    /// The line of `offset`, as [`Position`] counts it.
    pub fn line_of(&self, offset: TextSize) -> usize {
        let cell = self.cell_at(offset);
        memchr::memchr_iter(b'\n', self.text[TextRange::new(cell.range.start(), offset)].as_bytes())
            .count()
            + cell.lines_above
            + 1
    }

    /// The same for a message: `line 3`, or `line 3 of cell 7` where lines are counted by cell.
    pub fn place_of(&self, offset: TextSize) -> String {
        let (cell, line) = (self.cell_at(offset), self.line_of(offset));
        match cell.number.filter(|_| !cell.counts_file_lines) {
            Some(number) => format!("line {line} of cell {number}"),
            None => format!("line {line}"),
        }
    }

    pub fn locator(&self) -> impl Fn(TextSize) -> Position {
        let index = std::cell::LazyCell::new(|| LineIndex::from_source_text(&self.text));
        move |offset| {
            let (cell, place) = (self.cell_at(offset), index.line_column(offset, &self.text));
            let first = index.line_index(cell.range.start()).to_zero_indexed();
            Position {
                cell: cell.number,
                line: place.line.get() - first + cell.lines_above,
                column: place.column.get() + cell.margin,
                is_in_file: cell.counts_file_lines,
            }
        }
    }
}

/// ruff's parser can panic on broken code in IPython mode. As plain Python it gives the error.
pub(super) fn as_ipython<T>(parse: impl Fn(Mode) -> T) -> T {
    catch_unwind(AssertUnwindSafe(|| parse(Mode::Ipython))).unwrap_or_else(|_| parse(Mode::Module))
}

pub(super) fn cell_error(code: &str) -> Option<String> {
    let parsed = as_ipython(|mode| parse_unchecked(code, ParseOptions::from(mode)));
    parsed.errors().first().map(|error| error.error.to_string())
}
