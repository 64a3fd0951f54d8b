use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::edit::{Attempt, require};
use crate::rewrite::stages::{Fit, Namer};
use crate::rules::Context;
use crate::semantic::{Binding, MODULE, Origin, Symbol};
use crate::spark::Ty;

pub fn check(cx: &Context) {
    let vague = cx.scopes.symbols.iter().filter(|it| is_vague(it.name)).collect_vec();
    // Renaming only some of `df1` to `df4` would be worse than renaming none.
    let unnamed =
        vague.iter().filter(|it| it.name.ends_with(char::is_numeric) && names(cx, it).is_err());
    let stuck: FxHashSet<_> = unnamed.map(|it| it.scope).collect();
    for symbol in vague {
        let first = &cx.scopes.bindings[symbol.bindings[0]];
        if let Origin::Value(value) = first.origin
            && cx.ty(value) == Ty::DataFrame
            && !(symbol.scope == MODULE && cx.is_only_inspected(value))
        {
            let fix = names(cx, symbol).and_then(|names| {
                let is_stuck =
                    symbol.name.ends_with(char::is_numeric) && stuck.contains(&symbol.scope);
                require(!is_stuck, "another frame of its numbered series has no better name")?;
                cx.rename(symbol, names)
            });
            let message = format!("`{}` does not say what the frame holds", symbol.name);
            cx.propose(cx.node(first.node), message, fix);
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

fn names<'a>(cx: &Context<'a>, symbol: &Symbol<'a>) -> Attempt<Vec<String>> {
    let Ok(&Binding { origin: Origin::Value(value), .. }) =
        cx.scopes.bindings_of(symbol).exactly_one()
    else {
        return Err("it holds different frames at different times".into());
    };
    let chain = cx.spark_call(value).filter(|it| it.is_step()).map(|it| cx.chain_ending_in(it));
    let mut names: Vec<String> = match &chain {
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
    // `rows2_df` is as numbered as `df2`.
    names.retain(|it| !it.trim_end_matches("_df").ends_with(char::is_numeric));
    require(!names.is_empty(), "no meaningful name can be derived for it")?;
    Ok(names)
}
