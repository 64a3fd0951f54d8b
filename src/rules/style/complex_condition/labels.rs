//! What stands for each clause of a condition.

use itertools::Itertools;
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

use super::naming;
use crate::edit::{Attempt, Draft, Sharing, require};
use crate::rules::Context;
use crate::syntax::{id, same, shape};

/// How many statements back a named clause is looked for.
const NEARBY: usize = 20;

pub enum Label<'a> {
    New(String),
    /// A variable above already holds the clause.
    Known(&'a str),
    /// No words say more than `grade == 3` or a boolean column does.
    Itself,
}

impl Label<'_> {
    pub fn name(&self) -> Option<&str> {
        match self {
            Label::New(name) => Some(name),
            Label::Known(name) => Some(name),
            Label::Itself => None,
        }
    }
}

pub fn of<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    clauses: &[&'a Expr],
) -> Attempt<Vec<Label<'a>>> {
    let (scope, (block, _)) =
        (cx.sema.scopes.scope_of(id(clauses[0])), cx.tree.block(cx.tree.statement(id(clauses[0]))));
    let meaning = |clause: &Expr| Sharing::meaning((block[0].start(), shape(clause)));
    let candidates = clauses.iter().map(|it| naming::names(cx, it)).collect_vec();
    // The next pass finds the name in place, and reuses it.
    let is_named_already = |(clause, names): (&&Expr, &Vec<String>)| {
        names.iter().any(|name| fix.is_claimed_for(name, scope, meaning(clause)))
    };
    require(
        !clauses.iter().zip(&candidates).any(is_named_already),
        "it shares a clause with an earlier condition, whose fix comes first",
    )?;
    // A name that fits two clauses tells neither apart.
    let is_own = |name: &&String| {
        candidates.iter().filter(|it| it.contains(name)).count() == 1
            && fix.is_free(name, scope, Sharing::default())
    };
    // A boolean column has a name already, but too many of them still hide the logic.
    let is_flag = |clause: &'a Expr| {
        cx.plan.column_name(clause).is_some() && !cx.tree.quote(clause).is_multiline()
    };
    let limit: usize = cx.option("max-clauses");
    let flags = clauses.iter().filter(|it| is_flag(it)).count();
    let flags_stay = flags < clauses.len() && flags <= limit;
    let label = |(clause, names): (&&'a Expr, &Vec<String>)| {
        let is_code = names.is_empty()
            && !cx.tree.quote(clause).is_multiline()
            && clause.as_compare_expr().is_some_and(|it| it.comparators[0].is_literal_expr());
        named_above(cx, clause)
            .map(Label::Known)
            .or((flags_stay && is_flag(clause)).then_some(Label::Itself))
            .or_else(|| names.iter().find(is_own).cloned().map(Label::New))
            .or(is_code.then_some(Label::Itself))
    };
    let labels: Option<Vec<_>> = clauses.iter().zip(&candidates).map(label).collect();
    let is_mostly_named = |labels: &Vec<Label>| {
        let unnamed = labels.iter().filter(|it| it.name().is_none()).count();
        unnamed < labels.len() && unnamed <= limit.min(1 + usize::from(flags_stay) * flags)
    };
    let mut labels =
        labels.filter(is_mostly_named).ok_or("no meaningful name can be derived for a clause")?;
    for (clause, label) in clauses.iter().zip(&mut labels) {
        if let Label::New(name) = label {
            *name = fix.claim(name, scope, meaning(clause));
        }
    }
    Ok(labels)
}

/// The variable that a nearby statement of the same block gives to a clause that reads none itself.
fn named_above<'a>(cx: Context<'a>, clause: &'a Expr) -> Option<&'a str> {
    let callees = cx.tree.exprs_in(clause).filter(|it| cx.sema.function_call(it).is_some()).count();
    let is_closed = cx.tree.exprs_in(clause).filter(|it| it.is_name_expr()).count() == callees;
    if !is_closed || !cx.plan.is_repeatable(clause) {
        return None;
    }
    let (block, at) = cx.tree.block(cx.tree.statement(id(clause)));
    let cell = cx.tree.program.cell_at(clause.start()).range;
    // Any other statement may delete the variable, or bind it out of sight.
    let is_plain =
        |it: &&Stmt| cell.contains(it.start()) && (it.is_assign_stmt() || it.is_expr_stmt());
    let above = block[..at].iter().rev().take(NEARBY).take_while(is_plain);
    let is_same =
        |value: &'a Expr| same(value, clause) && cx.plan.column(value) == cx.plan.column(clause);
    let assign = above.filter_map(Stmt::as_assign_stmt).find(|it| is_same(&it.value))?;
    let symbol = cx.sema.scopes.symbol(&assign.targets[0])?;
    (cx.edit.keeps_its_value(symbol) && !symbol.name.starts_with('_')).then_some(symbol.name)
}
