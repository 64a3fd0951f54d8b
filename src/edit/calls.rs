//! Edits to expressions, calls and chains that keep the layout around them.

use ruff_python_ast::{Arguments, Expr, OperatorPrecedence as Binds};
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::Editor;
use crate::edit::{Attempt, Edit, require};
use crate::plan::SparkCall;
use crate::source::is_word;
use crate::syntax::MethodCall;

/// How tightly an expression must bind to stand, without parentheses, where `child` does.
pub fn needed_binding(parent: &Expr, child: &Expr) -> Binds {
    let is = |it: &Expr| it.range() == child.range();
    match parent {
        Expr::Attribute(_) | Expr::Await(_) => Binds::CallAttribute,
        Expr::Call(it) if is(&it.func) => Binds::CallAttribute,
        Expr::Subscript(it) if is(&it.value) => Binds::CallAttribute,
        Expr::BinOp(it) if is(&it.left) && !it.op.is_pow() => Binds::from_expr(parent),
        Expr::BinOp(_) if Binds::from_expr(parent) < Binds::AddSub => Binds::AddSub,
        Expr::BinOp(_) if Binds::from_expr(parent) == Binds::AddSub => Binds::MulDivRemain,
        Expr::BinOp(_) => Binds::Await,
        Expr::UnaryOp(_) => Binds::from_expr(parent),
        Expr::Compare(_) | Expr::Starred(_) => Binds::BitOr,
        Expr::BoolOp(_) => Binds::Not,
        _ if parent.is_if_expr() || !crate::python::generators(parent).is_empty() => Binds::Or,
        _ => Binds::Lambda,
    }
}

impl<'a> Editor<'a> {
    /// Replaces `old` with text that binds as `binds`, adding parentheses or dropping spare ones.
    pub fn replace_expr(&self, old: &'a Expr, text: String, binds: Binds) -> Edit {
        let needs =
            self.tree.parent_expr(old).map_or(Binds::Lambda, |parent| needed_binding(parent, old));
        let outer = self.tree.outer_range(old);
        let has_parentheses = outer != old.range();
        let can_shed = binds >= Binds::CallAttribute
            && !self.tree.text.contains_line_break(outer)
            && !self.tree.text[..outer.start().to_usize()].ends_with(is_word)
            && !self.tree.text[outer.end().to_usize()..].starts_with(is_word);
        match has_parentheses {
            true if can_shed => Edit::replace(outer, text),
            false if binds < needs => Edit::replace(old, format!("({text})")),
            _ => Edit::replace(old, text),
        }
    }

    /// Adds a last argument, on a line of its own if each of the others has one.
    pub fn append_argument(&self, arguments: &Arguments, text: &str) -> Edit {
        let Some(last) = arguments.iter_source_order().last() else {
            return Edit::insert(arguments.start() + TextSize::new(1), text);
        };
        let range = last.range().cover(self.tree.outer_range(last.value()));
        let has_own_line = self.tree.starts_line(range.start()) && arguments.len() > 1;
        let rest = self
            .tree
            .source(TextRange::new(range.end(), self.tree.text.line_end(range.end())))
            .trim();
        let indentation = self.tree.indentation(range.start());
        match rest.split('#').next().unwrap_or_default().trim() {
            "," if has_own_line => Edit::insert(
                self.tree.text.line_end(range.end()),
                format!("\n{indentation}{text},"),
            ),
            "" | ")" if has_own_line && !rest.contains('#') => {
                Edit::insert(range.end(), format!(",\n{indentation}{text}"))
            }
            // The comment stays with the argument that it describes.
            "" if has_own_line => {
                let remark = TextRange::new(range.end(), self.tree.text.line_end(range.end()));
                Edit::replace(remark, format!(",{}\n{indentation}{text}", self.tree.source(remark)))
            }
            _ => Edit::insert(range.end(), format!(", {text}")),
        }
    }

    /// Calls a further method on `expr`, on a line of its own if the last call has one.
    pub fn append_call(&self, expr: &'a Expr, call: &str) -> Edit {
        let dot = MethodCall::of(expr).map(|it| it.name.start() - TextSize::new(1));
        let rest =
            self.tree.source(TextRange::new(expr.end(), self.tree.text.line_end(expr.end())));
        let own_line = dot.filter(|&dot| self.tree.starts_line(dot) && !rest.contains('#'));
        let separator = own_line.map(|dot| {
            let is_continued =
                self.tree.text[..self.tree.text.line_start(dot).to_usize()].ends_with("\\\n");
            format!("{}\n{}", if is_continued { " \\" } else { "" }, self.tree.indentation(dot))
        });
        // Taking in the last character makes this collide with a fix that replaces `expr`.
        let last = self.tree.source(expr).chars().next_back().unwrap_or_default();
        let range = TextRange::new(expr.end() - TextSize::of(last), expr.end());
        Edit::replace(range, format!("{last}{}.{call}", separator.unwrap_or_default()))
    }

    /// Takes one call out of a chain.
    pub fn remove_call(&self, call: SparkCall<'a>) -> Attempt<Edit> {
        let range = TextRange::new(self.tree.outer_range(call.receiver).end(), call.expr.end());
        require(
            self.tree.comments_in(range).is_empty(),
            "a comment describes the call that would go",
        )?;
        Ok(Edit::delete(range))
    }

    /// From the first call's name to the last call's end, with a comment that follows it at once.
    pub fn span_of(&self, calls: &[SparkCall<'a>]) -> TextRange {
        let last = calls[calls.len() - 1].expr;
        let comment = self.tree.trailing_comment(last.end()).filter(|it| {
            self.tree.source(TextRange::new(last.end(), it.start())).trim().is_empty()
        });
        TextRange::new(calls[0].name.start(), comment.map_or(last.end(), |it| it.end()))
    }

    /// A dict of `entries`, one on each line, with the comments of `range` beside their entries.
    pub fn dict_of(&self, entries: &[(&'a Expr, &'a Expr)], range: TextRange) -> String {
        let comments = |from, to| -> String {
            let trails = |comment: &TextRange| {
                !self.tree.starts_line(comment.start())
                    && !self.tree.text.contains_line_break(TextRange::new(from, comment.start()))
            };
            let comments = self.tree.comments_in(TextRange::new(from, to)).iter();
            comments
                .flat_map(|it| [if trails(it) { "  " } else { "\n" }, self.tree.source(it)])
                .collect()
        };
        let (mut text, mut from) = ("{".to_string(), range.start());
        for (key, value) in entries {
            let [key_text, value_text] = [(key, Binds::Or), (value, Binds::IfElse)]
                .map(|(it, needs)| self.operand(it, needs));
            text +=
                &format!("{}\n{key_text}: {value_text},", comments(from, value.start().max(from)));
            from = value.end().max(key.end());
        }
        text + &comments(from, range.end()) + "\n}"
    }

    /// Replaces parts of statements with drafts, and lays those statements out anew.
    pub fn redraft_parts(&self, parts: &[(TextRange, String)]) -> Attempt<Vec<Edit>> {
        let mut drafts: Vec<(TextRange, TextSize, String)> = Vec::new();
        for (range, text) in parts {
            require(
                !self.tree.is_in_formatted_string(range.start()),
                "it is inside a formatted string",
            )?;
            let lines = self
                .tree
                .logical_line(range.start())
                .cover(self.tree.logical_line(range.end() - TextSize::new(1)));
            if drafts.last().is_none_or(|(last, ..)| last.start() != lines.start()) {
                drafts.push((lines, lines.start(), String::new()));
            }
            if let Some((_, copied, draft)) = drafts.last_mut() {
                draft.extend([self.tree.source(TextRange::new(*copied, range.start())), text]);
                *copied = range.end();
            }
        }
        let edits = drafts.into_iter().map(|(lines, copied, draft)| {
            self.redraft(lines, draft + self.tree.source(TextRange::new(copied, lines.end())))
        });
        // Each finding in a statement carries the whole statement's rewrite.
        Ok(edits.map(|it| it.shared(u8::MAX)).collect())
    }

    /// Inserts drafted statements ahead of that of `line`. A comment above it introduces them too,
    /// unless it speaks to a tool about that statement.
    pub fn assign_above(&self, line: TextRange, definitions: &str) -> Edit {
        let directives =
            self.tree.comments_above(line.start()).take_while(|it| self.tree.is_directive(*it));
        let start = directives
            .filter(|it| self.tree.indentation(it.start()) == self.tree.indentation(line.start()))
            .last();
        Edit::insert(start.map_or(line.start(), |it| it.start()), definitions)
            .drafted(self.tree.indentation(line.start()))
    }
}
