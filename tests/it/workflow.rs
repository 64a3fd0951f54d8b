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
        format!("DAYS_THRESHOLD = 14\n\n{UNTIDY}{}", LATE.replace("14", "DAYS_THRESHOLD"))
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
            " 1 | {LATE}   | {}^^\n- {LATE}+ DAYS_THRESHOLD = 14\n",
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
    assert!(project.run(&["--diff", "--color", "always"]).stdout.contains("\u{1b}[32m+DAYS"));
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
