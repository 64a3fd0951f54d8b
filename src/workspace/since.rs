//! `--since`: what git says that each file was where the branch left a revision.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Entry;
use super::disk::loosely;
use super::walk::repository_of;
use crate::report::Failure;
use crate::source::{decode, shown};

pub struct Revision<'r> {
    name: &'r str,
    /// The repository of the working directory. Its submodules follow the commits that it records.
    home: Option<PathBuf>,
    repositories: FxHashMap<PathBuf, Result<Repository, String>>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
struct Repository {
    /// `None` for a submodule that is new.
    base: Option<String>,
    tracked: FxHashSet<String>,
    /// The tracked files that differ from the base, each with the blob that it had there, if any.
    changed: FxHashMap<String, Option<String>>,
}

impl<'r> Revision<'r> {
    pub fn new(working: &Path, name: &'r str) -> Self {
        // `main...HEAD` is how git itself says it.
        let name = name.trim_end_matches("...HEAD").trim_end_matches("...");
        let home = repository_of(working).map(Path::to_path_buf);
        Self { name, home, repositories: FxHashMap::default(), warnings: Vec::new() }
    }

    /// Keeps the entries that have changed, each with the text that it had. `Err` if the revision is
    /// unknown to the working directory's own repository.
    pub fn narrow(
        &mut self,
        entries: Vec<Entry>,
        failures: &mut Vec<Failure>,
    ) -> Result<Vec<Entry>> {
        if let Some(home) = self.home.clone() {
            self.open(&home).context("--since")?;
        }
        let mut kept = Vec::new();
        for mut entry in entries {
            match self.compare(&mut entry) {
                Ok(has_changed) => kept.extend(has_changed.then_some(entry)),
                Err(error) => failures.push(entry.failure(&error.context("--since"))),
            }
        }
        Ok(kept)
    }

    fn compare(&mut self, entry: &mut Entry) -> Result<bool> {
        let root = repository_of(&entry.real).context("it is in no git repository")?;
        let (repository, name) = (self.open(root)?, shown(root, &entry.real));
        match repository.changed.get(&name) {
            Some(Some(blob)) => {
                let old = git(root, &["cat-file", "blob", blob])?;
                entry.baseline = Some(decode(old.clone()).unwrap_or_else(|_| loosely(&old)));
                Ok(true)
            }
            Some(None) => Ok(true),
            None => Ok(!repository.tracked.contains(&name)),
        }
    }

    fn open(&mut self, root: &Path) -> Result<&Repository> {
        if !self.repositories.contains_key(root) {
            let opened = self.base(root).and_then(|base| Repository::open(root, base));
            self.repositories.insert(root.to_path_buf(), opened.map_err(|it| format!("{it:#}")));
        }
        self.repositories[root].as_ref().map_err(|cause| anyhow::anyhow!("{cause}"))
    }

    fn base(&mut self, root: &Path) -> Result<Option<String>> {
        let is_nested =
            self.home.as_ref().is_some_and(|home| root != home && root.starts_with(home));
        if let Some(outer) = root.parent().and_then(repository_of).filter(|_| is_nested) {
            let (repository, name) = (self.open(outer)?, shown(outer, root));
            if repository.tracked.contains(&name) {
                let recorded =
                    |base| line(outer, &["rev-parse", "--verify", &format!("{base}:{name}")]).ok();
                return Ok(repository.base.as_ref().and_then(recorded));
            }
        }
        let (name, commit) = (self.name, format!("{}^{{commit}}", self.name));
        let commit = line(root, &["rev-parse", "--verify", "--end-of-options", &commit])
            .with_context(|| format!("git knows no revision `{name}`"))?;
        Ok(Some(line(root, &["merge-base", &commit, "HEAD"]).unwrap_or_else(|_| {
            self.warnings.push(format!(
                "--since: `{name}` shares no history with HEAD, so files are compared with `{name}` itself; in a shallow clone, fetch more"
            ));
            commit
        })))
    }
}

impl Repository {
    fn open(root: &Path, base: Option<String>) -> Result<Self> {
        let Some(commit) = &base else { return Ok(Self::default()) };
        let tracked =
            line(root, &["ls-files", "-z"])?.split_terminator('\0').map(String::from).collect();
        let listing =
            line(root, &["diff", "-z", "--raw", "--no-abbrev", "--find-renames", commit, "--"])?;
        let (mut fields, mut changed) = (listing.split_terminator('\0'), FxHashMap::default());
        // Each is `:MODE MODE BLOB BLOB STATUS`, the name, and for a rename the new name.
        while let Some((record, old)) = fields.next().zip(fields.next()) {
            let [_, _, blob, _, status] = record.split(' ').collect::<Vec<_>>()[..] else {
                continue;
            };
            let new =
                if status.starts_with(['R', 'C']) { fields.next().unwrap_or(old) } else { old };
            changed.insert(new.to_string(), (status != "A").then(|| blob.to_string()));
        }
        Ok(Self { base, tracked, changed })
    }
}

fn line(folder: &Path, arguments: &[&str]) -> Result<String> {
    Ok(String::from_utf8_lossy(&git(folder, arguments)?).trim_end().to_string())
}

fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    let mut command = Command::new("git");
    // A hook sets these for its own repository, which may not be this one.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    let output = command.args(arguments).current_dir(folder).output().context("it needs git")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim_end());
    Ok(output.stdout)
}
