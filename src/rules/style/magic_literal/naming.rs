//! A constant is named after the column and the literal's role.

use std::sync::LazyLock;

use itertools::Itertools;
use ruff_python_ast::{CmpOp, Expr};

use super::uses::{Role, Sort, Use, selected_by, unwrapped};
use crate::naming::wording::{is_flag, object_of, plural, snake, telling};
use crate::rules::Context;
use crate::source::{Vocabulary, vocabulary};
use crate::spark::{Kind, column, frame};
use crate::syntax::{Node, id, string};

/// Names for the constant of `group`, best first. `rivals` would have the same plain name.
pub fn candidates<'u, 'a>(
    cx: Context<'a>,
    group: &[&'u Use<'a>],
    rivals: &[&Vec<&'u Use<'a>>],
) -> Vec<String> {
    let first = group[0];
    let Some(column) = &first.subject else { return Vec::new() };
    let role = group.iter().map(|it| it.role).all_equal_value().ok();
    if first.sort == Sort::Text {
        return Vec::from_iter(of_text(first, column, rivals));
    }
    let plain = by_role(cx, group, column, rivals.len() == 1);
    let is_equality = first.role.family() == Role::Equal;
    let unqualified = match role {
        Some(Role::Unequal) if is_filtered(cx, first) => format!("excluded_{plain}"),
        _ => plain.clone(),
    };
    // The column cannot say what the code in `gender == 2` stands for, nor what `n > 5` is about.
    let is_code = match first.sort {
        Sort::List => false,
        _ => is_equality && !column.ends_with("_length") || column.ends_with("_id"),
    };
    let unqualified = match first.value.as_str() {
        "1900-01-01" | "9999-12-31" if is_code => Some(format!("{column}_placeholder")),
        _ => Some(unqualified).filter(|_| !is_code && !is_opaque(first) && !is_faint(column)),
    };
    let mut names = Vec::new();
    let contexts = |literal: &'u Use<'a>| literal.contexts.get_or_init(|| contexts(cx, literal));
    let [label, purposes @ ..] = contexts(first).clone();
    // A word from the context names a constant only if it is true of all its uses and of no rival's.
    let qualified = |(index, word): (usize, Option<String>)| {
        word.as_ref()?;
        let is_shared = group.iter().all(|it| contexts(it)[index] == word);
        let is_own = rivals.len() < 50
            && rivals.iter().filter(|it| contexts(it[0])[index] == word).count() == 1;
        // The `s` of `accounts_s` means nothing at the top of the file.
        let word = word.filter(|it| is_shared && is_own && it.split('_').all(|it| it.len() > 1))?;
        let rest = plain
            .split('_')
            .filter(|part| !word.split('_').any(|it| it == *part || it == plural(part)))
            .join("_");
        let name = format!("{word}_{rest}");
        (!rest.is_empty()
            && (!is_faint(column) && !is_opaque(first) || rest == plain)
            && word != *column
            && name.len() <= if is_faint(column) { 30 } else { 40 })
        .then_some(name)
    };
    // A label gives a code's meaning only if the code alone selects it.
    let label = label.filter(|_| !is_code || selected_by(cx, first.condition).is_some());
    let labelled = qualified((0, label));
    if rivals.len() == 1 {
        names.extend(labelled.clone());
        // `AGE_THRESHOLD` could be any line that the module draws; the flag or variable that it sets
        // says which.
        let written = cx.plan.consumer(first.condition).and_then(|it| string(it.written()?.0));
        let flag = purposes[0].clone().filter(|_| written.is_some_and(is_flag) && !is_code);
        names.extend(qualified((1, flag)).filter(|it| it.len() <= 30));
        let variable = purposes[1].clone().filter(|_| names_a_condition(cx, first) && !is_code);
        names.extend(qualified((2, variable)).filter(|it| it.len() <= 36 && it.ends_with(&plain)));
        // So does a helper's name, for a column that its caller chooses.
        let is_helper = cx.plan.column_key(first.column).unwrap_or(first.column).is_name_expr();
        let helper = purposes[2].clone().filter(|_| is_helper && !is_code && !column.contains('_'));
        names.extend(qualified((3, helper)));
        names.extend(unqualified);
    }
    if let ([a, b], Some(role @ (Role::Above | Role::Below))) = (rivals, role)
        && a.iter().all(|it| b.iter().all(|other| it.role != other.role))
        && is_range(a[0], b[0])
        && !is_faint(column)
    {
        let ends = if first.sort == Sort::Date {
            ["start", "end"]
        } else {
            ["lower_bound", "upper_bound"]
        };
        names.push(format!("{column}_{}", ends[usize::from(role == Role::Below)]));
    }
    names.extend(labelled);
    // No purpose explains `n` or `rn`.
    names
        .extend((1..).zip(purposes).filter(|_| !is_code && column.len() > 2).filter_map(qualified));
    // `F.col("VALUE_LENGTH") == VALUE_LENGTH` says nothing.
    let columns = cx.tree.exprs_in(first.condition).filter_map(string).map(snake).collect_vec();
    names.iter().filter(|it| !columns.contains(it)).map(|name| name.to_uppercase()).collect()
}

fn of_text(first: &Use, column: &str, rivals: &[&Vec<&Use>]) -> Option<String> {
    // `"A+"` and `"A-"` must not be told apart by luck.
    let is_clear =
        rivals.iter().filter(|it| snake(&it[0].value) == snake(&first.value)).count() == 1;
    let value = snake(&first.value);
    let name = if value.starts_with(column) { value } else { format!("{column}_{value}") };
    // A name that repeats a code explains it no better.
    let is_clear = is_clear
        && first.value.matches(char::is_numeric).count() < 4
        && name.split('_').all_unique();
    is_clear.then(|| name.to_uppercase())
}

/// The column with what the literal is to it. `is_only` if the column has no other such literal.
fn by_role(cx: Context, group: &[&Use], column: &str, is_only: bool) -> String {
    let first = group[0];
    // In `filter(age >= 18)`, the literal is the least value that stays.
    let is_limit = |it: &&Use| {
        let is_inclusive = it
            .condition
            .as_compare_expr()
            .is_some_and(|it| matches!(it.ops[0], CmpOp::GtE | CmpOp::LtE));
        let mut around = cx.tree.ancestors(id(it.condition)).map_while(Node::expr);
        is_inclusive && is_filtered(cx, it) && !around.any(|it| it.is_unary_op_expr())
    };
    let is_extreme = column.starts_with("min_") || column.starts_with("max_");
    let is_kept_at_limit = is_only
        && group.iter().map(|it| it.role).all_equal()
        && !is_extreme
        && group.iter().all(is_limit);
    match (first.sort, first.role) {
        (Sort::List, _) if column.contains("value") => plural(column),
        (Sort::List, _) => format!("{column}_values"),
        (Sort::Date, Role::From) => format!("{column}_start"),
        (Sort::Date, Role::To) => format!("{column}_end"),
        (Sort::Date, Role::Above | Role::Below) => format!("{column}_cutoff"),
        (_, Role::From | Role::To) if is_extreme => {
            format!("{column}_{}_bound", if first.role == Role::From { "lower" } else { "upper" })
        }
        (_, Role::From) => format!("min_{column}"),
        (_, Role::To) => format!("max_{column}"),
        (_, Role::Above) if is_kept_at_limit => format!("min_{column}"),
        (_, Role::Below) if is_kept_at_limit => format!("max_{column}"),
        (_, Role::Above | Role::Below) => format!("{column}_threshold"),
        (_, Role::Equal | Role::Unequal) => column.to_string(),
    }
}

/// Words that do not say what is measured.
static FAINT: Vocabulary = LazyLock::new(|| {
    vocabulary(
        "idx index value val count cnt type prev curr previous current days_between months_between \
        date description rank name",
    )
});

fn is_faint(column: &str) -> bool {
    column.len() < 3 || FAINT.contains(column.trim_end_matches("_length").trim_end_matches("_raw"))
}

/// The column cannot say which of its IDs a list picks.
fn is_opaque(list: &Use) -> bool {
    list.subject.as_ref().is_some_and(|it| it.ends_with("_id"))
        && list.items.iter().any(Expr::is_number_literal_expr)
}

/// Whether two thresholds enclose values, the one that they must exceed being the smaller.
fn is_range(a: &Use, b: &Use) -> bool {
    let (low, high) = if a.role == Role::Above { (a, b) } else { (b, a) };
    match (low.value.parse::<f64>(), high.value.parse::<f64>()) {
        (Ok(low), Ok(high)) => low < high,
        _ => a.sort == Sort::Date && low.value < high.value,
    }
}

fn is_filtered(cx: Context, literal: &Use) -> bool {
    let mut calls = cx
        .tree
        .ancestors(id(literal.condition))
        .map_while(Node::expr)
        .filter(|it| it.is_call_expr());
    calls.next().and_then(|it| cx.plan.spark_call(it)).is_some_and(|it| it.method == frame::FILTER)
}

/// A frame's name says what its rows are, but a Column's says what its condition is for.
fn names_a_condition(cx: Context, literal: &Use) -> bool {
    let statement = cx.tree.statement(id(literal.condition));
    statement.as_assign_stmt().is_some_and(|it| cx.sema.kind(&it.value) == Kind::Column)
}

/// What a condition is for: the label that it selects, the column that it makes, the variable that
/// it is assigned to, and the function that it is in.
fn contexts<'a>(cx: Context<'a>, literal: &Use<'a>) -> [Option<String>; 4] {
    let node = id(literal.condition);
    let (mut label, mut made) = (None, None);
    let mut is_negated = literal.role == Role::Unequal;
    for outer in cx.tree.ancestors(node).map_while(Node::expr) {
        is_negated |= outer.is_unary_op_expr();
        let Expr::Call(call) = outer else { continue };
        let holds = |index: usize| {
            call.arguments.args.get(index).is_some_and(|it| cx.tree.contains(id(it), node))
        };
        let text = |index: usize| {
            let value = call.arguments.args.get(index)?;
            string(unwrapped(cx, value))
                .filter(|it| it.starts_with(char::is_alphabetic) && !it.contains(['<', '>', '+']))
                .and_then(telling)
        };
        match cx.plan.method(outer) {
            _ if cx.plan.branch(outer).is_some() && holds(0) && !is_negated => {
                label = label.or(text(1).filter(|it| it.len() > 2 && it != "yes"))
            }
            Some(frame::WITH_COLUMN) if holds(1) => made = made.or(text(0)),
            Some(column::ALIAS) => made = made.or(text(0)),
            _ => {}
        }
    }
    let bare = |name: String| {
        let endings = ["_flag", "_logic", "_condition", "_cond", "_filter", "_criteria"];
        let name = name.trim_start_matches("is_");
        endings.iter().find_map(|it| name.strip_suffix(it)).unwrap_or(name).to_string()
    };
    let is_faint = literal.subject.as_deref().is_some_and(is_faint);
    let function = cx
        .sema
        .enclosing_function(node)
        .and_then(|it| object_of(&it.name))
        .filter(|_| !is_faint || literal.sort == Sort::List);
    let variable = cx
        .naming
        .target_name(node)
        .filter(|_| names_a_condition(cx, literal) || !is_faint && !is_opaque(literal));
    [label, made.map(bare), variable.and_then(telling).map(bare), function]
}
