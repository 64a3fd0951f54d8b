//! The types of Column expressions, where every supported Spark agrees on them.

use ruff_python_ast::{Expr, Operator, UnaryOp};

use super::step::Side;
use super::{Column, Op, Plan, Schema};
use crate::python::Value;
use crate::spark::{DataType, Field, Func, Method, Work, column, func};

impl<'a> Plan<'a> {
    /// The type of a Column or a literal, in the frame whose step takes it.
    pub fn data_type(&self, expr: &'a Expr) -> Option<DataType> {
        self.type_at(&self.column(expr), expr)
    }

    /// The type that `column` has where `place` is used.
    pub fn type_at(&self, column: &Column, place: &'a Expr) -> Option<DataType> {
        // A join's condition sees both sides.
        let step = self.consumer(place).filter(|step| step.member.work != Work::Join);
        self.type_in(column, step.map(|step| step.receiver))
    }

    /// The type that `column` has by itself, or else in `frame`.
    pub fn type_in(&self, column: &Column, frame: Option<&'a Expr>) -> Option<DataType> {
        let alone = self.type_of(column, &Schema::default()).known();
        alone.or_else(|| self.type_of(column, &self.schema(frame?)).known())
    }

    pub(super) fn type_of(&self, expr: &Column, input: &Schema) -> DataType {
        let operand =
            |at: usize| expr.args.get(at).map(|arg| self.type_of(arg, input)).unwrap_or_default();
        if let Some((branches, fallback)) = expr.branches() {
            return self
                .widest_of(branches.into_iter().map(|(_, value)| value).chain(fallback), input);
        }
        match &expr.op {
            Op::Name(path) => input.type_of(path),
            Op::Bound(path, frame) => frame
                .node
                .map(|node| self.side(&Side::Frame(node)).type_of(path))
                .unwrap_or_default(),
            Op::Literal(value) => literal_type(value),
            Op::Udf(_, declared) => declared.clone(),
            Op::Compare(_)
            | Op::Binary(Operator::BitAnd | Operator::BitOr)
            | Op::Unary(UnaryOp::Invert) => DataType::Boolean,
            Op::Unary(_) => Some(operand(0)).filter(DataType::is_numeric).unwrap_or_default(),
            Op::Binary(operator) => arithmetic(operand(0), *operator, operand(1)),
            Op::Method(method) => self.method_type(*method, expr, input),
            Op::Func(called) => called
                .result()
                .known()
                .unwrap_or_else(|| self.function_type(*called, &expr.args, input)),
            _ => DataType::Unknown,
        }
    }

    fn widest_of<'c>(
        &self,
        values: impl IntoIterator<Item = &'c Column>,
        input: &Schema,
    ) -> DataType {
        values
            .into_iter()
            .map(|value| self.type_of(value, input))
            .reduce(DataType::widest)
            .unwrap_or_default()
    }

    fn method_type(&self, method: Method, call: &Column, input: &Schema) -> DataType {
        use column::*;
        let receiver = || self.type_of(&call.args[0], input);
        let given = call.args.get(1).and_then(Column::literal);
        match method {
            CAST | TRY_CAST => given.map(Value::data_type).unwrap_or_default(),
            ALIAS | OVER => receiver(),
            IS_NULL | IS_NOT_NULL | EQ_NULL_SAFE | ISIN | BETWEEN | LIKE | ILIKE | RLIKE
            | CONTAINS | STARTSWITH | ENDSWITH => DataType::Boolean,
            SUBSTR => only(receiver(), DataType::String),
            GET_ITEM | GET_FIELD => match (receiver(), given) {
                (DataType::Array(item), Some(Value::Int(_))) => DataType::clone(&item),
                (whole, Some(key)) if let Some(name) = key.as_str() => whole.part(&name.into()),
                _ => DataType::Unknown,
            },
            _ => DataType::Unknown,
        }
    }

    /// For the functions whose result follows from their arguments.
    fn function_type(&self, called: Func, args: &[Column], input: &Schema) -> DataType {
        use func::*;
        let first = || args.first().map(|arg| self.type_of(arg, input)).unwrap_or_default();
        let is_plain_number =
            |own: &DataType| own.is_numeric() && !matches!(own, DataType::Decimal(..));
        match called {
            MIN | MAX | FIRST | LAST | MIN_BY | MAX_BY | LAG | LEAD | LIT => first(),
            COALESCE | GREATEST | LEAST => self.widest_of(args, input),
            ABS | ROUND => Some(first()).filter(is_plain_number).unwrap_or_default(),
            SUBSTRING | LPAD | RPAD | REVERSE => only(first(), DataType::String),
            CONCAT => only(self.widest_of(args, input), DataType::String),
            SUM if first().is_integral() => DataType::Long,
            SUM | AVG if is_plain_number(&first()) => DataType::Double,
            COLLECT_LIST | COLLECT_SET => DataType::array(first()),
            ARRAY => DataType::array(self.widest_of(args, input)),
            EXPLODE | EXPLODE_OUTER | GET | ELEMENT_AT | TRY_ELEMENT_AT => match first() {
                DataType::Array(item) => DataType::clone(&item),
                _ => DataType::Unknown,
            },
            STRUCT => {
                let field = |arg: &Column| {
                    let name =
                        arg.name().filter(|_| arg.method() != Some(column::CAST))?.column_name()?;
                    Some(Field { name, data_type: self.type_of(arg, input), is_nullable: true })
                };
                args.iter()
                    .map(field)
                    .collect::<Option<_>>()
                    .map(DataType::Struct)
                    .unwrap_or_default()
            }
            _ => DataType::Unknown,
        }
    }
}

fn only(actual: DataType, wanted: DataType) -> DataType {
    if actual == wanted { actual } else { DataType::Unknown }
}

pub(super) fn literal_type(value: &Value) -> DataType {
    match value {
        Value::None => DataType::Null,
        Value::Bool(_) => DataType::Boolean,
        Value::Int(number) if i32::try_from(*number).is_ok() => DataType::Int,
        Value::Int(_) => DataType::Long,
        Value::Float(_) => DataType::Double,
        Value::Text(_) => DataType::String,
        _ => DataType::Unknown,
    }
}

fn arithmetic(left: DataType, operator: Operator, right: DataType) -> DataType {
    let has_double = left == DataType::Double || right == DataType::Double;
    let has_decimal = [&left, &right].iter().any(|own| matches!(own, DataType::Decimal(..)));
    match operator {
        Operator::Pow => DataType::Double,
        _ if !left.is_numeric() || !right.is_numeric() => DataType::Unknown,
        _ if has_double => DataType::Double,
        _ if has_decimal => DataType::Unknown,
        Operator::Div => DataType::Double,
        Operator::Add | Operator::Sub | Operator::Mult | Operator::Mod => left.widest(right),
        _ => DataType::Unknown,
    }
}
