//! A constant is named after its column, the literal's role, and the purpose if one is in view.

use itertools::Itertools;
use ruff_python_ast::CmpOp;
use ruff_text_size::Ranged;

use super::uses::{Role, Sort, Use, selected_by, unwrapped};
use crate::naming::wording::{is_adjective, measure, noun, plain, plural, snake};
use crate::python::Value;
use crate::rules::Context;
use crate::spark::{Kind, column, frame};
use crate::syntax::{Node, id, name_of, string};

const MAX_LENGTH: usize = 36;

/// What else the module tests a constant's column against.
#[derive(Clone, Copy, PartialEq)]
pub enum Rivals {
    None,
    /// Only the other end of one range, of which this is the `From` or the `To`.
    OtherEnd(Role),
    Several,
}

/// The name that the code states for the constant of `group`.
pub fn stated<'a>(cx: Context<'a>, group: &[&Use<'a>], rivals: Rivals) -> Option<String> {
    let (first, column) = (group[0], measure(group[0].subject.as_ref()?)?);
    let is_alone = rivals != Rivals::Several;
    let purpose = group.iter().map(|it| purpose(cx, it, &column)).all_equal_value().ok().flatten();
    let is_code = group.iter().all(|it| matches!(it.role, Role::Equal | Role::Unequal));
    let own = match rivals {
        Rivals::OtherEnd(role) => spelled(first.sort, Some(role), &column),
        _ => by_role(cx, group, &column),
    };
    let name = match (first.sort, purpose) {
        (Sort::Text, _) => format!("{column}_{}", plain(&snake(&first.value))?),
        (Sort::List, None)
            if group.iter().all(|it| it.role == Role::Unequal && is_filtered(cx, it)) =>
        {
            format!("excluded_{}", countable(&column)?)
        }
        (Sort::List, purpose) => format!("{}_{}", purpose?, countable(&column)?),
        // The column cannot say what the code in `gender == 2` stands for.
        (_, purpose) if is_code => {
            format!("{column}_{}", purpose.filter(|_| label(cx, first).is_some())?)
        }
        // A year stands for an event, and a half is a definition. The code names neither.
        (_, None) if own.ends_with("threshold") && is_year_or_half(&first.value) => return None,
        _ if matches!(rivals, Rivals::OtherEnd(_)) => own,
        (_, Some(purpose)) if !is_alone || purpose.len() + own.len() < 28 => {
            format!("{purpose}_{own}")
        }
        _ if is_alone => own,
        _ => return None,
    };
    (name.len() <= MAX_LENGTH && name.split('_').all_unique()).then(|| name.to_uppercase())
}

fn is_year_or_half(value: &str) -> bool {
    value == "0.5" || value.parse().is_ok_and(|year: u32| (1950..2050).contains(&year))
}

/// A name for a person to improve on.
pub fn suggested(cx: Context, group: &[&Use]) -> String {
    let column = group[0]
        .subject
        .as_deref()
        .filter(|it| it.len() < 28 && it.starts_with(char::is_alphabetic));
    let column = column.unwrap_or("value");
    let name = match group[0].sort {
        Sort::List => format!("{column}_values"),
        _ if matches!(group[0].role, Role::Equal | Role::Unequal) => format!("{column}_value"),
        _ => by_role(cx, group, column),
    };
    name.to_uppercase()
}

/// `specialties`, for a column whose last word has a plural.
fn countable(column: &str) -> Option<String> {
    let is_noun = plain(column).is_some()
        && !column.ends_with("ed")
        && !column.ends_with("ing")
        && column.matches('_').count() < 2;
    is_noun.then(|| if column.ends_with("status") { format!("{column}es") } else { plural(column) })
}

/// The column with what the literal is to it.
fn by_role(cx: Context, group: &[&Use], column: &str) -> String {
    // In `filter(age >= 18)`, the literal is the least value that stays.
    let is_limit = |it: &&Use| {
        let is_inclusive = it
            .condition
            .as_compare_expr()
            .is_none_or(|it| matches!(it.ops[0], CmpOp::GtE | CmpOp::LtE));
        let mut around = cx.tree.ancestors(id(it.condition)).map_while(Node::expr);
        matches!(it.role, Role::From | Role::To)
            || is_inclusive && is_filtered(cx, it) && !around.any(|it| it.is_unary_op_expr())
    };
    let role = group
        .iter()
        .map(|it| it.role)
        .all_equal_value()
        .ok()
        .filter(|_| group.iter().all(is_limit));
    spelled(group[0].sort, role, column)
}

/// `limit` is the literal's role, if it is the last value that is allowed.
fn spelled(sort: Sort, limit: Option<Role>, column: &str) -> String {
    let is_extreme = column.split('_').any(|word| matches!(word, "min" | "max"));
    match (sort, limit) {
        (Sort::Date, Some(Role::From)) => format!("{column}_start"),
        (Sort::Date, Some(Role::To)) => format!("{column}_end"),
        (Sort::Date, _) => format!("{column}_cutoff"),
        (_, Some(Role::From | Role::Above)) if !is_extreme => format!("min_{column}"),
        (_, Some(Role::To | Role::Below)) if !is_extreme => format!("max_{column}"),

        _ => format!("{column}_threshold"),
    }
}

fn is_filtered(cx: Context, literal: &Use) -> bool {
    let mut around = cx.tree.ancestors(id(literal.condition)).map_while(Node::expr);
    let call = around.find(|it| it.is_call_expr());
    call.and_then(|it| cx.plan.spark_call(it)).is_some_and(|it| it.method == frame::FILTER)
}

/// The word that the condition, and nothing else, selects in a `when`.
fn label<'a>(cx: Context<'a>, literal: &Use<'a>) -> Option<String> {
    let value = selected_by(cx, literal.condition).filter(|_| literal.role != Role::Unequal)?;
    plain(&snake(string(unwrapped(cx, value))?)).filter(|it| it.len() > 2)
}

/// What the condition is for, in a word or two that its column lacks: the label that it selects, or
/// else the flag, the condition or the rows that it alone defines.
fn purpose<'a>(cx: Context<'a>, literal: &Use<'a>, column: &str) -> Option<String> {
    let flag = || {
        // The condition is the flag, or selects its true value.
        let whole = cx.plan.outer_columns(literal.condition).last().unwrap_or(literal.condition);
        let is_yes =
            |it| matches!(cx.sema.value(unwrapped(cx, it)), Value::Bool(true) | Value::Int(1));
        let is_flag = selected_by(cx, literal.condition).map_or_else(
            || {
                cx.plan
                    .outer_columns(literal.condition)
                    .all(|it| matches!(cx.plan.method(it), Some(column::ALIAS | column::CAST)))
            },
            is_yes,
        );
        let step = cx.plan.consumer(literal.condition);
        let name = match step.filter(|it| it.method != frame::FILTER) {
            Some(step) => step
                .written()
                .and_then(|(name, _)| string(name))
                .map(String::from)
                .or_else(|| cx.naming.column_label(whole))?,
            None if cx.sema.kind(cx.tree.statement(id(whole)).as_assign_stmt()?.value.as_ref())
                == Kind::Column =>
            {
                cx.naming.target_name(id(whole))?.into()
            }
            None => return None,
        };
        let is_bare = |word: &&str| {
            !matches!(*word, "is" | "has" | "flag" | "cond" | "condition" | "filter" | "ind")
        };
        plain(&snake(&name).split('_').filter(is_bare).join("_")).filter(|_| is_flag)
    };
    let rows = || {
        let step = cx.plan.call_to(frame::FILTER, cx.tree.parent_expr(literal.condition)?)?;
        let chain = cx.plan.chain_ending_in(step);
        let is_only = cx
            .plan
            .lineage(cx.plan.chain_end(step.expr))
            .take_while(|it| it.expr.start() == chain.root.start())
            .filter(|it| it.method == frame::FILTER)
            .count()
            == 1;
        let target = cx.naming.target_name(id(step.expr)).filter(|_| is_only)?;
        let source = name_of(chain.root).map(snake).unwrap_or_default();
        let own =
            snake(target).split('_').filter(|word| !source.split('_').contains(word)).join("_");
        noun(&own).or(plain(&own).filter(|it| is_adjective(it)))
    };
    let words = label(cx, literal)
        .or_else(|| flag().or_else(rows).filter(|_| literal.role != Role::Unequal))?;
    let is_new = |word: &&str| !column.split('_').any(|own| own == *word || plural(own) == *word);
    Some(words.split('_').filter(is_new).join("_"))
        .filter(|it| !it.is_empty() && it.matches('_').count() < 3)
}
