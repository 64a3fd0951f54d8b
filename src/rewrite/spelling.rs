//! How to spell pyspark's names at a place, and the imports that this needs.

use itertools::Itertools;
use ruff_python_ast::{Expr, NodeKind, Stmt};
use ruff_text_size::Ranged;

use super::Rewriter;
use super::prologue::{IMPORT, is_prologue};
use crate::edit::{Attempt, Edit, Fix, require};
use crate::semantic::Origin;
use crate::spark::{self, Ty};
use crate::syntax::{Node, id};

impl<'a> Rewriter<'a> {
    /// How to spell a function of `pyspark.sql.functions` at `place`, and the import that needs.
    pub fn function(&self, name: &str, place: &Expr) -> Attempt<(String, Fix)> {
        let scope = self.scopes.scope_of(id(place));
        let is_bare = self.is_imported_at(name, place, |path| {
            spark::module(path) == Ty::Function && path.rsplit('.').next() == Some(name)
        });
        let is_starred = spark::function(name).is_some_and(|it| it.always_starred)
            && self.scopes.resolve(name, scope).is_none()
            && self
                .scopes
                .stars
                .iter()
                .rfind(|(module, _)| spark::module(module) != Ty::Types)
                .is_some_and(|(module, stmt)| {
                    spark::module(module) == Ty::Functions && self.has_run(stmt, place)
                });
        match self.alias_at(Ty::Functions, place) {
            Some(alias) => Ok((format!("{alias}.{name}"), Fix::default())),
            None if is_bare || is_starred => Ok((name.to_string(), Fix::default())),
            None => self
                .module(Ty::Functions, place)
                .map(|(alias, import)| (format!("{alias}.{name}"), import)),
        }
    }

    /// How to spell the functions module, the types module or `Window`, and the import that needs.
    pub fn module(&self, ty: Ty, place: &Expr) -> Attempt<(String, Fix)> {
        let (name, member) = match ty {
            Ty::Functions => ("F", "functions as F"),
            Ty::Types => ("T", "types as T"),
            _ => ("Window", "Window"),
        };
        match self.alias_at(ty, place) {
            Some(alias) => Ok((alias.to_string(), Fix::default())),
            None => Ok((
                name.to_string(),
                self.import(&format!("from pyspark.sql import {member}"), name, place)?,
            )),
        }
    }

    /// Adds an import of `name`, unless the file has the same one.
    pub fn ensure_import(&self, statement: &str, name: &str, place: &Expr) -> Attempt {
        let parts: Vec<_> = statement.split_whitespace().collect();
        let wanted = match parts[..] {
            ["from", module, _, member, ..] => format!("{module}.{member}"),
            [_, module, "as", _] => module.to_string(),
            _ => name.to_string(),
        };
        if let ["import", path] = parts[..]
            && path.contains('.')
            && self.is_imported_at(name, place, |it| it == name)
        {
            let mut imports = self
                .nodes()
                .filter_map(|it| it.stmt())
                .filter(|it| it.is_import_stmt() && self.has_run(it, place));
            let sibling = imports
                .clone()
                .find(|it| self.source(it).contains(name))
                .ok_or("its package is imported under a condition")?;
            let line = format!("\n{}{statement}", self.indentation(sibling.start()));
            let is_present = imports.any(|it| self.source(it) == statement);
            Ok(Fix::new((!is_present).then(|| {
                Edit::insert(self.logical_line(sibling.start()).end(), line).shared(IMPORT)
            })))
        } else if self.is_imported_at(name, place, |path| path == wanted) {
            Ok(Fix::default())
        } else {
            self.import(statement, name, place)
        }
    }

    /// The name under which a module or class of pyspark is usable at `place`.
    fn alias_at(&self, ty: Ty, place: &Expr) -> Option<&'a str> {
        let is_wanted = |path: &str| {
            spark::module(path) == ty
                && !path.ends_with("WindowSpec")
                && !(ty == Ty::Types && path.contains("types."))
        };
        let mut imported = self.scopes.imports.iter().copied();
        let mut conventional =
            self.scopes.unbound.iter().filter(|name| self.ty(name) == ty && ty != Ty::Types);
        imported.find(|name| self.is_imported_at(name, place, is_wanted)).or_else(|| {
            let name = self.source(conventional.next()?);
            self.scopes.resolve(name, self.scopes.scope_of(id(place))).is_none().then_some(name)
        })
    }

    /// Adds `statement`, which binds `name`, ahead of `place`.
    fn import(&self, statement: &str, name: &str, place: &Expr) -> Attempt {
        require(!self.is_used(name), "the name that its import needs is taken")?;
        require(
            !self.around.neighbours.rebinds(name),
            "the name that its import needs is taken in a linked file",
        )?;
        // One import serves every fix, so it goes ahead of the first Spark code.
        let session = |offset| self.program.cell_at(offset).session;
        let first = self
            .calls
            .iter()
            .map(|it| it.expr.start())
            .find(|it| session(*it) == session(place.start()));
        let first = first.map_or(place.start(), |it| it.min(place.start()));
        let earlier = self.statements_before(first);
        let prologue = &earlier[..earlier.iter().take_while(|stmt| is_prologue(stmt)).count()];
        let is_pyspark = |stmt: &&Stmt| match stmt {
            Stmt::Import(it) => it.names.iter().any(|it| spark::is_pyspark(&it.name)),
            Stmt::ImportFrom(it) => it.module.as_deref().is_some_and(spark::is_pyspark),
            _ => false,
        };
        let is_for_spark = statement.split(' ').nth(1).is_some_and(spark::is_pyspark);
        let has_pyspark =
            |stmt: &&Stmt| self.subtree(id(*stmt)).filter_map(Node::stmt).any(|it| is_pyspark(&it));
        let above = prologue.iter().rfind(|it| is_for_spark && has_pyspark(it)).or(prologue.last());
        // pyspark may be importable only after some set-up, or only inside a function.
        let is_late = is_for_spark && !prologue.iter().any(|it| is_pyspark(&it));
        let imports = self
            .nodes_of(NodeKind::StmtImport)
            .merge_by(self.nodes_of(NodeKind::StmtImportFrom), |a, b| a.id() < b.id());
        let mut own_imports = imports.filter_map(Node::stmt).filter(is_pyspark).peekable();
        if is_late && own_imports.peek().is_some() {
            let anchor = own_imports
                .find(|it| self.has_run(it, place))
                .ok_or("pyspark is not imported where its import would go")?;
            let line = format!("\n{}{statement}", self.indentation(anchor.start()));
            return Ok(Edit::insert(self.own_line(anchor)?.end(), line).shared(IMPORT).into());
        }
        let at = self.line_after(above, first);
        let import = Edit::insert(at, format!("{statement}\n")).shared(IMPORT);
        let is_last = above.map(Ranged::range) == prologue.last().map(Ranged::range);
        Ok(Fix::new([import].into_iter().chain(self.gap_below(at).filter(|_| is_last))))
    }

    fn is_imported_at(&self, name: &str, place: &Expr, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.scopes.resolve(name, self.scopes.scope_of(id(place))).is_some_and(|symbol| {
            let mut bindings = self.scopes.bindings_of(symbol);
            bindings.all(|it| matches!(&it.origin, Origin::Import(path) if is_wanted(path)))
                && self
                    .scopes
                    .bindings_of(symbol)
                    .any(|it| self.has_run(self.statement(it.node), place))
        })
    }

    /// Whether an import has certainly run by the time `place` does. A conditional one has not.
    pub(super) fn has_run(&self, import: &Stmt, place: &Expr) -> bool {
        import.end() <= place.start() && self.shares_block(import, place)
    }
}
