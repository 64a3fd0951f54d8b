//! Finding the files under a folder.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ignore::{WalkBuilder, WalkState};
use itertools::Itertools;

use super::disk::{bytes, loosely, read_loosely};
use crate::config::Files;
use crate::project::{Listing, Sources};
use crate::source::{is_code, is_other_language, opens_notebook, shown};

/// Other people's code, even where no ignore file says so.
const VENDORED: &[&str] =
    &["venv", "site-packages", "node_modules", "__pycache__", "__pypackages__"];

/// A project as it is on disk, down to a depth.
pub struct Disk(pub PathBuf, pub Option<usize>);

impl Sources for Disk {
    fn list(&self) -> Listing {
        walk(&self.0, self.1).0
    }

    fn read(&self, path: &Path) -> String {
        read_loosely(path)
    }

    fn has_readme(&self) -> bool {
        let mut entries = std::fs::read_dir(&self.0).into_iter().flatten().flatten();
        entries
            .any(|entry| entry.file_name().to_string_lossy().to_lowercase().starts_with("readme"))
    }
}

/// The files around a project's code, shown from a working directory.
pub struct Around<'w>(pub &'w Path);

impl Files for Around<'_> {
    fn read(&self, path: &Path) -> String {
        loosely(&bytes(path).unwrap_or_default())
    }

    fn find(&self, folder: &Path, pattern: &str) -> Vec<PathBuf> {
        let pattern = format!("{}/{pattern}", glob::Pattern::escape(&folder.to_string_lossy()));
        glob::glob(&pattern).into_iter().flatten().flatten().collect()
    }

    fn shown(&self, path: &Path) -> String {
        shown(self.0, path)
    }
}

/// The scripts and notebooks under a folder, and what could not be listed. Links are noted, and
/// not followed.
pub fn walk(root: &Path, depth: Option<usize>) -> (Listing, Vec<ignore::Error>) {
    let found = Mutex::new(Vec::new());
    let mut builder = WalkBuilder::new(root);
    builder
        .max_depth(depth)
        .filter_entry(|it| !VENDORED.iter().any(|name| it.file_name() == *name));
    builder.build_parallel().run(|| {
        Box::new(|result| {
            let is_wanted = result.as_ref().map_or(true, |it| {
                it.file_type().is_some_and(|kind| {
                    kind.is_symlink()
                        || kind.is_file() && (is_code(it.path()) || is_other_notebook(it.path()))
                })
            });
            if is_wanted && let Ok(mut found) = found.lock() {
                found.push(result);
            }
            WalkState::Continue
        })
    });
    let (entries, errors): (Vec<_>, _) =
        found.into_inner().unwrap_or_default().into_iter().partition_result();
    let mut listing = Listing::default();
    for entry in entries {
        if entry.path_is_symlink() {
            listing
                .links
                .extend(inside(root, entry.path()).map(|target| (entry.into_path(), target)));
        } else {
            listing.files.push(entry.into_path());
        }
    }
    listing.files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    (listing, errors)
}

/// Where a link leads, as a path under `root`, which may itself be behind a link.
fn inside(root: &Path, link: &Path) -> Option<PathBuf> {
    let (real_root, target) = (root.canonicalize().ok()?, link.canonicalize().ok()?);
    Some(root.join(target.strip_prefix(real_root).ok()?))
}

/// Whether a file of SQL, Scala or R is a notebook, which may have Python cells and `%run`.
fn is_other_notebook(path: &Path) -> bool {
    let mut head = Vec::with_capacity(64);
    is_other_language(path)
        && File::open(path).and_then(|file| file.take(64).read_to_end(&mut head)).is_ok()
        && opens_notebook(&String::from_utf8_lossy(&head))
}

/// The root of the git repository around `path`.
pub fn repository_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}
