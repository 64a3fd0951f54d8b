//! How a cell's lines are written in its file.

use std::borrow::Cow;

use super::diff_lines;

#[derive(Clone)]
pub enum Encoding {
    Plain,
    /// Each line follows this, such as `# MAGIC`.
    Magic(&'static str),
    /// The inside of a JSON string, or of a list of them with `joint` between its lines.
    Json {
        joint: String,
    },
}

impl Encoding {
    pub fn margin(&self) -> usize {
        if let Self::Magic(prefix) = self { prefix.len() + 1 } else { 0 }
    }

    /// The text, and whether it is exact. With half of a surrogate pair, only its words are kept.
    pub fn decode<'t>(&self, raw: &'t str) -> (Cow<'t, str>, bool) {
        let (text, is_exact): (Cow<str>, _) = match self {
            Self::Plain => (raw.into(), true),
            Self::Magic(prefix) => {
                let lines =
                    raw.split_inclusive('\n').map(|it| it.strip_prefix(prefix).unwrap_or(it));
                (lines.map(|it| it.strip_prefix(' ').unwrap_or(it)).collect(), true)
            }
            Self::Json { .. } => {
                let parse =
                    |raw: &str| serde_json::from_str::<Vec<String>>(&format!("[\"{raw}\"]"));
                let exact = parse(raw);
                let is_exact = exact.is_ok();
                let strings = exact.or_else(|_| parse(&raw.replace(r"\u", r"\n")));
                (strings.unwrap_or_default().concat().into(), is_exact)
            }
        };
        (if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text }, is_exact)
    }

    pub fn offset_of_line(&self, raw: &str, line: usize) -> usize {
        self.lines(raw).get(line).map_or(raw.len(), |line| line.start)
    }

    /// Encodes `new`, given that `raw` encodes `old`.
    pub fn rewrite(&self, raw: &str, old: &str, new: &str) -> String {
        if matches!(self, Self::Plain) && raw.len() == old.len() {
            return new.to_string();
        }
        let kept = self.lines(raw);
        let crlf = if matches!(self, Self::Json { .. }) { r"\r\n" } else { "\r\n" };
        let uses_crlf = 2 * kept.iter().filter(|line| line.text.ends_with(crlf)).count()
            >= old.matches('\n').count().max(1);
        let [old, new] = [old, new].map(super::lines);
        let (mut lines, mut copied): (Vec<Cow<str>>, _) = (Vec::new(), 0);
        for [removed, added] in diff_lines(&old, &new) {
            lines.extend(kept[copied..removed.start].iter().map(|line| Cow::from(&line.text)));
            lines.extend(new[added].iter().map(|line| self.encode_line(line, uses_crlf).into()));
            copied = removed.end;
        }
        lines.extend(kept[copied..].iter().map(|line| Cow::from(&line.text)));
        lines.join(if let Self::Json { joint } = self { joint } else { "" })
    }

    fn encode_line(&self, line: &str, crlf: bool) -> String {
        let line = if crlf { line.replace('\n', "\r\n") } else { line.to_string() };
        match self {
            Self::Plain => line,
            Self::Magic(prefix) if line.trim().is_empty() => format!("{prefix}{line}"),
            Self::Magic(prefix) => format!("{prefix} {line}"),
            Self::Json { .. } => {
                let quoted = serde_json::Value::from(line).to_string();
                quoted[1..quoted.len() - 1].to_string()
            }
        }
    }

    fn lines(&self, raw: &str) -> Vec<RawLine> {
        if matches!(self, Self::Json { .. }) {
            return json_lines(raw);
        }
        let mut end = 0;
        let lines = raw.split_inclusive('\n').map(|text| {
            end += text.len();
            RawLine { start: end - text.len(), text: text.to_string() }
        });
        lines.collect()
    }
}

/// One line, still encoded.
#[derive(Default)]
struct RawLine {
    start: usize,
    text: String,
}

/// Splits after each escaped line break, and drops what stands between two strings of a list.
fn json_lines(raw: &str) -> Vec<RawLine> {
    let (mut lines, mut line) = (Vec::new(), RawLine::default());
    let mut at = 0;
    while at < raw.len() {
        let rest = &raw[at..];
        if let Some(between) = rest.strip_prefix('"') {
            at += between.find('"').map_or(rest.len(), |opening| opening + 2);
            continue;
        }
        let length = match rest.as_bytes() {
            [b'\\', b'u', ..] => 6,
            [b'\\', ..] => 2,
            bytes => memchr::memchr2(b'\\', b'"', bytes).unwrap_or(bytes.len()),
        };
        if line.text.is_empty() {
            line.start = at;
        }
        let piece = &rest[..length];
        line.text.push_str(piece);
        at += length;
        if piece == r"\n" || piece.eq_ignore_ascii_case(r"\u000a") {
            lines.push(std::mem::take(&mut line));
        }
    }
    lines.extend((!line.text.is_empty()).then_some(line));
    lines
}
