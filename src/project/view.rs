//! One file's view of its project.

use std::cell::{OnceCell, RefCell};
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Project;
use super::modules::{FileId, module_name};
use super::scan::{ANY_NAME, Import};
use crate::plan::{self, Plan, Template};
use crate::python::{self, Export, Value};
use crate::settings::{Settings, Version, is_test};
use crate::source::{Pin, is_word, relative, restarts_in, words};

/// Everything outside a file's text that decides how it is fixed.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub settings: &'a Settings,
    pub project: &'a View<'a>,
    /// The path inside the project.
    pub path: &'a Path,
    pub is_test: bool,
}

impl<'a> Surroundings<'a> {
    pub fn new(settings: &'a Settings, project: &'a View<'a>, path: &'a Path) -> Self {
        Self { settings, project, path, is_test: is_test(path) }
    }

    /// Whether the oldest Spark that must run the code is at least `version`.
    pub fn targets(&self, version: Version) -> bool {
        self.settings.target.version >= version
    }
}

/// The project, as one of its files sees it.
#[derive(Default)]
pub struct ProjectFacts {
    /// Another module, not a test, that defines a schema.
    pub other_schema_module: Option<String>,
    /// A test imports this file or is named after it.
    pub is_tested: bool,
    /// True for one file only, so that what holds for the whole project is said once.
    pub is_first_spark_file: bool,
}

/// Why a file is being analysed.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Purpose {
    #[default]
    Fixing,
    /// For its constants, which are checked against its importers only when one is used.
    Names,
    Templates,
    /// For what it changes in other modules. It then looks into none of them.
    Changes,
}

/// By default, that of a file that is a whole project.
#[derive(Default)]
pub struct View<'p> {
    place: Option<(&'p Project, &'p Path)>,
    purpose: Purpose,
    /// Names that this run has already given to its relatives.
    taken: &'p [String],
    own: OnceCell<Option<FileId>>,
    relatives: OnceCell<Vec<FileId>>,
    /// The names that importers take from it.
    taken_by_importers: OnceCell<FxHashSet<String>>,
    /// Whether another file may set any of its names.
    is_open: OnceCell<bool>,
    runs_a_restart: OnceCell<bool>,
    definitions: RefCell<FxHashMap<String, Option<(FileId, String)>>>,
}

impl<'p> View<'p> {
    /// `path` is absolute.
    pub fn new(project: &'p Project, path: &'p Path, taken: &'p [String]) -> Self {
        Self { place: Some((project, path)), taken, ..Self::default() }
    }

    pub(super) fn with_purpose(project: &'p Project, path: &'p Path, purpose: Purpose) -> Self {
        Self { purpose, ..Self::new(project, path, &[]) }
    }

    fn own(&self) -> Option<(&'p Project, FileId)> {
        let (project, path) = self.place?;
        Some((project, (*self.own.get_or_init(|| project.modules().find(path)))?))
    }

    /// The other files that run in one namespace with this one.
    fn relatives(&self) -> impl Iterator<Item = (&'p Project, FileId)> {
        self.own().into_iter().flat_map(|(project, own)| {
            let relatives = self.relatives.get_or_init(|| {
                let graph = project.graph();
                let mut callers = graph.reachable(vec![own], |links| &links.included_by);
                let guessers = callers.iter().flat_map(|id| &graph.links[*id].guessed_by);
                let guessers = guessers.copied().collect_vec();
                if !guessers.is_empty() {
                    let all = callers.into_iter().chain(guessers).unique().collect();
                    callers = graph.reachable(all, |links| &links.included_by);
                }
                graph.reachable(callers, |links| &links.includes).split_off(1)
            });
            relatives.iter().map(move |id| (project, *id))
        })
    }

    /// What the notebooks that run in one session with this file say of their Spark.
    pub fn pins(&self) -> Vec<Pin> {
        let Some((project, own)) = self.own() else { return Vec::new() };
        let is_near = |id: &&FileId| {
            **id != own
                && (project.dependants(own).contains(id)
                    || self.relatives().any(|(_, it)| it == **id))
        };
        project
            .graph()
            .pinned
            .iter()
            .filter(is_near)
            .flat_map(|id| project.pins(*id))
            .cloned()
            .collect()
    }

    /// The paths of the files that share its namespace.
    pub fn related_paths(&self) -> impl Iterator<Item = &'p Path> {
        self.relatives().map(|(project, id)| &*project.modules().files[id].path)
    }

    fn find_taken_by_importers(&self) -> FxHashSet<String> {
        let mut names = FxHashSet::default();
        let Some((project, own)) = self.own() else { return names };
        let (graph, modules) = (project.graph(), project.modules());
        let own_name = module_name(&modules.files[own].path);
        let first_word = |text: &str| text.split(|c| !is_word(c)).next().map(String::from);
        // What a file passes on by a star import can be imported from that file too.
        let carriers = graph.reachable(vec![own], |links| &links.included_by);
        for (importer, import) in carriers.iter().flat_map(|id| &graph.links[*id].importers) {
            let module = match import {
                Import::Names(taken) => {
                    names.extend(taken.iter().cloned());
                    own_name
                }
                Import::Module(alias) => alias,
            };
            let (code, prefix) = (modules.code(*importer), format!("{module}."));
            let uses = memchr::memmem::find_iter(code.as_bytes(), &prefix);
            names.extend(uses.filter_map(|at| first_word(&code[at + prefix.len()..])));
        }
        // What loads a module by its name may look anything up in it, in any spelling.
        let names_it = |id: &&FileId| **id != own && modules.has_word(**id, own_name);
        for loader in graph.loaders.iter().filter(names_it) {
            names.extend(words(modules.code(*loader)).map(String::from));
        }
        // A module that is passed around can turn up before any dot.
        for holder in project.holders_of_module(own) {
            names.extend(modules.code(*holder).split('.').skip(1).filter_map(first_word));
        }
        names
    }

    /// Splits a dotted path that the file `from` uses into a module that may be looked at, and a name.
    pub(super) fn module_of<'n>(&self, from: &Path, path: &'n str) -> Option<(FileId, &'n str)> {
        let (project, _) = self.place.filter(|_| self.purpose != Purpose::Changes)?;
        let (modules, name) = (project.modules(), path.rsplit('.').next()?);
        // The dots that open a relative path belong to its module.
        let module = &path[..path.len() - name.len()];
        let module = if module.trim_start_matches('.').is_empty() {
            module
        } else {
            &module[..module.len() - 1]
        };
        if !module.starts_with('.') && !modules.has_name(module.rsplit('.').next()?) {
            return None;
        }
        let alters_path = modules.find(from).is_some_and(|id| modules.has_altered_path(id));
        let resolved = modules.resolve(from, module, alters_path);
        let id = *resolved
            .files
            .first()
            .filter(|id| resolved.is_certain && !modules.is_shadowed(**id))?;
        let rank = |id: FileId| project.graph().links[id].rank;
        let is_allowed = self.purpose == Purpose::Fixing || rank(id) < rank(self.own()?.1);
        is_allowed.then_some((id, name))
    }

    fn definition(&self, path: &str) -> Option<(&'p Project, FileId, String)> {
        let (project, from) = self.place?;
        let known = self.definitions.borrow().get(path).cloned();
        let (id, name) = known.unwrap_or_else(|| {
            let found = self
                .module_of(from, path)
                .and_then(|(id, name)| project.definition(self, id, name));
            self.definitions.borrow_mut().insert(path.to_string(), found.clone());
            found
        })?;
        Some((project, id, name))
    }

    /// Runs `ask` on the module that defines what a dotted path names, with its name there.
    pub(crate) fn inside<T>(
        &self,
        path: &str,
        ask: impl for<'a> FnOnce(&'a Plan<'a>, &str) -> T,
    ) -> Option<T> {
        let (project, id, name) = self.definition(path)?;
        project.analyse(id, Purpose::Templates, |plan| ask(plan, &name))
    }

    /// Whether the file imports a module of the project that may hold Spark code.
    pub fn imports_spark_code(&self) -> bool {
        self.own().is_some_and(|(project, own)| {
            project.modules().imported_by(own).any(|id| project.holds_spark(id))
        })
    }

    /// The other files that may assign or patch an attribute of this name.
    fn setters(&self, name: &str) -> impl Iterator<Item = (&'p Project, FileId)> {
        self.own().into_iter().flat_map(move |(project, own)| {
            let setters = project.graph().setters.get(name).into_iter().flatten();
            setters.filter(move |setter| **setter != own).map(move |setter| (project, *setter))
        })
    }

    /// The other files that use this one, directly or not, and have the word `name`.
    fn users_with(&self, name: &str) -> impl Iterator<Item = (&'p Project, FileId)> {
        let own = self.own().filter(|_| self.purpose == Purpose::Fixing);
        own.into_iter().flat_map(move |(project, own)| {
            let has_word =
                move |id: &&FileId| **id != own && project.modules().has_word(**id, name);
            project.dependants(own).iter().filter(has_word).map(move |id| (project, *id))
        })
    }

    /// `None` for a file that its project's listing lacks.
    pub fn facts(&self) -> Option<ProjectFacts> {
        if self.place.is_none() {
            return Some(ProjectFacts::default());
        }
        let (project, own) = self.own()?;
        let (graph, modules) = (project.graph(), project.modules());
        let path = |id: FileId| &modules.files[id].path;
        let is_test =
            |id: FileId| is_test(path(id).strip_prefix(&project.root).unwrap_or(path(id)));
        let name = module_name(path(own));
        let mut schemas =
            graph.with_schemas.iter().copied().filter(|id| *id != own && !is_test(*id));
        Some(ProjectFacts {
            other_schema_module: schemas.next().map(|id| relative(&project.root, path(id))),
            is_tested: graph.links[own].importers.iter().any(|(importer, _)| is_test(*importer))
                || [format!("test_{name}"), format!("{name}_test")]
                    .iter()
                    .any(|test| modules.has_name(test)),
            is_first_spark_file: graph.first_spark_file == Some(own),
        })
    }

    /// What most of the project's files call the functions module.
    pub fn usual_alias(&self) -> Option<&'p str> {
        self.place?.0.graph().alias.as_deref()
    }

    pub fn has_readme(&self) -> bool {
        self.place.is_none_or(|(project, _)| project.sources.has_readme())
    }
}

impl python::Neighbours for View<'_> {
    fn is_linked(&self) -> bool {
        self.relatives().next().is_some()
    }

    fn mentions(&self, name: &str) -> bool {
        self.taken.iter().any(|taken| taken == name)
            || self.relatives().any(|(project, id)| project.modules().has_word(id, name))
    }

    fn rebinds(&self, name: &str) -> bool {
        let binds = |line: &str| {
            let is_other = if line.contains("import ") {
                !line.contains("pyspark")
            } else {
                !line.contains(&format!("{name}."))
            };
            words(line).any(|word| word == name) && is_other
        };
        self.relatives().filter(|(project, id)| project.modules().has_word(*id, name)).any(
            |(project, id)| {
                project
                    .modules()
                    .code(id)
                    .lines()
                    .filter_map(|line| line.split(['#', '"', '\'']).next())
                    .any(binds)
            },
        )
    }

    fn relies_on(&self, name: &str) -> bool {
        self.mentions(name)
            || self.taken_by_importers.get_or_init(|| self.find_taken_by_importers()).contains(name)
    }

    fn takes_any(&self, is_wanted: &dyn Fn(&str) -> bool) -> bool {
        let mut set =
            self.own().into_iter().flat_map(|(project, _)| project.graph().setters.keys());
        self.taken_by_importers
            .get_or_init(|| self.find_taken_by_importers())
            .iter()
            .any(|name| is_wanted(name))
            || set.any(|name| is_wanted(name) && self.patches(name))
    }

    fn sets(&self, name: &str) -> bool {
        let Some((project, own)) = self.own() else { return false };
        let module = module_name(&project.modules().files[own].path);
        let knows_module = |(_, setter)| project.modules().has_word(setter, module);
        let is_open = || {
            !project.holders_of_module(own).is_empty() || self.setters(ANY_NAME).any(knows_module)
        };
        *self.is_open.get_or_init(is_open) || self.patches(name)
    }

    fn patches(&self, name: &str) -> bool {
        let Some((project, own)) = self.own() else { return false };
        let module = module_name(&project.modules().files[own].path);
        let has = |setter, word| project.modules().has_word(setter, word);
        self.setters(name).any(|(_, setter)| has(setter, module))
            || self.setters(ANY_NAME).any(|(_, setter)| has(setter, module) && has(setter, name))
            || project.holders_of_module(own).iter().any(|holder| project.quotes(*holder, name))
    }

    fn is_mentioned_by_users(&self, name: &str) -> bool {
        self.users_with(name).next().is_some()
    }

    fn may_catch_in(&self, function: &str) -> bool {
        self.users_with(function).any(|(project, id)| {
            project.tries(id, function)
                || project.uses_a_catcher(id) && project.passes(id, function)
        })
    }

    fn imports_this(&self, path: &str) -> bool {
        let module = self.place.and_then(|(_, from)| {
            self.module_of(from, path)
                .or_else(|| self.module_of(from, &format!("{path}.*")).map(|(id, _)| (id, "")))
        });
        self.own()
            .zip(module)
            .is_some_and(|((project, own), (id, _))| project.dependants(own).contains(&id))
    }

    fn uses_a_catcher(&self) -> bool {
        self.own().is_some_and(|(project, own)| project.uses_a_catcher(own))
    }

    fn is_inspected(&self) -> bool {
        self.own().is_some_and(|(project, own)| project.inspects_module(own))
    }

    fn values_passed_to(&self, function: &str) -> Vec<Value> {
        let passed = self.users_with(function).filter_map(|(project, id)| {
            project.analyse(id, Purpose::Templates, |plan| plan.sema.values_passed_to(function))
        });
        passed.flatten().collect()
    }

    fn has_imitation(&self) -> bool {
        self.own().is_some_and(|(project, own)| {
            let is_near = |id: &FileId| {
                project.dependants(own).contains(id) || project.graph().links[own].uses.contains(id)
            };
            project.graph().imitators.iter().any(is_near)
        })
    }

    fn sets_attribute(&self, name: &str) -> bool {
        // An instance can travel anywhere, so a file that sets the name need not know the class.
        self.setters(name).next().is_some()
    }

    fn hands_on(&self, name: &str) -> bool {
        self.own().is_some_and(|(project, own)| project.hands_on(own, name))
    }

    fn may_change(&self, name: &str) -> bool {
        self.purpose != Purpose::Names && self.relies_on(name)
    }

    fn missing(&self, own_runs: &[String]) -> Option<String> {
        let Some((project, own)) = self.own() else { return own_runs.first().cloned() };
        let files = std::iter::once(own).chain(self.relatives().map(|(_, id)| id));
        let links = &project.graph().links;
        // If a notebook's only unknown target is this file, then nothing is missing.
        let is_own =
            |id: &FileId| links[*id].missing.len() == 1 && links[own].guessed_by.contains(id);
        files.filter(|id| !is_own(id)).find_map(|id| links[id].missing.first().cloned())
    }

    fn may_ship(&self, function: &str) -> bool {
        self.own().filter(|_| self.purpose == Purpose::Fixing).is_some_and(|(project, own)| {
            let ships_it = |id: &FileId| {
                *id != own && project.dependants(own).contains(id) && project.passes(*id, function)
            };
            project.graph().shippers.iter().any(ships_it)
        })
    }

    fn runs_a_restart(&self) -> bool {
        *self.runs_a_restart.get_or_init(|| {
            self.own().is_some_and(|(project, own)| {
                let run = project.graph().reachable(vec![own], |links| &links.includes);
                run[1..].iter().any(|id| restarts_in(&project.modules().text(*id)) > 0)
            })
        })
    }

    fn is_in_project(&self, path: &str) -> bool {
        self.place.is_some_and(|(_, from)| self.module_of(from, path).is_some())
    }

    fn may_export_spark(&self, path: &str) -> bool {
        self.place.is_some_and(|(project, from)| {
            self.module_of(from, path).is_some_and(|(id, _)| project.holds_spark(id))
        })
    }

    fn export(&self, path: &str) -> Option<&Export> {
        let (project, id, name) = self.definition(path)?;
        project.export(id, &name)
    }
}

impl plan::Neighbours for View<'_> {
    fn template(&self, path: &str) -> Option<Arc<Template>> {
        let (project, id, name) =
            python::Neighbours::may_export_spark(self, path).then(|| self.definition(path))??;
        project.template(id, &name)
    }
}
