//! Scopes, bindings, and which variable each name means.

use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, walk_pattern};
use ruff_python_ast::{
    self as ast, Comprehension, ExceptHandler, Expr, ExprContext, Parameters, Pattern, Stmt,
};
use ruff_text_size::{Ranged, TextSize};
use rustc_hash::FxHashMap;

use crate::syntax::{Node, NodeId, Tree, id, last_word};

pub type ScopeId = usize;
pub const MODULE: ScopeId = 0;

#[derive(Clone, Copy, PartialEq)]
pub enum ScopeKind {
    Module,
    Function,
    Lambda,
    Class,
    Comprehension,
}

pub struct Scope<'a> {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    pub node: Option<Node<'a>>,
    symbols: Vec<usize>,
}

pub enum Origin<'a> {
    /// `name = value`
    Value(&'a Expr),
    /// `for name in iterable`, alone or in a tuple.
    Item(&'a Expr),
    /// The dotted path of what is imported.
    Import(String),
    Parameter(&'a ast::Parameter),
    Function(&'a ast::StmtFunctionDef),
    Class,
    Other,
}

pub struct Binding<'a> {
    /// The name expression, or else the statement or lambda that binds.
    pub node: NodeId,
    /// Where the binding takes effect: in `x = f(x)`, after the call.
    pub at: TextSize,
    pub origin: Origin<'a>,
    symbol: usize,
}

impl<'a> Binding<'a> {
    fn new(node: NodeId, at: TextSize, origin: Origin<'a>) -> Self {
        Self { node, at, origin, symbol: 0 }
    }
}

/// One variable of one scope.
pub struct Symbol<'a> {
    pub name: &'a str,
    pub scope: ScopeId,
    /// Indexes into [`Scopes::bindings`], in order of effect.
    pub bindings: Vec<usize>,
    pub reads: Vec<&'a Expr>,
    /// Another scope assigns it, through `global` or `nonlocal`.
    pub is_assigned_elsewhere: bool,
}

#[derive(Default)]
pub struct Scopes<'a> {
    pub scopes: Vec<Scope<'a>>,
    pub bindings: Vec<Binding<'a>>,
    pub symbols: Vec<Symbol<'a>>,
    /// The modules of `from module import *`.
    pub stars: Vec<(String, &'a Stmt)>,
    /// Whether the last of them runs whenever the module does.
    pub(super) is_last_star_certain: bool,
    /// The names that imports bind.
    pub imports: Vec<&'a str>,
    /// Names that no scope binds: builtins, and what a star import or a platform supplies.
    pub unbound: Vec<&'a Expr>,
    pub is_marimo: bool,
    pub(super) marimo_cells: Vec<ScopeId>,
    scope_of: Vec<u32>,
    symbol_of: Vec<Option<u32>>,
    by_name: FxHashMap<(ScopeId, &'a str), usize>,
    redirected: FxHashMap<(ScopeId, &'a str), ScopeId>,
}

impl<'a> Scopes<'a> {
    pub fn new(tree: &Tree<'a>) -> Self {
        let mut this = Self { symbol_of: vec![None; tree.size()], ..Self::default() };
        this.scope_of.reserve(tree.size());
        // About one node in eight binds a name.
        this.by_name.reserve(tree.size() / 8);
        this.bindings.reserve(tree.size() / 8);
        this.symbols.reserve(tree.size() / 8);
        this.scopes.push(Scope {
            kind: ScopeKind::Module,
            parent: None,
            node: None,
            symbols: Vec::new(),
        });
        // The scope that a node opens for its children.
        let mut opened = vec![0; tree.size()];
        let mut reads = Vec::with_capacity(tree.size() / 3);
        for (node_id, node) in tree.nodes().enumerate() {
            let scope = match tree.parent_id(node_id) {
                None => MODULE,
                Some(parent) if opened[parent] != 0 && is_inside(node, tree.node(parent)) => {
                    opened[parent] as usize
                }
                Some(parent) => this.scope_of(parent),
            };
            this.scope_of.push(scope as u32);
            if let Some(kind) = opens(node) {
                opened[node_id] = this.scopes.len() as u32;
                this.scopes.push(Scope {
                    kind,
                    parent: Some(scope),
                    node: Some(node),
                    symbols: Vec::new(),
                });
            }
            match node {
                Node::Stmt(stmt) => this.declare(stmt, scope),
                Node::Expr(expr @ Expr::Name(name)) if name.ctx != ExprContext::Load => {
                    reads.extend(this.assign(tree, expr, &name.id, scope));
                }
                Node::Expr(expr @ Expr::Name(_)) => reads.push(expr),
                Node::Expr(Expr::Lambda(lambda)) => {
                    this.parameters(lambda.parameters.as_deref(), node);
                }
                Node::Expr(_) => {}
            }
        }
        for read in reads {
            match this.lookup(last_word(read), this.scope_of(id(read))) {
                Some(symbol) => {
                    this.symbol_of[id(read)] = Some(symbol as u32);
                    this.symbols[symbol].reads.push(read);
                }
                None => this.unbound.push(read),
            }
        }
        for symbol in &mut this.symbols {
            symbol.bindings.sort_by_key(|&binding| this.bindings[binding].at);
        }
        this.link_marimo_cells();
        this.is_last_star_certain =
            this.stars.last().is_some_and(|(_, stmt)| tree.parent(id(*stmt)).is_none());
        this
    }

    pub fn scope_of(&self, node: NodeId) -> ScopeId {
        self.scope_of[node] as usize
    }

    /// The variable that a name expression reads or assigns.
    pub fn symbol(&self, name: &Expr) -> Option<&Symbol<'a>> {
        self.index_of(id(name)).map(|symbol| &self.symbols[symbol])
    }

    /// The same for a node, as an index into [`Self::symbols`].
    pub(super) fn index_of(&self, node: NodeId) -> Option<usize> {
        self.symbol_of[node].map(|symbol| symbol as usize)
    }

    /// The variable that `name` would mean in `scope`.
    pub fn resolve(&self, name: &str, scope: ScopeId) -> Option<&Symbol<'a>> {
        self.lookup(name, scope).map(|symbol| &self.symbols[symbol])
    }

    /// The variables of one scope, in the order in which they are first bound.
    pub fn symbols_in(&self, scope: ScopeId) -> impl Iterator<Item = &Symbol<'a>> {
        self.scopes[scope].symbols.iter().map(|&symbol| &self.symbols[symbol])
    }

    pub fn bound(&self, binding: &Binding) -> &Symbol<'a> {
        &self.symbols[binding.symbol]
    }

    pub fn bindings_of(&self, symbol: &Symbol) -> impl Iterator<Item = &Binding<'a>> {
        symbol.bindings.iter().map(|&binding| &self.bindings[binding])
    }

    /// What some statements of one block bind in the scope where they run.
    pub fn bound_by(&self, tree: &Tree, statements: &[Stmt]) -> Vec<(&Symbol<'a>, &Binding<'a>)> {
        let (Some(first), Some(last)) = (statements.first(), statements.last()) else {
            return Vec::new();
        };
        let from = self.bindings.partition_point(|binding| binding.node < id(first));
        let is_inside =
            |binding: &&Binding| binding.node < id(last) || tree.contains(id(last), binding.node);
        let (scope, bindings) = (self.scope_of(id(first)), self.bindings[from..].iter());
        let bound = bindings.take_while(is_inside).map(|it| (&self.symbols[it.symbol], it));
        bound.filter(|(symbol, _)| symbol.scope == self.owner(symbol.name, scope)).collect()
    }

    /// The scopes in which a read of `name` in `from` looks for it, in order.
    pub fn visible(&self, name: &str, from: ScopeId) -> impl Iterator<Item = ScopeId> {
        let is_visible =
            move |&scope: &ScopeId| scope == from || self.scopes[scope].kind != ScopeKind::Class;
        self.outwards(self.owner(name, from)).filter(is_visible)
    }

    /// The variable of exactly this scope.
    pub fn symbol_in(&self, scope: ScopeId, name: &str) -> Option<&Symbol<'a>> {
        self.by_name.get(&(scope, name)).map(|symbol| &self.symbols[*symbol])
    }

    /// A scope and those around it, innermost first.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// The nearest scope whose code does not run at once, as a comprehension's does.
    pub fn running_scope(&self, node: NodeId) -> ScopeId {
        let is_own = |&scope: &ScopeId| self.scopes[scope].kind != ScopeKind::Comprehension;
        self.outwards(self.scope_of(node)).find(is_own).unwrap_or(MODULE)
    }

    fn lookup(&self, name: &str, from: ScopeId) -> Option<usize> {
        self.visible(name, from).find_map(|scope| self.by_name.get(&(scope, name)).copied())
    }

    /// The scope whose variable an assignment in `scope` sets, after `global` and `nonlocal`.
    pub fn owner(&self, name: &str, scope: ScopeId) -> ScopeId {
        match self.redirected.get(&(scope, name)) {
            Some(&outer) if outer != scope => self.owner(name, outer),
            _ => scope,
        }
    }

    fn bind(&mut self, name: &'a str, from: ScopeId, binding: Binding<'a>) -> usize {
        let scope = self.owner(name, from);
        let symbol = *self.by_name.entry((scope, name)).or_insert_with(|| {
            let (bindings, reads) = Default::default();
            self.scopes[scope].symbols.push(self.symbols.len());
            self.symbols.push(Symbol {
                name,
                scope,
                bindings,
                reads,
                is_assigned_elsewhere: false,
            });
            self.symbols.len() - 1
        });
        self.imports.extend(matches!(binding.origin, Origin::Import(_)).then_some(name));
        self.symbols[symbol].is_assigned_elsewhere |= scope != from;
        self.symbols[symbol].bindings.push(self.bindings.len());
        self.bindings.push(Binding { symbol, ..binding });
        symbol
    }

    /// Binds a name that is assigned or deleted, and returns it if it must have had a value.
    fn assign(
        &mut self,
        tree: &Tree<'a>,
        target: &'a Expr,
        name: &'a str,
        mut scope: ScopeId,
    ) -> Option<&'a Expr> {
        let is_pattern = |node: &Node| {
            matches!(node, Node::Expr(Expr::Tuple(_) | Expr::List(_) | Expr::Starred(_)))
        };
        let holder = tree.ancestors(id(target)).find(|node| !is_pattern(node))?;
        let is_whole = tree.parent(id(target))?.id() == holder.id();
        let value = |value| if is_whole { Origin::Value(value) } else { Origin::Other };
        let (at, origin) = match holder {
            Node::Stmt(Stmt::Assign(assign)) => (assign.end(), value(&*assign.value)),
            Node::Stmt(Stmt::AnnAssign(assign)) => {
                (assign.end(), assign.value.as_deref().map_or(Origin::Other, value))
            }
            Node::Stmt(Stmt::For(each)) => (each.iter.end(), Origin::Item(&each.iter)),
            Node::Stmt(Stmt::AugAssign(assign)) => (assign.end(), Origin::Other),
            Node::Stmt(_) => (target.end(), Origin::Other),
            Node::Expr(Expr::Named(named)) => {
                scope = self.running_scope(id(target));
                (named.end(), Origin::Value(&named.value))
            }
            Node::Expr(expr) => {
                let own =
                    generators(expr).iter().find(|it| it.target.range().contains(target.start()));
                (expr.start(), own.map_or(Origin::Other, |it| Origin::Item(&it.iter)))
            }
        };
        let symbol = self.bind(name, scope, Binding::new(id(target), at, origin));
        self.symbol_of[id(target)] = Some(symbol as u32);
        matches!(holder, Node::Stmt(Stmt::AugAssign(_) | Stmt::Delete(_))).then_some(target)
    }

    fn parameters(&mut self, parameters: Option<&'a Parameters>, function: Node<'a>) {
        for parameter in parameters.into_iter().flatten().map(|it| it.as_parameter()) {
            let origin = Origin::Parameter(parameter);
            let binding = Binding::new(function.id(), function.start(), origin);
            self.bind(&parameter.name, self.scopes.len() - 1, binding);
        }
    }

    fn declare(&mut self, stmt: &'a Stmt, scope: ScopeId) {
        let binding = |at, origin| Binding::new(id(stmt), at, origin);
        match stmt {
            Stmt::FunctionDef(function) => {
                self.parameters(Some(&function.parameters), Node::Stmt(stmt));
                for parameter in function.type_params.iter().flat_map(|it| &it.type_params) {
                    self.bind(
                        parameter.name(),
                        self.scopes.len() - 1,
                        binding(stmt.start(), Origin::Other),
                    );
                }
                self.bind(&function.name, scope, binding(stmt.end(), Origin::Function(function)));
            }
            Stmt::ClassDef(class) => {
                self.bind(&class.name, scope, binding(stmt.end(), Origin::Class));
            }
            Stmt::Import(import) => {
                for alias in &import.names {
                    let root = alias.name.split('.').next().unwrap_or_default();
                    let (name, path) = match &alias.asname {
                        Some(name) => (name.as_str(), alias.name.as_str()),
                        None => (root, root),
                    };
                    self.bind(name, scope, binding(stmt.end(), Origin::Import(path.into())));
                }
            }
            Stmt::ImportFrom(import) => {
                let module =
                    ".".repeat(import.level as usize) + import.module.as_deref().unwrap_or("");
                for alias in &import.names {
                    if alias.name.as_str() == "*" {
                        self.stars.push((module.clone(), stmt));
                        continue;
                    }
                    let dot = if import.module.is_some() { "." } else { "" };
                    let origin = Origin::Import([&module, dot, &alias.name].concat());
                    let name = alias.asname.as_ref().unwrap_or(&alias.name);
                    self.bind(name, scope, binding(stmt.end(), origin));
                }
            }
            Stmt::Global(global) => {
                self.redirected
                    .extend(global.names.iter().map(|it| ((scope, it.as_str()), MODULE)));
            }
            Stmt::Nonlocal(nonlocal) => {
                for name in &nonlocal.names {
                    let parent = self.scopes[scope].parent.unwrap_or(MODULE);
                    let bound = self.resolve(name, parent).map(|symbol| symbol.scope);
                    let outer = bound.filter(|&outer| outer != MODULE).unwrap_or(parent);
                    self.redirected.insert((scope, name), outer);
                }
            }
            Stmt::Try(attempt) => {
                let names =
                    attempt.handlers.iter().flat_map(|ExceptHandler::ExceptHandler(it)| &it.name);
                for name in names {
                    self.bind(name, scope, binding(name.end(), Origin::Other));
                }
            }
            Stmt::Match(matched) => {
                let mut captures = Captures(Vec::new());
                matched.cases.iter().for_each(|case| captures.visit_pattern(&case.pattern));
                for name in captures.0 {
                    self.bind(name, scope, binding(name.end(), Origin::Other));
                }
            }
            _ => {}
        }
    }
}

/// The `for` clauses of a comprehension; none for any other expression.
pub fn generators(expr: &Expr) -> &[Comprehension] {
    match expr {
        Expr::ListComp(it) => &it.generators,
        Expr::SetComp(it) => &it.generators,
        Expr::DictComp(it) => &it.generators,
        Expr::Generator(it) => &it.generators,
        _ => &[],
    }
}

fn opens(node: Node) -> Option<ScopeKind> {
    match node {
        Node::Stmt(Stmt::FunctionDef(_)) => Some(ScopeKind::Function),
        Node::Stmt(Stmt::ClassDef(_)) => Some(ScopeKind::Class),
        Node::Expr(Expr::Lambda(_)) => Some(ScopeKind::Lambda),
        Node::Expr(expr) if !generators(expr).is_empty() => Some(ScopeKind::Comprehension),
        _ => None,
    }
}

/// Defaults, decorators and a comprehension's first iterable belong to the scope outside.
fn is_inside(child: Node, opener: Node) -> bool {
    match opener {
        Node::Stmt(_) => child.stmt().is_some(),
        Node::Expr(Expr::Lambda(lambda)) => child.range() == lambda.body.range(),
        Node::Expr(expr) => child.range() != generators(expr)[0].iter.range(),
    }
}

struct Captures<'a>(Vec<&'a ast::Identifier>);

impl<'a> SourceOrderVisitor<'a> for Captures<'a> {
    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        self.0.extend(match pattern {
            Pattern::MatchAs(it) => it.name.as_ref(),
            Pattern::MatchStar(it) => it.name.as_ref(),
            Pattern::MatchMapping(it) => it.rest.as_ref(),
            _ => None,
        });
        walk_pattern(self, pattern);
    }
}
