use itertools::Itertools;
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

use crate::edit::{Attempt, Draft, require};

use crate::rules::{Context, Findings};
use crate::spark::{DataType, Field, Kind, since};
use crate::syntax::{Node, id};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for class in cx.plan.schemas() {
        let Some(schema) = cx.tree.parent_expr(class) else { continue };
        let is_constructor = |outer: &Expr| {
            outer.as_call_expr().is_some_and(|call| cx.sema.kind(&call.func) == Kind::Types)
        };
        let is_nested = cx.tree.call_on(schema).is_some()
            || cx.tree.ancestors(id(schema)).filter_map(Node::expr).any(is_constructor);
        if is_nested || !cx.sema.has_ddl(schema) {
            continue;
        }
        let data_type = cx.sema.value(schema).data_type();
        if data_type.is_known() && data_type.fields().is_some_and(|fields| !fields.is_empty()) {
            let message = "a schema of literals is shorter and easier to compare as a DDL string";
            out.propose(class, message, move |fix| as_ddl(cx, fix, schema, &data_type));
        }
    }
}

fn field_ddl(fix: &mut Draft, field: &Field, separator: &str) -> Attempt<String> {
    let name = field.name.as_str();
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let name = if is_plain { name.to_string() } else { format!("`{}`", name.replace('`', "``")) };
    let constraint = if field.is_nullable { "" } else { " NOT NULL" };
    Ok(format!("{name}{separator}{}{constraint}", ddl(fix, &field.data_type)?))
}

fn ddl(fix: &mut Draft, data_type: &DataType) -> Attempt<String> {
    Ok(match data_type {
        DataType::Struct(fields) => {
            let fields: Vec<_> =
                fields.iter().map(|field| field_ddl(fix, field, ": ")).try_collect()?;
            format!("STRUCT<{}>", fields.join(", "))
        }
        DataType::Array(item) => format!("ARRAY<{}>", ddl(fix, item)?),
        DataType::Map(key, value) => format!("MAP<{}, {}>", ddl(fix, key)?, ddl(fix, value)?),
        DataType::Decimal(precision, scale) => format!("DECIMAL({precision}, {scale})"),
        DataType::Timestamp if fix.needs("TIMESTAMP_LTZ", since::TIMESTAMP_LTZ).is_ok() => {
            "TIMESTAMP_LTZ".to_string()
        }
        simple => simple.to_string().to_uppercase(),
    })
}

fn as_ddl<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    schema: &'a Expr,
    data_type: &DataType,
) -> Attempt {
    require(cx.tree.comments_in(schema.range()).is_empty(), "comments describe its fields")?;
    let fields: Vec<_> = data_type
        .fields()
        .unwrap_or_default()
        .iter()
        .map(|field| field_ddl(fix, field, " "))
        .try_collect()?;
    let whole = cx.quoted(fields.join(", "));
    let is_assigned = matches!(cx.tree.parent(id(schema)), Some(Node::Stmt(Stmt::Assign(_))));
    let is_short =
        cx.edit.layout().fits(&format!("{}{whole}{:16}", cx.tree.indentation(schema.start()), ""));
    let mut lines = fields.iter().enumerate().map(|(at, field)| {
        cx.quoted(if at + 1 < fields.len() { format!("{field}, ") } else { field.clone() })
    });
    match (is_short, is_assigned) {
        (true, true) => fix.replace(schema, whole),
        (true, false) => fix.extend(cx.edit.redraft_parts(&[(schema.range(), whole)])?),
        _ => fix.extend(
            cx.edit.redraft_parts(&[(schema.range(), format!("(\n{}\n)", lines.join("\n")))])?,
        ),
    }
    Ok(())
}
