use ruff_python_ast::{Expr, NodeKind};

use crate::rules::{Context, Findings};
use crate::spark::{Kind, connect_support};

pub const CHECKS: &[(&str, super::Check)] = &[("connect-incompatible", check)];

fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let attributes = cx
        .tree
        .nodes_of(NodeKind::ExprAttribute)
        .filter_map(|it| it.expr().and_then(Expr::as_attribute_expr));
    for attribute in attributes.filter(|it| {
        let kind = cx.sema.kind(&it.value);
        matches!(kind, Kind::Session | Kind::Context | Kind::DataFrame | Kind::Column)
    }) {
        let name = &attribute.attr;
        match connect_support(name) {
            Some(None) => out.report(name, format!("`{name}` does not exist on Spark Connect, which has no JVM in the client; use the DataFrame API")),
            Some(Some(since)) if !cx.around.targets(since) => out.report(name, format!("`{name}` works on Spark Connect only from Spark {since}")),
            _ => {}
        }
    }
}
