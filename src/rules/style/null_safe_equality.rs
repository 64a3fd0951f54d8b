use ruff_python_ast::{Expr, Operator};

use crate::rules::Context;
use crate::spark::Work;
use crate::syntax::id;

pub fn check(cx: &Context) {
    for found in cx.matches() {
        let [a, b] = ["A", "B"].map(|it| cx.data_type(found.get(it)?));
        let is_exact = a.is_some()
            && a == b
            && null_counts_as_false(cx, found.expr)
            && cx.is_name_hidden(found.expr);
        cx.report_match(&found, is_exact);
    }
}

fn null_counts_as_false<'a>(cx: &Context<'a>, test: &'a Expr) -> bool {
    match cx.parent_expr(test) {
        Some(outer @ Expr::BinOp(it)) => {
            matches!(it.op, Operator::BitAnd | Operator::BitOr) && null_counts_as_false(cx, outer)
        }
        Some(outer @ Expr::Call(call)) => {
            let is_when = cx.last_name(&call.func).as_deref() == Some("when")
                && call.arguments.args.first().is_some_and(|it| id(it) == id(test));
            is_when
                || cx
                    .spark_call(outer)
                    .is_some_and(|it| matches!(it.member.work, Work::Filter | Work::Join))
        }
        _ => false,
    }
}
