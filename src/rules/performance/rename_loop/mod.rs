mod loops;

use ruff_python_ast::Stmt;
use ruff_text_size::Ranged;
use ruff_text_size::TextRange;

use crate::edit::{Attempt, Draft};
use crate::plan::{FEW, SparkCall};
use crate::rules::{Context, Findings};
use crate::spark::{frame, since};
use crate::syntax::{Node, id, same};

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
            out.minor_if(cx.plan.are_few(&each.iter));
        }
    }
    for run in cx.plan.runs_of(frame::WITH_COLUMN_RENAMED, cx.option::<usize>("min-calls").max(2)) {
        let follows_select = cx.plan.method(run[0].receiver) == Some(frame::SELECT);
        if cx.supports(frame::WITH_COLUMNS_RENAMED) && !follows_select {
            let message = format!(
                "{} renames in a row; pass them to `withColumnsRenamed` together",
                run.len()
            );
            let is_short = run.len() < FEW;
            out.propose(run[0].own_range(), message, move |fix| fix_run(cx, fix, &run));
            out.minor_if(is_short);
        }
    }
}

fn fix_run<'a>(cx: Context<'a>, fix: &mut Draft<'a>, run: &[SparkCall<'a>]) -> Attempt {
    let pairs = run
        .iter()
        .map(SparkCall::renamed)
        .collect::<Option<Vec<_>>>()
        .ok_or("its arguments are unpacked")?;

    let range = cx.edit.span_of(run);
    fix.note_target(since::RENAMES_IN_ORDER);
    let call = fix.call(frame::WITH_COLUMNS_RENAMED, cx.edit.dict_of(&pairs, range))?;
    fix.extend(cx.edit.redraft_parts(&[(range, call)])?);

    Ok(())
}
