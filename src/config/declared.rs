//! What a project's other files declare: its Spark and Python versions, and its line length.

use crate::settings::{Target, Version};

/// Each Databricks runtime from which a newer Spark ships.
const RUNTIMES: &[(Version, Version)] = &[
    (Version(0, 0), Version(2, 4)),
    (Version(7, 0), Version(3, 0)),
    (Version(8, 0), Version(3, 1)),
    (Version(10, 0), Version(3, 2)),
    (Version(11, 0), Version(3, 3)),
    (Version(13, 0), Version(3, 4)),
    (Version(14, 0), Version(3, 5)),
    (Version(17, 0), Version(4, 0)),
    (Version(18, 0), Version(4, 1)),
];

#[derive(Clone, Default)]
pub struct Declared {
    pub spark: Option<Target>,
    pub python: Option<Version>,
    pub line_length: Option<usize>,
}

pub fn is_declaration(file_name: &str) -> bool {
    let (stem, extension) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
    match extension {
        "txt" | "in" => stem.contains("requirements") || stem.contains("constraints"),
        "toml" => matches!(stem, "pyproject" | "ruff" | ".ruff"),
        "py" | "cfg" => stem == "setup",
        "lock" => matches!(stem, "uv" | "poetry" | "pdm"),
        "yml" | "yaml" => matches!(stem, "databricks" | "environment" | "conda"),
        _ => matches!(file_name, "Pipfile" | ".flake8"),
    }
}

impl Declared {
    /// Takes in one file. Where files disagree, the oldest version counts.
    pub fn read(&mut self, shown_path: &str, text: &str) {
        let runtime = |it: Version| {
            RUNTIMES.iter().rfind(|(since, _)| *since <= it).map_or(it, |(_, spark)| *spark)
        };
        let runtimes = lower_bounds(text, "databricks-connect")
            .chain(lower_bounds(text, "spark_version").filter(|_| text.contains("-scala")));
        let versions = lower_bounds(text, "pyspark").chain(runtimes.map(runtime));
        let targets =
            versions.map(|version| Target { version, origin: Some(shown_path.to_string()) });
        self.spark = self.spark.take().into_iter().chain(targets).min();
        let pythons =
            lower_bounds(text, "requires-python").chain(lower_bounds(text, "python_requires"));
        self.python = self.python.into_iter().chain(pythons).min();
        let mut settings = text.lines().filter_map(|line| line.split_once('='));
        let length =
            settings.find(|(key, _)| matches!(key.trim(), "line-length" | "max-line-length"));
        self.line_length =
            self.line_length.or_else(|| length?.1.split_whitespace().next()?.parse().ok());
    }

    /// What a folder declares, with its parent's declarations for the rest.
    pub fn or(self, parent: &Self) -> Self {
        Self {
            spark: self.spark.or_else(|| parent.spark.clone()),
            python: self.python.or(parent.python),
            line_length: self.line_length.or(parent.line_length),
        }
    }
}

/// The oldest version that each mention of `name` allows, in any of the usual file formats.
fn lower_bounds<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = Version> {
    text.match_indices(name).filter_map(move |(at, _)| {
        let is_name = |c: char| c.is_alphanumeric() || "-_./".contains(c);
        let (line, rest) = (text[..at].rsplit('\n').next()?, &text[at + name.len()..]);
        if line.ends_with(is_name) || rest.starts_with(is_name) || line.contains('#') {
            return None;
        }
        // A lock file gives the version on the next line.
        let locked = rest.strip_prefix('"').map(str::trim_start).filter(|_| line == "name = \"");
        let rest = locked.unwrap_or(rest).lines().next()?;
        let rest =
            rest.strip_prefix('[').and_then(|it| it.split_once(']')).map_or(rest, |(_, it)| it);
        let rest = rest.trim_start_matches([' ', '=', ':', '{', '(']).trim_start_matches("version");
        let rest = if rest.starts_with("\",") || rest.starts_with("',") { "" } else { rest };
        let specifier =
            rest.trim_start_matches([' ', '=', '"', '\'']).split(['"', '\'', ';', '#']).next()?;
        let bounds =
            specifier.split(',').map(str::trim).filter(|it| !it.starts_with('!')).filter_map(
                |bound| {
                    let digits = bound.trim_start_matches(['<', '>', '=', '~', '^', ' ']);
                    let mut parts =
                        digits.split(|c: char| !c.is_ascii_digit()).map(|it| it.parse().ok());
                    let version = Version(parts.next()??, parts.next().flatten().unwrap_or(0));
                    // An upper bound alone matters only if it rules out the usual target.
                    match bound.starts_with('<') {
                        false => Some(version),
                        true if version > Target::default().version => None,
                        true => Some(if version.1 == 0 {
                            Version(version.0.checked_sub(1)?, 4)
                        } else {
                            Version(version.0, version.1 - 1)
                        }),
                    }
                },
            );
        bounds.min()
    })
}
