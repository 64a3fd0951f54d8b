use std::cell::LazyCell;

use itertools::Itertools;
use ruff_python_ast::helpers::is_dotted_name;
use ruff_python_ast::{Expr, ExprContext, NodeKind};
use ruff_text_size::Ranged;
use rustc_hash::FxHashSet;

use crate::edit::{Attempt, Draft};
use crate::plan::SparkCall;
use crate::rules::{Context, Findings};
use crate::spark::{ColumnName, Kind, Work, frame, func};
use crate::syntax::{id, same};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let attached = LazyCell::new(|| {
        let attributes = cx
            .tree
            .nodes_of(NodeKind::ExprAttribute)
            .filter_map(|it| it.expr()?.as_attribute_expr());
        let stored = attributes
            .filter(|it| it.ctx == ExprContext::Store && cx.sema.kind(&it.value) != Kind::Instance);
        stored.map(|it| it.attr.as_str()).collect()
    });
    for chain in cx.plan.chains().iter().filter(|it| is_dotted_name(it.root)) {
        let earlier =
            LazyCell::new(|| chain.steps.iter().map(|step| cx.plan.step(*step)).collect_vec());
        // A missing attribute and a missing column raise different errors.
        let is_guarded = LazyCell::new(|| {
            cx.tree.ancestors(id(chain.root)).any(|it| it.stmt().is_some_and(|it| it.is_try_stmt()))
                && cx.sema.guarded_range(id(chain.root)).is_some()
        });
        for (index, step) in
            chain.steps.iter().enumerate().filter(|(_, it)| it.method.resolves_names())
        {
            let arguments = step
                .arguments
                .args
                .iter()
                .chain(step.arguments.keywords.iter().map(|it| &it.value));
            for column in arguments
                .flat_map(|it| cx.tree.exprs_in(it))
                .filter(|it| cx.sema.kind(it) == Kind::Column)
            {
                let Some(name) = bound_name(cx, column, chain.root, &attached) else { continue };
                let is_direct =
                    cx.plan.consumer(column).is_some_and(|it| id(it.expr) == id(step.expr));
                if is_direct
                    && (index == 0
                        || earlier[..index].iter().all(|before| before.passes(&(&name).into())))
                    && !names_a_key(cx, column, step)
                    && !*is_guarded
                {
                    let message = format!(
                        "`{}` ties the column to one variable for no reason; name it instead",
                        cx.tree.quote(column)
                    );
                    out.propose(column, message, move |fix| unbind(cx, fix, column, &name, step));
                }
            }
        }
    }
}

fn bound_name<'a>(
    cx: Context<'a>,
    column: &'a Expr,
    root: &Expr,
    attached: &LazyCell<FxHashSet<&'a str>, impl FnOnce() -> FxHashSet<&'a str>>,
) -> Option<ColumnName> {
    let frame = match column {
        Expr::Attribute(it) => &it.value,
        Expr::Subscript(it) if it.slice.is_string_literal_expr() => &it.value,
        _ => return None,
    };
    let name = cx.plan.column_name(column).filter(|it| same(frame, root) && !it.needs_quoting())?;
    // An attribute may be private, NFKC-normalised, or one that the program attached.
    let is_odd = || {
        let name = name.as_str();
        column.as_attribute_expr().is_some_and(|part| {
            part.attr.range().len().to_usize() != name.len() || !name.is_ascii()
        }) || name.starts_with('_') && !name.starts_with("_c")
            || attached.contains(name)
    };
    (column.is_subscript_expr() || !is_odd()).then_some(name)
}

/// Spark 4 names an unaliased cast differently when it is a grouping key and its column is bound.
fn names_a_key<'a>(cx: Context<'a>, column: &'a Expr, step: &SparkCall) -> bool {
    step.member.work == Work::Group
        && cx.plan.outer_column(column).is_some_and(|it| cx.sema.kind(it) == Kind::Column)
        && !cx.plan.is_name_hidden(column)
}

fn unbind<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    column: &'a Expr,
    name: &ColumnName,
    step: &SparkCall,
) -> Attempt {
    let literal = column
        .as_subscript_expr()
        .map_or_else(|| cx.quoted(name), |it| cx.tree.quote(&*it.slice).to_string());
    let is_whole = step.arguments.args.iter().any(|it| id(it) == id(column));
    let takes_names = matches!(step.method, frame::SELECT | frame::GROUP_BY | frame::ORDER_BY);
    let text = if is_whole && takes_names {
        literal
    } else {
        format!("{}({literal})", fix.function(func::COL, column)?)
    };
    fix.replace(column, text);
    Ok(())
}
