//! IMPROVEMENTS.md: what changed and why, and what is left.

use std::cmp::Reverse;
use std::path::Path;

use itertools::Itertools;

use super::escape::{fenced, markdown, message, url};
use super::{FileReport, Run, Tally, count};
use crate::engine::{Excerpt, Measures, Mode, Remedy, Roles, Story};
use crate::rules::Harm;
use crate::settings::is_test;
use crate::source::Position;

/// The first line. A file that lacks it is somebody else's.
pub const MARKER: &str =
    "<!-- Written by sparkfix. The next `sparkfix --report` replaces this file. -->";

/// The most entries of any one list, so that a large migration's report stays readable.
const MAX_LISTED: usize = 15;
const MAX_NAMES: usize = 100;

const UNTYPED: &str = "Spark 4 converts text differently where it meets numbers or dates, often silently. That is found only \
where types are known, and those of these reads are not. `--schemas FILE` supplies them.";
const STOPGAP: &str = "Integer overflow now raises, and is not looked for. As a stopgap, `spark.sql.ansi.enabled=false` \
restores the casts, arithmetic, indexing and conversions of 3.5. It does not cover Arrow, removed names and settings, \
`encode` and `decode`, or Connect.";

/// `link` gives the way from the report to a file.
pub fn improvements(run: &Run, with_layout: bool, link: &dyn Fn(&str) -> String) -> String {
    let tallies = run.tallies();
    let report = Report { run, link };
    let sections = [
        vec![format!("{MARKER}\n# Improvements\n"), report.opening(&tallies)],
        section("Check these first", report.left(&tallies, true)),
        section("Summary", report.summary(&tallies)),
        section(
            if run.mode == Mode::Apply { "What changed" } else { "What would change" },
            tallies.iter().filter(|it| it.fixed > 0).map(|it| report.change(it)).collect(),
        ),
        section("New names", report.names()),
        section("What is left", report.left(&tallies, false)),
        section("What the upgrade cannot see", report.blind_spots()),
        section("Project layout", if with_layout { report.layout() } else { Vec::new() }),
        section("Skipped", report.skipped()),
    ];
    sections.concat().join("\n")
}

fn section(title: &str, parts: Vec<String>) -> Vec<String> {
    if parts.is_empty() { parts } else { [vec![format!("## {title}\n")], parts].concat() }
}

fn capped(items: Vec<String>, noun: &str) -> String {
    let more = items.len().checked_sub(MAX_LISTED).filter(|it| *it > 0);
    let rest = more.map(|it| format!("… and {}", count(it, &format!("more {noun}"))));
    items.into_iter().take(MAX_LISTED).chain(rest).map(|it| format!("- {it}\n")).collect()
}

struct Report<'r> {
    run: &'r Run,
    link: &'r dyn Fn(&str) -> String,
}

impl Report<'_> {
    fn opening(&self, tallies: &[Tally]) -> String {
        let fixes = count(tallies.iter().map(|it| it.fixed).sum(), "fix");
        let files =
            format!("{} of {}", self.run.changed().count(), count(self.run.files_seen, "file"));
        let applied = self.run.files.iter().flat_map(|it| &it.outcome.applied);
        let risky = applied.clone().filter(|it| it.risk.is_some()).count();
        let mut sentences = vec![match self.run.mode {
            Mode::Apply => format!("sparkfix **applied** {fixes} to {files}."),
            _ => format!(
                "sparkfix **proposes** {fixes} to {files}. Nothing has been changed yet: `sparkfix --write` applies them."
            ),
        }];
        sentences.extend(match risky {
            0 => applied.take(1).map(|_| "All are safe fixes, which do not change what the code computes.".to_string()).next(),
            _ => Some(format!("Unsafe fixes make up {risky} of them; check what each assumes, listed under its rule.")),
        });
        sentences.extend(self.run.targets().iter().map(|it| message(it)));
        sentences.join("\n") + "\n"
    }

    fn summary(&self, tallies: &[Tally]) -> Vec<String> {
        if tallies.is_empty() {
            return Vec::new();
        }
        let fixed = if self.run.mode == Mode::Apply { "Fixed" } else { "Would be fixed" };
        let row = |name: &str, counts: [usize; 5]| {
            format!(
                "| {name} | {} | {} |\n",
                counts.iter().sum::<usize>(),
                counts.iter().format(" | ")
            )
        };
        let counts =
            |it: &Tally| [it.fixed, it.removed, it.nameless, it.risky, it.manual + it.safe];
        let totals =
            std::array::from_fn(|column| tallies.iter().map(|it| counts(it)[column]).sum());
        let rules =
            tallies.iter().map(|it| row(&format!("`{}`", it.card.name), counts(it))).join("");

        let outcomes = self.run.files.iter().map(|file| &file.outcome);
        let before =
            outcomes.clone().map(|it| it.before).fold(Measures::default(), Measures::combined);
        let after = outcomes.map(|it| it.after).fold(Measures::default(), Measures::combined);
        let measures = [
            ("Calls in the longest chain", before.longest_chain, after.longest_chain),
            ("`withColumn` calls", before.with_column_calls, after.with_column_calls),
            ("Backslash continuations", before.continuations, after.continuations),
        ];
        let measures = measures
            .iter()
            .filter(|(_, before, _)| *before > 0)
            .map(|(name, a, b)| format!("| {name} | {a} | {b} |\n"))
            .join("");
        vec![
            format!(
                "| Rule | Findings | {fixed} | Gone with other fixes | Needs a name | Needs `--unsafe-fixes` | Needs a person |\n|---|--:|--:|--:|--:|--:|--:|\n{rules}{}",
                row("**Total**", totals)
            ),
            format!("| Measure | Before | After |\n|---|--:|--:|\n{measures}"),
        ]
    }

    fn file_link(&self, path: &str) -> String {
        format!("[{}]({})", markdown(path), url(&(self.link)(path)))
    }

    fn place(&self, file: &FileReport, at: Position) -> String {
        let line = at.line;
        match at.cell {
            Some(cell) if !at.is_in_file => {
                format!("{}, cell {cell}, line {line}", self.file_link(&file.path))
            }
            _ => format!(
                "[{}:{line}]({}#L{line})",
                markdown(&file.path),
                url(&(self.link)(&file.path))
            ),
        }
    }

    fn change(&self, tally: &Tally) -> String {
        let all = self
            .run
            .files
            .iter()
            .flat_map(|file| file.outcome.applied.iter().map(move |it| (file, it)));
        let applied = all.filter(|(_, it)| it.rule.card.name == tally.card.name).collect_vec();
        let files = applied.iter().dedup_by(|a, b| a.0.path == b.0.path).count();
        let mut parts = vec![
            format!(
                "### `{}`: {} in {}\n",
                tally.card.name,
                count(tally.fixed, "fix"),
                count(files, "file")
            ),
            format!("{}\n", reason(tally)),
        ];
        // The example that is nearest to a screenful: neither trivial nor endless.
        let excerpts = applied.iter().filter_map(|(file, it)| Some((file, it.story.as_ref()?)));
        let awkwardness = |it: &Excerpt| {
            it.after.lines().count().abs_diff(8)
                + it.before.lines().count() / 10
                + it.before.lines().map(str::len).max().unwrap_or(0) / 50
        };
        if let Some((file, Story { excerpt, place, .. })) =
            excerpts.min_by_key(|(_, it)| awkwardness(&it.excerpt))
        {
            let [before, after] =
                [&excerpt.before, &excerpt.after].map(|it| fenced("python", &shortened(it)));
            parts.push(format!(
                "In {}, this:\n\n{before}\nbecomes:\n\n{after}",
                self.place(file, *place)
            ));
        }
        let risks = applied.iter().filter_map(|(file, it)| {
            Some(format!("{}: {}", self.file_link(&file.path), message(it.risk.as_ref()?)))
        });
        let risks = risks.unique().collect_vec();
        parts.extend(
            (!risks.is_empty())
                .then(|| format!("Unsafe fixes to check:\n\n{}", capped(risks, "assumption"))),
        );
        parts.join("\n")
    }

    /// Each name that a fix brought in, since a reviewer will want to read them.
    fn names(&self) -> Vec<String> {
        let names = self.run.files.iter().flat_map(|file| {
            let stories =
                file.outcome.applied.iter().flat_map(|it| &it.story).sorted_by_key(|it| it.place);
            let names =
                stories.flat_map(|story| story.new_names.iter().map(|name| (name, story.place)));
            names.unique_by(|(name, _)| *name).map(move |(name, at)| {
                format!("- {}: {}\n", message(&format!("`{name}`")), self.place(file, at))
            })
        });
        let names = names.collect_vec();
        let rest = names
            .len()
            .checked_sub(MAX_NAMES)
            .filter(|it| *it > 0)
            .map(|it| format!("- … and {}\n", count(it, "more name")));
        Vec::from_iter(
            Some(names.into_iter().take(MAX_NAMES).chain(rest).join(""))
                .filter(|it| !it.is_empty()),
        )
    }

    /// The findings that may give wrong results, or the others.
    fn left(&self, tallies: &[Tally], is_wrong: bool) -> Vec<String> {
        let open = Tally::left;
        let ranked = tallies
            .iter()
            .filter(|it| open(it) > 0 && (it.card.harm == Harm::WrongResults) == is_wrong)
            .sorted_by_key(|it| (it.card.harm, Reverse(open(it))));
        let sections = ranked.map(|tally| {
            let findings =
                self.run.diagnostics().filter(|(_, it)| it.rule.card.name == tally.card.name);
            let lines = findings.map(|(file, it)| {
                let remedy = match &it.remedy {
                    Remedy::Name(names, _) => format!(
                        " *Needs a name,* such as {}.",
                        message(&format!("`{}`", names.join("`, `")))
                    ),
                    Remedy::Unsafe(risk) => format!(" *The unsafe fix* {}.", message(risk)),
                    Remedy::Person(Some(reason)) => {
                        format!(" *Not rewritten:* {}.", message(reason))
                    }
                    Remedy::Safe | Remedy::Person(None) => String::new(),
                };
                format!("{}: {}.{remedy}", self.place(file, it.start), message(&it.message))
            });
            let (name, harm) = (&tally.card.name, tally.card.harm.cost());
            let why =
                if tally.fixed == 0 { format!("{}\n\n", reason(tally)) } else { String::new() };
            let rest = if open(tally) > MAX_LISTED {
                format!("\n`sparkfix --select {name}` lists them all.\n")
            } else {
                String::new()
            };
            format!(
                "### `{name}`: {} ({harm})\n\n{why}{}{rest}",
                count(open(tally), "finding"),
                capped(lines.collect(), "finding")
            )
        });
        sections.collect()
    }

    /// In an upgrade, the stopgap, and the reads whose types would show more.
    fn blind_spots(&self) -> Vec<String> {
        let files = self
            .run
            .files
            .iter()
            .filter_map(|file| Some((file, file.outcome.untyped_reads.as_ref()?)))
            .collect_vec();
        let reads = files
            .iter()
            .flat_map(|(file, reads)| reads.iter().map(|at| self.place(file, *at)))
            .collect_vec();
        let untyped =
            (!reads.is_empty()).then(|| format!("{UNTYPED}\n\n{}", capped(reads, "read")));
        untyped.into_iter().chain((!files.is_empty()).then(|| format!("{STOPGAP}\n"))).collect()
    }

    /// Where each part of a conventional layout is today.
    fn layout(&self) -> Vec<String> {
        type Part = (&'static str, fn(&Roles) -> bool);
        let parts: [Part; 5] = [
            ("`schemas`: every `StructType`", |it| it.schemas),
            (
                "`transformations`: functions from frames to frames, each with a `_data` and a `_test` file",
                |it| it.transforms,
            ),
            ("`readers`: where data comes from", |it| it.reads),
            ("`writers`: where data goes", |it| it.writes),
            ("`tasks/`: one entry point for each job, which only connects the others", |it| {
                it.starts_session
            }),
        ];
        let sections = parts.map(|(title, has)| {
            let files = self
                .run
                .files
                .iter()
                .filter(|it| has(&it.outcome.roles) && !is_test(Path::new(&it.path)));
            let list = capped(files.map(|it| self.file_link(&it.path)).collect(), "file");
            format!("{title}. Now in:\n\n{}", if list.is_empty() { "- no file\n" } else { &list })
        });
        sections.into()
    }

    fn skipped(&self) -> Vec<String> {
        let files = self
            .run
            .failures
            .iter()
            .map(|it| format!("{}: {}", self.file_link(&it.path), message(&it.cause)));
        let cells = self.run.files.iter().flat_map(|file| {
            let cells = file.outcome.unread.iter();
            cells.map(|it| {
                format!("{}, cell {} {}", self.file_link(&file.path), it.number, message(&it.cause))
            })
        });
        let dropped = self.run.dropped().map(|(path, rule)| format!("{}: the fixes of `{rule}` were dropped, because the `--verify` command fails with them", self.file_link(path)));
        Vec::from_iter(
            Some(capped(dropped.chain(files).chain(cells).collect(), "item"))
                .filter(|it| !it.is_empty()),
        )
    }
}

/// The first paragraph of a card's reasons.
fn reason<'r>(tally: &Tally<'r>) -> &'r str {
    tally.card.why.split("\n\n").next().unwrap_or_default().trim_end()
}

/// Code without its common indentation, cut to a readable size.
fn shortened(code: &str) -> String {
    let indented = code.lines().filter(|line| !line.trim().is_empty() && *line != "...");
    let margin = indented
        .map(|line| line.len() - line.trim_start_matches([' ', '\t']).len())
        .min()
        .unwrap_or(0);
    let lines = code.lines().map(|line| {
        line.get(margin..)
            .filter(|_| line != "...")
            .unwrap_or(line.trim())
            .chars()
            .take(200)
            .collect::<String>()
    });
    lines.take(40).chain((code.lines().count() > 40).then(|| "...".to_string())).join("\n")
}
