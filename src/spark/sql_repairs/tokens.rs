//! SQL as tokens with their places: brackets, operands and the clause that each is in.

use std::ops::Range;

use sqlparser::ast::SelectItem;
use sqlparser::dialect::DatabricksDialect;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::{Location, Token, Tokenizer};

/// How tightly `*` and `/` bind, for sqlparser.
const PRODUCT: u8 = 40;

/// Where an expression stands. Those that show more of it come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clause {
    /// Outside any clause that holds expressions.
    None,
    Select,
    Value,
    Test,
}

pub struct Tokens {
    pub all: Vec<Token>,
    places: Vec<Range<usize>>,
    /// For each token, the bracket that opens its level.
    outer: Vec<Option<usize>>,
}

impl Tokens {
    pub fn new(text: &str) -> Option<Self> {
        let lines = text.split_inclusive('\n').scan(0, |start, line| {
            let own = line.char_indices().map(|(at, _)| *start + at).collect::<Vec<_>>();
            *start += line.len();
            Some(own)
        });
        let lines: Vec<_> = lines.collect();
        let offset = |at: Location| {
            lines
                .get(at.line as usize - 1)
                .and_then(|it| it.get(at.column as usize - 1))
                .map_or(text.len(), |it| *it)
        };
        let tokens =
            Tokenizer::new(&DatabricksDialect, text).tokenize_with_location().ok()?.into_iter();
        let tokens = tokens.filter(|it| !matches!(it.token, Token::Whitespace(_)));
        let (all, places): (Vec<_>, _) =
            tokens.map(|it| (it.token, offset(it.span.start)..offset(it.span.end))).unzip();
        let mut open = Vec::new();
        let outer = all.iter().enumerate().map(|(at, token)| {
            let own = open.last().copied();
            match token {
                Token::LParen | Token::LBracket => open.push(at),
                Token::RParen | Token::RBracket => drop(open.pop()),
                _ => {}
            }
            own
        });
        Some(Self { outer: outer.collect(), all, places })
    }

    pub fn place(&self, tokens: Range<usize>) -> Range<usize> {
        self.places[tokens.start].start..self.places[tokens.end - 1].end
    }

    /// In lower case; empty for anything but a bare word.
    pub fn word(&self, at: usize) -> String {
        match self.all.get(at) {
            Some(Token::Word(word)) if word.quote_style.is_none() => word.value.to_lowercase(),
            _ => String::new(),
        }
    }

    pub fn is(&self, at: usize, token: Token) -> bool {
        self.all.get(at) == Some(&token)
    }

    /// The tokens directly inside the bracket at `open`, with the one that closes it.
    pub fn inside(&self, open: usize) -> impl Iterator<Item = usize> {
        (open + 1..self.all.len())
            .take_while(move |at| self.outer[*at] >= Some(open))
            .filter(move |at| self.outer[*at] == Some(open))
    }

    /// The bracket that closes the call whose name is at `name`.
    pub fn call_end(&self, name: usize) -> Option<usize> {
        let is_call = self.is(name + 1, Token::LParen)
            && !self.word(name).is_empty()
            && (name == 0 || !self.is(name - 1, Token::Period));
        self.inside(name + 1).last().filter(|it| is_call && self.is(*it, Token::RParen))
    }

    /// The end of the operand of `*` or `/` that starts at `start`.
    pub fn operand_end(&self, start: usize) -> Option<usize> {
        let level = *self.outer.get(start)?;
        let rest = (start..self.all.len()).take_while(|at| {
            self.outer[*at] > level || self.outer[*at] == level && !self.is(*at, Token::Comma)
        });
        let mut parser = Parser::new(&DatabricksDialect)
            .with_tokens(rest.map(|at| self.all[at].clone()).collect());
        parser.parse_subexpr(PRODUCT).ok()?;
        Some((start + parser.index()).min(self.all.len()))
    }

    /// The start of the path or call that ends at `last`.
    pub fn operand_start(&self, last: usize) -> Option<usize> {
        match self.all[last] {
            Token::RParen => self.outer[last]?.checked_sub(1).filter(|it| {
                self.call_end(*it).is_some() && super::super::function(&self.word(*it)).is_some()
            }),
            Token::Word(_) if last > 1 && self.is(last - 1, Token::Period) => {
                self.operand_start(last - 2)
            }
            Token::Word(_) => Some(last),
            _ => None,
        }
    }

    /// The clause of a token, and the item or condition that it is part of. `top` is that of the whole text.
    pub fn clause(&self, at: usize, top: Clause) -> (Clause, Range<usize>) {
        let level = self.outer[at];
        let first = level.map_or(0, |open| open + 1);
        let own = |it: &usize| self.outer[*it] == level;
        let opener = (first..at).rev().filter(own).find_map(|it| self.opens(it));
        match (opener, level) {
            (None, Some(open)) => self.clause(open, top),
            _ => {
                let parts = |it: &usize| {
                    own(it)
                        && (self.opens(*it).is_some()
                            || matches!(self.all[*it], Token::Comma | Token::RParen))
                };
                let start = (first..at).rfind(parts).map_or(first, |it| it + 1);
                let start = start + usize::from(self.word(start) == "distinct");
                (
                    opener.unwrap_or(top),
                    start..(at + 1..self.all.len()).find(parts).unwrap_or(self.all.len()),
                )
            }
        }
    }

    fn opens(&self, at: usize) -> Option<Clause> {
        let is_in_call = || {
            self.outer[at].is_some_and(|open| {
                open > 0
                    && matches!(&*self.word(open - 1), "extract" | "trim" | "substring" | "overlay")
            })
        };
        Some(match &*self.word(at) {
            _ if self.is(at, Token::SemiColon) => Clause::None,
            _ if at > 0 && self.is(at - 1, Token::Period) => return None,
            "select" => Clause::Select,
            "where" | "on" | "having" | "qualify" => Clause::Test,
            "group" | "order" | "sort" if self.word(at + 1) == "by" && !self.is_in_window(at) => {
                Clause::Value
            }
            "set"
                if (0..at)
                    .rev()
                    .take_while(|it| !self.is(*it, Token::SemiColon))
                    .any(|it| self.word(it) == "update") =>
            {
                Clause::Value
            }
            "from" if is_in_call() || at > 0 && self.word(at - 1) == "distinct" => return None,
            "from" | "join" | "union" | "intersect" | "limit" => Clause::None,
            _ => return None,
        })
    }

    fn is_in_window(&self, at: usize) -> bool {
        self.outer[at].is_some_and(|open| open > 0 && self.word(open - 1) == "over")
    }

    /// Whether these tokens are a condition by their form.
    pub fn is_test(&self, tokens: Range<usize>) -> bool {
        if self.is(tokens.start, Token::LParen)
            && self.inside(tokens.start).last() == Some(tokens.end - 1)
            && tokens.len() > 2
        {
            return self.is_test(tokens.start + 1..tokens.end - 1);
        }
        let level = self.outer[tokens.start];
        let words: Vec<_> =
            tokens.filter(|at| self.outer[*at] == level).map(|at| self.word(at)).collect();
        words.iter().any(|it| matches!(&**it, "and" | "or" | "not" | "is"))
            && !words.iter().any(|it| matches!(&**it, "case" | "select"))
    }

    /// Whether a test only chooses rows or a branch, so that null does what false does.
    pub fn only_chooses(&self, test: Range<usize>, top: Clause) -> bool {
        let (level, before) = (self.outer[test.start], test.start.checked_sub(1));
        let opens = |at: usize| matches!(&*self.word(at), "when" | "where" | "on" | "having");
        let is_whole = before.is_none_or(|at| {
            opens(at) || self.is(at, Token::LParen) || matches!(&*self.word(at), "and" | "or")
        }) && self.all.get(test.end).is_none_or(|it| {
            matches!(it, Token::Word(_) | Token::RParen | Token::SemiColon)
                && self.word(test.end) != "is"
        });
        let earlier = (level.map_or(0, |open| open + 1)..test.start)
            .rev()
            .filter(|at| self.outer[*at] == level);
        let mut bounds = earlier.filter(|at| {
            opens(*at)
                || self.is(*at, Token::Comma)
                || matches!(&*self.word(*at), "select" | "then" | "else" | "end" | "by" | "set")
        });
        is_whole
            && match (bounds.next(), level) {
                (Some(bound), _) => opens(bound),
                (None, Some(open)) => self
                    .inside(open)
                    .last()
                    .is_some_and(|close| self.only_chooses(open..close + 1, top)),
                (None, None) => top == Clause::Test,
            }
    }

    pub fn select_item(&self, tokens: Range<usize>) -> Option<SelectItem> {
        Parser::new(&DatabricksDialect)
            .with_tokens(self.all[tokens].to_vec())
            .parse_select_item()
            .ok()
    }
}
