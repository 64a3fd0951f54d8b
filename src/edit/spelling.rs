//! How to spell pyspark's names at a place, and the imports that this needs.

use itertools::Itertools;
use ruff_python_ast::{Expr, NodeKind, OperatorPrecedence, Stmt};
use ruff_python_stdlib::sys::is_known_standard_library;
use ruff_text_size::Ranged;

use super::Editor;
use super::prologue::{IMPORT, is_prologue};
use super::{Attempt, Draft, Edit, require};
use crate::python::Origin;
use crate::spark::{self, Func, Function, Kind, func};
use crate::syntax::{Node, id, last_word, name_of};

impl<'a> Draft<'a> {
    /// How to spell a function of `pyspark.sql.functions` at `place`.
    pub fn function(&mut self, func: Func, place: &Expr) -> Attempt<String> {
        self.function_spelled(func.function(), place)
    }

    /// The same, for one of its synonyms.
    pub fn function_spelled(&mut self, function: &Function, place: &Expr) -> Attempt<String> {
        let (editor, name) = (self.editor, function.name);
        self.needs(&format!("F.{name}"), function.since)?;
        // Where a file has both spellings, the statement decides.
        let prefers_bare = editor.alias_at(Kind::Functions, place).is_none_or(|alias| {
            let stmt = editor.tree.statement(id(place)).range();
            let has = |word| {
                editor.tree.nodes_in(stmt).any(|it| it.expr().and_then(name_of) == Some(word))
            };
            has(name) && !has(alias)
        });
        if prefers_bare && editor.is_bare_at(function, place) {
            return Ok(name.to_string());
        }
        if self.fix.is_translation
            && let Some(edit) = editor.import_by_name(name, place)
        {
            self.add(edit);
            return Ok(name.to_string());
        }
        Ok(format!("{}.{name}", self.module(Kind::Functions, place)?))
    }

    /// How to spell the functions module, the types module or `Window` at `place`.
    pub fn module(&mut self, kind: Kind, place: &Expr) -> Attempt<String> {
        if let Some(alias) = self.editor.alias_at(kind, place) {
            return Ok(alias.to_string());
        }
        let alias = self.editor.new_alias();
        let (name, member) = match kind {
            Kind::Functions => (alias, format!("functions as {alias}")),
            Kind::Types => ("T", "types as T".into()),
            _ => ("Window", "Window".into()),
        };
        self.extend(self.editor.import(
            &format!("from pyspark.sql import {member}"),
            name,
            place,
        )?);
        Ok(name.to_string())
    }

    /// A name or a Column, as a Column.
    pub fn as_column(&mut self, item: &'a Expr) -> Attempt<String> {
        if self.editor.sema.kind(item) == Kind::Column || self.editor.plan.column(item).is_column()
        {
            return Ok(self.editor.operand(item, OperatorPrecedence::CallAttribute));
        }
        Ok(format!("{}({})", self.function(func::COL, item)?, self.editor.tree.source(item)))
    }

    /// Adds `statement` on the line below `import`.
    pub fn import_after(&mut self, import: &Stmt, statement: &str) -> Attempt {
        let line = format!("\n{}{statement}", self.editor.tree.indentation(import.start()));
        let end = self.editor.own_line(import)?.end();
        self.add(Edit::insert(end, line).shared(IMPORT));
        Ok(())
    }

    /// Adds `statement`, which imports `name`, unless the file has the same one.
    pub fn import(&mut self, statement: &str, name: &str, place: &Expr) -> Attempt {
        self.editor.missing_import(statement, name, place).map(|edits| self.extend(edits))
    }
}

impl<'a> Editor<'a> {
    /// The name for the functions module in a file that has none: the project's own, if it is free here.
    pub(super) fn new_alias(&self) -> &'a str {
        let usual = self.around.project.usual_alias();
        usual.filter(|it| !self.is_used_otherwise(it, spark::FUNCTIONS_MODULE)).unwrap_or("F")
    }

    /// In a file that imports its functions one by one, adds another to that list.
    fn import_by_name(&self, name: &str, place: &Expr) -> Option<Edit> {
        let is_free = !self.is_used_otherwise(name, &format!("{}.{name}", spark::FUNCTIONS_MODULE))
            && !self.sema.neighbours.rebinds(name)
            && self.sema.scopes.stars.iter().all(|(it, _)| spark::has_known_names(it));
        if !is_free || self.alias_at(Kind::Functions, place).is_some() {
            return None;
        }
        let imports =
            self.tree.body.iter().filter(|it| {
                self.has_run(it, place) && self.sema.lasts(name, it.end(), place.start())
            });
        let import = imports.filter_map(Stmt::as_import_from_stmt).find(|it| {
            it.module.as_deref() == Some(spark::FUNCTIONS_MODULE) && &it.names[0].name != "*"
        })?;
        let last = import.names.last()?;
        let gap =
            match self.tree.starts_line(last.start()) && self.tree.source(import).ends_with(')') {
                true => format!("\n{}", self.tree.indentation(last.start())),
                false => " ".into(),
            };
        let is_sorted = import.names.iter().map(|it| it.name.to_lowercase()).is_sorted();
        let edit = match import.names.iter().find(|it| is_sorted && it.name.as_str() > name) {
            Some(next) => Edit::insert(next.start(), format!("{name},{gap}")),
            None => Edit::insert(last.end(), format!(",{gap}{name}")),
        };
        self.tree.comments_in(import.range).is_empty().then(|| edit.shared(IMPORT))
    }

    /// Whether a function is imported by its own name or by a star.
    fn is_bare_at(&self, function: &Function, place: &Expr) -> bool {
        let (scopes, name) = (&self.sema.scopes, function.name);
        let is_it = |path: &str| {
            spark::module(path) == Kind::Function && path.rsplit('.').next() == Some(name)
        };
        let last_star =
            scopes.stars.iter().rfind(|(module, _)| spark::module(module) != Kind::Types);
        let is_starred = function.is_starred_from(self.around.settings.target.version)
            && scopes.resolve(name, scopes.scope_of(id(place))).is_none()
            && last_star.is_some_and(|(module, stmt)| {
                spark::module(module) == Kind::Functions && self.has_run(stmt, place)
            });
        is_starred || self.is_imported_at(name, place, is_it)
    }

    fn missing_import(&self, statement: &str, name: &str, place: &Expr) -> Attempt<Vec<Edit>> {
        let (parts, wanted) =
            (statement.split_whitespace().collect_vec(), imported_by(statement, name));
        if let ["import", path] = parts[..]
            && path.contains('.')
            && self.is_imported_at(name, place, |it| it == name)
        {
            let mut imports = self
                .tree
                .nodes()
                .filter_map(|it| it.stmt())
                .filter(|it| it.is_import_stmt() && self.has_run(it, place));
            let sibling = imports
                .clone()
                .find(|it| self.tree.source(it).contains(name))
                .ok_or("its package is imported under a condition")?;
            let line = format!("\n{}{statement}", self.tree.indentation(sibling.start()));
            let is_present = imports.any(|it| self.tree.source(it) == statement);
            Ok(Vec::from_iter((!is_present).then(|| {
                Edit::insert(self.tree.logical_line(sibling.start()).end(), line).shared(IMPORT)
            })))
        } else if self.is_imported_at(name, place, |path| path == wanted) {
            Ok(Vec::new())
        } else {
            self.import(statement, name, place)
        }
    }

    /// The name under which a module or class of pyspark is usable at `place`.
    fn alias_at(&self, kind: Kind, place: &Expr) -> Option<&'a str> {
        let is_wanted = |path: &str| {
            spark::module(path) == kind
                && !path.ends_with("WindowSpec")
                && !(kind == Kind::Types && path.contains("types."))
        };
        let mut imported = self.sema.scopes.imports.iter().copied();
        let mut conventional = self
            .sema
            .scopes
            .unbound
            .iter()
            .filter(|name| self.sema.kind(name) == kind && kind != Kind::Types)
            .filter(|name| self.sema.namespace(name.start()) == self.sema.namespace(place.start()));
        imported.find(|name| self.is_imported_at(name, place, is_wanted)).or_else(|| {
            let name = last_word(conventional.next()?);
            self.sema
                .scopes
                .resolve(name, self.sema.scopes.scope_of(id(place)))
                .is_none()
                .then_some(name)
        })
    }

    /// Adds `statement`, which binds `name`, ahead of `place`.
    fn import(&self, statement: &str, name: &str, place: &Expr) -> Attempt<Vec<Edit>> {
        let is_taken = self.is_used_otherwise(name, &imported_by(statement, name));
        require(!is_taken, "the name that its import needs is taken")?;
        require(
            !self.sema.neighbours.rebinds(name),
            "the name that its import needs is taken in a linked file",
        )?;
        // One import serves every fix, so it goes ahead of the first Spark code.
        let namespace = self.sema.namespace(place.start());
        let mut calls = self.plan.calls.iter().map(|it| it.expr.start());
        let first = calls.find(|it| self.sema.namespace(*it) == namespace);
        let first = first.map_or(place.start(), |it| it.min(place.start()));
        let earlier = self.statements_before(first);
        let prologue = &earlier[..earlier.iter().take_while(|stmt| is_prologue(stmt)).count()];
        let is_pyspark = |stmt: &&Stmt| match stmt {
            Stmt::Import(it) => it.names.iter().any(|it| spark::is_pyspark(&it.name)),
            Stmt::ImportFrom(it) => it.module.as_deref().is_some_and(spark::is_pyspark),
            _ => self.finds_spark(stmt),
        };
        let is_for_spark = statement.split(' ').nth(1).is_some_and(spark::is_pyspark);
        let has_pyspark = |stmt: &&Stmt| {
            self.tree.subtree(id(*stmt)).filter_map(Node::stmt).any(|it| is_pyspark(&it))
        };
        let sibling = prologue.iter().rfind(|it| is_for_spark && has_pyspark(it));
        let above = sibling.or(prologue.last());
        // pyspark may be importable only after some set-up, or only inside a function.
        let is_late = is_for_spark && !prologue.iter().any(|it| is_pyspark(&it));
        let kinds = [NodeKind::StmtImport, NodeKind::StmtImportFrom, NodeKind::StmtExpr];
        let imports =
            kinds.map(|it| self.tree.nodes_of(it)).into_iter().kmerge_by(|a, b| a.id() < b.id());
        let is_near = |stmt: &&Stmt| self.sema.namespace(stmt.start()) == namespace;
        let mut own_imports =
            imports.filter_map(Node::stmt).filter(is_pyspark).filter(is_near).peekable();
        if is_late && own_imports.peek().is_some() {
            // Below `findspark.init()` only if no import of pyspark follows it.
            let anchor = own_imports
                .filter(|it| self.has_run(it, place))
                .min_by_key(|it| it.is_expr_stmt())
                .ok_or("pyspark is not imported where its import would go")?;
            let line = format!("\n{}{statement}", self.tree.indentation(anchor.start()));
            return Ok(vec![Edit::insert(self.own_line(anchor)?.end(), line).shared(IMPORT)]);
        }
        let near =
            sibling.or_else(|| prologue.iter().rfind(|it| is_for_spark && self.is_third_party(it)));
        if let Some(edit) = near.and_then(|it| self.sorted_import(it, statement)) {
            return Ok(vec![edit]);
        }
        let is_last = above.map(Ranged::range) == prologue.last().map(Ranged::range);
        Ok(self.import_below(above, statement, first, is_last))
    }

    fn is_imported_at(&self, name: &str, place: &Expr, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.sema.scopes.resolve(name, self.sema.scopes.scope_of(id(place))).is_some_and(|symbol| {
            let mut bindings = self.sema.scopes.bindings_of(symbol);
            bindings.all(|it| matches!(&it.origin, Origin::Import(path) if is_wanted(path)))
                && self.sema.scopes.bindings_of(symbol).any(|it| {
                    self.sema.has_run(it, place.start())
                        && self.sema.lasts(name, it.at, place.start())
                })
        })
    }

    /// Whether an import has certainly run by the time `place` does. A conditional one has not.
    pub(super) fn has_run(&self, import: &Stmt, place: &Expr) -> bool {
        import.end() <= place.start()
            && self.sema.shares_block(import, place)
            && self.sema.namespace(import.start()) == self.sema.namespace(place.start())
    }

    fn is_third_party(&self, import: &Stmt) -> bool {
        let path = match import {
            Stmt::Import(it) => it.names[0].name.to_string(),
            Stmt::ImportFrom(it) if let (0, Some(module)) = (it.level, &it.module) => {
                format!("{module}.{}", it.names[0].name)
            }
            _ => return false,
        };
        let package = path.split('.').next().unwrap_or_default();
        !is_known_standard_library(12, package) && !self.sema.neighbours.is_in_project(&path)
    }

    /// Whether the statement is `findspark.init()`, before which pyspark cannot be imported.
    fn finds_spark(&self, stmt: &Stmt) -> bool {
        let call = stmt.as_expr_stmt().and_then(|it| it.value.as_call_expr());
        call.is_some_and(|it| {
            self.sema.scopes.sole_import(&it.func).as_deref() == Some("findspark.init")
        })
    }
}

/// The dotted path of what an import statement binds to `name`.
fn imported_by(statement: &str, name: &str) -> String {
    match statement.split_whitespace().collect_vec()[..] {
        ["from", module, _, member, ..] => format!("{module}.{member}"),
        [_, module, "as", _] => module.to_string(),
        _ => name.to_string(),
    }
}
