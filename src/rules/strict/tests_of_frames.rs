//! `manual-dataframe-assert` and `mocked-dataframe`: how a test checks Spark code.

use ruff_python_ast::{CmpOp, Expr, Stmt};
use ruff_text_size::Ranged;

use crate::edit::{Attempt, Edit, Fix, require};
use crate::rewrite::wording::words;
use crate::rules::Context;
use crate::spark::{Ty, since};
use crate::syntax::{MethodCall, id};

pub fn manual_asserts(cx: &Context) {
    for stmt in cx.nodes().filter(|_| cx.around.is_test).filter_map(|it| it.stmt()) {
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
                .filter(|it| it.name == "collect" && it.arguments.is_empty())
                .map(|it| it.receiver)
        });
        if collected.iter().flatten().any(|it| cx.ty(it) == Ty::DataFrame) {
            let message = "comparing collected rows depends on their order, ignores the schema and explains no failure; use `assertDataFrameEqual`";
            cx.propose(stmt, message, as_helper(cx, stmt, collected, has_message));
        }
    }
}

fn as_helper<'a>(
    cx: &Context<'a>,
    stmt: &'a Stmt,
    frames: [Option<&'a Expr>; 2],
    has_message: bool,
) -> Attempt {
    require(cx.targets(since::ASSERT_FRAMES_EQUAL), "`assertDataFrameEqual` needs Spark 3.5")?;
    let ([Some(actual), Some(expected)], false) = (frames, has_message) else {
        return Err("it has a message, or only one side is a frame".into());
    };
    require(cx.comments_in(stmt.range()).is_empty(), "comments describe its parts")?;
    let import = cx.ensure_import(
        "from pyspark.testing import assertDataFrameEqual",
        "assertDataFrameEqual",
        actual,
    )?;
    let call = Edit::replace(
        stmt,
        format!("assertDataFrameEqual({}, {})", cx.source(actual), cx.source(expected)),
    );
    Ok(Fix::from(call)
        .with(import)
        .risking("ignores the order of rows and tiny differences in floats, compares the schemas too, and needs versions of pandas, NumPy and PyArrow that `pyspark.testing` supports"))
}

pub fn mocks(cx: &Context) {
    if !cx.around.is_test {
        return;
    }
    for call in cx.nodes().filter_map(|it| it.expr()?.as_call_expr()) {
        let is_mock = matches!(
            cx.source(&*call.func).rsplit('.').next(),
            Some("Mock" | "MagicMock" | "create_autospec")
        );
        let is_spark = |it: &Expr| matches!(cx.ty(it), Ty::DataFrameClass | Ty::Session);
        let is_named = || {
            cx.target_name(id(call)).filter(|_| cx.parent_expr(call).is_none()).is_some_and(|it| {
                words(it).iter().any(|it| matches!(it.as_str(), "df" | "dataframe" | "spark"))
            })
        };
        if is_mock
            && (call.arguments.iter_source_order().any(|it| is_spark(it.value())) || is_named())
        {
            cx.report(call, "a mocked frame or session accepts any call, so the test cannot fail on a wrong one; use a small real frame");
        }
    }
    let is_shared = |node| {
        cx.around.path.ends_with("conftest.py")
            || cx.enclosing_function(node).is_some_and(|it| {
                it.decorator_list.iter().any(|it| cx.source(it).contains("scope="))
            })
    };
    for session in cx.calls_to(Ty::Builder, "getOrCreate").filter(|it| !is_shared(id(it.expr))) {
        cx.report(
            session.own_range(),
            "this test builds its own session; share one through a session-scoped fixture",
        );
    }
}
