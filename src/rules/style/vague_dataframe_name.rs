use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::edit::{Attempt, require};
use crate::rewrite::stages::{Fit, Name, Namer};
use crate::rules::Context;
use crate::semantic::{Binding, MODULE, Origin, Symbol};
use crate::spark::Ty;

pub fn check(cx: &Context) {
    let vague = cx.scopes.symbols.iter().filter(|it| is_vague(it.name)).collect_vec();
    // Renaming only some of `df1` to `df4` would be worse than renaming none.
    let is_numbered = |symbol: &Symbol| symbol.name.ends_with(char::is_numeric);
    let series = vague.iter().filter(|it| is_numbered(it)).into_group_map_by(|it| it.scope);
    let mut is_nameable = FxHashMap::default();
    for &symbol in &vague {
        let first = &cx.scopes.bindings[symbol.bindings[0]];
        if let Origin::Value(value) = first.origin
            && cx.ty(value) == Ty::DataFrame
            && !(symbol.scope == MODULE && cx.is_only_inspected(value))
        {
            let all_have_names = || series[&symbol.scope].iter().all(|it| name(cx, it).is_ok());
            let fix = name(cx, symbol).and_then(|name| {
                require(
                    !is_numbered(symbol)
                        || *is_nameable.entry(symbol.scope).or_insert_with(all_have_names),
                    "another frame of its numbered series has no better name",
                )?;
                cx.rename(symbol, vec![name])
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

fn name<'a>(cx: &Context<'a>, symbol: &Symbol<'a>) -> Attempt<String> {
    let Ok(&Binding { origin: Origin::Value(value), .. }) =
        cx.scopes.bindings_of(symbol).exactly_one()
    else {
        return Err("it holds different frames at different times".into());
    };
    let chain = cx.spark_call(value).filter(|it| it.is_step()).map(|it| cx.chain_ending_in(it));
    // `rows2_df` is as numbered as `df2`, and `filtered_df` says no more.
    let says_more = |name: &str| {
        !name.trim_end_matches("_df").ends_with(char::is_numeric) && cx.is_free(name, symbol.scope)
    };
    let fits = |name: &Name| (name.fit == Fit::Telling || !name.is_bare) && says_more(&name.text);
    let name = match &chain {
        Some(chain) => Namer::of(cx, chain).name(0..chain.steps.len(), fits).map(|it| it.text),
        // `sales_df` beside `sales` would seem to be the same rows.
        None => cx
            .subject_of(value)
            .filter(|it| cx.is_free(it, symbol.scope))
            .map(|it| format!("{it}_df"))
            .filter(|it| says_more(it)),
    };
    Ok(name.ok_or("no meaningful name can be derived for it")?)
}
