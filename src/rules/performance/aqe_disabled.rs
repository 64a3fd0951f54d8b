use crate::python::Value;
use crate::rules::{Context, Findings};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    // In a notebook, the setting is how one looks at a plan.
    if cx.tree.program.is_notebook || !cx.plan.names_setting("spark.sql.adaptive.enabled") {
        return;
    }
    let is_off = |value: Value| {
        value == Value::Bool(false)
            || value.as_str().is_some_and(|text| text.eq_ignore_ascii_case("false"))
    };
    for found in cx.matches() {
        if found.get("VALUE").is_some_and(|given| is_off(cx.sema.value(given))) {
            out.report_match(cx, found);
        }
    }
}
