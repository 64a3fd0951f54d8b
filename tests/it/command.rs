//! The command line: exit codes, output, configuration and bad input.

use crate::harness::Project;

pub const UNTIDY: &str = "trips = spark.table(\"trips\") \\\n    .distinct()\n";
pub const TIDY: &str = "trips = spark.table(\"trips\").distinct()\n";
const UNSAFE: &str = "for name in names:\n    df = df.withColumn(name, F.col(name) * 2)\n";

#[test]
fn exit_codes_tell_findings_from_success() {
    let project = Project::with(&[("job.py", UNTIDY)]);
    let listing = project.run(&[]);
    assert!(
        listing.stdout.starts_with("job.py:1:30: backslash-continuation "),
        "{}",
        listing.stdout
    );
    let codes = [
        &[][..],
        &["--diff"],
        &["--diff", "--check"],
        &["--write", "--check"],
        &["--write", "--check"],
        &[],
    ];
    assert_eq!(codes.map(|arguments| project.run(arguments).code), [1, 0, 1, 1, 0, 0]);
    assert_eq!(project.read("job.py"), TIDY);
}

#[test]
fn json_gives_each_findings_tier() {
    let project = Project::with(&[("a.py", UNTIDY), ("b.py", UNSAFE)]);
    let json: serde_json::Value =
        serde_json::from_str(&project.run(&["--output-format", "json"]).stdout).unwrap();
    assert_eq!((&json[0]["path"], &json[0]["fix"]["safety"]), (&"a.py".into(), &"safe".into()));
    assert_eq!(
        (&json[1]["category"], &json[1]["fix"]["safety"]),
        (&"performance".into(), &"unsafe".into())
    );
}

#[test]
fn unsafe_fixes_need_asking_for() {
    let project = Project::with(&[("job.py", UNSAFE)]);
    assert_eq!(project.run(&["--diff"]).stdout, "");
    assert!(project.run(&["--diff", "--unsafe-fixes"]).stdout.contains("withColumns"));
    assert!(
        project
            .run(&["--diff", "--unsafe-fixes", "--spark-version", "3.2"])
            .stdout
            .contains(".select(")
    );
    project.write("sparkfix.toml", "extend-safe-fixes = ['with-column-loop']");
    assert!(project.run(&["--diff"]).stdout.contains("withColumns"));
}

#[test]
fn standard_input_is_fixed_to_standard_output() {
    let project = Project::with(&[]);
    assert_eq!(project.pipe(&["--write", "-"], UNTIDY).stdout, TIDY);
    assert_eq!(project.pipe(&["--write", "-"], TIDY).stdout, TIDY);
    assert!(project.pipe(&["--stdin-filename", "a/b.py"], UNTIDY).stdout.starts_with("a/b.py:1:"));
}

#[test]
fn bad_files_are_named_and_the_rest_are_fixed() {
    let project = Project::with(&[
        ("broken.py", "spark.table(\n"),
        ("good.py", UNTIDY),
        ("locked.py", UNTIDY),
        ("bad.ipynb", "{spark"),
    ]);
    project.write("latin.py", b"spark = '\xe9'\n");
    project.write("brackets.py", format!("x = spark.range{}\n", "(".repeat(4_000_000)));
    project.write("deep.py", format!("x = spark{}\n", ".a".repeat(5000)));
    let locked = project.0.path().join("locked.py");
    let mut permissions = locked.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(locked, permissions).unwrap();
    let output = project.run(&["--write", ".", "absent.py"]);
    assert_eq!(output.code, 2);
    for cause in [
        "broken.py: syntax error at line",
        "UTF-8",
        "locked.py: cannot write",
        "absent.py: cannot read",
        "brackets.py: code is nested",
        "deep.py: code is nested",
        "bad.ipynb: not a valid notebook",
    ] {
        assert!(output.stderr.contains(cause), "{cause}: {}", output.stderr);
    }
    assert_eq!([project.read("good.py"), project.read("locked.py")], [TIDY, UNTIDY]);
}

#[test]
fn bad_configuration_names_the_file_and_suggests() {
    for (config, message) in [
        ("selct = []", "sparkfix.toml: line 1: unknown key `selct`; did you mean `select`?"),
        ("ignore = ['long-chains']", "unknown rule `long-chains`; did you mean `long-chain`?"),
        ("rules.long-chain.max-call = 3", "did you mean `max-calls`?"),
        ("rules.long-chain.max-calls = 'six'", "must be a positive whole number"),
        ("spark-version = 'new'", "`new` is not a version"),
    ] {
        let project = Project::with(&[("job.py", UNTIDY), ("sparkfix.toml", config)]);
        let output = project.run(&["--write"]);
        assert!(output.code == 2 && output.stderr.contains(message), "{}", output.stderr);
        assert_eq!(project.read("job.py"), UNTIDY);
    }
}

#[test]
fn the_nearest_configuration_applies() {
    let config = "[tool.sparkfix]\nexclude = ['old']\nper-file-ignores = {'b*.py' = ['style']}";
    let files = ["a.py", "b.py", "old/c.py", "team/d.py"].map(|path| (path, UNTIDY));
    let project = Project::with(
        &[
            &files[..],
            &[("pyproject.toml", config), ("team/sparkfix.toml", "select = ['long-chain']")],
        ]
        .concat(),
    );
    let listed = |arguments: &[&str]| project.run(arguments).stdout.matches(".py:1:").count();
    let counts = [
        &[][..],
        &["--isolated"],
        &["old/c.py"],
        &["old/c.py", "--force-exclude"],
        &["--exclude", "a.py"],
        &["--config", "team/sparkfix.toml"],
    ];
    assert_eq!(counts.map(listed), [1, 4, 1, 0, 0, 0]);
}

#[test]
fn comments_suppress_findings_and_fixes() {
    for (comment, findings) in [
        ("# sparkfix: ignore[backslash-continuation]", 0),
        ("# sparkfix: ignore-file", 0),
        ("# fmt: off", 1),
    ] {
        let text = format!("{comment}\n{UNTIDY}");
        let project = Project::with(&[("job.py", &text)]);
        assert_eq!(project.run(&[]).stdout.matches("job.py:").count(), findings);
        assert_eq!(project.fix("job.py", &[]), text);
    }
    let project =
        Project::with(&[("job.py", &format!("# sparkfix: ignore[long-chain]\n{UNTIDY}"))]);
    assert!(project.fix("job.py", &[]).ends_with(TIDY));
}

#[test]
fn the_report_replaces_only_its_own_file() {
    let project = Project::with(&[("job.py", UNTIDY), ("IMPROVEMENTS.md", "Our plans\n")]);
    assert_eq!(project.run(&["--write", "--report"]).code, 2);
    assert_eq!([project.read("IMPROVEMENTS.md"), project.read("job.py")], ["Our plans\n", UNTIDY]);
    project.run(&["--report-file", "r.md"]);
    assert!(project.read("r.md").contains("**proposes** 1 fix"));
    project.run(&["--write", "--report-file", "r.md"]);
    assert!(project.read("r.md").contains("**applied** 1 fix"));
}

#[test]
fn the_report_stays_short_at_ten_thousand_findings() {
    let project = Project::with(&[(
        "job.py",
        &"late = trips.filter(F.col(\"a\") + F.col(\"b\") > 5)\n".repeat(10_000),
    )]);
    project.run(&["--report"]);
    let report = project.read("IMPROVEMENTS.md");
    assert!(report.contains("10000 findings") && report.lines().count() < 60, "{report}");
}

#[cfg(unix)]
#[test]
fn writing_keeps_the_mode_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (project, outside) =
        (Project::with(&[("job.py", UNTIDY)]), Project::with(&[("job.py", UNTIDY)]));
    let path = |name: &str| project.0.path().join(name);
    std::fs::set_permissions(path("job.py"), PermissionsExt::from_mode(0o751)).unwrap();
    symlink(path("job.py"), path("link.py")).unwrap();
    symlink(outside.0.path().join("job.py"), path("outside.py")).unwrap();
    project.run(&["--write", "link.py"]);
    project.run(&["--write"]);
    assert!(path("link.py").is_symlink());
    assert_eq!([project.read("job.py"), outside.read("job.py")], [TIDY, UNTIDY]);
    assert_eq!(path("job.py").metadata().unwrap().permissions().mode() & 0o777, 0o751);
}

#[cfg(unix)]
#[test]
fn paths_stay_text_in_the_report_and_the_terminal() {
    let name = "a|b`<img>\u{1b}[31m.py";
    let project = Project::with(&[(name, UNTIDY)]);
    assert!(project.run(&[]).stdout.starts_with("a|b`<img>\\u{1b}[31m.py:1:"));
    project.run(&["--report"]);
    assert!(
        project
            .read("IMPROVEMENTS.md")
            .contains(r"[a\|b\`\<img\>\\u{1b}\[31m.py:1](a%7Cb%60%3Cimg%3E%1B%5B31m.py#L1)")
    );
    assert_eq!(project.fix(name, &[]), TIDY);
}

#[test]
fn rules_are_listed_and_explained() {
    let project = Project::with(&[]);
    assert_eq!(
        project.run(&["--list-rules"]).stdout.lines().count(),
        sparkfix::rules::BUILT_IN.len()
    );
    assert!(project.run(&["--explain", "long-chain"]).stdout.contains("max-calls"));
    assert_eq!(project.run(&["--explain", "long"]).code, 2);
}

const CODE: &str = "loans = loans.filter(F.col(\"kind\") == 7)\n";

#[test]
fn a_fix_that_needs_a_name_waits_for_one() {
    let project = Project::with(&[("job.py", CODE)]);
    assert!(project.left("job.py").contains("(needs a name, such as `KIND_VALUE`)"));
    assert_eq!(project.fix("job.py", &["--unsafe-fixes"]), CODE);
    assert!(project.fix("job.py", &["--suggested-names"]).starts_with("KIND_VALUE = 7\n"));
}

#[test]
fn an_unfixable_rule_only_reports() {
    let project =
        Project::with(&[("job.py", UNTIDY), ("sparkfix.toml", "unfixable = [\"style\"]")]);
    assert!(project.left("job.py").contains("its rule is `unfixable`"));
}

#[test]
fn only_findings_of_the_given_harm_fail_a_run() {
    let project = Project::with(&[("style.py", UNTIDY), ("slow.py", UNSAFE)]);
    let codes =
        ["readability", "slowness", "failure"].map(|it| project.run(&["--fail-on", it]).code);
    assert_eq!(codes, [1, 1, 0]);
    assert_eq!(project.run(&["--diff", "--check", "--fail-on", "slowness"]).code, 0);
}

#[test]
fn a_minor_finding_that_cannot_be_fixed_is_shown_only_on_request() {
    let project = Project::with(&[("job.py", &CODE.replace('\n', "  # interlibrary\n"))]);
    assert_eq!([project.run(&[]).code, project.run(&["--select", "style"]).code], [0, 1]);
}

#[test]
fn a_new_import_takes_the_projects_alias() {
    let job = "df = spark.table(\"t\")\nx = df.filter(df.a.isNull())\n";
    let project = Project::with(&[
        ("job.py", job),
        ("other.py", "import pyspark.sql.functions as sf\n"),
        ("maps.py", "from sedona.sql import st_functions as fn\n"),
    ]);
    assert!(project.fix("job.py", &[]).contains("sf.col(\"a\")"));
}

#[test]
fn the_report_shows_the_users_own_statement_and_its_counts_add_up() {
    let statement = "late = loans.filter(loans.days > 14) \\\n    .join(members, \"id\")";
    let job = format!("loans = spark.table(\"loans\")\n{statement}\nloans.distinct()\n");
    let project = Project::with(&[("job.py", &job)]);
    let found = project.run(&[]).stdout.matches("job.py:").count();
    project.run(&["--write", "--report"]);
    let report = project.read("IMPROVEMENTS.md");
    assert_eq!(report.matches(&format!("```python\n{statement}\n```")).count(), 4, "{report}");
    assert!(report.contains("- `LATE_DAYS_THRESHOLD`: [job.py:6]"), "{report}");
    assert!(report.contains(&format!("| **Total** | {found} | 4 | 0 | 0 | 1 | 0 |")), "{report}");
    assert!(report.find("discarded-result").unwrap() < report.find("## Summary").unwrap());
}
