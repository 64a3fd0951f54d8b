//! The statements that a chain becomes, with each comment beside the call that it describes.

use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_text_size::Ranged;
use ruff_text_size::TextRange;

use crate::edit::Edit;
use crate::plan::{Chain, SparkCall};
use crate::rules::Context;
use crate::source::words;
use crate::spark::{Kind, Work};
use crate::syntax::unwind;

/// `line` is the chain's statement, which keeps the last stage. The others have `names`.
pub fn split<'a>(
    cx: Context<'a>,
    chain: &Chain<'a>,
    line: TextRange,
    stages: &[&[SparkCall<'a>]],
    names: &[String],
) -> Edit {
    let last = chain.steps[chain.steps.len() - 1].expr;
    let is_whole_value = cx.tree.parent_expr(chain.whole).is_none();
    let opening =
        cx.tree.comments_above(last.start()).take_while(|it| line.contains(it.start())).last();
    let start =
        opening.filter(|_| cx.tree.starts_line(last.start())).map_or(last.start(), |it| it.start());
    // A comment above the root is about the root, so it stays there.
    let opening = cx.edit.loose_comments(TextRange::new(start, last.start()), &[]);
    let mut root = root_text(cx, chain);
    if !opening.is_empty() {
        root = format!("\n{opening}{root}");
    }
    let mut inner = stages.iter().flat_map(|it| &it[1..]);
    let only_stages_are_headed = inner.all(|step| Link::to(cx, step).above.is_empty());
    let heading = misplaced_heading(cx, line, stages).filter(|_| is_whole_value);
    let mut draft = String::new();
    for (index, stage) in stages.iter().enumerate() {
        let is_last = index + 1 == stages.len();
        let mut links = stage.iter().map(|step| Link::to(cx, step)).collect_vec();
        if let Some((comment, _)) = heading.filter(|(_, stage)| *stage == index) {
            draft.extend([cx.tree.comment(comment), "\n"]);
        }
        if index > 0 {
            links[0].trailing = None;
            // A comment that opens a stage describes it, unless it is a call that was commented
            // out, a divider, or one of many that go call by call.
            let is_prose = |comment: &&str| {
                !comment.trim_start_matches(['#', ' ']).starts_with(['.', '-', '='])
            };
            if (is_whole_value || !is_last)
                && only_stages_are_headed
                && links[0].above.iter().all(is_prose)
            {
                draft.extend(links[0].above.drain(..).flat_map(|comment| [comment, "\n"]));
            }
            // The author broke this line after a call, and not after a name.
            if links[0].above.is_empty() {
                links[0].indentation = None;
            }
        }
        let calls = links.iter().map(Link::text).join("");
        if is_last {
            // The author's brackets in `(chain).write` would end up inside the statement's.
            let outer = cx.tree.outer_range(last);
            let is_inner = cx.tree.parent_expr(last).is_some_and(Expr::is_attribute_expr)
                && cx.tree.comments_in(outer).is_empty();
            let old = if is_inner { outer } else { TextRange::new(start, last.end()) };
            let [before, after] = [(line.start(), old.start()), (old.end(), line.end())]
                .map(|(a, b)| cx.tree.quote(TextRange::new(a, b)));
            let is_bracketed =
                !is_whole_value || cx.tree.outer_range(chain.whole) != chain.whole.range();
            let has_comments = links.iter().any(|it| it.trailing.is_some() || !it.above.is_empty());
            let [open, close] = if has_comments && !is_bracketed { ["(", ")"] } else { ["", ""] };
            draft.push_str(&format!("{before}{open}{root}{calls}{close}{after}"));
        } else {
            let trailing = Link::to(cx, &stages[index + 1][0]).trailing.unwrap_or_default();
            draft.push_str(&format!("{} = ({root}{calls}  {trailing}\n)\n\n", names[index]));
            root.clone_from(&names[index]);
        }
    }
    let old = heading.map_or(line, |(comment, _)| comment.cover(line));
    cx.edit.redraft(old, draft)
}

/// A one-line comment above the statement that announces a later stage's work, and that stage.
fn misplaced_heading(
    cx: Context,
    line: TextRange,
    stages: &[&[SparkCall]],
) -> Option<(TextRange, usize)> {
    let comment = cx.tree.comments_above(line.start()).exactly_one().ok()?;
    let work = match &*words(cx.tree.comment(comment)).next()?.to_lowercase() {
        "join" | "joining" | "merge" => Work::Join,
        "group" | "grouping" | "aggregate" | "aggregating" => Work::Aggregate,
        "derive" | "deriving" => Work::Derive,
        _ => return None,
    };
    let stage = stages.iter().position(|it| it.iter().any(|step| step.member.work == work))?;
    let is_aligned = cx.tree.indentation(comment.start()) == cx.tree.indentation(line.start());
    (stage > 0 && is_aligned).then_some((comment, stage))
}

fn root_text(cx: Context, chain: &Chain) -> String {
    let is_postfix =
        unwind(chain.root).nth(1).is_some() || matches!(chain.root, Expr::Name(_) | Expr::Call(_));
    cx.tree
        .quote(if is_postfix { chain.root.range() } else { cx.tree.outer_range(chain.root) })
        .to_string()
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
    fn to(cx: Context<'a>, step: &SparkCall<'a>) -> Self {
        // `.na.fill(...)` is one link.
        let (previous, prefix) = match step.receiver {
            Expr::Attribute(it) if cx.sema.kind(step.receiver) == Kind::Helpers => {
                (&*it.value, format!(".{}", it.attr))
            }
            receiver => (receiver, String::new()),
        };
        let gap = TextRange::new(previous.end(), step.name.start());
        let mut comments = cx.tree.comments_in(gap).iter().peekable();
        let trailing =
            comments.next_if(|it| !cx.tree.starts_line(it.start())).map(|it| cx.tree.comment(*it));
        Self {
            trailing,
            above: comments.map(|it| cx.tree.comment(*it)).collect(),
            indentation: (cx.tree.line_breaks(gap) > 0)
                .then(|| cx.tree.indentation(step.name.start())),
            call: format!("{prefix}.{}", cx.tree.quote(step.own_range())),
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
