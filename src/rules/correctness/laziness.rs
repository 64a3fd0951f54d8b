//! `discarded-result` and `try-around-cast`: code that expects a transformation to act at once.

use ruff_python_ast::{ExceptHandler, Stmt};
use ruff_text_size::Ranged;

use crate::edit::{Edit, Fix};
use crate::rules::Context;
use crate::semantic::SparkCall;
use crate::spark::{Ty, Work, since};
use crate::syntax::{Node, id};

pub fn discarded(cx: &Context) {
    for chain in cx.chains() {
        let Some(Node::Stmt(stmt @ Stmt::Expr(_))) = cx.parent(id(chain.whole)) else { continue };
        let is_lazy =
            cx.ty(chain.whole) == Ty::DataFrame && chain.steps.iter().all(|it| it.member.is_pure);
        let cell = cx.program.cell_at(stmt.start()).range;
        let is_displayed = cx.program.is_notebook
            && cx.nodes_in(ruff_text_size::TextRange::new(stmt.end(), cell.end())).next().is_none()
            && cx.parent(id(stmt)).is_none();
        // Under `try`, the statement may be probing for a column.
        if is_lazy && !is_displayed && cx.guarded_range(id(stmt)).is_none() {
            let fix = match chain.root.as_name_expr() {
                _ if chain
                    .steps
                    .iter()
                    .any(|it| matches!(it.member.work, Work::Select | Work::Aggregate)) =>
                {
                    Err("assigning it would lose columns that later code may need".into())
                }
                Some(name) => Ok(Fix::from(Edit::insert(stmt.start(), format!("{} = ", name.id)))
                    .risking("applies a transformation that had no effect")),
                None => Err("there is no variable to assign it to".into()),
            };
            cx.propose(chain.whole, "a transformation returns a new frame and changes nothing; this result is thrown away", fix);
        }
    }
}

pub fn guarded_casts(cx: &Context) {
    // Only pandas takes a Python type, and it converts at once.
    let is_eager =
        |cast: &SparkCall| cast.arguments.args.iter().any(|it| cx.is_builtin(it, cx.source(it)));
    for cast in cx.calls_to(Ty::Column, "cast").filter(|it| !is_eager(it)) {
        let Some(Node::Stmt(Stmt::Try(attempt))) = cx.parent(id(cx.statement(id(cast.expr))))
        else {
            continue;
        };
        let expects_bad_data = |ExceptHandler::ExceptHandler(it): &ExceptHandler| {
            let caught = it.type_.as_deref().map_or("Exception", |it| cx.source(it));
            matches!(caught, "Exception" | "ValueError") || caught.contains("NumberFormat")
        };
        let is_lazy =
            attempt.body.iter().flat_map(|it| cx.exprs_in(it)).all(|it| cx.is_pure_call(it));
        if attempt.body.len() <= 2
            && cast.expr.end() <= attempt.body[attempt.body.len() - 1].end()
            && is_lazy
            && attempt.handlers.iter().any(expects_bad_data)
        {
            let advice = if cx.targets(since::TRY_CAST) {
                "`try_cast`"
            } else {
                "`F.expr(\"try_cast(x AS type)\")`"
            };
            cx.report(cast.own_range(), format!("a cast runs only at a later action, so this `try` cannot catch a bad value; {advice} gives null for one"));
        }
    }
}
