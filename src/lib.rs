//! sparkfix refactors PySpark code. Each module uses only those listed before it in
//! `docs/architecture.md`.

pub mod cli;
pub mod config;
mod edit;
pub mod engine;
mod layout;
mod naming;
mod pattern;
mod plan;
pub mod project;
mod proof;
mod python;
pub mod report;
pub mod rules;
pub mod settings;
mod source;
mod spark;
mod syntax;
mod udf;
pub mod workspace;
