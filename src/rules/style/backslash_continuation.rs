use itertools::Itertools;
use ruff_text_size::TextRange;

use crate::rules::{Context, Findings};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let mut line = TextRange::default();
    let by_line = cx.tree.continuations().chunk_by(|&backslash| {
        let is_same = line.contains(backslash)
            || !line.is_empty()
                && line.end() <= backslash
                && cx.tree.line_breaks(TextRange::new(line.end(), backslash)) == 0;
        if !is_same {
            line = cx.tree.logical_line(backslash);
        }
        line
    });
    for (line, backslashes) in &by_line {
        let backslashes = backslashes.collect_vec();
        let message =
            "a backslash continues the line; parentheses are harder to break and allow comments";
        out.propose(TextRange::at(backslashes[0], 1.into()), message, move |fix| {
            fix.add(cx.edit.remove_backslashes(line, &backslashes)?);
            Ok(())
        });
    }
}
