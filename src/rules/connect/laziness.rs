//! `connect-lazy-analysis` and `connect-late-binding`: Connect looks at a plan only when it runs.

use itertools::Itertools;
use ruff_python_ast::{ExceptHandler, Expr, NodeKind, OperatorPrecedence as Binds, Stmt, StmtTry};
use ruff_text_size::{Ranged, TextRange};

use super::incompatible::settings;
use crate::edit::{Edit, require};
use crate::plan::SparkCall;
use crate::python::Origin;
use crate::rules::{Context, Findings};
use crate::spark::{self, Kind, changes, frame, func, session, sql_repairs};
use crate::syntax::{Node, id, last_word, span};

pub fn analysis<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for attempt in cx.tree.nodes_of(NodeKind::StmtTry).filter_map(|it| it.stmt()?.as_try_stmt()) {
        if expects_analysis_error(cx, attempt) {
            attempt.body.iter().for_each(|stmt| tried(cx, out, stmt, span(&attempt.body)));
        }
    }
    for expr in cx.tree.nodes_of(NodeKind::ExprCall).filter_map(Node::expr) {
        let Some((call, [value, name])) =
            expr.as_call_expr().map(|it| (it, &it.arguments.args[..]))
        else {
            continue;
        };
        let known = cx.sema.string_value(name);
        let may_be_column = known
            .as_ref()
            .is_none_or(|it| !it.starts_with('_') && spark::member(Kind::DataFrame, it).is_none());
        if cx.sema.is_builtin(&call.func, "hasattr")
            && cx.sema.kind(value) == Kind::DataFrame
            && may_be_column
        {
            out.propose(
                expr,
                "on Spark Connect `hasattr` can be true of any name; test the frame's `columns`",
                move |fix| {
                    fix.translates();
                    let is_plain = known.as_ref().is_some_and(|it| !cx.sema.is_attached(it))
                        && cx.sema.is_surely_frame(value, false);
                    fix.risk_unless(
                        is_plain,
                        "assumes that this is a frame, and the name a column's",
                    );
                    let [name, value] = [
                        cx.edit.operand(name, Binds::BitOr),
                        cx.edit.operand(value, Binds::CallAttribute),
                    ];
                    let negation = cx
                        .tree
                        .parent_expr(expr)
                        .filter(|it| it.as_unary_op_expr().is_some_and(|it| it.op.is_not()));
                    let text = format!(
                        "{name} {} {value}.{}",
                        if negation.is_some() { "not in" } else { "in" },
                        frame::COLUMNS.name()
                    );
                    fix.add(cx.edit.replace_expr(
                        negation.unwrap_or(expr),
                        text,
                        Binds::ComparisonsMembershipIdentity,
                    ));
                    Ok(())
                },
            );
        } else if cx.sema.is_builtin(&call.func, "isinstance")
            && cx
                .sema
                .import_path(name)
                .is_some_and(|it| it.ends_with(".SparkSession") && !it.contains("connect"))
        {
            out.report(expr, "a Connect session is not an instance of this class");
        }
    }
}

/// Whether a handler names that error, or answers any error of one statement.
fn expects_analysis_error(cx: Context, attempt: &StmtTry) -> bool {
    attempt.handlers.iter().any(|ExceptHandler::ExceptHandler(it)| {
        let catches =
            |name| it.type_.as_deref().is_some_and(|it| cx.tree.terms(it).any(|it| it == name));
        let goes_on = !it.body.last().is_some_and(Stmt::is_raise_stmt);
        catches("AnalysisException")
            || (it.type_.is_none() || catches("Exception")) && attempt.body.len() == 1 && goes_on
    })
}

fn tried<'a>(cx: Context<'a>, out: &mut Findings<'a>, stmt: &'a Stmt, body: TextRange) {
    let (value, target) = match stmt {
        Stmt::Assign(it) if it.targets[0].is_name_expr() => (&*it.value, Some(&it.targets[0])),
        Stmt::Expr(it) => (&*it.value, None),
        Stmt::Return(it) if let Some(value) = &it.value => (&**value, None),
        _ => return,
    };
    let is_lazy = cx.plan.spark_call(value).is_some_and(|it| {
        it.member.result == Kind::DataFrame
            && it.member.is_pure
            && it.method != session::CREATE_DATA_FRAME
    });
    let reads =
        target.and_then(|it| cx.sema.scopes.symbol(it)).into_iter().flat_map(|it| &it.reads);
    if !is_lazy || reads.into_iter().any(|it| stmt.end() <= it.start() && it.end() <= body.end()) {
        return;
    }
    out.propose(value, "on Spark Connect a missing table or column raises only when the frame is used, outside this `try`", move |fix| {
        fix.translates();
        require(!stmt.is_return_stmt(), "the frame has no variable whose `schema` could be asked for")?;
        let Some(target) = target else { return fix.follow(value, &format!(".{}", frame::SCHEMA.name()), |_| Ok(())) };
        let (end, margin) = (cx.tree.line(cx.edit.own_line(stmt)?.end()).end(), cx.tree.indentation(stmt.start()));
        let line = format!("{}.{}  {}", last_word(target), frame::SCHEMA.name(), fix.comment("# Spark Connect raises only once it is asked."));
        fix.add(Edit::insert(end, format!("\n{margin}{line}")));
        Ok(())
    });
}

pub fn binding<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let scope = |expr: &Expr| cx.sema.scopes.scope_of(id(expr));
    let views = cx.plan.calls_to(frame::CREATE_OR_REPLACE_TEMP_VIEW).filter_map(|it| {
        Some(((scope(it.expr), cx.sema.string_value(it.argument("name")?)?.to_lowercase()), it))
    });
    for ((_, name), calls) in
        views.into_group_map().into_iter().sorted_by_key(|(_, it)| it[0].expr.start())
    {
        for (number, (first, second)) in calls.into_iter().tuple_windows().enumerate() {
            replaced_view(cx, out, &name, number + 1, [first, second]);
        }
    }
    for (key, name) in settings(cx)
        .filter(|(_, it)| changes::PLANNING_SETTINGS.contains(&&**it))
        .duplicates_by(|(key, name)| (scope(key), name.clone()))
    {
        out.report(key, format!("`{name}` changes again here; on Spark Connect, frames that were built earlier run with the new value"));
    }
    for call in cx
        .sema
        .exprs_of(Kind::Udf)
        .filter_map(|it| cx.sema.function_call(it))
        .filter(|(it, _)| *it == func::UDF)
    {
        call.1.args.first().into_iter().for_each(|function| captured(cx, out, function));
    }
}

fn replaced_view<'a>(
    cx: Context<'a>,
    out: &mut Findings<'a>,
    name: &str,
    number: usize,
    [first, second]: [SparkCall<'a>; 2],
) {
    if second.expr.start() < first.expr.end() || cx.sema.are_alternatives(first.expr, second.expr) {
        return;
    }
    let between = TextRange::new(first.expr.end(), second.expr.end());
    let mentions = |call: &SparkCall<'a>| {
        let text = cx
            .sema
            .constant(call.argument("sqlQuery").or(call.source())?)
            .and_then(|it| cx.tree.embedded(it))?;
        let places = sql_repairs::mentions_of_table(&text.text, name).into_iter();
        Some(places.map(|it| text.range_of(&it)).collect_vec()).filter(|it| !it.is_empty())
    };
    let reads = cx.plan.calls.iter().filter(|it| {
        matches!(it.method, session::SQL | session::TABLE)
            && between.contains_range(it.expr.range())
    });
    let reads = reads.filter_map(|it| Some((it, mentions(it)?))).collect_vec();
    let is_used_later = |read: &SparkCall<'a>| {
        let frame = cx.plan.chain_end(read.expr);
        cx.sema.kind(frame) == Kind::DataFrame
            && cx
                .sema
                .uses_of(frame)
                .is_some_and(|all| all.iter().any(|it| it.start() >= second.expr.start()))
    };
    if let Some((read, _)) = reads.iter().find(|(it, _)| is_used_later(it)) {
        let message = format!(
            "the frame from {} reads the view that this replaces; on Spark Connect it reads the new one",
            cx.place_of(read.name)
        );
        let (new, places) =
            (format!("{name}_{number}"), reads.iter().flat_map(|(_, it)| it.clone()).collect_vec());
        out.propose(second.own_range(), message, move |fix| {
            let own = first
                .argument("name")
                .filter(|it| it.is_string_literal_expr())
                .ok_or("the view's name is in a variable")?;
            let is_here = places.iter().all(|it| between.contains_range(*it))
                && !cx.tree.program.cells.iter().any(|it| it.is_sql);
            require(is_here, "other SQL may read the view")?;
            fix.risk("assumes that no other code reads the first view");
            fix.replace(own, cx.quoted(&new));
            places.iter().for_each(|it| fix.replace(it, &new));
            Ok(())
        });
    }
}

/// The variables of a `for` loop that a UDF, made on each turn, reads.
fn captured<'a>(cx: Context<'a>, out: &mut Findings<'a>, function: &'a Expr) {
    let (Expr::Lambda(lambda), Some(each @ Stmt::For(_))) =
        (function, cx.sema.loop_around(id(function)))
    else {
        return;
    };
    let is_item = |name: &&Expr| {
        let mut bindings =
            cx.sema.scopes.symbol(name).into_iter().flat_map(|it| cx.sema.scopes.bindings_of(it));
        bindings.any(|it| {
            matches!(it.origin, Origin::Item(_)) && id(cx.tree.statement(it.node)) == id(each)
        })
    };
    let names = cx
        .tree
        .exprs_in(&*lambda.body)
        .filter(|it| it.is_name_expr())
        .filter(is_item)
        .map(last_word)
        .unique()
        .collect_vec();
    if let Some(name) = names.first() {
        out.propose(
            function,
            format!(
                "on Spark Connect this UDF reads `{name}` only when the plan runs, after the loop"
            ),
            move |fix| {
                fix.translates();
                let last = lambda
                    .parameters
                    .as_deref()
                    .filter(|it| it.len() == it.args.len())
                    .and_then(|it| it.args.last())
                    .ok_or("its parameters are not plain ones")?;
                let maker = cx.tree.parent_expr(function).ok_or("it is not a UDF's")?;
                let is_used_at_once = cx.tree.call_of(maker).is_some()
                    || cx.sema.uses_of(maker).is_some_and(|all| {
                        all.iter().all(|it| {
                            cx.tree.call_of(it).is_some()
                                && each.range().contains_range(it.range())
                                && it.start() > maker.start()
                        })
                    });
                fix.risk_unless(
                    is_used_at_once,
                    "assumes that the UDF is meant to see the value of the turn that made it",
                );
                fix.add(Edit::insert(
                    last.end(),
                    names.iter().map(|it| format!(", {it}={it}")).join(""),
                ));
                Ok(())
            },
        );
    }
}
