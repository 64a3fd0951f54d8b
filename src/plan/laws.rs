//! What is known to hold of Column expressions, on every supported Spark.

use itertools::Itertools;
use ruff_python_ast::{Operator, UnaryOp};

use super::{Column, Op};
use crate::python::{Text, Value};
use crate::spark::{DataType, column, func};

impl Column {
    /// Whether this one operation gives a value for any row, and the same wherever it runs. With ANSI
    /// mode even a sum, or a comparison with a number, can raise.
    pub(super) fn is_harmless(&self) -> bool {
        use func::{
            CONCAT_WS, CURRENT_DATE, CURRENT_TIMESTAMP, LENGTH, LIT, LOWER, LTRIM, RTRIM, TRIM,
            UPPER,
        };
        let is_text = |part: &Column| matches!(part.literal(), Some(Value::Text(_)));
        if let Some((branches, fallback)) = self.branches() {
            // Values of two types would be cast to one.
            let values = branches.into_iter().map(|(_, value)| value).chain(fallback);
            let values: Vec<_> =
                values.filter(|value| value.literal() != Some(&Value::None)).collect();
            return values.len() < 2
                || values
                    .iter()
                    .map(|value| value.literal().map(std::mem::discriminant))
                    .all_equal_value()
                    .is_ok_and(|it| it.is_some());
        }
        match (&self.op, &self.args[..]) {
            (Op::Name(_) | Op::Bound(..) | Op::Literal(_) | Op::List, _) => true,
            // It is the text that is cast, which fails on every row or on none.
            (Op::Compare(_) | Op::Method(column::RLIKE | column::LIKE), [_, other]) => {
                is_text(other)
            }
            (
                Op::Binary(Operator::BitAnd | Operator::BitOr) | Op::Unary(UnaryOp::Invert),
                tests,
            ) => tests.iter().all(Column::is_test),
            (Op::Func(called), _) => [
                CONCAT_WS,
                CURRENT_DATE,
                CURRENT_TIMESTAMP,
                LENGTH,
                LIT,
                LOWER,
                LTRIM,
                RTRIM,
                TRIM,
                UPPER,
            ]
            .contains(called),
            (Op::Method(column::CAST), [value, target]) => {
                value.literal() == Some(&Value::None)
                    || target.literal() == Some(&Value::Type(DataType::String))
            }
            (Op::Method(method), _) => {
                matches!(*method, column::IS_NULL | column::IS_NOT_NULL | column::ALIAS)
            }
            _ => false,
        }
    }

    /// The same for the whole expression.
    pub fn never_raises(&self) -> bool {
        self.parts().all(Column::is_harmless)
    }

    /// Whether its value is certainly a boolean, so that using it as one casts nothing.
    fn is_test(&self) -> bool {
        use column::{IS_NOT_NULL, IS_NULL, LIKE, RLIKE};
        match &self.op {
            Op::Compare(_)
            | Op::Binary(Operator::BitAnd | Operator::BitOr)
            | Op::Unary(UnaryOp::Invert) => true,
            Op::Method(method) => matches!(*method, IS_NULL | IS_NOT_NULL | LIKE | RLIKE),
            _ => matches!(self.literal(), Some(Value::Bool(_))),
        }
    }

    /// Whether its value is certainly no struct, array or map.
    pub(super) fn is_flat(&self) -> bool {
        let is_simple = |own: DataType| {
            !matches!(
                own,
                DataType::Unknown | DataType::Struct(_) | DataType::Array(_) | DataType::Map(..)
            )
        };
        if let Some((branches, fallback)) = self.branches() {
            let mut values = branches.into_iter().map(|(_, value)| value).chain(fallback);
            return values.any(|value| value.literal() != Some(&Value::None) && value.is_flat());
        }
        match (&self.op, &self.args[..]) {
            (Op::Binary(_) | Op::Compare(_) | Op::Unary(_) | Op::Literal(_), _) => true,
            (
                Op::Func(
                    func::COALESCE
                    | func::ROUND
                    | func::ABS
                    | func::SUM
                    | func::AVG
                    | func::SUBSTRING
                    | func::LPAD
                    | func::RPAD,
                ),
                args,
            ) => self.func() != Some(func::COALESCE) || args.iter().any(Column::is_flat),
            (Op::Func(called), _) => is_simple(called.result()),
            (Op::Method(column::CAST), [_, target]) => {
                target.literal().is_some_and(|it| is_simple(it.data_type()))
            }
            (Op::Method(column::OVER), [value, _]) => value.is_flat(),
            (Op::Method(method), _) => !matches!(
                *method,
                column::GET_ITEM
                    | column::GET_FIELD
                    | column::WITH_FIELD
                    | column::DROP_FIELDS
                    | column::ALIAS
                    | column::TRY_CAST
                    | column::TRANSFORM
            ),
            (Op::Udf(_, declared), _) => is_simple(declared.clone()),
            _ => false,
        }
    }

    /// Whether writing it to the column `name` a second time changes neither values nor type.
    pub fn settles(&self, name: &Text) -> bool {
        let is_own = |part: &Column| part.reference() == Some(name);
        let is_constant = |part: &Column| part.parts().all(|inner| inner.reference().is_none());
        let is_null = |part: &Column| part.literal() == Some(&Value::None);
        if let Some((branches, fallback)) = self.branches() {
            let [(test, value)] = branches[..] else { return false };
            let fills_nulls = test.method() == Some(column::IS_NULL) && is_own(&test.args[0]);
            let is_row_wise = test.parts().all(|part| part.method() != Some(column::OVER));
            let replaces = fallback.is_some_and(is_own)
                && (is_null(value) || fills_nulls && is_constant(value));
            return is_row_wise && (replaces || is_own(value) && fallback.is_none_or(is_null));
        }
        let Some((operand, rest)) = self.args.split_first() else { return false };
        let Some(called) = self.func() else {
            return self.method() == Some(column::CAST) && is_own(operand);
        };
        match (called, rest) {
            (func::TRIM | func::LTRIM | func::RTRIM | func::LOWER | func::UPPER, []) => {
                let commutes = matches!(
                    (called, operand.func()),
                    (func::LOWER | func::UPPER, Some(func::TRIM))
                        | (func::TRIM, Some(func::LOWER | func::UPPER))
                );
                is_own(operand) || commutes && matches!(&operand.args[..], [inner] if is_own(inner))
            }
            (func::ABS | func::TO_DATE | func::TO_TIMESTAMP | func::LPAD | func::RPAD, _)
            | (func::COALESCE, [_]) => is_own(operand) && rest.iter().all(is_constant),
            // Deleting single characters cannot make a new match.
            (func::REGEXP_REPLACE, [pattern, replacement]) => {
                let [pattern, replacement] =
                    [pattern, replacement].map(|part| part.literal().and_then(Value::as_str));
                let class = pattern.and_then(|text| {
                    text.trim_end_matches('+').strip_prefix('[')?.strip_suffix(']')
                });
                is_own(operand)
                    && replacement == Some("")
                    && class.is_some_and(|members| !members.contains(['[', ']']))
            }
            _ => false,
        }
    }
}
