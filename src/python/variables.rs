//! Questions about variables: what they hold, and whether that can change.

use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextSize};
use rustc_hash::FxHashMap;

use super::scopes::ScopeKind;
use super::{Binding, MODULE, Origin, Semantics, Symbol, flow};
use crate::spark::Kind;
use crate::syntax::{NodeId, id, last_word};

/// A value is followed through this many names for it.
const MAX_ALIASES: usize = 20;
/// Keeps a variable that a long script reuses everywhere from costing quadratic time.
const MAX_READS: usize = 200;

impl<'a> Semantics<'a> {
    /// The bindings whose value a name may have where it is read.
    pub fn reaching(&self, name: &Expr) -> Vec<&Binding<'a>> {
        let indexes = flow::reaching(self.tree, &self.scopes, name);
        indexes.iter().map(|&index| &self.scopes.bindings[index]).collect()
    }

    /// The same, as indexes, for a read that would stand at `offset`, in or beside `node`.
    pub fn reaching_at(&self, symbol: &Symbol, node: NodeId, offset: TextSize) -> Vec<usize> {
        flow::reaching_at(self.tree, &self.scopes, symbol, node, offset).into_owned()
    }

    /// Whether every path to `offset` has run `binding`.
    pub fn has_run(&self, binding: &Binding, offset: TextSize) -> bool {
        binding.at <= offset
            && (flow::dominates(self.tree, binding, offset) || self.is_marimo_setup(binding.at))
    }

    /// The reads of `name` that no scope binds.
    pub fn unbound_named(&self, name: &str) -> &[&'a Expr] {
        let index = self.memo.unbound.get_or_init(|| {
            let mut index = FxHashMap::<_, Vec<_>>::default();
            self.scopes
                .unbound
                .iter()
                .for_each(|it| index.entry(last_word(it)).or_default().push(*it));
            index
        });
        index.get(name).map_or(&[], Vec::as_slice)
    }

    /// The expression that a name was assigned, if only one assignment can reach it.
    pub fn value_of(&self, name: &Expr) -> Option<&'a Expr> {
        let [index] = *flow::reaching(self.tree, &self.scopes, name) else { return None };
        let binding = &self.scopes.bindings[index];
        let Origin::Value(value) = binding.origin else { return None };
        // In `path = path + "/x"`, the value that is read comes from another file. This also means
        // that following values always ends: each step goes up the file or out of a function.
        let (scopes, symbol) = (&self.scopes, self.scopes.symbol(name)?);
        let is_local = scopes.running_scope(binding.node) == scopes.running_scope(id(name));
        let mut inner =
            scopes.outwards(scopes.scope_of(id(name))).take_while(|it| *it != symbol.scope);
        let runs_later = !is_local && inner.any(|it| scopes.scopes[it].kind == ScopeKind::Function);
        let is_set = (is_local || !symbol.is_assigned_elsewhere)
            && (runs_later || binding.at <= name.start());
        // Otherwise the value may be left over from an earlier iteration.
        let is_fresh = self.loop_around(binding.node).is_none()
            || binding.at <= name.start() && flow::dominates(self.tree, binding, name.start());
        (is_set && is_fresh && !self.tree.program.cell_at(binding.at).is_parameters)
            .then_some(value)
    }

    /// The same, if no code that is out of view can assign the name either.
    pub fn settled_value(&self, name: &Expr) -> Option<&'a Expr> {
        let (symbol, value) = (self.scopes.symbol(name)?, self.value_of(name)?);
        let is_shared = symbol.scope == MODULE && self.may_be_set_elsewhere(symbol, value.start());
        (!is_shared).then_some(value)
    }

    /// `expr`, or the value of the variable that it names if nothing can have changed that value.
    pub fn constant(&self, expr: &'a Expr) -> Option<&'a Expr> {
        let next = |name: &&'a Expr| {
            let (symbol, value) = (self.scopes.symbol(name)?, self.settled_value(name)?);
            let is_fixed = value.is_literal_expr()
                || !self.may_change_in_place(symbol, value, self.mutability(value));
            is_fixed.then_some(value)
        };
        std::iter::successors(Some(expr), next).take(MAX_ALIASES).find(|it| !it.is_name_expr())
    }

    /// Whether code that is not in view may give a module-level variable, set `at`, another value.
    pub fn may_be_set_elsewhere(&self, symbol: &Symbol, at: TextSize) -> bool {
        let is_overridden = |(module, stmt): &(String, &Stmt)| {
            stmt.start() > at && !crate::spark::has_known_names(module)
        };
        self.scopes.stars.iter().any(is_overridden) || self.may_be_rebound_unseen(symbol.name)
    }

    /// Whether a cell, another file or a write to `globals()` may assign a module-level name.
    pub(super) fn may_be_rebound_unseen(&self, name: &str) -> bool {
        let program = self.tree.program;
        self.is_inspected(MODULE)
            || program.opaque.contains(name)
            || !program.runs.is_empty() && self.neighbours.mentions(name)
            || self.neighbours.sets(name)
    }

    /// The reads of the variable that `expr` is assigned to, if all of them are in view.
    pub fn uses_of(&self, expr: &'a Expr) -> Option<Vec<&'a Expr>> {
        let assign = self.tree.parent(id(expr))?.stmt()?.as_assign_stmt()?;
        let [target] = &assign.targets[..] else { return None };
        let symbol = self.scopes.symbol(target).filter(|symbol| !self.is_exposed(symbol))?;
        let sees = |read: &&Expr| self.reaching(read).iter().any(|it| it.node == id(target));
        (symbol.reads.len() <= MAX_READS)
            .then(|| symbol.reads.iter().copied().filter(sees).collect())
    }

    /// Whether `name` is a module, which stays on the line of the function that is called on it.
    pub fn is_module(&self, name: &str) -> bool {
        let is_class = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        !is_class
            && name != "spark"
            && (self.scopes.imports.contains(&name)
                || matches!(name, "F" | "f" | "sf") && self.scopes.resolve(name, MODULE).is_none())
    }

    /// The name, if `expr` is one that the file never binds and that is not Spark's.
    pub fn builtin_name(&self, expr: &'a Expr) -> Option<&'a str> {
        let name = expr.as_name_expr()?.id.as_str();
        let is_builtin = self.scopes.symbol(expr).is_none()
            && self.kind(expr) != Kind::Function
            && ruff_python_stdlib::builtins::is_python_builtin(
                name,
                14,
                self.tree.program.is_notebook,
            );
        is_builtin.then_some(name)
    }

    /// Whether a name can only be one that the platform supplies.
    pub fn is_predefined(&self, expr: &Expr) -> bool {
        expr.is_name_expr()
            && self.scopes.symbol(expr).is_none()
            && self.scopes.stars.iter().all(|(module, _)| crate::spark::has_known_names(module))
    }

    pub fn is_builtin(&self, expr: &'a Expr, name: &str) -> bool {
        self.builtin_name(expr) == Some(name)
    }

    /// Whether the file imports from a package, such as `sklearn`.
    pub fn imports(&self, package: &str) -> bool {
        let named = self.scopes.bindings.iter().filter_map(|binding| match &binding.origin {
            Origin::Import(path) => Some(path),
            _ => None,
        });
        let mut paths = named.chain(self.scopes.stars.iter().map(|(module, _)| module));
        paths.any(|path| {
            path.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        })
    }

    /// The dotted path of an imported name, or of an attribute of one.
    pub fn import_path(&self, expr: &Expr) -> Option<String> {
        if let Expr::Attribute(attribute) = expr {
            return Some(format!("{}.{}", self.import_path(&attribute.value)?, attribute.attr));
        }
        match &self.reaching(expr).first()?.origin {
            Origin::Import(path) => Some(path.clone()),
            _ => None,
        }
    }

    /// The real name of what a name or attribute refers to, whatever it was imported as.
    pub fn last_name(&self, expr: &Expr) -> Option<String> {
        match expr {
            Expr::Attribute(it) => Some(it.attr.to_string()),
            Expr::Name(it) => Some(
                self.import_path(expr).as_deref().unwrap_or(&it.id).rsplit('.').next()?.to_string(),
            ),
            _ => None,
        }
    }
}
