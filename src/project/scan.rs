//! What a file imports, runs and patches. Every file of a project is scanned, most of them without
//! Spark in them, so this reads text and never parses. It errs towards seeing a link.

use std::path::Path;

use itertools::Itertools;
use memchr::memmem;

use crate::source::{Document, is_json, is_word, words};
use crate::spark::is_pyspark;

const SCHEMA: &str = "StructType(";

/// Stands for the name in `setattr(module, name, value)`.
pub const ANY_NAME: &str = "*";

#[derive(Clone)]
pub enum Import {
    Names(Vec<String>),
    /// The module itself, under this name.
    Module(String),
}

/// What the graph needs to know of one file.
pub struct Scan {
    pub runs: Vec<String>,
    /// Each module as it is written, and what is taken from it; `None` for `*`.
    pub imports: Vec<(String, Option<Import>)>,
    /// The attributes that it assigns, deletes or patches, on anything but `self`.
    pub sets: Vec<String>,
    /// It changes where Python looks for modules.
    pub alters_path: bool,
    pub has_schema: bool,
    pub mentions_spark: bool,
}

/// Whether a module of that name is in the project.
type IsOurs<'a> = &'a dyn Fn(&str) -> bool;

impl Scan {
    pub fn of(path: &Path, text: String, is_ours: IsOurs) -> Self {
        let has = |word: &str| memmem::find(text.as_bytes(), word.as_bytes()).is_some();
        let (mentions_spark, alters_path) = (has("pyspark"), has("sys.path"));
        let is_idle = is_json(path) && !has("%run") && !has(SCHEMA) && !may_import(&text, is_ours);
        let (code, runs) = if is_idle { Default::default() } else { decoded(path, text) };
        let has_schema = memmem::find(code.as_bytes(), SCHEMA.as_bytes()).is_some();
        let mut continuations = memchr::memchr_iter(b'\\', code.as_bytes());
        let is_continued = continuations.any(|at| code[at + 1..].starts_with(['\r', '\n']));
        let joined =
            if is_continued { &code.replace("\\\r\n", " ").replace("\\\n", " ") } else { &code };
        let joined = joined.trim_start_matches('\u{feff}');
        Self {
            runs,
            imports: imports(joined, is_ours),
            sets: sets(joined),
            alters_path,
            has_schema,
            mentions_spark,
        }
    }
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
    if !is_json(path) && !memchr::memchr_iter(b'%', text.as_bytes()).any(is_magic) {
        return (text, Vec::new());
    }
    match Document::open(path, &text) {
        Ok(Document { program, .. }) => {
            (program.text + "\n" + &program.opaque.iter().join(" "), program.runs)
        }
        Err(_) => (text, Vec::new()),
    }
}

/// The imports that may be of the project's own modules.
fn imports(code: &str, is_ours: IsOurs) -> Vec<(String, Option<Import>)> {
    fn last(path: &str) -> &str {
        path.rsplit('.').next().unwrap_or(path)
    }
    let mut found = Vec::new();
    for at in memmem::find_iter(code.as_bytes(), "import") {
        let (head, rest) = (
            code[..at].rsplit(['\n', ';', ':']).next().unwrap_or_default().trim(),
            &code[at + "import".len()..],
        );
        let from = head.strip_prefix("from ").map(str::trim);
        let is_library = from.is_some_and(is_pyspark);
        if is_library || (from.is_none() && !head.is_empty()) || !rest.starts_with([' ', '(', '*'])
        {
            continue;
        }
        let (rest, is_bracketed) =
            rest.trim_start().strip_prefix('(').map_or((rest, false), |it| (it, true));
        let lines = rest.lines().map(|it| it.split('#').next().unwrap_or_default());
        let list = lines.take_while_inclusive(|it| is_bracketed && !it.contains(')'));
        let items = list.flat_map(|it| it.split([')', ';']).next().unwrap_or_default().split(','));
        let is_star = rest.trim_start().starts_with('*');
        let names = || Import::Names(items.clone().flat_map(words).map(String::from).collect());
        let may_be_ours = |module: &&str| module.starts_with('.') || is_ours(last(module));
        found.extend(
            from.filter(may_be_ours).map(|module| (module.to_string(), (!is_star).then(names))),
        );
        for item in items {
            let mut parts = item.split_whitespace();
            let Some(module) = parts.next().filter(|module| is_ours(last(module))) else {
                continue;
            };
            let dot = if from.is_some_and(|package| !package.ends_with('.')) { "." } else { "" };
            let alias = parts.nth(1).unwrap_or(last(module)).to_string();
            found.push((
                [from.unwrap_or_default(), dot, module].concat(),
                Some(Import::Module(alias)),
            ));
        }
    }
    found
}

fn sets(code: &str) -> Vec<String> {
    let mut names = Vec::new();
    // What stands before an `=`, back to the start of its statement or argument.
    let equals =
        memchr::memchr_iter(b'=', code.as_bytes()).filter(|at| !code[at + 1..].starts_with('='));
    let targets = equals.map(|at| {
        let start = code.as_bytes()[..at].iter().rposition(|byte| b"\n=(\"'#".contains(byte));
        &code[start.map_or(0, |before| before + 1)..at]
    });
    let deleted =
        memmem::find_iter(code.as_bytes(), "del ").filter_map(|at| code[at..].lines().next());
    for target in targets
        .chain(deleted)
        .filter(|target| !target.ends_with(['!', '<', '>']) && target.contains('.'))
    {
        let paths = target.split(|letter| !is_word(letter) && letter != '.');
        let attributes =
            paths.filter_map(|path| path.rsplit_once('.')).filter(|(owner, _)| *owner != "self");
        names.extend(attributes.map(|(_, name)| name));
    }
    for marker in ["patch", "setattr(", "delattr(", "setitem(", "__dict__[", "__dict__.update("] {
        for at in memmem::find_iter(code.as_bytes(), marker) {
            names.extend(patched(&code[at..], marker == "patch"));
        }
    }
    names.into_iter().unique().map(String::from).collect()
}

/// The names that the call at the start of `code` may set: the words of its first strings, and its keywords.
fn patched(code: &str, is_patch: bool) -> Vec<&str> {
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
    let is_own = code[..open].contains("__dict__") || words(arguments).next() == Some("self");
    names.extend((names.is_empty() && !is_patch && !is_own).then_some(ANY_NAME));
    names.extend(keywords);
    names
}
