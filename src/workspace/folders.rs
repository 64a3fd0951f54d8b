//! The project and the configuration that each file belongs to.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;

use super::Entry;
use super::disk::read;
use super::loading::{configured, load};
use super::walk::{Disk, walk};
use crate::config::{Config, Declared, Options, is_declaration};
use crate::project::{Listing, Project};
use crate::report::Failure;
use crate::settings::{Settings, Target};
use crate::source::{normalised, shown};

pub enum ConfigSource {
    Nearest,
    File(PathBuf),
    Isolated,
}

#[derive(Clone)]
pub struct Folder {
    path: PathBuf,
    pub config: Arc<Config>,
    /// The file that the configuration came from, as shown.
    config_file: Option<String>,
    project: Option<Arc<Project>>,
    /// Stands in for a project: a file outside any can still import or `%run` those around it.
    nearby: Option<Arc<Project>>,
    /// The folder above, if it is part of the same repository.
    parent: Option<Arc<Folder>>,
    /// Whether the command line gave the Spark version.
    is_overridden: bool,
    working: Arc<Path>,
    declared: OnceLock<Declared>,
    settings: OnceLock<Settings>,
}

impl Folder {
    pub fn settings(&self) -> &Settings {
        self.settings.get_or_init(|| {
            let (options, declared) = (&self.config.options, self.declared());
            let origin = self
                .config_file
                .clone()
                .filter(|_| !self.is_overridden)
                .or(Some("`--spark-version`".into()));
            let set = options.spark_version.map(|version| Target { version, origin });
            Settings {
                target: set.or_else(|| declared.spark.clone()).unwrap_or_default(),
                python: declared.python,
                line_length: options.line_length.map(|it| it.get().into()).or(declared.line_length),
            }
        })
    }

    fn declared(&self) -> &Declared {
        self.declared.get_or_init(|| {
            let mut declared = Declared::default();
            if self.project.is_none() {
                return declared;
            }
            let list = |folder: PathBuf| {
                std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path())
            };
            let mut files: Vec<_> = list(self.path.clone())
                .filter(|it| it.file_name().and_then(OsStr::to_str).is_some_and(is_declaration))
                .collect();
            // A Databricks bundle keeps its jobs, with their runtimes, beside it.
            if files.iter().any(|it| it.file_stem().is_some_and(|it| it == "databricks")) {
                files.extend(
                    list(self.path.join("resources"))
                        .filter(|it| it.extension().is_some_and(|it| it == "yml" || it == "yaml")),
                );
            }
            files.sort();
            for file in files {
                declared.read(&shown(&self.working, &file), &read(&file).unwrap_or_default());
            }
            self.parent.iter().fold(declared, |own, parent| own.or(parent.declared()))
        })
    }

    pub fn project(&self) -> Option<&Project> {
        self.project.as_deref().or(self.nearby.as_deref())
    }

    /// A file's path inside its project.
    pub fn inside<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(self.project.as_ref().map_or(&self.path, |it| &it.root)).unwrap_or(path)
    }
}

pub struct Folders {
    working: Arc<Path>,
    overrides: Options,
    searches: bool,
    fallback: (Arc<Config>, Option<String>),
    /// The folders on the command line, which are projects where nothing above them is.
    given: Vec<PathBuf>,
    known: FxHashMap<PathBuf, Arc<Folder>>,
}

impl Folders {
    pub fn new(
        working: &Path,
        source: &ConfigSource,
        overrides: Options,
        paths: &[PathBuf],
    ) -> Result<Self> {
        let mut fallback = (Arc::new(configured(overrides.clone(), working, working)?), None);
        if let ConfigSource::File(file) = source {
            let file = normalised(&working.join(file));
            let config = load(&file, working, &overrides)?;
            fallback = config.with_context(|| {
                format!("{}: it has no `[tool.sparkfix]`", shown(working, &file))
            })?;
        }
        let given =
            paths.iter().map(|it| normalised(&working.join(it))).filter(|it| it.is_dir()).collect();
        let searches = matches!(source, ConfigSource::Nearest);
        Ok(Self {
            working: working.into(),
            overrides,
            searches,
            fallback,
            given,
            known: FxHashMap::default(),
        })
    }

    /// The configuration of the working directory, for what concerns the whole run.
    pub fn own_config(&mut self) -> Result<Arc<Config>> {
        Ok(Arc::clone(&self.folder(&Arc::clone(&self.working))?.config))
    }

    fn folder(&mut self, path: &Path) -> Result<Arc<Folder>> {
        if let Some(folder) = self.known.get(path) {
            return Ok(Arc::clone(folder));
        }
        let parent = path.parent().map(|it| self.folder(it)).transpose()?;
        let mut own = None;
        for file in ["sparkfix.toml", "pyproject.toml"].map(|it| path.join(it)) {
            if self.searches && own.is_none() && file.is_file() {
                own = load(&file, &self.working, &self.overrides)?;
            }
        }
        let inherited = parent.as_ref().and_then(|it| it.project.clone());
        let is_repository = path.join(".git").exists();
        let is_root = is_repository
            || inherited.is_none() && (own.is_some() || self.given.iter().any(|it| it == path));
        let above = parent
            .as_ref()
            .map_or(self.fallback.clone(), |it| (Arc::clone(&it.config), it.config_file.clone()));
        let (config, config_file) = own.unwrap_or(above);
        let on_disk = |depth| Arc::new(Project::new(path, Disk(path.to_path_buf(), depth)));
        let folder = Arc::new(Folder {
            path: path.to_path_buf(),
            config,
            config_file,
            nearby: (!is_root && inherited.is_none()).then(|| on_disk(Some(2))),
            project: if is_root { Some(on_disk(None)) } else { inherited },
            parent: parent.filter(|_| !is_root),
            is_overridden: self.overrides.spark_version.is_some(),
            working: Arc::clone(&self.working),
            declared: OnceLock::new(),
            settings: OnceLock::new(),
        });
        self.known.insert(path.to_path_buf(), Arc::clone(&folder));
        Ok(folder)
    }

    /// The entry for a file, unless the configuration excludes it.
    pub fn entry(&mut self, path: &Path, is_named: bool) -> Result<Option<Entry>> {
        let path = normalised(&self.working.join(path));
        let folder = self.folder(path.parent().unwrap_or(&path))?;
        let is_excluded =
            (!is_named || folder.config.options.force_exclude) && folder.config.excludes(&path);
        Ok((!is_excluded).then(|| Entry {
            shown: shown(&self.working, &path),
            path,
            is_named,
            text: None,
            folder,
        }))
    }

    /// The entry for standard input with no name, which belongs to no project.
    pub fn nameless_entry(&mut self) -> Result<Entry> {
        let working = self.folder(&Arc::clone(&self.working))?;
        let folder = Arc::new(Folder {
            project: None,
            nearby: None,
            parent: None,
            ..Folder::clone(&working)
        });
        Ok(Entry { path: "-".into(), shown: "-".into(), is_named: true, text: None, folder })
    }

    /// The files at and under `paths`, sorted, and what could not be listed.
    pub fn discover(&mut self, paths: &[PathBuf]) -> Result<(Vec<Entry>, Vec<Failure>)> {
        let (mut entries, mut failures) = (Vec::new(), Vec::new());
        for given in paths {
            let path = normalised(&self.working.join(given));
            if !path.is_dir() {
                entries.extend(self.entry(&path, true)?);
                continue;
            }
            let (Listing { files, links }, errors) = walk(&path, None);
            for file in &files {
                entries.extend(self.entry(file, false)?);
            }
            let failure = |error: &ignore::Error| Failure {
                path: given.display().to_string(),
                cause: error.to_string(),
            };
            failures.extend(errors.iter().map(failure));
            let projects = self.known.values().filter_map(|it| it.project.as_ref());
            for project in
                projects.filter(|it| it.listing.get().is_none() && it.root.starts_with(&path))
            {
                let folder = project.root.join("");
                let first = files.partition_point(|it| it.as_os_str() < folder.as_os_str());
                let own = files[first..].iter().take_while(|it| it.starts_with(&folder));
                let own: Vec<_> = own.cloned().collect();
                // The walk may have passed over a project that is ignored, hidden or behind a link.
                if !own.is_empty() {
                    project.listing.get_or_init(|| Listing { files: own, links: links.clone() });
                }
            }
        }
        entries.sort_by(|a, b| a.shown.cmp(&b.shown).then(b.is_named.cmp(&a.is_named)));
        entries.dedup_by(|a, b| a.path == b.path);
        failures.sort_by(|a, b| a.cause.cmp(&b.cause));
        Ok((entries, failures))
    }
}
