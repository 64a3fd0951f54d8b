//! One integration binary, so that the tests link once.

mod cards;
mod codemods;
mod command;
mod examples;
mod fixtures;
mod harness;
mod mishaps;
mod notebooks;
mod projects;
mod properties;
mod workflow;
