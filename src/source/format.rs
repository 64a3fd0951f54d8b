//! Which files hold code, and in what form.

use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Script,
    Databricks,
    Fabric,
    /// Its percent and light formats.
    Jupytext,
    Jupyter,
    Synapse,
    Zeppelin,
}

/// Those of the files that an import or a `%run` can name without one.
const EXTENSIONS: [&str; 8] = ["py", "ipy", "ipynb", "json", "zpln", "sql", "scala", "r"];

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// A file's name without the extension of a script or notebook.
pub fn without_extension(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, own)) if EXTENSIONS.iter().any(|it| own.eq_ignore_ascii_case(it)) => stem,
        _ => name,
    }
}

pub fn is_json(path: &Path) -> bool {
    has_extension(path, &["ipynb", "json", "zpln"])
}

/// Whether the name is that of a script or a notebook. Synapse and Zeppelin each keep theirs as `.json`.
pub fn is_code(path: &Path) -> bool {
    has_extension(path, &["py", "ipy", "ipynb", "zpln"])
        || has_extension(path, &["json"])
            && (path.ends_with("note.json")
                || path.parent().is_some_and(|it| it.ends_with("notebook")))
}

/// Such a file has Python in it only if it is a notebook, which [`opens_notebook`] tells.
pub fn is_other_language(path: &Path) -> bool {
    has_extension(path, &["sql", "scala", "r"])
}

pub fn opens_notebook(text: &str) -> bool {
    text.lines().next().is_some_and(|line| line.contains(" notebook source"))
}

/// Whether a file shares an extension with notebooks, and is none.
pub fn is_lookalike(path: &Path, text: &str) -> bool {
    has_extension(path, &["json"])
        && !text.contains("\"cells\"")
        && !text.contains("\"paragraphs\"")
        || is_other_language(path) && !opens_notebook(text)
}
