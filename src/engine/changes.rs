//! Which statements differ from an earlier version of the file.

use ruff_text_size::{TextRange, TextSize};

use crate::source::diff_lines;
use crate::syntax::Tree;

/// The lines that were added or changed, in order. A deletion is an empty range.
pub struct Changes(Vec<TextRange>);

impl Changes {
    pub fn between(old: &str, new: &str) -> Self {
        let [old, lines] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
        let start = |line: usize| {
            lines.get(line).map_or(TextSize::of(new), |it| {
                TextSize::new((it.as_ptr() as usize - new.as_ptr() as usize) as u32)
            })
        };
        let changes = diff_lines(&old, &lines).into_iter();
        Self(
            changes
                .map(|[_, added]| TextRange::new(start(added.start), start(added.end)))
                .collect(),
        )
    }

    /// Whether a change lies in the statements that `finding` spans.
    pub fn touch(&self, tree: &Tree, finding: TextRange) -> bool {
        let range = tree.logical_line(finding.start()).cover(finding);
        let next = self.0.get(self.0.partition_point(|it| it.end() <= range.start()));
        next.is_some_and(|it| it.start() < range.end())
    }
}
