//! Facts about PySpark's API, as data. Other layers name a method or function by its id, such as
//! [`frame::WITH_COLUMN`] or [`func::COL`], which every spelling of it shares.

pub mod ansi;
pub mod changes;
mod functions;
mod kind;
mod members;
mod modules;
mod names;
mod signature;
pub mod sql;
pub mod sql_repairs;
mod types;

pub use functions::{Class, Func, Function, func, function, is_star_leak};
pub use kind::Kind;
pub use members::{
    Member, Method, Work, builder, column, context, frame, grouped, member, members_named,
    pipelines, rdd, reader, session, stream_reader, stream_writer, window, writer,
};
pub use modules::{
    FUNCTIONS_MODULE, IMITATIONS, MISSING_COLUMN_ERRORS, by_convention, connect_support,
    converts_to_pandas, converts_to_spark, foundry_input, has_known_names, is_pandas_only,
    is_predefined, is_pyspark, is_starred_by, may_hold_spark, may_join_frames, module, names_spark,
    since, unbound_name,
};
pub use names::{ColumnName, fold};
pub use signature::{Accepts, Parameter, Signature};
pub use types::{DataType, Field};

/// Builds the indexes now, on a thread that would otherwise wait for the files to be listed.
pub fn warm_up() {
    may_hold_spark("");
    function("col");
}
