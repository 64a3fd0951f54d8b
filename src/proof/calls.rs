//! Calls on paper: those that build a plan, those that only read, and effects.

use itertools::Itertools;
use ruff_python_ast::{Arguments, Expr, ExprCall};
use ruff_text_size::Ranged;

use super::expressions::is_built;
use super::machine::{Machine, Side};
use super::statements::is_dict;
use super::term::{Head, TIMELESS, Term};
use crate::spark::{self, Class, Function, Kind, Member, Signature, Work, column, frame, func};
use crate::syntax::id;

impl<'t, 'a: 't> Machine<'_, 't, 'a> {
    pub fn call(&mut self, expr: &'t Expr, call: &'t ExprCall) -> Term<'t> {
        let term = self.apply(expr, call);
        // With other arguments a callee still gives the same kind of value.
        match (&term.head, self.side) {
            (Head::Call, Side::Before) => term.args[0].result.set(self.names.sema.kind(expr)),
            (Head::Call, Side::After) if term.kind.get() == Kind::Unknown => {
                term.kind.set(term.args[0].result.get())
            }
            _ => {}
        }
        term
    }

    fn apply(&mut self, expr: &'t Expr, call: &'t ExprCall) -> Term<'t> {
        let callee = match &*call.func {
            Expr::Attribute(part) => {
                let receiver = self.eval(&part.value);
                if let Some(member) = self.member(receiver, &part.attr) {
                    return self.method(member, receiver, &call.arguments);
                }
                let known = self.module_member(receiver, &part.attr);
                known.unwrap_or_else(|| self.terms.make(Head::Attribute(&part.attr), [receiver]))
            }
            other => self.eval(other),
        };
        if let Head::Import(path) = &callee.head {
            let function = path.rsplit('.').next().and_then(spark::function);
            if let Some(function) = function.filter(|_| callee.kind.get() == Kind::Function) {
                return self.function(expr, function, &call.arguments);
            }
            if let ("functools.reduce", [step, items, first]) =
                (path.as_str(), &call.arguments.args[..])
                && let Some(result) = self.reduce(expr.range(), step, items, first)
            {
                return result;
            }
        }
        self.other_call(expr, callee, &call.arguments)
    }

    /// The method of Spark's that `receiver.name(...)` calls.
    fn member(&self, receiver: Term<'t>, name: &str) -> Option<&'static Member> {
        let builds_column = |expr| self.terms.plan.column(expr).is_column();
        if receiver.kind.get() == Kind::Unknown
            && spark::member(Kind::Column, name).is_some()
            && self.terms.origin(receiver).is_some_and(builds_column)
        {
            receiver.kind.set(Kind::Column);
        }
        spark::member(receiver.kind.get(), name).filter(|it| it.on.is_spark() && !it.is_property)
    }

    /// It is an effect unless the old code shows that its callee has none.
    fn other_call(
        &mut self,
        expr: &'t Expr,
        callee: Term<'t>,
        arguments: &'t Arguments,
    ) -> Term<'t> {
        let args = [vec![callee], self.arguments(&Signature(&[]), arguments)].concat();
        if self.side == Side::Before && self.names.sema.is_pure_call(self.terms.old(id(expr))) {
            callee.is_pure_callee.set(true);
        }
        if callee.is_pure_callee.get() {
            // A UDF is not among them: it is pickled, with all that it reads, when it is first applied.
            let is_timeless = matches!(callee.kind.get(), Kind::Types | Kind::Window);
            let moment = if is_timeless { TIMELESS } else { self.now };
            return self.attempt(self.terms.make_at(Head::Call, args, moment));
        }
        // The new code may look into a dict of Columns that it has built.
        match callee.head {
            Head::Attribute(name @ ("items" | "get")) if is_dict(callee.args[0]) => {
                callee.result.set(if name == "get" { Kind::Column } else { Kind::Collection });
                self.terms.make(Head::Call, args)
            }
            _ => self.effect(Head::Call, args),
        }
    }

    fn method(
        &mut self,
        member: &'static Member,
        receiver: Term<'t>,
        arguments: &'t Arguments,
    ) -> Term<'t> {
        let mut args = [vec![receiver], self.arguments(&member.signature, arguments)].concat();
        match (member.id, &args[1..]) {
            (frame::TRANSFORM, [function, ..])
                if ["func", "self"].iter().all(|own| arguments.find_keyword(own).is_none())
                    && function.head != Head::Starred =>
            {
                args.swap(0, 1);
                let call = self.effect(Head::Call, args);
                self.run.transforms.push(call);
                return call;
            }
            // It unpacks a list that it is given.
            (column::ISIN, [list]) if list.head == Head::List => {
                args = [&[receiver], &list.args[..]].concat()
            }
            (frame::WITH_COLUMN, [_, value]) => value.kind.set(Kind::Column),
            _ => {}
        }
        if !member.is_pure {
            return self.effect(Head::Method(member.id), args);
        }
        // A reader or a writer is changed in place, and what a table holds can change.
        let is_stateful = member.work == Work::Read
            || !matches!(
                member.on,
                Kind::DataFrame | Kind::Grouped | Kind::Helpers | Kind::Column | Kind::Window
            );
        self.build_with_spark(Head::Method(member.id), args, is_stateful)
    }

    fn function(
        &mut self,
        expr: &'t Expr,
        function: &'static Function,
        arguments: &'t Arguments,
    ) -> Term<'t> {
        let args = self.arguments(&function.signature, arguments);
        let is_random = function.class == Class::Random
            || function.id == func::EXPR
                && self.side == Side::Before
                && !self.terms.plan.is_repeatable(self.terms.old(id(expr)));
        // The session fills in each `${setting}` as it parses SQL.
        let is_fixed_sql = |text: &Term<'t>| {
            self.terms
                .value(text)
                .is_some_and(|it| it.as_str().is_some_and(|it| !it.contains("${")))
        };
        let reads_session = function.id == func::EXPR && !args.iter().all(is_fixed_sql);
        let mut term =
            self.build_with_spark(Head::Function(function.id, function.name), args, false);
        if reads_session {
            term = self.terms.make_at(term.head.clone(), &term.args[..], self.now);
        }
        // Each call of `rand` draws a seed of its own.
        term.is_random.update(|it| it || is_random);
        if !term.is_random.get() {
            return term;
        }
        let draws = self.draws.entry(term).or_default();
        *draws += 1;
        let drawn = self.terms.other(("draw", *draws), [term]);
        drawn.kind.set(Kind::Column);
        drawn
    }

    fn build_with_spark(
        &mut self,
        head: Head<'t>,
        args: Vec<Term<'t>>,
        is_stateful: bool,
    ) -> Term<'t> {
        let term = self.terms.make(head, args);
        // A list is read when the call takes it, and an effect could have changed it.
        let takes_list = |at: usize| {
            term.parameter(at).is_some_and(|it| it.repeats)
                && !is_built(term.args[at])
                && term.args[at].kind.get() != Kind::Plain
        };
        let is_timeless = !is_stateful && !(0..term.args.len()).any(takes_list);
        if !is_stateful {
            self.meet_session(term.kind.get(), true);
        }
        // Spark looks a name up only in the step that uses it.
        if term.func() == Some(func::COL) {
            return term;
        }
        self.attempt(if is_timeless {
            term
        } else {
            self.terms.make_at(term.head.clone(), &term.args[..], self.now)
        })
    }

    /// Evaluates them as they are written, and gives them in the order of the parameters.
    fn arguments(
        &mut self,
        Signature(parameters): &Signature,
        arguments: &'t Arguments,
    ) -> Vec<Term<'t>> {
        let mut given = arguments.args.iter().map(|argument| self.eval(argument)).collect_vec();
        let named = arguments.keywords.iter().map(|keyword| {
            let name = keyword.arg.as_deref().unwrap_or("**");
            let position =
                parameters.iter().take_while(|it| !it.repeats).position(|it| it.name == name);
            (position.unwrap_or(usize::MAX), name, self.eval(&keyword.value))
        });
        let is_spread = given.iter().any(|it| it.head == Head::Starred);
        for (position, name, value) in
            named.collect_vec().into_iter().sorted_by_key(|(position, ..)| *position)
        {
            let is_in_place = position == given.len() && !is_spread;
            given.push(if is_in_place {
                value
            } else {
                self.terms.make(Head::Keyword(name), [value])
            });
        }
        given
    }
}
