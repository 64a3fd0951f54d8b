//! Column expressions, apart from how they were spelled.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ruff_python_ast::{CmpOp, Operator, UnaryOp};

use crate::python::{Text, Value};
use crate::spark::{Accepts, ColumnName, DataType, Func, Method, column, func};
use crate::syntax::NodeId;

/// Two are equal if they are the same expression, wherever and however each was written.
#[derive(Clone, Debug)]
pub struct Column(Arc<Node>);

#[derive(Debug)]
pub struct Node {
    pub op: Op,
    pub args: Vec<Column>,
    pub site: Site,
    /// The number of nodes, with a shared one counted each time.
    pub size: usize,
}

/// The Python expression that a node came from.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub node: NodeId,
    /// The node is all of that expression, and not one part of its SQL, its list or its helper's body.
    pub is_whole: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A column, a path into one, or a star, which Spark looks up in the step's input.
    Name(Text),
    /// `df.name`: that frame's own column.
    Bound(Text, Frame),
    /// A value that is no Column, known or not.
    Literal(Value),
    Func(Func),
    /// The first argument is the receiver.
    Method(Method),
    Binary(Operator),
    Compare(CmpOp),
    Unary(UnaryOp),
    /// Which UDF it is, and the type that it declares.
    Udf(Value, DataType),
    /// The `Window` from which a window's methods start.
    Window,
    /// Its arguments, side by side.
    List,
    /// One of its arguments, as Python chooses.
    Either,
    /// An argument that is out of its place in the order of the parameters.
    Keyword(Arc<str>),
    /// A parameter of the lambda that a higher-order function takes.
    Local(Arc<str>),
    /// SQL with no counterpart in the API. Its arguments are all that it may read or call.
    Sql(Arc<str>),
    /// Not in view, so it may read anything.
    Unknown(Value, Accepts),
}

/// A test, and the value where it holds.
pub type Branch<'c> = (&'c Column, &'c Column);

/// The frame that a column is bound to.
#[derive(Clone, Debug, Eq)]
pub struct Frame {
    pub value: Value,
    /// Where this file mentions it.
    pub node: Option<NodeId>,
}

impl Column {
    pub(super) fn new(op: Op, args: Vec<Column>, site: Site) -> Self {
        let size = args.iter().fold(1, |size: usize, arg| size.saturating_add(arg.size));
        Self(Arc::new(Node { op, args, site, size }))
    }

    /// Every node, outermost first.
    pub fn parts(&self) -> impl Iterator<Item = &Column> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.args.iter().rev());
            Some(next)
        })
    }

    /// How many operations deep it is.
    pub fn depth(&self) -> usize {
        self.args.iter().map(|arg| arg.depth() + 1).max().unwrap_or(0)
    }

    /// Itself, then the receiver of each of its methods: `a.b().c()`, `a.b()`, `a`.
    pub fn unwind(&self) -> impl Iterator<Item = &Column> {
        std::iter::successors(Some(self), |link| link.method().and(link.args.first()))
    }

    pub fn func(&self) -> Option<Func> {
        if let Op::Func(func) = self.op { Some(func) } else { None }
    }

    pub fn method(&self) -> Option<Method> {
        if let Op::Method(method) = self.op { Some(method) } else { None }
    }

    pub fn funcs(&self) -> impl Iterator<Item = Func> {
        self.parts().filter_map(Column::func)
    }

    pub fn literal(&self) -> Option<&Value> {
        if let Op::Literal(value) = &self.op { Some(value) } else { None }
    }

    /// The name or path that it refers to, if it is only a reference.
    pub fn reference(&self) -> Option<&Text> {
        if let Op::Name(name) | Op::Bound(name, _) = &self.op { Some(name) } else { None }
    }

    /// Whether it stands for all the columns of a frame or the fields of a struct.
    pub fn is_star(&self) -> bool {
        self.reference()
            .and_then(Text::literal)
            .is_some_and(|path| path == "*" || path.ends_with(".*"))
    }

    /// Whether it is certainly a Column, rather than a value that might be one.
    pub fn is_column(&self) -> bool {
        !matches!(self.op, Op::Literal(_) | Op::Unknown(..) | Op::List | Op::Either)
    }

    /// Its items if it is a list, however nested, and otherwise itself.
    pub fn flattened(&self) -> Vec<Column> {
        match self.op {
            Op::List => self.args.iter().flat_map(Column::flattened).collect(),
            _ => vec![self.clone()],
        }
    }

    /// The conditions that must all hold for it to.
    pub fn conjuncts(&self) -> Vec<&Column> {
        match self.op {
            Op::Binary(Operator::BitAnd) => self.args.iter().flat_map(Column::conjuncts).collect(),
            _ => vec![self],
        }
    }

    pub fn unaliased(&self) -> &Column {
        self.unwind().find(|link| link.method() != Some(column::ALIAS)).unwrap_or(self)
    }

    /// The branches of a `when`, and its `otherwise`.
    pub fn branches(&self) -> Option<(Vec<Branch<'_>>, Option<&Column>)> {
        match (&self.op, &self.args[..]) {
            (Op::Func(func::WHEN), [test, value]) => Some((vec![(test, value)], None)),
            (Op::Method(column::WHEN), [earlier, test, value]) => {
                let (mut branches, _) = earlier.branches()?;
                branches.push((test, value));
                Some((branches, None))
            }
            (Op::Method(column::OTHERWISE), [earlier, fallback]) => {
                Some((earlier.branches()?.0, Some(fallback)))
            }
            _ => None,
        }
    }

    /// The name that the author gave it, or that it keeps from the column that it refers to.
    pub fn name(&self) -> Option<Text> {
        match (&self.op, &self.args[..]) {
            (Op::Method(column::ALIAS), [_, name, rest @ ..]) => {
                let has_one = rest.iter().all(|extra| matches!(extra.op, Op::Keyword(_)));
                name.literal().filter(|_| has_one)?.text()
            }
            (Op::Method(column::CAST), [inner, _]) => {
                let name = inner.reference()?;
                (!name.column_name()?.needs_quoting()).then(|| name.clone())
            }
            _ if self.is_star() => None,
            _ => Some(self.reference()?.column_name()?.parts()?.last()?.into()),
        }
    }

    /// The name that Spark makes up for a simple aggregate. No others are regular enough to predict.
    pub fn generated_name(&self) -> Option<ColumnName> {
        let (Op::Func(called), [operand]) = (&self.op, &self.args[..]) else { return None };
        let operand = match (*called, operand.literal()) {
            (func::COUNT, Some(Value::Int(1))) => "1".into(),
            _ => operand.reference()?.column_name().filter(|name| !name.needs_quoting())?,
        };
        matches!(*called, func::SUM | func::MIN | func::MAX | func::COUNT | func::AVG)
            .then(|| format!("{}({operand})", called.name()).as_str().into())
    }
}

impl std::ops::Deref for Column {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl PartialEq for Column {
    fn eq(&self, other: &Self) -> bool {
        let is_same_op = match (&self.op, &other.op) {
            (Op::Name(a), Op::Name(b)) => a.is_same_column(b),
            (Op::Bound(a, own), Op::Bound(b, others)) => a.is_same_column(b) && own == others,
            (a, b) => a == b,
        };
        is_same_op && self.args == other.args
    }
}

impl Eq for Column {}

impl Hash for Column {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self.reference() {
            Some(name) => name.column_name().hash(hasher),
            None => (&self.op, &self.args).hash(hasher),
        }
    }
}

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Hash for Frame {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.value.hash(hasher);
    }
}
