//! A draft as a tree of tokens and brackets, and the places where a run of them can break.

use ruff_python_ast::PySourceType;
use ruff_python_ast::token::TokenKind as K;
use ruff_python_parser::parse_unchecked_source;
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextRange, TextSize};

/// What stood before a token in the draft.
#[derive(Clone, Copy, PartialEq)]
pub enum Gap {
    None,
    Space,
    Line,
}

/// A token, or an opening bracket with everything up to its partner.
#[derive(Clone)]
pub struct Item<'t> {
    pub kind: K,
    pub text: &'t str,
    pub gap: Gap,
    /// That gap as it was written, and the one before the closing bracket.
    pub space: &'t str,
    pub last_space: &'t str,
    /// With its contents and its closing bracket.
    pub whole: &'t str,
    /// It holds the arguments of a call.
    pub is_call: bool,
    /// What stood before it on its line, if it is the author's and is to be copied as written.
    pub stood_after: Option<&'t str>,
    /// The width of the draft's line that it is on.
    pub line_width: usize,
    pub inner: Vec<Item<'t>>,
    /// The closing bracket started a line.
    pub closes_below: bool,
}

pub enum Line<'t> {
    Blank,
    Code { depth: usize, items: Vec<Item<'t>> },
}

impl<'t> Item<'t> {
    pub fn closer(&self) -> Option<&'static str> {
        match self.kind {
            K::Lpar => Some(")"),
            K::Lsqb => Some("]"),
            K::Lbrace => Some("}"),
            _ => None,
        }
    }

    pub fn is_comment(&self) -> bool {
        self.kind == K::Comment
    }

    pub fn is_group(&self) -> bool {
        self.closer().is_some()
    }

    fn is_name(&self) -> bool {
        self.kind == K::Name || self.kind.is_soft_keyword()
    }

    fn is_string(&self) -> bool {
        matches!(self.kind, K::String | K::FStringStart | K::TStringStart)
    }

    /// Whether an operand ends here, so that a bracket after it is a call and a sign is binary.
    fn ends_operand(&self) -> bool {
        self.is_name()
            || self.is_group()
            || self.is_string()
            || self.kind.is_singleton()
            || matches!(self.kind, K::Int | K::Float | K::Complex | K::Ellipsis)
    }

    pub fn spans_lines(&self) -> bool {
        self.closes_below || self.inner.iter().any(|it| it.gap == Gap::Line || it.spans_lines())
    }

    /// Parentheses around `inner`.
    pub fn around(inner: &[Item<'t>]) -> Self {
        Self { inner: inner.to_vec(), ..Self::new(K::Lpar, "(", Gap::Space) }
    }

    fn new(kind: K, text: &'t str, gap: Gap) -> Self {
        let (space, last_space, is_call, stood_after, line_width, inner, closes_below) =
            Default::default();
        Self {
            kind,
            text,
            gap,
            space,
            last_space,
            whole: text,
            is_call,
            stood_after,
            line_width,
            inner,
            closes_below,
        }
    }
}

pub fn lines(draft: &str) -> Vec<Line<'_>> {
    // A draft may be a bare `elif` line, so errors are expected; the tokens are whole regardless.
    let parsed = parse_unchecked_source(draft, PySourceType::Python);
    let (mut lines, mut open, mut items) = (Vec::new(), Vec::new(), Vec::new());
    let (mut end, mut depth) = (TextSize::default(), 0);
    let (mut line_end, mut line_width) = (TextSize::default(), 0);
    let mut tokens = parsed.tokens().iter();
    while let Some(token) = tokens.next() {
        let (kind, mut range) = token.as_tuple();
        if kind.is_any_newline() && open.is_empty() && !range.is_empty() {
            let items: Vec<Item> = std::mem::take(&mut items);
            lines.push(if items.is_empty() { Line::Blank } else { Line::Code { depth, items } });
        }
        if kind.is_any_newline() || matches!(kind, K::Indent | K::Dedent | K::EndOfFile) {
            continue;
        }
        // A formatted string is one item, whatever it holds.
        let mut strings = i32::from(matches!(kind, K::FStringStart | K::TStringStart));
        while let Some(inner) = (strings > 0).then(|| tokens.next()).flatten() {
            strings += i32::from(matches!(inner.kind(), K::FStringStart | K::TStringStart));
            strings -= i32::from(inner.kind().is_interpolated_string_end());
            range = range.cover(inner.range());
        }
        let space = &draft[TextRange::new(end, range.start())];
        let gap = match space {
            // A keyword argument has no spaces; an annotated default does.
            " " if kind == K::Equal && !open.is_empty() && !draft.contains("def ") => Gap::None,
            "" if end > TextSize::default() => Gap::None,
            _ if space.contains('\n') || end == TextSize::default() => Gap::Line,
            _ => Gap::Space,
        };
        end = range.end();
        if range.start() >= line_end {
            line_end = draft.line_end(range.start());
            line_width =
                draft.line_str(range.start()).trim_end_matches(['\\', ' ']).chars().count();
        }
        if open.is_empty() && items.is_empty() {
            depth = space.chars().rev().take_while(|c| *c == '\t').count();
        }
        let is_call = kind == K::Lpar && items.last().is_some_and(|it: &Item| it.kind == K::Name);
        let item = Item { space, line_width, is_call, ..Item::new(kind, &draft[range], gap) };
        if item.is_group() {
            open.push((item, range.start(), std::mem::take(&mut items)));
        } else if let Some((group, start, outer)) =
            open.pop_if(|_| matches!(kind, K::Rpar | K::Rsqb | K::Rbrace))
        {
            let inner = std::mem::replace(&mut items, outer);
            let whole = &draft[TextRange::new(start, end)];
            items.push(Item {
                inner,
                whole,
                last_space: space,
                closes_below: gap == Gap::Line,
                ..group
            });
        } else {
            items.push(item);
        }
    }
    lines.extend((!items.is_empty()).then_some(Line::Code { depth, items }));
    lines
}

/// Whether a space goes between two items on one line.
pub fn is_spaced(before: &Item, item: &Item) -> bool {
    match (before.kind, item.kind) {
        (_, K::Comma | K::Semi) => false,
        (K::Comma | K::Semi | K::From, _) | (_, K::Import) => true,
        (K::Int, K::Dot) => true,
        (K::Dot, _) | (_, K::Dot) if before.kind == K::Dot || before.ends_operand() => false,
        (_, K::Lpar | K::Lsqb) if before.ends_operand() && !before.kind.is_soft_keyword() => false,
        (_, K::Colon) if item.gap == Gap::Line => false,
        (K::Equal, _) => before.gap != Gap::None,
        (K::Tilde, _) => false,
        _ => item.gap != Gap::None,
    }
}

/// Comments before and after the code of a run.
pub fn peel<'i, 't>(items: &'i [Item<'t>]) -> [&'i [Item<'t>]; 3] {
    let start = items.iter().take_while(|it| it.is_comment()).count();
    let end = items.iter().rposition(|it| !it.is_comment()).map_or(start, |last| last + 1);
    [&items[..start], &items[start..end], &items[end..]]
}

/// The positions of `wanted` tokens that are not among a lambda's parameters.
pub fn find(items: &[Item], wanted: impl Fn(K) -> bool) -> Vec<usize> {
    let mut lambdas = 0;
    let found = items.iter().enumerate().filter(|(_, item)| {
        let is_outside = lambdas == 0;
        lambdas +=
            i32::from(item.kind == K::Lambda) - i32::from(item.kind == K::Colon && lambdas > 0);
        is_outside && wanted(item.kind)
    });
    found.map(|(at, _)| at).collect()
}

pub fn is_comprehension(items: &[Item]) -> bool {
    items.iter().any(|it| it.kind == K::For)
}

pub fn commas(items: &[Item]) -> Vec<usize> {
    if is_comprehension(items) { Vec::new() } else { find(items, |kind| kind == K::Comma) }
}

/// The positions before which a run breaks: those of its most weakly binding operator.
pub fn operator_breaks(items: &[Item]) -> Vec<usize> {
    let first_for = items.iter().position(|it| it.kind == K::For).unwrap_or(items.len());
    let mut before: Option<&Item> = None;
    let strengths =
        items.iter().enumerate().filter(|(_, it)| !it.is_comment()).filter_map(|(at, item)| {
            let before =
                before.replace(item).filter(|it| it.ends_operand() || it.kind == K::Async)?;
            let strength = match item.kind {
                K::Async => 0,
                K::For | K::If if at >= first_for && before.kind != K::Async => 0,
                K::If | K::Else => 1,
                K::Or => 2,
                K::And => 3,
                _ if item.is_string() && before.is_string() => 12,
                K::EqEqual
                | K::NotEqual
                | K::Less
                | K::LessEqual
                | K::Greater
                | K::GreaterEqual => 5,
                K::Vbar => 6,
                K::CircumFlex => 7,
                K::Amper => 8,
                K::Plus | K::Minus => 10,
                K::Star | K::Slash | K::DoubleSlash | K::Percent => 11,
                _ => return None,
            };
            Some((at, strength))
        });
    let strengths: Vec<_> = strengths.collect();
    let weakest = strengths.iter().map(|(_, strength)| *strength).min();
    strengths.iter().filter(|(_, it)| Some(*it) == weakest).map(|(at, _)| *at).collect()
}

/// The dots at which the calls of a chain start. `.write` and `.na` stay with the call after them.
pub fn call_breaks(items: &[Item]) -> Vec<usize> {
    let code: Vec<_> = items.iter().enumerate().filter(|(_, it)| !it.is_comment()).collect();
    let is_chain = code.iter().enumerate().all(|(at, (_, it))| {
        it.is_name() || it.is_group() || it.kind == K::Dot || (at == 0 && it.is_string())
    });
    let is_prefix =
        |name: &str| crate::spark::members_named(name).iter().any(|member| member.opens_a_call());
    let (mut breaks, mut run) = (Vec::new(), None);
    for (at, (index, _)) in
        code.iter().enumerate().filter(|(_, (_, it))| is_chain && it.kind == K::Dot)
    {
        let is_called = code.get(at + 2).is_some_and(|(_, it)| it.kind == K::Lpar);
        let follows_call = at > 0 && code[at - 1].1.kind == K::Lpar;
        if is_called || follows_call || code.get(at + 1).is_some_and(|(_, it)| is_prefix(it.text)) {
            run.get_or_insert(*index);
        }
        if is_called {
            breaks.extend(run.take());
        }
    }
    breaks.extend(run.filter(|_| !breaks.is_empty()));
    breaks
}

pub fn split_before<'i, 't>(items: &'i [Item<'t>], breaks: &[usize]) -> Vec<&'i [Item<'t>]> {
    let starts = std::iter::once(0).chain(breaks.iter().copied());
    let ends = breaks.iter().copied().chain([items.len()]);
    starts.zip(ends).map(|(start, end)| &items[start..end]).collect()
}
