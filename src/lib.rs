//! sparkfix refactors PySpark code. Each module uses only those listed before it in
//! `docs/architecture.md`.

pub mod cli;
pub mod config;
mod edit;
pub mod engine;
mod pattern;
pub mod report;
mod rewrite;
pub mod rules;
mod semantic;
pub mod settings;
mod source;
mod spark;
mod syntax;
mod udf;
pub mod workspace;
