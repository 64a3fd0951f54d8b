//! A pass's findings and fixes, as the user is shown them.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use itertools::Itertools;
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHasher;

use super::pass::{Found, Pass};
use super::{Diagnostic, Excerpt, Remedy};
use crate::edit::{Batch, Edit, Fix, Moves};
use crate::source::Program;
use crate::syntax::suites;

impl Pass<'_> {
    /// The lines of each cluster of a fix's edits, before and after.
    pub fn excerpt(&self, fix: &Fix) -> Excerpt {
        let text = self.editor.tree.text;
        let edits =
            fix.edits.iter().sorted_by_key(|it| (it.range.start(), it.range.end(), it.shared_rank));
        let clusters = edits.map(|edit| {
            let is_new_line = edit.shared_rank.is_some() && edit.range.is_empty();
            (if is_new_line { edit.range } else { text.lines_range(edit.range) }, vec![edit])
        });
        let clusters = clusters.coalesce(|(a, mut first), (b, second)| {
            let is_near = b.start() <= a.end()
                || !a.is_empty() && text.count_lines(TextRange::new(a.end(), b.start())) < 8;
            if !is_near {
                return Err(((a, first), (b, second)));
            }
            first.extend(second);
            Ok((a.cover(b), first))
        });
        let (before, after): (Vec<_>, Vec<_>) = clusters
            .map(|(lines, edits)| {
                let mut batch = Batch::default();
                for edit in edits {
                    batch.add(&Edit { range: edit.range - lines.start(), ..edit.clone() }, || {
                        self.editor.text_of(edit)
                    });
                }
                [text[lines].to_string(), batch.apply(&text[lines]).0]
                    .map(|it| it.trim_matches('\n').to_string())
                    .into()
            })
            .unzip();
        let [before, after] = [before, after]
            .map(|it: Vec<String>| it.iter().filter(|it| !it.is_empty()).join("\n...\n"));
        Excerpt { before, after }
    }

    fn fingerprint(&self, finding: TextRange) -> u64 {
        let (tree, line) = (self.editor.tree, self.editor.tree.line(finding.start()));
        let mut outer = tree.body.get(tree.body.partition_point(|it| it.end() <= finding.start()));
        let mut hasher = FxHasher::default();
        // The first line of each statement around it, which names its function and its variable.
        while let Some(stmt) = outer.filter(|it| it.start() <= finding.start()) {
            tree.source(tree.line(stmt.start())).trim().hash(&mut hasher);
            outer = suites(stmt).find_map(|block| {
                let inner = block.get(block.partition_point(|it| it.end() <= finding.start()));
                inner.filter(|it| it.start() <= finding.start())
            });
        }
        tree.source(line).trim().hash(&mut hasher);
        hasher.finish()
    }

    /// The findings, with positions traced back through `history` into `program`.
    pub fn diagnostics(&self, program: &Program, history: &[Moves]) -> Vec<Diagnostic> {
        let locate = program.locator();
        let traced =
            |offset| history.iter().rev().fold(offset, |offset, moves| moves.backward(offset));
        let diagnostics = self.findings().filter(|it| self.is_shown(it)).map(
            |found @ Found { rule, finding, .. }| {
                let attempt = self.fix_of(found);
                let fix = attempt.and_then(|it| it.as_ref().ok());
                let start = traced(finding.range.start());
                Diagnostic {
                    rule: Arc::clone(&rule.rule),
                    start: locate(start),
                    end: locate(traced(finding.range.end())),
                    message: finding.message.clone(),
                    remedy: match attempt {
                        Some(Ok(fix))
                            if !fix.suggestions.is_empty() && !self.task.suggested_names =>
                        {
                            Remedy::Name(
                                fix.suggestions.iter().unique().cloned().collect(),
                                fix.risk(),
                            )
                        }
                        Some(Ok(fix)) => fix
                            .risk()
                            .filter(|_| !rule.is_trusted)
                            .map_or(Remedy::Safe, Remedy::Unsafe),
                        Some(Err(reason)) => Remedy::Person(Some(reason.to_string())),
                        None => Remedy::Person(None),
                    },
                    relies_on_target: fix.is_some_and(Fix::relies_on_target),
                    fingerprint: self.fingerprint(finding.range),
                    frame: self.task.excerpts.then(|| {
                        (
                            " ".repeat(program.cell_at(start).margin)
                                + program.text.line_str(start),
                            fix.map(|it| self.excerpt(it)),
                        )
                    }),
                }
            },
        );
        diagnostics
            .sorted_by(|a, b| (a.start, &a.rule.card.name).cmp(&(b.start, &b.rule.card.name)))
            .collect()
    }
}
