//! Spark's data types.

/// The DDL name of a type without parameters, from any lower-case spelling or its class's stem.
pub fn ddl_name(spelling: &str) -> Option<&'static str> {
    Some(match spelling {
        "string" => "string",
        "int" | "integer" => "int",
        "long" | "bigint" => "bigint",
        "short" | "smallint" => "smallint",
        "byte" | "tinyint" => "tinyint",
        "float" | "real" => "float",
        "double" => "double",
        "boolean" => "boolean",
        "binary" => "binary",
        "date" => "date",
        "timestamp" => "timestamp",
        "timestampntz" => "timestamp_ntz",
        "decimal" => "decimal(10,0)",
        _ => return None,
    })
}

pub fn is_numeric(ddl: &str) -> bool {
    matches!(ddl, "int" | "bigint" | "smallint" | "tinyint" | "float" | "double")
        || ddl.starts_with("decimal")
}

/// The result type of the functions whose arguments do not affect it.
pub fn result_type(function: &str) -> Option<&'static str> {
    Some(match function {
        "upper" | "lower" | "trim" | "ltrim" | "rtrim" | "initcap" | "concat_ws"
        | "regexp_replace" | "regexp_extract" | "date_format" | "format_string"
        | "substring_index" | "md5" | "sha2" => "string",
        "length" | "size" | "year" | "month" | "dayofmonth" | "hour" | "minute" | "weekofyear"
        | "datediff" | "row_number" | "rank" | "dense_rank" | "levenshtein" => "int",
        "count" | "countDistinct" | "count_distinct" | "unix_timestamp" => "bigint",
        "sqrt" | "log" | "log10" | "exp" | "pow" | "months_between" | "stddev" => "double",
        "to_date" | "current_date" | "date_add" | "date_sub" | "add_months" | "last_day" => "date",
        "to_timestamp" | "current_timestamp" => "timestamp",
        _ => return None,
    })
}
