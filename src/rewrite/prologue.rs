//! The top of a file or cell: where imports and constants go.

use ruff_python_ast::helpers::is_docstring_stmt;
use ruff_python_ast::{Expr, Stmt};
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextSize};

use super::Rewriter;
use crate::edit::{Attempt, Edit, Fix, require};
use crate::semantic::{MODULE, Origin};
use crate::spark::{self, Ty};
use crate::syntax::{id, suites};

// The order of what is inserted at one point.
const IMPORT: u8 = 0;
const GAP_ABOVE: u8 = 1;
const CONSTANT: u8 = 2;
const GAP_BELOW: u8 = 3;

impl<'a> Rewriter<'a> {
    /// Defines a module-level constant ahead of `first_use`. `definition` is a draft.
    pub fn define_constant(&self, definition: &str, first_use: TextSize) -> Fix {
        let earlier = self.statements_before(first_use);
        let imports = earlier.iter().take_while(|stmt| is_prologue(stmt)).count();
        let constants = earlier[imports..].iter().take_while(|stmt| is_constant(stmt)).count();
        let above = earlier[..imports + constants].last();
        let at = self.line_after(above, first_use);
        let mut fix =
            Fix::from(Edit::insert(at, format!("{definition}\n")).drafted("").shared(CONSTANT));
        if above.is_some() && constants == 0 {
            fix.edits.push(Edit::insert(at, "\n").shared(GAP_ABOVE));
        }
        fix.edits.extend(self.gap_below(at));

        let later_star = self
            .scopes
            .stars
            .iter()
            .find(|(module, stmt)| stmt.start() > at && !spark::has_known_names(module));
        fix.risking_all(
            later_star.map(|(it, _)| {
                format!("assumes that `from {it} import *` does not bind the new name")
            }),
        )
    }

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
        let is_used = self.scopes.symbols.iter().any(|symbol| symbol.name == name)
            || self.scopes.unbound.iter().any(|it| self.source(it) == name);
        require(!is_used, "the name that its import needs is taken")?;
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
        let above = prologue
            .iter()
            .rfind(|stmt| statement.contains("pyspark") && self.source(stmt).contains("pyspark"))
            .or(prologue.last());
        // pyspark may be importable only after some set-up, or only inside a function.
        let is_pyspark = |stmt: &&Stmt| {
            (stmt.is_import_stmt() || stmt.is_import_from_stmt())
                && self.source(stmt).contains(" pyspark")
        };
        let is_late = statement.contains("pyspark") && !prologue.iter().any(|it| is_pyspark(&it));
        let mut own_imports = self.nodes().filter_map(|it| it.stmt()).filter(is_pyspark).peekable();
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
        let is_in_block = self.block(import).0.last().is_some_and(|last| place.end() <= last.end());
        import.end() <= place.start() && is_in_block
    }

    /// The top-level statements of the cell of `offset` that end before it.
    fn statements_before(&self, offset: TextSize) -> &'a [Stmt] {
        let cell = self.program.cell_at(offset).range;
        let first = self.body.partition_point(|stmt| stmt.start() < cell.start());
        let line = self.logical_line(offset).start();
        &self.body[first..self.body.partition_point(|stmt| stmt.end() <= line).max(first)]
    }

    /// The start of the line below `above`, or else of the first code in the cell of `offset`.
    fn line_after(&self, above: Option<&Stmt>, offset: TextSize) -> TextSize {
        if let Some(stmt) = above {
            return self.text.full_line_end(self.logical_line(stmt.end() - TextSize::new(1)).end());
        }
        let cell = self.program.cell_at(offset).range;
        let first =
            self.body[self.body.partition_point(|stmt| stmt.start() < cell.start())].start();
        let is_header = |text: &str| {
            ["#!", "coding:", "coding=", "opyright", "icense", "icence"]
                .iter()
                .any(|it| text.contains(it))
        };
        let has_header = self.comments_above(first).any(|it| is_header(self.source(it)));
        self.comments_above(first)
            .last()
            .filter(|_| !has_header)
            .map_or(first, |comment| comment.start())
    }

    fn gap_below(&self, at: TextSize) -> Option<Edit> {
        let blank =
            self.text[at.to_usize()..].lines().take_while(|line| line.trim().is_empty()).count();
        let next = self.body.get(self.body.partition_point(|stmt| stmt.start() < at));
        let wanted: usize =
            if matches!(next, Some(Stmt::FunctionDef(_) | Stmt::ClassDef(_))) { 2 } else { 1 };
        (blank < wanted).then(|| Edit::insert(at, "\n".repeat(wanted - blank)).shared(GAP_BELOW))
    }
}

/// A docstring, an import, a magic, `__all__`, or a block that only imports.
fn is_prologue(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Import(_) | Stmt::ImportFrom(_) | Stmt::IpyEscapeCommand(_) => true,
        Stmt::If(_) | Stmt::Try(_) => {
            suites(stmt).next().is_some_and(|body| body.iter().all(is_prologue))
        }
        _ => is_docstring_stmt(stmt) || ruff_python_ast::helpers::is_assignment_to_a_dunder(stmt),
    }
}

fn is_constant(stmt: &Stmt) -> bool {
    stmt.as_assign_stmt().is_some_and(|assign| {
        let name = assign.targets[0].as_name_expr();
        name.is_some_and(|name| !name.id.contains(char::is_lowercase))
            && !assign.value.is_call_expr()
    })
}

impl crate::semantic::Model<'_> {
    /// Whether `name` is a module, which stays on the line of the function that is called on it.
    pub fn is_module(&self, name: &str) -> bool {
        let is_class = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        !is_class
            && name != "spark"
            && (self.scopes.imports.contains(&name)
                || matches!(name, "F" | "f" | "sf") && self.scopes.resolve(name, MODULE).is_none())
    }
}
