//! What every repair of a Column shares: the name that Spark 3.5 made up for it, and the tests around it.

use itertools::Itertools;
use ruff_python_ast::{Expr, Operator};
use ruff_text_size::Ranged;

use crate::edit::{Attempt, Draft};
use crate::plan::{Column, Listing, Op};
use crate::python::{Origin, Value};
use crate::rules::{Context, Findings};
use crate::spark::{Kind, Work, column, func};
use crate::syntax::{Node, id};

pub const NAME_RISK: &str =
    "assumes that nothing relies on the name that Spark makes up for this column";

/// Proposes a rewrite of `expr` that changes its generated name, and keeps that name where it shows.
pub fn repair<'a>(
    cx: Context<'a>,
    out: &mut Findings<'a>,
    expr: &'a Expr,
    message: impl Into<String>,
    writer: impl Fn(&mut Draft<'a>) -> Attempt + 'a,
) {
    let at = cx.plan.spark_call(expr).map_or(expr.range(), |it| it.own_range());
    out.propose(at, message, move |fix| keeping_name(cx, fix, expr, &writer));
}

pub fn keeping_name<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    expr: &'a Expr,
    writer: impl FnOnce(&mut Draft<'a>) -> Attempt,
) -> Attempt {
    fix.translates();
    if is_name_hidden(cx, expr, 0) {
        return writer(fix);
    }
    let whole = whole(cx, expr);
    match shown_name(cx, whole).filter(|_| is_selected(cx, whole)) {
        Some(name) => {
            let alias = format!(".{}", fix.call(column::ALIAS, name)?);
            fix.follow(whole, &alias, writer)
        }
        None => {
            fix.risk(NAME_RISK);
            writer(fix)
        }
    }
}

/// The outermost Column that `expr` is part of.
pub fn whole<'a>(cx: Context<'a>, expr: &'a Expr) -> &'a Expr {
    cx.plan.outer_columns(expr).filter(|it| cx.sema.kind(it) == Kind::Column).last().unwrap_or(expr)
}

/// The step that takes `expr`, through any list or comprehension.
fn taker<'a>(cx: Context<'a>, expr: &'a Expr) -> Option<Work> {
    let outer = cx.plan.outer_columns(expr).last()?;
    match cx.tree.parent_expr(outer) {
        Some(list @ (Expr::ListComp(_) | Expr::Generator(_) | Expr::DictComp(_))) => {
            taker(cx, list)
        }
        _ => cx.plan.consumer(expr).map(|it| it.member.work),
    }
}

pub fn is_selected<'a>(cx: Context<'a>, whole: &'a Expr) -> bool {
    matches!(taker(cx, whole), Some(Work::Select | Work::Aggregate))
}

pub fn is_name_hidden<'a>(cx: Context<'a>, expr: &'a Expr, depth: usize) -> bool {
    let outer = cx.plan.outer_columns(expr).last().unwrap_or(expr);
    let is_returned =
        matches!(cx.tree.parent(id(outer)), Some(Node::Stmt(stmt)) if stmt.is_return_stmt());
    let is_hidden_by_callers = || {
        let calls = cx.sema.enclosing_function(id(outer)).and_then(|it| cx.sema.all_calls_of(it));
        calls.is_some_and(|all| {
            !all.is_empty() && all.iter().all(|it| is_name_hidden(cx, it, depth + 1))
        })
    };
    let lambda = cx.tree.parent_expr(outer).filter(|it| it.is_lambda_expr());
    lambda.is_some_and(|it| is_name_hidden(cx, it, depth))
        || cx.plan.is_name_hidden(expr)
        || taker(cx, expr) == Some(Work::Derive)
        || is_returned && depth < 2 && is_hidden_by_callers()
}

/// Python for the name that a selected Column has on Spark 3.5.
fn shown_name<'a>(cx: Context<'a>, whole: &'a Expr) -> Option<String> {
    let cast = cx.plan.call_to(column::CAST, whole);
    if let Some(key) =
        cast.and_then(|it| cx.plan.column_key(it.receiver)).filter(|it| lists_columns(cx, it))
    {
        return Some(cx.tree.quote(key).to_string());
    }
    let column = cx.plan.column(whole);
    // Casts, however many, keep the name of what they start from.
    let start =
        column.unwind().find(|it| !matches!(it.method(), Some(column::CAST | column::TRY_CAST)))?;
    let is_named = start.reference().is_some() || start.method() == Some(column::ALIAS);
    if is_named {
        return Some(cx.quoted(start.name()?.literal()?));
    }
    Some(cx.quoted(generated(cx, &column)?))
}

/// Whether a variable takes each name of a frame's columns in turn.
pub fn lists_columns<'a>(cx: Context<'a>, name: &'a Expr) -> bool {
    name.is_name_expr()
        && matches!(cx.sema.reaching(name)[..], [only] if matches!(only.origin, Origin::Item(list) if cx.plan.schema_listing(list).is_some_and(|(_, it)| it == Listing::Names)))
}

/// Only the forms that Spark prints as they were written.
fn generated(cx: Context, column: &Column) -> Option<String> {
    use func::*;
    let all = || column.args.iter().map(|it| generated(cx, it)).collect::<Option<Vec<_>>>();
    Some(match (&column.op, &column.args[..]) {
        (Op::Name(name) | Op::Bound(name, _), _) => {
            name.column_name().filter(|it| !it.needs_quoting())?.to_string()
        }
        (Op::Literal(Value::Int(number)), _) => number.to_string(),
        (Op::Literal(text), _) => text.as_str()?.to_string(),
        (Op::Method(column::CAST), [inner, target]) => {
            let target = target.literal()?.data_type();
            let target = Some(target).filter(|it| it.is_numeric() || it.is_temporal())?.to_string();
            format!("CAST({} AS {})", generated(cx, inner)?, target.to_uppercase())
        }
        // PySpark turns `2 * a` round.
        (
            Op::Binary(
                op @ (Operator::Add
                | Operator::Sub
                | Operator::Mult
                | Operator::Div
                | Operator::Mod),
            ),
            [left, _],
        ) if left.is_column() => {
            format!("({})", all()?.join(&format!(" {op} ")))
        }
        (
            Op::Func(
                called @ (TRIM | LOWER | UPPER | ABS | SIZE | YEAR | MONTH | HOUR | TO_DATE
                | TO_TIMESTAMP | DATEDIFF | DATE_FORMAT | ELEMENT_AT | SUM | AVG | MIN
                | MAX | COUNT),
            ),
            _,
        ) => {
            let callee =
                &cx.plan.origin(column).as_call_expr().filter(|_| column.site.is_whole)?.func;
            let name = cx.sema.function_named(callee)?.name;
            (name == called.name()).then(|| Some(format!("{name}({})", all()?.join(", "))))??
        }
        _ => return None,
    })
}

/// The tests of the `when`s around `expr`, each with whether it holds where `expr` is evaluated.
pub fn guards<'a>(cx: Context<'a>, expr: &'a Expr) -> Vec<(Column, bool)> {
    let mut known = Vec::new();
    for (inner, outer) in cx.plan.outer_columns(expr).tuple_windows() {
        let is_value = outer
            .as_call_expr()
            .and_then(|it| it.arguments.args.last())
            .is_some_and(|it| id(it) == id(inner));
        let column = cx.plan.column(outer);
        if let Some((mut branches, fallback)) = column.branches().filter(|_| is_value) {
            let own = branches.pop_if(|_| fallback.is_none());
            known.extend(
                own.iter().flat_map(|(test, _)| test.conjuncts()).map(|it| (it.clone(), true)),
            );
            known.extend(
                branches.iter().flat_map(|(test, _)| disjuncts(test)).map(|it| (it.clone(), false)),
            );
        }
    }
    known
}

fn disjuncts(test: &Column) -> Vec<&Column> {
    match test.op {
        Op::Binary(Operator::BitOr) => test.args.iter().flat_map(disjuncts).collect(),
        _ => vec![test],
    }
}

/// Whether a test only chooses rows or a branch, so that null does what false does.
pub fn only_chooses<'a>(cx: Context<'a>, test: &'a Expr) -> bool {
    match cx.tree.parent_expr(test) {
        Some(outer @ Expr::BinOp(it)) => {
            matches!(it.op, Operator::BitAnd | Operator::BitOr) && only_chooses(cx, outer)
        }
        Some(outer) => {
            let condition =
                cx.plan.spark_call(outer).and_then(|it| it.condition().or(it.argument("on")));
            condition
                .or_else(|| Some(cx.plan.branch(outer)?.0))
                .is_some_and(|it| id(it) == id(test))
        }
        None => false,
    }
}
