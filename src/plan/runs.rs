//! One method called several times in a row, in a chain or in adjacent statements.

use itertools::Itertools;
use ruff_python_ast::Stmt;
use ruff_text_size::Ranged;

use super::{Plan, SparkCall};
use crate::spark::Method;
use crate::syntax::{Node, id, same};

impl<'a> Plan<'a> {
    /// The runs of at least `least` calls. Statements count if each is `df = df.method(...)`.
    pub fn runs_of(&self, method: Method, least: usize) -> Vec<Vec<SparkCall<'a>>> {
        let is_wanted = |call: &SparkCall| call.method == method;
        let chained = self.chains().iter().flat_map(|chain| chain.steps.split(|it| !is_wanted(it)));
        let mut runs = chained.filter(|it| it.len() >= least).map(<[_]>::to_vec).collect_vec();

        let statements = self.calls.iter().filter(|it| is_wanted(it)).filter_map(|call| {
            let Some(Node::Stmt(stmt @ Stmt::Assign(assign))) = self.tree.parent(id(call.expr))
            else {
                return None;
            };
            let is_own = call.receiver.is_name_expr()
                && matches!(&assign.targets[..], [only] if same(only, call.receiver));
            (is_own && self.tree.outer_range(call.expr) == call.expr.range())
                .then_some((*call, stmt))
        });
        let statements = statements.collect_vec();
        let are_adjacent = |(a, first): &(SparkCall, &Stmt), (b, second): &(SparkCall, &Stmt)| {
            let (block, index) = self.tree.block(first);
            block.get(index + 1).is_some_and(|it| id(it) == id(*second))
                && same(a.receiver, b.receiver)
                && self.tree.program.cell_at(first.start()).range.contains(second.start())
                && self.tree.starts_line(second.start())
        };
        let adjacent = statements.chunk_by(are_adjacent).filter(|it| it.len() >= least);
        runs.extend(adjacent.map(|it| it.iter().map(|(call, _)| *call).collect()));
        runs
    }
}
