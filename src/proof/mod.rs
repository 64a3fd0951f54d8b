//! Shows that a change leaves a program's meaning as it was, whichever rule proposed it.
//!
//! The changed statements are run on paper, as they were and as they would be. That gives each value
//! as a [`term::Term`], and the effects in their order. Where the two runs differ, one of the
//! [`laws`] must account for it. A law that lacks a fact states it as an assumption.

mod calls;
mod compare;
mod exposure;
mod expressions;
mod laws;
mod links;
mod loops;
mod machine;
mod meaning;
mod names;
mod readers;
mod regions;
mod role;
mod runs;
mod statements;
mod term;
mod terms;

use typed_arena::Arena;

pub use regions::{Code, Region};

use crate::edit::Attempt;
use crate::plan::Plan;
use crate::project::Surroundings;
use compare::Comparison;
use machine::{Machine, Side};
use names::Names;
use terms::Terms;

/// How much is to be shown.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Goal {
    /// Every name means what it meant, and every new one is defined where it is read.
    Names,
    /// That, and the program computes the same.
    Results,
}

/// What has to be assumed for `goal` to hold: nothing, if it is proved. `Err` says why no
/// assumption would do.
pub fn prove<'t, 'a: 't>(
    plan: &'a Plan<'a>,
    around: Surroundings<'a>,
    regions: Vec<Region<'t>>,
    goal: Goal,
) -> Attempt<Vec<String>> {
    let (arena, mut regions) = (Arena::new(), regions::with_bodies(plan.sema, regions));
    let terms = Terms::new(plan, &arena);
    let names = Names::new(&terms, around, &regions);
    names.check_exposure()?;
    let mut comparison = Comparison::new(&terms, &names, around);
    while !regions.is_empty() {
        for region in &regions {
            let [old, new] =
                [Side::Before, Side::After].map(|side| Machine::run(&names, region, side));
            if let Some(name) = new.undefined {
                return Err(format!("`{name}` may not be defined where the fix uses it").into());
            }
            if goal == Goal::Results {
                comparison.runs(region, &old, &new).map_err(|reason| {
                    match old.doubted.or(new.doubted) {
                        Some(name) => format!("`{name}` may have another meaning in places").into(),
                        None => reason,
                    }
                })?;
            }
        }
        regions = names.readers_of_changed_values();
    }
    names.check_other_reads(goal)?;
    Ok(terms.assumptions.take())
}
