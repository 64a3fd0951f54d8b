//! Whether two runs of a region can be told apart: by their effects, their errors or what they leave.

use itertools::Itertools;
use ruff_text_size::Ranged;

use super::compare::{Comparison, DIFFERS};
use super::laws;
use super::machine::{Place, Run, Side, Store};
use super::regions::Region;
use super::term::{Head, Term};
use crate::edit::{Attempt, require};
use crate::spark::Kind;
use crate::syntax::{Node, id};

impl<'t, 'a: 't> Comparison<'_, 't, 'a> {
    pub fn runs(&mut self, region: &Region<'t>, old: &Run<'t>, new: &Run<'t>) -> Attempt {
        require(old.events.len() == new.events.len(), DIFFERS)?;
        for (old, new) in old.events.iter().zip(&new.events) {
            let ([old_tests @ .., old], [new_tests @ .., new]) = (&old[..], &new[..]) else {
                continue;
            };
            self.all_equal(old_tests, new_tests)?;
            laws::emptiness_test(self, old, new).unwrap_or_else(|| self.equal(old, new))?;
        }
        for place in old.results.iter().chain(&new.results).map(|(place, _)| *place).unique() {
            self.result(region, place, [old, new])?;
        }
        self.attempts(old, new)?;
        self.session(region, old, new);
        new.transforms
            .iter()
            .filter(|it| old.transforms.iter().all(|own| own.moment != it.moment))
            .try_for_each(|call| self.transform(call))
    }

    fn result(&mut self, region: &Region<'t>, place: Place<'t>, runs: [&Run<'t>; 2]) -> Attempt {
        let [old, new] = runs
            .map(|run| run.results.iter().find(|(own, _)| *own == place).map(|(_, value)| *value));
        let Place::Variable(variable) = place else {
            self.equal(old.ok_or(DIFFERS)?, new.ok_or(DIFFERS)?)?;
            return self.steps(region, place, runs);
        };
        // One that comes or goes is judged by its reads.
        if self.names.shift_of(variable).is_some()
            || super::names::ends_with_return(self.plan.sema, region, variable)
        {
            return Ok(());
        }
        let initial =
            |side| self.names.initial(variable, region.spot(&self.plan.sema.scopes), side);
        let values @ [old, new] = [
            old.unwrap_or_else(|| initial(Side::Before)),
            new.unwrap_or_else(|| initial(Side::After)),
        ];
        let assumed = self.terms.assumptions.borrow().len();
        let outcome = self.equal(old, new);
        let is_open = outcome.is_err() || self.terms.assumptions.borrow().len() > assumed;
        // How a Column, a window or a schema is used may hide the difference.
        let is_part = || {
            matches!(old.kind.get(), Kind::Column | Kind::Window)
                || self.terms.value(old).is_some_and(|it| it.data_type().is_known())
        };
        if is_open && is_part() && self.names.let_differ(variable, region, values) {
            self.terms.assumptions.borrow_mut().truncate(assumed);
            self.shown.clear();
            return Ok(());
        }
        outcome.and_then(|()| self.steps(region, place, runs))
    }

    /// Whether anything can see the values that a place holds on the way to its last.
    fn steps(&mut self, region: &Region<'t>, place: Place<'t>, runs: [&Run<'t>; 2]) -> Attempt {
        let sema = self.plan.sema;
        let [old, new] =
            runs.map(|run| run.stores.iter().filter(|store| store.place == place).collect_vec());
        if old.iter().map(|store| store.moment).eq(new.iter().map(|store| store.moment)) {
            return old
                .iter()
                .zip(&new)
                .rev()
                .skip(1)
                .try_for_each(|(old, new)| self.equal(old.value, new.value));
        }
        let symbol = match place {
            Place::Variable(variable) => self.names.symbol(variable).ok_or(DIFFERS)?,
            Place::Part(part) => {
                let part = self.terms.quoted(part, "its target");
                self.terms.assume(format!(
                    "assumes that nothing reads or reacts to {part} between the steps"
                ));
                return Ok(());
            }
        };
        let (spot, has_effects) = (
            region.spot(&sema.scopes),
            old.first().is_some_and(|Store { moment, .. }| *moment < runs[0].end),
        );
        let is_watched =
            has_effects && (sema.is_captured(symbol) || sema.is_inspected(symbol.scope));
        if symbol.scope != spot.scope || is_watched {
            self.terms.assume(format!(
                "assumes that no other function reads `{}` between the steps",
                symbol.name
            ));
        }
        let is_seen = |guarded| {
            has_effects
                || sema.loop_around(spot.node).is_some()
                || sema.is_read_outside(symbol, guarded)
        };
        if runs[0].has_try || sema.guarded_range(spot.node).is_some_and(is_seen) {
            self.terms.assume("assumes that no step raises an error that is then caught");
        }
        Ok(())
    }

    /// Nothing that can raise may run under fewer conditions, or before what may enable it.
    fn attempts(&self, old: &Run<'t>, new: &Run<'t>) -> Attempt {
        for (term, (depth, moment)) in &new.attempts {
            let Some((old_depth, old_moment)) = old.attempts.get(term) else { continue };
            require(depth >= old_depth, "it runs only under a condition")?;
            if moment < old_moment && term.kind.get() == Kind::DataFrame {
                self.terms.assume(
                    "assumes that the steps need nothing from the calls that they move above",
                );
            }
        }
        Ok(())
    }

    /// A Column cannot be built before there is a session.
    fn session(&self, region: &Region<'t>, old: &Run<'t>, new: &Run<'t>) {
        let (sema, Some((starters, true))) = (self.plan.sema, new.session) else { return };
        let spot = region.spot(&sema.scopes);
        let shows_session = |node: Node| {
            let built = node.expr().filter(|it| sema.scopes.running_scope(id(*it)) == spot.scope);
            built.is_some_and(|it| matches!(sema.kind(it), Kind::Column | Kind::DataFrame))
        };
        let earlier = region.block[..region.run.start]
            .iter()
            .rev()
            .filter(|stmt| crate::syntax::suites(stmt).next().is_none());
        let has_one = old.session.is_some_and(|(needed, _)| needed <= starters)
            || earlier
                .take_while(|stmt| stmt.end() <= spot.at)
                .any(|stmt| sema.tree.subtree(id(stmt)).any(shows_session));
        if !has_one {
            self.terms.assume("assumes that a Spark session is already running");
        }
    }

    /// `df.transform(f)` is `f(df)` only if both `df` and the result are frames.
    fn transform(&self, call: Term<'t>) -> Attempt {
        require(call.head == Head::Call, DIFFERS)?;
        for frame in [call.args[1], call] {
            let expr = self
                .terms
                .origin(frame)
                .filter(|it| self.plan.sema.kind(it) == Kind::DataFrame)
                .ok_or(DIFFERS)?;
            let is_needed = || {
                frame != call
                    && self
                        .terms
                        .origin(call.args[0])
                        .is_some_and(|it| self.plan.sema.needs_frame(it))
            };
            if !self.plan.sema.is_surely_frame(expr, false) && !is_needed() {
                let name = self.terms.quoted(frame, "each result");
                self.terms.assume(format!(
                    "assumes that {name} is always a Spark DataFrame, and never `None`"
                ));
            }
        }
        Ok(())
    }
}
