//! Joins that are spelled differently, or have their sides swapped.

use crate::edit::{Attempt, require};
use crate::plan::{Column, JoinType, Op, Plan, Step};
use crate::proof::compare::{Comparison, DIFFERS};
use crate::proof::role::Role;
use crate::proof::term::{Head, Term};
use crate::proof::terms::Terms;
use crate::spark::{Func, Kind, frame};

struct Join<'t> {
    sides: [Term<'t>; 2],
    on: Option<Term<'t>>,
    how: JoinType,
}

impl<'t> Join<'t> {
    fn of(terms: &Terms<'t, '_>, term: Term<'t>) -> Option<Self> {
        let is_unpacked =
            term.args.iter().any(|it| matches!(it.head, Head::Starred | Head::Keyword("**")));
        if is_unpacked || !matches!(term.method()?, frame::JOIN | frame::CROSS_JOIN) {
            return None;
        }
        let how = term
            .argument("how")
            .map_or(Some(JoinType::Inner), |how| JoinType::named(terms.value(how)?.as_str()?))?;
        Some(Self { sides: [term.args[0], term.argument("other")?], on: term.argument("on"), how })
    }
}

/// A join is inner by default, and a right join is a left one from the other side.
pub fn same_join<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    _: Role<'t>,
) -> Option<Attempt> {
    let (before, mut after) = (Join::of(c.terms, old)?, Join::of(c.terms, new)?);
    if old.head == new.head && old.argument("how") == new.argument("how") {
        return None;
    }
    c.require_frame(old);
    let is_watched = |node| {
        c.plan.sema.guarded_range(node).is_some() || c.plan.sema.catches_missing_column(node)
    };
    if old.head != new.head && is_watched(crate::syntax::id(c.terms.origin(old)?)) {
        c.terms.assume("assumes that nothing relies on Spark refusing a join without a condition");
    }
    if (before.how, after.how) == (JoinType::Right, JoinType::Left) {
        (after.sides, after.how) = ([after.sides[1], after.sides[0]], JoinType::Right);
        swap(c.plan, c.terms.origin(old)?).into_iter().for_each(|it| c.terms.assume(it));
    }
    let is_same = before.how == after.how && before.on == after.on;
    Some(require(is_same, DIFFERS).and_then(|()| c.all_equal(&before.sides, &after.sides)))
}

/// What swapping the sides changes or assumes. Only an explicit list of columns hides their order.
fn swap<'a>(plan: &Plan<'a>, join: &'a ruff_python_ast::Expr) -> Option<&'static str> {
    let is_plain = |item: &Column| {
        !item.parts().any(|part| part.is_star() || matches!(part.op, Op::Unknown(..) | Op::Sql(_)))
    };
    let is_listed = |item: &Column| item.name().is_some() && is_plain(item);
    let is_orderless = |item: &Column| {
        is_plain(item) && item.literal().is_none() && !item.funcs().any(Func::shows_order)
    };
    let mut later = std::iter::successors(plan.next_call(join), |call| plan.next_call(call.expr));
    let hides_order =
        match later.find(|call| call.method != frame::GROUP_BY).map(|call| (call, plan.step(call)))
        {
            Some((call, Step::Select(items))) => {
                call.method == frame::SELECT && items.iter().all(is_listed)
            }
            Some((call, Step::Aggregate { keys, values })) => {
                call.member.on == Kind::Grouped
                    && keys.iter().all(is_listed)
                    && values.iter().all(is_orderless)
            }
            _ => false,
        };
    if !hides_order {
        return Some("changes the order of the columns");
    }
    // Of two frames with one origin, a bound column means the left one's.
    let may_be_bound = |part: &Column| matches!(part.op, Op::Bound(..) | Op::Unknown(..));
    let has_none = |steps: Vec<_>| {
        steps.into_iter().all(|call| {
            !plan.step(call).columns().into_iter().flat_map(Column::parts).any(may_be_bound)
        })
    };
    let is_unbound = plan.steps_after(join, |_| true).is_some_and(has_none);
    (!is_unbound).then_some(
        "assumes that no later step uses a column that is bound to one of the two frames",
    )
}
