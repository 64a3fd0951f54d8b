//! Whether the writes of a loop can share one projection.
//!
//! The loop is run on paper: over its real items where the source shows them, and otherwise over two
//! unknown ones. Each write is then checked against those before it.

use itertools::Itertools;
use ruff_python_ast::helpers::map_callable;
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

use super::parts::{Form, Loop, Write};
use super::repeats::own_columns_are_apart;
use crate::edit::{Attempt, require};
use crate::plan::{Column, Read, Reads};
use crate::python::{Env, Text, Unknown, Value};
use crate::rules::Context;
use crate::spark::{ColumnName, Kind};
use crate::syntax::{MethodCall, Node, id};

/// Each write is checked against every earlier one.
const MAX_WRITES: usize = 2000;
/// Spark 4 overflows its stack on an expression a few hundred operations deep.
const MAX_FOLDED_DEPTH: usize = 100;

#[derive(Default)]
pub struct Proof<'a> {
    pub assumptions: Vec<String>,
    /// Reads of a column that the same iteration wrote, which must take the pending value instead.
    pub forwarded: Vec<&'a Expr>,
    /// Every iteration rewrites one column, so the loop can build one expression.
    pub is_fold: bool,
    /// At least one write runs.
    pub always_writes: bool,
    /// The names written, if they are all known.
    pub names: Option<Vec<ColumnName>>,
    /// Every write replaces the column that it reads.
    pub is_in_place: bool,
}

pub struct Step<'a> {
    iteration: usize,
    write: usize,
    pub key: Text,
    pub value: Column,
    pub reads: Reads<'a>,
}

impl Step<'_> {
    pub fn reads_itself(&self) -> bool {
        self.reads.columns.iter().any(|read| read.name == self.key)
    }
}

pub fn prove<'a>(cx: Context<'a>, each: &Loop<'a>) -> Attempt<Proof<'a>> {
    let known = cx.sema.value(each.iterable).into_items();
    let is_known = known.is_some();
    let items = known.unwrap_or_else(|| vec![Unknown::Item(0).into(), Unknown::Item(1).into()]);
    require(items.len() * each.writes.len() <= MAX_WRITES, "it writes too many columns to check")?;
    let envs = items
        .into_iter()
        .enumerate()
        .map(|(index, item)| iteration(cx, each, index, item))
        .collect_vec();
    let mut steps = Vec::new();
    for ((iteration, env), (write, it)) in
        envs.iter().enumerate().cartesian_product(each.writes.iter().enumerate())
    {
        let key = cx.sema.evaluate(it.key, env).text().ok_or("a column's name is not a string")?;
        let value = cx.plan.column_in(it.value, env);
        steps.push(Step { iteration, write, key, reads: cx.plan.reads_of(&value), value });
    }
    require(!steps.is_empty(), "the loop never runs")?;
    if let Some(function) = steps.iter().find_map(|step| step.reads.barrier) {
        return Err(format!(
            "`{}` gives other values when it shares a projection",
            function.name()
        )
        .into());
    }
    require(
        steps.iter().flat_map(|it| &it.reads.windows).all_equal(),
        "merging different windows changes the order of rows",
    )?;

    let skips = cx
        .tree
        .nodes_in(each.body(cx))
        .any(|it| matches!(it.stmt(), Some(Stmt::Continue(_) | Stmt::Break(_))));
    let is_direct = |write: &Write| {
        matches!(each.form, Form::Reduce { .. })
            || cx
                .tree
                .parent(id(cx.tree.statement(id(write.key))))
                .is_some_and(|it| it.id() == each.node.id())
    };
    let mut proof = Proof {
        always_writes: is_known && !skips && each.writes.iter().any(is_direct),
        names: steps.iter().map(|step| step.key.column_name()).collect(),
        is_in_place: steps.iter().all(Step::reads_itself),
        is_fold: envs.len() > 1 && steps.iter().map(|step| &step.key).all_equal(),
        ..Proof::default()
    };
    if proof.is_fold {
        fold(cx, each, &steps, &mut proof)?;
        let depth: usize = steps.iter().map(|step| step.value.depth()).sum();
        require(depth <= MAX_FOLDED_DEPTH, "one expression would be too deep for Spark")?;
        proof.assumptions.extend((!is_known).then(|| {
            "assumes that the loop is short: Spark fails on an expression hundreds deep".into()
        }));
    } else {
        let are_apart = !is_known && own_columns_are_apart(cx, each, &envs[0], &steps);
        independence(cx, each, &envs, &steps, are_apart, &mut proof)?;
    }
    let first_step = usize::from(!proof.is_fold);
    for part in steps
        .iter()
        .skip(first_step)
        .flat_map(|step| &step.reads.opaque)
        .unique_by(|it| id(**it))
        .take(2)
    {
        let name = cx.tree.quote(map_callable(part)).flattened();
        proof
            .assumptions
            .push(format!("assumes that `{name}` reads no column that the loop writes"));
    }
    surroundings(cx, each, &mut proof)?;
    Ok(proof)
}

fn iteration<'a>(cx: Context<'a>, each: &Loop<'a>, index: usize, item: Value) -> Env<'a> {
    let mut env = Env::within(each.node.range(), index);
    match each.form {
        Form::For(stmt) => env.assign(&stmt.target, item),
        Form::Reduce { step, item: name, .. } => env.pass(step, name, item),
    }
    each.writes.iter().for_each(|write| env.note_string(cx.sema.evaluate(write.key, &env)));
    env
}

fn independence<'a>(
    cx: Context<'a>,
    each: &Loop<'a>,
    envs: &[Env<'a>],
    steps: &[Step<'a>],
    are_apart: bool,
    proof: &mut Proof<'a>,
) -> Attempt<()> {
    const DEPENDS: &str = "a step reads a column that an earlier one wrote";
    let follows_write = |at: &&Expr| {
        each.writes.iter().any(|it| {
            it.call.expr.end() < at.start() && !cx.sema.are_alternatives(it.call.expr, at)
        })
    };
    require(
        !each.lookups.iter().any(follows_write),
        "the body looks at the frame while the loop changes it",
    )?;
    let (mut may_repeat, mut may_read) = (false, false);
    let mut forwards = Vec::new();
    for (index, later) in steps.iter().enumerate() {
        let here = each.writes[later.write].call.expr;
        let lookups = each
            .lookups
            .iter()
            .filter_map(|site| {
                Some(Read {
                    name: cx.sema.evaluate(site, &envs[later.iteration]).text()?,
                    site,
                    is_whole: false,
                })
            })
            .collect_vec();
        for earlier in &steps[..index] {
            let there = each.writes[earlier.write].call.expr;
            let is_same_turn = earlier.iteration == later.iteration;
            if is_same_turn && cx.sema.are_alternatives(there, here) {
                continue;
            }
            let is_own = |name: &Text| are_apart && !is_same_turn && *name == later.key;
            if earlier.key != later.key && !is_own(&later.key) && earlier.key.may_equal(&later.key)
            {
                require(proof.names.is_none(), "two of the names differ only by case")?;
                may_repeat = true;
            }
            let looked_up = lookups.iter().filter(|_| !is_same_turn);
            for read @ Read { name, site, .. } in later.reads.columns.iter().chain(looked_up) {
                if is_own(name) || !name.may_read(&earlier.key) {
                    continue;
                }
                if is_same_turn && *name == earlier.key {
                    // Spark gives a literal a narrower type than a column of it.
                    let is_plain = !earlier.reads.columns.is_empty()
                        && earlier.reads.windows.is_empty()
                        && later.reads.windows.is_empty();
                    let is_once =
                        later.reads.columns.iter().filter(|other| other.name == *name).count() <= 2;
                    require(
                        is_plain
                            && is_once
                            && cx.sema.shares_block(cx.tree.statement(id(there)), here)
                            && can_forward(cx, read, here),
                        DEPENDS,
                    )?;
                    proof.forwarded.push(site);
                    forwards.push((id(*site), later.iteration));
                    continue;
                }
                require(
                    *name != earlier.key
                        && (name.literal().is_none() || earlier.key.literal().is_none()),
                    DEPENDS,
                )?;
                *(if *name == later.key { &mut may_repeat } else { &mut may_read }) = true;
            }
        }
    }
    // The code is the same in every iteration, so a read is forwarded in all or in none.
    require(
        forwards.iter().unique().counts_by(|(site, _)| site).values().all(|it| *it == envs.len()),
        DEPENDS,
    )?;
    let list = cx.tree.quote(each.iterable).flattened();
    let list = if list.len() > 40 { "the list".to_string() } else { format!("`{list}`") };
    if may_repeat {
        proof
            .assumptions
            .push(format!("assumes that {list} gives no column name twice, in any letter case"));
    }
    if may_read {
        proof
            .assumptions
            .push("assumes that no step reads a column that an earlier one wrote".to_string());
    }
    Ok(())
}

fn fold<'a>(
    cx: Context<'a>,
    each: &Loop<'a>,
    steps: &[Step<'a>],
    proof: &mut Proof<'a>,
) -> Attempt<()> {
    const DEPENDS: &str = "each iteration builds on the column that the last one wrote";
    require(each.lookups.is_empty() && matches!(each.form, Form::For(_)), DEPENDS)?;
    let is_fixed = |key: &'a Expr| {
        cx.sema.value(key).is_known()
            || cx.tree.exprs_in(key).all(|part| {
                !matches!(part, Expr::Subscript(_) | Expr::Attribute(_) | Expr::Call(_))
            })
    };
    let is_plain = !steps[0].key.known_parts("").contains(['.', '`']);
    require(is_plain && each.writes.iter().all(|it| is_fixed(it.key)), DEPENDS)?;
    for step in steps {
        let (own, others): (Vec<_>, Vec<_>) =
            step.reads.columns.iter().partition(|read| read.name == step.key);
        // Reading it twice would double the expression with every iteration.
        let [read] = own[..] else { return Err(DEPENDS.into()) };
        require(
            step.reads.windows.is_empty()
                && can_forward(cx, read, each.writes[step.write].call.expr),
            DEPENDS,
        )?;
        proof.forwarded.push(read.site);
        if others.iter().any(|other| other.name.may_read(&step.key)) {
            proof.assumptions.push(
                "assumes that the other columns that it reads are not the one that it writes"
                    .into(),
            );
        }
    }
    let has_column = || {
        let names = each
            .first_value(cx)
            .and_then(|frame| cx.plan.schema(frame).names())
            .unwrap_or_default();
        let namesakes = names.iter().map(Text::from).filter(|name| name.may_equal(&steps[0].key));
        namesakes.eq([steps[0].key.clone()])
    };
    if !proof.always_writes && !has_column() {
        proof
            .assumptions
            .push("assumes that the column exists even when the loop writes nothing".into());
    }
    Ok(())
}

/// Whether a read is written in the call itself, in a form that a Column can replace.
fn can_forward<'a>(
    cx: Context<'a>,
    &Read { site, is_whole, .. }: &Read<'a>,
    call: &'a Expr,
) -> bool {
    let is_bound = cx.sema.kind(site) == Kind::Column && !site.is_call_expr();
    // In one chain, `df[name]` is the column as it was before the statement.
    let is_first_call = MethodCall::of(call).is_some_and(|it| !it.receiver.is_call_expr());
    let is_list = cx.sema.kind(site) == Kind::Collection
        || cx.tree.parent_expr(site).is_some_and(Expr::is_starred_expr);
    let is_in_call =
        MethodCall::of(call).is_some_and(|it| it.arguments.range().contains_range(site.range()));
    let takes_column = cx.sema.kind(site) == Kind::Column
        || cx
            .tree
            .parent_expr(site)
            .and_then(|it| cx.sema.function_call(it))
            .is_some_and(|(_, it)| it.args.first().is_some_and(|it| id(it) == id(site)));
    let is_named = cx.plan.outer_columns(site).any(|it| cx.plan.is_struct(it));
    // Spark allows no UDF or window in a lambda, and the pending value may hold one.
    let mut around = cx.tree.ancestors(id(site)).take_while(|it| it.id() != id(call));
    let is_in_lambda = around.any(|it| it.expr().is_some_and(Expr::is_lambda_expr));
    is_in_call
        && !is_in_lambda
        && !is_named
        && takes_column
        && is_whole
        && !is_list
        && (!is_bound || is_first_call)
}

/// What could see the frame while it is half updated.
fn surroundings<'a>(cx: Context<'a>, each: &Loop<'a>, proof: &mut Proof<'a>) -> Attempt<()> {
    let Form::For(_) = each.form else { return Ok(()) };
    let Some(symbol) = cx.sema.scopes.symbol(each.frame) else {
        let frame = cx.tree.quote(each.frame);
        proof
            .assumptions
            .push(format!("assumes that nothing reads or reacts to `{frame}` until the loop ends"));
        return Ok(());
    };
    let scope = cx.sema.scopes.scope_of(each.node.id());
    require(!cx.sema.is_in_class_body(each.node.id()), "the loop is in a class body")?;
    require(!cx.sema.is_inspected(scope), "the code looks its variables up by name")?;
    let is_pure = cx
        .tree
        .exprs_in(each.node.stmt().unwrap_or(cx.tree.statement(each.node.id())))
        .all(|it| cx.sema.is_pure_call(it) && !it.is_yield_expr());

    if symbol.scope != scope || cx.sema.is_captured(symbol) && !is_pure {
        proof.assumptions.push(format!(
            "assumes that no other function reads `{}` until the loop ends",
            symbol.name
        ));
    }
    if let Some(guarded) = cx.sema.guarded_range(each.node.id()) {
        let is_retried = cx.sema.loop_around(each.node.id()).is_some();
        let mut statements = cx.tree.nodes_in(each.body(cx)).filter_map(Node::stmt);
        let only_writes = statements.all(|it| {
            it.is_if_stmt()
                || each.writes.iter().any(|write| cx.tree.contains(id(it), id(write.key)))
        });
        if !is_pure || !only_writes || is_retried || cx.sema.is_read_outside(symbol, guarded) {
            proof
                .assumptions
                .push("assumes that no step raises an error that is then caught".to_string());
        }
    }
    Ok(())
}
