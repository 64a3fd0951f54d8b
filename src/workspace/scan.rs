//! What a file imports and runs. This reads text and never parses, so it errs towards seeing a link.

use std::collections::HashMap;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use memchr::memmem;

use super::disk::read_loosely;
use crate::source::{Document, is_json, words};
use crate::spark::is_pyspark;

const SCHEMA: &str = "StructType(";

#[derive(Clone)]
pub enum Import {
    Names(Vec<String>),
    /// The module itself, under this name.
    Module(String),
}

/// What the graph needs to know of one file.
pub struct Scan {
    pub runs: Vec<String>,
    pub imports: Vec<(String, Option<Import>)>,
    pub has_schema: bool,
    pub mentions_spark: bool,
}

/// Whether a module of that name is in the project.
type IsOurs<'a> = &'a dyn Fn(&str) -> bool;

/// A project's files being scanned. Every worker that needs the result takes a share of the work.
pub struct Survey {
    /// In the order of their bytes.
    pub paths: Vec<PathBuf>,
    /// The files that each module name may mean.
    pub by_name: HashMap<String, Vec<usize>>,
    scans: Vec<OnceLock<Scan>>,
    next: AtomicUsize,
}

impl Survey {
    /// Idle workers join in at once.
    pub fn start(paths: Vec<PathBuf>) -> Arc<Self> {
        let by_name = paths.iter().map(|it| module_name(it).to_string()).zip(0..).into_group_map();
        let scans = paths.iter().map(|_| OnceLock::new()).collect();
        let survey = Arc::new(Self { paths, by_name, scans, next: AtomicUsize::new(0) });
        for _ in 1..rayon::current_num_threads() {
            let helper = Arc::clone(&survey);
            // A panic is left to the worker that needs that file's scan.
            rayon::spawn(move || drop(catch_unwind(|| helper.help())));
        }
        survey
    }

    pub fn help(&self) {
        let indexes = std::iter::repeat_with(|| self.next.fetch_add(1, Ordering::Relaxed));
        for index in indexes.take_while(|it| *it < self.paths.len()) {
            self.scan(index);
        }
    }

    pub fn scan(&self, index: usize) -> &Scan {
        self.scans[index]
            .get_or_init(|| scan(&self.paths[index], &|name| self.by_name.contains_key(name)))
    }
}

fn scan(path: &Path, is_ours: IsOurs) -> Scan {
    let text = read_loosely(path);
    let has = |word: &str| memmem::find(text.as_bytes(), word.as_bytes()).is_some();
    let mentions_spark = has("pyspark");
    let is_idle = is_json(path) && !has("%run") && !has(SCHEMA) && !may_import(&text, is_ours);
    let (code, runs) = if is_idle { Default::default() } else { decoded(path, text) };
    let has_schema = memmem::find(code.as_bytes(), SCHEMA.as_bytes()).is_some();
    let mut continuations = memchr::memchr_iter(b'\\', code.as_bytes());
    let is_continued = continuations.any(|at| code[at + 1..].starts_with(['\r', '\n']));
    let joined =
        if is_continued { &code.replace("\\\r\n", " ").replace("\\\n", " ") } else { &code };
    let joined = joined.trim_start_matches('\u{feff}');
    let imports = imports(joined, is_ours).into_iter().map(|(module, it)| (module.to_string(), it));
    Scan { runs, imports: imports.collect(), has_schema, mentions_spark }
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

/// A file's code, with the words of its other cells.
pub fn code_of(path: &Path) -> String {
    decoded(path, read_loosely(path)).0
}

/// The same, and its `%run` targets.
fn decoded(path: &Path, text: String) -> (String, Vec<String>) {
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

/// What an import or `%run` calls the file. A package and a Fabric notebook go by their folder.
pub fn module_name(path: &Path) -> &str {
    let name = |path| Path::file_name(path).and_then(|it| it.to_str()).unwrap_or_default();
    let own = [".py", ".ipynb", ".json"]
        .iter()
        .find_map(|it| name(path).strip_suffix(it))
        .unwrap_or(name(path));
    match (own, path.parent()) {
        ("__init__" | "notebook-content", Some(folder)) => {
            name(folder).trim_end_matches(".Notebook")
        }
        _ => own,
    }
}

/// The last part of the name of each of our modules that is imported, and what is taken from it; `None` for `*`.
fn imports<'c>(code: &'c str, is_ours: IsOurs) -> Vec<(&'c str, Option<Import>)> {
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
        found
            .extend(from.map(last).filter(|it| is_ours(it)).map(|it| (it, (!is_star).then(names))));
        for item in items {
            let mut parts = item.split_whitespace();
            if let Some(module) = parts.next().map(last).filter(|it| is_ours(it)) {
                found.push((
                    module,
                    Some(Import::Module(parts.nth(1).unwrap_or(module).to_string())),
                ));
            }
        }
    }
    found
}
