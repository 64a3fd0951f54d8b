//! The backward half of inference: what a use proves about a value of unknown origin.

use ruff_python_ast::Expr;

use super::infer::Inference;
use super::scopes::{Origin, Symbol};
use crate::spark::{self, Kind, Member, Work, column, frame};
use crate::syntax::{MethodCall, id, last_word};

impl<'a> Inference<'_, 'a> {
    /// Draws what a use proves, and says whether a later sweep may draw more.
    pub(super) fn backward(&mut self, expr: &'a Expr) -> bool {
        if let Expr::Attribute(property) = expr
            && self.is_open(&property.value)
            && !self.has_snowpark
            && spark::member(Kind::DataFrame, &property.attr)
                .is_some_and(|it| it.is_property && it.is_spark_only)
        {
            self.demand(&property.value, Kind::DataFrame);
        }
        let Some(call) = MethodCall::of(expr) else { return false };
        let is_open = self.is_open(call.receiver);
        let is_evidence = (is_open || self.kind(call.receiver) == Kind::DataFrame)
            && !spark::members_named(call.name).is_empty();
        if is_evidence {
            self.method_evidence(call);
        }
        // An imported name is no evidence, but its module may say what it is.
        is_evidence && is_open || self.kind(call.receiver) == Kind::Module
    }

    fn is_open(&self, expr: &Expr) -> bool {
        matches!(self.kind(expr), Kind::Unknown | Kind::Mixed)
    }

    fn method_evidence(&mut self, call: MethodCall<'a>) {
        let member = |on| spark::member(on, call.name);
        if self.kind(call.receiver) == Kind::DataFrame {
            if let Some(other) = call.arguments.args.first()
                && member(Kind::DataFrame)
                    .is_some_and(|it| matches!(it.work, Work::Join | Work::Union))
            {
                self.demand(other, Kind::DataFrame);
            }
            return;
        }
        if !self.is_open(call.receiver) {
            return;
        }
        let is_proof = |member: &Member| member.is_spark_only && !self.has_snowpark;
        // `x.write.parquet(...)`: the property and the call together are Spark's.
        if let Expr::Attribute(property) = call.receiver {
            for owner in [Kind::DataFrame, Kind::Session] {
                if let Some(step) = spark::member(owner, &property.attr).filter(|it| it.is_property)
                    && !matches!(step.result, Kind::Session | Kind::Plain)
                    && !step.result.is_look_alike()
                    && member(step.result).is_some_and(is_proof)
                {
                    return self.demand(&property.value, owner);
                }
            }
        }
        if let Some(member) = member(Kind::DataFrame).filter(|it| !it.is_property && fits(it, call))
        {
            if is_proof(member) || self.has_spark_argument(member, call) {
                match member.work {
                    Work::Aggregate => self.demand(call.expr, Kind::DataFrame),
                    _ if self.is_window(call.expr) => self.demand(call.receiver, Kind::Window),
                    _ => self.demand(call.receiver, Kind::DataFrame),
                }
            }
        } else if let Some(on) =
            [Kind::Column, Kind::Session].into_iter().find(|&on| member(on).is_some_and(is_proof))
        {
            // `x.y.isNull()` proves no more than that `x.y` is a Column.
            self.demand(call.receiver, on);
        }
    }

    /// `orderBy` is a window's too.
    fn is_window(&self, expr: &Expr) -> bool {
        let is_framing = |call: MethodCall| {
            spark::member(Kind::Window, call.name).is_some()
                && spark::member(Kind::DataFrame, call.name).is_none()
        };
        let around = self.tree.parent_expr(expr).and_then(MethodCall::of);
        crate::syntax::unwind(expr).filter_map(MethodCall::of).any(is_framing)
            || self.tree.call_on(expr).is_some_and(is_framing)
            || around.is_some_and(|call| column::OVER.is_spelled(call.name))
    }

    fn has_spark_argument(&self, member: &Member, call: MethodCall) -> bool {
        member.signature.bind(call.arguments).any(|(parameter, value)| match self.kind(value) {
            Kind::Column => parameter.is_some_and(|it| it.accepts != spark::Accepts::Plain),
            Kind::DataFrame => matches!(member.work, Work::Join | Work::Union),
            _ => false,
        })
    }

    /// Gives `expr` the kind that its use needs, and follows that back to where it came from.
    fn demand(&mut self, expr: &'a Expr, kind: Kind) {
        let (mut next, mut sources) = (Some((expr, kind)), Vec::new());
        while let Some((expr, kind)) = next.take().or_else(|| sources.pop()) {
            let was = self.kind(expr);
            if self.is_open(expr) {
                self.set(id(expr), kind);
            }
            if was != Kind::Unknown {
                continue;
            }
            if let Some(symbol) = self.scopes.index_of(id(expr)) {
                if !self.may_be_a_look_alike(&self.scopes.symbols[symbol]) {
                    self.touch(symbol);
                    sources
                        .extend(self.demand_bindings(expr, kind).into_iter().map(|it| (it, kind)));
                }
            } else if let Some(key) = self.own_attribute(expr) {
                self.attributes.insert(key, kind);
            } else {
                next = MethodCall::of(expr)
                    .filter(|_| kind != Kind::Column)
                    .and_then(|it| receiver_of(it, kind));
            }
        }
    }

    /// Types the bindings that reach `name`, and returns their values.
    fn demand_bindings(&mut self, name: &Expr, kind: Kind) -> Vec<&'a Expr> {
        let mut values = Vec::new();
        for &binding in self.reaching(name).iter() {
            match self.scopes.bindings[binding].origin {
                Origin::Value(Expr::NoneLiteral(_)) => continue,
                Origin::Value(value) => values.push(value),
                _ => {}
            }
            self.bound[binding] = kind;
        }
        values
    }

    /// One function may be given both Spark and pandas frames, and tell them apart itself.
    pub fn may_be_a_look_alike(&self, symbol: &Symbol<'a>) -> bool {
        let is_parameter = |it: &super::Binding| matches!(it.origin, Origin::Parameter(_));
        let Some(binding) = self.scopes.bindings_of(symbol).next().filter(|it| is_parameter(it))
        else {
            return false;
        };
        let is_told_apart = symbol.reads.iter().any(|read| match self.tree.parent_expr(*read) {
            Some(Expr::Attribute(it)) => spark::is_pandas_only(&it.attr),
            Some(Expr::Call(it)) => {
                matches!(last_word(&it.func), "isinstance" | "hasattr" | "type")
            }
            _ => false,
        });
        is_told_apart || self.is_passed_a_look_alike(binding.node, symbol.name)
    }

    fn is_passed_a_look_alike(&self, function: usize, parameter: &str) -> bool {
        let Some(function) =
            self.tree.node(function).stmt().and_then(|it| it.as_function_def_stmt())
        else {
            return false;
        };
        let position = function.parameters.index(parameter).unwrap_or(usize::MAX);
        let symbol = self.scopes.resolve(&function.name, self.scopes.scope_of(id(function)));
        let calls = symbol.into_iter().flat_map(|it| &it.reads);
        let calls = calls.filter_map(|read| self.tree.parent_expr(*read)?.as_call_expr());
        let mut passed =
            calls.filter_map(|it| it.arguments.find_argument_value(parameter, position));
        passed.any(|value| self.kind(value).is_look_alike())
    }
}

/// A method that keeps a frame a frame, in any library, was called on one of the same library.
fn receiver_of(call: MethodCall<'_>, kind: Kind) -> Option<(&Expr, Kind)> {
    let grouping = MethodCall::of(call.receiver).filter(|inner| {
        let on = |on| spark::member(on, inner.name).is_some_and(|it| it.result == Kind::Grouped);
        on(Kind::DataFrame) || on(Kind::Grouped)
    });
    let owners = if grouping.is_some() { [Kind::Grouped; 2] } else { [Kind::DataFrame, kind] };
    let mut members = owners.into_iter().filter_map(|on| spark::member(on, call.name));
    let keeps =
        |it: &&Member| it.result == kind && it.work != Work::Custom && it.id != frame::TO_DF;
    Some((call.receiver, members.find(keeps).filter(|it| fits(it, call))?.on))
}

/// Whether Spark's method would take these arguments. An RDD's takes a function instead.
pub(super) fn fits(member: &Member, call: MethodCall) -> bool {
    crate::syntax::has_unpacking(call.arguments)
        || member.signature.bind(call.arguments).all(|(parameter, value)| {
            parameter.is_some() && (member.work == Work::Custom || !value.is_lambda_expr())
        })
}
