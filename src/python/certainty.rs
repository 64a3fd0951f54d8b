//! Whether a value is a Spark DataFrame on every path, and not just probably.
//!
//! Inference lets one use speak for a whole variable, which suits a finding. A fix needs more: the
//! value was made by Spark, or is used as only Spark's can be on each path that passes this spot.

use ruff_python_ast::{Expr, Stmt, StmtFunctionDef};
use ruff_text_size::Ranged;
use rustc_hash::FxHashSet;

use super::origins::{is_transparent, platform_parameter};
use super::sources::Source;
use super::{Export, Semantics, narrowing};
use crate::spark::{self, Kind, Work, frame};
use crate::syntax::{MethodCall, NodeId, id, last_word};

/// How many values one question may visit.
const MAX_VISITS: usize = 1000;

struct Search<'s, 'a> {
    sema: &'s Semantics<'a>,
    allows_none: bool,
    /// Nothing in view copies Spark's API, so a method's name is evidence.
    trusts_names: bool,
    /// The values whose origin is being looked at, or was found to be Spark.
    traced: FxHashSet<NodeId>,
    /// The joins whose other side has been asked about.
    joins: FxHashSet<NodeId>,
    visits: usize,
}

impl<'a> Semantics<'a> {
    /// `allows_none` suits a receiver, where `None` raises whatever is called on it.
    pub fn is_surely_frame(&self, expr: &'a Expr, allows_none: bool) -> bool {
        let (traced, joins, visits) = Default::default();
        let trusts_names = !self.has_imitation();
        let mut search = Search { sema: self, allows_none, trusts_names, traced, joins, visits };
        let is_frame = search.is_frame(expr);
        // If no value failed, then none was taken on trust in vain.
        let others = search.traced.iter().filter(|_| search.traced.len() == search.visits);
        let known = others.map(|node| (*node, true)).chain([(id(expr), is_frame)]);
        self.memo
            .sure_frames
            .borrow_mut()
            .extend(known.map(|(node, is_frame)| ((node, allows_none), is_frame)));
        is_frame
    }

    /// Whether every call of a function fails unless its first argument is a Spark frame.
    pub fn needs_frame(&self, callee: &Expr) -> bool {
        let Some(function) = self.function_defined_as(callee) else { return false };
        let (Some(parameter), Some(first)) =
            (function.parameters.iter().next(), function.body.first())
        else {
            return false;
        };
        let symbol = self.scopes.symbol_in(self.scopes.scope_of(id(first)), parameter.name());
        let mut reads = symbol.into_iter().flat_map(|it| self.reads_around(it, first.start()));
        let start = self.tree.exprs_in(first).next();
        !self.has_imitation()
            && start.is_some_and(|start| {
                reads.any(|read| self.runs_with(read, start) && self.is_used_as_frame(read))
            })
    }

    /// Whether the file also works with pandas or polars, so that a frame may well be one of theirs.
    pub(super) fn has_other_frames(&self) -> bool {
        *self.memo.has_other_frames.get_or_init(|| {
            ["pandas", "polars"].iter().any(|package| self.imports(package))
                || !self.attributes_named(frame::TO_PANDAS.name()).is_empty()
        })
    }

    /// Whether this file, or one that it works with, has a wrapper class or a library such as sqlframe.
    fn has_imitation(&self) -> bool {
        *self.memo.has_imitation.get_or_init(|| {
            let is_wrapper = |function: &StmtFunctionDef| {
                (frame::WITH_COLUMN.is_spelled(&function.name)
                    || function.name.as_str() == "__getattr__")
                    && self.is_in_class_body(id(function))
            };
            self.functions().any(is_wrapper)
                || spark::IMITATIONS.iter().any(|package| self.imports(package))
                || self.neighbours.has_imitation()
        })
    }
}

impl<'a> Search<'_, 'a> {
    fn is_frame(&mut self, expr: &'a Expr) -> bool {
        let sema = self.sema;
        if let Some(known) = sema.memo.sure_frames.borrow().get(&(id(expr), self.allows_none)) {
            return *known;
        }
        // A value that a loop makes from itself is whatever it started as.
        if self.trusts_names && sema.is_used_as_frame(expr) || !self.traced.insert(id(expr)) {
            return true;
        }
        self.visits += 1;
        let is_frame = self.visits < MAX_VISITS
            && (self.is_made_by_spark(expr) || self.trusts_names && self.is_shown_by_a_twin(expr));
        if !is_frame {
            self.traced.remove(&id(expr));
        }
        is_frame
    }

    fn is_made_by_spark(&mut self, expr: &'a Expr) -> bool {
        let sema = self.sema;
        let is_part_of_frame = |whole| sema.kind(whole) == Kind::DataFrame;
        match expr {
            Expr::NoneLiteral(_) => self.allows_none,
            Expr::If(choice) => self.is_frame(&choice.body) && self.is_frame(&choice.orelse),
            _ if !sema.kind(expr).is_spark() => false,
            Expr::Call(call) => match MethodCall::of(expr)
                .and_then(|it| Some((it.receiver, sema.member_called(it)?)))
            {
                Some((_, member)) if member.work == Work::Read => true,
                Some((receiver, _)) => self.is_frame(receiver),
                None => self.returns_frame(&call.func),
            },
            Expr::Attribute(part) if is_part_of_frame(&part.value) => self.is_frame(&part.value),
            Expr::Subscript(item) if is_part_of_frame(&item.value) => self.is_frame(&item.value),
            Expr::Name(_) | Expr::Attribute(_) => {
                let sources = sema.sources(expr);
                !sources.is_empty() && sources.into_iter().all(|it| self.gives_frame(it))
                    || narrowing::is_tested(sema, expr)
                    || self.exported(expr).is_some_and(|it| it.kind == Kind::DataFrame)
            }
            _ => false,
        }
    }

    /// Whether this use of the value, or another on the same paths, shows it to be Spark's.
    fn is_shown_by_a_twin(&mut self, expr: &'a Expr) -> bool {
        let twins = if last_word(expr).is_empty() { vec![expr] } else { self.sema.twins(expr) };
        twins.iter().any(|it| self.sema.is_used_as_frame(it))
            || twins.into_iter().any(|it| self.is_joined_with_frame(it))
    }

    /// A Spark frame joins only with another.
    fn is_joined_with_frame(&mut self, expr: &'a Expr) -> bool {
        let sema = self.sema;
        let is_join = |call: &MethodCall| {
            sema.member_called(*call).is_some_and(|it| matches!(it.work, Work::Join | Work::Union))
        };
        let taker = sema.tree.parent_expr(expr).and_then(MethodCall::of).filter(is_join);
        let later =
            std::iter::successors(sema.tree.call_on(expr), |call| sema.tree.call_on(call.expr));
        let later = later
            .take_while(|call| sema.member_called(*call).is_some_and(|it| it.work != Work::Custom));
        let others = later
            .filter(is_join)
            .filter_map(|call| Some((call.expr, call.arguments.args.first()?)));
        taker.map(|call| (call.expr, call.receiver)).into_iter().chain(others).any(
            |(join, side)| {
                // What is still being traced proves nothing of the other side.
                let traced = std::mem::take(&mut self.traced);
                let is_frame = self.joins.insert(id(join)) && self.is_frame(side);
                self.traced = traced;
                is_frame
            },
        )
    }

    fn exported(&self, expr: &Expr) -> Option<&Export> {
        self.sema.neighbours.export(&self.sema.scopes.sole_import(expr)?)
    }

    fn gives_frame(&mut self, source: Source<'a>) -> bool {
        match source {
            Source::Value(value) => {
                let declared = self
                    .sema
                    .tree
                    .parent(id(value))
                    .and_then(|it| it.stmt())
                    .and_then(Stmt::as_ann_assign_stmt);
                declared.is_some_and(|it| self.is_believed(&it.annotation)) || self.is_frame(value)
            }
            Source::Parameter(function, parameter) => match parameter.annotation() {
                // An annotation does not keep `None`, a mock or a pandas frame out.
                Some(annotation) => {
                    self.allows_none
                        && self.trusts_names
                        && self.is_believed(annotation)
                        && !self.sema.is_given_a_look_alike(function, parameter)
                }
                None => platform_parameter(function, parameter) == Kind::DataFrame,
            },
            Source::Other => false,
        }
    }

    /// Nothing enforces an annotation, so it counts only where no other library's frames are about.
    fn is_believed(&self, annotation: &Expr) -> bool {
        !self.sema.has_other_frames() && self.declares_frame(annotation)
    }

    fn declares_frame(&self, annotation: &Expr) -> bool {
        match annotation {
            Expr::NoneLiteral(_) => self.allows_none,
            Expr::BinOp(union) => {
                self.declares_frame(&union.left) && self.declares_frame(&union.right)
            }
            Expr::Subscript(generic) if last_word(&generic.value) == "Optional" => {
                self.allows_none && self.declares_frame(&generic.slice)
            }
            _ => self.sema.kind(annotation) == Kind::DataFrameClass,
        }
    }

    fn returns_frame(&mut self, callee: &'a Expr) -> bool {
        let sema = self.sema;
        let method = || {
            sema.functions()
                .find(|it| callee.is_attribute_expr() && it.name.as_str() == last_word(callee))
        };
        let Some(function) = sema.function_defined_as(callee).or_else(method) else {
            return self.allows_none
                && (sema.kind(callee) == Kind::Function
                    || spark::converts_to_spark(last_word(callee))
                    || self.exported(callee).is_some_and(|it| it.returns == Kind::DataFrame));
        };
        if sema.is_deferred(function) {
            return false;
        }
        let results = sema.results_of(function);
        let may_be_replaced = || {
            let namesakes = sema.functions().filter(|it| it.name.id == function.name.id).count();
            !function.decorator_list.iter().all(is_transparent)
                || sema.neighbours.patches(&function.name)
                || callee.is_attribute_expr()
                    && (namesakes > 1 || sema.neighbours.is_mentioned_by_users(&function.name))
        };
        self.allows_none
            && !results.iter().any(|it| sema.kind(it).is_look_alike())
            && function.returns.as_deref().is_some_and(|it| self.is_believed(it))
            || (self.allows_none || sema.always_returns(function))
                && !results.is_empty()
                && !may_be_replaced()
                && results.into_iter().all(|it| self.is_frame(it))
    }
}
