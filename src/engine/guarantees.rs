//! What must still be true after a pass, whichever rules made it.

use std::hash::{BuildHasher, Hash, Hasher};

use ruff_python_ast::ModModule;
use ruff_python_ast::token::TokenKind;
use ruff_python_parser::Parsed;
use ruff_python_trivia::is_pragma_comment;
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::{FxBuildHasher, FxHashSet, FxHasher};

use crate::edit::{Attempt, Editor, Fix, Moves, require};
use crate::source::words;
use crate::syntax::Tree;

const LEAVES_CODE: &str = "a pragma would leave the code that it covers";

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

    pub fn expect_comment(&mut self, text: &str) {
        self.comments = self.comments.wrapping_add(hash(text));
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

/// Before Python 3.12, a quote or a line break ends the formatted string around it.
pub fn leaves_strings_whole(tree: &Tree, fix: &Fix) -> Attempt {
    let mut quoting = fix.edits.iter().filter(|edit| edit.text.contains(['"', '\'', '\n']));
    require(
        !quoting.any(|edit| tree.is_in_formatted_string(edit.range.start())),
        "it is inside a formatted string",
    )
}

/// A file in an encoding of its own is only sure to have room for the characters that are in it.
pub fn fits_encoding(tree: &Tree, fix: &Fix) -> Attempt {
    let mut written = fix.edits.iter().flat_map(|edit| edit.text.chars());
    require(
        tree.program.is_unicode || written.all(|it| it.is_ascii() || tree.text.contains(it)),
        "it needs a character that the file's declared encoding may lack",
    )
}

/// Catches most losses of a comment before a pass is spent on them. A pragma must also stay on code.
pub fn keeps_comments(tree: &Tree, fix: &Fix) -> Attempt<()> {
    let replaced = fix.edits.iter().flat_map(|it| tree.comments_in(it.range));
    for comment in replaced.filter(|it| !fix.deletes_comment && !tree.excuses_import(**it)) {
        let text = tree.source(comment).trim_end();
        let mut lines = fix.edits.iter().flat_map(|it| it.text.lines());
        let line = lines.find(|it| it.contains(text));
        let line = line.ok_or("a comment stands inside the code that would be replaced")?;
        let is_stranded = line.trim() == text && !tree.starts_line(comment.start());
        require(!(is_stranded && is_pragma_comment(text)), LEAVES_CODE)?;
    }
    Ok(())
}

/// A `noqa` covers its own line, and those that backslashes join to it. Code must not be laid out from under it.
pub fn keeps_code_covered(editor: &Editor, fix: &Fix) -> Attempt {
    let (tree, text) = (editor.tree, editor.tree.text);
    for edit in fix.edits.iter().filter(|it| it.draft_at.is_some() && !it.range.is_empty()) {
        let lines = text.lines_range(edit.range);
        for comment in tree
            .comments_in(lines)
            .iter()
            .filter(|it| !tree.excuses_import(**it))
            .map(|it| tree.source(it).trim_end())
        {
            // A line that is laid out anew is no longer too long.
            if !comment.contains("noqa") || comment.ends_with("noqa: E501") {
                continue;
            }
            let [before, after] =
                [(lines.start(), edit.range.start()), (edit.range.end(), lines.end())]
                    .map(|(start, end)| &text[TextRange::new(start, end)]);
            let [old, new] = [tree.source(lines), &[before, &editor.text_of(edit), after].concat()]
                .map(|it| it.replace("\\\n", " "));
            let [was, is] = [&old, &new].map(|code| {
                let covered = code.lines().filter(|line| line.contains(comment));
                covered.flat_map(words).collect::<FxHashSet<_>>()
            });
            require(words(&new).all(|word| is.contains(word) || !was.contains(word)), LEAVES_CODE)?;
        }
    }
    Ok(())
}

fn hash(comment: &str) -> u64 {
    FxBuildHasher.hash_one(comment.trim_end())
}

fn checksum(tree: &Tree, comments: &[TextRange]) -> u64 {
    comments
        .iter()
        .filter(|it| !tree.excuses_import(**it))
        .map(|it| hash(tree.source(it)))
        .fold(0, u64::wrapping_add)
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
