//! Questions about lines and comments.

use ruff_python_ast::token::{Token, TokenKind};
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::Tree;
use crate::source::{is_anchored, words};

/// 1 for an opening bracket, and -1 for a closing one.
pub fn depth_change(kind: TokenKind) -> i32 {
    match kind {
        TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace | TokenKind::FStringStart => 1,
        TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace | TokenKind::FStringEnd => -1,
        _ => 0,
    }
}

impl<'a> Tree<'a> {
    pub fn comments_in(&self, range: TextRange) -> &[TextRange] {
        let first = self.comments.partition_point(|comment| comment.start() < range.start());
        let count = self.comments[first..].partition_point(|comment| comment.end() <= range.end());
        &self.comments[first..first + count]
    }

    /// The comment that ends the line of `offset`.
    pub fn trailing_comment(&self, offset: TextSize) -> Option<TextRange> {
        self.comments_in(TextRange::new(offset, self.text.line_end(offset))).first().copied()
    }

    /// The unbroken run of comment lines directly above the line of `offset`, nearest first. One that
    /// a platform reads, such as `#| export`, belongs to the cell and ends the run.
    pub fn comments_above(&self, offset: TextSize) -> impl Iterator<Item = TextRange> {
        let mut below = self.text.line_start(offset);
        let cell_start = self.program.cell_at(offset).range.start();
        let count = self.comments.partition_point(|comment| comment.start() < below);
        self.comments[..count].iter().rev().copied().take_while(move |comment| {
            let is_adjacent = comment.end() + TextSize::new(1) == below;
            below = self.text.line_start(comment.start());
            is_adjacent
                && below >= cell_start
                && self.starts_line(comment.start())
                && !is_anchored(self.source(comment))
        })
    }

    /// Whether a comment speaks to a tool, ours or another.
    pub fn is_directive(&self, comment: TextRange) -> bool {
        let text = self.source(comment);
        ruff_python_trivia::is_pragma_comment(text)
            || text.contains("sparkfix:")
            || is_anchored(text)
    }

    /// Whether a comment only tells a linter to bear a star import or an unused one, and so goes with it.
    pub fn excuses_import(&self, comment: TextRange) -> bool {
        let is_waiver = |word| matches!(word, "noqa" | "NOQA" | "F401" | "F403" | "F405");
        let (text, code) =
            (self.source(comment), || self.source(self.line(comment.start())).trim_start());
        words(text).next().is_some_and(|it| it.eq_ignore_ascii_case("noqa"))
            && words(text).all(is_waiver)
            && ["from ", "import "].iter().any(|it| code().starts_with(it))
            && (text.contains('F') || code().contains('*'))
    }

    /// A comment's text, from its `#`.
    pub fn comment(&self, comment: TextRange) -> &'a str {
        self.source(comment)
    }

    /// The line of `offset`, without its line break.
    pub fn line(&self, offset: TextSize) -> TextRange {
        self.text.line_range(offset)
    }

    /// The lines that `range` touches, with the last line break.
    pub fn full_lines(&self, range: TextRange) -> TextRange {
        self.text.full_lines_range(range)
    }

    pub fn line_breaks(&self, range: TextRange) -> usize {
        memchr::memchr_iter(b'\n', self.source(range).as_bytes()).count()
    }

    pub fn line_count(&self) -> usize {
        self.text.lines().count()
    }

    pub fn has_blank_line(&self, range: TextRange) -> bool {
        self.source(range).lines().skip(1).any(|line| line.trim().is_empty())
    }

    pub fn starts_line(&self, offset: TextSize) -> bool {
        self.text[TextRange::new(self.text.line_start(offset), offset)].trim().is_empty()
    }

    pub fn indentation(&self, offset: TextSize) -> &'a str {
        ruff_python_trivia::leading_indentation(
            &self.text[self.text.line_start(offset).to_usize()..],
        )
    }

    /// The logical line around `offset`, with its last comment and without its line break.
    pub fn logical_line(&self, offset: TextSize) -> TextRange {
        let ends_line = |token: &Token| token.kind() == TokenKind::Newline;
        let at = self.tokens.partition_point(|token| token.start() < offset);
        let first = self.tokens[..at].iter().rposition(ends_line).map_or(0, |newline| newline + 1);
        let is_code = |token: &&Token| {
            !token.kind().is_trivia()
                && !matches!(token.kind(), TokenKind::Indent | TokenKind::Dedent)
        };
        let start = self.tokens[first..].iter().find(is_code).map_or(offset, Ranged::start);
        let count = self.tokens[at..].iter().position(ends_line).unwrap_or(0);
        let end = self.tokens[..at + count].last().map_or(start, Ranged::end);
        let rest = &self.text[TextRange::new(end, self.text.line_end(end))];
        let end = if rest.trim().is_empty() { end + TextSize::of(rest) } else { end };
        TextRange::new(start, end.max(start))
    }

    /// The offset of every backslash that joins two lines. One in a string or comment does not.
    pub fn continuations(&self) -> impl Iterator<Item = TextSize> {
        let found = memchr::memmem::find_iter(self.text.as_bytes(), "\\\n");
        found.map(|at| TextSize::new(at as u32)).filter(|&at| {
            let next = self.tokens.partition_point(|token| token.end() <= at);
            self.tokens.get(next).is_none_or(|token| token.start() > at)
        })
    }

    pub fn is_in_formatted_string(&self, offset: TextSize) -> bool {
        // A replacement field spans lines only in a triple-quoted string, and rarely more than a few.
        let before =
            self.tokens[..self.tokens.partition_point(|it| it.start() < offset)].iter().rev();
        let mut closed = 0;
        before.take_while(|it| it.kind() != TokenKind::Newline).take(200).any(|it| {
            closed += i32::from(it.kind() == TokenKind::FStringEnd)
                - i32::from(it.kind() == TokenKind::FStringStart);
            closed < 0
        })
    }

    /// Whether `f"{expr=}"` prints the source of something around `expr`.
    pub fn is_echoed(&self, expr: &ruff_python_ast::Expr) -> bool {
        let strings =
            self.ancestors(super::id(expr)).filter_map(|it| it.expr()?.as_f_string_expr());
        let mut fields =
            strings.flat_map(|it| it.value.elements()).filter_map(|it| it.as_interpolation());
        fields.any(|it| it.debug_text.is_some() && it.range().contains_range(expr.range()))
    }

    /// Whether a comment stands in the statement around `offset`, or directly above it.
    pub fn is_commented(&self, offset: TextSize) -> bool {
        let line = self.logical_line(offset);
        !self.comments_in(line).is_empty() || self.comments_above(line.start()).next().is_some()
    }
}
