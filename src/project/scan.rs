//! What a file imports, runs and patches. Every file of a project is scanned, most of them without
//! Spark in them, so this reads text and never parses. It errs towards seeing a link.

use std::cell::LazyCell;
use std::path::Path;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use itertools::Itertools;
use memchr::memmem;
use ruff_python_stdlib::sys::is_known_standard_library;

use crate::source::{Document, is_json, is_other_language, is_word, may_pin, words};
use crate::spark::{IMITATIONS, Kind, MISSING_COLUMN_ERRORS, frame, is_pyspark, member};

const SCHEMA: &str = "StructType(";
const ALIASED: &str = "functions as ";

/// What a test asks of a mock that stands for a frame.
const MOCK_CHECKS: &[&str] = &[".assert_called", ".assert_any_call", ".call_args", ".call_count"];

/// Calls that run a module which is named in a string.
const LOADERS: &[&str] = &["import_module(", "__import__(", "run_path(", "run_module(", "exec("];

static MARKERS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let others = [
        "pyspark",
        ALIASED,
        "VirtualenvOperator",
        "ExternalPythonOperator",
        "sys.path",
        SCHEMA,
        "import",
        "del ",
    ];
    let setters = ["patch", "setattr(", "delattr(", "setitem(", "__dict__[", "__dict__.update("];
    let mut builder = AhoCorasick::builder();
    builder.match_kind(MatchKind::LeftmostFirst);
    let wrapper = format!("def {}(self", frame::WITH_COLUMN.name());
    let signs = [&[&*wrapper][..], MOCK_CHECKS, IMITATIONS, MISSING_COLUMN_ERRORS].concat();
    // The first match wins, and `import` is the start of a loader's name.
    let markers = LOADERS.iter().copied().chain(others).chain(setters).chain(signs);
    builder.build(markers).expect("the words are few")
});

/// Stands for the name in `setattr(module, name, value)`.
pub const ANY_NAME: &str = "*";

#[derive(Clone)]
pub enum Import {
    Names(Vec<String>),
    /// The module itself, under this name.
    Module(String),
}

/// What the graph needs to know of one file.
#[derive(Default)]
pub struct Scan {
    pub runs: Vec<String>,
    /// Each module as it is written, and what is taken from it; `None` for `*`.
    pub imports: Vec<(String, Option<Import>)>,
    /// The attributes that it assigns, deletes or patches, on anything but `self`.
    pub sets: Vec<String>,
    /// It changes where Python looks for modules.
    pub alters_path: bool,
    pub has_schema: bool,
    /// It has a wrapper class or a mock of a frame, or imports another library's copy of the API.
    pub imitates: bool,
    /// It handles or expects the error of a missing column.
    pub catches: bool,
    /// It may run a module without an import statement.
    pub loads: bool,
    /// What it calls the functions module.
    pub alias: Option<String>,
    /// It may name the Spark that it runs on.
    pub pins: bool,
    /// It may hand functions to Airflow, to be run without their module.
    pub ships: bool,

    pub mentions_spark: bool,
}

/// Whether a module of that name is in the project.
type IsOurs<'a> = &'a dyn Fn(&str) -> bool;

impl Scan {
    pub fn of(path: &Path, text: String, is_ours: IsOurs) -> Self {
        let has = |word: &str| memmem::find(text.as_bytes(), word.as_bytes()).is_some();

        let pins = may_pin(&text);
        let may_link =
            || ["%run", "\"run ", "runNote(", "magic(", "exec("].iter().any(|it| has(it));
        let is_idle = is_json(path) && !may_link() && !has(SCHEMA) && !may_import(&text, is_ours);
        if is_idle {
            return Self { mentions_spark: has("pyspark"), pins, ..Self::default() };
        }
        let (mut code, runs) = decoded(path, text);
        join_lines(&mut code);
        let code = code.trim_start_matches('\u{feff}');
        let (mut scan, mut sets) = (Self { runs, pins, ..Self::default() }, Vec::new());
        let lookups = ["sys.modules", "import_module", "__import__"];
        let is_dynamic = LazyCell::new(|| lookups.iter().any(|it| code.contains(it)));
        for marker in MARKERS.find_iter(code) {
            let (before, rest) = code.split_at(marker.start());
            match &code[marker.range()] {
                "pyspark" => scan.mentions_spark = true,
                "VirtualenvOperator" | "ExternalPythonOperator" => scan.ships = true,
                "sys.path" => scan.alters_path = true,
                ALIASED
                    if before.rsplit('\n').next().is_some_and(|it| it.contains("pyspark.sql")) =>
                {
                    scan.alias = words(&code[marker.end()..]).next().map(String::from);
                }
                ALIASED => {}
                SCHEMA => scan.has_schema = true,
                "import" => scan.imports.extend(imported(before, &code[marker.end()..], is_ours)),
                "del " => sets.extend(attributes(rest.lines().next().unwrap_or_default())),
                loader if LOADERS.contains(&loader) => scan.loads = true,
                wrapper if wrapper.starts_with("def ") => scan.imitates = true,
                check if MOCK_CHECKS.contains(&check) => {
                    let method =
                        before.rsplit(|letter| !is_word(letter)).next().unwrap_or_default();
                    let is_step = member(Kind::DataFrame, method)
                        .is_some_and(|it| it.result == Kind::DataFrame);
                    scan.imitates |=
                        is_step && before[..before.len() - method.len()].ends_with('.');
                }
                package if IMITATIONS.contains(&package) => {
                    scan.imitates |= matches!(opening(before), Some("from" | "import"));
                }
                error if MISSING_COLUMN_ERRORS.contains(&error) => {
                    scan.catches |= opening(before) != Some("raise");
                }
                other => sets.extend(patched(rest, other == "patch", *is_dynamic)),
            }
        }
        sets.extend(assigned(code));
        Self { sets: sets.into_iter().unique().map(String::from).collect(), ..scan }
    }
}

/// The first word of the line in which `before` ends.
fn opening(before: &str) -> Option<&str> {
    words(before.rsplit('\n').next()?).next()
}

/// Whether a notebook needs decoding, which its outputs make slow: an import spans lines or is ours.
fn may_import(json: &str, is_ours: IsOurs) -> bool {
    memmem::find_iter(json.as_bytes(), "import").any(|at| {
        let start = json[..at].rfind(['"', '\\']).unwrap_or(0);
        let end = json[at..].find(['"', '\\']).map_or(json.len(), |it| at + it);
        let is_whole = !json[at..end].contains('(')
            && [r"\n", r"\r", "\""].iter().any(|it| json[end..].starts_with(it));
        // An indented import may be the second half of a `from`.
        let is_second = ["  ", "\" ", r"\t", r"\n "].iter().any(|it| json[..at].ends_with(it));
        !is_whole || is_second || words(&json[start..end]).any(is_ours)
    })
}

/// A file's code with the words of its other cells, and its `%run` targets.
pub fn decoded(path: &Path, text: String) -> (String, Vec<String>) {
    // Unless a cell starts with such a magic, a text file's code is there to be read as it is.
    let is_magic = |at: usize| ["%run", "%py", "%%"].iter().any(|it| text[at..].starts_with(it));
    let has_magic = memchr::memchr_iter(b'%', text.as_bytes()).any(is_magic)
        || memmem::find(text.as_bytes(), b"magic(").is_some();
    if !is_json(path) && !is_other_language(path) && !has_magic {
        return (text, Vec::new());
    }
    match Document::open(path, &text) {
        Ok(Document { program, .. }) => {
            (program.text + "\n" + &program.opaque.iter().join(" "), program.runs)
        }
        Err(_) => (text, Vec::new()),
    }
}

/// Blanks each backslash that continues a line, with its line break.
fn join_lines(code: &mut String) {
    let backslashes = memchr::memchr_iter(b'\\', code.as_bytes()).collect_vec();
    for at in backslashes {
        if let Some(end) = ["\\\n", "\\\r\n"].iter().find(|it| code[at..].starts_with(**it)) {
            code.replace_range(at..at + end.len(), &"   "[..end.len()]);
        }
    }
}

/// What may be of the project's own modules, in the text on each side of the word `import`.
fn imported(before: &str, rest: &str, is_ours: IsOurs) -> Vec<(String, Option<Import>)> {
    fn last(path: &str) -> &str {
        path.rsplit('.').next().unwrap_or(path)
    }
    let head = before.rsplit(['\n', ';', ':']).next().unwrap_or_default().trim();
    let from = head.strip_prefix("from ").map(str::trim);
    let is_standard = |module: &str| is_known_standard_library(12, module) && !is_ours(module);
    let is_library = from.is_some_and(|module| is_pyspark(module) || is_standard(module));
    if is_library || (from.is_none() && !head.is_empty()) || !rest.starts_with([' ', '(', '*']) {
        return Vec::new();
    }
    let (rest, is_bracketed) =
        rest.trim_start().strip_prefix('(').map_or((rest, false), |it| (it, true));
    let lines = rest.lines().map(|it| it.split('#').next().unwrap_or_default());
    let list = lines.take_while_inclusive(|it| is_bracketed && !it.contains(')'));
    let items = list
        .flat_map(|it| it.split([')', ';']).next().unwrap_or_default().split(','))
        .collect_vec();
    let is_star = rest.trim_start().starts_with('*');
    let names = || Import::Names(items.iter().flat_map(|it| words(it)).map(String::from).collect());
    let may_be_ours = |module: &&str| module.starts_with('.') || is_ours(last(module));
    let whole = from.filter(may_be_ours).map(|module| (module.to_string(), (!is_star).then(names)));
    let modules = items.iter().filter_map(|item| {
        let mut parts = item.split_whitespace();
        let module = parts.next().filter(|module| is_ours(last(module)))?;
        let dot = if from.is_some_and(|package| !package.ends_with('.')) { "." } else { "" };
        let alias = parts.nth(1).unwrap_or(last(module)).to_string();
        Some(([from.unwrap_or_default(), dot, module].concat(), Some(Import::Module(alias))))
    });
    whole.into_iter().chain(modules).collect()
}

/// The attributes that stand before an `=`, back to the start of its statement or argument.
fn assigned(code: &str) -> impl Iterator<Item = &str> {
    let bytes = code.as_bytes();
    let equals = memchr::memchr_iter(b'=', bytes).filter(|at| bytes.get(at + 1) != Some(&b'='));
    let targets = equals.filter_map(|at| {
        let is_inside = |byte: &&u8| !matches!(byte, b'\n' | b'=' | b'(' | b'"' | b'\'' | b'#');
        let own = bytes[..at].iter().rev().take_while(is_inside);
        let (length, has_dot) =
            own.fold((0, false), |(n, dot), byte| (n + 1, dot | (*byte == b'.')));
        has_dot.then(|| &code[at - length..at])
    });
    targets.filter(|target| !target.ends_with(['!', '<', '>'])).flat_map(attributes)
}

/// The last name of each dotted path, unless it belongs to `self`.
fn attributes(code: &str) -> impl Iterator<Item = &str> {
    let paths = code.split(|letter| !is_word(letter) && letter != '.');
    let paths = paths.filter_map(|path| path.rsplit_once('.'));
    paths.filter(|(owner, _)| *owner != "self").map(|(_, name)| name)
}

/// The names that the call at the start of `code` may set: the words of its first strings, and its
/// keywords. `is_dynamic` says that the file looks modules up by name.
fn patched(code: &str, is_patch: bool, is_dynamic: bool) -> Vec<&str> {
    let Some(open) = code
        .find(|letter| !is_word(letter) && letter != '.')
        .filter(|at| code[*at..].starts_with(['(', '[']))
    else {
        return Vec::new();
    };
    let mut depth = 0;
    let close = code[open..].char_indices().take(1000).find(|(_, letter)| {
        depth += i32::from(matches!(letter, '(' | '[')) - i32::from(matches!(letter, ')' | ']'));
        depth == 0
    });
    let arguments = close.map_or(code[open + 1..].lines().next().unwrap_or_default(), |(at, _)| {
        &code[open + 1..open + at]
    });
    let strings = arguments.split(['"', '\'']).skip(1).step_by(2).take(2);
    let quoted = strings.filter_map(|path| words(path).last());
    let keywords = arguments.split('=').rev().skip(1).filter_map(|before| words(before).last());
    let mut names = quoted.collect_vec();
    // What a plain name holds was passed or assigned to it, and is judged there.
    let is_plain = arguments.split(',').next().is_some_and(|it| it.trim().chars().all(is_word));
    let is_own = code[..open].contains("__dict__") || is_plain && !is_dynamic;
    let is_built = is_patch
        && arguments
            .split(',')
            .take(2)
            .any(|it| it.contains(['+', '%']) || it.trim_end().ends_with("}\""));
    names.extend((names.is_empty() && !is_patch && !is_own || is_built).then_some(ANY_NAME));
    names.extend(keywords);
    names
}
