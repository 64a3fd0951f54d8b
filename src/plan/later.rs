//! The steps that a frame goes on to, in later statements, in helpers and in callers.
//!
//! A filter or a sort sees through `select`, `drop` and renames, so it can reach what a frame no
//! longer shows. A fix that changes those hidden columns must know every such step.

use ruff_python_ast::{Expr, Stmt};
use rustc_hash::FxHashSet;

use super::{Column, Plan, SparkCall};
use crate::python::{Binding, Origin};
use crate::spark::{Kind, Work, frame, session};
use crate::syntax::{Node, has_unpacking, id, last_word};

/// Beyond this many, a frame counts as out of view.
const MAX_FOLLOWED: usize = 500;

impl<'a> Plan<'a> {
    /// What the filters and sorts look for that can see behind a frame. `None` if some are out of view.
    pub fn sought_after(&self, frame: &'a Expr) -> Option<Vec<Column>> {
        let is_wall = |call: SparkCall| {
            matches!(call.method, frame::JOIN | frame::CROSS_JOIN)
                || matches!(call.member.work, Work::Union | Work::Group | Work::Aggregate)
        };
        let steps = self.steps_after(frame, |call| !is_wall(call))?;
        let is_unread = |call: &SparkCall<'a>| {
            matches!(call.member.work, Work::Filter | Work::Sort)
                && call.arguments.keywords.iter().any(|it| it.arg.is_none())
        };
        if steps.iter().any(is_unread) {
            return None;
        }
        let sought = steps.into_iter().flat_map(|call| match (call.method, call.member.work) {
            (_, Work::Tune | Work::Limit) if call.method != frame::ALIAS => {
                let keys = call.arguments.iter_source_order().map(|it| it.value());
                keys.map(|key| self.item(key)).collect()
            }
            (_, Work::Filter | Work::Sort) => {
                self.step(call).columns().into_iter().cloned().collect()
            }
            _ => Vec::new(),
        });
        Some(sought.collect())
    }

    /// Whether a filter or a sort on a frame may stand straight above an aggregation.
    pub fn may_be_aggregated(&self, frame: &'a Expr) -> bool {
        let last = self.lineage(frame).find(|step| !step.member.work.keeps_columns());
        last.is_none_or(|step| {
            matches!(step.member.work, Work::Aggregate | Work::Custom)
                || step.method == session::SQL
        })
    }

    /// Whether this file, a module that it imports, or a caller of the function around `place`, may group by more than names.
    pub fn may_group_by_expression(&self, place: &Expr) -> bool {
        let is_computed = |call: &SparkCall<'a>| {
            self.step(*call).columns().iter().any(|key| key.reference().is_none())
        };
        let may_group = |binding: &Binding| match &binding.origin {
            Origin::Import(path) => {
                self.sema.neighbours.is_in_project(path)
                    && self.sema.neighbours.may_export_spark(path)
            }
            _ => false,
        };
        self.calls.iter().filter(|call| call.member.work == Work::Group).any(is_computed)
            || self.sema.scopes.bindings.iter().any(may_group)
            || self
                .sema
                .enclosing_function(id(place))
                .is_some_and(|it| self.neighbours.is_mentioned_by_users(&it.name))
    }

    /// The steps on a frame, and on the results of those that it `goes_through`.
    pub fn steps_after(
        &self,
        frame: &'a Expr,
        goes_through: impl Fn(SparkCall<'a>) -> bool,
    ) -> Option<Vec<SparkCall<'a>>> {
        let (mut steps, mut pending, mut seen) = (Vec::new(), vec![frame], FxHashSet::default());
        while let Some(frame) = pending.pop() {
            if !seen.insert(id(frame)) {
                continue;
            }
            let taker = self.tree.parent_expr(frame).and_then(|outer| self.spark_call(outer));
            match self.next_call(frame).or(taker) {
                _ if seen.len() > MAX_FOLLOWED => return None,
                Some(call) if call.method == frame::TRANSFORM && id(call.receiver) == id(frame) => {
                    pending.extend(self.parameter_reads(call.arguments.args.first()?, 0)?);
                }
                Some(call)
                    if call.method == frame::TRANSFORM
                        || matches!(call.member.result, Kind::Collection | Kind::Unknown) =>
                {
                    return None;
                }
                Some(call) => {
                    steps.push(call);
                    let is_frame = matches!(call.member.result, Kind::DataFrame | Kind::Grouped);
                    pending.extend((is_frame && goes_through(call)).then_some(call.expr));
                }
                None => pending.extend(self.destinations(frame)?),
            }
        }
        Some(steps)
    }

    /// The expressions that are the same frame next, where no step takes it.
    fn destinations(&self, frame: &'a Expr) -> Option<Vec<&'a Expr>> {
        let sema = self.sema;
        match self.tree.parent(id(frame))? {
            Node::Expr(outer @ (Expr::Attribute(_) | Expr::Subscript(_))) => match sema.kind(outer)
            {
                Kind::Helpers => Some(vec![outer]),
                // A method that is kept for later is an instance.
                Kind::DataFrame | Kind::Instance | Kind::Unknown => None,
                _ => Some(Vec::new()),
            },
            Node::Expr(outer @ Expr::If(_)) => Some(vec![outer]),
            Node::Expr(Expr::Compare(_)) | Node::Stmt(Stmt::Expr(_) | Stmt::If(_)) => {
                Some(Vec::new())
            }
            Node::Expr(outer @ Expr::Call(call)) => {
                if sema.func(outer).is_some() {
                    return Some(vec![outer]);
                }
                if frame::DISPLAY.is_spelled(last_word(&call.func))
                    && sema.is_predefined(&call.func)
                    || sema.is_builtin(&call.func, "print")
                {
                    return Some(Vec::new());
                }
                let position = call.arguments.args.iter().position(|it| id(it) == id(frame));
                self.parameter_reads(
                    &call.func,
                    position.filter(|_| !has_unpacking(&call.arguments))?,
                )
            }
            Node::Stmt(Stmt::Return(_)) => sema.all_calls_of(sema.enclosing_function(id(frame))?),
            _ => sema.uses_of(frame),
        }
    }

    fn parameter_reads(&self, callee: &'a Expr, position: usize) -> Option<Vec<&'a Expr>> {
        let function =
            self.sema.settled_function(callee).filter(|it| it.decorator_list.is_empty())?;
        let parameter = function
            .parameters
            .posonlyargs
            .iter()
            .chain(&function.parameters.args)
            .nth(position)?;
        let scopes = &self.sema.scopes;
        let symbol =
            scopes.resolve(parameter.name(), scopes.scope_of(id(function.body.first()?)))?;
        Some(symbol.reads.clone())
    }
}
