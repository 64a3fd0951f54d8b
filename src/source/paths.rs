//! Arithmetic on paths, with no look at the disk.

use std::path::{Component, Path, PathBuf};

/// `path` with `.` and `..` worked out by text.
pub fn normalised(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if result.file_name().is_some() => drop(result.pop()),
            part => result.push(part),
        }
    }
    result
}

/// The way from a folder to a path, with forward slashes. Both are absolute.
pub fn relative(from: &Path, to: &Path) -> String {
    let (from, to) = (normalised(from), normalised(to));
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| "..".into());
    let down = to.components().skip(shared).map(|it| it.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}

/// Relative for what is under the working directory.
pub fn shown(working: &Path, path: &Path) -> String {
    match path.strip_prefix(working) {
        Ok(inside) => inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
        Err(_) => path.display().to_string(),
    }
}
