//! What imports and well-known names stand for.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, Match};

use super::{Ty, function, member};
use crate::settings::Version;
use crate::source::{Vocabulary, vocabulary};

/// What shows Spark code besides the members that only Spark has.
const TRIGGER_WORDS: &str = "pyspark spark Spark sqlContext F. f.col( f.lit( f.when( col( .toDF .write. .write\\ .read. .na. dlt transform_df";

/// A file for which this is false is not parsed.
pub fn may_hold_spark(text: &str) -> bool {
    static TRIGGERS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let members = super::members::telltales().map(|it| format!(".{it}"));
        AhoCorasick::new(TRIGGER_WORDS.split(' ').map(String::from).chain(members))
            .expect("the words are few")
    });
    let is_word = |found: Match| match &text[found.range()] {
        // `SparkSession` and `getSpark()`, but not prose.
        "Spark" => !text[found.end()..].starts_with(|it: char| it == ' ' || it.is_lowercase()),
        // The shortest words also end longer ones, as in `protocol(`.
        word if word.len() <= 5 && !word.starts_with('.') => {
            !text[..found.start()].ends_with(char::is_alphanumeric)
        }
        _ => true,
    };
    TRIGGERS.find_iter(text).any(is_word)
        && (!text.contains("snowflake.snowpark") || text.contains("pyspark"))
}

static LOOK_ALIKES: Vocabulary = LazyLock::new(|| {
    vocabulary(
        "pandas polars numpy dask modin cudf geopandas pyarrow duckdb ibis narwhals daft \
        sqlalchemy sqlglot sqlframe django peewee os pathlib threading torch sklearn",
    )
});

/// The type of what an import binds, from its dotted path.
pub fn module(path: &str) -> Ty {
    let mut parts = path.split('.');
    match parts.next().unwrap_or_default() {
        "pyspark" => parts.fold(Ty::Pyspark, |ty, part| match ty {
            Ty::Functions if function(part).is_some() => Ty::Function,
            Ty::Foreign | Ty::Types => ty,
            _ => member(ty, part).map_or(Ty::Module, |member| member.result),
        }),
        "snowflake" => Ty::Snowpark,
        "dlt" => Ty::Pipelines,
        root if LOOK_ALIKES.contains(root) => Ty::Foreign,
        _ if path.starts_with("databricks.koalas") => Ty::Foreign,
        _ => match path.rsplit('.').next().unwrap_or_default() {
            "DatabricksSession" | "SparkSession" => Ty::Session,
            "spark" if path.starts_with("databricks.") => Ty::Session,
            "DynamicFrame" | "Join" | "Filter" | "ApplyMapping" if path.starts_with("awsglue") => {
                Ty::Foreign
            }
            _ => Ty::Module,
        },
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
pub fn by_convention(name: &str) -> Ty {
    match name {
        "spark" | "spark_session" | "sparkSession" | "sqlContext" | "_spark" => Ty::Session,
        "create_dynamic_frame" | "sparkContext" | "rdd" | "objects" => Ty::Foreign,
        _ => Ty::Unknown,
    }
}

/// Whether a star import of `module` is known to bind nothing but Spark's names and class names.
pub fn has_known_names(module: &str) -> bool {
    matches!(module.split('.').next(), Some("pyspark" | "awsglue"))
}

/// Whether a dotted path is in the library, as that of a project's `pyspark_utils` is not.
pub fn is_pyspark(path: &str) -> bool {
    path.split(['.', ' ', '\n', ',']).next() == Some("pyspark")
}

/// For a member that Spark Connect lacked at first: the version that added it, if any has.
pub fn connect_support(member: &str) -> Option<Option<Version>> {
    Some(match member {
        "sparkContext" | "rdd" | "_jvm" | "_jdf" | "_jc" | "_jsc" | "_sc" | "_jsparkSession" => {
            None
        }
        "foreach" | "foreachPartition" | "checkpoint" | "localCheckpoint" => Some(Version(4, 0)),
        "toJSON" => Some(Version(4, 2)),
        "newSession" => Some(Version(4, 3)),
        _ => return None,
    })
}
