//! What stands for each clause of a condition.

use itertools::Itertools;
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextSize};
use rustc_hash::FxHashSet;

use super::naming;
use crate::edit::{Attempt, require};
use crate::rules::Context;
use crate::syntax::id;

/// How many statements back a named clause is looked for.
const NEARBY: usize = 20;

/// The clauses that this pass gives a name, by the start of the block that they are in.
pub type Named<'a> = FxHashSet<(TextSize, &'a str)>;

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
    cx: &Context<'a>,
    clauses: &[&'a Expr],
    named: &mut Named<'a>,
) -> Attempt<Vec<Label<'a>>> {
    let (scope, (block, _)) =
        (cx.scopes.scope_of(id(clauses[0])), cx.block(cx.statement(id(clauses[0]))));
    let key = |clause: &Expr| (block[0].start(), cx.source(clause));
    // The next pass finds the name in place, and reuses it.
    require(
        !clauses.iter().any(|it| named.contains(&key(it))),
        "it shares a clause with an earlier condition, whose fix comes first",
    )?;
    let candidates = clauses.iter().map(|it| naming::names(cx, it)).collect_vec();
    // A name that fits two clauses tells neither apart.
    let is_own = |name: &&String| {
        candidates.iter().filter(|it| it.contains(name)).count() == 1 && cx.is_free(name, scope)
    };
    // A boolean column has a name already, but too many of them still hide the logic.
    let is_flag =
        |clause: &'a Expr| cx.column_name(clause).is_some() && !cx.source(clause).contains('\n');
    let limit: usize = cx.option("max-clauses");
    let flags = clauses.iter().filter(|it| is_flag(it)).count();
    let flags_stay = flags < clauses.len() && flags <= limit;
    let label = |(clause, names): (&&'a Expr, &Vec<String>)| {
        let is_code = names.is_empty()
            && !cx.source(clause).contains('\n')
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
    let labels =
        labels.filter(is_mostly_named).ok_or("no meaningful name can be derived for a clause")?;
    let new = clauses.iter().zip(&labels).filter(|(_, it)| matches!(it, Label::New(_)));
    named.extend(new.map(|(it, _)| key(it)));
    Ok(labels)
}

/// The variable that a nearby statement of the same block gives to a clause that reads none itself.
fn named_above<'a>(cx: &Context<'a>, clause: &'a Expr) -> Option<&'a str> {
    let callees = cx.exprs_in(clause).filter(|it| cx.function_call(it).is_some()).count();
    let is_closed = cx.exprs_in(clause).filter(|it| it.is_name_expr()).count() == callees;
    if !is_closed || !cx.is_repeatable(clause) {
        return None;
    }
    let (block, at) = cx.block(cx.statement(id(clause)));
    let cell = cx.program.cell_at(clause.start()).range;
    // Any other statement may delete the variable, or bind it out of sight.
    let is_plain =
        |it: &&Stmt| cell.contains(it.start()) && (it.is_assign_stmt() || it.is_expr_stmt());
    let above = block[..at].iter().rev().take(NEARBY).take_while(is_plain);
    let calls = |expr: &'a Expr| cx.exprs_in(expr).map(|it| cx.called_name(it));
    let is_same =
        |value: &'a Expr| cx.source(value) == cx.source(clause) && calls(value).eq(calls(clause));
    let assign = above.filter_map(Stmt::as_assign_stmt).find(|it| is_same(&it.value))?;
    let symbol = cx.scopes.symbol(&assign.targets[0])?;
    (cx.keeps_its_value(symbol) && !symbol.name.starts_with('_')).then_some(symbol.name)
}
