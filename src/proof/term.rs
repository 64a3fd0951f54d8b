//! Values on paper. Two that are built alike are one term, so most of a comparison is of addresses.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use ruff_python_ast::{BoolOp, CmpOp, Operator, UnaryOp};

use super::machine::Side;
use super::names::{Variable, Version};

use crate::python::Value;
use crate::spark::{self, Class, Func, Kind, Method, Parameter, Signature};
use crate::syntax::NodeId;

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
    pub shape: Shape<'t>,
    /// Higher than that of each of its parts.
    pub serial: usize,
    pub kind: Cell<Kind>,
    /// What the old code shows of it, which then holds on both sides.
    pub is_random: Cell<bool>,
    pub is_pure_callee: Cell<bool>,
    pub result: Cell<Kind>,
    /// The first expression of the old code that gave it, and the turn on which it did.
    pub origin: Cell<Option<(NodeId, Turn)>>,
}

/// One turn of the loops around an expression, as an index into [`super::terms::Terms`].
pub type Turn = usize;

impl Head<'_> {
    pub fn of(form: impl Hash) -> Self {
        let mut hasher = std::hash::DefaultHasher::new();
        form.hash(&mut hasher);
        Head::Other(hasher.finish())
    }
}

impl<'t> Shape<'t> {
    /// The kind of a term that only the new code has. Any other takes its origin's.
    pub fn evident_kind(&self) -> Kind {
        let has = |kind| self.args.iter().any(|arg| arg.kind.get() == kind);
        match &self.head {
            Head::Import(path) => spark::module(path),
            Head::Method(method) if method.member().result.is_spark() => method.member().result,
            Head::Function(called, _) if called.class() != Class::Other => Kind::Column,
            Head::Binary(_) | Head::Compare(_) | Head::Unary(UnaryOp::Invert | UnaryOp::USub)
                if has(Kind::Column) =>
            {
                Kind::Column
            }
            Head::Attribute(name) if has(Kind::DataFrame) => {
                spark::member(Kind::DataFrame, name).map_or(Kind::Column, |it| it.result)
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
    pub fn parameter(&self, index: usize) -> Option<&'static Parameter> {
        let (Signature(parameters), position) = match self.head {
            Head::Method(method) => (&method.member().signature, index.checked_sub(1)?),
            Head::Function(_, name) => (&spark::function(name)?.signature, index),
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
