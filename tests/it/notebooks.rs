//! Every notebook format: only changed source bytes change.

use serde_json::{Value, json};

use crate::command::{TIDY, UNTIDY};
use crate::harness::{Project, assert_current};

const STARS: &str = "********************";
const ENVIRONMENT: &str = "# /// script\n# [tool.databricks.environment]\n# ///\n";
const LATE: &str = "late = loans.filter(F.col(\"days\") > 14)\n";
const NAMED: &str =
    "LATE_DAYS_THRESHOLD = 14\n\nlate = loans.filter(F.col(\"days\") > LATE_DAYS_THRESHOLD)\n";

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
    let lines: Vec<_> = code.split_inclusive('\n').map(|it| Value::from(it).to_string()).collect();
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
    check("a.Notebook/notebook-content.py", |code| {
        format!(
            "# Fabric notebook source\n\n# PARAMETERS CELL {STARS}\n\n{UNTIDY}\n# CELL {STARS}\n\n{code}\n# METADATA {STARS}\n\n# META {{}}\n"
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
    check("a.ipynb", |code| jupyter(&Value::from(code.trim_end()).to_string()));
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
    let text = format!("# %%\nLATE_DAYS_THRESHOLD = = 3\n# %%\n{LATE}# %%\n{UNTIDY}");
    let project = Project::with(&[("job.py", &text)]);
    assert!(project.run(&[]).stderr.contains("job.py: skipped cell 1"));
    let fixed = project.fix("job.py", &[]);
    assert!(fixed.ends_with(TIDY) && !fixed.contains("\nLATE_DAYS_THRESHOLD = 14"), "{fixed}");
}

#[test]
fn the_displayed_expression_stays_last_with_its_semicolon() {
    let chain = "loans.dropna().join(members, \"id\").select(a).filter(b).groupBy(\"branch\").count().limit(9).show();";
    let fixed = Project::with(&[("job.py", &format!("# %%\n{chain}\n"))])
        .fix("job.py", &["--select", "long-chain"]);
    assert!(
        fixed.contains("\nloans_with_members = ") && fixed.ends_with(".limit(9).show();\n"),
        "{fixed}"
    );
}

#[test]
fn a_cell_that_makes_the_parser_panic_is_only_a_broken_cell() {
    let project = Project::with(&[("job.py", &format!("# %%\n{{a)-\n;bb\n# %%\n{UNTIDY}"))]);
    assert!(project.run(&[]).stderr.contains("job.py: skipped cell 1"));
    assert!(project.fix("job.py", &[]).ends_with(TIDY));
}

/// A Jupyter notebook of code cells, each with its metadata.
fn notebook(metadata: Value, cells: &[(Value, &str)]) -> String {
    let cell =
        |(own, code): &(Value, &str)| json!({"cell_type": "code", "metadata": own, "source": code});
    json!({"cells": cells.iter().map(cell).collect::<Vec<_>>(), "metadata": metadata}).to_string()
}

fn plain(cells: &[&str]) -> String {
    notebook(json!({}), &cells.iter().map(|code| (json!({}), *code)).collect::<Vec<_>>())
}

/// The code of each cell after `--write`.
fn fixed_cells(text: &str) -> Vec<String> {
    let fixed = Project::with(&[("a.ipynb", text)]).fix("a.ipynb", &[]);
    let cells = serde_json::from_str::<Value>(&fixed).unwrap()["cells"].take();
    cells.as_array().unwrap().iter().map(|it| it["source"].as_str().unwrap().into()).collect()
}

#[test]
fn a_cell_that_does_not_run_is_named_and_defines_nothing() {
    let skipped = format!("%skip\n{LATE}");
    let not_evaluated = format!("#| eval: false\n{LATE}");
    for first in [
        (json!({"run_control": {"frozen": true}}), LATE),
        (json!({"tags": ["skip-execution"]}), LATE),
        (json!({}), &skipped),
        (json!({}), &not_evaluated),
    ] {
        let text = notebook(json!({}), &[first.clone(), (json!({}), LATE)]);
        assert_eq!(fixed_cells(&text), [first.1, NAMED]);
        let listing = Project::with(&[("a.ipynb", &text)]).run(&[]);
        assert!(listing.stderr.contains("a.ipynb: skipped cell 1, which is "));
        assert!(listing.stdout.contains("; 1 cell skipped."));
    }
    let cell = |meta| format!("# CELL {STARS}\n\n{LATE}\n# METADATA {STARS}\n\n# META {meta}\n\n");
    let text = format!("# Fabric notebook source\n\n{}{}", cell("\"frozen\": true"), cell("{}"));
    let fixed = Project::with(&[("job.py", &text)]).fix("job.py", &[]);
    assert!(fixed.find(LATE).unwrap() < fixed.find(NAMED).unwrap(), "{fixed}");
}

#[test]
fn constants_and_imports_are_repeated_after_whatever_clears_them() {
    const BOUND: &str = "df = spark.table(\"t\")\nlate = df.filter(df.days > 14)\n";
    let whole = "from pyspark.sql import functions as F\n\nLATE_DAYS_THRESHOLD = 14\n\n\
        df = spark.table(\"t\")\nlate = df.filter(F.col(\"days\") > LATE_DAYS_THRESHOLD)\n";
    let first = format!("from pyspark.sql import functions as F\n\n{BOUND}");
    for reset in [
        "%reset -f",
        "%stop_session",
        "reset -f",
        "%%configure -f\n{}",
        "dbutils.library.restartPython()",
    ] {
        assert_eq!(fixed_cells(&plain(&[&first, reset, BOUND])), [whole, reset, whole]);
    }
    let within = fixed_cells(&plain(&[&format!("{first}%reset -f\n{BOUND}")]));
    assert_eq!(within, [format!("{whole}%reset -f\n{whole}")]);
    let exported = fixed_cells(&plain(&[&first, &format!("#| export\n{BOUND}")]));
    assert_eq!(exported[1], format!("#| export\n{whole}"));

    let job = format!("# %%\n{first}# %%\n%run ./setup\n# %%\n{BOUND}");
    for (setup, times) in [("x = 1\n", 1), ("dbutils.library.restartPython()\n", 2)] {
        let fixed = Project::with(&[("job.py", &job), ("setup.py", setup)]).fix("job.py", &[]);
        assert_eq!(fixed.matches("LATE_DAYS_THRESHOLD = 14").count(), times, "{fixed}");
    }
}

#[test]
fn an_import_that_is_seen_to_outlive_pip_is_not_repeated() {
    let code = "df = spark.table(\"t\").select(F.upper(\"a\").alias(\"a\"))\nx = df.filter(df.a.isNull())\n";
    let fixed =
        fixed_cells(&plain(&["from pyspark.sql import functions as F", "%pip install x", code]));
    assert_eq!(fixed[2], code.replace("df.a.", "F.col(\"a\")."));
}

#[test]
fn lines_that_a_platform_reads_stay_first() {
    for top in ["#| label: late", "#@title Late", "# %%time", "# !pip install x"] {
        check("job.py", |code| format!("# %%\n{top}\n{code}"));
    }
    check("job.py", |code| format!("# Databricks notebook source\n{ENVIRONMENT}{code}"));
}

#[test]
fn the_light_format_has_a_cell_for_each_paragraph() {
    let steps = ["a", "b", "c"].map(|it| format!("df = df.withColumn(\"{it}\", F.lit(1))\n"));
    let text = |joint| format!("# +\nx = 1\n\ny = 2\n# -\n\n{}", steps.join(joint));
    let fixed = |text: &str| Project::with(&[("job.py", text)]).fix("job.py", &[]);
    assert_eq!(fixed(&text("\n# Prose.\n\n")), text("\n# Prose.\n\n"));
    assert!(fixed(&text("")).contains("withColumns"));
}

#[test]
fn a_magic_that_is_saved_as_a_comment_still_runs() {
    let import = "# %%\nfrom pyspark.sql.functions import col\nx = df.select(col(\"a\"))\n";
    let project = Project::with(&[("job.py", &format!("{import}# %time x.filter(col(\"a\"))\n"))]);
    assert!(project.left("job.py").contains("may rely on `col`"));
    let steps = ["a", "b", "c"].map(|it| format!("df = df.withColumn(\"{it}\", F.lit(1))\n"));
    project.write("job.py", steps.join("# %time df.count()\n"));
    assert!(project.left("job.py").contains("is a magic"));
}

#[test]
fn a_function_that_runs_alone_gets_its_own_constants_and_imports() {
    let bound = "    df = spark.table(\"t\")\n    return df.filter(df.days > 14)\n";
    for around in [
        "@task.virtualenv(requirements=[\"pyspark\"])\ndef late():\n{}",
        "def late():\n{}\n\nPythonVirtualenvOperator(python_callable=late)\n",
    ] {
        let top = "from pyspark.sql import functions as F\n\nprint(F)\n\n\n";
        let text = |body: &str| top.to_string() + &around.replace("{}", body);

        let whole = "    from pyspark.sql import functions as F\n\n    DAYS_THRESHOLD = 14\n\n"
            .to_string()
            + &bound.replace("df.days > 14", "F.col(\"days\") > DAYS_THRESHOLD");
        assert_eq!(Project::with(&[("dag.py", &text(bound))]).fix("dag.py", &[]), text(&whole));
    }
}

#[test]
fn marimo_cells_get_only_private_names() {
    let text = include_str!("../spark/notebooks/cells.marimo.py");
    assert_current("snapshots/cells.marimo.py", &Project::with(&[("a.py", text)]).fix("a.py", &[]));
    let lone = "import marimo\n@app.cell\ndef _(spark):\n    df = spark.table(\"t\")\n    x = df.filter(df.a.isNull())\n";
    assert!(Project::with(&[("a.py", lone)]).left("a.py").contains("marimo would share `F`"));
}

#[test]
fn python_is_fixed_under_every_magic_that_runs_it() {
    let language = |name: &str| json!({"language_info": {"name": name}});
    for (metadata, magic) in [
        (language("python"), "%%spark -o late\n"),
        (language("scala"), "%%pyspark\n"),
        (json!({"application/vnd.databricks.v1+notebook": {"language": "sql"}}), "%python\n"),
        (json!({"kernelspec": {"name": "pysparkkernel", "language": ""}}), ""),
    ] {
        let text = notebook(metadata, &[(json!({}), &format!("{magic}{LATE}"))]);
        assert_eq!(fixed_cells(&text), [format!("{magic}{NAMED}")]);
    }
    for (path, sign) in [("a.sql", "--"), ("A.SCALA", "//")] {
        check(path, |code| {
            let line = |it: &str| format!("{sign} MAGIC {it}").trim_end().to_string() + "\n";
            let lines: String = ["%python"].into_iter().chain(code.lines()).map(line).collect();
            format!("{sign} Databricks notebook source\nx\n\n{sign} COMMAND ----------\n\n{lines}")
        });
    }
    check("a.zpln", |code| {
        let paragraphs = [format!("%spark\n{UNTIDY}"), format!("%spark.pyspark\n{code}")];
        json!({"paragraphs": paragraphs.map(|text| json!({"text": text}))}).to_string()
    });
    check("A.IPYNB", |code| jupyter(&as_list(code)).replace("1.50", "[NaN, -Infinity]"));
    check("colab.py", |code| format!("{code}!pip install pyspark\n"));
}

#[test]
fn scala_under_spark_magic_is_left_alone() {
    let scala = "%%spark\nspark.table(\"a\").join(b, \"k\")\n";
    let synapse =
        notebook(json!({"kernelspec": {"name": "synapse_pyspark"}}), &[(json!({}), scala)]);
    assert_eq!(fixed_cells(&synapse), [scala]);
    assert_eq!(fixed_cells(&plain(&["%spark add -l scala", scala]))[1], scala);
    assert!(
        Project::with(&[("a.ipynb", &synapse)]).run(&["a.ipynb"]).stderr.contains("no Python cell")
    );
}

#[test]
fn spark_code_that_is_not_read_is_never_passed_in_silence() {
    let surrogate = plain(&["x = spark.table(\"HALF\")"]).replace("HALF", "\\ud83d");
    for (text, cause) in [
        (plain(&[&format!("%%timeit\n{UNTIDY}")]), "is under `%%timeit`"),
        (plain(&[UNTIDY, "%%spark\nx = 1"]), "runs in another interpreter"),
        (surrogate, "has half of a surrogate pair"),
    ] {
        let listing = Project::with(&[("a.ipynb", &text)]).run(&[]);
        assert_eq!(listing.stdout, "No findings in 1 file; 1 cell skipped.\n");
        assert!(listing.stderr.contains(cause), "{}", listing.stderr);
    }
}

#[test]
fn a_notebook_that_runs_a_file_keeps_that_files_names() {
    let library =
        "from pyspark.sql.functions import col\nx = spark.table(\"t\").select(col(\"a\"))\n";
    let databricks = |sign: &str, top: &str| {
        format!(
            "{sign} Databricks notebook source\n{top}{sign} MAGIC %run ./lib\n\n{sign} COMMAND ----------\n\n{sign} MAGIC %python\n{sign} MAGIC col(\"b\")\n"
        )
    };
    let runs = [
        "%run -i lib.py --day 3",
        "%run -t -N 5 lib.py # set-up",
        "%run {base}/lib.py",
        "%run $path",
        "%run ./li{suffix}",
        "%run ./LIB",
        "%run -m lib",
        "run lib.py",
        "%time %run lib.py",
        "%run -i \\\n  lib.py",
        "%run -p -s time lib.py",
        "exec(open(\"lib.py\").read())",
        "get_ipython().run_line_magic('run', 'lib.py')",
    ];
    let callers = runs.map(|run| ("main.ipynb", plain(&[run, "col(\"b\")"]))).into_iter().chain([
        ("main.sql", databricks("--", "")),
        ("main.scala", databricks("//", "")),
        ("main.py", databricks("#", ENVIRONMENT)),
        ("main.py", "# %%\n# %run ./lib.py\ncol(\"b\")\n".into()),
    ]);
    for (path, caller) in callers {
        let project = Project::with(&[("lib.py", library), (path, &caller)]);
        assert!(project.left("lib.py").contains("may rely on `col`"), "{caller}");
    }
    let other = plain(&["%run ./other_{suffix}", "col(\"b\")"]);
    let project = Project::with(&[("lib.py", library), ("main.ipynb", &other)]);
    assert!(project.fix("lib.py", &[]).contains("F.col"));

    #[cfg(unix)]
    {
        let caller = plain(&["%run ./alias.py", "col(\"b\")"]);
        let project = Project::with(&[("shared/lib.py", library), ("main.ipynb", &caller)]);
        std::os::unix::fs::symlink("shared/lib.py", project.0.path().join("alias.py")).unwrap();
        for path in ["shared/lib.py", "alias.py"] {
            assert!(project.left(path).contains("may rely on `col`"));
        }
    }
}

#[test]
fn a_script_that_resets_ipython_gets_its_constant_below_that() {
    let top = "from IPython import get_ipython\nget_ipython().run_line_magic(\"reset\", \"-sf\")\n";
    check("job.py", |code| format!("{top}{code}"));
}

#[test]
fn a_function_that_another_file_ships_gets_its_own_constant() {
    let job = format!("def late():\n    {LATE}");
    let dag = "from job import late\nPythonVirtualenvOperator(python_callable=late)\n";
    let fixed = Project::with(&[("job.py", &job), ("dag.py", dag)]).fix("job.py", &[]);
    assert!(fixed.starts_with("def late():\n    LATE_DAYS_THRESHOLD = 14\n"), "{fixed}");
}

#[test]
fn a_frame_is_followed_from_one_marimo_cell_to_the_next() {
    let text = "import marimo\n@app.cell\ndef _(spark):\n    y = spark.table(\"t\")\n    return (y,)\n@app.cell\ndef _(y):\n    z = y.join(y, \"k\")\n";
    assert!(Project::with(&[("a.py", text)]).fix("a.py", &[]).contains("how=\"inner\""));
}
