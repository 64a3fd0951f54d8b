//! Which expressions have no effect.

use super::Model;
use crate::spark::Ty;
use crate::syntax::MethodCall;
use ruff_python_ast::Expr;

/// Builtins that neither change their arguments nor keep them.
const PURE_BUILTINS: &[&str] = &[
    "abs",
    "all",
    "any",
    "bool",
    "dict",
    "enumerate",
    "float",
    "frozenset",
    "getattr",
    "int",
    "isinstance",
    "len",
    "list",
    "max",
    "min",
    "range",
    "repr",
    "reversed",
    "round",
    "set",
    "sorted",
    "str",
    "sum",
    "tuple",
    "type",
    "zip",
];

/// Methods that are read-only on every builtin and Spark type that has them.
pub const PURE_METHODS: &[&str] = &[
    "capitalize",
    "copy",
    "count",
    "endswith",
    "fieldNames",
    "format",
    "get",
    "index",
    "items",
    "join",
    "keys",
    "lower",
    "lstrip",
    "removeprefix",
    "removesuffix",
    "replace",
    "rsplit",
    "rstrip",
    "simpleString",
    "split",
    "startswith",
    "strip",
    "title",
    "typeName",
    "upper",
    "values",
    "zfill",
];

impl<'a> Model<'a> {
    /// Whether the call itself has no effect. Its arguments are not looked at.
    pub fn is_pure_call(&self, expr: &'a Expr) -> bool {
        let Expr::Call(call) = expr else { return true };
        if let Some(call) = self.spark_call(expr) {
            return call.member.is_pure;
        }
        matches!(self.ty(&call.func), Ty::Function | Ty::Udf | Ty::Types | Ty::Window)
            || PURE_BUILTINS.iter().any(|name| self.is_builtin(&call.func, name))
            || MethodCall::of(expr).is_some_and(|call| {
                PURE_METHODS.contains(&call.name.as_str())
                    && matches!(self.ty(call.receiver), Ty::Unknown | Ty::Plain | Ty::Collection)
                    && call.name != "count"
            })
    }

    /// Whether evaluating `expr` has no effect, so that it may be moved or repeated.
    pub fn is_pure(&self, expr: &'a Expr) -> bool {
        self.exprs_in(expr).all(|part| match part {
            Expr::Named(_) | Expr::Await(_) | Expr::Yield(_) | Expr::YieldFrom(_) => false,
            _ => self.is_pure_call(part),
        })
    }
}
