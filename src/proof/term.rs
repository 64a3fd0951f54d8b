//! Values on paper. Two that are built alike are one term, so most of a comparison is of addresses.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use ruff_python_ast::{BoolOp, CmpOp, Expr, Operator, UnaryOp};
use rustc_hash::FxHashMap;
use typed_arena::Arena;

use super::machine::Side;
use super::names::{Variable, Version};
use crate::plan::Plan;
use crate::python::{Env, Text, Value};
use crate::spark::{Func, Kind, Method, Signature};
use crate::syntax::{NodeId, id};

pub type Term<'t> = &'t Node<'t>;

/// Counts the effects so far. What an effect could change carries the moment at which it was read,
/// and anything else [`TIMELESS`]. An effect itself has the odd moment between two even ones.
pub type Moment = u64;
pub const TIMELESS: Moment = 0;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Head<'t> {
    Literal(Value),
    /// By its dotted path.
    Import(String),
    /// What a variable held when the changed code began.
    Variable(Variable<'t>, Version),
    /// A name whose meaning the change may have altered. It equals nothing on the other side.
    Doubt(&'t str, Side),
    Attribute(&'t str),
    Subscript,
    /// The callee, then the arguments.
    Call,
    /// Synonyms can name their columns differently, so the spelling counts.
    Function(Func, &'static str),
    /// The receiver, then the arguments in the order of the parameters.
    Method(Method),
    /// An argument that is out of that order.
    Keyword(&'t str),
    Starred,
    Binary(Operator),
    Compare(CmpOp),
    Unary(UnaryOp),
    Boolean(BoolOp),
    List,
    /// A list with one more item.
    Append,
    /// An empty dict.
    Dict,
    /// A dict with one more key and value.
    Put,
    /// A test, the value where it holds, and the value where it does not.
    Choice,
    /// What iterating gives on a turn, and whether there is such a turn.
    Item(usize),
    HasItem(usize),
    /// Any other construct, by a hash of all but its operands.
    Other(u64),
}

#[derive(PartialEq, Eq, Hash)]
pub struct Shape<'t> {
    pub head: Head<'t>,
    pub args: Vec<Term<'t>>,
    pub moment: Moment,
}

pub struct Node<'t> {
    shape: Shape<'t>,
    /// Higher than that of each of its parts.
    pub serial: usize,
    pub kind: Cell<Kind>,
    /// The first expression of the old code that gave it, and the turn on which it did.
    origin: Cell<Option<(NodeId, Turn)>>,
}

/// An index into the values that the variables of loops have had.
pub type Turn = usize;

/// One step of a frame, a dict or a list, with the tests under which it is taken.
pub struct Link<'t> {
    pub tests: Vec<Term<'t>>,
    pub term: Term<'t>,
}

pub struct Terms<'t, 'a> {
    pub plan: &'a Plan<'a>,
    pub assumptions: RefCell<Vec<String>>,
    arena: &'t Arena<Node<'t>>,
    known: RefCell<FxHashMap<&'t Shape<'t>, Term<'t>>>,
    turns: RefCell<Vec<Rc<Env<'a>>>>,
}

impl<'t, 'a> Terms<'t, 'a> {
    pub fn new(plan: &'a Plan<'a>, arena: &'t Arena<Node<'t>>) -> Self {
        let (assumptions, known) = Default::default();
        Self { plan, assumptions, arena, known, turns: RefCell::new(vec![Rc::default()]) }
    }

    pub fn assume(&self, assumption: impl Into<String>) {
        let (assumption, mut assumptions) = (assumption.into(), self.assumptions.borrow_mut());
        if !assumptions.contains(&assumption) {
            assumptions.push(assumption);
        }
    }

    pub fn make(&self, head: Head<'t>, args: impl Into<Vec<Term<'t>>>) -> Term<'t> {
        self.make_at(head, args, TIMELESS)
    }

    pub fn make_at(
        &self,
        head: Head<'t>,
        args: impl Into<Vec<Term<'t>>>,
        moment: Moment,
    ) -> Term<'t> {
        let (shape, mut known) =
            (Shape { head, args: args.into(), moment }, self.known.borrow_mut());
        if let Some(term) = known.get(&shape) {
            return term;
        }
        let (serial, kind) = (known.len(), Cell::new(shape.evident_kind()));
        let term = &*self.arena.alloc(Node { shape, serial, kind, origin: Cell::default() });
        known.insert(&term.shape, term);
        term
    }

    pub fn literal(&self, value: Value) -> Term<'t> {
        self.make(Head::Literal(value), [])
    }

    pub fn other(&self, form: impl Hash, args: impl Into<Vec<Term<'t>>>) -> Term<'t> {
        self.make(Head::of(form), args)
    }

    pub fn choice(&self, test: Term<'t>, then: Term<'t>, otherwise: Term<'t>) -> Term<'t> {
        if then == otherwise { then } else { self.make(Head::Choice, [test, then, otherwise]) }
    }

    /// The test that all of `tests` hold.
    pub fn all(&self, tests: &[Term<'t>]) -> Term<'t> {
        match tests {
            [] => self.literal(Value::Bool(true)),
            [only] => only,
            _ => self.make(Head::Boolean(BoolOp::And), tests),
        }
    }

    /// What unpacking `whole` into `count` targets gives to the one `at`.
    pub fn part(&self, whole: Term<'t>, at: usize, count: usize) -> Term<'t> {
        match whole.args.get(at) {
            Some(own) if whole.head == Head::of("pair") => own,
            _ => self.other(("part", at, count), [whole]),
        }
    }

    /// The opposite of a test.
    pub fn not(&self, test: Term<'t>) -> Term<'t> {
        match test.head {
            Head::Literal(Value::Bool(holds)) => self.literal(Value::Bool(!holds)),
            Head::Unary(UnaryOp::Not) => test.args[0],
            _ => self.make(Head::Unary(UnaryOp::Not), [test]),
        }
    }

    /// The simplest tests that all hold just when `test` does, each spelled in one way.
    pub fn conjuncts(&self, test: Term<'t>) -> Vec<Term<'t>> {
        let is_negated = test.head == Head::Unary(UnaryOp::Not);
        let inner = if is_negated { test.args[0] } else { test };
        let signed = |part| if is_negated { self.not(part) } else { part };
        match inner.head {
            Head::Boolean(op) if (op == BoolOp::Or) == is_negated => {
                inner.args.iter().flat_map(|part| self.conjuncts(signed(part))).collect()
            }
            Head::Compare(op @ (CmpOp::NotEq | CmpOp::NotIn | CmpOp::IsNot)) => {
                vec![signed(self.not(self.make(Head::Compare(op.negate()), &inner.args[..])))]
            }
            _ => vec![test],
        }
    }

    /// Takes the last link off `top`, or all those of its last `if`. Gives them in order, and what is left.
    pub fn last_links(
        &self,
        top: Term<'t>,
        is_link: &dyn Fn(Term) -> bool,
    ) -> Option<(Vec<Link<'t>>, Term<'t>)> {
        let (Head::Choice, &[test, then, otherwise]) = (&top.head, &top.args[..]) else {
            return is_link(top)
                .then(|| (vec![Link { tests: Vec::new(), term: top }], top.args[0]));
        };
        let (mut rests, mut branches) = ([then, otherwise], [Vec::new(), Vec::new()]);
        while rests[0] != rests[1] {
            let newer = usize::from(rests[1].serial > rests[0].serial);
            let (links, rest) = self.last_links(rests[newer], is_link)?;
            branches[newer].splice(..0, links);
            rests[newer] = rest;
        }
        for (links, test) in branches.iter_mut().zip([test, self.not(test)]) {
            let tests = self.conjuncts(test);
            links.iter_mut().for_each(|link| drop(link.tests.splice(..0, tests.clone())));
        }
        Some((branches.into_iter().flatten().collect(), rests[0]))
    }

    /// The same, until `is_enough` for the number of links and what is left.
    pub fn links_until(
        &self,
        mut rest: Term<'t>,
        is_link: &dyn Fn(Term) -> bool,
        is_enough: impl Fn(usize, Term) -> bool,
    ) -> Option<(Vec<Link<'t>>, Term<'t>)> {
        let mut all = Vec::new();
        while !is_enough(all.len(), rest) {
            let (links, below) = self.last_links(rest, is_link)?;
            all.extend(links.into_iter().rev());
            rest = below;
        }
        all.reverse();
        Some((all, rest))
    }

    /// The puts that made a dict, if the changed code built it.
    pub fn entries(&self, dict: Term<'t>) -> Option<Vec<Link<'t>>> {
        Some(
            self.links_until(dict, &|it| it.head == Head::Put, |_, rest| rest.head == Head::Dict)?
                .0,
        )
    }

    /// A call's items one by one, whether they came so, in a list or in a comprehension.
    pub fn items(&self, given: &[Term<'t>]) -> Vec<Link<'t>> {
        let items = given.iter().flat_map(|item| {
            let list = if item.head == Head::Starred { item.args[0] } else { item };
            let Some((appends, start)) =
                self.links_until(list, &|it| it.head == Head::Append, |_, rest| {
                    rest.head == Head::List
                })
            else {
                return vec![Link { tests: Vec::new(), term: item }];
            };
            let appended = appends.into_iter().map(|link| Link { term: link.term.args[1], ..link });
            self.items(&start.args).into_iter().chain(appended).collect()
        });
        items.collect()
    }

    pub fn turn(&self, turn: Turn) -> Rc<Env<'a>> {
        Rc::clone(&self.turns.borrow()[turn])
    }

    pub fn next_turn(&self) -> Turn {
        self.turns.borrow().len()
    }

    pub fn add_turn(&self, env: Env<'a>) -> Turn {
        self.turns.borrow_mut().push(env.into());
        self.turns.borrow().len() - 1
    }

    /// The old tree's own reference to one of its expressions.
    pub fn old(&self, node: NodeId) -> &'a Expr {
        self.plan.tree.node(node).expr().expect("an origin is an expression")
    }

    /// Notes that an expression of the old code gave `term`, which opens the plan's facts to it.
    pub fn trace(&self, term: Term<'t>, expr: &Expr, turn: Turn) {
        let (is_first, kind) = (term.origin.get().is_none(), self.plan.sema.kind(expr));
        if is_first {
            term.origin.set(Some((id(expr), turn)));
        }
        if is_first && kind.is_spark()
            || matches!(term.kind.get(), Kind::Unknown | Kind::Mixed | Kind::Module)
        {
            term.kind.set(kind);
        }
    }

    pub fn origin(&self, term: Term<'t>) -> Option<&'a Expr> {
        term.origin.get().map(|(node, _)| self.old(node))
    }

    /// What the variables of loops held at its origin.
    pub fn env(&self, term: Term<'t>) -> Rc<Env<'a>> {
        self.turn(term.origin.get().map_or(0, |(_, turn)| turn))
    }

    pub fn value(&self, term: Term<'t>) -> Option<Value> {
        match &term.head {
            Head::Literal(value) => Some(value.clone()),
            _ => Some(self.plan.sema.evaluate(self.origin(term)?, &self.env(term))),
        }
    }

    pub fn text(&self, term: Term<'t>) -> Option<Text> {
        self.value(term)?.text()
    }

    /// Its source in backticks, for a message.
    pub fn quoted(&self, term: Term<'t>, fallback: &str) -> String {
        let source = self.origin(term).map(|expr| self.plan.tree.quote(expr).flattened());
        source.filter(|it| it.len() <= 40).map_or(fallback.to_string(), |it| format!("`{it}`"))
    }
}

impl Head<'_> {
    pub fn of(form: impl Hash) -> Self {
        let mut hasher = std::hash::DefaultHasher::new();
        form.hash(&mut hasher);
        Head::Other(hasher.finish())
    }
}

impl<'t> Shape<'t> {
    /// The kind of a term that only the new code has. Any other takes its origin's.
    fn evident_kind(&self) -> Kind {
        let has = |kind| self.args.iter().any(|arg| arg.kind.get() == kind);
        match &self.head {
            Head::Import(path) => crate::spark::module(path),
            Head::Method(method) if method.member().result.is_spark() => method.member().result,
            Head::Function(called, _) if called.class() != crate::spark::Class::Other => {
                Kind::Column
            }
            Head::Binary(_) | Head::Compare(_) | Head::Unary(UnaryOp::Invert | UnaryOp::USub)
                if has(Kind::Column) =>
            {
                Kind::Column
            }
            Head::Attribute(name) if has(Kind::DataFrame) => {
                crate::spark::member(Kind::DataFrame, name).map_or(Kind::Column, |it| it.result)
            }
            Head::Attribute(_) | Head::Subscript
                if matches!(self.args[0].kind.get(), Kind::Column | Kind::DataFrame) =>
            {
                Kind::Column
            }
            Head::Choice => Some(self.args[1].kind.get())
                .filter(|it| it.is_spark())
                .unwrap_or(self.args[2].kind.get()),
            _ => Kind::Unknown,
        }
    }

    pub fn method(&self) -> Option<Method> {
        if let Head::Method(method) = self.head { Some(method) } else { None }
    }

    pub fn func(&self) -> Option<Func> {
        if let Head::Function(called, _) = self.head { Some(called) } else { None }
    }

    /// Its operands, if it is a call of `method` with that many.
    pub fn call_to<const N: usize>(&self, method: Method) -> Option<[Term<'t>; N]> {
        self.operands(&Head::Method(method))
    }

    pub fn operands<const N: usize>(&self, head: &Head) -> Option<[Term<'t>; N]> {
        self.args[..].try_into().ok().filter(|_| self.head == *head)
    }

    pub fn is_text(&self, text: &str) -> bool {
        matches!(&self.head, Head::Literal(value) if value.as_str() == Some(text))
    }

    pub fn is_effect(&self) -> bool {
        self.moment % 2 == 1
    }

    /// The parameter of a Spark call that takes the operand at `index`.
    pub fn parameter(&self, index: usize) -> Option<&'static crate::spark::Parameter> {
        let (Signature(parameters), position) = match self.head {
            Head::Method(method) => (&method.member().signature, index.checked_sub(1)?),
            Head::Function(_, name) => (&crate::spark::function(name)?.signature, index),
            _ => return None,
        };
        match self.args[index].head {
            Head::Keyword(name) => parameters.iter().find(|it| it.name == name),
            _ => {
                parameters.iter().take(position).find(|it| it.repeats).or(parameters.get(position))
            }
        }
    }

    /// What a Spark call passes for the parameter `name`.
    pub fn argument(&self, name: &str) -> Option<Term<'t>> {
        let index = (0..self.args.len())
            .find(|at| self.parameter(*at).is_some_and(|it| it.name == name))?;
        let given = self.args[index];
        Some(if let Head::Keyword(_) = given.head { given.args[0] } else { given })
    }
}

impl<'t> std::ops::Deref for Node<'t> {
    type Target = Shape<'t>;

    fn deref(&self) -> &Shape<'t> {
        &self.shape
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.serial == other.serial
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.serial.hash(hasher);
    }
}
