//! What is taken for a DataFrame, and where.

use crate::harness::found;

const IMPORTS: &str = "import pandas as pd\nfrom pyspark.sql import DataFrame\n";

fn reported_lines(rule: &str, program: &str) -> Vec<usize> {
    let findings = found(rule, &format!("{IMPORTS}{program}"));
    findings.into_iter().map(|(_, line)| line - IMPORTS.lines().count()).collect()
}

#[test]
fn a_kind_holds_on_the_path_that_tested_it() {
    let branches = "\
def combine(left, right):
    if isinstance(left, DataFrame):
        return left.join(right, 'id')
    return left.join(right, 'id')
";
    assert_eq!(reported_lines("implicit-join-type", branches), [3]);
    let guard = "\
def combine(left, right):
    if not isinstance(left, DataFrame):
        return left.join(right, 'id')
    return left.join(right, 'id')
";
    assert_eq!(reported_lines("implicit-join-type", guard), [4]);
}

#[test]
fn rdds_rows_and_the_context_are_no_frames() {
    for (value, is_frame) in [
        ("spark.table('t')", true),
        ("spark.table('t').rdd.map(tuple).toDF()", true),
        ("spark.table('t').rdd", false),
        ("spark.sparkContext.parallelize(pairs).filter(is_late)", false),
        ("spark.table('t').first().separator", false),
        ("spark.table('t').collect()[0]['separator']", false),
    ] {
        let lines = reported_lines("implicit-join-type", &format!("out = {value}.join(other, n)"));
        assert_eq!(lines.len(), usize::from(is_frame), "{value}");
    }
}
