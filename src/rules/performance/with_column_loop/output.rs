//! The rewritten loop: a comprehension where the body is one guarded call, and otherwise the same
//! loop collecting its expressions.

use itertools::Itertools;
use ruff_python_ast::{CmpOp, Expr, OperatorPrecedence as Binds, Stmt, StmtFor, UnaryOp};
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::proof::Proof;
use super::shape::{Form, Loop, Write};
use crate::edit::{Attempt, Edit, Fix, require};
use crate::rewrite::wording::{column_words, telling};
use crate::rules::Context;
use crate::semantic::Origin;
use crate::spark::{folded, since};
use crate::syntax::{id, unwind};

const NO_NAME: &str = "no meaningful name is free for the new variable";

pub fn write<'a>(cx: &Context<'a>, each: &Loop<'a>, proof: &Proof<'a>) -> Attempt {
    let Form::For(stmt) = each.form else { return reduce(cx, each, proof) };
    cx.own_line(cx.statement(each.node.id()))?;
    match filters(cx, each, stmt) {
        _ if proof.is_fold => fold(cx, each, stmt, proof),
        Some(filters) => comprehension(cx, each, stmt, &filters, proof),
        None => collect(cx, each, stmt, proof),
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

fn projection<'a>(cx: &Context<'a>, each: &Loop<'a>, proof: &Proof) -> (Projection, Fix) {
    let before = match each.form {
        Form::Reduce { initial, .. } => Some(initial),
        Form::For(_) => {
            let bindings = cx.reaching(each.frame);
            let mut outside =
                bindings.iter().filter(|it| !each.node.range().contains_inclusive(it.at));
            outside.next().filter(|_| outside.next().is_none()).and_then(|it| match it.origin {
                Origin::Value(value) if !runs_again(cx, each, value) => Some(value),
                _ => None,
            })
        }
    };
    let are_new = proof.names.as_ref().zip(before.and_then(|it| cx.columns_of(it))).is_some_and(
        |(names, columns)| {
            let lowered = |names: &[String]| names.iter().map(|it| folded(it)).collect_vec();
            let (names, columns) = (lowered(names), lowered(&columns));
            names.iter().all_unique()
                && !names.iter().any(|it| columns.contains(it) || it.contains(['.', '`']))
        },
    );
    let risk = |risk: &str| Fix::default().risking(risk);
    match cx.option::<String>("form").as_str() {
        _ if are_new => (Projection::Append, Fix::default()),
        "auto" if cx.targets(since::WITH_COLUMNS) => {
            (Projection::WithColumns, Fix { relies_on_target: true, ..Fix::default() })
        }
        _ if proof.is_in_place => (
            Projection::Rebuild,
            risk(
                "assumes that the frame's column names are distinct, have no dots, and are spelled as in the loop",
            ),
        ),
        _ => (Projection::Append, risk("assumes that every column that the loop writes is new")),
    }
}

/// Whether the loop can run a second time on its own result, in an outer loop or a notebook cell.
fn runs_again(cx: &Context, each: &Loop, first_value: &Expr) -> bool {
    let cell = |offset| cx.program.cell_at(offset).range;
    cell(first_value.start()) != cell(each.node.start())
        || cx.loop_around(each.node.id()).is_some_and(|it| !cx.contains(id(it), id(first_value)))
}

/// The statements that apply the dict `updates` to the frame.
fn application(
    cx: &Context,
    each: &Loop,
    proof: &Proof,
    form: &Projection,
    updates: &str,
) -> String {
    let (frame, star) = (cx.source(each.frame), cx.style().quoted("*"));
    match form {
        // Spark Connect rejects an empty dict.
        Projection::WithColumns if !proof.always_writes => {
            format!("if {updates}:\n\t{frame} = {frame}.withColumns({updates})")
        }
        Projection::WithColumns => format!("{frame} = {frame}.withColumns({updates})"),
        Projection::Append => format!(
            "{frame} = {frame}.select({star}, *[column.alias(name) for name, column in {updates}.items()])"
        ),
        Projection::Rebuild => format!(
            "{frame} = {frame}.select(*[{updates}.get(name, {frame}[name]).alias(name) for name in {frame}.columns])"
        ),
    }
}

/// The call that writes every column, where it needs no variable of its own.
fn single_call(
    cx: &Context,
    write: &Write,
    clauses: &str,
    form: &Projection,
    proof: &Proof,
) -> Option<String> {
    match form {
        Projection::WithColumns if proof.always_writes => {
            Some(format!("withColumns({})", dict(cx, write, clauses)))
        }
        Projection::Append => {
            let (value, key) =
                (cx.operand(write.value, Binds::CallAttribute), cx.source(write.key));
            Some(format!("select({}, *[{value}.alias({key}) {clauses}])", cx.style().quoted("*")))
        }
        _ => None,
    }
}

fn dict(cx: &Context, write: &Write, clauses: &str) -> String {
    format!(
        "{{{}: {} {clauses}}}",
        cx.operand(write.key, Binds::Or),
        cx.operand(write.value, Binds::IfElse)
    )
}

/// The conditions around the body's one write, if a comprehension can stand for the loop.
fn filters<'a>(cx: &Context<'a>, each: &Loop<'a>, stmt: &'a StmtFor) -> Option<Vec<String>> {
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
            cx.operand(&choice.test, Binds::And)
        });
    }
    let whole = TextRange::new(stmt.start(), cx.logical_line(each.writes[0].key.start()).end());
    let is_movable = |it: &TextRange| {
        cx.starts_line(it.start()) || each.writes[0].value.range().contains_range(*it)
    };
    let fits = block.len() == 1
        && each.writes.len() == 1
        && cx.fits_comprehension(stmt)
        && cx.comments_in(whole).iter().all(is_movable);
    fits.then_some(filters)
}

fn negated(cx: &Context, test: &Expr) -> String {
    let opposite = |op: &[CmpOp]| {
        matches!(
            op,
            [CmpOp::Eq | CmpOp::NotEq | CmpOp::In | CmpOp::NotIn | CmpOp::Is | CmpOp::IsNot]
        )
    };
    match test {
        Expr::UnaryOp(it) if it.op == UnaryOp::Not => cx.operand(&it.operand, Binds::And),
        Expr::Compare(it) if opposite(&it.ops) => {
            let [left, right] =
                [&*it.left, &it.comparators[0]].map(|it| cx.operand(it, Binds::BitOr));
            format!("{left} {} {right}", it.ops[0].negate())
        }
        _ => format!("not {}", cx.operand(test, Binds::Not)),
    }
}

fn comprehension<'a>(
    cx: &Context<'a>,
    each: &Loop<'a>,
    stmt: &'a StmtFor,
    filters: &[String],
    proof: &Proof,
) -> Attempt {
    let (write, frame) = (&each.writes[0], cx.source(each.frame));
    let mut clauses =
        format!("for {} in {}", cx.source(&*stmt.target), cx.operand(each.iterable, Binds::Or));
    clauses.extend((!filters.is_empty()).then(|| format!(" if {}", filters.join(" and "))));
    let mut range = TextRange::new(stmt.start(), cx.logical_line(write.key.start()).end());
    let comments = cx.loose_comments(range, &[write.value.range(), each.iterable.range()]);
    let (form, fix) = projection(cx, each, proof);
    let Some(call) = single_call(cx, write, &clauses, &form, proof) else {
        let (name, claim) = dict_name(cx, each)?;
        let draft = format!(
            "{comments}{name} = {}\n{}",
            dict(cx, write, &clauses),
            application(cx, each, proof, &form, &name)
        );
        return Ok(Fix::from(cx.redraft(range, draft)).with(fix).with(claim));
    };
    // `result = source` before the loop would be left as a dead alias.
    let (block, index) = cx.block(cx.statement(id(stmt)));
    let alias = index.checked_sub(1).and_then(|it| block[it].as_assign_stmt()).filter(|it| {
        let gap = TextRange::new(it.start(), stmt.start());
        matches!(&it.targets[..], [only] if each.is_frame(cx, only))
            && it.value.is_name_expr()
            && cx.comments_in(gap).is_empty()
            && cx.starts_line(it.start())
            && cx.program.cell_at(it.start()).range == cx.program.cell_at(stmt.start()).range
            && cx.exprs_in(stmt).filter(|it| each.is_frame(cx, it)).count() == 2
    });
    range = alias.map_or(range, |it| range.cover(it.range()));
    let source = alias.map_or(frame, |it| cx.source(&*it.value));
    Ok(Fix::from(cx.redraft(range, format!("{comments}{frame} = {source}.{call}"))).with(fix))
}

fn reduce<'a>(cx: &Context<'a>, each: &Loop<'a>, proof: &Proof) -> Attempt {
    let (Form::Reduce { item, initial }, [write], Some(whole)) =
        (each.form, &each.writes[..], each.node.expr())
    else {
        return Err("its function writes more than one column".into());
    };
    let line = cx.line_to_hoist_above(whole)?;
    let clauses = format!("for {item} in {}", cx.operand(each.iterable, Binds::Or));
    let (form, mut fix) = projection(cx, each, proof);
    let receiver = cx.operand(initial, Binds::CallAttribute);
    let mut draft = cx.loose_comments(
        whole.range(),
        &[write.value.range(), each.iterable.range(), initial.range()],
    );
    let value = match single_call(cx, write, &clauses, &form, proof) {
        Some(call) => format!("{receiver}.{call}"),
        None => {
            require(
                form == Projection::WithColumns && initial.is_name_expr(),
                "its initial frame needs a variable first",
            )?;
            let (name, claim) = dict_name(cx, each)?;
            fix = fix.with(claim);
            draft.push_str(&format!("{name} = {}\n", dict(cx, write, &clauses)));
            let choice = format!("{receiver}.withColumns({name}) if {name} else {receiver}");
            if cx.parent_expr(whole).is_some() { format!("({choice})") } else { choice }
        }
    };
    let [before, after] = [(line.start(), whole.start()), (whole.end(), line.end())]
        .map(|(a, b)| cx.source(TextRange::new(a, b)));
    draft.extend([before, &value, after]);

    Ok(Fix::from(cx.redraft(line, draft)).with(fix))
}

fn collect<'a>(cx: &Context<'a>, each: &Loop<'a>, stmt: &'a StmtFor, proof: &Proof<'a>) -> Attempt {
    let (name, claim) = dict_name(cx, each)?;
    let (form, fix) = projection(cx, each, proof);
    let slot = |key: &Expr| format!("{name}[{}]", cx.source(key));
    let pending = |site: &'a Expr| match cx.column_key(site) {
        Some(key) => slot(key),
        None => cx
            .column_name(site)
            .map_or_else(|| slot(site), |it| format!("{name}[{}]", cx.style().quoted(&it))),
    };
    let around = [format!("{name} = {{}}"), application(cx, each, proof, &form, &name)];
    Ok(keep_loop(cx, each, stmt, proof, around, slot, pending).with(fix).with(claim))
}

fn fold<'a>(cx: &Context<'a>, each: &Loop<'a>, stmt: &'a StmtFor, proof: &Proof<'a>) -> Attempt {
    let (key, frame) = (each.writes[0].key, cx.source(each.frame));
    let body = stmt.range();
    let mut symbols = cx.exprs_in(key).filter_map(|it| cx.scopes.symbol(it));
    require(
        symbols.all(|it| cx.scopes.bindings_of(it).all(|it| !body.contains_inclusive(it.at))),
        "the column's name is computed in the loop",
    )?;
    let words =
        cx.string_value(key).map_or_else(|| telling(cx.source(key)), |it| column_words(&it));
    let words = words.filter(|it| !matches!(&**it, "col" | "column"));
    let candidates =
        words.iter().flat_map(|it| [it.clone(), format!("{it}_column"), format!("updated_{it}")]);
    let by_list = telling(cx.source(each.iterable)).map(|it| format!("after_{it}"));
    let (name, claim) = cx
        .fresh(candidates.chain(["updated".into()]).chain(by_list), cx.scopes.scope_of(id(stmt)))
        .ok_or(NO_NAME)?;
    let (col, import) = cx.function("col", key)?;
    let key = cx.source(key);
    let around =
        [format!("{name} = {col}({key})"), format!("{frame} = {frame}.withColumn({key}, {name})")];
    Ok(keep_loop(cx, each, stmt, proof, around, |_| name.clone(), |_| name.clone())
        .with(claim)
        .with(import))
}

/// Keeps the loop, with each write assigned to its `slot`, between the two statements of `around`.
fn keep_loop<'a>(
    cx: &Context<'a>,
    each: &Loop<'a>,
    stmt: &'a StmtFor,
    proof: &Proof<'a>,
    around: [String; 2],
    slot: impl Fn(&Expr) -> String,
    pending: impl Fn(&'a Expr) -> String,
) -> Fix {
    let indentation = cx.indentation(stmt.start());
    let mut edits =
        vec![Edit::insert(stmt.start(), format!("{}\n", around[0])).drafted(indentation)];
    for (own, writes) in &each.writes.iter().chunk_by(|write| cx.statement(id(write.key)).range()) {
        let mut from = own.start();
        let mut lines = writes.map(|write| {
            let region = TextRange::new(
                std::mem::replace(&mut from, write.call.expr.end()),
                write.call.expr.end(),
            );
            let sites =
                proof.forwarded.iter().filter(|it| write.value.range().contains_range(it.range()));
            let mut value = cx.source(write.value).to_string();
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
                cx.loose_comments(region, &[write.value.range()]),
                slot(write.key)
            )
        });
        edits.push(cx.redraft(own, lines.join("\n")));
    }
    let mut end = cx.logical_line(stmt.end() - TextSize::new(1)).end();
    // Comments that close the loop's body stay in it.
    while let Some(comment) = cx.comments_in(cx.text.line_range(cx.text.full_line_end(end))).first()
        && comment.start() > end
        && cx.starts_line(comment.start())
        && cx.indentation(comment.start()).len() > indentation.len()
    {
        end = comment.end();
    }
    edits.push(Edit::insert(end, format!("\n{}", around[1])).drafted(indentation));
    Fix::new(edits)
}

fn dict_name<'a>(cx: &Context<'a>, each: &Loop<'a>) -> Attempt<(String, Fix)> {
    let step = |write: &Write<'a>| cx.called_name(write.value);
    let is_constant = |write: &Write<'a>| {
        unwind(write.value).any(|it| cx.function_call(it).is_some_and(|(it, _)| it.name == "lit"))
    };
    let by_step = match each.writes.iter().map(step).all_equal_value().ok().flatten() {
        _ if each.writes.iter().all(is_constant) => Some("new_columns"),
        Some("cast") => Some("casts"),
        Some("trim" | "ltrim" | "rtrim") => Some("trimmed"),
        Some("lpad" | "rpad") => Some("padded"),
        Some("round") => Some("rounded"),
        Some("coalesce") => Some("filled"),
        Some("to_date" | "to_timestamp") => Some("parsed"),
        Some("regexp_replace") => Some("replaced"),
        _ => None,
    };
    let list = each.iterable.as_name_expr().and_then(|it| telling(&it.id));
    let qualified = [telling(cx.source(each.frame)), list]
        .into_iter()
        .flatten()
        .map(|it| format!("{it}_updates"));
    // Casts often come in several loops, one for each type.
    let types =
        each.writes.iter().map(|it| cx.data_type(it.value)).all_equal_value().ok().flatten();
    let typed = types.filter(|it| by_step == Some("casts") && it.chars().all(char::is_alphabetic));
    let candidates = typed
        .map(|it| format!("{it}_casts"))
        .into_iter()
        .chain(by_step.into_iter().chain(["updates"]).map(String::from))
        .chain(qualified)
        .chain(["column_updates".into()]);
    Ok(cx.fresh(candidates, cx.scopes.scope_of(id(cx.statement(each.node.id())))).ok_or(NO_NAME)?)
}
