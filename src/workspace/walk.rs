//! Finding the files under a folder.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ignore::{WalkBuilder, WalkState};
use itertools::Itertools;

/// Other people's code, even where no ignore file says so.
const VENDORED: &[&str] =
    &["venv", "site-packages", "node_modules", "__pycache__", "__pypackages__"];

/// The scripts and notebooks under a folder, in the order of their paths' bytes, and what could not be
/// listed. Links are not followed.
pub fn walk(root: &Path, depth: Option<usize>) -> (Vec<PathBuf>, Vec<ignore::Error>) {
    let found = Mutex::new(Vec::new());
    let mut builder = WalkBuilder::new(root);
    builder
        .max_depth(depth)
        .filter_entry(|it| !VENDORED.iter().any(|name| it.file_name() == *name));
    builder.build_parallel().run(|| {
        Box::new(|result| {
            let is_wanted = result.as_ref().map_or(true, |it| {
                it.file_type().is_some_and(|it| it.is_file()) && is_code(it.path())
            });
            if is_wanted && let Ok(mut found) = found.lock() {
                found.push(result.map(ignore::DirEntry::into_path));
            }
            WalkState::Continue
        })
    });
    let (mut files, errors): (Vec<_>, _) =
        found.into_inner().unwrap_or_default().into_iter().partition_result();
    files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    (files, errors)
}

fn is_code(path: &Path) -> bool {
    match path.extension().and_then(OsStr::to_str) {
        Some("py" | "ipynb") => true,
        // Where Synapse keeps its notebooks.
        Some("json") => path.parent().is_some_and(|it| it.ends_with("notebook")),
        _ => false,
    }
}
