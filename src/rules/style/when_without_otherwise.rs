use itertools::Itertools;
use ruff_python_ast::{CmpOp, Expr, Operator};

use crate::edit::Fix;
use crate::rules::Context;
use crate::semantic::{Env, SparkCall, Text};
use crate::spark::Ty;
use crate::syntax::unwind;

/// How many steps back a filter still speaks for the branches.
const NEARBY: usize = 12;

pub fn check(cx: &Context) {
    let is_when = |it| {
        cx.function_call(it).is_some_and(|(it, _)| it.name == "when")
            || cx.spark_call(it).is_some_and(|it| it.is(Ty::Column, "when"))
    };
    for chain in cx.exprs_of(Ty::Column).filter(|it| is_when(it)) {
        let goes_on =
            cx.call_on(chain).is_some_and(|it| matches!(it.name.as_str(), "when" | "otherwise"));
        // A chain that is stored or returned may be extended elsewhere.
        let is_finished = cx.outer_column(chain).map_or(cx.consumer(chain).is_some(), |it| {
            !it.is_if_expr() && (cx.ty(it) == Ty::Column || cx.consumer(chain).is_some())
        });
        // One branch that computes a value, or flags that one is there, is the idiom for "else null".
        let is_mask = cx.function_call(chain).is_some_and(|(_, it)| match &it.args[..] {
            [test, value] => is_guard(cx, test) || is_computed(cx, value),
            _ => false,
        });
        // Where nulls are skipped, the null is the point.
        let mut functions = cx.outer_columns(chain).filter_map(|it| cx.function_call(it));
        let is_skipped = functions.any(|(it, _)| it.skips_nulls());
        if !goes_on && is_finished && !is_mask && !is_skipped && !is_settled(cx, chain) {
            let fix = Fix::from(cx.append_call(chain, "otherwise(None)"));
            let risk = (!cx.is_name_hidden(chain))
                .then_some("changes the name that Spark generates for the column");
            cx.propose(
                chain,
                "rows that match no branch silently become null; end with `otherwise`",
                Ok(fix.risking_all(risk)),
            );
        }
    }
}

/// Whether the other rows were thought of: a null only stays one, or a filter deals with them.
fn is_settled<'a>(cx: &Context<'a>, chain: &'a Expr) -> bool {
    let branches = unwind(chain).filter_map(|it| match &it.as_call_expr()?.arguments.args[..] {
        [test, value] => Some((test, value)),
        _ => None,
    });
    let branches = branches.collect_vec();
    let passes_nulls =
        |(test, value): &(&'a Expr, &'a Expr)| is_guard(cx, test) && is_computed(cx, value);
    let filters_on = |step: SparkCall<'a>, column: &Text| {
        step.argument("condition").is_some_and(|it| cx.reads(it, &Env::default()).may_read(column))
    };
    let tests = branches.iter().map(|(test, _)| *test);
    if branches.iter().all(passes_nulls)
        || tests.clone().tuple_windows().any(|(a, b)| are_opposites(cx, a, b))
    {
        return true;
    }
    let Some(step) = cx.consumer(chain) else { return false };
    let tested = branches.iter().flat_map(|(test, _)| cx.reads(test, &Env::default()).columns);
    let tested = tested.map(|(name, _)| name).all_equal_value().ok().filter(|_| branches.len() > 1);
    let written = step.argument("colName").and_then(|it| cx.evaluate(it, &Env::default()).text());
    let admits_only_branches = |filter: SparkCall<'a>| {
        let condition = filter
            .argument("condition")
            .filter(|it| it.as_bin_op_expr().is_some_and(|it| it.op == Operator::BitOr));
        condition.is_some_and(|it| {
            let named = cx.exprs_in(it).filter_map(|it| cx.value_of(it));
            let parts = named.chain([it]).map(|it| cx.source(it)).collect_vec();
            tests.clone().all(|test| parts.iter().any(|it| it.contains(cx.source(test))))
        })
    };
    let filters_on_tested = |step| tested.as_ref().is_some_and(|column| filters_on(step, column));
    cx.lineage(step.receiver)
        .take(NEARBY)
        .any(|it| admits_only_branches(it) || filters_on_tested(it))
        || written
            .zip(cx.next_call(step.expr))
            .is_some_and(|(column, next)| filters_on(next, &column))
}

fn is_computed<'a>(cx: &Context<'a>, value: &'a Expr) -> bool {
    cx.ty(value) == Ty::Column && cx.literal_in(value).is_none()
}

/// Whether a test asks only that values are there: not null, or not empty.
fn is_guard<'a>(cx: &Context<'a>, test: &'a Expr) -> bool {
    match test {
        Expr::BinOp(it) if it.op == Operator::BitAnd => {
            is_guard(cx, &it.left) && is_guard(cx, &it.right)
        }
        Expr::Compare(it) => {
            cx.called_name(&it.left) == Some("size")
                && matches!(it.ops[0], CmpOp::Gt | CmpOp::NotEq)
                && cx.source(&it.comparators[0]) == "0"
        }
        Expr::UnaryOp(it) => cx.called_name(&it.operand) == Some("isNull"),
        _ => cx.called_name(test) == Some("isNotNull"),
    }
}

/// `day < 10` and `day >= 10` leave only a null, whatever guards stand beside them.
fn are_opposites<'a>(cx: &Context<'a>, a: &'a Expr, b: &'a Expr) -> bool {
    let [a, b] = [a, b].map(|test| match test {
        Expr::BinOp(it) if it.op == Operator::BitAnd && is_guard(cx, &it.left) => {
            it.right.as_compare_expr()
        }
        _ => test.as_compare_expr(),
    });
    a.zip(b).is_some_and(|(a, b)| {
        a.ops[0].negate() == b.ops[0]
            && cx.source(&*a.left) == cx.source(&*b.left)
            && cx.source(&a.comparators[0]) == cx.source(&b.comparators[0])
    })
}
