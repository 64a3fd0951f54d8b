//! Chains of calls, and the calls that came before a frame.

use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_text_size::Ranged;

use super::{Plan, SparkCall};
use crate::python::{Binding, Origin};
use crate::spark::Kind;
use crate::syntax::{id, unwind};

/// An unbroken run of DataFrame calls.
pub struct Chain<'a> {
    /// The frame that the first step is called on: a variable, a read or any other call.
    pub root: &'a Expr,
    pub steps: Vec<SparkCall<'a>>,
    /// The whole expression, with a writer's or another library's calls after the steps.
    pub whole: &'a Expr,
}

impl<'a> Plan<'a> {
    pub fn chains(&self) -> &[Chain<'a>] {
        self.memo.chains.get_or_init(|| {
            let mut is_chained = vec![false; self.tree.size()];
            let mut chains = Vec::new();
            for last in self.calls.iter().filter(|call| call.is_step()) {
                if !is_chained[id(last.expr)] {
                    let chain = self.chain_ending_in(*last);
                    chain.steps.iter().for_each(|step| is_chained[id(step.expr)] = true);
                    chains.push(chain);
                }
            }
            chains.sort_by_key(|chain| chain.root.start());
            chains
        })
    }

    pub fn chain_ending_in(&self, last: SparkCall<'a>) -> Chain<'a> {
        let mut links =
            unwind(last.expr).filter(|expr| self.sema.kind(expr) != Kind::Helpers).peekable();
        let step = |expr: &'a Expr| self.spark_call(expr).filter(SparkCall::is_step);
        let mut steps = Vec::new();
        while let Some(call) = links.peek().and_then(|expr| step(expr)) {
            steps.push(call);
            links.next();
        }
        steps.reverse();
        Chain {
            root: links.next().unwrap_or(last.receiver),
            steps,
            whole: self.chain_end(last.expr),
        }
    }

    /// The outermost call or attribute that is built on `expr`.
    pub fn chain_end(&self, expr: &'a Expr) -> &'a Expr {
        let outer = |inner: &&'a Expr| {
            self.tree.parent_expr(*inner).filter(|outer| match outer {
                Expr::Call(call) => id(&*call.func) == id(*inner),
                outer => outer.is_attribute_expr(),
            })
        };
        std::iter::successors(Some(expr), outer).last().unwrap_or(expr)
    }

    /// The calls that made `expr`, last first, followed through variables.
    pub fn lineage(&self, expr: &'a Expr) -> impl Iterator<Item = SparkCall<'a>> {
        self.ancestry(expr).filter_map(|expr| self.spark_call(expr))
    }

    /// Like [`Self::lineage`], and into the helpers of this file. Good for evidence, not for proof.
    pub fn history(&self, expr: &'a Expr) -> impl Iterator<Item = SparkCall<'a>> {
        self.trace(expr).filter_map(|expr| self.spark_call(expr))
    }

    /// Like [`Self::ancestry`], and on into a helper's one result and out to its one caller.
    pub fn trace(&self, expr: &'a Expr) -> impl Iterator<Item = &'a Expr> {
        let across = |expr: &'a Expr| {
            if let Expr::Call(call) = expr {
                return self
                    .sema
                    .results_of(self.sema.function_defined_as(&call.func)?)
                    .into_iter()
                    .exactly_one()
                    .ok();
            }
            let [&Binding { origin: Origin::Parameter(parameter), node, .. }] =
                self.sema.reaching(expr)[..]
            else {
                return None;
            };
            let function = self.tree.node(node).stmt()?.as_function_def_stmt()?;
            let [caller] = self
                .sema
                .scopes
                .resolve(&function.name, self.sema.scopes.scope_of(node))?
                .reads[..]
            else {
                return None;
            };
            let call = self.tree.call_of(caller)?;
            call.arguments
                .find_argument_value(&parameter.name, function.parameters.index(&parameter.name)?)
        };
        std::iter::successors(Some(expr), move |it| self.ancestry(it).nth(1).or_else(|| across(it)))
            .take(MAX_LINEAGE)
    }

    /// `expr`, then each expression that it is built on, followed through variables.
    pub fn ancestry(&self, expr: &'a Expr) -> impl Iterator<Item = &'a Expr> {
        std::iter::successors(Some(expr), |expr| match expr {
            Expr::Name(_) => self.sema.value_of(expr).filter(|value| value.start() != expr.start()),
            _ => unwind(expr).nth(1),
        })
        .take(MAX_LINEAGE)
    }
}

/// Keeps a file of thousands of `df = df...` lines linear, and ends a cycle of names.
const MAX_LINEAGE: usize = 80;
