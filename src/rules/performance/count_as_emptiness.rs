use ruff_python_ast::Expr;

use crate::pattern::Match;

use crate::rules::{Context, Findings};
use crate::spark::frame;
use crate::syntax::id;

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    if !cx.supports(frame::IS_EMPTY) {
        return;
    }

    // A limit reads few rows, a cache is filled for later use, and an assertion that holds reads
    // every row either way.
    let is_worthwhile = |found: &Match<'a, 'a>| {
        let last = found.get("DF").and_then(|it| cx.plan.lineage(it).next());
        !last.is_some_and(|it| {
            it.method == frame::LIMIT || it.method.caches() && found.expr.is_compare_expr()
        }) && !cx.tree.statement(id(found.expr)).is_assert_stmt()
            && !cx.tree.parent_expr(found.expr).is_some_and(Expr::is_unary_op_expr)
    };
    cx.matches().filter(is_worthwhile).for_each(|found| out.report_match(cx, found));
}
