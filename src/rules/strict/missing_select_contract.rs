use itertools::Itertools;
use ruff_python_ast::Expr;

use crate::edit::{Attempt, Draft, require};
use crate::plan::SparkCall;
use crate::rules::{Context, Findings};
use crate::spark::{ColumnName, Work, frame};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let is_contract = |call: &SparkCall<'a>| {
        call.member.work == Work::Select
            && !cx
                .plan
                .step(*call)
                .columns()
                .iter()
                .any(|item| item.reference() == Some(&"*".into()))
    };
    for transform in cx.plan.transforms() {
        let closes = transform.results.iter().all(|it| {
            cx.plan
                .lineage(it)
                .find(|it| !it.member.work.keeps_columns())
                .is_none_or(|it| is_contract(&it))
        });
        let opens = transform.results.iter().all(|it| {
            cx.plan.lineage(it).filter(SparkCall::is_step).last().is_some_and(|it| is_contract(&it))
        });
        if !opens && !closes {
            let name = &transform.function.name;
            out.propose(name, format!("`{name}` neither opens nor closes with a `select`, so nothing states its schema"), move |fix| close(cx, fix, &transform.results));
        }
    }
}

fn close<'a>(cx: Context<'a>, fix: &mut Draft<'a>, results: &[&'a Expr]) -> Attempt {
    let [result] = results else { return Err("it returns in several places".into()) };
    let columns = cx.plan.schema(result).names().ok_or("its columns are not in view")?;
    let is_plain =
        |name: &ColumnName| name.as_str().chars().all(|c| c.is_alphanumeric() || c == '_');
    require(columns.iter().all(is_plain), "its column names need quoting")?;
    require(result.is_call_expr(), "it returns a variable")?;
    fix.append_call(result, frame::SELECT, columns.iter().map(|name| cx.quoted(name)).join(", "))
}
