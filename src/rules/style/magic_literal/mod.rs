mod naming;
mod uses;

use std::cell::LazyCell;
use std::rc::Rc;

use itertools::Itertools;
use ruff_python_ast::{Expr, NodeKind};
use ruff_text_size::TextRange;
use rustc_hash::FxHashSet;

use crate::edit::{Draft, Edit, Sharing};
use crate::naming::wording::shared_words;
use crate::rules::{Context, Findings};
use crate::syntax::{NodeId, id, shape, string};
use uses::{Sort, Use};

/// With this many values for one column, a statement is a table.
const TABLE_ROWS: usize = 4;

/// A longer list keeps its rows, since a line for each value would be worse.
const SHORT_LIST: usize = 16;

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    if cx.around.is_test {
        return;
    }
    let mut uses = uses::all(cx);
    // The cases of one long `when` are a table, which names would only make harder to read.
    let ladder = |it: &Use| (statement(cx, it), it.subject.clone(), it.sort);
    let rungs = uses.iter().map(|it| (ladder(it), it.value.clone())).unique().counts_by(|it| it.0);
    uses.retain(|it| it.sort == Sort::List || rungs[&ladder(it)] < TABLE_ROWS);
    share_among_columns(&mut uses);
    // One constant serves equal values in the same role; `> 14` and `<= 14` draw the same line.
    let mut groups = uses
        .iter()
        .into_group_map_by(|it| (&it.subject, &it.value, it.sort, it.role.family()))
        .into_values()
        .collect_vec();
    let strings: String = cx.option("strings");
    groups.retain(|group| {
        group[0].sort != Sort::Text || strings == "all" || strings == "repeated" && group.len() > 1
    });
    groups.sort_by_key(|group| group[0].range.start());
    let rivals = groups
        .iter()
        .into_group_map_by(|group| (&group[0].subject, group[0].sort, group[0].role.family()));

    let names = groups.iter().map(|group| {
        let first = group[0];
        naming::candidates(cx, group, &rivals[&(&first.subject, first.sort, first.role.family())])
    });
    let names = names.collect_vec();
    // A value that stays beside its constant, or that gets a second one, would not change with it.
    let site = |it: &Use| (statement(cx, it), it.value.clone());
    let nameless = groups.iter().zip(&names).filter(|(_, it)| it.is_empty()).flat_map(|(it, _)| it);
    let by_role = uses.iter().map(|it| (site(it), &it.subject, it.role.family())).unique();
    let twice = by_role.duplicates_by(|(site, subject, _)| (site.clone(), *subject)).map(|it| it.0);
    let echoed = uses.iter().filter(|it| uses::is_repeated_in_branch(cx, it));
    let left: FxHashSet<_> = nameless.copied().chain(echoed).map(site).chain(twice).collect();
    // Naming one edge of a band and not the other would hide the band.
    let band = |it: &Use<'a>| {
        let whole = cx.plan.outer_columns(it.condition).last().unwrap_or(it.condition);
        (id(whole), shape(it.column))
    };
    let torn: FxHashSet<_> = uses.iter().filter(|it| left.contains(&site(it))).map(band).collect();

    // A string that an enum of the file has should be spelled as its member, by someone who knows.
    let members = LazyCell::new(|| {
        let assignments =
            cx.tree.nodes_of(NodeKind::StmtAssign).filter(|it| cx.sema.is_in_class_body(it.id()));
        assignments
            .filter_map(|it| string(&it.stmt()?.as_assign_stmt()?.value))
            .collect::<FxHashSet<_>>()
    });

    for (group, mut names) in groups.iter().zip(names) {
        let first = group[0];
        let is_member = first.sort == Sort::Text && members.contains(first.value.as_str());
        if is_member || group.iter().any(|it| torn.contains(&band(it))) {
            names.clear();
        }
        let (names, meaning) = (Rc::new(names), Sharing::meaning(first.range.start()));
        let shown = cx.tree.quote(first.range);
        let message = match first.sort {
            Sort::List => {
                "a list of values in a condition says nothing of its meaning; name it as a constant"
                    .into()
            }
            Sort::Text if group.len() > 1 => format!(
                "`{shown}` is in {} conditions on one column, and its copies can drift apart; name it as a constant",
                group.len()
            ),
            _ => format!(
                "`{shown}` in a condition says nothing of its meaning; name it as a constant"
            ),
        };
        for each in group {
            let namespace = |it: &Use| cx.sema.namespace(it.range.start());
            let first = group.iter().find(|it| namespace(it) == namespace(each)).unwrap_or(each);
            let (names, definition) = (Rc::clone(&names), Definition::of(first));
            let (condition, range) = (each.condition, each.range);
            out.propose(range, message.clone(), move |fix| {
                let name = fix
                    .fresh(names.iter().cloned(), cx.sema.outermost_scope(range.start()), meaning)
                    .ok_or("no meaningful name can be derived for it")?;
                definition.write(cx, fix, &name);
                fix.extend(cx.edit.replace_with_name(condition, range, &name));
                Ok(())
            });
        }
    }
}

fn statement(cx: Context, literal: &Use) -> NodeId {
    id(cx.tree.statement(id(literal.condition)))
}

/// Columns of one family that are compared with the same list, text or date share its constant.
fn share_among_columns(uses: &mut [Use]) {
    let wordy = uses.iter_mut().filter(|it| it.sort != Sort::Number);
    for same in wordy.into_group_map_by(|it| it.value.clone()).into_values() {
        let subjects = same.iter().filter_map(|it| it.subject.clone()).unique().collect_vec();
        if let Some(family) = shared_words(&subjects) {
            same.into_iter().for_each(|it| it.subject = Some(family.clone()));
        }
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
