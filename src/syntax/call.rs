//! Views of calls and of chains of calls.

use ruff_python_ast::comparable::ComparableExpr;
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

/// `c` of `a.b.c` or of `c`; empty for any other expression.
pub fn last_word(name: &Expr) -> &str {
    match name {
        Expr::Attribute(attribute) => &attribute.attr,
        other => other.as_name_expr().map_or("", |name| &name.id),
    }
}

pub fn name_of(expr: &Expr) -> Option<&str> {
    Some(&expr.as_name_expr()?.id)
}

/// Whether two expressions are the same code, whatever their layout, quotes and comments.
pub fn same(a: &Expr, b: &Expr) -> bool {
    let is_alike = || ComparableExpr::from(a) == ComparableExpr::from(b);
    match (a, b) {
        (Expr::Name(a), Expr::Name(b)) => a.id == b.id,
        _ => {
            std::mem::discriminant(a) == std::mem::discriminant(b)
                && last_word(a) == last_word(b)
                && is_alike()
        }
    }
}

/// An expression as a key that is equal where [`same`] holds.
pub fn shape(expr: &Expr) -> ComparableExpr<'_> {
    expr.into()
}

/// Whether it is assigned or deleted, rather than read.
pub fn is_store(expr: &Expr) -> bool {
    match expr {
        Expr::Name(name) => !name.ctx.is_load(),
        Expr::Attribute(attribute) => !attribute.ctx.is_load(),
        Expr::Subscript(item) => !item.ctx.is_load(),
        _ => false,
    }
}

/// The identifiers and string contents that an expression has itself, apart from those in its parts.
pub fn own_terms(expr: &Expr) -> impl Iterator<Item = &str> {
    let own = string(expr).unwrap_or_else(|| last_word(expr));
    let keywords = expr.as_call_expr().into_iter().flat_map(|call| &call.arguments.keywords);
    let literals = expr.as_f_string_expr().into_iter().flat_map(|string| string.value.elements());
    (!own.is_empty())
        .then_some(own)
        .into_iter()
        .chain(keywords.filter_map(|keyword| keyword.arg.as_deref()))
        .chain(literals.filter_map(|part| Some(&*part.as_literal()?.value)))
}
