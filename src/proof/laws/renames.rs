//! Several renames as one call.

use itertools::Itertools;
use ruff_python_ast::Expr;

use crate::edit::{Attempt, require};
use crate::proof::compare::{Comparison, DIFFERS};
use crate::proof::links::Link;
use crate::proof::role::Role;
use crate::proof::term::{Head, Term};
use crate::python::{Text, Value};
use crate::spark::{ColumnName, frame, since};
use crate::syntax::{MethodCall, same, string, unwind};

const ORDER: &str = "assumes that no old name repeats or is also a new one, and that the result \
    repeats no name";

fn is_rename(term: Term) -> bool {
    term.call_to::<3>(frame::WITH_COLUMN_RENAMED).is_some()
}

/// Renames in turn are `withColumnsRenamed` of their pairs.
pub fn one_mapping<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    _: Role<'t>,
) -> Option<Attempt> {
    let (terms, [new_input, dict]) = (c.terms, new.call_to(frame::WITH_COLUMNS_RENAMED)?);
    let pair = |link: &Link<'t>| terms.text(link.term.args[1]).zip(terms.text(link.term.args[2]));
    let (tests, pairs): (Vec<_>, Vec<_>) = match (terms.entries(dict), terms.value(dict)) {
        (Some(entries), _) => entries.iter().map(|it| (it.tests.clone(), pair(it))).unzip(),
        (_, Some(Value::Mapping(pairs))) => {
            pairs.iter().map(|(old, new)| (Vec::new(), old.text().zip(new.text()))).unzip()
        }
        _ => return None,
    };
    let (renames, input) = terms.links_until(old, &is_rename, |count, _| count >= pairs.len())?;
    let pairs: Vec<_> = pairs.into_iter().collect::<Option<_>>()?;
    let is_same = renames.iter().map(pair).eq(pairs.iter().cloned().map(Some))
        && renames.iter().map(|it| &it.tests).eq(&tests);
    c.require_frame(renames.first()?.term);
    Some(
        require(is_same, DIFFERS)
            .and_then(|()| in_any_order(c, &renames, &pairs, input))
            .and_then(|()| c.equal(input, new_input)),
    )
}

fn in_any_order<'t>(
    c: &Comparison<'_, 't, '_>,
    renames: &[Link<'t>],
    pairs: &[(Text, Text)],
    input: Term<'t>,
) -> Attempt {
    let (terms, in_order) = (c.terms, c.around.targets(since::RENAMES_IN_ORDER));
    let known: Option<Vec<_>> =
        pairs.iter().map(|(old, new)| old.column_name().zip(new.column_name())).collect();
    let Some(known) = known else {
        // A dict keeps one entry for each old name, and the keys of another dict do not repeat.
        let is_key = |rename: &Link<'t>| match &rename.term.args[1].args[..] {
            [item] if let [view] = item.args[..] => {
                let call =
                    terms.origin(view).and_then(MethodCall::of).filter(|it| it.name == "items");
                call.is_some_and(|it| c.plan.sema.is_surely_dict(it.receiver))
                    && rename.term.args[1] == terms.part(item, 0, 2)
            }
            _ => false,
        };
        // Any name may last from one rename to the next, so nothing may look behind the frame.
        let is_unsought =
            || c.sought_after(renames[renames.len() - 1].term).is_some_and(|it| it.is_empty());
        if !in_order || !renames.iter().all(is_key) || !is_unsought() {
            terms.assume(ORDER);
        }
        return Ok(());
    };
    require(known.iter().map(|(old, _)| old).all_unique(), "it renames one column twice")?;
    let is_old = |name: &ColumnName, from: usize| known[from..].iter().any(|(old, _)| old == name);
    if in_order {
        // A name that lasted from one rename to the next is no longer there to be reached.
        let mut passing = known.iter().enumerate().filter(|(at, (_, new))| is_old(new, at + 1));
        return passing.try_for_each(|(_, (_, name))| {
            c.lose_name(renames[renames.len() - 1].term, &name.into())
        });
    }
    require(
        known.iter().all(|(old, new)| old == new || !is_old(new, 0)),
        "the order of the renames matters, which `withColumnsRenamed` ignores before Spark 4",
    )?;
    let renamed = |column: ColumnName| {
        known.iter().find(|(old, _)| *old == column).map_or(column, |(_, new)| new.clone())
    };
    let columns = c.columns_of(input).filter(|_| renames.iter().all(|it| it.tests.is_empty()));
    if !columns.is_some_and(|names| names.into_iter().map(renamed).all_unique()) {
        terms.assume(ORDER);
    }
    Ok(())
}

/// A rename of each of a frame's columns is `toDF` of the new names.
pub fn every_column<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    _: Role<'t>,
) -> Option<Attempt> {
    let (terms, [input, list]) = (c.terms, new.call_to(frame::TO_DF)?);
    let (renames, _) = terms.links_until(old, &is_rename, |_, rest| rest == input)?;
    let columns = terms.make(Head::Attribute(frame::COLUMNS.name()), [input]);
    let is_turn = |(turn, (rename, name)): (usize, (&Link<'t>, Link<'t>))| {
        let tests = [terms.make(Head::HasItem(turn), [columns])];
        rename.tests == tests
            && name.tests == tests
            && rename.term.args[1..] == [terms.make(Head::Item(turn), [columns]), name.term]
    };
    let names = terms.items(&[list]);
    let is_same =
        names.len() == renames.len() && renames.iter().zip(names).enumerate().all(is_turn);
    let first = renames.first()?.term;
    let (from, to) = c.plan.spark_call(terms.origin(first)?)?.renamed()?;
    c.require_frame(first);
    if !settles(to, from) {
        terms.assume(
            "assumes that no new name equals an old one that comes later, in any letter case",
        );
    }
    Some(require(is_same, DIFFERS))
}

/// Whether a new name ignores the old one's case, and would not change if it were renamed again.
fn settles(new: &Expr, variable: &Expr) -> bool {
    let calls = unwind(new).map_while(MethodCall::of).collect_vec();
    let swaps = calls
        .iter()
        .filter(|it| it.name == "replace")
        .map(|it| it.arguments.args.iter().map(string).collect_tuple());
    let Some(swaps) = swaps
        .map(|it| it.and_then(|(from, to): (Option<_>, Option<_>)| from.zip(to)))
        .collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    // A deletion can uncover white space, which a later rename would strip.
    let strips_early = calls.iter().skip(1).any(|it| it.name == "strip")
        && calls.first().is_none_or(|it| it.name != "strip");
    let is_final = |(from, to): &(&str, &str)| {
        from.len() == 1
            && !from.contains(char::is_alphabetic)
            && matches!(*to, "_" | "")
            && !(strips_early && to.is_empty())
            && swaps.iter().all(|(it, _)| it != to)
    };
    calls.last().is_some_and(|it| same(it.receiver, variable))
        && calls.iter().any(|it| it.name == "lower")
        && calls.iter().all(|it| {
            it.name == "replace"
                || matches!(it.name.as_str(), "lower" | "strip") && it.arguments.is_empty()
        })
        && swaps.iter().all(is_final)
}
