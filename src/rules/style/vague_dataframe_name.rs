use ruff_python_ast::Expr;
use ruff_text_size::Ranged;

use crate::edit::Sharing;
use crate::python::{MODULE, Origin};
use crate::rules::{Context, Findings};
use crate::spark::Kind;

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for symbol in cx.sema.scopes.symbols.iter().filter(|it| is_vague(it.name)) {
        let first = &cx.sema.scopes.bindings[symbol.bindings[0]];
        if let Origin::Value(value) = first.origin
            && cx.sema.kind(value) == Kind::DataFrame
            && !(symbol.scope == MODULE && cx.plan.is_only_inspected(value))
        {
            let message = format!("`{}` does not say what the frame holds", symbol.name);
            out.propose(cx.tree.node(first.node), message, move |fix| {
                let name = fix.suggest(suggestion(cx, value), symbol.scope, Sharing::default())?;
                fix.rename(symbol, &name)
            });
        }
    }
}

fn is_vague(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_numbered = stem.len() < name.len() && matches!(stem, "df" | "df_");
    is_numbered
        || matches!(
            stem.trim_matches('_'),
            "tmp" | "temp" | "tmp_df" | "temp_df" | "df_tmp" | "df_temp" | "tempDF" | "tmpDF"
        )
}

fn suggestion<'a>(cx: Context<'a>, value: &'a Expr) -> String {
    let chain =
        cx.plan.spark_call(value).filter(|it| it.is_step()).map(|it| cx.plan.chain_ending_in(it));
    let (root, steps) = chain.map_or((value, Vec::new()), |it| (it.root, it.steps));
    let words =
        cx.naming.stated(root, &[], &steps).unwrap_or_else(|| cx.naming.suggested(root, &steps));
    cx.naming.frame(&words, value.start())
}
