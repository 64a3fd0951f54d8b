//! A file as a list of cells. Later layers see only a [`Program`]: Python with `\n` line endings.

mod encoding;
mod json;
mod limits;
mod lines;
mod marked;
mod paths;
mod program;
mod words;

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use aho_corasick::AhoCorasick;
use anyhow::{Result, ensure};
use ruff_text_size::{TextRange, TextSize};

use encoding::Encoding;

pub use lines::{diff_lines, lines};
pub use paths::{normalised, relative, shown};
pub use program::{Cell, Position, Program};
pub use words::{Vocabulary, is_word, vocabulary, words};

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

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Python,
    Parameters,
    /// Code that is not analysed: another language, `%run`, or Python that does not parse.
    Opaque,
}

pub struct Document<'a> {
    text: &'a str,
    slots: Vec<Slot>,
    is_json: bool,
    pub program: Program,
}

/// A cell that was left out because it does not parse.
#[derive(Debug)]
pub struct BrokenCell {
    pub number: usize,
    pub cause: String,
}

pub fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|end| end == "ipynb" || end == "json")
}

/// Synapse's notebooks share their extension with any other data.
pub fn is_other_json(path: &Path, text: &str) -> bool {
    path.extension().is_some_and(|it| it == "json") && !text.contains("\"cells\"")
}

impl<'a> Document<'a> {
    pub fn open(path: &Path, text: &'a str) -> Result<Self> {
        let start = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let is_json = is_json(path);
        let slots = if is_json {
            json::slots(text, start)?
        } else {
            ensure!(
                text.contains('\n') || !text.contains('\r'),
                "lines end in a bare carriage return; save the file with LF or CRLF"
            );
            marked::slots(text, start, &[])
        };
        let document = Self::from_slots(text, slots, is_json);
        limits::check(&document.program.text)?;
        Ok(document)
    }

    fn from_slots(text: &'a str, mut slots: Vec<Slot>, is_json: bool) -> Self {
        let mut program = Program::default();
        program.text.reserve(slots.iter().map(|it| it.span.len() + 1).sum());
        let mut restarts = 0;
        for slot in &mut slots {
            let code = slot.read(text);
            let session = restarts;
            if slot.number.is_some() {
                static RESTARTS: LazyLock<AhoCorasick> = LazyLock::new(|| {
                    AhoCorasick::new(["restartPython", "%restart_python", "%pip"])
                        .expect("the words are few")
                });
                restarts += usize::from(RESTARTS.is_match(&*code));
                program.is_notebook = true;
                program.runs.extend(run_targets(&code));
            }
            if slot.role == Role::Opaque {
                // Prose and other languages reach a Python variable only as `$name` or `{name}`.
                let first =
                    code.split_whitespace().next().unwrap_or_default().trim_start_matches('%');
                let is_foreign =
                    matches!(first, "md" | "md-sandbox" | "sql" | "scala" | "r" | "sh" | "fs");
                let reached = code.split(['$', '{']).skip(1).filter_map(|it| words(it).next());
                let own = words(if is_foreign { "" } else { &code });
                Arc::make_mut(&mut program.opaque).extend(reached.chain(own).map(String::from));
                continue;
            }
            if !program.cells.is_empty() {
                program.text.push('\n');
            }
            let range = TextRange::at(TextSize::of(&program.text), TextSize::of(&*code));
            program.text.push_str(&code);
            program.cells.push(Cell {
                range,
                number: slot.number,
                is_parameters: slot.role == Role::Parameters,
                session,
                lines_above: slot.lines_above,
                margin: slot.encoding.margin(),
                counts_file_lines: !is_json,
            });
        }
        program.line_length = lines::observed_limit(&program.text);
        Self { text, slots, is_json, program }
    }

    /// Makes a notebook parse: joins cells that a marker split inside a statement, and leaves out
    /// those that are still broken.
    pub fn set_aside_broken_cells(self) -> (Self, Vec<BrokenCell>) {
        let mut document = self;
        if !document.is_json {
            let (text, start) = (document.text, document.text.len() - document.body().len());
            let slots = marked::slots(text, start, &marked::statement_spans(text));
            document = Self::from_slots(text, slots, false);
        }
        let mut broken = Vec::new();
        for slot in document.slots.iter_mut().filter(|slot| slot.role != Role::Opaque) {
            if let Some(cause) = program::cell_error(&slot.read(document.text)) {
                slot.role = Role::Opaque;
                broken.push(BrokenCell { number: slot.number.unwrap_or(1), cause });
            }
        }
        (Self::from_slots(document.text, document.slots, document.is_json), broken)
    }

    fn body(&self) -> &'a str {
        self.text.trim_start_matches('\u{feff}')
    }

    /// The file with `fixed` in place of its program. Unchanged lines keep their bytes.
    pub fn render(&self, fixed: &Program) -> String {
        let live = self.slots.iter().filter(|slot| slot.role != Role::Opaque);
        let mut file = String::with_capacity(self.text.len() + fixed.text.len() / 8);
        let mut copied = 0;
        for (slot, (old, new)) in live.zip(self.program.cells.iter().zip(&fixed.cells)) {
            let (old, new) = (&self.program.text[old.range], &fixed.text[new.range]);
            if old != new {
                file.push_str(&self.text[copied..slot.span.start]);
                file.push_str(&slot.encoding.rewrite(&self.text[slot.span.clone()], old, new));
                copied = slot.span.end;
            }
        }
        file + &self.text[copied..]
    }
}

impl Slot {
    /// Decodes the cell, and settles its role from a magic on its first line.
    fn read<'t>(&mut self, text: &'t str) -> std::borrow::Cow<'t, str> {
        let raw = &text[self.span.clone()];
        let code = self.encoding.decode(raw);
        let first = code.split_whitespace().next().unwrap_or_default();
        if self.number.is_none() || self.role == Role::Opaque || !first.starts_with('%') {
            return code;
        }
        let header = code.split_inclusive('\n').position(|line| !line.trim().is_empty());
        let header = header.unwrap_or(0) + 1;
        let is_alone = code.lines().nth(header - 1).is_some_and(|line| line.trim() == first);
        match first {
            "%python" | "%py" if !is_alone => self.role = Role::Opaque,
            "%python" | "%py" | "%%pyspark" | "%%time" | "%%capture" => {
                self.span.start += self.encoding.offset_of_line(raw, header);
                self.lines_above += header;
                return self.read(text);
            }
            "%sql" | "%scala" | "%r" | "%sh" | "%fs" | "%md" | "%md-sandbox" | "%run" => {
                self.role = Role::Opaque;
            }
            _ if first.starts_with("%%") || self.encoding.margin() > 0 => self.role = Role::Opaque,
            _ => {}
        }
        code
    }
}

/// The notebooks that `%run` lines name. The path may be quoted, or stand on the next line.
fn run_targets(code: &str) -> impl Iterator<Item = String> {
    let starts =
        memchr::memchr_iter(b'%', code.as_bytes()).filter(|at| code[*at..].starts_with("%run"));
    starts.filter_map(|at| {
        let before = code[..at].rsplit('\n').next()?;
        let after = &code[at + "%run".len()..];
        if !before.trim().is_empty() || !after.starts_with(char::is_whitespace) {
            return None;
        }
        let mut rest = after.trim_start();
        while rest.starts_with('-') {
            rest = rest.split_once(char::is_whitespace)?.1.trim_start();
        }
        let target = match rest.chars().next()? {
            quote @ ('"' | '\'') => rest[1..].split(quote).next()?,
            _ => rest.lines().next()?.split(['$', '{']).next()?.trim(),
        };
        Some(target.to_string())
    })
}
