//! `--since`: what git says that each file was.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

pub struct Revision {
    root: PathBuf,
    commit: String,
    /// The files that differ from it, each with the name that it had there, if any.
    changed: FxHashMap<PathBuf, Option<String>>,
}

impl Revision {
    pub fn open(working: &Path, revision: &str) -> Result<Self> {
        let root = working.join(git(working, &["rev-parse", "--show-cdup"])?.trim_end());
        let root = crate::source::normalised(&root);
        let commit = git(
            &root,
            &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")],
        );
        let commit = commit
            .with_context(|| format!("--since: git knows no revision `{revision}`"))?
            .trim_end()
            .to_string();
        let untracked = git(&root, &["ls-files", "-z", "--others", "--exclude-standard"])?;
        let mut changed: FxHashMap<_, _> =
            untracked.split_terminator('\0').map(|it| (root.join(it), None)).collect();
        let listing =
            git(&root, &["diff", "-z", "--name-status", "--find-renames", &commit, "--"])?;
        let mut fields = listing.split_terminator('\0');
        while let Some((status, old)) = fields.next().zip(fields.next()) {
            let new =
                if status.starts_with(['R', 'C']) { fields.next().unwrap_or(old) } else { old };
            changed.insert(root.join(new), (status != "A").then(|| old.to_string()));
        }
        Ok(Self { root, commit, changed })
    }

    pub fn has_changed(&self, path: &Path) -> bool {
        self.changed.contains_key(path)
    }

    /// A file's text at the revision; `None` if it is new.
    pub fn text_of(&self, path: &Path) -> Result<Option<String>> {
        let old = self.changed.get(path).and_then(Option::as_ref);
        old.map(|it| git(&self.root, &["cat-file", "blob", &format!("{}:{it}", self.commit)]))
            .transpose()
    }
}

fn git(folder: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new("git")
        .args(arguments)
        .current_dir(folder)
        .output()
        .context("--since needs git")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim_end());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
