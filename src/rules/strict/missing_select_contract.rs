use itertools::Itertools;
use ruff_python_ast::Expr;

use crate::edit::{Attempt, require};
use crate::rules::Context;
use crate::semantic::SparkCall;
use crate::spark::Work;
use crate::syntax::string;

pub fn check(cx: &Context) {
    let is_contract = |call: &SparkCall| {
        call.member.work == Work::Select
            && !call.arguments.args.iter().any(|it| string(it) == Some("*"))
    };
    for transform in cx.transforms() {
        let closes = transform.results.iter().all(|it| {
            cx.lineage(it)
                .find(|it| !it.member.work.keeps_columns())
                .is_none_or(|it| is_contract(&it))
        });
        let opens = transform.results.iter().all(|it| {
            cx.lineage(it).filter(SparkCall::is_step).last().is_some_and(|it| is_contract(&it))
        });
        if !opens && !closes {
            let name = &transform.function.name;
            cx.propose(name, format!("`{name}` neither opens nor closes with a `select`, so nothing states its schema"), fix(cx, &transform.results));
        }
    }
}

fn fix<'a>(cx: &Context<'a>, results: &[&'a Expr]) -> Attempt {
    let [result] = results else { return Err("it returns in several places".into()) };
    let columns = cx.columns_of(result).ok_or("its columns are not in view")?;
    let is_plain = |it: &String| it.chars().all(|c| c.is_alphanumeric() || c == '_');
    require(
        columns.iter().map(|it| it.to_lowercase()).all_unique() && columns.iter().all(is_plain),
        "its column names repeat or need quoting",
    )?;
    require(result.is_call_expr(), "it returns a variable")?;
    Ok(cx
        .append_call(
            result,
            &format!("select({})", columns.iter().map(|it| cx.style().quoted(it)).join(", ")),
        )
        .into())
}
