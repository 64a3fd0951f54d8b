//! What a name holds at a spot, before the change and after it.

use std::hash::BuildHasher;

use itertools::Itertools;
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;
use rustc_hash::FxBuildHasher;

use super::machine::Side;
use super::names::{Definition, Names, Variable, Version, imported, is_builtin};
use super::regions::Spot;
use super::term::{Head, Term};
use crate::python::{Binding, MODULE, Origin, ScopeKind, Symbol};
use crate::spark::{self, Kind};
use crate::syntax::{id, span};

impl<'t, 'a: 't> Names<'t, 'a> {
    /// What `name` holds at `spot`, and whether it is certainly defined there.
    pub fn meaning(&self, name: &'t str, spot: Spot, side: Side) -> (Term<'t>, bool) {
        let Some(variable) = self.resolve(name, spot.scope, side) else {
            return self.unbound(name, spot, side);
        };
        let (own, held @ (_, is_defined)) =
            (&self.sema.scopes.scopes[variable.scope], self.held(variable, spot, side));
        // Until a class's body has assigned a name, it reads the module's.
        if own.kind == ScopeKind::Class && !is_defined {
            self.meaning(name, Spot { scope: MODULE, ..spot }, side)
        } else {
            held
        }
    }

    /// What a variable holds when a region begins.
    pub fn initial(&self, variable: Variable<'t>, spot: Spot, side: Side) -> Term<'t> {
        self.held(variable, spot, side).0
    }

    fn held(&self, variable: Variable<'t>, spot: Spot, side: Side) -> (Term<'t>, bool) {
        match (self.shift_of(variable), self.symbol(variable)) {
            (None, None) => (self.doubt(variable.name, side), false),
            (None, Some(symbol)) => self.untouched(variable, symbol, spot, side),
            _ => self.shifted(variable, spot, side),
        }
    }

    fn doubt(&self, name: &'t str, side: Side) -> Term<'t> {
        self.terms.make(Head::Doubt(name, side), [])
    }

    fn untouched(
        &self,
        variable: Variable<'t>,
        symbol: &Symbol<'a>,
        spot: Spot,
        side: Side,
    ) -> (Term<'t>, bool) {
        let (sema, name) = (self.sema, variable.name);
        let reaching = sema.reaching_at(symbol, spot.node, spot.at);
        let bindings = || reaching.iter().map(|index| &sema.scopes.bindings[*index]);
        let has_run = bindings().any(|binding| self.has_run(binding, spot));
        // Until a module's variable is assigned, it is what a star import gave it.
        let shows_star = variable.scope == MODULE
            && self.lost_stars.iter().any(|(module, stmt)| {
                spark::is_starred_by(module, name)
                    && !bindings().any(|it| it.at > stmt.start() && self.has_run(it, spot))
            });
        let changed = self.changed.borrow();
        let import = bindings()
            .map(|binding| imported(self.terms, binding))
            .all_equal_value()
            .ok()
            .flatten();
        let term = match (&reaching[..], import) {
            _ if shows_star => self.doubt(name, side),
            ([only], _) if let Some(values) = changed.get(only) => values[side as usize],
            _ if reaching.iter().any(|index| changed.contains_key(index)) => self.doubt(name, side),
            (_, Some(import))
                if (has_run || !is_builtin(name)) && !sema.neighbours.patches(name) =>
            {
                import
            }
            (&[only], _) => self.terms.make(Head::Variable(variable, Version::Only(only)), []),
            _ => {
                let earlier = symbol
                    .bindings
                    .partition_point(|index| sema.scopes.bindings[*index].at <= spot.at);
                let version = Version::Among(FxBuildHasher.hash_one((earlier, &reaching)));
                self.terms.make(Head::Variable(variable, version), [])
            }
        };
        (term, has_run)
    }

    /// Whether a binding has run whenever `spot` does. A function's body runs only once it is called.
    fn has_run(&self, binding: &Binding, spot: Spot) -> bool {
        let (tree, name) = (self.sema.tree, self.sema.scopes.bound(binding).name);
        let comes_before_any_call = || {
            let between =
                tree.body.iter().filter(|stmt| spot.at < stmt.start() && stmt.end() <= binding.at);
            let only_defines = |stmt: &Stmt| {
                use Stmt::{ClassDef, FunctionDef, Import, ImportFrom};
                matches!(stmt, ClassDef(_) | FunctionDef(_) | Import(_) | ImportFrom(_))
            };
            tree.parent(binding.node).is_none()
                && self.sema.enclosing_function(spot.node).is_some()
                && between.into_iter().all(only_defines)
        };
        (self.sema.has_run(binding, spot.at) || comes_before_any_call())
            && self.sema.lasts(name, binding.at, spot.at)
    }

    /// Its meaning is known only if all of its bindings agree.
    fn shifted(&self, variable: Variable<'t>, spot: Spot, side: Side) -> (Term<'t>, bool) {
        let (sema, name, shifted) = (self.sema, variable.name, &self.shifted[&variable]);
        let definitions = &shifted.definitions[side as usize];
        let is_outside = |binding: &&Binding| {
            shifted.definitions[0].iter().all(|it| it.binding.node != binding.node)
        };
        let all =
            self.symbol(variable).into_iter().flat_map(|symbol| sema.scopes.bindings_of(symbol));
        let outside = all.filter(is_outside).collect_vec();

        let serves = |it: &&Definition| {
            it.region != spot.node
                && it.serves.is_some_and(|own| {
                    own.contains_inclusive(spot.at)
                        && sema.namespace(own.start()) == sema.namespace(spot.at)
                })
        };
        let since = definitions.iter().filter(serves).filter_map(|it| Some(it.serves?.start()));
        let since =
            since.chain(outside.iter().filter(|it| self.has_run(it, spot)).map(|it| it.at)).max();
        let values = definitions
            .iter()
            .map(|it| it.value.get())
            .chain(outside.iter().map(|it| imported(self.terms, it)));
        let value = values.into_iter().all_equal_value().ok().flatten();

        // The old code works, so there the name is defined, unless Python's own stands in for it.
        let is_defined = since.is_some() || side == Side::Before && !is_builtin(name);
        let is_later = |(_, stmt): &&(String, &Stmt)| {
            variable.scope == MODULE && since.is_none_or(|at| stmt.start() > at)
        };
        match sema
            .scopes
            .stars
            .iter()
            .filter(is_later)
            .find(|(module, _)| !spark::has_known_names(module))
        {
            Some(_) if side == Side::Before => return (self.doubt(name, side), is_defined),
            Some((module, _)) if value.is_some_and(|it| !matches!(it.head, Head::Import(_))) => {
                self.terms.assume(format!(
                    "assumes that `from {module} import *` does not bind the new name"
                ));
            }
            _ => {}
        }
        (value.filter(|_| is_defined).unwrap_or_else(|| self.doubt(name, side)), is_defined)
    }

    /// A builtin, or what a star import or the platform supplies.
    fn unbound(&self, name: &'t str, spot: Spot, side: Side) -> (Term<'t>, bool) {
        let (sema, target) = (self.sema, self.around.settings.target.version);
        let is_lost =
            |star: &(String, &Stmt)| self.lost_stars.iter().any(|it| id(it.1) == id(star.1));
        let is_near = |at| sema.namespace(at) == sema.namespace(spot.at);
        let is_deferred = sema.enclosing_function(spot.node).is_some();
        let stars = sema.scopes.stars.iter().rev();
        let stars = stars.filter(|star| {
            (is_deferred || star.1.end() <= spot.at) && !(side == Side::After && is_lost(star))
        });
        let home = spark::changes::path_of_leak(name);
        let leaks = |(module, _): &&(String, &Stmt)| {
            spark::module(module) == Kind::Functions
                && (spark::is_star_leak(name, target)
                    || self.around.settings.is_upgrade && home.is_some())
                && !is_builtin(name)
        };
        let import = |module: &str| self.terms.make(Head::Import(format!("{module}.{name}")), []);
        let Some(star @ (module, stmt)) = stars
            .clone()
            .find(|(module, _)| spark::is_starred_by(module, name))
            .or_else(|| stars.clone().find(leaks))
        else {
            let was_ours = self.shifted.keys().any(|it| it.name == name)
                || self.lost_stars.iter().any(|it| spark::is_starred_by(&it.0, name) || leaks(it));
            if side == Side::After && was_ours && !is_builtin(name) {
                return (self.doubt(name, side), false);
            }
            let term = match sema.unbound_named(name).first().map(|read| sema.kind(read)) {
                Some(Kind::Functions) => {
                    self.terms.make(Head::Import(spark::FUNCTIONS_MODULE.into()), [])
                }
                Some(Kind::Window) if name == "Window" => import("pyspark.sql"),
                Some(Kind::Function) if !is_builtin(name) => import(spark::FUNCTIONS_MODULE),
                _ => self
                    .terms
                    .make(Head::Variable(Variable { scope: MODULE, name }, Version::Among(0)), []),
            };
            return (
                term,
                is_builtin(name) || sema.unbound_named(name).iter().any(|it| is_near(it.start())),
            );
        };
        let is_overridden = || {
            stars.clone().any(|(other, later)| {
                later.start() > stmt.start() && !spark::has_known_names(other)
            })
        };
        let is_pythons = || {
            let is_missing = spark::function(name).is_some_and(|it| !it.is_starred_from(target));
            is_builtin(name)
                && (is_missing
                    || !span(sema.tree.block(stmt).0).contains_inclusive(spot.at)
                    || stmt.end() > spot.at)
        };
        match is_lost(star) && (is_overridden() || is_pythons()) {
            true => (self.doubt(name, side), true),
            false if let Some(path) = home.clone().filter(|_| leaks(&star)) => {
                (self.terms.make(Head::Import(path), []), is_near(stmt.start()))
            }
            false => (import(module), is_near(stmt.start())),
        }
    }

    /// The expression that a variable was given, if it is the only one and cannot have changed.
    pub fn definition(&self, term: Term<'t>) -> Option<&'a Expr> {
        let Head::Variable(variable, Version::Only(index)) = term.head else { return None };
        let Origin::Value(source) = self.sema.scopes.bindings[index].origin else { return None };
        let symbol = self.symbol(variable)?;
        let is_shared = symbol.is_assigned_elsewhere
            || symbol.scope == MODULE && self.sema.neighbours.sets(symbol.name)
            || self.sema.tree.program.cell_at(source.start()).is_parameters;
        (!is_shared && (self.sema.kind(source).is_spark() || source.is_literal_expr()))
            .then_some(source)
    }
}
