//! One integration binary, so that the tests link once.

mod cards;
mod codemods;
mod command;
mod examples;
mod files;
mod fixtures;
mod harness;
mod imports;
mod kinds;
mod layers;
mod mishaps;
mod notebooks;
mod plans;
mod projects;
mod proofs;
mod properties;
mod targets;
mod upgrades;
mod workflow;
