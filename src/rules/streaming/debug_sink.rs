use crate::rules::{Context, Findings};
use crate::spark::stream_reader;

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    // A notebook and a demo are there to be watched.
    let name = cx.around.path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut formats = cx.plan.calls_to(stream_reader::FORMAT);
    let is_demo = name.contains("demo")
        || name.contains("example")
        || formats.any(|it| cx.plan.storage(it).format().as_deref() == Some("socket"));
    if !cx.tree.program.is_notebook && !is_demo {
        cx.matches().for_each(|found| out.report_match(cx, found));
    }
}
