use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextRange};

use crate::rules::Context;

pub fn check(cx: &Context) {
    let transforms = cx.transforms();
    for function in transforms.iter().map(|it| it.function) {
        let lines = cx.text.count_lines(function.range()) as usize + 1;
        if lines > cx.option("max-function-lines") {
            cx.report(
                &function.name,
                format!(
                    "`{}` has {lines} lines; split it into steps that can be tested alone",
                    function.name
                ),
            );
        }
    }
    let lines = cx.text.lines().count();
    if lines > cx.option("max-file-lines") && !cx.program.is_notebook {
        cx.report(TextRange::default(), format!("the file has {lines} lines; split it by subject"));
    } else if transforms.len() > cx.option("max-transforms") {
        cx.report(
            TextRange::default(),
            format!("the file has {} transforms; split it by subject", transforms.len()),
        );
    }
}
