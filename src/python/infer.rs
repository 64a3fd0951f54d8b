//! The kind of each value, from where a value comes from and from how it is used.
//!
//! A forward sweep finds the kind of each expression from its parts. A backward sweep then gives a kind to
//! what is still unknown but used as only Spark's objects can be. They alternate until nothing moves.

use std::rc::Rc;

use ruff_python_ast::{self as ast, Expr, Stmt};
use rustc_hash::FxHashMap;

use super::Neighbours;
use super::flow::reaching;
use super::narrowing::{self, Test};
use super::scopes::{Origin, Scopes};
use crate::spark::{self, Kind};
use crate::syntax::{MethodCall, Node, NodeId, Tree, id};

/// Each round carries evidence across one more helper function or attribute.
const MAX_ROUNDS: usize = 6;

type Pending<'a> = (NodeId, &'a Expr);

pub(super) struct Inference<'i, 'a> {
    pub tree: &'i Tree<'a>,
    pub scopes: &'i Scopes<'a>,
    pub neighbours: &'i dyn Neighbours,
    pub tests: Vec<Test<'a>>,
    pub kinds: Vec<Kind>,
    pub bound: Vec<Kind>,
    /// `self.name`, by class.
    pub attributes: FxHashMap<(NodeId, &'a str), Kind>,
    /// The file uses Snowpark, so a method's name proves nothing.
    pub has_snowpark: bool,
    pub changed: bool,
    /// Whether a node's type could be found now, although the last try failed.
    is_stale: Vec<bool>,
    /// The try depended on an attribute or a helper, which any sweep may type.
    pub looked_elsewhere: bool,
    /// For a node that is given to a variable, that variable.
    feeds: Vec<Option<u32>>,
    /// The last sweep in which each variable was given something that has a type.
    fed_in: Vec<u8>,
    sweep: u8,
    /// For the reads of variables that are assigned more than once.
    reach: FxHashMap<NodeId, Rc<[usize]>>,
    /// The values that each function returns.
    pub returns: FxHashMap<NodeId, Vec<&'a Expr>>,
}

pub fn infer<'a>(tree: &Tree<'a>, scopes: &Scopes<'a>, neighbours: &dyn Neighbours) -> Vec<Kind> {
    let imported = |origin: &Origin| match origin {
        Origin::Import(path) => spark::module(path),
        _ => Kind::Unknown,
    };
    let bound: Vec<Kind> =
        scopes.bindings.iter().map(|binding| imported(&binding.origin)).collect();
    let mut this = Inference {
        tree,
        scopes,
        neighbours,
        tests: narrowing::tests(tree, scopes),
        kinds: vec![Kind::Unknown; tree.size()],
        has_snowpark: bound.contains(&Kind::Snowpark) && tree.text.contains("snowpark")
            || scopes.stars.iter().any(|(module, _)| module.contains("snowpark")),
        bound,
        attributes: FxHashMap::default(),
        changed: false,
        is_stale: vec![true; tree.size()],
        looked_elsewhere: false,
        feeds: vec![None; tree.size()],
        fed_in: vec![0; scopes.symbols.len()],
        sweep: 0,
        reach: FxHashMap::default(),
        returns: FxHashMap::default(),
    };
    this.link_variables();
    // Parts before wholes, and a value before the name that it is assigned to.
    let (mut pending, mut open): (Vec<Pending>, Vec<Pending>) =
        (Vec::with_capacity(tree.size()), Vec::new());
    for (at, node) in tree.nodes().enumerate() {
        while let Some(done) = open.pop_if(|(outer, _)| !tree.contains(*outer, at)) {
            pending.push(done);
        }
        match node {
            Node::Expr(expr) if expr.is_literal_expr() => this.kinds[at] = Kind::Plain,
            Node::Expr(expr) => open.push((at, expr)),
            Node::Stmt(Stmt::Return(ast::StmtReturn { value: Some(value), .. })) => {
                let function = scopes.scopes[scopes.scope_of(at)].node;
                this.returns.entry(function.map_or(0, Node::id)).or_default().push(value);
            }
            Node::Stmt(_) => {}
        }
    }
    pending.extend(open.into_iter().rev());

    let mut uses = pending
        .iter()
        .rev()
        .map(|(_, it)| *it)
        .filter(|it| it.is_call_expr() || it.is_attribute_expr())
        .collect::<Vec<_>>();
    // Origins settle first, so that a use cannot claim what a later line shows to be pandas.
    this.sweep(&mut pending);
    this.settle(&mut pending, &mut uses);
    uses.iter().filter_map(|expr| MethodCall::of(expr)).for_each(|call| this.consult(call));
    if this.changed {
        this.settle(&mut pending, &mut uses);
    }
    this.kinds
}

impl<'a> Inference<'_, 'a> {
    pub fn kind(&self, expr: &Expr) -> Kind {
        self.kinds[id(expr)]
    }

    fn settle(&mut self, pending: &mut Vec<Pending<'a>>, uses: &mut Vec<&'a Expr>) {
        for round in 0..MAX_ROUNDS {
            self.sweep(pending);
            self.changed &= round > 0;
            uses.retain(|expr| self.backward(expr));
            if !std::mem::take(&mut self.changed) {
                break;
            }
        }
    }

    /// Gives a node its kind, and has what is built on it looked at again. A receiver is a call's grandchild.
    pub fn set(&mut self, node: NodeId, kind: Kind) {
        (self.kinds[node], self.changed) = (kind, true);
        if let Some(symbol) = self.feeds[node] {
            self.touch(symbol as usize);
        }
        if let Some(parent) = self.tree.parent_id(node) {
            self.is_stale[parent] = true;
            self.is_stale[self.tree.parent_id(parent).unwrap_or(parent)] = true;
        }
    }

    pub fn reaching(&mut self, name: &Expr) -> Rc<[usize]> {
        let (tree, scopes) = (self.tree, self.scopes);
        Rc::clone(self.reach.entry(id(name)).or_insert_with(|| reaching(tree, scopes, name).into()))
    }

    /// Notes which node gives each variable its type. One with a less direct source is always read anew.
    fn link_variables(&mut self) {
        let (tree, scopes) = (self.tree, self.scopes);
        for (index, symbol) in scopes.symbols.iter().enumerate() {
            for binding in scopes.bindings_of(symbol) {
                let (source, is_indirect) = match binding.origin {
                    Origin::Value(it) => {
                        (Some(it), tree.statement(binding.node).is_ann_assign_stmt())
                    }
                    Origin::Item(it) => (Some(it), false),
                    Origin::Parameter(it) => (it.annotation(), false),
                    Origin::Function(it) => (None, !it.decorator_list.is_empty()),
                    _ => (None, false),
                };
                let displaced = source.and_then(|it| self.feeds[id(it)].replace(index as u32));
                let indirect =
                    displaced.map(|it| it as usize).into_iter().chain(is_indirect.then_some(index));
                indirect.for_each(|it| self.fed_in[it] = u8::MAX);
            }
        }
    }

    /// Has the reads of a variable looked at again.
    pub fn touch(&mut self, symbol: usize) {
        self.fed_in[symbol] = self.fed_in[symbol].max(self.sweep);
    }

    fn sweep(&mut self, pending: &mut Vec<Pending<'a>>) {
        self.sweep += 1;
        pending.retain(|it| self.forward(*it));
    }

    /// Types an expression from its parts, and says whether a later sweep may still do so.
    fn forward(&mut self, (node, expr): Pending<'a>) -> bool {
        let is_fed =
            || self.scopes.index_of(node).is_some_and(|it| self.fed_in[it] >= self.sweep - 1);
        if self.kinds[node] == Kind::Unknown && (self.is_stale[node] || is_fed()) {
            self.looked_elsewhere = false;
            match self.origin(expr) {
                Kind::Unknown => self.is_stale[node] = self.looked_elsewhere,
                kind => self.set(node, kind),
            }
        }
        self.kinds[node] == Kind::Unknown
    }
}
