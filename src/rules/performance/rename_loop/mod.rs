mod loops;

use itertools::Itertools;
use ruff_python_ast::Stmt;
use ruff_text_size::{Ranged, TextRange};

use crate::edit::{Attempt, Fix, require};
use crate::rules::Context;
use crate::semantic::SparkCall;
use crate::spark::{Ty, folded, since};
use crate::syntax::{Node, id};

const RISK: &str =
    "assumes that no new name is also an old one, and that the result repeats no name";

pub fn check(cx: &Context) {
    for call in cx.calls_to(Ty::DataFrame, "withColumnRenamed") {
        if let Some(Node::Stmt(Stmt::Assign(assign))) = cx.parent(id(call.expr))
            && matches!(&assign.targets[..], [only] if cx.source(only) == cx.source(call.receiver))
            && let Some(Stmt::For(each)) = cx.loop_around(id(assign))
            && cx
                .exprs_in(each)
                .filter(|it| {
                    cx.source(it) == cx.source(call.receiver) && it.start() >= each.body[0].start()
                })
                .count()
                == 2
        {
            let message = "`withColumnRenamed` in a loop makes Spark analyse the plan again for each column; rename them in one call";
            cx.propose(
                TextRange::new(each.start(), each.iter.end()),
                message,
                loops::fix(cx, each, call),
            );
        }
    }
    for run in cx.runs_of("withColumnRenamed", cx.option::<usize>("min-calls").max(2)) {
        let follows_select = cx.spark_call(run[0].receiver).is_some_and(|it| it.name == "select");
        if cx.targets(since::WITH_COLUMNS_RENAMED) && !follows_select {
            let message = format!(
                "{} renames in a row; pass them to `withColumnsRenamed` together",
                run.len()
            );
            cx.propose(run[0].own_range(), message, fix_run(cx, &run));
        }
    }
}

fn fix_run<'a>(cx: &Context<'a>, run: &[SparkCall<'a>]) -> Attempt {
    let pairs = run
        .iter()
        .map(|it| it.argument("existing").zip(it.argument("new")))
        .collect::<Option<Vec<_>>>()
        .ok_or("its arguments are unpacked")?;
    let names = pairs
        .iter()
        .map(|(old, new)| cx.string_value(old).zip(cx.string_value(new)))
        .collect::<Option<Vec<_>>>();
    let is_exact = match &names {
        Some(names) => is_exact(cx, names, cx.columns_of(run[0].receiver))?,
        None => false,
    };
    let range = cx.span_of(run);
    let edits =
        cx.redraft_parts(&[(range, format!("withColumnsRenamed({})", cx.dict_of(&pairs, range)))])?;
    Ok(Fix { relies_on_target: true, ..Fix::new(edits) }.risking_all((!is_exact).then_some(RISK)))
}

/// Whether one call does what the renames do in turn. It declines where it certainly does not.
fn is_exact(
    cx: &Context,
    renames: &[(String, String)],
    columns: Option<Vec<String>>,
) -> Attempt<bool> {
    let renames = renames.iter().map(|(old, new)| (folded(old), folded(new))).collect_vec();
    require(renames.iter().map(|(old, _)| old).all_unique(), "it renames one column twice")?;
    if cx.targets(since::RENAMES_IN_ORDER) {
        return Ok(true);
    }
    let is_chained =
        renames.iter().any(|(own, new)| own != new && renames.iter().any(|(old, _)| old == new));
    require(
        !is_chained,
        "the order of the renames matters, which `withColumnsRenamed` ignores before Spark 4",
    )?;
    let renamed = |column: &String| {
        renames
            .iter()
            .find(|(old, _)| *old == folded(column))
            .map_or(folded(column), |(_, new)| new.clone())
    };
    Ok(columns.is_some_and(|it| it.iter().map(renamed).all_unique()))
}
