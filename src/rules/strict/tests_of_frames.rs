//! `manual-dataframe-assert` and `mocked-dataframe`: how a test checks Spark code.

use ruff_python_ast::{CmpOp, Expr, Stmt};
use ruff_text_size::Ranged;

use crate::edit::{Attempt, Draft, require};
use crate::naming::wording::words;
use crate::rules::{Context, Findings};
use crate::spark::{Kind, builder, frame, since};
use crate::syntax::{MethodCall, id, last_word};

const HELPER: &str = "assertDataFrameEqual";

pub fn manual_asserts<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for stmt in cx.tree.nodes().filter(|_| cx.around.is_test).filter_map(|it| it.stmt()) {
        let (sides, has_message) = match stmt {
            Stmt::Assert(it) => match it.test.as_compare_expr().filter(|it| *it.ops == [CmpOp::Eq])
            {
                Some(test) => ([&*test.left, &test.comparators[0]], it.msg.is_some()),
                None => continue,
            },
            Stmt::Expr(it) => match MethodCall::of(&it.value)
                .filter(|it| it.name == "assertEqual")
                .map(|it| &it.arguments.args[..])
            {
                Some([a, b, rest @ ..]) => ([a, b], !rest.is_empty()),
                _ => continue,
            },
            _ => continue,
        };
        let collected = sides.map(|side| {
            MethodCall::of(side)
                .filter(|it| frame::COLLECT.is_spelled(it.name) && it.arguments.is_empty())
                .map(|it| it.receiver)
        });
        if collected.iter().flatten().any(|it| cx.sema.kind(it) == Kind::DataFrame) {
            let message = "comparing collected rows depends on their order, ignores the schema and explains no failure; use `assertDataFrameEqual`";
            out.propose(stmt, message, move |fix| as_helper(cx, fix, stmt, collected, has_message));
        }
    }
}

fn as_helper<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    stmt: &'a Stmt,
    frames: [Option<&'a Expr>; 2],
    has_message: bool,
) -> Attempt {
    fix.needs(HELPER, since::ASSERT_FRAMES_EQUAL)?;
    let ([Some(actual), Some(expected)], false) = (frames, has_message) else {
        return Err("it has a message, or only one side is a frame".into());
    };
    require(cx.tree.comments_in(stmt.range()).is_empty(), "comments describe its parts")?;
    fix.import(&format!("from pyspark.testing import {HELPER}"), HELPER, actual)?;
    fix.replace(stmt, format!("{HELPER}({}, {})", cx.tree.quote(actual), cx.tree.quote(expected)));
    fix.risk("ignores the order of rows and tiny differences in floats, compares the schemas too, and needs versions of pandas, NumPy and PyArrow that `pyspark.testing` supports");
    Ok(())
}

pub fn mocks<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    if !cx.around.is_test {
        return;
    }
    for call in cx.tree.nodes().filter_map(|it| it.expr()?.as_call_expr()) {
        let is_mock = matches!(last_word(&call.func), "Mock" | "MagicMock" | "create_autospec");
        let is_spark = |it: &Expr| matches!(cx.sema.kind(it), Kind::DataFrameClass | Kind::Session);
        let is_named = || {
            cx.naming
                .target_name(id(call))
                .filter(|_| cx.tree.parent_expr(call).is_none())
                .is_some_and(|it| {
                    words(it).iter().any(|it| matches!(it.as_str(), "df" | "dataframe" | "spark"))
                })
        };
        if is_mock
            && (call.arguments.iter_source_order().any(|it| is_spark(it.value())) || is_named())
        {
            out.report(call, "a mocked frame or session accepts any call, so the test cannot fail on a wrong one; use a small real frame");
        }
    }
    let is_shared = |node| {
        cx.around.path.ends_with("conftest.py")
            || cx.sema.enclosing_function(node).is_some_and(|it| {
                it.decorator_list.iter().any(|it| {
                    it.expression
                        .as_call_expr()
                        .is_some_and(|call| call.arguments.find_keyword("scope").is_some())
                })
            })
    };
    for session in cx.plan.calls_to(builder::GET_OR_CREATE).filter(|it| !is_shared(id(it.expr))) {
        out.report(
            session.own_range(),
            "this test builds its own session; share one through a session-scoped fixture",
        );
    }
}
