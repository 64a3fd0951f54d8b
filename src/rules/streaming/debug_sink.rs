use crate::rules::Context;

pub fn check(cx: &Context) {
    // A notebook and a demo are there to be watched.
    let name = cx.around.path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    if !cx.program.is_notebook && !name.contains("demo") && !name.contains("example") {
        cx.matches().for_each(|found| cx.report_match(&found, false));
    }
}
