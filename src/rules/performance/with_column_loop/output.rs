//! The rewritten loop: a comprehension where the body is one guarded call, and otherwise the same
//! loop collecting its expressions.

use itertools::Itertools;
use ruff_python_ast::OperatorPrecedence as Binds;
use ruff_python_ast::{CmpOp, Expr, Stmt, StmtFor, UnaryOp};
use ruff_text_size::Ranged;
use ruff_text_size::{TextRange, TextSize};

use super::parts::{Form, Loop, Write};
use super::turns::Turns;
use crate::edit::{Attempt, Draft, Edit, Sharing, require};
use crate::naming::wording::{column_words, telling};
use crate::plan::Op;
use crate::rules::Context;
use crate::spark::{ColumnName, Method, column, frame, func};
use crate::syntax::{id, last_word, unwind};

const NO_NAME: &str = "no meaningful name is free for the new variable";

pub fn write<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    each: &Loop<'a>,
    turns: &Turns<'a>,
) -> Attempt {
    let Form::For(stmt) = each.form else { return reduce(cx, fix, each, turns) };
    cx.edit.own_line(cx.tree.statement(each.node.id()))?;
    match filters(cx, each, stmt) {
        _ if turns.is_fold => fold(cx, fix, each, stmt, turns),
        Some(filters) => comprehension(cx, fix, each, stmt, &filters, turns),
        None => collect(cx, fix, each, stmt, turns),
    }
}

#[derive(PartialEq)]
enum Projection {
    WithColumns,
    /// `select("*", ...)`
    Append,
    /// A `select` of every column, updated or not.
    Rebuild,
}

fn projection<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    each: &Loop<'a>,
    turns: &Turns,
) -> Projection {
    let are_new = turns.names.as_ref().is_some_and(|names| {
        let columns = each.first_value(cx).and_then(|frame| cx.plan.schema(frame).names());
        let is_new = |name: &ColumnName| {
            !name.needs_quoting() && columns.as_ref().is_some_and(|own| !own.contains(name))
        };
        names.iter().all_unique() && names.iter().all(is_new)
    });
    if are_new {
        Projection::Append
    } else if cx.option::<String>("form") == "auto" && fix.method(frame::WITH_COLUMNS).is_ok() {
        Projection::WithColumns
    } else if turns.is_in_place {
        Projection::Rebuild
    } else {
        Projection::Append
    }
}

/// The statements that apply the dict `updates` to the frame.
fn application(
    cx: Context,
    each: &Loop,
    turns: &Turns,
    form: &Projection,
    updates: &str,
) -> String {
    let (frame, star) = (cx.tree.quote(each.frame), cx.quoted("*"));
    let [with_columns, select, alias, columns] =
        [frame::WITH_COLUMNS, frame::SELECT, column::ALIAS, frame::COLUMNS].map(Method::name);
    match form {
        // Spark Connect rejects an empty dict.
        Projection::WithColumns if !turns.always_writes => {
            format!("if {updates}:\n\t{frame} = {frame}.{with_columns}({updates})")
        }
        Projection::WithColumns => format!("{frame} = {frame}.{with_columns}({updates})"),
        Projection::Append => format!(
            "{frame} = {frame}.{select}({star}, *[column.{alias}(name) for name, column in {updates}.items()])"
        ),
        Projection::Rebuild => format!(
            "{frame} = {frame}.{select}(*[{updates}.get(name, {frame}[name]).{alias}(name) for name in {frame}.{columns}])"
        ),
    }
}

/// The call that writes every column, where it needs no variable of its own.
fn single_call(
    cx: Context,
    write: &Write,
    clauses: &str,
    form: &Projection,
    turns: &Turns,
) -> Option<String> {
    match form {
        Projection::WithColumns if turns.always_writes => {
            Some(format!("{}({})", frame::WITH_COLUMNS.name(), dict(cx, write, clauses)))
        }
        Projection::Append => {
            let (value, key) =
                (cx.edit.operand(write.value, Binds::CallAttribute), cx.tree.quote(write.key));
            Some(format!(
                "{}({}, *[{value}.{}({key}) {clauses}])",
                frame::SELECT.name(),
                cx.quoted("*"),
                column::ALIAS.name()
            ))
        }
        _ => None,
    }
}

fn dict(cx: Context, write: &Write, clauses: &str) -> String {
    format!(
        "{{{}: {} {clauses}}}",
        cx.edit.operand(write.key, Binds::Or),
        cx.edit.operand(write.value, Binds::IfElse)
    )
}

/// The conditions around the body's one write, if a comprehension can stand for the loop.
fn filters<'a>(cx: Context<'a>, each: &Loop<'a>, stmt: &'a StmtFor) -> Option<Vec<String>> {
    let (mut filters, mut block) = (Vec::new(), &stmt.body[..]);
    while let [Stmt::If(choice), rest @ ..] = block {
        let skips = matches!(choice.body[..], [Stmt::Continue(_)]);
        block = match (skips, &choice.elif_else_clauses[..], rest) {
            (true, [], rest) => rest,
            (true, [other], []) if other.test.is_none() => &other.body,
            (false, [], []) => &choice.body,
            _ => return None,
        };
        filters.push(if skips {
            negated(cx, &choice.test)
        } else {
            cx.edit.operand(&choice.test, Binds::And)
        });
    }
    let whole =
        TextRange::new(stmt.start(), cx.tree.logical_line(each.writes[0].key.start()).end());
    let is_movable = |it: &TextRange| {
        cx.tree.starts_line(it.start()) || each.writes[0].value.range().contains_range(*it)
    };
    // Two levels further in, a list that filled its line would take one for each item.
    let header = cx.tree.line(stmt.start()).len().to_usize();
    let is_crowded = each.iterable.is_list_expr()
        && header + 8 > cx.edit.line_length()
        && !cx.tree.quote(each.iterable).is_multiline();
    let has_long_test = filters.iter().any(|it| it.len() + 24 > cx.edit.line_length());
    let fits = !is_crowded
        && !has_long_test
        && block.len() == 1
        && each.writes.len() == 1
        && cx.sema.fits_comprehension(stmt)
        && cx.tree.comments_in(whole).iter().all(is_movable);
    fits.then_some(filters)
}

fn negated(cx: Context, test: &Expr) -> String {
    let opposite = |op: &[CmpOp]| {
        matches!(
            op,
            [CmpOp::Eq | CmpOp::NotEq | CmpOp::In | CmpOp::NotIn | CmpOp::Is | CmpOp::IsNot]
        )
    };
    match test {
        Expr::UnaryOp(it) if it.op == UnaryOp::Not => cx.edit.operand(&it.operand, Binds::And),
        Expr::Compare(it) if opposite(&it.ops) => {
            let [left, right] =
                [&*it.left, &it.comparators[0]].map(|it| cx.edit.operand(it, Binds::BitOr));
            format!("{left} {} {right}", it.ops[0].negate())
        }
        _ => format!("not {}", cx.edit.operand(test, Binds::Not)),
    }
}

fn comprehension<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    each: &Loop<'a>,
    stmt: &'a StmtFor,
    filters: &[String],
    turns: &Turns,
) -> Attempt {
    let (write, frame) = (&each.writes[0], cx.tree.quote(each.frame));
    let mut clauses = format!(
        "for {} in {}",
        cx.tree.quote(&*stmt.target),
        cx.edit.operand(each.iterable, Binds::Or)
    );
    clauses.extend((!filters.is_empty()).then(|| format!(" if {}", filters.join(" and "))));
    let mut range = TextRange::new(stmt.start(), cx.tree.logical_line(write.key.start()).end());
    let comments = cx.edit.loose_comments(range, &[write.value.range(), each.iterable.range()]);
    let form = projection(cx, fix, each, turns);
    let Some(call) = single_call(cx, write, &clauses, &form, turns) else {
        let name = dict_name(cx, fix, each)?;
        let draft = format!(
            "{comments}{name} = {}\n{}",
            dict(cx, write, &clauses),
            application(cx, each, turns, &form, &name)
        );
        fix.add(cx.edit.redraft(range, draft));
        return Ok(());
    };
    // `result = source` before the loop would be left as a dead alias.
    let (block, index) = cx.tree.block(cx.tree.statement(id(stmt)));
    let alias = index.checked_sub(1).and_then(|it| block[it].as_assign_stmt()).filter(|it| {
        let gap = TextRange::new(it.start(), stmt.start());
        matches!(&it.targets[..], [only] if each.is_frame( only))
            && it.value.is_name_expr()
            && cx.tree.comments_in(gap).is_empty()
            && cx.tree.starts_line(it.start())
            && cx.tree.program.cell_at(it.start()).range
                == cx.tree.program.cell_at(stmt.start()).range
            && cx.tree.exprs_in(stmt).filter(|it| each.is_frame(it)).count() == 2
    });
    range = alias.map_or(range, |it| range.cover(it.range()));
    let source = alias.map_or(frame, |it| cx.tree.quote(&*it.value));
    fix.add(cx.edit.redraft(range, format!("{comments}{frame} = {source}.{call}")));
    Ok(())
}

fn reduce<'a>(cx: Context<'a>, fix: &mut Draft<'a>, each: &Loop<'a>, turns: &Turns) -> Attempt {
    let (Form::Reduce { item, initial, .. }, [write], Some(whole)) =
        (each.form, &each.writes[..], each.node.expr())
    else {
        return Err("its function writes more than one column".into());
    };
    let line = cx.edit.line_to_hoist_above(whole)?;
    let clauses = format!("for {item} in {}", cx.edit.operand(each.iterable, Binds::Or));
    let form = projection(cx, fix, each, turns);
    let receiver = cx.edit.operand(initial, Binds::CallAttribute);
    let mut draft = cx.edit.loose_comments(
        whole.range(),
        &[write.value.range(), each.iterable.range(), initial.range()],
    );
    let value = match single_call(cx, write, &clauses, &form, turns) {
        Some(call) => format!("{receiver}.{call}"),
        None => {
            require(
                form == Projection::WithColumns && initial.is_name_expr(),
                "its initial frame needs a variable first",
            )?;
            let name = dict_name(cx, fix, each)?;

            draft.push_str(&format!("{name} = {}\n", dict(cx, write, &clauses)));
            let choice = format!(
                "{receiver}.{} if {name} else {receiver}",
                fix.call(frame::WITH_COLUMNS, &name)?
            );
            if cx.tree.parent_expr(whole).is_some() { format!("({choice})") } else { choice }
        }
    };
    let [before, after] = [(line.start(), whole.start()), (whole.end(), line.end())]
        .map(|(a, b)| cx.tree.quote(TextRange::new(a, b)));
    fix.add(cx.edit.redraft(line, format!("{draft}{before}{value}{after}")));
    Ok(())
}

fn collect<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    each: &Loop<'a>,
    stmt: &'a StmtFor,
    turns: &Turns<'a>,
) -> Attempt {
    let name = dict_name(cx, fix, each)?;
    let form = projection(cx, fix, each, turns);
    let slot = |key: &Expr| format!("{name}[{}]", cx.tree.quote(key));
    let pending = |site: &'a Expr| match cx.plan.column_key(site) {
        Some(key) => slot(key),
        None => cx
            .plan
            .column_name(site)
            .map_or_else(|| slot(site), |it| format!("{name}[{}]", cx.quoted(&it))),
    };
    let around = [format!("{name} = {{}}"), application(cx, each, turns, &form, &name)];
    fix.extend(keep_loop(cx, each, stmt, turns, around, slot, pending));
    Ok(())
}

fn fold<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    each: &Loop<'a>,
    stmt: &'a StmtFor,
    turns: &Turns<'a>,
) -> Attempt {
    let (key, frame) = (each.writes[0].key, cx.tree.quote(each.frame));
    let body = stmt.range();
    let mut symbols = cx.tree.exprs_in(key).filter_map(|it| cx.sema.scopes.symbol(it));
    require(
        symbols.all(|it| cx.sema.scopes.bindings_of(it).all(|it| !body.contains_inclusive(it.at))),
        "the column's name is computed in the loop",
    )?;
    let words =
        cx.sema.string_value(key).map_or_else(|| telling(last_word(key)), |it| column_words(&it));
    let words = words.filter(|it| !matches!(&**it, "col" | "column"));
    let candidates =
        words.iter().flat_map(|it| [it.clone(), format!("{it}_column"), format!("updated_{it}")]);
    let by_list = words_of(cx, each.iterable).map(|it| format!("after_{it}"));
    let name = fix
        .fresh(
            candidates.chain(["updated".into()]).chain(by_list),
            cx.sema.scopes.scope_of(id(stmt)),
            Sharing::default(),
        )
        .ok_or(NO_NAME)?;
    let (col, with_column) = (fix.function(func::COL, key)?, fix.method(frame::WITH_COLUMN)?);
    let key = cx.tree.quote(key);
    let around = [
        format!("{name} = {col}({key})"),
        format!("{frame} = {frame}.{with_column}({key}, {name})"),
    ];
    fix.extend(keep_loop(cx, each, stmt, turns, around, |_| name.clone(), |_| name.clone()));
    Ok(())
}

/// Keeps the loop, with each write assigned to its `slot`, between the two statements of `around`.
fn keep_loop<'a>(
    cx: Context<'a>,
    each: &Loop<'a>,
    stmt: &'a StmtFor,
    turns: &Turns<'a>,
    around: [String; 2],
    slot: impl Fn(&Expr) -> String,
    pending: impl Fn(&'a Expr) -> String,
) -> Vec<Edit> {
    let indentation = cx.tree.indentation(stmt.start());
    let mut edits =
        vec![Edit::insert(stmt.start(), format!("{}\n", around[0])).drafted(indentation)];
    for (own, writes) in
        &each.writes.iter().chunk_by(|write| cx.tree.statement(id(write.key)).range())
    {
        let mut from = own.start();
        let mut lines = writes.map(|write| {
            let region = TextRange::new(
                std::mem::replace(&mut from, write.call.expr.end()),
                write.call.expr.end(),
            );
            let sites =
                turns.forwarded.iter().filter(|it| write.value.range().contains_range(it.range()));
            let mut value = cx.tree.quote(write.value).to_string();
            for site in
                sites.unique_by(|it| id(**it)).sorted_by_key(|it| std::cmp::Reverse(it.start()))
            {
                value.replace_range(
                    std::ops::Range::<usize>::from(site.range() - write.value.start()),
                    &pending(site),
                );
            }
            format!(
                "{}{} = ({value})",
                cx.edit.loose_comments(region, &[write.value.range()]),
                slot(write.key)
            )
        });
        edits.push(cx.edit.redraft(own, lines.join("\n")));
    }
    let mut end = cx.tree.logical_line(stmt.end() - TextSize::new(1)).end();
    // Comments that close the loop's body stay in it.
    while let Some(comment) =
        cx.tree.comments_in(cx.tree.line(cx.tree.full_lines(TextRange::empty(end)).end())).first()
        && comment.start() > end
        && cx.tree.starts_line(comment.start())
        && cx.tree.indentation(comment.start()).len() > indentation.len()
    {
        end = comment.end();
    }
    edits.push(Edit::insert(end, format!("\n{}", around[1])).drafted(indentation));
    edits
}

fn dict_name<'a>(cx: Context<'a>, fix: &mut Draft<'a>, each: &Loop<'a>) -> Attempt<String> {
    let values = each.writes.iter().map(|write| cx.plan.column(write.value)).collect_vec();
    let is_constant =
        |write: &Write<'a>| unwind(write.value).any(|link| cx.sema.func(link) == Some(func::LIT));
    let shared = values.iter().map(|value| &value.op).all_equal_value().ok();
    let by_step = match shared {
        _ if each.writes.iter().all(is_constant) => Some("new_columns"),
        Some(Op::Method(column::CAST)) => Some("casts"),
        Some(Op::Func(func::TRIM | func::LTRIM | func::RTRIM)) => Some("trimmed"),
        Some(Op::Func(func::LPAD | func::RPAD)) => Some("padded"),
        Some(Op::Func(func::ROUND)) => Some("rounded"),
        Some(Op::Func(func::COALESCE)) => Some("filled"),
        Some(Op::Func(func::TO_DATE | func::TO_TIMESTAMP)) => Some("parsed"),
        Some(Op::Func(func::REGEXP_REPLACE)) => Some("replaced"),
        _ => None,
    };
    let list = each.iterable.as_name_expr().and_then(|it| telling(&it.id));
    let qualified =
        [words_of(cx, each.frame), list].into_iter().flatten().map(|it| format!("{it}_updates"));
    // Casts often come in several loops, one for each type.
    let types =
        each.writes.iter().map(|it| cx.plan.data_type(it.value)).all_equal_value().ok().flatten();
    let typed = types
        .map(|own| own.to_string())
        .filter(|it| by_step == Some("casts") && it.chars().all(char::is_alphabetic));
    let candidates = typed
        .map(|it| format!("{it}_casts"))
        .into_iter()
        .chain(by_step.into_iter().chain(["updates"]).map(String::from))
        .chain(qualified)
        .chain(["column_updates".into()]);
    let scope = cx.sema.scopes.scope_of(id(cx.tree.statement(each.node.id())));
    Ok(fix.fresh(candidates, scope, Sharing::default()).ok_or(NO_NAME)?)
}

fn words_of(cx: Context, expr: &Expr) -> Option<String> {
    telling(&cx.tree.terms(expr).join("_"))
}
