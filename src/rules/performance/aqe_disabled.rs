use ruff_text_size::Ranged;

use crate::rules::Context;

pub fn check(cx: &Context) {
    // In a notebook, the setting is how one looks at a plan.
    if cx.program.is_notebook || !cx.text.contains("spark.sql.adaptive.enabled") {
        return;
    }
    for found in cx.matches() {
        let is_off = found.get("VALUE").is_some_and(|it| {
            cx.source(it).trim_matches(['"', '\'']).eq_ignore_ascii_case("false")
        });
        if is_off && !cx.is_commented(found.expr.start()) {
            cx.report_match(&found, false);
        }
    }
}
