use crate::edit::Fix;
use crate::rules::Context;
use crate::spark::Ty;

pub fn check(cx: &Context) {
    let is_when = |it| {
        cx.function_call(it).is_some_and(|(it, _)| it.name == "when")
            || cx.spark_call(it).is_some_and(|it| it.is(Ty::Column, "when"))
    };
    for chain in cx.exprs_of(Ty::Column).filter(|it| is_when(it)) {
        let goes_on =
            cx.call_on(chain).is_some_and(|it| matches!(it.name.as_str(), "when" | "otherwise"));
        // A chain that is stored or returned may be extended elsewhere.
        let is_finished = cx.outer_column(chain).map_or(cx.consumer(chain).is_some(), |it| {
            !it.is_if_expr() && (cx.ty(it) == Ty::Column || cx.consumer(chain).is_some())
        });
        // `when(test, column)` is the idiom for blanking a column out.
        let is_mask = cx
            .function_call(chain)
            .and_then(|(_, it)| it.args.get(1))
            .is_some_and(|it| cx.column_key(it).is_some() || cx.column_name(it).is_some());
        // Where nulls are skipped, the null is the point.
        let mut functions = cx.outer_columns(chain).filter_map(|it| cx.function_call(it));
        let is_skipped = functions.any(|(it, _)| it.skips_nulls());
        if !goes_on && is_finished && !is_mask && !is_skipped {
            let fix = Fix::from(cx.append_call(chain, "otherwise(None)"));
            let risk = (!cx.is_name_hidden(chain))
                .then_some("changes the name that Spark generates for the column");
            cx.propose(
                chain,
                "rows that match no branch silently become null; end with `otherwise`",
                Ok(fix.risking_all(risk)),
            );
        }
    }
}
