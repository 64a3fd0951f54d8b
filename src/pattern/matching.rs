use std::mem::discriminant;

use itertools::Itertools;
use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::helpers::is_dotted_name;
use ruff_python_ast::{AnyNodeRef, ArgOrKeyword, Expr, ExprCall, NodeKind};
use ruff_text_size::{Ranged, TextRange};

use super::{Constraint, ONE, Pattern, many, metavariable, pyspark_member};
use crate::plan::Plan;
use crate::spark::{self, Kind};
use crate::syntax::{has_unpacking, number};

pub struct Match<'p, 'a> {
    pub(super) pattern: &'p Pattern,
    pub expr: &'a Expr,
    pub(super) singles: Vec<(&'p str, &'a Expr)>,
    /// The source of each argument that a `$$$XS` took, keyword included.
    pub(super) runs: Vec<(&'p str, Vec<TextRange>)>,
    /// What each node of the pattern, by its range there, matched.
    pub(super) pairs: Vec<(TextRange, &'a Expr)>,
}

impl Pattern {
    /// Whether a call already has a keyword that the rewrite adds, which `$$$XS` would take in.
    fn is_done(&self, expr: &Expr) -> bool {
        let has = |call: &Expr, name: &str| {
            call.as_call_expr().is_some_and(|it| it.arguments.find_keyword(name).is_some())
        };
        let added = self
            .replace
            .iter()
            .filter_map(|it| it.expr.as_call_expr())
            .filter(|it| it.arguments.args.iter().any(|it| many(it).is_some()));
        added
            .flat_map(|it| &it.arguments.keywords)
            .flat_map(|it| &it.arg)
            .any(|it| has(expr, it) && !has(&self.find.expr, it))
    }

    pub fn matches<'p, 'a>(&'p self, plan: &Plan<'a>) -> Vec<Match<'p, 'a>> {
        let attempt = |expr: &'a Expr| {
            let mut found = Match {
                pattern: self,
                expr,
                singles: Vec::new(),
                runs: Vec::new(),
                pairs: Vec::new(),
            };
            (found.unify(plan, &self.find.expr, expr) && !self.is_done(expr)).then_some(found)
        };
        match self.anchor {
            // Most patterns call a method of a Spark class, and the model has those calls listed.
            Some((spellings, depth)) => {
                let calls = plan
                    .calls
                    .iter()
                    .filter(|call| spellings.iter().any(|it| it.id == call.method));
                let around = |expr| {
                    std::iter::successors(Some(expr), |it| plan.tree.parent_expr(*it)).nth(depth)
                };
                calls.filter_map(|it| attempt(around(it.expr)?)).collect()
            }
            None => {
                // `helpers.old` also matches an imported `old`.
                let names = self
                    .find
                    .expr
                    .is_attribute_expr()
                    .then(|| plan.tree.nodes_of(NodeKind::ExprName));
                let nodes = plan.tree.nodes_of(AnyNodeRef::from(&self.find.expr).kind());
                let nodes = nodes.merge_by(names.into_iter().flatten(), |a, b| a.id() < b.id());
                nodes.filter_map(|it| attempt(it.expr()?)).collect()
            }
        }
    }
}

impl<'p, 'a> Match<'p, 'a> {
    /// What `$NAME` matched.
    pub fn get(&self, name: &str) -> Option<&'a Expr> {
        self.singles.iter().find(|(it, _)| it.strip_prefix(ONE) == Some(name)).map(|(_, it)| *it)
    }

    fn unify(&mut self, plan: &Plan<'a>, wanted: &'p Expr, expr: &'a Expr) -> bool {
        let is_match = self.compare(plan, wanted, expr);
        if is_match {
            self.pairs.push((wanted.range(), expr));
        }
        is_match
    }

    fn compare(&mut self, plan: &Plan<'a>, wanted: &'p Expr, expr: &'a Expr) -> bool {
        if let Some(name) = metavariable(wanted) {
            return self.capture(plan, name, expr);
        }
        match (pyspark_member(wanted), plan.sema.kind(expr)) {
            (Some((Kind::Functions, name)), _) => {
                return plan.sema.function_named(expr).is_some_and(|it| it.name == name);
            }
            (Some((_, name)), ty) => {
                return ty == Kind::Types && plan.sema.last_name(expr).as_deref() == Some(name);
            }
            (None, _) => {}
        }
        match (wanted, expr) {
            (Expr::Name(name), _) if name.id == "spark" => plan.sema.kind(expr) == Kind::Session,
            (Expr::Name(name), _) if name.id == "Window" => plan.is_window_class(expr),
            (Expr::Name(name), Expr::Name(it)) => name.id == it.id,
            (Expr::Attribute(_), _)
                if is_dotted_name(wanted) && self.is_imported_as(plan, wanted, expr) =>
            {
                true
            }
            (Expr::Attribute(a), Expr::Attribute(b)) => {
                let spelling =
                    |name: &str| spark::member(plan.sema.kind(&b.value), name).map(|it| it.id);
                (a.attr.id == b.attr.id
                    || spelling(&a.attr).is_some_and(|it| Some(it) == spelling(&b.attr)))
                    && self.unify(plan, &a.value, &b.value)
            }
            (Expr::Call(a), Expr::Call(b)) => {
                self.unify(plan, &a.func, &b.func) && self.arguments(plan, a, b, expr)
            }
            (Expr::BinOp(a), Expr::BinOp(b)) => {
                a.op == b.op && self.all(plan, [&*a.left, &*a.right], [&*b.left, &*b.right])
            }
            (Expr::UnaryOp(a), Expr::UnaryOp(b)) => {
                a.op == b.op && self.unify(plan, &a.operand, &b.operand)
            }
            (Expr::Compare(a), Expr::Compare(b)) => {
                a.ops == b.ops
                    && self.unify(plan, &a.left, &b.left)
                    && self.all(plan, &*a.comparators, &*b.comparators)
            }
            (Expr::BoolOp(a), Expr::BoolOp(b)) => {
                a.op == b.op
                    && a.values.len() == b.values.len()
                    && self.all(plan, &a.values, &b.values)
            }
            (Expr::Subscript(a), Expr::Subscript(b)) => {
                a.ctx == b.ctx && self.all(plan, [&*a.slice, &*a.value], [&*b.slice, &*b.value])
            }
            (Expr::Starred(a), Expr::Starred(b)) => self.unify(plan, &a.value, &b.value),
            (Expr::If(a), Expr::If(b)) => {
                self.all(plan, [&*a.test, &*a.body, &*a.orelse], [&*b.test, &*b.body, &*b.orelse])
            }
            (Expr::List(a), Expr::List(b)) => self.items(plan, &a.elts, &b.elts),
            (Expr::Tuple(a), Expr::Tuple(b)) => self.items(plan, &a.elts, &b.elts),
            (Expr::Dict(a), Expr::Dict(b)) => {
                let parts =
                    |item: &'p ruff_python_ast::DictItem| item.key.iter().chain([&item.value]);
                a.len() == b.len()
                    && self.all(
                        plan,
                        a.iter().flat_map(parts),
                        b.iter().flat_map(|it| it.key.iter().chain([&it.value])),
                    )
            }
            _ => {
                discriminant(wanted) == discriminant(expr)
                    && ComparableExpr::from(wanted) == ComparableExpr::from(expr)
            }
        }
    }

    /// `helpers.old` matches `old` after `from helpers import old`.
    fn is_imported_as(&self, plan: &Plan<'a>, wanted: &Expr, expr: &Expr) -> bool {
        let path = &self.pattern.find.text[wanted.range()];
        !path.starts_with(ONE) && plan.sema.import_path(expr).is_some_and(|it| it == path)
    }

    fn all(
        &mut self,
        plan: &Plan<'a>,
        wanted: impl IntoIterator<Item = &'p Expr>,
        exprs: impl IntoIterator<Item = &'a Expr>,
    ) -> bool {
        wanted.into_iter().zip(exprs).all(|(a, b)| self.unify(plan, a, b))
    }

    fn capture(&mut self, plan: &Plan<'a>, name: &'p str, expr: &'a Expr) -> bool {
        if let Some((_, earlier)) = self.singles.iter().find(|(it, _)| *it == name) {
            return ComparableExpr::from(*earlier) == ComparableExpr::from(expr);
        }
        let is_allowed = match self.pattern.constraints.get(name) {
            None => !expr.is_starred_expr(),
            Some(Constraint::String) => expr.is_string_literal_expr(),
            Some(Constraint::Number) => number(expr).is_some(),
            Some(constraint) => constraint.kind() == Some(plan.sema.kind(expr)),
        };
        self.singles.extend(is_allowed.then_some((name, expr)));
        is_allowed
    }

    fn items(&mut self, plan: &Plan<'a>, wanted: &'p [Expr], items: &'a [Expr]) -> bool {
        let Some((at, name)) = wanted.iter().enumerate().find_map(|(at, it)| Some((at, many(it)?)))
        else {
            return wanted.len() == items.len() && self.all(plan, wanted, items);
        };
        let Some(taken) = (items.len() + 1).checked_sub(wanted.len()) else { return false };
        self.runs.push((
            name,
            items[at..at + taken].iter().map(|it| plan.tree.outer_range(it)).collect(),
        ));
        self.all(plan, &wanted[..at], items)
            && self.all(plan, &wanted[at + 1..], &items[at + taken..])
    }

    /// Where Spark's signature is known, an argument matches by position and by keyword alike.
    fn arguments(
        &mut self,
        plan: &Plan<'a>,
        wanted: &'p ExprCall,
        call: &'a ExprCall,
        expr: &'a Expr,
    ) -> bool {
        let rest =
            wanted.arguments.args.iter().enumerate().find_map(|(at, it)| Some((at, many(it)?)));
        let has_others = call.arguments.len() != wanted.arguments.len()
            || has_unpacking(&call.arguments) && !has_unpacking(&wanted.arguments);
        if rest.is_none() && has_others {
            return false;
        }
        let signature = plan
            .sema
            .function_named(&call.func)
            .map(|it| &it.signature)
            .or(plan.spark_call(expr).map(|it| &it.member.signature));
        let parameters = signature.map_or(&[][..], |it| it.0);
        let named =
            parameters.iter().take_while(|it| !it.repeats).map(|it| it.name).collect::<Vec<_>>();
        let (args, mut used) = (&call.arguments.args, Vec::new());
        let certain = args.iter().take_while(|it| !it.is_starred_expr()).count();
        let by_keyword = |name: &str| call.arguments.find_keyword(name).map(|it| &it.value);
        let positional =
            wanted.arguments.args.iter().enumerate().filter(|(_, it)| many(it).is_none()).map(
                |(at, it)| {
                    let found = match rest {
                        Some((rest, _)) if at > rest => (args.len() + at)
                            .checked_sub(wanted.arguments.args.len())
                            .filter(|it| *it >= rest)
                            .map(|it| &args[it]),
                        _ => args
                            .get(at)
                            .filter(|_| at <= certain)
                            .or_else(|| by_keyword(named.get(at)?)),
                    };
                    (it, found)
                },
            );
        let keywords = wanted.arguments.keywords.iter().map(|it| {
            let name = it.arg.as_deref().unwrap_or_default();
            let by_position = || args[..certain].get(named.iter().position(|it| *it == name)?);
            (&it.value, by_keyword(name).or_else(by_position))
        });
        for (wanted, found) in positional.chain(keywords) {
            match found {
                Some(found) if self.unify(plan, wanted, found) => used.push(found.range()),
                _ => return false,
            }
        }
        let unused =
            call.arguments.iter_source_order().filter(|it| !used.contains(&it.value().range()));
        let ranges = unused.map(|it| {
            if let ArgOrKeyword::Arg(it) = it { plan.tree.outer_range(it) } else { it.range() }
        });
        let ranges: Vec<_> = ranges.collect();
        let is_whole = rest.is_some() || ranges.is_empty();
        self.runs.extend(rest.map(|(_, name)| (name, ranges)));
        is_whole
    }
}
