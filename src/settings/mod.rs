//! Plain data that every layer may read: the resolved settings.

mod version;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub use version::Version;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub target: Target,
    /// The user gave it, so no declaration overrules it.
    pub is_target_set: bool,
    /// The oldest Python that the project declares, where it does.
    pub python: Option<Version>,
    /// `None` leaves it to each file.
    pub line_length: Option<usize>,
    /// The project's formatter is set to its preview style.
    pub formats_in_preview: bool,
    /// The code runs on Spark 3.5 today, and is to run on Spark 4.
    pub is_upgrade: bool,
    pub catalogue: Catalogue,
}

impl Settings {
    /// The oldest Python that the code may run on: Spark 3.5 needs 3.8, and Spark 4 needs 3.9.
    pub fn python_floor(&self) -> Version {
        let implied = if self.target.version.0 >= 4 { Version(3, 9) } else { Version(3, 8) };
        self.python.map_or(implied, |declared| declared.max(implied))
    }
}

/// The DDL of tables and paths, by name.
#[derive(Clone, Debug, Default)]
pub struct Catalogue(Arc<BTreeMap<String, String>>);

impl Catalogue {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(&Self::key(name)).map(String::as_str)
    }

    /// Only a path has a letter case.
    fn key(name: &str) -> String {
        if name.contains('/') {
            name.trim_end_matches('/').into()
        } else {
            name.replace('`', "").to_lowercase()
        }
    }
}

impl FromIterator<(String, String)> for Catalogue {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(entries: I) -> Self {
        Self(Arc::new(entries.into_iter().map(|(name, ddl)| (Self::key(&name), ddl)).collect()))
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
