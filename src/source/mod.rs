//! A file as a list of cells. Later layers see only a [`Program`]: Python with `\n` line endings.

mod charset;
mod document;
mod encoding;
mod format;
mod json;
mod limits;
mod lines;
mod magics;
mod marked;
mod paths;
mod pins;
mod program;
mod runs;
mod words;

use std::ops::Range;

use encoding::Encoding;
use format::Format;

pub use charset::{Charset, decode, encode};
pub use document::{Document, Unread};
pub use format::{
    has_extension, is_code, is_json, is_lookalike, is_other_language, opens_notebook,
    without_extension,
};
pub use lines::{diff_lines, lines};
pub use magics::{commented_magic, is_anchored, restarts_in};
pub use paths::{normalised, relative, shown};
pub use pins::{Pin, may_pin};
pub use program::{Cell, Position, Program, Session};
pub use runs::run_paths;
pub use words::{Vocabulary, is_word, vocabulary, words};

/// What a file's format says of it, before any cell is read.
struct Outline {
    format: Format,
    slots: Vec<Slot>,
    pins: Vec<Pin>,
}

/// Where one cell's text lies in the file, and how it is written there.
#[derive(Clone)]
struct Slot {
    span: Range<usize>,
    encoding: Encoding,
    /// Counted from 1; a script's only cell has none.
    number: Option<usize>,
    /// Lines before `span`: of the file in a text format, of the cell in a JSON one.
    lines_above: usize,
    role: Role,
}

#[derive(Clone, PartialEq)]
enum Role {
    Python,
    Parameters,
    /// Prose or another language. It reaches a variable only as `$name`, `{name}` or `:name`.
    Foreign,
    /// Not analysed, so any of its words may be a variable. If it may be Python, this says why not.
    Opaque(Option<String>),
}

impl Role {
    /// `cause` follows "the cell, which".
    fn unread(cause: impl Into<String>) -> Self {
        Self::Opaque(Some(cause.into()))
    }

    fn is_read(&self) -> bool {
        matches!(self, Self::Python | Self::Parameters)
    }
}
