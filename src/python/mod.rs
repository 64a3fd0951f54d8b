//! What the Python means: scopes, flow, values and effects, and the kind of each value.

mod attributes;
mod builtins;
mod certainty;
mod classes;
mod consult;
mod control;
mod errors;
mod evaluate;
mod evidence;
mod exports;
mod exposure;
mod flow;
mod functions;
mod infer;
mod marimo;
mod mutation;
mod namespaces;
mod narrowing;
mod neighbours;
mod origins;
mod purity;
mod scopes;
mod sources;
mod telling;
mod text;
mod type_objects;
mod value;
mod variables;

use std::cell::{OnceCell, RefCell};

use ruff_python_ast::{Arguments, Expr, StmtFunctionDef};
use rustc_hash::{FxHashMap, FxHashSet};

pub use evaluate::Env;
pub use exports::{Export, Exported};
pub use mutation::Mutability;
pub use neighbours::Neighbours;
pub use scopes::{Binding, MODULE, Origin, ScopeId, ScopeKind, Scopes, Symbol, generators};
pub use text::Text;
pub use value::{Object, Unknown, Value};

use crate::spark::{self, Func, Function, Kind, Member};
use crate::syntax::{MethodCall, Node, NodeId, Tree, id};

/// One program's Python, analysed.
pub struct Semantics<'a> {
    pub tree: &'a Tree<'a>,
    pub neighbours: &'a dyn Neighbours,
    pub scopes: Scopes<'a>,
    kinds: Vec<Kind>,
    memo: Memo<'a>,
}

/// Answers that are worked out on first use.
#[derive(Default)]
struct Memo<'a> {
    inspections: OnceCell<Vec<ScopeId>>,
    magic_words: OnceCell<FxHashSet<&'a str>>,
    attributes: OnceCell<FxHashMap<&'a str, Vec<&'a Expr>>>,
    /// Whether each assigned value may be changed in place.
    changeable: RefCell<FxHashMap<(NodeId, Mutability), bool>>,
    classes: RefCell<FxHashMap<NodeId, Option<Value>>>,
    unbound: OnceCell<FxHashMap<&'a str, Vec<&'a Expr>>>,
    /// Of variables, by their real names.
    reads: OnceCell<FxHashMap<String, Vec<&'a Expr>>>,
    /// The functions that run without their module's names, in source order.
    detached: OnceCell<Vec<&'a StmtFunctionDef>>,
    has_imitation: OnceCell<bool>,
    has_other_frames: OnceCell<bool>,
    properties: OnceCell<Vec<&'a StmtFunctionDef>>,
    used_as_frames: RefCell<FxHashMap<NodeId, bool>>,
    /// By whether `None` is allowed too.
    sure_frames: RefCell<FxHashMap<(NodeId, bool), bool>>,
    /// The functions of which a caller may catch the error of a missing column.
    tried_functions: OnceCell<FxHashSet<&'a str>>,
}

impl<'a> Semantics<'a> {
    pub fn new(tree: &'a Tree<'a>, neighbours: &'a dyn Neighbours) -> Self {
        let scopes = Scopes::new(tree);
        let kinds = infer::infer(tree, &scopes, neighbours);
        Self { tree, neighbours, scopes, kinds, memo: Memo::default() }
    }

    pub fn kind(&self, expr: &Expr) -> Kind {
        self.kinds[id(expr)]
    }

    /// The expressions of one kind, in source order.
    pub fn exprs_of(&self, kind: Kind) -> impl Iterator<Item = &'a Expr> {
        let ids = self.kinds.iter().enumerate().filter(move |(_, own)| **own == kind);
        ids.filter_map(|(id, _)| Node::expr(self.tree.node(id)))
    }

    /// The member that a call of a method of the DataFrame API uses.
    pub fn member_called(&self, call: MethodCall) -> Option<&'static Member> {
        let on = self.kind(call.receiver);
        if on.is_spark() || on == Kind::Pipelines { spark::member(on, call.name) } else { None }
    }

    /// The function of `pyspark.sql.functions` that `callee` names, under any alias.
    pub fn function_named(&self, callee_expr: &Expr) -> Option<&'static Function> {
        callee(&self.scopes, &self.kinds, callee_expr)
    }

    /// The function that `expr` calls, with the arguments.
    pub fn function_call(&self, expr: &'a Expr) -> Option<(Func, &'a Arguments)> {
        let call = expr.as_call_expr()?;
        Some((self.function_named(&call.func)?.id, &call.arguments))
    }

    pub fn func(&self, expr: &'a Expr) -> Option<Func> {
        self.function_call(expr).map(|(func, _)| func)
    }
}

fn callee(scopes: &Scopes, kinds: &[Kind], expr: &Expr) -> Option<&'static Function> {
    if kinds[id(expr)] != Kind::Function {
        return None;
    }
    let Some(symbol) = scopes.symbol(expr) else {
        return match expr {
            Expr::Attribute(attribute) => spark::function(&attribute.attr),
            _ => spark::function(&expr.as_name_expr()?.id),
        };
    };
    scopes.bindings_of(symbol).find_map(|binding| match &binding.origin {
        Origin::Import(path) => spark::function(path.rsplit('.').next()?),
        _ => None,
    })
}
