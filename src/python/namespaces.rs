//! Where a definition can be seen from, beyond what Python's scopes say. A restart clears a
//! notebook's variables, and some functions run away from their module.

use ruff_python_ast::helpers::map_callable;
use ruff_python_ast::{Expr, NodeKind, Stmt, StmtFunctionDef};
use ruff_text_size::{Ranged, TextSize};

use super::{MODULE, ScopeId, Semantics, Symbol, marimo};
use crate::source::Session;
use crate::syntax::{NodeId, id, span, unwind};

/// Decorators and callees that ship a function's source alone: Airflow's and Kubeflow's.
const SHIPPERS: &[&str] = &[
    "virtualenv",
    "branch_virtualenv",
    "external_python",
    "branch_external_python",
    "docker",
    "kubernetes",
    "component",
    "PythonVirtualenvOperator",
    "BranchPythonVirtualenvOperator",
    "ExternalPythonOperator",
    "BranchExternalPythonOperator",
    "create_component_from_func",
    "func_to_container_op",
];

/// Code in one namespace sees the same module-level names.
#[derive(Clone, Copy, PartialEq)]
pub struct Namespace {
    session: Session,
    detached: Option<NodeId>,
}

impl<'a> Semantics<'a> {
    pub fn namespace(&self, at: TextSize) -> Namespace {
        let mut session = self.tree.program.session_at(at);
        if session.runs > 0 && !self.neighbours.runs_a_restart() {
            session.runs = 0;
        }
        Namespace { session, detached: self.detached_function(at).map(id) }
    }

    /// The function around `at`, if it runs without its module's names.
    pub fn detached_function(&self, at: TextSize) -> Option<&'a StmtFunctionDef> {
        let all = self.memo.detached.get_or_init(|| {
            let functions = self.tree.nodes_of(NodeKind::StmtFunctionDef);
            let functions = functions.filter_map(|it| it.stmt()?.as_function_def_stmt());
            functions.filter(|function| self.is_detached(function)).collect()
        });
        let above = &all[..all.partition_point(|function| function.start() <= at)];
        above.iter().rev().find(|function| at <= function.end()).copied()
    }

    fn is_detached(&self, function: &'a StmtFunctionDef) -> bool {
        let ships = |callee: &'a Expr| {
            let mut names =
                unwind(self.value_of(callee).unwrap_or(callee)).filter_map(|it| self.last_name(it));
            // `Operator.partial(...)` ships too, and `docker.from_env()` does not.
            let own = names.find(|name| !matches!(name.as_str(), "partial" | "override"));
            own.is_some_and(|name| SHIPPERS.contains(&name.as_str()))
        };
        let is_shipped = |read: &&'a Expr| {
            let call = self.tree.parent_expr(*read).and_then(Expr::as_call_expr);
            call.is_some_and(|call| id(&*call.func) != id(*read) && ships(&call.func))
        };
        let symbol = self.scopes.resolve(&function.name, self.scopes.scope_of(id(function)));
        function.decorator_list.iter().any(|it| ships(map_callable(&it.expression)))
            || self.neighbours.may_ship(&function.name)
            || marimo::is_part(&self.scopes, function)
            || symbol.is_some_and(|symbol| symbol.reads.iter().any(is_shipped))
    }

    /// The scope in which a new constant or import serves the code at `at`.
    pub fn outermost_scope(&self, at: TextSize) -> ScopeId {
        self.detached_function(at).map_or(MODULE, |it| self.scopes.scope_of(id(&it.body[0])))
    }

    /// Whether what `name` was given at `defined` is still there at `used`.
    pub fn lasts(&self, name: &str, defined: TextSize, used: TextSize) -> bool {
        let [from, to] = [defined, used].map(|at| self.namespace(at));
        // The program works, so a name that it reads after a possible restart has outlived it.
        let shows_it = |read: &&Expr| {
            let stmt = self.tree.statement(id(*read));
            let always_runs = self.tree.parent(id(stmt)).is_none()
                && crate::syntax::suites(stmt).next().is_none();
            always_runs && stmt.start() <= used && self.namespace(read.start()) == to
        };
        from == to
            || self.is_marimo_setup(defined)
            || to.detached.is_none()
                && self.scopes.symbol_in(MODULE, name).is_some_and(|symbol| {
                    symbol.reads.iter().any(shows_it)
                        && self.scopes.bindings_of(symbol).all(|it| self.namespace(it.at) != to)
                })
    }

    /// Whether `at` is in the block of a marimo notebook that every cell sees.
    pub fn is_marimo_setup(&self, at: TextSize) -> bool {
        let holds =
            |stmt: &Stmt| marimo::setup(stmt).is_some_and(|it| span(it).contains_inclusive(at));
        self.scopes.is_marimo && self.tree.body.iter().any(holds)
    }

    /// Whether a scope is a marimo cell. Only one cell may define a name, unless it starts with `_`.
    pub fn is_marimo_cell(&self, scope: ScopeId) -> bool {
        self.scopes.marimo_cells.contains(&scope)
    }

    /// Whether `symbol` belongs to a marimo cell, and another one uses it.
    pub(super) fn is_shared_by_cells(&self, symbol: &Symbol) -> bool {
        let has_it = |cell: &ScopeId| {
            *cell != symbol.scope && self.scopes.symbol_in(*cell, symbol.name).is_some()
        };
        self.is_marimo_cell(symbol.scope)
            && !symbol.name.starts_with('_')
            && (self.scopes.marimo_cells.iter().any(has_it)
                || !self.unbound_named(symbol.name).is_empty())
    }

    /// Whether a notebook shows the value of an expression statement.
    pub fn is_displayed(&self, stmt: &Stmt) -> bool {
        let (block, at) = self.tree.block(stmt);
        let next = block.get(at + 1);
        if self.is_marimo_cell(self.scopes.scope_of(id(stmt))) {
            return next.is_none_or(Stmt::is_return_stmt);
        }
        let cell = self.tree.program.cell_at(stmt.start()).range;
        self.tree.program.is_notebook
            && self.tree.parent(id(stmt)).is_none()
            && next.is_none_or(|it| it.start() >= cell.end())
    }
}
