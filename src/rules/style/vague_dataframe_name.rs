use ruff_python_ast::Expr;

use crate::edit::{Attempt, require};
use crate::rewrite::stages::{Fit, Namer};
use crate::rules::Context;
use crate::semantic::{MODULE, Origin, Symbol};
use crate::spark::Ty;

pub fn check(cx: &Context) {
    for symbol in cx.scopes.symbols.iter().filter(|it| is_vague(it.name)) {
        let first = &cx.scopes.bindings[symbol.bindings[0]];
        if let Origin::Value(value) = first.origin
            && cx.ty(value) == Ty::DataFrame
            && !(symbol.scope == MODULE && cx.is_only_inspected(value))
        {
            cx.propose(
                cx.node(first.node),
                format!("`{}` does not say what the frame holds", symbol.name),
                fix(cx, symbol, value),
            );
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

fn fix<'a>(cx: &Context<'a>, symbol: &Symbol<'a>, value: &'a Expr) -> Attempt {
    require(symbol.bindings.len() == 1, "it holds different frames at different times")?;
    let chain = cx.spark_call(value).filter(|it| it.is_step()).map(|it| cx.chain_ending_in(it));
    let names = match &chain {
        Some(chain) => {
            let namer = Namer::of(cx, chain);
            // `filtered_df` says no more than `df2`.
            let says_more = |(fit, name): &(Fit, String)| {
                *fit == Fit::Telling || *fit == Fit::Plain && !name.ends_with("_df")
            };
            namer.names(0..chain.steps.len()).filter(says_more).map(|(_, it)| it).collect()
        }
        None => cx.subject_of(value).into_iter().flat_map(|it| [format!("{it}_df"), it]).collect(),
    };
    cx.rename(symbol, names)
}
