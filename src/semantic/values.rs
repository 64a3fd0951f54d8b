//! What an expression evaluates to, as far as the source shows.

use std::cell::Cell;

use ruff_python_ast::{self as ast, Expr, FStringPart, InterpolatedStringElement, Operator};
use ruff_text_size::{Ranged, TextRange};

use super::{Model, Text};
use crate::spark::Ty;
use crate::syntax::{MethodCall, id, string};

/// A loop over more items than this is treated as one over an unknown list.
const MAX_ITEMS: i64 = 1000;
/// Variables are followed this deep, since each may double the work.
const MAX_DEPTH: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text(Text),
    Int(i64),
    /// A list or tuple.
    Items(Vec<Value>),
    Mapping(Vec<(Value, Value)>),
    /// Something else that is no Column, by its source: a float, `None`, a data type.
    Plain(String),
    /// Anything, by its source.
    Unknown(String),
}

impl Value {
    /// As a formatted string shows it.
    pub fn text(&self) -> Option<Text> {
        match self {
            Value::Text(text) => Some(text.clone()),
            Value::Int(number) => Some(number.to_string().as_str().into()),
            Value::Unknown(source) => Some(Text::hole(source)),
            _ => None,
        }
    }

    /// What iterating over it gives.
    pub fn into_items(self) -> Option<Vec<Value>> {
        match self {
            Value::Items(items) => Some(items),
            Value::Mapping(pairs) => Some(pairs.into_iter().map(|(key, _)| key).collect()),
            _ => None,
        }
    }
}

/// The values of loop variables in one iteration.
#[derive(Clone, Default)]
pub struct Env<'a> {
    /// The loop. Outside it, the same names are other variables.
    range: TextRange,
    values: Vec<(&'a str, Value)>,
    /// Unknown values whose use shows them to be strings.
    strings: Vec<String>,
    /// How many variables were followed to get here.
    depth: Cell<usize>,
}

impl<'a> Env<'a> {
    pub fn within(range: TextRange) -> Self {
        Self { range, ..Self::default() }
    }

    pub fn set(&mut self, name: &'a str, value: Value) {
        self.values.push((name, value));
    }

    pub fn note_string(&mut self, value: Value) {
        if let Value::Unknown(source) = value {
            self.strings.push(source);
        }
    }

    /// Assigns `value` to a name or a tuple of names.
    pub fn assign(&mut self, target: &'a Expr, value: Value) {
        match (target, value) {
            (Expr::Name(name), value) => self.set(&name.id, value),
            (Expr::Tuple(names), Value::Items(values)) if names.len() == values.len() => {
                names.iter().zip(values).for_each(|(name, value)| self.assign(name, value));
            }
            (
                Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }),
                value,
            ) => {
                for (at, name) in elts.iter().enumerate() {
                    self.assign(
                        ast::helpers::map_starred(name),
                        Value::Unknown(format!("{value:?}[{at}]")),
                    );
                }
            }
            _ => {}
        }
    }

    fn get(&self, name: &ast::ExprName) -> Option<&Value> {
        let (_, value) = self.values.iter().rfind(|(it, _)| *it == name.id.as_str())?;
        self.range.contains_range(name.range).then_some(value)
    }
}

impl<'a> Model<'a> {
    pub fn evaluate(&self, expr: &'a Expr, env: &Env) -> Value {
        let value = self.known_value(expr, env).unwrap_or_else(|| {
            // The same source means another value in another iteration, so that must show.
            let names =
                self.exprs_in(expr).filter(|it| it.is_name_expr() && !env.values.is_empty());
            let in_loop =
                names.filter(|it| env.range.contains_range(it.range()) && id(*it) != id(expr));
            let context: String =
                in_loop.map(|it| format!(" @{:?}", self.known_value(it, env))).collect();
            Value::Unknown(format!("{}{context}", self.source(expr)))
        });
        match value {
            Value::Unknown(source) if env.strings.contains(&source) => {
                Value::Text(Text::hole(&source))
            }
            value => value,
        }
    }

    /// The value of a string expression that is fully known.
    pub fn string_value(&self, expr: &'a Expr) -> Option<String> {
        if expr.is_string_literal_expr() || self.ty(expr).is_spark() {
            return string(expr).map(String::from);
        }
        if let Value::Text(text) = self.known_value(expr, &Env::default())? {
            text.literal()
        } else {
            None
        }
    }

    fn known_value(&self, expr: &'a Expr, env: &Env) -> Option<Value> {
        let value = |expr| self.evaluate(expr, env);
        let plain = || Value::Plain(self.source(expr).to_string());
        Some(match expr {
            Expr::StringLiteral(it) => Value::Text(it.value.to_str().into()),
            Expr::NumberLiteral(it) => {
                it.value.as_int().and_then(ast::Int::as_i64).map_or_else(plain, Value::Int)
            }
            Expr::NoneLiteral(_) | Expr::BooleanLiteral(_) | Expr::BytesLiteral(_) => plain(),
            Expr::Name(name) => match env.get(name) {
                Some(value) => value.clone(),
                None => {
                    let value = self.constant(expr).filter(|_| env.depth.get() < MAX_DEPTH)?;
                    let is_watched = self.ty(value) == Ty::Collection;
                    let is_temporary = env.range.contains_range(value.range());
                    env.depth.update(|it| it + 1);
                    let value = if is_temporary {
                        Some(self.evaluate(value, env))
                    } else {
                        self.known_value(value, env)
                    };
                    env.depth.update(|it| it - 1);
                    // Only what is typed as a collection was checked for reaching other code.
                    value.filter(|it| {
                        is_watched || !matches!(it, Value::Items(_) | Value::Mapping(_))
                    })?
                }
            },
            Expr::FString(it) => Value::Text(self.formatted(it, env)),
            Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. }) => {
                if elts.iter().any(Expr::is_starred_expr) {
                    return None;
                }
                Value::Items(elts.iter().map(value).collect())
            }
            Expr::Dict(dict) => {
                let pairs = dict.iter().map(|it| Some((value(it.key.as_ref()?), value(&it.value))));
                Value::Mapping(pairs.collect::<Option<_>>()?)
            }
            Expr::UnaryOp(it) if it.op.is_u_sub() => match value(&it.operand) {
                Value::Int(number) => Value::Int(-number),
                operand => matches!(operand, Value::Plain(_)).then(plain)?,
            },
            Expr::BinOp(it) => match (value(&it.left), it.op, value(&it.right)) {
                (Value::Int(a), Operator::Add, Value::Int(b)) => Value::Int(a.checked_add(b)?),
                (Value::Int(a), Operator::Sub, Value::Int(b)) => Value::Int(a.checked_sub(b)?),
                (Value::Int(a), Operator::Mult, Value::Int(b)) => Value::Int(a.checked_mul(b)?),
                (Value::Items(a), Operator::Add, Value::Items(b)) => Value::Items([a, b].concat()),
                (a @ Value::Text(_), Operator::Add, b) | (a, Operator::Add, b @ Value::Text(_))
                    if self.ty(expr) != Ty::Column =>
                {
                    Value::Text([a.text()?, b.text()?].into_iter().collect())
                }
                _ => return None,
            },
            Expr::Subscript(it) => match (value(&it.value), value(&it.slice)) {
                (Value::Items(items), Value::Int(at)) => {
                    items.get(usize::try_from(at).ok()?)?.clone()
                }
                (Value::Mapping(pairs), key @ (Value::Text(_) | Value::Int(_))) => {
                    pairs.into_iter().rfind(|pair| pair.0 == key)?.1
                }
                _ => return None,
            },
            Expr::Call(call) if self.ty(&call.func) == Ty::Types => plain(),
            Expr::Call(call) if call.arguments.keywords.is_empty() => {
                let arguments: Vec<_> = call.arguments.args.iter().map(value).collect();
                match MethodCall::of(expr) {
                    Some(call) => method(value(call.receiver), call.name, &arguments)?,
                    None => {
                        let name = self.source(&*call.func);
                        self.is_builtin(&call.func, name).then(|| builtin(name, arguments))??
                    }
                }
            }
            _ => return None,
        })
    }

    fn formatted(&self, string: &'a ast::ExprFString, env: &Env) -> Text {
        let mut pieces = Vec::new();
        for part in &string.value {
            let elements = match part {
                FStringPart::FString(it) => &it.elements,
                FStringPart::Literal(it) => {
                    pieces.push(Text::from(it.as_str()));
                    continue;
                }
            };
            for element in elements {
                let text = match element {
                    InterpolatedStringElement::Literal(it) => Some(Text::from(&*it.value)),
                    InterpolatedStringElement::Interpolation(it) => {
                        let is_bare = it.format_spec.is_none() && it.debug_text.is_none();
                        let value = self.evaluate(&it.expression, env);
                        let plain =
                            value.text().filter(|_| is_bare && it.conversion.to_char().is_none());
                        plain.or_else(|| {
                            Some(Text::hole(&format!("{} @{value:?}", self.source(it))))
                        })
                    }
                };
                pieces.extend(text);
            }
        }
        pieces.into_iter().collect()
    }
}

fn builtin(name: &str, arguments: Vec<Value>) -> Option<Value> {
    use Value::{Int, Items};
    let range = |start: i64, end: i64, step: i64| {
        let is_small = step > 0 && end.saturating_sub(start) / step <= MAX_ITEMS;
        is_small.then(|| Items((start..end).step_by(step as usize).map(Int).collect()))
    };
    let items = |value: &Value| value.clone().into_items();
    match (name, &arguments[..]) {
        ("range", &[Int(end)]) => range(0, end, 1),
        ("range", &[Int(start), Int(end)]) => range(start, end, 1),
        ("range", &[Int(start), Int(end), Int(step)]) => range(start, end, step),
        ("str", [value]) => value.text().map(Value::Text),
        ("len", [value]) => Some(Int(items(value)?.len() as i64)),
        ("list" | "tuple", [value]) => items(value).map(Items),
        ("enumerate", [value]) => {
            Some(Items((0..).zip(items(value)?).map(|(at, it)| Items(vec![Int(at), it])).collect()))
        }
        ("zip", [a, b]) => Some(Items(
            items(a)?.into_iter().zip(items(b)?).map(|(a, b)| Items(vec![a, b])).collect(),
        )),
        _ => None,
    }
}

fn method(receiver: Value, name: &str, arguments: &[Value]) -> Option<Value> {
    let literal = |value: &Value| if let Value::Text(text) = value { text.literal() } else { None };
    let text = |text: String| Some(Value::Text(text.as_str().into()));
    match (receiver, name, arguments) {
        (Value::Mapping(pairs), "items", []) => {
            Some(Value::Items(pairs.into_iter().map(|(k, v)| Value::Items(vec![k, v])).collect()))
        }
        (mapping @ Value::Mapping(_), "keys", []) => mapping.into_items().map(Value::Items),
        (it, "lower", []) => text(literal(&it)?.to_lowercase()),
        (it, "upper", []) => text(literal(&it)?.to_uppercase()),
        (it, "replace", [old, new]) => text(literal(&it)?.replace(&literal(old)?, &literal(new)?)),
        (it, "split", []) => {
            // Python and Rust disagree on whether some control characters are whitespace.
            let words = literal(&it).filter(|it| !it.contains(char::is_control))?;
            Some(Value::Items(words.split_whitespace().map(|it| Value::Text(it.into())).collect()))
        }
        (it, "format", _) => {
            let template = literal(&it)?;
            let parts: Vec<_> = template.split("{}").collect();
            if parts.len() != arguments.len() + 1 || parts.iter().any(|it| it.contains(['{', '}']))
            {
                return None;
            }
            let mut pieces = vec![Text::from(parts[0])];
            for (argument, part) in arguments.iter().zip(&parts[1..]) {
                pieces.extend([argument.text()?, Text::from(*part)]);
            }
            Some(Value::Text(pieces.into_iter().collect()))
        }
        _ => None,
    }
}
