//! Between a file's bytes and its text. A script is UTF-8 unless it declares another encoding.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8};

/// Python's names for encodings that the web calls something else, without `-` and `_`.
const ALIASES: [(&str, &str); 10] = [
    ("utf8sig", "utf-8"),
    ("cp932", "shift_jis"),
    ("shiftjis", "shift_jis"),
    ("cp936", "gbk"),
    ("cp949", "euc-kr"),
    ("cp950", "big5"),
    ("cp874", "windows-874"),
    ("latin", "latin1"),
    ("latin9", "iso-8859-15"),
    ("macroman", "macintosh"),
];

#[derive(Clone, Copy, PartialEq)]
pub struct Charset(&'static Encoding);

impl Default for Charset {
    fn default() -> Self {
        Self(UTF_8)
    }
}

impl Charset {
    /// What a comment on one of the first two lines declares, as Python reads it.
    pub fn of(file: &[u8]) -> Result<Self> {
        let lines = file.split(|byte| *byte == b'\n').take(2).map(<[u8]>::trim_ascii);
        let mut comments = lines.take_while(|line| line.first().is_none_or(|it| *it == b'#'));
        let Some(name) = comments.find_map(declared) else { return Ok(Self::default()) };
        let name = name.trim_end_matches("-unix").trim_end_matches("-dos");
        let bare = name.replace(['-', '_'], "");
        let alias = ALIASES.iter().find(|(own, _)| *own == bare).map(|(_, label)| *label);
        let labels = [alias.unwrap_or(name), &name.replace('_', "-"), &bare];
        let found = labels.iter().find_map(|label| Encoding::for_label(label.as_bytes()));
        let found = found.filter(|it| it.is_ascii_compatible());
        found.map(Self).with_context(|| format!("cannot read its declared encoding, `{name}`"))
    }

    pub fn is_utf8(self) -> bool {
        self.0 == UTF_8
    }

    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        self.0.encode(text).0
    }
}

fn declared(comment: &[u8]) -> Option<String> {
    let comment = String::from_utf8_lossy(comment);
    let rest = comment.split("coding").skip(1).find_map(|it| it.strip_prefix([':', '=']))?;
    let mut parts = rest.trim_start().split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c));
    parts.next().filter(|name| !name.is_empty()).map(str::to_lowercase)
}

/// A file's text, from which [`encode`] gives the same bytes again.
pub fn decode(file: Vec<u8>) -> Result<String> {
    let charset = Charset::of(&file)?;
    let invalid = || format!("cannot read it: it is not valid {}", charset.0.name());
    if charset.is_utf8() {
        return String::from_utf8(file).ok().with_context(invalid);
    }
    let (text, _) = charset.0.decode_without_bom_handling(&file);
    ensure!(charset.encode(&text) == file, invalid());
    Ok(text.into_owned())
}

/// The bytes of a whole file, in the encoding that it declares.
pub fn encode(text: &str) -> Cow<'_, [u8]> {
    Charset::of(text.as_bytes()).unwrap_or_default().encode(text)
}
