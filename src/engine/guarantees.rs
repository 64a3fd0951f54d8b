//! What must still be true after a pass, whichever rules made it.

use std::hash::{BuildHasher, Hash, Hasher};

use ruff_python_ast::ModModule;
use ruff_python_ast::token::TokenKind;
use ruff_python_parser::Parsed;
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::{FxBuildHasher, FxHasher};

use crate::edit::{Attempt, Fix, Moves, require};
use crate::syntax::Tree;

pub struct Promise {
    /// The sum of the comments' hashes, so that their order does not matter.
    comments: u64,
    /// How many constructs are too new for the project's Python.
    too_new: usize,
    /// Code that may only be laid out anew, with its structure.
    structures: Vec<(TextRange, u64)>,
}

impl Promise {
    pub fn new(tree: &Tree, parsed: &Parsed<ModModule>) -> Self {
        Self {
            comments: checksum(tree, &tree.comments),
            too_new: parsed.unsupported_syntax_errors().len(),
            structures: Vec::new(),
        }
    }

    pub fn keep_structure(&mut self, tree: &Tree, range: TextRange) {
        self.structures.push((range, structure(tree, range)));
    }

    pub fn release_comments(&mut self, tree: &Tree, range: TextRange) {
        self.comments = self.comments.wrapping_sub(checksum(tree, tree.comments_in(range)));
    }

    pub fn after(mut self, moves: &Moves) -> Self {
        for (range, _) in &mut self.structures {
            *range = moves.replacement(*range).unwrap_or_default();
        }
        self
    }

    pub fn is_kept(&self, tree: &Tree, parsed: &Parsed<ModModule>) -> bool {
        parsed.has_valid_syntax()
            && parsed.unsupported_syntax_errors().len() <= self.too_new
            && checksum(tree, &tree.comments) == self.comments
            && self.structures.iter().all(|&(range, before)| structure(tree, range) == before)
    }
}

/// Catches most losses of a comment before a pass is spent on them.
pub fn keeps_comments(tree: &Tree, fix: &Fix) -> Attempt<()> {
    let mut replaced = fix.edits.iter().flat_map(|it| tree.comments_in(it.range));
    let is_kept =
        |comment| fix.edits.iter().any(|it| it.text.contains(tree.source(comment).trim_end()));
    require(
        fix.deletes_comment || replaced.all(is_kept),
        "a comment stands inside the code that would be replaced",
    )
}

fn checksum(tree: &Tree, comments: &[TextRange]) -> u64 {
    let hashes = comments.iter().map(|it| FxBuildHasher.hash_one(tree.source(it).trim_end()));
    hashes.fold(0, u64::wrapping_add)
}

/// A hash of the tree in `range`: each node with its parent, and each token that is not layout.
fn structure(tree: &Tree, range: TextRange) -> u64 {
    let mut hasher = FxHasher::default();
    for node in tree.nodes_in(range) {
        (
            node.any().kind(),
            tree.parent(node.id())
                .map(|it| (it.any().kind(), it.expr().map(|_| node.id() - it.id()))),
        )
            .hash(&mut hasher);
    }
    let first = tree.tokens.partition_point(|token| token.start() < range.start());
    for token in tree.tokens[first..].iter().take_while(|token| token.start() < range.end()) {
        use TokenKind::{Comma, Dedent, Lpar, Newline, Rpar};
        if !token.kind().is_trivia()
            && !matches!(token.kind(), Lpar | Rpar | Comma | Newline | Dedent)
        {
            tree.source(token).hash(&mut hasher);
        }
    }
    hasher.finish()
}
