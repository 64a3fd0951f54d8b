//! sparkfix refactors PySpark code. Each module uses only those listed before it in
//! `docs/architecture.md`.

pub mod cli;
pub mod config;
pub mod edit;
pub mod engine;
pub mod pattern;
pub mod report;
pub mod rewrite;
pub mod rules;
pub mod semantic;
pub mod settings;
pub mod source;
pub mod spark;
pub mod syntax;
pub mod udf;
pub mod workspace;
