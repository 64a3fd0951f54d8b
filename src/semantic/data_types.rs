//! The Spark types of columns, where the source shows them.

use ruff_python_ast::{Expr, Number, Operator};

use super::Model;
use super::columns::ddl_fields;
use crate::spark::{self, Ty, Work, same_column};
use crate::syntax::number;

impl<'a> Model<'a> {
    /// The Spark type of a frame's column, from the step or the DDL schema that gave it.
    pub fn type_of_column(&self, frame: &'a Expr, name: &str) -> Option<String> {
        let is_it = |expr: &'a Expr| self.string_value(expr).map(|it| same_column(&it, name));
        for expr in self.ancestry(frame).filter(|it| !it.is_name_expr()) {
            let call = self.spark_call(expr)?;
            match (call.member.work, call.argument("schema")) {
                (work, _) if work.keeps_columns() => {}
                (Work::Derive, _) if is_it(call.argument("colName")?)? => {
                    return self.data_type(call.argument("col")?);
                }
                (Work::Derive, _) => {}
                (Work::Read, None) if call.member.on == Ty::Reader => {}
                (Work::Read | Work::None, Some(schema)) => {
                    let fields = ddl_fields(&self.string_value(schema)?)?;
                    let (_, ty) = fields.into_iter().find(|(it, _)| same_column(it, name))?;
                    return Some(crate::spark::ddl_name(&ty).map_or(ty, String::from));
                }
                (Work::None, None) if call.member.on == Ty::Reader => {}
                _ => return None,
            }
        }
        None
    }

    /// The Spark type of a Column or a literal, in lower-case DDL, where the expression alone shows it.
    pub fn data_type(&self, expr: &'a Expr) -> Option<String> {
        let expr = self.ancestry(expr).find(|it| !it.is_name_expr())?;
        if let Some(call) = self.spark_call(expr) {
            return match call.member.name {
                "cast" => self.type_name(call.argument("dataType")?),
                "alias" => self.data_type(call.receiver),
                "substr" => Some("string".into()),
                _ => None,
            };
        }
        let known = match (expr, number(expr), self.function_call(expr)) {
            (_, Some(Number::Int(it)), _) => {
                if it.as_i32().is_some() {
                    "int"
                } else {
                    "bigint"
                }
            }
            (_, Some(_), _) => "double",
            (Expr::StringLiteral(_) | Expr::FString(_), ..) => "string",
            (Expr::BooleanLiteral(_) | Expr::Compare(_), ..) => "boolean",
            (Expr::BinOp(it), ..)
                if it.op == Operator::Mult && self.data_type(&it.left)? == "double" =>
            {
                "double"
            }
            (_, _, Some((function, _))) if function.name == "lit" => {
                return self.data_type(self.literal_in(expr)?);
            }
            (_, _, Some((function, _))) => spark::result_type(function.name)?,
            _ => return None,
        };
        Some(known.to_string())
    }

    /// A type given as DDL or as an object without parameters, such as `T.LongType()`.
    pub fn type_name(&self, expr: &'a Expr) -> Option<String> {
        let Some(call) = self.constant(expr)?.as_call_expr() else {
            let name = self.string_value(expr)?.to_lowercase();
            return Some(spark::ddl_name(&name).map_or(name, String::from));
        };
        let class = self
            .last_name(&call.func)
            .filter(|_| self.ty(&call.func) == Ty::Types && call.arguments.is_empty())?;
        spark::ddl_name(&class.strip_suffix("Type")?.to_lowercase()).map(String::from)
    }
}
