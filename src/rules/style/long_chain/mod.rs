mod cuts;
mod names;
mod output;

use std::ops::Range;

use itertools::Itertools;
use ruff_python_trivia::is_pragma_comment;
use ruff_text_size::{Ranged, TextRange};

use crate::edit::{Attempt, Draft, require};
use crate::plan::Chain;
use crate::rules::{Context, Findings};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let limit = cx.option("max-calls");
    for chain in cx.plan.chains().iter().filter(|chain| chain.steps.len() > limit) {
        let length = cuts::length(&chain.steps);
        if length <= limit {
            continue;
        }
        let is_named = |stage| names::stated(cx, chain, stage).is_some();
        let stages = cuts::stages(cx, &chain.steps, limit, is_named);
        if stages.len() > 1 {
            let writer = |may_rebind, stages: Vec<_>| {
                move |fix: &mut _| split(cx, fix, chain, &stages, may_rebind)
            };
            let message = format!("a chain of {length} steps; split it into stages");
            out.propose(chain.whole, message, writer(true, stages.clone()));
            out.or_else(writer(false, stages));
        }
    }
}

fn split<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    chain: &Chain<'a>,
    stages: &[Range<usize>],
    may_rebind: bool,
) -> Attempt {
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
    let names = names::of(cx, fix, chain, stages, may_rebind)?;
    let stages = stages.iter().map(|it| &chain.steps[it.clone()]).collect_vec();
    fix.add(output::split(cx, chain, line, &stages, &names));
    Ok(())
}
