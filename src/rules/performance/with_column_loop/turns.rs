//! What a loop writes on each turn, which decides the form that it can take.

use itertools::Itertools;
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

use super::parts::{Form, Loop, Write};
use crate::edit::{Attempt, require};
use crate::plan::Read;
use crate::python::{Env, Text, Unknown, Value};
use crate::rules::Context;
use crate::spark::{ColumnName, Kind};
use crate::syntax::id;

/// The proof checks each write against every earlier one.
const MAX_WRITES: usize = 2000;

pub struct Turns<'a> {
    /// Reads of a column that the same turn wrote, which must take the pending value instead.
    pub forwarded: Vec<&'a Expr>,
    /// Every turn rewrites one column, so the loop can build one expression.
    pub is_fold: bool,
    /// At least one write runs.
    pub always_writes: bool,
    /// The names written, if they are all known.
    pub names: Option<Vec<ColumnName>>,
    /// Every write replaces the column that it reads.
    pub is_in_place: bool,
}

impl<'a> Turns<'a> {
    pub fn of(cx: Context<'a>, each: &Loop<'a>) -> Attempt<Self> {
        let known = cx.sema.value(each.iterable).into_items();
        let is_known = known.is_some();
        let items = known.unwrap_or_else(|| vec![Unknown::Item(0).into(), Unknown::Item(1).into()]);
        require(
            items.len() * each.writes.len() <= MAX_WRITES,
            "it writes too many columns to check",
        )?;
        let envs = items
            .into_iter()
            .enumerate()
            .map(|(index, item)| turn(cx, each, index, item))
            .collect_vec();
        let keys = envs
            .iter()
            .cartesian_product(&each.writes)
            .map(|(env, write)| cx.sema.evaluate(write.key, env).text());
        let keys: Vec<Text> =
            keys.collect::<Option<_>>().ok_or("a column's name is not a string")?;
        let first = envs.first().ok_or("the loop never runs")?;
        let reads = each
            .writes
            .iter()
            .map(|write| cx.plan.reads_of(&cx.plan.column_in(write.value, first)).columns)
            .collect_vec();
        let is_fold =
            envs.len() > 1 && keys.iter().all_equal() && matches!(each.form, Form::For(_));
        let mut forwarded = Vec::new();
        for (at, (write, reads)) in each.writes.iter().zip(&reads).enumerate() {
            let is_pending = |read: &&Read| {
                let mut earlier = each.writes[..at].iter().zip(&keys);
                is_fold && read.name == keys[0]
                    || earlier.any(|(other, key)| {
                        *key == read.name
                            && !cx.sema.are_alternatives(other.call.expr, write.call.expr)
                    })
            };
            let pending = reads.iter().filter(is_pending).collect_vec();
            // Each further copy would multiply the size of the expression.
            let is_small = pending
                .iter()
                .counts_by(|read| &read.name)
                .values()
                .all(|count| *count <= if is_fold { 1 } else { 2 });
            require(
                is_small && pending.iter().all(|read| can_forward(cx, read, write)),
                "a step builds on a column that an earlier one wrote",
            )?;
            forwarded.extend(pending.iter().map(|read| read.site));
        }
        let skips = cx
            .tree
            .nodes_in(each.body(cx))
            .any(|it| matches!(it.stmt(), Some(Stmt::Continue(_) | Stmt::Break(_))));
        let is_direct = |write: &Write| {
            let around = cx.tree.parent(id(cx.tree.statement(id(write.key))));
            matches!(each.form, Form::Reduce { .. })
                || around.is_some_and(|it| it.id() == each.node.id())
        };
        Ok(Self {
            forwarded,
            is_fold,
            always_writes: is_known && !skips && each.writes.iter().any(is_direct),
            names: keys.iter().map(Text::column_name).collect(),
            is_in_place: reads
                .iter()
                .zip(&keys)
                .all(|(reads, key)| reads.iter().any(|read| read.name == *key)),
        })
    }
}

fn turn<'a>(cx: Context<'a>, each: &Loop<'a>, index: usize, item: Value) -> Env<'a> {
    let mut env = Env::within(each.node.range(), index);
    match each.form {
        Form::For(stmt) => env.assign(&stmt.target, item),
        Form::Reduce { step, item: name, .. } => env.pass(step, name, item),
    }
    each.writes.iter().for_each(|write| env.note_string(cx.sema.evaluate(write.key, &env)));
    env
}

/// Whether a read is written in the call itself, in a form that a Column can replace.
fn can_forward<'a>(
    cx: Context<'a>,
    &Read { site, is_whole, .. }: &Read<'a>,
    write: &Write<'a>,
) -> bool {
    let call = cx.tree.parent_expr(site).and_then(|it| cx.sema.function_call(it));
    let is_first_argument =
        call.is_some_and(|(_, it)| it.args.first().is_some_and(|it| id(it) == id(site)));
    is_whole
        && write.value.range().contains_range(site.range())
        && (cx.sema.kind(site) == Kind::Column
            || is_first_argument && cx.sema.kind(site) != Kind::Collection)
}
