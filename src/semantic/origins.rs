//! The type that an expression has from its parts, its import or its annotation.

use ruff_python_ast::{self as ast, Expr, ExprContext, Stmt, UnaryOp};
use ruff_text_size::Ranged;

use super::infer::Inference;
use super::scopes::{Origin, ScopeKind};
use crate::spark::{self, Class, Ty};
use crate::syntax::{MethodCall, NodeId, id, string};

impl<'a> Inference<'_, 'a> {
    pub(super) fn origin(&mut self, expr: &'a Expr) -> Ty {
        match expr {
            Expr::Name(name) if name.ctx == ExprContext::Store => Ty::Mixed,
            Expr::Name(name) => self.name(expr, &name.id),
            Expr::Attribute(attribute) => self.attribute(expr, attribute),
            Expr::Call(call) => self.call(expr, call),
            Expr::Subscript(it) => match (self.ty(&it.value), self.ty(&it.slice)) {
                (Ty::DataFrame, Ty::Column | Ty::Collection) => Ty::DataFrame,
                (Ty::DataFrame | Ty::Column, _) => Ty::Column,
                (ty @ (Ty::Plain | Ty::Foreign | Ty::Snowpark), _) => ty,
                _ => Ty::Unknown,
            },
            Expr::UnaryOp(it) if it.op == UnaryOp::Not => Ty::Plain,
            Expr::BinOp(_) | Expr::Compare(_) | Expr::UnaryOp(_) => {
                let operands = || self.tree.children(id(expr)).map(|it| self.types[it.id()]);
                let is_identity = expr.as_compare_expr().is_some_and(|it| {
                    use ast::CmpOp::{In, Is, IsNot, NotIn};
                    matches!(it.ops[0], Is | IsNot | In | NotIn)
                });
                let is_format = expr
                    .as_bin_op_expr()
                    .is_some_and(|it| it.op.is_mod() && it.left.is_string_literal_expr());
                if is_identity || is_format || operands().all(|ty| ty == Ty::Plain) {
                    return Ty::Plain;
                }
                let dominant = [Ty::Column, Ty::Snowpark, Ty::Foreign, Ty::Collection];
                dominant.into_iter().find(|ty| operands().any(|it| it == *ty)).unwrap_or_default()
            }
            Expr::If(it) => self.join_exprs([&*it.body, &*it.orelse]),
            Expr::BoolOp(it) => self.join_exprs(&it.values),
            Expr::Named(it) => self.ty(&it.value),
            Expr::List(_) | Expr::Tuple(_) | Expr::Set(_) | Expr::Dict(_) => Ty::Collection,
            Expr::ListComp(_) | Expr::SetComp(_) | Expr::DictComp(_) | Expr::Generator(_) => {
                Ty::Collection
            }
            Expr::FString(_) => Ty::Plain,
            _ => Ty::Unknown,
        }
    }

    fn join_exprs<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Ty {
        join(exprs.into_iter().filter(|it| !it.is_none_literal_expr()).map(|it| self.ty(it)))
    }

    fn name(&mut self, expr: &Expr, name: &str) -> Ty {
        let Some(symbol) = self.scopes.symbol(expr) else { return self.unbound(expr, name) };
        let several = (symbol.bindings.len() > 1).then(|| self.reaching(expr));
        let bindings = several.as_deref().unwrap_or(&symbol.bindings);
        for &binding in bindings {
            if self.bound[binding] == Ty::Unknown {
                self.bound[binding] = self.binding(binding);
            }
        }
        match join(bindings.iter().map(|&binding| self.bound[binding])) {
            Ty::Unknown if !self.has_snowpark && spark::by_convention(name) == Ty::Session => {
                Ty::Session
            }
            ty => ty,
        }
    }

    fn unbound(&self, expr: &Expr, name: &str) -> Ty {
        // The last star import wins; one that comes after a module-level use has not run yet.
        let is_deferred = self.scopes.running_scope(id(expr)) != 0;
        let stars = self.scopes.stars.iter().rev();
        let mut is_doubtful = self.has_snowpark;
        for (module, _) in stars.filter(|(_, stmt)| is_deferred || stmt.end() <= expr.start()) {
            match spark::module(module) {
                Ty::Functions if spark::function(name).is_some() => return Ty::Function,
                Ty::Types if name.ends_with("Type") || name == "StructField" => return Ty::Types,
                Ty::Pyspark => match spark::member(Ty::Pyspark, name) {
                    Some(member) if name.starts_with(char::is_uppercase) => return member.result,
                    _ => {}
                },
                Ty::Functions | Ty::Types => {}
                _ => is_doubtful |= spark::is_pyspark(module) || !spark::has_known_names(module),
            }
        }
        match name {
            _ if self.has_snowpark => Ty::Unknown,
            "F" => Ty::Functions,
            "f" | "sf" if self.tree.program.is_notebook => Ty::Functions,
            "Window" if !is_doubtful => Ty::Window,
            "col" | "lit" | "when" | "expr" | "udf" if !is_doubtful => Ty::Function,
            "sc" => Ty::Foreign,
            _ => spark::by_convention(name),
        }
    }

    fn binding(&self, index: usize) -> Ty {
        let binding = &self.scopes.bindings[index];
        let declared = || self.tree.statement(binding.node).as_ann_assign_stmt();
        match binding.origin {
            Origin::Value(Expr::NoneLiteral(_)) => Ty::Unknown,
            Origin::Value(value) => match self.ty(value) {
                Ty::Unknown => declared().map_or(Ty::Unknown, |it| self.annotation(&it.annotation)),
                ty => ty,
            },
            Origin::Item(iterable) => match self.ty(iterable) {
                ty @ (Ty::Plain | Ty::Foreign | Ty::Snowpark) => ty,
                _ => Ty::Unknown,
            },
            Origin::Parameter(parameter) => match parameter.annotation() {
                Some(annotation) => self.annotation(annotation),
                None if matches!(parameter.name.as_str(), "self" | "cls") => Ty::Instance,
                None => self.platform_parameter(binding.node, parameter),
            },
            Origin::Function(function) => {
                let decorators = function.decorator_list.iter().map(|it| &it.expression);
                let is_udf =
                    decorators.map(ast::helpers::map_callable).any(|it| self.makes_udf(it));
                if is_udf { Ty::Udf } else { Ty::Unknown }
            }
            Origin::Import(_) | Origin::Class | Origin::Other => Ty::Unknown,
        }
    }

    /// Foundry's decorators say what a transform's inputs are.
    fn platform_parameter(&self, function: NodeId, parameter: &ast::Parameter) -> Ty {
        let function = self.tree.node(function).stmt().and_then(Stmt::as_function_def_stmt);
        let decorators = function.into_iter().flat_map(|it| &it.decorator_list);
        let mut calls = decorators.filter_map(|it| it.expression.as_call_expr());
        let feeding = calls.find(|call| call.arguments.find_keyword(&parameter.name).is_some());
        match feeding.map(|call| self.tree.source(&*call.func)) {
            Some("transform_df") => Ty::DataFrame,
            Some("transform_polars") => Ty::Foreign,
            Some("transform" | "transform.using") => Ty::Instance,
            _ => Ty::Unknown,
        }
    }

    fn annotation(&self, annotation: &Expr) -> Ty {
        match annotation {
            Expr::BinOp(union) => join([&union.left, &union.right].map(|it| self.annotation(it))),
            Expr::Tuple(union) => join(union.iter().map(|it| self.annotation(it))),
            Expr::Subscript(it) => match last_part(&it.value) {
                "Optional" | "Union" => self.annotation(&it.slice),
                _ => Ty::Unknown,
            },
            _ => {
                let scope = self.scopes.scope_of(id(annotation));
                let quoted = string(annotation).and_then(|it| self.scopes.resolve(it, scope));
                match quoted.map_or(self.ty(annotation), |symbol| self.bound[symbol.bindings[0]]) {
                    Ty::DataFrameClass => Ty::DataFrame,
                    Ty::ColumnClass => Ty::Column,
                    ty @ (Ty::Session | Ty::Window | Ty::Foreign | Ty::Snowpark) => ty,
                    _ => Ty::Unknown,
                }
            }
        }
    }

    /// The class and name of `self.name`.
    pub fn own_attribute(&self, expr: &'a Expr) -> Option<(NodeId, &'a str)> {
        let attribute = expr.as_attribute_expr()?;
        attribute.value.as_name_expr().filter(|name| matches!(name.id.as_str(), "self" | "cls"))?;
        let mut around = self.scopes.outwards(self.scopes.scope_of(id(expr)));
        let class = around.find(|&scope| self.scopes.scopes[scope].kind == ScopeKind::Class)?;
        Some((class, &attribute.attr))
    }

    fn attribute(&mut self, expr: &'a Expr, attribute: &'a ast::ExprAttribute) -> Ty {
        let name = attribute.attr.as_str();
        if let Some(key) = self.own_attribute(expr) {
            self.looked_elsewhere = true;
            let known = self.attributes.get(&key).copied().unwrap_or_default();
            if let (ExprContext::Store, Stmt::Assign(assign)) =
                (attribute.ctx, self.tree.statement(id(expr)))
            {
                let assigned = join([known, self.join_exprs([&*assign.value])]);
                self.changed |=
                    self.attributes.insert(key, assigned).unwrap_or_default() != assigned;
                return Ty::Unknown;
            }
            if known != Ty::Unknown {
                return known;
            }
        }
        match self.ty(&attribute.value) {
            ty @ (Ty::Plain | Ty::Foreign | Ty::Snowpark | Ty::Types) => ty,
            Ty::Functions if spark::function(name).is_some() => Ty::Function,
            ty if ty == Ty::Pyspark || ty.is_spark() => match spark::member(ty, name) {
                Some(member) if member.is_property => member.result,
                None if matches!(ty, Ty::DataFrame | Ty::Column)
                    && self.tree.call_of(expr).is_none() =>
                {
                    Ty::Column
                }
                _ => Ty::Instance,
            },
            _ if self.has_snowpark => Ty::Unknown,
            _ => spark::by_convention(name),
        }
    }

    fn makes_udf(&self, callee: &Expr) -> bool {
        let function = super::callee(self.scopes, &self.types, callee);
        function.is_some_and(|it| it.class == Class::Other && it.name.ends_with("udf"))
    }

    fn call(&mut self, expr: &'a Expr, call: &'a ast::ExprCall) -> Ty {
        if let Some(function) = super::callee(self.scopes, &self.types, &call.func) {
            return match function.class {
                Class::Other if function.name == "broadcast" => Ty::DataFrame,
                Class::Other => Ty::Udf,
                _ => Ty::Column,
            };
        }
        if let Some(ty) = MethodCall::of(expr).and_then(|call| self.method(call)) {
            return ty;
        }
        let last = last_part(&call.func);
        match self.ty(&call.func) {
            Ty::Udf => Ty::Column,
            Ty::Types => Ty::Plain,
            ty @ (Ty::Foreign | Ty::Snowpark | Ty::Session | Ty::Window) => ty,
            _ if last.starts_with(char::is_uppercase) && last.contains(char::is_lowercase) => {
                if last.ends_with("DataFrame") {
                    Ty::Unknown
                } else {
                    Ty::Instance
                }
            }
            _ if matches!(last, "str" | "int" | "float" | "bool" | "len" | "range")
                && call.func.is_name_expr()
                && self.scopes.symbol(&call.func).is_none() =>
            {
                Ty::Plain
            }
            _ => {
                let Some(helper) = self.helper(&call.func) else { return Ty::Unknown };
                self.looked_elsewhere = true;
                self.result_of(helper)
            }
        }
    }

    fn method(&self, call: MethodCall<'a>) -> Option<Ty> {
        let name = call.name.as_str();
        let takes_frame =
            call.arguments.args.first().is_some_and(|it| self.ty(it) == Ty::DataFrame);
        Some(match self.ty(call.receiver) {
            Ty::Snowpark => Ty::Snowpark,
            Ty::Foreign if matches!(name, "toDF" | "to_spark") && !self.has_snowpark => {
                Ty::DataFrame
            }
            ty @ (Ty::Foreign | Ty::Plain) => ty,
            ty if ty.is_spark() || ty == Ty::Pipelines => spark::member(ty, name)?.result,
            _ if matches!(name, "to_pandas" | "toPandas" | "pandas") => Ty::Foreign,
            // A model's or a pipeline's `transform`.
            _ if name == "transform" && takes_frame => Ty::DataFrame,
            Ty::Instance if self.own_attribute(&call.expr.as_call_expr()?.func).is_none() => {
                spark::member(Ty::DataFrame, name).filter(|it| it.is_spark_only)?;
                Ty::Instance
            }
            Ty::Unknown if name == "toDF" && !self.has_snowpark => Ty::DataFrame,
            _ => return None,
        })
    }

    /// The function of this file that `callee` names.
    pub fn helper(&self, callee: &'a Expr) -> Option<&'a ast::StmtFunctionDef> {
        let symbol = match self.own_attribute(callee) {
            Some((class, name)) => {
                self.scopes.resolve(name, class).filter(|it| it.scope == class)?
            }
            None => self.scopes.symbol(callee)?,
        };
        match (&self.scopes.bindings[symbol.bindings[0]].origin, symbol.bindings.len()) {
            (Origin::Function(function), 1) => Some(function),
            _ => None,
        }
    }

    fn result_of(&self, function: &ast::StmtFunctionDef) -> Ty {
        let is_transparent = |decorator: &ast::Decorator| {
            matches!(self.tree.source(&decorator.expression), "staticmethod" | "classmethod")
        };
        match function.returns.as_deref().map_or(Ty::Unknown, |it| self.annotation(it)) {
            Ty::Unknown if function.decorator_list.iter().all(is_transparent) => {
                let values = self.returns.get(&id(function)).into_iter().flatten();
                Some(self.join_exprs(values.copied()))
                    .filter(|ty| *ty != Ty::Plain)
                    .unwrap_or_default()
            }
            declared => declared,
        }
    }
}

/// `c` of `a.b.c`.
fn last_part(name: &Expr) -> &str {
    match name {
        Expr::Attribute(it) => &it.attr,
        other => other.as_name_expr().map_or("", |it| &it.id),
    }
}

/// The type of a value that comes from any of several places. One that is Spark's speaks for the
/// unknown ones, since the code after them treats all alike; plain data does not.
fn join(types: impl IntoIterator<Item = Ty>) -> Ty {
    let (mut joined, mut has_unknown) = (Ty::Unknown, false);
    for ty in types {
        joined = match (joined, ty) {
            (_, Ty::Unknown) => {
                has_unknown = true;
                joined
            }
            (Ty::Unknown, ty) => ty,
            (joined, ty) if joined == ty => ty,
            _ => Ty::Mixed,
        };
    }
    if has_unknown && matches!(joined, Ty::Plain | Ty::Collection) { Ty::Unknown } else { joined }
}
