//! Where a variable's value may come from, across the calls of the file's own functions.

use ruff_python_ast::{Expr, ExprCall, Parameter, Stmt, StmtFunctionDef};
use rustc_hash::FxHashSet;

use super::{Origin, Semantics, Value};
use crate::spark::{Kind, frame};
use crate::syntax::{MethodCall, Node, id, is_store, last_word, same};

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Value(&'a Expr),
    Parameter(&'a StmtFunctionDef, &'a Parameter),
    Other,
}

impl<'a> Semantics<'a> {
    /// What the file assigns to a name or to an attribute.
    pub(super) fn sources(&self, place: &'a Expr) -> Vec<Source<'a>> {
        if let Expr::Attribute(attribute) = place {
            let mentions = self.attributes_named(&attribute.attr).iter();
            let stores = mentions.filter(|it| is_store(it) && same(it, place));
            let sources = stores.map(|target| match self.tree.parent(id(*target)) {
                Some(Node::Stmt(Stmt::Assign(assign))) => Source::Value(&assign.value),
                Some(Node::Stmt(Stmt::AnnAssign(assign))) => {
                    assign.value.as_deref().map_or(Source::Other, Source::Value)
                }
                _ => Source::Other,
            });
            return sources.collect();
        }
        let sources = self.reaching(place).into_iter().map(|binding| {
            match (&binding.origin, self.tree.node(binding.node).stmt()) {
                (Origin::Value(value), _) => Source::Value(value),
                (Origin::Parameter(parameter), Some(Stmt::FunctionDef(function))) => {
                    Source::Parameter(function, parameter)
                }
                _ => Source::Other,
            }
        });
        sources.collect()
    }

    /// Whether the attribute `name` may be a property that starts the session.
    pub fn may_start_session(&self, name: &str) -> bool {
        let is_assigned = || self.attributes_named(name).iter().any(|it| is_store(it));
        let is_property =
            || self.functions().any(|it| it.name.as_str() == name && !it.decorator_list.is_empty());
        let is_spark = self
            .attributes_named(name)
            .iter()
            .any(|it| matches!(self.kind(it), Kind::Session | Kind::DataFrame));
        is_spark
            && (is_property()
                || crate::spark::by_convention(name) == Kind::Session && !is_assigned())
    }

    /// Whether the project may give an object that is not its own an attribute of this name.
    pub fn is_attached(&self, name: &str) -> bool {
        let attaches = |it: &&Expr| match it {
            Expr::Attribute(part) => is_store(it) && self.kind(&part.value) != Kind::Instance,
            _ => true,
        };
        self.attributes_named(name).iter().any(attaches)
    }

    /// The name by which a function is called: its class's, for `__init__`.
    pub fn callers_name(&self, function: &'a StmtFunctionDef) -> &'a str {
        match self.tree.parent(id(function)).and_then(Node::stmt) {
            Some(Stmt::ClassDef(class)) if function.name.as_str() == "__init__" => &class.name,
            _ => &function.name,
        }
    }

    /// The names and attributes of this file that may mean a function or a method called `name`.
    pub fn mentions_of(&self, name: &str) -> Vec<&'a Expr> {
        let symbols = self.scopes.symbols.iter().filter(|symbol| symbol.name == name);
        let attributes = self.attributes_named(name).iter().filter(|it| it.is_attribute_expr());
        let reads = symbols.flat_map(|symbol| &symbol.reads).chain(self.unbound_named(name));
        reads.chain(attributes).copied().collect()
    }

    /// The call that runs a mentioned function: `mention(...)` or `df.transform(mention, ...)`.
    pub fn call_through(&self, mention: &'a Expr) -> Option<(&'a Expr, &'a ExprCall)> {
        let outer = self.tree.parent_expr(mention)?;
        let is_run = self.tree.call_of(mention).is_some()
            || MethodCall::of(outer).is_some_and(|call| frame::TRANSFORM.is_spelled(call.name));
        outer.as_call_expr().filter(|_| is_run).map(|call| (outer, call))
    }

    /// The known values that `expr` may be made of: through its variables, the defaults of
    /// parameters, and all that the project's calls pass to their functions.
    pub fn values_behind(&self, expr: &'a Expr) -> Vec<Value> {
        self.values_from(vec![expr])
    }

    /// The same for every argument that this file passes to a function called `name`.
    pub fn values_passed_to(&self, name: &str) -> Vec<Value> {
        self.values_from(self.arguments_to(name))
    }

    fn arguments_to(&self, name: &str) -> Vec<&'a Expr> {
        let calls = self.mentions_of(name).into_iter().filter_map(|it| self.call_through(it));
        calls
            .flat_map(|(_, call)| call.arguments.iter_source_order())
            .map(|it| it.value())
            .collect()
    }

    fn values_from(&self, mut pending: Vec<&'a Expr>) -> Vec<Value> {
        let (mut values, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(expr) = pending.pop() {
            if self.kind(expr).is_spark() || expr.is_literal_expr() || !seen.insert(id(expr)) {
                continue;
            }
            let value = self.value(expr);
            if !value.parts().is_empty() {
                values.push(value);
                continue;
            }
            pending.extend(self.tree.children(id(expr)).filter_map(Node::expr));
            let is_variable = !last_word(expr).is_empty() && self.kind(expr) != Kind::Instance;
            for source in if is_variable { self.sources(expr) } else { Vec::new() } {
                match source {
                    Source::Value(value) => pending.push(value),
                    Source::Parameter(function, parameter) => {
                        let own = function.parameters.find(&parameter.name);
                        pending.extend(own.and_then(|it| it.default()));
                        if seen.insert(id(function)) {
                            let name = self.callers_name(function);
                            pending.extend(self.arguments_to(name));
                            values.extend(self.neighbours.values_passed_to(name));
                        }
                    }
                    Source::Other => {}
                }
            }
        }
        values
    }
}
