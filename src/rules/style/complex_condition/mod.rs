mod labels;
mod naming;

use itertools::Itertools;
use ruff_python_ast::{Arguments, Expr, Operator, OperatorPrecedence as Binds, UnaryOp};
use ruff_text_size::{Ranged, TextRange};

use crate::edit::{Attempt, Edit, Fix, require};
use crate::rewrite::needed_binding;
use crate::rules::Context;
use crate::spark::Ty;
use crate::syntax::{Node, id};
use labels::{Label, Named};

/// A wall of names is no better than a wall of clauses.
const MAX_NAMED: usize = 6;

pub fn check(cx: &Context) {
    let limit: usize = cx.option("max-clauses");
    let mut named = Named::default();
    let is_logical = |it: &&Expr| matches!(it, Expr::BinOp(_) | Expr::UnaryOp(_));
    for condition in cx.exprs_of(Ty::Column).filter(is_logical) {
        let Some(outer @ Expr::Call(call)) = cx.parent_expr(condition) else { continue };
        let name = cx.called_name(outer);
        let is_condition = matches!(name, Some("filter" | "when"))
            && call
                .arguments
                .find_argument_value("condition", 0)
                .is_some_and(|it| id(it) == id(condition));
        let clauses = if is_condition { clauses(condition, &|_| false) } else { continue };
        if clauses.len() > limit {
            let message = format!("a condition with {} clauses; give each a name", clauses.len());
            cx.propose(condition, message, fix(cx, condition, &call.arguments, &mut named));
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

fn fix<'a>(
    cx: &Context<'a>,
    condition: &'a Expr,
    arguments: &Arguments,
    named: &mut Named<'a>,
) -> Attempt {
    let clauses = clauses(condition, &|it| naming::compound(cx, it).is_some());
    let distinct = clauses.iter().copied().unique_by(|it| cx.source(it)).collect_vec();
    require(
        distinct.len() <= MAX_NAMED,
        "it has too many clauses for a name each; build them from a list or group them",
    )?;
    require(cx.is_pure(condition), "a clause calls code that may have an effect")?;
    let mut repeated = clauses.iter().duplicates_by(|it| cx.source(**it));
    require(repeated.all(|it| cx.is_repeatable(it)), "two clauses that look alike are random")?;
    let line = cx.line_to_hoist_above(condition)?;
    let scope = cx.scopes.scope_of(id(condition));
    let labels = labels::of(cx, &distinct, named)?;

    // Closing up `filter(` ... `).select(` would put two calls on one line.
    let goes_on = cx.text[arguments.end().to_usize()..].starts_with('.')
        && cx.starts_line(arguments.inner_range().end());
    let range = if arguments.len() == 1 && arguments.keywords.is_empty() && !goes_on {
        arguments.inner_range()
    } else {
        cx.outer_range(condition)
    };
    let (mut definitions, mut below, mut from) = (String::new(), String::new(), range.start());
    for (index, clause) in clauses.iter().enumerate() {
        let next = clauses.get(index + 1).map_or(range.end(), |it| it.start());
        let trailing = cx.trailing_comment(clause.end()).filter(|it| it.end() <= next);
        definitions += &cx.loose_comments(TextRange::new(from, clause.start()), &[]);
        from = trailing.map_or(clause.end(), |it| it.end());
        let comment = trailing.map_or("", |it| cx.source(it));
        let at = distinct.iter().position(|it| id(*it) == id(*clause));
        match at.map(|at| &labels[at]) {
            Some(Label::New(name)) => {
                definitions += &format!("{name} = ({})  {comment}\n", cx.source(clause))
            }
            None => definitions.extend(trailing.map(|_| format!("{comment}\n"))),
            // It stays with its clause, which is in the statement.
            Some(_) => below.extend(trailing.map(|_| format!("{comment}\n"))),
        }
    }
    definitions += &(below + &cx.loose_comments(TextRange::new(from, range.end()), &[]));
    let name_of = |clause: &Expr| {
        distinct
            .iter()
            .position(|it| cx.source(it) == cx.source(clause))
            .and_then(|at| labels[at].name())
    };
    // A clause that the statement repeats elsewhere would otherwise stand both named and unnamed.
    let mut copies = Vec::<Edit>::new();
    let mut end = line.start();
    let elsewhere = cx.nodes_in(line).filter_map(Node::expr);
    for copy in elsewhere.filter(|it| range.intersect(it.range()).is_none()) {
        if let Some(name) = name_of(copy)
            && copy.start() >= end
            && cx.comments_in(cx.outer_range(copy)).is_empty()
            && cx.is_repeatable(copy)
            && cx.line_to_hoist_above(copy).is_ok()
        {
            end = copy.end();
            copies.push(Edit::replace(cx.outer_range(copy), name));
        }
    }
    let above = (!definitions.is_empty()).then(|| cx.assign_above(line, &definitions));
    let own = Edit::replace(range, spelled(cx, condition, &name_of));
    let edits = above.into_iter().chain([own]).chain(copies);
    Ok(labels
        .iter()
        .filter_map(Label::name)
        .map(|it| cx.claim(it, scope))
        .fold(Fix::new(edits), Fix::with))
}

/// The operator tree over the clauses' names. `&` inside `|` keeps parentheses for the reader.
fn spelled<'n>(cx: &Context, expr: &Expr, name_of: &dyn Fn(&Expr) -> Option<&'n str>) -> String {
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
        _ => cx.source(expr).to_string(),
    }
}
