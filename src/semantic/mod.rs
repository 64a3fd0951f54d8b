//! What the code means: scopes, imports, constants, Spark types, and the columns in play.

mod chain;
mod columns;
mod control;
mod data_types;
mod evidence;
mod exposure;
mod flow;
mod frames;
mod infer;
mod mutation;
mod origins;
mod purity;
mod reads;
mod runs;
mod scopes;
mod text;
mod usage;
mod values;
mod variables;

use std::cell::{OnceCell, RefCell};

use ruff_python_ast::{Expr, NodeKind};
use rustc_hash::{FxHashMap, FxHashSet};

pub use chain::{Chain, SparkCall};
pub use reads::Reads;
pub use scopes::{Binding, MODULE, Origin, ScopeId, ScopeKind, Scopes, Symbol, generators};
pub use text::Text;
pub use values::{Env, Value};

use crate::settings::Surroundings;
use crate::spark::{self, Function, Ty};
use crate::syntax::{MethodCall, Node, NodeId, Tree, id};

/// One program, analysed. It dereferences to its [`Tree`].
pub struct Model<'a> {
    tree: &'a Tree<'a>,
    pub around: Surroundings<'a>,
    pub scopes: Scopes<'a>,
    types: Vec<Ty>,
    /// Every call of a method of a Spark class, outermost first.
    pub calls: Vec<SparkCall<'a>>,
    chains: OnceCell<Vec<Chain<'a>>>,
    inspections: OnceCell<Vec<ScopeId>>,
    magic_words: OnceCell<FxHashSet<&'a str>>,
    /// Whether each assigned value may be changed in place.
    changeable: RefCell<FxHashMap<NodeId, bool>>,
}

impl<'a> std::ops::Deref for Model<'a> {
    type Target = Tree<'a>;

    fn deref(&self) -> &Tree<'a> {
        self.tree
    }
}

impl<'a> Model<'a> {
    pub fn new(tree: &'a Tree<'a>, around: Surroundings<'a>) -> Self {
        let scopes = Scopes::new(tree);
        let types = infer::infer(tree, &scopes);
        let (chains, inspections, magic_words, changeable) = Default::default();
        let mut model = Self {
            tree,
            around,
            scopes,
            types,
            calls: Vec::new(),
            chains,
            inspections,
            magic_words,
            changeable,
        };
        model.calls = tree
            .nodes_of(NodeKind::ExprCall)
            .filter_map(|node| model.spark_call(node.expr()?))
            .collect();
        model
    }

    pub fn ty(&self, expr: &Expr) -> Ty {
        self.types[id(expr)]
    }

    /// Whether the file uses Spark. An import alone does not count.
    pub fn uses_spark(&self) -> bool {
        !self.calls.is_empty()
            || self.types.contains(&Ty::Function)
            || self.types.contains(&Ty::Types)
    }

    pub fn spark_call(&self, expr: &'a Expr) -> Option<SparkCall<'a>> {
        let call = MethodCall::of(expr)?;
        let on = Some(self.ty(call.receiver)).filter(|ty| ty.is_spark() || *ty == Ty::Pipelines)?;
        Some(SparkCall { call, member: spark::member(on, call.name)? })
    }

    /// The call of a Spark method on `receiver`.
    pub fn next_call(&self, receiver: &Expr) -> Option<SparkCall<'a>> {
        self.spark_call(self.call_on(receiver)?.expr)
    }

    /// The calls of one method, under any of its spellings.
    pub fn calls_to(&self, on: Ty, name: &str) -> impl Iterator<Item = SparkCall<'a>> {
        self.calls.iter().copied().filter(move |call| call.is(on, name))
    }

    /// The function of `pyspark.sql.functions` that `callee` names, under any alias.
    pub fn function_named(&self, callee_expr: &Expr) -> Option<&'static Function> {
        callee(&self.scopes, &self.types, callee_expr)
    }

    /// The function that `expr` calls, with the arguments.
    pub fn function_call(
        &self,
        expr: &'a Expr,
    ) -> Option<(&'static Function, &'a ruff_python_ast::Arguments)> {
        let call = expr.as_call_expr()?;
        Some((self.function_named(&call.func)?, &call.arguments))
    }

    /// The expressions of one type, in source order.
    pub fn exprs_of(&self, ty: Ty) -> impl Iterator<Item = &'a Expr> {
        let ids = self.types.iter().enumerate().filter(move |(_, it)| **it == ty);
        ids.filter_map(|(id, _)| Node::expr(self.node(id)))
    }
}

fn callee(scopes: &Scopes, types: &[Ty], expr: &Expr) -> Option<&'static Function> {
    if types[id(expr)] != Ty::Function {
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
