//! The rules' own documentation, from their cards.

use std::sync::Arc;

use itertools::Itertools;

use super::escape::fenced;
use crate::rules::{Card, Rule, Tier};

pub fn list_rules(rules: &[Arc<Rule>]) -> String {
    let cards = rules.iter().map(|it| &it.card).sorted_by_key(|it| (&it.category, &it.name));
    cards
        .map(|it| format!("{:29} {:12} {:7} {}\n", it.name, it.category, best_fix(it), it.summary))
        .collect()
}

fn best_fix(card: &Card) -> &'static str {
    match card.tier() {
        Some(Tier::Safe) => "safe",
        Some(Tier::Unsafe) => "unsafe",
        None => "no fix",
    }
}

/// A rule's page, in Markdown.
pub fn explain(card: &Card) -> String {
    let mut parts = vec![
        format!("## {}\n", card.name),
        format!("{} Category: {}. Best fix: {}.\n", card.summary, card.category, best_fix(card)),
        format!("{}\n", card.why.trim_end()),
    ];
    for example in &card.examples {
        let about = example.about.as_deref().unwrap_or("Example");
        let tier = match example {
            _ if example.needs_a_name => " (needs a name; shown with its suggestion)",
            _ if example.is_unsafe => " (unsafe fix)",
            _ => "",
        };
        parts.push(format!("{about}{tier}:\n\n{}", fenced("python", &example.before)));
        parts.extend(
            example.after.iter().map(|after| format!("becomes\n\n{}", fenced("python", after))),
        );
    }
    if !card.leaves.is_empty() {
        parts.push(format!(
            "Not reported:\n\n{}",
            card.leaves.iter().map(|it| format!("- {}\n", it.because)).join("")
        ));
    }
    if !card.options.is_empty() {
        let rows = card
            .options
            .iter()
            .map(|(name, it)| format!("| `{name}` | `{}` | {} |\n", it.default, it.about));
        parts.push(format!(
            "| Option | Default | Meaning |\n|---|---|---|\n{}",
            rows.collect::<String>()
        ));
    }
    parts.join("\n")
}
