//! A `select` that takes in the steps after it, or that changes nothing.

use itertools::Itertools;

use crate::edit::{Attempt, require};
use crate::plan::{Column, Reads};
use crate::proof::compare::{Comparison, DIFFERS};
use crate::proof::links::Link;
use crate::proof::role::Role;
use crate::proof::term::{Head, Term};
use crate::proof::terms::Terms;
use crate::python::Text;
use crate::spark::{self, Class, ColumnName, DataType, Kind, Work, column, frame, grouped};

/// One column of a `select` or an `agg`.
#[derive(Clone)]
struct Item<'t> {
    /// Without the casts and the alias around it.
    core: Term<'t>,
    casts: Vec<Term<'t>>,
    name: Option<Text>,
}

/// A `select` or an `agg`, with the renames and casts that follow it.
struct Projection<'t> {
    step: Term<'t>,
    /// As they are written, and after those steps.
    written: Vec<Item<'t>>,
    items: Vec<Item<'t>>,
    later: usize,
}

impl<'t> Item<'t> {
    fn of(terms: &Terms<'t, '_>, whole: Term<'t>) -> Self {
        let alias = whole.call_to(column::ALIAS);
        let (mut core, mut casts) = (alias.map_or(whole, |[value, _]| value), Vec::new());
        while let Some([value, target]) = core.call_to(column::CAST) {
            casts.insert(0, target);
            core = value;
        }
        let own_name = || match terms.origin(whole).map(|expr| terms.plan.item(expr)) {
            Some(item) => item.name().or_else(|| Some((&item.generated_name()?).into())),
            None => terms.reference(core, false).filter(|name| {
                casts.len() <= 1 && name.column_name().is_some_and(|it| !it.needs_quoting())
            }),
        };
        // Where no column has the name, Spark takes it for a function.
        let is_function = |name: &Text| {
            name.literal()
                .and_then(spark::function)
                .is_some_and(|it| it.name.starts_with("current_"))
        };
        let name = alias.map_or_else(
            || own_name().filter(|name| !is_function(name)),
            |[_, name]| terms.text(name),
        );
        Self { core, casts, name }
    }
}

impl<'t> Projection<'t> {
    fn of(terms: &Terms<'t, '_>, top: Term<'t>) -> Option<Self> {
        let is_later = |step: &Term| {
            matches!(step.method(), Some(frame::WITH_COLUMN_RENAMED | frame::WITH_COLUMN))
        };
        let later = std::iter::successors(Some(top), |it| it.args.first().copied())
            .take_while(is_later)
            .collect_vec();
        let step = later.last().map_or(top, |last| last.args[0]);
        // A pivot names its columns after the data, and a key may have any name that was generated before.
        let is_plain_key = |key: &Link<'t>| {
            Item::of(terms, key.term)
                .name
                .is_some_and(|name| name.literal().is_some_and(|it| !it.contains('(')))
        };
        let is_in_view = match (step.method()?, step.args[0].method()) {
            (frame::SELECT, _) | (frame::AGG, Some(_)) => true,
            (frame::AGG, None) => terms
                .origin(step.args[0])
                .is_some_and(|it| it.is_name_expr() && terms.plan.lineage(it).next().is_some()),
            (grouped::AGG, Some(frame::GROUP_BY)) => {
                terms.items(&step.args[0].args[1..]).iter().all(is_plain_key)
            }
            _ => false,
        };
        if !is_in_view {
            return None;
        }
        let written = terms
            .items(&step.args[1..])
            .into_iter()
            .map(|it| it.tests.is_empty().then(|| Item::of(terms, it.term)));
        let written: Vec<_> = written.collect::<Option<_>>()?;
        let mut projection = Self { step, items: written.clone(), written, later: later.len() };
        later.into_iter().rev().try_for_each(|step| projection.absorb(terms, step))?;
        Some(projection)
    }

    fn absorb(&mut self, terms: &Terms<'t, '_>, step: Term<'t>) -> Option<()> {
        let [_, key, value] = step.args[..] else { return None };
        let (name, is_rename) =
            (terms.text(key)?, step.method() == Some(frame::WITH_COLUMN_RENAMED));
        let at = self
            .items
            .iter()
            .positions(|it| it.name.as_ref().is_some_and(|own| own.may_equal(&name)))
            .exactly_one()
            .ok()?;
        // Only the same function generates a name such as `sum(net)`.
        let is_generated = name.literal()?.contains('(');
        let is_another = |Item { core, name, .. }: &Item| {
            let is_built_here = core.kind.get() == Kind::Column
                && !matches!(core.head, Head::Variable(..) | Head::Call);
            name.is_some() || is_generated && is_built_here && core.head != self.items[at].core.head
        };
        let is_alone = self.items.iter().all(is_another)
            && (is_generated || self.step.method() == Some(frame::SELECT));
        let item = self.items.get_mut(at).filter(|it| {
            is_alone && it.name.as_ref().is_some_and(|own| own.is_same_column(&name))
        })?;
        if is_rename {
            item.name = Some(terms.text(value)?);
        } else {
            let [operand, target] = value.call_to(column::CAST)?;
            terms.reference(operand, false).filter(|own| {
                own.is_same_column(&name)
                    && name.column_name().is_some_and(|it| !it.needs_quoting())
            })?;
            item.casts.push(target);
            item.name = Some(name);
        }
        Some(())
    }
}

/// A rename or a cast of a column is the same inside the `select` that gives it.
pub fn absorb_later_steps<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    _: Role<'t>,
) -> Option<Attempt> {
    let is_kept = old.head == new.head && old.args.get(1..) == new.args.get(1..);
    if is_kept || !matches!(old.method()?, frame::WITH_COLUMN_RENAMED | frame::WITH_COLUMN) {
        return None;
    }
    let (before, after) = (Projection::of(c.terms, old)?, Projection::of(c.terms, new)?);
    let is_shorter = after.later < before.later
        && before.step.head == after.step.head
        && before.items.len() == after.items.len();
    is_shorter.then(|| absorbed(c, old, &before, &after))
}

fn absorbed<'t>(
    c: &mut Comparison<'_, 't, '_>,
    top: Term<'t>,
    before: &Projection<'t>,
    after: &Projection<'t>,
) -> Attempt {
    let (terms, plan, input) = (c.terms, c.plan, before.step.args[0]);
    let columns: Option<Vec<Column>> =
        before.written.iter().map(|it| Some(plan.item(terms.origin(it.core)?))).collect();
    let columns = columns.ok_or(DIFFERS)?;
    let reads = columns.iter().map(|it| plan.reads_of(it)).collect_vec();
    c.require_frame(before.step);
    for (at, (old, new)) in before.items.iter().zip(&after.items).enumerate() {
        require(old.name == new.name && old.casts == new.casts, DIFFERS)?;
        c.equal_as(old.core, new.core, Role { takes_name: true, ..Role::default() })?;
        let (was, is) = (&before.written[at], &after.written[at]);
        let (is_renamed, is_cast) = (was.name != is.name, was.casts != is.casts);
        let Some(name) = was.name.as_ref().filter(|_| is_renamed || is_cast) else { continue };
        // It hands on the input's column of that name, which a later item or step finds either way.
        let is_plain = was.casts.is_empty()
            && columns[at].reference().is_some_and(|own| own == name)
            && terms.bound(was.core).is_none_or(|(frame, _)| frame == input);
        let aliases = [Some(name).filter(|_| !is_plain), is.name.as_ref().filter(|_| is_renamed)];
        let may_read_alias = |(column, reads): (&Column, &Reads)| {
            let is_string =
                column.reference().is_some() && plan.sema.kind(plan.origin(column)) == Kind::Plain;
            !is_string
                && aliases
                    .iter()
                    .flatten()
                    .any(|alias| !reads.opaque.is_empty() || reads.may_read(alias))
        };
        require(
            !columns.iter().zip(&reads).skip(at + 1).any(may_read_alias),
            "a later item of the `select` may read that name",
        )?;
        if is_renamed && !(is_plain && old.casts.is_empty()) {
            c.lose_name(top, name)?;
        }
        if is_cast {
            let may_generate = reads[at].barrier.is_some() || !columns[at].is_column();
            require(!may_generate, "a generator cannot be cast in the same `select`")?;
            let is_harmless = is.casts[was.casts.len()..]
                .iter()
                .all(|it| terms.value(it).is_some_and(|it| it.data_type() == DataType::String));
            let may_move = |other: &Reads| {
                other.may_hold_window
                    || other.stops_filters
                    || other.barrier.is_some_and(|it| it.class() != Class::Aggregate)
            };
            if !is_harmless && reads[at].windows.is_empty() && reads.iter().any(may_move) {
                terms.assume(
                    "assumes that the cast cannot fail on the rows that a later filter discards",
                );
            }
        }
    }
    c.equal(input, after.step.args[0])
}

/// A `select` of just the columns that a frame has changes nothing that can be seen.
pub fn select_of_all_names<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    _: Role<'t>,
) -> Option<Attempt> {
    if new.method()? != frame::SELECT || new.args[0] != old {
        return None;
    }
    let (plan, frame) = (c.plan, c.terms.origin(old)?);
    let names = plan.schema(frame).names()?;
    let is_same = names.len() + 1 == new.args.len()
        && names.iter().all_unique()
        && names
            .iter()
            .zip(&new.args[1..])
            .all(|(name, item)| !name.needs_quoting() && item.is_text(name.as_str()));
    if old.method().is_some_and(|last| last.caches()) {
        c.terms.assume("assumes that nothing needs the very object that was cached");
    }
    // An aggregate in a filter or a sort is resolved only straight above its aggregation.
    let is_visible = |part: &Column| {
        part.func().is_none_or(|called| called.class() != Class::Aggregate)
            && part.reference().is_none_or(|own| {
                own.column_name().is_some_and(|it: ColumnName| names.contains(&it))
            })
    };
    if plan.may_be_aggregated(frame)
        && !c
            .sought_after(old)
            .is_some_and(|sought| sought.iter().flat_map(Column::parts).all(is_visible))
    {
        c.terms.assume("assumes that no later filter or sort computes an aggregate of the groups");
    }
    Some(require(is_same, DIFFERS))
}

/// `select("*")` changes nothing, but makes an object whose `unpersist` and attributes are its own.
pub fn select_of_star<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    _: Role<'t>,
) -> Option<Attempt> {
    let [input, star] = old.call_to(frame::SELECT)?;
    if !star.is_text("*") || input != new {
        return None;
    }
    c.require_frame(old);
    let next = c.plan.next_call(c.terms.origin(old)?);
    if !next.is_some_and(|it| it.member.is_pure && it.member.work != Work::Tune) {
        c.terms.assume("assumes that nothing needs a new object for the same frame");
    }
    Some(Ok(()))
}
