//! What is known to hold of Column expressions, on every supported Spark.

use super::Column;
use crate::python::{Text, Value};
use crate::spark::{column, func};

impl Column {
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
