//! Which expressions have no effect.

use std::sync::LazyLock;

use ruff_python_ast::Expr;

use super::{Env, Model};
use crate::source::{Vocabulary, vocabulary};
use crate::spark::{Class, Ty};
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

impl<'a> Model<'a> {
    /// Whether the call itself has no effect. Its arguments are not looked at.
    pub fn is_pure_call(&self, expr: &'a Expr) -> bool {
        let Expr::Call(call) = expr else { return true };
        if let Some(call) = self.spark_call(expr) {
            return call.member.is_pure;
        }
        matches!(self.ty(&call.func), Ty::Function | Ty::Udf | Ty::Types | Ty::Window)
            || PURE_BUILTINS
                .get(self.source(&*call.func))
                .is_some_and(|it| self.is_builtin(&call.func, it))
            || MethodCall::of(expr).is_some_and(|call| {
                is_pure_method(call.name)
                    && matches!(self.ty(call.receiver), Ty::Unknown | Ty::Plain | Ty::Collection)
                    && call.name != "count"
                    // A queue's `get` takes no key.
                    && (call.name != "get" || !call.arguments.args.is_empty())
            })
    }

    /// Whether evaluating `expr` has no effect, so that it may be moved or repeated.
    pub fn is_pure(&self, expr: &'a Expr) -> bool {
        self.exprs_in(expr).all(|part| match part {
            Expr::Named(_) | Expr::Await(_) | Expr::Yield(_) | Expr::YieldFrom(_) => false,
            _ => self.is_pure_call(part),
        })
    }

    /// Whether one copy of `expr` can stand for two. Each call of `rand` draws a seed of its own.
    pub fn is_repeatable(&self, expr: &'a Expr) -> bool {
        let is_random = |part: &'a Expr| match self.function_call(part) {
            Some((function, _)) if function.name == "expr" => {
                self.reads(part, &Env::default()).barrier.is_some()
            }
            call => call.is_some_and(|(it, _)| it.class == Class::Random),
        };
        self.is_pure(expr) && !self.exprs_in(expr).any(is_random)
    }
}
