//! Spark's data types.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::ColumnName;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum DataType {
    /// Not in view, or a type that no rule has to tell from others.
    #[default]
    Unknown,
    Null,
    Boolean,
    Byte,
    Short,
    Int,
    Long,
    Float,
    Double,
    /// Precision and scale.
    Decimal(u8, u8),
    String,
    Binary,
    Date,
    Timestamp,
    TimestampNtz,
    Array(Arc<DataType>),
    Map(Arc<DataType>, Arc<DataType>),
    Struct(Arc<[Field]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: ColumnName,
    pub data_type: DataType,
    pub is_nullable: bool,
}

/// The types without parameters: their name in DDL, then its synonyms and the stem of their class.
const SIMPLE: &[(DataType, &[&str])] = &[
    (DataType::String, &["string"]),
    (DataType::Int, &["int", "integer"]),
    (DataType::Long, &["bigint", "long"]),
    (DataType::Double, &["double"]),
    (DataType::Boolean, &["boolean"]),
    (DataType::Date, &["date"]),
    (DataType::Timestamp, &["timestamp", "timestamp_ltz"]),
    (DataType::TimestampNtz, &["timestamp_ntz", "timestampntz"]),
    (DataType::Float, &["float", "real"]),
    (DataType::Short, &["smallint", "short"]),
    (DataType::Byte, &["tinyint", "byte"]),
    (DataType::Binary, &["binary"]),
    (DataType::Null, &["void", "null"]),
    (DataType::Decimal(10, 0), &["decimal", "dec", "numeric"]),
];

impl DataType {
    /// A type in DDL, such as `array<int>`, or a struct as a list of fields, such as `id int, n long`.
    pub fn parse(ddl: &str) -> Self {
        Self::simple(ddl).or_else(|| super::sql::data_type(ddl)).unwrap_or_default()
    }

    /// A type without parameters, by any of its names.
    pub fn simple(name: &str) -> Option<Self> {
        let is_it = |spelling: &&str| spelling.eq_ignore_ascii_case(name);
        let (simple, _) = SIMPLE.iter().find(|(_, spellings)| spellings.iter().any(is_it))?;
        Some(simple.clone())
    }

    pub fn array(item: DataType) -> Self {
        Self::Array(item.into())
    }

    /// Itself, if no part of it is unknown.
    pub fn known(self) -> Option<Self> {
        self.is_known().then_some(self)
    }

    pub fn is_known(&self) -> bool {
        match self {
            Self::Unknown => false,
            Self::Array(item) => item.is_known(),
            Self::Map(key, value) => key.is_known() && value.is_known(),
            Self::Struct(fields) => fields.iter().all(|field| field.data_type.is_known()),
            _ => true,
        }
    }

    pub fn is_integral(&self) -> bool {
        matches!(self, Self::Byte | Self::Short | Self::Int | Self::Long)
    }

    pub fn is_numeric(&self) -> bool {
        self.is_integral() || matches!(self, Self::Float | Self::Double | Self::Decimal(..))
    }

    pub fn fields(&self) -> Option<&[Field]> {
        if let Self::Struct(fields) = self { Some(fields) } else { None }
    }

    /// The type of `.name` on a value of this type.
    pub fn part(&self, name: &ColumnName) -> Self {
        match self {
            Self::Struct(fields) => {
                let named = fields.iter().filter(|field| field.name == *name).exactly_one();
                named.map_or(Self::Unknown, |field| field.data_type.clone())
            }
            Self::Array(item) if item.fields().is_some() => Self::array(item.part(name)),
            Self::Map(_, value) => Self::clone(value),
            _ => Self::Unknown,
        }
    }

    /// The type in which Spark combines two values, where every version and mode agrees on it.
    pub fn widest(self, other: Self) -> Self {
        const BY_WIDTH: [DataType; 5] =
            [DataType::Byte, DataType::Short, DataType::Int, DataType::Long, DataType::Double];
        let width = |ty: &Self| BY_WIDTH.iter().position(|other| other == ty);
        match (self, other) {
            (Self::Null, only) | (only, Self::Null) => only,
            (a, b) if a == b => a,
            (Self::Float, Self::Double) | (Self::Double, Self::Float) => Self::Double,
            (a, b) => match (width(&a), width(&b)) {
                (Some(a), Some(b)) => BY_WIDTH[a.max(b)].clone(),
                _ => Self::Unknown,
            },
        }
    }
}

/// As Spark's `simpleString`, with `?` for what is unknown.
impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Decimal(precision, scale) => write!(f, "decimal({precision},{scale})"),
            Self::Array(item) => write!(f, "array<{item}>"),
            Self::Map(key, value) => write!(f, "map<{key},{value}>"),
            Self::Struct(fields) => {
                let fields =
                    fields.iter().map(|field| format!("{}:{}", field.name, field.data_type));
                write!(f, "struct<{}>", fields.format(","))
            }
            _ => {
                let simple = SIMPLE.iter().find(|(simple, _)| simple == self);
                f.write_str(simple.map_or("?", |(_, spellings)| spellings[0]))
            }
        }
    }
}
