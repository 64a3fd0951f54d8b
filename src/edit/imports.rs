//! Removing imports that a fix makes unused.

use itertools::Itertools;
use ruff_python_ast::{Alias, Stmt};
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashSet;

use super::Editor;
use crate::edit::Edit;
use crate::python::{Origin, Symbol};
use crate::syntax::{NodeId, id};

impl<'a> Editor<'a> {
    /// The imported names that the code reads.
    pub fn used_imports(&self) -> Vec<String> {
        let imported =
            self.sema.scopes.symbols.iter().filter(|it| self.imports_of(it).next().is_some());
        imported.filter(|it| !it.reads.is_empty()).map(|it| it.name.to_string()).collect()
    }

    fn imports_of(&self, symbol: &Symbol) -> impl Iterator<Item = NodeId> {
        self.sema
            .scopes
            .bindings_of(symbol)
            .filter(|it| matches!(it.origin, Origin::Import(_)))
            .map(|it| it.node)
    }

    /// Removes the imports of `names` that nothing reads any more, here or in another file.
    pub fn drop_unused_imports(&self, names: &FxHashSet<String>) -> Vec<Edit> {
        let is_read = |name: &str| {
            self.sema.scopes.symbols.iter().any(|it| it.name == name && !it.reads.is_empty())
        };
        let unread = self
            .sema
            .scopes
            .symbols
            .iter()
            .filter(|it| it.reads.is_empty() && names.contains(it.name));
        let unused = unread.filter(|it| {
            !is_read(it.name) && !self.sema.is_quoted(it.name) && !self.sema.is_exposed(it)
        });
        let by_statement = unused
            .flat_map(|symbol| self.imports_of(symbol).map(|node| (node, symbol.name)))
            .into_group_map();
        // An import under `try` may be a probe, and a block of imports must not end up empty.
        let must_stay = |node| match self.tree.parent(node).and_then(|it| it.stmt()) {
            None | Some(Stmt::FunctionDef(_)) => false,
            Some(Stmt::If(_)) => self
                .tree
                .block(self.tree.statement(node))
                .0
                .iter()
                .all(|it| !aliases(it).is_empty()),
            Some(_) => true,
        };
        let in_order = by_statement
            .into_iter()
            .filter(|(node, _)| !must_stay(*node))
            .sorted_by_key(|(node, _)| *node);
        in_order
            .flat_map(|(node, names)| {
                self.drop_aliases(self.tree.statement(node), |name| names.contains(&name))
            })
            .collect()
    }

    /// Removes names from an import, or the statement if none is left.
    pub fn drop_aliases(&self, import: &'a Stmt, is_dropped: impl Fn(&str) -> bool) -> Vec<Edit> {
        let aliases = aliases(import);
        let goes = |alias: &Alias| is_dropped(alias.asname.as_ref().unwrap_or(&alias.name));
        let Some(last_kept) = aliases.iter().rposition(|it| !goes(it)) else {
            return Vec::from_iter(self.delete_statement(import));
        };
        let before = aliases[..=last_kept].iter().tuple_windows().filter(|(it, _)| goes(it));
        let before = before.map(|(alias, next)| TextRange::new(alias.start(), next.start()));
        let after = TextRange::new(aliases[last_kept].end(), aliases[aliases.len() - 1].end());
        before
            .chain([after])
            .filter(|it| !it.is_empty() && self.tree.comments_in(*it).is_empty())
            .map(Edit::delete)
            .collect()
    }

    /// Deletes a statement's lines. A comment at its end stays, and a block keeps its last statement.
    pub fn delete_statement(&self, stmt: &'a Stmt) -> Option<Edit> {
        let is_only = self.tree.block(stmt).0.len() == 1;
        let is_simple = crate::syntax::suites(stmt).next().is_none();
        if is_only || is_simple && self.own_line(stmt).is_err() {
            return None;
        }
        if let Some(comment) =
            self.tree.trailing_comment(stmt.end()).filter(|it| !self.tree.excuses_import(*it))
        {
            return Some(Edit::delete(TextRange::new(stmt.start(), comment.start())));
        }
        let lines = self.lines_to_delete(stmt.range());
        // A block does not open with a blank line.
        let opens_block = self.tree.block(stmt).1 == 0 && self.tree.parent(id(stmt)).is_some();
        let blanks = self.tree.text[lines.end().into()..]
            .bytes()
            .take_while(|it| opens_block && *it == b'\n');
        Some(Edit::delete(lines.add_end((blanks.count() as u32).into())))
    }

    /// The lines of `code`, and enough blank ones that those on its two sides do not add up.
    pub fn lines_to_delete(&self, code: TextRange) -> TextRange {
        let cell = self.tree.program.cell_at(code.start()).range;
        let lines = self.tree.text.full_lines_range(code).intersect(cell).unwrap_or(code);
        let above = &self.tree.text[TextRange::new(cell.start(), lines.start())];
        let below = &self.tree.text[TextRange::new(lines.end(), cell.end())];
        let blank_below = below.len() - below.trim_start_matches('\n').len();
        let blank_above = (above.len() - above.trim_end_matches('\n').len()).checked_sub(1);
        lines.add_end((blank_above.map_or(blank_below, |it| it.min(blank_below)) as u32).into())
    }
}

pub fn aliases(import: &Stmt) -> &[Alias] {
    match import {
        Stmt::Import(it) => &it.names,
        Stmt::ImportFrom(it) => &it.names,
        _ => &[],
    }
}
