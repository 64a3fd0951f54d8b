//! `count() == 0` is `isEmpty()`, if nothing depends on every row being evaluated.

use ruff_python_ast::{CmpOp, Expr, NodeKind};

use crate::edit::{Attempt, require};
use crate::plan::{Op, Plan};
use crate::proof::compare::{Comparison, DIFFERS};
use crate::proof::role::Role;
use crate::proof::term::{Head, Term};
use crate::python::Value;
use crate::spark::{Kind, Work, context, frame, reader, session, stream_reader};
use crate::syntax::{MethodCall, id};

/// Whether one action can stand for the other, apart from its result.
pub fn emptiness_test<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
) -> Option<Attempt> {
    let ([frame], [new_frame]) = (old.call_to(frame::COUNT)?, new.call_to(frame::IS_EMPTY)?);
    let is_unwatched = old.moment == new.moment
        && is_in_view(c.plan, c.terms.origin(frame)?, 0)
        && !has_watchers(c.plan)
        && !c.plan.sema.may_catch_any_error(id(c.terms.origin(old)?));
    Some(require(is_unwatched, DIFFERS).and_then(|()| c.equal(frame, new_frame)))
}

pub fn count_against_zero<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    _: Role<'t>,
) -> Option<Attempt> {
    let (Head::Compare(op), &[count, limit]) = (&old.head, &old.args[..]) else { return None };
    let is_empty = match (op, &limit.head) {
        (CmpOp::Eq, Head::Literal(Value::Int(0))) | (CmpOp::Lt, Head::Literal(Value::Int(1))) => {
            new
        }
        (CmpOp::Gt | CmpOp::NotEq, Head::Literal(Value::Int(0)))
        | (CmpOp::GtE, Head::Literal(Value::Int(1))) => c.terms.not(new),
        _ => return None,
    };
    emptiness_test(c, count, is_empty)
}

/// Whether a frame is nothing but built-in steps on data that is read here.
fn is_in_view<'a>(plan: &Plan<'a>, frame: &'a Expr, depth: usize) -> bool {
    let mut steps = plan
        .lineage(frame)
        .take_while(|it| it.member.on != Kind::Reader || it.member.work == Work::Read)
        .peekable();
    let is_plain = |argument: &'a Expr| match plan.sema.kind(argument) {
        Kind::DataFrame => depth < 3 && is_in_view(plan, argument, depth + 1),
        Kind::Column => {
            plan.sema.is_pure(argument)
                && !plan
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
        // `count` drops a sort or a repartition, and `isEmpty` evaluates its keys.
        let is_dropped =
            matches!(step.member.work, Work::Sort | Work::Tune) && step.method != frame::ALIAS;
        let is_plain_step = step.member.is_pure
            && !is_dropped
            && !matches!(step.method, session::TABLE | reader::TABLE | stream_reader::TABLE)
            && step.arguments.iter_source_order().map(|it| it.value()).all(is_plain);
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
fn has_watchers(plan: &Plan) -> bool {
    let watchers = [frame::CACHE, frame::PERSIST, frame::OBSERVE, context::ACCUMULATOR];
    let calls =
        plan.tree.nodes_of(NodeKind::ExprCall).filter_map(|node| MethodCall::of(node.expr()?));
    let makes_udfs = plan
        .sema
        .exprs_of(Kind::Function)
        .filter_map(|name| plan.sema.function_named(name))
        .any(|called| called.id.makes_udf());
    makes_udfs
        || plan.caches_or_registers()
        || calls
            .into_iter()
            .any(|call| watchers.iter().any(|watcher| watcher.is_spelled(call.name)))
}
