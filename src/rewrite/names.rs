//! Fresh names.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeSet;

use itertools::Itertools;
use ruff_python_ast::NodeKind;
use ruff_python_stdlib::builtins::is_python_builtin;
use ruff_python_stdlib::identifiers::is_identifier;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Rewriter;
use crate::edit::{Attempt, Edit, Fix, require};
use crate::semantic::{MODULE, ScopeId, Symbol};
use crate::source::{is_word, words};
use crate::spark;
use crate::syntax::id;

const MAX_LENGTH: usize = 44;

/// What notebook platforms define before the first cell runs.
const PREDEFINED: &[&str] =
    &["spark", "sc", "dbutils", "display", "table", "sql", "udf", "notebookutils", "mssparkutils"];

/// The scopes that have each name, the names that this pass's fixes will add included.
pub(super) type Taken<'a> = FxHashMap<Cow<'a, str>, BTreeSet<ScopeId>>;

/// Words by which the file may refer to a variable without reading it.
pub(super) struct Mentions<'a> {
    elsewhere: FxHashSet<&'a str>,
    in_comments: FxHashSet<&'a str>,
}

impl<'a> Rewriter<'a> {
    fn taken(&self) -> &RefCell<Taken<'a>> {
        self.names.get_or_init(|| {
            let bound = self.scopes.symbols.iter().map(|symbol| (symbol.name, symbol.scope));
            let unbound = self.scopes.unbound.iter().map(|name| (self.source(name), MODULE));
            let mut taken = Taken::default();
            for (name, scope) in bound.chain(unbound) {
                taken.entry(name.into()).or_default().insert(scope);
            }
            RefCell::new(taken)
        })
    }

    /// Whether any scope has `name`, or a fix has claimed it.
    pub(super) fn is_used(&self, name: &str) -> bool {
        self.taken().borrow().contains_key(name)
    }

    /// Whether a new variable of `scope` could have `name` without hiding or being hidden.
    pub fn is_free(&self, name: &str, scope: ScopeId) -> bool {
        // Scopes are numbered in source order, so those inside one come straight after it.
        let clashes = |owners: &BTreeSet<ScopeId>| {
            let next = owners.range(scope..).next();
            self.scopes.outwards(scope).any(|it| owners.contains(&it))
                || next.is_some_and(|next| self.scopes.outwards(*next).any(|it| it == scope))
        };
        let neighbours = self.around.neighbours;
        is_identifier(name)
            && name.chars().count() <= MAX_LENGTH
            && !is_python_builtin(name, 14, self.program.is_notebook)
            && !PREDEFINED.contains(&name)
            && (self.scopes.stars.is_empty() || spark::function(name).is_none())
            && !self.taken().borrow().get(name).is_some_and(clashes)
            && (scope != MODULE
                || !(self.is_in_magic(name)
                    || neighbours.mentions(name)
                    || neighbours.relies_on(name)))
    }

    /// Reserves `name` for a fix, and returns what that fix takes on with it.
    pub fn claim(&self, name: &str, scope: ScopeId) -> Fix {
        self.taken().borrow_mut().entry(name.to_string().into()).or_default().insert(scope);
        let inspected = self.is_inspected(scope).then_some(
            "assumes that code which looks variables up by name is not affected by a new one",
        );
        let fix = Fix::default().risking_all(inspected);
        if scope != MODULE {
            return fix;
        }
        let missing = self.around.neighbours.missing(&self.program.runs);
        let risk = missing.map(|it| {
            format!("assumes that `%run {it}`, which was not found, does not use the new names")
        });
        Fix { new_globals: vec![name.to_string()], ..fix }.risking_all(risk)
    }

    /// Claims the first of `candidates` that is free.
    pub fn fresh(
        &self,
        candidates: impl IntoIterator<Item = String>,
        scope: ScopeId,
    ) -> Option<(String, Fix)> {
        let name = candidates.into_iter().find(|name| self.is_free(name, scope))?;
        let claim = self.claim(&name, scope);
        Some((name, claim))
    }

    /// Whether a variable is set once, and no other scope or magic can change or delete it.
    pub fn keeps_its_value(&self, symbol: &Symbol<'a>) -> bool {
        symbol.bindings.len() == 1
            && !self.mentions().elsewhere.contains(symbol.name)
            && !self.is_in_magic(symbol.name)
            && !self.around.neighbours.mentions(symbol.name)
    }

    fn mentions(&self) -> &Mentions<'a> {
        self.mentions.get_or_init(|| {
            let declarations = [NodeKind::StmtGlobal, NodeKind::StmtNonlocal]
                .into_iter()
                .flat_map(|it| self.nodes_of(it));
            // pandas' `query` reads a variable as `@name`.
            let quoted =
                self.text.split('@').skip(1).filter_map(|it| it.split(|c| !is_word(c)).next());
            Mentions {
                elsewhere: declarations
                    .flat_map(|it| words(self.source(it)))
                    .chain(quoted)
                    .collect(),
                in_comments: self.comments.iter().flat_map(|it| words(self.source(it))).collect(),
            }
        })
    }

    /// Gives a variable the first free one of `candidates`.
    pub fn rename(&self, symbol: &Symbol<'a>, candidates: Vec<String>) -> Attempt {
        let targets = self
            .scopes
            .bindings_of(symbol)
            .map(|it| self.node(it.node).expr().filter(|it| it.is_name_expr()));
        let targets: Vec<_> =
            targets.collect::<Option<_>>().ok_or("callers may pass it by keyword")?;
        let Mentions { elsewhere, in_comments } = self.mentions();
        let is_named =
            elsewhere.contains(symbol.name) || symbol.reads.iter().any(|it| self.is_echoed(it));
        require(!self.is_exposed(symbol) && !is_named, "other code may refer to it by name")?;
        require(!in_comments.contains(symbol.name), "a comment mentions it")?;
        let (name, claim) = self
            .fresh(candidates, symbol.scope)
            .ok_or("no meaningful name can be derived for it")?;
        let mentions =
            targets.into_iter().chain(symbol.reads.iter().copied()).unique_by(|it| id(*it));
        let fix = Fix::new(mentions.map(|it| Edit::replace(it, &name))).with(claim);
        Ok(fix.risking_all(
            (symbol.scope == MODULE)
                .then_some("assumes that nothing outside the project uses this module-level name"),
        ))
    }
}
