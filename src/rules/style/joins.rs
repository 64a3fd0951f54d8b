//! `implicit-join-type` and `right-join`.

use ruff_python_ast::OperatorPrecedence as Binds;
use ruff_text_size::Ranged;

use crate::edit::{Attempt, Draft, Edit, require};
use crate::plan::{Column, JoinType, Op, SparkCall, Step};
use crate::rules::{Context, Findings};
use crate::spark::{Func, Kind, frame};
use crate::syntax::{has_unpacking, unwind};

pub fn implicit_type<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    cx.matches().for_each(|found| out.report_match(cx, found, true));
    for join in cx
        .plan
        .calls_to(frame::JOIN)
        .filter(|it| cx.option("positional") && !has_unpacking(it.arguments))
    {
        if let [_, _, how] = &join.arguments.args[..] {
            out.propose(how, "pass the join type as `how=`", move |fix| {
                fix.add(Edit::insert(cx.tree.outer_range(how).start(), "how="));
                Ok(())
            });
        }
    }
}

pub fn right<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for join in cx.plan.calls_to(frame::JOIN) {
        if cx.plan.join_type(join) == Some(JoinType::Right) {
            out.propose(
                join.own_range(),
                "a right join reads backwards; swap the frames and join left",
                move |fix| flip(cx, fix, join),
            );
        }
    }
}

fn flip<'a>(cx: Context<'a>, fix: &mut Draft<'a>, join: SparkCall<'a>) -> Attempt {
    let (other, how) =
        join.other().zip(join.argument("how")).ok_or("its arguments are unpacked")?;
    require(how.is_string_literal_expr(), "the join type comes from a variable")?;
    let is_short = |it| unwind(it).count() <= 2 && !cx.tree.quote(it).is_multiline();
    require(
        is_short(join.receiver) && is_short(other),
        "a frame needs a name before the two can swap",
    )?;
    require(
        cx.sema.is_pure(join.receiver) && cx.sema.is_pure(other),
        "swapping the frames would reorder their effects",
    )?;
    fix.extend([
        Edit::replace(join.receiver, cx.edit.operand(other, Binds::CallAttribute)),
        Edit::replace(other, cx.tree.quote(join.receiver).to_string()),
        Edit::replace(how.range(), cx.quoted("left")),
    ]);
    fix.risk_unless(is_order_hidden(cx, join), "changes the order of the columns");
    Ok(())
}

/// After the swap the columns come in another order, which only an explicit list of them hides.
fn is_order_hidden<'a>(cx: Context<'a>, join: SparkCall<'a>) -> bool {
    let is_plain = |item: &Column| {
        !item.parts().any(|part| part.is_star() || matches!(part.op, Op::Unknown(..) | Op::Sql(_)))
    };
    let is_listed = |item: &Column| item.name().is_some() && is_plain(item);
    let is_orderless = |item: &Column| {
        is_plain(item) && item.literal().is_none() && !item.funcs().any(Func::shows_order)
    };
    // Of two frames with a shared origin, a bound column can mean only the left one's.
    let later =
        std::iter::successors(cx.plan.next_call(join.expr), |call| cx.plan.next_call(call.expr));
    let next = later.into_iter().find(|call| call.method != frame::GROUP_BY);
    let rest = cx
        .tree
        .exprs_in(cx.plan.chain_end(join.expr))
        .filter(|part| part.start() > join.expr.end());
    let is_bound = |part: &Column| matches!(part.op, Op::Bound(..));
    let has_bound_columns = rest
        .filter(|part| cx.sema.kind(part) == Kind::Column)
        .any(|part| cx.plan.column(part).parts().any(is_bound));
    !has_bound_columns
        && match next.map(|call| (call, cx.plan.step(call))) {
            Some((call, Step::Select(items))) => {
                call.method == frame::SELECT && items.iter().all(is_listed)
            }
            Some((call, Step::Aggregate { keys, values })) => {
                call.member.on == Kind::Grouped
                    && keys.iter().all(is_listed)
                    && values.iter().all(is_orderless)
            }
            _ => false,
        }
}
