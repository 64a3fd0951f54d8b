//! Strings of which parts may be unknown, and whether two of them could name one column.

use std::sync::Arc;

use itertools::Itertools;

use super::Unknown;
use crate::spark::{ColumnName, fold};

/// A string of which parts may be unknown, as `f"{name}_sq"` is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Text(Form);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Form {
    Literal(Arc<str>),
    /// At least one piece is a hole.
    Pieces(Arc<[Piece]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Piece {
    Char(char),
    Hole(Arc<Unknown>),
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(Form::Literal(text.into()))
    }
}

impl From<&ColumnName> for Text {
    fn from(name: &ColumnName) -> Self {
        name.as_str().into()
    }
}

impl FromIterator<Text> for Text {
    fn from_iter<I: IntoIterator<Item = Text>>(parts: I) -> Self {
        let parts = parts.into_iter().collect_vec();
        match parts.iter().map(Text::literal).collect::<Option<String>>() {
            Some(literal) => literal.as_str().into(),
            None => Self(Form::Pieces(parts.iter().flat_map(Text::pieces).collect())),
        }
    }
}

impl Text {
    pub fn hole(unknown: Arc<Unknown>) -> Self {
        Self(Form::Pieces([Piece::Hole(unknown)].into()))
    }

    pub fn literal(&self) -> Option<&str> {
        if let Form::Literal(text) = &self.0 { Some(text) } else { None }
    }

    pub fn column_name(&self) -> Option<ColumnName> {
        if let Form::Literal(text) = &self.0 { Some(Arc::clone(text).into()) } else { None }
    }

    /// The one unknown value that the whole text is.
    pub fn as_hole(&self) -> Option<&Arc<Unknown>> {
        let Form::Pieces(pieces) = &self.0 else { return None };
        if let [Piece::Hole(only)] = &pieces[..] { Some(only) } else { None }
    }

    pub fn starts_with_hole(&self) -> bool {
        matches!(&self.0, Form::Pieces(pieces) if matches!(pieces[0], Piece::Hole(_)))
    }

    pub fn holes(&self) -> impl Iterator<Item = &Arc<Unknown>> {
        let pieces = if let Form::Pieces(pieces) = &self.0 { &pieces[..] } else { &[] };
        pieces
            .iter()
            .filter_map(|piece| if let Piece::Hole(hole) = piece { Some(hole) } else { None })
    }

    /// The text with each hole replaced.
    pub fn filled(&self, fill: impl Fn(&Arc<Unknown>) -> Text) -> Text {
        let Form::Pieces(pieces) = &self.0 else { return self.clone() };
        let pieces = pieces.iter().map(|piece| match piece {
            Piece::Char(letter) => Text::from(&*letter.encode_utf8(&mut [0; 4])),
            Piece::Hole(hole) => fill(hole),
        });
        pieces.collect()
    }

    /// The known characters, with `gap` for each hole.
    pub fn known_parts(&self, gap: &str) -> String {
        self.filled(|_| gap.into()).literal().unwrap_or_default().to_string()
    }

    /// Whether the two certainly name one column. Spark compares names without case.
    pub fn is_same_column(&self, other: &Text) -> bool {
        match (self.literal(), other.literal()) {
            (Some(a), Some(b)) => same_letters(a, b),
            _ => self == other,
        }
    }

    /// Whether the two could name one column.
    pub fn may_equal(&self, other: &Text) -> bool {
        match (self.literal(), other.literal()) {
            (Some(a), Some(b)) => same_letters(a, b),
            _ => may_equal(&self.pieces(), &other.pieces()),
        }
    }

    /// Whether reading this path could read the column `written`: `s.f` may read `s` or `f`.
    pub fn may_read(&self, written: &Text) -> bool {
        if self.literal().is_some_and(|path| !path.contains(['.', '`', '*'])) {
            return self.may_equal(written);
        }
        let (mut path, written) = (self.pieces(), written.pieces());
        path.retain(|piece| *piece != Piece::Char('`'));
        let mut parts = path.split(|piece| *piece == Piece::Char('.')).chain([&path[..]]);
        parts.any(|part| part == [Piece::Char('*')] || may_equal(part, &written))
    }

    fn pieces(&self) -> Vec<Piece> {
        match &self.0 {
            Form::Literal(text) => text.chars().map(Piece::Char).collect(),
            Form::Pieces(pieces) => pieces.to_vec(),
        }
    }
}

fn same_letters(a: &str, b: &str) -> bool {
    a.chars().map(fold).eq(b.chars().map(fold))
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
