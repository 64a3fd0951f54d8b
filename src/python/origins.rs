//! The kind that an expression has from its parts, its import or its annotation.

use ruff_python_ast::{self as ast, Expr, ExprContext, Stmt, UnaryOp};
use ruff_text_size::Ranged;

use super::infer::Inference;
use super::scopes::{Origin, ScopeKind};
use crate::spark::{self, Class, Kind, frame, func};
use crate::syntax::{MethodCall, NodeId, id, last_word, string};

impl<'a> Inference<'_, 'a> {
    pub(super) fn origin(&mut self, expr: &'a Expr) -> Kind {
        match expr {
            Expr::Name(name) if name.ctx == ExprContext::Store => Kind::Mixed,
            Expr::Name(name) => self.narrowed(expr).unwrap_or_else(|| self.name(expr, &name.id)),
            Expr::Attribute(attribute) => self.attribute(expr, attribute),
            Expr::Call(call) => self.call(expr, call),
            Expr::Subscript(it) => match (self.kind(&it.value), self.kind(&it.slice)) {
                (Kind::DataFrame, Kind::Column | Kind::Collection) => Kind::DataFrame,
                (Kind::DataFrame | Kind::Column, _) => Kind::Column,
                (Kind::Rows, _) if it.slice.is_slice_expr() => Kind::Rows,
                (Kind::Rows, _) => Kind::Row,
                (Kind::Row, _) => Kind::Plain,
                (kind @ (Kind::Plain | Kind::Foreign | Kind::Snowpark), _) => kind,
                _ => Kind::Unknown,
            },
            Expr::UnaryOp(it) if it.op == UnaryOp::Not => Kind::Plain,
            Expr::BinOp(_) | Expr::Compare(_) | Expr::UnaryOp(_) => {
                let operands = || self.tree.children(id(expr)).map(|it| self.kinds[it.id()]);
                let is_identity = expr.as_compare_expr().is_some_and(|it| {
                    use ast::CmpOp::{In, Is, IsNot, NotIn};
                    matches!(it.ops[0], Is | IsNot | In | NotIn)
                });
                let is_format = expr
                    .as_bin_op_expr()
                    .is_some_and(|it| it.op.is_mod() && it.left.is_string_literal_expr());
                if is_identity || is_format || operands().all(Kind::is_data) {
                    return Kind::Plain;
                }
                let dominant = [Kind::Column, Kind::Snowpark, Kind::Foreign, Kind::Collection];
                dominant
                    .into_iter()
                    .find(|kind| operands().any(|it| it == *kind))
                    .unwrap_or_default()
            }
            Expr::If(it) => self.join_exprs([&*it.body, &*it.orelse]),
            Expr::BoolOp(it) => self.join_exprs(&it.values),
            Expr::Named(it) => self.kind(&it.value),
            Expr::List(_) | Expr::Tuple(_) | Expr::Set(_) | Expr::Dict(_) => Kind::Collection,
            Expr::ListComp(_) | Expr::SetComp(_) | Expr::DictComp(_) | Expr::Generator(_) => {
                Kind::Collection
            }
            Expr::FString(_) => Kind::Plain,
            _ => Kind::Unknown,
        }
    }

    fn join_exprs<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Kind {
        join(exprs.into_iter().filter(|it| !it.is_none_literal_expr()).map(|it| self.kind(it)))
    }

    fn name(&mut self, expr: &Expr, name: &str) -> Kind {
        let Some(symbol) = self.scopes.symbol(expr) else { return self.unbound(expr, name) };
        let several = (symbol.bindings.len() > 1).then(|| self.reaching(expr));
        let bindings = several.as_deref().unwrap_or(&symbol.bindings);
        for &binding in bindings {
            if self.bound[binding] == Kind::Unknown {
                self.bound[binding] = self.binding(binding);
            }
        }
        match join(bindings.iter().map(|&binding| self.bound[binding])) {
            Kind::Unknown if !self.has_snowpark && spark::by_convention(name) == Kind::Session => {
                Kind::Session
            }
            kind => kind,
        }
    }

    fn unbound(&self, expr: &Expr, name: &str) -> Kind {
        // The last star import wins; one that comes after a module-level use has not run yet.
        let is_deferred = self.scopes.running_scope(id(expr)) != 0;
        let stars = self.scopes.stars.iter().rev();
        let mut is_doubtful = self.has_snowpark;
        for (module, _) in stars.filter(|(_, stmt)| is_deferred || stmt.end() <= expr.start()) {
            match spark::module(module) {
                Kind::Functions if spark::function(name).is_some() => return Kind::Function,
                Kind::Types if name.ends_with("Type") || name == "StructField" => {
                    return Kind::Types;
                }
                Kind::Pyspark => match spark::member(Kind::Pyspark, name) {
                    Some(member) if name.starts_with(char::is_uppercase) => return member.result,
                    _ => {}
                },
                Kind::Functions | Kind::Types => {}
                _ => is_doubtful |= spark::is_pyspark(module) || !spark::has_known_names(module),
            }
        }
        if self.has_snowpark {
            return Kind::Unknown;
        }
        spark::unbound_name(name, self.tree.program.is_notebook, is_doubtful)
    }

    fn binding(&self, index: usize) -> Kind {
        let binding = &self.scopes.bindings[index];
        let declared = || self.tree.statement(binding.node).as_ann_assign_stmt();
        match binding.origin {
            Origin::Value(Expr::NoneLiteral(_)) => Kind::Unknown,
            Origin::Value(value) => match self.kind(value) {
                Kind::Unknown => {
                    declared().map_or(Kind::Unknown, |it| self.annotation(&it.annotation))
                }
                kind => kind,
            },
            Origin::Item(iterable) => match self.kind(iterable) {
                Kind::Rows => Kind::Row,
                Kind::Row => Kind::Plain,
                kind @ (Kind::Plain | Kind::Foreign | Kind::Snowpark) => kind,
                _ => Kind::Unknown,
            },
            Origin::Parameter(parameter) => match parameter.annotation() {
                Some(annotation) => self.annotation(annotation),
                None if matches!(parameter.name.as_str(), "self" | "cls") => Kind::Instance,
                None => match self.tree.node(binding.node).stmt() {
                    Some(Stmt::FunctionDef(function)) => platform_parameter(function, parameter),
                    _ if self.is_given_columns(binding.node) => Kind::Column,
                    _ => Kind::Unknown,
                },
            },
            Origin::Function(function) => {
                let decorators = function.decorator_list.iter().map(|it| &it.expression);
                let is_udf =
                    decorators.map(ast::helpers::map_callable).any(|it| self.makes_udf(it));
                if is_udf { Kind::Udf } else { Kind::Unknown }
            }
            Origin::Import(_) | Origin::Class | Origin::Other => Kind::Unknown,
        }
    }

    /// Whether a lambda is the argument of a function such as `F.transform`, which calls it with Columns.
    fn is_given_columns(&self, lambda: NodeId) -> bool {
        let call = self.tree.parent(lambda).and_then(|it| it.expr()?.as_call_expr());
        call.is_some_and(|it| {
            let is_scalar = spark::function(last_word(&it.func))
                .is_some_and(|it| it.class == spark::Class::Scalar);
            is_scalar && self.kind(&it.func) == Kind::Function
        })
    }

    pub fn annotation(&self, annotation: &Expr) -> Kind {
        match annotation {
            Expr::BinOp(union) => join([&union.left, &union.right].map(|it| self.annotation(it))),
            Expr::Tuple(union) => join(union.iter().map(|it| self.annotation(it))),
            Expr::Subscript(it) => match last_word(&it.value) {
                "Optional" | "Union" => self.annotation(&it.slice),
                _ => Kind::Unknown,
            },
            _ => {
                let scope = self.scopes.scope_of(id(annotation));
                let quoted = string(annotation).and_then(|it| self.scopes.resolve(it, scope));
                match quoted.map_or(self.kind(annotation), |symbol| self.bound[symbol.bindings[0]])
                {
                    Kind::DataFrameClass => Kind::DataFrame,
                    Kind::ColumnClass => Kind::Column,
                    kind @ (Kind::Session | Kind::Window | Kind::Row) => kind,
                    kind if kind.is_look_alike() => kind,
                    _ => Kind::Unknown,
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

    fn attribute(&mut self, expr: &'a Expr, attribute: &'a ast::ExprAttribute) -> Kind {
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
                return Kind::Unknown;
            }
            if known != Kind::Unknown {
                return known;
            }
        }
        match self.kind(&attribute.value) {
            kind @ (Kind::Plain | Kind::Foreign | Kind::Snowpark | Kind::Types) => kind,
            Kind::Row | Kind::Rows => Kind::Plain,
            Kind::Rdd | Kind::Context => Kind::Foreign,
            Kind::Functions if spark::function(name).is_some() => Kind::Function,
            kind if kind == Kind::Pyspark || kind.is_spark() => match spark::member(kind, name) {
                Some(member) if member.is_property => member.result,
                None if matches!(kind, Kind::DataFrame | Kind::Column)
                    && self.tree.call_of(expr).is_none() =>
                {
                    Kind::Column
                }
                _ => Kind::Instance,
            },
            _ if self.has_snowpark => Kind::Unknown,
            _ => spark::by_convention(name),
        }
    }

    fn makes_udf(&self, callee: &Expr) -> bool {
        let function = super::callee(self.scopes, &self.kinds, callee);
        function.is_some_and(|it| it.id.makes_udf())
    }

    fn call(&mut self, expr: &'a Expr, call: &'a ast::ExprCall) -> Kind {
        if let Some(function) = super::callee(self.scopes, &self.kinds, &call.func) {
            return match function.class {
                Class::Other if function.id == func::BROADCAST => Kind::DataFrame,
                Class::Other => Kind::Udf,
                _ => Kind::Column,
            };
        }
        if let Some(kind) = MethodCall::of(expr).and_then(|call| self.method(call)) {
            return kind;
        }
        let last = last_word(&call.func);
        match self.kind(&call.func) {
            Kind::Udf => Kind::Column,
            Kind::Types => Kind::Plain,
            kind @ (Kind::Session | Kind::Window | Kind::Row) => kind,
            kind if kind.is_look_alike() => kind,
            _ if last.starts_with(char::is_uppercase) && last.contains(char::is_lowercase) => {
                if last.ends_with("DataFrame") {
                    Kind::Unknown
                } else {
                    Kind::Instance
                }
            }
            _ if matches!(last, "str" | "int" | "float" | "bool" | "len" | "range")
                && call.func.is_name_expr()
                && self.scopes.symbol(&call.func).is_none() =>
            {
                Kind::Plain
            }
            _ => {
                let Some(helper) = self.helper(&call.func) else { return Kind::Unknown };
                self.looked_elsewhere = true;
                self.result_of(helper)
            }
        }
    }

    fn method(&self, call: MethodCall<'a>) -> Option<Kind> {
        let name = call.name.as_str();
        let takes_frame =
            call.arguments.args.first().is_some_and(|it| self.kind(it) == Kind::DataFrame);
        Some(match self.kind(call.receiver) {
            Kind::Snowpark => Kind::Snowpark,
            Kind::Foreign if spark::converts_to_spark(name) && !self.has_snowpark => {
                Kind::DataFrame
            }
            kind @ (Kind::Rdd | Kind::Context) => {
                spark::member(kind, name).map_or(Kind::Foreign, |member| member.result)
            }
            Kind::Row | Kind::Rows => Kind::Plain,
            Kind::DataFrame if frame::HEAD.is_spelled(name) && call.arguments.is_empty() => {
                Kind::Row
            }
            kind @ (Kind::Foreign | Kind::Plain) => kind,
            kind if kind.is_spark() || kind == Kind::Pipelines => spark::member(kind, name)?.result,
            _ if spark::converts_to_pandas(name) => Kind::Foreign,
            // A model's or a pipeline's `transform`.
            _ if frame::TRANSFORM.is_spelled(name) && takes_frame => Kind::DataFrame,
            Kind::Instance if self.own_attribute(&call.expr.as_call_expr()?.func).is_none() => {
                spark::member(Kind::DataFrame, name).filter(|it| it.is_spark_only)?;
                Kind::Instance
            }
            Kind::Unknown if frame::TO_DF.is_spelled(name) && !self.has_snowpark => Kind::DataFrame,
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

    fn result_of(&self, function: &ast::StmtFunctionDef) -> Kind {
        match function.returns.as_deref().map_or(Kind::Unknown, |it| self.annotation(it)) {
            Kind::Unknown if function.decorator_list.iter().all(is_transparent) => {
                let values = self.returns.get(&id(function)).into_iter().flatten();
                Some(self.join_exprs(values.copied()))
                    .filter(|kind| *kind != Kind::Plain)
                    .unwrap_or_default()
            }
            declared => declared,
        }
    }
}

/// The kind of a value that comes from any of several places. One that is Spark's speaks for the
/// unknown ones, since the code after them treats all alike; plain data does not.
fn join(types: impl IntoIterator<Item = Kind>) -> Kind {
    let (mut joined, mut has_unknown) = (Kind::Unknown, false);
    for kind in types {
        joined = match (joined, kind) {
            (_, Kind::Unknown) => {
                has_unknown = true;
                joined
            }
            (Kind::Unknown, kind) => kind,
            (joined, kind) if joined == kind => kind,
            _ => Kind::Mixed,
        };
    }
    if has_unknown && matches!(joined, Kind::Plain | Kind::Collection) {
        Kind::Unknown
    } else {
        joined
    }
}

/// Foundry's decorators say what a transform's inputs are.
pub(super) fn platform_parameter(
    function: &ast::StmtFunctionDef,
    parameter: &ast::Parameter,
) -> Kind {
    let mut calls = function.decorator_list.iter().filter_map(|it| it.expression.as_call_expr());
    let feeding = calls.find(|call| call.arguments.find_keyword(&parameter.name).is_some());
    feeding.map_or(Kind::Unknown, |call| spark::foundry_input(last_word(&call.func)))
}

/// Whether a decorator leaves what a function takes and gives as it is.
pub(super) fn is_transparent(decorator: &ast::Decorator) -> bool {
    matches!(last_word(&decorator.expression), "staticmethod" | "classmethod")
}
