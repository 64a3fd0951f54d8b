use std::fmt::Write;
use std::ops::Range;
use std::path::{Component, Path};

use anstyle::{AnsiColor, Style};

use crate::source::{Charset, diff_lines, lines};

const CONTEXT: usize = 3;

/// A patch that `git apply` takes, in the file's own encoding. `is_from_root` makes git read `path`
/// from the repository's root, wherever it runs.
pub fn patch(path: &Path, is_from_root: bool, old: &str, new: &str) -> Vec<u8> {
    let [a, b] = ["a", "b"].map(|side| label(side, path));
    let first = format!("diff --git {} {}\n", a.trim_end_matches('\t'), b.trim_end_matches('\t'));
    let header = format!("{}--- {a}\n+++ {b}\n", if is_from_root { &first } else { "" });
    let charset = Charset::of(old.as_bytes()).unwrap_or_default();
    [header.as_bytes(), &charset.encode(&diff(old, new))].concat()
}

/// The hunks. Lines end at `\n` alone, as they do for git.
pub fn diff(old: &str, new: &str) -> String {
    let mut patch = String::new();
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
fn label(side: &str, path: &Path) -> String {
    let parts =
        path.components().filter(|it| matches!(it, Component::Normal(_) | Component::ParentDir));
    let bytes = parts.map(|it| it.as_os_str().as_encoded_bytes()).collect::<Vec<_>>().join(&b'/');
    let is_special = |byte: &u8| byte.is_ascii_control() || b"\"\\".contains(byte);
    match str::from_utf8(&bytes) {
        Ok(name) if !bytes.iter().any(is_special) => {
            format!("{side}/{name}{}", if name.contains(' ') { "\t" } else { "" })
        }
        _ => {
            let escaped = bytes.iter().map(|byte| match byte.is_ascii() && !is_special(byte) {
                true => char::from(*byte).to_string(),
                false => format!("\\{byte:03o}"),
            });
            format!("\"{side}/{}\"", escaped.collect::<String>())
        }
    }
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
