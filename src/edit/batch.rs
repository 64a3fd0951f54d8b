use std::collections::BTreeSet;

use ruff_text_size::{TextRange, TextSize};
use rustc_hash::FxHashSet;

use super::Edit;
use crate::source::is_word;

/// Edits that can be applied together.
#[derive(Default)]
pub struct Batch {
    edits: Vec<Edit>,
    taken: BTreeSet<(TextSize, TextSize)>,
    shared: FxHashSet<Edit>,
    /// Where text goes into the middle of a statement.
    points: FxHashSet<TextSize>,
}

impl Batch {
    pub fn has_room_for(&self, edits: &[Edit]) -> bool {
        edits.iter().all(|edit| self.shared.contains(edit) || self.is_free(edit))
    }

    fn is_free(&self, edit: &Edit) -> bool {
        let (start, end) = (edit.range.start(), edit.range.end());
        let before = self.taken.range(..(end, TextSize::default())).next_back();
        // Whole statements can stack at one point; the order of other insertions would matter.
        let is_statement = start == end && !is_point(edit);
        let is_crowded = !is_statement && self.points.contains(&start)
            || edit.draft_at.is_some() && self.points.contains(&end);
        before.is_none_or(|&(_, other_end)| other_end <= start) && !is_crowded
    }

    /// Adds `edit`, with `text` in place of its draft.
    pub fn add(&mut self, edit: &Edit, text: impl FnOnce() -> String) {
        if edit.shared_rank.is_none() || self.shared.insert(edit.clone()) {
            self.points.extend(is_point(edit).then_some(edit.range.start()));
            self.taken.insert((edit.range.start(), edit.range.end()));
            self.edits.push(Edit { text: text(), draft_at: None, ..*edit });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    pub fn apply(mut self, text: &str) -> (String, Moves) {
        self.edits.sort_by_key(|it| {
            (it.range.start(), it.range.end(), it.shared_rank.unwrap_or(u8::MAX))
        });
        let mut result = String::with_capacity(text.len() + text.len() / 8);
        let (mut copied, mut moves) = (TextSize::default(), Vec::new());
        for edit in &self.edits {
            result.push_str(&text[TextRange::new(copied, edit.range.start())]);
            // `return"x"` must not become `returnX`.
            let fuses = |a: &str, b: &str| a.ends_with(is_word) && b.starts_with(is_word);
            let old = &text[edit.range];
            result.extend((!old.starts_with(is_word) && fuses(&result, &edit.text)).then_some(' '));
            moves
                .push((edit.range, TextRange::at(TextSize::of(&result), TextSize::of(&edit.text))));
            result.push_str(&edit.text);
            copied = edit.range.end();
            result.extend(
                (old.ends_with(|c| !is_word(c)) && fuses(&edit.text, &text[copied.to_usize()..]))
                    .then_some(' '),
            );
        }
        result.push_str(&text[copied.to_usize()..]);
        (result, Moves(moves))
    }
}

fn is_point(edit: &Edit) -> bool {
    edit.range.is_empty() && edit.shared_rank.is_none() && edit.draft_at.is_none()
}

/// Where a batch put things: the range of each edit before and after, in order.
pub struct Moves(Vec<(TextRange, TextRange)>);

impl Moves {
    /// The new range of old text, with what was inserted at either end.
    pub fn forward(&self, old: TextRange) -> TextRange {
        let shift =
            |count: usize, offset: TextSize| match count.checked_sub(1).map(|last| self.0[last]) {
                Some((from, to)) => to.end() + offset.checked_sub(from.end()).unwrap_or_default(),
                None => offset,
            };
        let before =
            |(from, _): &(TextRange, _)| from.end() <= old.start() && from.start() < old.start();
        let count = self.0.partition_point(before);
        let around = self.0.get(count).filter(|(from, _)| from.start() < old.start());
        let start = around.map_or_else(|| shift(count, old.start()), |(_, to)| to.start());
        let within =
            |(from, _): &(TextRange, _)| from.start() < old.end() || from.end() == old.end();
        TextRange::new(start, shift(self.0.partition_point(within), old.end()).max(start))
    }

    /// Where each edit's text stands.
    pub fn written(&self) -> impl Iterator<Item = TextRange> {
        self.0.iter().map(|(_, to)| *to)
    }

    /// The old text that a new range is, or replaced.
    pub fn origin(&self, new: TextRange) -> TextRange {
        let start = self.backward(new.start());
        let end = match self.0[..self.0.partition_point(|(_, to)| to.start() < new.end())].last() {
            Some((from, to)) => from.end() + new.end().checked_sub(to.end()).unwrap_or_default(),
            None => new.end(),
        };
        TextRange::new(start, end.max(start))
    }

    /// The range of the text that replaced exactly `old`.
    pub fn replacement(&self, old: TextRange) -> Option<TextRange> {
        let key = |range: TextRange| (range.start(), range.end());
        let at = self.0.binary_search_by_key(&key(old), |(from, _)| key(*from));
        at.ok().map(|at| self.0[at].1)
    }

    /// Whether the text at a new offset is older than this batch.
    pub fn kept(&self, new: TextSize) -> bool {
        self.0[..self.0.partition_point(|(_, to)| to.start() <= new)]
            .last()
            .is_none_or(|(_, to)| new >= to.end())
    }

    /// Where a new offset was before. New text maps to the start of what it replaced.
    pub fn backward(&self, new: TextSize) -> TextSize {
        match self.0[..self.0.partition_point(|(_, to)| to.start() <= new)].last() {
            Some((from, to)) if new < to.end() => from.start(),
            Some((from, to)) => from.end() + (new - to.end()),
            None => new,
        }
    }
}
