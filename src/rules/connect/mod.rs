use ruff_python_ast::{Expr, NodeKind};

use super::Context;
use crate::spark::{Ty, connect_support};

pub const CHECKS: &[(&str, super::Check)] = &[("connect-incompatible", check)];

fn check(cx: &Context) {
    let attributes = cx
        .nodes_of(NodeKind::ExprAttribute)
        .filter_map(|it| it.expr().and_then(Expr::as_attribute_expr));
    for attribute in
        attributes.filter(|it| matches!(cx.ty(&it.value), Ty::Session | Ty::DataFrame | Ty::Column))
    {
        let name = &attribute.attr;
        match connect_support(name) {
            Some(None) => cx.report(name, format!("`{name}` does not exist on Spark Connect, which has no JVM in the client; use the DataFrame API")),
            Some(Some(since)) if !cx.targets(since) => cx.report(name, format!("`{name}` works on Spark Connect only from Spark {since}")),
            _ => {}
        }
    }
}
