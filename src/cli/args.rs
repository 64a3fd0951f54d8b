use std::path::PathBuf;

use clap::Parser;

use crate::config::{Options, OutputFormat};
use crate::engine::Mode;
use crate::settings::Version;
use crate::workspace::ConfigSource;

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
    /// With --write: keep only the fixes under which this shell command passes
    #[arg(long, value_name = "COMMAND", requires = "write", help_heading = "Fixing")]
    pub verify: Option<String>,
    /// The oldest Spark that the code must run on
    #[arg(long, value_name = "X.Y", help_heading = "Fixing")]
    pub spark_version: Option<Version>,

    /// Run only these rules or categories, or `all`
    #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = "Rules")]
    pub select: Option<Vec<String>>,
    /// Run these too
    #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = "Rules")]
    pub extend_select: Vec<String>,
    /// Do not run these
    #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = "Rules")]
    pub ignore: Vec<String>,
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

    /// Only statements that changed since this git revision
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
            spark_version: self.spark_version,
            output_format: self.output_format,
            exclude: self.exclude.clone(),
            force_exclude: self.force_exclude,
            ..Options::default()
        }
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
