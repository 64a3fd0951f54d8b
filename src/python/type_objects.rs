//! Schemas and types that are built from the classes of `pyspark.sql.types`.

use ruff_python_ast::{Expr, ExprCall};

use super::{Env, Semantics, Value};
use crate::spark::{DataType, Field, Kind};
use crate::syntax::{MethodCall, has_unpacking};

impl<'a> Semantics<'a> {
    /// The value of a call that makes a type or a field, or that adds a field to a struct.
    pub(super) fn type_object(
        &self,
        expr: &'a Expr,
        call: &'a ExprCall,
        env: &Env<'a>,
    ) -> Option<Value> {
        let argument = |name, position| {
            call.arguments
                .find_argument_value(name, position)
                .map(|given| self.evaluate(given, env))
        };
        let inner = |name, position| argument(name, position).map(|given| given.data_type());
        let field = |name: Option<Value>, data_type: Option<DataType>| {
            let is_nullable = argument("nullable", 2) != Some(Value::Bool(false));
            Some(Field { name: name?.as_str()?.into(), data_type: data_type?, is_nullable })
        };
        if has_unpacking(&call.arguments) {
            return None;
        }
        if let Some(add) =
            MethodCall::of(expr).filter(|add| add.name == "add" && add.receiver.is_call_expr())
        {
            let mut fields = self.evaluate(add.receiver, env).data_type().fields()?.to_vec();
            fields.push(match argument("field", 0)? {
                Value::Field(whole) => whole,
                name => field(Some(name), inner("data_type", 1))?,
            });
            return Some(Value::Type(DataType::Struct(fields.into())));
        }
        if self.kind(&call.func) != Kind::Types {
            return None;
        }
        let digits = |name, position, default| match argument(name, position) {
            Some(Value::Int(count)) => u8::try_from(count).ok(),
            given => given.is_none().then_some(default),
        };
        let data_type = match self.last_name(&call.func)?.as_str() {
            "StructField" => {
                return field(argument("name", 0), inner("dataType", 1)).map(Value::Field);
            }
            "StructType" => {
                let fields = argument("fields", 0).map_or(Some(Vec::new()), Value::into_items)?;
                let as_field =
                    |item| if let Value::Field(field) = item { Some(field) } else { None };
                Some(DataType::Struct(fields.into_iter().map(as_field).collect::<Option<_>>()?))
            }
            "ArrayType" => inner("elementType", 0).map(DataType::array),
            "MapType" => {
                Some(DataType::Map(inner("keyType", 0)?.into(), inner("valueType", 1)?.into()))
            }
            "DecimalType" => {
                Some(DataType::Decimal(digits("precision", 0, 10)?, digits("scale", 1, 0)?))
            }
            class => {
                let stem = class.strip_suffix("Type")?;
                // A string with a collation, and an interval, are types but not simple ones.
                Some(
                    DataType::simple(stem)
                        .filter(|_| call.arguments.is_empty())
                        .unwrap_or_default(),
                )
            }
        };
        data_type.map(Value::Type)
    }
}

pub fn attribute(whole: &Value, name: &str) -> Option<Value> {
    match (whole, name) {
        (Value::Type(_), "fields") => whole.clone().into_items().map(Value::List),
        (Value::Type(schema), "names") => Some(Value::List(
            schema.fields()?.iter().map(|field| field.name.as_str().into()).collect(),
        )),
        (Value::Field(field), "name") => Some(field.name.as_str().into()),
        (Value::Field(field), "dataType") => Some(Value::Type(field.data_type.clone())),
        _ => None,
    }
}

impl<'a> Semantics<'a> {
    /// Whether DDL can say all that a schema's source does, and loses no name of the author's.
    pub fn has_ddl(&self, schema: &'a Expr) -> bool {
        self.tree.exprs_in(schema).all(|part| self.part_has_ddl(part))
    }

    fn part_has_ddl(&self, part: &'a Expr) -> bool {
        let Expr::Call(call) = part else {
            return part.is_list_expr()
                || part.is_literal_expr()
                || self.tree.parent_expr(part).is_some_and(Expr::is_attribute_expr)
                || self.kind(part) == Kind::Types;
        };
        let is_true = |name, position| {
            call.arguments
                .find_argument_value(name, position)
                .is_none_or(|flag| self.value(flag) == Value::Bool(true))
        };
        match self.last_name(&call.func).as_deref() {
            _ if self.kind(&call.func) != Kind::Types => false,
            Some("StructField") => {
                let nullable = call.arguments.find_argument_value("nullable", 2);
                call.arguments.find_argument("metadata", 3).is_none()
                    && nullable.is_none_or(Expr::is_boolean_literal_expr)
            }
            Some("ArrayType") => is_true("containsNull", 1),
            Some("MapType") => is_true("valueContainsNull", 2),
            Some("NullType") => false,
            _ => true,
        }
    }
}
