//! Plain data that every layer may read: resolved settings and facts about the project.

mod version;

use std::path::Path;

pub use version::Version;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub target: Target,
    /// The oldest Python that the project declares, where it does.
    pub python: Option<Version>,
    /// `None` leaves it to each file.
    pub line_length: Option<usize>,
}

impl Settings {
    /// The oldest Python that the code may run on: Spark 3.5 needs 3.8, and Spark 4 needs 3.9.
    pub fn python_floor(&self) -> Version {
        let implied = if self.target.version.0 >= 4 { Version(3, 9) } else { Version(3, 8) };
        self.python.map_or(implied, |declared| declared.max(implied))
    }
}

/// The oldest Spark that the code must run on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    pub version: Version,
    /// Where the version was found; `None` if it is assumed.
    pub origin: Option<String>,
}

impl Default for Target {
    fn default() -> Self {
        Self { version: Version(3, 5), origin: None }
    }
}

/// What other files have to do with one file's module-level names.
///
/// Answering can mean reading the whole project, so ask only when a fix depends on it.
pub trait Neighbours {
    /// Whether any file shares this one's namespace, by `%run` or a star import.
    fn is_linked(&self) -> bool;

    /// Whether a file that shares this one's namespace, by `%run` or a star import, has `name`.
    fn mentions(&self, name: &str) -> bool;

    /// Whether such a file gives `name` a meaning other than by importing it from pyspark.
    fn rebinds(&self, name: &str) -> bool;

    /// Whether another file may read `name` from this one.
    fn relies_on(&self, name: &str) -> bool;

    /// A `%run` target that cannot be found, so that its names are unknown.
    fn missing(&self, own_runs: &[String]) -> Option<String>;

    /// `None` outside a project.
    fn project(&self) -> Option<ProjectFacts>;
}

/// The project, as one of its files sees it.
pub struct ProjectFacts {
    /// Another module, not a test, that defines a schema.
    pub other_schema_module: Option<String>,
    /// A test imports this file or is named after it.
    pub is_tested: bool,
    /// True for one file only, so that it is said once.
    pub lacks_readme: bool,
}

/// The neighbours of a file that is a whole project.
pub struct Alone;

impl Neighbours for Alone {
    fn project(&self) -> Option<ProjectFacts> {
        Some(ProjectFacts { other_schema_module: None, is_tested: false, lacks_readme: false })
    }

    fn is_linked(&self) -> bool {
        false
    }

    fn mentions(&self, _: &str) -> bool {
        false
    }

    fn rebinds(&self, _: &str) -> bool {
        false
    }

    fn relies_on(&self, _: &str) -> bool {
        false
    }

    fn missing(&self, own_runs: &[String]) -> Option<String> {
        own_runs.first().cloned()
    }
}

/// Everything outside a file's text that decides how it is fixed.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub settings: &'a Settings,
    pub neighbours: &'a dyn Neighbours,
    /// The path inside the project.
    pub path: &'a Path,
    pub is_test: bool,
}

impl<'a> Surroundings<'a> {
    pub fn new(settings: &'a Settings, neighbours: &'a dyn Neighbours, path: &'a Path) -> Self {
        Self { settings, neighbours, path, is_test: is_test(path) }
    }
}

/// Whether a path inside a project is a test's.
pub fn is_test(path: &Path) -> bool {
    path.iter().filter_map(|part| part.to_str()).any(|part| {
        let stem = part.split('.').next().unwrap_or(part);
        matches!(stem, "test" | "tests" | "conftest")
            || stem.starts_with("test_")
            || stem.ends_with("_test")
            || stem.ends_with("_tests")
    })
}
