//! What a project declares: its Spark, and its line length.

use crate::harness::Project;

const JOB: &str = "df = spark.table(\"t\").join(other, \"k\")\n";

fn target(project: &Project) -> String {
    let listing = project.run(&[]).stdout;
    let stated = listing.split("The target is Spark ").nth(1);
    stated.map_or("none", |it| &it[..3]).to_string()
}

#[test]
fn each_kind_of_file_gives_the_oldest_spark() {
    let lock = "[[package]]\nname = \"delta\"\nversion = \"1.0\"\n\n[package.extras]\nspark = [\"pyspark (>=2.4)\"]\n\n";
    let locked = format!("{lock}[[package]]\nname = \"pyspark\"\nversion = \"3.4.1\"\n");
    for (path, text, expected) in [
        ("requirements.txt", "PySpark[sql] == 3.1.2 \\\n  --hash=sha256:00 # old", "3.1"),
        ("requirements.txt", "databricks_connect~=12.2", "3.3"),
        ("requirements.txt", "pyspark>=3.5.0,<3.5.3", "3.5"),
        ("requirements.txt", "pyspark<3.5.3", "none"),
        ("requirements.txt", "pyspark<=3.2", "3.2"),
        ("requirements.txt", "pyspark<3", "2.4"),
        ("requirements.txt", "pyspark-client==4.0.0", "4.0"),
        ("requirements.txt", "pyspark-stubs==2.4\n# pyspark==3.1", "none"),
        ("requirements.txt", "-r deps/base.txt", "3.0"),
        ("Requirements.txt", "pyspark @ file:///wheels/pyspark-3.1.2.tar.gz", "3.1"),
        ("databricks.yml", "variables: {dbr: {default: 10.4}}\nx: ${var.dbr}.x-scala2.12", "3.2"),
        ("requirements/prod.txt", "pyspark==3.2.*", "3.2"),
        ("pyproject.toml", "[project]\ndescription = \"pyspark>=2.4\"", "none"),
        ("pyproject.toml", "[dependency-groups]\ndev = [\"pyspark>=3.3\"]", "3.3"),
        ("pyproject.toml", "[tool.poetry.dependencies.pyspark]\nversion = \"^3.1\"", "3.1"),
        (
            "pyproject.toml",
            "[tool.poetry.group.a.dependencies]\nPySpark = \"3.5.* || ~3.2\"",
            "3.2",
        ),
        ("Pipfile", "[packages]\n\"pyspark\" = {extras = [\"sql\"], version = \"==3.1.2\"}", "3.1"),
        ("Pipfile.lock", "{\"default\": {\"pyspark\": {\"version\": \"==3.2.1\"}}}", "3.2"),
        ("poetry.lock", lock, "none"),
        ("poetry.lock", &locked, "3.4"),
        ("environment.yml", "dependencies:\n- conda-forge::pyspark=3.2.1=py_0", "3.2"),
        ("environment.yml", "dependencies:\n- pip:\n  - -r deps/base.txt", "3.0"),
        (
            "setup.py",
            "V = '3.1'\nsetup(description='pyspark>2', install_requires=[f'pyspark=={V}'])",
            "3.1",
        ),
        ("setup.cfg", "[options]\ninstall_requires =\n    numpy\n    pyspark>=3.2\n", "3.2"),
        ("databricks.yml", "variables:\n  runtime:\n    default: 10.4.x-scala2.12", "3.2"),
        ("databricks.yml", "include: [jobs/*/*.yml]", "3.3"),
    ] {
        let included = [
            ("deps/base.txt", "pyspark==3.0.3\n-r base.txt"),
            ("jobs/a/b.yml", "spark_version: 12.2.x-cpu-ml-scala2.12"),
        ];
        let project = Project::with(&[("job.py", JOB), (path, text), included[0], included[1]]);
        assert_eq!(target(&project), expected, "{path}: {text}");
    }
}

#[test]
fn requirements_are_read_in_any_encoding_that_pip_takes() {
    let project = Project::with(&[("job.py", JOB)]);
    let utf16 = "\u{feff}pyspark==3.1.2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, b"# caf\xe9\npyspark==3.1.2".to_vec(), "\u{feff}pyspark==3.1.2".into()] {
        project.write("requirements.txt", bytes);
        assert_eq!(target(&project), "3.1");
    }
}

#[test]
fn a_notebook_names_its_own_spark_unless_the_user_does() {
    let cell = |code: &str| serde_json::json!({"cell_type": "code", "source": code});
    for (first, version) in [
        ("%glue_version 3.0", None),
        ("!pip3 -q install x \\\n pyspark==3.1.2", None),
        ("%conda install pyspark=3.1", None),
        ("!pip install -q pyspark==3.1.2", None),
        ("", Some("3.1")),
    ] {
        let metadata = serde_json::json!({"a365ComputeOptions": {"sparkVersion": version}});
        let text = serde_json::json!({"cells": [cell(first), cell(JOB)], "metadata": metadata});
        let project = Project::with(&[
            ("a.ipynb", &text.to_string()),
            ("requirements.txt", "pyspark==3.5.1"),
        ]);
        assert_eq!(target(&project), "3.1");
        project.write("sparkfix.toml", "spark-version = \"4.0\"");
        assert_eq!(target(&project), "4.0");
    }
}

#[test]
fn the_formatters_line_length_outranks_the_linters() {
    let code = format!("x = spark.table(\"{}\") \\\n    .distinct()\n", "t".repeat(70));
    for (formatter, lines) in [("", 1), ("[tool.black]", 4), ("[tool.ruff]\nline-length = 90", 4)] {
        let files = [
            ("job.py", &*code),
            (".flake8", "[flake8]\nmax-line-length = 120"),
            ("pyproject.toml", formatter),
        ];
        assert_eq!(Project::with(&files).fix("job.py", &[]).lines().count(), lines, "{formatter}");
    }
}

#[test]
fn a_notebooks_pin_reaches_the_notebooks_that_run_it() {
    let job = format!("# %%\n%run ./setup\n# %%\n{JOB}");
    let project =
        Project::with(&[("job.py", &job), ("setup.py", "# %%\n%pip install pyspark==3.1.2\n")]);
    assert!(project.run(&["job.py"]).stdout.contains("The target is Spark 3.1"));
}
