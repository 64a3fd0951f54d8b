use std::cell::LazyCell;

use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_python_ast::helpers::is_dotted_name;

use crate::edit::{Attempt, Draft};
use crate::plan::SparkCall;
use crate::rules::{Context, Findings};
use crate::spark::{ColumnName, Kind, Work, column, frame, func};
use crate::syntax::{id, same};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for chain in cx.plan.chains().iter().filter(|it| is_dotted_name(it.root)) {
        let earlier =
            LazyCell::new(|| chain.steps.iter().map(|step| cx.plan.step(*step)).collect_vec());
        // The program may need the error that only a bound column raises.
        let is_guarded = LazyCell::new(|| cx.sema.catches_missing_column(id(chain.root)));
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
                let Some(name) = bound_name(cx, column, chain.root) else { continue };
                let is_direct =
                    cx.plan.consumer(column).is_some_and(|it| id(it.expr) == id(step.expr));
                if is_direct
                    && (index == 0
                        || earlier[..index].iter().all(|before| {
                            before.passes(&(&name).into(), &cx.sema.value(chain.root))
                        }))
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

fn bound_name<'a>(cx: Context<'a>, column: &'a Expr, root: &Expr) -> Option<ColumnName> {
    let frame = match column {
        Expr::Attribute(it) => &it.value,
        Expr::Subscript(it) if it.slice.is_string_literal_expr() => &it.value,
        _ => return None,
    };
    let is_column = same(frame, root) && cx.plan.is_surely_column(column);
    cx.plan.column_name(column).filter(|name| is_column && !name.needs_quoting())
}

/// In a grouping, Spark 4 names an unaliased cast differently if its column is bound.
fn names_a_key<'a>(cx: Context<'a>, column: &'a Expr, step: &SparkCall) -> bool {
    matches!(step.member.work, Work::Group | Work::Aggregate)
        && cx
            .plan
            .next_call(column)
            .is_some_and(|it| matches!(it.method, column::CAST | column::TRY_CAST))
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
