//! The rules for Spark Connect. Their fixes also keep the result on classic Spark.

mod contexts;
mod incompatible;
mod laziness;
mod rdds;

pub const CHECKS: &[(&str, super::Check)] = &[
    ("connect-incompatible", incompatible::check),
    ("connect-lazy-analysis", laziness::analysis),
    ("connect-late-binding", laziness::binding),
];
