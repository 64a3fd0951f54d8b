mod cuts;
mod output;

use itertools::Itertools;
use ruff_python_trivia::is_pragma_comment;
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextRange, TextSize};
use rustc_hash::FxHashMap;

use crate::edit::{Attempt, Fix, require};
use crate::rewrite::stages::{Name, Namer};
use crate::rules::Context;
use crate::semantic::{Chain, ScopeId};
use crate::syntax::id;

/// The names of this pass's stages, each with the start of the last block that it was used in.
type Named = FxHashMap<(ScopeId, String), TextSize>;

pub fn check(cx: &Context) {
    let (limit, mut named) = (cx.option("max-calls"), Named::default());
    for chain in cx.chains().iter().filter(|chain| cuts::length(&chain.steps) > limit) {
        let message =
            format!("a chain of {} DataFrame calls; split it into named stages", chain.steps.len());
        cx.propose(chain.whole, message, fix(cx, chain, limit, &mut named));
    }
}

fn fix<'a>(cx: &Context<'a>, chain: &Chain<'a>, limit: usize, named: &mut Named) -> Attempt {
    let last = chain.steps[chain.steps.len() - 1].expr;
    let line = cx.line_to_hoist_above(last)?;
    let is_crowded = |comment: &TextRange| {
        let own_line = cx.text.line_range(comment.start());
        chain.steps.iter().filter(|step| own_line.contains(step.name.start())).count() > 1
    };
    let mut pragmas = cx.comments_in(line).iter().filter(|it| is_pragma_comment(cx.source(it)));
    require(
        !pragmas.any(|it| is_crowded(it) && !cx.source(it).ends_with("E501")),
        "a pragma on its line would cover only one stage",
    )?;

    let (namer, scope) = (Namer::of(cx, chain), cx.scopes.scope_of(id(cx.statement(id(last)))));
    // A stage is dead after its statement, so a parallel branch can use its name again.
    let block = cx.block(cx.statement(id(last))).0[0].start();
    let is_free = |name: &Name| {
        cx.is_free(&name.text, scope)
            || named.get(&(scope, name.text.clone())).is_some_and(|it| *it != block)
    };
    let best = |stage| namer.name(stage, is_free);
    let unnamed =
        "no split gives stages with meaningful names; a list of columns reads best as one `select`";
    let (cuts, names) = cuts::stages(cx, &chain.steps, limit, &namer, best).ok_or(unnamed)?;
    named.extend(names.iter().map(|it| ((scope, it.clone()), block)));
    let claims = names.iter().map(|it| cx.claim(it, scope)).collect_vec();
    let stages = cuts.into_iter().map(|it| &chain.steps[it]).collect_vec();

    let edit = output::split(cx, chain, line, &stages, &names);
    Ok(claims.into_iter().fold(edit.into(), Fix::with))
}
