//! New names. A draft asks for them, and they are taken only when its fix is accepted.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};

use itertools::Itertools;
use ruff_python_ast::{NodeKind, Stmt};
use ruff_python_stdlib::builtins::is_python_builtin;
use ruff_python_stdlib::identifiers::is_identifier;
use ruff_text_size::{Ranged, TextSize};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Attempt, Draft, Editor, Fix, require};
use crate::python::{Binding, MODULE, Origin, ScopeId, Symbol};
use crate::source::{is_word, words};
use crate::spark;
use crate::syntax::{id, last_word};

const MAX_LENGTH: usize = 44;

/// The scopes that have each name.
pub(super) type Taken<'a> = FxHashMap<&'a str, BTreeSet<ScopeId>>;

/// What the accepted fixes of this pass have claimed.
pub(super) type Claims = FxHashMap<String, std::collections::BTreeMap<ScopeId, Vec<Sharing>>>;

/// A name that a fix defines.
#[derive(Clone, Debug)]
pub struct Claim {
    pub name: String,
    pub scope: ScopeId,
    sharing: Sharing,
}

/// When two fixes may define the same name. By default they may not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sharing {
    /// They mean the same by it.
    meaning: Option<u64>,
    /// It is dead after its statement, and they are in different blocks.
    block: Option<TextSize>,
}

impl Sharing {
    pub fn meaning(meaning: impl Hash) -> Self {
        Self { meaning: Some(FxBuildHasher.hash_one(meaning)), block: None }
    }

    pub fn and(self, more: impl Hash) -> Self {
        Self::meaning((self.meaning, more))
    }

    /// For a name that is dead after one statement of `block`.
    pub fn or_outside(self, block: &[Stmt]) -> Self {
        Self { block: block.first().map(Ranged::start), ..self }
    }

    fn allows(self, other: Self) -> bool {
        self.meaning.is_some() && self.meaning == other.meaning
            || self.block.zip(other.block).is_some_and(|(a, b)| a != b)
    }
}

/// Words by which the file may refer to a variable without reading it.
pub(super) struct Mentions<'a> {
    elsewhere: FxHashSet<&'a str>,
    in_comments: FxHashSet<&'a str>,
}

impl<'a> Editor<'a> {
    /// Keeps the names of an accepted fix from the fixes that are written after it.
    pub fn accept(&self, fix: &Fix) {
        for Claim { name, scope, sharing } in &fix.claims {
            let mut claims = self.claims.borrow_mut();
            let holders = claims.entry(name.clone()).or_default().entry(*scope).or_default();
            if holders.last() != Some(sharing) {
                holders.push(*sharing);
            }
        }
    }

    fn taken(&self) -> &Taken<'a> {
        self.taken.get_or_init(|| {
            let scopes = &self.sema.scopes;
            let bound = scopes.symbols.iter().map(|symbol| (symbol.name, symbol.scope));
            let unbound = scopes.unbound.iter().map(|name| (last_word(name), MODULE));
            let mut taken = Taken::default();
            for (name, scope) in bound.chain(unbound) {
                taken.entry(name).or_default().insert(scope);
            }
            taken
        })
    }

    /// A new name as `scope` needs it: with the `_` that keeps it from the other cells of a marimo notebook.
    fn kept_private<'n>(&self, name: &'n str, scope: ScopeId) -> Cow<'n, str> {
        if self.sema.is_marimo_cell(scope) && !name.starts_with('_') {
            format!("_{name}").into()
        } else {
            name.into()
        }
    }

    /// Whether any scope has `name` as something other than the import of `path`, or a fix has claimed it.
    pub(super) fn is_used_otherwise(&self, name: &str, path: &str) -> bool {
        let scopes = &self.sema.scopes;
        let is_it =
            |binding: &Binding| matches!(&binding.origin, Origin::Import(own) if own == path);
        let imports_it = |scope: &ScopeId| {
            scopes
                .symbol_in(*scope, name)
                .is_some_and(|symbol| scopes.bindings_of(symbol).all(is_it))
        };
        self.taken().get(name).is_some_and(|owners| !owners.iter().all(imports_it))
            || self.claims.borrow().contains_key(name)
    }

    fn mentions(&self) -> &Mentions<'a> {
        self.mentions.get_or_init(|| {
            let tree = self.tree;
            let declarations = [NodeKind::StmtGlobal, NodeKind::StmtNonlocal]
                .into_iter()
                .flat_map(|kind| tree.nodes_of(kind));
            // pandas' `query` reads a variable as `@name`.
            let strings = tree
                .nodes_of(NodeKind::ExprStringLiteral)
                .chain(tree.nodes_of(NodeKind::ExprFString));
            let quoted = strings.flat_map(|string| tree.source(string).split('@').skip(1));
            let quoted = quoted.filter_map(|rest| rest.split(|letter| !is_word(letter)).next());
            Mentions {
                elsewhere: declarations
                    .flat_map(|stmt| words(tree.source(stmt)))
                    .chain(quoted)
                    .collect(),
                in_comments: tree
                    .comments
                    .iter()
                    .flat_map(|comment| words(tree.source(comment)))
                    .collect(),
            }
        })
    }
}

impl<'a> Draft<'a> {
    /// Whether a new variable of `scope` could have `name` without hiding or being hidden.
    fn is_free(&self, name: &str, scope: ScopeId, sharing: Sharing) -> bool {
        let (editor, sema) = (self.editor, self.editor.sema);
        let name = &*editor.kept_private(name, scope);
        let is_within =
            |inner: ScopeId, outer: ScopeId| sema.scopes.outwards(inner).any(|own| own == outer);
        // Scopes are numbered in source order, so those inside one come straight after it.
        let is_taken = editor.taken().get(name).is_some_and(|owners| {
            sema.scopes.outwards(scope).any(|outer| owners.contains(&outer))
                || owners.range(scope..).next().is_some_and(|next| is_within(*next, scope))
        });
        let is_claimed = editor.claims.borrow().get(name).is_some_and(|owners| {
            sema.scopes.outwards(scope).skip(1).any(|outer| owners.contains_key(&outer))
                || owners.range(scope + 1..).next().is_some_and(|(next, _)| is_within(*next, scope))
                || owners
                    .get(&scope)
                    .is_some_and(|holders| !holders.iter().all(|holder| holder.allows(sharing)))
        });
        let is_shared = || sema.is_in_magic(name) || sema.neighbours.relies_on(name);
        is_identifier(name)
            && name.chars().count() <= MAX_LENGTH
            && !is_python_builtin(name, 14, editor.tree.program.is_notebook)
            && !spark::is_predefined(name)
            && (sema.scopes.stars.is_empty() || spark::function(name).is_none())
            && !is_taken
            && !is_claimed
            && !self.fix.claims.iter().any(|own| own.name == name && !own.sharing.allows(sharing))
            && (scope != MODULE || !is_shared())
    }

    /// Whether a fix of this pass has taken `name` for something that this one cannot share.
    pub fn is_claimed_otherwise(&self, name: &str, sharing: Sharing) -> bool {
        let claims = self.editor.claims.borrow();
        claims
            .get(name)
            .into_iter()
            .flat_map(|it| it.values())
            .flatten()
            .any(|it| !it.allows(sharing))
    }

    /// Takes a name that is free, and says how to spell it.
    fn claim(&mut self, name: &str, scope: ScopeId, sharing: Sharing) -> String {
        let name = self.editor.kept_private(name, scope).into_owned();
        self.fix.claims.push(Claim { name: name.clone(), scope, sharing });
        name
    }

    /// Takes the first of `candidates` that is free.
    pub fn fresh(
        &mut self,
        candidates: impl IntoIterator<Item = String>,
        scope: ScopeId,
        sharing: Sharing,
    ) -> Option<String> {
        let name = candidates.into_iter().find(|name| self.is_free(name, scope, sharing))?;
        Some(self.claim(&name, scope, sharing))
    }

    /// Takes a name that the code does not state, so that the fix waits for a person.
    pub fn suggest(&mut self, name: String, scope: ScopeId, sharing: Sharing) -> Attempt<String> {
        let numbered = (2..100).map(|number| format!("{name}_{number}"));
        let name = self
            .fresh(std::iter::once(name.clone()).chain(numbered), scope, sharing)
            .ok_or("no name is free for it")?;
        self.fix.suggestions.push(name.clone());
        Ok(name)
    }

    /// Gives a variable a name that has been claimed.
    pub fn rename(&mut self, symbol: &Symbol<'a>, name: &str) -> Attempt {
        let Editor { tree, sema, .. } = self.editor;
        let targets = sema
            .scopes
            .bindings_of(symbol)
            .map(|binding| tree.node(binding.node).expr().filter(|it| it.is_name_expr()));
        let targets: Vec<_> =
            targets.collect::<Option<_>>().ok_or("callers may pass it by keyword")?;
        let Mentions { elsewhere, in_comments } = self.editor.mentions();
        require(!elsewhere.contains(symbol.name), "other code may refer to it by name")?;
        require(!in_comments.contains(symbol.name), "a comment mentions it")?;

        for mention in targets
            .into_iter()
            .chain(symbol.reads.iter().copied())
            .unique_by(|mention| id(*mention))
        {
            self.replace(mention, name);
        }
        self.risk_unless(
            symbol.scope != MODULE,
            "assumes that nothing outside the project uses this module-level name",
        );
        Ok(())
    }
}
