//! Python's regular expressions, where Java's can be made to mean the same.

use std::iter::Peekable;
use std::str::Chars;

use ruff_python_ast::Expr;

use super::lower::{Evidence, Lowering, Scope};
use super::term::{Kind, Term};
use crate::edit::{Attempt, require};
use crate::spark::{column, func};

const SPECIAL: &str = r"\.[]{}()*+?^$|";
const DIFFERENT: &str =
    "its regular expression means something else in `F.regexp_replace` and `rlike`";

pub fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| SPECIAL.contains(c).then_some('\\').into_iter().chain([c])).collect()
}

pub fn unescaped(pattern: &str) -> String {
    let mut chars = pattern.chars();
    std::iter::from_fn(|| chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) }))
        .collect()
}

impl<'a> Lowering<'_, 'a> {
    fn literal_text(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Attempt<String> {
        Ok(self
            .value(expr, scope)?
            .as_text()
            .ok_or("its regular expression is not a literal")?
            .to_string())
    }

    pub fn substitution(
        &mut self,
        pattern: &'a Expr,
        replacement: &'a Expr,
        text: &'a Expr,
        scope: &Scope<'a>,
    ) -> Attempt<Term> {
        let (flags, pattern, can_be_empty) =
            translate(&self.literal_text(pattern, scope)?).ok_or(DIFFERENT)?;
        // Java would put the replacement between the two halves of an emoji.
        require(!can_be_empty, DIFFERENT)?;
        let replacement = self.literal_text(replacement, scope)?.replace('$', "\0");
        let mut pieces = replacement.split('\\');
        let first = pieces.next().unwrap_or_default().to_string();
        let is_group = |it: &str| {
            it.starts_with(|c| matches!(c, '1'..='9'))
                && !it[1..].starts_with(|c: char| c.is_ascii_digit())
        };
        let replacement = pieces
            .try_fold(first, |all, it| is_group(it).then(|| format!("{all}${it}")))
            .ok_or(DIFFERENT)?
            .replace('\0', r"\$");
        let text = self.text_value(text, Evidence::Proves, scope)?;
        Ok(Term::call(
            func::REGEXP_REPLACE,
            [text, Term::text(flags + &pattern), Term::text(replacement)],
            Kind::Text,
        ))
    }

    /// Whether `re.search`, `re.match` or `re.fullmatch` finds a match, if `expr` is one of them.
    pub fn regex_test(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Option<Attempt<Term>> {
        let call = expr.as_call_expr().filter(|it| it.arguments.len() == 2)?;
        let (before, after) = match self.sema.import_path(&call.func)?.as_str() {
            "re.search" => ("", ""),
            "re.match" => ("^(?:", ")"),
            "re.fullmatch" => ("^(?:", r")\z"),
            _ => return None,
        };
        let [pattern, text] = &call.arguments.args[..] else { return None };
        Some(self.literal_text(pattern, scope).and_then(|pattern| {
            let (flags, pattern, _) = translate(&pattern).ok_or(DIFFERENT)?;
            Ok(self
                .text_value(text, Evidence::Proves, scope)?
                .is(column::RLIKE, [Term::text([&flags, before, &pattern, after].concat())]))
        }))
    }
}

/// Java's flags and pattern, and whether it can match the empty string.
fn translate(pattern: &str) -> Option<(String, String, bool)> {
    let mut translator = Translator {
        rest: pattern.chars().peekable(),
        out: String::new(),
        is_unicode: false,
        has_lines: false,
    };
    let can_be_empty = translator.alternatives().filter(|_| translator.rest.peek().is_none())?;
    let flags = [(translator.is_unicode, "(?U)"), (translator.has_lines, "(?d)")];
    Some((
        flags.iter().filter(|(is_set, _)| *is_set).map(|(_, it)| *it).collect(),
        translator.out,
        can_be_empty,
    ))
}

struct Translator<'p> {
    rest: Peekable<Chars<'p>>,
    out: String,
    is_unicode: bool,
    has_lines: bool,
}

impl Translator<'_> {
    fn take(&mut self, wanted: char) -> bool {
        self.rest.next_if_eq(&wanted).inspect(|c| self.out.push(*c)).is_some()
    }

    /// Each of these returns whether what it read can match the empty string.
    fn alternatives(&mut self) -> Option<bool> {
        let mut can_be_empty = true;
        while self.rest.peek().is_some_and(|c| !"|)".contains(*c)) {
            let is_empty = self.atom()?;
            can_be_empty &= self.quantifier(is_empty)? || is_empty;
        }
        Some(if self.take('|') { self.alternatives()? || can_be_empty } else { can_be_empty })
    }

    fn atom(&mut self) -> Option<bool> {
        let c = self.rest.next().filter(|c| !"*+?{}]".contains(*c))?;
        if c == '\\' {
            return self.escape(false).map(|()| false);
        }
        self.out.push(c);
        self.has_lines |= c == '.' || c == '$';
        match c {
            '(' if self.take('?') && !self.take(':') => None,
            '(' => self.alternatives().filter(|_| self.take(')')),
            '[' => self.class().map(|()| false),
            _ => Some(c == '^' || c == '$'),
        }
    }

    fn quantifier(&mut self, is_empty: bool) -> Option<bool> {
        let is_optional = if self.take('*') || self.take('?') {
            true
        } else if self.take('{') {
            let count: String = self.rest.by_ref().take_while(|c| *c != '}').collect();
            self.out.extend([&count, "}"]);
            let (least, most) = count.split_once(',').unwrap_or((&count, ""));
            least.parse::<u16>().ok().filter(|_| most.chars().all(|c| c.is_ascii_digit()))? == 0
        } else if self.take('+') {
            false
        } else {
            return Some(false);
        };
        self.take('?');
        // The two engines repeat an empty match differently.
        (!is_empty).then_some(is_optional)
    }

    fn class(&mut self) -> Option<()> {
        self.take('^');
        self.rest.peek().filter(|c| **c != ']')?;
        while !self.take(']') {
            match self.rest.next().filter(|c| !"[&".contains(*c))? {
                '\\' => self.escape(true)?,
                c => self.out.push(c),
            }
        }
        Some(())
    }

    fn escape(&mut self, is_in_class: bool) -> Option<()> {
        let c = self.rest.next()?;
        self.is_unicode |= "sSdD".contains(c);
        match (c, is_in_class) {
            ('s', true) => self.out.push_str(r"\x1c-\x1f\s"),
            ('s', false) => self.out.push_str(r"[\s\x1c-\x1f]"),
            ('S', false) => self.out.push_str(r"[^\s\x1c-\x1f]"),
            _ if c.is_ascii_punctuation() || " dDtnr".contains(c) => self.out.extend(['\\', c]),
            _ => return None,
        }
        Some(())
    }
}
