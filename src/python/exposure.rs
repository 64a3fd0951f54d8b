//! Who else can see a variable.

use ruff_python_ast::{Expr, NodeKind, StmtFor};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashSet;

use super::{MODULE, ScopeId, ScopeKind, Semantics, Symbol};
use crate::source::{is_word, words};
use crate::syntax::{Node, id, last_word, string};

impl<'a> Semantics<'a> {
    /// Whether code outside `range` may read a value that was given to `symbol` inside it.
    pub fn is_read_outside(&self, symbol: &Symbol<'a>, range: TextRange) -> bool {
        let sees_inside = |read: &&Expr| {
            self.reaching(read).iter().any(|binding| range.contains_inclusive(binding.at))
        };
        symbol.reads.iter().filter(|read| !range.contains_range(read.range())).any(sees_inside)
            || self.is_exposed(symbol)
    }

    /// Whether a loop's target and expressions would mean the same in a comprehension's scope.
    pub fn fits_comprehension(&self, each: &'a StmtFor) -> bool {
        let is_local = |name: &'a Expr| {
            let symbol = self.scopes.symbol(name);
            symbol.is_none_or(|it| {
                !self.is_read_outside(it, each.range()) && !it.is_assigned_elsewhere
            })
        };
        let needs_own_scope = |it: &'a Expr| {
            matches!(it, Expr::Named(_) | Expr::Yield(_) | Expr::Await(_))
                || self.is_builtin(it, "super")
        };
        self.tree.exprs_in(&*each.target).all(is_local)
            && !self.tree.exprs_in(each).any(needs_own_scope)
    }

    /// Whether code that is not in view may reach a variable by its name.
    pub fn is_exposed(&self, symbol: &Symbol) -> bool {
        self.is_inspected(symbol.scope)
            || self.scopes.scopes[symbol.scope].kind == ScopeKind::Class
            || self.is_shared_by_cells(symbol)
            || symbol.scope == MODULE
                && (self.is_in_magic(symbol.name)
                    || self.neighbours.relies_on(symbol.name)
                    || self.neighbours.patches(symbol.name)
                    || self.neighbours.is_inspected())
    }

    /// Whether code that is not analysed has the word: a cell, a magic line, a doctest or a probe of `locals()`.
    pub fn is_in_magic(&self, name: &str) -> bool {
        self.tree.program.opaque.contains(name) || self.words_in_text().contains(name)
    }

    /// All such words.
    pub fn magic_words(&self) -> impl Iterator<Item = &str> {
        self.tree
            .program
            .opaque
            .iter()
            .map(String::as_str)
            .chain(self.words_in_text().iter().copied())
    }

    fn words_in_text(&self) -> &FxHashSet<&'a str> {
        self.memo.magic_words.get_or_init(|| {
            let kinds = [NodeKind::StmtIpyEscapeCommand, NodeKind::ExprIpyEscapeCommand];
            let magics = kinds.into_iter().flat_map(|it| self.tree.nodes_of(it));
            let probed = self.scopes.unbound.iter().filter_map(|it| self.probed_name(it));
            let docstrings = self
                .tree
                .nodes_of(NodeKind::StmtExpr)
                .filter_map(|it| string(&it.stmt()?.as_expr_stmt()?.value));
            // `inline` is also a function of Spark's.
            let magics =
                magics.map(|it| self.tree.source(it)).filter(|it| !it.starts_with("%matplotlib"));
            magics.flat_map(words).chain(probed).chain(docstrings.flat_map(doctest_names)).collect()
        })
    }

    /// Whether a string may refer to an imported name, as a quoted annotation or in `__all__`.
    pub fn is_quoted(&self, name: &str) -> bool {
        let is_type = name.starts_with(char::is_uppercase) && name.len() > 1;
        let mentions = |text: &str| {
            text == name
                || is_type
                    && !text.contains(['(', '\n'])
                    && text.len() < 80
                    && words(text).any(|it| it == name)
        };
        let is_reference = |it: &Expr| {
            self.tree.source(self.tree.statement(id(it))).starts_with("__all__")
                || is_type
                    && !self.tree.parent_expr(it).is_some_and(Expr::is_call_expr)
                    && !self.tree.statement(id(it)).is_expr_stmt()
        };
        self.tree
            .nodes_of(NodeKind::ExprStringLiteral)
            .filter_map(Node::expr)
            .any(|it| string(it).is_some_and(mentions) && is_reference(it))
    }

    /// The name in `"spark" in locals()`, which looks at that variable and no other.
    fn probed_name(&self, builtin: &'a Expr) -> Option<&'a str> {
        let call = self
            .tree
            .parent_expr(builtin)
            .filter(|_| matches!(last_word(builtin), "locals" | "globals"))?;
        let test = self.tree.parent_expr(call)?.as_compare_expr()?;
        string(&test.left).filter(|_| self.scopes.running_scope(id(call)) == MODULE)
    }

    /// Whether the program looks at a scope's variables by text.
    pub fn is_inspected(&self, scope: ScopeId) -> bool {
        let inspections = self.memo.inspections.get_or_init(|| {
            let mut scopes = Vec::new();
            for &name in self.scopes.unbound.iter().filter(|it| self.probed_name(it).is_none()) {
                let call = self.tree.parent_expr(name).and_then(Expr::as_call_expr);
                let is_bare = call.is_some_and(|call| call.arguments.is_empty());
                let own = self.scopes.running_scope(id(name));
                match last_word(name) {
                    "locals" => scopes.push(own),
                    "vars" | "dir" if is_bare => scopes.push(own),
                    "globals" => scopes.push(MODULE),
                    // `sys.modules[__name__]`
                    "__name__"
                        if self.tree.parent_expr(name).is_some_and(Expr::is_subscript_expr) =>
                    {
                        scopes.push(MODULE)
                    }
                    "eval" | "exec" => scopes.extend([own, MODULE]),
                    _ => {}
                }
            }
            scopes
        });
        inspections.contains(&scope) || !self.attributes_named("f_locals").is_empty()
    }

    /// Whether another function reads the variable.
    pub fn is_captured(&self, symbol: &Symbol) -> bool {
        symbol.reads.iter().any(|it| self.scopes.running_scope(id(*it)) != symbol.scope)
    }
}

/// The names that a docstring's examples take from their module.
fn doctest_names(docstring: &str) -> Vec<&str> {
    let lines = docstring.lines().map(str::trim_start);
    let code = lines.filter_map(|line| line.strip_prefix(">>> ").or(line.strip_prefix("... ")));
    let (imports, others): (Vec<_>, Vec<_>) = code.partition(|line| line.contains("import "));
    let is_own = |name: &&str| imports.iter().any(|line| words(line).any(|word| word == *name));
    // What follows a dot or a quote is an attribute or text.
    let paths = others
        .into_iter()
        .flat_map(|line| line.split(|letter| !is_word(letter) && !".'\"".contains(letter)));
    paths.filter_map(|path| path.split('.').next()).filter(|name| !is_own(name)).collect()
}
