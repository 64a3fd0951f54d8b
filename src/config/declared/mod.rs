//! What a project's other files declare: its Spark and Python versions, and its line length.

mod bounds;
mod bundle;
mod setup;
mod tables;

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::settings::{Settings, Target, Version};
use crate::source::Pin;
use bounds::Bound;

/// Where the files of a project come from.
pub trait Files {
    /// Empty if the file cannot be read.
    fn read(&self, path: &Path) -> String;

    /// What a glob matches in a folder, in order.
    fn find(&self, folder: &Path, pattern: &str) -> Vec<PathBuf>;

    fn shown(&self, path: &Path) -> String;
}

#[derive(Clone, Default)]
pub struct Declared {
    pub spark: Option<Target>,
    pub python: Option<Version>,
    /// Whether the formatter uses its preview style.
    pub preview: Option<bool>,
    formatter_length: Option<usize>,
    linter_length: Option<usize>,
}

/// What one file says.
#[derive(Default)]
struct Facts {
    bounds: Vec<Bound>,
    preview: Option<bool>,
    formatter_length: Option<usize>,
    linter_length: Option<usize>,
    /// The requirements files that it includes, relative to itself.
    includes: Vec<String>,
}

type Reader = fn(&str) -> Facts;

fn reader(file_name: &str) -> Option<Reader> {
    let name = file_name.to_ascii_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    Some(match (stem, extension) {
        (_, "txt" | "in" | "pip" | "lock")
            if stem.contains("requirements") || stem.contains("constraints") =>
        {
            requirements
        }
        ("pyproject", "toml") | ("pipfile", "") => tables::manifest,
        ("ruff" | ".ruff", "toml") => tables::ruff,
        ("uv" | "poetry" | "pdm", "lock") | ("pylock", "toml") => tables::lock,
        ("pipfile", "lock") => tables::pipfile_lock,
        (_, "yml" | "yaml") if stem.starts_with("env") || stem.starts_with("conda") => {
            tables::conda
        }
        ("setup", "py") => setup::script,
        ("setup", "cfg") | ("tox", "ini") | ("", "flake8") => setup::ini,
        _ => return None,
    })
}

impl Declared {
    /// What a folder with these entries declares. Where files disagree, the oldest version counts.
    pub fn of(folder: &Path, names: &[String], files: &dyn Files) -> Self {
        let (mut this, mut pending) = (Self::default(), Vec::new());
        for name in names {
            pending.extend(reader(name).map(|read| (folder.join(name), read)));
            if name == "requirements" {
                let lists = ["requirements/**/*.txt", "requirements/**/*.in"];
                let lists = lists.iter().flat_map(|pattern| files.find(folder, pattern));
                pending.extend(lists.map(|path| (path, requirements as Reader)));
            } else if ["databricks.yml", "databricks.yaml"].contains(&name.as_str()) {
                for (path, bounds) in bundle::runtimes(&folder.join(name), files) {
                    this.add(&files.shown(&path), &Facts { bounds, ..Facts::default() });
                }
            }
        }
        let mut next = 0;
        while let Some((path, read)) = pending.get(next).cloned() {
            let facts = read(files.read(&path).trim_start_matches('\u{feff}'));
            this.add(&files.shown(&path), &facts);
            for include in &facts.includes {
                let included = crate::source::normalised(&path.with_file_name(include));
                if pending.iter().all(|(seen, _)| *seen != included) {
                    pending.push((included, requirements));
                }
            }
            next += 1;
        }
        this
    }

    fn add(&mut self, shown_path: &str, facts: &Facts) {
        for bound in &facts.bounds {
            match *bound {
                Bound::Spark(version) => {
                    let target = Target { version, origin: Some(shown_path.to_string()) };
                    self.spark = self.spark.take().into_iter().chain([target]).min();
                }
                Bound::Python(version) => {
                    self.python = self.python.into_iter().chain([version]).min()
                }
            }
        }
        self.preview = self.preview.or(facts.preview);
        self.formatter_length = self.formatter_length.or(facts.formatter_length);
        self.linter_length = self.linter_length.or(facts.linter_length);
    }

    /// A formatter lays code out to its length, so that outranks the one that a linter allows.
    pub fn line_length(&self) -> Option<usize> {
        self.formatter_length.or(self.linter_length)
    }

    /// What a folder declares, with its parent's declarations for the rest.
    pub fn or(self, parent: &Self) -> Self {
        Self {
            spark: self.spark.or_else(|| parent.spark.clone()),
            python: self.python.or(parent.python),
            preview: self.preview.or(parent.preview),
            formatter_length: self.formatter_length.or(parent.formatter_length),
            linter_length: self.linter_length.or(parent.linter_length),
        }
    }
}

/// The settings for a notebook that names its own Spark, unless the user or an older pin overrules it.
pub fn pinned(settings: &Settings, pins: &[Pin], path: &Path) -> Option<Settings> {
    let bounds = pins.iter().filter_map(|pin| match pin {
        Pin::Spark(version) => Some(Bound::Spark(version.parse().ok()?)),
        Pin::Glue(version) => Some(Bound::glue(version.parse().ok()?)),
        Pin::Requirement(text) => Bound::requirement(text).or_else(|| Bound::conda(text)),
    });
    let mut own = Declared::default();
    own.add(&path.display().to_string(), &Facts { bounds: bounds.collect(), ..Facts::default() });
    let (target, known) = (own.spark?, &settings.target);
    let counts = known.origin.is_none() || target.version < known.version;
    (counts && !settings.is_target_set).then(|| Settings { target, ..settings.clone() })
}

/// A file as pip reads it: a requirement or an option on each line.
fn requirements(text: &str) -> Facts {
    let mut facts = Facts::default();
    for line in text.replace("\\\r\n", "").replace("\\\n", "").lines() {
        let words = line.split_whitespace().take_while(|word| !word.starts_with('#')).collect_vec();
        let line = words.join(" ");
        let options = ["--requirement", "--constraint", "-r", "-c"];
        match options.iter().find_map(|option| line.strip_prefix(option)) {
            Some(path) => {
                let path = path.trim_matches([' ', '=', '"', '\'']);
                facts.includes.push(path.trim_start_matches("file:").replace("{toxinidir}/", ""));
            }
            None => facts.bounds.extend(line.split(" --").next().and_then(Bound::requirement)),
        }
    }
    facts
}
