//! Findings and fixes follow from what a program does, and not from how it is spelled.

use std::path::Path;

use itertools::Itertools;
use ruff_python_ast::token::TokenKind;
use ruff_text_size::Ranged;
use sparkfix::engine::{Mode, inferred_schemas};
use sparkfix::project::{Surroundings, View};
use sparkfix::rules::BUILT_IN;
use sparkfix::settings::Settings;

use crate::harness::{fixed, found, outcome, selecting};

const IMPORTS: &str = "from pyspark.sql import functions as F, types as T\n";

/// What is inferred for the last variable of a program.
fn schema(program: &str) -> String {
    let (settings, alone) = (Settings::default(), View::default());
    let around = Surroundings::new(&settings, &alone, Path::new("job.py"));
    inferred_schemas(&format!("{IMPORTS}{program}"), around).unwrap().pop().unwrap().1
}

/// Each finding's rule, and whether its fix is safe, unsafe or absent.
fn verdicts(program: &str) -> Vec<(String, String)> {
    let diagnostics = outcome("job.py", program, &selecting("all"), Mode::Check).diagnostics;
    let verdicts = diagnostics
        .iter()
        .map(|it| (it.rule.card.name.clone(), format!("{:?}", std::mem::discriminant(&it.remedy))));
    verdicts.sorted().collect()
}

/// Every example and near miss, but for those of the rules whose subject is a comment.
fn programs() -> impl Iterator<Item = String> {
    let cards = BUILT_IN.iter().map(|it| &it.card);
    let cards = cards.filter(|it| !it.asks_for_reason && it.name != "restating-comment");
    cards.flat_map(|card| {
        let examples = card.examples.iter().map(|it| it.before.clone());
        examples.chain(card.leaves.iter().map(|it| it.code.clone()))
    })
}

/// `program` with `gap` before each token of one of these kinds, outside formatted strings.
fn with_gaps(program: &str, kinds: &[TokenKind], gap: &str) -> String {
    let parsed = ruff_python_parser::parse_module(program).unwrap();
    let (mut text, mut strings) = (program.to_string(), 0);
    for token in parsed.tokens().iter().rev() {
        strings += i32::from(token.kind() == TokenKind::FStringEnd);
        strings -= i32::from(token.kind() == TokenKind::FStringStart);
        let (before, _) = program.split_at(token.start().to_usize());
        let line = before.rsplit('\n').next().unwrap();
        if kinds.contains(&token.kind()) && strings == 0 && !line.trim().is_empty() {
            text.insert_str(before.len(), gap);
        }
    }
    text
}

#[test]
fn a_comment_changes_no_finding() {
    for (program, comment) in programs().cartesian_product(["no cache here", "not for sklearn"]) {
        let commented = with_gaps(&program, &[TokenKind::Newline], &format!("  # {comment}"));
        assert_ne!(commented, program);
        assert_eq!(verdicts(&commented), verdicts(&program), "{commented}");
    }
}

#[test]
fn a_space_changes_no_finding() {
    use TokenKind::{Comma, Dot, Lpar, Lsqb, Rpar};
    for program in programs() {
        let spaced = with_gaps(&program, &[Comma, Dot, Lpar, Lsqb, Rpar], " ");
        assert_eq!(verdicts(&spaced), verdicts(&program), "{spaced}");
    }
}

#[test]
fn synonyms_are_one_method() {
    let mut compared = 0;
    for (usual, other) in [("cast", "astype"), ("filter", "where")] {
        let usual = format!(".{usual}(");

        for program in programs().filter(|it| it.contains(&usual)) {
            let respelled = program.replace(&usual, &format!(".{other}("));
            assert_eq!(verdicts(&respelled), verdicts(&program), "{respelled}");
            compared += 1;
        }
    }
    assert!(compared > 30, "only {compared} programs were compared");
    assert_eq!(schema("out = df.select(F.col('n').astype('long'))"), "n: bigint");
}

#[test]
fn a_type_is_known_from_wherever_it_was_stated() {
    for source in [
        "spark.createDataFrame(rows, 'n bigint, note string')",
        "spark.createDataFrame(rows, T.StructType([T.StructField('n', T.LongType())]))",
        "spark.createDataFrame(rows, T.StructType().add('n', 'long'))",
        "spark.read.schema('n bigint, note string').csv(path)",
        "spark.read.json(path, schema='n: long')",
        "spark.sql('SELECT CAST(total AS BIGINT) AS n FROM sales')",
        "spark.table('sales').selectExpr('cast(total as bigint) n')",
    ] {
        assert_eq!(
            schema(&format!("df = {source}\nout = df.select('n')")),
            "n: bigint",
            "{source}"
        );
    }
}

#[test]
fn dropping_a_column_that_is_not_there_is_caught() {
    for frame in [
        "spark.read.schema('id int, n bigint').parquet(path)",
        "spark.table('sales').selectExpr('id', 'total * 2 AS n')",
        "spark.table('sales').select('id', 'n').join(spark.range(9), 'id')",
        "spark.sql('SELECT id, count(*) AS n FROM sales GROUP BY id')",
    ] {
        let drops = |name| found("drop-unknown-column", &format!("out = {frame}.drop('{name}')"));
        assert_eq!([drops("zz").len(), drops("n").len()], [1, 0], "{frame}");
    }
    let half_known = "out = spark.range(9).join(spark.table('sales'), 'id').drop('zz')";
    assert_eq!(found("drop-unknown-column", half_known), []);
}

#[test]
fn names_that_differ_by_case_are_one_column() {
    let people = "df = spark.createDataFrame(rows, 'Name string, age int')\n";
    assert_eq!(
        schema(&format!("{people}out = df.withColumn('name', F.lit(1))")),
        "name: int; age: int"
    );
    assert_eq!(schema(&format!("{people}out = df.select(F.col('NAME').alias('n'))")), "n: string");
    assert_eq!(found("drop-unknown-column", &format!("{people}out = df.drop('name')")), []);

    let chain = |read| {
        let steps = format!("withColumn('Name', F.lit('x')).withColumn('n', F.length('{read}'))");
        found("with-column-chain", &format!("{IMPORTS}out = df.{steps}.withColumn('k', F.lit(1))"))
    };
    assert_eq!([chain("name").len(), chain("title").len()], [0, 1]);
}

#[test]
fn suppressing_one_chain_does_not_change_its_twins_fix() {
    let chain = "\
fines = (
    loans.filter(F.col('status') == 'OVERDUE')
    .filter(F.col('days_late') > grace)
    .join(members, 'member_id', how='inner')
    .withColumn('fine', F.col('days_late') * rate)
    .groupBy('branch')
    .agg(F.sum('fine').alias('fines'))
    .limit(9)
)
";
    let suppressed = format!("# sparkfix: ignore[long-chain]\n{chain}\n");
    let alone = fixed("long-chain", chain);
    assert!(alone.starts_with("loans_with_members ="), "{alone}");
    assert_eq!(
        fixed("long-chain", &format!("{suppressed}{chain}")),
        format!("{suppressed}{alone}")
    );
}
