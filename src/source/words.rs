//! Text as words.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// Every run of characters that could be an identifier.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !is_word(c)).filter(|word| !word.is_empty())
}

pub fn is_word(c: char) -> bool {
    c == '_' || c.is_alphanumeric()
}

/// A fixed set of words.
pub type Vocabulary = LazyLock<FxHashSet<&'static str>>;

pub fn vocabulary(list: &'static str) -> FxHashSet<&'static str> {
    list.split(' ').collect()
}
