//! The outside world: finding files, threads, and writing.

mod command;
mod disk;
mod folders;
pub mod interrupt;
mod journal;
mod loading;
mod since;
mod verify;
mod walk;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use crate::source::{decode, relative};
pub use disk::{read, replace, write_report};
pub use folders::{ConfigSource, Folders};
pub use since::Revision;
pub use verify::Verifier;
pub use walk::repository_of;

use crate::engine::{self, Mode, Task};
use crate::project::{Surroundings, View};
use crate::python::Neighbours;
use crate::report::{Failure, FileReport, Run, patch};
use crate::source::{Document, is_lookalike};
use crate::spark::{may_hold_spark, may_join_frames, names_spark};
use folders::Folder;

/// Visiting and dropping a syntax tree recurse. Stack that is not used costs nothing.
pub const STACK_BYTES: usize = 256 << 20;

/// A file to process.
pub struct Entry {
    /// Absolute.
    pub path: PathBuf,
    /// With symbolic links followed. Other files know it by this path.
    real: PathBuf,
    pub shown: String,
    /// The command line names the file itself, so it is parsed even with no sign of Spark.
    pub is_named: bool,
    /// Its text, if that came from standard input.
    pub text: Option<String>,
    /// Its text at the revision of `--since`.
    baseline: Option<String>,
    /// Those of `path`, for its configuration, and of `real`, for its project.
    folder: Arc<Folder>,
    home: Arc<Folder>,
}

#[derive(Clone, Copy)]
pub struct Request<'r> {
    pub mode: Mode,
    pub excerpts: bool,
    pub patches: bool,
    /// The root of the working directory's repository.
    pub repository: Option<&'r Path>,
    /// Rules that may report but not fix.
    pub withheld: &'r [String],
}

/// A file's result, before anything is written.
pub struct Processed<'e> {
    pub entry: &'e Entry,
    /// Kept if the file is to be replaced.
    pub original: String,
    pub patch: Option<Vec<u8>>,
    pub report: FileReport,
    /// The new names that files in its namespace were given first.
    taken: Vec<String>,
}

/// The results of the files that hold Spark code, in the order of `entries`.
pub fn process_all<'e>(
    entries: &'e [Entry],
    request: Request,
    tick: &(dyn Fn() + Sync),
) -> Vec<Result<Processed<'e>, Failure>> {
    let first_try = |entry: &'e Entry| {
        tick();
        process(entry, request, &[], entry.text.as_deref()).transpose()
    };
    let mut results: Vec<_> = match entries {
        [only] => Vec::from_iter(first_try(only)),
        _ => entries.par_iter().with_max_len(1).filter_map(first_try).collect(),
    };
    // Files that share a namespace may have picked the same new name. The earlier file keeps it.
    let mut given = FxHashMap::<&Path, Vec<String>>::default();
    for result in &mut results {
        let Ok(Processed { entry, report, .. }) = result else { continue };
        let entry: &Entry = entry;
        let linked = entry.view(&[]);
        if report.outcome.new_globals.is_empty() || !linked.is_linked() {
            continue;
        }
        let taken: Vec<_> =
            linked.related_paths().filter_map(|it| given.get(it)).flatten().cloned().collect();
        if report.outcome.new_globals.iter().any(|name| taken.contains(name))
            && let Some(again) = process(entry, request, &taken, entry.text.as_deref()).transpose()
        {
            *result = again;
        }
        given.extend(result.iter().map(|it| (&*entry.real, it.report.outcome.new_globals.clone())));
    }
    results
}

/// `text` stands in for what is on disk.
fn process<'e>(
    entry: &'e Entry,
    request: Request,
    taken: &[String],
    text: Option<&str>,
) -> Result<Option<Processed<'e>>, Failure> {
    let attempt = || -> Result<_> {
        let text = match text.map_or_else(|| read(&entry.path), |it| Ok(it.to_string())) {
            Err(_)
                if disk::bytes(&entry.path).is_ok_and(|it| !names_spark(&disk::loosely(&it))) =>
            {
                return Ok(None);
            }
            text => text?,
        };
        let linked = entry.view(taken);
        let may_use_spark = || {
            may_hold_spark(&text)
                || entry.folder.config.options.upgrade_from.is_some() && text.contains("%sql")
                || may_join_frames(&text) && linked.imports_spark_code()
        };
        if !entry.is_named && (is_lookalike(&entry.path, &text) || !may_use_spark()) {
            return Ok(None);
        }
        let (config, settings) = (&entry.folder.config, entry.folder.settings());

        let around = Surroundings::new(settings, &linked, entry.folder.inside(&entry.path));
        let rules = &config.rules_for(&entry.path);
        let Request { mode, excerpts, patches, repository, withheld } = request;
        let old = entry.baseline.as_deref().and_then(|it| Document::open(&entry.path, it).ok());
        let baseline = old.as_ref().map(|it| it.program.text.as_str());
        let suggested_names = config.options.suggested_names;
        let task =
            Task { suggested_names, ..Task::new(around, rules, mode, config.options.unsafe_fixes) };
        let mut outcome = match engine::run(&text, Task { excerpts, withheld, baseline, ..task }) {
            Err(_) if !names_spark(&text) => return Ok(None),
            outcome => outcome?,
        };
        let mistakes = outcome.suppressed.drain(..).filter_map(|(line, name)| {
            Some(format!(
                "line {line}: a suppression comment names an {}",
                config.check_name(&name).err()?
            ))
        });
        let mut warnings: Vec<_> = mistakes.collect();
        let is_silent = entry.is_named && !outcome.has_python && outcome.unread.is_empty();
        warnings.extend(is_silent.then(|| "it has no Python cell".into()));
        let in_repository = entry.in_repository(repository);
        let patch = outcome.fixed.as_ref().filter(|_| patches).map(|fixed| {
            patch(&in_repository, in_repository != Path::new(&entry.shown), &text, fixed)
        });
        let original =
            if mode == Mode::Apply && outcome.fixed.is_some() { text } else { String::new() };
        let report = FileReport {
            path: entry.shown.clone(),
            in_repository,
            outcome,
            warnings,
            dropped: Vec::new(),
        };
        Ok(Some(Processed { entry, original, patch, report, taken: taken.to_vec() }))
    };
    let result = catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|panic| {
        let cause = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(anyhow!(
            "sparkfix crashed on this file and left it untouched; please report this: {}",
            cause.unwrap_or("a panic")
        ))
    });
    result.map_err(|it| entry.failure(&it))
}

/// Writes the fixed files. One that cannot be written becomes a failure.
pub fn write_all(results: &mut [Result<Processed, Failure>]) -> Result<()> {
    results.par_iter_mut().for_each(|result| {
        if let Ok(Processed { entry, original, report, .. }) = result
            && let Some(fixed) = &report.outcome.fixed
            && !interrupt::is_requested()
            && let Err(error) = replace(&entry.path, original, fixed)
        {
            *result = Err(entry.failure(&error));
        }
    });
    ensure!(!interrupt::is_requested(), "interrupted; each file is either fixed or as it was");
    Ok(())
}

/// The run's results, and its patches in one text.
pub fn gather(results: Vec<Result<Processed, Failure>>, mut run: Run) -> (Run, Vec<u8>) {
    let mut patches = Vec::new();
    for result in results {
        match result {
            Ok(processed) => {
                patches.extend(processed.patch.unwrap_or_default());
                run.files.push(processed.report);
            }
            Err(failure) => run.failures.push(failure),
        }
    }
    (run, patches)
}

impl Entry {
    fn view<'e>(&'e self, taken: &'e [String]) -> View<'e> {
        self.home.project().map(|project| View::new(project, &self.real, taken)).unwrap_or_default()
    }

    /// Its path from the root of `working`'s repository, or else of its own. Outside both, as shown.
    fn in_repository(&self, working: Option<&Path>) -> PathBuf {
        let root =
            working.filter(|it| self.real.starts_with(it)).or_else(|| self.home.repository());
        let inside = root.and_then(|root| self.real.strip_prefix(root).ok());
        inside
            .unwrap_or_else(|| self.path.strip_prefix(self.folder.working()).unwrap_or(&self.path))
            .into()
    }

    fn journal_folder(&self) -> &Path {
        self.folder.root()
    }

    fn failure(&self, error: &anyhow::Error) -> Failure {
        Failure { path: self.shown.clone(), cause: format!("{error:#}") }
    }
}
