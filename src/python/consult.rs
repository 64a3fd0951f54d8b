//! Kinds that only another module can tell. Reading one is slow, so it is asked only about a value
//! that is used as a frame might be, and that this file leaves open.

use ruff_python_ast::{Expr, ExprCall};

use super::evidence::fits;
use super::infer::Inference;
use super::{Export, Origin};
use crate::spark::{self, Kind};
use crate::syntax::{MethodCall, id};

/// A receiver is followed through this many calls and variables.
const MAX_LINKS: usize = 40;

impl<'i, 'a> Inference<'i, 'a> {
    pub(super) fn consult(&mut self, call: MethodCall<'a>) {
        if !spark::member(Kind::DataFrame, call.name).is_some_and(|member| fits(member, call)) {
            return;
        }
        let mut link = call.receiver;
        for _ in 0..MAX_LINKS {
            if !matches!(self.kind(link), Kind::Unknown | Kind::Module) {
                return;
            }
            if let Some(kind) =
                self.exported_kind(link).filter(|kind| kind.is_spark() || kind.is_look_alike())
            {
                return self.set(id(link), kind);
            }
            link = match (link, MethodCall::of(link)) {
                (_, Some(inner)) => inner.receiver,
                (Expr::Name(_), _) => match self.reaching(link)[..] {
                    [only] if let Origin::Value(value) = self.scopes.bindings[only].origin => value,
                    _ => return,
                },
                _ => return,
            };
        }
    }

    fn exported_kind(&self, expr: &'a Expr) -> Option<Kind> {
        match expr {
            Expr::Call(call) => {
                let callee = self.export(&call.func)?;
                Some(if callee.kind == Kind::Udf { Kind::Column } else { callee.returns })
            }
            _ => self.export(expr).map(|export| export.kind).or_else(|| self.taken_as(expr)),
        }
    }

    /// The kind that imported functions take a variable for, if it is never assigned again.
    fn taken_as(&self, name: &'a Expr) -> Option<Kind> {
        let symbol = self.scopes.symbol(name).filter(|symbol| symbol.bindings.len() == 1)?;
        if self.may_be_a_look_alike(symbol) {
            return None;
        }
        let taken = |read: &Expr, call: &ExprCall| {
            let mut parameters = self.export(&call.func)?.takes.iter().enumerate();
            parameters.find_map(|(position, (parameter, kind))| {
                let given = call.arguments.find_argument_value(parameter, position)?;
                (id(given) == id(read) && *kind == Kind::DataFrame).then_some(*kind)
            })
        };
        let mut reads = symbol.reads.iter().take(MAX_LINKS);
        reads.find_map(|read| taken(read, self.tree.parent_expr(*read)?.as_call_expr()?))
    }

    fn export(&self, expr: &Expr) -> Option<&'i Export> {
        if !matches!(self.kind(expr), Kind::Unknown | Kind::Module) {
            return None;
        }
        let path = self.scopes.sole_import(expr)?;
        if self.neighbours.may_export_spark(&path) { self.neighbours.export(&path) } else { None }
    }
}
