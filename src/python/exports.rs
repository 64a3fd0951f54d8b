//! What a module's names are to the files that import them.

use itertools::Itertools;
use ruff_python_ast::{Expr, NodeKind, StmtFunctionDef};
use rustc_hash::FxHashSet;

use super::mutation::Mutability;
use super::{Binding, MODULE, Origin, Semantics, Symbol, Value};
use crate::spark::Kind;
use crate::syntax::{Node, id, last_word};

#[derive(Clone, Default)]
pub struct Export {
    pub kind: Kind,
    /// For a constant.
    pub value: Option<Value>,
    /// For a function: each parameter's name and kind.
    pub takes: Vec<(String, Kind)>,
    pub returns: Kind,
}

pub enum Exported {
    Own(Export),
    /// The module only passes on what it imports, by this path.
    Import(String),
}

impl<'a> Semantics<'a> {
    /// The module's variables, each with the binding that it is left with once the module has run.
    pub fn globals(&self) -> impl Iterator<Item = (&Symbol<'a>, Option<&Binding<'a>>)> {
        self.scopes.symbols_in(MODULE).map(|symbol| {
            let last = self.scopes.bindings_of(symbol).last().filter(|binding| {
                let stmt = self.tree.statement(binding.node);
                let is_certain = self.tree.parent(id(stmt)).is_none()
                    && (stmt.is_assign_stmt()
                        || stmt.is_ann_assign_stmt()
                        || binding.node == id(stmt));
                is_certain
                    && !symbol.is_assigned_elsewhere
                    && !self.tree.program.cell_at(binding.at).is_parameters
                    && !self.may_be_set_elsewhere(symbol, binding.at)
            });
            (symbol, last)
        })
    }

    pub fn exported(&self, symbol: &Symbol<'a>, binding: Option<&Binding<'a>>) -> Exported {
        let constant = |kind, value: Option<Value>| Export { kind, value, ..Export::default() };
        let Some(binding) = binding else { return Exported::Own(Export::default()) };
        Exported::Own(match binding.origin {
            Origin::Import(ref path) => return Exported::Import(path.clone()),
            Origin::Value(source) if self.kind(source).is_spark() => {
                constant(self.kind(source), None)
            }
            Origin::Value(source) => {
                let is_constant =
                    |value: &Value| value.is_known() && self.stays(symbol, source, value);
                constant(self.kind(source), Some(self.value(source)).filter(is_constant))
            }
            Origin::Class => {
                let class =
                    self.tree.node(binding.node).stmt().and_then(|stmt| stmt.as_class_def_stmt());
                constant(Kind::Unknown, class.and_then(|class| self.class_value(class)))
            }
            Origin::Function(function) => self.signature(function),
            _ => Export::default(),
        })
    }

    pub fn exported_function(&self, name: &str) -> Option<&'a StmtFunctionDef> {
        match self.globals().find(|(symbol, _)| symbol.name == name)?.1?.origin {
            Origin::Function(function) if !function.is_async => Some(function),
            _ => None,
        }
    }

    fn signature(&self, function: &'a StmtFunctionDef) -> Export {
        if self.udf_decorator(function).is_some() {
            return Export { kind: Kind::Udf, ..Export::default() };
        }
        if !function.decorator_list.is_empty() || function.is_async {
            return Export::default();
        }
        let scope = function.body.first().map_or(MODULE, |stmt| self.scopes.scope_of(id(stmt)));
        let takes = function.parameters.iter_non_variadic_params().map(|parameter| {
            let symbol = self.scopes.resolve(parameter.name(), scope);
            let reads = symbol.iter().flat_map(|symbol| &symbol.reads);
            let as_given = reads.filter(|read| {
                self.reaching(read).iter().all(|binding| binding.node == id(function))
            });
            (parameter.name().to_string(), self.shared_kind(as_given.copied()))
        });
        let returns = self.shared_kind(self.results_of(function).into_iter());
        Export { takes: takes.collect(), returns, ..Export::default() }
    }

    fn shared_kind(&self, exprs: impl Iterator<Item = &'a Expr>) -> Kind {
        exprs.map(|expr| self.kind(expr)).all_equal_value().unwrap_or_default()
    }

    /// The `udf` or `udf(...)` that is a function's outermost decorator.
    pub fn udf_decorator(&self, function: &'a StmtFunctionDef) -> Option<&'a Expr> {
        let decorator = &function.decorator_list.first()?.expression;
        let maker = self.function_named(ruff_python_ast::helpers::map_callable(decorator))?;
        maker.id.makes_udf().then_some(decorator)
    }

    /// The names under which this file may change, in place, a value that is not its own.
    pub fn changed_imports(&self, mutability: Mutability) -> FxHashSet<String> {
        let may_change = |read: &'a Expr| self.may_change(&[read], mutability);
        let attributes = self.tree.nodes_of(NodeKind::ExprAttribute).filter_map(Node::expr);
        let starred = self.scopes.unbound.iter().copied();
        let mut changed: FxHashSet<_> =
            attributes.chain(starred).filter(|read| may_change(read)).map(last_word).collect();
        // `NAMES += more` extends the list that a star import gave.
        let extended = self.tree.nodes_of(NodeKind::StmtAugAssign);
        changed.extend(
            extended.filter_map(|it| Some(last_word(&it.stmt()?.as_aug_assign_stmt()?.target))),
        );
        for symbol in &self.scopes.symbols {
            for binding in self.scopes.bindings_of(symbol) {
                let Origin::Import(path) = &binding.origin else { continue };
                let original = path.rsplit('.').next().unwrap_or(path);
                // Under a new name it could be passed on, and changed where nobody looks for it.
                let is_passed_on = original != symbol.name && self.is_exposed(symbol);
                if is_passed_on
                    || self.is_in_magic(symbol.name)
                    || symbol.reads.iter().any(|read| may_change(read))
                {
                    changed.insert(original);
                }
            }
        }
        changed.into_iter().map(String::from).collect()
    }
}
