//! Uses that would fail for any frame but Spark's, and the spots that each speaks for.

use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::{Semantics, Symbol};
use crate::spark::{self, Kind, Work};
use crate::syntax::{MethodCall, Node, id, is_store, last_word, same, span};

/// How many reads of one value are looked at.
const MAX_READS: usize = 100;

impl<'a> Semantics<'a> {
    /// Whether what is done with a value next would fail for any other library's frame.
    pub(super) fn is_used_as_frame(&self, expr: &'a Expr) -> bool {
        let known = self.memo.used_as_frames.borrow().get(&id(expr)).copied();
        known.unwrap_or_else(|| {
            let is_used = self.has_telling_use(expr) && !self.is_probed(id(expr));
            self.memo.used_as_frames.borrow_mut().insert(id(expr), is_used);
            is_used
        })
    }

    fn has_telling_use(&self, expr: &'a Expr) -> bool {
        match self.tree.parent(id(expr)) {
            Some(Node::Expr(outer @ Expr::Attribute(part))) => {
                let Some(member) = spark::member(self.kind(expr), &part.attr) else { return false };
                let is_sparks = |part: &'a Expr| {
                    let called = MethodCall::of(part).and_then(|it| self.member_called(it));
                    self.kind(part) == Kind::Function
                        || called.is_some_and(|it| it.on == Kind::Column && it.is_spark_only)
                };
                let call = self.tree.call_on(expr);
                let mut given = call
                    .iter()
                    .flat_map(|it| it.arguments.iter_source_order())
                    .flat_map(|it| self.tree.exprs_in(it.value()));
                member.is_spark_only
                    || member.work != Work::Custom
                        && (given.any(is_sparks)
                            || member.result.is_spark()
                                && self.is_used_as_frame(call.map_or(outer, |it| it.expr)))
            }
            Some(Node::Stmt(Stmt::Assign(assign))) => {
                self.scopes.symbol(&assign.targets[0]).is_some_and(|symbol| {
                    let reads = self.reads_around(symbol, assign.end());
                    reads
                        .iter()
                        .any(|read| self.runs_with(read, expr) && self.is_used_as_frame(read))
                })
            }
            _ => false,
        }
    }

    /// The reads of a variable between the two assignments that stand on each side of `offset`.
    pub(super) fn reads_around<'s>(
        &self,
        symbol: &'s Symbol<'a>,
        offset: TextSize,
    ) -> &'s [&'a Expr] {
        let version = |at: TextSize| {
            symbol.bindings.partition_point(|index| self.scopes.bindings[*index].at <= at)
        };
        let [first, end] = [0, 1].map(|next| {
            symbol.reads.partition_point(|it| version(it.start()) < version(offset) + next)
        });
        let from = first.max(
            symbol.reads.partition_point(|it| it.start() < offset).saturating_sub(MAX_READS / 2),
        );
        &symbol.reads[from.min(end)..end.min(from + MAX_READS)]
    }

    /// The reads of the same variable or attribute that see the same value, and run whenever `read` does.
    pub(super) fn twins(&self, read: &'a Expr) -> Vec<&'a Expr> {
        let alike = match self.scopes.symbol(read) {
            Some(symbol) => self.reads_around(symbol, read.start()).to_vec(),
            None if read.is_name_expr() => {
                self.unbound_named(last_word(read)).iter().take(MAX_READS).copied().collect()
            }
            None => {
                let mentions =
                    self.attributes_named(last_word(read)).iter().filter(|it| same(it, read));
                let stores: Vec<_> = mentions
                    .clone()
                    .filter(|it| is_store(it))
                    .map(|it| self.tree.statement(id(*it)).end())
                    .collect();
                let version = |it: &Expr| stores.partition_point(|at| *at <= it.start());
                mentions
                    .filter(|it| !is_store(it) && version(it) == version(read))
                    .take(MAX_READS)
                    .copied()
                    .collect()
            }
        };
        alike.into_iter().filter(|it| id(*it) == id(read) || self.runs_with(it, read)).collect()
    }

    /// Whether `other` runs on every path through `spot`, before it or after it.
    pub(super) fn runs_with(&self, other: &'a Expr, spot: &'a Expr) -> bool {
        let tree = self.tree;
        let mut around = tree.ancestors(id(other)).map_while(Node::expr);
        let is_optional = around.any(|outer| {
            matches!(outer, Expr::If(_) | Expr::BoolOp(_) | Expr::Lambda(_))
                || !super::generators(outer).is_empty()
        });
        let is_exit = |node: Node| match node {
            Node::Stmt(stmt) => matches!(
                stmt,
                Stmt::Return(_) | Stmt::Raise(_) | Stmt::Break(_) | Stmt::Continue(_)
            ),
            Node::Expr(expr) => {
                // A function of the program's own may reject a pandas frame.
                let may_reject = || {
                    self.tree.call_of(expr).is_some()
                        && self.function_defined_as(expr).is_some()
                        && self.has_other_frames()
                };
                expr.is_yield_expr()
                    || last_word(expr).trim_start_matches('_') == "exit"
                    || may_reject()
            }
        };
        let (own, from) = (tree.statement(id(other)), tree.statement(id(spot)).start());
        !is_optional
            && self.scopes.running_scope(id(other)) == self.scopes.running_scope(id(spot))
            && span(tree.block(own).0).contains_range(spot.range())
            && (own.start() <= from
                || !tree.nodes_in(TextRange::new(from, own.start())).any(is_exit))
    }
}
