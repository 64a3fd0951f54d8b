use ruff_text_size::Ranged;

use crate::rules::Context;
use crate::spark::{Ty, Work};

pub fn check(cx: &Context) {
    for dedup in cx.calls.iter().filter(|it| it.member.work == Work::Dedup) {
        let join = cx
            .spark_call(cx.value_of(dedup.receiver).unwrap_or(dedup.receiver))
            .filter(|it| it.is(Ty::DataFrame, "join"));
        let multiplies = join.is_some_and(|it| !cx.only_filters(it));
        if multiplies && !cx.is_commented(dedup.name.start()) {
            let message = format!(
                "`{}` straight after a join can hide keys that are not unique; deduplicate the side that repeats, or say why in a comment",
                dedup.name
            );
            cx.report(dedup.own_range(), message);
        }
    }
}
