//! From a fix's edits to the statements that they change, for the proof.

use std::ops::Range;

use anyhow::Result;
use itertools::Itertools;
use ruff_python_ast::Stmt;
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextRange};

use crate::edit::{Attempt, Batch, Edit, Editor, require};
use crate::plan::Plan;
use crate::project::Surroundings;
use crate::proof::{self, Code, Goal, Region};
use crate::python::{Scopes, Semantics};
use crate::source::{Document, Program, commented_magic};
use crate::syntax::{Tree, span, suites};

const UNPARSED: &str = "the rewrite would not be valid Python";

/// Neighbouring statements of one block, and the edits in or beside them.
struct Stretch<'a> {
    block: &'a [Stmt],
    run: Range<usize>,
    /// Whole lines.
    lines: TextRange,
    edits: Vec<&'a Edit>,
}

/// Parses only the statements that `edits` change, so that a proof costs no more in a longer file.
pub fn prove<'a>(editor: &'a Editor<'a>, edits: &[Edit], goal: Goal) -> Attempt<Vec<String>> {
    let stretches = stretches(editor.tree, edits);
    require(
        !stretches.iter().any(|it| it.hides_a_magic(editor.tree)),
        "a comment among its lines is a magic, which a notebook runs",
    )?;
    let programs = stretches.iter().map(|stretch| stretch.rewritten(editor)).collect_vec();
    let parsed = programs.iter().map(|program| program.parse(editor.around.settings)).collect_vec();
    let trees = programs.iter().zip(&parsed).map(|(program, parsed)| {
        Tree::new(program, parsed).ok().filter(|_| parsed.has_valid_syntax())
    });
    let trees: Vec<_> = trees.collect::<Option<_>>().ok_or(UNPARSED)?;
    let scopes = trees.iter().map(Scopes::new).collect_vec();
    let regions = itertools::izip!(stretches, &trees, &scopes).map(
        |(Stretch { block, run, .. }, tree, scopes)| {
            let new = match tree.body {
                all if editor.tree.indentation(block[0].start()).is_empty() => all,
                [Stmt::If(wrapper)] => &wrapper.body[1..],
                _ => return None,
            };
            Some(Region { block, run, new, code: Code { tree, scopes } })
        },
    );
    proof::prove(editor.plan, editor.around, regions.collect::<Option<_>>().ok_or(UNPARSED)?, goal)
}

fn stretches<'a>(tree: &Tree<'a>, edits: &'a [Edit]) -> Vec<Stretch<'a>> {
    let each = edits.iter().map(|edit| Stretch::of(tree, tree.body, edit));
    let mut stretches: Vec<Stretch> = Vec::new();
    for next in each.sorted_by_key(|it| {
        (it.lines.start(), span(it.block).start(), std::cmp::Reverse(it.lines.end()))
    }) {
        let cell = |stretch: &Stretch| tree.program.cell_at(stretch.lines.start()).range;
        match stretches.last_mut() {
            Some(last)
                if std::ptr::eq(last.block, next.block)
                    && last.meets(&next)
                    && cell(last) == cell(&next) =>
            {
                (last.run.end, last.lines) =
                    (last.run.end.max(next.run.end), last.lines.cover(next.lines));
                last.edits.extend(next.edits);
            }
            Some(last) if span(&last.block[last.run.clone()]).contains_range(span(next.block)) => {
                last.lines = last.lines.cover(next.lines);
                last.edits.extend(next.edits);
            }
            _ => stretches.push(next),
        }
    }
    stretches
}

impl<'a> Stretch<'a> {
    /// The least that holds `edit`, in `block` or in a block inside it.
    fn of(tree: &Tree<'a>, block: &'a [Stmt], edit: &'a Edit) -> Self {
        let (text, range) = (tree.text, edit.range);
        let lines_of = |stmt: &Stmt| text.lines_range(stmt.range());
        // Whole lines that go above a statement leave it as it is.
        let is_above = |stmt: &Stmt| {
            range.end() <= lines_of(stmt).start()
                && (edit.text.is_empty() || edit.text.ends_with('\n'))
        };
        let mut start = block.partition_point(|stmt| lines_of(stmt).end() < range.start());
        let mut end = start
            + block[start..]
                .iter()
                .take_while(|stmt| lines_of(stmt).start() <= range.end() && !is_above(stmt))
                .count();
        let shares_line =
            |at: usize| block.get(at).is_some_and(|stmt| at > 0 && !tree.starts_line(stmt.start()));
        while start < end && shares_line(start) {
            start -= 1;
        }
        while start < end && shares_line(end) {
            end += 1;
        }
        let holds = |suite: &&[Stmt]| {
            let is_outer = edit
                .draft_at
                .as_ref()
                .is_some_and(|it| it.len() < tree.indentation(suite[0].start()).len());
            tree.starts_line(suite[0].start())
                && text.full_lines_range(span(suite)).contains_range(range)
                && !is_outer
        };
        if let [only] = &block[start..end]
            && let Some(inner) = suites(only).find(holds)
        {
            return Self::of(tree, inner, edit);
        }
        let lines = block[start..end].iter().map(lines_of).fold(range, TextRange::cover);
        Self {
            block,
            run: start..end,
            lines: TextRange::new(text.line_start(lines.start()), lines.end()),
            edits: vec![edit],
        }
    }

    /// Whether the two share a statement, or one only inserts beside the other.
    fn meets(&self, next: &Self) -> bool {
        let inserts = self.run.is_empty() || next.run.is_empty();
        next.run.start < self.run.end + usize::from(inserts)
    }

    fn hides_a_magic(&self, tree: &Tree) -> bool {
        let is_magic = |comment: &TextRange| commented_magic(tree.source(comment)).is_some();
        tree.program.has_commented_magics && tree.comments_in(self.lines).iter().any(is_magic)
    }

    /// Its lines after the edits, as a program. Indented lines go under an `if`.
    fn rewritten(&self, editor: &Editor) -> Program {
        let (tree, mut batch) = (editor.tree, Batch::default());
        for edit in &self.edits {
            batch.add(&Edit { range: edit.range - self.lines.start(), ..(*edit).clone() }, || {
                editor.text_of(edit)
            });
        }
        // A statement may end in a backslash, and the blank line after it.
        let text = batch.apply(tree.source(self.lines)).0 + "\n\n";
        tree.program.excerpt(match tree.indentation(self.block[0].start()) {
            "" => text,
            indentation => format!("if 1:\n{indentation}pass\n{text}"),
        })
    }
}

/// What must be assumed for the program `new` to compute what `old` does, or else why it may not.
pub fn compare(old: &str, new: &str, around: Surroundings) -> Result<Result<Vec<String>, String>> {
    let (old, new) =
        (Document::open(around.path, old)?.program, Document::open(around.path, new)?.program);
    let [old_parse, new_parse] = [&old, &new].map(|program| program.parse(around.settings));
    if !new_parse.has_valid_syntax() {
        return Ok(Err(UNPARSED.into()));
    }
    let (old, new) = (Tree::new(&old, &old_parse)?, Tree::new(&new, &new_parse)?);
    let (sema, scopes) = (Semantics::new(&old, around.project), Scopes::new(&new));
    let regions = Region::between(old.body, new.body, Code { tree: &new, scopes: &scopes });
    Ok(proof::prove(&Plan::new(&sema, around.project), around, regions, Goal::Results)
        .map_err(String::from))
}
