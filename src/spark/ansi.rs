//! What ANSI mode, which Spark 4 turns on, refuses to convert.

use super::DataType;

/// A number in text with a fraction. Spark 3.5 read its first group, a zero and its second group.
pub const FRACTION: &str = r"^([\x00-\x20\x7f]*[+-]?)(\d*)\.\d*[\x00-\x20\x7f]*\z";

impl DataType {
    pub fn is_temporal(&self) -> bool {
        matches!(self, Self::Date | Self::Timestamp | Self::TimestampNtz)
    }

    /// Whether a cast to it can raise on some value of `source`, which may be unknown.
    pub fn may_refuse(&self, source: &Self) -> bool {
        let digits = |own: &Self| match *own {
            Self::Boolean => Some(1),
            Self::Byte => Some(3),
            Self::Short => Some(5),
            Self::Int => Some(10),
            Self::Long => Some(19),
            Self::Decimal(precision, scale) => Some(precision.saturating_sub(scale) + 1),
            _ => None,
        };
        match (source, self) {
            (Self::Null, _) | (_, Self::String | Self::Binary | Self::Null) => false,
            _ if source == self && self.is_known() => false,
            (Self::Array(from), Self::Array(to)) => to.may_refuse(from),
            (_, Self::Array(to) | Self::Map(_, to)) => to.may_refuse(&Self::Unknown),
            (_, Self::Struct(fields)) => {
                fields.iter().any(|it| it.data_type.may_refuse(&Self::Unknown))
            }
            (Self::String | Self::Unknown, _) => true,
            (Self::Timestamp, Self::Long | Self::Double) => false,
            _ if source.is_temporal() => !self.is_temporal(),
            (_, Self::Float | Self::Double | Self::Boolean) => false,
            (_, Self::Timestamp) => !source.is_integral(),
            (_, Self::Decimal(..)) => digits(source).is_none_or(|own| Some(own) >= digits(self)),
            _ => digits(source)
                .zip(digits(self))
                .is_none_or(|(own, room)| own > room || own == room && !source.is_integral()),
        }
    }

    /// Whether it is an integer type, or holds one.
    pub fn has_integers(&self) -> bool {
        match self {
            Self::Array(item) => item.has_integers(),
            Self::Map(key, value) => key.has_integers() || value.has_integers(),
            Self::Struct(fields) => fields.iter().any(|it| it.data_type.has_integers()),
            _ => self.is_integral(),
        }
    }

    /// Whether `text` is plainly a value of it.
    pub fn reads(&self, text: &str) -> bool {
        let part = |at, range: std::ops::RangeInclusive<u32>| {
            text.get(at..at + 2)
                .and_then(|it| it.parse().ok())
                .is_some_and(|it| range.contains(&it))
        };
        let has_form = |form: &str| {
            text.bytes().zip(form.bytes()).all(|(own, wanted)| {
                own == wanted || wanted == b'0' && own.is_ascii_digit() || own == b'T'
            })
        };
        match self {
            Self::Boolean => ["true", "false", "y", "n", "1", "0"].contains(&&*text.to_lowercase()),
            Self::Long => text.parse::<i64>().is_ok(),
            _ if self.is_integral() => text.parse::<i32>().is_ok(),
            _ if self.is_numeric() => text.parse::<f64>().is_ok(),
            _ if self.is_temporal() => {
                let days = match text.get(5..7) {
                    Some("02") => 28,
                    Some("04" | "06" | "09" | "11") => 30,
                    _ => 31,
                };
                has_form("0000-00-00 00:00:00") && part(5, 1..=12) && part(8, 1..=days)
            }
            _ => false,
        }
    }
}
