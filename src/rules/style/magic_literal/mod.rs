mod naming;

use std::cell::OnceCell;

use itertools::Itertools;
use ruff_python_ast::{CmpOp, Expr, Number, UnaryOp};
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextRange, TextSize};
use rustc_hash::FxHashSet;

use crate::edit::{Edit, Fix};
use crate::rewrite::wording::shared_words;
use crate::rules::Context;
use crate::semantic::MODULE;
use crate::spark::Ty;
use crate::syntax::{id, number, string};

/// With this many values for one column, a statement is a table.
const TABLE_ROWS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Number,
    Date,
    Text,
    List,
}

/// What the condition asks of the column, given the literal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Above,
    Below,
    Equal,
    Unequal,
    From,
    To,
}

struct Use<'a> {
    /// The literal, or the arguments of an `isin` that takes its values one by one.
    range: TextRange,
    condition: &'a Expr,
    kind: Kind,
    role: Role,
    /// The words for what is compared.
    subject: Option<String>,
    /// The literal's value, spelled alike whatever its quotes and spacing.
    value: String,
    /// Words for what its condition is for.
    contexts: OnceCell<[Option<String>; 4]>,
}

pub fn check(cx: &Context) {
    if cx.around.is_test {
        return;
    }
    let uses = cx.exprs_of(Ty::Column).flat_map(|condition| uses_in(cx, condition));
    let mut uses = uses
        .filter(|it| {
            !is_padding(cx, it)
                && !is_bounds_check(cx, it)
                && !is_exploring(cx, it)
                && !is_spelled_out(cx, it)
        })
        .collect_vec();
    // The cases of one long `when` are a table, which names would only make harder to read.
    let ladder = |it: &Use| (id(cx.statement(id(it.condition))), it.subject.clone(), it.kind);
    let rungs = uses.iter().map(|it| (ladder(it), it.value.clone())).unique().counts_by(|it| it.0);
    uses.retain(|it| it.kind == Kind::List || rungs[&ladder(it)] < TABLE_ROWS);
    share_among_columns(&mut uses);
    // One constant serves equal values in the same role; `> 14` and `<= 14` draw the same line.
    let mut groups = uses
        .iter()
        .into_group_map_by(|it| (&it.subject, &it.value, it.kind, it.role.family()))
        .into_values()
        .collect_vec();
    let strings: String = cx.option("strings");
    groups.retain(|group| {
        group[0].kind != Kind::Text || strings == "all" || strings == "repeated" && group.len() > 1
    });
    groups.sort_by_key(|group| group[0].range.start());
    let rivals = groups
        .iter()
        .into_group_map_by(|group| (&group[0].subject, group[0].kind, group[0].role.family()));

    let names = groups.iter().map(|group| {
        let first = group[0];
        naming::candidates(cx, group, &rivals[&(&first.subject, first.kind, first.role.family())])
    });
    let names = names.collect_vec();
    // A value that stays beside its constant would not change with it.
    let site = |it: &Use| (id(cx.statement(id(it.condition))), it.value.clone());
    let nameless = groups.iter().zip(&names).filter(|(_, it)| it.is_empty()).flat_map(|(it, _)| it);
    let left: FxHashSet<_> = nameless.map(|it| site(it)).collect();

    for (group, mut names) in groups.iter().zip(names) {
        let first = group[0];
        if group.iter().any(|it| left.contains(&site(it))) {
            names.clear();
        }
        let constant = cx.fresh(names, MODULE);
        let shown = if first.kind == Kind::List {
            "a list of values".into()
        } else {
            format!("`{}`", cx.source(first.range))
        };
        for each in group {
            let session = |it: &Use| cx.program.cell_at(it.range.start()).session;
            let first = group.iter().find(|it| session(it) == session(each)).unwrap_or(each);
            let fix = constant.clone().map(|(name, claim)| {
                definition(cx, &name, first)
                    .with(claim)
                    .with(Edit::replace(place(cx, each), name).into())
            });
            let fix = fix.ok_or("no meaningful name can be derived for it".into());
            cx.propose(
                each.range,
                format!(
                    "{shown} in a condition says nothing of its meaning; name it as a constant"
                ),
                fix,
            );
        }
    }
}

/// Columns of one family that are compared with the same list or text share its constant.
fn share_among_columns(uses: &mut [Use]) {
    let wordy = uses.iter_mut().filter(|it| matches!(it.kind, Kind::List | Kind::Text));
    for same in wordy.into_group_map_by(|it| it.value.clone()).into_values() {
        let subjects = same.iter().filter_map(|it| it.subject.clone()).unique().collect_vec();
        if let Some(family) = shared_words(&subjects) {
            same.into_iter().for_each(|it| it.subject = Some(family.clone()));
        }
    }
}

/// `is_under_16 = age < 16` has named its number.
fn is_spelled_out<'a>(cx: &Context<'a>, literal: &Use<'a>) -> bool {
    let variable = cx
        .target_name(id(literal.condition))
        .filter(|_| cx.parent_expr(literal.condition).is_none());
    let column = cx.consumer(literal.condition).and_then(|it| string(it.argument("colName")?));
    variable.or(column).is_some_and(|it| it.split('_').any(|word| word == literal.value))
}

/// `when(day < 10, concat("0", day))` pads; it is no business rule.
fn is_padding(cx: &Context, literal: &Use) -> bool {
    let outer = cx.parent_expr(literal.condition).filter(|_| literal.value == "10");
    outer.is_some_and(|it| cx.exprs_in(it).any(|it| string(it) == Some("0")))
}

/// `when(size(parts) > 2, parts[2])` guards an index.
fn is_bounds_check<'a>(cx: &Context<'a>, literal: &Use<'a>) -> bool {
    let measured = literal.condition.as_compare_expr().and_then(|it| cx.function_call(&it.left));
    let array = measured.filter(|(it, _)| it.name == "size").and_then(|(_, it)| it.args.first());
    array
        .zip(selected_by(cx, literal.condition))
        .is_some_and(|(array, result)| cx.mentions_column(result, array))
}

/// A notebook's look at some rows is thrown away with its output.
fn is_exploring<'a>(cx: &Context<'a>, literal: &Use<'a>) -> bool {
    let step = cx.consumer(literal.condition).filter(|_| cx.program.is_notebook);
    step.is_some_and(|it| cx.statement(id(it.expr)).is_expr_stmt() && cx.is_only_inspected(it.expr))
}

/// The literal, with the lines that a call took for it alone.
fn place(cx: &Context, literal: &Use) -> TextRange {
    let call = literal.condition.as_call_expr().map(|it| it.arguments.inner_range());
    let is_alone =
        |it: &TextRange| cx.source(it).trim().trim_end_matches(',') == cx.source(literal.range);
    call.filter(is_alone).unwrap_or(literal.range)
}

/// Defines the constant ahead of its first use, whose explanation moves with it.
fn definition(cx: &Context, name: &str, first: &Use) -> Fix {
    let source = cx.source(first.range);
    let is_spread = first.kind == Kind::List && !source.starts_with(['[', '{']);
    let value = if is_spread { format!("[{source}]") } else { source.to_string() };
    let comment = explanation(cx, first);
    let text = format!("{name} = {value}  {}", comment.map_or("", |it| cx.source(it)));
    let moved = comment.map(|comment| {
        let code_end = TextSize::of(cx.text[..comment.start().to_usize()].trim_end());
        Edit::delete(TextRange::new(code_end, comment.end())).shared(0)
    });
    cx.define_constant(text.trim_end(), first.range.start()).with(Fix::new(moved))
}

/// A comment on the literal's line that quotes the value, and would make no sense without it.
fn explanation(cx: &Context, literal: &Use) -> Option<TextRange> {
    let comment = cx.trailing_comment(literal.range.end())?;
    let quotes_value =
        |word: &str| word.trim_matches(|c: char| !c.is_alphanumeric()) == literal.value;
    let text = cx.source(comment);
    let other_numbers = cx
        .nodes_in(cx.text.line_range(comment.start()))
        .filter(|it| matches!(it.expr(), Some(Expr::NumberLiteral(_))));
    let explains = literal.kind == Kind::Number
        && text.split_whitespace().any(quotes_value)
        && other_numbers.count() == 1;
    (explains && !ruff_python_trivia::is_pragma_comment(text) && !text.contains("sparkfix:"))
        .then_some(comment)
}

impl Role {
    fn family(self) -> Role {
        match self {
            Role::Below => Role::Above,
            Role::Unequal => Role::Equal,
            role => role,
        }
    }
}

fn uses_in<'a>(cx: &Context<'a>, condition: &'a Expr) -> Vec<Use<'a>> {
    let found = |column: &'a Expr, range, (kind, value), role| Use {
        range,
        condition,
        kind,
        role,
        subject: cx.measure_of(column),
        value,
        contexts: OnceCell::new(),
    };
    let single = |column: &'a Expr, operand: &'a Expr, role| {
        let literal = unwrapped(cx, operand);
        Some(found(column, literal.range(), classify(cx, literal)?, role))
    };
    if let Expr::Compare(comparison) = condition {
        let ([op], [right]) = (&*comparison.ops, &*comparison.comparators) else {
            return Vec::new();
        };
        let (role, mirrored) = match op {
            CmpOp::Gt | CmpOp::GtE => (Role::Above, Role::Below),
            CmpOp::Lt | CmpOp::LtE => (Role::Below, Role::Above),
            CmpOp::Eq => (Role::Equal, Role::Equal),
            _ => (Role::Unequal, Role::Unequal),
        };
        // `when(age > 90, 90)` caps a value, and both numbers must change together.
        if let Some(result) =
            capped_at(cx, condition, right).filter(|_| role.family() == Role::Above)
        {
            let role = if role == Role::Above { Role::To } else { Role::From };
            return [right, result]
                .into_iter()
                .filter_map(|it| single(&comparison.left, it, role))
                .collect();
        }
        return Vec::from_iter(
            single(&comparison.left, right, role)
                .or_else(|| single(right, &comparison.left, mirrored)),
        );
    }
    let Some(call) = cx.spark_call(condition) else { return Vec::new() };
    let is_negated =
        matches!(cx.parent_expr(condition), Some(Expr::UnaryOp(it)) if it.op == UnaryOp::Invert);
    match (call.member.name, &call.arguments.args[..]) {
        ("between", [from, to]) => [(from, Role::From), (to, Role::To)]
            .into_iter()
            .filter_map(|(it, role)| single(call.receiver, it, role))
            .collect(),
        ("isin", arguments) => {
            let (values, range) = match arguments {
                [only @ Expr::List(list)] => (&list.elts[..], only.range()),
                [only @ Expr::Set(set)] => (&set.elts[..], only.range()),
                values => (values, call.arguments.inner_range()),
            };
            let spelled = values.iter().map(|it| {
                string(it)
                    .map(|it| format!("{it:?}"))
                    .or_else(|| number(it).map(|_| cx.source(it).into()))
            });
            let list = spelled
                .collect::<Option<Vec<_>>>()
                .filter(|it| it.len() >= cx.option("min-list-length"));
            let role = if is_negated { Role::Unequal } else { Role::Equal };
            Vec::from_iter(
                list.map(|it| found(call.receiver, range, (Kind::List, it.join(",")), role)),
            )
        }
        _ => Vec::new(),
    }
}

/// The result of the `when` that `condition` is all of, if it is `limit` again.
fn capped_at<'a>(cx: &Context<'a>, condition: &'a Expr, limit: &'a Expr) -> Option<&'a Expr> {
    let result = selected_by(cx, condition)?;
    (cx.source(unwrapped(cx, result)) == cx.source(unwrapped(cx, limit))).then_some(result)
}

fn selected_by<'a>(cx: &Context<'a>, condition: &'a Expr) -> Option<&'a Expr> {
    let when = cx.parent_expr(condition).filter(|it| cx.called_name(it) == Some("when"))?;
    when.as_call_expr()?.arguments.args.get(1).filter(|it| id(*it) != id(condition))
}

/// The literal in `F.lit(literal)` or `F.to_date(F.lit(literal))`.
fn unwrapped<'a>(cx: &Context<'a>, operand: &'a Expr) -> &'a Expr {
    match cx.function_call(operand).map(|(function, it)| (function.name, &it.args[..])) {
        Some(("lit", [literal])) => literal,
        Some(("to_date" | "to_timestamp", [inner, ..])) if inner.is_call_expr() => {
            unwrapped(cx, inner)
        }
        _ => operand,
    }
}

fn classify(cx: &Context, literal: &Expr) -> Option<(Kind, String)> {
    let Some(text) =
        literal.as_string_literal_expr().filter(|it| !it.value.is_implicit_concatenated())
    else {
        let is_plain = match number(literal)? {
            Number::Int(int) => matches!(int.as_u8(), Some(0 | 1)),
            Number::Float(float) => *float == 0.0 || *float == 1.0,
            Number::Complex { .. } => true,
        };
        return (!is_plain).then(|| (Kind::Number, cx.source(literal).to_string()));
    };
    let text = text.value.to_str();
    let shape: String =
        text.chars().take(10).map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    // `"Y"` and `"true"` are as clear as any name for them.
    let is_telling = text.chars().filter(|c| c.is_alphabetic()).count() > 1
        && !["yes", "no", "true", "false", "null", "none", "nan"]
            .contains(&text.to_lowercase().as_str());
    match shape.as_str() {
        "0000-00-00" | "0000/00/00" => Some((Kind::Date, text.to_string())),
        _ => is_telling.then(|| (Kind::Text, text.to_string())),
    }
}
