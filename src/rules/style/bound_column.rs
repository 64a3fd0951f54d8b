use std::cell::LazyCell;

use ruff_python_ast::{Expr, ExprContext, NodeKind};
use rustc_hash::FxHashSet;

use crate::edit::{Attempt, Edit, Fix};
use crate::rules::Context;
use crate::semantic::SparkCall;
use crate::spark::{Ty, Work, same_column};
use crate::syntax::id;

pub fn check(cx: &Context) {
    let attached = LazyCell::new(|| {
        let attributes =
            cx.nodes_of(NodeKind::ExprAttribute).filter_map(|it| it.expr()?.as_attribute_expr());
        let stored = attributes
            .filter(|it| it.ctx == ExprContext::Store && cx.ty(&it.value) != Ty::Instance);
        stored.map(|it| it.attr.as_str()).collect()
    });
    for chain in cx.chains().iter().filter(|it| ruff_python_ast::helpers::is_dotted_name(it.root)) {
        let root = cx.source(chain.root);
        // A missing attribute and a missing column raise different errors.
        let is_guarded = LazyCell::new(|| {
            cx.ancestors(id(chain.root)).any(|it| it.stmt().is_some_and(|it| it.is_try_stmt()))
                && cx.guarded_range(id(chain.root)).is_some()
        });
        for (index, step) in
            chain.steps.iter().enumerate().filter(|(_, it)| it.member.resolves_names())
        {
            let arguments = step
                .arguments
                .args
                .iter()
                .chain(step.arguments.keywords.iter().map(|it| &it.value));
            for column in
                arguments.flat_map(|it| cx.exprs_in(it)).filter(|it| cx.ty(it) == Ty::Column)
            {
                let Some(name) = bound_name(cx, column, root, &attached) else { continue };
                let is_direct = cx.consumer(column).is_some_and(|it| id(it.expr) == id(step.expr));
                if is_direct
                    && chain.steps[..index].iter().all(|it| keeps(cx, it, &name))
                    && !names_a_key(cx, column, step)
                    && !*is_guarded
                {
                    let message = format!(
                        "`{}` ties the column to one variable for no reason; name it instead",
                        cx.source(column)
                    );
                    cx.propose(column, message, fix(cx, column, &name, step));
                }
            }
        }
    }
}

fn bound_name<'a>(
    cx: &Context<'a>,
    column: &'a Expr,
    root: &str,
    attached: &LazyCell<FxHashSet<&'a str>, impl FnOnce() -> FxHashSet<&'a str>>,
) -> Option<String> {
    let frame = match column {
        Expr::Attribute(it) => &it.value,
        Expr::Subscript(it) if it.slice.is_string_literal_expr() => &it.value,
        _ => return None,
    };
    let name = cx
        .column_name(column)
        .filter(|it| cx.source(&**frame) == root && !it.contains(['.', '*', '`']))?;
    // An attribute may be private, NFKC-normalised, or one that the program attached.
    let is_odd = || {
        !cx.source(column).is_ascii()
            || name.starts_with('_') && !name.starts_with("_c")
            || attached.contains(name.as_str())
    };
    (column.is_subscript_expr() || !is_odd()).then_some(name)
}

/// Whether the column `name` is the same one after `step`.
fn keeps<'a>(cx: &Context<'a>, step: &SparkCall<'a>, name: &str) -> bool {
    let differs = |expr: &'a Expr| cx.string_value(expr).is_some_and(|it| !same_column(&it, name));
    let plain = |item: &'a Expr| cx.named_column(item).filter(|it| !it.contains(['.', '*']));
    match (step.member.work, step.member.name) {
        (_, "checkpoint" | "localCheckpoint" | "withWatermark") => false,
        (work, name) if work.keeps_columns() || name == "groupBy" => true,
        (_, "withColumn") => step.argument("colName").is_some_and(differs),
        (_, "withColumns") => {
            matches!(&step.arguments.args[..], [Expr::Dict(it)] if it.iter().all(|it| it.key.as_ref().is_some_and(differs)))
        }
        (_, "withColumnRenamed" | "drop") => {
            step.arguments.keywords.is_empty() && step.arguments.args.iter().all(differs)
        }
        (_, "select") => {
            let names =
                cx.items_of(*step).and_then(|it| it.iter().map(plain).collect::<Option<Vec<_>>>());
            names.is_some_and(|it| it.iter().filter(|it| same_column(it, name)).eq([name]))
        }
        _ => false,
    }
}

/// Spark 4 names an unaliased cast differently when it is a grouping key and its column is bound.
fn names_a_key<'a>(cx: &Context<'a>, column: &'a Expr, step: &SparkCall) -> bool {
    step.member.work == Work::Group
        && cx.outer_column(column).is_some_and(|it| cx.ty(it) == Ty::Column)
        && !cx.is_name_hidden(column)
}

fn fix<'a>(cx: &Context<'a>, column: &'a Expr, name: &str, step: &SparkCall) -> Attempt {
    let literal = column
        .as_subscript_expr()
        .map_or_else(|| cx.style().quoted(name), |it| cx.source(&*it.slice).to_string());
    let is_whole = step.arguments.args.iter().any(|it| id(it) == id(column));
    if is_whole && matches!(step.member.name, "select" | "groupBy" | "orderBy") {
        return Ok(Edit::replace(column, literal).into());
    }
    let (col, import) = cx.function("col", column)?;
    Ok(Fix::from(Edit::replace(column, format!("{col}({literal})"))).with(import))
}
