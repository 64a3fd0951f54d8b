//! A Column expression with its type and nullability.

use ruff_python_ast::Expr;

use crate::python::Value;
use crate::spark::{DataType, Func, Method, column, func};
use crate::syntax::last_word;

/// The Python type of a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Unknown,
    None,
    Bool,
    Text,
    Texts,
    Date,
    /// An integer whose magnitude needs at most this many bits.
    Int(u32),
    Double,
    /// An integer or a float, but no decimal.
    Real,
    Number,
}

impl Kind {
    pub fn of_column(data_type: &DataType) -> Option<Self> {
        Some(match data_type {
            DataType::String => Self::Text,
            DataType::Boolean => Self::Bool,
            DataType::Date => Self::Date,
            DataType::Int | DataType::Short | DataType::Byte => Self::Int(31),
            DataType::Long => Self::Int(63),
            DataType::Double => Self::Double,
            DataType::Float => Self::Real,
            DataType::Decimal(..) => Self::Number,
            _ => return None,
        })
    }

    pub(super) fn of_hint(hint: &Expr) -> Option<Self> {
        match (hint, last_word(hint)) {
            (Expr::Subscript(generic), _) if last_word(&generic.value) == "Optional" => {
                Self::of_hint(&generic.slice)
            }
            (Expr::BinOp(union), _) if union.right.is_none_literal_expr() => {
                Self::of_hint(&union.left)
            }
            (_, "str") => Some(Self::Text),
            (_, "bool") => Some(Self::Bool),
            (_, "float") => Some(Self::Double),
            (_, "int") => Some(Self::Int(31)),
            (_, "date") => Some(Self::Date),
            _ => None,
        }
    }

    pub(super) fn described(self) -> &'static str {
        match self {
            Self::Unknown | Self::None => "null",
            Self::Bool => "a boolean",
            Self::Text => "a string",
            Self::Texts => "a list of strings",
            Self::Date => "a date",
            Self::Int(..32) => "a 32-bit integer",
            Self::Int(_) => "a 64-bit integer",
            Self::Double => "a double",
            Self::Real => "an integer or a float",
            Self::Number => "a number",
        }
    }

    pub(super) fn is_numeric(self) -> bool {
        matches!(self, Self::Int(_) | Self::Double | Self::Real | Self::Number)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Input(usize),
    Text(String),
    Int(i64),
    /// A float, a boolean or `None`, as Python source.
    Literal(String),
    /// The characters that `str.strip` removes.
    Whitespace,
    Function(Func),
    /// The first part is the receiver.
    Method(Method),
    Binary(&'static str),
    Not,
    /// Conditions and values in turn, then the fallback.
    When,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub op: Op,
    pub parts: Vec<Term>,
    pub kind: Kind,
    /// It can be null on a row where the Python does not raise.
    pub is_nullable: bool,
}

impl Term {
    pub(super) fn new(op: Op, parts: impl Into<Vec<Term>>, kind: Kind) -> Self {
        Self { op, parts: parts.into(), kind, is_nullable: kind == Kind::None }
    }

    /// A constant that a literal can stand for.
    pub(super) fn of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::None => Self::none(),
            Value::Bool(value) => Self::boolean(*value),
            Value::Int(number) => Self::int(i32::try_from(*number).ok()?.into()),
            Value::Float(bits) => {
                let number = serde_json::Number::from_f64(f64::from_bits(*bits))?;
                Self::new(Op::Literal(number.to_string()), [], Kind::Double)
            }
            Value::Text(text) => Self::text(text.literal()?),
            _ => return None,
        })
    }

    pub(super) fn text(value: impl Into<String>) -> Self {
        Self::new(Op::Text(value.into()), [], Kind::Text)
    }

    pub(super) fn int(value: i64) -> Self {
        Self::new(Op::Int(value), [], Kind::Int(u64::BITS - value.unsigned_abs().leading_zeros()))
    }

    pub(super) fn boolean(value: bool) -> Self {
        Self::new(Op::Literal(if value { "True" } else { "False" }.into()), [], Kind::Bool)
    }

    pub(super) fn none() -> Self {
        Self::new(Op::Literal("None".into()), [], Kind::None)
    }

    pub(super) fn call(name: Func, parts: impl Into<Vec<Term>>, kind: Kind) -> Self {
        Self::new(Op::Function(name), parts, kind)
    }

    /// A boolean method of the Column.
    pub(super) fn is(self, method: Method, arguments: impl IntoIterator<Item = Term>) -> Self {
        Self::new(
            Op::Method(method),
            [self].into_iter().chain(arguments).collect::<Vec<_>>(),
            Kind::Bool,
        )
    }

    pub(super) fn binary(self, operator: &'static str, right: Term, kind: Kind) -> Self {
        let is_nullable = self.is_nullable || right.is_nullable;
        Self { is_nullable, ..Self::new(Op::Binary(operator), [self, right], kind) }
    }

    pub(super) fn cast(self, ddl: &str, kind: Kind) -> Self {
        Self {
            is_nullable: self.is_nullable,
            ..Self::new(Op::Method(column::CAST), [self, Self::text(ddl)], kind)
        }
    }

    pub(super) fn or_else(self, fallback: Term) -> Self {
        let kind = self.kind;
        if self.is_nullable { Self::call(func::COALESCE, [self, fallback], kind) } else { self }
    }

    /// The opposite of a condition in which null counts as false.
    pub(super) fn negated(mut self) -> Self {
        match self.op {
            Op::Method(column::IS_NULL) => self.op = Op::Method(column::IS_NOT_NULL),
            Op::Method(column::IS_NOT_NULL) => self.op = Op::Method(column::IS_NULL),
            Op::Binary("==") if !self.is_nullable => self.op = Op::Binary("!="),
            Op::Binary("!=") if !self.is_nullable => self.op = Op::Binary("=="),
            Op::Not => return self.parts.remove(0),
            _ => return Self::new(Op::Not, [self.or_else(Self::boolean(false))], Kind::Bool),
        }
        self
    }

    /// `then if test else other`, simplified. The two have one kind, or one is `None`.
    pub(super) fn choice(test: Term, then: Term, other: Term, kind: Kind) -> Self {
        if then == Self::boolean(true) && other == Self::boolean(false) {
            return test.or_else(Self::boolean(false));
        }
        let is_nullable = then.is_nullable || other.is_nullable;
        // A guard that only returns `None` for `None` is what Spark does anyway.
        for (guard, rest, method) in
            [(&then, &other, column::IS_NULL), (&other, &then, column::IS_NOT_NULL)]
        {
            if guard.kind == Kind::None && test.only_guards(method, rest) {
                return Self { is_nullable, ..rest.clone() };
            }
        }
        let rest = if other.op == Op::When { other.parts } else { vec![other] };
        Self { is_nullable, ..Self::new(Op::When, [vec![test, then], rest].concat(), kind) }
    }

    fn only_guards(&self, method: Method, rest: &Term) -> bool {
        match self.op {
            Op::Binary(operator) => {
                operator == (if method == column::IS_NULL { "|" } else { "&" })
                    && self.parts.iter().all(|it| it.only_guards(method, rest))
            }
            Op::Method(name) => {
                name == method
                    && matches!(self.parts[0].op, Op::Input(input) if rest.is_null_with(input))
            }
            _ => false,
        }
    }

    /// Whether the expression is null whenever that input is.
    fn is_null_with(&self, input: usize) -> bool {
        match self.op {
            Op::Input(it) => it == input,
            Op::Function(
                func::COALESCE | func::SIZE | func::ISNAN | func::GREATEST | func::LEAST,
            )
            | Op::Method(column::IS_NULL | column::IS_NOT_NULL | column::EQ_NULL_SAFE) => false,
            Op::Binary("&" | "|") | Op::When => false,
            _ => self.parts.iter().any(|it| it.is_null_with(input)),
        }
    }

    pub(super) fn is_literal(&self) -> bool {
        matches!(self.op, Op::Text(_) | Op::Int(_) | Op::Literal(_) | Op::Whitespace)
    }

    pub(super) fn as_text(&self) -> Option<&str> {
        if let Op::Text(text) = &self.op { Some(text) } else { None }
    }

    pub(super) fn as_int(&self) -> Option<i64> {
        if let Op::Int(value) = self.op { Some(value) } else { None }
    }

    pub fn is_operation(&self) -> bool {
        matches!(self.op, Op::Binary(_) | Op::Not)
    }

    pub fn size(&self) -> usize {
        1 + self.parts.iter().map(Self::size).sum::<usize>()
    }

    pub fn uses(&self, input: usize) -> usize {
        usize::from(self.op == Op::Input(input))
            + self.parts.iter().map(|it| it.uses(input)).sum::<usize>()
    }
}
