use crate::rules::Context;
use crate::spark::is_numeric;

pub fn check(cx: &Context) {
    for found in cx.matches() {
        // With a literal as the fallback, a null gives the literal both ways.
        let is_floor = found.get("N").is_some()
            && found.get("X").and_then(|it| cx.data_type(it)).is_some_and(|it| is_numeric(&it));
        cx.report_match(&found, is_floor && cx.is_name_hidden(found.expr));
    }
}
