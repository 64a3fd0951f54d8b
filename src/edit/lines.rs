//! Edits that are about lines: blank ones, continued ones, and those that brackets take.

use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_python_ast::token::TokenKind;
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::{Attempt, Edit, Editor, require};
use crate::syntax::depth_change;

impl Editor<'_> {
    /// Whether a remark or a docstring about the statement of `line` stands below it.
    pub fn is_described_below(&self, line: TextRange) -> bool {
        let below =
            self.tree.text[line.end().to_usize()..].lines().nth(1).unwrap_or_default().trim_start();
        let has_remark =
            self.tree.comments_in(line).last().is_some_and(|last| last.end() == line.end());
        below.starts_with('#') && has_remark || below.starts_with(['"', '\''])
    }

    /// Where the code ends that a trailing comment follows, up to that comment's end.
    pub fn with_gap(&self, comment: TextRange) -> TextRange {
        TextRange::new(
            TextSize::of(self.tree.text[..comment.start().to_usize()].trim_end()),
            comment.end(),
        )
    }

    /// Puts a function in the place of the statement `old`, set off by blank lines, and deletes `spare`.
    pub fn replace_with_function(
        &self,
        old: TextRange,
        function: String,
        spare: Option<TextRange>,
    ) -> Vec<Edit> {
        let tree = self.tree;
        let lines = tree.full_lines(old);
        let gap: usize = if tree.indentation(old.start()).is_empty() { 2 } else { 1 };
        let above = tree
            .comments_above(old.start())
            .last()
            .map_or(lines.start(), |first| tree.line(first.start()).start());
        let cell = tree.program.cell_at(old.start()).range;
        let before = tree.source(TextRange::new(cell.start(), above));
        let after = tree.source(TextRange::new(lines.end().min(cell.end()), cell.end()));
        let follows_spare = spare.is_some_and(|spare| {
            spare.end() < above && tree.source(TextRange::new(spare.end(), above)).trim().is_empty()
        });
        let missing_above =
            (gap + 1).saturating_sub(before.len() - before.trim_end_matches('\n').len());
        let missing_below = gap.saturating_sub(after.len() - after.trim_start_matches('\n').len());

        let mut edits = vec![self.redraft(old, function)];
        let opens_block = before.trim().is_empty() || before.trim_end().ends_with(':');
        if !opens_block && !follows_spare && missing_above > 0 {
            edits.push(Edit::insert(above, "\n".repeat(missing_above)));
        }
        if !after.trim().is_empty() && missing_below > 0 {
            edits.push(Edit::insert(lines.end(), "\n".repeat(missing_below)));
        }
        edits.extend(spare.map(|spare| match follows_spare {
            true => Edit::delete(TextRange::new(tree.line(spare.start()).start(), above)),
            false => Edit::delete(self.lines_to_delete(spare)),
        }));
        edits
    }

    /// Puts `name` for `part` of `whole`, and closes up the lines that brackets took for it alone.
    pub fn replace_with_name(&self, whole: &Expr, part: TextRange, name: &str) -> Vec<Edit> {
        let tree = self.tree;
        let call = whole.as_call_expr().map(|call| call.arguments.inner_range());
        let is_alone = |inside: &TextRange| {
            tree.source(inside).trim().trim_end_matches(',') == tree.source(part)
        };
        let place = call.filter(is_alone).unwrap_or(part);
        let mut edits = vec![Edit::replace(place, name)];
        let (inner, outer) = (whole.range(), tree.outer_range(whole));
        let is_operand = tree.parent_expr(whole).is_some_and(Expr::is_bin_op_expr);
        let has_all_breaks =
            tree.line_breaks(place) > 0 && tree.line_breaks(place) == tree.line_breaks(inner);
        if is_operand && has_all_breaks && tree.comments_in(outer).is_empty() {
            let edges = [(outer.start(), inner.start(), "("), (inner.end(), outer.end(), ")")];
            let edges = edges.map(|(start, end, text)| (TextRange::new(start, end), text));
            let brackets =
                edges.into_iter().filter(|(edge, text)| tree.source(edge).trim() == *text);
            edits.extend(brackets.map(|(edge, text)| Edit::replace(edge, text)));
        }
        edits
    }

    /// Takes the backslashes out of a logical line.
    pub fn remove_backslashes(&self, line: TextRange, backslashes: &[TextSize]) -> Attempt<Edit> {
        require(backslashes[0] > line.start(), "the backslash stands on a line of its own")?;
        let tokens = self.tree.tokens.in_range(line);
        let code_end = tokens
            .iter()
            .rfind(|it| it.kind() != TokenKind::Comment)
            .map_or(line.end(), Ranged::end);
        let whole = line.cover(TextRange::at(backslashes[backslashes.len() - 1], 1.into()));

        let (mut depth, mut rest) = (0, tokens.iter().peekable());
        let joins_statement = backslashes.iter().any(|&backslash| {
            let passed = rest.peeking_take_while(|token| token.end() <= backslash);
            depth += passed.map(|token| depth_change(token.kind())).sum::<i32>();
            depth == 0 && backslash < code_end
        });

        // Inside brackets, and before a blank line or a comment, a backslash simply goes.
        let mut text = String::new();
        let mut copied = whole.start();
        for &backslash in backslashes.iter().filter(|&&at| !joins_statement || at >= code_end) {
            text.push_str(
                self.tree.source(TextRange::new(copied, backslash)).trim_end_matches([' ', '\t']),
            );
            copied = backslash + TextSize::new(1);
        }
        text.push_str(self.tree.source(TextRange::new(copied, whole.end())));
        if !joins_statement {
            return Ok(Edit::replace(whole, text));
        }
        // A comment after a dangling backslash is on a line of its own, and stays there.
        let whole = backslashes.iter().rfind(|&&at| at >= code_end).map_or(whole, |&at| {
            text.truncate(text.len() - (whole.end() - at - TextSize::new(1)).to_usize());
            TextRange::new(whole.start(), at + TextSize::new(1))
        });
        if matches!(
            tokens[0].kind(),
            TokenKind::With | TokenKind::Import | TokenKind::Global | TokenKind::Nonlocal
        ) {
            let (layout, indentation) = (self.layout(), self.tree.indentation(line.start()));
            let joined = format!("{indentation}{}", layout.statements(&text, indentation));
            let can_break =
                text.matches(" as ").count() < 2 || joined.trim_start().starts_with("with (\n");
            let is_tidy =
                joined.lines().all(|it| layout.fits(it)) && (can_break || !joined.contains('\n'));
            require(
                is_tidy,
                "the statement is too long for one line, and takes no parentheses on every Python that it may run on",
            )?;
        }
        Ok(self.redraft(whole, text))
    }
}
