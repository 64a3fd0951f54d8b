//! Who else a change of names or values reaches: the rest of the file, other files, and code that is text.

use itertools::Itertools;
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

use super::Goal;
use super::machine::Side;
use super::names::{Definition, Names, Shifted, Variable, is_builtin};
use super::regions::{Code, Region, Spot};
use super::term::Term;
use crate::edit::{Attempt, require};
use crate::python::{MODULE, Origin, ScopeKind};
use crate::spark::{self, Kind};
use crate::syntax::{Node, id, last_word};

const BY_TEXT: &str = "the code looks names up by text";

impl<'t, 'a: 't> Names<'t, 'a> {
    /// Whether code that is out of view could notice a variable or a star import come or go.
    pub fn check_exposure(&self) -> Attempt {
        require(!self.adds_star, "a new star import may hide any name")?;
        for (variable, Shifted { definitions: [old, new], .. }) in &self.shifted {
            if self.sema.scopes.scopes[variable.scope].kind == ScopeKind::Class {
                return Err(format!(
                    "it would change the attribute `{}` of a class",
                    variable.name
                )
                .into());
            }
            if !self.existed(*variable) {
                self.check_added(*variable, new.iter().all(is_import))?;
            } else if new.is_empty() {
                self.check_removed(*variable, old)?;
            }
        }
        self.lost_stars.iter().try_for_each(|(module, stmt)| self.check_lost_star(module, stmt))
    }

    fn check_added(&self, Variable { scope, name }: Variable, is_import: bool) -> Attempt {
        let (sema, neighbours) = (self.sema, self.sema.neighbours);
        let is_shared = || match is_import {
            true => neighbours.rebinds(name),
            false => {
                sema.is_in_magic(name) || neighbours.relies_on(name) || neighbours.patches(name)
            }
        };
        if scope == MODULE && is_shared() {
            return Err(format!("another file or cell may mean something else by `{name}`").into());
        }
        if !is_import && sema.is_inspected(scope) {
            self.terms.assume(
                "assumes that code which looks variables up by name is not affected by a new one",
            );
        }
        if !is_import && scope == MODULE {
            self.assume_of_missing_runs("use the new names");
        }
        Ok(())
    }

    fn check_removed(&self, variable: Variable<'t>, old: &[Definition<'t>]) -> Attempt {
        let (sema, name) = (self.sema, variable.name);
        let was_import = old.iter().all(is_import);
        if was_import && self.is_bound(variable, Side::After) {
            return Ok(());
        }
        require(!sema.is_inspected(variable.scope), BY_TEXT)?;
        if self.symbol(variable).is_some_and(|symbol| sema.is_exposed(symbol))
            || was_import && sema.is_quoted(name)
        {
            return Err(format!("another file, a cell or a string may rely on `{name}`").into());
        }
        let imports = old.iter().filter(|it| is_import(it));
        imports
            .into_iter()
            .try_for_each(|it| self.check_lost_import(sema.tree.statement(it.binding.node)))
    }

    fn check_lost_import(&self, import: &Stmt) -> Attempt {
        let around = self.sema.tree.parent(id(import)).and_then(Node::stmt);
        require(
            !around.is_some_and(Stmt::is_try_stmt),
            "an import under `try` may be there to see whether it fails",
        )?;
        if self.sema.scopes.scope_of(id(import)) == MODULE {
            require(
                !self.around.path.ends_with("__init__.py"),
                "the package may export these names",
            )?;
            self.assume_of_missing_runs("rely on these imports");
        }
        Ok(())
    }

    fn check_lost_star(&self, module: &str, import: &Stmt) -> Attempt {
        let (sema, neighbours) = (self.sema, self.sema.neighbours);
        if !matches!(spark::module(module), Kind::Functions | Kind::Types) {
            return Err(format!("`from {module} import *` may supply any name").into());
        }
        let is_supplied = |name: &str| {
            let is_leaked = spark::module(module) == Kind::Functions
                && spark::is_star_leak(name, self.around.settings.target.version);
            (spark::is_starred_by(module, name) || is_leaked && !is_builtin(name))
                && sema.scopes.symbol_in(MODULE, name).is_none()
        };
        let is_shared =
            sema.magic_words().any(|name| spark::is_starred_by(module, name) && is_supplied(name))
                || neighbours.takes_any(&is_supplied);
        require(!sema.is_inspected(MODULE), BY_TEXT)?;
        require(
            sema.scopes.symbol_in(MODULE, "__all__").is_none(),
            "the module may export these names",
        )?;
        require(
            !neighbours.is_linked() && !is_shared,
            "another file or cell may rely on the star import",
        )?;
        self.check_lost_import(import)
    }

    fn assume_of_missing_runs(&self, harm: &str) {
        if let Some(run) = self.sema.neighbours.missing(&self.sema.tree.program.runs) {
            self.terms
                .assume(format!("assumes that `%run {run}`, which was not found, does not {harm}"));
        }
    }

    /// Whether each read that the change leaves as it is still means the same.
    pub fn check_other_reads(&self, goal: Goal) -> Attempt {
        let (sema, visited) = (self.sema, self.visited.borrow());
        let starred = sema
            .scopes
            .symbols
            .iter()
            .filter(|it| {
                matches!(sema.scopes.scopes[it.scope].kind, ScopeKind::Module | ScopeKind::Class)
            })
            .flat_map(|symbol| &symbol.reads)
            .chain(&sema.scopes.unbound);
        let mut reads =
            if self.lost_stars.is_empty() { Vec::new() } else { starred.copied().collect() };
        for (variable, shifted @ Shifted { definitions: [old, new], .. }) in &self.shifted {
            let is_dead = !new.is_empty() && !new.iter().all(is_import) && !shifted.is_read.get();
            if goal == Goal::Results && is_dead && self.shift_of(*variable).is_some() {
                return Err(format!("it would compute `{}` for nothing", variable.name).into());
            }

            let sees_old = |read: &&Expr| {
                sema.reaching(read)
                    .iter()
                    .any(|own| old.iter().any(|it| it.binding.node == own.node))
            };
            // A fix that changes a result on purpose may assign to any variable.
            let is_intended =
                goal == Goal::Names && self.existed(*variable) && !new.iter().any(is_import);
            let symbol = sema.scopes.resolve(variable.name, variable.scope);
            let all = symbol.map_or(sema.unbound_named(variable.name), |symbol| &symbol.reads);
            reads.extend(
                all.iter().filter(|it| if new.is_empty() { sees_old(it) } else { !is_intended }),
            );
            let in_classes = sema.scopes.symbols.iter().filter(|it| {
                sema.scopes.scopes[it.scope].kind == ScopeKind::Class && it.name == variable.name
            });
            if !old.is_empty() && variable.scope == MODULE {
                reads.extend(in_classes.flat_map(|it| &it.reads));
            }
        }
        for read in reads.into_iter().filter(|read| !visited.contains(&id(*read))) {
            let spot =
                Spot { scope: sema.scopes.scope_of(id(read)), node: id(read), at: read.start() };
            let [old, new] =
                [Side::Before, Side::After].map(|side| self.meaning(last_word(read), spot, side).0);
            // Only a function can have come from the star import of functions.
            let is_own_variable = sema.tree.call_of(read).is_none()
                && sema.scopes.symbol(read).is_some_and(|it| {
                    !self.shifted.contains_key(&Variable { scope: it.scope, name: it.name })
                });
            let is_same_scope = || {
                let [old, new] = [Side::Before, Side::After]
                    .map(|side| self.resolve(last_word(read), spot.scope, side));
                old == new
            };
            if old != new && !(is_own_variable && is_same_scope()) {
                let place = sema.tree.program.place_of(read.start());
                return Err(
                    format!("`{}` would mean something else at {place}", last_word(read)).into()
                );
            }
        }
        Ok(())
    }

    /// Lets a variable differ after `region`, so that each of its reads has to be shown equal
    /// instead. False if some are out of view.
    pub fn let_differ(
        &self,
        variable: Variable<'t>,
        region: &Region<'t>,
        values: [Term<'t>; 2],
    ) -> bool {
        let Some(symbol) = self.symbol(variable).filter(|it| !self.sema.is_exposed(it)) else {
            return false;
        };
        let (sema, range) = (self.sema, crate::syntax::span(region.old()));
        let own = symbol
            .bindings
            .iter()
            .filter(|index| range.contains_inclusive(sema.scopes.bindings[**index].at));
        let own = own.copied().collect_vec();
        let sees_it = |read: &&&Expr| {
            sema.reaching_at(symbol, id(**read), read.start()).iter().any(|it| own.contains(it))
        };
        let reads = symbol.reads.iter().filter(sees_it).collect_vec();
        let are_ahead = !reads.is_empty()
            && reads.iter().all(|read| !self.visited.borrow().contains(&id(**read)));
        if are_ahead {
            self.changed.borrow_mut().extend(own.into_iter().map(|index| (index, values)));
            self.awaited.borrow_mut().extend(reads.iter().map(|read| id(**read)));
        }
        are_ahead
    }

    /// The statements, not yet run, that read a variable which was let differ.
    pub fn readers_of_changed_values(&self) -> Vec<Region<'t>> {
        let (sema, tree) = (self.sema, self.sema.tree);
        let reads =
            self.awaited.take().into_iter().filter(|read| !self.visited.borrow().contains(read));
        let statements = reads.map(|read| tree.statement(read)).unique_by(|stmt| id(*stmt));
        let regions = statements.sorted_by_key(|stmt| id(*stmt)).map(|stmt| {
            let ((block, at), code) = (tree.block(stmt), Code { tree, scopes: &sema.scopes });
            Region { block, run: at..at + 1, new: &block[at..=at], code }
        });
        regions.collect()
    }
}

fn is_import(definition: &Definition) -> bool {
    matches!(definition.binding.origin, Origin::Import(_))
}
