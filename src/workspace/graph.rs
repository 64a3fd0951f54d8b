//! Which files of a project share names: through `%run`, star imports and imports.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::paths::normalised;
use super::scan::{Import, Scan, Survey, code_of, module_name};
use super::walk::walk;
use crate::source::words;

pub struct Project {
    pub root: PathBuf,
    depth: Option<usize>,
    /// Its files, if the run has listed them already.
    pub listing: OnceLock<Vec<PathBuf>>,
    survey: OnceLock<Arc<Survey>>,
    graph: OnceLock<Graph>,
}

#[derive(Default)]
pub struct Graph {
    pub files: Vec<File>,
    pub by_name: HashMap<String, Vec<usize>>,
    pub with_schemas: Vec<usize>,
    pub first_spark_file: Option<usize>,
}

#[derive(Default)]
pub struct File {
    pub path: PathBuf,
    /// The files whose names land in this one's namespace, and the reverse.
    pub includes: Vec<usize>,
    pub included_by: Vec<usize>,
    /// The files that import this one, and what they take.
    pub importers: Vec<(usize, Import)>,
    pub missing: Option<String>,
    code: OnceLock<String>,
    /// The hashes of its words. A collision only rules out one more name.
    words: OnceLock<FxHashSet<u64>>,
}

impl Project {
    pub fn new(root: &Path, depth: Option<usize>) -> Self {
        let (listing, survey, graph) = Default::default();
        Self { root: root.to_path_buf(), depth, listing, survey, graph }
    }

    pub fn graph(&self) -> &Graph {
        self.graph.get().unwrap_or_else(|| {
            let paths =
                || self.listing.get().cloned().unwrap_or_else(|| walk(&self.root, self.depth).0);
            let survey = self.survey.get_or_init(|| Survey::start(paths()));
            survey.help();
            self.graph.get_or_init(|| Graph::of(survey))
        })
    }
}

impl Graph {
    fn of(survey: &Survey) -> Self {
        let Survey { paths, by_name, .. } = survey;
        let mut files =
            paths.iter().map(|path| File { path: path.clone(), ..File::default() }).collect_vec();
        let (mut with_schemas, mut first_spark_file) = (Vec::new(), None);
        let named = |name: &str| by_name.get(name).cloned().unwrap_or_default();
        for (index, path) in paths.iter().enumerate() {
            let Scan { runs, imports, has_schema, mentions_spark } = survey.scan(index);
            let mut included = Vec::new();
            with_schemas.extend(has_schema.then_some(index));
            first_spark_file = first_spark_file.or(mentions_spark.then_some(index));
            for run in runs {
                // A workspace path cannot be followed, so any notebook of that name may be meant.
                let beside = normalised(&path.with_file_name(run));
                let exact = ["", ".py", ".ipynb"]
                    .iter()
                    .find_map(|it| find(&files, Path::new(&format!("{}{it}", beside.display()))));
                let targets =
                    exact.map_or_else(|| named(module_name(Path::new(run))), |it| vec![it]);
                if targets.is_empty() {
                    files[index].missing.get_or_insert(run.clone());
                }
                included.extend(targets);
            }
            for (module, import) in imports {
                for target in named(module).into_iter().filter(|it| *it != index) {
                    match &import {
                        Some(import) => files[target].importers.push((index, import.clone())),
                        None => included.push(target),
                    }
                }
            }
            included.iter().for_each(|&target| files[target].included_by.push(index));
            files[index].includes = included;
        }
        Self { files, by_name: by_name.clone(), with_schemas, first_spark_file }
    }

    pub fn find(&self, path: &Path) -> Option<usize> {
        find(&self.files, path)
    }

    pub fn reachable(&self, from: Vec<usize>, edges: fn(&File) -> &Vec<usize>) -> Vec<usize> {
        let mut seen: FxHashSet<_> = from.iter().copied().collect();
        let (mut found, mut next) = (from, 0);
        while let Some(&file) = found.get(next) {
            found.extend(edges(&self.files[file]).iter().filter(|it| seen.insert(**it)));
            next += 1;
        }
        found
    }
}

fn find(files: &[File], path: &Path) -> Option<usize> {
    files.binary_search_by_key(&path.as_os_str(), |it| it.path.as_os_str()).ok()
}

impl File {
    pub fn code(&self) -> &str {
        self.code.get_or_init(|| code_of(&self.path))
    }

    pub fn has_word(&self, word: &str) -> bool {
        let hash = |word| FxBuildHasher.hash_one::<&str>(word);
        self.words.get_or_init(|| words(self.code()).map(hash).collect()).contains(&hash(word))
    }
}
