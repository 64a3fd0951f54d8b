use ruff_python_ast::Expr;
use ruff_text_size::Ranged;
use ruff_text_size::TextRange;

use crate::naming::wording::words;
use crate::python::Value;
use crate::rules::{Context, Findings};
use crate::spark::{Kind, Work, frame, session};
use crate::syntax::{id, last_word, unwind};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    // A frame that is displayed, or handed to a single-machine library, is known to be small.
    let libraries = ["sklearn", "matplotlib", "seaborn", "plotly", "xgboost", "lightgbm"];
    let has_library = std::cell::LazyCell::new(|| libraries.iter().any(|it| cx.sema.imports(it)));
    for call in cx.plan.calls.iter().filter(|it| it.method.collects()) {
        let steps: Vec<_> = cx.plan.history(call.receiver).collect();
        let may_bound =
            |work| matches!(work, Work::Limit | Work::Aggregate | Work::Dedup | Work::Custom);
        let is_displayed =
            cx.tree.program.is_notebook && cx.tree.statement(id(call.expr)).is_expr_stmt();
        // In a notebook, a read that goes straight to pandas uses Spark only to load the data.
        let only_loads = || {
            cx.tree.program.is_notebook
                && steps
                    .iter()
                    .all(|it| matches!(it.member.work, Work::Read | Work::Select | Work::None))
        };
        let is_handed_over = call.method == frame::TO_PANDAS && (*has_library || only_loads());
        let is_summary = unwind(call.receiver)
            .last()
            .is_some_and(|it| it.is_name_expr() && is_small(last_word(it)));
        if is_displayed
            || is_summary
            || is_handed_over
            || steps.iter().any(|it| may_bound(it.member.work))
        {
            continue;
        }
        let index = cx.tree.parent_expr(call.expr).filter(
            |it| matches!(it, Expr::Subscript(it) if cx.sema.value(&it.slice) == Value::Int(0)),
        );
        let has_aggregate = || {
            let selects = steps
                .iter()
                .filter(|step| step.member.work == Work::Select)
                .map(|select| cx.plan.step(*select));
            selects.into_iter().any(|select| {
                select.columns().iter().any(|item| cx.plan.reads_of(item).barrier.is_some())
            })
        };
        // A filter may well pick a few rows, and only a read shows that the data is not local.
        let source = steps.iter().find(|it| {
            it.member.work == Work::Read
                && (it.member.on == Kind::Reader || it.method == session::TABLE)
                && !it
                    .arguments
                    .iter_source_order()
                    .flat_map(|given| cx.tree.terms(given.value()))
                    .any(is_small)
        });
        match (index.filter(|_| call.method == frame::COLLECT), source) {
            _ if has_aggregate() => {}
            (Some(index), _)
                if steps
                    .iter()
                    .all(|it| !matches!(it.method, session::SQL | session::CREATE_DATA_FRAME))
                    && !steps.is_empty() =>
            {
                let message =
                    "`collect()[0]` brings every row to the driver to keep one; use `first()`";
                out.propose(call.own_range(), message, move |fix| {
                    let first = fix.call(frame::FIRST, "")?;
                    fix.replace(TextRange::new(call.name.start(), index.end()), first);
                    fix.risk("gives `None` instead of raising when there is no row");
                    Ok(())
                });
                // The author nearly always knows that there is one row.
                out.minor_if(true);
            }
            (_, Some(source)) if !steps.iter().any(|it| it.member.work == Work::Filter) => {
                let message = format!(
                    "`{}` brings all that {} reads into the driver's memory; filter, aggregate or `limit` first",
                    call.name,
                    cx.place_of(source.name)
                );
                out.report(call.own_range(), message);
                // A list of rows is nearly always of a table that the author knows to be short.
                out.minor_if(call.method == frame::COLLECT);
            }
            _ => {}
        }
    }
}

/// A table of codes or of summary figures is small, and is wanted whole.
fn is_small(name: &str) -> bool {
    let small = ["lookup", "reference", "codes", "registry", "mapping", "metrics", "summary"];
    words(name).iter().any(|it| small.contains(&it.as_str()))
}
