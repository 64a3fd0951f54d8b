//! The literals in conditions that want a name.

use ruff_python_ast::{CmpOp, Expr, Number, UnaryOp};
use ruff_text_size::Ranged;
use ruff_text_size::TextRange;

use crate::python::Value;
use crate::rules::Context;
use crate::source::words;
use crate::spark::{Kind, column, func};
use crate::syntax::{NodeId, id, number, same, string, unwind};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sort {
    Number,
    Date,
    Text,
    List,
}

/// What the condition asks of the column, given the literal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Above,
    Below,
    Equal,
    Unequal,
    From,
    To,
}

pub struct Use<'a> {
    /// The literal, or the arguments of an `isin` that takes its values one by one.
    pub range: TextRange,
    pub condition: &'a Expr,
    /// The words for what is compared.
    pub subject: Option<String>,
    pub sort: Sort,
    /// The values of a list.
    pub items: &'a [Expr],
    pub role: Role,
    /// The literal's value, spelled alike whatever its quotes and spacing.
    pub value: String,
    pub known: Value,
}

pub fn all<'a>(cx: Context<'a>) -> Vec<Use<'a>> {
    let is_explained = |it: &Use<'a>| {
        cx.tree.is_in_formatted_string(it.range.start())
            || is_padding(cx, it)
            || is_bounds_check(cx, it)
            || is_exploring(cx, it)
            || is_spelled_out(cx, it)
            || is_decoded(cx, it)
            || is_common_knowledge(it)
    };
    cx.sema
        .exprs_of(Kind::Column)
        .flat_map(|it| uses_in(cx, it))
        .filter(|it| !is_explained(it))
        .collect()
}

/// A year, the bounds of the globe or of a percentage, and a row's position need no name.
fn is_common_knowledge(literal: &Use) -> bool {
    let has = |wanted: &[&str]| {
        literal.subject.iter().flat_map(|it| it.split('_')).any(|word| wanted.contains(&word))
    };
    match literal.value.trim_start_matches('-').trim_end_matches(".0") {
        _ if matches!(literal.role, Role::Equal | Role::Unequal)
            && has(&["year", "rownum", "row", "rn", "rank", "count"]) =>
        {
            true
        }
        "90" | "180" => has(&["lat", "lon", "long", "lng", "latitude", "longitude", "angle"]),
        "100" => has(&["percent", "percentage", "pct"]),
        _ => false,
    }
}

/// `is_under_16 = age < 16` has named its number.
fn is_spelled_out<'a>(cx: Context<'a>, literal: &Use<'a>) -> bool {
    let variable = cx.naming.target_name(id(literal.condition));
    let column = cx.plan.consumer(literal.condition).and_then(|step| string(step.written()?.0));
    variable.into_iter().chain(column).any(|name| {
        literal.value.split(',').all(|value| {
            name.split('_').any(|it| it == value.trim_matches('"') || it == value.replace('-', ""))
        })
    })
}

/// In `when(sex == 1, "M").when(sex == 2, "F")`, each branch says what its code means.
fn is_decoded<'a>(cx: Context<'a>, literal: &Use<'a>) -> bool {
    let label = selected_by(cx, literal.condition).and_then(|it| string(unwrapped(cx, it)));
    let is_branch = |it: &&'a Expr| cx.plan.branch(it).is_some();
    let branches = cx
        .plan
        .outer_columns(literal.condition)
        .last()
        .map(|it| unwind(it).filter(is_branch).count());
    (literal.sort, literal.role) == (Sort::Number, Role::Equal)
        && label.is_some()
        && branches > Some(1)
}

/// `when(day < 10, concat("0", day))` pads; it is no business rule.
fn is_padding(cx: Context, literal: &Use) -> bool {
    let outer = cx.tree.parent_expr(literal.condition).filter(|_| literal.value == "10");
    outer.is_some_and(|it| cx.tree.exprs_in(it).any(|it| string(it) == Some("0")))
}

/// `when(size(parts) > 2, parts[2])` guards an index.
fn is_bounds_check<'a>(cx: Context<'a>, literal: &Use<'a>) -> bool {
    let measured =
        literal.condition.as_compare_expr().and_then(|it| cx.sema.function_call(&it.left));
    let array = measured.filter(|(it, _)| *it == func::SIZE).and_then(|(_, it)| it.args.first());
    array
        .zip(selected_by(cx, literal.condition))
        .is_some_and(|(array, result)| cx.plan.mentions_column(result, array))
}

/// A look at some rows is thrown away with its output. A script's numbers may still be rules.
fn is_exploring<'a>(cx: Context<'a>, literal: &Use<'a>) -> bool {
    (cx.tree.program.is_notebook || literal.sort == Sort::Text)
        && cx.plan.consumer(literal.condition).is_some_and(|it| {
            cx.tree.statement(id(it.expr)).is_expr_stmt() && cx.plan.is_only_inspected(it.expr)
        })
}

/// Whether the branch that a condition selects spells its value again: `when(size >= 5, "5+")`.
pub fn is_repeated_in_branch<'a>(cx: Context<'a>, literal: &Use<'a>) -> bool {
    let has_it = |it: &'a Expr| match string(it) {
        Some(text) => text == literal.value || words(text).any(|it| it == literal.value),
        None => spelled_number(it).as_ref() == Some(&literal.value),
    };
    let is_cap = matches!(literal.role, Role::From | Role::To);
    !is_cap && selected_by(cx, literal.condition).is_some_and(|it| cx.tree.exprs_in(it).any(has_it))
}

/// The branch of a `when` that a literal helps to select.
pub fn branch_of<'a>(cx: Context<'a>, literal: &Use<'a>) -> Option<NodeId> {
    let branch =
        cx.plan.outer_columns(literal.condition).find(|it| cx.plan.branch(it).is_some())?;
    Some(id(branch))
}

fn uses_in<'a>(cx: Context<'a>, condition: &'a Expr) -> Vec<Use<'a>> {
    let found = |column: &'a Expr, range, (sort, value), role| Use {
        range,
        condition,
        sort,
        items: &[],
        role,
        subject: cx.naming.measure_of(column),
        value,
        known: Value::None,
    };
    let single = |column: &'a Expr, operand: &'a Expr, role| {
        let literal = unwrapped(cx, operand);
        Some(Use {
            known: cx.sema.value(literal),
            ..found(column, literal.range(), classify(literal)?, role)
        })
    };
    if let Expr::Compare(comparison) = condition {
        let ([op], [right]) = (&*comparison.ops, &*comparison.comparators) else {
            return Vec::new();
        };
        let (role, mirrored) = match op {
            CmpOp::Gt | CmpOp::GtE => (Role::Above, Role::Below),
            CmpOp::Lt | CmpOp::LtE => (Role::Below, Role::Above),
            CmpOp::Eq => (Role::Equal, Role::Equal),
            _ => (Role::Unequal, Role::Unequal),
        };
        // `when(age > 90, 90)` caps a value, and both numbers must change together.
        if let Some(result) =
            capped_at(cx, condition, right).filter(|_| matches!(role, Role::Above | Role::Below))
        {
            let role = if role == Role::Above { Role::To } else { Role::From };
            return [right, result]
                .into_iter()
                .filter_map(|it| single(&comparison.left, it, role))
                .collect();
        }
        return Vec::from_iter(
            single(&comparison.left, right, role)
                .or_else(|| single(right, &comparison.left, mirrored)),
        );
    }
    let Some(call) = cx.plan.spark_call(condition) else { return Vec::new() };
    let is_negated = matches!(cx.tree.parent_expr(condition), Some(Expr::UnaryOp(it)) if it.op == UnaryOp::Invert);
    match (call.method, &call.arguments.args[..]) {
        (column::BETWEEN, [from, to]) => [(from, Role::From), (to, Role::To)]
            .into_iter()
            .filter_map(|(it, role)| single(call.receiver, it, role))
            .collect(),
        (column::ISIN, arguments) => {
            let (values, range) = match arguments {
                [only @ Expr::List(list)] => (&list.elts[..], only.range()),
                [only @ Expr::Set(set)] => (&set.elts[..], only.range()),
                values => (values, call.arguments.inner_range()),
            };
            let spelled = values.iter().map(|it| {
                string(it)
                    .map(|text| format!("\"{}\"", text.escape_default()))
                    .or_else(|| spelled_number(it))
            });
            let list = spelled
                .collect::<Option<Vec<_>>>()
                .filter(|it| it.len() >= cx.option("min-list-length"));
            let role = if is_negated { Role::Unequal } else { Role::Equal };
            Vec::from_iter(list.map(|it| Use {
                items: values,
                known: Value::List(values.iter().map(|it| cx.sema.value(it)).collect()),
                ..found(call.receiver, range, (Sort::List, it.join(",")), role)
            }))
        }
        _ => Vec::new(),
    }
}

/// The result of the `when` that `condition` is all of, if it is `limit` again.
fn capped_at<'a>(cx: Context<'a>, condition: &'a Expr, limit: &'a Expr) -> Option<&'a Expr> {
    let result = selected_by(cx, condition)?;
    (same(unwrapped(cx, result), unwrapped(cx, limit))).then_some(result)
}

pub fn selected_by<'a>(cx: Context<'a>, condition: &'a Expr) -> Option<&'a Expr> {
    let (test, value) = cx.plan.branch(cx.tree.parent_expr(condition)?)?;
    (id(test) == id(condition)).then_some(value)
}

/// The literal in `F.lit(literal)` or `F.to_date(F.lit(literal))`.
pub fn unwrapped<'a>(cx: Context<'a>, operand: &'a Expr) -> &'a Expr {
    match cx.sema.function_call(operand).map(|(function, it)| (function, &it.args[..])) {
        Some((func::LIT, [literal])) => literal,
        Some((func::TO_DATE | func::TO_TIMESTAMP, [inner, ..])) if inner.is_call_expr() => {
            unwrapped(cx, inner)
        }
        _ => operand,
    }
}

fn classify(literal: &Expr) -> Option<(Sort, String)> {
    let Some(text) =
        literal.as_string_literal_expr().filter(|it| !it.value.is_implicit_concatenated())
    else {
        let is_plain = match number(literal)? {
            Number::Int(int) => matches!(int.as_u8(), Some(0 | 1)),
            Number::Float(float) => *float == 0.0 || *float == 1.0,
            Number::Complex { .. } => true,
        };
        return spelled_number(literal).filter(|_| !is_plain).map(|value| (Sort::Number, value));
    };
    let text = text.value.to_str();
    let shape: String =
        text.chars().take(10).map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    // `"Y"` and `"true"` are as clear as any name for them.
    let is_telling = text.chars().filter(|c| c.is_alphabetic()).count() > 1
        && !["yes", "no", "true", "false", "null", "none", "nan"]
            .contains(&text.to_lowercase().as_str());
    match shape.as_str() {
        "0000-00-00" | "0000/00/00" => Some((Sort::Date, text.to_string())),
        _ => is_telling.then(|| (Sort::Text, text.to_string())),
    }
}

/// A number in one spelling, however it was written. A float keeps its point, since its type differs.
fn spelled_number(literal: &Expr) -> Option<String> {
    let sign = if literal.is_unary_op_expr() { "-" } else { "" };
    match number(literal)? {
        Number::Int(int) => Some(format!("{sign}{int}")),
        Number::Float(float) if float.fract() == 0.0 => Some(format!("{sign}{float}.0")),
        Number::Float(float) => Some(format!("{sign}{float}")),
        Number::Complex { .. } => None,
    }
}
