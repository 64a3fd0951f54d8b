mod existing;
mod groups;
mod naming;
mod uses;

use std::rc::Rc;

use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_text_size::TextRange;

use crate::edit::{Draft, Edit, Sharing};
use crate::rules::{Context, Findings};
use groups::{Group, Name};
use uses::{Sort, Use};

/// A longer list keeps its rows, since a line for each value would be worse.
const SHORT_LIST: usize = 16;

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    if cx.around.is_test {
        return;
    }
    let uses = uses::all(cx);
    for Group { uses, name } in groups::of(cx, &uses) {
        let message = message(cx, &uses, &name);
        let (meaning, name) = (Sharing::meaning(uses[0].range.start()), Rc::new(name));
        let suggestion: Rc<str> = naming::suggested(cx, &uses).into();
        for each in &uses {
            let namespace = |it: &Use| cx.sema.namespace(it.range.start());
            let first = uses.iter().find(|it| namespace(it) == namespace(each)).unwrap_or(each);
            let (condition, range) = (each.condition, each.range);
            let writer = |name: Rc<Name>| {
                let (definition, suggestion) = (Definition::of(first), Rc::clone(&suggestion));
                move |fix: &mut Draft<'a>| {
                    let scope = cx.sema.outermost_scope(range.start());
                    let spelled = match &*name {
                        Name::Existing(name) => name.clone(),
                        Name::Stated(name)
                            if let Some(free) = fix.fresh([name.clone()], scope, meaning) =>
                        {
                            free
                        }
                        _ => fix.suggest(suggestion.to_string(), scope, meaning)?,
                    };
                    if !matches!(*name, Name::Existing(_)) {
                        definition.write(cx, fix, &spelled);
                    }
                    fix.extend(cx.edit.replace_with_name(condition, range, &spelled));
                    Ok(())
                }
            };
            out.propose(range, message.clone(), writer(Rc::clone(&name)));
            // A comment has said what the value means.
            let line = cx.tree.logical_line(range.start());
            out.minor_if(
                cx.tree.trailing_comment(range.end()).is_some()
                    || [line, range]
                        .iter()
                        .any(|it| cx.tree.comments_above(it.start()).next().is_some()),
            );
            if matches!(*name, Name::Existing(_)) {
                out.or_else(writer(Rc::new(Name::Needed)));
            }
        }
    }
}

fn message(cx: Context, uses: &[&Use], name: &Name) -> String {
    let shown = cx.tree.quote(uses[0].range);
    match (name, uses[0].sort) {
        (Name::Existing(name), _) => {
            format!("this repeats the value of `{name}`, and the two can drift apart")
        }
        (_, Sort::List) => {
            "a list of values in a condition says nothing of its meaning; name it as a constant"
                .into()
        }
        (_, Sort::Text) if uses.len() > 1 => format!(
            "`{shown}` is in {} conditions on one column, and its copies can drift apart; name it as a constant",
            uses.len()
        ),
        _ => format!("`{shown}` in a condition says nothing of its meaning; name it as a constant"),
    }
}

/// The first use of a constant, from which it is defined.
struct Definition<'a> {
    range: TextRange,
    items: &'a [Expr],
    /// For a number, as a comment would spell it.
    number: Option<String>,
}

impl<'a> Definition<'a> {
    fn of(first: &Use<'a>) -> Self {
        Self {
            range: first.range,
            items: first.items,
            number: (first.sort == Sort::Number).then(|| first.value.clone()),
        }
    }

    /// Defines the constant ahead of that use, whose explanation moves with it.
    fn write(&self, cx: Context<'a>, fix: &mut Draft<'a>, name: &str) {
        let holder = self.items.first().and_then(|item| cx.tree.parent_expr(item));
        let [open, close] =
            if holder.is_some_and(Expr::is_set_expr) { ["{", "}"] } else { ["[", "]"] };
        let value = match holder {
            // The line breaks of a short list were made for its old place.
            Some(_)
                if self.items.len() <= SHORT_LIST && cx.tree.comments_in(self.range).is_empty() =>
            {
                format!(
                    "{open}{}{close}",
                    self.items.iter().map(|item| cx.tree.quote(item)).format(", ")
                )
            }
            Some(Expr::Call(_)) => format!("[{}]", cx.tree.quote(self.range)),
            _ => cx.tree.quote(self.range).to_string(),
        };
        let comment = self.explanation(cx);
        let text = format!("{name} = {value}  {}", comment.map_or("", |own| cx.tree.comment(own)));
        fix.define_constant(text.trim_end(), self.range.start());
        fix.extend(comment.map(|own| Edit::delete(cx.edit.with_gap(own)).shared(0)));
    }

    /// A comment on the literal's line that quotes the value, and would make no sense without it.
    fn explanation(&self, cx: Context) -> Option<TextRange> {
        let (number, comment) =
            (self.number.as_ref()?, cx.tree.trailing_comment(self.range.end())?);
        let quotes_value = |word: &str| word.trim_matches(|c: char| !c.is_alphanumeric()) == number;
        let numbers = cx
            .tree
            .nodes_in(cx.tree.line(comment.start()))
            .filter(|node| matches!(node.expr(), Some(Expr::NumberLiteral(_))));
        let explains =
            cx.tree.comment(comment).split_whitespace().any(quotes_value) && numbers.count() == 1;
        (explains && !cx.tree.is_directive(comment)).then_some(comment)
    }
}
