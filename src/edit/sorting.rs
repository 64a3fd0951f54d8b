//! Where a new import goes among sorted ones, as isort and ruff would have it.

use itertools::Itertools;
use ruff_python_ast::{Stmt, StmtImportFrom};
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::prologue::IMPORT;
use super::{Edit, Editor};

/// Constants, then classes, then the rest.
fn rank(name: &str) -> (u8, String) {
    let is_constant = name.len() > 1 && !name.contains(char::is_lowercase);
    (u8::from(!is_constant) + u8::from(name.starts_with(char::is_lowercase)), name.to_lowercase())
}

fn module(import: &StmtImportFrom) -> String {
    import.module.as_deref().unwrap_or_default().to_lowercase()
}

impl<'a> Editor<'a> {
    /// The imports on the lines around `near`, up to a blank line or other code.
    fn import_section(&self, near: &'a Stmt) -> &'a [Stmt] {
        let (block, at) = self.tree.block(near);
        let is_import = |stmt: &Stmt| stmt.is_import_stmt() || stmt.is_import_from_stmt();
        let are_joined = |a: &Stmt, b: &Stmt| {
            let gap = TextRange::new(a.end(), b.start());
            is_import(a)
                && is_import(b)
                && self.tree.line_breaks(gap) == 1
                && self.tree.program.cell_at(a.start()).range.contains(b.start())
        };
        let above =
            block[..=at].windows(2).rev().take_while(|it| are_joined(&it[0], &it[1])).count();
        let below = block[at..].windows(2).take_while(|it| are_joined(&it[0], &it[1])).count();
        &block[at - above..=at + below]
    }

    /// Adds `statement`, a `from` import of one name, to the section of `near` if that is sorted.
    pub(super) fn sorted_import(&self, near: &'a Stmt, statement: &str) -> Option<Edit> {
        let ["from", path, "import", name, ref alias @ ..] = statement.split(' ').collect_vec()[..]
        else {
            return None;
        };
        let section = self.import_section(near);
        let froms =
            section.iter().skip_while(|it| it.is_import_stmt()).map(Stmt::as_import_from_stmt);
        let froms: Vec<_> = froms.collect::<Option<_>>()?;
        let has_unknown_star = |it: &&StmtImportFrom| {
            &it.names[0].name == "*" && !crate::spark::has_known_names(&module(it))
        };
        if !(near.is_import_stmt() || near.is_import_from_stmt())
            || !froms.iter().map(|it| module(it)).is_sorted()
            || froms.iter().any(has_unknown_star)
            || !self.tree.starts_line(section[0].start())
        {
            return None;
        }
        let takes_it = |it: &&&StmtImportFrom| {
            alias.is_empty()
                && module(it) == path
                && it.names.iter().all(|it| it.asname.is_none() && &it.name != "*")
                && self.tree.comments_in(it.range).is_empty()
        };
        let edit = match froms.iter().find(takes_it).map(|it| &it.names) {
            Some(names) => match names.iter().find(|it| rank(&it.name) > rank(name)) {
                Some(next) => Edit::insert(next.start(), format!("{name}, ")),
                None => Edit::insert(names[names.len() - 1].end(), format!(", {name}")),
            },
            None => {
                let next = froms.iter().find(|it| {
                    (module(it), rank(&it.names[0].name)) > (path.to_string(), rank(name))
                });
                let (text, margin) = (self.tree.text, self.tree.indentation(near.start()));
                let end =
                    || text.full_line_end(section[section.len() - 1].end() - TextSize::new(1));
                let at = next.map_or_else(end, |it| text.line_start(it.start()));
                // The last line of a cell or a file may have no line break to go below.
                let is_inside = at <= self.tree.program.cell_at(near.start()).range.end()
                    && text.line_start(at) == at;
                is_inside.then(|| Edit::insert(at, format!("{margin}{statement}\n")))?
            }
        };
        Some(edit.shared(IMPORT))
    }
}
