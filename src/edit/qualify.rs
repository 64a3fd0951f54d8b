//! Turning star and bare-name imports of a pyspark module into one alias.

use itertools::Itertools;
use ruff_python_ast::{Expr, Stmt};
use ruff_python_stdlib::builtins::is_python_builtin;
use ruff_text_size::Ranged;

use super::Editor;
use crate::edit::{Attempt, Draft, Edit, require};
use crate::python::{MODULE, Origin, Symbol};
use crate::spark::{self, Kind};
use crate::syntax::{id, last_word};

/// How a file reaches `pyspark.sql.functions` or `pyspark.sql.types`.
pub struct Imports<'a> {
    editor: &'a Editor<'a>,
    module: Kind,
    path: &'static str,
    stars: Vec<&'a Stmt>,
    /// Members imported by name, with their real names.
    bare: Vec<(&'a Symbol<'a>, &'a str)>,
    /// Names of the module itself, most used first.
    aliases: Vec<&'a Symbol<'a>>,
}

impl<'a> Imports<'a> {
    pub fn of(editor: &'a Editor<'a>, module: Kind) -> Self {
        let path =
            if module == Kind::Functions { spark::FUNCTIONS_MODULE } else { "pyspark.sql.types" };
        let stars = editor
            .sema
            .scopes
            .stars
            .iter()
            .filter(|(it, _)| it == path)
            .map(|(_, stmt)| *stmt)
            .collect();
        let mut this = Self { editor, module, path, stars, bare: Vec::new(), aliases: Vec::new() };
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
        spark::is_starred_by(self.path, name)
    }

    fn statements(&self, symbol: &Symbol<'a>) -> impl Iterator<Item = &'a Stmt> {
        self.editor.sema.scopes.bindings_of(symbol).map(|it| self.editor.tree.statement(it.node))
    }

    /// `wanted`, or else the commonest alias in the file, or else the project's.
    pub fn alias(&self, wanted: Option<String>) -> String {
        // Every call would grow by the length of `functions.`.
        let own = self
            .aliases
            .first()
            .map(|it| it.name)
            .filter(|it| it.len() < 6 || self.bare.is_empty() && self.stars.is_empty());
        let usual = || match self.module {
            _ if self.bare.is_empty() && self.stars.is_empty() => "",
            Kind::Functions => self.editor.new_alias(),
            _ => "T",
        };
        wanted.unwrap_or_else(|| own.unwrap_or_else(usual).to_string())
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
        let others = self.aliases.iter().filter(|it| it.name != alias);
        let symbols =
            self.bare.iter().map(|(it, _)| *it).chain(others.clone().copied()).collect_vec();
        let bare = self.bare.iter().flat_map(|(symbol, name)| {
            symbol.reads.iter().map(move |it| (*it, format!(".{name}")))
        });
        let aliased = others.flat_map(|symbol| symbol.reads.iter().map(|it| (*it, String::new())));
        let starred = self.star_uses().map(|read| (read, format!(".{}", last_word(read))));
        let uses = starred.chain(bare).chain(aliased).collect_vec();
        // Spark's `sum` takes no generator, so Python's was meant, and `F.sum` would hide that.
        let takes_generator = |read: &Expr| {
            self.editor.tree.call_of(read).is_some_and(|it| {
                it.arguments
                    .args
                    .first()
                    .is_some_and(|it| it.is_generator_expr() || it.is_list_comp_expr())
            }) && is_python_builtin(last_word(read), 14, false)
        };
        if let Some((read, _)) = uses.iter().find(|(read, _)| takes_generator(read)) {
            let (name, place) = (last_word(read), self.editor.tree.program.place_of(read.start()));
            return Err(format!("the import hides Python's `{name}`, which {place} seems to mean; call `builtins.{name}` there first").into());
        }
        fix.extend(
            uses.iter().map(|(read, member)| Edit::replace(*read, format!("{alias}{member}"))),
        );
        self.replace_imports(fix, alias, &symbols, &uses)
    }

    /// The names that only a star import supplies.
    fn star_uses(&self) -> impl Iterator<Item = &'a Expr> {
        let scopes = &self.editor.sema.scopes;
        let follows = move |read: &Expr| {
            self.stars.first().is_some_and(|first| {
                read.start() > first.start() || scopes.running_scope(id(read)) != MODULE
            })
        };
        scopes
            .unbound
            .iter()
            .copied()
            .filter(move |read| follows(read) && self.is_member(last_word(read)))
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
            let is_bare = cx.tree.comments_in(cx.tree.full_lines(stmt.range())).is_empty();
            let sorted = cx.sorted_import(stmt, &import).filter(|_| is_needed && is_bare);
            let is_in_place = |edit: &Edit| {
                cx.tree.full_lines(stmt.range()).contains_inclusive(edit.range.start())
            };
            if stays {
                require(!dropped.is_empty(), "comments describe the imported names")?;
                fix.extend(dropped);
                fix.extend(
                    sorted
                        .or(is_needed
                            .then(|| cx.assign_above(stmt.range(), &format!("{import}\n")))),
                );
            } else if let Some(sorted) = sorted.filter(|it| !is_in_place(it)) {
                fix.extend([
                    sorted,
                    Edit::delete(
                        cx.tree
                            .full_lines(stmt.range())
                            .intersect(cell(stmt))
                            .unwrap_or(stmt.range()),
                    ),
                ]);
            } else if is_needed || dropped.is_empty() {
                let waiver =
                    cx.tree.trailing_comment(stmt.end()).filter(|it| cx.tree.excuses_import(*it));
                let old = waiver.map_or(stmt.range(), |it| stmt.range().cover(it));
                fix.add(cx.redraft(old, cx.loose_comments(stmt.range(), &[]) + &import));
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
}
