//! Whether code that is out of view could notice a name come or go: other files, and code in text.

use ruff_python_ast::Stmt;

use super::machine::Side;
use super::names::{Definition, Names, Shifted, Variable, is_builtin};

use crate::edit::{Attempt, require};
use crate::python::{MODULE, Origin, ScopeKind};
use crate::spark::{self, Kind};
use crate::syntax::{Node, id};

const BY_TEXT: &str = "the code looks names up by text";

impl<'t, 'a: 't> Names<'t, 'a> {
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
            let closes_cycle = |it: &Definition| match &it.binding.origin {
                Origin::Import(path) => self.sema.neighbours.imports_this(path),
                _ => false,
            };
            require(!new.iter().any(closes_cycle), "its import would close a cycle of imports")?;
            if old.is_empty() {
                self.check_one_cell_defines(*variable)?;
            }
            if !self.existed(*variable) {
                self.check_added(*variable, new.iter().all(Definition::is_import))?;
            } else if new.is_empty() {
                self.check_removed(*variable, old)?;
            }
        }
        self.lost_stars.iter().try_for_each(|(module, stmt)| self.check_lost_star(module, stmt))
    }

    /// marimo lets only one cell define a name, and lists it in the signature of each cell that reads it.
    fn check_one_cell_defines(&self, variable: Variable<'t>) -> Attempt {
        let (sema, Variable { scope, name }) = (self.sema, variable);
        let is_shared = !name.starts_with('_')
            && (sema.is_marimo_cell(scope) || scope == MODULE && sema.scopes.is_marimo);
        let mut bindings =
            self.symbol(variable).into_iter().flat_map(|it| sema.scopes.bindings_of(it));
        match is_shared && !bindings.any(|it| sema.scopes.scope_of(it.node) == scope) {
            true => Err(format!("marimo would share `{name}` among its cells").into()),
            false => Ok(()),
        }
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
        if !is_import && (sema.is_inspected(scope) || scope == MODULE && neighbours.is_inspected())
        {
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
        let was_import = old.iter().all(Definition::is_import);
        if was_import && self.is_bound(variable, Side::After) {
            return Ok(());
        }
        require(!sema.is_inspected(variable.scope), BY_TEXT)?;
        if self.symbol(variable).is_some_and(|symbol| sema.is_exposed(symbol))
            || was_import && sema.is_quoted(name)
        {
            return Err(format!("another file, a cell or a string may rely on `{name}`").into());
        }
        let mut imports = old.iter().filter(|it| it.is_import());
        imports.try_for_each(|it| self.check_lost_import(sema.tree.statement(it.binding.node)))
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
        require(!sema.is_inspected(MODULE) && !neighbours.is_inspected(), BY_TEXT)?;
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
}
