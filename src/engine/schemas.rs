//! What the plan infers, as text, so that tests can hold it against Spark.

use anyhow::Result;

use crate::plan::Plan;
use crate::project::Surroundings;
use crate::python::Semantics;
use crate::source::Document;
use crate::syntax::Tree;

/// Each variable that a top-level statement assigns, with what is known of its columns.
pub fn inferred_schemas(text: &str, around: Surroundings) -> Result<Vec<(String, String)>> {
    let document = Document::open(around.path, text)?;
    let parsed = document.program.parse(around.settings);
    let tree = Tree::new(&document.program, &parsed)?;
    let sema = Semantics::new(&tree, around.project);
    let plan = Plan::new(&sema, around.project);
    let described = parsed.suite().iter().filter_map(|statement| {
        let assignment = statement.as_assign_stmt()?;
        let variable = assignment.targets[0].as_name_expr()?;
        Some((variable.id.to_string(), plan.schema(&assignment.value).to_string()))
    });
    Ok(described.collect())
}
