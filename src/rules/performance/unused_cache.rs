use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_text_size::Ranged;

use crate::plan::SparkCall;
use crate::python::MODULE;
use crate::rules::{Context, Findings};
use crate::spark::{Work, frame};
use crate::syntax::id;

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for cache in cx
        .plan
        .calls
        .iter()
        .filter(|it| it.method.caches() && cx.sema.scopes.scope_of(id(it.expr)) != MODULE)
    {
        let stmt = cx.tree.statement(id(cache.expr));
        let is_bare = stmt.as_expr_stmt().is_some_and(|it| id(&*it.value) == id(cache.expr));
        // `df.cache()` alone caches the frame that `df` was assigned.
        let Some(uses) =
            (if is_bare { cx.sema.value_of(cache.receiver) } else { Some(cache.expr) })
                .and_then(|it| cx.sema.uses_of(it))
        else {
            continue;
        };
        let is_housekeeping = |read: &&Expr| {
            cx.plan
                .next_call(read)
                .is_some_and(|next| next.method.caches() || next.method == frame::UNPERSIST)
        };
        let uses = uses.into_iter().filter(|it| !is_housekeeping(it)).collect_vec();
        let is_cached_elsewhere = !is_bare && cache.receiver.is_name_expr();
        if uses.len() <= 1 && uses.iter().all(|it| runs_once(cx, it, cache)) && !is_cached_elsewhere
        {
            let message = format!(
                "`{}` stores a frame that is used at most once, which only costs time and memory",
                cache.name
            );
            out.propose(cache.own_range(), message, move |fix| {
                fix.add(match is_bare {
                    true => cx
                        .edit
                        .delete_statement(stmt)
                        .ok_or("it is the only statement of its block")?,
                    false => cx.edit.remove_call(*cache)?,
                });
                fix.risk("assumes that nothing else reads the same plan");
                Ok(())
            });
        }
    }
}

/// Whether a use goes straight to one action.
fn runs_once<'a>(cx: Context<'a>, read: &'a Expr, cache: &SparkCall) -> bool {
    let ends_in_action = cx
        .plan
        .spark_call(cx.plan.chain_end(read))
        .is_some_and(|it| it.member.work == Work::Action && !it.method.registers_view());
    let place =
        |node| (cx.sema.scopes.scope_of(node), cx.sema.loop_around(node).map(Ranged::start));
    ends_in_action && place(id(read)) == place(id(cache.expr))
}
