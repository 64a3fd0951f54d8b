use crate::rules::{Context, Findings};
use crate::spark::{Kind, stream_writer};

const OPTION: &str = "checkpointLocation";

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for start in cx
        .plan
        .calls
        .iter()
        .filter(|call| call.member.on == Kind::StreamWriter && call.writes_storage())
    {
        let sink = cx.plan.storage(*start);
        // A writer that has a variable can be given options in statements of their own.
        let mut settings = cx.plan.calls.iter().filter(|call| call.member.on == Kind::StreamWriter);
        let is_set_apart = sink.calls.iter().any(|call| call.receiver.is_name_expr())
            && settings.any(|call| cx.plan.storage(*call).may_set(OPTION));
        let is_debug = matches!(sink.format().as_deref(), Some("console" | "memory"));
        if !sink.is_whole() || is_debug || is_set_apart || sink.may_set(OPTION) {
            continue;
        }
        if !cx.plan.names_setting("spark.sql.streaming.checkpointLocation") {
            out.report(start.own_range(), "this query has no checkpoint, so it either refuses to start or forgets its progress at each restart; set `.option(\"checkpointLocation\", path)`");
        } else if !sink.calls.iter().any(|call| call.method == stream_writer::QUERY_NAME) {
            out.report(start.own_range(), "the session's checkpoint location resumes only a named query, so a restart of this one can repeat or lose rows; add `.queryName(name)`");
        }
    }
}
