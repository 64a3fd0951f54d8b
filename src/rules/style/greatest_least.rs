use crate::rules::{Context, Findings};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for found in cx.matches() {
        // With a literal as the fallback, a null gives the literal both ways.
        let is_floor = found.get("N").is_some()
            && found
                .get("X")
                .and_then(|it| cx.plan.data_type(it))
                .is_some_and(|it| it.is_numeric());
        let is_exact = is_floor && cx.plan.is_name_hidden(found.expr);
        out.report_match(cx, found, is_exact);
    }
}
