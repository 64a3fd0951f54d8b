//! Writes runs of items, breaking lines only inside brackets.

use ruff_python_ast::token::TokenKind as K;

use super::Layout;
use super::items::{
    Gap, Item, call_breaks, commas, find, is_comprehension, is_spaced, operator_breaks, peel,
    split_before,
};
use crate::spark::{Kind, by_convention};

pub struct Printer<'p> {
    layout: &'p Layout<'p>,
    base: &'p str,
    out: String,
    ends_in_comment: bool,
}

pub fn width(line: &str) -> usize {
    line.chars().count() + 3 * line.bytes().filter(|it| *it == b'\t').count()
}

/// The items on one line, unless a comment or the author's trailing comma keeps them apart.
pub fn flat(items: &[Item]) -> Option<String> {
    let mut text = String::new();
    write_flat(items, &mut text)?;
    let has_breaks =
        items.iter().skip(1).any(|it| it.gap == Gap::Line) || items.iter().any(Item::spans_lines);
    (!text.contains('\n') || !has_breaks).then_some(text)
}

fn write_flat(items: &[Item], text: &mut String) -> Option<()> {
    for (at, item) in items.iter().enumerate() {
        let is_held_open =
            item.closes_below && item.inner.last().is_some_and(|it| it.kind == K::Comma);
        if item.is_comment() || is_held_open || item.stood_after.is_some() {
            return None;
        }
        if at > 0 && is_spaced(&items[at - 1], item) {
            text.push(' ');
        }
        if item.is_call && !item.spans_lines() {
            text.push_str(item.whole);
            continue;
        }
        text.push_str(item.text);
        write_flat(&item.inner, text)?;
        text.push_str(item.closer().unwrap_or(""));
    }
    Some(())
}

impl<'p> Printer<'p> {
    pub fn new(layout: &'p Layout<'p>, base: &'p str, level: usize) -> Self {
        Self {
            layout,
            base,
            out: [base, &layout.unit.repeat(level)].concat(),
            ends_in_comment: false,
        }
    }

    pub fn finish(self) -> String {
        self.out
    }

    pub fn write(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn line(&self) -> &str {
        self.out.rsplit('\n').next().unwrap_or_default()
    }

    fn newline(&mut self, level: usize) {
        self.out.extend(["\n", self.base, &self.layout.unit.repeat(level)]);
        self.ends_in_comment = false;
    }

    fn room(&self) -> usize {
        self.layout.width.saturating_sub(width(self.line()))
    }

    fn room_at(&self, level: usize) -> usize {
        self.layout.width.saturating_sub(width(self.base) + width(self.layout.unit) * level)
    }

    /// Writes the items on this line if they fit there, with `tail` columns to spare.
    fn try_flat(&mut self, items: &[Item], tail: usize) -> bool {
        let text = flat(items).filter(|text| fits(text, self.room().saturating_sub(tail)));
        text.inspect(|text| self.write(text)).is_some()
    }

    pub fn comments(&mut self, comments: &[Item], level: usize) {
        for comment in comments {
            if self.line().trim().is_empty() {
            } else if comment.gap == Gap::Line || self.ends_in_comment {
                self.newline(level);
            } else {
                self.write("  ");
            }
            self.write(comment.text);
            self.ends_in_comment = true;
        }
    }

    /// Keywords or targets, and the space before the value.
    pub fn head(&mut self, items: &[Item], level: usize) {
        match flat(items) {
            Some(text) => self.write(&text),
            None => self.hug(items, level, 0),
        }
        if !items.is_empty() {
            self.write(" ");
        }
    }

    /// Code that can take no parentheses of ours.
    pub fn unbroken(&mut self, items: &[Item], level: usize, tail: usize) {
        let [_, code, comments] = peel(items);
        self.hug(code, level, tail);
        self.comments(comments, level);
    }

    pub fn import(&mut self, items: &[Item], names: usize, level: usize) {
        let [_, code, comments] = peel(items);
        if code[names..].iter().any(|it| it.is_group() || it.kind == K::Star) {
            return self.unbroken(items, level, 0);
        }
        if !self.try_flat(code, 0) {
            self.head(&code[..names], level);
            let unpacked = code[names..].iter().map(|it| Item { gap: Gap::Space, ..it.clone() });
            self.list(&Item::around(&unpacked.collect::<Vec<_>>()), level);
        }
        self.comments(comments, level);
    }

    /// An expression outside any bracket. Its own parentheses go, and come back if it needs them.
    pub fn value(&mut self, items: &[Item], level: usize, tail: usize) {
        let [before, code, after] = peel(items);
        if let [group] = code
            && group.kind == K::Lpar
            && is_redundant(&group.inner)
        {
            let [inside_before, _, inside_after] = peel(&group.inner);
            // One comment can end the statement's line; more need the parentheses.
            let can_trail = tail == 0
                && after.is_empty()
                && matches!(inside_after, [only] if only.gap != Gap::Line);
            if inside_before.is_empty() && (inside_after.is_empty() || can_trail) {
                self.value(&group.inner, level, tail);
            } else {
                self.bracket(&group.inner, level);
            }
            return self.comments(after, level);
        }
        debug_assert!(before.is_empty());
        if !self.try_flat(code, tail) {
            if !self.can_hug(code) {
                return self.bracket(items, level);
            }
            self.hug(code, level, tail);
        }
        self.comments(after, level);
    }

    /// Whether breaking a bracket of its own is enough for a value.
    fn can_hug(&self, code: &[Item]) -> bool {
        let Some(last) = code.iter().rposition(|it| !it.inner.is_empty()) else {
            // Parentheses are no use to a single name or string that would not fit inside them either,
            // unless the author gave it a line.
            return matches!(code, [only] if only.gap != Gap::Line && !fits(only.text, self.room_at(1)));
        };
        let calls = call_breaks(code);
        let is_frame_chain = calls.len() > 1 && self.stands_alone(&code[..calls[0]]);
        let opening = flat(&code[..last]).filter(|text| fits(text, self.room().saturating_sub(1)));
        // `).checked()` may follow a bracket that the author opened up.
        let is_last =
            last + 1 == code.len() || code[last].closes_below && calls.iter().all(|at| *at > last);
        let closes_itself = is_last && calls.len() <= 1 + usize::from(!is_frame_chain);
        let is_compound = !operator_breaks(code).is_empty() || !commas(code).is_empty();
        let follows_call = |at: usize| code[..at].iter().any(Item::is_group);
        let was_chained = calls.iter().any(|&at| was_broken(code, at) && follows_call(at));
        // Two calls read better one below the other, unless the author opened the last one up.
        let would_chain = calls.len() > 1 && !code[last].closes_below;
        opening.is_some() && closes_itself && !would_chain && !is_compound && !was_chained
    }

    /// Whether the start of a chain is a value, rather than the owner of the function that comes next.
    fn stands_alone(&self, root: &[Item]) -> bool {
        let is_self = matches!(root, [only] if matches!(only.text, "self" | "cls"));
        let is_session = root
            .last()
            .is_some_and(|it| by_convention(it.text) == Kind::Session || it.text == "SparkSession");
        root.iter().any(Item::is_group)
            || !is_self
                && !is_session
                && !root.first().is_some_and(|it| (self.layout.is_module)(it.text))
    }

    /// Puts parentheses around a value, and breaks it inside them.
    fn bracket(&mut self, items: &[Item], level: usize) {
        let code = peel(items)[1];
        if !commas(code).is_empty() {
            return self.group(&Item::around(items), level);
        }
        self.write("(");
        let calls = self.chain_breaks(items, true);
        if !calls.is_empty() {
            self.chain(items, &calls, level + 1);
        } else if operator_breaks(items).iter().any(|&at| was_broken(items, at)) {
            self.parts(&split_before(items, &operator_breaks(items)), level + 1);
        } else {
            self.parts(&[items], level + 1);
        }
        self.newline(level);
        self.write(")");
    }

    /// The breaks of a chain. The root has a line to itself if the author gave it one, and in a
    /// statement unless the file keeps the first call beside it.
    fn chain_breaks(&self, items: &[Item], is_statement: bool) -> Vec<usize> {
        let mut breaks = call_breaks(items);
        if let Some(&first) = breaks.first() {
            let root = peel(&items[..first])[1];
            let has_room = || {
                let opening = &items[..breaks.get(1).copied().unwrap_or(items.len())];
                flat(peel(opening)[1]).is_none_or(|text| fits(&text, self.room_at(1)))
            };
            let is_alone = is_statement && !(self.layout.keeps_first_call && has_room())
                || was_broken(items, first)
                || root.iter().any(Item::is_group);
            if !(is_alone && self.stands_alone(root)) {
                breaks.remove(0);
            }
        }
        breaks
    }

    fn chain(&mut self, items: &[Item], breaks: &[usize], level: usize) {
        let was_chained = breaks.iter().any(|&at| was_broken(items, at));
        for part in split_before(items, breaks) {
            let [before, code, after] = peel(part);
            // A step that the author left too long is only moved.
            let was_long = was_chained
                && code.first().is_some_and(|it| it.line_width > self.layout.width)
                && !code.iter().any(Item::spans_lines);
            self.comments(before, level);
            self.newline(level);
            match flat(code).filter(|_| was_long) {
                Some(text) => self.write(&text),
                None => self.hug(code, level, 0),
            }
            self.comments(after, level);
        }
    }

    fn parts(&mut self, parts: &[&[Item]], level: usize) {
        parts.iter().for_each(|part| self.part(part, level, ""));
    }

    /// A run on a new line, then `suffix`, then the comments that followed it.
    fn part(&mut self, items: &[Item], level: usize, suffix: &str) {
        let [before, code, after] = peel(items);
        self.comments(before, level);
        if !code.is_empty() {
            self.newline(level);
            self.run(code, level, suffix.len());
            self.write(suffix);
        }
        self.comments(after, level);
    }

    /// A line that is already inside brackets, and may hold several elements.
    pub fn loose(&mut self, items: &[Item], ends_list: bool) {
        let [_, code, comments] = peel(items);
        let ends: Vec<_> = commas(code).iter().map(|at| at + 1).collect();
        for (index, element) in
            split_before(code, &ends).iter().filter(|it| !it.is_empty()).enumerate()
        {
            if index > 0 {
                self.newline(0);
            }
            let has_comma = element.last().is_some_and(|it| it.kind == K::Comma);
            let comma = if has_comma || ends_list && index > 0 { "," } else { "" };
            self.run(&element[..element.len() - usize::from(has_comma)], 0, comma.len());
            self.write(comma);
        }
        self.comments(comments, 0);
    }

    /// A run that starts a line inside brackets.
    fn run(&mut self, code: &[Item], level: usize, tail: usize) {
        if self.try_flat(code, tail) {
            return;
        }
        let label = find(code, |kind| matches!(kind, K::Equal | K::Colon)).first().copied();
        if let Some(label) =
            label.filter(|_| !is_comprehension(code) && !code.iter().any(Item::is_comment))
        {
            self.hug(&code[..=label], level, 0);
            self.write(if is_spaced(&code[label], code.get(label + 1).unwrap_or(&code[label])) {
                " "
            } else {
                ""
            });
            return self.value(&code[label + 1..], level, tail);
        }
        let mut breaks = operator_breaks(code);
        // `& (a == b)` is a part already.
        let prefix = usize::from(
            code[0].kind.is_operator() && code[0].kind != K::Dot && !code[0].is_group(),
        );
        if breaks.is_empty() {
            let calls = self.chain_breaks(&code[prefix..], false);
            let parts = split_before(&code[prefix..], &calls);
            let all_fit =
                parts.iter().all(|it| flat(it).is_some_and(|it| fits(&it, self.room_at(level))));
            let was_chained = calls.iter().any(|&at| was_broken(&code[prefix..], at));
            let was_hugged = code.iter().any(|it| it.closes_below);
            if was_chained || !was_hugged && (all_fit || calls.len() > 1) {
                breaks = calls.iter().filter(|at| **at > 0).map(|at| at + prefix).collect();
            }
        } else if breaks.len() == 1 && self.ends_in_open_bracket(code, breaks[0]) {
            breaks.clear();
        }
        let parts = split_before(code, &breaks);
        let Some((last, [first, middle @ ..])) = parts.split_last() else {
            return self.hug(code, level, tail);
        };
        let [_, first, comments] = peel(first);
        self.run(first, level, 0);
        self.comments(comments, level);
        self.parts(middle, level);
        self.newline(level);
        self.run(last, level, tail);
    }

    /// `name == F.f(` with the call broken reads better than a break before the operator.
    fn ends_in_open_bracket(&self, code: &[Item], at: usize) -> bool {
        let fits_alone = flat(&code[at..]).is_some_and(|it| fits(&it, self.room()));
        !is_comprehension(code)
            && !fits_alone
            && !was_broken(code, at)
            && code.last().is_some_and(|it| !it.inner.is_empty())
            && !code[..at].iter().any(Item::is_group)
    }

    /// Writes items one after another, and opens up the brackets that do not fit.
    fn hug(&mut self, items: &[Item], level: usize, tail: usize) {
        for (at, item) in items.iter().enumerate() {
            if item.is_comment() {
                self.comments(&items[at..=at], level);
                continue;
            }
            if self.ends_in_comment {
                self.newline(level);
            } else if at > 0 && is_spaced(&items[at - 1], item) {
                self.write(" ");
            }
            if item.inner.is_empty() {
                self.write(item.text);
                self.write(item.closer().unwrap_or(""));
                continue;
            }
            if let Some(old) = item.stood_after {
                let text = super::kept::moved(item, old, self.line(), self.layout.unit);
                self.write(&text);
                continue;
            }
            // What must share the line: up to the next bracket that can open, or to the end. A
            // short last call, as in `).alias("x")`, stays whole.
            let rest = &items[at + 1..];
            let whole_rest = flat(rest).map(|it| width(&it) + tail);
            let next = rest.iter().position(|it| !it.inner.is_empty());
            let own = flat(&items[at..=at]).map_or(usize::MAX, |it| width(&it));
            let needed = match (whole_rest, next) {
                (Some(all), next) if next.is_none_or(|it| all < own && !rest[it].closes_below) => {
                    all
                }
                (_, next) => flat(&rest[..next.unwrap_or(0)]).map_or(0, |it| width(&it) + 1),
            };
            if !self.try_flat(&items[at..=at], needed) {
                match flat(&items[at..=at]) {
                    // A lone string that is too long anywhere gains nothing from a line of its own.
                    Some(text)
                        if item.inner.len() == 1
                            && item.inner[0].inner.is_empty()
                            && !item.spans_lines()
                            && !fits(&text, self.room_at(level + 1) + 2) =>
                    {
                        self.write(&text)
                    }
                    _ => self.group(item, level),
                }
            }
        }
    }

    /// A bracket with its contents on lines of their own.
    fn group(&mut self, group: &Item, level: usize) {
        let code = peel(&group.inner)[1];
        let separators = commas(code);
        let starts = separators.iter().filter_map(|at| code.get(at + 1));
        let was_a_list = starts.clone().count() > 0 && starts.clone().all(|it| it.gap == Gap::Line);
        let is_held_open = code.last().is_some_and(|it| it.kind == K::Comma);
        let fits_below = flat(&group.inner).is_some_and(|it| fits(&it, self.room_at(level + 1)));
        let is_one_line = fits_below
            && !was_a_list
            && !is_held_open
            && (group.kind == K::Lpar || group.spans_lines());
        if !separators.is_empty() && !is_one_line {
            return self.list(group, level);
        }
        self.write(group.text);
        let breaks = operator_breaks(&group.inner);
        let has_label = !find(code, |kind| kind == K::Equal).is_empty();
        if separators.is_empty()
            && !has_label
            && breaks.iter().any(|&at| was_broken(&group.inner, at))
        {
            self.parts(&split_before(&group.inner, &breaks), level + 1);
        } else {
            self.part(&group.inner, level + 1, "");
        }
        self.newline(level);
        self.write(group.closer().unwrap_or(""));
    }

    /// One element on each line, unless the author packed short ones in rows.
    fn list(&mut self, group: &Item, level: usize) {
        let separators = commas(&group.inner);
        let starts = std::iter::once(0).chain(separators.iter().map(|at| at + 1));
        let ends = separators.iter().copied().chain([group.inner.len()]);
        let elements: Vec<_> =
            starts.zip(ends).map(|(start, end)| &group.inner[start..end]).collect();
        let is_packed = elements.len() > 5
            && elements
                .iter()
                .all(|it| it.len() <= 1 && !it.iter().any(|it| it.is_group() || it.is_comment()))
            && elements[1..].iter().any(|it| it.first().is_some_and(|it| it.gap == Gap::Line));
        self.write(group.text);
        for (index, element) in elements.iter().enumerate() {
            match element {
                [item]
                    if is_packed
                        && index > 0
                        && item.gap != Gap::Line
                        && width(item.text) + 2 <= self.room() =>
                {
                    self.out.extend([" ", item.text, ","]);
                }
                _ => self.part(element, level + 1, ","),
            }
        }
        self.newline(level);
        self.write(group.closer().unwrap_or(""));
    }
}

/// Only the first line of a multi-line string counts: the rest cannot move.
fn fits(text: &str, room: usize) -> bool {
    let after_string = text
        .rsplit_once('\n')
        .and_then(|(_, last)| last.rsplit_once("\"\"\"").or(last.rsplit_once("'''")));
    width(text.split('\n').next().unwrap_or_default()) <= room
        && after_string.is_none_or(|(_, rest)| !rest.contains(" for "))
}

/// Whether the author broke the line before or after the dot or operator at `at`.
fn was_broken(items: &[Item], at: usize) -> bool {
    items[at..].iter().take(2).any(|it| it.gap == Gap::Line)
}

/// Whether parentheses around these items only group them.
fn is_redundant(inner: &[Item]) -> bool {
    let has_meaning = |it: &Item| {
        matches!(it.kind, K::Comma | K::For | K::Yield | K::ColonEqual | K::Lambda | K::As)
    };
    !peel(inner)[1].is_empty() && !inner.iter().any(has_meaning)
}
