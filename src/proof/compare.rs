//! Whether two terms are equal: by being one, by a law, or part by part.

use rustc_hash::FxHashSet;

use super::laws::LAWS;
use super::machine::{Machine, Side};
use super::names::Names;
use super::regions::{Code, Region};
use super::role::Role;
use super::term::Term;
use super::terms::Terms;
use crate::edit::{Attempt, require};
use crate::plan::Plan;
use crate::project::Surroundings;
use crate::spark::ColumnName;
use crate::syntax::{id, unwind};

pub const DIFFERS: &str = "the rewrite could not be shown to compute the same";

pub struct Comparison<'c, 't, 'a> {
    pub terms: &'t Terms<'t, 'a>,
    pub names: &'c Names<'t, 'a>,
    pub plan: &'a Plan<'a>,
    pub around: Surroundings<'a>,
    /// While writes are being merged: the frames that they start from, before and after.
    pub merging: Option<[Term<'t>; 2]>,
    /// The names that the write in hand looks up in a schema, which now lacks the earlier writes.
    pub looked_up: Vec<Term<'t>>,
    pub shown: FxHashSet<(Term<'t>, Term<'t>, Role<'t>)>,
}

impl<'c, 't, 'a: 't> Comparison<'c, 't, 'a> {
    pub fn new(
        terms: &'t Terms<'t, 'a>,
        names: &'c Names<'t, 'a>,
        around: Surroundings<'a>,
    ) -> Self {
        let (merging, looked_up, shown) = Default::default();
        Self { terms, names, plan: terms.plan, around, merging, looked_up, shown }
    }

    /// Whether `new` can stand for `old` in any use.
    pub fn equal(&mut self, old: Term<'t>, new: Term<'t>) -> Attempt {
        self.equal_as(old, new, Role::default())
    }

    pub fn equal_as(&mut self, old: Term<'t>, new: Term<'t>, role: Role<'t>) -> Attempt {
        if old == new || self.shown.contains(&(old, new, role)) {
            return Ok(());
        }
        match LAWS.iter().find_map(|law| law(self, old, new, role)) {
            Some(outcome) => outcome?,
            None => self.alike(old, new, role)?,
        }
        self.shown.insert((old, new, role));
        Ok(())
    }

    pub fn all_equal(&mut self, old: &[Term<'t>], new: &[Term<'t>]) -> Attempt {
        require(old.len() == new.len(), DIFFERS)?;
        old.iter().zip(new).try_for_each(|(old, new)| self.equal(old, new))
    }

    fn alike(&mut self, old: Term<'t>, new: Term<'t>, role: Role<'t>) -> Attempt {
        if old.head != new.head || old.args.len() != new.args.len() {
            // Either side may use a variable for what the other spells out.
            return match [old, new].map(|it| self.names.definition(it)) {
                [_, Some(source)] => self.equal_as(old, self.term_of(source), role),
                [Some(source), _] => self.equal_as(self.term_of(source), new, role),
                _ => Err(DIFFERS.into()),
            };
        }
        if old.moment != new.moment {
            require(!old.is_effect(), "it would change the order of two calls")?;
            if !self.terms.value(old).is_some_and(|value| value.is_known() && !value.is_mutable()) {
                let value = self.terms.quoted(old, "a value that it reads");
                self.terms.assume(format!("assumes that no call in between changes {value}"));
            }
        }
        for (index, (a, b)) in
            old.args.iter().zip(&new.args).enumerate().filter(|(_, (a, b))| a != b)
        {
            self.equal_as(a, b, role.of_operand(self.terms, old, index))?;
        }
        Ok(())
    }

    /// What an expression of the old program gives, where it stands.
    pub fn term_of(&self, expr: &'a ruff_python_ast::Expr) -> Term<'t> {
        let (tree, scopes) = (self.plan.tree, &self.plan.sema.scopes);
        let (block, at) = tree.block(tree.statement(id(expr)));
        let region = Region { block, run: at..at + 1, new: &[], code: Code { tree, scopes } };
        let visited = self.names.visited.take();
        let term = Machine::new(self.names, &region, Side::Before).eval(expr);
        self.names.visited.replace(visited);
        term
    }

    /// All of a frame's columns, if they are known.
    pub fn columns_of(&self, frame: Term<'t>) -> Option<Vec<ColumnName>> {
        self.plan.schema(self.names.definition(frame).or(self.terms.origin(frame))?).names()
    }

    /// Every law is about Spark, so the frame that `step` is called on must be Spark's.
    pub fn require_frame(&self, step: Term<'t>) {
        let call = self.terms.origin(step).and_then(|expr| self.plan.spark_call(expr));
        match call.map(|call| call.receiver) {
            Some(frame) => self.require_spark(frame),
            None => self.terms.assume("assumes that the frame is a Spark DataFrame"),
        }
    }

    pub fn require_spark(&self, frame: &'a ruff_python_ast::Expr) {
        if !self.plan.sema.is_surely_frame(frame, true) {
            let root = unwind(frame).take_while(|link| self.plan.sema.kind(link).is_spark()).last();
            let name = self.plan.tree.quote(root.unwrap_or(frame)).flattened();
            let name = if name.len() <= 40 { format!("`{name}`") } else { "the frame".into() };
            self.terms.assume(format!("assumes that {name} is always a Spark DataFrame"));
        }
    }
}
