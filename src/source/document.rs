//! From a file's cells to one program, and back.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use itertools::{Itertools, izip};
use ruff_text_size::{TextRange, TextSize};

use super::magics::{self, Reading};
use super::{
    Cell, Charset, Format, Outline, Pin, Program, Role, Session, Slot, is_json, is_word, json,
    limits, lines, marked, pins, program, runs, words,
};

/// What makes a SQL cell a string. The space lets the SQL end in a quote.
const SQL_QUOTES: [&str; 2] = ["r\"\"\"", " \"\"\""];

pub struct Document<'a> {
    path: &'a Path,
    text: &'a str,
    outline: Outline,
    /// Where each cell of the program is in the file.
    places: Vec<Slot>,
    has_deferred_restart: bool,
    reads_sql: bool,
    pub program: Program,
    pub unread: Vec<Unread>,
}

/// A cell that may be Python, and is left out of the program.
#[derive(Debug)]
pub struct Unread {
    pub number: usize,
    /// Follows "the cell, which".
    pub cause: String,
    pub code: String,
}

impl Unread {
    const BROKEN: &str = "does not parse";

    pub fn is_broken(&self) -> bool {
        self.cause.starts_with(Self::BROKEN)
    }
}

impl<'a> Document<'a> {
    pub fn open(path: &'a Path, text: &'a str) -> Result<Self> {
        let outline = if is_json(path) {
            json::outline(text, start(text))?
        } else {
            ensure!(
                text.contains('\n') || !text.contains('\r'),
                "lines end in a bare carriage return; save the file with LF or CRLF"
            );
            marked::outline(path, text, start(text), false)
        };
        let document = Self::new(path, text, outline, false);
        limits::check(&document.program.text)?;
        Ok(document)
    }

    /// The same, with its SQL cells in the program.
    pub fn with_sql(self) -> Self {
        Self::new(self.path, self.text, self.outline, true)
    }

    fn new(path: &'a Path, text: &'a str, mut outline: Outline, reads_sql: bool) -> Self {
        let (format, slots) = (outline.format, std::mem::take(&mut outline.slots));
        let decoded =
            slots.iter().map(|it| it.encoding.decode(&text[it.span.clone()])).collect_vec();
        let has_spark = decoded.iter().any(|(code, _)| code.contains("%%spark"));
        let spark = has_spark.then(|| magics::spark_interpreter(text, format)).flatten();
        let readings = slots.iter().zip(&decoded);
        let readings = readings.map(|(slot, (code, _))| magics::read(slot, code, format, spark));
        let readings = readings.collect_vec();
        // Of several interpreters, a named one is Spark's, unless it is Zeppelin's plain Python.
        let read = readings.iter().filter(|it| it.role.is_read()).map(|it| it.interpreter);
        let main = read.min_by_key(|name| (name.contains("python"), name.is_empty()));
        let is_main =
            |name: &str| Some(name) == main || format == Format::Zeppelin && name.is_empty();

        let program = Program {
            text: String::with_capacity(decoded.iter().map(|(code, _)| code.len() + 1).sum()),
            is_notebook: format != Format::Script,
            is_unicode: Charset::of(text.as_bytes()).is_ok_and(Charset::is_utf8),
            ..Program::default()
        };
        let mut this = Self {
            path,
            text,
            outline,
            places: Vec::new(),
            has_deferred_restart: false,
            reads_sql,
            program,
            unread: Vec::new(),
        };
        let mut session = Session::default();
        for (slot, (code, is_exact), mut reading) in izip!(&slots, &decoded, readings) {
            if reading.role.is_read() && !is_exact {
                reading.role = Role::unread("has half of a surrogate pair");
            } else if reading.role.is_read() && !is_main(reading.interpreter) {
                reading.role = Role::unread("runs in another interpreter than the Spark cells");
            }
            this.add(slot, code, reading, &mut session);
        }
        this.program.line_length = lines::observed_limit(&this.program.text);
        this.outline.slots = slots;
        this
    }

    /// Takes in one cell. `session` is the one that the cells above it leave.
    fn add(&mut self, slot: &Slot, code: &str, reading: Reading, session: &mut Session) {
        // Elsewhere, a magic in a comment has been switched off.
        let saves_comments = matches!(self.outline.format, Format::Script | Format::Jupytext);
        let mut commented =
            if slot.is_text() { magics::commented_magics(code) } else { Vec::new() };
        commented.retain(|it| saves_comments || code.contains(&format!("# MAGIC {it}")));
        let (head, body) = code.split_at(reading.head);
        let program = &mut self.program;
        program.has_commented_magics |= !commented.is_empty();

        let reached = match reading.role {
            Role::Foreign => reached_from_foreign(code),
            Role::Opaque(_) => vec![code],
            _ => [&[arguments(head)], &commented[..]].concat(),
        };
        let reached = reached.into_iter().filter(|it| !it.starts_with("%matplotlib"));
        Arc::make_mut(&mut program.opaque).extend(reached.flat_map(words).map(String::from));

        let runs_before = program.runs.len();
        program.runs.extend([code].iter().chain(&commented).flat_map(|it| runs::targets(it)));
        let has_run = usize::from(program.runs.len() > runs_before);
        let is_cell =
            slot.number.is_some() || !commented.is_empty() || code.contains("get_ipython");
        let restarts = if is_cell { magics::restarts_in(code) } else { 0 };
        if is_cell || code.starts_with('#') {
            self.outline.pins.extend(pins::pins(code));
        }
        // A restart inside a function may be called from any later cell.
        session.restarts += usize::from(self.has_deferred_restart);
        self.has_deferred_restart |= restarts > 0 && code.contains("def ");

        session.runs += has_run;
        let is_sql = self.reads_sql
            && reading.role == Role::Foreign
            && !code.contains(SQL_QUOTES[1].trim())
            && magics::is_spark_sql(code, self.outline.format, self.text);
        let quoted = is_sql.then(|| [SQL_QUOTES[0], code, SQL_QUOTES[1]].concat());
        let body = quoted.as_deref().unwrap_or(body);
        match reading.role {
            _ if is_sql || reading.role.is_read() => {
                let lines = head.matches('\n').count();
                let mut place = Slot { lines_above: slot.lines_above + lines, ..slot.clone() };
                if !head.is_empty() {
                    let raw = &self.text[slot.span.clone()];
                    place.span.start += slot.encoding.offset_of_line(raw, head.lines().count());
                }
                if !program.cells.is_empty() {
                    program.text.push('\n');
                }
                program.cells.push(Cell {
                    range: TextRange::at(TextSize::of(&program.text), TextSize::of(body)),
                    number: slot.number,
                    is_parameters: reading.role == Role::Parameters,
                    is_sql,
                    session: Session { exported_to: magics::exported_to(code), ..*session },
                    restarts: restarts > 0,
                    lines_above: place.lines_above,
                    margin: slot.encoding.margin(),
                    counts_file_lines: slot.is_text(),
                });
                program.text.push_str(body);
                self.places.push(place);
            }
            Role::Opaque(Some(cause)) => {
                let number = slot.number.unwrap_or(1);
                self.unread.push(Unread { number, cause, code: code.to_string() });
            }
            _ => {}
        }
        // Apart from `%reset`, a restart may wait for the end of its cell, and clear what follows it there too.
        session.restarts +=
            restarts + usize::from(restarts > 0 && restarts > code.matches("%reset").count());
        session.runs += has_run;
    }

    pub fn pins(&self) -> &[Pin] {
        &self.outline.pins
    }

    /// Tries to make a file parse. A script may be a notebook's export, with its `!pip` lines. In a
    /// notebook, it joins cells that a marker split inside a statement, and leaves out those still broken.
    pub fn mended(mut self) -> Self {
        if !self.program.is_notebook {
            self.program.is_notebook = program::cell_error(&self.program.text).is_none();
            self.outline.pins.extend(pins::pins(&self.program.text));
            return self;
        }
        if !is_json(self.path) {
            let outline = marked::outline(self.path, self.text, start(self.text), true);
            self = Self::new(self.path, self.text, outline, self.reads_sql);
        }
        let Self { outline, program, .. } = &mut self;
        for cell in &program.cells {
            if let Some(cause) = program::cell_error(&program.text[cell.range])
                && let Some(slot) = outline.slots.iter_mut().find(|it| it.number == cell.number)
            {
                slot.role = Role::unread(format!("{}: {cause}", Unread::BROKEN));
            }
        }
        Self::new(self.path, self.text, self.outline, self.reads_sql)
    }

    /// The file with `fixed` in place of its program. Unchanged lines keep their bytes.
    pub fn render(&self, fixed: &Program) -> String {
        let mut file = String::with_capacity(self.text.len() + fixed.text.len() / 8);
        let mut copied = 0;
        for (slot, old, new) in izip!(&self.places, &self.program.cells, &fixed.cells) {
            let [old, new] = [(&self.program, old), (fixed, new)].map(|(program, cell)| {
                let text = &program.text[cell.range];
                let inner = || text.strip_prefix(SQL_QUOTES[0])?.strip_suffix(SQL_QUOTES[1]);
                inner().filter(|_| cell.is_sql).unwrap_or(text)
            });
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
    fn is_text(&self) -> bool {
        !matches!(self.encoding, super::Encoding::Json { .. })
    }
}

fn start(text: &str) -> usize {
    text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len()
}

/// What follows a cell magic on its line, such as the variable of `%%capture out`.
fn arguments(code: &str) -> &str {
    let line = code.lines().find(|line| line.trim_start_matches(['#', ' ']).starts_with("%%"));
    line.and_then(|it| it.trim_start_matches(['#', ' ']).split_once(' ')).map_or("", |(_, it)| it)
}

fn reached_from_foreign(code: &str) -> Vec<&str> {
    let braced = code.split(['$', '{']).skip(1).filter_map(|it| words(it).next());
    let bound = code.split(" :").skip(1).filter_map(|it| it.split(|c| !is_word(c)).next());
    braced.chain(bound).chain([arguments(code)]).collect()
}
