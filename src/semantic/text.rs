//! Strings of which parts may be unknown, and whether two of them could name one column.

use std::fmt;

use crate::spark::fold;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Piece {
    Char(char),
    /// The text of an expression whose value is not known, by its source.
    Hole(String),
}

/// A string of which parts may be unknown, as `f"{name}_sq"` is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Text(Vec<Piece>);

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(text.chars().map(Piece::Char).collect())
    }
}

impl FromIterator<Text> for Text {
    fn from_iter<I: IntoIterator<Item = Text>>(parts: I) -> Self {
        Self(parts.into_iter().flat_map(|it| it.0).collect())
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|piece| match piece {
            Piece::Char(c) => write!(f, "{c}"),
            Piece::Hole(source) => write!(f, "{{{source}}}"),
        })
    }
}

impl Text {
    pub fn hole(source: &str) -> Self {
        Self(vec![Piece::Hole(source.to_string())])
    }

    pub fn literal(&self) -> Option<String> {
        self.holes().next().is_none().then(|| self.to_string())
    }

    /// The source of the one unknown expression that the whole text is.
    pub fn as_hole(&self) -> Option<&str> {
        self.holes().next().filter(|_| self.0.len() == 1)
    }

    fn holes(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter_map(|it| if let Piece::Hole(source) = it { Some(&**source) } else { None })
    }

    /// Whether the two could name one column. Spark compares names without case.
    pub fn may_equal(&self, other: &Text) -> bool {
        may_equal(&self.0, &other.0)
    }

    /// Whether reading this path could read the column `written`: `s.f` may read `s` or `f`.
    pub fn may_read(&self, written: &Text) -> bool {
        let tick = Piece::Char('`');
        if self.0.contains(&tick) {
            return Text(self.0.iter().filter(|it| **it != tick).cloned().collect())
                .may_read(written);
        }
        let mut parts = self.0.split(|piece| *piece == Piece::Char('.')).chain([&self.0[..]]);
        parts.any(|part| part == [Piece::Char('*')] || may_equal(part, &written.0))
    }
}

fn may_equal(a: &[Piece], b: &[Piece]) -> bool {
    let same = |(a, b): &(&Piece, &Piece)| match (a, b) {
        (Piece::Char(a), Piece::Char(b)) => a == b || fold(*a) == fold(*b),
        _ => a == b,
    };
    let head = a.iter().zip(b).take_while(same).count();
    let (a, b) = (&a[head..], &b[head..]);
    let tail = a.iter().rev().zip(b.iter().rev()).take_while(same).count();
    let (a, b) = (&a[..a.len() - tail], &b[..b.len() - tail]);
    let is_char = |piece: &Piece| matches!(piece, Piece::Char(_));
    if a.is_empty() || b.is_empty() {
        return !a.iter().chain(b).any(is_char);
    }
    let clash = |a: &Piece, b: &Piece| is_char(a) && is_char(b);
    !clash(&a[0], &b[0]) && !clash(&a[a.len() - 1], &b[b.len() - 1])
}
