//! What Spark 4 has moved or renamed, and what Connect and serverless compute lack.

use super::is_star_leak;
use crate::settings::Version;

pub const ARROW_SETTING: &str = "spark.sql.execution.arrow.pyspark.enabled";
pub const ARROW_UDF_SETTING: &str = "spark.sql.execution.pythonUDF.arrow.enabled";

/// The charsets that `encode` and `decode` still take.
pub const CHARSETS: &[&str] =
    &["us-ascii", "iso-8859-1", "utf-8", "utf-16be", "utf-16le", "utf-16", "utf-32"];

/// Classic Spark reads these when a frame is built, and Connect when it runs.
pub const PLANNING_SETTINGS: &[&str] = &["spark.sql.session.timeZone", "spark.sql.ansi.enabled"];

/// All that Databricks lets a job set on serverless compute.
pub const SERVERLESS_SETTINGS: &[&str] = &[
    "spark.databricks.execution.timeout",
    "spark.sql.ansi.enabled",
    "spark.sql.files.maxPartitionBytes",
    "spark.sql.legacy.timeParserPolicy",
    "spark.sql.session.timeZone",
    "spark.sql.shuffle.partitions",
];

/// The dotted path of a name that the functions module of Spark 3.5 passed on, and that of Spark 4 does not.
pub fn path_of_leak(name: &str) -> Option<String> {
    if !is_star_leak(name, Version(3, 5)) || is_star_leak(name, Version(4, 0)) {
        return None;
    }
    let home = match name {
        "sys" | "functools" | "decimal" | "warnings" | "inspect" => return Some(name.into()),
        "np" => return Some("numpy".into()),
        "Column" | "DataFrame" => "pyspark.sql",
        "SparkContext" => "pyspark",
        "ArrayType" | "DataType" | "StringType" | "StructType" => "pyspark.sql.types",
        "PySparkTypeError" | "PySparkValueError" => "pyspark.errors",
        "Any" | "Callable" | "Dict" | "Iterable" | "List" | "Optional" | "Tuple" | "Type"
        | "Union" | "ValuesView" | "TYPE_CHECKING" | "cast" | "overload" => "typing",
        _ => return None,
    };
    Some(format!("{home}.{name}"))
}

pub fn import_of_leak(name: &str) -> Option<String> {
    let path = path_of_leak(name)?;
    Some(match path.rsplit_once('.') {
        Some((home, _)) => format!("from {home} import {name}"),
        None if path == name => format!("import {name}"),
        None => format!("import {path} as {name}"),
    })
}

/// The key that replaces a setting which Spark 4 refuses.
pub fn renamed_setting(key: &str) -> Option<String> {
    let rest = key.strip_prefix("spark.sql.legacy.")?;
    let is_gone = rest.starts_with("parquet.int96RebaseMode")
        || rest.ends_with(".datetimeRebaseModeInWrite")
        || rest == "avro.datetimeRebaseModeInRead";
    is_gone.then(|| format!("spark.sql.{rest}"))
}

/// The new home of a private helper that Spark 4 has moved.
pub fn moved_module(module: &str, name: &str) -> Option<&'static str> {
    (module == "pyspark.sql.column" && name.starts_with("_to_"))
        .then_some("pyspark.sql.classic.column")
}

/// Why a member of `SparkContext` or of an RDD has no rewrite for Connect.
pub fn connect_obstacle(member: &str) -> &'static str {
    match member {
        _ if member.starts_with("_j") || member == "_gateway" => "a Connect client has no JVM",
        "getNumPartitions" | "defaultParallelism" => {
            "Connect does not tell how the data is partitioned"
        }
        "addFile" | "addPyFile" => {
            "files are sent with `spark.addArtifact`, which puts them elsewhere"
        }
        "setCheckpointDir" => {
            "the server must set the directory; `localCheckpoint` needs none, but is less durable"
        }
        "setJobDescription" | "setJobGroup" | "setLocalProperty" | "accumulator" => {
            "Connect has nothing equal to it"
        }
        _ => "it needs a new design on the DataFrame API",
    }
}
