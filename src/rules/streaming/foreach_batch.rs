use ruff_python_ast::{Expr, Parameters};

use crate::plan::SparkCall;
use crate::rules::{Context, Findings};
use crate::spark::{Kind, Work, stream_writer};
use crate::syntax::{NodeId, id};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for call in cx.plan.calls_to(stream_writer::FOREACH_BATCH) {
        let Some((body, parameters)) = call.argument("func").and_then(|it| callback(cx, it)) else {
            continue;
        };
        let Some(batch_id) = parameters.iter().nth(1).map(|it| it.name().as_str()) else {
            continue;
        };
        // Code that does more with the batch id than log it may be guarding against a replay.
        let mentions = cx
            .tree
            .subtree(body)
            .filter_map(|it| it.expr())
            .filter(|it| it.as_name_expr().is_some_and(|it| it.id == batch_id));
        let is_logged = |it: &Expr| {
            cx.tree.ancestors(id(it)).filter_map(|it| it.expr()?.as_call_expr()).any(|it| {
                ["print", "log", "info", "debug"]
                    .iter()
                    .any(|word| cx.tree.terms(&*it.func).any(|name| name.contains(word)))
            })
        };
        if let Some(write) = append_in(cx, body, 0).filter(|_| mentions.into_iter().all(is_logged))
        {
            let message = format!(
                "a batch is replayed after a failure, and {} then appends it twice; merge on a key, or for Delta set `txnAppId`, and `txnVersion` to the batch id",
                cx.place_of(write.name)
            );
            out.report(call.own_range(), message);
        }
    }
}

fn callback<'a>(cx: Context<'a>, function: &'a Expr) -> Option<(NodeId, &'a Parameters)> {
    match function {
        Expr::Lambda(it) => Some((id(it), it.parameters.as_deref()?)),
        _ => cx.sema.function_defined_as(function).map(|it| (id(it), &*it.parameters)),
    }
}

/// An append in a function, or in a helper that it calls.
fn append_in<'a>(cx: Context<'a>, function: NodeId, depth: usize) -> Option<SparkCall<'a>> {
    cx.tree.subtree(function).filter_map(|it| it.expr()).find_map(|expr| {
        match cx.plan.spark_call(expr) {
            Some(write) if write.member.on == Kind::Writer && write.member.work == Work::Action => {
                let sink = cx.plan.storage(write);
                // In a key-value store, an append overwrites its key.
                let is_keyed = sink.format().is_some_and(|format| {
                    ["cassandra", "mongo", "redis"].iter().any(|store| format.contains(store))
                });
                (sink.appends() && !is_keyed && !sink.may_set("txnVersion")).then_some(write)
            }
            _ => append_in(
                cx,
                id(cx
                    .sema
                    .function_defined_as(&expr.as_call_expr().filter(|_| depth < 2)?.func)?),
                depth + 1,
            ),
        }
    })
}
