//! Running the engine on text, and the command in a scratch project.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use sparkfix::config::{Config, Options};
use sparkfix::engine::{self, Mode, Outcome, Remedy, Task};
use sparkfix::project::{Surroundings, View};
use sparkfix::settings::Settings;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub fn selecting(rules: &str) -> Options {
    Options { select: Some(rules.split(',').map(String::from).collect()), ..Options::default() }
}

/// As a plain run gives it. One that also keeps excerpts, as a report does, must agree.
pub fn outcome(path: &str, text: &str, options: &Options, mode: Mode) -> Outcome {
    let config = Config::new(options.clone(), Path::new(""), Vec::new()).unwrap();
    let mut settings = Settings::default();
    settings.target.version = options.spark_version.unwrap_or(settings.target.version);
    let alone = View::default();
    let around = Surroundings::new(&settings, &alone, Path::new(path));
    let rules = &config.rules_for(around.path);
    let [plain, reported] = [false, true].map(|excerpts| {
        let task = Task {
            excerpts,
            suggested_names: options.suggested_names,
            ..Task::new(around, rules, mode, options.unsafe_fixes)
        };
        engine::run(text, task).unwrap_or_else(|error| panic!("{error:#}\n{text}"))
    });
    assert_eq!(plain.fixed, reported.fixed);
    plain
}

/// The fixed text, which a second run must leave alone.
pub fn fixed_with(path: &str, text: &str, options: &Options) -> String {
    let once = outcome(path, text, options, Mode::Apply).fixed.unwrap_or_else(|| text.to_string());
    assert_eq!(
        outcome(path, &once, options, Mode::Apply).fixed,
        None,
        "a second run changed\n{once}"
    );
    once
}

pub fn fixed(rules: &str, text: &str) -> String {
    fixed_with("job.py", text, &selecting(rules))
}

/// Why a rule that reports `text` leaves it as it is.
pub fn left(rule: &str, text: &str) -> String {
    let outcome = outcome("job.py", text, &selecting(rule), Mode::Apply);
    assert_eq!(outcome.fixed, None);
    match outcome.diagnostics.into_iter().next().map(|finding| finding.remedy) {
        Some(Remedy::Unsafe(reason) | Remedy::Person(Some(reason))) => reason,
        other => panic!("{other:?} for\n{text}"),
    }
}

/// The rule and line of each finding.
pub fn found(rules: &str, text: &str) -> Vec<(String, usize)> {
    let diagnostics = outcome("job.py", text, &selecting(rules), Mode::Check).diagnostics;
    diagnostics.iter().map(|it| (it.rule.card.name.clone(), it.start.line)).collect()
}

/// Compares with a file of the repository; `UPDATE=1 cargo test` rewrites it, to be read as a diff.
pub fn assert_current(path: &str, actual: &str) {
    let file = Path::new(ROOT).join(path);
    if std::env::var_os("UPDATE").is_some() {
        fs::write(&file, actual).unwrap();
    }
    let expected = fs::read_to_string(file).unwrap_or_default();
    assert!(
        expected == actual,
        "run `UPDATE=1 cargo test` and read:\n{}",
        sparkfix::report::diff(&expected, actual)
    );
}

pub struct Project(pub tempfile::TempDir);

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.git(&["init", "--quiet"], "");
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &[&str], input: &str) -> Output {
        self.execute(env!("CARGO_BIN_EXE_sparkfix"), arguments, input)
    }

    pub fn git(&self, arguments: &[&str], input: &str) {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        let output = self.execute("git", &[&identity, arguments].concat(), input);
        assert_eq!(output.code, 0, "git {arguments:?}: {}", output.stderr);
    }

    pub fn execute(&self, program: &str, arguments: &[&str], input: &str) -> Output {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path());
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Output { code: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    /// The findings of one file, which `--write` must leave as it is.
    pub fn left(&self, path: &str) -> String {
        assert_eq!(self.read(path), self.fix(path, &[]));
        self.run(&[path]).stdout
    }

    /// Fixes one file by `--diff | git apply` and by `--write`, which must agree.
    pub fn fix(&self, path: &str, arguments: &[&str]) -> String {
        let original = self.read(path);
        let patch = self.run(&[arguments, &["--diff", path]].concat()).stdout;
        self.git(&["apply", "--allow-empty", "--whitespace=nowarn"], &patch);
        let patched = self.read(path);
        self.write(path, original);
        let output = self.run(&[arguments, &["--write", path]].concat());
        assert_eq!((output.code, &self.read(path)), (0, &patched), "{}", output.stderr);
        patched
    }
}
