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
        ("job.py", "LATE_AGE_THRESHOLD = 3\nfrom rules import *\n"),
    ]);

    assert!(project.left("rules.py").contains("needs a name"));
    project.write("job.py", "from rules import *\n");
    assert!(project.fix("rules.py", &[]).starts_with("LATE_AGE_THRESHOLD = 17\n"));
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
        let fixed = project.fix("etl/clean.py", &[]);
        assert!(fixed.contains("withColumns"), "{fixed}");
        assert_eq!(fixed.contains("\"b\"]:\n"), is_kept, "{importer}");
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
        let output = project.run(&["--diff", "--select", "performance"]);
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
        ("ages.py", "module = importlib.import_module(\"ages\")\nmodule.col(\"age\")\n"),
        ("ages.py", "runpy.run_path(\"ages.py\")[\"col\"](\"age\")\n"),
        ("ages.py", "exec(open(\"ages.py\").read())\ncol(\"age\")\n"),
        ("ages.py", "import ages\nfor module in [ages]:\n    module.col(\"age\")\n"),
        ("ages.py", "from ages import (\n    ages,  # one each (see the docs)\n    col,\n)\n"),
    ] {
        let project = Project::with(&[(path, module), ("job.py", importer)]);
        assert!(project.left(path).contains("may rely on `col`"), "{importer}");
    }
}

#[test]
fn a_module_that_is_only_named_like_pyspark_may_supply_any_name() {
    let job = "from pyspark.sql.functions import *\nfrom pyspark_helpers import *\nnames = people.select(trim(\"name\").alias(\"name\"))\n";
    let findings = Project::with(&[("job.py", job)]).left("job.py");
    assert!(findings.contains("`trim` may have another meaning"), "{findings}");
}

#[test]
fn a_pragma_is_not_moved_off_its_code() {
    let job = "for name in df.columns:  # type: ignore\n    df = df.withColumnRenamed(name, name.lower())\n";
    let project = Project::with(&[("job.py", job)]);
    assert!(project.left("job.py").contains("a pragma would leave the code"));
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
        assert!(
            project.left("steps.py").contains("`NAMES` gives no column name twice"),
            "{}",
            importer.escape_ascii()
        );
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

/// What is said of `etl.py`, which is fixed alone and must be left as it is beside `other`.
fn left_beside(etl: &str, other: &str) -> String {
    assert_ne!(Project::with(&[("etl.py", etl)]).fix("etl.py", &[]), etl);
    Project::with(&[("etl.py", etl), ("main.py", "from etl import run\n"), ("other.py", other)])
        .left("etl.py")
}

#[test]
fn an_import_that_a_test_patches_stays() {
    let etl = "from pyspark.sql.functions import current_date\ndef run(df):\n    return df.withColumn(\"on\", current_date())\n";
    for test in [
        "import etl\nmock.patch.object(etl, \"current_date\", fake)\n",
        "from main import run\nmock.patch(\"etl.current_date\", fake)\n",
        "import etl\nmonkeypatch.setattr(etl, 'current_date', fake)\n",
        "import etl\nmock.patch.multiple(etl, current_date=fake)\n",
        "import etl\netl.current_date = fake\n",
        "def fake(name):\n    return mock.patch(\"etl.\" + name)\nfake(\"current_date\")\n",
        "import etl\nfor name in [\"current_date\"]:\n    setattr(etl, name, fake)\n",
        "import etl\nfunction = getattr(etl, name)\n",
    ] {
        assert!(left_beside(etl, test).contains("may rely on `current_date`"), "{test}");
    }
}

#[test]
fn a_star_import_that_another_file_takes_a_name_from_stays() {
    let etl = "from pyspark.sql.functions import *\ndef run(df):\n    return df.withColumn(\"name\", trim(\"name\"))\n";
    assert!(
        left_beside(etl, "from etl import run, upper\n").contains("may rely on the star import")
    );
}

#[test]
fn a_caller_in_another_file_may_rely_on_the_error_of_a_missing_column() {
    let etl = "def run(df):\n    return df.withColumn(\"net\", df.gross - df.tax)\n";
    for caller in [
        "from main import run\ntry:\n    out = run(df)\nexcept AttributeError:\n    out = df\n",
        "from etl import run as step\ntry:\n    out = step(df)\nexcept Exception:\n    log()\n",
        "from etl import run\nself.assertRaises(AttributeError, run, df)\n",
    ] {
        assert!(left_beside(etl, caller).starts_with("No findings"), "{caller}");
    }
}

#[test]
fn a_caller_in_another_file_may_pass_a_copy_of_the_api() {
    let etl = "def run(df):\n    return df.withColumn(\"net\", df.gross - df.tax)\n";
    for caller in [
        "from etl import run\nframe.withColumn.assert_called_once()\n",
        "from sqlframe.duckdb import DuckDBSession\nfrom etl import run\n",
        "from etl import run\nclass Series:\n    def withColumn(self, name, column): ...\n",
    ] {
        assert!(left_beside(etl, caller).contains("`df` is always a Spark DataFrame"), "{caller}");
    }
}

#[test]
fn a_caller_in_another_file_may_pass_two_names_of_one_column() {
    let etl = "def run(df, names):\n    for name in names:\n        df = df.withColumn(name, df[name].cast(\"string\"))\n    return df\n";
    let caller = "from etl import run\nKEYS = [\"code\", \"CODE\"]\ndef main(df):\n    return run(df, KEYS)\n";
    assert!(left_beside(etl, caller).contains("gives no column name twice"));
}

#[test]
fn a_caller_in_another_file_may_filter_on_a_name_that_was_renamed_away() {
    let etl = "def run(df):\n    return df.select(F.upper(\"nm\").alias(\"nm\")).withColumnRenamed(\"nm\", \"name\")\nrun(spark.table(\"t\")).show()\n";
    assert!(left_beside(etl, "").contains("no later filter or sort uses the old name `nm`"));
}
