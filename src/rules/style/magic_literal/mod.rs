mod naming;
mod uses;

use std::cell::LazyCell;

use itertools::Itertools;
use ruff_python_ast::{Expr, NodeKind};
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextRange, TextSize};
use rustc_hash::FxHashSet;

use crate::edit::{Edit, Fix};
use crate::rewrite::wording::shared_words;
use crate::rules::Context;
use crate::semantic::MODULE;
use crate::syntax::{NodeId, id, string};
use uses::{Kind, Use};

/// With this many values for one column, a statement is a table.
const TABLE_ROWS: usize = 4;

/// A longer list keeps its rows, since a line for each value would be worse.
const SHORT_LIST: usize = 16;

pub fn check<'a>(cx: &Context<'a>) {
    if cx.around.is_test {
        return;
    }
    let mut uses = uses::all(cx);
    // The cases of one long `when` are a table, which names would only make harder to read.
    let ladder = |it: &Use| (statement(cx, it), it.subject.clone(), it.kind);
    let rungs = uses.iter().map(|it| (ladder(it), it.value.clone())).unique().counts_by(|it| it.0);
    uses.retain(|it| it.kind == Kind::List || rungs[&ladder(it)] < TABLE_ROWS);
    share_among_columns(&mut uses);
    // One constant serves equal values in the same role; `> 14` and `<= 14` draw the same line.
    let mut groups = uses
        .iter()
        .into_group_map_by(|it| (&it.subject, &it.value, it.kind, it.role.family()))
        .into_values()
        .collect_vec();
    let strings: String = cx.option("strings");
    groups.retain(|group| {
        group[0].kind != Kind::Text || strings == "all" || strings == "repeated" && group.len() > 1
    });
    groups.sort_by_key(|group| group[0].range.start());
    let rivals = groups
        .iter()
        .into_group_map_by(|group| (&group[0].subject, group[0].kind, group[0].role.family()));

    let names = groups.iter().map(|group| {
        let first = group[0];
        naming::candidates(cx, group, &rivals[&(&first.subject, first.kind, first.role.family())])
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
        let whole = cx.outer_columns(it.condition).last().unwrap_or(it.condition);
        (id(whole), cx.source(it.column))
    };
    let torn: FxHashSet<_> = uses.iter().filter(|it| left.contains(&site(it))).map(band).collect();

    // A string that an enum of the file has should be spelled as its member, by someone who knows.
    let members = LazyCell::new(|| {
        let assignments =
            cx.nodes_of(NodeKind::StmtAssign).filter(|it| cx.is_in_class_body(it.id()));
        assignments
            .filter_map(|it| string(&it.stmt()?.as_assign_stmt()?.value))
            .collect::<FxHashSet<_>>()
    });

    for (group, mut names) in groups.iter().zip(names) {
        let first = group[0];
        let is_member = first.kind == Kind::Text && members.contains(first.value.as_str());
        if is_member || group.iter().any(|it| torn.contains(&band(it))) {
            names.clear();
        }
        let constant = cx.fresh(names, MODULE);
        let shown = cx.source(first.range);
        let message = match first.kind {
            Kind::List => {
                "a list of values in a condition says nothing of its meaning; name it as a constant"
                    .into()
            }
            Kind::Text if group.len() > 1 => format!(
                "`{shown}` is in {} conditions on one column, and its copies can drift apart; name it as a constant",
                group.len()
            ),
            _ => format!(
                "`{shown}` in a condition says nothing of its meaning; name it as a constant"
            ),
        };
        for each in group {
            let session = |it: &Use| cx.program.cell_at(it.range.start()).session;
            let first = group.iter().find(|it| session(it) == session(each)).unwrap_or(each);
            let fix = constant.clone().map(|(name, claim)| {
                definition(cx, &name, first)
                    .with(claim)
                    .with(Fix::new(replacement(cx, each, &name)))
            });
            let fix = fix.ok_or("no meaningful name can be derived for it".into());
            cx.propose(each.range, message.clone(), fix);
        }
    }
}

fn statement(cx: &Context, literal: &Use) -> NodeId {
    id(cx.statement(id(literal.condition)))
}

/// Columns of one family that are compared with the same list, text or date share its constant.
fn share_among_columns(uses: &mut [Use]) {
    let wordy = uses.iter_mut().filter(|it| it.kind != Kind::Number);
    for same in wordy.into_group_map_by(|it| it.value.clone()).into_values() {
        let subjects = same.iter().filter_map(|it| it.subject.clone()).unique().collect_vec();
        if let Some(family) = shared_words(&subjects) {
            same.into_iter().for_each(|it| it.subject = Some(family.clone()));
        }
    }
}

/// Puts `name` for the literal, and closes up the lines that brackets took for it alone.
fn replacement(cx: &Context, literal: &Use, name: &str) -> Vec<Edit> {
    let call = literal.condition.as_call_expr().map(|it| it.arguments.inner_range());
    let is_alone =
        |it: &TextRange| cx.source(it).trim().trim_end_matches(',') == cx.source(literal.range);
    let place = call.filter(is_alone).unwrap_or(literal.range);
    let mut edits = vec![Edit::replace(place, name)];
    let (inner, outer) = (literal.condition.range(), cx.outer_range(literal.condition));
    let is_operand = cx.parent_expr(literal.condition).is_some_and(|it| it.is_bin_op_expr());
    let breaks = |range| cx.source(range).matches('\n').count();
    if is_operand
        && breaks(place) > 0
        && breaks(place) == breaks(inner)
        && cx.comments_in(outer).is_empty()
    {
        let edges = [(outer.start(), inner.start(), "("), (inner.end(), outer.end(), ")")];
        let edges = edges.map(|(start, end, text)| (TextRange::new(start, end), text));
        edits.extend(
            edges
                .into_iter()
                .filter(|(it, text)| cx.source(it).trim() == *text)
                .map(|(it, text)| Edit::replace(it, text)),
        );
    }
    edits
}

/// Defines the constant ahead of its first use, whose explanation moves with it.
fn definition(cx: &Context, name: &str, first: &Use) -> Fix {
    let source = cx.source(first.range);
    let is_spread = first.kind == Kind::List && !source.starts_with(['[', '{']);
    let mut value = if is_spread { format!("[{source}]") } else { source.to_string() };
    // The line breaks of a short list were made for its old place.
    if (1..=SHORT_LIST).contains(&first.items.len()) && cx.comments_in(first.range).is_empty() {
        let items = first.items.iter().map(|it| cx.source(it)).join(", ");
        value = format!("{}{items}{}", &value[..1], &value[value.len() - 1..]);
    }
    let comment = explanation(cx, first);
    let text = format!("{name} = {value}  {}", comment.map_or("", |it| cx.source(it)));
    let moved = comment.map(|comment| {
        let code_end = TextSize::of(cx.text[..comment.start().to_usize()].trim_end());
        Edit::delete(TextRange::new(code_end, comment.end())).shared(0)
    });
    cx.define_constant(text.trim_end(), first.range.start()).with(Fix::new(moved))
}

/// A comment on the literal's line that quotes the value, and would make no sense without it.
fn explanation(cx: &Context, literal: &Use) -> Option<TextRange> {
    let comment = cx.trailing_comment(literal.range.end())?;
    let quotes_value =
        |word: &str| word.trim_matches(|c: char| !c.is_alphanumeric()) == literal.value;
    let text = cx.source(comment);
    let other_numbers = cx
        .nodes_in(cx.text.line_range(comment.start()))
        .filter(|it| matches!(it.expr(), Some(Expr::NumberLiteral(_))));
    let explains = literal.kind == Kind::Number
        && text.split_whitespace().any(quotes_value)
        && other_numbers.count() == 1;
    (explains && !cx.is_directive(comment)).then_some(comment)
}
