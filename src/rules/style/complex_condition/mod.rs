mod naming;

use itertools::Itertools;
use ruff_python_ast::OperatorPrecedence as Binds;
use ruff_python_ast::{Arguments, Expr, Operator, UnaryOp};
use ruff_text_size::{Ranged, TextRange, TextSize};

use crate::edit::{Attempt, Draft, Edit, Sharing, needed_binding, require};
use crate::rules::{Context, Findings};
use crate::spark::Kind;
use crate::syntax::{id, shape};

/// A wall of names is no better than a wall of clauses.
const MAX_NAMED: usize = 6;

/// What gets one name: a clause, or neighbours in a flat condition that make one thought.
type Part<'a> = Vec<&'a Expr>;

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
        if test.is_none_or(|test| id(test) != id(condition)) {
            continue;
        }
        let count = clauses(condition, &|_| false).iter().filter(|it| !it.is_name_expr()).count();
        if count > limit {
            let message = format!("a condition with {count} clauses; give each a name");
            out.propose(condition, message, move |fix| {
                name_clauses(cx, fix, condition, &call.arguments)
            });
            out.minor_if(reads_plainly(cx, condition));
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

/// `is_one` keeps an operator's operands together.
fn clauses<'a>(expr: &'a Expr, is_one: &dyn Fn(&'a Expr) -> bool) -> Vec<&'a Expr> {
    match &operands(expr)[..] {
        operands if operands.is_empty() || is_one(expr) => vec![expr],
        operands => operands.iter().flat_map(|it| clauses(it, is_one)).collect(),
    }
}

/// The one operator of a flat condition, and its parts.
fn flat<'a>(cx: Context<'a>, condition: &'a Expr) -> Option<(Operator, Vec<Part<'a>>)> {
    let op = condition.as_bin_op_expr()?.op;
    let items = clauses(condition, &|it| it.as_bin_op_expr().is_none_or(|it| it.op != op));
    let is_single =
        |item: &&'a Expr| naming::is_one(cx, item) || clauses(item, &|_| false).len() == 1;
    let parts = items.chunk_by(|a, b| naming::belong_together(cx, a, b, op));
    items.iter().all(is_single).then(|| (op, parts.map(<[_]>::to_vec).collect()))
}

/// The words for each part of a flat condition, if the code states them all and each has its own column.
fn stated<'a>(cx: Context<'a>, parts: &[Part<'a>]) -> Option<Vec<String>> {
    let has_own_column = parts.iter().map(|part| cx.naming.main_column(part[0])).all_unique();
    let words = parts.iter().map(|part| naming::stated(cx, part[0]));
    // `has_owner` says no more than `owner.isNotNull()`.
    let adds_little = parts
        .iter()
        .all(|part| part.len() == 1 && part[0].is_call_expr() && naming::is_one(cx, part[0]));
    words
        .collect::<Option<_>>()
        .filter(|_| has_own_column && !adds_little && parts.len() <= MAX_NAMED)
}

/// One operator over short tests, or two short lines, hide no logic. Names would only repeat them.
fn reads_plainly<'a>(cx: Context<'a>, condition: &'a Expr) -> bool {
    let is_short = |test: &&Expr| !cx.tree.quote(*test).is_multiline();
    flat(cx, condition).is_some_and(|(_, parts)| parts.iter().flatten().all(is_short))
        || clauses(condition, &|_| false).len() <= 4
            && condition.range().len().to_usize() < 2 * cx.edit.line_length()
}

fn name_clauses<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    condition: &'a Expr,
    arguments: &Arguments,
) -> Attempt {
    let line = cx.edit.line_to_hoist_above(condition)?;
    let flat = flat(cx, condition);
    let parts = match &flat {
        Some((_, parts)) => parts.clone(),
        None => clauses(condition, &|it| naming::is_one(cx, it))
            .into_iter()
            .map(|it| vec![it])
            .collect(),
    };
    let names = names(cx, fix, &parts, flat.as_ref().and_then(|_| stated(cx, &parts)))?;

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
    let op = flat.as_ref().map_or(Operator::BitAnd, |(op, _)| *op);
    let (mut definitions, mut from) = (String::new(), range.start());
    for (index, (part, name)) in parts.iter().zip(&names).enumerate() {
        let (end, next) = (
            part[part.len() - 1].end(),
            parts.get(index + 1).map_or(range.end(), |it| it[0].start()),
        );
        let trailing = cx.tree.trailing_comment(end).filter(|it| it.end() <= next);
        definitions += &cx.edit.loose_comments(
            TextRange::new(from, end),
            &part.iter().map(Ranged::range).collect_vec(),
        );
        from = trailing.map_or(end, |it| it.end());
        let comment = trailing.map_or("", |it| cx.tree.comment(it));
        if part[0].is_name_expr() || names[..index].contains(name) {
            definitions.extend(trailing.map(|_| format!("{comment}\n")));
        } else {
            let tests = part.iter().map(|it| {
                cx.edit.operand(it, if part.len() > 1 { Binds::AddSub } else { Binds::Lambda })
            });
            definitions += &format!("{name} = ({})  {comment}\n", tests.format(&format!(" {op} ")));
        }
    }
    definitions += &cx.edit.loose_comments(TextRange::new(from, range.end()), &[]);
    let name_of =
        |clause: &Expr| Some(&*names[parts.iter().position(|it| id(it[0]) == id(clause))?]);
    let text =
        if flat.is_some() { names.join(&format!(" {op} ")) } else { spelled(condition, &name_of) };
    fix.extend([cx.edit.assign_above(line, &definitions), Edit::replace(range, text)]);
    Ok(())
}

/// The variable for each part: the one that it is, the one that the code states, or a suggestion.
fn names<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    parts: &[Part<'a>],
    stated: Option<Vec<String>>,
) -> Attempt<Vec<String>> {
    let stmt = cx.tree.statement(id(parts[0][0]));
    let (scope, (block, _)) = (cx.sema.scopes.scope_of(id(stmt)), cx.tree.block(stmt));
    let names = parts.iter().enumerate().map(|(index, part)| {
        if let Some(variable) = part[0].as_name_expr() {
            return Ok(variable.id.to_string());
        }
        let sharing =
            Sharing::meaning((stmt.start(), part.iter().map(|it| shape(it)).collect_vec()))
                .or_outside(block);
        let spelled = |words: &str| cx.naming.variable(words, stmt.start());
        match fix.fresh(stated.as_ref().map(|all| spelled(&all[index])), scope, sharing) {
            Some(name) => Ok(name),
            None => fix.suggest(spelled(&naming::suggested(cx, part[0])), scope, sharing),
        }
    });
    let names: Vec<_> = names.collect::<Attempt<_>>()?;
    let too_many = "it has too many clauses for a name each; build them from a list or group them";
    require(names.iter().unique().count() <= MAX_NAMED, too_many).and(Ok(names))
}

/// The operator tree over the clauses' names. `&` inside `|` keeps parentheses for the reader.
fn spelled<'n>(expr: &Expr, name_of: &dyn Fn(&Expr) -> Option<&'n str>) -> String {
    let operand = |child: &Expr| {
        let is_mixed = child.is_bin_op_expr() && Binds::from_expr(child) != Binds::from_expr(expr);
        let is_bare = name_of(child).is_some()
            || !is_mixed && Binds::from_expr(child) >= needed_binding(expr, child);
        if is_bare { spelled(child, name_of) } else { format!("({})", spelled(child, name_of)) }
    };
    match (expr, &operands(expr)[..]) {
        _ if let Some(name) = name_of(expr) => name.to_string(),
        (Expr::BinOp(it), [left, right]) => {
            format!("{} {} {}", operand(left), it.op, operand(right))
        }
        (_, operands) => format!("~{}", operands.iter().map(|it| operand(it)).format("")),
    }
}
