//! The runs of statements that a change replaces.

use std::ops::Range;

use itertools::Itertools;
use ruff_python_ast::Stmt;
use ruff_python_ast::comparable::ComparableStmt;
use ruff_text_size::{Ranged, TextSize};

use crate::python::{ScopeId, Scopes, Semantics};
use crate::syntax::{NodeId, Tree, id, suites};

/// A parsed text: the old program, or a piece of the new one.
#[derive(Clone, Copy)]
pub struct Code<'t> {
    pub tree: &'t Tree<'t>,
    pub scopes: &'t Scopes<'t>,
}

#[derive(Clone)]
pub struct Region<'t> {
    /// A block of the old program, and the statements of it that go. There may be none.
    pub block: &'t [Stmt],
    pub run: Range<usize>,
    /// The statements that take their place, in `code`.
    pub new: &'t [Stmt],
    pub code: Code<'t>,
}

/// A place in the old program at which a name is read.
#[derive(Clone, Copy)]
pub struct Spot {
    pub scope: ScopeId,
    /// The node that it is in or beside.
    pub node: NodeId,
    pub at: TextSize,
}

impl<'t> Region<'t> {
    /// The regions in which two blocks differ.
    pub fn between(block: &'t [Stmt], new: &'t [Stmt], code: Code<'t>) -> Vec<Self> {
        let [olds, news] = [block, new].map(|it| it.iter().map(ComparableStmt::from).collect_vec());
        let (mut regions, mut from, mut to) = (Vec::new(), 0, 0);
        while from < olds.len() || to < news.len() {
            let mut kept = (from..olds.len()).filter_map(|at| {
                Some((at, to + news[to..].iter().position(|it| *it == olds[at])?))
            });
            let (old_end, new_end) = kept.next().unwrap_or((olds.len(), news.len()));
            if (old_end, new_end) != (from, to) {
                regions.push(Self { block, run: from..old_end, new: &new[to..new_end], code });
            }
            (from, to) = ((old_end + 1).min(olds.len()), (new_end + 1).min(news.len()));
        }
        regions
    }

    pub fn old(&self) -> &'t [Stmt] {
        &self.block[self.run.clone()]
    }

    pub fn spot(&self, scopes: &Scopes) -> Spot {
        let (near, at) = match self.block.get(self.run.start) {
            Some(first) => (first, first.start()),
            None => (&self.block[self.block.len() - 1], self.block[self.block.len() - 1].end()),
        };
        Spot { scope: scopes.scope_of(id(near)), node: id(near), at }
    }
}

/// Adds the regions inside the functions and classes that are defined before and after, and orders
/// them all so that a scope comes after those around it.
pub fn with_bodies<'t>(sema: &Semantics, mut regions: Vec<Region<'t>>) -> Vec<Region<'t>> {
    let mut next = 0;
    while let Some(region) = regions.get(next).cloned() {
        for (old, new) in definitions(region.old())
            .into_iter()
            .filter_map(|old| Some((old, namesake(old, region.old(), region.new)?)))
        {
            regions.extend(Region::between(body(old), body(new), region.code));
        }
        next += 1;
    }
    regions.sort_by_cached_key(|region| {
        let spot = region.spot(&sema.scopes);
        (sema.scopes.outwards(spot.scope).count(), spot.at)
    });
    regions
}

/// What `others` define in place of a function or class of `own`.
pub fn namesake<'t>(definition: &Stmt, own: &[Stmt], others: &'t [Stmt]) -> Option<&'t Stmt> {
    let is_alike = |other: &&Stmt| name(other) == name(definition);
    let earlier =
        definitions(own).into_iter().filter(is_alike).position(|it| id(it) == id(definition))?;
    definitions(others).into_iter().filter(is_alike).nth(earlier)
}

/// The functions and classes that a block defines in its own scope.
fn definitions(block: &[Stmt]) -> Vec<&Stmt> {
    let found = block.iter().flat_map(|stmt| match name(stmt) {
        Some(_) => vec![stmt],
        None => suites(stmt).flat_map(definitions).collect(),
    });
    found.collect()
}

fn name(stmt: &Stmt) -> Option<&str> {
    match stmt {
        Stmt::FunctionDef(function) => Some(&function.name),
        Stmt::ClassDef(class) => Some(&class.name),
        _ => None,
    }
}

pub fn body(definition: &Stmt) -> &[Stmt] {
    suites(definition).next().unwrap_or_default()
}
