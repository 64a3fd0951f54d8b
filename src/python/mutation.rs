//! Whether a list, set or dict still holds what its literal says.

use std::sync::LazyLock;

use ruff_python_ast::{CmpOp, Expr, ExprContext, Stmt};

use super::purity::is_pure_method;
use super::{MODULE, ScopeKind, Semantics, Symbol, Value, generators};
use crate::source::{Vocabulary, vocabulary};
use crate::spark::Kind;
use crate::syntax::{Node, id};

/// Items are followed through this many names.
const MAX_DEPTH: usize = 4;

static MUTATORS: Vocabulary = LazyLock::new(|| {
    vocabulary("add append clear extend insert pop remove reverse setdefault sort update")
});

/// Which parts of a value could be changed in place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mutability {
    /// It is a list, a dict, a set or a schema.
    pub outer: bool,
    /// It holds one.
    pub inner: bool,
}

impl Mutability {
    pub fn of(value: &Value) -> Self {
        let inner = value.parts().into_iter().any(Value::is_mutable);
        Self { outer: value.is_mutable() && !matches!(value, Value::Tuple(_)), inner }
    }
}

impl<'a> Semantics<'a> {
    /// Whether a variable still holds `value`, to which its `source` evaluates, at each of its reads.
    pub(super) fn stays(&self, symbol: &Symbol<'a>, source: &'a Expr, value: &Value) -> bool {
        // The first loop over an iterator uses it up.
        let maker = source.as_call_expr().and_then(|call| self.builtin_name(&call.func));
        let has_attributes = matches!(value, Value::Object(own) if own.can_be_set());
        let may_change = matches!(maker, Some("zip" | "enumerate"))
            || has_attributes && self.is_handed_on(symbol)
            || value.is_mutable()
                && self.may_change_in_place(symbol, source, Mutability::of(value));
        !may_change
    }

    /// Whether a class or an object goes where its attributes could be set out of view.
    pub(super) fn is_handed_on(&self, symbol: &Symbol<'a>) -> bool {
        let is_passed = |read: &&'a Expr| match self.tree.parent(id(*read)) {
            Some(Node::Expr(Expr::Attribute(part))) => part.attr.starts_with("__"),
            Some(Node::Expr(Expr::Call(call))) => id(&*call.func) != id(*read),
            // A base class, or an annotation.
            Some(Node::Stmt(Stmt::ClassDef(_) | Stmt::FunctionDef(_))) => false,
            _ => true,
        };
        symbol.reads.iter().any(is_passed)
            || symbol.scope == MODULE && self.neighbours.hands_on(symbol.name)
    }

    /// The mutability of what an expression builds, from its form alone.
    pub(super) fn mutability(&self, value: &'a Expr) -> Mutability {
        let is_list = |part: &Expr| self.kind(part) == Kind::Collection && !part.is_tuple_expr();
        let may_make_list = |part: &Expr| match part {
            Expr::Call(call) => !self.kind(part).is_spark() && self.kind(&call.func) != Kind::Types,
            _ => is_list(part) && !part.is_name_expr(),
        };
        let inner = self.kind(value) == Kind::Collection
            && self.tree.exprs_in(value).skip(1).any(may_make_list);
        // `df.columns` is a list, and so may be the result of any call.
        let is_unseen = matches!(value, Expr::Attribute(_) | Expr::Call(_) | Expr::Subscript(_))
            && !self.kind(value).is_spark();
        Mutability { outer: is_list(value) || is_unseen, inner }
    }

    /// Whether any use of `symbol`, here or in another file, may change `value`, which it was assigned.
    pub(super) fn may_change_in_place(
        &self,
        symbol: &Symbol<'a>,
        value: &'a Expr,
        mutability: Mutability,
    ) -> bool {
        let key = (id(value), mutability);
        if let Some(known) = self.memo.changeable.borrow().get(&key) {
            return *known;
        }
        // Looking at the uses can lead back to this question.
        self.memo.changeable.borrow_mut().insert(key, true);
        let is_aliased =
            matches!(self.tree.statement(id(value)), Stmt::Assign(it) if it.targets.len() > 1);
        let is_shared = || symbol.scope == MODULE && self.neighbours.may_change(symbol.name);
        let may_change = self.may_change(&symbol.reads, mutability)
            || (mutability.outer || mutability.inner) && (is_aliased || is_shared());
        self.memo.changeable.borrow_mut().insert(key, may_change);
        may_change
    }

    /// Whether a variable holds a list or a dict that some call of a function may change in place.
    pub fn is_changed_by_calls(&self, symbol: &Symbol<'a>) -> bool {
        let is_out_of_hand = |read: &&'a Expr| match self.tree.parent_expr(read) {
            Some(Expr::Call(_)) => !self.only_looks_at(read),
            _ => self.scopes.scope_of(id(*read)) != symbol.scope && self.is_mutated(read),
        };
        symbol.reads.last().is_some_and(|read| self.kind(read) == Kind::Collection)
            && symbol.reads.iter().any(is_out_of_hand)
    }

    /// Whether one of `reads` may change the value that it reads.
    pub fn may_change(&self, reads: &[&'a Expr], Mutability { outer, inner }: Mutability) -> bool {
        reads.iter().any(|read| {
            self.is_mutated(read)
                || outer && !self.only_looks_at(read)
                || inner && !self.keeps_items_in(read, 0)
        })
    }

    /// Whether nothing that is taken out of `expr` reaches code that could change it.
    fn keeps_items_in(&self, expr: &'a Expr, depth: usize) -> bool {
        let goes_on = |outer| self.keeps_items_in(outer, depth);
        let through = |target: &'a Expr| {
            let symbols = self.tree.exprs_in(target).filter(|it| !it.is_tuple_expr());
            depth < MAX_DEPTH
                && symbols.map(|it| self.scopes.symbol(it)).all(|symbol| {
                    symbol.is_some_and(|it| {
                        self.scopes.scopes[it.scope].kind != ScopeKind::Class
                            && it.reads.iter().all(|it| self.keeps_items_in(it, depth + 1))
                    })
                })
        };
        match self.tree.parent(id(expr)) {
            Some(Node::Stmt(Stmt::For(each))) => through(&each.target),
            Some(Node::Stmt(Stmt::Assign(assign))) => assign.targets.iter().all(through),
            Some(Node::Stmt(stmt)) => matches!(stmt, Stmt::If(_) | Stmt::Assert(_) | Stmt::Expr(_)),
            Some(Node::Expr(Expr::Compare(_) | Expr::FString(_))) => true,
            Some(Node::Expr(outer)) if self.kind(outer).is_spark() => self.is_pure_call(outer),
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
    pub(super) fn is_mutated(&self, read: &'a Expr) -> bool {
        match self.tree.parent_expr(read) {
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
        match self.tree.parent(id(read)) {
            Some(Node::Stmt(stmt)) => matches!(stmt, Stmt::For(_) | Stmt::If(_) | Stmt::Assert(_)),
            // An item that gets a name of its own may be a list, and be changed through that.
            Some(Node::Expr(item @ Expr::Subscript(it))) => {
                it.ctx == ExprContext::Load
                    && self
                        .uses_of(item)
                        .is_none_or(|uses| !uses.iter().any(|it| self.is_mutated(it)))
            }
            Some(Node::Expr(part @ Expr::Attribute(it))) => {
                let is_schema_list = matches!(it.attr.as_str(), "fields" | "names");
                is_pure_method(&it.attr) || is_schema_list && self.only_looks_at(part)
            }
            // A `StructType` keeps the list of its fields, and `add` appends to it.
            Some(Node::Expr(schema @ Expr::Call(it))) if self.kind(&it.func) == Kind::Types => {
                let uses = self.uses_of(schema).unwrap_or_default();
                !uses.into_iter().chain([schema]).any(|it| self.is_mutated(it))
            }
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
