//! `discarded-result` and `try-around-cast`: code that expects a transformation to act at once.

use ruff_python_ast::{ExceptHandler, Stmt};
use ruff_text_size::Ranged;

use crate::edit::{Edit, require};
use crate::plan::SparkCall;
use crate::rules::{Context, Findings};
use crate::spark::{Kind, Work, column};
use crate::syntax::{Node, id, last_word, name_of};

pub fn discarded<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for chain in cx.plan.chains() {
        let Some(Node::Stmt(stmt @ Stmt::Expr(_))) = cx.tree.parent(id(chain.whole)) else {
            continue;
        };
        let is_lazy = cx.sema.kind(chain.whole) == Kind::DataFrame
            && chain.steps.iter().all(|it| it.member.is_pure);
        // Under `try`, the statement may be probing for a column.
        if is_lazy && !cx.sema.is_displayed(stmt) && cx.sema.guarded_range(id(stmt)).is_none() {
            let message = "a transformation returns a new frame and changes nothing; this result is thrown away";
            out.propose(chain.whole, message, move |fix| {
                let narrows =
                    |step: &SparkCall| matches!(step.member.work, Work::Select | Work::Aggregate);
                require(
                    !chain.steps.iter().any(narrows),
                    "assigning it would lose columns that later code may need",
                )?;
                let name = name_of(chain.root).ok_or("there is no variable to assign it to")?;
                fix.add(Edit::insert(stmt.start(), format!("{name} = ")));
                fix.risk("applies a transformation that had no effect");
                Ok(())
            });
        }
    }
}

pub fn guarded_casts<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    // Only pandas takes a Python type, and it converts at once.
    let is_eager = |cast: &SparkCall<'a>| {
        cast.arguments.args.iter().any(|it| cx.sema.builtin_name(it).is_some())
    };
    for cast in cx.plan.calls_to(column::CAST).filter(|it| !is_eager(it)) {
        let Some(Node::Stmt(Stmt::Try(attempt))) =
            cx.tree.parent(id(cx.tree.statement(id(cast.expr))))
        else {
            continue;
        };
        let expects_bad_data = |ExceptHandler::ExceptHandler(it): &ExceptHandler| {
            let Some(caught) = it.type_.as_deref() else { return true };
            matches!(last_word(caught), "Exception" | "ValueError")
                || cx.tree.terms(caught).any(|class| class.starts_with("NumberFormat"))
        };
        let is_lazy = attempt
            .body
            .iter()
            .flat_map(|it| cx.tree.exprs_in(it))
            .all(|it| cx.sema.is_pure_call(it));
        if attempt.body.len() <= 2
            && cast.expr.end() <= attempt.body[attempt.body.len() - 1].end()
            && is_lazy
            && attempt.handlers.iter().any(expects_bad_data)
        {
            let advice = if cx.supports(column::TRY_CAST) {
                "`try_cast`"
            } else {
                "`F.expr(\"try_cast(x AS type)\")`"
            };
            out.report(cast.own_range(), format!("a cast runs only at a later action, so this `try` cannot catch a bad value; {advice} gives null for one"));
        }
    }
}
