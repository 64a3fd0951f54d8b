//! `--verify`, `--since`, and output for other programs.

use serde_json::Value;

use crate::command::{TIDY, UNTIDY};
use crate::harness::Project;

const LATE: &str = "late = loans.filter(F.col(\"days\") > 14)\n";

#[cfg(unix)]
#[test]
fn verify_drops_only_the_rule_and_file_that_fail() {
    let both = format!("{LATE}{UNTIDY}");
    let project = Project::with(&[("a.py", UNTIDY), ("b.py", &both), ("c.py", LATE)]);
    let output = project.run(&["--write", "--report", "--verify", "! grep -q THRESHOLD b.py"]);
    assert_eq!(
        [project.read("a.py"), project.read("b.py")],
        [TIDY.to_string(), format!("{LATE}{TIDY}")]
    );
    assert!(project.read("c.py").contains("THRESHOLD"));
    assert!(
        output.code == 0 && output.stderr.contains("Dropped by --verify: magic-literal in b.py."),
        "{}",
        output.stderr
    );
    assert!(project.read("IMPROVEMENTS.md").contains("the fixes of `magic-literal` were dropped"));
}

#[cfg(unix)]
#[test]
fn verify_stops_if_the_untouched_code_fails() {
    let project = Project::with(&[("a.py", UNTIDY)]);
    let output = project.run(&["--write", "--verify", "echo 3 failed; false"]);
    assert!(
        output.code == 2
            && output.stderr.contains("fails before any fix")
            && output.stderr.contains("\n3 failed"),
        "{}",
        output.stderr
    );
    assert_eq!(project.read("a.py"), UNTIDY);
}

#[cfg(unix)]
#[test]
fn an_interrupt_restores_what_is_not_verified() {
    let project = Project::with(&[("a.py", UNTIDY)]);
    let output = project.run(&[
        "--write",
        "--verify",
        "grep -qF '\\' a.py || { kill -INT $PPID; exec sleep 20; }",
    ]);
    assert!(output.code == 2 && output.stderr.contains("interrupted"), "{}", output.stderr);
    assert_eq!(project.read("a.py"), UNTIDY);
}

#[test]
fn since_leaves_old_statements_and_brings_the_constant() {
    let project =
        Project::with(&[("job.py", UNTIDY), ("old.py", LATE), ("moved.py", &LATE.repeat(3))]);
    project.git(&["add", "."], "");
    project.git(&["commit", "-qm", "Start"], "");
    project.git(&["mv", "moved.py", "renamed.py"], "");
    project.write("job.py", format!("{UNTIDY}{LATE}"));
    project.write("new.py", UNTIDY);
    assert_eq!(project.run(&["--since", "HEAD", "--write"]).code, 0);
    assert_eq!(
        project.read("job.py"),
        format!(
            "LATE_DAYS_THRESHOLD = 14\n\n{UNTIDY}{}",
            LATE.replace("14", "LATE_DAYS_THRESHOLD")
        )
    );
    assert_eq!(
        [project.read("old.py"), project.read("renamed.py"), project.read("new.py")],
        [LATE, &LATE.repeat(3), TIDY]
    );
    assert_eq!(
        [project.run(&["--since", "HEAD"]).code, project.run(&["--since", "nowhere"]).code],
        [0, 2]
    );
}

#[test]
fn machine_formats_give_the_rule_and_the_place() {
    let project = Project::with(&[("a, 100%.py", LATE)]);
    let printed = |format| project.run(&["--output-format", format]).stdout;
    let [sarif, gitlab]: [Value; 2] =
        ["sarif", "gitlab"].map(|it| serde_json::from_str(&printed(it)).unwrap());
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(result["ruleId"], sarif["runs"][0]["tool"]["driver"]["rules"][0]["id"]);
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a%2C%20100%25.py"
    );
    assert_eq!(
        (&gitlab[0]["check_name"], &gitlab[0]["location"]["lines"]["begin"]),
        (&"magic-literal".into(), &1.into())
    );
    assert!(printed("github").starts_with("::warning title=sparkfix (magic-literal),file=a%2C 100%25.py,line=1,col=37,endColumn=39::`14`"));
    assert!(
        printed("full").contains(&format!(
            " 1 | {LATE}   | {}^^\n- {LATE}+ LATE_DAYS_THRESHOLD = 14\n",
            " ".repeat(36)
        )),
        "{}",
        printed("full")
    );
}

#[test]
fn colour_is_only_for_a_terminal_or_on_request() {
    let project = Project::with(&[("a.py", LATE)]);
    assert!(!project.run(&["--diff"]).stdout.contains('\u{1b}'));
    assert!(project.run(&["--diff", "--color", "always"]).stdout.contains("\u{1b}[32m+LATE_DAYS"));
    assert!(project.run(&["--completions", "bash"]).stdout.contains("--unsafe-fixes"));
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_is_no_error() {
    let project = Project::with(&[("a.py", &LATE.repeat(5000))]);
    let output =
        project.execute("sh", &["-c", "\"$0\" | head -1", env!("CARGO_BIN_EXE_sparkfix")], "");
    assert_eq!((output.stdout.lines().count(), output.stderr.as_str()), (1, ""));
}

#[test]
fn a_suppression_of_an_unknown_rule_is_reported() {
    let project =
        Project::with(&[("a.py", &format!("# sparkfix: ignore[style, long-chian]\n{LATE}"))]);
    let warning = "warning: a.py: line 1: a suppression comment names an unknown rule `long-chian`; did you mean `long-chain`?\n";
    assert_eq!(project.run(&[]).stderr, warning);
}

#[test]
fn verify_refuses_an_empty_command() {
    let project = Project::with(&[("job.py", UNTIDY)]);
    assert_eq!(project.run(&["--write", "--verify", " "]).code, 2);
    assert_eq!(project.read("job.py"), UNTIDY);
}

#[cfg(unix)]
#[test]
fn nothing_that_the_command_starts_outlives_it() {
    let project = Project::with(&[("job.py", UNTIDY)]);
    // Whoever holds the pipe open keeps `cat` waiting, and would then leave a file.
    let script = "\"$0\" --write --verify '(sleep 5; touch late) &' 3>&1 | cat";
    project.execute("sh", &["-c", script, env!("CARGO_BIN_EXE_sparkfix")], "");
    assert!(project.read("job.py") == TIDY && !project.0.path().join("late").exists());
}

#[cfg(unix)]
#[test]
fn the_next_run_takes_back_what_a_killed_verify_left() {
    let project = Project::with(&[("jobs/a.py", UNTIDY), ("jobs/b.py", UNTIDY)]);
    // A run inside the command must not take the trial for a dead one.
    let inner = format!("'{}' >/dev/null", env!("CARGO_BIN_EXE_sparkfix"));
    project.run(&["--write", "--verify", &format!("! {inner} || kill -9 $PPID")]);
    assert_eq!(project.read("jobs/a.py"), TIDY);
    project.write("jobs/b.py", "edited = 1\n");
    let next = project.run(&["jobs"]).stderr;
    assert!(
        next.contains("jobs/a.py: took back") && next.contains("jobs/b.py: may hold"),
        "{next}"
    );
    assert_eq!([project.read("jobs/a.py"), project.read("jobs/b.py")], [UNTIDY, "edited = 1\n"]);
    assert_eq!(project.run(&[]).stderr, "");
}

fn commit(project: &Project, folder: &str) {
    project.git(&["-C", folder, "add", "--all"], "");
    project.git(&["-C", folder, "commit", "--quiet", "--message", "work"], "");
}

#[test]
fn since_compares_with_the_merge_base() {
    let project = Project::with(&[("job.py", UNTIDY)]);
    commit(&project, ".");
    project.git(&["checkout", "--quiet", "-b", "trunk"], "");
    project.run(&["--write"]);
    commit(&project, ".");
    project.git(&["checkout", "--quiet", "HEAD~"], "");
    assert_eq!(["trunk", "trunk...HEAD"].map(|it| project.run(&["--since", it]).code), [0, 0]);
}

#[cfg(unix)]
#[test]
fn since_reaches_through_links_and_into_submodules() {
    let project = Project::with(&[("real/job.py", TIDY), ("sub/old.py", UNTIDY)]);
    std::os::unix::fs::symlink("real", project.0.path().join("link")).unwrap();
    project.git(&["init", "--quiet", "sub"], "");
    commit(&project, "sub");
    commit(&project, ".");
    project.write("real/job.py", UNTIDY);
    project.write("sub/new.py", UNTIDY);
    commit(&project, "sub");
    let listing = project.run(&["--since", "HEAD", "link", "sub"]).stdout;
    let paths: Vec<_> =
        listing.lines().filter_map(|it| it.split_once(".py:")).map(|it| it.0).collect();
    assert_eq!(paths, ["link/job", "sub/new"]);

    let outside = tempfile::tempdir().unwrap();
    std::fs::write(outside.path().join("a.py"), UNTIDY).unwrap();
    let output = project.run(&["--since", "HEAD", outside.path().to_str().unwrap()]);
    assert!(output.code == 2 && output.stderr.contains("in no git repository"));
}

#[cfg(target_os = "linux")]
#[test]
fn patches_and_ci_formats_give_paths_from_the_repositorys_root() {
    let project = Project::with(&[("jobs/a.py", UNTIDY), ("tools/keep", "")]);
    let shell =
        |script: &str| project.execute("sh", &["-c", script, env!("CARGO_BIN_EXE_sparkfix")], "");
    for format in ["sarif", "gitlab", "github"] {
        let output = shell(&format!("cd jobs; \"$0\" --output-format {format}")).stdout;
        assert!(output.contains("\"jobs/a.py\"") || output.contains("file=jobs/a.py"), "{output}");
    }
    for script in [
        "(cd tools; \"$0\" --diff ../jobs) | git apply --check",
        "cd jobs; \"$0\" --diff | git apply --stat | grep a.py",
        "mv jobs/a.py \"$(printf 'caf\\351.py')\"; \"$0\" --diff | git apply --check",
    ] {
        assert_eq!(shell(script).code, 0, "{script}");
    }
}

#[test]
fn a_fingerprint_survives_a_new_finding_above() {
    let project = Project::with(&[("job.py", UNTIDY)]);
    let json = |format| -> Value {
        serde_json::from_str(&project.run(&["--output-format", format]).stdout).unwrap()
    };
    let before = json("gitlab")[0]["fingerprint"].take();
    project.write("job.py", UNTIDY.replace("trips", "docks") + UNTIDY);
    let (after, sarif) = (json("gitlab"), json("sarif")["runs"][0].take());
    assert!(after[1]["fingerprint"] == before && after[0]["fingerprint"] != before);
    assert_eq!(sarif["results"][1]["partialFingerprints"]["primaryLocationLineHash"], before);
    assert!(sarif["tool"]["driver"]["rules"][0]["fullDescription"]["text"].is_string());
}

#[test]
fn the_hint_keeps_the_options_and_paths() {
    let project = Project::with(&[("my jobs/a.py", UNTIDY)]);
    let summary = project.run(&["--diff", "--select", "style", "--unsafe-fixes", "my jobs"]).stderr;
    assert!(
        summary.contains("`sparkfix --write --unsafe-fixes --select style 'my jobs'`"),
        "{summary}"
    );
}
