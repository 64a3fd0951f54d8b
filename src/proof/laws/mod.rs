//! The ways in which two different terms can mean the same, on every supported Spark.
//!
//! A law gives `None` if the terms do not have its form. Otherwise it compares their parts, and
//! states what it has to assume or why nothing would do.

mod columns;
mod emptiness;
mod folds;
mod hidden;
mod joins;
mod lookups;
mod projections;
mod renames;
mod repeats;
mod writes;

pub use emptiness::emptiness_test;

use super::compare::Comparison;
use super::role::Role;
use super::term::Term;
use crate::edit::Attempt;

type Law =
    for<'t, 'a> fn(&mut Comparison<'_, 't, 'a>, Term<'t>, Term<'t>, Role<'t>) -> Option<Attempt>;

pub const LAWS: &[Law] = &[
    writes::share_a_projection,
    lookups::lookup_of_another_column,
    folds::one_expression,
    renames::one_mapping,
    renames::every_column,
    projections::absorb_later_steps,
    projections::select_of_all_names,
    projections::select_of_star,
    joins::same_join,
    columns::name_as_string,
    columns::name_for_bound_column,
    columns::null_is_the_default,
    columns::default_frame,
    columns::floor_or_ceiling,
    columns::null_safe_equality,
    columns::regrouped_tests,
    columns::schema_as_ddl,
    emptiness::count_against_zero,
];
