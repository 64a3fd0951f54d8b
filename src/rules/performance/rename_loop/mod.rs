mod loops;

use itertools::Itertools;
use ruff_python_ast::Stmt;
use ruff_text_size::Ranged;
use ruff_text_size::TextRange;

use crate::edit::{Attempt, Draft, require};
use crate::plan::SparkCall;
use crate::rules::{Context, Findings};
use crate::spark::{ColumnName, frame, since};
use crate::syntax::{Node, id, same};

const RISK: &str =
    "assumes that no new name is also an old one, and that the result repeats no name";

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for call in cx.plan.calls_to(frame::WITH_COLUMN_RENAMED) {
        if let Some(Node::Stmt(Stmt::Assign(assign))) = cx.tree.parent(id(call.expr))
            && matches!(&assign.targets[..], [only] if same(only, call.receiver))
            && let Some(Stmt::For(each)) = cx.sema.loop_around(id(assign))
            && cx
                .tree
                .exprs_in(each)
                .filter(|it| same(it, call.receiver) && it.start() >= each.body[0].start())
                .count()
                == 2
        {
            let message = "`withColumnRenamed` in a loop makes Spark analyse the plan again for each column; rename them in one call";
            out.propose(TextRange::new(each.start(), each.iter.end()), message, move |fix| {
                loops::fix(cx, fix, each, call)
            });
        }
    }
    for run in cx.plan.runs_of(frame::WITH_COLUMN_RENAMED, cx.option::<usize>("min-calls").max(2)) {
        let follows_select = cx.plan.method(run[0].receiver) == Some(frame::SELECT);
        if cx.supports(frame::WITH_COLUMNS_RENAMED) && !follows_select {
            let message = format!(
                "{} renames in a row; pass them to `withColumnsRenamed` together",
                run.len()
            );
            out.propose(run[0].own_range(), message, move |fix| fix_run(cx, fix, &run));
        }
    }
}

fn fix_run<'a>(cx: Context<'a>, fix: &mut Draft<'a>, run: &[SparkCall<'a>]) -> Attempt {
    let pairs = run
        .iter()
        .map(SparkCall::renamed)
        .collect::<Option<Vec<_>>>()
        .ok_or("its arguments are unpacked")?;
    let names = pairs
        .iter()
        .map(|(old, new)| cx.plan.name_in(old).zip(cx.plan.name_in(new)))
        .collect::<Option<Vec<_>>>();
    let is_exact = match &names {
        Some(names) => is_exact(fix, names, cx.plan.schema(run[0].receiver).names())?,
        None => false,
    };
    let range = cx.edit.span_of(run);
    let call = fix.call(frame::WITH_COLUMNS_RENAMED, cx.edit.dict_of(&pairs, range))?;
    fix.extend(cx.edit.redraft_parts(&[(range, call)])?);
    fix.risk_unless(is_exact, RISK);
    Ok(())
}

/// Whether one call does what the renames do in turn. It declines where it certainly does not.
fn is_exact(
    fix: &mut Draft,
    renames: &[(ColumnName, ColumnName)],
    columns: Option<Vec<ColumnName>>,
) -> Attempt<bool> {
    require(renames.iter().map(|(old, _)| old).all_unique(), "it renames one column twice")?;
    if renames_in_order(fix) {
        return Ok(true);
    }
    let is_chained =
        renames.iter().any(|(own, new)| own != new && renames.iter().any(|(old, _)| old == new));
    require(
        !is_chained,
        "the order of the renames matters, which `withColumnsRenamed` ignores before Spark 4",
    )?;
    let renamed = |column: &ColumnName| {
        renames.iter().find(|(old, _)| old == column).map_or(column.clone(), |(_, new)| new.clone())
    };
    Ok(columns.is_some_and(|it| it.iter().map(renamed).all_unique()))
}

fn renames_in_order(fix: &mut Draft) -> bool {
    fix.needs(frame::WITH_COLUMNS_RENAMED.name(), since::RENAMES_IN_ORDER).is_ok()
}
