//! The backward half of type inference: what a use proves about a value of unknown origin.

use ruff_python_ast::Expr;

use super::infer::Inference;
use super::scopes::{Origin, Symbol};
use crate::spark::{self, Member, Ty, Work};
use crate::syntax::{MethodCall, id};

impl<'a> Inference<'_, 'a> {
    /// Draws what a use proves, and says whether a later sweep may draw more.
    pub(super) fn backward(&mut self, expr: &'a Expr) -> bool {
        if let Expr::Attribute(property) = expr
            && self.is_open(&property.value)
            && !self.has_snowpark
            && spark::member(Ty::DataFrame, &property.attr)
                .is_some_and(|it| it.is_property && it.is_spark_only)
        {
            self.demand(&property.value, Ty::DataFrame);
        }
        let Some(call) = MethodCall::of(expr) else { return false };
        let is_open = self.is_open(call.receiver);
        let is_evidence = (is_open || self.ty(call.receiver) == Ty::DataFrame)
            && !spark::members_named(call.name).is_empty();
        if is_evidence {
            self.method_evidence(call);
        }
        is_evidence && is_open
    }

    fn is_open(&self, expr: &Expr) -> bool {
        matches!(self.ty(expr), Ty::Unknown | Ty::Mixed)
    }

    fn method_evidence(&mut self, call: MethodCall<'a>) {
        let member = |on| spark::member(on, call.name);
        if self.ty(call.receiver) == Ty::DataFrame {
            if let Some(other) = call.arguments.args.first()
                && member(Ty::DataFrame)
                    .is_some_and(|it| matches!(it.work, Work::Join | Work::Union))
            {
                self.demand(other, Ty::DataFrame);
            }
            return;
        }
        if !self.is_open(call.receiver) {
            return;
        }
        let is_proof = |member: &Member| member.is_spark_only && !self.has_snowpark;
        // `x.write.parquet(...)`: the property and the call together are Spark's.
        if let Expr::Attribute(property) = call.receiver {
            for owner in [Ty::DataFrame, Ty::Session] {
                if let Some(step) = spark::member(owner, &property.attr).filter(|it| it.is_property)
                    && !matches!(step.result, Ty::Session | Ty::Plain | Ty::Foreign)
                    && member(step.result).is_some_and(is_proof)
                {
                    return self.demand(&property.value, owner);
                }
            }
        }
        if let Some(member) = member(Ty::DataFrame).filter(|it| !it.is_property && fits(it, call)) {
            if is_proof(member) || self.has_spark_argument(member, call) {
                match member.work {
                    Work::Aggregate => self.demand(call.expr, Ty::DataFrame),
                    _ if self.is_window(call.expr) => self.demand(call.receiver, Ty::Window),
                    _ => self.demand(call.receiver, Ty::DataFrame),
                }
            }
        } else if let Some(on) =
            [Ty::Column, Ty::Session].into_iter().find(|&on| member(on).is_some_and(is_proof))
        {
            // `x.y.isNull()` proves no more than that `x.y` is a Column.
            self.demand(call.receiver, on);
        }
    }

    /// `orderBy` is a window's too.
    fn is_window(&self, expr: &Expr) -> bool {
        let is_framing = |call: MethodCall| {
            spark::member(Ty::Window, call.name).is_some()
                && spark::member(Ty::DataFrame, call.name).is_none()
        };
        let around = self.tree.parent_expr(expr).and_then(MethodCall::of);
        crate::syntax::unwind(expr).filter_map(MethodCall::of).any(is_framing)
            || self.tree.call_on(expr).is_some_and(is_framing)
            || around.is_some_and(|call| call.name == "over")
    }

    fn has_spark_argument(&self, member: &Member, call: MethodCall) -> bool {
        member.signature.bind(call.arguments).any(|(parameter, value)| match self.ty(value) {
            Ty::Column => parameter.is_some_and(|it| it.accepts != spark::Accepts::Plain),
            Ty::DataFrame => matches!(member.work, Work::Join | Work::Union),
            _ => false,
        })
    }

    /// Gives `expr` the type that its use needs, and follows that back to where it came from.
    fn demand(&mut self, expr: &'a Expr, ty: Ty) {
        let (mut next, mut sources) = (Some((expr, ty)), Vec::new());
        while let Some((expr, ty)) = next.take().or_else(|| sources.pop()) {
            let was = self.ty(expr);
            if self.is_open(expr) {
                self.set(id(expr), ty);
            }
            if was != Ty::Unknown {
                continue;
            }
            if let Some(symbol) = self.scopes.index_of(id(expr)) {
                if !self.may_be_a_look_alike(&self.scopes.symbols[symbol]) {
                    self.touch(symbol);
                    sources.extend(self.demand_bindings(expr, ty).into_iter().map(|it| (it, ty)));
                }
            } else if let Some(key) = self.own_attribute(expr) {
                self.attributes.insert(key, ty);
            } else {
                next = MethodCall::of(expr)
                    .filter(|_| ty != Ty::Column)
                    .and_then(|it| receiver_of(it, ty));
            }
        }
    }

    /// Types the bindings that reach `name`, and returns their values.
    fn demand_bindings(&mut self, name: &Expr, ty: Ty) -> Vec<&'a Expr> {
        let mut values = Vec::new();
        for &binding in self.reaching(name).iter() {
            match self.scopes.bindings[binding].origin {
                Origin::Value(Expr::NoneLiteral(_)) => continue,
                Origin::Value(value) => values.push(value),
                _ => {}
            }
            self.bound[binding] = ty;
        }
        values
    }

    /// One function may be given both Spark and pandas frames, and tell them apart itself.
    fn may_be_a_look_alike(&self, symbol: &Symbol<'a>) -> bool {
        let is_parameter = |it: &super::Binding| matches!(it.origin, Origin::Parameter(_));
        let Some(binding) = self.scopes.bindings_of(symbol).next().filter(|it| is_parameter(it))
        else {
            return false;
        };
        let is_told_apart = symbol.reads.iter().any(|read| match self.tree.parent_expr(*read) {
            Some(Expr::Attribute(it)) => spark::is_pandas_only(&it.attr),
            Some(Expr::Call(it)) => {
                matches!(self.tree.source(&*it.func), "isinstance" | "hasattr" | "type")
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
        passed.any(|value| matches!(self.ty(value), Ty::Foreign | Ty::Snowpark))
    }
}

/// A method that keeps a frame a frame, in any library, was called on one of the same library.
fn receiver_of(call: MethodCall<'_>, ty: Ty) -> Option<(&Expr, Ty)> {
    let grouping = MethodCall::of(call.receiver).filter(|inner| {
        let on = |on| spark::member(on, inner.name).is_some_and(|it| it.result == Ty::Grouped);
        on(Ty::DataFrame) || on(Ty::Grouped)
    });
    let owners = if grouping.is_some() { [Ty::Grouped; 2] } else { [Ty::DataFrame, ty] };
    let mut members = owners.into_iter().filter_map(|on| spark::member(on, call.name));
    let keeps = |it: &&Member| it.result == ty && it.work != Work::Custom && it.name != "toDF";
    Some((call.receiver, members.find(keeps).filter(|it| fits(it, call))?.on))
}

/// Whether Spark's method would take these arguments. An RDD's takes a function instead.
fn fits(member: &Member, call: MethodCall) -> bool {
    crate::syntax::has_unpacking(call.arguments)
        || member.signature.bind(call.arguments).all(|(parameter, value)| {
            parameter.is_some() && (member.work == Work::Custom || !value.is_lambda_expr())
        })
}
