//! `implicit-join-type` and `right-join`.

use ruff_python_ast::{Expr, OperatorPrecedence as Binds};
use ruff_text_size::Ranged;

use crate::edit::{Attempt, Edit, Fix, require};
use crate::rules::Context;
use crate::semantic::SparkCall;
use crate::spark::Ty;
use crate::syntax::{has_unpacking, string, unwind};

pub fn implicit_type(cx: &Context) {
    cx.matches().for_each(|found| cx.report_match(&found, false));
    for join in cx
        .calls_to(Ty::DataFrame, "join")
        .filter(|it| cx.option("positional") && !has_unpacking(it.arguments))
    {
        if let [_, _, how] = &join.arguments.args[..] {
            cx.propose(
                how,
                "pass the join type as `how=`",
                Ok(Edit::insert(cx.outer_range(how).start(), "how=").into()),
            );
        }
    }
}

pub fn right(cx: &Context) {
    for join in cx.calls_to(Ty::DataFrame, "join") {
        if matches!(cx.join_type(join).as_deref(), Some("right" | "rightouter")) {
            cx.propose(
                join.own_range(),
                "a right join reads backwards; swap the frames and join left",
                flip(cx, join),
            );
        }
    }
}

fn flip<'a>(cx: &Context<'a>, join: SparkCall<'a>) -> Attempt {
    let (other, how) =
        join.argument("other").zip(join.argument("how")).ok_or("its arguments are unpacked")?;
    require(how.is_string_literal_expr(), "the join type comes from a variable")?;
    let is_short = |it| unwind(it).count() <= 2 && !cx.source(it).contains('\n');
    require(
        is_short(join.receiver) && is_short(other),
        "a frame needs a name before the two can swap",
    )?;
    require(
        cx.is_pure(join.receiver) && cx.is_pure(other),
        "swapping the frames would reorder their effects",
    )?;
    let fix = Fix::new([
        Edit::replace(join.receiver, cx.operand(other, Binds::CallAttribute)),
        Edit::replace(other, cx.source(join.receiver)),
        Edit::replace(how.range(), cx.style().quoted("left")),
    ]);
    // Columns come in another order, which only an explicit list of them hides.
    let has_star = |call: SparkCall<'a>| {
        let arguments = cx.exprs_in(call.expr).skip_while(|it| it.start() < call.name.start());
        let counts_rows =
            |it: &Expr| cx.parent_expr(it).and_then(|it| cx.called_name(it)) == Some("count");
        arguments.filter(|it| !counts_rows(it)).filter_map(string).any(|it| it.contains('*'))
    };
    let is_explicit = |call: SparkCall<'a>| {
        let is_named = |it| {
            cx.output_name(it).is_some() && cx.reads(it, &Default::default()).opaque.is_empty()
        };
        !has_star(call) && cx.items_of(call).is_some_and(|items| items.iter().all(is_named))
    };
    let is_orderless = |agg: SparkCall<'a>| {
        let is_plain = |item: &'a Expr| {
            let mut functions = cx.exprs_in(item).filter_map(|it| cx.function_call(it));
            cx.reads(item, &Default::default()).opaque.is_empty()
                && item.is_call_expr()
                && !functions.any(|(it, _)| it.shows_order() || it.name == "expr")
        };
        agg.name == "count"
            || agg.name == "agg" && !has_star(agg) && agg.arguments.args.iter().all(is_plain)
    };
    // Of two frames with a shared origin, a bound column can mean only the left one's.
    let rest = cx.exprs_in(cx.chain_end(join.expr)).filter(|it| it.start() > join.expr.end());
    let has_bound_columns =
        rest.into_iter().any(|it| !it.is_call_expr() && cx.column_name(it).is_some());
    let is_hidden = !has_bound_columns
        && match cx.next_call(join.expr) {
            Some(next) if next.name == "select" => is_explicit(next),
            Some(next) if next.member.name == "groupBy" => {
                is_explicit(next) && cx.next_call(next.expr).is_some_and(is_orderless)
            }
            _ => false,
        };
    Ok(fix.risking_all((!is_hidden).then_some("changes the order of the columns")))
}
