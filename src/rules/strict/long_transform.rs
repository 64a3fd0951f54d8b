use ruff_text_size::Ranged;
use ruff_text_size::TextRange;

use crate::rules::{Context, Findings};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let transforms = cx.plan.transforms();
    for function in transforms.iter().map(|it| it.function) {
        let lines = cx.tree.line_breaks(function.range()) + 1;
        if lines > cx.option("max-function-lines") {
            out.report(
                &function.name,
                format!(
                    "`{}` has {lines} lines; split it into steps that can be tested alone",
                    function.name
                ),
            );
        }
    }
    let lines = cx.tree.line_count();
    if lines > cx.option("max-file-lines") && !cx.tree.program.is_notebook {
        out.report(
            TextRange::default(),
            format!("the file has {lines} lines; split it by subject"),
        );
    } else if transforms.len() > cx.option("max-transforms") {
        out.report(
            TextRange::default(),
            format!("the file has {} transforms; split it by subject", transforms.len()),
        );
    }
}
