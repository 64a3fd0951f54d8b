use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use similar::{ChangeTag, group_diff_ops, udiff::UnifiedHunkHeader};

use crate::source::diff_lines;

/// A patch that `git apply` takes. Lines end at `\n` alone, as they do for git.
pub fn diff(path: &str, old: &str, new: &str) -> String {
    let path = path.trim_start_matches('/');
    let mut patch = format!("--- {}\n+++ {}\n", label("a", path), label("b", path));
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    for hunk in group_diff_ops(diff_lines(&old, &new), 3) {
        let _ = writeln!(patch, "{}", UnifiedHunkHeader::new(&hunk));
        for change in hunk.iter().flat_map(|op| op.iter_changes(&old, &new)) {
            patch.push(match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            });
            patch.push_str(change.value());
            if !change.value().ends_with('\n') {
                patch.push_str("\n\\ No newline at end of file\n");
            }
        }
    }
    patch
}

/// A file's name as git writes it.
fn label(side: &str, path: &str) -> String {
    let is_special = |c: char| c.is_ascii_control() || c == '"' || c == '\\';
    if path.contains(is_special) {
        let escaped = path
            .chars()
            .map(|c| if is_special(c) { format!("\\{:03o}", c as u32) } else { c.to_string() });
        return format!("\"{side}/{}\"", escaped.collect::<String>());
    }
    format!("{side}/{path}{}", if path.contains(' ') { "\t" } else { "" })
}

/// A patch for a terminal, where its text must also not be taken for control codes.
pub fn coloured(patch: &str) -> String {
    let lines = patch.lines().map(|line| {
        let style = match line.as_bytes() {
            [b'-', b'-', b'-', b' ', ..] | [b'+', b'+', b'+', b' ', ..] => Style::new().bold(),
            [b'-', ..] => AnsiColor::Red.on_default(),
            [b'+', ..] => AnsiColor::Green.on_default(),
            [b'@', ..] => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        format!("{style}{}{style:#}\n", super::printable(line))
    });
    lines.collect()
}
