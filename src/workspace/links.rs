//! What the other files of its project have to do with one file's names.

use std::cell::OnceCell;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::Entry;
use super::disk::read;
use super::graph::{File, Graph, Project};
use super::paths::relative;
use super::scan::{Import, module_name};
use crate::settings::{Neighbours, ProjectFacts, is_test};
use crate::source::{Document, is_word, words};

/// One file's view of its project.
pub struct Linked<'l> {
    entry: &'l Entry,
    /// Names that this run has already given to its relatives.
    taken: &'l [String],
    /// A notebook outside any project can still `%run` those around it.
    nearby: OnceCell<Option<Project>>,
    relatives: OnceCell<Vec<usize>>,
    /// The names that importers take from it.
    exports: OnceCell<FxHashSet<String>>,
    index: OnceCell<Option<usize>>,
}

impl<'l> Linked<'l> {
    pub fn new(entry: &'l Entry, taken: &'l [String]) -> Self {
        let (nearby, relatives, exports, index) = Default::default();
        Self { entry, taken, nearby, relatives, exports, index }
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
        Some((graph, (*self.index.get_or_init(|| graph.find(&self.entry.path)))?))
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

    fn exports(&self) -> FxHashSet<String> {
        let Some((graph, own)) = self.own() else { return FxHashSet::default() };
        // What a file passes on by a star import can be imported from that file too.
        let carriers = graph.reachable(vec![own], |it| &it.included_by);
        let mut names = FxHashSet::default();
        for (importer, import) in carriers.iter().flat_map(|&it| &graph.files[it].importers) {
            let module = match import {
                Import::Names(taken) => {
                    names.extend(taken.iter().cloned());
                    module_name(&self.entry.path)
                }
                Import::Module(alias) => alias,
            };
            let (code, prefix) = (graph.files[*importer].code(), format!("{module}."));
            let uses = memchr::memmem::find_iter(code.as_bytes(), &prefix);
            let members =
                uses.filter_map(|at| code[at + prefix.len()..].split(|c| !is_word(c)).next());
            names.extend(members.map(String::from));
        }
        names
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
        self.taken.iter().any(|it| it == name) || self.relatives().any(|it| it.has_word(name))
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
        self.relatives().filter(|it| it.has_word(name)).any(|it| {
            it.code().lines().filter_map(|it| it.split(['#', '"', '\'']).next()).any(binds)
        })
    }

    fn relies_on(&self, name: &str) -> bool {
        self.mentions(name) || self.exports.get_or_init(|| self.exports()).contains(name)
    }

    fn missing(&self, own_runs: &[String]) -> Option<String> {
        let Some((graph, own)) = self.own() else { return own_runs.first().cloned() };
        std::iter::once(&graph.files[own]).chain(self.relatives()).find_map(|it| it.missing.clone())
    }
}
