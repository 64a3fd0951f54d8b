use std::path::PathBuf;

use clap::Parser;

use crate::config::{Options, OutputFormat};
use crate::engine::Mode;
use crate::report::Hint;
use crate::rules::Harm;
use crate::settings::Version;
use crate::workspace::ConfigSource;

/// A hook may pass hundreds.
const MAX_HINTED_PATHS: usize = 8;

/// Refactors PySpark code automatically, without changing what it computes.
#[derive(Parser)]
#[command(name = "sparkfix", version)]
pub struct Args {
    /// Files and folders; `-` reads standard input
    #[arg(default_value = ".")]
    pub paths: Vec<PathBuf>,

    /// Print the fixes as a unified diff
    #[arg(long, help_heading = "Fixing")]
    pub diff: bool,
    /// Apply the fixes in place
    #[arg(long, help_heading = "Fixing")]
    pub write: bool,
    /// Write IMPROVEMENTS.md: what changed, why, and what is left
    #[arg(long, help_heading = "Fixing")]
    pub report: bool,
    /// Write the report to PATH
    #[arg(long, value_name = "PATH", help_heading = "Fixing")]
    pub report_file: Option<PathBuf>,
    /// With --diff, --write or --report: exit 1 if a fix applies
    #[arg(long, help_heading = "Fixing")]
    pub check: bool,
    /// Also apply fixes that rest on an assumption or change results
    #[arg(long, help_heading = "Fixing")]
    pub unsafe_fixes: bool,
    /// Also apply fixes that need a name, with the name that they suggest
    #[arg(long, help_heading = "Fixing")]
    pub suggested_names: bool,
    /// With --write: keep only the fixes under which this shell command passes
    #[arg(long, value_name = "COMMAND", requires = "write", value_parser = command, help_heading = "Fixing")]
    pub verify: Option<String>,
    /// The oldest Spark that the code must run on
    #[arg(long, value_name = "X.Y", help_heading = "Fixing")]
    pub spark_version: Option<Version>,
    /// Run the rules that keep this version's results on Spark 4, and others only if selected
    #[arg(long, value_name = "3.5", help_heading = "Fixing")]
    pub upgrade_from: Option<Version>,
    /// Read the columns of tables and paths from FILE
    #[arg(long, value_name = "FILE", help_heading = "Fixing")]
    pub schemas: Option<PathBuf>,

    /// Run only these rules or categories, or `all`
    #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = "Rules")]
    pub select: Option<Vec<String>>,
    /// Run these too
    #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = "Rules")]
    pub extend_select: Vec<String>,
    /// Do not run these
    #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = "Rules")]
    pub ignore: Vec<String>,
    /// Report these, and do not fix them
    #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = "Rules")]
    pub unfixable: Vec<String>,
    /// Exit 1 only for findings of this harm or a worse one
    #[arg(long, value_name = "HARM", help_heading = "Rules")]
    pub fail_on: Option<Harm>,
    /// Load your own YAML rules from DIR
    #[arg(long, value_name = "DIR", help_heading = "Rules")]
    pub codemods: Vec<PathBuf>,
    /// Run the examples of your own rules as tests
    #[arg(long, help_heading = "Rules")]
    pub test_codemods: bool,
    /// List every rule
    #[arg(long, help_heading = "Rules")]
    pub list_rules: bool,
    /// Explain one rule, with examples
    #[arg(long, value_name = "RULE", help_heading = "Rules")]
    pub explain: Option<String>,

    /// Only statements that changed since the branch left this git revision
    #[arg(long, value_name = "REV", help_heading = "Files")]
    pub since: Option<String>,
    /// Use this configuration file instead of the nearest one
    #[arg(long, value_name = "PATH", conflicts_with = "isolated", help_heading = "Files")]
    pub config: Option<PathBuf>,
    /// Ignore all configuration files
    #[arg(long, help_heading = "Files")]
    pub isolated: bool,
    /// Skip matching files and folders
    #[arg(long, value_name = "GLOB", help_heading = "Files")]
    pub exclude: Vec<String>,
    /// Apply exclusions to files named on the command line too
    #[arg(long, help_heading = "Files")]
    pub force_exclude: bool,
    /// The path that standard input stands for
    #[arg(long, value_name = "PATH", help_heading = "Files")]
    pub stdin_filename: Option<PathBuf>,

    /// How to print findings
    #[arg(long, value_name = "FORMAT", help_heading = "Output")]
    pub output_format: Option<OutputFormat>,
    /// When to use colour; `auto` also respects NO_COLOR
    #[arg(long, value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    pub color: clap::ColorChoice,
    /// Print a completion script
    #[arg(long, value_name = "SHELL", help_heading = "Output")]
    pub completions: Option<clap_complete::Shell>,
}

impl Args {
    pub fn overrides(&self, working: &std::path::Path) -> Options {
        Options {
            codemods: self.codemods.iter().map(|it| working.join(it)).collect(),
            select: self.select.clone(),
            extend_select: self.extend_select.clone(),
            ignore: self.ignore.clone(),
            unsafe_fixes: self.unsafe_fixes,
            suggested_names: self.suggested_names,
            unfixable: self.unfixable.clone(),
            fail_on: self.fail_on,
            spark_version: self.spark_version,
            upgrade_from: self.upgrade_from,
            schemas: self.schemas.as_ref().map(|it| working.join(it)),
            output_format: self.output_format,
            exclude: self.exclude.clone(),
            force_exclude: self.force_exclude,
            ..Options::default()
        }
    }

    /// What a suggested command must repeat to mean the same files and rules.
    pub fn hint(&self) -> Hint {
        let text = |path: &PathBuf| path.display().to_string();
        let list =
            |names: &Vec<String>| Vec::from_iter(Some(names.join(",")).filter(|it| !it.is_empty()));
        let options = |name: &str, values: Vec<String>| -> String {
            values.iter().map(|value| format!(" --{name} {}", quoted(value))).collect()
        };
        let flag =
            |name: &str, is_set: bool| if is_set { format!(" --{name}") } else { String::new() };
        let sources = [
            options("config", self.config.iter().map(text).collect()),
            flag("isolated", self.isolated),
            options("codemods", self.codemods.iter().map(text).collect()),
        ]
        .concat();
        let paths = self.paths.iter().filter(|_| self.paths != [PathBuf::from(".")]).map(text);
        let arguments = [
            sources.clone(),
            options("select", self.select.iter().flat_map(list).collect()),
            options("extend-select", list(&self.extend_select)),
            options("ignore", list(&self.ignore)),
            options("unfixable", list(&self.unfixable)),
            flag("suggested-names", self.suggested_names),
            options("spark-version", self.spark_version.iter().map(Version::to_string).collect()),
            options("upgrade-from", self.upgrade_from.iter().map(Version::to_string).collect()),
            options("schemas", self.schemas.iter().map(text).collect()),
            options("since", self.since.iter().cloned().collect()),
            options("exclude", self.exclude.clone()),
            flag("force-exclude", self.force_exclude),
            options("stdin-filename", self.stdin_filename.iter().map(text).collect()),
            match self.paths.len() {
                ..=MAX_HINTED_PATHS => paths.map(|it| format!(" {}", quoted(&it))).collect(),
                _ => " PATHS".into(),
            },
        ];
        Hint { arguments: arguments.concat(), sources, has_unsafe_fixes: self.unsafe_fixes }
    }

    pub fn config_source(&self) -> ConfigSource {
        match &self.config {
            Some(file) => ConfigSource::File(file.clone()),
            None if self.isolated => ConfigSource::Isolated,
            None => ConfigSource::Nearest,
        }
    }

    pub fn mode(&self) -> Mode {
        match (self.write, self.diff || self.report_path().is_some()) {
            (true, _) => Mode::Apply,
            (false, true) => Mode::Preview,
            (false, false) => Mode::Check,
        }
    }

    pub fn report_path(&self) -> Option<PathBuf> {
        self.report_file.clone().or_else(|| self.report.then(|| "IMPROVEMENTS.md".into()))
    }

    pub fn reads_stdin(&self) -> bool {
        self.stdin_filename.is_some() || self.paths.iter().any(|it| it.as_os_str() == "-")
    }
}

/// An unset variable in a script gives an empty command, which would pass every fix.
fn command(text: &str) -> Result<String, &'static str> {
    if text.lines().all(|line| line.trim().is_empty() || line.trim().starts_with('#')) {
        Err("the command is empty, so it would verify nothing")
    } else {
        Ok(text.into())
    }
}

/// A value as one word of a shell, where it cannot be taken for an option.
fn quoted(value: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_.,/".contains(c);
    match value {
        _ if value.starts_with('-') && value != "-" => quoted(&format!("./{value}")),
        _ if value.chars().all(is_plain) => value.into(),
        _ => shlex::try_quote(value).unwrap_or_default().into(),
    }
}
