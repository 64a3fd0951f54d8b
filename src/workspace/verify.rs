//! `--verify`: keep only the fixes under which the user's command passes.

use std::path::Path;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::journal::{Change, Journal};
use super::{Processed, Request, command, disk, process, replace};
use crate::report::Failure;

pub struct Verifier<'v> {
    pub command: &'v str,
    pub request: Request<'v>,
    /// Told what is about to be tried.
    pub progress: &'v dyn Fn(&str),
}

/// A file's text on disk, and the text to try in its place.
struct Trial<'t> {
    file: &'t Processed<'t>,
    old: &'t str,
    new: &'t str,
}

impl Trial<'_> {
    fn change(&self, root: &Path) -> Change {
        let path = self.file.entry.path.strip_prefix(root).unwrap_or(&self.file.entry.path);
        Change { path: path.into(), old: self.old.into(), new: self.new.into() }
    }
}

impl Verifier<'_> {
    /// Writes what passes. A file that fails gets a new result, without the rules that fail it.
    pub fn write(&self, results: &mut [Result<Processed, Failure>]) -> Result<()> {
        (self.progress)("the untouched code");
        if let Some(output) = command::failure(self.command)? {
            let last = output.lines().rev().take(20).collect_vec().into_iter().rev().join("\n");
            bail!("`{}` fails before any fix, so nothing was changed\n{last}", self.command);
        }
        for result in results.iter_mut() {
            if let Ok(file) = result
                && file.report.outcome.fixed.is_some()
                && let Err(error) = disk::check_replaceable(&file.entry.path)
            {
                *result = Err(file.entry.failure(&error));
            }
        }
        let mut files = results
            .iter_mut()
            .flatten()
            .filter(|it| it.report.outcome.fixed.is_some())
            .collect_vec();
        let indexes = (0..files.len()).collect_vec();
        let failing = bisect(&indexes, &mut |some| {
            let trials = some.iter().map(|&it| Trial {
                file: files[it],
                old: &files[it].original,
                new: fixed(files[it]),
            });
            (self.progress)(&match some {
                [only] => format!("the fixes of {}", files[*only].entry.shown),
                _ => format!("the fixes of {} files", some.len()),
            });
            self.keeps(&trials.collect_vec())
        })?;
        failing.into_iter().try_for_each(|index| self.salvage(files[index]))
    }

    /// Finds which of a failing file's rules can stay.
    fn salvage(&self, file: &mut Processed) -> Result<()> {
        let rules = file
            .report
            .outcome
            .applied
            .iter()
            .map(|it| it.rule.card.name.clone())
            .unique()
            .collect_vec();
        let mut dropped = rules.clone();
        let without = |dropped: &[String]| {
            let again = process(
                file.entry,
                Request { withheld: dropped, ..self.request },
                &file.taken,
                Some(&file.original),
            );
            again
                .map_err(|it| anyhow::anyhow!("{}: {}", it.path, it.cause))?
                .context("the file held Spark code before")
        };
        let mut best = without(&dropped)?;
        // With all of its rules it has failed already, and with none it is as it was.
        best.report.outcome.fixed = None;
        best.report.outcome.applied.clear();
        (best.patch, best.original) = (None, file.original.clone());
        for rule in rules.iter().filter(|_| rules.len() > 1) {
            let fewer = dropped.iter().filter(|it| *it != rule).cloned().collect_vec();
            let candidate = without(&fewer)?;
            (self.progress)(&format!("`{rule}` in {}", file.entry.shown));
            if !fewer.is_empty()
                && self.keeps(&[Trial { file, old: fixed(&best), new: fixed(&candidate) }])?
            {
                (best, dropped) = (candidate, fewer);
            }
        }
        file.report.outcome = best.report.outcome;
        (file.patch, file.report.dropped) = (best.patch, dropped);
        Ok(())
    }

    /// Writes the trials, and takes them back unless the command passes.
    fn keeps(&self, trials: &[Trial]) -> Result<bool> {
        let by_project = trials.iter().into_group_map_by(|it| it.file.entry.journal_folder());
        let journals = by_project.iter().map(|(root, own)| {
            Journal::write(root, &own.iter().map(|it| it.change(root)).collect_vec())
        });
        let journals: Vec<_> = journals.try_collect()?;
        let mut written = 0;
        let attempt = trials.iter().try_for_each(|it| {
            replace(&it.file.entry.path, it.old, it.new)
                .with_context(|| it.file.entry.shown.clone())
                .map(|()| written += 1)
        });
        let passes = attempt.and_then(|()| command::failure(self.command)).map(|it| it.is_none());
        if !matches!(passes, Ok(true)) {
            let restored = trials[..written].iter().map(|it| {
                replace(&it.file.entry.path, it.new, it.old)
                    .with_context(|| format!("{}: cannot restore it", it.file.entry.shown))
            });
            restored.collect_vec().into_iter().try_for_each(|it| it)?;
        }
        journals.into_iter().try_for_each(Journal::close)?;
        passes
    }
}

fn fixed<'f>(file: &'f Processed) -> &'f str {
    file.report.outcome.fixed.as_ref().unwrap_or(&file.original)
}

/// Keeps as many items as `keeps` accepts, a half at a time, and returns the rest.
fn bisect(items: &[usize], keeps: &mut dyn FnMut(&[usize]) -> Result<bool>) -> Result<Vec<usize>> {
    if items.is_empty() || keeps(items)? {
        return Ok(Vec::new());
    }
    if items.len() == 1 {
        return Ok(items.to_vec());
    }
    let (first, second) = items.split_at(items.len() / 2);
    Ok([bisect(first, keeps)?, bisect(second, keeps)?].concat())
}
