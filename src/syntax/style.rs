use ruff_python_ast::str::Quote;
use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_text_size::Ranged;

/// How the file is written, so that new code matches it.
pub struct Style {
    /// One level of indentation.
    pub indent: String,
    pub quote: char,
}

impl Style {
    pub(super) fn of(text: &str, tokens: &Tokens) -> Self {
        let first_indent = tokens.iter().find(|token| token.kind() == TokenKind::Indent);
        let strings = tokens.iter().filter(|token| token.kind() == TokenKind::String);
        let votes = strings.filter(|token| !token.is_triple_quoted_string());
        let lead: isize = votes
            .map(|token| if token.string_quote_style() == Quote::Single { 1 } else { -1 })
            .sum();
        let indent = first_indent.map(|token| &text[token.range()]);
        let is_regular = |indent: &&str| matches!(*indent, "\t" | "  " | "   " | "    ");
        Self {
            indent: indent.filter(is_regular).unwrap_or("    ").to_string(),
            quote: if lead > 0 { '\'' } else { '"' },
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
