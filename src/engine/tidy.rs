//! Wraps the lines that fixes made too long. Lines that the author left long stay so.

use ruff_python_ast::token::{Token, TokenKind};
use ruff_source_file::{LineRanges, UniversalNewlines};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::suppression::Suppressions;
use crate::edit::{Edit, Moves};
use crate::rewrite::Rewriter;
use crate::source::Program;
use crate::syntax::Node;

pub fn overgrown_lines(rewriter: &Rewriter, original: &Program, history: &[Moves]) -> Vec<Edit> {
    let (layout, suppressions) = (rewriter.layout(), Suppressions::of(rewriter));
    let width = rewriter.around.settings.line_length;
    let edits = rewriter
        .text
        .universal_newlines()
        .filter(|line| line.len() + 24 > width && !layout.fits(line))
        .filter_map(|line| {
            let indentation = rewriter.indentation(line.start());
            let range = TextRange::new(line.start() + TextSize::of(indentation), line.end());
            let comment = rewriter.trailing_comment(line.start());
            let code = rewriter
                .source(TextRange::new(line.start(), comment.map_or(line.end(), |it| it.start())))
                .trim_end();
            let was_at =
                history.iter().rev().fold(range.start(), |offset, moves| moves.backward(offset));
            let is_ours = layout.fits(original.text.line_str(was_at)) && !layout.fits(code);
            if !is_ours || original.text.contains(code.trim()) || suppressions.is_frozen(range) {
                return None;
            }
            let logical = rewriter.logical_line(range.start());
            let is_magic = rewriter
                .nodes_in(logical)
                .any(|it| matches!(it, Node::Stmt(stmt) if stmt.is_ipy_escape_command_stmt()));
            let (range, text) = if logical.start() < range.start()
                && logical.end() > range.end()
                && is_element(rewriter, range)
            {
                (range, layout.element(rewriter.source(range), indentation)?)
            } else if !is_magic
                && rewriter.text.count_lines(logical) < 6
                && !rewriter.source(logical).contains("\\\n")
            {
                (
                    logical,
                    layout.statements(
                        rewriter.source(logical),
                        rewriter.indentation(logical.start()),
                    ),
                )
            } else {
                return None;
            };
            (text != rewriter.source(range)).then(|| Edit::replace(range, text))
        });
    edits.collect()
}

/// Whether a line inside a statement is whole tokens with balanced brackets.
fn is_element(rewriter: &Rewriter, line: TextRange) -> bool {
    let first = rewriter.tokens.partition_point(|token| token.end() <= line.start());
    let tokens = rewriter.tokens[first..].iter().take_while(|token| token.start() < line.end());
    let depth = |depth: u32, token: &Token| match token.kind() {
        _ if !line.contains_range(token.range()) => None,
        TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace | TokenKind::FStringStart => {
            Some(depth + 1)
        }
        TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace | TokenKind::FStringEnd => {
            depth.checked_sub(1)
        }
        _ => Some(depth),
    };
    !rewriter.source(line).ends_with('\\') && { tokens }.try_fold(0, depth) == Some(0)
}
