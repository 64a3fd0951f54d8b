mod labels;
mod naming;

use itertools::Itertools;
use ruff_python_ast::OperatorPrecedence as Binds;
use ruff_python_ast::{Arguments, Expr, Operator, UnaryOp};
use ruff_text_size::Ranged;
use ruff_text_size::{TextRange, TextSize};

use crate::edit::{Attempt, Draft, Edit, needed_binding, require};
use crate::rules::{Context, Findings};
use crate::spark::Kind;
use crate::syntax::{Node, id, same, shape};
use labels::Label;

/// A wall of names is no better than a wall of clauses.
const MAX_NAMED: usize = 6;

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let limit: usize = cx.option("max-clauses");

    let is_logical = |it: &&Expr| matches!(it, Expr::BinOp(_) | Expr::UnaryOp(_));
    for condition in cx.sema.exprs_of(Kind::Column).filter(is_logical) {
        let Some(outer @ Expr::Call(call)) = cx.tree.parent_expr(condition) else { continue };
        let test = cx
            .plan
            .spark_call(outer)
            .and_then(|step| step.condition())
            .or_else(|| Some(cx.plan.branch(outer)?.0));
        let is_condition = test.is_some_and(|test| id(test) == id(condition));
        let clauses = if is_condition { clauses(condition, &|_| false) } else { continue };
        if clauses.len() > limit {
            let message = format!("a condition with {} clauses; give each a name", clauses.len());
            out.propose(condition, message, move |fix| {
                name_clauses(cx, fix, condition, &call.arguments)
            });
        }
    }
}

fn operands(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::BinOp(it) if matches!(it.op, Operator::BitAnd | Operator::BitOr) => {
            vec![&it.left, &it.right]
        }
        Expr::UnaryOp(it) if it.op == UnaryOp::Invert => vec![&it.operand],
        _ => Vec::new(),
    }
}

/// The clauses that have no name yet. `is_one` keeps an operator's operands together.
fn clauses<'a>(expr: &'a Expr, is_one: &dyn Fn(&'a Expr) -> bool) -> Vec<&'a Expr> {
    match &operands(expr)[..] {
        [] if expr.is_name_expr() => Vec::new(),
        operands if operands.is_empty() || is_one(expr) => vec![expr],
        operands => operands.iter().flat_map(|it| clauses(it, is_one)).collect(),
    }
}

fn name_clauses<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    condition: &'a Expr,
    arguments: &Arguments,
) -> Attempt {
    let clauses = clauses(condition, &|it| naming::compound(cx, it).is_some());
    let distinct = clauses.iter().copied().unique_by(|clause| shape(clause)).collect_vec();
    require(
        distinct.len() <= MAX_NAMED,
        "it has too many clauses for a name each; build them from a list or group them",
    )?;

    let line = cx.edit.line_to_hoist_above(condition)?;

    let labels = labels::of(cx, fix, &distinct)?;

    // Closing up `filter(` ... `).select(` would put two calls on one line.
    let goes_on = cx
        .tree
        .parent_expr(condition)
        .and_then(|call| cx.tree.parent_expr(call)?.as_attribute_expr())
        .is_some_and(|next| next.attr.start() == arguments.end() + TextSize::new(1))
        && cx.tree.starts_line(arguments.inner_range().end());
    let range = if arguments.len() == 1 && arguments.keywords.is_empty() && !goes_on {
        arguments.inner_range()
    } else {
        cx.tree.outer_range(condition)
    };
    let (mut definitions, mut below, mut from) = (String::new(), String::new(), range.start());
    for (index, clause) in clauses.iter().enumerate() {
        let next = clauses.get(index + 1).map_or(range.end(), |it| it.start());
        let trailing = cx.tree.trailing_comment(clause.end()).filter(|it| it.end() <= next);
        definitions += &cx.edit.loose_comments(TextRange::new(from, clause.start()), &[]);
        from = trailing.map_or(clause.end(), |it| it.end());
        let comment = trailing.map_or("", |it| cx.tree.comment(it));
        let at = distinct.iter().position(|it| id(*it) == id(*clause));
        match at.map(|at| &labels[at]) {
            Some(Label::New(name)) => {
                definitions += &format!("{name} = ({})  {comment}\n", cx.tree.quote(clause))
            }
            None => definitions.extend(trailing.map(|_| format!("{comment}\n"))),
            // It stays with its clause, which is in the statement.
            Some(_) => below.extend(trailing.map(|_| format!("{comment}\n"))),
        }
    }
    definitions += &(below + &cx.edit.loose_comments(TextRange::new(from, range.end()), &[]));
    let name_of = |clause: &Expr| {
        distinct.iter().position(|it| same(it, clause)).and_then(|at| labels[at].name())
    };
    // A clause that the statement repeats elsewhere would otherwise stand both named and unnamed.
    let mut copies = Vec::<Edit>::new();
    let mut end = line.start();
    let elsewhere = cx.tree.nodes_in(line).filter_map(Node::expr);
    for copy in elsewhere.filter(|it| range.intersect(it.range()).is_none()) {
        if let Some(name) = name_of(copy)
            && copy.start() >= end
            && cx.tree.comments_in(cx.tree.outer_range(copy)).is_empty()
            && cx.plan.is_repeatable(copy)
            && cx.edit.line_to_hoist_above(copy).is_ok()
        {
            end = copy.end();
            copies.push(Edit::replace(cx.tree.outer_range(copy), name));
        }
    }
    let above = (!definitions.is_empty()).then(|| cx.edit.assign_above(line, &definitions));
    let own = Edit::replace(range, spelled(cx, condition, &name_of));
    fix.extend(above.into_iter().chain([own]).chain(copies));
    Ok(())
}

/// The operator tree over the clauses' names. `&` inside `|` keeps parentheses for the reader.
fn spelled<'n>(cx: Context, expr: &Expr, name_of: &dyn Fn(&Expr) -> Option<&'n str>) -> String {
    let operand = |child: &Expr| {
        let is_mixed = child.is_bin_op_expr() && Binds::from_expr(child) != Binds::from_expr(expr);
        let is_bare = operands(child).is_empty() && !child.is_compare_expr()
            || name_of(child).is_some()
            || !is_mixed && Binds::from_expr(child) >= needed_binding(expr, child);
        if is_bare {
            spelled(cx, child, name_of)
        } else {
            format!("({})", spelled(cx, child, name_of))
        }
    };
    match (expr, &operands(expr)[..]) {
        _ if let Some(name) = name_of(expr) => name.to_string(),
        (Expr::BinOp(it), [left, right]) => {
            format!("{} {} {}", operand(left), it.op, operand(right))
        }
        (_, [only]) => format!("~{}", operand(only)),
        _ => cx.tree.quote(expr).to_string(),
    }
}
