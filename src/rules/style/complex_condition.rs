use itertools::Itertools;
use ruff_python_ast::{CmpOp, Expr, Operator, OperatorPrecedence as Binds, UnaryOp};
use ruff_text_size::{Ranged, TextRange};

use crate::edit::{Attempt, Edit, Fix, require};
use crate::rewrite::needed_binding;
use crate::rewrite::wording::{snake, telling};
use crate::rules::Context;
use crate::spark::Ty;
use crate::syntax::id;

/// A wall of names is no better than a wall of clauses.
const MAX_NAMED: usize = 8;

pub fn check(cx: &Context) {
    let limit: usize = cx.option("max-clauses");
    let is_logical = |it: &&Expr| matches!(it, Expr::BinOp(_) | Expr::UnaryOp(_));
    for condition in cx.exprs_of(Ty::Column).filter(is_logical) {
        let Some(outer @ Expr::Call(call)) = cx.parent_expr(condition) else { continue };
        let name = cx
            .spark_call(outer)
            .map(|it| it.member.name)
            .or(cx.function_call(outer).map(|(it, _)| it.name));
        let is_condition = matches!(name, Some("filter" | "when"))
            && call
                .arguments
                .find_argument_value("condition", 0)
                .is_some_and(|it| id(it) == id(condition));
        let clauses = if is_condition { clauses(condition) } else { continue };
        if clauses.len() > limit {
            let message = format!("a condition with {} clauses; give each a name", clauses.len());
            cx.propose(condition, message, fix(cx, condition, &call.arguments, &clauses));
        }
    }
}

fn operands(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::BinOp(it) if matches!(it.op, Operator::BitAnd | Operator::BitOr) => {
            vec![&it.left, &it.right]
        }
        Expr::UnaryOp(it) if it.op == UnaryOp::Invert => vec![&it.operand],
        _ => Vec::new(),
    }
}

/// The clauses that have no name yet.
fn clauses(expr: &Expr) -> Vec<&Expr> {
    match &operands(expr)[..] {
        [] if expr.is_name_expr() => Vec::new(),
        [] => vec![expr],
        operands => operands.iter().flat_map(|it| clauses(it)).collect(),
    }
}

fn fix<'a>(
    cx: &Context<'a>,
    condition: &'a Expr,
    arguments: &ruff_python_ast::Arguments,
    clauses: &[&'a Expr],
) -> Attempt {
    let distinct = clauses.iter().copied().unique_by(|it| cx.source(it)).collect_vec();
    require(
        distinct.len() <= MAX_NAMED,
        "it has too many clauses for a name each; build them from a list or group them",
    )?;
    require(cx.is_pure(condition), "a clause calls code that may have an effect")?;
    let line = cx.line_to_hoist_above(condition)?;
    let scope = cx.scopes.scope_of(id(condition));
    let candidates = distinct.iter().map(|it| names(cx, it)).collect_vec();
    // A name that fits two clauses tells neither apart.
    let is_own = |name: &&String| {
        candidates.iter().filter(|it| it.contains(name)).count() == 1 && cx.is_free(name, scope)
    };
    let chosen: Vec<_> = candidates
        .iter()
        .map(|it| it.iter().find(is_own))
        .collect::<Option<_>>()
        .ok_or("no meaningful name can be derived for a clause")?;

    let range = if arguments.len() == 1 && arguments.keywords.is_empty() {
        arguments.inner_range()
    } else {
        cx.outer_range(condition)
    };
    let (mut definitions, mut from) = (String::new(), range.start());
    for (index, clause) in clauses.iter().enumerate() {
        let next = clauses.get(index + 1).map_or(range.end(), |it| it.start());
        let trailing = cx.trailing_comment(clause.end()).filter(|it| it.end() <= next);
        definitions += &cx.loose_comments(TextRange::new(from, clause.start()), &[]);
        from = trailing.map_or(clause.end(), |it| it.end());
        let comment = trailing.map_or("", |it| cx.source(it));
        match distinct.iter().position(|it| id(*it) == id(*clause)) {
            Some(at) => {
                definitions += &format!("{} = ({})  {comment}\n", chosen[at], cx.source(clause))
            }
            None => definitions.extend(trailing.map(|_| format!("{comment}\n"))),
        }
    }
    definitions += &cx.loose_comments(TextRange::new(from, range.end()), &[]);
    let name_of = |clause: &Expr| {
        distinct
            .iter()
            .position(|it| cx.source(it) == cx.source(clause))
            .map(|at| chosen[at].as_str())
    };
    let edits = [
        cx.assign_above(line, &definitions),
        Edit::replace(range, spelled(cx, condition, &name_of)),
    ];
    Ok(chosen.iter().map(|it| cx.claim(it, scope)).fold(Fix::new(edits), Fix::with))
}

/// The operator tree over the clauses' names. `&` inside `|` keeps parentheses for the reader.
fn spelled<'n>(cx: &Context, expr: &Expr, name_of: &dyn Fn(&Expr) -> Option<&'n str>) -> String {
    let operand = |child: &Expr| {
        let is_mixed = child.is_bin_op_expr() && Binds::from_expr(child) != Binds::from_expr(expr);
        let is_bare = operands(child).is_empty()
            || !is_mixed && Binds::from_expr(child) >= needed_binding(expr, child);
        if is_bare {
            spelled(cx, child, name_of)
        } else {
            format!("({})", spelled(cx, child, name_of))
        }
    };
    match (expr, &operands(expr)[..]) {
        (Expr::BinOp(it), [left, right]) => {
            format!("{} {} {}", operand(left), it.op, operand(right))
        }
        (_, [only]) => format!("~{}", operand(only)),
        _ => name_of(expr).unwrap_or(cx.source(expr)).to_string(),
    }
}

/// Names for a clause, from its column and its test, best first.
fn names<'a>(cx: &Context<'a>, clause: &'a Expr) -> Vec<String> {
    let word = |expr: &'a Expr| {
        let value = cx.literal_in(expr).unwrap_or(expr);
        let text =
            cx.string_value(value).filter(|it| !it.contains(['\\', '[', '|', '+', '<', '>']));
        text.map(|it| if it.is_empty() { "empty".to_string() } else { snake(&it) })
            .filter(|it| it.starts_with(char::is_alphabetic) && it.len() < 24)
    };
    let flag = |column: &str| {
        if column.starts_with("is_") || column.starts_with("has_") {
            column.to_string()
        } else {
            format!("is_{column}")
        }
    };
    if let Some(column) = cx.column_name(clause).and(cx.measure_of(clause)) {
        return vec![flag(&column), format!("{column}_is_set")];
    }
    if let Some(call) = cx.spark_call(clause) {
        let Some(column) = cx.measure_of(call.receiver) else { return Vec::new() };
        let value = call.arguments.args.first().and_then(word);
        let with_value = |verb: &str, fallback: &str| {
            value
                .iter()
                .map(|it| format!("{column}_{verb}_{it}"))
                .chain([format!("{column}_{fallback}")])
                .collect()
        };
        return match call.member.name {
            "isNotNull" => vec![format!("has_{column}"), format!("{column}_is_present")],
            "isNull" => vec![format!("lacks_{column}"), format!("{column}_is_missing")],
            "isin" => vec![format!("{column}_is_listed")],
            "between" => vec![format!("{column}_in_range")],
            "eqNullSafe" => with_value("is", "matches"),
            "contains" => with_value("contains", "contains_text"),
            "startswith" => with_value("starts_with", "has_prefix"),
            "endswith" => with_value("ends_with", "has_suffix"),
            "like" | "ilike" | "rlike" => with_value("matches", "matches_pattern"),
            _ => Vec::new(),
        };
    }
    let Some(comparison) = clause.as_compare_expr().filter(|it| it.ops.len() == 1) else {
        let test = cx.function_call(clause).filter(|(it, _)| matches!(it.name, "isnan" | "isnull"));
        return Vec::from_iter(
            test.zip(cx.main_column(clause))
                .map(|((it, _), column)| format!("{column}_is_{}", &it.name[2..])),
        );
    };
    let (Some(column), right) = (cx.measure_of(&comparison.left), &comparison.comparators[0])
    else {
        return Vec::new();
    };
    let other = (cx.ty(right) == Ty::Column && cx.literal_in(right).is_none())
        .then(|| cx.measure_of(right))
        .flatten();
    let is_date =
        cx.string_value(cx.literal_in(right).unwrap_or(right)).is_some() || column.contains("date");
    let bound =
        other.clone().unwrap_or_else(|| if is_date { "cutoff" } else { "threshold" }.to_string());
    match (comparison.ops[0], cx.source(right), word(right)) {
        (CmpOp::Eq, "True", _) => vec![flag(&column), format!("{column}_is_true")],
        (CmpOp::Eq, "False", _) => vec![format!("{column}_is_false")],
        (CmpOp::Eq, "0", _) => vec![format!("{column}_is_zero")],
        (CmpOp::Eq, "1", _) => vec![format!("{column}_is_one")],
        (CmpOp::NotEq, "0", _) => vec![format!("{column}_is_nonzero")],
        (CmpOp::Gt, "0", _) => vec![format!("{column}_is_positive")],
        (CmpOp::Lt, "0", _) => vec![format!("{column}_is_negative")],
        (op @ (CmpOp::Eq | CmpOp::NotEq), _, Some(value)) => {
            let verb = if op == CmpOp::Eq { "is" } else { "is_not" };
            let alone = telling(&value).filter(|it| {
                it.len() > 3
                    && !matches!(&**it, "empty" | "true" | "false" | "null" | "none" | "unknown")
            });
            alone
                .map(|it| format!("{verb}_{it}"))
                .into_iter()
                .chain([format!("{column}_{verb}_{value}")])
                .collect()
        }
        (CmpOp::Eq, ..)
            if other.as_ref().is_some_and(|it| shared_ending(it, &column).is_some()) =>
        {
            Vec::from_iter(
                other.and_then(|it| shared_ending(&it, &column)).map(|it| format!("same_{it}")),
            )
        }
        (CmpOp::Eq, ..) => vec![
            other
                .filter(|it| *it != column)
                .map_or(format!("{column}_matches"), |it| format!("{column}_matches_{it}")),
        ],
        (CmpOp::NotEq, ..) => vec![format!("{column}_differs")],
        (CmpOp::Gt, ..) => {
            vec![format!("{column}_{}_{bound}", if is_date { "after" } else { "above" })]
        }
        (CmpOp::Lt, ..) => {
            vec![format!("{column}_{}_{bound}", if is_date { "before" } else { "below" })]
        }
        (CmpOp::GtE, ..) => vec![format!("{column}_reaches_{bound}")],
        (CmpOp::LtE, ..) => vec![format!("{column}_within_{bound}")],
        _ => Vec::new(),
    }
}

/// `first_name` of `a_first_name` and `b_first_name`.
fn shared_ending(a: &str, b: &str) -> Option<String> {
    let shared = a
        .rsplit('_')
        .zip(b.rsplit('_'))
        .take_while(|(a, b)| a == b)
        .map(|(it, _)| it)
        .collect_vec();
    let is_most = shared.len() + 1 >= a.split('_').count().max(b.split('_').count());
    (is_most && !shared.is_empty()).then(|| shared.iter().rev().join("_"))
}
