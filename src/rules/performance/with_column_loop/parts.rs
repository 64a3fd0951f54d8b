//! A loop taken apart: its items, and what it writes.

use itertools::Itertools;
use ruff_python_ast::{Expr, Stmt, StmtFor};
use ruff_text_size::Ranged;
use ruff_text_size::TextRange;

use crate::edit::{Attempt, require};
use crate::plan::SparkCall;
use crate::python::Origin;
use crate::rules::Context;
use crate::spark::frame;
use crate::syntax::{Node, NodeId, id, same, suites};

pub struct Loop<'a> {
    pub node: Node<'a>,
    /// A mention of the variable that accumulates.
    pub frame: &'a Expr,
    pub iterable: &'a Expr,
    pub form: Form<'a>,
    pub writes: Vec<Write<'a>>,
}

#[derive(Clone, Copy)]
pub enum Form<'a> {
    For(&'a StmtFor),
    /// `step` is the lambda, and `item` its second parameter.
    Reduce {
        step: NodeId,
        item: &'a str,
        initial: &'a Expr,
    },
}

pub struct Write<'a> {
    pub call: SparkCall<'a>,
    pub key: &'a Expr,
    pub value: &'a Expr,
}

impl<'a> Loop<'a> {
    pub fn parse(cx: Context<'a>, node: Node<'a>, frame: &'a Expr) -> Attempt<Self> {
        let (iterable, form) = match node {
            Node::Stmt(Stmt::For(each)) => {
                require(
                    each.orelse.is_empty() && !each.is_async,
                    "the loop has an `else` or is `async`",
                )?;
                (&*each.iter, Form::For(each))
            }
            Node::Expr(Expr::Call(reduce)) => {
                let [Expr::Lambda(step), iterable, initial] = &reduce.arguments.args[..] else {
                    return Err("the `reduce` has no initial frame".into());
                };
                let parameters = step.parameters.as_ref().filter(|it| it.len() == 2);
                let item = parameters
                    .and_then(|it| it.iter().nth(1))
                    .ok_or("its function takes more than a frame and an item")?;
                (iterable, Form::Reduce { step: id(step), item: item.name(), initial })
            }
            _ => return Err("a `while` loop has no list of columns".into()),
        };
        let mut this = Self { node, frame, iterable, form, writes: Vec::new() };
        match form {
            Form::For(each) => this.block(cx, &each.body)?,
            Form::Reduce { .. } => this.chain(cx, cx.plan.chain_end(frame))?,
        }
        require(!this.writes.is_empty(), "the call is nested in more than an `if`")?;
        require(
            !this.has_lazy_look(cx),
            "its generator looks at the frame while the loop changes it",
        )?;
        Ok(this)
    }

    pub fn is_frame(&self, expr: &Expr) -> bool {
        same(expr, self.frame)
    }

    /// The expression that the frame has when the loop starts, if the loop never starts from its own result.
    pub fn first_value(&self, cx: Context<'a>) -> Option<&'a Expr> {
        if let Form::Reduce { initial, .. } = self.form {
            return Some(initial);
        }
        let bindings = cx.sema.reaching(self.frame);
        let outside =
            bindings.iter().filter(|binding| !self.node.range().contains_inclusive(binding.at));
        let Origin::Value(value) = outside.exactly_one().ok()?.origin else { return None };
        // It can run again in an outer loop, or as a notebook's cell.
        let cell = |offset| cx.tree.program.cell_at(offset).range;
        let runs_again = cell(value.start()) != cell(self.node.start())
            || cx
                .sema
                .loop_around(self.node.id())
                .is_some_and(|outer| !cx.tree.contains(id(outer), id(value)));
        (!runs_again).then_some(value)
    }

    /// What runs once for each item.
    pub fn body(&self, cx: Context<'a>) -> TextRange {
        match self.form {
            Form::For(each) => TextRange::new(each.body[0].start(), each.end()),
            Form::Reduce { .. } => cx.plan.chain_end(self.frame).range(),
        }
    }

    fn block(&mut self, cx: Context<'a>, block: &'a [Stmt]) -> Attempt<()> {
        for stmt in block {
            match stmt {
                Stmt::If(_) => suites(stmt).try_for_each(|branch| self.block(cx, branch))?,
                Stmt::Assign(it) if matches!(&it.targets[..], [only] if self.is_frame( only)) => {
                    cx.edit.own_line(stmt)?;
                    self.chain(cx, &it.value)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn chain(&mut self, cx: Context<'a>, value: &'a Expr) -> Attempt<()> {
        const OTHER_WORK: &str = "the loop does other work on the frame too";
        let chain = cx.plan.chain_ending_in(cx.plan.spark_call(value).ok_or(OTHER_WORK)?);
        require(self.is_frame(chain.root), OTHER_WORK)?;
        for call in chain.steps {
            require(call.method == frame::WITH_COLUMN, OTHER_WORK)?;
            let (key, value) = call
                .written()
                .ok_or("its names and expressions are unpacked from items that are not in view")?;
            self.writes.push(Write { call, key, value });
        }
        Ok(())
    }

    /// A generator evaluates all but its first iterable while the loop runs, which the proof cannot see.
    fn has_lazy_look(&self, cx: Context<'a>) -> bool {
        let source = cx.sema.value_of(self.iterable).unwrap_or(self.iterable);
        source.as_generator_expr().is_some_and(|generator| {
            let is_eager = |it: &Expr| cx.tree.contains(id(&generator.generators[0].iter), id(it));
            cx.tree.exprs_in(generator).any(|it| self.is_frame(it) && !is_eager(it))
        })
    }
}
