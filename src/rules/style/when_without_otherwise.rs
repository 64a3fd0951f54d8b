use itertools::Itertools;
use ruff_python_ast::{CmpOp, Expr, Operator};

use crate::plan::{Op, SparkCall};
use crate::python::{Text, Value};
use crate::rules::{Context, Findings};
use crate::spark::{Func, Kind, column, func};
use crate::syntax::{id, unwind};

/// How many steps back a filter still speaks for the branches.
const NEARBY: usize = 12;

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for chain in cx.sema.exprs_of(Kind::Column).filter(|expr| cx.plan.branch(expr).is_some()) {
        let goes_on = cx
            .plan
            .next_call(chain)
            .is_some_and(|next| matches!(next.method, column::WHEN | column::OTHERWISE));
        // A chain that is stored or returned may be extended elsewhere.
        let is_finished =
            cx.plan.outer_column(chain).map_or(cx.plan.consumer(chain).is_some(), |it| {
                !it.is_if_expr()
                    && (cx.sema.kind(it) == Kind::Column || cx.plan.consumer(chain).is_some())
            });
        // One branch that computes a value, or flags that one is there, is the idiom for "else null".
        let is_mask = cx.sema.function_call(chain).is_some_and(|(_, it)| match &it.args[..] {
            [test, value] => is_guard(cx, test) || is_computed(cx, value),
            _ => false,
        });
        // Where nulls are skipped, the null is the point.
        let mut functions = cx.plan.outer_columns(chain).filter_map(|it| cx.sema.func(it));
        let is_skipped = functions.any(Func::skips_nulls);
        if !goes_on && is_finished && !is_mask && !is_skipped && !is_settled(cx, chain) {
            match overwritten(cx, chain) {
                // Stating the null here would make an accident look meant.
                Some(name) => {
                    let message = format!(
                        "this erases `{}` in the rows that match no branch; end with `otherwise`",
                        cx.tree.quote(name)
                    );
                    out.propose(chain, message, move |fix| {
                        fix.risk(
                            "keeps the old value where it became null, which changes the result",
                        );
                        let old =
                            format!("{}({})", fix.function(func::COL, chain)?, cx.tree.quote(name));
                        fix.append_call(chain, column::OTHERWISE, old)
                    });
                }
                None => out.propose(
                    chain,
                    "rows that match no branch silently become null; end with `otherwise`",
                    move |fix| fix.append_call(chain, column::OTHERWISE, "None"),
                ),
            }
        }
    }
}

/// The name of the column that a chain both tests and replaces.
fn overwritten<'a>(cx: Context<'a>, chain: &'a Expr) -> Option<&'a Expr> {
    let (name, value) = cx.plan.consumer(chain)?.written()?;
    let mut tests = unwind(chain).filter_map(|link| cx.plan.branch(link));
    (id(value) == id(chain) && tests.any(|(test, _)| cx.plan.mentions_column(test, name)))
        .then_some(name)
}

/// Whether the other rows were thought of: a null only stays one, or a filter deals with them.
fn is_settled<'a>(cx: Context<'a>, chain: &'a Expr) -> bool {
    let branches = unwind(chain).filter_map(|link| cx.plan.branch(link)).collect_vec();
    let passes_nulls =
        |(test, value): &(&'a Expr, &'a Expr)| is_guard(cx, test) && is_computed(cx, value);
    let filters_on = |step: SparkCall<'a>, column: &Text| {
        step.condition()
            .is_some_and(|test| cx.plan.reads_of(&cx.plan.predicate(test)).may_read(column))
    };
    let tests = branches.iter().map(|(test, _)| *test);
    if branches.iter().all(passes_nulls)
        || tests.clone().tuple_windows().any(|(a, b)| are_opposites(cx, a, b))
    {
        return true;
    }
    let Some(step) = cx.plan.consumer(chain) else { return false };
    let tested = branches.iter().flat_map(|(test, _)| cx.plan.reads(test).columns);
    let tested = tested.map(|read| read.name).all_equal_value().ok().filter(|_| branches.len() > 1);
    let written = step.written().and_then(|(name, _)| cx.sema.value(name).text());
    let admits_only_branches = |filter: SparkCall<'a>| {
        let either = filter
            .condition()
            .map(|test| cx.plan.predicate(test))
            .filter(|test| test.op == Op::Binary(Operator::BitOr));
        either.is_some_and(|either| {
            tests.clone().all(|test| either.parts().contains(&cx.plan.column(test)))
        })
    };
    let filters_on_tested = |step| tested.as_ref().is_some_and(|column| filters_on(step, column));
    cx.plan
        .lineage(step.receiver)
        .take(NEARBY)
        .any(|it| admits_only_branches(it) || filters_on_tested(it))
        || written
            .zip(cx.plan.next_call(step.expr))
            .is_some_and(|(column, next)| filters_on(next, &column))
}

fn is_computed<'a>(cx: Context<'a>, value: &'a Expr) -> bool {
    cx.sema.kind(value) == Kind::Column && cx.plan.literal_in(value).is_none()
}

/// Whether a test asks only that values are there: not null, or not empty.
fn is_guard<'a>(cx: Context<'a>, test: &'a Expr) -> bool {
    match test {
        Expr::BinOp(it) if it.op == Operator::BitAnd => {
            is_guard(cx, &it.left) && is_guard(cx, &it.right)
        }
        Expr::Compare(it) => {
            cx.sema.func(&it.left) == Some(func::SIZE)
                && matches!(it.ops[0], CmpOp::Gt | CmpOp::NotEq)
                && cx.sema.value(&it.comparators[0]) == Value::Int(0)
        }
        Expr::UnaryOp(it) => cx.plan.method(&it.operand) == Some(column::IS_NULL),
        _ => cx.plan.method(test) == Some(column::IS_NOT_NULL),
    }
}

/// `day < 10` and `day >= 10` leave only a null, whatever guards stand beside them.
fn are_opposites<'a>(cx: Context<'a>, a: &'a Expr, b: &'a Expr) -> bool {
    let [a, b] = [a, b].map(|test| match test {
        Expr::BinOp(it) if it.op == Operator::BitAnd && is_guard(cx, &it.left) => {
            it.right.as_compare_expr()
        }
        _ => test.as_compare_expr(),
    });
    a.zip(b).is_some_and(|(a, b)| {
        a.ops[0].negate() == b.ops[0]
            && cx.plan.column(&a.left) == cx.plan.column(&b.left)
            && cx.plan.column(&a.comparators[0]) == cx.plan.column(&b.comparators[0])
    })
}
