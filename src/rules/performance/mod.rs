mod aqe_disabled;
mod count_as_emptiness;
mod driver_collect;
mod joins;
mod python_udf;
mod rename_loop;
mod unpartitioned_window;
mod unused_cache;
mod with_column_chain;
mod with_column_loop;

pub const CHECKS: &[(&str, super::Check)] = &[
    ("aqe-disabled", aqe_disabled::check),
    ("cartesian-join", joins::cartesian),
    ("count-as-emptiness", count_as_emptiness::check),
    ("driver-collect", driver_collect::check),
    ("python-udf", python_udf::check),
    ("rename-loop", rename_loop::check),
    ("self-join-aggregate", joins::self_joins),
    ("subtract-as-anti-join", joins::subtractions),
    ("unpartitioned-window", unpartitioned_window::check),
    ("unused-cache", unused_cache::check),
    ("with-column-chain", with_column_chain::check),
    ("with-column-loop", with_column_loop::check),
];
