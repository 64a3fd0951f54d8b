use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::{Signature, rows, variant};
use crate::settings::Version;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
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

/// A function of `pyspark.sql.functions`.
#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub since: Version,
    pub class: Class,
    /// Whether the star import binds it on every supported version.
    pub always_starred: bool,
    pub signature: Signature,
}

/// What the star import also binds on Spark 3.5, where the module has no `__all__`.
pub const STAR_LEAKS: &str = "Any ArrayType Callable Column DataFrame DataType Dict Iterable \
    JVMView List Optional PySparkTypeError PySparkValueError SparkContext StringType StructType \
    TYPE_CHECKING Tuple Type Union ValuesView cast decimal functools get_active_spark_context \
    has_numpy inspect np overload sys to_str try_remote_functions warnings";

static FUNCTIONS: LazyLock<FxHashMap<&str, Function>> = LazyLock::new(|| {
    let functions = rows(include_str!("functions.txt")).filter_map(|mut words| {
        let name = words.next()?;
        let function = Function {
            name,
            since: words.next()?.parse().ok()?,
            class: variant(words.next()),
            always_starred: words.next()? == "all",
            signature: Signature::parse(words),
        };
        Some((name, function))
    });
    functions.collect()
});

pub fn function(name: &str) -> Option<&'static Function> {
    FUNCTIONS.get(name)
}

impl Function {
    /// Whether the result has fields that are named after the arguments.
    pub fn names_fields(&self) -> bool {
        matches!(self.name, "struct" | "arrays_zip")
    }

    /// Whether an aggregate's result depends on the order of its rows.
    pub fn depends_on_order(&self) -> bool {
        matches!(
            self.name,
            "first"
                | "first_value"
                | "last"
                | "last_value"
                | "any_value"
                | "collect_list"
                | "array_agg"
                | "listagg"
                | "string_agg"
        )
    }

    /// Whether another order of the rows can give another result, if only among ties.
    pub fn shows_order(&self) -> bool {
        self.depends_on_order() || matches!(self.name, "collect_set" | "min_by" | "max_by" | "mode")
    }

    pub fn skips_nulls(&self) -> bool {
        self.class == Class::Aggregate
            || matches!(self.name, "coalesce" | "concat_ws" | "greatest" | "least" | "array")
    }

    /// Whether it numbers the rows of a window.
    pub fn is_rank(&self) -> bool {
        matches!(self.name, "row_number" | "rank" | "dense_rank")
    }

    /// Whether it places a row within the distribution of its window.
    pub fn is_quantile(&self) -> bool {
        matches!(self.name, "percent_rank" | "ntile" | "cume_dist")
    }

    /// `col` and `column`, whose argument is the name itself.
    pub fn is_col(&self) -> bool {
        matches!(self.name, "col" | "column")
    }
}
