//! A loop taken apart: what it writes, and how else it touches the frame.

use ruff_python_ast::{CmpOp, Expr, ExprContext, Stmt, StmtFor};
use ruff_text_size::{Ranged, TextRange};

use crate::edit::{Attempt, require};
use crate::rules::Context;
use crate::semantic::SparkCall;
use crate::spark::Ty;
use crate::syntax::{Node, id, suites};

pub struct Loop<'a> {
    pub node: Node<'a>,
    /// A mention of the variable that accumulates.
    pub frame: &'a Expr,
    pub iterable: &'a Expr,
    pub form: Form<'a>,
    pub writes: Vec<Write<'a>>,
    /// Column names that the body looks up in the frame's schema: `name in df.columns`.
    pub lookups: Vec<&'a Expr>,
}

#[derive(Clone, Copy)]
pub enum Form<'a> {
    For(&'a StmtFor),
    Reduce { item: &'a str, initial: &'a Expr },
}

pub struct Write<'a> {
    pub call: SparkCall<'a>,
    pub key: &'a Expr,
    pub value: &'a Expr,
}

pub fn is_store(expr: &Expr) -> bool {
    match expr {
        Expr::Name(it) => it.ctx != ExprContext::Load,
        Expr::Attribute(it) => it.ctx != ExprContext::Load,
        Expr::Subscript(it) => it.ctx != ExprContext::Load,
        _ => false,
    }
}

impl<'a> Loop<'a> {
    pub fn parse(cx: &Context<'a>, node: Node<'a>, frame: &'a Expr) -> Attempt<Self> {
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
                (iterable, Form::Reduce { item: item.name(), initial })
            }
            _ => return Err("a `while` loop has no list of columns".into()),
        };
        let mut this =
            Self { node, frame, iterable, form, writes: Vec::new(), lookups: Vec::new() };
        match form {
            Form::For(each) => this.block(cx, &each.body)?,
            Form::Reduce { .. } => this.chain(cx, cx.chain_end(frame))?,
        }
        require(!this.writes.is_empty(), "the call is nested in more than an `if`")?;
        this.other_mentions(cx)?;
        Ok(this)
    }

    pub fn is_frame(&self, cx: &Context, expr: &Expr) -> bool {
        cx.source(expr) == cx.source(self.frame)
    }

    /// What runs once for each item.
    pub fn body(&self, cx: &Context<'a>) -> TextRange {
        match self.form {
            Form::For(each) => TextRange::new(each.body[0].start(), each.end()),
            Form::Reduce { .. } => cx.chain_end(self.frame).range(),
        }
    }

    fn block(&mut self, cx: &Context<'a>, block: &'a [Stmt]) -> Attempt<()> {
        for stmt in block {
            match stmt {
                Stmt::If(_) => suites(stmt).try_for_each(|branch| self.block(cx, branch))?,
                Stmt::Assign(it) if matches!(&it.targets[..], [only] if self.is_frame(cx, only)) => {
                    cx.own_line(stmt)?;
                    self.chain(cx, &it.value)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn chain(&mut self, cx: &Context<'a>, value: &'a Expr) -> Attempt<()> {
        const OTHER_WORK: &str = "the loop does other work on the frame too";
        let chain = cx.chain_ending_in(cx.spark_call(value).ok_or(OTHER_WORK)?);
        require(self.is_frame(cx, chain.root), OTHER_WORK)?;
        for call in chain.steps {
            require(call.is(Ty::DataFrame, "withColumn"), OTHER_WORK)?;
            let (key, value) = call
                .written()
                .ok_or("its names and expressions are unpacked from items that are not in view")?;
            self.writes.push(Write { call, key, value });
        }
        Ok(())
    }

    /// After the fix the frame stays as it was until the loop ends, so nothing else may look at it.
    fn other_mentions(&mut self, cx: &Context<'a>) -> Attempt<()> {
        // A generator evaluates only its first iterable at once.
        let stored = cx.value_of(self.iterable).and_then(Expr::as_generator_expr);
        let is_deferred = |it: &Expr| {
            self.is_frame(cx, it)
                && stored.is_some_and(|own| !cx.contains(id(&own.generators[0].iter), id(it)))
        };
        require(
            !stored.is_some_and(|it| cx.exprs_in(it).any(is_deferred)),
            "its generator looks at the frame while the loop changes it",
        )?;
        let is_lazy = self.iterable.is_generator_expr();
        let range =
            if is_lazy { self.iterable.range().cover(self.body(cx)) } else { self.body(cx) };
        for mention in cx.nodes_in(range).filter_map(Node::expr) {
            if !self.is_frame(cx, mention) {
                continue;
            }
            let is_own = |write: &Write| {
                id(write.call.receiver) == id(mention)
                    || is_store(mention)
                        && id(cx.statement(id(write.key))) == id(cx.statement(id(mention)))
            };
            let is_column = cx.parent_expr(mention).is_some_and(|it| cx.ty(it) == Ty::Column);
            let is_in_value =
                self.writes.iter().any(|write| cx.contains(id(write.value), id(mention)));
            if !(self.writes.iter().any(is_own)
                || is_column && is_in_value && matches!(self.form, Form::For(_)))
            {
                let lookup = looked_up(cx, mention).filter(|_| matches!(self.form, Form::For(_)));
                self.lookups
                    .push(lookup.ok_or("the body looks at the frame while the loop changes it")?);
            }
        }
        Ok(())
    }
}

/// The name in `name in df.columns`, `df.schema[name]`, `dict(df.dtypes)[name]` or
/// `df.select(name).dtypes`.
fn looked_up<'a>(cx: &Context<'a>, frame: &'a Expr) -> Option<&'a Expr> {
    let property = cx.parent_expr(frame)?;
    let outer = cx.parent_expr(property)?;
    match (property.as_attribute_expr()?.attr.as_str(), outer) {
        ("columns", Expr::Compare(it)) if matches!(*it.ops, [CmpOp::In | CmpOp::NotIn]) => {
            Some(&it.left)
        }
        ("schema", Expr::Subscript(it))
            if cx.ty(&it.slice) != Ty::Collection && !it.slice.is_number_literal_expr() =>
        {
            Some(&it.slice)
        }
        ("dtypes", Expr::Call(it)) if cx.is_builtin(&it.func, "dict") => {
            Some(&cx.parent_expr(outer)?.as_subscript_expr()?.slice)
        }
        ("select", Expr::Call(it)) if it.arguments.len() == 1 => {
            let is_schema = matches!(
                cx.parent_expr(outer)?.as_attribute_expr()?.attr.as_str(),
                "dtypes" | "schema"
            );
            it.arguments.args.first().filter(|name| is_schema && name.is_name_expr())
        }
        _ => None,
    }
}
