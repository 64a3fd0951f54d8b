//! Several `withColumn` calls as one projection, in which every value sees the same input.

use itertools::Itertools;
use ruff_python_ast::helpers::map_callable;
use ruff_python_ast::{CmpOp, Expr};

use super::folds::with_pending;
use super::repeats;
use crate::edit::{Attempt, require};
use crate::plan::{Column, Reads};
use crate::proof::compare::{Comparison, DIFFERS};
use crate::proof::role::Role;
use crate::proof::term::{Head, Link, Term, Terms};
use crate::python::Text;
use crate::spark::{column, frame};

const DEPENDS: &str = "a step reads a column that an earlier one wrote";

/// One `withColumn` of the old code.
pub struct Write<'t, 'a> {
    pub tests: Vec<Term<'t>>,
    pub step: Term<'t>,
    pub key: Text,
    pub value: Column,
    pub reads: Reads<'a>,
}

/// The new code's one projection.
struct Layer<'t> {
    input: Term<'t>,
    /// Each has a key and a value.
    entries: Vec<(Vec<Term<'t>>, [Term<'t>; 2])>,
    form: Form,
}

#[derive(PartialEq)]
enum Form {
    WithColumns,
    /// The same, under `if` the dict has entries.
    IfAny,
    /// `select("*", ...)`
    Append,
    /// A `select` of every column, updated or not.
    Rebuild,
}

pub fn is_write(term: Term) -> bool {
    term.call_to::<3>(frame::WITH_COLUMN).is_some()
}

/// Reads the writes with the plan, each as it is on its turn.
pub fn described<'t, 'a>(
    terms: &Terms<'t, 'a>,
    links: Vec<Link<'t>>,
) -> Option<Vec<Write<'t, 'a>>> {
    let plan = terms.plan;
    let keys = links
        .iter()
        .filter_map(|link| terms.value(link.term.args[1]))
        .filter(|key| key.text().is_some_and(|it| it.as_hole().is_some()));
    let keys = keys.unique().collect_vec();
    let writes = links.into_iter().map(|Link { tests, term: step }| {
        let (key, value) = plan.spark_call(terms.origin(step)?)?.written()?;
        let mut env = (*terms.env(step)).clone();
        keys.iter().for_each(|key| env.note_string(key.clone()));
        let value = plan.column_in(value, &env);
        Some(Write {
            tests,
            step,
            key: plan.sema.evaluate(key, &env).text()?,
            reads: plan.reads_of(&value),
            value,
        })
    });
    writes.collect()
}

impl<'t> Layer<'t> {
    fn of(terms: &Terms<'t, '_>, top: Term<'t>) -> Option<Self> {
        let of_dict = |input, dict, form| {
            let entries = terms
                .entries(dict)?
                .into_iter()
                .map(|it| (it.tests, [it.term.args[1], it.term.args[2]]));
            Some(Self { input, entries: entries.collect(), form })
        };
        if let Some([test, then, input]) = top.operands(&Head::Choice) {
            return (then.call_to(frame::WITH_COLUMNS)? == [input, test])
                .then(|| of_dict(input, test, Form::IfAny))?;
        }
        if let Some([input, dict]) = top.call_to(frame::WITH_COLUMNS) {
            return of_dict(input, dict, Form::WithColumns);
        }
        let (input, items) =
            top.args.split_first().filter(|_| top.method() == Some(frame::SELECT))?;
        if items.first()?.is_text("*") {
            let entry = |it: Link<'t>| {
                it.term.call_to(column::ALIAS).map(|[value, key]| (it.tests, [key, value]))
            };
            let entries = terms.items(&items[1..]).into_iter().map(entry).collect::<Option<_>>()?;
            return Some(Self { input, entries, form: Form::Append });
        }
        let [value, name] = terms.items(items).first()?.term.call_to(column::ALIAS)?;
        let [get, _, _] = value.operands(&Head::Call)?;
        let own = terms
            .make(Head::Item(0), [terms.make(Head::Attribute(frame::COLUMNS.name()), [*input])]);
        let is_rebuilt =
            name == own && value.args[1..] == [own, terms.make(Head::Subscript, [input, own])];
        of_dict(
            input,
            get.operands::<1>(&Head::Attribute("get")).filter(|_| is_rebuilt)?[0],
            Form::Rebuild,
        )
    }
}

pub fn share_a_projection<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    _: Role<'t>,
) -> Option<Attempt> {
    if !is_write(old) && old.head != Head::Choice {
        return None;
    }
    let layer = Layer::of(c.terms, new)?;
    let (links, input) =
        c.terms.links_until(old, &is_write, |count, _| count >= layer.entries.len())?;
    let writes = described(c.terms, links).filter(|it| it.len() == layer.entries.len())?;
    c.require_frame(writes.first()?.step);
    let outer = c.merging.replace([input, layer.input]);
    let outcome = merge(c, &writes, &layer, input);
    c.merging = outer;
    Some(outcome.and_then(|()| c.equal(input, layer.input)))
}

fn merge<'t, 'a>(
    c: &mut Comparison<'_, 't, 'a>,
    writes: &[Write<'t, 'a>],
    layer: &Layer<'t>,
    input: Term<'t>,
) -> Attempt {
    check_form(c, writes, &layer.form, input)?;
    if let Some(function) =
        writes.iter().find_map(|it| it.reads.barrier).filter(|_| writes.len() > 1)
    {
        return Err(format!(
            "`{}` gives other values when it shares a projection",
            function.name()
        )
        .into());
    }
    require(
        writes.iter().flat_map(|it| &it.reads.windows).all_equal(),
        "merging different windows changes the order of rows",
    )?;
    let are_apart = repeats::own_columns_are_apart(c, writes, input);
    for (at, (write, (tests, [key, value]))) in writes.iter().zip(&layer.entries).enumerate() {
        c.looked_up.clear();
        c.all_equal(&write.tests, tests)?;
        c.equal(write.step.args[1], key)?;
        let (mut expected, mut pending) = (write.step.args[2], Vec::new());
        let earlier = writes[..at]
            .iter()
            .zip(&layer.entries)
            .filter(|(other, _)| !excludes(c.terms, other, write))
            .collect_vec();
        // A read of what an earlier write gave is the same as that write's value.
        for (source, (_, [_, value])) in earlier.iter().rev().unique_by(|(other, _)| &other.key) {
            if write.reads.columns.iter().any(|read| read.name == source.key) {
                require(source.tests.iter().all(|it| write.tests.contains(it)), DEPENDS)?;
                expected = with_pending(c.terms, write, expected, source, value).ok_or(DEPENDS)?;
                pending.push(&source.key);
            }
        }
        c.equal(expected, value)
            .map_err(|reason| if pending.is_empty() { reason } else { DEPENDS.into() })?;
        let looked_up: Vec<_> =
            c.looked_up.iter().map(|it| c.terms.text(it)).collect::<Option<_>>().ok_or(DIFFERS)?;
        let names = write
            .reads
            .columns
            .iter()
            .map(|it| &it.name)
            .filter(|it| !pending.contains(it))
            .chain(&looked_up)
            .collect_vec();
        for (other, _) in earlier {
            follows(c, write, &names, other, are_apart && other.key != write.key)?;
        }
    }
    Ok(())
}

fn check_form<'t>(
    c: &Comparison<'_, 't, '_>,
    writes: &[Write<'t, '_>],
    form: &Form,
    input: Term<'t>,
) -> Attempt {
    match form {
        Form::WithColumns if writes.iter().all(|it| !it.tests.is_empty()) => {
            c.terms.assume("assumes that a column is always written: Spark Connect rejects an empty dict");
        }
        Form::WithColumns | Form::IfAny => {}
        Form::Rebuild => c.terms.assume("assumes that the frame's column names are distinct, have no dots, and are spelled as in the loop"),
        Form::Append => {
            let columns = c.columns_of(input);
            let names: Option<Vec<_>> = writes.iter().map(|it| it.key.column_name()).collect();
            let are_new = columns.zip(names).is_some_and(|(columns, names)| names.iter().all_unique() && names.iter().all(|it| !columns.contains(it)));
            if !are_new {
                c.terms.assume("assumes that every column that the loop writes is new");
            }
        }
    }
    Ok(())
}

/// Whether the two are in different branches of one `if`.
fn excludes<'t>(terms: &Terms<'t, '_>, a: &Write<'t, '_>, b: &Write<'t, '_>) -> bool {
    let rules_out = |a: &Write<'t, '_>, b: &Write<'t, '_>| {
        a.tests
            .iter()
            .any(|test| terms.conjuncts(terms.not(test)).iter().all(|it| b.tests.contains(it)))
    };
    rules_out(a, b) || rules_out(b, a)
}

/// Whether `write`, which reads `names`, gives the same without having seen `earlier`.
fn follows<'t, 'a>(
    c: &Comparison<'_, 't, 'a>,
    write: &Write<'t, 'a>,
    names: &[&Text],
    earlier: &Write<'t, 'a>,
    are_apart: bool,
) -> Attempt {
    let terms = c.terms;
    let is_sure = |name: &Text| {
        *name == earlier.key || name.literal().is_some() && earlier.key.literal().is_some()
    };
    let may_repeat = || {
        terms.assume(format!(
            "assumes that {} gives no column name twice, in any letter case",
            repeats::list_of(c, write)
        ))
    };
    if write.key != earlier.key && write.key.may_equal(&earlier.key) && !are_apart {
        require(!is_sure(&write.key), "two of the names differ only by case")?;
        may_repeat();
    }
    for name in names.iter().filter(|name| {
        earlier.reads.is_read_as(&earlier.key, name) && !(are_apart && ***name == write.key)
    }) {
        require(!is_sure(name), DEPENDS)?;
        match **name == write.key {
            true => may_repeat(),
            false => terms.assume("assumes that no step reads a column that an earlier one wrote"),
        }
    }
    // A second write of one column is there to build on the first.
    require(write.reads.opaque.is_empty() || write.key != earlier.key, DEPENDS)?;
    let shown = |part: &&Expr| c.plan.tree.quote(map_callable(part)).flattened();
    for part in write.reads.opaque.iter().take(2).map(shown) {
        terms.assume(format!("assumes that `{part}` reads no column that an earlier step wrote, and holds no window or generator"));
    }
    for part in earlier
        .reads
        .opaque
        .iter()
        .filter(|it| it.is_call_expr() && write.reads.opaque.is_empty())
        .take(2)
        .map(shown)
    {
        terms.assume(format!("assumes that `{part}` holds no window or generator"));
    }
    if write.reads.moves_below(&earlier.reads) && write.reads.opaque.is_empty() {
        terms.assume("assumes that no step after a window depends on the order of rows, or fails on a row that a later filter discards");
    }
    Ok(())
}

/// What a frame has under one name is the same before writes to other names. `merge` checks the name.
pub fn lookup_of_another_column<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    _: Role<'t>,
) -> Option<Attempt> {
    let (terms, [input, new_input]) = (c.terms, c.merging?);
    let is_input = |frame: Term<'t>, new_frame: Term<'t>| {
        new_frame == new_input
            && terms.links_until(frame, &is_write, |_, rest| rest == input).is_some()
    };
    // The plan counts a bound column among what the value reads.
    if let Some(((frame, _), (new_frame, _))) = terms.bound(old).zip(terms.bound(new)) {
        return (is_input(frame, new_frame)
            && old.head == new.head
            && old.args[1..] == new.args[1..])
            .then_some(Ok(()));
    }
    let ((frame, key), (new_frame, new_key)) = (lookup(old)?, lookup(new)?);
    let is_same = is_input(frame, new_frame)
        && key == new_key
        && old.head == new.head
        && old.args[0].head == new.args[0].head;
    c.looked_up.extend(is_same.then_some(key));
    is_same.then_some(Ok(()))
}

/// The frame and the name in `name in df.columns`, `df.schema[name]`, `dict(df.dtypes)[name]` or
/// `df.select(name).dtypes`.
fn lookup(term: Term) -> Option<(Term, Term)> {
    let owner = |whole: Term<'_>, property: crate::spark::Method| {
        whole.head == Head::Attribute(property.name())
    };
    match (&term.head, &term.args[..]) {
        (Head::Compare(CmpOp::In | CmpOp::NotIn), &[key, list]) if owner(list, frame::COLUMNS) => {
            Some((list.args[0], key))
        }
        (Head::Subscript, &[schema, key]) if owner(schema, frame::SCHEMA) => {
            Some((schema.args[0], key))
        }
        (Head::Subscript, &[dict, key])
            if let Some([maker, pairs]) = dict.operands(&Head::Call) =>
        {
            let is_dict =
                matches!(maker.head, Head::Variable(variable, _) if variable.name == "dict");
            (is_dict && owner(pairs, frame::DTYPES)).then(|| (pairs.args[0], key))
        }
        (_, &[selected]) if owner(term, frame::DTYPES) || owner(term, frame::SCHEMA) => {
            selected.call_to(frame::SELECT).map(|[frame, key]| (frame, key))
        }
        _ => None,
    }
}
