use std::cell::OnceCell;

use ruff_python_ast::token::{TokenKind, Tokens, parenthesized_range};
use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, walk_expr, walk_stmt};
use ruff_python_ast::{
    AnyNodeRef, ExceptHandler, Expr, HasNodeIndex, ModModule, NodeIndex, NodeKind, Stmt,
};
use ruff_python_parser::Parsed;
use ruff_text_size::{Ranged, TextRange};

use super::Style;
use crate::source::Program;

/// CPython cannot compile a deeper tree either.
const MAX_DEPTH: usize = 3000;

/// A node's position in source order, parents first.
pub type NodeId = usize;

pub fn id(node: &impl HasNodeIndex) -> NodeId {
    node.node_index().load().as_u32().expect("the tree numbers every node") as usize
}

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
}

impl<'a> Node<'a> {
    pub fn id(self) -> NodeId {
        match self {
            Node::Stmt(stmt) => id(stmt),
            Node::Expr(expr) => id(expr),
        }
    }

    pub fn expr(self) -> Option<&'a Expr> {
        if let Node::Expr(expr) = self { Some(expr) } else { None }
    }

    pub fn stmt(self) -> Option<&'a Stmt> {
        if let Node::Stmt(stmt) = self { Some(stmt) } else { None }
    }

    pub fn any(self) -> AnyNodeRef<'a> {
        match self {
            Node::Stmt(stmt) => stmt.into(),
            Node::Expr(expr) => expr.into(),
        }
    }
}

impl Ranged for Node<'_> {
    fn range(&self) -> TextRange {
        match self {
            Node::Stmt(stmt) => stmt.range(),
            Node::Expr(expr) => expr.range(),
        }
    }
}

struct Entry<'a> {
    node: Node<'a>,
    parent: Option<u32>,
    /// One past the last descendant.
    end: u32,
}

#[derive(Debug)]
pub struct TooDeep;

impl std::fmt::Display for TooDeep {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "code is nested more than {MAX_DEPTH} levels deep")
    }
}

impl std::error::Error for TooDeep {}

/// Statements and expressions in one flat list, so that a subtree is a slice.
pub struct Tree<'a> {
    pub program: &'a Program,
    pub text: &'a str,
    pub tokens: &'a Tokens,
    pub body: &'a [Stmt],
    pub comments: Vec<TextRange>,
    entries: Vec<Entry<'a>>,
    /// Each node's kind, to be searched as bytes.
    kinds: Vec<u8>,
    style: OnceCell<Style>,
}

impl<'a> Tree<'a> {
    pub fn new(program: &'a Program, parsed: &'a Parsed<ModModule>) -> Result<Self, TooDeep> {
        let (tokens, body) = (parsed.tokens(), parsed.suite());
        let size = tokens.len() * 2 / 3;
        let (entries, kinds) = (Vec::with_capacity(size), Vec::with_capacity(size));
        let mut indexer = Indexer { entries, kinds, parent: None, depth: 0, too_deep: false };
        indexer.visit_body(body);
        if indexer.too_deep {
            return Err(TooDeep);
        }
        let comments = tokens.iter().filter(|token| token.kind() == TokenKind::Comment);
        Ok(Self {
            program,
            text: &program.text,
            tokens,
            body,
            comments: comments.map(Ranged::range).collect(),
            entries: indexer.entries,
            kinds: indexer.kinds,
            style: OnceCell::new(),
        })
    }

    pub fn style(&self) -> &Style {
        self.style.get_or_init(|| Style::of(self.text, self.tokens))
    }

    pub fn size(&self) -> usize {
        self.entries.len()
    }

    pub fn node(&self, id: NodeId) -> Node<'a> {
        self.entries[id].node
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'a>> + Clone {
        self.entries.iter().map(|entry| entry.node)
    }

    pub fn nodes_of(&self, kind: NodeKind) -> impl Iterator<Item = Node<'a>> {
        memchr::memchr_iter(kind as u8, &self.kinds).map(|id| self.node(id))
    }

    /// The nodes that start inside `range`.
    pub fn nodes_in(&self, range: TextRange) -> impl Iterator<Item = Node<'a>> {
        let first = self.entries.partition_point(|entry| entry.node.start() < range.start());
        let rest = self.entries[first..].iter().map(|entry| entry.node);
        rest.take_while(move |node| node.start() < range.end())
    }

    /// A node and everything in it.
    pub fn subtree(&self, id: NodeId) -> impl Iterator<Item = Node<'a>> {
        self.entries[id..self.entries[id].end as usize].iter().map(|entry| entry.node)
    }

    pub fn exprs_in(&self, node: &impl HasNodeIndex) -> impl Iterator<Item = &'a Expr> {
        self.subtree(id(node)).filter_map(Node::expr)
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = Node<'a>> {
        let end = self.entries[id].end as usize;
        let inside = move |child: usize| (child < end).then_some(child);
        let next = move |&child: &usize| inside(self.entries[child].end as usize);
        std::iter::successors(inside(id + 1), next).map(|child| self.node(child))
    }

    pub fn contains(&self, outer: NodeId, inner: NodeId) -> bool {
        (outer..self.entries[outer].end as usize).contains(&inner)
    }

    pub fn parent(&self, id: NodeId) -> Option<Node<'a>> {
        self.parent_id(id).map(|parent| self.node(parent))
    }

    pub fn parent_id(&self, id: NodeId) -> Option<NodeId> {
        self.entries[id].parent.map(|parent| parent as usize)
    }

    pub fn parent_expr(&self, node: &impl HasNodeIndex) -> Option<&'a Expr> {
        self.parent(id(node))?.expr()
    }

    /// The nodes around one, innermost first.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = Node<'a>> {
        std::iter::successors(self.parent_id(id), |id| self.parent_id(*id)).map(|id| self.node(id))
    }

    /// The statement that a node is, or is in.
    pub fn statement(&self, id: NodeId) -> &'a Stmt {
        let mut outwards = std::iter::once(self.node(id)).chain(self.ancestors(id));
        outwards.find_map(Node::stmt).expect("every expression is in a statement")
    }

    /// The statements that `stmt` stands among, and its index there.
    pub fn block(&self, stmt: &Stmt) -> (&'a [Stmt], usize) {
        let holds = |suite: &&[Stmt]| suite.last().is_some_and(|last| stmt.end() <= last.end());
        let parent = self.parent(id(stmt)).and_then(Node::stmt);
        let block = parent.and_then(|parent| suites(parent).find(holds)).unwrap_or(self.body);
        (block, block.partition_point(|other| other.start() < stmt.start()))
    }

    pub fn source(&self, node: impl Ranged) -> &'a str {
        &self.text[node.range()]
    }

    /// Code to be copied into a fix or a message.
    pub fn quote(&self, node: impl Ranged) -> Quote<'a> {
        Quote(self.source(node))
    }

    /// The identifiers and the contents of the strings in a node, which no comment or space changes.
    pub fn terms(&self, node: &impl HasNodeIndex) -> impl Iterator<Item = &'a str> {
        self.exprs_in(node).flat_map(super::own_terms)
    }

    /// An expression's range with the parentheses around it.
    pub fn outer_range(&self, expr: &Expr) -> TextRange {
        let parent = match self.parent(id(expr)) {
            Some(Node::Expr(Expr::Call(call))) if id(&*call.func) != id(expr) => {
                AnyNodeRef::from(&call.arguments)
            }
            Some(parent) => parent.any(),
            None => return expr.range(),
        };
        if expr.end() == parent.end() {
            return expr.range();
        }
        parenthesized_range(expr.into(), parent, self.tokens).unwrap_or(expr.range())
    }
}

/// Source text that can be shown but not searched or compared, so that no rule depends on spelling.
#[derive(Clone, Copy)]
pub struct Quote<'a>(&'a str);

impl std::fmt::Display for Quote<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.0)
    }
}

impl Quote<'_> {
    pub fn is_multiline(self) -> bool {
        self.0.contains('\n')
    }

    /// On one line, for a message.
    pub fn flattened(self) -> String {
        self.0.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

pub fn span(block: &[Stmt]) -> TextRange {
    block.first().zip(block.last()).map(|(a, b)| a.range().cover(b.range())).unwrap_or_default()
}

/// The blocks of a compound statement, in source order.
pub fn suites(stmt: &Stmt) -> impl Iterator<Item = &[Stmt]> {
    let none: &[Stmt] = &[];
    let (first, last): (&[Stmt], [&[Stmt]; 2]) = match stmt {
        Stmt::FunctionDef(it) => (&it.body, [none; 2]),
        Stmt::ClassDef(it) => (&it.body, [none; 2]),
        Stmt::With(it) => (&it.body, [none; 2]),
        Stmt::If(it) => (&it.body, [none; 2]),
        Stmt::For(it) => (&it.body, [&it.orelse, none]),
        Stmt::While(it) => (&it.body, [&it.orelse, none]),
        Stmt::Try(it) => (&it.body, [&it.orelse, &it.finalbody]),
        _ => (none, [none; 2]),
    };
    let clauses = stmt.as_if_stmt().into_iter().flat_map(|it| &it.elif_else_clauses);
    let handlers = stmt.as_try_stmt().into_iter().flat_map(|it| &it.handlers);
    let cases = stmt.as_match_stmt().into_iter().flat_map(|it| &it.cases);
    std::iter::once(first)
        .chain(clauses.map(|clause| &clause.body[..]))
        .chain(handlers.map(|ExceptHandler::ExceptHandler(handler)| &handler.body[..]))
        .chain(cases.map(|case| &case.body[..]))
        .chain(last)
        .filter(|suite| !suite.is_empty())
}

struct Indexer<'a> {
    entries: Vec<Entry<'a>>,
    kinds: Vec<u8>,
    parent: Option<u32>,
    depth: usize,
    too_deep: bool,
}

impl<'a> Indexer<'a> {
    fn visit(&mut self, node: Node<'a>, index: &impl HasNodeIndex, walk: impl FnOnce(&mut Self)) {
        if self.depth > MAX_DEPTH {
            self.too_deep = true;
            return;
        }
        let id = self.entries.len() as u32;
        index.node_index().set(NodeIndex::from(id));
        let parent = self.parent.replace(id);
        self.entries.push(Entry { node, parent, end: 0 });
        self.kinds.push(node.any().kind() as u8);
        self.depth += 1;
        walk(self);
        (self.parent, self.depth) = (parent, self.depth - 1);
        self.entries[id as usize].end = self.entries.len() as u32;
    }
}

impl<'a> SourceOrderVisitor<'a> for Indexer<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        self.visit(Node::Stmt(stmt), stmt, |this| walk_stmt(this, stmt));
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        self.visit(Node::Expr(expr), expr, |this| {
            if !expr.is_name_expr() && !expr.is_literal_expr() {
                walk_expr(this, expr)
            }
        });
    }
}
