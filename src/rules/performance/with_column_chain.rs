use std::rc::Rc;

use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_text_size::Ranged;
use ruff_text_size::TextRange;

use crate::edit::{Attempt, Draft, Edit};
use crate::plan::{Reads, SparkCall};
use crate::python::Text;
use crate::rules::{Context, Findings};
use crate::spark::frame;
use crate::syntax::{id, same};

struct Write<'a> {
    call: SparkCall<'a>,
    name: Text,
    reads: Reads<'a>,
}

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let least: usize = cx.option::<usize>("min-calls").max(2);
    if !cx.supports(frame::WITH_COLUMNS) {
        return;
    }
    for run in cx.plan.runs_of(frame::WITH_COLUMN, least) {
        let Some(writes) = run.iter().map(|call| write(cx, *call)).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        let groups = independent_groups(&writes);
        let is_parted = |at: usize| {
            let pair = at.checked_sub(1).and_then(|before| groups.get(before..=at));
            pair.is_some_and(|it| {
                it.iter().any(|own| own.len() < least)
                    && are_alike(&it[0][it[0].len() - 1], &it[1][0])
            })
        };
        let groups = groups
            .iter()
            .enumerate()
            .filter(|(at, group)| {
                group.len() >= least
                    && stays_short(cx, group)
                    && !is_parted(*at)
                    && !is_parted(at + 1)
            })
            .map(|(_, group)| group);
        let groups: Rc<[Vec<_>]> =
            groups.map(|group| group.iter().map(|write| write.call).collect()).collect();
        for group in groups.iter() {
            let message = format!(
                "{} independent `withColumn` calls each make Spark analyse the plan again; write one projection",
                group.len()
            );
            let (range, groups) = (
                TextRange::new(group[0].name.start(), group[group.len() - 1].expr.end()),
                Rc::clone(&groups),
            );
            out.propose(range, message, move |fix| merge(cx, fix, &groups));
        }
    }
}

/// Calls that apply one function are a series. With only some of it in a dict, the rest would look different.
fn are_alike<'a>(a: &Write<'a>, b: &Write<'a>) -> bool {
    let callee = |it: &Write<'a>| Some(&*it.call.written()?.1.as_call_expr()?.func);
    callee(a).zip(callee(b)).is_some_and(|(a, b)| same(a, b))
}

/// A value of several lines gains a bracket and a level in a dict. Among many short ones, a few can be borne.
fn stays_short(cx: Context, group: &[Write]) -> bool {
    // The length that a file is seen to keep can change with its fixes, and a second run must agree with this one.
    let limit = cx.around.settings.line_length.unwrap_or(100);
    let is_tall = |write: &&Write| {
        write.call.written().is_some_and(|(name, value)| {
            let margin = cx.tree.indentation(cx.tree.statement(id(value)).start()).len() + 12;
            let width = margin + (name.range().len() + value.range().len()).to_usize();
            cx.tree.quote(value).is_multiline() || width > limit
        })
    };
    4 * group.iter().filter(is_tall).count() <= group.len()
}

/// The groups of one run may share a statement, so each finding's fix merges them all.
fn merge<'a>(cx: Context<'a>, fix: &mut Draft<'a>, groups: &[Vec<SparkCall<'a>>]) -> Attempt {
    let (mut merged, mut moved) = (Vec::new(), Vec::new());
    for group in groups {
        let (calls, comment) = (cx.edit.span_of(group), first_comment(cx, group));
        let entries = group.iter().filter_map(SparkCall::written).collect_vec();
        let dict = cx.edit.dict_of(&entries, comment.map_or(calls, |comment| comment.cover(calls)));
        merged.push((calls, fix.call(frame::WITH_COLUMNS, dict)?));
        moved.extend(comment.map(|comment| Edit::delete(comment).shared(0)));
    }
    fix.extend(cx.edit.redraft_parts(&merged)?.into_iter().chain(moved));
    Ok(())
}

/// Where the next statement has a comment of its own, the one above the first is no heading.
fn first_comment(cx: Context, group: &[SparkCall]) -> Option<TextRange> {
    let [first, second] = [0, 1].map(|at| cx.tree.statement(id(group[at].expr)).start());
    let comment = cx.tree.comments_above(first).exactly_one().ok().filter(|_| first != second)?;
    let text = cx.tree.comment(comment).to_lowercase();
    // Banners, pragmas and notices have marks that a remark on one column lacks.
    let is_remark = !text[1..].contains([':', '!', '=', '#', '*', '©'])
        && !["--", "region", "copyright"].iter().any(|it| text.contains(it));
    let is_own = is_remark
        && cx.tree.indentation(comment.start()) == cx.tree.indentation(first)
        && cx.tree.comments_above(second).next().is_some();
    is_own.then(|| TextRange::new(comment.start(), first))
}

fn write<'a>(cx: Context<'a>, call: SparkCall<'a>) -> Option<Write<'a>> {
    let (key, value) = call.written()?;
    let mut reads = cx.plan.reads(value);
    // Anything else that looks at the frame may see the columns that earlier steps added.
    let looks_at_frame = |it: &&'a Expr| {
        same(it, call.receiver)
            && cx.tree.parent_expr(*it).is_none_or(|it| {
                cx.plan.column_key(it).is_none() && cx.plan.column_name(it).is_none()
            })
    };
    reads.opaque.extend(cx.tree.exprs_in(key).chain(cx.tree.exprs_in(value)).find(looks_at_frame));
    Some(Write { call, name: cx.sema.value(key).text()?, reads })
}

/// Starts a new group at the first write that repeats a name or needs an earlier one.
fn independent_groups<'w, 'a>(writes: &'w [Write<'a>]) -> Vec<&'w [Write<'a>]> {
    let (mut groups, mut start) = (Vec::new(), 0);
    for (index, write) in writes.iter().enumerate() {
        let can_follow = |earlier: &Write| {
            !write.name.may_equal(&earlier.name)
                && write.reads.can_join(&earlier.reads, &earlier.name)
        };
        if !writes[start..index].iter().all(can_follow) {
            groups.push(&writes[start..index]);
            start = index;
        }
    }
    groups.push(&writes[start..]);
    groups
}
