//! Several `withColumn` calls as one projection, in which every value sees the same input.

use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_python_ast::helpers::map_callable;

use super::folds::with_pending;
use super::repeats;
use crate::edit::{Attempt, require};
use crate::plan::{Column, Reads};
use crate::proof::compare::{Comparison, DIFFERS};
use crate::proof::links::Link;
use crate::proof::role::Role;
use crate::proof::term::{Head, Term};
use crate::proof::terms::Terms;
use crate::python::Text;
use crate::spark::{column, frame};

const DEPENDS: &str = "a step reads a column that an earlier one wrote";
const INDEPENDENT: &str =
    "reads no column that an earlier step wrote, and holds no window or generator";
const NOT_EMPTY: &str =
    "assumes that a column is always written: Spark Connect rejects an empty dict";
const PLAIN_NAMES: &str = "assumes that the frame's column names are distinct, have no dots, and \
    are spelled as in the loop";
const SAME_ROWS: &str = "assumes that no step depends on the order of rows, or fails on a row \
    that a later filter discards";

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
    check_form(c, writes, &layer.form, input);
    has_no_barrier(writes)?;
    require(
        writes.iter().flat_map(|it| &it.reads.windows).all_equal(),
        "merging different windows changes the order of rows",
    )?;
    let are_apart = repeats::own_columns_are_apart(c, writes, input);
    for (at, (write, (tests, [key, value]))) in writes.iter().zip(&layer.entries).enumerate() {
        c.looked_up.clear();
        c.all_equal(&write.tests, tests)?;
        c.equal(write.step.args[1], key)?;
        let earlier = writes[..at]
            .iter()
            .zip(&layer.entries)
            .filter(|(other, _)| !excludes(c.terms, other, write));
        let earlier = earlier.map(|(other, (_, [_, value]))| (other, *value)).collect_vec();
        let pending = same_value(c, write, value, &earlier)?;
        let looked_up: Vec<_> =
            c.looked_up.iter().map(|it| c.terms.text(it)).collect::<Option<_>>().ok_or(DIFFERS)?;
        let read = write.reads.columns.iter().map(|it| &it.name).filter(|it| !pending.contains(it));
        let names = read.chain(&looked_up).collect_vec();
        for (other, _) in earlier {
            follows(c, write, &names, other, are_apart && other.key != write.key)?;
        }
    }
    Ok(())
}

pub fn has_no_barrier(writes: &[Write]) -> Attempt {
    match writes.iter().find_map(|it| it.reads.barrier) {
        Some(function) if writes.len() > 1 => {
            Err(format!("`{}` gives other values when it shares a projection", function.name())
                .into())
        }
        _ => Ok(()),
    }
}

/// Whether `value` is that of `write`, with each read of an earlier write replaced by that write's
/// new value. Gives the names that were replaced.
fn same_value<'w, 't>(
    c: &mut Comparison<'_, 't, '_>,
    write: &Write<'t, '_>,
    value: Term<'t>,
    earlier: &[(&'w Write<'t, '_>, Term<'t>)],
) -> Attempt<Vec<&'w Text>> {
    let (mut expected, mut pending) = (write.step.args[2], Vec::new());
    for (source, value) in earlier.iter().rev() {
        if write.reads.columns.iter().any(|read| read.name == source.key)
            && !pending.contains(&&source.key)
        {
            require(source.tests.iter().all(|it| write.tests.contains(it)), DEPENDS)?;
            expected = with_pending(c.terms, write, expected, source, value).ok_or(DEPENDS)?;
            pending.push(&source.key);
        }
    }
    match c.equal(expected, value) {
        Err(_) if !pending.is_empty() => Err(DEPENDS.into()),
        outcome => outcome.and(Ok(pending)),
    }
}

fn check_form<'t>(
    c: &Comparison<'_, 't, '_>,
    writes: &[Write<'t, '_>],
    form: &Form,
    input: Term<'t>,
) {
    let are_new = || {
        let names: Option<Vec<_>> = writes.iter().map(|it| it.key.column_name()).collect();
        c.columns_of(input).zip(names).is_some_and(|(columns, names)| {
            names.iter().all_unique() && names.iter().all(|it| !columns.contains(it))
        })
    };
    match form {
        Form::WithColumns if writes.iter().all(|it| !it.tests.is_empty()) => {
            c.terms.assume(NOT_EMPTY)
        }
        Form::Append if !are_new() => {
            c.terms.assume("assumes that every column that the loop writes is new")
        }
        Form::Rebuild => c.terms.assume(PLAIN_NAMES),
        _ => {}
    }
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
        terms.assume(format!("assumes that `{part}` {INDEPENDENT}"));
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
    if write.reads.sees_other_rows_with(&earlier.reads) && write.reads.opaque.is_empty() {
        terms.assume(SAME_ROWS);
    }
    Ok(())
}
