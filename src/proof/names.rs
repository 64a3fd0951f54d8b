//! What a name means at a spot, before the change and after it.

use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;

use itertools::Itertools;
use ruff_python_ast::{Expr, Stmt};
use ruff_python_stdlib::builtins::is_python_builtin;
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::machine::Side;
use super::regions::{Code, Region, Spot};
use super::term::{Head, Term, Terms};
use crate::project::Surroundings;
use crate::python::{Binding, MODULE, Origin, ScopeId, ScopeKind, Semantics, Symbol};
use crate::spark::{self, Kind};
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
    region: NodeId,
    /// The old code that cannot run before it has.
    serves: Option<TextRange>,
    value: Cell<Option<Term<'t>>>,
}

pub struct Names<'t, 'a> {
    pub terms: &'t Terms<'t, 'a>,
    pub sema: &'a Semantics<'a>,
    pub around: Surroundings<'a>,
    pub shifted: std::collections::BTreeMap<Variable<'t>, Shifted<'t>>,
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
    /// The callees that the old code calls without any effect, and the random Columns that it builds.
    pub pure_callees: RefCell<FxHashSet<Term<'t>>>,
    pub random: RefCell<FxHashSet<Term<'t>>>,
    pub first_calls: RefCell<FxHashMap<Term<'t>, Term<'t>>>,
}

impl<'t, 'a: 't> Names<'t, 'a> {
    pub fn new(terms: &'t Terms<'t, 'a>, around: Surroundings<'a>, regions: &[Region<'t>]) -> Self {
        let (sema, mut shifted) =
            (terms.plan.sema, std::collections::BTreeMap::<_, Shifted>::new());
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
        let (changed, awaited, visited, pure_callees, random, first_calls) = Default::default();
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
            pure_callees,
            random,
            first_calls,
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
        let (tree, session) = (self.sema.tree, |at| self.sema.tree.program.cell_at(at).session);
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
            && session(binding.at) == session(spot.at)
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
        let session = |at| sema.tree.program.cell_at(at).session;
        let serves = |it: &&Definition| {
            it.region != spot.node
                && it.serves.is_some_and(|own| {
                    own.contains_inclusive(spot.at) && session(own.start()) == session(spot.at)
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
        let is_deferred = sema.enclosing_function(spot.node).is_some();
        let stars = sema.scopes.stars.iter().rev();
        let stars = stars.filter(|star| {
            (is_deferred || star.1.end() <= spot.at) && !(side == Side::After && is_lost(star))
        });
        let leaks = |(module, _): &&(String, &Stmt)| {
            spark::module(module) == Kind::Functions
                && spark::is_star_leak(name, target)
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
                Some(Kind::Function) if !is_builtin(name) => import(spark::FUNCTIONS_MODULE),
                _ => self
                    .terms
                    .make(Head::Variable(Variable { scope: MODULE, name }, Version::Among(0)), []),
            };
            return (term, is_builtin(name) || !sema.unbound_named(name).is_empty());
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
            false => (import(module), true),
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

pub fn imported<'t>(terms: &Terms<'t, '_>, binding: &Binding) -> Option<Term<'t>> {
    let Origin::Import(path) = &binding.origin else { return None };
    Some(terms.make(Head::Import(path.clone()), []))
}

pub fn is_builtin(name: &str) -> bool {
    is_python_builtin(name, 14, false)
}
