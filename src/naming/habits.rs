//! The affix and the case in which the author writes variables.

use itertools::Itertools;
use ruff_text_size::{Ranged, TextSize};

use super::Naming;
use super::wording::snake;
use crate::python::Origin;
use crate::spark::Kind;

/// How many variables around a place show the author's habit.
const NEARBY: usize = 24;

impl<'a> Naming<'a> {
    /// The variables that are assigned nearest to `at`, each with whether it holds a frame.
    fn variables_near(&self, at: TextSize) -> impl Iterator<Item = (&'a str, bool)> {
        let (sema, bindings) = (self.sema, &self.sema.scopes.bindings);
        let middle = bindings.partition_point(|it| self.tree.node(it.node).start() < at);
        let near = bindings[..middle].iter().rev().interleave(&bindings[middle..]);
        let variables = near.take(8 * NEARBY).filter_map(move |binding| {
            let symbol = sema.scopes.bound(binding);
            let kind = match binding.origin {
                Origin::Value(value) => sema.kind(value),
                Origin::Parameter(_) => {
                    symbol.reads.first().map_or(Kind::Unknown, |it| sema.kind(it))
                }
                _ => return None,
            };
            Some((symbol.name, kind == Kind::DataFrame))
        });
        variables.unique_by(|(name, _)| *name).take(NEARBY)
    }

    /// `words`, which are in snake case, as the author would write a variable at `at`.
    pub fn variable(&self, words: &str, at: TextSize) -> String {
        let names = self.variables_near(at).map(|(name, _)| name.trim_matches('_'));
        let votes = names.filter(|name| name.starts_with(char::is_lowercase)).map(|name| {
            if name.contains('_') { -1 } else { i32::from(name.contains(char::is_uppercase)) }
        });
        if votes.sum::<i32>() <= 0 {
            return words.to_string();
        }
        let shouts = self.variables_near(at).any(|(name, _)| name.ends_with("DF"));
        let parts = words.split('_').enumerate().map(|(index, word)| match word {
            _ if index == 0 => word.to_string(),
            "df" if shouts => "DF".into(),
            _ => word
                .chars()
                .take(1)
                .flat_map(char::to_uppercase)
                .chain(word.chars().skip(1))
                .collect(),
        });
        parts.collect()
    }

    /// The same for a frame, with the `df` that most frames there have before or after their names.
    pub fn frame(&self, words: &str, at: TextSize) -> String {
        let names = self.variables_near(at).map(|(name, is_frame)| (snake(name), is_frame));
        let affixes = names.filter_map(|(name, is_frame)| match name.rsplit_once('_') {
            Some((_, end @ ("df" | "sdf"))) => Some((String::new(), format!("_{end}"))),
            _ if let Some((start @ ("df" | "sdf"), _)) = name.split_once('_') => {
                Some((format!("{start}_"), String::new()))
            }
            _ => (is_frame && name.len() > 3).then(Default::default),
        });
        let (before, after) = affixes
            .counts()
            .into_iter()
            .max_by_key(|(it, count)| (*count, it.clone()))
            .unwrap_or_default()
            .0;
        self.variable(&format!("{before}{words}{after}"), at)
    }
}
