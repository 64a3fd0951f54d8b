use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::edit::{Attempt, Draft, Sharing, require};
use crate::naming::stages::{Fit, Name, Namer};
use crate::python::{Binding, MODULE, Origin, Symbol};
use crate::rules::{Context, Findings};
use crate::spark::Kind;

/// Each fix looks at its whole series, which a generated file could make slow.
const MAX_SERIES: usize = 50;

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let vague = cx.sema.scopes.symbols.iter().filter(|it| is_vague(it.name)).collect_vec();
    // Renaming only some of `df1` to `df4` would be worse than renaming none.
    let is_numbered = |symbol: &Symbol| symbol.name.ends_with(char::is_numeric);
    let series = vague.iter().filter(|it| is_numbered(it)).into_group_map_by(|it| it.scope);
    let series: FxHashMap<_, Rc<[&Symbol]>> = series
        .into_iter()
        .map(|(scope, members)| (scope, members.into_iter().copied().collect()))
        .collect();
    for &symbol in &vague {
        let first = &cx.sema.scopes.bindings[symbol.bindings[0]];
        if let Origin::Value(value) = first.origin
            && cx.sema.kind(value) == Kind::DataFrame
            && !(symbol.scope == MODULE && cx.plan.is_only_inspected(value))
        {
            let others = series
                .get(&symbol.scope)
                .filter(|_| is_numbered(symbol))
                .cloned()
                .unwrap_or_default();
            let message = format!("`{}` does not say what the frame holds", symbol.name);
            out.propose(cx.tree.node(first.node), message, move |fix| {
                let own = name(cx, fix, symbol)?;
                require(
                    others.len() <= MAX_SERIES
                        && others.iter().all(|other| name(cx, fix, other).is_ok()),
                    "another frame of its numbered series has no better name",
                )?;
                fix.rename(symbol, own)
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

fn name<'a>(cx: Context<'a>, fix: &Draft<'a>, symbol: &Symbol<'a>) -> Attempt<String> {
    let Ok(&Binding { origin: Origin::Value(value), .. }) =
        cx.sema.scopes.bindings_of(symbol).exactly_one()
    else {
        return Err("it holds different frames at different times".into());
    };
    let chain =
        cx.plan.spark_call(value).filter(|it| it.is_step()).map(|it| cx.plan.chain_ending_in(it));
    // `rows2_df` is as numbered as `df2`, and `filtered_df` says no more.
    let says_more = |name: &str| {
        !name.trim_end_matches("_df").ends_with(char::is_numeric)
            && fix.is_free(name, symbol.scope, Sharing::default())
    };
    let fits = |name: &Name| (name.fit == Fit::Telling || !name.is_bare) && says_more(&name.text);
    let name = match &chain {
        Some(chain) => {
            Namer::of(cx.naming, chain).name(0..chain.steps.len(), fits).map(|it| it.text)
        }
        // `sales_df` beside `sales` would seem to be the same rows.
        None => cx
            .naming
            .subject_of(value)
            .filter(|it| fix.is_free(it, symbol.scope, Sharing::default()))
            .map(|it| format!("{it}_df"))
            .filter(|it| says_more(it)),
    };
    Ok(name.ok_or("no meaningful name can be derived for it")?)
}
