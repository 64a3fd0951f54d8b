//! Every notebook format: only changed source bytes change.

use crate::command::{TIDY, UNTIDY};
use crate::harness::Project;

const LATE: &str = "late = loans.filter(F.col(\"days\") > 14)\n";
const NAMED: &str =
    "DAYS_THRESHOLD = 14\n\nlate = loans.filter(F.col(\"days\") > DAYS_THRESHOLD)\n";

/// Checks the notebook that `around` builds, also as Windows saves it.
fn check(path: &str, around: impl Fn(&str) -> String) {
    let forms: [fn(String) -> String; 2] =
        [|it| it, |it| format!("\u{feff}{}", it.replace('\n', "\r\n"))];
    for ((before, after), form) in
        [(LATE, NAMED), (UNTIDY, TIDY)].into_iter().flat_map(|it| forms.map(|form| (it, form)))
    {
        let project = Project::with(&[(path, &form(around(before)))]);
        assert_eq!(project.fix(path, &[]), form(around(after)));
    }
}

fn jupyter(source: &str) -> String {
    format!(
        "{{\n \"cells\": [\n  {{\"cell_type\": \"markdown\", \"source\": [\"caf\\u00e9\"]}},\n  {{\"cell_type\": \"code\", \
         \"outputs\": [{{\"text\": \"1.0e3 \\/ secret\"}}],\n   \"source\": {source}}}\n ],\n \"metadata\": {{\"x\": 1.50}}\n}}"
    )
}

fn as_list(code: &str) -> String {
    let lines: Vec<_> =
        code.split_inclusive('\n').map(|it| serde_json::Value::from(it).to_string()).collect();
    format!("[\n    {}\n   ]", lines.join(",\n    "))
}

#[test]
fn databricks_source() {
    check("my notebook.py", |code| {
        format!(
            "# Databricks notebook source\n%pip install x\n\n# COMMAND ----------\n\n# DBTITLE 1,Late\n{code}\n# COMMAND ----------\n\n# MAGIC %sql\n# MAGIC select 1 \\\n"
        )
    });
}

#[test]
fn databricks_python_magic_cell() {
    check("job.py", |code| {
        let lines: String =
            code.lines().map(|it| format!("# MAGIC {it}").trim_end().to_string() + "\n").collect();
        format!("# Databricks notebook source\n# MAGIC %python\n{lines}")
    });
}

#[test]
fn fabric_source() {
    let stars = "********************";
    check("a.Notebook/notebook-content.py", |code| {
        format!(
            "# Fabric notebook source\n\n# PARAMETERS CELL {stars}\n\n{UNTIDY}\n# CELL {stars}\n\n{code}\n# METADATA {stars}\n\n# META {{}}\n"
        )
    });
}

#[test]
fn percent_format() {
    check("job.py", |code| {
        format!("# %% [markdown]\n# Title\n\n# %%\nimport os\n\n# %% Late loans\n{code}")
    });
}

#[test]
fn jupyter_lists_strings_and_cell_magics() {
    check("a.ipynb", |code| jupyter(&as_list(code)));
    check("a.ipynb", |code| jupyter(&serde_json::Value::from(code.trim_end()).to_string()));
    check("a.ipynb", |code| jupyter(&as_list(&format!("%%time\n{code}"))));
    check("a.ipynb", |code| jupyter(&as_list(&code.replace('\n', "\r\n"))));
}

#[test]
fn synapse() {
    check("notebook/a.json", |code| {
        format!("{{\"name\": \"a\", \"properties\": {}}}", jupyter(&as_list(code)))
    });
}

#[test]
fn other_languages_are_left_alone() {
    let text = jupyter(&as_list(&format!("%%sql\n{UNTIDY}")));
    assert_eq!(Project::with(&[("a.ipynb", &text)]).fix("a.ipynb", &[]), text);
}

#[test]
fn findings_give_the_cell_and_outputs_stay_out_of_the_report() {
    let project = Project::with(&[("a.ipynb", &jupyter(&as_list(&format!("%%time\n{LATE}"))))]);
    assert!(project.run(&[]).stdout.starts_with("a.ipynb:2:37: magic-literal (cell 2)"));
    project.run(&["--report"]);
    assert!(!project.read("IMPROVEMENTS.md").contains("secret"));
}

#[test]
fn a_broken_cell_is_named_and_its_words_stay_taken() {
    let text = format!("# %%\nDAYS_THRESHOLD = = 3\n# %%\n{LATE}# %%\n{UNTIDY}");
    let project = Project::with(&[("job.py", &text)]);
    assert!(project.run(&[]).stderr.contains("job.py: skipped cell 1"));
    let fixed = project.fix("job.py", &[]);
    assert!(fixed.ends_with(TIDY) && !fixed.contains("\nDAYS_THRESHOLD = 14"), "{fixed}");
}

#[test]
fn the_displayed_expression_stays_last_with_its_semicolon() {
    let chain =
        "loans.dropna().distinct().join(members, \"id\").groupBy(\"branch\").count().show();";
    let fixed = Project::with(&[("job.py", &format!("# %%\n{chain}\n"))])
        .fix("job.py", &["--select", "long-chain"]);
    assert!(
        fixed.ends_with("\nloans_with_members.groupBy(\"branch\").count().show();\n"),
        "{fixed}"
    );
}

#[test]
fn a_cell_that_makes_the_parser_panic_is_only_a_broken_cell() {
    let project = Project::with(&[("job.py", &format!("# %%\n{{a)-\n;bb\n# %%\n{UNTIDY}"))]);
    assert!(project.run(&[]).stderr.contains("job.py: skipped cell 1"));
    assert!(project.fix("job.py", &[]).ends_with(TIDY));
}
