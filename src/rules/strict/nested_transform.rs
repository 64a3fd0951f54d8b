use itertools::Itertools;
use ruff_python_ast::{Expr, ExprCall, OperatorPrecedence, Stmt};
use ruff_text_size::{Ranged, TextRange};

use crate::edit::{Attempt, Fix, require};
use crate::rules::Context;
use crate::spark::{Ty, since};
use crate::syntax::id;

pub fn check(cx: &Context) {
    for outer in cx.exprs_of(Ty::DataFrame) {
        let calls = std::iter::successors(step(cx, outer), |it| step(cx, &it.arguments.args[0]))
            .collect_vec();
        let is_outermost = || {
            cx.parent_expr(outer)
                .and_then(|it| step(cx, it))
                .is_none_or(|it| id(&it.arguments.args[0]) != id(outer))
        };
        if calls.len() > 1 && is_outermost() {
            cx.propose(
                outer,
                "nested calls read inside out; chain them with `transform`",
                fix(cx, outer, &calls),
            );
        }
    }
}

/// A call of a function of this file that takes a frame first and always returns one.
fn step<'a>(cx: &Context<'a>, expr: &'a Expr) -> Option<&'a ExprCall> {
    let call = expr.as_call_expr()?;
    let function = cx
        .function_defined_as(&call.func)
        .filter(|it| it.decorator_list.is_empty() && !it.is_async)?;
    let has_bare_return = cx
        .subtree(id(function))
        .any(|it| matches!(it.stmt(), Some(Stmt::Return(it)) if it.value.is_none()));
    let returns_frame = function.body.last()?.is_return_stmt()
        && !has_bare_return
        && cx.results_of(function).iter().all(|it| cx.ty(it) == Ty::DataFrame);
    (returns_frame && cx.ty(call.arguments.args.first()?) == Ty::DataFrame).then_some(call)
}

fn fix<'a>(cx: &Context<'a>, outer: &'a Expr, calls: &[&'a ExprCall]) -> Attempt {
    let has_arguments = calls.iter().any(|it| it.arguments.len() > 1);
    require(
        cx.targets(if has_arguments { since::TRANSFORM_WITH_ARGUMENTS } else { since::TRANSFORM }),
        "`transform` cannot do that on the target Spark",
    )?;
    require(
        calls.iter().all(|it| {
            it.arguments.keywords.iter().all(|it| it.arg.as_ref().is_some_and(|it| it != "func"))
        }),
        "`transform` would take an argument for its own",
    )?;
    require(cx.comments_in(outer.range()).is_empty(), "comments describe the calls")?;
    let mut text =
        cx.operand(&calls[calls.len() - 1].arguments.args[0], OperatorPrecedence::CallAttribute);
    for call in calls.iter().rev() {
        let rest = cx.source(TextRange::new(
            cx.outer_range(&call.arguments.args[0]).end(),
            call.arguments.end(),
        ));
        text += &format!(
            ".transform({}{}",
            cx.source(&*call.func),
            if call.arguments.len() > 1 { rest } else { ")" }
        );
    }
    Ok(Fix { relies_on_target: true, ..Fix::new(cx.redraft_parts(&[(outer.range(), text)])?) })
}
