//! Which expressions have no effect.

use std::sync::LazyLock;

use ruff_python_ast::Expr;

use super::Semantics;
use crate::source::{Vocabulary, vocabulary};
use crate::spark::{Kind, frame};
use crate::syntax::MethodCall;

/// Builtins that neither change their arguments nor keep them.
static PURE_BUILTINS: Vocabulary = LazyLock::new(|| {
    vocabulary(
        "abs all any bool dict enumerate float frozenset getattr int \
    isinstance len list max min range repr reversed round set sorted str sum tuple type zip",
    )
});

/// Methods that are read-only on every builtin and Spark type that has them.
static PURE_METHODS: Vocabulary = LazyLock::new(|| {
    vocabulary(
        "capitalize copy count endswith fieldNames format get index items join \
    keys lower lstrip removeprefix removesuffix replace rsplit rstrip simpleString split \
    startswith strip title typeName upper values zfill",
    )
});

pub(super) fn is_pure_method(name: &str) -> bool {
    PURE_METHODS.contains(name)
}

impl<'a> Semantics<'a> {
    /// Whether the call itself has no effect. Its arguments are not looked at.
    pub fn is_pure_call(&self, expr: &'a Expr) -> bool {
        let Expr::Call(call) = expr else { return true };
        if let Some(member) = MethodCall::of(expr).and_then(|call| self.member_called(call)) {
            return member.is_pure;
        }
        matches!(
            self.kind(&call.func),
            Kind::Function | Kind::Udf | Kind::Types | Kind::Window | Kind::Row
        ) || self.builtin_name(&call.func).is_some_and(|name| PURE_BUILTINS.contains(name))
            || MethodCall::of(expr).is_some_and(|call| self.only_reads_data(call))
    }

    fn only_reads_data(&self, call: MethodCall<'a>) -> bool {
        use Kind::{Collection, Module, Plain, Row, Rows, Unknown};
        is_pure_method(call.name)
            && matches!(self.kind(call.receiver), Unknown | Plain | Row | Rows | Collection | Module)
            && !self.is_library(call.receiver) && (self.kind(call.receiver) != Unknown || self.functions().all(|it| it.name.id != call.name.id))
            && !frame::COUNT.is_spelled(call.name)
            // A queue's `get` takes no key.
            && (call.name != "get" || !call.arguments.args.is_empty())
    }

    /// Whether an imported name is not known to be a constant: `requests.get` is no dict's method.
    fn is_library(&self, name: &'a Expr) -> bool {
        self.kind(name) == Kind::Module && !self.value(name).is_known()
    }

    /// Whether evaluating `expr` has no effect, so that it may be moved or repeated.
    pub fn is_pure(&self, expr: &'a Expr) -> bool {
        self.tree.exprs_in(expr).all(|part| match part {
            Expr::Named(_) | Expr::Await(_) | Expr::Yield(_) | Expr::YieldFrom(_) => false,
            _ => self.is_pure_call(part),
        })
    }
}
