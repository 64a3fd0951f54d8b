//! `mixed-io-transform` and `project-layout`: keeping logic apart from where data lives.

use ruff_text_size::TextRange;

use crate::rules::Context;
use crate::spark::Work;
use crate::syntax::id;

pub fn mixed_io(cx: &Context) {
    // A pipeline's decorated function has to read what it transforms.
    for function in cx
        .functions()
        .filter(|it| it.decorator_list.iter().all(|it| !cx.source(it).contains(['(', '.'])))
    {
        let calls: Vec<_> =
            cx.subtree(id(function)).filter_map(|it| cx.spark_call(it.expr()?)).collect();
        let steps = calls
            .iter()
            .filter(|it| {
                matches!(it.member.work, Work::Filter | Work::Join | Work::Derive | Work::Aggregate)
            })
            .count();
        if steps >= cx.option("min-steps")
            && calls.iter().any(|it| it.reads_storage() || it.writes_storage())
        {
            let message = format!(
                "`{}` reads or writes and also has {steps} steps of logic, which cannot be tested without storage; move them to a function of frames",
                function.name
            );
            cx.report(&function.name, message);
        }
    }
}

pub fn layout(cx: &Context) {
    let Some(project) = cx.around.neighbours.project() else { return };
    match (cx.schemas().next(), project.other_schema_module) {
        (Some(schema), Some(other)) if cx.around.is_test => cx.report(schema, format!("a test defines a schema again; import it from where the code has it, such as `{other}`")),
        (Some(schema), Some(other)) if !cx.around.path.to_string_lossy().contains("schema") => {
            cx.report(schema, format!("schemas are defined here and in `{other}`; keep them in one `schemas` module"));
        }
        _ => {}
    }
    if let Some(first) = cx
        .transforms()
        .first()
        .filter(|_| !project.is_tested && !cx.around.is_test && !cx.program.is_notebook)
    {
        cx.report(
            &first.function.name,
            "this module has transforms, and no test imports it or is named after it",
        );
    }
    if project.lacks_readme {
        cx.report(
            TextRange::default(),
            "the project has no README to say what its jobs read and write",
        );
    }
}
