use itertools::Itertools;
use ruff_python_ast::OperatorPrecedence;
use ruff_python_ast::{Expr, ExprCall};
use ruff_text_size::Ranged;
use ruff_text_size::TextRange;

use crate::edit::{Attempt, Draft, require};
use crate::rules::{Context, Findings};
use crate::spark::{Kind, frame, since};
use crate::syntax::id;

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for outer in cx.sema.exprs_of(Kind::DataFrame) {
        let calls = std::iter::successors(step(cx, outer), |it| step(cx, &it.arguments.args[0]))
            .collect_vec();
        let is_outermost = || {
            cx.tree
                .parent_expr(outer)
                .and_then(|it| step(cx, it))
                .is_none_or(|it| id(&it.arguments.args[0]) != id(outer))
        };
        if calls.len() > 1 && is_outermost() {
            out.propose(
                outer,
                "nested calls read inside out; chain them with `transform`",
                move |fix| chained(cx, fix, outer, &calls),
            );
        }
    }
}

/// A call of a function of this file that takes a frame first and always returns one.
fn step<'a>(cx: Context<'a>, expr: &'a Expr) -> Option<&'a ExprCall> {
    let call = expr.as_call_expr()?;
    let function = cx
        .sema
        .function_defined_as(&call.func)
        .filter(|it| it.decorator_list.is_empty() && !it.is_async)?;
    let returns_frame = cx.sema.always_returns(function)
        && cx.sema.results_of(function).iter().all(|it| cx.sema.kind(it) == Kind::DataFrame);
    (returns_frame && cx.sema.kind(call.arguments.args.first()?) == Kind::DataFrame).then_some(call)
}

fn chained<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    outer: &'a Expr,
    calls: &[&'a ExprCall],
) -> Attempt {
    let transform = fix.method(frame::TRANSFORM)?;
    fix.needs(transform, since::TRANSFORM)?;
    if calls.iter().any(|call| call.arguments.len() > 1) {
        fix.needs("transform(function, arguments)", since::TRANSFORM_WITH_ARGUMENTS)?;
    }
    require(
        calls.iter().flat_map(|it| &it.arguments.keywords).all(|it| it.arg.is_some()),
        "`transform` may take an argument for its own",
    )?;
    require(cx.tree.comments_in(outer.range()).is_empty(), "comments describe the calls")?;
    let mut text = cx
        .edit
        .operand(&calls[calls.len() - 1].arguments.args[0], OperatorPrecedence::CallAttribute);
    for call in calls.iter().rev() {
        let rest = cx.tree.quote(TextRange::new(
            cx.tree.outer_range(&call.arguments.args[0]).end(),
            call.arguments.end(),
        ));
        text += &format!(
            ".{transform}({}{}",
            cx.tree.quote(&*call.func),
            if call.arguments.len() > 1 { rest.to_string() } else { ")".into() }
        );
    }
    fix.extend(cx.edit.redraft_parts(&[(outer.range(), text)])?);
    Ok(())
}
