//! A record of the fixes that are on trial, from which the next run takes them back if this one is killed.

use std::ffi::OsString;
use std::fs::File;
use std::io::BufReader;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::disk::{read, replace, stage};

/// In the root of the project.
const NAME: &str = ".sparkfix-unverified";

#[derive(Serialize, Deserialize)]
pub struct Change {
    /// Inside the project.
    pub path: OsString,
    pub old: String,
    pub new: String,
}

/// Its lock tells a trial that is still running from one that was killed.
pub struct Journal {
    path: PathBuf,
    _lock: File,
}

impl Journal {
    pub fn write(root: &Path, changes: &[Change]) -> Result<Self> {
        let path = root.join(NAME);
        let write = || -> Result<File> {
            let staged = stage(&path, &serde_json::to_vec(changes)?, None)?;
            // Where the file system has no locks, a trial is only unprotected from other runs.
            let _ = staged.as_file().try_lock();
            Ok(staged.persist_noclobber(&path)?)
        };
        let lock =
            write().with_context(|| format!("cannot record the trial in {}", path.display()))?;
        Ok(Self { path, _lock: lock })
    }

    /// Call it once every change is verified or taken back.
    pub fn close(self) -> Result<()> {
        Ok(std::fs::remove_file(&self.path)?)
    }
}

/// Takes back what a killed trial left in `folder`, and says for each file what became of it.
pub fn recover(folder: &Path) -> Result<Vec<(PathBuf, &'static str)>> {
    let path = folder.join(NAME);
    let Ok(file) = File::open(&path) else { return Ok(Vec::new()) };
    if matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
        return Ok(Vec::new());
    }
    let unreadable =
        || format!("{}: not a record of a `--verify` trial; delete it", path.display());
    let changes: Vec<Change> =
        serde_json::from_reader(BufReader::new(&file)).with_context(unreadable)?;
    let mut outcomes = Vec::new();
    for Change { path: inside, old, new } in changes {
        let stays_inside =
            Path::new(&inside).components().all(|it| matches!(it, Component::Normal(_)));
        anyhow::ensure!(stays_inside, unreadable());
        let target = folder.join(inside);
        match read(&target) {
            Ok(text) if text == new => {
                replace(&target, &new, &old).with_context(|| {
                    format!("{}: cannot take back its unverified fixes", target.display())
                })?;
                outcomes
                    .push((target, "took back the fixes that a killed `--verify` left unverified"));
            }
            Ok(text) if text != old => {
                outcomes.push((target, "may hold fixes that a killed `--verify` left unverified; it has been edited since, so they stay"));
            }
            _ => {}
        }
    }
    std::fs::remove_file(&path)?;
    Ok(outcomes)
}
