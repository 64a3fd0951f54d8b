//! What imports and well-known names stand for.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, Match, MatchKind};

use super::members::is_telltale;
use super::{Kind, function, member};
use crate::settings::Version;
use crate::source::{Vocabulary, vocabulary};

/// What shows Spark code besides the members that only Spark has.
const TRIGGER_WORDS: &str = "pyspark spark Spark sqlContext F. f.lit( f.when( col( .toDF .write. .write\\ .read. .na. dlt transform_df";

/// A file for which this is false is not parsed.
pub fn may_hold_spark(text: &str) -> bool {
    static TRIGGERS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        // With few words and this kind of match, the search is vectorised.
        let mut builder = AhoCorasick::builder();
        builder.match_kind(MatchKind::LeftmostFirst);
        builder.build(TRIGGER_WORDS.split(' ')).expect("the words are few")
    });
    let uses_telltale = |dot: usize| {
        let rest = &text[dot + 1..];
        let length = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
        is_telltale(&rest[..length])
    };
    let is_word = |found: Match| match &text[found.range()] {
        // `SparkSession` and `getSpark()`, but not prose.
        "Spark" => !text[found.end()..].starts_with(|it: char| it == ' ' || it.is_lowercase()),
        // The shortest words also end longer ones, as in `protocol(`.
        word if word.len() <= 5 && !word.starts_with('.') => {
            !text[..found.start()].ends_with(char::is_alphanumeric)
        }
        _ => true,
    };
    (TRIGGERS.find_iter(text).any(is_word)
        || memchr::memchr_iter(b'.', text.as_bytes()).any(uses_telltale))
        && (!text.contains("snowflake.snowpark") || text.contains("pyspark"))
}

/// A stricter sign, for a file that cannot be analysed. Only with it is that a failure.
pub fn names_spark(text: &str) -> bool {
    let is_spark =
        |word: &str| word.contains("spark") || word.contains("Spark") || word == "sqlContext";
    let mut members = text.split('.').skip(1).filter_map(|it| crate::source::words(it).next());
    may_hold_spark(text)
        && (crate::source::words(text).any(is_spark)
            || text.contains("F.col(")
            || members.any(is_telltale))
}

/// Whether a file with no sign of Spark calls `join` on something that may be an imported frame.
pub fn may_join_frames(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), ".join(").any(|at| {
        let receiver = text[..at].trim_end_matches([' ', '\t', '\r', '\n', '\\']);
        !receiver.ends_with(['"', '\'']) && !receiver.ends_with("path")
    })
}

static LOOK_ALIKES: Vocabulary = LazyLock::new(|| {
    vocabulary(
        "pandas polars numpy dask modin cudf geopandas pyarrow duckdb ibis narwhals daft \
        sqlalchemy sqlglot sqlframe django peewee os pathlib threading torch sklearn",
    )
});

pub const FUNCTIONS_MODULE: &str = "pyspark.sql.functions";

/// Libraries that copy PySpark's names, so that no use tells their frames from Spark's.
pub const IMITATIONS: &[&str] = &["sqlframe", "snowflake.snowpark"];

/// What `df.name` raises for a missing column, and `F.col("name")` does not.
pub const MISSING_COLUMN_ERRORS: &[&str] = &["AttributeError", "PySparkAttributeError"];

/// The kind of what an import binds, from its dotted path.
pub fn module(path: &str) -> Kind {
    let mut parts = path.split('.');
    match parts.next().unwrap_or_default() {
        "pyspark" => parts.fold(Kind::Pyspark, |kind, part| match kind {
            Kind::Functions if function(part).is_some() => Kind::Function,
            Kind::Foreign | Kind::Types | Kind::Context | Kind::Rdd => kind,
            _ => member(kind, part).map_or(Kind::Module, |member| member.result),
        }),
        "snowflake" => Kind::Snowpark,
        "dlt" => Kind::Pipelines,
        root if LOOK_ALIKES.contains(root) => Kind::Foreign,
        _ if path.starts_with("databricks.koalas") => Kind::Foreign,
        _ => match path.rsplit('.').next().unwrap_or_default() {
            "DatabricksSession" | "SparkSession" => Kind::Session,
            "spark" if path.starts_with("databricks.") => Kind::Session,
            "DynamicFrame" | "Join" | "Filter" | "ApplyMapping" if path.starts_with("awsglue") => {
                Kind::Foreign
            }
            _ => Kind::Module,
        },
    }
}

/// Whether a method of another library's object gives a Spark frame.
pub fn converts_to_spark(method: &str) -> bool {
    matches!(method, "toDF" | "to_spark")
}

pub fn converts_to_pandas(method: &str) -> bool {
    matches!(method, "to_pandas" | "toPandas" | "pandas")
}

/// What a function is given for each input that a decorator of Foundry's names.
pub fn foundry_input(decorator: &str) -> Kind {
    match decorator {
        "transform_df" => Kind::DataFrame,
        "transform_polars" => Kind::Foreign,
        "transform" | "using" => Kind::Instance,
        _ => Kind::Unknown,
    }
}

/// Whether pandas or polars has a member that Spark's frames lack.
pub fn is_pandas_only(member: &str) -> bool {
    static MEMBERS: Vocabulary = LazyLock::new(|| {
        vocabulary(
            "loc iloc iterrows itertuples merge assign reset_index set_index sort_values to_csv \
            to_dict value_counts with_columns group_by",
        )
    });
    MEMBERS.contains(member)
}

/// What a name or attribute means when nothing in the file says.
pub fn by_convention(name: &str) -> Kind {
    match name {
        "spark" | "spark_session" | "sparkSession" | "sqlContext" | "_spark" => Kind::Session,
        "sparkContext" => Kind::Context,
        "rdd" => Kind::Rdd,
        "create_dynamic_frame" | "objects" => Kind::Foreign,
        _ => Kind::Unknown,
    }
}

/// What a name that the file never binds stands for. `is_doubtful` if a star import may supply it.
pub fn unbound_name(name: &str, is_notebook: bool, is_doubtful: bool) -> Kind {
    match name {
        "F" => Kind::Functions,
        "f" | "sf" if is_notebook => Kind::Functions,
        "Window" if !is_doubtful => Kind::Window,
        "col" | "lit" | "when" | "expr" | "udf" if !is_doubtful => Kind::Function,
        "sc" => Kind::Context,
        _ => by_convention(name),
    }
}

/// Whether a star import of `module` is known to bind nothing but Spark's names and class names.
pub fn has_known_names(module: &str) -> bool {
    matches!(module.split('.').next(), Some("pyspark" | "awsglue"))
}

/// Whether `from module import *` binds `name` on purpose, for the modules of the DataFrame API.
pub fn is_starred_by(module_path: &str, name: &str) -> bool {
    match module(module_path) {
        Kind::Functions => function(name).is_some() || name == "PandasUDFType",
        Kind::Types => {
            name.ends_with("Type") && name != "PandasUDFType"
                || matches!(name, "StructField" | "Row")
        }
        Kind::Pyspark => {
            name.starts_with(char::is_uppercase) && member(Kind::Pyspark, name).is_some()
        }
        _ => false,
    }
}

/// Whether a dotted path is in the library, as that of a project's `pyspark_utils` is not.
pub fn is_pyspark(path: &str) -> bool {
    path.split(['.', ' ', '\n', ',']).next() == Some("pyspark")
}

/// For a member that Spark Connect lacked at first: the version that added it, if any has.
pub fn connect_support(member: &str) -> Option<Option<Version>> {
    Some(match member {
        "sparkContext" | "rdd" | "_jvm" | "_jdf" | "_jc" | "_jsc" | "_sc" | "_jsparkSession"
        | "_jconf" | "_gateway" => None,
        "foreach" | "foreachPartition" | "checkpoint" | "localCheckpoint" => Some(Version(4, 0)),
        "toJSON" => Some(Version(4, 2)),
        "newSession" => Some(Version(4, 3)),
        _ => return None,
    })
}

/// Whether notebook platforms define the name before the first cell runs.
pub fn is_predefined(name: &str) -> bool {
    ["spark", "sc", "dbutils", "display", "table", "sql", "udf", "notebookutils", "mssparkutils"]
        .contains(&name)
}

/// The first Spark in which things work that no table shows.
pub mod since {
    use crate::settings::Version;

    /// The tables start at this version.
    pub const TRANSFORM: Version = Version(3, 0);
    pub const TRANSFORM_WITH_ARGUMENTS: Version = Version(3, 3);
    /// Before it, `withColumnsRenamed` ignores the order of its dict and rejects any repeated name.
    pub const RENAMES_IN_ORDER: Version = Version(4, 0);
    /// From it, `read.json` takes a frame of strings in place of an RDD.
    pub const FRAMES_AS_TEXT: Version = Version(4, 2);
    pub const ASSERT_FRAMES_EQUAL: Version = Version(3, 5);
    /// From it, a session can make plain `TIMESTAMP` mean the type without a time zone.
    pub const TIMESTAMP_LTZ: Version = Version(3, 4);
}
