use itertools::Itertools;
use ruff_python_ast::token::TokenKind;
use ruff_text_size::{Ranged, TextRange, TextSize};

use crate::edit::{Attempt, Edit, require};
use crate::rules::Context;
use crate::syntax::depth_change;

pub fn check(cx: &Context) {
    let mut line = TextRange::default();
    let by_line = cx.continuations().chunk_by(|&backslash| {
        let is_same = line.contains(backslash)
            || cx
                .text
                .get(line.end().to_usize()..backslash.to_usize())
                .is_some_and(|gap| !line.is_empty() && !gap.contains('\n'));
        if !is_same {
            line = cx.logical_line(backslash);
        }
        line
    });
    for (line, backslashes) in &by_line {
        let backslashes = backslashes.collect_vec();
        let message =
            "a backslash continues the line; parentheses are harder to break and allow comments";
        cx.propose(TextRange::at(backslashes[0], 1.into()), message, fix(cx, line, &backslashes));
    }
}

fn fix(cx: &Context, line: TextRange, backslashes: &[TextSize]) -> Attempt {
    require(backslashes[0] > line.start(), "the backslash stands on a line of its own")?;
    let tokens = cx.tokens.in_range(line);
    let code_end =
        tokens.iter().rfind(|it| it.kind() != TokenKind::Comment).map_or(line.end(), Ranged::end);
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
        text.push_str(cx.source(TextRange::new(copied, backslash)).trim_end_matches([' ', '\t']));
        copied = backslash + TextSize::new(1);
    }
    text.push_str(cx.source(TextRange::new(copied, whole.end())));
    if !joins_statement {
        return Ok(Edit::replace(whole, text).into());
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
        let (layout, indentation) = (cx.layout(), cx.indentation(line.start()));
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
    Ok(cx.redraft(whole, text).into())
}
