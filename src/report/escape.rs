//! Users' paths, names and code stay text wherever they are written.

use std::borrow::Cow;

/// Spells out control characters, which could move a terminal's cursor or forge a line.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_hidden = |c: char| {
        c.is_control() && c != '\t'
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_hidden) {
        return text.into();
    }
    text.chars()
        .map(|c| if is_hidden(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// Markdown that shows exactly `text`.
pub fn markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in printable(text).chars() {
        if "\\`*_[]<>|&~$#!@".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// A message, with what it has between backticks as code and the rest as text.
pub fn message(text: &str) -> String {
    let parts: Vec<_> = text.split('`').collect();
    if parts.len() % 2 == 0 || parts.iter().skip(1).rev().skip(1).any(|it| it.is_empty()) {
        return markdown(text);
    }
    let spans = parts.iter().enumerate().map(|(at, part)| {
        if at % 2 == 1 { format!("`{}`", printable(part)) } else { markdown(part) }
    });
    spans.collect()
}

/// A code block whose fence is longer than any run of backticks in it.
pub fn fenced(language: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let lines: String = code.lines().map(|line| printable(line).into_owned() + "\n").collect();
    format!("{fence}{language}\n{lines}{fence}\n")
}

/// A path as part of a URL.
pub fn url(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/._-".contains(&byte);
    path.bytes()
        .map(|it| if is_plain(it) { char::from(it).to_string() } else { format!("%{it:02X}") })
        .collect()
}
