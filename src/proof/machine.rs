//! Runs one side of a region on paper.
//!
//! Both branches of an `if` are run, and their results are joined in a choice.

use ruff_python_ast::{Expr, Stmt};

use rustc_hash::FxHashMap;

use super::names::{Names, Variable};
use super::regions::{Code, Region, Spot};
use super::term::{Head, Moment, Term, Turn};
use super::terms::Terms;
use crate::python::{ScopeKind, Value};
use crate::spark::Kind;
use crate::syntax::id;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Before,
    After,
}

/// What can be assigned.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place<'t> {
    Variable(Variable<'t>),
    /// An attribute or an item.
    Part(Term<'t>),
}

pub struct Store<'t> {
    pub place: Place<'t>,
    pub value: Term<'t>,
    pub moment: Moment,
}

/// All that can be observed of a run.
#[derive(Default)]
pub struct Run<'t> {
    /// Each effect, after the tests under which it happens.
    pub events: Vec<Vec<Term<'t>>>,
    pub stores: Vec<Store<'t>>,
    /// What each place that was assigned holds at the end.
    pub results: Vec<(Place<'t>, Term<'t>)>,
    /// For each operation that can raise: how many tests guard it, and when it first runs.
    pub attempts: FxHashMap<Term<'t>, (usize, Moment)>,
    /// The calls that go through `transform`.
    pub transforms: Vec<Term<'t>>,
    /// How much that could start a session runs before there is evidence of one, and whether that
    /// evidence is a Column being built, which needs it.
    pub session: Option<(usize, bool)>,
    pub has_try: bool,
    pub end: Moment,
    /// The first name that the new code reads where it may not be defined.
    pub undefined: Option<&'t str>,
    /// The first name whose meaning is in doubt, which is the likely cause of any difference.
    pub doubted: Option<&'t str>,
}

#[derive(Clone)]
pub struct State<'t> {
    pub places: Vec<(Place<'t>, Term<'t>)>,
    /// Whether `continue` or `break` has ended this turn, and whether `break` has ended the loop.
    pub skips: Term<'t>,
    pub stops: Term<'t>,
}

pub struct Machine<'m, 't, 'a> {
    pub terms: &'t Terms<'t, 'a>,
    pub names: &'m Names<'t, 'a>,
    pub region: &'m Region<'t>,
    pub code: Code<'t>,
    pub side: Side,
    pub spot: Spot,
    pub state: State<'t>,
    /// The tests under which the current code runs, and how many simple ones they come to.
    path: Vec<Term<'t>>,
    depth: usize,
    /// The variables of lambdas and comprehensions.
    pub locals: Vec<(&'t str, Term<'t>)>,
    pub turn: Turn,
    pub now: Moment,
    /// How many things so far could have started a session.
    pub starters: usize,
    /// What each attribute or item was when it was first read.
    pub first_reads: FxHashMap<Term<'t>, Term<'t>>,
    /// How often each random expression has been built.
    pub draws: FxHashMap<Term<'t>, usize>,
    pub run: Run<'t>,
}

impl<'m, 't, 'a: 't> Machine<'m, 't, 'a> {
    pub fn new(names: &'m Names<'t, 'a>, region: &'m Region<'t>, side: Side) -> Self {
        let (terms, sema) = (names.terms, names.sema);
        let (spot, no) = (region.spot(&sema.scopes), terms.literal(Value::Bool(false)));
        Self {
            terms,
            names,
            region,
            code: if side == Side::Before {
                Code { tree: sema.tree, scopes: &sema.scopes }
            } else {
                region.code
            },
            side,
            spot,
            state: State { places: Vec::new(), skips: no, stops: no },
            path: Vec::new(),
            depth: 0,
            locals: Vec::new(),
            turn: 0,
            // Anything may happen between two regions, so they share no moment.
            now: (Moment::from(spot.at.to_u32()) + 1) << 24,
            starters: 0,
            first_reads: FxHashMap::default(),
            draws: FxHashMap::default(),
            run: Run::default(),
        }
    }

    pub fn run(names: &'m Names<'t, 'a>, region: &'m Region<'t>, side: Side) -> Run<'t> {
        let mut machine = Self::new(names, region, side);
        machine.block(machine.statements(side));
        let State { places, skips, stops } = machine.state.clone();
        machine.note(machine.terms.other("exit", [skips, stops]));
        for (place, value) in &places {
            if let Place::Variable(variable) = place {
                names.define(*variable, machine.spot, side, value);
            }
        }
        Run { results: places, end: machine.now, ..machine.run }
    }

    pub fn statements(&self, side: Side) -> &'t [Stmt] {
        if side == Side::Before { self.region.old() } else { self.region.new }
    }

    pub fn none(&self) -> Term<'t> {
        self.terms.literal(Value::None)
    }

    /// Records something that must happen on both sides, and that changes nothing.
    pub fn note(&mut self, event: Term<'t>) {
        self.run.events.push([&self.path[..], &[event]].concat());
    }

    /// Records something that may change anything, and gives its result.
    pub fn effect(&mut self, head: Head<'t>, args: Vec<Term<'t>>) -> Term<'t> {
        let term = self.terms.make_at(head, args, self.now + 1);
        (self.now, self.starters) = (self.now + 2, self.starters + 1);
        self.note(term);
        term
    }

    /// Records an operation that has no effect but can raise.
    pub fn attempt(&mut self, term: Term<'t>) -> Term<'t> {
        let (depth, _) = self.run.attempts.entry(term).or_insert((self.depth, self.now));
        *depth = self.depth.min(*depth);
        term
    }

    pub fn under<T>(&mut self, test: Term<'t>, code: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.depth;
        self.path.push(test);
        self.depth += self.terms.conjuncts(test).len();
        let result = code(self);
        self.path.pop();
        self.depth = outer;
        result
    }

    pub fn choose(
        &mut self,
        test: Term<'t>,
        then: impl FnOnce(&mut Self) -> Term<'t>,
        otherwise: impl FnOnce(&mut Self) -> Term<'t>,
    ) -> Term<'t> {
        if let Head::Literal(Value::Bool(holds)) = test.head {
            return if holds { then(self) } else { otherwise(self) };
        }
        let (terms, start) = (self.terms, self.state.clone());
        let if_true = self.under(test, then);
        let first = std::mem::replace(&mut self.state, start);
        let if_false = self.under(terms.not(test), otherwise);
        let second = self.state.clone();
        for (place, _) in first.places.iter().chain(&second.places) {
            let [a, b] = [&first, &second]
                .map(|state| state.get(*place).unwrap_or_else(|| self.initial(*place)));
            self.state.set(*place, terms.choice(test, a, b));
        }
        let flag = |a: Term<'t>, b: Term<'t>| match (&a.head, &b.head) {
            (Head::Literal(Value::Bool(true)), Head::Literal(Value::Bool(false))) => test,
            (Head::Literal(Value::Bool(false)), Head::Literal(Value::Bool(true))) => {
                terms.not(test)
            }
            _ => terms.choice(test, a, b),
        };
        (self.state.skips, self.state.stops) =
            (flag(first.skips, second.skips), flag(first.stops, second.stops));
        terms.choice(test, if_true, if_false)
    }

    /// Runs statements only if `test` holds.
    pub fn when(&mut self, test: Term<'t>, code: impl FnOnce(&mut Self)) {
        let none = self.none();
        self.choose(test, |this| (code(this), none).1, |_| none);
    }

    /// What a place holds before the region assigns it.
    pub fn initial(&self, place: Place<'t>) -> Term<'t> {
        match place {
            Place::Variable(variable) => self.names.initial(variable, self.spot, self.side),
            Place::Part(part) => self.first_reads.get(part).unwrap_or(&part),
        }
    }

    pub fn store(&mut self, place: Place<'t>, value: Term<'t>) {
        self.state.set(place, value);
        self.run.stores.push(Store { place, value, moment: self.now });
    }

    pub fn variable(&self, name: &'t str) -> Variable<'t> {
        let scope = self.names.sema.scopes.owner(name, self.spot.scope);
        self.names.resolve(name, scope, self.side).unwrap_or(Variable { scope, name })
    }

    pub fn read(&mut self, expr: &'t Expr, name: &'t str) -> Term<'t> {
        let (names, scopes) = (self.names, &self.names.sema.scopes);
        if self.side == Side::Before {
            names.visited.borrow_mut().insert(id(expr));
        }
        if let Some((_, value)) = self.locals.iter().rfind(|(own, _)| *own == name) {
            return value;
        }
        // A lambda or a comprehension in a class's body cannot see the class's variables.
        let own = &scopes.scopes[self.spot.scope];
        let scope = own.parent.filter(|_| own.kind == ScopeKind::Class && !self.locals.is_empty());
        let spot = Spot { scope: scope.unwrap_or(self.spot.scope), ..self.spot };
        let variable = names.resolve(name, spot.scope, self.side);
        if let Some(shifted) =
            variable.and_then(|it| names.shift_of(it)).filter(|_| self.side == Side::After)
        {
            shifted.is_read.set(true);
        }
        if let Some(value) = variable.and_then(|it| self.state.get(Place::Variable(it))) {
            return value;
        }
        let (term, is_defined) = names.meaning(name, spot, self.side);
        // The old code works, so what it read was defined.
        let is_hidden = || variable != names.resolve(name, self.spot.scope, self.side);
        if self.side == Side::After && (!is_defined && !self.was_read(name, term) || is_hidden()) {
            self.run.undefined.get_or_insert(name);
        }
        if let Head::Doubt(..) = term.head {
            self.run.doubted.get_or_insert(name);
        }
        match variable.and_then(|it| names.symbol(it)) {
            Some(symbol)
                if symbol.is_assigned_elsewhere || names.sema.is_changed_by_calls(symbol) =>
            {
                self.terms.make_at(term.head.clone(), &term.args[..], self.now)
            }
            _ => term,
        }
    }

    fn was_read(&self, name: &'t str, term: Term<'t>) -> bool {
        let (names, scope) = (self.names, self.spot.scope);
        let variable = names.resolve(name, scope, Side::After);
        let spelled = variable.map_or(name, |it| it.name);
        let mut reads = self
            .region
            .old()
            .iter()
            .flat_map(|stmt| names.sema.tree.exprs_in(stmt))
            .filter_map(crate::syntax::name_of);
        let is_kept = match variable.and_then(|it| Some((it, names.shift_of(it)?))) {
            Some((variable, shifted)) => {
                shifted.definitions[0].is_empty() && names.existed(variable)
            }
            None => {
                variable == names.resolve(spelled, scope, Side::Before)
                    && (variable.is_some() || !matches!(term.head, Head::Doubt(..)))
            }
        };
        is_kept && reads.any(|own| own == spelled)
    }

    /// Notes evidence of a session: a value of Spark's that is at hand, or a Column being built.
    pub fn meet_session(&mut self, kind: Kind, needs_one: bool) {
        if matches!(
            kind,
            Kind::Session | Kind::DataFrame | Kind::Column | Kind::Window | Kind::Grouped
        ) {
            self.run.session.get_or_insert((self.starters, needs_one));
        }
    }

    /// Runs the body of a lambda, which happens at some later time, if at all. Gives its effects too.
    pub fn deferred(&mut self, body: &'t Expr, nesting: usize) -> Vec<Term<'t>> {
        let later = (Moment::MAX << 24) - ((nesting as Moment) << 24);
        let (outer, state) = ((self.now, self.starters, self.run.session), self.state.clone());
        let (events, path) = (std::mem::take(&mut self.run.events), std::mem::take(&mut self.path));
        self.now = later;
        let result = self.under(self.terms.other("called", []), |this| this.eval(body));
        (self.now, self.starters, self.run.session) = outer;
        (self.state, self.path) = (state, path);
        let inner = std::mem::replace(&mut self.run.events, events);
        inner.into_iter().map(|event| self.terms.other("event", event)).chain([result]).collect()
    }
}

impl<'t> State<'t> {
    pub fn get(&self, place: Place<'t>) -> Option<Term<'t>> {
        self.places.iter().find(|(own, _)| *own == place).map(|(_, value)| *value)
    }

    pub fn set(&mut self, place: Place<'t>, value: Term<'t>) {
        match self.places.iter_mut().find(|(own, _)| *own == place) {
            Some((_, own)) => *own = value,
            None => self.places.push((place, value)),
        }
    }
}
