//! Which files share names: through `%run`, star imports and imports.
//!
//! This reads text and never parses, so it errs towards seeing a link.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Entry;
use super::disk::{normalised, read, relative};
use super::walk::walk;
use crate::settings::{Neighbours, ProjectFacts, is_test};
use crate::source::{Document, words};
use crate::spark::is_pyspark;

pub struct Project {
    pub root: PathBuf,
    depth: Option<usize>,
    graph: OnceLock<Graph>,
}

#[derive(Default)]
struct Graph {
    files: Vec<File>,
    by_path: FxHashMap<PathBuf, usize>,
    by_name: HashMap<String, Vec<usize>>,
    with_schemas: Vec<usize>,
    first_spark_file: Option<usize>,
}

#[derive(Default)]
struct File {
    path: PathBuf,
    /// The files whose names land in this one's namespace, and the reverse.
    includes: Vec<usize>,
    included_by: Vec<usize>,
    /// The files that import this one, and what they take.
    importers: Vec<(usize, Import)>,
    missing: Option<String>,
    code: OnceLock<(String, FxHashSet<String>)>,
}

#[derive(Clone)]
enum Import {
    Names(Vec<String>),
    /// The module itself, under this name.
    Module(String),
}

impl Project {
    pub fn new(root: &Path, depth: Option<usize>) -> Self {
        Self { root: root.to_path_buf(), depth, graph: OnceLock::new() }
    }

    fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| {
            Graph::of(walk(&self.root, self.depth).into_iter().flatten().sorted().collect())
        })
    }
}

impl Graph {
    fn of(paths: Vec<PathBuf>) -> Self {
        let by_name = paths
            .iter()
            .enumerate()
            .map(|(index, path)| (module_name(path).to_string(), index))
            .into_group_map();
        let by_path: FxHashMap<_, _> = paths.iter().cloned().zip(0..).collect();
        let mut files =
            paths.iter().map(|path| File { path: path.clone(), ..File::default() }).collect_vec();
        let (mut with_schemas, mut first_spark_file) = (Vec::new(), None);
        let named = |name: &str| by_name.get(name).cloned().unwrap_or_default();
        for (index, Scan { runs, imports, has_schema, mentions_spark }) in
            scan_all(&paths).into_iter().enumerate()
        {
            let (path, mut included) = (&paths[index], Vec::new());
            with_schemas.extend(has_schema.then_some(index));
            first_spark_file = first_spark_file.or(mentions_spark.then_some(index));
            for run in runs {
                // A workspace path cannot be followed, so any notebook of that name may be meant.
                let beside = normalised(&path.with_file_name(&run));
                let exact = ["", ".py", ".ipynb"]
                    .iter()
                    .find_map(|it| by_path.get(Path::new(&format!("{}{it}", beside.display()))));
                let targets =
                    exact.map_or_else(|| named(module_name(Path::new(&run))), |it| vec![*it]);
                if targets.is_empty() {
                    files[index].missing.get_or_insert(run);
                }
                included.extend(targets);
            }
            for (module, import) in imports {
                for target in named(&module).into_iter().filter(|it| *it != index) {
                    match &import {
                        Some(import) => files[target].importers.push((index, import.clone())),
                        None => included.push(target),
                    }
                }
            }
            included.iter().for_each(|&target| files[target].included_by.push(index));
            files[index].includes = included;
        }
        Self { files, by_path, by_name, with_schemas, first_spark_file }
    }

    fn reachable(&self, from: Vec<usize>, edges: fn(&File) -> &Vec<usize>) -> Vec<usize> {
        let mut seen: FxHashSet<_> = from.iter().copied().collect();
        let (mut found, mut next) = (from, 0);
        while let Some(&file) = found.get(next) {
            found.extend(edges(&self.files[file]).iter().filter(|it| seen.insert(**it)));
            next += 1;
        }
        found
    }
}

impl File {
    fn code(&self) -> &(String, FxHashSet<String>) {
        self.code.get_or_init(|| {
            let (code, _) = code_of(&self.path);
            let words = words(&code).map(String::from).collect();
            (code, words)
        })
    }
}

/// What the graph needs to know of one file.
struct Scan {
    runs: Vec<String>,
    imports: Vec<(String, Option<Import>)>,
    has_schema: bool,
    mentions_spark: bool,
}

/// The workers wait for the graph, so it is read on threads of its own.
fn scan_all(paths: &[PathBuf]) -> Vec<Scan> {
    let scan = |path: &PathBuf| {
        let (code, runs) = code_of(path);
        let has = |word: &str| memchr::memmem::find(code.as_bytes(), word.as_bytes()).is_some();
        let joined = if has("\\\n") { &code.replace("\\\n", " ") } else { &code };
        let imports =
            imports(joined).into_iter().map(|(module, it)| (module.to_string(), it)).collect();
        Scan { runs, imports, has_schema: has("StructType("), mentions_spark: has("pyspark") }
    };
    let share = paths.len().div_ceil(rayon::current_num_threads()).max(16);
    std::thread::scope(|scope| {
        let threads = paths
            .chunks(share)
            .map(|chunk| scope.spawn(|| chunk.iter().map(scan).collect_vec()))
            .collect_vec();
        threads
            .into_iter()
            .flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}

/// A file's code with the words of its other cells, and its `%run` targets.
fn code_of(path: &Path) -> (String, Vec<String>) {
    let text = read(path).unwrap_or_default();
    if path.extension().is_some_and(|it| it == "py") && !text.contains('%') {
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
fn module_name(path: &Path) -> &str {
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

/// The last part of each imported module's name, and what is taken from it; `None` for `*`.
fn imports(code: &str) -> Vec<(&str, Option<Import>)> {
    fn last(path: &str) -> &str {
        path.rsplit('.').next().unwrap_or(path)
    }
    let mut found = Vec::new();
    for at in memchr::memmem::find_iter(code.as_bytes(), "import") {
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
        found.extend(from.map(|it| (last(it), (!is_star).then(names))));
        for item in items {
            let mut parts = item.split_whitespace();
            if let Some(module) = parts.next().map(last) {
                found.push((
                    module,
                    Some(Import::Module(parts.nth(1).unwrap_or(module).to_string())),
                ));
            }
        }
    }
    found
}

/// One file's view of its project.
pub struct Linked<'l> {
    entry: &'l Entry,
    /// Names that this run has already given to its relatives.
    taken: &'l [String],
    /// A notebook outside any project can still `%run` those around it.
    nearby: OnceCell<Option<Project>>,
    relatives: OnceCell<Vec<usize>>,
}

impl<'l> Linked<'l> {
    pub fn new(entry: &'l Entry, taken: &'l [String]) -> Self {
        Self { entry, taken, nearby: OnceCell::new(), relatives: OnceCell::new() }
    }

    fn own(&self) -> Option<(&Graph, usize)> {
        let project = self.entry.folder.project.as_deref().or_else(|| {
            let path = &self.entry.path;
            let is_notebook =
                || Document::open(path, &read(path).ok()?).ok().map(|it| it.program.is_notebook);
            self.nearby
                .get_or_init(|| {
                    is_notebook()?.then(|| Project::new(path.parent().unwrap_or(path), Some(2)))
                })
                .as_ref()
        });
        let graph = project?.graph();
        Some((graph, *graph.by_path.get(&self.entry.path)?))
    }

    /// The other files that run in one namespace with this one.
    fn relatives(&self) -> impl Iterator<Item = &File> {
        self.own().into_iter().flat_map(|(graph, own)| {
            let relatives = self.relatives.get_or_init(|| {
                let callers = graph.reachable(vec![own], |it| &it.included_by);
                graph.reachable(callers, |it| &it.includes).split_off(1)
            });
            relatives.iter().map(|&it| &graph.files[it])
        })
    }

    pub fn is_related_to(&self, path: &Path) -> bool {
        self.relatives().any(|it| it.path == path)
    }
}

impl Neighbours for Linked<'_> {
    fn project(&self) -> Option<ProjectFacts> {
        let (root, (graph, own)) = (&self.entry.folder.project.as_ref()?.root, self.own()?);
        let inside = |file: &File| relative(root, &file.path);
        let is_test = |file: &File| is_test(file.path.strip_prefix(root).unwrap_or(&file.path));
        let name = module_name(&self.entry.path);
        let names = [format!("test_{name}"), format!("{name}_test")];
        let mut schemas = graph
            .with_schemas
            .iter()
            .map(|it| &graph.files[*it])
            .filter(|it| it.path != self.entry.path && !is_test(it));
        let has_readme = || {
            std::fs::read_dir(root)
                .into_iter()
                .flatten()
                .flatten()
                .any(|it| it.file_name().to_string_lossy().to_lowercase().starts_with("readme"))
        };
        Some(ProjectFacts {
            other_schema_module: schemas.next().map(inside),
            is_tested: graph.files[own].importers.iter().any(|(it, _)| is_test(&graph.files[*it]))
                || names.iter().any(|it| graph.by_name.contains_key(it)),
            lacks_readme: graph.first_spark_file == Some(own) && !has_readme(),
        })
    }

    fn is_linked(&self) -> bool {
        self.relatives().next().is_some()
    }

    fn mentions(&self, name: &str) -> bool {
        self.taken.iter().any(|it| it == name)
            || self.relatives().any(|it| it.code().1.contains(name))
    }

    fn rebinds(&self, name: &str) -> bool {
        let binds = |line: &str| {
            let is_import = line.contains("import ");
            words(line).any(|it| it == name)
                && if is_import {
                    !line.contains("pyspark")
                } else {
                    !line.contains(&format!("{name}."))
                }
        };
        self.relatives().any(|it| {
            it.code().0.lines().filter_map(|it| it.split(['#', '"', '\'']).next()).any(binds)
        })
    }

    fn relies_on(&self, name: &str) -> bool {
        let Some((graph, own)) = self.own() else { return false };
        // What a file passes on by a star import can be imported from that file too.
        let carriers = graph.reachable(vec![own], |it| &it.included_by);
        let mut importers = carriers.iter().flat_map(|&it| &graph.files[it].importers);
        self.mentions(name)
            || importers.any(|(importer, import)| {
                let is_attribute = |module: &str| {
                    graph.files[*importer].code().0.contains(&format!("{module}.{name}"))
                };
                match import {
                    Import::Names(names) => {
                        names.iter().any(|it| it == name)
                            || is_attribute(module_name(&self.entry.path))
                    }
                    Import::Module(alias) => is_attribute(alias),
                }
            })
    }

    fn missing(&self, own_runs: &[String]) -> Option<String> {
        let Some((graph, own)) = self.own() else { return own_runs.first().cloned() };
        std::iter::once(&graph.files[own]).chain(self.relatives()).find_map(|it| it.missing.clone())
    }
}
