//! Arguments that the author spread over lines. They are copied as written, and only move sideways.

use ruff_python_trivia::leading_indentation;

use super::items::Item;

/// Marks the calls whose arguments are in `origin` just as they are in the draft.
pub fn mark<'t>(items: &mut [Item<'t>], origin: &'t str, from: &mut usize) {
    for item in items {
        let found = || {
            origin[*from..]
                .find(item.whole)
                .map(|at| at + *from)
                .or_else(|| origin.find(item.whole))
        };
        match (item.is_call && item.spans_lines()).then(found).flatten() {
            Some(at) => (item.stood_after, *from) = (origin[..at].rsplit('\n').next(), at),
            None => mark(&mut item.inner, origin, from),
        }
    }
}

/// The text of a marked bracket, which stood after `old` on its line and now stands after `new`.
pub fn moved(group: &Item, old: &str, new: &str, unit: &str) -> String {
    let (margin, column) = (leading_indentation(new), old.chars().count());
    let own_lines = group.inner.iter().filter_map(|it| it.space.rsplit_once('\n'));
    let mut lines = Vec::new();
    indentations(group, &mut lines);
    let least =
        own_lines.map(|(_, it)| it).chain(lines.last().copied().filter(|_| !group.closes_below));
    let least = least.min_by_key(|it| it.len());
    let hangs = !group.inner[0].space.contains('\n');
    let (from, to) = match least {
        _ if old.trim() == new.trim() && old.trim().starts_with('.') => {
            (leading_indentation(old).to_string(), margin.to_string())
        }
        Some(least) if hangs && least.len() >= column => (
            " ".repeat(column),
            margin.to_string() + &" ".repeat(new.chars().count() - margin.len()),
        ),
        Some(least) => (least.to_string(), [margin, unit].concat()),
        None => (
            group.last_space.rsplit('\n').next().unwrap_or_default().to_string(),
            margin.to_string(),
        ),
    };
    let mut text = String::new();
    copy(group, &mut text, &|indentation| match indentation.strip_prefix(&from) {
        Some(rest) => [&to, rest].concat(),
        None => to[..to
            .len()
            .saturating_sub(from.len().saturating_sub(indentation.len()))
            .max(margin.len())]
            .to_string(),
    });
    text
}

fn indentations<'t>(item: &Item<'t>, found: &mut Vec<&'t str>) {
    for inner in &item.inner {
        found.extend(inner.space.rsplit_once('\n').map(|(_, it)| it));
        indentations(inner, found);
    }
}

/// Strings and comments pass untouched, and a backslash between two tokens goes.
fn copy(item: &Item, text: &mut String, indented: &dyn Fn(&str) -> String) {
    let space = |space: &str| match space.rsplit_once('\n') {
        Some((_, indentation)) => "\n".repeat(space.matches('\n').count()) + &indented(indentation),
        None => space.to_string(),
    };
    text.push_str(item.text);
    for inner in &item.inner {
        text.push_str(&space(inner.space));
        copy(inner, text, indented);
    }
    text.extend(item.closer().map(|closer| space(item.last_space) + closer));
}
