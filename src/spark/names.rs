use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use itertools::Itertools;

/// The name of a column or field. It keeps its spelling, and compares as Spark does: without case.
#[derive(Clone, Debug, Eq)]
pub struct ColumnName(Arc<str>);

impl ColumnName {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether Spark would read it as a path or a pattern, where it is used as a reference.
    pub fn needs_quoting(&self) -> bool {
        self.0.contains(['.', '`', '*'])
    }

    /// The parts of a reference such as ``s.`a.b` ``, or `None` if its backticks do not pair up.
    pub fn parts(&self) -> Option<Vec<ColumnName>> {
        if !self.0.contains(['.', '`']) {
            return Some(vec![self.clone()]);
        }
        let (mut parts, mut is_quoted) = (vec![String::new()], false);
        let mut letters = self.0.chars().peekable();
        while let Some(letter) = letters.next() {
            match letter {
                '`' if is_quoted && letters.next_if_eq(&'`').is_some() => {
                    parts.last_mut()?.push('`')
                }
                '`' => is_quoted = !is_quoted,
                '.' if !is_quoted => parts.push(String::new()),
                _ => parts.last_mut()?.push(letter),
            }
        }
        (!is_quoted).then(|| parts.iter().map(|part| part.as_str().into()).collect())
    }
}

impl From<&str> for ColumnName {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

impl From<Arc<str>> for ColumnName {
    fn from(name: Arc<str>) -> Self {
        Self(name)
    }
}

impl PartialEq for ColumnName {
    fn eq(&self, other: &Self) -> bool {
        self.0.chars().map(fold).eq(other.0.chars().map(fold))
    }
}

impl Hash for ColumnName {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.chars().for_each(|letter| fold(letter).hash(hasher));
    }
}

impl fmt::Display for ColumnName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A letter as Java's `equalsIgnoreCase` sees it.
pub fn fold(letter: char) -> char {
    if letter.is_ascii() {
        return letter.to_ascii_lowercase();
    }
    let upper = letter.to_uppercase().exactly_one().unwrap_or(letter);
    upper.to_lowercase().next().unwrap_or(upper)
}
