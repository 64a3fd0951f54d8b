//! A team's own cards, and through them the pattern engine.

use crate::harness::{Project, ROOT};

fn rewritten(card: &str, code: &str) -> String {
    let project = Project::with(&[
        ("rules/ours.yaml", &format!("summary: Ours.\nsafety: safe\n{card}")),
        ("job.py", code),
    ]);
    project.fix("job.py", &["--codemods", "rules", "--select", "ours"])
}

#[test]
fn the_worked_example_passes_its_own_tests() {
    let output = Project::with(&[]).run(&[
        "--codemods",
        &format!("{ROOT}/examples/codemods"),
        "--test-codemods",
    ]);
    assert_eq!((output.code, output.stdout.as_str()), (0, "1 passed, 0 failed\n"));
}

#[test]
fn a_wrong_example_fails() {
    let card = "summary: x\npattern: F.nvl($A, $B)\nrewrite: F.coalesce($A, $B)\nexamples:\n  - {before: \"F.nvl(a, b)\", after: \"F.nvl(b, a)\"}";
    let output = Project::with(&[("rules/ours.yaml", card)]).run(&[
        "--codemods",
        "rules",
        "--test-codemods",
    ]);
    assert!(
        output.code == 1 && output.stdout.contains("it becomes\nF.coalesce(a, b)"),
        "{}",
        output.stdout
    );
}

#[test]
fn a_rewrite_that_multiplies_its_own_pattern_is_stopped() {
    let code = "df = spark.table(\"t\").limit(1)\n";
    let card = "summary: x\nsafety: safe\npattern: '1'\nrewrite: 1 + 1 + 1";
    let project = Project::with(&[("rules/ours.yaml", card), ("job.py", code)]);
    let output = project.run(&["--codemods", "rules", "--write"]);
    assert!(
        output.code == 2 && output.stderr.contains("do not settle (ours)"),
        "{}",
        output.stderr
    );
    assert_eq!(project.read("job.py"), code);
}

#[test]
fn imports_are_resolved_added_and_removed() {
    let card = "pattern: F.nvl($A, $B)\nrewrite: F.coalesce($A, $B)";
    assert_eq!(
        rewritten(card, "import pyspark.sql.functions as sf\nx = sf.nvl(a, col2=b)\n"),
        "import pyspark.sql.functions as sf\nx = sf.coalesce(a, b)\n"
    );
    assert_eq!(
        rewritten(card, "from pyspark.sql.functions import nvl as n\n\nx = n(a, b)\n"),
        "from pyspark.sql import functions as F\n\nx = F.coalesce(a, b)\n"
    );
    let moved = rewritten(
        "pattern: helpers.old($X)\nrewrite: helpers.new($X)",
        "from helpers import old\n\nx = old(F.lit(1))\n",
    );
    assert_eq!(moved, "import helpers\n\nx = helpers.new(F.lit(1))\n");
}

#[test]
fn types_constrain_a_match() {
    let card = "pattern: $DF.where($C)\nrewrite: $DF.keep($C)\nwhere: {$DF: DataFrame}";
    assert_eq!(
        rewritten(card, "a = spark.range(1).filter(c)\nb = other.where(c)\n"),
        "a = spark.range(1).keep(c)\nb = other.where(c)\n"
    );
}

#[test]
fn parentheses_are_added_where_precedence_needs_them() {
    let card = "pattern: F.negate($X)\nrewrite: -$X";
    assert_eq!(
        rewritten(card, "x = F.negate(a + b).alias('x')\ny = F.negate(F.negate(a))\n"),
        "x = (-(a + b)).alias('x')\ny = --a\n"
    );
}

#[test]
fn the_rest_of_the_arguments_and_all_comments_are_kept() {
    let card = "pattern: F.concat_ws('', $$$XS)\nrewrite: F.concat($$$XS)";
    assert_eq!(
        rewritten(card, "x = F.concat_ws(\n    '',  # no separator\n    a, *b)\n"),
        "# no separator\nx = F.concat(a, *b)\n"
    );
    let adding = "pattern: $DF.show($$$XS)\nrewrite: $DF.show($$$XS, truncate=False)\nwhere: {$DF: DataFrame}";
    assert_eq!(
        rewritten(adding, "spark.range(1).show()\nspark.range(1).show(truncate=3)\n"),
        "spark.range(1).show(truncate=False)\nspark.range(1).show(truncate=3)\n"
    );
}

#[test]
fn effects_are_not_repeated_or_reordered() {
    let code = "x = F.nvl(next(it), next(it))\n";
    assert_eq!(rewritten("pattern: F.nvl($A, $B)\nrewrite: F.nvl2($B, $A)", code), code);
}

#[test]
fn a_card_is_selected_configured_and_suppressed_like_any_rule() {
    let card = "summary: Ours.\npattern: F.nvl($A, $B)\nrewrite: F.coalesce($A, $B)";
    let code = "x = F.nvl(a, b)\ny = F.nvl(a, b)  # sparkfix: ignore[ours]\n";
    let project = Project::with(&[
        ("rules/ours.yaml", card),
        ("sparkfix.toml", "codemods = ['rules']"),
        ("job.py", code),
    ]);
    assert_eq!(project.run(&[]).stdout.matches(": ours Ours (unsafe fix").count(), 1);
    assert_eq!(["custom", "ours"].map(|it| project.run(&["--ignore", it]).code), [0, 0]);
    assert_eq!(["ours", "theirs"].map(|it| project.run(&["--select", it]).code), [1, 2]);

    let above = Project::with(&[
        ("etl/rules/ours.yaml", card),
        ("etl/sparkfix.toml", "codemods = ['rules']"),
        ("etl/job.py", code),
    ]);
    assert_eq!(above.run(&["--select", "ours"]).code, 1);
}

#[test]
fn a_bad_card_gives_its_file_line_and_cause() {
    for (card, message) in [
        (
            "summary: x\npattern: F.col($A)\nrewrite: F.try_cast($A)",
            "line 3: `pyspark.sql.functions` has no `try_cast`",
        ),
        ("summary: x\npatern: a", "line 2: unknown field `patern`"),
        ("summary: x\npattern: F.col(", "line 2: not a Python expression"),
        (
            "summary: x\npattern: F.col($A)\nrewrite: F.lit($B)",
            "line 3: `$B` is not in the pattern",
        ),
        (
            "summary: x\npattern: F.col($A)\nwhere:\n  $A: Frame",
            "line 4: where.$A: unknown variant `Frame`",
        ),
    ] {
        let output = Project::with(&[("rules/ours.yaml", card)]).run(&["--codemods", "rules"]);
        assert!(
            output.code == 2 && output.stderr.contains(&format!("rules/ours.yaml: {message}")),
            "{}",
            output.stderr
        );
    }
}

#[test]
fn a_fix_that_breaks_a_guarantee_is_withheld_and_the_others_are_kept() {
    // A star in a subscript needs Python 3.11, which only the parse of a whole pass can tell.
    let card = "summary: x\nsafety: safe\npattern: pick($A, $B)\nrewrite: $A[*$B]";
    let code = "row = pick(rows, keys)\nboth = spark.table(\"a\").join(b, \"id\")\n";
    let project = Project::with(&[
        ("rules/ours.yaml", card),
        ("job.py", code),
        ("pyproject.toml", "[project]\nrequires-python = \">=3.9\"\n"),
    ]);
    assert_eq!(
        project.fix("job.py", &["--codemods", "rules"]),
        code.replace("\"id\"", "\"id\", how=\"inner\"")
    );
    assert!(
        project
            .run(&["--codemods", "rules", "--write", "--output-format", "json"])
            .stdout
            .contains("change the code's structure")
    );
}

#[test]
fn a_rewrite_uses_a_name_only_where_it_is_defined() {
    let card = "pattern: F.nvl($A, $B)\nrewrite: or_else($A, $B)";
    let (call, import) = ("x = F.nvl(a, b)\n", "from helpers import or_else\n");
    assert_eq!(rewritten(card, &format!("{import}{call}")), format!("{import}x = or_else(a, b)\n"));
    for code in [format!("{call}{import}"), format!("if debug:\n    {import}{call}")] {
        assert_eq!(rewritten(card, &code), code);
    }
}

#[test]
fn a_rewrite_neither_hides_a_variable_nor_is_hidden_by_one() {
    for (card, fine, hidden) in [
        (
            "pattern: F.nvl($A, $B)\nrewrite: max($A, $B)",
            "def f(top):\n    return F.nvl(a, top)\n",
            "def f(max):\n    return F.nvl(a, max)\n",
        ),
        (
            "pattern: F.nvl($A, $B)\nrewrite: '[n + $B for n in $A]'",
            "x = F.nvl(a, m)\n",
            "x = F.nvl(a, n)\n",
        ),
    ] {
        assert!(!rewritten(card, fine).contains("nvl"));
        assert_eq!(rewritten(card, hidden), hidden);
    }
}

#[test]
fn a_rewrite_closes_no_cycle_of_imports() {
    let card = "summary: x\nsafety: safe\npattern: F.nvl($A, $B)\nrewrite: fill($A, $B)\nimports: [from util import fill]";
    for (util, is_fixed) in [("fill = max\n", true), ("import job\nfill = max\n", false)] {
        let project = Project::with(&[
            ("rules/ours.yaml", card),
            ("job.py", "x = F.nvl(a, b)\n"),
            ("util.py", util),
        ]);
        assert_eq!(
            project.fix("job.py", &["--codemods", "rules"]).contains("fill(a, b)"),
            is_fixed
        );
    }
}
