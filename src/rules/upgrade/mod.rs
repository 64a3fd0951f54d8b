//! The rules that keep the results of Spark 3.5 on Spark 4. A safe fix gives the old result or raises.

mod casts;
mod conversions;
mod datetimes;
mod functions;
mod integers;
mod mixing;
mod operand;
mod python;
mod repair;
mod sql;

pub const CHECKS: &[(&str, super::Check)] = &[
    ("ansi-cast", casts::check),
    ("ansi-integer-cast", integers::check),
    ("ansi-datetime", datetimes::check),
    ("ansi-division", functions::divisions),
    ("ansi-index", functions::indexes),
    ("ansi-function", functions::others),
    ("ansi-sql", sql::check),
    ("size-of-null", functions::sizes),
    ("text-conversion", conversions::check),
    ("mixed-types", mixing::check),
    ("decimal-as-text", casts::decimals),
    ("arrow-default", python::arrow),
    ("removed-api", python::removed),
];
