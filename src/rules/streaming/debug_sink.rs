use crate::rules::Context;
use crate::spark::Ty;

pub fn check(cx: &Context) {
    // A notebook and a demo are there to be watched.
    let name = cx.around.path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut formats = cx.calls_to(Ty::StreamReader, "format");
    let is_demo = name.contains("demo")
        || name.contains("example")
        || formats.any(|it| cx.source(it.arguments).contains("socket"));
    if !cx.program.is_notebook && !is_demo {
        cx.matches().for_each(|found| cx.report_match(&found, false));
    }
}
