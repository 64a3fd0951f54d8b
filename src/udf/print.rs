//! A term as PySpark source.

use itertools::Itertools;

use super::term::{Op, Term};
use crate::edit::Attempt;
use crate::spark::{Accepts, Func, column, func};
use crate::syntax::Style;

/// The 29 characters that Python calls whitespace, as a string literal's contents.
pub const WHITESPACE: [&str; 2] = [
    r"\t\n\v\f\r\x1c\x1d\x1e\x1f \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004",
    r"\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000",
];

/// Literal arguments that Spark 3.5 accepts only bare, or that read better so.
const BARE: &[Func] = &[
    func::SUBSTRING,
    func::SUBSTRING_INDEX,
    func::INSTR,
    func::SPLIT,
    func::LPAD,
    func::RPAD,
    func::REGEXP_REPLACE,
    func::GET,
    func::ARRAY_JOIN,
];

/// How the file spells what a term needs.
pub trait Spelling {
    fn style(&self) -> &Style;
    fn function(&mut self, func: Func) -> Attempt<String>;
    fn whitespace(&mut self) -> Attempt<String>;
    /// An input, as a Column or, where `name_will_do`, as a Column or its name.
    fn input(&mut self, index: usize, name_will_do: bool) -> Attempt<String>;
}

impl Term {
    pub fn print(&self, spelling: &mut dyn Spelling) -> Attempt<String> {
        let parts = &self.parts[..];
        Ok(match (&self.op, parts) {
            (Op::Input(at), _) => spelling.input(*at, false)?,
            (Op::Function(name), _) => {
                let signature = name.function().signature.0;
                let arguments = parts.iter().enumerate().map(|(at, part)| match part.op {
                    Op::Input(input) => spelling.input(
                        input,
                        signature
                            .get(at)
                            .or(signature.last())
                            .is_some_and(|it| it.accepts == Accepts::ColumnOrName),
                    ),
                    _ if at > 0 && BARE.contains(name)
                        || *name == func::REGEXP_EXTRACT_ALL && at == 2 =>
                    {
                        part.bare(spelling)
                    }
                    _ => part.print(spelling),
                });
                let arguments = arguments.collect::<Attempt<Vec<_>>>()?;
                format!("{}({})", spelling.function(*name)?, arguments.join(", "))
            }
            (Op::Method(name), [receiver, arguments @ ..]) => {
                let arguments: Vec<_> =
                    arguments.iter().map(|it| it.bare(spelling)).try_collect()?;
                format!(
                    "{}.{}({})",
                    receiver.grouped(spelling, 9)?,
                    name.name(),
                    arguments.join(", ")
                )
            }
            (Op::Binary(operator), [left, right]) => {
                // Comparisons never chain, and mixed `&` and `|` get parentheses for the reader.
                let (own, is_logical) = (self.strength(), matches!(*operator, "&" | "|"));
                let needs = |part: &Term, is_left: bool| match part.op {
                    _ if is_logical => {
                        if part.op == self.op {
                            0
                        } else {
                            8
                        }
                    }
                    _ if own == 1 => 3,
                    _ => own + u8::from(!is_left),
                };
                let left = if left.is_literal() && !right.is_literal() && own > 2 {
                    left.bare(spelling)?
                } else {
                    left.grouped(spelling, needs(left, true))?
                };
                let right = if right.is_literal() && !is_logical {
                    right.bare(spelling)?
                } else {
                    right.grouped(spelling, needs(right, false))?
                };
                format!("{left} {operator} {right}")
            }
            (Op::Not, [operand]) => format!("~{}", operand.grouped(spelling, 9)?),
            (Op::When, [branches @ .., fallback]) => {
                let mut calls = Vec::new();
                for (test, value) in branches.iter().tuples() {
                    calls.push(format!("({}, {})", test.print(spelling)?, value.bare(spelling)?));
                }
                format!(
                    "{}{}.{}({})",
                    spelling.function(func::WHEN)?,
                    calls.join(&format!(".{}", column::WHEN.name())),
                    column::OTHERWISE.name(),
                    fallback.bare(spelling)?
                )
            }
            _ => format!("{}({})", spelling.function(func::LIT)?, self.bare(spelling)?),
        })
    }

    /// Where a literal needs no `F.lit`.
    fn bare(&self, spelling: &mut dyn Spelling) -> Attempt<String> {
        Ok(match &self.op {
            Op::Text(text)
                if text.contains('\\')
                    && !text.ends_with('\\')
                    && text
                        .chars()
                        .all(|c| c.is_ascii_graphic() && !"\"'".contains(c) || c == ' ') =>
            {
                format!("r{0}{text}{0}", spelling.style().quote)
            }
            Op::Text(text) => spelling.style().quoted(text),
            Op::Int(value) => value.to_string(),
            Op::Literal(source) => source.clone(),
            Op::Whitespace => spelling.whitespace()?,
            _ => self.print(spelling)?,
        })
    }

    fn strength(&self) -> u8 {
        match self.op {
            Op::Binary("&" | "|") => 2,
            Op::Binary("+" | "-") => 3,
            Op::Binary("*" | "/") => 4,
            Op::Binary(_) => 1,
            Op::Not => 8,
            _ => 9,
        }
    }

    fn grouped(&self, spelling: &mut dyn Spelling, needs: u8) -> Attempt<String> {
        self.print(spelling)
            .map(|text| if self.strength() < needs { format!("({text})") } else { text })
    }
}
