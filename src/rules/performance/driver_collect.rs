use ruff_python_ast::Expr;
use ruff_text_size::{Ranged, TextRange};

use crate::edit::{Edit, Fix};
use crate::rewrite::wording::words;
use crate::rules::Context;
use crate::spark::{Ty, Work};
use crate::syntax::{id, unwind};

pub fn check(cx: &Context) {
    // A frame that is displayed, or handed to a single-machine library, is known to be small.
    let libraries = ["sklearn", "matplotlib", "seaborn", "plotly", "xgboost", "lightgbm"];
    let has_library = std::cell::LazyCell::new(|| libraries.iter().any(|it| cx.text.contains(it)));
    for call in cx.calls.iter().filter(|it| it.member.collects()) {
        let steps: Vec<_> = cx.history(call.receiver).collect();
        let may_bound =
            |work| matches!(work, Work::Limit | Work::Aggregate | Work::Dedup | Work::Custom);
        let is_displayed = cx.program.is_notebook && cx.statement(id(call.expr)).is_expr_stmt();
        // In a notebook, a read that goes straight to pandas uses Spark only to load the data.
        let only_loads = || {
            cx.program.is_notebook
                && steps
                    .iter()
                    .all(|it| matches!(it.member.work, Work::Read | Work::Select | Work::None))
        };
        let is_handed_over = call.name == "toPandas" && (*has_library || only_loads());
        let is_summary = unwind(call.receiver)
            .last()
            .is_some_and(|it| it.is_name_expr() && is_small(cx.source(it)));
        if is_displayed
            || is_summary
            || is_handed_over
            || steps.iter().any(|it| may_bound(it.member.work) || it.name == "selectExpr")
        {
            continue;
        }
        let index = cx
            .parent_expr(call.expr)
            .filter(|it| matches!(it, Expr::Subscript(it) if cx.source(&*it.slice) == "0"));
        let has_aggregate = || {
            steps
                .iter()
                .filter(|it| it.name == "select")
                .flat_map(|it| &it.arguments.args)
                .any(|it| cx.reads(it, &Default::default()).barrier.is_some())
        };
        // A filter may well pick a few rows, and only a read shows that the data is not local.
        let source = steps.iter().find(|it| {
            it.member.work == Work::Read
                && (it.member.on == Ty::Reader || it.name == "table")
                && !is_small(cx.source(it.arguments))
        });
        match (index.filter(|_| call.name == "collect"), source) {
            _ if has_aggregate() => {}
            (Some(index), _)
                if steps.iter().all(|it| it.name != "sql" && it.name != "createDataFrame")
                    && !steps.is_empty() =>
            {
                let fix = Fix::from(Edit::replace(
                    TextRange::new(call.name.start(), index.end()),
                    "first()",
                ));
                cx.propose(
                    call.own_range(),
                    "`collect()[0]` brings every row to the driver to keep one; use `first()`",
                    Ok(fix.risking("gives `None` instead of raising when there is no row")),
                );
            }
            (_, Some(source)) if !steps.iter().any(|it| it.member.work == Work::Filter) => {
                let message = format!(
                    "`{}` brings all that {} reads into the driver's memory; filter, aggregate or `limit` first",
                    call.name,
                    cx.program.place_of(source.name.start())
                );
                cx.report(call.own_range(), message);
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
