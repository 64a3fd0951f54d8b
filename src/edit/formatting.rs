//! Keeps a file clean under `ruff format` or black, if it was.

use itertools::Itertools;
use ruff_python_ast::token::TokenKind as K;
use ruff_python_trivia::SuppressionKind;
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::{Edit, Editor, Moves};
use crate::layout::Layout;
use crate::syntax::{Tree, depth_change};

/// How many of a file's longer statements are tried with the formatter.
const SAMPLES: usize = 6;
const DEFAULT_WIDTH: usize = 88;

impl Editor<'_> {
    /// The width to which a formatter keeps the file, if one does.
    pub fn formatter_width(&self) -> Option<usize> {
        *self.formatter_width.get_or_init(|| width(self))
    }
}

/// It judges by samples, since formatting a whole file would cost more than the rest of a run.
fn width(editor: &Editor) -> Option<usize> {
    let tree = editor.tree;
    if tree.continuations().any(|it| !is_exempt(tree, it)) || !is_spaced_evenly(tree) {
        return None;
    }
    let declared = editor.around.settings.line_length;
    let mut widths = declared
        .map_or(vec![DEFAULT_WIDTH, editor.line_length()], |it| vec![it])
        .into_iter()
        .dedup();
    widths.find(|&width| {
        let ends = tree.tokens.iter().filter(|it| it.kind() == K::Newline);
        let is_telling = |line: &TextRange| {
            let code = tree.source(line);
            code.ends_with([')', ']', '}'])
                && (code.contains('\n') || code.len() > width)
                && !is_exempt(tree, line.start())
        };
        let lines = ends.map(|end| tree.logical_line(end.start())).filter(is_telling);
        let samples =
            lines.filter_map(|line| Some(formatted(editor, line, width)? == tree.source(line)));
        // black and ruff differ on a statement now and then.
        let (stable, unstable): (Vec<bool>, _) = samples.take(SAMPLES).partition(|it| *it);
        unstable.len() <= stable.len() / 5
    })
}

/// Whether nothing hangs from a bracket, and commas, assignments and comments have their spaces.
fn is_spaced_evenly(tree: &Tree) -> bool {
    // For each open bracket, whether code follows it on its line. A formatted string has no rules.
    let mut open: Vec<Option<bool>> = Vec::new();
    tree.tokens.iter().tuple_windows().all(|(token, next)| {
        let gap = next.start().to_u32().saturating_sub(token.end().to_u32());
        match depth_change(token.kind()) {
            1 if token.kind() == K::FStringStart || open.last() == Some(&None) => open.push(None),
            1 => open.push(Some(!next.kind().is_trivia())),
            -1 => drop(open.pop()),
            _ => {}
        }
        let is_even = match (token.kind(), next.kind()) {
            _ if open.last() == Some(&None) => true,
            (K::NonLogicalNewline, _) => open.last() != Some(&Some(true)),
            (_, K::Comment) => tree.starts_line(next.start()) || gap == 2,
            (_, K::Newline | K::NonLogicalNewline) => gap == 0,
            (K::Comma, next) => gap == 1 || depth_change(next) < 0,
            (K::Equal, _) | (_, K::Equal) => gap == 1 || !open.is_empty(),
            _ => true,
        };
        is_even || is_exempt(tree, token.start())
    })
}

/// Whether `# fmt: off` or `# fmt: skip` keeps the formatter from the statement at `offset`.
fn is_exempt(tree: &Tree, offset: TextSize) -> bool {
    let line = tree.logical_line(offset);
    let pragmas = tree.comments_in(TextRange::up_to(tree.line(line.end()).end()));
    let mut kinds = pragmas
        .iter()
        .filter_map(|it| Some((it, SuppressionKind::from_comment(tree.comment(*it))?)));
    let last =
        kinds.rfind(|(at, kind)| *kind != SuppressionKind::Skip || at.start() > line.start());
    last.is_some_and(|(at, kind)| kind != SuppressionKind::On || at.start() > line.start())
}

fn formatted(editor: &Editor, line: TextRange, width: usize) -> Option<String> {
    let mut tokens = editor.tree.tokens.in_range(line).iter().map(|it| it.kind());
    let last = tokens.rfind(|kind| !kind.is_trivia()).filter(|kind| *kind != K::Semi)?;
    // Alone, a string would be taken for a docstring.
    if last == K::String && tokens.next().is_none() {
        return None;
    }
    Layout { width, ..editor.layout() }.formatted(
        editor.tree.source(line),
        editor.tree.indentation(line.start()),
        last == K::Colon,
        editor.around.settings.formats_in_preview,
    )
}

/// Formats the statements that fixes wrote or changed, and no others.
pub fn reformatted(editor: &Editor, history: &[Moves], width: usize) -> Vec<Edit> {
    let tree = editor.tree;
    let written = history.iter().fold(Vec::new(), |earlier, moves| {
        earlier.into_iter().map(|it| moves.forward(it)).chain(moves.written()).collect()
    });
    let (mut edits, mut done) = (Vec::new(), TextRange::default());
    for range in written.into_iter().sorted_by_key(Ranged::start) {
        let first = tree.tokens.partition_point(|it| it.end() <= range.start());
        for token in tree.tokens[first..]
            .iter()
            .take_while(|it| it.start() < range.end() || it.start() == range.start())
        {
            let is_code = !token.kind().is_trivia()
                && !matches!(token.kind(), K::Newline | K::Indent | K::Dedent);
            if is_code && token.start() >= done.end() {
                done = tree.logical_line(token.start());
                let text = formatted(editor, done, width)
                    .filter(|it| it != tree.source(done) && !is_exempt(tree, done.start()));
                edits.extend(text.map(|text| Edit::replace(done, text)));
            }
        }
    }
    edits
}
