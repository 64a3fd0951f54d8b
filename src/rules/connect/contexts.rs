//! What a `SparkContext` was used for, done through the session.

use itertools::Itertools;
use ruff_python_ast::{Expr, OperatorPrecedence as Binds, Stmt};
use ruff_text_size::{Ranged, TextRange};

use crate::edit::{Attempt, Draft, Edit, require};
use crate::python::Value;
use crate::rules::{Context, Findings};
use crate::spark::{self, Kind, builder, changes, context, frame, rdd, reader, session, since};
use crate::syntax::{MethodCall, has_unpacking, id, last_word};

/// `SparkContext(...)`, and the wrappers that came before the session.
pub fn construction<'a>(cx: Context<'a>, out: &mut Findings<'a>, expr: &'a Expr) {
    let Expr::Call(call) = expr else { return };
    let class = MethodCall::of(expr)
        .filter(|it| builder::GET_OR_CREATE.is_spelled(it.name))
        .map_or(&*call.func, |it| it.receiver);
    let Some(path) = cx.sema.import_path(class).filter(|it| spark::is_pyspark(it)) else { return };
    match path.rsplit('.').next().unwrap_or_default() {
        "SparkContext" if cx.sema.imports("awsglue") => out.report(class, "Glue needs a `SparkContext`, so this job cannot run on Spark Connect"),
        "SparkContext" => out.report(class, "Spark Connect has no `SparkContext`; once nothing else needs it, start a `SparkSession` instead"),
        name @ ("SQLContext" | "HiveContext") => {
            let is_hive = name == "HiveContext";
            out.propose(class, format!("`{name}` does not work on Spark Connect; use the session"), move |fix| {
                fix.translates();
                let [context] = &call.arguments.args[..] else { return Err("its context is not in view".into()) };
                let is_shared = |read: &&Expr| {
                    cx.tree.parent_expr(*read).is_some_and(|it| spark::member(Kind::Session, last_word(it)).is_some_and(|it| it.result != Kind::Context))
                };
                let fits = !is_hive && cx.sema.uses_of(expr).is_some_and(|all| all.iter().all(is_shared));
                fix.risk_unless(fits, "assumes that the session has all that is used of it");
                let session = session_of(cx, context).or_else(|_| {
                    fix.import("from pyspark.sql import SparkSession", "SparkSession", expr)?;
                    fix.call(builder::GET_OR_CREATE, "").map(|it| format!("SparkSession.builder.{it}"))
                })?;
                fix.replace(expr, session);
                Ok(())
            });
        }
        _ => {}
    }
}

/// How to name the session that a context belongs to.
fn session_of<'a>(cx: Context<'a>, context: &'a Expr) -> Attempt<String> {
    let owner = |it: &'a Expr| {
        Some(&*it.as_attribute_expr()?.value).filter(|it| cx.sema.kind(it) == Kind::Session)
    };
    if let Some(session) = owner(context).filter(|it| cx.sema.is_pure(it)) {
        return Ok(cx.tree.quote(session).to_string());
    }
    let name = cx
        .sema
        .constant(context)
        .and_then(owner)
        .filter(|it| it.is_name_expr())
        .map_or("spark", last_word);
    let symbol = cx.sema.scopes.resolve(name, cx.sema.scopes.scope_of(id(context)));
    let is_session = match symbol {
        Some(symbol) => symbol.reads.iter().any(|it| cx.sema.kind(it) == Kind::Session),
        None => cx.sema.is_predefined(context) || !cx.sema.unbound_named(name).is_empty(),
    };
    require(is_session, "no session is in view there").map(|()| name.into())
}

pub fn rewrite<'a>(cx: Context<'a>, fix: &mut Draft<'a>, context: &'a Expr) -> Attempt {
    let Some(part) = cx.tree.parent_expr(context).filter(|it| it.is_attribute_expr()) else {
        let is_unused =
            cx.sema.uses_of(context).is_some_and(|it| it.is_empty()) && cx.sema.is_pure(context);
        let deletion =
            cx.edit.delete_statement(cx.tree.statement(id(context))).filter(|_| is_unused);
        fix.add(deletion.ok_or("other code still uses the context")?);
        return Ok(());
    };
    let obstacle = changes::connect_obstacle(last_word(part));
    let (member, call) =
        (spark::member(Kind::Context, last_word(part)).ok_or(obstacle)?, cx.tree.call_on(context));
    let session = || session_of(cx, context);
    let only =
        call.and_then(|it| it.arguments.args.first().filter(|_| !has_unpacking(it.arguments)));
    match (member.id, call, only) {
        (context::VERSION, ..) => fix.replace(context, session()?),
        (context::APP_NAME, ..) => {
            fix.replace(part, format!("{}.conf.get({})", session()?, cx.quoted("spark.app.name")))
        }
        (context::GET_CONF, Some(call), _) => {
            let get = cx
                .tree
                .call_on(call.expr)
                .filter(|it| it.name == "get" && it.arguments.keywords.is_empty())
                .ok_or("only a `get` of one setting has a rewrite")?;
            fix.replace(call.expr, format!("{}.conf", session()?));
            fix.extend(
                (get.arguments.len() == 1).then(|| cx.edit.append_argument(get.arguments, "None")),
            );
            fix.risk("assumes that the setting is not changed while the job runs");
        }
        (context::SET_LOG_LEVEL, Some(call), Some(level)) => {
            let stmt = cx.tree.statement(id(context));
            require(
                matches!(stmt, Stmt::Expr(it) if id(&*it.value) == id(call.expr)),
                "it is part of a larger statement",
            )?;
            let (Ok(session), own) = (session(), session::SPARK_CONTEXT.name()) else {
                fix.risk("leaves the log level to the cluster");
                fix.add(
                    cx.edit
                        .delete_statement(stmt)
                        .ok_or("it is the only statement of its block")?,
                );
                return Ok(());
            };
            require(
                cx.tree.program.is_notebook || cx.edit.own_line(stmt).is_ok(),
                "the statement shares its line with another",
            )?;
            let draft = format!(
                "if hasattr({session}, {}):\n\t{session}.{own}.{}({})",
                cx.quoted(own),
                call.name,
                cx.tree.quote(level)
            );
            fix.add(cx.edit.redraft(stmt.range(), draft));
        }
        (context::BROADCAST, Some(call), Some(value)) => {
            let reads = cx.sema.uses_of(call.expr).ok_or("not all of its uses are in view")?;
            for read in reads {
                let part = cx
                    .tree
                    .parent_expr(read)
                    .filter(|it| last_word(it) == "value")
                    .ok_or("it is used for more than its `value`")?;
                fix.replace_after(read, part, "");
            }
            fix.add(cx.edit.replace_expr(
                call.expr,
                cx.edit.operand(value, Binds::Lambda),
                Binds::Lambda,
            ));
            fix.risk("assumes that the value is small, and is not changed later");
        }
        (context::TEXT_FILE, Some(call), Some(path)) => {
            let end = cx
                .tree
                .call_on(call.expr)
                .filter(|it| rdd::COLLECT.is_spelled(it.name))
                .ok_or(obstacle)?;
            let [read, collect] =
                [fix.call(reader::TEXT, cx.tree.quote(path))?, fix.call(frame::COLLECT, "")?];
            fix.replace(
                end.expr,
                format!("[row[0] for row in {}.read.{read}.{collect}]", session()?),
            );
            fix.risk("assumes that the path is one file");
        }
        (context::PARALLELIZE | context::EMPTY_RDD, Some(call), rows) => {
            local_rows(cx, fix, call, rows)?
        }
        _ => Err(obstacle)?,
    }
    Ok(())
}

/// An RDD of local rows that only becomes a frame.
fn local_rows<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    call: MethodCall<'a>,
    rows: Option<&'a Expr>,
) -> Attempt {
    require(
        call.arguments.len() == usize::from(rows.is_some()),
        "it sets the number of partitions",
    )?;
    let taker = cx.tree.parent_expr(call.expr).and_then(|it| cx.plan.spark_call(it));
    // The rows keep their text, so only what stands around them is written.
    let mut around = |old: TextRange, before: &str, after: &str| match rows {
        Some(rows) => fix.extend(
            [(old.start(), rows.start(), before), (rows.end(), old.end(), after)]
                .map(|(from, to, text)| Edit::replace(TextRange::new(from, to), text)),
        ),
        None => fix.replace(old, format!("{before}[]{after}")),
    };
    require(rows.is_none_or(|it| !it.is_generator_expr()), "its rows are a generator")?;
    let create = session::CREATE_DATA_FRAME.name();
    let schema = match (taker, cx.tree.call_on(call.expr)) {
        (Some(taker), _) if taker.method == session::CREATE_DATA_FRAME => {
            around(call.expr.range(), "", "");
            taker.schema()
        }
        (Some(taker), _) if taker.method == reader::JSON && rows.is_some() => {
            let before =
                format!("{}.{create}([(str(text),) for text in ", session_of(cx, call.receiver)?);
            around(call.expr.range(), &before, &format!("], {})", cx.quoted("value string")));
            return fix.needs("read.json(frame)", since::FRAMES_AS_TEXT);
        }
        (_, Some(next)) if rdd::TO_DF.is_spelled(next.name) && next.arguments.len() <= 1 => {
            let schema = next.arguments.find_argument_value("schema", 0);
            let after = schema.map_or(")".into(), |it| format!(", {})", cx.tree.quote(it)));
            around(
                next.expr.range(),
                &format!("{}.{create}(", session_of(cx, call.receiver)?),
                &after,
            );
            schema
        }
        _ => Err("its RDD does more than become a frame")?,
    };
    let is_typed = schema.is_some_and(|it| {
        cx.sema.value(it).data_type().is_known() || cx.sema.kind(it) == Kind::Types
    });
    // An RDD takes its types from the first row, and a list from all of them.
    let kinds = |row: &Value| {
        Some(
            row.sequence()
                .filter(|it| {
                    it.iter().all(|it| it.is_known() && it.sequence().is_none() && !it.is_mutable())
                })?
                .iter()
                .map(std::mem::discriminant)
                .collect_vec(),
        )
    };
    let is_uniform = rows
        .and_then(|it| cx.sema.value(it).into_items())
        .is_some_and(|all| all.iter().map(kinds).all_equal_value().is_ok_and(|it| it.is_some()));
    fix.risk_unless(is_typed || is_uniform, "assumes that all rows have the same types");
    Ok(())
}
