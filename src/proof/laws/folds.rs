//! A read of a column that was just written is the value that was written.

use rustc_hash::FxHashMap;

use super::writes::{Write, described, has_no_barrier, is_write};
use crate::edit::{Attempt, require};
use crate::proof::compare::Comparison;
use crate::proof::role::Role;
use crate::proof::term::{Head, Term};
use crate::proof::terms::Terms;
use crate::python::Text;
use crate::spark::{Accepts, frame, func};

/// Spark 4 overflows its stack on an expression a few hundred operations deep.
const MAX_DEPTH: usize = 100;

const BUILDS: &str = "each iteration builds on the column that the last one wrote";

/// `value`, which is that of `write`, with `pending` for each of its reads of what `source` wrote.
pub fn with_pending<'t>(
    terms: &Terms<'t, '_>,
    write: &Write<'t, '_>,
    value: Term<'t>,
    source: &Write<'t, '_>,
    pending: Term<'t>,
) -> Option<Term<'t>> {
    // Spark gives a literal a narrower type than a column of it, and allows no window in a window.
    let is_plain = !source.reads.columns.is_empty()
        && source.reads.windows.is_empty()
        && write.reads.windows.is_empty()
// A column's collation yields to another, and that of an expression does not.
&& source.value.funcs().all(|called| called != crate::spark::func::COLLATE)
        && !source.key.known_parts("").contains(['.', '`']);
    let mut reads =
        Reads { terms, name: &source.key, input: write.step.args[0], pending, count: 0 };
    let replaced = reads.replace(value, false);
    let wanted = write.reads.columns.iter().filter(|read| read.name == source.key).count();
    (is_plain && reads.count == wanted).then_some(replaced)
}

struct Reads<'r, 't, 'a> {
    terms: &'r Terms<'t, 'a>,
    name: &'r Text,
    /// A column that is bound to any other frame is not the one just written.
    input: Term<'t>,
    pending: Term<'t>,
    count: usize,
}

impl<'t> Reads<'_, 't, '_> {
    fn replace(&mut self, term: Term<'t>, takes_name: bool) -> Term<'t> {
        let bound = || {
            self.terms.bound(term).filter(|(frame, _)| *frame == self.input).map(|(_, name)| name)
        };
        if self.terms.reference(term, takes_name).or_else(bound).as_ref() == Some(self.name) {
            self.count += 1;
            return self.pending;
        }
        // A struct names its fields after what it reads, and a lambda may hold no UDF.
        let is_open = term.kind.get() == crate::spark::Kind::Column
            && self.terms.origin(term).is_some()
            && !term.func().is_some_and(|called| called.names_fields());
        if !is_open || term.is_effect() {
            return term;
        }
        let takes_name = |at| {
            term.func().is_some()
                && term.parameter(at).is_some_and(|it| it.accepts == Accepts::ColumnOrName)
        };
        let args: Vec<_> = term
            .args
            .iter()
            .enumerate()
            .map(|(at, arg)| self.replace(arg, takes_name(at)))
            .collect();
        self.terms.make_at(term.head.clone(), args, term.moment)
    }
}

/// Writes of one column, each from the last, are one write of the whole expression.
pub fn one_expression<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    _: Role<'t>,
) -> Option<Attempt> {
    let (terms, [input, key, value]) = (c.terms, new.call_to(frame::WITH_COLUMN)?);
    let (links, _) =
        terms.links_until(old, &|it| is_write(it) && it.args[1] == key, |_, rest| rest == input)?;
    let writes = described(terms, links).filter(|it| it.len() > 1)?;
    let (first, start) =
        (&writes[0], terms.make(Head::Function(func::COL, func::COL.name()), [key]));
    c.require_frame(first.step);
    let mut values = FxHashMap::from_iter([(input.serial, start)]);
    let Some(expected) = folded(terms, &writes, old, &mut values) else {
        return Some(Err(BUILDS.into()));
    };

    let reads = || writes.iter().flat_map(|it| &it.reads.columns);
    if reads().any(|read| read.name != first.key && read.name.may_read(&first.key))
        || writes.iter().any(|it| !it.reads.opaque.is_empty())
    {
        terms.assume("assumes that nothing else in its steps reads the column that they write");
    }
    if writes.iter().any(|it| it.tests.iter().any(|test| matches!(test.head, Head::HasItem(_)))) {
        terms.assume("assumes that the loop is short: Spark fails on an expression hundreds deep");
    }
    let has_column = || {
        let names = c.columns_of(input).unwrap_or_default();
        names
            .iter()
            .map(Text::from)
            .filter(|name| name.may_equal(&first.key))
            .eq([first.key.clone()])
    };
    if writes.iter().all(|it| !it.tests.is_empty()) && !has_column() {
        terms.assume("assumes that the column exists even when the loop writes nothing");
    }
    let depth: usize = writes.iter().map(|it| it.value.depth()).sum();
    Some(
        has_no_barrier(&writes)
            .and(require(depth <= MAX_DEPTH, "one expression would be too deep for Spark"))
            .and(require(expected == value, BUILDS)),
    )
}

/// The column's value in `frame`, as an expression of the frames in `values`.
fn folded<'t>(
    terms: &Terms<'t, '_>,
    writes: &[Write<'t, '_>],
    frame: Term<'t>,
    values: &mut FxHashMap<usize, Term<'t>>,
) -> Option<Term<'t>> {
    if let Some(known) = values.get(&frame.serial) {
        return Some(known);
    }
    let value = match frame.operands(&Head::Choice) {
        Some([test, then, otherwise]) => terms.choice(
            test,
            folded(terms, writes, then, values)?,
            folded(terms, writes, otherwise, values)?,
        ),
        None => {
            let write = writes.iter().find(|it| it.step == frame)?;
            with_pending(
                terms,
                write,
                frame.args[2],
                write,
                folded(terms, writes, frame.args[0], values)?,
            )?
        }
    };
    values.insert(frame.serial, value);
    Some(value)
}
