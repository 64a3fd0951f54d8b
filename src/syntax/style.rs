use ruff_python_ast::str::Quote;
use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_text_size::{Ranged, TextRange};

/// How the file is written, so that new code matches it.
pub struct Style {
    /// One level of indentation.
    pub indent: String,
    pub quote: char,
    /// Its chains have `(df.filter(...)` on one line, and not the root alone.
    pub keeps_first_call: bool,
}

impl Style {
    pub(super) fn of(text: &str, tokens: &Tokens) -> Self {
        let first_indent = tokens.iter().find(|token| token.kind() == TokenKind::Indent);
        let strings = tokens.iter().filter(|token| token.kind() == TokenKind::String);
        let votes = strings.filter(|token| !token.is_triple_quoted_string());
        let lead: isize = votes
            .map(|token| if token.string_quote_style() == Quote::Single { 1 } else { -1 })
            .sum();
        // A notebook may have no block, and show its indentation only inside brackets.
        let below_bracket = || {
            let mut opened = tokens.windows(3).filter(|it| {
                it[0].kind() == TokenKind::Lpar && it[1].kind() == TokenKind::NonLogicalNewline
            });
            opened.next().map(|it| &text[TextRange::new(it[1].end(), it[2].start())])
        };
        let indent = first_indent.map(|token| &text[token.range()]).or_else(below_bracket);
        let is_regular = |indent: &&str| matches!(*indent, "\t" | "  " | "   " | "    ");
        Self {
            indent: indent.filter(is_regular).unwrap_or("    ").to_string(),
            quote: if lead > 0 { '\'' } else { '"' },
            keeps_first_call: first_call_votes(text, tokens) > 0,
        }
    }

    /// `value` as a string literal.
    pub fn quoted(&self, value: &str) -> String {
        let other = if self.quote == '"' { '\'' } else { '"' };
        let quote =
            if value.contains(self.quote) && !value.contains(other) { other } else { self.quote };
        let escaped = value.chars().map(|c| match c {
            '\\' | '\n' | '\r' | '\t' => c.escape_default().to_string(),
            _ if c == quote => format!("\\{c}"),
            _ if c.is_control() || (c.is_whitespace() && c != ' ') => {
                format!("\\u{:04x}", c as u32)
            }
            _ => c.to_string(),
        });
        format!("{quote}{}{quote}", escaped.collect::<String>())
    }
}

/// The bracketed chains whose first line has a call, less those whose first line is a name.
fn first_call_votes(text: &str, tokens: &Tokens) -> isize {
    use TokenKind::{Dot, Equal, Lpar, Name, NonLogicalNewline, Return, Rpar};
    let opened = tokens
        .windows(2)
        .enumerate()
        .filter(|(_, it)| matches!(it[0].kind(), Equal | Return) && it[1].kind() == Lpar);
    let votes = opened.filter_map(|(at, _)| {
        let mut code = tokens[at + 2..].iter().skip_while(|it| it.kind().is_trivia()).peekable();
        // A session stays with its call in any file.
        code.peek()
            .filter(|it| it.kind() == Name && !text[it.range()].to_lowercase().contains("spark"))?;
        let (mut depth, mut last) = (0, Name);
        for token in code.by_ref() {
            depth += super::depth_change(token.kind());
            match token.kind() {
                NonLogicalNewline if depth == 0 => break,
                _ if depth < 0 => return None,
                kind if !kind.is_trivia() => last = kind,
                _ => {}
            }
        }
        let goes_on = code.find(|it| !it.kind().is_trivia())?.kind() == Dot;
        goes_on.then_some(if last == Rpar { 1 } else { -1 })
    });
    votes.sum()
}
