//! `implicit-join-type` and `right-join`.

use ruff_python_ast::OperatorPrecedence as Binds;
use ruff_text_size::Ranged;

use crate::edit::{Attempt, Draft, Edit, require};
use crate::plan::{JoinType, SparkCall};
use crate::rules::{Context, Findings};
use crate::spark::frame;
use crate::syntax::{has_unpacking, unwind};

pub fn implicit_type<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    cx.matches().for_each(|found| out.report_match(cx, found));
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

    fix.extend([
        Edit::replace(join.receiver, cx.edit.operand(other, Binds::CallAttribute)),
        Edit::replace(other, cx.tree.quote(join.receiver).to_string()),
        Edit::replace(how.range(), cx.quoted("left")),
    ]);

    Ok(())
}
