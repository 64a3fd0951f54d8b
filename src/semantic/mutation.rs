//! Whether a list, set or dict still holds what its literal says.

use std::sync::LazyLock;

use ruff_python_ast::{CmpOp, Expr, ExprContext, Stmt};

use super::purity::is_pure_method;
use super::{Model, ScopeKind, Symbol, generators};
use crate::source::{Vocabulary, vocabulary};
use crate::spark::Ty;
use crate::syntax::{Node, id};

/// Items are followed through this many names.
const MAX_DEPTH: usize = 4;

static MUTATORS: Vocabulary = LazyLock::new(|| {
    vocabulary("add append clear extend insert pop remove reverse setdefault sort update")
});

impl<'a> Model<'a> {
    /// Whether any use of `symbol` may change `value`, which it was assigned.
    pub(super) fn may_change_in_place(&self, symbol: &Symbol<'a>, value: &'a Expr) -> bool {
        if let Some(known) = self.changeable.borrow().get(&id(value)) {
            return *known;
        }
        let is_list = |it: &Expr| self.ty(it) == Ty::Collection && !it.is_tuple_expr();
        let is_aliased =
            matches!(self.statement(id(value)), Stmt::Assign(it) if it.targets.len() > 1);
        let may_make_list = |it: &Expr| match it {
            Expr::Call(call) => !self.ty(it).is_spark() && self.ty(&call.func) != Ty::Types,
            _ => is_list(it) && !it.is_name_expr(),
        };
        let holds_lists =
            self.ty(value) == Ty::Collection && self.exprs_in(value).skip(1).any(may_make_list);
        let may_change = (is_list(value) || holds_lists) && is_aliased
            || symbol.reads.iter().any(|read| {
                self.is_mutated(read)
                    || is_list(value) && !self.only_looks_at(read)
                    || holds_lists && !self.keeps_items_in(read, 0)
            });
        self.changeable.borrow_mut().insert(id(value), may_change);
        may_change
    }

    /// Whether nothing that is taken out of `expr` reaches code that could change it.
    fn keeps_items_in(&self, expr: &'a Expr, depth: usize) -> bool {
        let goes_on = |outer| self.keeps_items_in(outer, depth);
        let through = |target: &'a Expr| {
            let symbols = self.exprs_in(target).filter(|it| !it.is_tuple_expr());
            depth < MAX_DEPTH
                && symbols.map(|it| self.scopes.symbol(it)).all(|symbol| {
                    symbol.is_some_and(|it| {
                        self.scopes.scopes[it.scope].kind != ScopeKind::Class
                            && it.reads.iter().all(|it| self.keeps_items_in(it, depth + 1))
                    })
                })
        };
        match self.parent(id(expr)) {
            Some(Node::Stmt(Stmt::For(each))) => through(&each.target),
            Some(Node::Stmt(Stmt::Assign(assign))) => assign.targets.iter().all(through),
            Some(Node::Stmt(stmt)) => matches!(stmt, Stmt::If(_) | Stmt::Assert(_) | Stmt::Expr(_)),
            Some(Node::Expr(Expr::Compare(_) | Expr::FString(_))) => true,
            Some(Node::Expr(outer)) if self.ty(outer).is_spark() => self.is_pure_call(outer),
            Some(Node::Expr(outer @ Expr::Subscript(it))) => {
                id(&*it.slice) == id(expr) || it.ctx == ExprContext::Load && goes_on(outer)
            }
            Some(Node::Expr(outer @ Expr::Attribute(it))) => {
                is_pure_method(&it.attr) && goes_on(outer)
            }
            Some(Node::Expr(outer @ Expr::Call(it))) => {
                self.is_builtin(&it.func, "print") || self.is_pure_call(outer) && goes_on(outer)
            }
            Some(Node::Expr(outer)) => {
                match generators(outer).iter().find(|it| id(&it.iter) == id(expr)) {
                    Some(clause) => through(&clause.target),
                    None => {
                        !matches!(
                            outer,
                            Expr::Named(_) | Expr::Lambda(_) | Expr::Yield(_) | Expr::YieldFrom(_)
                        ) && goes_on(outer)
                    }
                }
            }
            None => false,
        }
    }

    /// Whether this use changes the value, or something in it, in place.
    fn is_mutated(&self, read: &'a Expr) -> bool {
        match self.parent_expr(read) {
            Some(outer @ Expr::Subscript(it)) => {
                id(&*it.value) == id(read)
                    && (it.ctx != ExprContext::Load || self.is_mutated(outer))
            }
            Some(outer @ Expr::Attribute(it)) => {
                MUTATORS.contains(it.attr.as_str()) || self.is_mutated(outer)
            }
            _ => false,
        }
    }

    /// Whether this use of a list, set or dict leaves it as it is and keeps no reference to it.
    fn only_looks_at(&self, read: &'a Expr) -> bool {
        match self.parent(id(read)) {
            Some(Node::Stmt(stmt)) => matches!(stmt, Stmt::For(_) | Stmt::If(_) | Stmt::Assert(_)),
            // An item that gets a name of its own may be a list, and be changed through that.
            Some(Node::Expr(item @ Expr::Subscript(it))) => {
                it.ctx == ExprContext::Load
                    && self
                        .uses_of(item)
                        .is_none_or(|uses| !uses.iter().any(|it| self.is_mutated(it)))
            }
            Some(Node::Expr(Expr::Attribute(it))) => is_pure_method(&it.attr),
            Some(Node::Expr(call @ Expr::Call(it))) => {
                self.is_pure_call(call) || self.is_builtin(&it.func, "print")
            }
            Some(Node::Expr(Expr::Compare(it))) => !it.ops.contains(&CmpOp::Is),
            Some(Node::Expr(parent)) => {
                matches!(
                    parent,
                    Expr::Starred(_) | Expr::BinOp(_) | Expr::FString(_) | Expr::UnaryOp(_)
                ) || generators(parent).iter().any(|it| id(&it.iter) == id(read))
            }
            None => false,
        }
    }
}
