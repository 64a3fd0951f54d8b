//! One method called several times in a row, in a chain or in adjacent statements.

use itertools::Itertools;
use ruff_python_ast::Stmt;
use ruff_text_size::{Ranged, TextRange};

use super::{Model, SparkCall};
use crate::spark::Ty;
use crate::syntax::{Node, id};

impl<'a> Model<'a> {
    /// The runs of at least `least` calls. Statements count if each is `df = df.method(...)`.
    pub fn runs_of(&self, method: &str, least: usize) -> Vec<Vec<SparkCall<'a>>> {
        let is_wanted = |call: &SparkCall| call.is(Ty::DataFrame, method);
        let chained = self.chains().iter().flat_map(|chain| chain.steps.split(|it| !is_wanted(it)));
        let mut runs = chained.filter(|it| it.len() >= least).map(<[_]>::to_vec).collect_vec();

        let statements = self.calls.iter().filter(|it| is_wanted(it)).filter_map(|call| {
            let Some(Node::Stmt(stmt @ Stmt::Assign(assign))) = self.parent(id(call.expr)) else {
                return None;
            };
            let symbol = self.scopes.symbol(call.receiver).filter(
                |it| matches!(&assign.targets[..], [only] if self.source(only) == it.name),
            )?;
            // If an error is caught, or another function looks, the steps so far would show.
            let is_private = self.guarded_range(id(stmt)).is_none_or(|it| {
                !self.is_read_outside(symbol, it) && self.loop_around(id(stmt)).is_none()
            }) && (self.is_pure(call.expr) || !self.is_captured(symbol));
            (is_private && self.outer_range(call.expr) == call.expr.range())
                .then_some((*call, stmt))
        });
        let statements = statements.collect_vec();
        let are_adjacent = |(a, first): &(SparkCall, &Stmt), (b, second): &(SparkCall, &Stmt)| {
            let (block, index) = self.block(first);
            block.get(index + 1).is_some_and(|it| id(it) == id(*second))
                && self.source(a.receiver) == self.source(b.receiver)
                && self.program.cell_at(first.start()).range.contains(second.start())
                && self.starts_line(second.start())
        };
        let adjacent = statements.chunk_by(are_adjacent).filter(|it| it.len() >= least);
        runs.extend(adjacent.map(|it| it.iter().map(|(call, _)| *call).collect()));
        runs
    }

    /// From the first call's name to the last call's end, with a comment that follows it at once.
    pub fn span_of(&self, calls: &[SparkCall<'a>]) -> TextRange {
        let last = calls[calls.len() - 1].expr;
        let comment = self
            .trailing_comment(last.end())
            .filter(|it| self.source(TextRange::new(last.end(), it.start())).trim().is_empty());
        TextRange::new(calls[0].name.start(), comment.map_or(last.end(), |it| it.end()))
    }
}
