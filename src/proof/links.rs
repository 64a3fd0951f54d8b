//! A frame, a dict or a list that was built step by step, as its steps and their conditions.

use ruff_python_ast::{BoolOp, CmpOp, UnaryOp};

use super::term::{Head, Term};
use super::terms::Terms;
use crate::python::Value;

/// One step of a frame, a dict or a list, with the tests under which it is taken.
pub struct Link<'t> {
    pub tests: Vec<Term<'t>>,
    pub term: Term<'t>,
}

impl<'t> Terms<'t, '_> {
    /// The test that all of `tests` hold.
    pub fn all(&self, tests: &[Term<'t>]) -> Term<'t> {
        match tests {
            [] => self.literal(Value::Bool(true)),
            [only] => only,
            _ => self.make(Head::Boolean(BoolOp::And), tests),
        }
    }

    /// The opposite of a test.
    pub fn not(&self, test: Term<'t>) -> Term<'t> {
        match test.head {
            Head::Literal(Value::Bool(holds)) => self.literal(Value::Bool(!holds)),
            Head::Unary(UnaryOp::Not) => test.args[0],
            _ => self.make(Head::Unary(UnaryOp::Not), [test]),
        }
    }

    /// The simplest tests that all hold just when `test` does, each spelled in one way.
    pub fn conjuncts(&self, test: Term<'t>) -> Vec<Term<'t>> {
        let is_negated = test.head == Head::Unary(UnaryOp::Not);
        let inner = if is_negated { test.args[0] } else { test };
        let signed = |part| if is_negated { self.not(part) } else { part };
        match inner.head {
            Head::Boolean(op) if (op == BoolOp::Or) == is_negated => {
                inner.args.iter().flat_map(|part| self.conjuncts(signed(part))).collect()
            }
            Head::Compare(op @ (CmpOp::NotEq | CmpOp::NotIn | CmpOp::IsNot)) => {
                vec![signed(self.not(self.make(Head::Compare(op.negate()), &inner.args[..])))]
            }
            _ => vec![test],
        }
    }

    /// Takes the last link off `top`, or all those of its last `if`. Gives them in order, and what is left.
    pub fn last_links(
        &self,
        top: Term<'t>,
        is_link: &dyn Fn(Term) -> bool,
    ) -> Option<(Vec<Link<'t>>, Term<'t>)> {
        let (Head::Choice, &[test, then, otherwise]) = (&top.head, &top.args[..]) else {
            return is_link(top)
                .then(|| (vec![Link { tests: Vec::new(), term: top }], top.args[0]));
        };
        let (mut rests, mut branches) = ([then, otherwise], [Vec::new(), Vec::new()]);
        while rests[0] != rests[1] {
            let newer = usize::from(rests[1].serial > rests[0].serial);
            let (links, rest) = self.last_links(rests[newer], is_link)?;
            branches[newer].splice(..0, links);
            rests[newer] = rest;
        }
        for (links, test) in branches.iter_mut().zip([test, self.not(test)]) {
            let tests = self.conjuncts(test);
            links.iter_mut().for_each(|link| drop(link.tests.splice(..0, tests.clone())));
        }
        Some((branches.into_iter().flatten().collect(), rests[0]))
    }

    /// The same, until `is_enough` for the number of links and what is left.
    pub fn links_until(
        &self,
        mut rest: Term<'t>,
        is_link: &dyn Fn(Term) -> bool,
        is_enough: impl Fn(usize, Term) -> bool,
    ) -> Option<(Vec<Link<'t>>, Term<'t>)> {
        let mut all = Vec::new();
        while !is_enough(all.len(), rest) {
            let (links, below) = self.last_links(rest, is_link)?;
            all.extend(links.into_iter().rev());
            rest = below;
        }
        all.reverse();
        Some((all, rest))
    }

    /// The puts that made a dict, if the changed code built it.
    pub fn entries(&self, dict: Term<'t>) -> Option<Vec<Link<'t>>> {
        Some(
            self.links_until(dict, &|it| it.head == Head::Put, |_, rest| rest.head == Head::Dict)?
                .0,
        )
    }

    /// A call's items one by one, whether they came so, in a list or in a comprehension.
    pub fn items(&self, given: &[Term<'t>]) -> Vec<Link<'t>> {
        let items = given.iter().flat_map(|item| {
            let list = if item.head == Head::Starred { item.args[0] } else { item };
            let Some((appends, start)) =
                self.links_until(list, &|it| it.head == Head::Append, |_, rest| {
                    rest.head == Head::List
                })
            else {
                return vec![Link { tests: Vec::new(), term: item }];
            };
            let appended = appends.into_iter().map(|link| Link { term: link.term.args[1], ..link });
            self.items(&start.args).into_iter().chain(appended).collect()
        });
        items.collect()
    }
}
