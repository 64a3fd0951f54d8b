//! The reads that a change leaves as they are, and yet may reach.

use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_text_size::Ranged;

use super::Goal;
use super::machine::Side;
use super::names::{Definition, Names, Shifted, Variable};
use super::regions::{Code, Region, Spot};
use super::term::Term;
use crate::edit::Attempt;
use crate::python::{MODULE, ScopeKind, Symbol};
use crate::syntax::{id, last_word, span};

impl<'t, 'a: 't> Names<'t, 'a> {
    /// Whether each of them still means the same, and each new variable has a use.
    pub fn check_other_reads(&self, goal: Goal) -> Attempt {
        let mut reads = if self.lost_stars.is_empty() { Vec::new() } else { self.reads_of_stars() };
        for (variable, shifted) in &self.shifted {
            let is_computed = !shifted.definitions[1].iter().all(Definition::is_import);
            if goal == Goal::Results
                && is_computed
                && self.shift_of(*variable).is_some_and(|it| !it.is_read.get())
            {
                return Err(format!("it would compute `{}` for nothing", variable.name).into());
            }
            reads.extend(self.reads_of(*variable, shifted, goal));
        }
        match reads
            .into_iter()
            .find(|read| !self.visited.borrow().contains(&id(*read)) && !self.keeps_meaning(read))
        {
            Some(read) => {
                let place = self.sema.tree.program.place_of(read.start());
                Err(format!("`{}` would mean something else at {place}", last_word(read)).into())
            }
            None => Ok(()),
        }
    }

    fn kind_of(&self, symbol: &Symbol) -> ScopeKind {
        self.sema.scopes.scopes[symbol.scope].kind
    }

    /// The reads that may find what a star import supplies.
    fn reads_of_stars(&self) -> Vec<&'a Expr> {
        let (scopes, tree) = (&self.sema.scopes, self.sema.tree);
        let outer = scopes
            .symbols
            .iter()
            .filter(|it| matches!(self.kind_of(it), ScopeKind::Module | ScopeKind::Class));
        // A module's variable that is read before it is assigned can only be called or deleted.
        let reads = outer.flat_map(|symbol| {
            symbol.reads.iter().filter(move |read| {
                symbol.scope != MODULE
                    || tree.call_of(read).is_some()
                    || tree.statement(id(**read)).is_delete_stmt()
            })
        });
        reads.chain(&scopes.unbound).copied().collect()
    }

    fn reads_of(&self, variable: Variable<'t>, shifted: &Shifted<'t>, goal: Goal) -> Vec<&'a Expr> {
        let (sema, [old, new]) = (self.sema, &shifted.definitions);
        // A fix that changes a result on purpose may assign to any variable.
        let is_intended =
            goal == Goal::Names && self.existed(variable) && !new.iter().any(Definition::is_import);
        let is_affected = |read: &&Expr| match new[..] {
            [] => sema
                .reaching(read)
                .iter()
                .any(|own| old.iter().any(|it| it.binding.node == own.node)),
            _ => !is_intended,
        };
        let symbol = sema.scopes.resolve(variable.name, variable.scope);
        let all = symbol.map_or(sema.unbound_named(variable.name), |symbol| &symbol.reads);
        let mut reads = all.iter().copied().filter(is_affected).collect_vec();
        if !old.is_empty() && variable.scope == MODULE {
            let namesakes = sema.scopes.symbols.iter().filter(|it| it.name == variable.name);
            reads.extend(
                namesakes
                    .filter(|it| self.kind_of(it) == ScopeKind::Class)
                    .flat_map(|it| &it.reads),
            );
        }
        reads
    }

    fn keeps_meaning(&self, read: &'a Expr) -> bool {
        let spot =
            Spot { scope: self.sema.scopes.scope_of(id(read)), node: id(read), at: read.start() };
        let [old, new] =
            [Side::Before, Side::After].map(|side| self.meaning(last_word(read), spot, side).0);
        old == new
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
        let (sema, range) = (self.sema, span(region.old()));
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
