//! Removing imports that a fix makes unused.

use itertools::Itertools;
use ruff_python_ast::{Alias, Stmt};
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextRange};

use super::Rewriter;
use crate::edit::{Edit, Fix};
use crate::semantic::Origin;
use crate::syntax::Node;

impl<'a> Rewriter<'a> {
    /// Removes each import whose every use lies in `removed`, unless another file may rely on it.
    pub fn drop_imports_used_only_in(&self, removed: &[TextRange]) -> Fix {
        let is_removed = |range: TextRange| removed.iter().any(|it| it.contains_range(range));
        let names = removed.iter().flat_map(|range| self.nodes_in(*range)).filter_map(Node::expr);
        let symbols =
            names.filter_map(|name| self.scopes.symbol(name)).unique_by(|it| (it.name, it.scope));
        let unused = symbols.filter(|symbol| {
            symbol.reads.iter().all(|it| is_removed(it.range())) && !self.is_exposed(symbol)
        });
        let imports = unused.flat_map(|symbol| {
            let imports =
                self.scopes.bindings_of(symbol).filter(|it| matches!(it.origin, Origin::Import(_)));
            imports.map(|binding| (binding.node, symbol.name))
        });
        let by_statement = imports.into_group_map().into_iter().sorted_by_key(|(node, _)| *node);
        Fix::new(by_statement.flat_map(|(node, names)| {
            self.drop_aliases(self.statement(node), |name| names.contains(&name))
        }))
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
            .filter(|it| !it.is_empty() && self.comments_in(*it).is_empty())
            .map(Edit::delete)
            .collect()
    }

    /// Deletes a statement's lines. A comment at its end stays, and a block keeps its last statement.
    pub fn delete_statement(&self, stmt: &'a Stmt) -> Option<Edit> {
        let is_only = self.block(stmt).0.len() == 1;
        let is_simple = crate::syntax::suites(stmt).next().is_none();
        if is_only || is_simple && self.own_line(stmt).is_err() {
            return None;
        }
        if let Some(comment) = self.trailing_comment(stmt.end()) {
            return Some(Edit::delete(TextRange::new(stmt.start(), comment.start())));
        }
        let cell = self.program.cell_at(stmt.start()).range;
        let mut lines = self.text.full_lines_range(stmt.range()).intersect(cell)?;
        // Blank lines on both sides would add up.
        let above = &self.text[TextRange::new(cell.start(), lines.start())];
        if above.is_empty() || above.ends_with("\n\n") {
            let below = &self.text[TextRange::new(lines.end(), cell.end())];
            let blank = |text: &str, from_end: bool| {
                if from_end {
                    text.len() - text.trim_end_matches('\n').len()
                } else {
                    text.len() - text.trim_start_matches('\n').len()
                }
            };
            let extra = if above.is_empty() {
                blank(below, false)
            } else {
                blank(below, false).min(blank(above, true) - 1)
            };
            lines = lines.add_end((extra as u32).into());
        }
        Some(Edit::delete(lines))
    }
}

pub fn aliases(import: &Stmt) -> &[Alias] {
    match import {
        Stmt::Import(it) => &it.names,
        Stmt::ImportFrom(it) => &it.names,
        _ => &[],
    }
}
