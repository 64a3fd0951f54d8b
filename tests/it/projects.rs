//! Names that files share, and the Spark version that a project declares.

use crate::harness::Project;

const HELPER: &str =
    "# Databricks notebook source\ndef adults(df):\n    return df.filter(F.col(\"age\") > 17)\n";
const CALLER: &str = "# Databricks notebook source\n# MAGIC %run ./lib/helper\n\n# COMMAND ----------\n\nold = adults(people).filter(F.col(\"age\") > 64)\n";

#[test]
fn notebooks_joined_by_run_never_get_one_name() {
    for runs in [&["."][..], &["caller.py", "lib/helper.py"], &["lib/helper.py", "caller.py"]] {
        let project = Project::with(&[("caller.py", CALLER), ("lib/helper.py", HELPER)]);
        runs.iter().for_each(|path| assert_eq!(project.run(&["--write", path]).code, 0));
        let both = project.read("caller.py") + &project.read("lib/helper.py");
        assert_eq!(both.matches("\nAGE_THRESHOLD =").count(), 1, "{both}");
    }
}

#[test]
fn a_run_target_that_is_missing_makes_new_names_unsafe() {
    let project = Project::with(&[("caller.py", CALLER)]);
    assert!(project.run(&[]).stdout.contains("`%run ./lib/helper`, which was not found"));
    assert_eq!(project.fix("caller.py", &[]), CALLER);
}

#[test]
fn a_new_name_does_not_overwrite_a_star_importers() {
    let project = Project::with(&[
        ("rules.py", "late = df.filter(F.col(\"age\") > 17)\n"),
        ("job.py", "AGE_THRESHOLD = 3\nfrom rules import *\n"),
    ]);
    assert!(!project.fix("rules.py", &[]).contains("\nAGE_THRESHOLD"));
    assert!(!project.read("rules.py").starts_with("AGE_THRESHOLD"));
}

#[test]
fn a_name_that_another_file_imports_is_not_removed() {
    let module = "for name in [\"a\", \"b\"]:\n    df = df.withColumn(name, F.trim(name))\n";
    for (importer, is_kept) in [
        ("from etl.clean import name", true),
        ("from etl import clean as c\nc.name", true),
        ("from etl.clean import df", false),
    ] {
        let project = Project::with(&[("etl/clean.py", module), ("job.py", importer)]);
        assert_eq!(project.fix("etl/clean.py", &[]).contains("\"b\"]:\n"), is_kept, "{importer}");
    }
}

#[test]
fn the_target_comes_from_the_project() {
    for (file, text, version) in [
        ("requirements.txt", "pandas==2.1\npyspark[sql]>=3.2,<4\n", "3.2"),
        ("requirements-dev.txt", "databricks-connect==13.3.2\n", "3.4"),
        ("pyproject.toml", "[tool.poetry.dependencies]\npyspark = \"^3.1.2\"\n", "3.1"),
        ("pyproject.toml", "[project]\ndependencies = [\"pyspark<3.3\", \"x>=9\"]\n", "3.2"),
        ("uv.lock", "[[package]]\nname = \"pyspark\"\nversion = \"4.0.1\"\n", "4.0"),
        ("databricks.yml", "cluster:\n  spark_version: 12.2.x-scala2.12\n", "3.3"),
        ("sparkfix.toml", "spark-version = \"2.4\"", "2.4"),
    ] {
        let project = Project::with(&[
            (file, text),
            (
                "jobs/job.py",
                "for name in [\"a\", \"b\"]:\n    df = df.withColumn(name, F.trim(name))\n",
            ),
        ]);
        let output = project.run(&["--diff"]);
        assert!(
            output.stderr.contains(&format!("Spark {version}, from {file}")),
            "{file}: {}",
            output.stderr
        );
        assert_eq!(output.stdout.contains("withColumns"), version >= "3.3");
    }
}

#[test]
fn an_assumed_target_is_mentioned_when_a_fix_relies_on_it() {
    let project = Project::with(&[
        ("a.py", crate::command::UNTIDY),
        ("b.py", "for n in [\"a\", \"b\"]:\n    df = df.withColumn(n, F.trim(n))\n"),
    ]);
    assert_eq!(
        ["a.py", "b.py"].map(|it| project.run(&[it]).stdout.contains("3.5 is assumed")),
        [false, true]
    );
}

#[test]
fn an_import_that_another_file_relies_on_stays_however_that_file_spells_it() {
    let module = "from pyspark.sql.functions import col\nages = people.select(col(\"age\"))\n";
    for (path, importer) in [
        ("pyspark_utils.py", "from pyspark_utils import col\n"),
        ("ages.py", "from ages import (\n    ages,  # one each (see the docs)\n    col,\n)\n"),
    ] {
        let project = Project::with(&[(path, module), ("job.py", importer)]);
        assert_eq!(project.fix(path, &[]), module, "{importer}");
    }
}

#[test]
fn a_module_that_is_only_named_like_pyspark_may_supply_any_name() {
    let job = "from pyspark.sql.functions import *\nfrom pyspark_helpers import *\nnames = people.select(trim(\"name\").alias(\"name\"))\n";
    assert_eq!(Project::with(&[("job.py", job)]).fix("job.py", &[]), job);
}

#[test]
fn a_pragma_is_not_moved_off_its_code() {
    let job = "for name in df.columns:  # type: ignore\n    df = df.withColumnRenamed(name, name.lower())\n";
    let project = Project::with(&[("job.py", job)]);
    assert!(project.run(&[]).stdout.contains("rename-loop"));
    assert_eq!(project.fix("job.py", &[]), job);
}

const LOOPING: &str =
    "NAMES = [\"a\", \"b\"]\nfor name in NAMES:\n    df = df.withColumn(name, F.col(name) + 1)\n";

#[test]
fn an_importer_is_seen_however_it_was_saved() {
    let notebook = |lines: &[&str]| {
        serde_json::json!({"cells": [{"cell_type": "code", "source": lines}]})
            .to_string()
            .into_bytes()
    };
    assert_ne!(Project::with(&[("steps.py", LOOPING)]).fix("steps.py", &[]), LOOPING);
    for (path, importer) in [
        ("job.py", b"\xef\xbb\xbffrom steps import NAMES\n".to_vec()),
        ("job.py", b"from steps \\\r\n    import NAMES\r\n".to_vec()),
        ("job.py", b"# caf\xe9\nfrom steps import NAMES\n".to_vec()),
        ("job.ipynb", notebook(&["from steps import NAMES"])),
        ("job.ipynb", notebook(&["from steps import(NAMES)"])),
        ("job.ipynb", notebook(&["from steps \\\n", "\timport NAMES"])),
    ] {
        let project = Project::with(&[("steps.py", LOOPING)]);
        project.write(path, &importer);
        assert_eq!(project.fix("steps.py", &[]), LOOPING, "{}", importer.escape_ascii());
    }
}

#[test]
fn a_project_that_the_walk_passes_over_keeps_its_links() {
    let files = [
        (".lib/.git/HEAD", ""),
        (".lib/steps.py", LOOPING),
        (".lib/job.py", "from steps import NAMES\n"),
    ];
    let project = Project::with(&files);
    assert_eq!(project.run(&["--write", ".lib/steps.py", "."]).code, 0);
    assert_eq!(project.read(".lib/steps.py"), LOOPING);
}
