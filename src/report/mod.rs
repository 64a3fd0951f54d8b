//! What a run shows: findings, diffs, summaries, and IMPROVEMENTS.md.

mod diff;
mod escape;
mod improvements;
mod machine;
mod reference;
mod terminal;

use std::collections::BTreeMap;
use std::path::PathBuf;

use itertools::Itertools;

pub use diff::{coloured, diff, patch};
pub use escape::printable;
pub use improvements::{MARKER, improvements};
pub use machine::{github, gitlab, json, sarif};
pub use reference::{explain, list_rules};
pub use terminal::{findings, frames, summary};

use crate::engine::{Diagnostic, Mode, Outcome, Remedy};
use crate::rules::Card;
use crate::settings::Target;

pub struct FileReport {
    /// As shown to the user, with forward slashes.
    pub path: String,
    /// From the root of its git repository, as patches and CI systems need it.
    pub in_repository: PathBuf,
    pub outcome: Outcome,
    pub warnings: Vec<String>,
    /// The rules whose fixes `--verify` took back.
    pub dropped: Vec<String>,
}

/// A file that could not be read, parsed or written.
pub struct Failure {
    pub path: String,
    pub cause: String,
}

pub struct Run {
    pub mode: Mode,
    pub files_seen: usize,
    /// The files with something to say, by path.
    pub files: Vec<FileReport>,
    pub failures: Vec<Failure>,
    /// The paths and options of the command line, for suggesting the next one.
    pub hint: Hint,
}

/// What a suggested command repeats from this one.
#[derive(Default)]
pub struct Hint {
    /// Quoted for a shell, each after a space.
    pub arguments: String,
    /// Only those that say which rules exist.
    pub sources: String,
    pub has_unsafe_fixes: bool,
}

/// One rule's counts.
pub struct Tally<'r> {
    pub card: &'r Card,
    pub fixed: usize,
    /// Findings that went with another rule's fix.
    pub removed: usize,
    pub safe: usize,
    pub nameless: usize,
    pub risky: usize,
    pub manual: usize,
}

impl<'r> Tally<'r> {
    fn new(card: &'r Card) -> Self {
        Self { card, fixed: 0, removed: 0, safe: 0, nameless: 0, risky: 0, manual: 0 }
    }

    fn left(&self) -> usize {
        self.safe + self.nameless + self.risky + self.manual
    }
}

impl Run {
    pub fn diagnostics(&self) -> impl Iterator<Item = (&FileReport, &Diagnostic)> {
        self.files.iter().flat_map(|file| file.outcome.diagnostics.iter().map(move |it| (file, it)))
    }

    pub fn changed(&self) -> impl Iterator<Item = &FileReport> {
        self.files.iter().filter(|file| file.outcome.fixed.is_some())
    }

    /// Each file and rule whose fixes `--verify` took back.
    fn dropped(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files
            .iter()
            .flat_map(|file| file.dropped.iter().map(|rule| (file.path.as_str(), rule.as_str())))
    }

    /// The most harmful first, and then by name.
    fn tallies(&self) -> Vec<Tally<'_>> {
        let mut tallies = BTreeMap::new();
        for FileReport { outcome, .. } in &self.files {
            let mut open = outcome.found.iter().counts_by(|rule| &rule.card.name);
            let applied = outcome.applied.iter().map(|it| (&it.rule.card, None));
            for (card, remedy) in applied
                .chain(outcome.diagnostics.iter().map(|it| (&it.rule.card, Some(&it.remedy))))
            {
                let tally = tallies.entry(&card.name).or_insert_with(|| Tally::new(card));
                *match remedy {
                    None => &mut tally.fixed,
                    Some(Remedy::Safe) => &mut tally.safe,
                    Some(Remedy::Name(..)) => &mut tally.nameless,
                    Some(Remedy::Unsafe(_)) => &mut tally.risky,
                    Some(Remedy::Person(_)) => &mut tally.manual,
                } += 1;
                open.entry(&card.name).and_modify(|it| *it = it.saturating_sub(1));
            }
            for card in outcome.found.iter().map(|rule| &rule.card) {
                tallies.entry(&card.name).or_insert_with(|| Tally::new(card)).removed +=
                    open.remove(&card.name).unwrap_or(0);
            }
        }
        tallies.into_values().sorted_by_key(|it| it.card.harm).collect()
    }

    /// A sentence for each Spark version that the run targeted. An assumed one counts only if a fix
    /// relies on it.
    fn targets(&self) -> Vec<String> {
        let relies = |it: &Outcome| {
            it.applied.iter().any(|it| it.relies_on_target)
                || it.diagnostics.iter().any(|it| it.relies_on_target)
        };
        let matters =
            |file: &&FileReport| file.outcome.target.origin.is_some() || relies(&file.outcome);
        let targets =
            self.files.iter().filter(matters).map(|file| &file.outcome.target).sorted().dedup();
        let sentences = targets.map(|Target { version, origin }| match origin {
            Some(origin) => format!("The target is Spark {version}, from {origin}."),
            None => format!("Spark {version} is assumed; pass `--spark-version` if the code must run on an older one."),
        });
        sentences.collect()
    }
}

fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with('x') => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}
