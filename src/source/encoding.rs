//! How a cell's lines are written in its file.

use std::borrow::Cow;

use super::diff_lines;

pub const MAGIC: &str = "# MAGIC";

#[derive(Clone)]
pub enum Encoding {
    Plain,
    /// Each line follows `# MAGIC`.
    Magic,
    /// The inside of a JSON string, or of a list of them with `joint` between its lines.
    Json {
        joint: String,
    },
}

impl Encoding {
    pub fn margin(&self) -> usize {
        if matches!(self, Self::Magic) { MAGIC.len() + 1 } else { 0 }
    }

    pub fn decode<'t>(&self, raw: &'t str) -> Cow<'t, str> {
        match self {
            Self::Plain if !raw.contains('\r') => raw.into(),
            Self::Plain => raw.replace("\r\n", "\n").into(),
            Self::Magic => {
                let lines =
                    raw.split_inclusive('\n').map(|line| line.strip_prefix(MAGIC).unwrap_or(line));
                lines
                    .map(|it| it.strip_prefix(' ').unwrap_or(it))
                    .collect::<String>()
                    .replace("\r\n", "\n")
                    .into()
            }
            Self::Json { .. } => {
                // The text was valid as part of its notebook, and only a lone surrogate fails here.
                let strings: Vec<String> =
                    serde_json::from_str(&format!("[\"{raw}\"]")).unwrap_or_default();
                let text = strings.concat();
                if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() }
            }
        }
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
            Self::Magic if line.trim().is_empty() => format!("{MAGIC}{line}"),
            Self::Magic => format!("{MAGIC} {line}"),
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
