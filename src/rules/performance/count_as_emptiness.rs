use ruff_python_ast::Expr;

use crate::pattern::Match;
use crate::rules::Context;
use crate::spark::{Ty, Work};
use crate::syntax::id;

pub fn check<'a>(cx: &Context<'a>) {
    // `count` evaluates every row, and so fills caches, observations and accumulators.
    let watchers = ["cache", "persist", "observe", "udf", "accumulator"];
    let is_watched = std::cell::LazyCell::new(|| watchers.iter().any(|it| cx.text.contains(it)));
    // A limit reads few rows, a cache is filled for later use, and an assertion that holds reads
    // every row either way.
    let is_worthwhile = |found: &Match<'a, 'a>| {
        let last = found.get("DF").and_then(|it| cx.lineage(it).next());
        !last.is_some_and(|it| {
            it.name == "limit" || it.member.caches() && found.expr.is_compare_expr()
        }) && !cx.statement(id(found.expr)).is_assert_stmt()
            && !cx.parent_expr(found.expr).is_some_and(Expr::is_unary_op_expr)
    };
    for found in cx.matches().filter(is_worthwhile) {
        // An RDD parses every column, and so may drop malformed rows that `isEmpty` counts.
        let is_exact = !*is_watched
            && found.expr.is_compare_expr()
            && found.get("DF").is_some_and(|it| is_in_view(cx, it, 0));
        cx.report_match(&found, is_exact);
    }
}

/// Whether a frame is nothing but built-in steps on data that is read here.
fn is_in_view<'a>(cx: &Context<'a>, frame: &'a Expr, depth: usize) -> bool {
    let mut steps = cx
        .lineage(frame)
        .take_while(|it| it.member.on != Ty::Reader || it.member.work == Work::Read)
        .peekable();
    let is_plain = |argument: &'a Expr| match cx.ty(argument) {
        Ty::DataFrame => depth < 3 && is_in_view(cx, argument, depth + 1),
        Ty::Column => {
            cx.is_pure(argument) && cx.reads(argument, &Default::default()).opaque.is_empty()
        }
        ty => ty != Ty::Foreign && ty != Ty::Unknown,
    };
    while let Some(step) = steps.next() {
        let is_read =
            step.member.work == Work::Read && step.member.on == Ty::Reader && step.name != "table";
        let is_plain_step =
            step.member.is_pure && step.name != "table" && step.arguments.args.iter().all(is_plain);
        if !is_read && !is_plain_step {
            return false;
        }
        if steps.peek().is_none() {
            return step.member.work == Work::Read;
        }
    }
    false
}
