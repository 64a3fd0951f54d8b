//! `ansi-integer-cast`. `try_cast` would turn "7.0" into null, so these casts need more.

use ruff_python_ast::Expr;
use ruff_text_size::Ranged;

use super::casts::{self, Cast};
use super::operand::Operand;
use super::repair::keeping_name;
use crate::edit::{Attempt, Draft, Sharing, require};
use crate::python::Origin;
use crate::rules::{Context, Findings};
use crate::spark::{DataType, ansi, column, func};
use crate::syntax::{id, string};

const PATTERN_NAME: &str = "TEXT_WITH_FRACTION";

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for cast in casts::failing(cx).filter(|it| it.target.is_integral()) {
        let cause = match cast.source.data_type {
            DataType::String => "text such as \"7.0\" or \"n/a\", where 3.5 gave 7 or null",
            DataType::Unknown => {
                "text such as \"7.0\", on NaN and on overflow, where 3.5 gave a value or null"
            }
            _ => "NaN and on overflow, where 3.5 gave a value",
        };
        let message = format!("on Spark 4 a cast to {} raises on {cause}", cast.target);
        out.propose(cast.call.own_range(), message, move |fix| match cast.source.data_type {
            DataType::Date => {
                Err("Spark 4 refuses this cast of a date, which always gave null".into())
            }
            DataType::String if has_no_point(&cast.source) => casts::to_try_cast(cx, fix, &cast),
            _ => keeping_name(cx, fix, cast.call.expr, |fix| rewrite(cx, fix, &cast)),
        });
    }
}

/// Whether it is text that a pattern of digits or a date's format has made.
fn has_no_point(text: &Operand) -> bool {
    let given = |at: usize| text.column.args.get(at).and_then(|it| it.literal()?.as_str());
    match text.column.func() {
        Some(func::DATE_FORMAT) => given(1).is_some_and(|it| !it.contains('.')),
        Some(func::REGEXP_EXTRACT) => given(1).is_some_and(|it| {
            !it.replace(r"\d", "").replace("[0-9]", "").contains(['.', '[', '\\'])
        }),
        _ => false,
    }
}

fn rewrite<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    Cast { call, source, target }: &Cast<'a>,
) -> Attempt {
    let try_cast = fix.method(column::TRY_CAST)?;
    if source.is_text() {
        without_fraction(cx, fix, source)?;
        fix.replace(call.name, try_cast);
    } else {
        let function = lenient_function(cx, fix, call.expr, target)?;
        fix.pass_to(call.receiver, call.expr, &function, "");
    }
    Ok(())
}

/// Cuts the fraction off text, as the casts of Spark 3.5 did.
pub fn without_fraction<'a>(cx: Context<'a>, fix: &mut Draft<'a>, text: &Operand<'a>) -> Attempt {
    let is_pattern = |origin: &Origin| matches!(origin, Origin::Value(value) if string(value) == Some(ansi::FRACTION));
    let (name, is_new) = global(cx, fix, PATTERN_NAME, text.expr, is_pattern)?;
    if is_new {
        fix.define_constant(&format!("{name} = {}", pattern(cx)), text.expr.start());
    }
    let replace = fix.function(func::REGEXP_REPLACE, text.expr)?;
    fix.enclose(text.expr, &replace, &format!(", {name}, {}", cx.quoted("$10$2")));
    Ok(())
}

fn pattern(cx: Context) -> String {
    format!("r{}", cx.quoted("_").replace('_', ansi::FRACTION))
}

/// The name for one of this rule's definitions, and whether it is yet to be written.
fn global<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    name: &str,
    place: &'a Expr,
    is_it: impl Fn(&Origin) -> bool,
) -> Attempt<(String, bool)> {
    let (scopes, at) = (&cx.sema.scopes, place.start());
    // A notebook that runs this one, or an earlier session of this one, may have the plain name.
    for name in
        std::iter::once(name.to_string()).chain((2..10).map(|number| format!("{name}_{number}")))
    {
        let mut bindings = scopes
            .resolve(&name, scopes.scope_of(id(place)))
            .into_iter()
            .flat_map(|it| scopes.bindings_of(it));
        if bindings.any(|it| is_it(&it.origin) && it.at <= at && cx.sema.lasts(&name, it.at, at)) {
            return Ok((name, false));
        }
        let cell = Sharing::meaning(cx.tree.program.cell_at(at).range.start());
        require(!fix.is_claimed_otherwise(&name, cell), "another cell is to define what it needs")?;
        if let Some(name) = fix.fresh([name], cx.sema.outermost_scope(at), cell) {
            return Ok((name, true));
        }
    }
    Err("no name is free for what it must define".into())
}

/// The function that casts any type to `target` as Spark 3.5 did, defined if the file lacks it.
fn lenient_function<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    place: &'a Expr,
    target: &DataType,
) -> Attempt<String> {
    let (word, bits) = match target {
        DataType::Int => ("int", 31),
        DataType::Long => ("long", 63),
        _ => Err("the type of its column is not known to be text")?,
    };
    let is_it =
        |origin: &Origin| matches!(origin, Origin::Function(own) if cx.plan.asks_for_type(own));
    let (name, is_new) = global(cx, fix, &format!("lenient_{word}"), place, is_it)?;
    if is_new {
        let mut text = include_str!("lenient.py.txt").to_string();
        let whole = if bits == 31 {
            "{shiftright}({shiftleft}(column.cast('long'), 32), 32)"
        } else {
            "column"
        };
        text = text
            .replace("{whole}", whole)
            .replace('\'', &cx.quoted("")[..1])
            .replace("{pattern}", &pattern(cx));
        for called in [
            func::TYPEOF,
            func::REGEXP_REPLACE,
            func::WHEN,
            func::ISNAN,
            func::SHIFTRIGHT,
            func::SHIFTLEFT,
        ] {
            let field = format!("{{{}}}", called.name());
            if text.contains(&field) {
                text = text.replace(&field, &fix.function(called, place)?);
            }
        }
        let text = text
            .replace("{name}", &name)
            .replace("{type}", word)
            .replace("{bits}", &bits.to_string());
        fix.define_function(&text, place.start());
    }
    Ok(name)
}
