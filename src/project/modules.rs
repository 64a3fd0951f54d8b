//! The files of a project, and which of them an import or a `%run` means.

use std::hash::BuildHasher;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{MAIN_SEPARATOR_STR as SEPARATOR, Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use glob::Pattern;
use itertools::Itertools;
use ruff_python_stdlib::sys::is_known_standard_library;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::scan::{self, Import, Scan};
use super::summary::Summary;
use super::{Listing, Sources};
use crate::source::{has_extension, normalised, run_paths, without_extension, words};

/// An index into [`Modules::files`].
pub type FileId = usize;

pub struct Modules {
    root: PathBuf,
    sources: Arc<dyn Sources>,
    pub files: Vec<File>,
    /// By [`module_path`], which a symbolic link gives a second of. As text, since a `Path`
    /// is slow to hash and to take apart.
    by_path: FxHashMap<String, Vec<FileId>>,
    /// Those paths by their last part.
    by_name: FxHashMap<String, Vec<String>>,
    /// The other paths that symbolic links give a file.
    aliases: FxHashMap<FileId, Vec<PathBuf>>,
    next_to_scan: AtomicUsize,
    has_helpers: AtomicBool,
}

#[derive(Default)]
pub struct File {
    pub path: PathBuf,
    pub summary: Summary,
    scan: OnceLock<Scan>,
    has_altered_path: OnceLock<bool>,
    is_shadowed: OnceLock<bool>,
    code: OnceLock<String>,
    /// The hashes of its words. A collision only rules out one more name.
    words: OnceLock<FxHashSet<u64>>,
}

/// The files that an import may mean.
#[derive(Default)]
pub struct Resolved {
    pub files: Vec<FileId>,
    /// There is one, and it is where Python would look.
    pub is_certain: bool,
}

impl Modules {
    pub fn new(root: &Path, Listing { files, links }: Listing, sources: Arc<dyn Sources>) -> Self {
        let mut by_path = FxHashMap::<_, Vec<_>>::default();
        let linked = links.iter().flat_map(|(link, target)| {
            let first = files.partition_point(|file| file.as_os_str() < target.as_os_str());
            let near = files.iter().enumerate().skip(first).take_while(|(_, file)| {
                file.as_os_str()
                    .as_encoded_bytes()
                    .starts_with(target.as_os_str().as_encoded_bytes())
            });
            near.filter_map(|(id, file)| {
                Some((id, normalised(&link.join(file.strip_prefix(&*target).ok()?))))
            })
        });
        let mut aliases = FxHashMap::<_, Vec<_>>::default();
        let linked =
            linked.inspect(|(id, path)| aliases.entry(*id).or_default().push(path.clone()));
        for (id, path) in files.iter().cloned().enumerate().chain(linked) {
            by_path.entry(key(&module_path(&path))).or_default().push(id);
        }
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for path in by_path.keys() {
            by_name.entry(last_part(Path::new(path)).to_string()).or_default().push(path.clone());
        }
        let files = files.into_iter().map(|path| File { path, ..File::default() }).collect();
        let (next_to_scan, has_helpers) = Default::default();
        Self {
            root: root.to_path_buf(),
            sources,
            files,
            by_path,
            by_name,
            aliases,
            next_to_scan,
            has_helpers,
        }
    }

    pub fn find(&self, path: &Path) -> Option<FileId> {
        self.files.binary_search_by_key(&path.as_os_str(), |file| file.path.as_os_str()).ok()
    }

    /// Whether any module has this as the last part of its name.
    pub fn has_name(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    fn at<'p>(&self, paths: impl IntoIterator<Item = &'p String>) -> Vec<FileId> {
        paths
            .into_iter()
            .filter_map(|path| self.by_path.get(path))
            .flatten()
            .copied()
            .sorted()
            .dedup()
            .collect()
    }

    /// What `module`, such as `etl.clean` or `..common`, means in the file `from`.
    ///
    /// Python's path is not in the source, so any folder above the file may be on it, and its `src`.
    /// `alters_path` says that the file adds to it, so that any other folder may be too.
    pub fn resolve(&self, from: &Path, module: &str, alters_path: bool) -> Resolved {
        let dotted = module.trim_start_matches('.');
        let inside: String =
            dotted.split_terminator('.').flat_map(|part| [SEPARATOR, part]).collect();
        let from = from.to_string_lossy();
        let mut above = from.rmatch_indices(std::path::MAIN_SEPARATOR).map(|(at, _)| &from[..at]);
        let importable = |paths: &[String]| {
            let mut files = self.at(paths);
            files.retain(|id| has_extension(&self.files[*id].path, &["py"]));
            files
        };
        if let level @ 1.. = module.len() - dotted.len() {
            let files = importable(
                above.nth(level - 1).map(|package| [package, &inside].concat()).as_slice(),
            );
            return Resolved { is_certain: files.len() == 1, files };
        }
        let Some(namesakes) = self.by_name.get(dotted.rsplit('.').next().unwrap_or_default())
        else {
            return Resolved::default();
        };
        let (mut near, mut path) = (Vec::new(), String::new());
        for folder in above.take_while(|folder| folder.len() + 1 >= self.root.as_os_str().len()) {
            for layout in [["", ""], [SEPARATOR, "src"]] {
                path.clear();
                path.extend([folder, layout[0], layout[1], &inside]);
                near.extend(self.by_path.contains_key(&path).then(|| path.clone()));
            }
        }
        let mut files = importable(&near);
        let mut is_rooted = !files.is_empty();
        if files.is_empty() || alters_path {
            let far =
                namesakes.iter().filter(|path| path.ends_with(&inside)).cloned().collect_vec();
            // A package is installed, or shipped whole, from wherever it stands.
            is_rooted |= dotted.contains('.') || alters_path;
            files = importable(&far);
        }
        if files.is_empty() {
            return Resolved { files: self.at(namesakes), is_certain: false };
        }
        let is_library =
            is_known_standard_library(12, dotted.split('.').next().unwrap_or_default());
        Resolved { is_certain: is_rooted && files.len() == 1 && !is_library, files }
    }

    /// The modules that a file certainly imports.
    pub fn imported_by(&self, id: FileId) -> impl Iterator<Item = FileId> {
        let (scan, from) = (self.scan(id), &self.files[id].path);
        let resolved =
            scan.imports.iter().map(|(module, _)| self.resolve(from, module, scan.alters_path));
        resolved.filter(|found| found.is_certain).map(|found| found.files[0])
    }

    /// Whether a file, or a module that it imports, changes where Python looks for modules.
    pub fn has_altered_path(&self, id: FileId) -> bool {
        let any = || self.imported_by(id).chain([id]).any(|it| self.scan(it).alters_path);
        *self.files[id].has_altered_path.get_or_init(any)
    }

    /// Whether a module's package gives its name to something else: `from .settings import settings`.
    pub fn is_shadowed(&self, id: FileId) -> bool {
        let File { path, is_shadowed, .. } = &self.files[id];
        *is_shadowed.get_or_init(|| {
            let name = module_name(path);
            let takes_name = |(module, import): &(String, Option<Import>)| {
                !module.ends_with('.')
                    && matches!(import, Some(Import::Names(taken)) if taken.iter().any(|it| it == name))
            };
            let assigns_name = |line: &str| {
                line.trim_start().strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with(['=', ':']))
            };
            let package = self.find(&module_path(path).with_file_name("__init__.py"));
            package.is_some_and(|it| self.scan(it).imports.iter().any(takes_name) || self.code(it).lines().any(assigns_name))
        })
    }

    /// The notebooks that `%run target` means in a file, which links may put in several folders.
    pub fn run_by(&self, from: FileId, target: &str) -> Vec<FileId> {
        let own = self.aliases.get(&from).into_iter().flatten().chain([&self.files[from].path]);
        let beside = |path: &String| {
            let keys =
                own.clone().map(|it| key(&module_path(&normalised(&it.with_file_name(path)))));
            self.at(&keys.collect_vec())
        };
        // A workspace path cannot be followed, so any notebook of that name may be meant.
        let namesakes = |path: &String| {
            self.at(self.by_name.get(module_name(Path::new(path))).into_iter().flatten())
        };
        let paths = run_paths(target);
        let mut found = paths.iter().map(beside).chain(paths.iter().map(namesakes));
        found.find(|files| !files.is_empty()).unwrap_or_default()
    }

    /// The files that fit a target which was not found: in any letter case, with anything for a variable.
    pub fn may_be_run_by(&self, target: &str) -> Vec<FileId> {
        let path = run_paths(target)
            .into_iter()
            .find(|it| !it.contains([' ', '\t', '#', ';']))
            .unwrap_or_default();
        let parts = module_name(Path::new(&path)).split('*').map(Pattern::escape);
        let text: String =
            parts.format("*").to_string().chars().dedup_by(|a, b| [*a, *b] == ['*'; 2]).collect();
        let Ok(pattern) = Pattern::new(&text.to_lowercase()) else { return Vec::new() };
        let fitting = self.by_name.iter().filter(|(name, _)| pattern.matches(&name.to_lowercase()));
        self.at(fitting.flat_map(|(_, paths)| paths))
    }

    /// Scans every file. Each thread that needs the result takes a share, and idle ones join in.
    pub fn scan_all(self: &Arc<Self>) {
        let help = |modules: &Modules| {
            let ids =
                std::iter::repeat_with(|| modules.next_to_scan.fetch_add(1, Ordering::Relaxed));
            for id in ids.take_while(|id| *id < modules.files.len()) {
                modules.scan(id);
            }
        };
        if self.files.len() > 1 && !self.has_helpers.swap(true, Ordering::Relaxed) {
            for _ in 1..rayon::current_num_threads() {
                let modules = Arc::clone(self);
                // A panic is left to the thread that needs that file's scan.
                rayon::spawn(move || drop(catch_unwind(AssertUnwindSafe(|| help(&modules)))));
            }
        }
        help(self);
    }

    pub fn scan(&self, id: FileId) -> &Scan {
        let file = &self.files[id];
        file.scan.get_or_init(|| Scan::of(&file.path, self.text(id), &|name| self.has_name(name)))
    }

    pub fn text(&self, id: FileId) -> String {
        self.sources.read(&self.files[id].path)
    }

    /// A file's code, with the words of its other cells.
    pub fn code(&self, id: FileId) -> &str {
        self.files[id].code.get_or_init(|| scan::decoded(&self.files[id].path, self.text(id)).0)
    }

    pub fn has_word(&self, id: FileId, word: &str) -> bool {
        let hash = |word| FxBuildHasher.hash_one::<&str>(word);
        let (known, code) = (&self.files[id].words, self.code(id));
        // Most files are only asked about words that they lack, and need no index.
        (known.get().is_some() || memchr::memmem::find(code.as_bytes(), word.as_bytes()).is_some())
            && known.get_or_init(|| words(code).map(hash).collect()).contains(&hash(word))
    }
}

fn key(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// A file's path as an import or `%run` gives it. A package and a Fabric notebook go by their folder.
fn module_path(file: &Path) -> PathBuf {
    let is_folder = matches!(stem(file), "__init__" | "notebook-content");
    let own = if is_folder { file.parent().unwrap_or(file) } else { file };
    own.with_file_name(module_name(file))
}

/// The last part of that.
pub fn module_name(file: &Path) -> &str {
    match (stem(file), file.parent()) {
        ("__init__" | "notebook-content", Some(folder)) => {
            last_part(folder).trim_end_matches(".Notebook")
        }
        (own, _) => own,
    }
}

fn stem(file: &Path) -> &str {
    without_extension(last_part(file))
}

fn last_part(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
