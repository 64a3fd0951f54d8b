//! Finding the files under a folder.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ignore::{WalkBuilder, WalkState};
use itertools::Itertools;

use super::disk::read_loosely;
use crate::project::{Listing, Sources};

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
                it.file_type()
                    .is_some_and(|kind| kind.is_symlink() || kind.is_file() && is_code(it.path()))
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

fn is_code(path: &Path) -> bool {
    match path.extension().and_then(OsStr::to_str) {
        Some("py" | "ipynb") => true,
        // Where Synapse keeps its notebooks.
        Some("json") => path.parent().is_some_and(|it| it.ends_with("notebook")),
        _ => false,
    }
}
