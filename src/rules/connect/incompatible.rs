//! `connect-incompatible`: finds what needs a JVM in the client, or is refused on serverless compute.

use ruff_python_ast::{Expr, ExprAttribute, NodeKind, Stmt};

use super::{contexts, rdds};
use crate::edit::{Attempt, Draft};
use crate::rules::{Context, Findings};
use crate::spark::{self, Kind, builder, changes, connect_support, frame, stream_writer};
use crate::syntax::{MethodCall, Node, id, last_word, string};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for expr in cx.tree.nodes_of(NodeKind::ExprAttribute).filter_map(Node::expr) {
        if let Expr::Attribute(part) = expr
            && !is_guarded(cx, expr)
        {
            attribute(cx, out, expr, part);
        }
    }
    for expr in cx.tree.nodes_of(NodeKind::ExprCall).filter_map(Node::expr) {
        contexts::construction(cx, out, expr);
    }
    for import in
        cx.tree.nodes_of(NodeKind::StmtImportFrom).filter_map(|it| it.stmt()?.as_import_from_stmt())
    {
        if let Some(module) = import.module.as_ref().filter(|it| it.starts_with("pyspark.mllib")) {
            out.report(
                module,
                "`pyspark.mllib` is built on RDDs, which Spark Connect lacks; use `pyspark.ml`",
            );
        }
    }
    for call in cx
        .plan
        .calls
        .iter()
        .filter(|it| matches!(it.method, builder::MASTER | builder::ENABLE_HIVE_SUPPORT))
    {
        out.propose(
            call.own_range(),
            format!(
                "on Spark Connect the server decides this, and `{}` is refused or ignored",
                call.name
            ),
            move |fix| {
                fix.risk("assumes that the cluster or `spark-submit` gives this setting");
                fix.add(cx.edit.remove_call(*call)?);
                Ok(())
            },
        );
    }
    if cx.option("serverless") {
        serverless(cx, out);
    }
}

/// Whether it runs only after a test for the JVM, or in a handler's care.
fn is_guarded<'a>(cx: Context<'a>, expr: &'a Expr) -> bool {
    let tests_for_it = |test: &'a Expr| {
        cx.tree.exprs_in(test).any(|it| {
            last_word(it) == "is_remote"
                || string(it).is_some_and(|it| connect_support(it).is_some())
        })
    };
    cx.tree
        .ancestors(id(expr))
        .any(|it| matches!(it, Node::Stmt(Stmt::If(choice)) if tests_for_it(&choice.test)))
}

fn attribute<'a>(cx: Context<'a>, out: &mut Findings<'a>, expr: &'a Expr, part: &'a ExprAttribute) {
    let (name, on) = (&part.attr, cx.sema.kind(&part.value));
    let is_known = matches!(on, Kind::Session | Kind::DataFrame | Kind::Column);
    let property = cx.plan.property(expr).map(|(_, it)| it);
    let mut propose =
        |message: String, writer: fn(Context<'a>, &mut Draft<'a>, &'a Expr) -> Attempt| {
            out.propose(name, message, move |fix| {
                fix.translates();
                writer(cx, fix, expr)
            });
        };
    let lacks =
        || format!("`{name}` does not exist on Spark Connect, which has no JVM in the client");
    match connect_support(name).filter(|_| is_known) {
        _ if property == Some(frame::SQL_CTX) => propose(lacks(), |_, fix, expr| {
            let name = frame::SPARK_SESSION.name();
            expr.as_attribute_expr().iter().for_each(|it| fix.replace(&it.attr, name));
            Ok(())
        }),
        _ if property == Some(frame::RDD) => propose(lacks(), rdds::of_frame),
        Some(_) if frame::TO_JSON.is_spelled(name) => {
            let goes_to_reader = cx
                .tree
                .parent_expr(expr)
                .and_then(|it| cx.plan.spark_call(cx.tree.parent_expr(it)?))
                .is_some_and(|it| it.member.on == Kind::Reader);
            if !goes_to_reader || !cx.around.targets(spark::since::FRAMES_AS_TEXT) {
                propose(
                    format!(
                        "on Spark Connect `{name}` gives rows and not strings, and before Spark 4.2 it raises"
                    ),
                    rdds::to_json,
                );
            }
        }
        Some(None) if cx.sema.kind(expr) == Kind::Context => propose(lacks(), contexts::rewrite),
        Some(None) => {
            propose(lacks(), |_, _, expr| Err(changes::connect_obstacle(last_word(expr)).into()))
        }
        Some(Some(since)) if !cx.around.targets(since) => {
            out.report(name, format!("`{name}` works on Spark Connect only from Spark {since}"))
        }
        // A context in a variable. One that is reached through its session has its finding there.
        None if on == Kind::Context
            && connect_support(last_word(&part.value)).is_none()
            && cx.sema.import_path(&part.value).is_none() =>
        {
            propose(
                format!("`{name}` needs a `SparkContext`, which Spark Connect lacks"),
                |cx, fix, expr| {
                    expr.as_attribute_expr()
                        .iter()
                        .try_for_each(|it| contexts::rewrite(cx, fix, &it.value))
                },
            );
        }
        _ => {}
    }
}

fn serverless<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for call in &cx.plan.calls {
        let refused = match call.method {
            frame::CACHE
            | frame::PERSIST
            | frame::UNPERSIST
            | frame::CHECKPOINT
            | frame::LOCAL_CHECKPOINT => "caching and checkpoints",
            frame::CREATE_GLOBAL_TEMP_VIEW | frame::CREATE_OR_REPLACE_GLOBAL_TEMP_VIEW => {
                "global temporary views"
            }
            stream_writer::TRIGGER
                if ["processingTime", "continuous"]
                    .iter()
                    .any(|it| call.argument(it).is_some()) =>
            {
                "triggers by time; use `availableNow=True`"
            }
            _ => continue,
        };
        out.report(call.own_range(), format!("serverless compute refuses {refused}"));
    }
    for (key, name) in settings(cx).filter(|(_, name)| {
        name.starts_with("spark.") && !changes::SERVERLESS_SETTINGS.contains(&&**name)
    }) {
        out.report(key, format!("serverless compute does not let a job set `{name}`"));
    }
}

/// The key of each `spark.conf.set`.
pub fn settings<'a>(cx: Context<'a>) -> impl Iterator<Item = (&'a Expr, String)> {
    let calls = cx.tree.nodes_of(NodeKind::ExprCall).filter_map(|it| MethodCall::of(it.expr()?));
    calls.filter_map(move |call| {
        let owner = call
            .receiver
            .as_attribute_expr()
            .filter(|it| call.name == "set" && &it.attr == "conf")?;
        let key =
            call.arguments.args.first().filter(|_| cx.sema.kind(&owner.value) == Kind::Session)?;
        Some((key, cx.sema.string_value(key)?))
    })
}
