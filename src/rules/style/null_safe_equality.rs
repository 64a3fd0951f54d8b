use ruff_python_ast::{Expr, Operator};

use crate::rules::{Context, Findings};
use crate::spark::Work;
use crate::syntax::id;

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for found in cx.matches() {
        let [a, b] = ["A", "B"].map(|it| cx.plan.data_type(found.get(it)?));
        let is_exact = a.is_some()
            && a == b
            && null_counts_as_false(cx, found.expr)
            && cx.plan.is_name_hidden(found.expr);
        out.report_match(cx, found, is_exact);
    }
}

fn null_counts_as_false<'a>(cx: Context<'a>, test: &'a Expr) -> bool {
    match cx.tree.parent_expr(test) {
        Some(outer @ Expr::BinOp(it)) => {
            matches!(it.op, Operator::BitAnd | Operator::BitOr) && null_counts_as_false(cx, outer)
        }
        Some(outer @ Expr::Call(_)) => {
            let is_when = cx.plan.branch(outer).is_some_and(|(own, _)| id(own) == id(test));
            is_when
                || cx
                    .plan
                    .spark_call(outer)
                    .is_some_and(|it| matches!(it.member.work, Work::Filter | Work::Join))
        }
        _ => false,
    }
}
