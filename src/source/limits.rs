//! Limits, far above real code, that bound the time and memory that one file can take.

use anyhow::{Result, ensure};
use ruff_python_ast::token::TokenKind;
use ruff_python_parser::Mode;
use ruff_python_parser::lexer::lex;

const MAX_CODE_BYTES: usize = 16 << 20;
/// The parser takes a kilobyte for each level of nesting, before the tree's depth can be checked.
const MAX_PENDING_TOKENS: usize = 30_000;
/// Less code than this is cheap to parse, however it nests.
const HARMLESS_BYTES: usize = 128 << 10;

pub fn check(code: &str) -> Result<()> {
    ensure!(code.len() <= MAX_CODE_BYTES, "more than {} MiB of code", MAX_CODE_BYTES >> 20);
    if code.len() <= HARMLESS_BYTES {
        return Ok(());
    }
    // The tokens of every unfinished element, and how many there were at each open bracket.
    let (mut lexer, mut pending, mut open) = (lex(code, Mode::Module), 0, Vec::new());
    let mut lambdas = 0;
    loop {
        match lexer.next_token() {
            TokenKind::EndOfFile => return Ok(()),
            TokenKind::Newline => (pending, lambdas) = (0, 0),
            TokenKind::Comma => pending = open.last().copied().unwrap_or(0),
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => {
                pending += 1;
                open.push(pending);
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => {
                pending = open.pop().unwrap_or(pending)
            }
            // Its commas do not end it.
            TokenKind::Lambda => lambdas += 1,
            kind => pending += usize::from(!kind.is_trivia() && kind != TokenKind::String),
        }
        ensure!(
            pending + lambdas <= MAX_PENDING_TOKENS,
            "code is nested in an expression of more than {MAX_PENDING_TOKENS} tokens"
        );
    }
}
