use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_text_size::Ranged;

use crate::edit::Fix;
use crate::rules::Context;
use crate::semantic::{MODULE, SparkCall};
use crate::spark::Work;
use crate::syntax::id;

pub fn check(cx: &Context) {
    for cache in
        cx.calls.iter().filter(|it| it.member.caches() && cx.scopes.scope_of(id(it.expr)) != MODULE)
    {
        let stmt = cx.statement(id(cache.expr));
        let is_bare = stmt.as_expr_stmt().is_some_and(|it| id(&*it.value) == id(cache.expr));
        // `df.cache()` alone caches the frame that `df` was assigned.
        let Some(uses) = (if is_bare { cx.value_of(cache.receiver) } else { Some(cache.expr) })
            .and_then(|it| cx.uses_of(it))
        else {
            continue;
        };
        let is_housekeeping = |read: &&Expr| {
            cx.call_on(read)
                .is_some_and(|it| matches!(it.name.as_str(), "cache" | "persist" | "unpersist"))
        };
        let uses = uses.into_iter().filter(|it| !is_housekeeping(it)).collect_vec();
        let is_cached_elsewhere = !is_bare && cache.receiver.is_name_expr();
        if uses.len() <= 1 && uses.iter().all(|it| runs_once(cx, it, cache)) && !is_cached_elsewhere
        {
            let removal = if is_bare {
                cx.delete_statement(stmt).ok_or("it is the only statement of its block".into())
            } else {
                cx.remove_call(cache.call)
            };
            let message = format!(
                "`{}` stores a frame that is used at most once, which only costs time and memory",
                cache.name
            );
            cx.propose(
                cache.own_range(),
                message,
                removal.map(|it| {
                    Fix::from(it).risking("assumes that nothing else reads the same plan")
                }),
            );
        }
    }
}

/// Whether a use goes straight to one action.
fn runs_once<'a>(cx: &Context<'a>, read: &'a Expr, cache: &SparkCall) -> bool {
    let ends_in_action = cx
        .spark_call(cx.chain_end(read))
        .is_some_and(|it| it.member.work == Work::Action && !it.member.registers_view());
    let place = |node| (cx.scopes.scope_of(node), cx.loop_around(node).map(Ranged::start));
    ends_in_action && place(id(read)) == place(id(cache.expr))
}
