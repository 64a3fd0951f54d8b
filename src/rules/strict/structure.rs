//! `mixed-io-transform` and `project-layout`: keeping logic apart from where data lives.

use ruff_text_size::TextRange;

use crate::rules::{Context, Findings};
use crate::spark::Work;
use crate::syntax::id;

pub fn mixed_io<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    // A pipeline's decorated function has to read what it transforms.
    for function in cx
        .sema
        .functions()
        .filter(|it| it.decorator_list.iter().all(|it| it.expression.is_name_expr()))
    {
        let calls: Vec<_> =
            cx.tree.subtree(id(function)).filter_map(|it| cx.plan.spark_call(it.expr()?)).collect();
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
            out.report(&function.name, message);
        }
    }
}

pub fn layout<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let Some(project) = cx.around.project.facts() else { return };
    match (cx.plan.schemas().next(), project.other_schema_module) {
        (Some(schema), Some(other)) if cx.around.is_test => out.report(schema, format!("a test defines a schema again; import it from where the code has it, such as `{other}`")),
        (Some(schema), Some(other)) if !cx.around.path.to_string_lossy().contains("schema") => {
            out.report(schema, format!("schemas are defined here and in `{other}`; keep them in one `schemas` module"));
        }
        _ => {}
    }
    if let Some(first) = cx
        .plan
        .transforms()
        .first()
        .filter(|_| !project.is_tested && !cx.around.is_test && !cx.tree.program.is_notebook)
    {
        out.report(
            &first.function.name,
            "this module has transforms, and no test imports it or is named after it",
        );
    }
    if project.is_first_spark_file && !cx.around.project.has_readme() {
        out.report(
            TextRange::default(),
            "the project has no README to say what its jobs read and write",
        );
    }
}
