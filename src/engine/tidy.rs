//! Repairs the layout that fixes disturbed: alignment with a bracket, and lines that grew too long.
//! What the author left crooked or long stays so.

use std::cell::LazyCell;

use itertools::Itertools;
use ruff_python_ast::token::{Token, TokenKind};
use ruff_source_file::{Line, LineRanges};
use ruff_text_size::{Ranged, TextRange, TextSize};
use rustc_hash::FxHashSet;

use crate::edit::{Edit, Editor, Moves};
use crate::source::Program;
use crate::syntax::{Node, depth_change};

/// A line that was too long already is ours too once fixes add this much to it.
const MUCH_LONGER: usize = 40;

/// The next round of repairs.
pub fn repairs(editor: &Editor, original: &Program, history: &[Moves]) -> Vec<Edit> {
    let shifted = realigned(editor, original, history);
    let wrapped = overgrown_lines(editor, original, history);
    // Laying a statement out anew settles its alignment too.
    wrapped.into_iter().chain(shifted).collect()
}

/// Moves the lines that hung from a bracket by as much as fixes moved the bracket.
fn realigned(editor: &Editor, original: &Program, history: &[Moves]) -> Vec<Edit> {
    let column =
        |text: &str, at: TextSize| text[TextRange::new(text.line_start(at), at)].chars().count();
    let old_column = |at| {
        history
            .iter()
            .rev()
            .try_fold(at, |at, moves| moves.kept(at).then(|| moves.backward(at)))
            .map(|it| column(&original.text, it))
    };
    // For each open bracket that code follows on its line: where it is, and how far its line moves.
    let mut open: Vec<Option<(TextSize, isize)>> = Vec::new();
    let (mut edits, mut shift) = (Vec::new(), 0);
    for (token, next) in editor.tree.tokens.iter().zip(&editor.tree.tokens[1..]) {
        match token.kind() {
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => {
                open.push((!next.kind().is_trivia()).then_some((token.start(), shift)))
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => drop(open.pop()),
            kind if kind.is_any_newline() => {
                shift = 0;
                let Some(&(bracket, moved)) =
                    open.iter().rev().flatten().next().filter(|_| !next.kind().is_any_newline())
                else {
                    continue;
                };
                let indentation = TextRange::new(token.end(), next.start());
                let (now, spaces) =
                    (column(editor.tree.text, bracket), editor.tree.source(indentation));
                // The line's first token may be new, but the space before it is not.
                let hung = old_column(bracket)
                    .zip(old_column(next.start() - TextSize::new(1)))
                    .filter(|(bracket, line)| line + 1 >= *bracket);
                if let Some((was, line)) =
                    hung.filter(|_| !spaces.is_empty() && !spaces.contains(['\t', '\\']))
                {
                    let wanted = (now + line + 1 - was).saturating_add_signed(moved);
                    shift = wanted as isize - spaces.len() as isize;
                    edits.extend(
                        (shift != 0).then(|| Edit::replace(indentation, " ".repeat(wanted))),
                    );
                }
            }
            _ => {}
        }
    }
    edits
}

fn overgrown_lines(editor: &Editor, original: &Program, history: &[Moves]) -> Vec<Edit> {
    let layout = editor.layout();
    let was_written = LazyCell::new(|| {
        original
            .text
            .lines()
            .map(|it| it.trim().trim_end_matches(['\\', ' ']))
            .collect::<FxHashSet<_>>()
    });
    let width = editor.line_length();
    let lines = crate::source::lines(editor.tree.text).into_iter().scan(
        TextSize::default(),
        |start, line| {
            let line = Line::new(line, *start);
            *start = line.full_end();
            Some(line)
        },
    );
    let edits = lines
        .filter(|line| (line.len() > width || line.starts_with('\t')) && !layout.fits(line))
        .filter_map(|line| {
            let indentation = editor.tree.indentation(line.start());
            let range = TextRange::new(line.start() + TextSize::of(indentation), line.end());
            let comment = editor.tree.trailing_comment(line.start());
            let code = editor
                .tree
                .source(TextRange::new(line.start(), comment.map_or(line.end(), |it| it.start())))
                .trim_end();
            let was_at =
                history.iter().rev().fold(range.start(), |offset, moves| moves.backward(offset));
            let was = original.text.line_str(was_at);
            let is_ours =
                (layout.fits(was) || code.len() > was.len() + MUCH_LONGER) && !layout.fits(code);
            if !is_ours || was_written.contains(code.trim()) {
                return None;
            }
            let logical = editor.tree.logical_line(range.start());
            let is_magic = editor
                .tree
                .nodes_in(logical)
                .any(|it| matches!(it, Node::Stmt(stmt) if stmt.is_ipy_escape_command_stmt()));
            // A line that hangs from a bracket far to the right has no room to wrap in.
            let is_cramped =
                indentation.len() > editor.tree.indentation(logical.start()).len() + 16;
            let most_lines = if is_cramped { 25 } else { 6 };
            let is_short = editor.tree.text.count_lines(logical) < most_lines;
            let (range, text) = if !(is_cramped && is_short)
                && logical.start() < range.start()
                && logical.end() > range.end()
                && is_element(editor, range)
            {
                (
                    range,
                    layout.element(
                        editor.tree.source(range),
                        indentation,
                        editor.tree.text[line.end().to_usize()..].trim_start(),
                    )?,
                )
            } else if !is_magic && is_short && !editor.tree.source(logical).contains("\\\n") {
                (
                    logical,
                    layout.statements(
                        editor.tree.source(logical),
                        editor.tree.indentation(logical.start()),
                    ),
                )
            } else {
                return None;
            };
            (text != editor.tree.source(range)).then(|| Edit::replace(range, text))
        });
    edits.dedup().collect()
}

/// Whether a line inside a statement is whole tokens with balanced brackets.
fn is_element(editor: &Editor, line: TextRange) -> bool {
    let first = editor.tree.tokens.partition_point(|token| token.end() <= line.start());
    let tokens = editor.tree.tokens[first..].iter().take_while(|token| token.start() < line.end());
    let depth = |depth: u32, token: &Token| {
        depth
            .checked_add_signed(depth_change(token.kind()))
            .filter(|_| line.contains_range(token.range()))
    };
    !editor.tree.source(line).ends_with('\\') && { tokens }.try_fold(0, depth) == Some(0)
}
