//! Ways in which other fixers have hurt their users.

use sparkfix::config::Options;
use sparkfix::engine::{Mode, Remedy};

use crate::command::{TIDY, UNTIDY};
use crate::harness::{Project, fixed, left, outcome, selecting};

const STEPS: &str = ".dropna().join(members, \"id\").select(kept).filter(late).groupBy(\"branch\").count().limit(9)";

#[test]
fn comments_inside_and_above_a_rewrite_survive() {
    let text = "# above\ntop = (\n    # root\n    loans.dropna()  # a\n    .distinct()\n    # b\n    .join(members, \"id\")  # noqa: X1\n    .select(kept).filter(late).groupBy(\"branch\").count()\n    .limit(9)\n)  # end\n";
    let fixed = fixed("long-chain", text);
    for kept in [
        "# above\ntop = (\n    # root\n    loans",
        ".dropna()  # a\n",
        "# b\n",
        "\"id\")  # noqa: X1\n",
        "  # end\n",
    ] {
        assert!(fixed.contains(kept), "{kept}: {fixed}");
    }
}

#[test]
fn a_pragma_is_not_left_behind_by_its_code() {
    let text = format!("top = loans{STEPS}  # type: ignore\n");
    assert!(left("long-chain", &text).contains("pragma"));
}

#[test]
fn strings_are_neither_indented_nor_cut_short() {
    let text =
        "def f():\n    return spark.sql(\"\"\"select a\n  from t\"\"\") \\\n        .distinct()\n";
    let wrapped = fixed("all", text);
    assert!(
        wrapped.contains("\"\"\"select a\n  from t\"\"\"") && !wrapped.contains('\\'),
        "{wrapped}"
    );
    let [a, b] = ["a", "b"].map(|it| format!("\"{}\"", it.repeat(50)));
    assert_eq!(
        fixed("backslash-continuation", &format!("q = {a} \\\n  {b}\nspark.sql(q)\n")),
        format!("q = (\n  {a}\n  {b}\n)\nspark.sql(q)\n")
    );
}

#[test]
fn no_quote_is_nested_in_a_formatted_string() {
    for (rule, step) in
        [("implicit-join-type", "join(members, 'id')"), ("bound-column", "filter(loans.days > 14)")]
    {
        let text = format!("loans = spark.table('loans')\nprint(f\"{{loans.{step}.count()}}\")\n");
        assert_eq!(left(rule, &text), "it is inside a formatted string");
    }
}

#[test]
fn a_new_name_hides_no_variable() {
    let beside = |global| {
        fixed(
            "long-chain",
            &format!("{global} = 1\ndef f(loans):\n    return loans{STEPS}, {global}\n"),
        )
    };
    assert!(beside("limit").contains("    loans_with_members = "));
    let fixed = beside("loans_with_members");
    assert!(
        !fixed.contains("    loans_with_members = ") && fixed.contains("    loans = "),
        "{fixed}"
    );
}

#[test]
fn a_rebound_builtin_is_not_trusted() {
    let text =
        "from mine import range\nfor i in range(3):\n    df = df.withColumn(f\"c{i}\", F.lit(1))\n";
    assert!(left("with-column-loop", text).contains("gives no column name twice"));
    assert!(
        fixed("with-column-loop", text.trim_start_matches("from mine import range\n"))
            .contains("withColumns")
    );
}

#[test]
fn a_loop_variable_that_is_read_later_stays_bound() {
    let fixed = fixed(
        "with-column-loop",
        "for c in [\"a\", \"b\"]:\n    df = df.withColumn(c, F.trim(c))\nprint(c)\n",
    );
    assert!(fixed.contains("\nfor c in [\"a\", \"b\"]:\n    trimmed[c] = "), "{fixed}");
}

#[test]
fn an_import_lands_below_the_header_and_above_its_use() {
    let body = "for old in [\"a\", \"b\"]:\n    df = df.withColumn(\"t\", regexp_replace(\"t\", old, \"\"))\n";
    let import = "from pyspark.sql.functions import regexp_replace\n";
    for header in [
        "#!/usr/bin/env python\n",
        "\"\"\"Job.\"\"\"\n",
        "# %%\n%pip install x\n",
        "if debug:\n    from pyspark.sql.functions import col\n",
    ] {
        let fixed = fixed("with-column-loop", &format!("{header}{import}\n{body}"));
        assert!(
            fixed.starts_with(&format!(
                "{header}from pyspark.sql import functions as F\n{import}\n"
            )),
            "{fixed}"
        );
    }
}

#[test]
fn hundreds_of_fixes_in_one_function_settle() {
    let body = "    trips = spark.table(\"trips\") \\\n        .distinct()\n".repeat(300);
    let fixed = fixed("all", &format!("def f():\n{body}"));
    assert_eq!(fixed.matches("spark.table(\"trips\").distinct()\n").count(), 300);
}

#[test]
fn a_value_that_is_made_from_itself_is_unknown() {
    let code = "df = spark.table(\"t\")\nfor c in names:\n    df = df.withColumn(c, df.a + df.b)\n";
    for setup in [
        "names = names + [\"a\"]\n",
        "names = reduce(lambda d, c: d.withColumn(names, c), [\"a\"], spark.range(1)).columns\n",
        "others = names + [\"a\"]\nnames = others + [\"b\"]\n",
        "def load():\n    global others\n    others = names + [\"a\"]\nnames = others + [\"b\"]\n",
    ] {
        let code = format!("{setup}{code}");
        assert!(left("with-column-loop", &code).starts_with("assumes that"));
    }
}

#[test]
fn a_list_that_doubles_forty_times_is_not_built() {
    let setup = format!("names = (\"a\",)\n{}", "names = names + names\n".repeat(40));
    let code = format!(
        "{setup}df = spark.table(\"t\")\nfor c in names:\n    df = df.withColumn(c, df.a + df.b)\n"
    );
    assert!(left("with-column-loop", &code).starts_with("assumes that"));
}

#[test]
fn a_lone_backslash_ends() {
    let found = outcome(
        "job.py",
        "spark.range(1).show()\n\\\nx = 1\n",
        &selecting("backslash-continuation"),
        Mode::Apply,
    );
    assert!(found.fixed.is_none() && matches!(found.diagnostics[0].remedy, Remedy::Person(_)));
}

#[test]
fn a_separator_inside_a_string_splits_no_cell() {
    let head = format!(
        "# Databricks notebook source\ntemplate = '''\n# COMMAND ----------\n{UNTIDY}# COMMAND ----------\n'''\n"
    );
    assert_eq!(
        fixed("backslash-continuation", &format!("{head}{UNTIDY}")),
        format!("{head}{TIDY}")
    );
}

#[test]
fn a_patch_applies_without_a_final_newline_and_keeps_mixed_endings() {
    let project =
        Project::with(&[("job.py", &format!("a = 1\r\nb = 2\nc = 3\n{}", UNTIDY.trim_end()))]);
    assert_eq!(project.fix("job.py", &[]), format!("a = 1\r\nb = 2\nc = 3\n{}", TIDY.trim_end()));
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_file_whole() {
    let text = UNTIDY.repeat(200);
    let project = Project::with(&[("job.py", &text)]);
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" --write";
    let output = project.execute("sh", &["-c", script, env!("CARGO_BIN_EXE_sparkfix")], "");
    assert!(
        output.code == 2 && output.stderr.contains("job.py: cannot write"),
        "{}",
        output.stderr
    );
    assert_eq!(project.read("job.py"), text);
}

#[test]
fn a_file_that_was_edited_meanwhile_is_not_overwritten() {
    let project = Project::with(&[("job.py", "edited")]);
    assert!(sparkfix::workspace::replace(&project.0.path().join("job.py"), UNTIDY, TIDY).is_err());
    assert_eq!(project.read("job.py"), "edited");
}

#[test]
fn a_loop_with_more_than_its_rename_is_left() {
    let text = "for c in df.columns:\n    try:\n        df = df.withColumnRenamed(c, c.lower())\n    except ValueError:\n        pass\n";
    assert_eq!(left("rename-loop", text), "the loop does other work too");
}

#[test]
fn different_constants_are_not_taken_for_one() {
    let text =
        "for on in [True, False]:\n    df = df.withColumn(f\"n_{on}\", F.upper(col=f\"n_{on}\"))\n";
    assert!(left("with-column-loop", text).contains("gives no column name twice"));
}

#[test]
fn an_import_under_fmt_off_stays_even_if_unused() {
    let import = "# fmt: off\nfrom functools import reduce\n# fmt: on\n";
    let fixed = fixed(
        "with-column-loop",
        &format!(
            "{import}df = reduce(lambda a, c: a.withColumn(c, F.trim(c)), [\"x\", \"y\"], df)\n"
        ),
    );
    assert!(fixed.starts_with(import) && fixed.contains("withColumns"), "{fixed}");
}

#[test]
fn a_new_import_stays_below_the_set_up_that_pyspark_needs() {
    let head = "import findspark\nfindspark.init()\nfrom pyspark.sql import SparkSession\n";
    let fixed =
        fixed("bound-column", &format!("{head}df = spark.range(1)\ndf = df.filter(df.id > 0)\n"));
    assert!(
        fixed.starts_with(&format!("{head}from pyspark.sql import functions as F\n")),
        "{fixed}"
    );
}

#[test]
fn a_constant_is_defined_again_after_a_restart() {
    let late = "# %%\nlate = df.filter(F.col(\"days\") > 14)\n";
    let fixed =
        fixed("magic-literal", &format!("{late}# %%\ndbutils.library.restartPython()\n{late}"));
    assert_eq!(fixed.matches("DAYS_THRESHOLD = 14").count(), 2, "{fixed}");
}

#[test]
fn a_folder_walk_finds_a_file_by_any_member_that_only_spark_has() {
    let project = Project::with(&[(
        "a.py",
        "def f(df, other):\n    return df.sortWithinPartitions(\"a\").join(other, \"k\")\n",
    )]);
    assert!(project.run(&[]).stdout.contains("implicit-join-type"));
}

#[test]
fn a_file_that_keeps_to_a_longer_line_is_not_wrapped_at_88() {
    let join = format!("both = {}.join(members, \"id\").withColumn(\"a\", one)\n", "l".repeat(34));
    let wide = format!("# {}\n", "x".repeat(110)).repeat(5) + "x=1\n";
    let lines = |text: &str| {
        let fixed = fixed("implicit-join-type", text);
        assert!(fixed.contains("how=\"inner\""), "{fixed}");
        fixed.lines().count() - text.lines().count()
    };
    assert_eq!(lines(&(wide + &join)), 0);
    assert!(lines(&join) > 0);
}

#[test]
fn a_line_that_a_fix_overfills_breaks_as_a_person_would_break_it() {
    let name = "m".repeat(40);
    let chain = format!(
        "both = (\n    overdue_loans.join({name}, \"member_id\")\n    .dropDuplicates()\n)\n"
    );
    assert!(fixed("implicit-join-type", &chain).contains("    overdue_loans\n    .join(m"));
    let call =
        format!("both = loans.dropDuplicates().join(\n    {name}, \"{}\"\n)\n", "k".repeat(30));
    assert!(fixed("implicit-join-type", &call).ends_with("    how=\"inner\",\n)\n"));
}

#[test]
fn a_loop_that_changes_another_frame_on_each_turn_is_never_merged() {
    for (rule, step) in [
        ("with-column-loop", "withColumn(name, F.lit(1))"),
        ("rename-loop", "withColumnRenamed(name, \"id\")"),
    ] {
        let text = format!("for name in [\"a\", \"b\"]:\n    tables[name] = tables[name].{step}\n");
        let found = outcome(
            "job.py",
            &text,
            &Options { unsafe_fixes: true, ..selecting(rule) },
            Mode::Apply,
        );
        assert!(
            found.fixed.is_none() && matches!(found.diagnostics[0].remedy, Remedy::Person(_)),
            "{rule}"
        );
    }
}

#[test]
fn no_column_is_built_before_a_property_has_started_the_session() {
    let job = |session: &str| {
        format!(
            "class Job:\n{session}\n    def codes(self):\n        return self.spark.range(1).select(F.upper(\nF.hex(\n\"id\"\n)).alias(\"code\"))\n"
        )
    };
    let lazy = job(
        "    @cached_property\n    def spark(self):\n        return SparkSession.builder.getOrCreate()",
    );
    assert_eq!(
        left("nested-select-expression", &lazy),
        "assumes that a Spark session is already running"
    );
    let eager = job("    def __init__(self, spark):\n        self.spark = spark");
    assert!(fixed("nested-select-expression", &eager).contains("        code = F.upper("));
}

#[test]
fn a_new_import_goes_below_findspark_where_it_is_the_only_one() {
    let head = "import findspark\n\nfindspark.init()\n";
    let fixed =
        fixed("bound-column", &format!("{head}df = spark.range(1)\ndf = df.filter(df.id > 0)\n"));
    assert!(
        fixed.starts_with(&format!("{head}from pyspark.sql import functions as F\n")),
        "{fixed}"
    );
}

#[test]
fn a_new_import_is_set_off_from_a_docstring_and_a_constant() {
    for top in ["", "\"\"\"Late loans.\"\"\"\n\n"] {
        let job = format!("{top}df = spark.table(\"t\")\nx = df.filter(df.days > 14)\n");
        let head = "from pyspark.sql import functions as F\n\nDAYS_THRESHOLD = 14\n\ndf = ";
        assert!(fixed("style", &job).starts_with(&format!("{top}{head}")));
    }
}

#[test]
fn code_is_not_laid_out_from_under_a_noqa() {
    let job = format!(
        "x = legacy.table(\"{}\") \\\n    .dropDuplicates()  # noqa: F821\n",
        "t".repeat(70)
    );
    assert_eq!(
        crate::harness::left("backslash-continuation", &job),
        "a pragma would leave the code that it covers"
    );
}
