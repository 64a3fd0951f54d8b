use std::cell::LazyCell;
use std::rc::Rc;

use ruff_python_ast::OperatorPrecedence as Binds;
use ruff_python_ast::{Expr, NodeKind};
use rustc_hash::FxHashSet;

use crate::edit::{Attempt, Draft, require};
use crate::naming::wording::snake;
use crate::plan::SparkCall;
use crate::rules::{Context, Findings};
use crate::spark::{Class, Kind, column, frame, func, grouped};
use crate::syntax::{Node, id, own_terms, string};

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let quoted = Rc::new(LazyCell::new(move || quoted_calls(cx)));
    for call in cx
        .plan
        .calls
        .iter()
        .filter(|it| matches!(it.method, frame::SELECT | frame::AGG | grouped::AGG))
    {
        let mut unnamed = call.arguments.args.iter().filter(|it| is_generated(cx, it)).peekable();
        let is_pivot =
            call.arguments.len() == 1 && cx.plan.method(call.receiver) == Some(grouped::PIVOT);
        if unnamed.peek().is_none()
            || is_pivot
            || is_optional(cx, call.expr)
            || is_renamed(cx, call.expr)
            || cx.plan.is_only_inspected(call.expr)
        {
            continue;
        }
        for item in unnamed {
            let quoted = Rc::clone(&quoted);
            out.propose(item, "this column keeps the name that Spark generates from its expression; give it an `alias`", move |fix| name(cx, fix, *call, item, &quoted));
        }
    }
}

fn is_generated<'a>(cx: Context<'a>, item: &'a Expr) -> bool {
    match (cx.sema.function_call(item), cx.plan.spark_call(item)) {
        (Some((function, _)), _) => {
            !matches!(function, func::COL | func::EXPR)
                && !matches!(function.class(), Class::Generator | Class::Opaque)
        }
        (_, Some(call)) if call.member.on == Kind::Column => match call.method {
            column::ALIAS | column::GET_FIELD | column::GET_ITEM => false,
            column::CAST => is_generated(cx, call.receiver),
            _ => true,
        },
        _ => {
            cx.sema.kind(item) == Kind::Column
                && matches!(item, Expr::BinOp(_) | Expr::Compare(_) | Expr::UnaryOp(_))
        }
    }
}

/// Under `if alias is None`, the caller has asked for Spark's name.
fn is_optional(cx: Context, frame: &Expr) -> bool {
    let mut choices = cx.tree.ancestors(id(frame)).filter_map(|it| it.stmt()?.as_if_stmt());
    choices.any(|it| cx.tree.terms(&*it.test).any(|word| word.ends_with(column::ALIAS.name())))
}

/// Whether `toDF` or a union by position throws a frame's names away.
fn is_renamed<'a>(cx: Context<'a>, frame: &'a Expr) -> bool {
    let is_appended = cx
        .tree
        .parent_expr(frame)
        .and_then(|it| cx.plan.spark_call(it))
        .is_some_and(|it| it.method == frame::UNION);
    is_appended || cx.plan.next_call(frame).is_some_and(|it| it.method == frame::TO_DF)
}

/// The rename that follows `call` and gives `item`, and no other column, its name.
fn rename_of<'a>(cx: Context<'a>, call: SparkCall<'a>, item: &'a Expr) -> Option<SparkCall<'a>> {
    let (own, rename) = (cx.plan.item(item), cx.plan.next_call(call.expr)?);
    let (name, (old, new)) = (own.generated_name()?, rename.renamed()?);
    (string(old)? == name.as_str() && new.is_string_literal_expr()).then_some(rename)
}

/// The functions whose calls the file's strings start with or quote, as in `"sum(price)"`.
fn quoted_calls<'a>(cx: Context<'a>) -> FxHashSet<&'a str> {
    let strings = [NodeKind::ExprStringLiteral, NodeKind::ExprFString]
        .into_iter()
        .flat_map(|kind| cx.tree.nodes_of(kind));
    let strings = strings
        .filter_map(Node::expr)
        .flat_map(own_terms)
        .flat_map(|text| text.split(['"', '\'', '`']));
    strings.filter_map(|it| Some(it.split_once('(')?.0)).collect()
}

fn name<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    call: SparkCall<'a>,
    item: &'a Expr,
    quoted: &FxHashSet<&str>,
) -> Attempt {
    let function = item
        .as_call_expr()
        .and_then(|call| cx.sema.function_named(&call.func))
        .ok_or("no meaningful name can be derived for it")?;
    if let Some(rename) = rename_of(cx, call, item)
        && let Some((_, new)) = rename.renamed()
    {
        fix.append_call(item, column::ALIAS, cx.tree.quote(new))?;
        fix.add(cx.edit.remove_call(rename)?);
        return Ok(());
    }
    require(!quoted.contains(function.id.name()), "other code refers to a generated name")?;
    let name = match (function.id, cx.naming.main_column(item)) {
        (func::COUNT, None) => "row_count".to_string(),
        (func::LIT, _) | (_, None) => return Err("no meaningful name can be derived for it".into()),
        (_, Some(column)) => {
            format!("{}_{column}", snake(function.name))
        }
    };
    let mut used = cx.tree.terms(cx.tree.statement(id(item)));
    require(
        !used.any(|it| it.eq_ignore_ascii_case(&name)),
        "its statement has the name that it would get",
    )?;
    let alias = fix.call(column::ALIAS, cx.quoted(&name))?;
    fix.replace(item, format!("{}.{alias}", cx.edit.operand(item, Binds::CallAttribute)));
    fix.risk(format!("renames the column to `{name}`"));
    Ok(())
}
