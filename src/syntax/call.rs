//! Views of calls and of chains of calls.

use ruff_python_ast::{Arguments, Expr, ExprCall, Identifier, Number, UnaryOp};
use ruff_text_size::{Ranged, TextRange};

use super::{Tree, id};

/// `receiver.name(arguments)`
#[derive(Clone, Copy)]
pub struct MethodCall<'a> {
    pub expr: &'a Expr,
    pub receiver: &'a Expr,
    pub name: &'a Identifier,
    pub arguments: &'a Arguments,
}

impl<'a> MethodCall<'a> {
    pub fn of(expr: &'a Expr) -> Option<Self> {
        let ExprCall { func, arguments, .. } = expr.as_call_expr()?;
        let attribute = func.as_attribute_expr()?;
        Some(Self { expr, receiver: &attribute.value, name: &attribute.attr, arguments })
    }

    /// From the method's name to the closing parenthesis.
    pub fn own_range(&self) -> TextRange {
        TextRange::new(self.name.start(), self.expr.end())
    }
}

impl<'a> Tree<'a> {
    /// The call of which `callee` is the function.
    pub fn call_of(&self, callee: &Expr) -> Option<&'a ExprCall> {
        self.parent_expr(callee)?.as_call_expr().filter(|call| id(&*call.func) == id(callee))
    }

    /// The call that has `receiver` before its dot.
    pub fn call_on(&self, receiver: &Expr) -> Option<MethodCall<'a>> {
        let attribute = self.parent_expr(receiver).filter(|parent| parent.is_attribute_expr())?;
        MethodCall::of(self.parent_expr(attribute)?)
            .filter(|call| id(call.receiver) == id(receiver))
    }
}

/// An expression, then each expression that its calls and attributes are built on.
pub fn unwind(expr: &Expr) -> impl Iterator<Item = &Expr> {
    std::iter::successors(Some(expr), |expr| match expr {
        Expr::Attribute(attribute) => Some(&*attribute.value),
        _ => MethodCall::of(expr).map(|call| call.receiver),
    })
}

pub fn has_unpacking(arguments: &Arguments) -> bool {
    arguments.args.iter().any(Expr::is_starred_expr)
        || arguments.keywords.iter().any(|keyword| keyword.arg.is_none())
}

pub fn string(expr: &Expr) -> Option<&str> {
    Some(expr.as_string_literal_expr()?.value.to_str())
}

/// A number, with or without a minus sign, which is not part of the result.
pub fn number(expr: &Expr) -> Option<&Number> {
    match expr {
        Expr::UnaryOp(it) if it.op == UnaryOp::USub => {
            Some(&it.operand.as_number_literal_expr()?.value)
        }
        _ => Some(&expr.as_number_literal_expr()?.value),
    }
}
