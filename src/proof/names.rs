//! The variables that a change adds, removes or renames, and which of them a name is.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use itertools::Itertools;
use ruff_python_ast::Stmt;
use ruff_python_stdlib::builtins::is_python_builtin;
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::{FxHashMap, FxHashSet};

use super::machine::Side;
use super::regions::{Code, Region, Spot};
use super::term::{Head, Term};
use super::terms::Terms;
use crate::project::Surroundings;
use crate::python::{Binding, MODULE, Origin, ScopeId, Semantics, Symbol};

use crate::syntax::{NodeId, id, span};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable<'t> {
    pub scope: ScopeId,
    pub name: &'t str,
}

/// Which of its values a variable holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Version {
    /// That of this binding.
    Only(usize),
    /// One of several, by a hash of them.
    Among(u64),
}

/// A variable that some region binds only before the change, or only after it.
#[derive(Default)]
pub struct Shifted<'t> {
    pub definitions: [Vec<Definition<'t>>; 2],
    /// The new code reads it.
    pub is_read: Cell<bool>,
}

/// A binding inside a region.
pub struct Definition<'t> {
    pub binding: &'t Binding<'t>,
    pub region: NodeId,
    /// The old code that cannot run before it has.
    pub serves: Option<TextRange>,
    pub value: Cell<Option<Term<'t>>>,
}

impl Definition<'_> {
    pub fn is_import(&self) -> bool {
        matches!(self.binding.origin, Origin::Import(_))
    }
}

pub struct Names<'t, 'a> {
    pub terms: &'t Terms<'t, 'a>,
    pub sema: &'a Semantics<'a>,
    pub around: Surroundings<'a>,
    pub shifted: BTreeMap<Variable<'t>, Shifted<'t>>,
    /// The old and the new variable, if the change does nothing but rename one.
    renamed: Option<[Variable<'t>; 2]>,
    /// The star imports that go.
    pub lost_stars: Vec<&'t (String, &'t Stmt)>,
    pub adds_star: bool,
    /// The bindings that stay and get another value, with the old value and the new.
    pub changed: RefCell<FxHashMap<usize, [Term<'t>; 2]>>,
    /// The reads of those that have yet to be shown equal.
    pub awaited: RefCell<Vec<NodeId>>,
    /// The reads of the old code that have been run.
    pub visited: RefCell<FxHashSet<NodeId>>,
}

impl<'t, 'a: 't> Names<'t, 'a> {
    pub fn new(terms: &'t Terms<'t, 'a>, around: Surroundings<'a>, regions: &[Region<'t>]) -> Self {
        let (sema, mut shifted) = (terms.plan.sema, BTreeMap::<_, Shifted>::new());
        let (old, mut lost_stars, mut adds_star) =
            (Code { tree: sema.tree, scopes: &sema.scopes }, Vec::new(), false);
        for region in regions {
            let spot = region.spot(&sema.scopes);
            let sides = [(old, region.old()), (region.code, region.new)];
            for (side, (code, statements)) in sides.into_iter().enumerate() {
                for (symbol, binding) in code.scopes.bound_by(code.tree, statements) {
                    let is_direct = statements.iter().any(|it| {
                        id(it) == id(code.tree.statement(binding.node)) && !it.is_for_stmt()
                    });
                    let serves =
                        is_direct.then(|| TextRange::new(spot.at, span(region.block).end()));
                    let value = Cell::new(imported(terms, binding));
                    let variable = Variable {
                        scope: sema.scopes.owner(symbol.name, spot.scope),
                        name: symbol.name,
                    };
                    if ends_with_return(sema, region, variable) {
                        continue;
                    }
                    shifted.entry(variable).or_default().definitions[side].push(Definition {
                        binding,
                        region: spot.node,
                        serves,
                        value,
                    });
                }
            }
            let [olds, news] = sides.map(|(code, statements)| {
                code.scopes
                    .stars
                    .iter()
                    .filter(move |(_, stmt)| span(statements).contains_range(stmt.range()))
            });
            adds_star |= news.clone().any(|(module, _)| olds.clone().all(|(own, _)| own != module));
            lost_stars
                .extend(olds.filter(|(module, _)| news.clone().all(|(own, _)| own != module)));
        }
        shifted.retain(|_, it| {
            let [old, new] = it
                .definitions
                .each_ref()
                .map(|own| own.iter().map(|it| (it.region, it.value.get())).dedup());
            !old.eq(new)
        });
        let (changed, awaited, visited) = Default::default();
        let mut names = Self {
            terms,
            sema,
            around,
            shifted,
            renamed: None,
            lost_stars,
            adds_star,
            changed,
            awaited,
            visited,
        };
        if regions.iter().all(|region| region.run.len() == region.new.len()) {
            names.renamed = names.find_renamed();
        }
        names
    }

    fn find_renamed(&self) -> Option<[Variable<'t>; 2]> {
        let (a, b) = self.shifted.keys().copied().collect_tuple()?;
        let [old, new] = if self.is_bound(a, Side::Before) { [a, b] } else { [b, a] };
        let is_assigned = |it: &Definition| it.value.get().is_none();
        let is_swap = !self.is_bound(old, Side::After)
            && !self.is_bound(new, Side::Before)
            && old.scope == new.scope;
        (is_swap && self.shifted[&old].definitions[0].iter().all(is_assigned)).then_some([old, new])
    }

    pub fn symbol(&self, variable: Variable) -> Option<&'a Symbol<'a>> {
        self.sema.scopes.symbol_in(variable.scope, variable.name)
    }

    pub fn is_bound(&self, variable: Variable<'t>, side: Side) -> bool {
        let count = self.symbol(variable).map_or(0, |symbol| symbol.bindings.len());
        match self.shifted.get(&variable) {
            Some(Shifted { definitions: [old, new], .. }) if side == Side::After => {
                count + new.len() > old.len()
            }
            _ => count > 0,
        }
    }

    /// Whether the old program has the variable, if only from a platform or another notebook.
    pub fn existed(&self, variable: Variable<'t>) -> bool {
        let is_supplied = || {
            variable.scope == MODULE
                && !is_builtin(variable.name)
                && !self.sema.unbound_named(variable.name).is_empty()
        };
        self.is_bound(variable, Side::Before) || is_supplied()
    }

    /// The variable that `name` is in `scope`, as the old program knows it if it was only renamed.
    pub fn resolve(&self, name: &'t str, scope: ScopeId, side: Side) -> Option<Variable<'t>> {
        let mut variables =
            self.sema.scopes.visible(name, scope).map(|scope| Variable { scope, name });
        let variable = variables.find(|it| self.is_bound(*it, side))?;
        Some(self.renamed.filter(|[_, new]| *new == variable).map_or(variable, |[old, _]| old))
    }

    pub fn shift_of(&self, variable: Variable<'t>) -> Option<&Shifted<'t>> {
        self.shifted.get(&variable).filter(|_| self.renamed.is_none())
    }

    /// Notes the value with which a region leaves a variable.
    pub fn define(&self, variable: Variable<'t>, region: Spot, side: Side, value: Term<'t>) {
        let definitions =
            self.shift_of(variable).into_iter().flat_map(|it| &it.definitions[side as usize]);
        definitions.filter(|it| it.region == region.node).for_each(|it| it.value.set(Some(value)));
    }
}

/// Whether nothing can read a variable of the old code after `region`, because its function returns there.
pub fn ends_with_return(sema: &Semantics, region: &Region, variable: Variable) -> bool {
    if !matches!(region.old(), [Stmt::Return(_)]) {
        return false;
    }
    let spot = region.spot(&sema.scopes);
    let symbol =
        sema.scopes.symbol_in(spot.scope, variable.name).filter(|_| variable.scope == spot.scope);
    symbol.is_some_and(|it| !sema.is_captured(it) && !sema.is_exposed(it))
        && sema.guarded_range(spot.node).is_none()
}

pub fn imported<'t>(terms: &Terms<'t, '_>, binding: &Binding) -> Option<Term<'t>> {
    let Origin::Import(path) = &binding.origin else { return None };
    Some(terms.make(Head::Import(path.clone()), []))
}

pub fn is_builtin(name: &str) -> bool {
    is_python_builtin(name, 14, false)
}
