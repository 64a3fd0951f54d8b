//! Facts about PySpark's API, as data.

mod functions;
mod members;
mod modules;
pub mod since;
mod types;

pub use functions::{Class, Function, STAR_LEAKS, function};
pub use members::{Member, Work, member, members_named};
pub use modules::{
    by_convention, connect_support, has_known_names, is_pandas_only, is_pyspark, may_hold_spark,
    module,
};
pub use types::{ddl_name, is_numeric, result_type};

use itertools::Itertools;
use ruff_python_ast::{Arguments, Expr};
use serde::Deserialize;
use serde::de::IntoDeserializer;

/// What a value is, as far as that matters to Spark code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
pub enum Ty {
    #[default]
    Unknown,
    /// Different things on different paths. Only a use at one spot can tell which.
    Mixed,
    /// A string, a number, or other data that holds no Column.
    Plain,
    /// A list, tuple, set or dict, of anything.
    Collection,
    /// An object of a class that is not Spark's, whatever its methods are called.
    Instance,
    /// pandas, polars, an RDD and the like, with all that is derived from them.
    Foreign,
    /// Snowpark copies PySpark's names, so nothing derived from it is ever Spark's.
    Snowpark,
    /// An import that says nothing about Spark.
    Module,
    Pipelines,
    Pyspark,
    Functions,
    Types,
    /// A function of `pyspark.sql.functions`.
    Function,
    Udf,
    DataFrameClass,
    ColumnClass,
    Session,
    Builder,
    Reader,
    StreamReader,
    DataFrame,
    Grouped,
    /// `df.na` or `df.stat`.
    Helpers,
    Writer,
    StreamWriter,
    Column,
    Window,
}

impl Ty {
    /// Whether using such a value makes a file a Spark file.
    pub fn is_spark(self) -> bool {
        self as u8 >= Ty::Function as u8
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Accepts {
    /// A Column, or a string that names one.
    ColumnOrName,
    /// A Column, or a literal.
    ColumnOrValue,
    Plain,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub accepts: Accepts,
    pub repeats: bool,
}

#[derive(Debug)]
pub struct Signature(pub Vec<Parameter>);

impl Signature {
    fn parse(words: impl Iterator<Item = &'static str>) -> Self {
        let parameters = words.map(|word| Parameter {
            name: word.trim_matches(['*', '=', '!']),
            repeats: word.starts_with('*'),
            accepts: match word.as_bytes().last() {
                Some(b'=') => Accepts::ColumnOrValue,
                Some(b'!') => Accepts::Plain,
                _ => Accepts::ColumnOrName,
            },
        });
        Self(parameters.collect())
    }

    /// Each argument with the parameter that takes it, where that can be told.
    pub fn bind<'a>(
        &self,
        arguments: &'a Arguments,
    ) -> impl Iterator<Item = (Option<&Parameter>, &'a Expr)> {
        let repeated = self.0.iter().position(|parameter| parameter.repeats);
        let first_star = arguments.args.iter().position(Expr::is_starred_expr);
        let positional = arguments.args.iter().enumerate().map(move |(index, value)| {
            let settled = first_star.map_or(index, |star| star.min(index));
            let parameter = match repeated {
                Some(repeated) if settled >= repeated => self.0.get(repeated),
                _ if first_star.is_some_and(|star| star <= index) => None,
                _ => self.0.get(index),
            };
            (parameter, value)
        });
        positional.chain(arguments.keywords.iter().map(|keyword| {
            let name = keyword.arg.as_ref().map(|name| name.as_str());
            (self.0.iter().find(|parameter| Some(parameter.name) == name), &keyword.value)
        }))
    }

    /// The argument for the parameter `name`, passed by position or by keyword.
    pub fn argument<'a>(&self, arguments: &'a Arguments, name: &str) -> Option<&'a Expr> {
        let is_named = |parameter: Option<&Parameter>| parameter.is_some_and(|it| it.name == name);
        self.bind(arguments).find(|(parameter, _)| is_named(*parameter)).map(|(_, value)| value)
    }
}

/// Builds the tables now, on a thread that would otherwise wait for the files to be listed.
pub fn warm_up() {
    may_hold_spark("");
    function("col");
}

/// A column's name as Spark compares it: letter by letter, without case.
pub fn folded(name: &str) -> String {
    name.chars().map(fold).collect()
}

pub fn fold(letter: char) -> char {
    if letter.is_ascii() {
        return letter.to_ascii_lowercase();
    }
    let upper = letter.to_uppercase().exactly_one().unwrap_or(letter);
    upper.to_lowercase().next().unwrap_or(upper)
}

pub fn same_column(a: &str, b: &str) -> bool {
    a.chars().map(fold).eq(b.chars().map(fold))
}

/// The rows of a table, as words.
fn rows(table: &'static str) -> impl Iterator<Item = std::str::SplitAsciiWhitespace<'static>> {
    let lines = table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(str::split_ascii_whitespace)
}

/// The enum variant that a word of a table names.
fn variant<T: Deserialize<'static>>(word: Option<&'static str>) -> T {
    let word = word.expect("a row of the table is complete");
    T::deserialize(word.into_deserializer())
        .unwrap_or_else(|error: serde::de::value::Error| panic!("in an API table: {error}"))
}
