//! The text of a string as another language reads it, with each character at its place in the source.

use ruff_python_ast::{
    AnyStringFlags, Expr, InterpolatedStringElement, StringFlags, StringLike, StringLikePart,
};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::Tree;

pub struct Embedded {
    /// Quotes and escapes are spaces, and each `{field}` is a name of as many `HOLE`s.
    pub text: String,
    start: TextSize,
    /// A quote that can be written inside the string.
    pub free_quote: char,
}

/// A letter that real names hardly ever double.
const HOLE: u8 = b'Q';

impl Embedded {
    /// Where some bytes of the text are in the source.
    pub fn range_of(&self, bytes: &std::ops::Range<usize>) -> TextRange {
        TextRange::new(TextSize::new(bytes.start as u32), TextSize::new(bytes.end as u32))
            + self.start
    }

    /// Whether a word or a string of such a text holds a field.
    pub fn has_hole(part: &str) -> bool {
        part.as_bytes().windows(2).any(|it| it == [HOLE; 2])
    }
}

impl Tree<'_> {
    pub fn embedded(&self, string: &Expr) -> Option<Embedded> {
        let whole =
            StringLike::try_from(string).ok().filter(|_| !string.is_bytes_literal_expr())?;
        let mut text = vec![b' '; string.range().len().to_usize()];
        let within = |range: TextRange| std::ops::Range::<usize>::from(range - string.start());
        let mut free_quote = '\'';
        for part in whole.parts() {
            let (flags, content): (AnyStringFlags, _) = (part.flags(), part.content_range());
            if flags.quote_style().is_single() && !flags.is_triple_quoted() {
                free_quote = '"';
            }
            let own = &mut text[within(content)];
            own.copy_from_slice(self.source(content).as_bytes());
            if !flags.is_raw_string() {
                blank_escapes(own);
            }
            if let StringLikePart::FString(formatted) = part {
                let fields = formatted
                    .elements
                    .iter()
                    .filter_map(InterpolatedStringElement::as_interpolation);
                fields.for_each(|field| text[within(field.range)].fill(HOLE));
            }
        }
        // `format` and Spark itself fill in `{name}` and `${name}`.
        let mut from = 0;
        while let Some(open) = memchr::memchr(b'{', &text[from..]).map(|at| from + at) {
            let name = text[open + 1..]
                .iter()
                .take_while(|it| it.is_ascii_alphanumeric() || b"_.".contains(it));
            from = open + 1 + name.count();
            if text.get(from) == Some(&b'}') {
                let start = open - usize::from(text[..open].ends_with(b"$"));
                text[start..=from].fill(HOLE);
            }
        }
        Some(Embedded { text: String::from_utf8(text).ok()?, start: string.start(), free_quote })
    }
}

fn blank_escapes(text: &mut [u8]) {
    let mut from = 0;
    while let Some(at) =
        text.get(from..).and_then(|rest| memchr::memchr(b'\\', rest)).map(|at| from + at)
    {
        match text.get(at + 1) {
            Some(b'n') => text[at..at + 2].copy_from_slice(b" \n"),
            Some(b't' | b'r' | b'\n') => text[at..at + 2].fill(b' '),
            Some(b'\'' | b'"' | b'\\') => text[at] = b' ',
            _ => {}
        }
        from = at + 2;
    }
}
