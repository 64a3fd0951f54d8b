//! Each applied fix as a reader knows it: the user's own statement, and what stands there in the end.

use itertools::Itertools;
use ruff_source_file::LineRanges;
use ruff_text_size::TextRange;

use super::{Excerpt, Mode};
use crate::edit::{Editor, Fix, Moves};
use crate::source::{Position, Program};
use crate::syntax::Tree;

/// A fix in the text of the pass that applied it.
pub struct Trace {
    range: TextRange,
    /// The imports and constants that it adds elsewhere.
    additions: Vec<String>,
    names: Vec<String>,
    pub pass: usize,
}

pub struct Story {
    pub excerpt: Excerpt,
    /// Of the statement, in the file as the user will find it.
    pub place: Position,
    pub new_names: Vec<String>,
}

impl Trace {
    pub fn of(editor: &Editor, finding: TextRange, fix: &Fix, pass: usize) -> Self {
        let (added, own): (Vec<_>, Vec<_>) =
            fix.edits.iter().partition(|it| it.shared_rank.is_some() && it.range.is_empty());
        let near = own.iter().filter(|it| it.range.intersect(finding).is_some());
        let additions = added.iter().map(|it| editor.text_of(it).trim().to_string());
        Self {
            range: near.fold(finding, |range, it| range.cover(it.range)),
            additions: additions.filter(|it| !it.is_empty()).collect(),
            names: fix.claims.iter().map(|it| it.name.clone()).unique().collect(),
            pass,
        }
    }
}

pub fn told<'t>(
    traces: impl Iterator<Item = &'t Trace>,
    original: &Tree,
    fixed: &Program,
    history: &[Moves],
    mode: Mode,
) -> Vec<Story> {
    let back =
        |range, passes: &[Moves]| passes.iter().rev().fold(range, |range, it| it.origin(range));
    let forward = |range| history.iter().fold(range, |range, it| it.forward(range));
    let whole = |range: TextRange| {
        let last = range.end().checked_sub(1.into()).unwrap_or_default().max(range.start());
        original.logical_line(range.start()).cover(original.logical_line(last))
    };
    let (in_original, in_fixed) = (original.program.locator(), fixed.locator());
    let stories = traces.map(|trace| {
        // Another fix may have merged the statement with its neighbours.
        let before = whole(back(trace.range, &history[..trace.pass]));
        let before = before.cover(whole(back(forward(before), history)));
        let after = forward(before);
        let lines =
            |text: &str, range| text[text.lines_range(range)].trim_matches('\n').to_string();
        let code = lines(&fixed.text, after);
        let mut parts = trace
            .additions
            .iter()
            .filter(|it| !code.contains(*it))
            .chain([&code])
            .filter(|it| !it.trim().is_empty());
        Story {
            excerpt: Excerpt { before: lines(original.text, before), after: parts.join("\n...\n") },
            place: if mode == Mode::Apply {
                in_fixed(after.start())
            } else {
                in_original(before.start())
            },
            new_names: trace.names.clone(),
        }
    });
    stories.collect()
}
