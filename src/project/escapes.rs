//! Whether a module, a class or an object is passed around as a value. Whoever gets it can set its
//! attributes without ever naming it.

use memchr::memmem;

use super::Project;
use super::modules::FileId;
use super::scan::Import;
use crate::source::{is_word, words};

impl Project {
    /// The importers that pass a module around as a value.
    pub(super) fn holders_of_module(&self, id: FileId) -> &[FileId] {
        self.summary(id).holders.get_or_init(|| {
            let importers = self.graph().links[id].importers.iter();
            let holders = importers.filter_map(|(importer, import)| match import {
                Import::Module(alias) if self.passes(*importer, alias) => Some(*importer),
                _ => None,
            });
            holders.collect()
        })
    }

    /// Whether a file has `name` as a whole string.
    pub(super) fn quotes(&self, id: FileId, name: &str) -> bool {
        ['"', '\'']
            .iter()
            .any(|quote| self.modules().code(id).contains(&format!("{quote}{name}{quote}")))
    }

    /// Whether an importer reads a module's names by text, as `getattr(module, name)` does.
    pub(super) fn inspects_module(&self, id: FileId) -> bool {
        self.graph().links[id].importers.iter().any(|(importer, import)| {
            let Import::Module(alias) = import else { return false };
            let looks = [
                format!("getattr({alias},"),
                format!("vars({alias})"),
                format!("dir({alias})"),
                format!("{alias}.__dict__"),
                format!("getmembers({alias}"),
            ];
            looks.iter().any(|look| self.modules().code(*importer).contains(look))
        })
    }

    /// Whether a file uses one that handles the error of a missing column.
    pub(super) fn uses_a_catcher(&self, id: FileId) -> bool {
        self.graph().links[id]
            .uses
            .iter()
            .any(|used| self.graph().catchers.binary_search(used).is_ok())
    }

    /// Whether a file passes `name` around as a value.
    pub(super) fn passes(&self, id: FileId, name: &str) -> bool {
        passes(self.modules().code(id), name)
    }

    /// Whether another file passes around what `name` is in the module `id`.
    pub(super) fn hands_on(&self, id: FileId, name: &str) -> bool {
        let (graph, modules) = (self.graph(), self.modules());
        let links = &graph.links[id];
        let is_package = |id: &FileId| modules.files[*id].path.ends_with("__init__.py");
        let packages = links.used_by.iter().copied().filter(is_package);
        let carriers = graph.reachable(packages.chain([id]).collect(), |links| &links.included_by);
        let mut importers = carriers.iter().flat_map(|id| &graph.links[*id].importers);
        carriers.iter().any(|carrier| *carrier != id && passes(modules.code(*carrier), name))
            || importers.any(|(importer, import)| {
                let local = match import {
                    Import::Module(_) => Some(name),
                    Import::Names(taken) => local_name(taken, name),
                };
                local.is_some_and(|local| passes(modules.code(*importer), local))
            })
    }
}

/// What the words of an import's list call `name`, if they take it.
fn local_name<'t>(taken: &'t [String], name: &str) -> Option<&'t str> {
    match &taken[taken.iter().position(|word| word == name)?..] {
        [_, keyword, alias, ..] if keyword == "as" => Some(alias),
        rest => Some(&rest[0]),
    }
}

/// Whether `name` stands alone as an argument or as an assigned value. It errs towards yes.
fn passes(code: &str, name: &str) -> bool {
    memmem::find_iter(code.as_bytes(), name).any(|at| {
        let (before, after) = (&code[..at], code[at + name.len()..].trim_start_matches(' '));
        let path = before.trim_end_matches(|letter| is_word(letter) || letter == '.');
        let is_alone = after.starts_with([',', ')', ']', '\r', '\n'])
            && !before.ends_with(is_word)
            && path.trim_end().ends_with(['(', '[', ',', '=']);
        is_alone && !declares(before)
    })
}

/// Whether what follows `before` is in an import's list or among a class's bases.
fn declares(before: &str) -> bool {
    let is_listed =
        |letter: char| is_word(letter) || letter.is_whitespace() || ",.".contains(letter);
    let head = before.trim_end_matches(is_listed);
    let opening = if head.ends_with('(') { head } else { before };
    let line = opening.rsplit('\n').next().unwrap_or_default();
    matches!(words(line).next(), Some("from" | "import" | "class"))
}
