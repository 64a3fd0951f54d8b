//! Values, as far as the source shows them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Text;
use crate::spark::{DataType, Field};
use crate::syntax::NodeId;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    None,
    Bool(bool),
    Int(i64),
    /// Its bits.
    Float(u64),
    Text(Text),
    Tuple(Vec<Value>),
    List(Vec<Value>),
    Mapping(Vec<(Value, Value)>),
    /// An instance of a class of `pyspark.sql.types`.
    Type(DataType),
    Field(Field),
    Object(Arc<Object>),
    /// The Column that an expression of this file builds.
    Column(NodeId),
    Unknown(Arc<Unknown>),
}

/// A value that is not in view. Two that are equal are the same value when the program runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Unknown {
    /// What a loop is given on one of its turns, counted from 0.
    Item(usize),
    /// An argument of the function that is being summarised.
    Parameter(usize),
    /// A variable, as these bindings left it, on this turn if the loop assigns it.
    Variable {
        name: Arc<str>,
        bindings: Vec<usize>,
        turn: Option<usize>,
    },
    Subscript(Value, Value),
    Attribute(Value, Arc<str>),
    /// Any other expression: a hash of its tree, and the values of the names in it.
    Computed(u64, Vec<Value>),
}

/// A class, an instance or an enum's member, with those of its attributes that are constants.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Object {
    pub class: String,
    pub attributes: FxHashMap<String, Value>,
    pub is_enum: bool,
    /// What iterating over an enum gives, if all of its members are known.
    pub members: Option<Vec<Value>>,
    /// For a member of an enum of strings, which Spark takes for that string.
    pub as_string: Option<Text>,
    /// For a class whose instances, made without arguments, have just these attributes.
    pub is_constructible: bool,
}

impl std::hash::Hash for Object {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.class.hash(hasher);
    }
}

impl From<Unknown> for Value {
    fn from(unknown: Unknown) -> Self {
        Self::Unknown(unknown.into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl Value {
    /// The string that it must be, where the program uses it as one.
    pub fn text(&self) -> Option<Text> {
        match self {
            Value::Text(text) => Some(text.clone()),
            Value::Object(member) => member.as_string.clone(),
            Value::Unknown(unknown) => Some(Text::hole(Arc::clone(unknown))),
            _ => None,
        }
    }

    /// As a formatted string shows it.
    pub fn formatted(&self) -> Text {
        match self {
            Value::Text(text) => text.clone(),
            Value::Int(number) => number.to_string().as_str().into(),
            Value::Unknown(unknown) => Text::hole(Arc::clone(unknown)),
            other => Text::hole(Unknown::Computed(0, vec![other.clone()]).into()),
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::Text(text) => text.literal(),
            Value::Object(member) => member.as_string.as_ref()?.literal(),
            _ => None,
        }
    }

    /// The items of a list or tuple.
    pub fn sequence(&self) -> Option<&[Value]> {
        match self {
            Value::Tuple(items) | Value::List(items) => Some(items),
            _ => None,
        }
    }

    /// What iterating over it gives.
    pub fn into_items(self) -> Option<Vec<Value>> {
        match self {
            Value::Tuple(items) | Value::List(items) => Some(items),
            Value::Mapping(pairs) => Some(pairs.into_iter().map(|(key, _)| key).collect()),
            Value::Type(schema) => {
                Some(schema.fields()?.iter().cloned().map(Value::Field).collect())
            }
            Value::Object(class) => class.members.clone(),
            _ => None,
        }
    }

    /// The type that it stands for, as an object or as DDL.
    pub fn data_type(&self) -> DataType {
        match self {
            Value::Type(data_type) => data_type.clone(),
            _ => self.as_str().map_or(DataType::Unknown, DataType::parse),
        }
    }

    /// The values directly inside it.
    pub fn parts(&self) -> Vec<&Value> {
        match self {
            Value::Tuple(items) | Value::List(items) => items.iter().collect(),
            Value::Mapping(pairs) => pairs.iter().flat_map(|(key, value)| [key, value]).collect(),
            _ => Vec::new(),
        }
    }

    pub fn is_known(&self) -> bool {
        match self {
            Value::Unknown(_) | Value::Column(_) => false,
            Value::Text(text) => text.literal().is_some(),
            _ => self.parts().into_iter().all(Value::is_known),
        }
    }

    /// Whether code that has it could change it, or something in it.
    pub fn is_mutable(&self) -> bool {
        matches!(self, Value::List(_) | Value::Mapping(_) | Value::Type(DataType::Struct(_)))
            || self.parts().into_iter().any(Value::is_mutable)
    }

    /// Whether it may be another value on another turn of the loop.
    pub fn varies(&self) -> bool {
        match self {
            Value::Unknown(unknown) => unknown.varies(),
            Value::Text(text) => text.holes().any(|hole| hole.varies()),
            _ => self.parts().into_iter().any(Value::varies),
        }
    }

    pub fn subscript(self, key: Value) -> Value {
        let found = match (&self, &key) {
            (Value::Tuple(items) | Value::List(items), &Value::Int(at)) => {
                let from_start = if at < 0 { at + items.len() as i64 } else { at };
                usize::try_from(from_start).ok().and_then(|at| items.get(at)).cloned()
            }
            (Value::Mapping(pairs), _) if pairs.iter().all(|(own, _)| own.is_known()) => {
                pairs.iter().find(|(own, _)| *own == key).map(|(_, value)| value.clone())
            }
            (Value::Type(DataType::Struct(fields)), Value::Text(name)) => {
                let field = fields.iter().find(|field| Some(field.name.as_str()) == name.literal());
                field.cloned().map(Value::Field)
            }
            _ => None,
        };
        found.unwrap_or_else(|| Unknown::Subscript(self, key).into())
    }
}

impl Object {
    /// Whether its attributes can be assigned, as those of an enum and its members cannot.
    pub fn can_be_set(&self) -> bool {
        !self.is_enum && !self.class.is_empty()
    }
}

impl Unknown {
    pub fn varies(&self) -> bool {
        match self {
            Unknown::Item(_) => true,
            Unknown::Parameter(_) => false,
            Unknown::Variable { turn, .. } => turn.is_some(),
            Unknown::Subscript(whole, key) => whole.varies() || key.varies(),
            Unknown::Attribute(whole, _) => whole.varies(),
            Unknown::Computed(_, inputs) => inputs.iter().any(Value::varies),
        }
    }
}
