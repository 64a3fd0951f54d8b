use std::fmt::Write;
use std::ops::Range;

use anstyle::{AnsiColor, Style};

use crate::source::{diff_lines, lines};

const CONTEXT: usize = 3;

/// A patch that `git apply` takes. Lines end at `\n` alone, as they do for git.
pub fn diff(path: &str, old: &str, new: &str) -> String {
    let path = path.trim_start_matches('/');
    let mut patch = format!("--- {}\n+++ {}\n", label("a", path), label("b", path));
    let [old, new] = [old, new].map(lines);
    let changes = diff_lines(&old, &new);
    for hunk in changes.chunk_by(|[a, _], [b, _]| b.start - a.end <= 2 * CONTEXT) {
        let (first, last) = (&hunk[0], &hunk[hunk.len() - 1]);
        let (above, below) = (CONTEXT.min(first[0].start), CONTEXT.min(old.len() - last[0].end));
        let [before, after] = [0, 1].map(|side| first[side].start - above..last[side].end + below);
        let _ = writeln!(patch, "@@ -{} +{} @@", extent(&before), extent(&after));
        let mut copied = before.start;
        for [removed, added] in hunk {
            push_lines(&mut patch, ' ', &old[copied..removed.start]);
            push_lines(&mut patch, '-', &old[removed.clone()]);
            push_lines(&mut patch, '+', &new[added.clone()]);
            copied = removed.end;
        }
        push_lines(&mut patch, ' ', &old[copied..before.end]);
    }
    patch
}

fn extent(lines: &Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        count => format!("{},{count}", lines.start + 1),
    }
}

fn push_lines(patch: &mut String, sign: char, lines: &[&str]) {
    for line in lines {
        patch.push(sign);
        patch.push_str(line);
        if !line.ends_with('\n') {
            patch.push_str("\n\\ No newline at end of file\n");
        }
    }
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
