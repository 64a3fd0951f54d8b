//! `ambiguous-join-column` and `drop-unknown-column`: names that cannot mean what they seem to.

use ruff_python_ast::{CmpOp, Expr};
use ruff_text_size::Ranged;

use crate::rules::Context;
use crate::semantic::SparkCall;
use crate::spark::{Ty, Work};
use crate::syntax::string;

pub fn ambiguous(cx: &Context) {
    for join in cx.calls_to(Ty::DataFrame, "join") {
        let Some(shared) = on_both_sides(cx, join).filter(|it| !it.is_empty()) else { continue };
        let keeps_both =
            |it: &SparkCall| matches!(it.member.work, Work::Filter | Work::Sort | Work::Limit);
        let next =
            |frame| cx.next_call(frame).or_else(|| cx.next_call(cx.uses_of(frame)?.first()?));
        let steps =
            std::iter::successors(next(join.expr), |it| next(it.expr).filter(|_| keeps_both(it)));
        for step in steps.take(20).filter(|it| it.member.resolves_names()) {
            let names_columns = !matches!(step.member.work, Work::Derive | Work::Filter);
            let whole = step
                .arguments
                .args
                .iter()
                .filter(|_| names_columns)
                .filter_map(|it| Some((it, string(it)?.to_string())));
            let inner = step
                .arguments
                .args
                .iter()
                .flat_map(|it| cx.exprs_in(it))
                .filter(|it| it.is_call_expr())
                .filter_map(|it| Some((it, cx.column_name(it)?)));
            for (mention, name) in
                whole.chain(inner).filter(|(_, it)| shared.contains(&it.to_lowercase()))
            {
                let message = format!(
                    "`{name}` is on both sides of the join on {}, so Spark rejects it as ambiguous; join on the name, or qualify it",
                    cx.program.place_of(join.name.start())
                );
                cx.report(mention, message);
            }
        }
    }
}

/// The names, in lower case, that a join's result has twice.
fn on_both_sides<'a>(cx: &Context<'a>, join: SparkCall<'a>) -> Option<Vec<String>> {
    let (other, on) =
        (join.argument("other")?, join.argument("on").filter(|it| !it.is_string_literal_expr())?);
    cx.join_type(join).filter(|_| !cx.only_filters(join))?;
    let mut shared = Vec::new();
    for part in
        cx.exprs_in(on).filter_map(Expr::as_compare_expr).filter(|it| *it.ops == [CmpOp::Eq])
    {
        let [left, right] = [&*part.left, &part.comparators[0]]
            .map(|it| Some(cx.column_name(it)?.rsplit('.').next()?.to_lowercase()));
        shared.extend(left.filter(|it| {
            Some(it) == right.as_ref() && cx.source(&*part.left) != cx.source(&part.comparators[0])
        }));
    }
    if let Some((left, right)) =
        cx.columns_of(join.receiver).zip(cx.columns_of(other)).filter(|_| cx.ty(on) == Ty::Column)
    {
        shared.extend(left.iter().filter(|it| right.contains(it)).map(|it| it.to_lowercase()));
    }
    Some(shared)
}

pub fn unknown(cx: &Context) {
    for call in cx.calls.iter().filter(|it| {
        it.member.on == Ty::DataFrame && matches!(it.member.name, "drop" | "withColumnRenamed")
    }) {
        let Some(columns) = cx.columns_of(call.receiver) else { continue };
        let names =
            call.arguments.args.iter().take(if call.name == "drop" { usize::MAX } else { 1 });
        for (argument, name) in names.filter_map(|it| Some((it, string(it)?))) {
            if !columns.iter().any(|it| it.to_lowercase() == name.to_lowercase()) {
                let nearest = columns
                    .iter()
                    .max_by_key(|it| (strsim::jaro_winkler(name, it) * 1000.0) as u32)
                    .filter(|it| strsim::jaro_winkler(name, it) > 0.9);
                let hint = nearest.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
                cx.report(
                    argument.range(),
                    format!(
                        "the frame has no column `{name}`, so `{}` silently does nothing{hint}",
                        call.name
                    ),
                );
            }
        }
    }
}
