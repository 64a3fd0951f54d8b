//! Python's operators, builtins and methods, on values that are in view.

use itertools::Itertools;
use ruff_python_ast::{CmpOp, Operator, UnaryOp};

use super::Text;
use super::Value::{self, Bool, Float, Int, List, Mapping, Tuple};

/// A longer list is treated as unknown.
pub const MAX_ITEMS: usize = 1000;
/// So is a longer string that the program builds.
const MAX_LENGTH: usize = 100_000;

pub fn truth(value: &Value) -> Option<bool> {
    match value {
        Value::None => Some(false),
        Bool(value) => Some(*value),
        Int(number) => Some(*number != 0),
        Value::Text(text) => Some(!text.literal()?.is_empty()),
        _ => Some(!value.sequence()?.is_empty()),
    }
}

/// A dict: a repeated key keeps its first place and its last value.
pub fn mapping(pairs: Vec<(Value, Value)>) -> Value {
    if pairs.iter().map(|(key, _)| key).all_unique() {
        return Mapping(pairs);
    }
    let last: rustc_hash::FxHashMap<_, _> = pairs.iter().cloned().collect();
    let keys = pairs.iter().map(|(key, _)| key).unique();
    Mapping(keys.map(|key| (key.clone(), last[key].clone())).collect())
}

pub fn unary(op: UnaryOp, operand: Value) -> Option<Value> {
    match (op, operand) {
        (UnaryOp::USub, Int(number)) => number.checked_neg().map(Int),
        (UnaryOp::USub, Float(bits)) => Some(Float((-f64::from_bits(bits)).to_bits())),
        (UnaryOp::Not, operand) => Some(Bool(!truth(&operand)?)),
        _ => None,
    }
}

pub fn binary(left: Value, op: Operator, right: Value) -> Option<Value> {
    let joined =
        |a: Vec<Value>, b: Vec<Value>| (a.len() + b.len() <= MAX_ITEMS).then(|| [a, b].concat());
    match (left, op, right) {
        (Int(a), Operator::Add, Int(b)) => a.checked_add(b).map(Int),
        (Int(a), Operator::Sub, Int(b)) => a.checked_sub(b).map(Int),
        (Int(a), Operator::Mult, Int(b)) => a.checked_mul(b).map(Int),
        (List(a), Operator::Add, List(b)) => joined(a, b).map(List),
        (Tuple(a), Operator::Add, Tuple(b)) => joined(a, b).map(Tuple),
        (a @ Value::Text(_), Operator::Add, b) | (a, Operator::Add, b @ Value::Text(_)) => {
            text([a.text()?, b.text()?])
        }
        (template, Operator::Mod, Tuple(values)) => filled(template.as_str()?, "%s", &values),
        (template, Operator::Mod, value @ (Value::Text(_) | Int(_))) => {
            filled(template.as_str()?, "%s", &[value])
        }
        _ => None,
    }
}

/// Only strings are compared, since `1`, `1.0` and `True` are all equal in Python.
pub fn compare(left: &Value, op: CmpOp, right: Value) -> Option<bool> {
    let left = left.as_str()?;
    let is_in = |right: Value| match right.as_str() {
        Some(text) => Some(text.contains(left)),
        None => right
            .into_items()?
            .iter()
            .try_fold(false, |any, item| Some(any | (item.as_str()? == left))),
    };
    match op {
        CmpOp::Eq => Some(left == right.as_str()?),
        CmpOp::NotEq => Some(left != right.as_str()?),
        CmpOp::In => is_in(right),
        CmpOp::NotIn => is_in(right).map(|is_in| !is_in),
        _ => None,
    }
}

pub fn function(name: &str, arguments: Vec<Value>) -> Option<Value> {
    let range = |start: i64, end: i64, step: i64| {
        let is_small = step > 0 && end.saturating_sub(start) / step <= MAX_ITEMS as i64;
        is_small.then(|| Tuple((start..end).step_by(step as usize).map(Int).collect()))
    };
    let items = |value: &Value| value.clone().into_items();

    let paired = |a: Vec<Value>, b| {
        List(a.into_iter().zip::<Vec<_>>(b).map(|(a, b)| Tuple(vec![a, b])).collect())
    };
    match (name, &arguments[..]) {
        ("range", &[Int(end)]) => range(0, end, 1),
        ("range", &[Int(start), Int(end)]) => range(start, end, 1),
        ("range", &[Int(start), Int(end), Int(step)]) => range(start, end, step),
        ("str", [value]) => Some(Value::Text(value.formatted())),
        ("len", [value]) => Some(Int(items(value)?.len() as i64)),
        ("list", [value]) => items(value).map(List),
        ("tuple", [value]) => items(value).map(Tuple),
        ("sorted", [value]) => {
            let items = items(value)?;
            let names: Vec<_> =
                items.iter().map(|item| literal(item).map(String::from)).collect::<Option<_>>()?;
            Some(List(names.iter().sorted().map(|name| name.as_str().into()).collect()))
        }
        ("enumerate", [value]) => {
            let items = items(value)?;
            Some(paired((0..items.len() as i64).map(Int).collect(), items))
        }
        ("zip", [a, b]) => Some(paired(items(a)?, items(b)?)),
        _ => None,
    }
}

pub fn method(receiver: Value, name: &str, arguments: &[Value]) -> Option<Value> {
    match (receiver, name, arguments) {
        (Mapping(pairs), "items", []) => {
            Some(List(pairs.into_iter().map(|(key, value)| Tuple(vec![key, value])).collect()))
        }
        (mapping @ Mapping(_), "keys", []) => mapping.into_items().map(List),
        (Mapping(pairs), "values", []) => {
            Some(List(pairs.into_iter().map(|(_, value)| value).collect()))
        }
        (same @ (Mapping(_) | List(_)), "copy", []) => Some(same),
        (schema @ Value::Type(_), "fieldNames", []) => {
            super::type_objects::attribute(&schema, "names")
        }
        (receiver, ..) => string_method(receiver.as_str()?, name, arguments),
    }
}

fn string_method(own: &str, name: &str, arguments: &[Value]) -> Option<Value> {
    let new = |built: &str| (built.len() <= MAX_LENGTH).then(|| built.into());
    // Python and Rust disagree on whether some control characters are whitespace.
    let has_plain_spaces = !own.contains(|letter: char| letter.is_control() && letter != '\n');
    match (name, arguments) {
        ("lower", []) => new(&own.to_lowercase()),
        ("upper", []) => new(&own.to_uppercase()),
        ("strip", []) if has_plain_spaces => new(own.trim()),
        ("replace", [old, replacement]) => new(&own.replace(old.as_str()?, replacement.as_str()?)),
        ("startswith", [prefix]) => Some(Bool(own.starts_with(prefix.as_str()?))),
        ("endswith", [suffix]) => Some(Bool(own.ends_with(suffix.as_str()?))),
        ("split", []) if has_plain_spaces => {
            Some(List(own.split_whitespace().map(Value::from).collect()))
        }
        ("split", [separator]) => {
            Some(List(own.split(separator.as_str()?).map(Value::from).collect()))
        }
        ("join", [items]) => {
            let parts: Vec<_> =
                items.clone().into_items()?.iter().map(Value::text).collect::<Option<_>>()?;
            text(Itertools::intersperse(parts.into_iter(), own.into()))
        }
        ("format", _) => filled(own, "{}", arguments),
        _ => None,
    }
}

/// A plain string. An enum's member sorts like one but is formatted otherwise.
fn literal(value: &Value) -> Option<&str> {
    if let Value::Text(text) = value { text.literal() } else { None }
}

fn text(parts: impl IntoIterator<Item = Text>) -> Option<Value> {
    let whole: Text = parts.into_iter().collect();
    whole.literal().is_none_or(|literal| literal.len() <= MAX_LENGTH).then_some(Value::Text(whole))
}

/// `template` with a value for each `slot`, if it has no other kind of slot.
fn filled(template: &str, slot: &str, values: &[Value]) -> Option<Value> {
    let parts = template.split(slot).collect_vec();
    let is_special = |letter: char| !letter.is_alphabetic() && slot.contains(letter);
    if parts.len() != values.len() + 1 || parts.iter().any(|part| part.contains(is_special)) {
        return None;
    }
    text(parts.into_iter().map(Text::from).interleave(values.iter().map(Value::formatted)))
}
