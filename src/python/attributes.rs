//! What may lie behind an attribute, as far as its name tells.

use ruff_python_ast::{self as ast, Expr, StmtFunctionDef};

use super::Semantics;
use crate::spark::{self, Kind};
use crate::syntax::{is_store, last_word};

impl<'a> Semantics<'a> {
    /// Whether the attribute `name` may be a property that starts the session.
    pub fn may_start_session(&self, name: &str) -> bool {
        let is_assigned = || self.attributes_named(name).iter().any(|it| is_store(it));
        let is_property = || self.property_named(name).is_some();
        let is_spark = || {
            self.attributes_named(name)
                .iter()
                .any(|it| matches!(self.kind(it), Kind::Session | Kind::DataFrame))
        };
        (is_property() || spark::by_convention(name) == Kind::Session && !is_assigned())
            && is_spark()
    }

    /// Whether the project may give an object that is not its own an attribute of this name.
    pub fn is_attached(&self, name: &str) -> bool {
        let attaches = |it: &&Expr| match it {
            Expr::Attribute(part) => is_store(it) && self.kind(&part.value) != Kind::Instance,
            _ => true,
        };
        self.attributes_named(name).iter().any(attaches)
    }

    /// Whether the file defines `name` as a property that assigns something.
    pub fn is_active_property(&self, name: &str) -> bool {
        self.property_named(name).is_some_and(|getter| {
            self.tree
                .exprs_in(getter)
                .any(|it| is_store(it) && !it.is_name_expr() || self.is_mutated(it))
        })
    }

    fn property_named(&self, name: &str) -> Option<&'a StmtFunctionDef> {
        let properties = self.memo.properties.get_or_init(|| {
            let is_property = |it: &ast::Decorator| last_word(&it.expression).ends_with("property");
            self.functions().filter(|it| it.decorator_list.iter().any(is_property)).collect()
        });
        properties.iter().copied().find(|it| it.name.as_str() == name)
    }
}
