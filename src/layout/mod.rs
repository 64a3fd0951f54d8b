//! Lays out drafted statements. What fits on a line is one line; a chain has a call on each line; the
//! author's arguments keep their lines; anything else breaks as ruff and black would break it.
//!
//! It works on tokens, so strings and comments pass through untouched.

mod formatter;
mod items;
mod kept;
mod printer;

use ruff_python_ast::token::TokenKind as K;

use items::{Item, Line, call_breaks, commas, find, peel};
use printer::Printer;

pub struct Layout<'a> {
    pub unit: &'a str,
    pub width: usize,
    pub keeps_first_call: bool,
    /// The lines that a draft takes its arguments from.
    pub origin: &'a str,
    /// Python 3.9 allows one pair of parentheses around all the items of a `with`.
    pub can_bracket_with: bool,
    pub is_module: Box<dyn Fn(&str) -> bool + 'a>,
}

impl Layout<'_> {
    /// `draft` as it should stand where a line has been indented by `indentation`.
    ///
    /// An empty line of the draft is kept if any statement takes several lines.
    pub fn statements(&self, draft: &str, indentation: &str) -> String {
        let lines = items::lines(draft).into_iter().map(|line| match line {
            Line::Blank => None,
            Line::Code { depth, mut items } => {
                kept::mark(&mut items, self.origin, &mut 0);
                let mut printer = Printer::new(self, indentation, depth);
                self.statement(&mut printer, &items, depth);
                Some(printer.finish())
            }
        });
        let lines: Vec<_> = lines.collect();
        let is_airy = lines.iter().flatten().any(|line| line.contains('\n'));
        let starts_below = draft.starts_with('\n');
        let kept =
            lines.iter().skip(usize::from(starts_below)).filter(|line| is_airy || line.is_some());
        let text = kept.map(|line| line.as_deref().unwrap_or("")).collect::<Vec<_>>().join("\n");
        let start =
            if starts_below { format!("\n{text}") } else { text[indentation.len()..].to_string() };
        if draft.ends_with('\n') { format!("{start}\n{indentation}") } else { start }
    }

    /// One line from inside brackets, broken so that it fits. `below` is the code that follows it.
    pub fn element(&self, line: &str, indentation: &str, below: &str) -> Option<String> {
        let [Line::Code { items, .. }] = &mut items::lines(line)[..] else { return None };
        // The root of a chain gives up its first call before that call's arguments are opened up.
        if let Some(&first) =
            call_breaks(items).first().filter(|it| **it > 0 && below.starts_with('.'))
        {
            items[first].gap = items::Gap::Line;
        }
        let mut printer = Printer::new(self, indentation, 0);
        printer.loose(items, below.starts_with([')', ']', '}']));
        Some(printer.finish()[indentation.len()..].to_string())
    }

    pub fn fits(&self, line: &str) -> bool {
        printer::width(line) <= self.width
    }

    fn statement(&self, printer: &mut Printer, items: &[Item], depth: usize) {
        let [comments, code, _] = peel(items);
        let Some(first) = code.first() else { return printer.comments(comments, depth) };
        if let Some(&semicolon) = find(code, |kind| kind == K::Semi).first() {
            self.statement(printer, &items[..semicolon], depth);
            return self.follow(printer, &items[semicolon], &items[semicolon + 1..], depth);
        }
        let is_compound = matches!(
            first.kind,
            K::If
                | K::Elif
                | K::Else
                | K::While
                | K::For
                | K::With
                | K::Async
                | K::Def
                | K::Class
                | K::Try
                | K::Except
                | K::Finally
        ) || code.last().is_some_and(|last| last.kind == K::Colon);
        match find(code, |kind| kind == K::Colon).first().filter(|_| is_compound) {
            Some(&colon) => {
                self.clause(printer, &items[..colon], depth, 1);
                self.follow(printer, &items[colon], &items[colon + 1..], depth);
            }
            None => self.clause(printer, items, depth, 0),
        }
    }

    /// A colon or semicolon, and whatever shares the line after it.
    fn follow(&self, printer: &mut Printer, mark: &Item, rest: &[Item], depth: usize) {
        printer.write(mark.text);
        if rest.first().is_some_and(|it| !it.is_comment()) {
            printer.write(" ");
        }
        self.statement(printer, rest, depth);
    }

    /// A simple statement, or a header without its colon: keywords and targets, then values.
    fn clause(&self, printer: &mut Printer, items: &[Item], depth: usize, tail: usize) {
        let first = |wanted: K| find(items, |kind| kind == wanted).first().copied();
        let keyword = usize::from(items[0].kind == K::Async);
        let value_start = match items.get(keyword).map_or(K::Async, |it| it.kind) {
            K::If | K::Elif | K::While | K::Return | K::Assert | K::Raise => 1,
            K::Yield => 1 + usize::from(first(K::From) == Some(1)),
            K::For => first(K::In).map_or(items.len(), |at| at + 1),
            K::From => return printer.import(items, first(K::Import).unwrap_or(0) + 1, depth),
            K::With if self.can_bracket_with && !commas(items).is_empty() => keyword + 1,
            K::With if commas(items).is_empty() => keyword + 1,
            K::With
            | K::Import
            | K::Global
            | K::Nonlocal
            | K::Del
            | K::Def
            | K::Class
            | K::At
            | K::Except
            | K::Else
            | K::Try
            | K::Finally
            | K::Pass
            | K::Break
            | K::Continue => items.len(),
            _ if tail > 0 => items.len(),
            _ => {
                let assigns =
                    |kind: K| kind == K::Equal || kind.as_augmented_assign_operator().is_some();
                find(items, assigns).last().map_or(0, |at| at + 1)
            }
        };
        let (head, value) = items.split_at(value_start);
        if peel(value)[1].is_empty() {
            return printer.unbroken(items, depth, tail);
        }
        // `df= (` would keep half of a space.
        let mut head = head.to_vec();
        head.iter_mut().filter(|it| it.kind == K::Equal).for_each(|it| it.gap = items::Gap::Space);
        printer.head(&head, depth);
        // One pair of parentheses around both parts would make an assertion always true.
        let second = match items[keyword].kind {
            K::Assert => commas(value).first().copied(),
            K::Raise => first(K::From).map(|at| at - value_start),
            K::With if commas(value).is_empty() => first(K::As).map(|at| at - value_start),
            _ => None,
        };
        let Some(at) = second else { return printer.value(value, depth, tail) };
        let mark = if value[at].kind == K::Comma {
            ", ".to_string()
        } else {
            format!(" {} ", value[at].text)
        };
        if value[at].kind == K::As {
            printer.value(
                &value[..at],
                depth,
                printer::flat(&value[at..]).map_or(0, |it| it.len() + 2),
            );
            printer.write(&mark);
            return printer.unbroken(&value[at + 1..], depth, tail);
        }
        // A lone name such as `None` must fit beside the first part; anything longer can break.
        let second = if let [name] = peel(&value[at + 1..])[1]
            && name.kind != K::String
        {
            name.text.len()
        } else {
            1
        };
        printer.value(&value[..at], depth, mark.len() + second.min(20));
        printer.write(&mark);
        printer.value(&value[at + 1..], depth, tail);
    }
}
