use itertools::Itertools;
use ruff_python_ast::{Expr, ExprCall, Stmt};
use ruff_text_size::Ranged;

use crate::edit::{Attempt, Edit, Fix, require};
use crate::rules::Context;
use crate::settings::Version;
use crate::spark::{Ty, ddl_name};
use crate::syntax::{Node, id, string};

pub fn check(cx: &Context) {
    for class in cx.schemas() {
        let Some(schema) = cx.parent_expr(class) else { continue };
        let is_nested = cx.call_on(schema).is_some()
            || cx
                .ancestors(id(schema))
                .any(|it| it.expr().is_some_and(|it| constructor(cx, it).is_some()));
        if let Some(fields) = fields(cx, schema, " ").filter(|it| !is_nested && !it.is_empty()) {
            cx.propose(
                class,
                "a schema of literals is shorter and easier to compare as a DDL string",
                fix(cx, schema, &fields),
            );
        }
    }
}

fn constructor<'a>(cx: &Context<'a>, expr: &'a Expr) -> Option<(String, &'a ExprCall)> {
    let call = expr.as_call_expr().filter(|it| cx.ty(&it.func) == Ty::Types)?;
    Some((cx.last_name(&call.func)?, call))
}

/// Each field of a literal `StructType` as DDL, if it has one.
fn fields<'a>(cx: &Context<'a>, schema: &'a Expr, separator: &str) -> Option<Vec<String>> {
    if cx
        .exprs_in(schema)
        .filter_map(Expr::as_call_expr)
        .any(|it| crate::syntax::has_unpacking(&it.arguments))
    {
        return None;
    }
    let fields =
        constructor(cx, schema)?.1.arguments.find_argument_value("fields", 0)?.as_list_expr()?;
    let field = |field: &'a Expr| {
        let (_, call) = constructor(cx, field).filter(|(it, call)| {
            it == "StructField" && call.arguments.find_argument("metadata", 3).is_none()
        })?;
        let argument = |name, position| call.arguments.find_argument_value(name, position);
        let name = string(argument("name", 0)?)?;
        let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let name =
            if is_plain { name.to_string() } else { format!("`{}`", name.replace('`', "``")) };
        let is_nullable = argument("nullable", 2)
            .map_or(Some(true), |it| Some(it.as_boolean_literal_expr()?.value))?;
        Some(format!(
            "{name}{separator}{}{}",
            ddl(cx, argument("dataType", 1)?)?,
            if is_nullable { "" } else { " NOT NULL" }
        ))
    };
    fields.iter().map(field).collect()
}

fn ddl<'a>(cx: &Context<'a>, ty: &'a Expr) -> Option<String> {
    let (class, call) = constructor(cx, ty)?;
    let arguments = call.arguments.args.iter().filter(|it| cx.source(it) != "True").collect_vec();
    let allows_nulls = call.arguments.keywords.iter().all(|it| cx.source(&it.value) == "True");
    Some(match (class.as_str(), &arguments[..]) {
        ("StructType", _) => format!("STRUCT<{}>", fields(cx, ty, ": ")?.join(", ")),
        _ if !allows_nulls => return None,
        ("ArrayType", [element]) => format!("ARRAY<{}>", ddl(cx, element)?),
        ("MapType", [key, value]) => format!("MAP<{}, {}>", ddl(cx, key)?, ddl(cx, value)?),
        ("DecimalType", [Expr::NumberLiteral(precision), Expr::NumberLiteral(scale)]) => {
            format!("DECIMAL({}, {})", cx.source(precision), cx.source(scale))
        }
        // From 3.4, a session can make plain TIMESTAMP mean the type without a time zone.
        ("TimestampType", []) if cx.targets(Version(3, 4)) => "TIMESTAMP_LTZ".to_string(),
        (class, []) => ddl_name(&class.strip_suffix("Type")?.to_lowercase())?.to_uppercase(),
        _ => return None,
    })
}

fn fix<'a>(cx: &Context<'a>, schema: &'a Expr, fields: &[String]) -> Attempt {
    let is_used_as_ddl = accepts_ddl(cx, schema)
        || cx
            .uses_of(schema)
            .is_some_and(|uses| !uses.is_empty() && uses.iter().all(|it| accepts_ddl(cx, it)));
    require(is_used_as_ddl, "some code may need it as an object")?;
    require(cx.comments_in(schema.range()).is_empty(), "comments describe its fields")?;
    let whole = cx.style().quoted(&fields.join(", "));
    let is_assigned = matches!(cx.parent(id(schema)), Some(Node::Stmt(Stmt::Assign(_))));
    let is_short = cx.layout().fits(&format!("{}{whole}{:16}", cx.indentation(schema.start()), ""));
    let lines = fields.iter().enumerate().map(|(at, it)| {
        cx.style().quoted(&if at + 1 < fields.len() { format!("{it}, ") } else { it.clone() })
    });
    let edits = match (is_short, is_assigned) {
        (true, true) => vec![Edit::replace(schema, whole)],
        (true, false) => cx.redraft_parts(&[(schema.range(), whole)])?,
        _ => cx.redraft_parts(&[(
            schema.range(),
            format!("(\n{}\n)", lines.into_iter().join("\n")),
        )])?,
    };
    Ok(Fix {
        relies_on_target: fields.iter().any(|it| it.contains("TIMESTAMP_LTZ")),
        ..Fix::new(edits)
    })
}

fn accepts_ddl<'a>(cx: &Context<'a>, schema: &'a Expr) -> bool {
    let Some(call) = cx.parent_expr(schema) else { return false };
    let argument = match (cx.spark_call(call), cx.function_call(call)) {
        (Some(it), _) if it.member.name != "to" => it.argument("schema"),
        (_, Some((it, arguments))) if it.name == "from_json" => {
            it.signature.argument(arguments, "schema")
        }
        _ => None,
    };
    argument.is_some_and(|it| id(it) == id(schema))
}
