//! `arrow-default` and `removed-api`: changes on Python's side of Spark.

use itertools::Itertools;
use ruff_python_ast::{CmpOp, Expr, NodeKind, OperatorPrecedence};
use ruff_text_size::Ranged;

use crate::edit::{Edit, require};
use crate::python::Value;
use crate::rules::{Context, Findings};
use crate::settings::Version;
use crate::spark::{self, DataType, Kind, changes, frame, func, session};
use crate::syntax::{Node, has_unpacking, id, last_word, string};

pub fn arrow<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let makers = cx
        .sema
        .exprs_of(Kind::Function)
        .filter(|it| cx.sema.function_named(it).is_some_and(|it| it.id == func::UDF));
    for maker in makers.filter(|_| !cx.plan.names_setting(changes::ARROW_UDF_SETTING)) {
        let call = cx.tree.call_of(maker);
        let is_decorator = cx.sema.decorated_by(maker).is_some();
        if call.map_or(is_decorator, |it| it.arguments.find_keyword("useArrow").is_none()) {
            let message = "from Spark 4.2 a UDF runs through Arrow, which converts or refuses a wrongly typed result that 3.5 made null";
            out.propose(maker, message, move |fix| {
                fix.translates();
                require(
                    !call.is_some_and(|it| has_unpacking(&it.arguments)),
                    "its arguments are unpacked",
                )?;
                fix.add(match call {
                    Some(call) => cx.edit.append_argument(&call.arguments, "useArrow=False"),
                    None => Edit::insert(maker.end(), "(useArrow=False)"),
                });
                Ok(())
            });
        }
    }
    for call in cx
        .plan
        .calls
        .iter()
        .filter(|it| matches!(it.method, frame::TO_PANDAS | session::CREATE_DATA_FRAME))
    {
        let is_nested = |it: &DataType| matches!(it, DataType::Array(_) | DataType::Struct(_));
        let change = match call.source() {
            Some(data) if cx.sema.kind(data) == Kind::Foreign && !is_written_out(cx, data) => {
                "NaN becomes null and a dict a struct"
            }
            None if cx
                .plan
                .schema(call.receiver)
                .attributes()
                .any(|it| is_nested(&it.data_type)) =>
            {
                "an array arrives as an `ndarray` and a struct as a dict"
            }
            _ => continue,
        };
        if !cx.plan.names_setting(changes::ARROW_SETTING) {
            let message = format!(
                "Spark 4 converts pandas frames through Arrow, so {change}; `{}=false` undoes that, except on Connect",
                changes::ARROW_SETTING
            );
            out.report(call.own_range(), message);
        }
    }
}

/// Whether a pandas frame is made in place, of constants that are neither NaN nor dicts.
fn is_written_out<'a>(cx: Context<'a>, data: &'a Expr) -> bool {
    let is_plain = |column: &Value| {
        column.sequence().is_some_and(|it| {
            it.iter().all(|it| it.is_known() && !it.is_mutable() && *it != Value::None)
        })
    };
    let given = cx
        .sema
        .settled_value(data)
        .unwrap_or(data)
        .as_call_expr()
        .and_then(|it| it.arguments.args.first());
    matches!(given.map(|it| cx.sema.value(it)), Some(Value::Mapping(columns)) if columns.iter().all(|(_, it)| is_plain(it)))
}

pub fn removed<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    leaks(cx, out);
    imports(cx, out);
    for text in cx.tree.nodes_of(NodeKind::ExprStringLiteral).filter_map(Node::expr) {
        if let Some(key) = string(text).and_then(changes::renamed_setting) {
            out.propose(
                text,
                format!("Spark 4 refuses this setting; it is now `{key}`"),
                move |fix| {
                    fix.translates();
                    fix.replace(text, cx.quoted(&key));
                    Ok(())
                },
            );
        }
    }
    cx.tree
        .nodes_of(NodeKind::ExprCompare)
        .filter_map(Node::expr)
        .for_each(|it| type_test(cx, out, it));
}

/// Names that only the star import of the functions supplies.
fn leaks<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let stars = &cx.sema.scopes.stars;
    let Some((_, star)) = stars.iter().find(|(it, _)| spark::module(it) == Kind::Functions) else {
        return;
    };
    for read in cx.sema.scopes.unbound.iter().unique_by(|it| last_word(it)) {
        let name = last_word(read);
        let is_supplied = stars
            .iter()
            .any(|(it, _)| !spark::has_known_names(it) || spark::is_starred_by(it, name));
        if let Some(import) = changes::import_of_leak(name).filter(|_| !is_supplied) {
            out.propose(
                read,
                format!("on Spark 4 the functions' star import no longer brings `{name}`"),
                move |fix| {
                    fix.translates();
                    fix.import_after(star, &import)
                },
            );
        }
    }
}

fn imports<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for stmt in cx.tree.nodes_of(NodeKind::StmtImportFrom).filter_map(Node::stmt) {
        let Some((import, module)) =
            stmt.as_import_from_stmt().and_then(|it| Some((it, it.module.as_ref()?)))
        else {
            continue;
        };
        // Under `try`, an import has been made to fit both versions.
        for alias in import.names.iter().filter(|_| cx.sema.guarded_range(id(stmt)).is_none()) {
            let name = alias.name.as_str();
            let leak =
                changes::import_of_leak(name).filter(|_| spark::module(module) == Kind::Functions);
            let moved = changes::moved_module(module, name)
                .map(|home| format!("from {home} import {name}"));
            let needs = if moved.is_some() { Version(4, 0) } else { Version::default() };
            let Some(new) = leak.or(moved) else { continue };
            out.propose(
                alias,
                format!("on Spark 4 `{module}` no longer has `{name}`"),
                move |fix| {
                    fix.translates();
                    fix.needs(name, needs)?;
                    require(alias.asname.is_none(), "it is imported under another name")?;
                    if import.names.len() == 1 {
                        fix.replace(stmt, new.clone());
                        return Ok(());
                    }
                    fix.extend(cx.edit.drop_aliases(stmt, |it| it == name));
                    fix.import_after(stmt, &new)
                },
            );
        }
    }
}

fn type_test<'a>(cx: Context<'a>, out: &mut Findings<'a>, expr: &'a Expr) {
    let Expr::Compare(test) = expr else { return };
    let (Expr::Call(call), [class], [op @ (CmpOp::Eq | CmpOp::Is | CmpOp::NotEq | CmpOp::IsNot)]) =
        (&*test.left, &test.comparators[..], &test.ops[..])
    else {
        return;
    };
    let is_class = matches!(cx.sema.kind(class), Kind::DataFrameClass | Kind::ColumnClass);
    if let ([value], true) =
        (&call.arguments.args[..], is_class && cx.sema.is_builtin(&call.func, "type"))
    {
        out.propose(expr, "on Spark 4 frames and Columns are of subclasses, so this test silently changes; use `isinstance`", move |fix| {
            fix.translates();
            let text = format!("isinstance({}, {})", cx.tree.quote(value), cx.tree.quote(class));
            fix.add(match op {
                CmpOp::Eq | CmpOp::Is => cx.edit.replace_expr(expr, text, OperatorPrecedence::CallAttribute),
                _ => cx.edit.replace_expr(expr, format!("not {text}"), OperatorPrecedence::Not),
            });
            Ok(())
        });
    }
}
