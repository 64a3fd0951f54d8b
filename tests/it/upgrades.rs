//! `--upgrade-from`, `--schemas` and SQL, as a user meets them. `tests/spark/upgrades` has the results.

use crate::harness::Project;

const UPGRADE: [&str; 4] = ["--upgrade-from", "3.5", "--spark-version", "4.1"];
const JOB: &str = "from pyspark.sql import functions as F\n\n\
    sales = spark.table(\"shop.sales\").join(shops, \"shop\")\n\
    sales = sales.withColumn(\"price\", F.col(\"net\") / F.col(\"units\"))\n";

fn upgraded(path: &str, text: &str) -> String {
    let project = Project::with(&[(path, text)]);
    let output = project.run(&[&UPGRADE[..], &["--write"]].concat());
    assert_eq!(output.code, 0, "{}", output.stderr);
    project.read(path)
}

#[test]
fn an_upgrade_runs_only_on_request_and_then_alone() {
    let project = Project::with(&[("job.py", JOB), ("sparkfix.toml", "select = [\"style\"]\n")]);
    let rules = |arguments: &[&str]| {
        let found = project.run(arguments).stdout;
        ["ansi-division", "implicit-join-type"].map(|rule| found.contains(rule))
    };
    assert_eq!(rules(&["--select", "all"]), [false, true]);
    assert_eq!(rules(&UPGRADE), [true, false]);
    assert_eq!(rules(&["--upgrade-from", "3.5", "--select", "style"]), [true, true]);
    assert_eq!(rules(&["--upgrade-from", "3.5", "--select", "ansi-cast"]), [false, false]);
    assert!(
        project
            .run(&["--select", "ansi-division"])
            .stderr
            .contains("only with `--upgrade-from 3.5`")
    );
    assert!(project.run(&["--upgrade-from", "2.4"]).stderr.contains("only from Spark 3.5"));
    project.write("sparkfix.toml", "upgrade-from = \"3.5\"\n");
    assert_eq!(rules(&[]), [true, false]);
}

#[test]
fn a_schemas_file_gives_types_to_every_rule() {
    let job = "from pyspark.sql import functions as F\n\n\
        sales = spark.table(\"Shop.Sales\").withColumn(\"pairs\", F.col(\"units\") * 2)\n\
        stock = spark.read.parquet(\"/data/stock/\").drop(\"shelv\")\n";
    let schemas = "shop.sales: units string\n/data/stock: \"shelf string, units int\"\n";
    let project = Project::with(&[("job.py", job), ("schemas.yaml", schemas)]);
    let found =
        |more: &[&str]| project.run(&[&UPGRADE[..], &["--select", "correctness"], more].concat());
    assert_eq!(found(&[]).code, 0);
    let typed = found(&["--schemas", "schemas.yaml"]).stdout;
    assert!(typed.contains("text-conversion") && typed.contains("did you mean `shelf`"), "{typed}");
    for (text, cause) in [
        ("a: id int\nb: id,\n", "line 2: the schema of `b`"),
        ("a: id int\nb: [id]\n", "line 2: b: invalid type"),
    ] {
        project.write("schemas.yaml", text);
        let output = found(&["--schemas", "schemas.yaml"]);
        assert!(
            output.code == 2 && output.stderr.contains(&format!("schemas.yaml: {cause}")),
            "{}",
            output.stderr
        );
    }
}

#[test]
fn sql_is_repaired_in_place() {
    let query = |sql: &str| format!("rows = spark.sql(f'''\n{sql}\n''')\n");
    for (before, after) in [
        (
            "select date(a) d, /* a / b */ '1/x' é, a % (b - c) r from t",
            "select try_cast(a as date) d, /* a / b */ '1/x' é, a % nullif(b - c, 0.0) r from t",
        ),
        (
            "SELECT a / sum(b) OVER (ORDER BY c) * 2 AS s FROM {table}",
            "SELECT a / NULLIF(sum(b) OVER (ORDER BY c), 0.0) * 2 AS s FROM {table}",
        ),
        (
            "select cast(a as date) from t where size(b) > 0 and size(c) < 2",
            "select try_cast(a as date) from t where size(b) > 0 and coalesce(size(c), -1) < 2",
        ),
        (
            "select size(a) > 0 as s from t where not (size(b) > 0)",
            "select coalesce(size(a), -1) > 0 as s from t where not (coalesce(size(b), -1) > 0)",
        ),
    ] {
        assert_eq!(upgraded("job.py", &query(before)), query(after));
    }
    for kept in [
        "select to_date(a), count(*) n from t group by to_date(a)",
        "select a / {divisor} as q, cast(a as int) as n from t",
        "select case when b = 0 then 0 else a / b end as q from t",
        "create table t (day date, n int) using parquet",
        "set spark.path = a/b",
        "select cast(a or b as double) as d, case when size(a) = 1 then 1 end as e from t where a is not null and (size(a) > 0 or b)",
    ] {
        assert_eq!(upgraded("job.py", &query(kept)), query(kept));
    }
}

#[test]
fn only_sql_cells_of_spark_are_repaired() {
    let databricks = |sql: &str| {
        format!(
            "# Databricks notebook source\r\n# MAGIC %sql\r\n# MAGIC select\r\n# MAGIC   {sql} as q from t where c = \"x\"\r\n"
        )
    };
    assert_eq!(upgraded("job.py", &databricks("a / b")), databricks("a / nullif(b, 0.0)"));
    let jupyter = |magic: &str, sql: &str| {
        format!(
            r#"{{"cells": [{{"cell_type": "code", "metadata": {{}}, "source": ["{magic}\n", "select {sql} as q"]}}], "metadata": {{}}, "nbformat": 4}}"#
        )
    };
    assert_eq!(
        upgraded("job.ipynb", &jupyter("%%sparksql", "a / b")),
        jupyter("%%sparksql", "a / nullif(b, 0.0)")
    );
    assert_eq!(upgraded("job.ipynb", &jupyter("%%sql", "a / b")), jupyter("%%sql", "a / b"));
}

#[test]
fn a_notebook_gets_one_lenient_function_and_keeps_its_way_of_importing() {
    let cell = |name: &str| {
        format!(
            "\n# COMMAND ----------\n\nsales = sales.withColumn(\"{name}\", col(\"{name}\").cast(\"int\"))\n"
        )
    };
    let notebook = format!(
        "# Databricks notebook source\nfrom pyspark.sql.functions import col, when\n{}{}",
        cell("a"),
        cell("b")
    );
    let fixed = upgraded("job.py", &notebook);
    assert_eq!(
        [fixed.matches("def lenient_int").count(), fixed.matches("lenient_int(col(").count()],
        [1, 2],
        "{fixed}"
    );
    assert!(!fixed.contains("F."), "{fixed}");
    assert_eq!(upgraded("job.py", &fixed), fixed);
}

#[test]
fn the_report_names_the_stopgap_and_the_reads_without_types() {
    let project = Project::with(&[("job.py", JOB)]);
    project.run(&[&UPGRADE[..], &["--report"]].concat());
    let report = project.read("IMPROVEMENTS.md");
    let (_, last) = report.split_once("## What the upgrade cannot see").unwrap();
    assert!(last.contains("job.py:3") && last.contains("spark.sql.ansi.enabled=false"), "{report}");
}

#[test]
fn a_teams_codemod_keeps_a_name_that_a_later_release_took() {
    let card = "summary: Ours.\npattern: $DF.join($A, $B)\n";
    let project = Project::with(&[
        ("job.py", JOB),
        ("ours/size-of-null.yaml", card),
        ("ours/upgrade.yaml", card),
    ]);
    for name in ["size-of-null", "upgrade"] {
        let output = project.run(&["--codemods", "ours", "--select", name]);
        assert!(
            output.stdout.contains(&format!("{name} Ours")),
            "{}{}",
            output.stdout,
            output.stderr
        );
    }
}
