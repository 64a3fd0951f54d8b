mod output;
mod proof;
mod repeats;
mod shape;

use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use crate::edit::Attempt;
use crate::rules::Context;
use crate::semantic::SparkCall;
use crate::spark::Ty;
use crate::syntax::{Node, id};
use shape::Loop;

pub fn check(cx: &Context) {
    let mut seen = rustc_hash::FxHashSet::default();
    for call in cx.calls_to(Ty::DataFrame, "withColumn") {
        let Some((node, frame)) = accumulator(cx, call) else { continue };
        if !seen.insert((node.id(), cx.source(frame))) {
            continue;
        }
        // No projection can replace a loop that explodes its rows.
        if call.argument("col").is_some_and(|it| {
            cx.reads(it, &Default::default()).barrier.is_some_and(|it| it.contains("explode"))
        }) {
            continue;
        }
        let header = node.stmt().map_or(node.range(), |_| cx.logical_line(node.start()));
        let message = "`withColumn` in a loop makes Spark analyse the whole plan again for each column; write one projection";
        let fix = fix(cx, node, frame);
        // A loop that checks the frame after each column needs its steps.
        let mut asserts = cx.subtree(node.id()).filter_map(|it| it.stmt()?.as_assert_stmt());
        let reads_frame = |test| cx.exprs_in(test).any(|it| cx.source(it) == cx.source(frame));
        if fix.is_ok() || !asserts.any(|it| reads_frame(&*it.test)) {
            cx.propose(TextRange::new(node.start(), header.end().min(node.end())), message, fix);
        }
    }
}

fn fix<'a>(cx: &Context<'a>, node: Node<'a>, frame: &'a Expr) -> Attempt {
    let each = Loop::parse(cx, node, frame)?;
    let proof = proof::prove(cx, &each)?;
    Ok(output::write(cx, &each, &proof)?.risking_all(proof.assumptions))
}

/// The loop or `reduce` that feeds the result of `call` back into it, and the frame's variable.
fn accumulator<'a>(cx: &Context<'a>, call: SparkCall<'a>) -> Option<(Node<'a>, &'a Expr)> {
    let frame = cx.chain_ending_in(call).root;
    let whole = cx.chain_end(call.expr);
    match cx.parent(id(whole))? {
        Node::Expr(outer @ Expr::Lambda(lambda)) => {
            let reduce = cx.parent_expr(outer)?;
            let is_reduce = cx.import_path(&reduce.as_call_expr()?.func)? == "functools.reduce";
            let is_fed_back = lambda.parameters.as_ref()?.iter().next()?.name() == cx.source(frame);
            (is_reduce && is_fed_back).then_some((Node::Expr(reduce), frame))
        }
        Node::Stmt(stmt @ Stmt::Assign(assign))
            if cx.source(&assign.targets[0]) == cx.source(frame) =>
        {
            let each = cx.loop_around(id(stmt))?;
            // A loop that runs until the data settles has no list of columns.
            let is_iterative = each.as_while_stmt().is_some_and(|it| {
                cx.exprs_in(&*it.test)
                    .any(|it| cx.source(it) == cx.source(frame) && cx.next_call(it).is_some())
            });
            (!is_iterative && only_gains_columns(cx, each, frame))
                .then_some((Node::Stmt(each), frame))
        }
        _ => None,
    }
}

/// Whether every iteration builds on the last one's frame, and none joins or aggregates it.
fn only_gains_columns<'a>(cx: &Context<'a>, each: &'a Stmt, frame: &'a Expr) -> bool {
    use crate::spark::Work::{Aggregate, Join, Union};
    let is_frame = |expr: &Expr| cx.source(expr) == cx.source(frame);
    let stores = cx.exprs_in(each).filter(|it| is_frame(it) && shape::is_store(it));
    // A generator hands out the frame of each iteration.
    !cx.exprs_in(each).any(Expr::is_yield_expr)
        && stores.into_iter().all(|target| {
            cx.statement(id(target)).as_assign_stmt().is_some_and(|assign| {
                let mut calls =
                    crate::syntax::unwind(&assign.value).filter_map(|it| cx.spark_call(it));
                cx.exprs_in(&*assign.value).any(is_frame)
                    && !calls.any(|it| matches!(it.member.work, Join | Union | Aggregate))
            })
        })
}
