//! The functions of `pyspark.sql.functions`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Accepts, DataType, Parameter, Signature};
use crate::settings::Version;

include!(concat!(env!("OUT_DIR"), "/functions.rs"));

/// A function's id. Synonyms, such as `avg` and `mean`, have the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Func(u16);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Scalar,
    Aggregate,
    Window,
    /// Changes the number of rows, or must be the only one of its kind in a projection.
    Generator,
    /// Its value depends on where in the plan it is evaluated.
    Random,
    /// Calls a function that it is given by name.
    Opaque,
    /// Returns no Column.
    Other,
}

/// One spelling of a function.
#[derive(Debug)]
pub struct Function {
    pub id: Func,
    pub name: &'static str,
    pub since: Version,
    pub class: Class,
    /// The versions whose star import binds it.
    starred: Versions,
    /// The result's type, where the arguments do not affect it.
    result: Option<&'static str>,
    pub signature: Signature,
}

/// The first and the last, inclusive.
#[derive(Debug)]
struct Versions(Version, Version);

/// Stands for the versions that are yet to come.
const FUTURE: Version = Version(255, 0);

pub fn function(name: &str) -> Option<&'static Function> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Function>> =
        LazyLock::new(|| FUNCTIONS.iter().map(|function| (function.name, function)).collect());
    BY_NAME.get(name).copied()
}

/// Whether the star import of `target` or a later Spark binds `name`, which is not a function.
pub fn is_star_leak(name: &str, target: Version) -> bool {
    STAR_LEAKS.iter().any(|(leak, Versions(_, last))| *leak == name && target <= *last)
}

impl Function {
    /// Whether the star import binds it on `target` and on every later Spark.
    pub fn is_starred_from(&self, target: Version) -> bool {
        let Versions(first, last) = self.starred;
        first <= target && last == FUTURE
    }
}

impl Func {
    /// Its usual spelling.
    pub fn function(self) -> &'static Function {
        &FUNCTIONS[usize::from(self.0)]
    }

    pub fn name(self) -> &'static str {
        self.function().name
    }

    pub fn class(self) -> Class {
        self.function().class
    }

    pub fn result(self) -> DataType {
        self.function().result.map_or(DataType::Unknown, DataType::parse)
    }

    pub fn makes_udf(self) -> bool {
        matches!(self, func::UDF | func::PANDAS_UDF | func::ARROW_UDF)
    }

    /// Whether the result has fields that are named after the arguments.
    pub fn names_fields(self) -> bool {
        matches!(self, func::STRUCT | func::ARRAYS_ZIP)
    }

    /// Whether it makes a row of each item of a collection.
    pub fn explodes(self) -> bool {
        use func::{EXPLODE, EXPLODE_OUTER, POSEXPLODE, POSEXPLODE_OUTER};
        matches!(self, EXPLODE | EXPLODE_OUTER | POSEXPLODE | POSEXPLODE_OUTER)
    }

    /// Whether it is an aggregate that keeps the first or the last value.
    pub fn picks_an_end(self) -> bool {
        self.is_among(&[func::FIRST, func::FIRST_VALUE, func::LAST, func::LAST_VALUE])
    }

    /// Whether an aggregate's result depends on the order of its rows.
    pub fn depends_on_order(self) -> bool {
        use func::{ANY_VALUE, COLLECT_LIST, LISTAGG};
        self.picks_an_end() || self.is_among(&[ANY_VALUE, COLLECT_LIST, LISTAGG])
    }

    /// Whether another order of the rows can give another result, if only among ties.
    pub fn shows_order(self) -> bool {
        self.depends_on_order()
            || self.is_among(&[func::COLLECT_SET, func::MIN_BY, func::MAX_BY, func::MODE])
    }

    pub fn skips_nulls(self) -> bool {
        use func::{ARRAY, COALESCE, CONCAT_WS, GREATEST, LEAST};
        self.class() == Class::Aggregate
            || self.is_among(&[ARRAY, COALESCE, CONCAT_WS, GREATEST, LEAST])
    }

    /// Whether its result still measures what its first argument does.
    pub fn keeps_meaning(self) -> bool {
        use func::{ABS, COALESCE, LOWER, LTRIM, ROUND, RTRIM, TO_DATE, TO_TIMESTAMP, TRIM, UPPER};
        self.is_among(&[
            LOWER,
            UPPER,
            TRIM,
            LTRIM,
            RTRIM,
            ABS,
            ROUND,
            TO_DATE,
            TO_TIMESTAMP,
            COALESCE,
        ])
    }

    /// Whether it numbers the rows of a window.
    pub fn is_rank(self) -> bool {
        matches!(self, func::ROW_NUMBER | func::RANK | func::DENSE_RANK)
    }

    /// Whether it places a row within the distribution of its window.
    pub fn is_quantile(self) -> bool {
        matches!(self, func::PERCENT_RANK | func::NTILE | func::CUME_DIST)
    }

    fn is_among(self, others: &[Func]) -> bool {
        others.contains(&self)
    }
}
