//! Turning star and bare-name imports of a pyspark module into one alias.

use itertools::Itertools;
use ruff_python_ast::{Expr, Stmt};
use ruff_python_stdlib::builtins::is_python_builtin;
use ruff_text_size::Ranged;

use super::Editor;
use crate::edit::{Attempt, Draft, Edit, require};
use crate::python::{MODULE, Origin, ScopeKind, Symbol};
use crate::spark::{self, Kind, func};
use crate::syntax::{id, last_word};

/// How a file reaches `pyspark.sql.functions` or `pyspark.sql.types`.
pub struct Imports<'a> {
    editor: &'a Editor<'a>,
    module: Kind,
    stars: Vec<&'a Stmt>,
    /// Members imported by name, with their real names.
    bare: Vec<(&'a Symbol<'a>, &'a str)>,
    /// Names of the module itself, most used first.
    aliases: Vec<&'a Symbol<'a>>,
}

impl<'a> Imports<'a> {
    pub fn of(editor: &'a Editor<'a>, module: Kind) -> Self {
        let path =
            if module == Kind::Functions { "pyspark.sql.functions" } else { "pyspark.sql.types" };
        let stars = editor
            .sema
            .scopes
            .stars
            .iter()
            .filter(|(it, _)| it == path)
            .map(|(_, stmt)| *stmt)
            .collect();
        let mut this = Self { editor, module, stars, bare: Vec::new(), aliases: Vec::new() };
        for symbol in &editor.sema.scopes.symbols {
            let member = editor.sema.scopes.bindings_of(symbol).find_map(|it| match &it.origin {
                Origin::Import(imported) => imported.strip_prefix(path),
                _ => None,
            });
            match member.map(|it| it.strip_prefix('.').ok_or(it)) {
                Some(Ok(name)) if this.is_member(name) => this.bare.push((symbol, name)),
                Some(Err("")) => this.aliases.push(symbol),
                _ => {}
            }
        }
        this.aliases.sort_by_key(|it| std::cmp::Reverse(it.reads.len()));
        this
    }

    fn is_member(&self, name: &str) -> bool {
        match self.module {
            Kind::Functions => spark::function(name).is_some() || name == "PandasUDFType",
            _ => {
                name.ends_with("Type") && name != "PandasUDFType"
                    || matches!(name, "StructField" | "Row")
            }
        }
    }

    fn statements(&self, symbol: &Symbol<'a>) -> impl Iterator<Item = &'a Stmt> {
        self.editor.sema.scopes.bindings_of(symbol).map(|it| self.editor.tree.statement(it.node))
    }

    fn is_import(&self, symbol: &Symbol<'a>) -> bool {
        let paths = self
            .editor
            .sema
            .scopes
            .bindings_of(symbol)
            .map(|it| if let Origin::Import(path) = &it.origin { Some(path) } else { None });
        paths.into_iter().all_equal_value().is_ok_and(|it| it.is_some())
    }

    /// `wanted`, or else the commonest alias in the file, or else the usual one.
    pub fn alias(&self, wanted: Option<String>) -> String {
        let usual = if self.module == Kind::Functions { "F" } else { "T" };
        wanted
            .unwrap_or_else(|| self.aliases.first().map_or(usual, |symbol| symbol.name).to_string())
    }

    /// The imports that must change for `alias` to be the only spelling, in order.
    pub fn offenders(&self, alias: &str) -> Vec<&'a Stmt> {
        let symbols = self
            .bare
            .iter()
            .map(|(it, _)| it)
            .chain(self.aliases.iter().filter(|it| it.name != alias));
        let statements = symbols
            .flat_map(|it| self.statements(it))
            .filter(|it| it.is_import_from_stmt() || it.is_import_stmt());
        statements
            .chain(self.stars.iter().copied())
            .sorted_by_key(Ranged::start)
            .dedup_by(|a, b| id(*a) == id(*b))
            .collect()
    }

    /// Makes `alias` the only spelling.
    pub fn qualify(&self, fix: &mut Draft, alias: &str) -> Attempt {
        let cx = self.editor;
        let others = self.aliases.iter().filter(|it| it.name != alias);
        let symbols =
            self.bare.iter().map(|(it, _)| *it).chain(others.clone().copied()).collect_vec();
        require(!cx.sema.is_inspected(MODULE), "the code looks names up by text")?;
        require(
            !cx.around.path.ends_with("__init__.py")
                && cx.sema.scopes.resolve("__all__", MODULE).is_none(),
            "the module may export these names",
        )?;
        if let Some(rebound) = symbols.iter().find(|it| !self.is_import(it)) {
            return Err(format!("the file also gives `{}` another meaning", rebound.name).into());
        }
        if let Some(shared) = symbols.iter().find(|it| cx.sema.is_exposed(it)) {
            return Err(format!(
                "another file or cell may rely on this import of `{}`",
                shared.name
            )
            .into());
        }
        let mut uses = self.star_uses(&symbols)?;
        uses.extend(self.bare.iter().flat_map(|(symbol, name)| {
            symbol.reads.iter().map(move |it| (*it, format!(".{name}")))
        }));
        uses.extend(others.flat_map(|symbol| symbol.reads.iter().map(|it| (*it, String::new()))));

        self.check_uses(&uses, &symbols)?;
        require(
            self.is_free(alias, &uses) && !cx.sema.neighbours.rebinds(alias),
            "the alias already means something else",
        )?;
        require(
            !uses.iter().any(|(it, _)| cx.tree.is_echoed(it)),
            "a formatted string prints one of the names",
        )?;

        let renames =
            uses.iter().map(|(read, member)| Edit::replace(*read, format!("{alias}{member}")));
        fix.extend(renames);
        if let Some(run) = cx.sema.neighbours.missing(&cx.tree.program.runs) {
            fix.risk(format!(
                "assumes that `%run {run}`, which was not found, does not rely on these imports"
            ));
        }
        self.replace_imports(fix, alias, &symbols, &uses)
    }

    /// Whether `alias` would mean the module at each of `uses`.
    fn is_free(&self, alias: &str, uses: &[(&'a Expr, String)]) -> bool {
        let cx = self.editor;
        cx.sema.scopes.symbols.iter().filter(|it| it.name == alias).all(|symbol| {
            let is_module =
                self.aliases.iter().any(|it| std::ptr::eq(*it, symbol)) && self.is_import(symbol);
            let is_early = |read: &Expr| {
                cx.sema.scopes.running_scope(id(read)) == symbol.scope
                    && !self.statements(symbol).any(|it| cx.has_run(it, read))
            };
            let is_hidden = |read: &Expr| {
                cx.sema
                    .scopes
                    .outwards(cx.sema.scopes.scope_of(id(read)))
                    .any(|it| it == symbol.scope)
            };
            let mut reads = uses.iter().map(|(read, _)| *read);
            match symbol.scope {
                MODULE => is_module,
                _ if is_module => !reads.any(is_early),
                _ => !reads.any(is_hidden),
            }
        })
    }

    /// Drops the imports of `symbols`, and imports `alias` where a use would lack it.
    fn replace_imports(
        &self,
        fix: &mut Draft,
        alias: &str,
        symbols: &[&Symbol<'a>],
        uses: &[(&'a Expr, String)],
    ) -> Attempt {
        let cx = self.editor;

        let name = if self.module == Kind::Functions { "functions" } else { "types" };
        let import = format!("from pyspark.sql import {name} as {alias}");
        let mut keepers = self
            .aliases
            .iter()
            .filter(|it| it.name == alias)
            .flat_map(|it| self.statements(it))
            .collect_vec();
        for stmt in self.offenders(alias) {
            cx.own_line(stmt)?;
            let is_star = self.stars.iter().any(|it| id(*it) == id(stmt));
            let is_served = |read: &Expr| match cx.sema.scopes.symbol(read) {
                Some(symbol) => self.statements(symbol).any(|it| id(it) == id(stmt)),
                None => is_star,
            };
            // A cell that imported for itself can still be run by itself.
            let cell = |it: &Stmt| cx.tree.program.cell_at(it.start()).range;
            let is_covered = |read: &Expr| {
                keepers.iter().any(|it| cx.has_run(it, read) && cell(it) == cell(stmt))
            };
            let is_needed = uses.iter().any(|(read, _)| is_served(read) && !is_covered(read));
            let goes = |name: &str| name == "*" || symbols.iter().any(|it| it.name == name);
            let stays = super::imports::aliases(stmt)
                .iter()
                .any(|it| !goes(it.asname.as_ref().unwrap_or(&it.name)));
            let dropped = cx.drop_aliases(stmt, goes);
            if stays {
                require(!dropped.is_empty(), "comments describe the imported names")?;
                fix.extend(dropped);
                fix.extend(
                    is_needed.then(|| cx.assign_above(stmt.range(), &format!("{import}\n"))),
                );
            } else if is_needed || dropped.is_empty() {
                fix.add(cx.redraft(stmt.range(), cx.loose_comments(stmt.range(), &[]) + &import));
            } else {
                require(
                    cx.tree.comments_in(stmt.range()).is_empty(),
                    "comments describe the imported names",
                )?;
                fix.extend(dropped);
            }
            keepers.extend(is_needed.then_some(stmt));
        }
        Ok(())
    }

    /// Declines where a use may not mean the imported member.
    fn check_uses(&self, uses: &[(&'a Expr, String)], symbols: &[&Symbol<'a>]) -> Attempt<()> {
        let cx = self.editor;
        let imports = symbols
            .iter()
            .flat_map(|it| self.statements(it))
            .chain(self.stars.iter().copied())
            .collect_vec();
        let is_probe = |stmt: &&Stmt| {
            cx.tree.parent(id(*stmt)).and_then(|it| it.stmt()).is_some_and(Stmt::is_try_stmt)
        };
        require(
            !imports.iter().any(is_probe),
            "an import under `try` may be there to see whether it fails",
        )?;
        let in_classes = cx.sema.scopes.symbols.iter().filter(|it| {
            cx.sema.scopes.scopes[it.scope].kind == ScopeKind::Class && !it.reads.is_empty()
        });
        let is_imported = |name: &str| {
            symbols.iter().any(|it| it.name == name)
                || !self.stars.is_empty() && self.is_member(name)
        };
        require(
            !in_classes.into_iter().any(|it| is_imported(it.name)),
            "a class has an attribute of the same name",
        )?;
        let first_import = |read: &Expr| {
            cx.sema
                .scopes
                .symbol(read)
                .map_or(self.stars.first().copied(), |it| self.statements(it).next())
        };
        for (read, _) in uses {
            let name = last_word(read);
            let is_builtin = is_python_builtin(name, 14, false);
            let is_early = first_import(read).is_some_and(|it| read.start() < it.start());
            let is_new = cx.sema.scopes.symbol(read).is_none()
                && spark::function(name)
                    .is_some_and(|it| !it.is_starred_from(cx.around.settings.target.version));
            if is_builtin && (is_early || is_new)
                || read.as_name_expr().is_some_and(|it| !it.ctx.is_load())
            {
                return Err(format!("`{name}` may mean Python's own in places").into());
            }
        }
        require(
            !symbols.iter().any(|it| cx.sema.is_quoted(it.name)),
            "a quoted annotation uses one of the names",
        )
    }

    /// The names that only a star import supplies, each with its member.
    fn star_uses(&self, imported: &[&Symbol<'a>]) -> Attempt<Vec<(&'a Expr, String)>> {
        let cx = self.editor;

        let first_import =
            imported.iter().flat_map(|it| self.statements(it)).map(Ranged::start).min();
        let may_override = |stmt: &Stmt| {
            !self.stars.is_empty() || first_import.is_some_and(|it| it < stmt.start())
        };
        if let Some((module, _)) = cx
            .sema
            .scopes
            .stars
            .iter()
            .find(|(it, stmt)| !spark::has_known_names(it) && may_override(stmt))
        {
            return Err(format!("`from {module} import *` may supply the same names").into());
        }
        let (Some(first), Some(last)) = (self.stars.first(), self.stars.last()) else {
            return Ok(Vec::new());
        };
        require(cx.tree.parent(id(*first)).is_none(), "the star import is conditional")?;
        // A variable of the same name is the module's member until it is assigned.
        for symbol in
            cx.sema.scopes.symbols.iter().filter(|it| it.scope == MODULE && self.is_member(it.name))
        {
            let mut bindings = cx.sema.scopes.bindings_of(symbol);
            let is_definition = |origin: &Origin| {
                matches!(origin, Origin::Function(_) | Origin::Import(_) | Origin::Class)
            };
            let since = bindings.next().filter(|it| it.at > last.start());
            let is_own = |read: &&Expr| {
                since.is_some_and(|it| {
                    let is_called = cx.tree.call_of(read).is_some();
                    it.at <= read.start()
                        && (is_definition(&it.origin) && cx.tree.parent(it.node).is_none()
                            || !is_called)
                })
            };
            if !imported.iter().any(|it| it.name == symbol.name) && !symbol.reads.iter().all(is_own)
            {
                return Err(format!("the file also gives `{}` another meaning", symbol.name).into());
            }
        }
        let has_star = |ty| cx.sema.scopes.stars.iter().any(|(it, _)| spark::module(it) == ty);
        let mut uses = Vec::new();
        for &read in &cx.sema.scopes.unbound {
            let name = last_word(read);
            let is_supplied = name.ends_with("Type") && has_star(Kind::Types)
                || matches!(name, "Column" | "DataFrame") && has_star(Kind::Pyspark);
            if self.module == Kind::Functions
                && spark::is_star_leak(name, cx.around.settings.target.version)
                && !self.is_member(name)
                && !is_python_builtin(name, 14, false)
                && !is_supplied
            {
                return Err(format!("`{name}` comes through the star import only by accident, and needs an import of its own").into());
            }
            if self.is_member(name)
                && (read.start() > first.start()
                    || cx.sema.scopes.running_scope(id(read)) != MODULE)
            {
                uses.push((read, format!(".{name}")));
            }
        }
        let neighbours = cx.sema.neighbours;
        let is_shared = |name: &str| {
            self.is_member(name) && (cx.sema.is_in_magic(name) || neighbours.relies_on(name))
        };
        let functions =
            [func::COL, func::LIT, func::WHEN, func::EXPR, func::SUM, func::COUNT, func::UDF];
        let common =
            functions.map(spark::Func::name).into_iter().chain(["StructType", "StringType"]);
        require(
            !neighbours.is_linked()
                && !uses.iter().map(|(it, _)| last_word(it)).chain(common).any(is_shared),
            "another file or cell may rely on the star import",
        )?;
        Ok(uses)
    }
}
