mod cuts;

use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_python_trivia::is_pragma_comment;
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextRange};

use crate::edit::{Attempt, Fix, require};
use crate::rewrite::stages::Namer;
use crate::rules::Context;
use crate::semantic::{Chain, SparkCall};
use crate::syntax::{id, unwind};

pub fn check(cx: &Context) {
    let limit: usize = cx.option("max-calls");
    for chain in cx.chains().iter().filter(|chain| cuts::length(&chain.steps) > limit) {
        let message =
            format!("a chain of {} DataFrame calls; split it into named stages", chain.steps.len());
        cx.propose(chain.whole, message, fix(cx, chain, limit));
    }
}

fn fix<'a>(cx: &Context<'a>, chain: &Chain<'a>, limit: usize) -> Attempt {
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
    let best = |stage| namer.name(stage, |name| cx.is_free(&name.text, scope));
    let unnamed =
        "no split gives stages with meaningful names; a list of columns reads best as one `select`";
    let cuts = cuts::stages(cx, &chain.steps, limit, best).ok_or(unnamed)?;
    let (mut names, mut claims) = (Vec::new(), Vec::new());
    for stage in &cuts[..cuts.len() - 1] {
        let name = best(stage.clone()).ok_or(unnamed)?.text;
        claims.push(cx.claim(&name, scope));
        names.push(name);
    }
    let stages = cuts.into_iter().map(|it| &chain.steps[it]).collect_vec();

    let is_whole_value = cx.parent_expr(chain.whole).is_none();
    let opening = cx.comments_above(last.start()).take_while(|it| line.contains(it.start())).last();
    let start =
        opening.filter(|_| cx.starts_line(last.start())).map_or(last.start(), |it| it.start());
    // A comment above the root is about the root, so it stays there.
    let opening = cx.loose_comments(TextRange::new(start, last.start()), &[]);
    let mut root = root_text(cx, chain);
    if !opening.is_empty() {
        root = format!("\n{opening}{root}");
    }
    let mut draft = String::new();
    for (index, stage) in stages.iter().enumerate() {
        let is_last = index + 1 == stages.len();
        let mut links = stage.iter().map(|step| Link::to(cx, step)).collect_vec();
        if index > 0 {
            links[0].trailing = None;
            // A comment that opens a stage describes it, unless it is a call that was commented
            // out, a divider, or the first of several headings.
            let is_prose = |comment: &&str| {
                !comment.trim_start_matches(['#', ' ']).starts_with(['.', '-', '='])
            };
            let is_only = links[1..].iter().all(|it| it.above.is_empty());
            if (is_whole_value || !is_last) && is_only && links[0].above.iter().all(is_prose) {
                draft.extend(links[0].above.drain(..).flat_map(|comment| [comment, "\n"]));
            }
        }
        let calls = links.iter().map(Link::text).join("");
        if is_last {
            let [before, after] = [(line.start(), start), (last.end(), line.end())]
                .map(|(a, b)| cx.source(TextRange::new(a, b)));
            let is_bracketed =
                !is_whole_value || cx.outer_range(chain.whole) != chain.whole.range();
            let has_comments = links.iter().any(|it| it.trailing.is_some() || !it.above.is_empty());
            let [open, close] = if has_comments && !is_bracketed { ["(", ")"] } else { ["", ""] };
            draft.extend([before, open, &root, &calls, close, after]);
        } else {
            let trailing = Link::to(cx, &stages[index + 1][0]).trailing.unwrap_or_default();
            draft.push_str(&format!("{} = ({root}{calls}  {trailing}\n)\n\n", names[index]));
            root.clone_from(&names[index]);
        }
    }
    Ok(claims.into_iter().fold(cx.redraft(line, draft).into(), Fix::with))
}

fn root_text(cx: &Context, chain: &Chain) -> String {
    let is_postfix =
        unwind(chain.root).nth(1).is_some() || matches!(chain.root, Expr::Name(_) | Expr::Call(_));
    cx.source(if is_postfix { chain.root.range() } else { cx.outer_range(chain.root) }).to_string()
}

/// One call, with the comments between it and the call before.
struct Link<'a> {
    /// The comment on the line where the call before ends.
    trailing: Option<&'a str>,
    above: Vec<&'a str>,
    /// The indentation of the call's line, if it starts one.
    indentation: Option<&'a str>,
    call: String,
}

impl<'a> Link<'a> {
    fn to(cx: &Context<'a>, step: &SparkCall<'a>) -> Self {
        // `.na.fill(...)` is one link.
        let (previous, prefix) = match step.receiver {
            Expr::Attribute(it) if cx.ty(step.receiver) == crate::spark::Ty::Helpers => {
                (&*it.value, format!(".{}", it.attr))
            }
            receiver => (receiver, String::new()),
        };
        let gap = TextRange::new(previous.end(), step.name.start());
        let mut comments = cx.comments_in(gap).iter().peekable();
        let trailing = comments.next_if(|it| !cx.starts_line(it.start())).map(|it| cx.source(it));
        Self {
            trailing,
            above: comments.map(|it| cx.source(it)).collect(),
            indentation: cx
                .text
                .contains_line_break(gap)
                .then(|| cx.indentation(step.name.start())),
            call: format!("{prefix}.{}", cx.source(step.own_range())),
        }
    }

    fn text(&self) -> String {
        let mut text = self.trailing.map(|comment| format!("  {comment}")).unwrap_or_default();
        text.extend(self.above.iter().flat_map(|comment| ["\n", comment]));
        if let Some(indentation) = self.indentation {
            text.extend([if text.is_empty() { " \\\n" } else { "\n" }, indentation]);
        }
        text + &self.call
    }
}
