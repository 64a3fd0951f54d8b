use ruff_text_size::Ranged;

use crate::rules::Context;
use crate::semantic::SparkCall;
use crate::spark::{Ty, Work};
use crate::syntax::has_unpacking;

pub fn check<'a>(cx: &Context<'a>) {
    for start in cx
        .calls
        .iter()
        .filter(|it| it.member.on == Ty::StreamWriter && it.member.work == Work::Action)
    {
        let options: Vec<_> =
            cx.history(start.expr).take_while(|it| it.member.on == Ty::StreamWriter).collect();
        let is_whole = cx
            .trace(start.expr)
            .any(|it| it.as_attribute_expr().is_some_and(|it| it.attr == *"writeStream"));
        let may_set_it = |call: &SparkCall<'a>| {
            let key = call.argument("key").map(|it| cx.string_value(it));
            has_unpacking(call.arguments)
                || key == Some(None)
                || key
                    .flatten()
                    .unwrap_or_else(|| cx.source(call.arguments.range()).into())
                    .to_lowercase()
                    .contains("checkpointlocation")
        };
        // A writer that has a variable can be given options in statements of their own.
        let is_set_apart = options.iter().any(|it| it.receiver.is_name_expr())
            && cx.text.contains("checkpointLocation");
        let is_debug = options
            .iter()
            .filter_map(|it| cx.string_value(it.argument("source")?))
            .any(|it| it == "console" || it == "memory");
        if !is_whole || is_debug || is_set_apart || options.iter().any(may_set_it) {
            continue;
        }
        if !cx.text.contains("spark.sql.streaming.checkpointLocation") {
            cx.report(start.own_range(), "this query has no checkpoint, so it either refuses to start or forgets its progress at each restart; set `.option(\"checkpointLocation\", path)`");
        } else if !options.iter().any(|it| it.name == "queryName") {
            cx.report(start.own_range(), "the session's checkpoint location resumes only a named query, so a restart of this one can repeat or lose rows; add `.queryName(name)`");
        }
    }
}
