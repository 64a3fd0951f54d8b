use crate::rules::{Context, Findings};
use crate::spark::{Work, frame};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for dedup in cx.plan.calls.iter().filter(|it| it.member.work == Work::Dedup) {
        let join = cx
            .plan
            .spark_call(cx.sema.value_of(dedup.receiver).unwrap_or(dedup.receiver))
            .filter(|it| it.method == frame::JOIN);
        let multiplies = join.is_some_and(|it| !cx.plan.only_filters(it));
        if multiplies {
            let message = format!(
                "`{}` straight after a join can hide keys that are not unique; deduplicate the side that repeats, or say why in a comment",
                dedup.name
            );
            out.report(dedup.own_range(), message);
        }
    }
}
