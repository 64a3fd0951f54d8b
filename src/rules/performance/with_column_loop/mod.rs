mod output;
mod parts;
mod turns;

use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;
use ruff_text_size::TextRange;

use crate::edit::{Attempt, Draft};
use crate::plan::SparkCall;
use crate::rules::{Context, Findings};
use crate::spark::{Func, frame};
use crate::syntax::{Node, id, is_store, last_word, same, shape, unwind};
use parts::Loop;

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let mut seen = rustc_hash::FxHashSet::default();
    for call in cx.plan.calls_to(frame::WITH_COLUMN) {
        let Some((node, frame)) = accumulator(cx, call) else { continue };
        if !seen.insert((node.id(), shape(frame))) {
            continue;
        }
        // No projection can replace a loop that explodes its rows.
        if call
            .written()
            .is_some_and(|(_, value)| cx.plan.reads(value).barrier.is_some_and(Func::explodes))
        {
            continue;
        }
        let header = node.stmt().map_or(node.range(), |_| cx.tree.logical_line(node.start()));
        let message = "`withColumn` in a loop makes Spark analyse the whole plan again for each column; write one projection";

        // A loop that checks the frame after each column needs its steps.
        let mut asserts = cx.tree.subtree(node.id()).filter_map(|it| it.stmt()?.as_assert_stmt());
        let is_listing = |frame| {
            cx.tree.parent_expr(frame).is_some_and(|it| cx.plan.schema_listing(it).is_some())
        };
        let reads_frame =
            |test| cx.tree.exprs_in(test).any(|it| same(it, frame) && !is_listing(it));
        if !asserts.any(|check| reads_frame(&*check.test)) {
            out.propose(
                TextRange::new(node.start(), header.end().min(node.end())),
                message,
                move |fix| merge(cx, fix, node, frame),
            );
            let each = node.stmt().and_then(Stmt::as_for_stmt);
            out.minor_if(each.is_some_and(|it| cx.plan.are_few(&it.iter)));
        }
    }
}

fn merge<'a>(cx: Context<'a>, fix: &mut Draft<'a>, node: Node<'a>, frame: &'a Expr) -> Attempt {
    let each = Loop::parse(cx, node, frame)?;
    output::write(cx, fix, &each, &turns::Turns::of(cx, &each)?)
}

/// The loop or `reduce` that feeds the result of `call` back into it, and the frame's variable.
fn accumulator<'a>(cx: Context<'a>, call: SparkCall<'a>) -> Option<(Node<'a>, &'a Expr)> {
    let frame = cx.plan.chain_ending_in(call).root;
    let whole = cx.plan.chain_end(call.expr);
    match cx.tree.parent(id(whole))? {
        Node::Expr(outer @ Expr::Lambda(lambda)) => {
            let reduce = cx.tree.parent_expr(outer)?;
            let is_reduce =
                cx.sema.import_path(&reduce.as_call_expr()?.func)? == "functools.reduce";
            let is_fed_back = lambda.parameters.as_ref()?.iter().next()?.name() == last_word(frame);
            (is_reduce && is_fed_back).then_some((Node::Expr(reduce), frame))
        }
        Node::Stmt(stmt @ Stmt::Assign(assign)) if same(&assign.targets[0], frame) => {
            let each = cx.sema.loop_around(id(stmt))?;
            // A loop that runs until the data settles has no list of columns.
            let is_iterative = each.as_while_stmt().is_some_and(|it| {
                cx.tree
                    .exprs_in(&*it.test)
                    .any(|it| same(it, frame) && cx.plan.next_call(it).is_some())
            });
            (!is_iterative && only_gains_columns(cx, each, frame))
                .then_some((Node::Stmt(each), frame))
        }
        _ => None,
    }
}

/// Whether every iteration builds on the last one's frame, and none joins or aggregates it.
fn only_gains_columns<'a>(cx: Context<'a>, each: &'a Stmt, frame: &'a Expr) -> bool {
    use crate::spark::Work::{Aggregate, Join, Union};
    let is_frame = |expr: &Expr| same(expr, frame);
    let stores = cx.tree.exprs_in(each).filter(|it| is_frame(it) && is_store(it));
    // A generator hands out the frame of each iteration.
    !cx.tree.exprs_in(each).any(Expr::is_yield_expr)
        && stores.into_iter().all(|target| {
            cx.tree.statement(id(target)).as_assign_stmt().is_some_and(|assign| {
                let mut calls = unwind(&assign.value).filter_map(|it| cx.plan.spark_call(it));
                cx.tree.exprs_in(&*assign.value).any(is_frame)
                    && !calls.any(|it| matches!(it.member.work, Join | Union | Aggregate))
            })
        })
}
