//! The project and the configuration that each file belongs to.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Entry;
use super::journal;
use super::loading::{configured, load};
use super::walk::{Around, Disk, walk};
use crate::config::{Config, Declared, Options};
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
    repository: Option<Arc<Path>>,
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
                is_target_set: set.is_some(),
                target: set.or_else(|| declared.spark.clone()).unwrap_or_default(),
                python: declared.python,
                line_length: options
                    .line_length
                    .map(|it| it.get().into())
                    .or(declared.line_length()),
                is_upgrade: options.upgrade_from.is_some(),
                catalogue: self.config.catalogue.clone(),
                formats_in_preview: declared.preview == Some(true),
            }
        })
    }

    fn declared(&self) -> &Declared {
        self.declared.get_or_init(|| {
            if self.project.is_none() {
                return Declared::default();
            }
            let entries = std::fs::read_dir(&self.path).into_iter().flatten().flatten();
            let names = entries.filter_map(|it| it.file_name().into_string().ok()).sorted();
            let declared = Declared::of(&self.path, &names.collect_vec(), &Around(&self.working));
            self.parent.iter().fold(declared, |own, parent| own.or(parent.declared()))
        })
    }

    pub fn project(&self) -> Option<&Project> {
        self.project.as_deref().or(self.nearby.as_deref())
    }

    pub fn working(&self) -> &Path {
        &self.working
    }

    /// The root of its git repository.
    pub fn repository(&self) -> Option<&Path> {
        self.repository.as_deref()
    }

    /// The root of its project, or else the folder itself.
    pub fn root(&self) -> &Path {
        self.project.as_ref().map_or(&self.path, |it| &it.root)
    }

    /// A file's path inside its project.
    pub fn inside<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(self.root()).unwrap_or(path)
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
    /// What became of the files that a killed `--verify` left on trial.
    pub recovered: Vec<String>,
}

impl Folders {
    pub fn new(
        working: &Path,
        source: &ConfigSource,
        overrides: Options,
        paths: &[PathBuf],
    ) -> Result<Self> {
        let mut fallback =
            (Arc::new(configured(Options::default(), &overrides, working, working)?), None);
        if let ConfigSource::File(file) = source {
            let file = normalised(&working.join(file));
            let config = load(&file, working, &overrides)?;
            fallback = config.with_context(|| {
                format!("{}: it has no `[tool.sparkfix]`", shown(working, &file))
            })?;
        }
        let given = paths.iter().map(|it| normalised(&working.join(it))).filter(|it| it.is_dir());
        let given = given.flat_map(|it| [real(&it), it]).collect();
        let searches = matches!(source, ConfigSource::Nearest);
        Ok(Self {
            working: working.into(),
            overrides,
            searches,
            fallback,
            given,
            known: FxHashMap::default(),
            recovered: Vec::new(),
        })
    }

    /// The configuration of the working directory, for what concerns the whole run.
    pub fn own_config(&mut self) -> Result<Arc<Config>> {
        Ok(Arc::clone(&self.folder(&Arc::clone(&self.working))?.config))
    }

    /// Whether each rule that the command line names is known to some configuration of the run.
    pub fn check_selectors(&mut self) -> Result<()> {
        let own = self.own_config()?;
        let is_known =
            |name: &&String| self.known.values().any(|it| it.config.check_name(name).is_ok());
        self.overrides
            .selectors()
            .find(|name| !is_known(name))
            .map_or(Ok(()), |it| own.check_name(it))
    }

    fn folder(&mut self, path: &Path) -> Result<Arc<Folder>> {
        if let Some(folder) = self.known.get(path) {
            return Ok(Arc::clone(folder));
        }
        let parent = path.parent().map(|it| self.folder(it)).transpose()?;
        let recovered = journal::recover(path)?.into_iter();
        self.recovered.extend(
            recovered.map(|(file, fate)| format!("{}: {fate}", shown(&self.working, &file))),
        );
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
            repository: if is_repository {
                Some(path.into())
            } else {
                parent.as_ref().and_then(|it| it.repository.clone())
            },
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
        let real = real(&path);
        self.entry_for(path, real, is_named)
    }

    fn entry_for(&mut self, path: PathBuf, real: PathBuf, is_named: bool) -> Result<Option<Entry>> {
        let folder = self.folder(path.parent().unwrap_or(&path))?;
        if (!is_named || folder.config.options.force_exclude) && folder.config.excludes(&path) {
            return Ok(None);
        }
        let home = match real.as_os_str() == path.as_os_str() {
            true => Arc::clone(&folder),
            false => self.folder(real.parent().unwrap_or(&real))?,
        };
        let shown = shown(&self.working, &path);
        Ok(Some(Entry { path, real, shown, is_named, text: None, baseline: None, folder, home }))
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
        let (path, real, home) = ("-".into(), "-".into(), Arc::clone(&folder));
        Ok(Entry {
            path,
            real,
            shown: "-".into(),
            is_named: true,
            text: None,
            baseline: None,
            folder,
            home,
        })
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
            let (given_as, path) = (path.clone(), real(&path));
            let (Listing { files, links }, errors) = walk(&path, None);
            for file in &files {
                let as_given = given_as.join(file.strip_prefix(&path).unwrap_or(file));
                entries.extend(self.entry_for(as_given, file.clone(), false)?);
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
        // A link and its target are one file.
        let mut seen = FxHashSet::with_capacity_and_hasher(entries.len(), Default::default());
        entries.retain(|it| seen.insert(it.real.clone().into_os_string()));
        failures.sort_by(|a, b| a.cause.cmp(&b.cause));
        Ok((entries, failures))
    }
}

/// `path` with its symbolic links followed, if it exists.
fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_path_buf())
}
