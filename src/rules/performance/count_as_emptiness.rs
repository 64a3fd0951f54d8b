use ruff_python_ast::{Expr, NodeKind};

use crate::pattern::Match;
use crate::plan::Op;
use crate::rules::{Context, Findings};
use crate::spark::{Kind, Work, context, frame, reader, session, stream_reader};
use crate::syntax::{MethodCall, id};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    if !cx.supports(frame::IS_EMPTY) {
        return;
    }
    let is_watched = std::cell::LazyCell::new(|| has_watchers(cx));
    // A limit reads few rows, a cache is filled for later use, and an assertion that holds reads
    // every row either way.
    let is_worthwhile = |found: &Match<'a, 'a>| {
        let last = found.get("DF").and_then(|it| cx.plan.lineage(it).next());
        !last.is_some_and(|it| {
            it.method == frame::LIMIT || it.method.caches() && found.expr.is_compare_expr()
        }) && !cx.tree.statement(id(found.expr)).is_assert_stmt()
            && !cx.tree.parent_expr(found.expr).is_some_and(Expr::is_unary_op_expr)
    };
    for found in cx.matches().filter(is_worthwhile) {
        // An RDD parses every column, and so may drop malformed rows that `isEmpty` counts.
        let is_exact = !*is_watched
            && found.expr.is_compare_expr()
            && found.get("DF").is_some_and(|it| is_in_view(cx, it, 0));
        out.report_match(cx, found, is_exact);
    }
}

/// Whether a frame is nothing but built-in steps on data that is read here.
fn is_in_view<'a>(cx: Context<'a>, frame: &'a Expr, depth: usize) -> bool {
    let mut steps = cx
        .plan
        .lineage(frame)
        .take_while(|it| it.member.on != Kind::Reader || it.member.work == Work::Read)
        .peekable();
    let is_plain = |argument: &'a Expr| match cx.sema.kind(argument) {
        Kind::DataFrame => depth < 3 && is_in_view(cx, argument, depth + 1),
        Kind::Column => {
            cx.sema.is_pure(argument)
                && !cx
                    .plan
                    .column(argument)
                    .parts()
                    .any(|part| matches!(part.op, Op::Unknown(..) | Op::Udf(..)))
        }
        kind => !kind.is_look_alike() && kind != Kind::Unknown,
    };
    while let Some(step) = steps.next() {
        let is_read = step.member.work == Work::Read
            && step.member.on == Kind::Reader
            && step.method != reader::TABLE;
        let is_plain_step = step.member.is_pure
            && !matches!(step.method, session::TABLE | reader::TABLE | stream_reader::TABLE)
            && step.arguments.args.iter().all(is_plain);
        if !is_read && !is_plain_step {
            return false;
        }
        if steps.peek().is_none() {
            return step.member.work == Work::Read;
        }
    }
    false
}

/// `count` evaluates every row, and so fills caches, observations and accumulators.
fn has_watchers(cx: Context) -> bool {
    let watchers = [frame::CACHE, frame::PERSIST, frame::OBSERVE, context::ACCUMULATOR];
    let calls =
        cx.tree.nodes_of(NodeKind::ExprCall).filter_map(|node| MethodCall::of(node.expr()?));
    let makes_udfs = cx
        .sema
        .exprs_of(Kind::Function)
        .filter_map(|name| cx.sema.function_named(name))
        .any(|called| called.id.makes_udf());
    makes_udfs
        || cx.plan.caches_or_registers()
        || calls
            .into_iter()
            .any(|call| watchers.iter().any(|watcher| watcher.is_spelled(call.name)))
}
