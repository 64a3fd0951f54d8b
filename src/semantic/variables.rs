//! Questions about variables: their values, their liveness, and who else can see them.

use ruff_python_ast::{CmpOp, Expr, ExprContext, Stmt, StmtFunctionDef};
use ruff_text_size::{Ranged, TextRange};

use super::{Binding, MODULE, Model, Origin, ScopeId, ScopeKind, Symbol, flow, generators};
use crate::spark::Ty;
use crate::syntax::{MethodCall, Node, NodeId, id, suites};

/// Builtins that neither change their arguments nor keep them.
const PURE_BUILTINS: &[&str] = &[
    "abs",
    "all",
    "any",
    "bool",
    "dict",
    "enumerate",
    "float",
    "frozenset",
    "getattr",
    "int",
    "isinstance",
    "len",
    "list",
    "max",
    "min",
    "range",
    "repr",
    "reversed",
    "round",
    "set",
    "sorted",
    "str",
    "sum",
    "tuple",
    "type",
    "zip",
];

/// Methods that are read-only on every builtin and Spark type that has them.
const PURE_METHODS: &[&str] = &[
    "capitalize",
    "copy",
    "count",
    "endswith",
    "fieldNames",
    "format",
    "get",
    "index",
    "items",
    "join",
    "keys",
    "lower",
    "lstrip",
    "removeprefix",
    "removesuffix",
    "replace",
    "rsplit",
    "rstrip",
    "simpleString",
    "split",
    "startswith",
    "strip",
    "title",
    "typeName",
    "upper",
    "values",
    "zfill",
];

const MUTATORS: &[&str] = &[
    "add",
    "append",
    "clear",
    "extend",
    "insert",
    "pop",
    "remove",
    "reverse",
    "setdefault",
    "sort",
    "update",
];

impl<'a> Model<'a> {
    /// The bindings whose value a name may have where it is read.
    pub fn reaching(&self, name: &Expr) -> Vec<&Binding<'a>> {
        let indexes = flow::reaching(self, &self.scopes, name);
        indexes.iter().map(|&index| &self.scopes.bindings[index]).collect()
    }

    /// The expression that a name was assigned, if only one assignment can reach it.
    pub fn value_of(&self, name: &Expr) -> Option<&'a Expr> {
        let [index] = *flow::reaching(self, &self.scopes, name) else { return None };
        let binding = &self.scopes.bindings[index];
        let Origin::Value(value) = binding.origin else { return None };
        // Otherwise the value may be left over from an earlier iteration.
        let is_fresh = self.loop_around(binding.node).is_none()
            || binding.at <= name.start() && flow::dominates(self, binding, name);
        (is_fresh && !self.program.cell_at(binding.at).is_parameters).then_some(value)
    }

    /// The nearest loop around a node, in the same function.
    pub fn loop_around(&self, node: NodeId) -> Option<&'a Stmt> {
        let mut around =
            self.ancestors(node).filter_map(Node::stmt).take_while(|it| !it.is_function_def_stmt());
        around.find(|it| matches!(it, Stmt::For(_) | Stmt::While(_)))
    }

    /// `expr`, or the value of the variable that it names if nothing can have changed that value.
    pub fn constant(&self, expr: &'a Expr) -> Option<&'a Expr> {
        let Some(symbol) = self.scopes.symbol(expr) else {
            return (!expr.is_name_expr()).then_some(expr);
        };
        let value =
            self.value_of(expr).filter(|it| it.end() <= expr.start() || !it.is_name_expr())?;
        let is_list = self.ty(value) == Ty::Collection && !value.is_tuple_expr();
        let is_aliased =
            matches!(self.statement(id(value)), Stmt::Assign(it) if it.targets.len() > 1);
        let may_escape =
            is_list && (is_aliased || !symbol.reads.iter().all(|it| self.only_looks_at(it)));
        let may_change = may_escape
            || !value.is_literal_expr() && symbol.reads.iter().any(|it| self.is_mutated(it));
        let is_shared = symbol.scope == MODULE && self.may_be_set_elsewhere(symbol, value);
        if may_change || is_shared { None } else { self.constant(value) }
    }

    /// Whether code that is not in view may give a module-level variable another value.
    pub fn may_be_set_elsewhere(&self, symbol: &Symbol, value: &Expr) -> bool {
        let is_overridden = |(module, stmt): &(String, &Stmt)| {
            stmt.start() > value.start() && !crate::spark::has_known_names(module)
        };
        self.is_inspected(MODULE)
            || self.scopes.stars.iter().any(is_overridden)
            || self.program.opaque.contains(symbol.name)
            || !self.program.runs.is_empty() && self.around.neighbours.mentions(symbol.name)
            || self.ty(value) == Ty::Collection
                && !value.is_tuple_expr()
                && self.around.neighbours.relies_on(symbol.name)
    }

    /// Whether this use changes the value, or something in it, in place.
    fn is_mutated(&self, read: &'a Expr) -> bool {
        match self.parent_expr(read) {
            Some(outer @ Expr::Subscript(it)) => {
                id(&*it.value) == id(read)
                    && (it.ctx != ExprContext::Load || self.is_mutated(outer))
            }
            Some(outer @ Expr::Attribute(it)) => {
                MUTATORS.contains(&it.attr.as_str()) || self.is_mutated(outer)
            }
            _ => false,
        }
    }

    /// Whether this use of a list, set or dict leaves it as it is and keeps no reference to it.
    fn only_looks_at(&self, read: &'a Expr) -> bool {
        match self.parent(id(read)) {
            Some(Node::Stmt(stmt)) => matches!(stmt, Stmt::For(_) | Stmt::If(_) | Stmt::Assert(_)),
            // An item that gets a name of its own may be a list, and be changed through that.
            Some(Node::Expr(item @ Expr::Subscript(it))) => {
                it.ctx == ExprContext::Load
                    && self
                        .uses_of(item)
                        .is_none_or(|uses| !uses.iter().any(|it| self.is_mutated(it)))
            }
            Some(Node::Expr(Expr::Attribute(it))) => PURE_METHODS.contains(&it.attr.as_str()),
            Some(Node::Expr(call @ Expr::Call(it))) => {
                self.is_pure_call(call) || self.is_builtin(&it.func, "print")
            }
            Some(Node::Expr(Expr::Compare(it))) => !it.ops.contains(&CmpOp::Is),
            Some(Node::Expr(parent)) => {
                matches!(
                    parent,
                    Expr::Starred(_) | Expr::BinOp(_) | Expr::FString(_) | Expr::UnaryOp(_)
                ) || generators(parent).iter().any(|it| id(&it.iter) == id(read))
            }
            None => false,
        }
    }

    pub fn is_builtin(&self, expr: &Expr, name: &str) -> bool {
        expr.as_name_expr().is_some_and(|it| it.id == name)
            && self.scopes.symbol(expr).is_none()
            && self.ty(expr) != Ty::Function
    }

    /// The dotted path of an imported name, or of an attribute of one.
    pub fn import_path(&self, expr: &Expr) -> Option<String> {
        if let Expr::Attribute(attribute) = expr {
            return Some(format!("{}.{}", self.import_path(&attribute.value)?, attribute.attr));
        }
        match &self.reaching(expr).first()?.origin {
            Origin::Import(path) => Some(path.clone()),
            _ => None,
        }
    }

    /// The real name of what a name or attribute refers to, whatever it was imported as.
    pub fn last_name(&self, expr: &Expr) -> Option<String> {
        match expr {
            Expr::Attribute(it) => Some(it.attr.to_string()),
            Expr::Name(it) => Some(
                self.import_path(expr).as_deref().unwrap_or(&it.id).rsplit('.').next()?.to_string(),
            ),
            _ => None,
        }
    }

    /// Whether the call itself has no effect. Its arguments are not looked at.
    pub fn is_pure_call(&self, expr: &'a Expr) -> bool {
        let Expr::Call(call) = expr else { return true };
        if let Some(call) = self.spark_call(expr) {
            return call.member.is_pure;
        }
        matches!(self.ty(&call.func), Ty::Function | Ty::Udf | Ty::Types | Ty::Window)
            || PURE_BUILTINS.iter().any(|name| self.is_builtin(&call.func, name))
            || MethodCall::of(expr).is_some_and(|call| {
                PURE_METHODS.contains(&call.name.as_str())
                    && matches!(self.ty(call.receiver), Ty::Unknown | Ty::Plain | Ty::Collection)
                    && call.name != "count"
            })
    }

    /// Whether evaluating `expr` has no effect, so that it may be moved or repeated.
    pub fn is_pure(&self, expr: &'a Expr) -> bool {
        self.exprs_in(expr).all(|part| match part {
            Expr::Named(_) | Expr::Await(_) | Expr::Yield(_) | Expr::YieldFrom(_) => false,
            _ => self.is_pure_call(part),
        })
    }

    /// Whether code outside `range` may read a value that was given to `symbol` inside it.
    pub fn is_read_outside(&self, symbol: &Symbol<'a>, range: TextRange) -> bool {
        let sees_inside = |read: &&Expr| {
            self.reaching(read).iter().any(|binding| range.contains_inclusive(binding.at))
        };
        symbol.reads.iter().filter(|read| !range.contains_range(read.range())).any(sees_inside)
            || self.is_exposed(symbol)
    }

    /// Whether code that is not in view may reach a variable by its name.
    pub fn is_exposed(&self, symbol: &Symbol) -> bool {
        self.is_inspected(symbol.scope)
            || self.scopes.scopes[symbol.scope].kind == ScopeKind::Class
            || symbol.scope == MODULE
                && (self.is_in_magic(symbol.name) || self.around.neighbours.relies_on(symbol.name))
    }

    /// Whether a cell or a magic line that is not analysed has the word.
    pub fn is_in_magic(&self, name: &str) -> bool {
        let words = self.magic_words.get_or_init(|| {
            let is_magic = |it: &Node| {
                matches!(
                    it,
                    Node::Stmt(Stmt::IpyEscapeCommand(_)) | Node::Expr(Expr::IpyEscapeCommand(_))
                )
            };
            let magics = self.nodes().take_while(|_| self.program.is_notebook).filter(is_magic);
            magics.flat_map(|it| crate::source::words(self.source(it))).collect()
        });
        self.program.opaque.contains(name) || words.contains(name)
    }

    /// Whether a string may refer to an imported name, as a quoted annotation or in `__all__`.
    pub fn is_quoted(&self, name: &str) -> bool {
        let is_type = name.starts_with(char::is_uppercase) && name.len() > 1;
        let mentions = |text: &str| {
            text == name
                || is_type
                    && !text.contains(['(', '\n'])
                    && text.len() < 80
                    && crate::source::words(text).any(|it| it == name)
        };
        let is_reference = |it: &Expr| {
            self.source(self.statement(id(it))).starts_with("__all__")
                || is_type
                    && !self.parent_expr(it).is_some_and(Expr::is_call_expr)
                    && !self.statement(id(it)).is_expr_stmt()
        };
        self.nodes()
            .filter_map(Node::expr)
            .any(|it| crate::syntax::string(it).is_some_and(mentions) && is_reference(it))
    }

    /// Whether the program looks at a scope's variables by text.
    pub fn is_inspected(&self, scope: ScopeId) -> bool {
        let inspections = self.inspections.get_or_init(|| {
            let mut scopes = Vec::new();
            for &name in &self.scopes.unbound {
                let call = self.parent_expr(name).and_then(Expr::as_call_expr);
                let is_bare = call.is_some_and(|call| call.arguments.is_empty());
                let own = self.scopes.running_scope(id(name));
                match self.source(name) {
                    "locals" => scopes.push(own),
                    "vars" | "dir" if is_bare => scopes.push(own),
                    "globals" => scopes.push(MODULE),
                    "eval" | "exec" => scopes.extend([own, MODULE]),
                    _ => {}
                }
            }
            scopes
        });
        inspections.contains(&scope)
    }

    /// The function that a node is in, however deep.
    pub fn enclosing_function(&self, node: NodeId) -> Option<&'a StmtFunctionDef> {
        self.ancestors(node).find_map(|node| node.stmt()?.as_function_def_stmt())
    }

    /// The outermost code around `node` whose errors the same function may catch, and then go on.
    pub fn guarded_range(&self, node: NodeId) -> Option<TextRange> {
        let statements = self.ancestors(node).filter_map(Node::stmt);
        let guards =
            statements.take_while(|stmt| !stmt.is_function_def_stmt()).filter_map(|stmt| {
                let body =
                    suites(stmt).find(|body| body.iter().any(|it| self.contains(id(it), node)))?;
                let goes_on = match stmt {
                    Stmt::Try(attempt) => {
                        let mut handlers =
                            attempt.handlers.iter().filter_map(|it| it.as_except_handler());
                        let is_tried = body[0].start() == attempt.body[0].start();
                        !attempt.finalbody.is_empty()
                            || is_tried
                                && handlers.any(|it| {
                                    !matches!(it.body.last(), Some(Stmt::Raise(_)))
                                        || it.body.iter().flat_map(|it| self.subtree(id(it))).any(
                                            |it| {
                                                matches!(
                                                    it.stmt(),
                                                    Some(
                                                        Stmt::Return(_)
                                                            | Stmt::Break(_)
                                                            | Stmt::Continue(_)
                                                    )
                                                )
                                            },
                                        )
                                })
                    }
                    // Any context manager may suppress an error.
                    Stmt::With(_) => true,
                    _ => false,
                };
                goes_on.then(|| body[0].range().cover(body[body.len() - 1].range()))
            });
        guards.last()
    }
}
