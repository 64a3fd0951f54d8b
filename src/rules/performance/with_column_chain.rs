use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_text_size::{Ranged, TextRange};

use crate::edit::{Edit, Fix};
use crate::rules::Context;
use crate::semantic::{Env, Reads, SparkCall, Text};
use crate::syntax::id;

struct Write<'a> {
    call: SparkCall<'a>,
    key: &'a Expr,
    value: &'a Expr,
    name: Text,
    reads: Reads<'a>,
}

pub fn check(cx: &Context) {
    let least: usize = cx.option::<usize>("min-calls").max(2);
    for run in cx.runs_of("withColumn", least) {
        let Some(writes) = run.iter().map(|it| write(cx, *it)).collect::<Option<Vec<_>>>() else {
            continue;
        };
        let groups =
            independent_groups(&writes).into_iter().filter(|it| it.len() >= least).collect_vec();
        let mut moved = Vec::new();
        let merged = groups.iter().map(|group| {
            let mut range = cx.span_of(&group.iter().map(|it| it.call).collect_vec());
            let (entries, call) = (group.iter().map(|it| (it.key, it.value)).collect_vec(), range);
            if let Some(comment) = first_comment(cx, group) {
                range = range.cover(comment);
                moved.push(Edit::delete(comment).shared(0));
            }
            (call, format!("withColumns({})", cx.dict_of(&entries, range)))
        });
        let fix = cx.redraft_parts(&merged.collect_vec()).map(|edits| Fix {
            relies_on_target: true,
            ..Fix::new(edits.into_iter().chain(moved))
        });
        for group in &groups {
            let message = format!(
                "{} independent `withColumn` calls each make Spark analyse the plan again; write one projection",
                group.len()
            );
            cx.propose(
                TextRange::new(group[0].call.name.start(), group[group.len() - 1].call.expr.end()),
                message,
                fix.clone(),
            );
        }
    }
}

/// Where the next statement has a comment of its own, the one above the first is no heading.
fn first_comment(cx: &Context, group: &[Write]) -> Option<TextRange> {
    let [first, second] = [0, 1].map(|at| cx.statement(id(group[at].call.expr)).start());
    let comment = cx.comments_above(first).exactly_one().ok().filter(|_| first != second)?;
    let text = cx.source(comment).to_lowercase();
    // Banners, pragmas and notices have marks that a remark on one column lacks.
    let is_remark = !text[1..].contains([':', '!', '=', '#', '*', '©'])
        && !["--", "region", "copyright"].iter().any(|it| text.contains(it));
    let is_own = is_remark
        && cx.indentation(comment.start()) == cx.indentation(first)
        && cx.comments_above(second).next().is_some();
    is_own.then(|| TextRange::new(comment.start(), first))
}

fn write<'a>(cx: &Context<'a>, call: SparkCall<'a>) -> Option<Write<'a>> {
    let ((key, value), env) = (call.written()?, Env::default());
    let mut reads = cx.reads(value, &env);
    // Anything else that looks at the frame may see the columns that earlier steps added.
    let looks_at_frame = |it: &&'a Expr| {
        cx.source(it) == cx.source(call.receiver)
            && cx
                .parent_expr(*it)
                .is_none_or(|it| cx.column_key(it).is_none() && cx.column_name(it).is_none())
    };
    reads.opaque.extend(cx.exprs_in(key).chain(cx.exprs_in(value)).find(looks_at_frame));
    Some(Write { call, key, value, name: cx.evaluate(key, &env).text()?, reads })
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
