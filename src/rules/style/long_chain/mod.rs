mod cuts;
mod output;

use std::ops::Range;

use itertools::Itertools;
use ruff_python_ast::comparable::ComparableArguments;
use ruff_python_trivia::is_pragma_comment;
use ruff_text_size::Ranged;
use ruff_text_size::TextRange;

use crate::edit::{Attempt, Draft, Sharing, require};
use crate::naming::stages::Namer;
use crate::plan::Chain;
use crate::rules::{Context, Findings};
use crate::syntax::{id, shape};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let limit = cx.option("max-calls");
    for chain in cx.plan.chains().iter().filter(|chain| cuts::length(&chain.steps) > limit) {
        let message =
            format!("a chain of {} DataFrame calls; split it into named stages", chain.steps.len());
        out.propose(chain.whole, message, move |fix| split(cx, fix, chain, limit));
    }
}

fn split<'a>(cx: Context<'a>, fix: &mut Draft<'a>, chain: &Chain<'a>, limit: usize) -> Attempt {
    let last = chain.steps[chain.steps.len() - 1].expr;
    let line = cx.edit.line_to_hoist_above(last)?;
    let is_crowded = |comment: &TextRange| {
        let own_line = cx.tree.line(comment.start());
        chain.steps.iter().filter(|step| own_line.contains(step.name.start())).count() > 1
    };
    let mut pragmas =
        cx.tree.comments_in(line).iter().filter(|it| is_pragma_comment(cx.tree.comment(**it)));
    require(
        !pragmas.any(|it| is_crowded(it) && !cx.tree.comment(*it).ends_with("E501")),
        "a pragma on its line would cover only one stage",
    )?;

    let (namer, scope) =
        (Namer::of(cx.naming, chain), cx.sema.scopes.scope_of(id(cx.tree.statement(id(last)))));
    // A stage is dead after its statement, so a twin or a parallel branch can use its name again.
    let (block, _) = cx.tree.block(cx.tree.statement(id(last)));
    let so_far = chain
        .steps
        .iter()
        .scan(Sharing::meaning(shape(chain.root)), |meaning, step| {
            *meaning = meaning.and((step.method, ComparableArguments::from(step.arguments)));
            Some(meaning.or_outside(block))
        })
        .collect_vec();
    let sharing = |stage: &Range<usize>| so_far[stage.end - 1];
    let best = |stage: Range<usize>| {
        let sharing = sharing(&stage);
        namer.name(stage, |name| fix.is_free(&name.text, scope, sharing))
    };
    let unnamed =
        "no split gives stages with meaningful names; a list of columns reads best as one `select`";
    let (cuts, names) = cuts::stages(cx, &chain.steps, limit, &namer, best).ok_or(unnamed)?;
    let names = names.iter().zip(&cuts).map(|(name, stage)| fix.claim(name, scope, sharing(stage)));
    let names = names.collect_vec();
    let stages = cuts.into_iter().map(|it| &chain.steps[it]).collect_vec();

    fix.add(output::split(cx, chain, line, &stages, &names));
    Ok(())
}
