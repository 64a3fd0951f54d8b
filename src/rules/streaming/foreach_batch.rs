use ruff_python_ast::{Expr, Parameters};
use ruff_text_size::Ranged;

use crate::rules::Context;
use crate::semantic::SparkCall;
use crate::spark::{Ty, Work};
use crate::syntax::{NodeId, id, string};

pub fn check(cx: &Context) {
    for call in cx.calls_to(Ty::StreamWriter, "foreachBatch") {
        let Some((body, parameters)) = call.argument("func").and_then(|it| callback(cx, it)) else {
            continue;
        };
        let Some(batch_id) = parameters.iter().nth(1).map(|it| it.name().as_str()) else {
            continue;
        };
        // Code that does more with the batch id than log it may be guarding against a replay.
        let mentions = cx
            .subtree(body)
            .filter_map(|it| it.expr())
            .filter(|it| it.as_name_expr().is_some_and(|it| it.id == batch_id));
        let is_logged = |it: &Expr| {
            cx.ancestors(id(it)).filter_map(|it| it.expr()?.as_call_expr()).any(|it| {
                ["print", "log", "info", "debug"]
                    .iter()
                    .any(|word| cx.source(&*it.func).contains(word))
            })
        };
        if let Some(write) = append_in(cx, body, 0).filter(|_| mentions.into_iter().all(is_logged))
        {
            let message = format!(
                "a batch is replayed after a failure, and {} then appends it twice; merge on a key, or for Delta set `txnAppId`, and `txnVersion` to the batch id",
                cx.program.place_of(write.name.start())
            );
            cx.report(call.own_range(), message);
        }
    }
}

fn callback<'a>(cx: &Context<'a>, function: &'a Expr) -> Option<(NodeId, &'a Parameters)> {
    match function {
        Expr::Lambda(it) => Some((id(it), it.parameters.as_deref()?)),
        _ => cx.function_defined_as(function).map(|it| (id(it), &*it.parameters)),
    }
}

/// An append in a function, or in a helper that it calls.
fn append_in<'a>(cx: &Context<'a>, function: NodeId, depth: usize) -> Option<SparkCall<'a>> {
    cx.subtree(function).filter_map(|it| it.expr()).find_map(|expr| match cx.spark_call(expr) {
        Some(write) if write.member.on == Ty::Writer && write.member.work == Work::Action => {
            let settings = cx.lineage(expr).take_while(|it| it.member.on == Ty::Writer);
            let mut values = settings.flat_map(|it| {
                it.arguments.args.iter().chain(it.arguments.keywords.iter().map(|it| &it.value))
            });
            let appends = write.name == "append" || values.any(|it| string(it) == Some("append"));
            // In a key-value store, an append overwrites its key.
            let is_harmless = ["txnVersion", "cassandra", "mongo", "redis"]
                .iter()
                .any(|it| cx.source(expr).contains(it));
            (appends && !is_harmless).then_some(write)
        }
        _ => append_in(
            cx,
            id(cx.function_defined_as(&expr.as_call_expr().filter(|_| depth < 2)?.func)?),
            depth + 1,
        ),
    })
}
