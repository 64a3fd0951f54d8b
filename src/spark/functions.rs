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

    /// `col` and `column`, whose argument is the name itself.
    pub fn is_col(&self) -> bool {
        matches!(self.name, "col" | "column")
    }
}
