//! Where a variable's value may come from, across the calls of the file's own functions.

use ruff_python_ast::{Expr, ExprCall, Parameter, Stmt, StmtFunctionDef};
use rustc_hash::{FxHashMap, FxHashSet};

use super::origins::is_transparent;
use super::{Origin, Semantics, Value};
use crate::spark::{Kind, frame};
use crate::syntax::{MethodCall, Node, id, is_store, last_word, string};

/// A value is followed through this many variables.
const MAX_DEPTH: usize = 6;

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
            // Another object's attribute of this name may be the same one.
            let stores = mentions.filter(|it| is_store(it) || it.is_call_expr());
            let is_shared = self.neighbours.sets_attribute(&attribute.attr);
            let sources = stores.map(|target| match self.tree.parent(id(*target)) {
                Some(Node::Stmt(Stmt::Assign(assign))) => Source::Value(&assign.value),
                Some(Node::Stmt(Stmt::AnnAssign(assign))) => {
                    assign.value.as_deref().map_or(Source::Other, Source::Value)
                }
                _ => Source::Other,
            });
            return sources.chain(is_shared.then_some(Source::Other)).collect();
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

    /// The name by which a function is called: its class's, for `__init__`.
    pub fn callers_name(&self, function: &'a StmtFunctionDef) -> &'a str {
        match self.tree.parent(id(function)).and_then(Node::stmt) {
            Some(Stmt::ClassDef(class)) if function.name.as_str() == "__init__" => &class.name,
            _ => &function.name,
        }
    }

    /// The names and attributes of this file that may mean a function or a method called `name`.
    fn mentions_of(&self, name: &str) -> Vec<&'a Expr> {
        let reads = self.memo.reads.get_or_init(|| {
            let mut reads = FxHashMap::<_, Vec<_>>::default();
            for symbol in &self.scopes.symbols {
                // An import may give it another name.
                let own = symbol.reads.first().and_then(|read| self.last_name(read));
                reads.entry(own.unwrap_or(symbol.name.into())).or_default().extend(&symbol.reads);
            }
            reads
        });
        let attributes = self.attributes_named(name).iter().filter(|it| it.is_attribute_expr());
        reads
            .get(name)
            .into_iter()
            .flatten()
            .chain(self.unbound_named(name))
            .chain(attributes)
            .copied()
            .collect()
    }

    /// The call that runs a mentioned function: `mention(...)` or `df.transform(mention, ...)`.
    pub fn call_through(&self, mention: &'a Expr) -> Option<(&'a Expr, &'a ExprCall)> {
        let outer = self.tree.parent_expr(mention)?;
        let is_run = self.tree.call_of(mention).is_some()
            || MethodCall::of(outer).is_some_and(|call| frame::TRANSFORM.is_spelled(call.name));
        outer.as_call_expr().filter(|_| is_run).map(|call| (outer, call))
    }

    /// Every call of a function, if all are in this file and nothing stands between it and them.
    pub fn all_calls_of(&self, function: &'a StmtFunctionDef) -> Option<Vec<&'a Expr>> {
        let class = self.tree.parent(id(function)).and_then(|it| it.stmt()?.as_class_def_stmt());
        let is_wrapped = !function.decorator_list.iter().all(is_transparent)
            || class.is_some_and(|it| !it.bases().is_empty());
        let name = self.callers_name(function);
        let calls = self.mentions_of(name).into_iter().map(|it| Some(self.call_through(it)?.0));
        calls.collect::<Option<Vec<_>>>().filter(|calls| {
            !is_wrapped && !calls.is_empty() && !self.neighbours.is_mentioned_by_users(name)
        })
    }

    /// Whether it is a real dict. The keys of a pandas Series, which has `items` too, can repeat.
    pub fn is_surely_dict(&self, expr: &'a Expr) -> bool {
        self.is_dict(expr, 0)
    }

    fn is_dict(&self, expr: &'a Expr, depth: usize) -> bool {
        let declares = |annotation: &Expr| {
            let class = annotation.as_subscript_expr().map_or(annotation, |it| &it.value);
            matches!(last_word(class), "dict" | "Dict" | "Mapping")
        };
        let gives_dict = |source| match source {
            Source::Value(value) => self.is_dict(value, depth + 1),
            Source::Parameter(_, parameter) if parameter.annotation().is_some_and(declares) => true,
            Source::Parameter(function, parameter) => {
                self.all_calls_of(function).is_some_and(|calls| {
                    let mut passed =
                        calls.into_iter().map(|call| self.passed(call, function, parameter));
                    passed.all(|it| it.is_some_and(|it| self.is_dict(it, depth + 1)))
                })
            }
            Source::Other => false,
        };
        match expr {
            Expr::Dict(_) | Expr::DictComp(_) => true,
            Expr::Call(call) => self.is_builtin(&call.func, "dict"),
            _ if matches!(self.value(expr), Value::Mapping(_)) => true,
            Expr::Name(_) | Expr::Attribute(_) if depth < MAX_DEPTH => {
                let sources = self.sources(expr);
                !sources.is_empty() && sources.into_iter().all(gives_dict)
            }
            _ => false,
        }
    }

    /// Whether a caller in this file passes another library's frame, or may, through a callback.
    pub(super) fn is_given_a_look_alike(
        &self,
        function: &'a StmtFunctionDef,
        parameter: &Parameter,
    ) -> bool {
        self.mentions_of(self.callers_name(function)).into_iter().any(|mention| {
            match self.call_through(mention) {
                Some((call, _)) => self
                    .passed(call, function, parameter)
                    .is_some_and(|it| self.kind(it).is_look_alike()),
                None => self.has_other_frames(),
            }
        })
    }

    /// What a call passes for a parameter, or else its default.
    fn passed(
        &self,
        call: &'a Expr,
        function: &'a StmtFunctionDef,
        parameter: &Parameter,
    ) -> Option<&'a Expr> {
        let (arguments, name) = (&call.as_call_expr()?.arguments, parameter.name.as_str());
        let takes_self = self.is_in_class_body(id(function))
            && function.decorator_list.iter().all(|it| last_word(&it.expression) != "staticmethod");
        let position = function
            .parameters
            .index(name)
            .map_or(usize::MAX, |at| at.wrapping_sub(usize::from(takes_self)));
        let default = || function.parameters.find(name)?.default();
        arguments
            .find_argument_value(name, position)
            .or_else(default)
            .filter(|_| !crate::syntax::has_unpacking(arguments))
    }

    /// The known lists and dicts that `expr` may be, or one list of all that it is put together
    /// from: through its variables, the defaults of parameters, and all that the project's calls
    /// pass to their functions.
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
        let (mut values, mut seen, mut is_combined) = (Vec::new(), FxHashSet::default(), false);
        while let Some(expr) = pending.pop() {
            if self.kind(expr).is_spark() || expr.is_literal_expr() || !seen.insert(id(expr)) {
                continue;
            }
            let value = self.value(expr);
            if !value.parts().is_empty() {
                values.push(value);
                continue;
            }
            is_combined |= matches!(expr, Expr::BinOp(_) | Expr::Starred(_));
            pending.extend(self.tree.children(id(expr)).filter_map(Node::expr));
            let is_variable = !last_word(expr).is_empty() && self.kind(expr) != Kind::Instance;
            // What the variable gains in place: `names.append("id")`, `types["id"] = ...`.
            let uses = self
                .scopes
                .symbol(expr)
                .into_iter()
                .flat_map(|it| &it.reads)
                .filter(|it| self.is_mutated(it));
            let gained = uses
                .flat_map(|it| self.tree.exprs_in(self.tree.statement(id(*it))))
                .filter_map(string);
            let gained: Vec<_> = gained.map(Value::from).collect();
            is_combined |= !gained.is_empty();
            values.push(Value::List(gained));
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
        if is_combined {
            vec![Value::List(values.into_iter().filter_map(Value::into_items).flatten().collect())]
        } else {
            values
        }
    }
}
