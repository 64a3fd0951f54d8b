//! Constants that a class holds: plain attributes, an enum's members and a dataclass's defaults.

use std::sync::Arc;

use itertools::Itertools;
use ruff_python_ast::helpers::map_callable;
use ruff_python_ast::{Expr, ExprAttribute, NodeKind, StmtClassDef};
use rustc_hash::FxHashMap;

use super::mutation::Mutability;
use super::{MODULE, Object, Origin, Semantics, Symbol, Value};
use crate::syntax::{Node, id, last_word, string};

/// Methods through which an attribute can be something other than the class's body says.
const HOOKS: &[&str] = &["__new__", "__getattribute__", "__init_subclass__", "__iter__"];

impl<'a> Semantics<'a> {
    pub(super) fn class_named(&self, name: &Expr) -> Option<Value> {
        let symbol = self.scopes.symbol(name)?;
        let binding = self.scopes.bindings_of(symbol).exactly_one().ok()?;
        if symbol.scope == MODULE && self.may_be_set_elsewhere(symbol, binding.at) {
            return None;
        }
        self.class_value(self.tree.node(binding.node).stmt()?.as_class_def_stmt()?)
    }

    pub(super) fn class_value(&self, class: &'a StmtClassDef) -> Option<Value> {
        if let Some(known) = self.memo.classes.borrow().get(&id(class)) {
            return known.clone();
        }
        // A class that refers to itself finds nothing.
        self.memo.classes.borrow_mut().insert(id(class), None);
        let value = self.read_class(class).map(|object| Value::Object(object.into()));
        self.memo.classes.borrow_mut().insert(id(class), value.clone());
        value
    }

    fn read_class(&self, class: &'a StmtClassDef) -> Option<Object> {
        let is_dataclass = |decorator: &ruff_python_ast::Decorator| {
            self.import_path(map_callable(&decorator.expression)).as_deref()
                == Some("dataclasses.dataclass")
        };
        if !class.decorator_list.iter().all(is_dataclass) || !class.keywords().is_empty() {
            return None;
        }
        let mut object =
            Object { class: class.name.to_string(), is_constructible: true, ..Object::default() };
        let (mut is_enum, mut is_string, mut parents) = (false, false, 0);
        for base in class.bases() {
            match (self.import_path(base).as_deref(), self.builtin_name(base)) {
                (Some("enum.Enum" | "enum.IntEnum"), _) => is_enum = true,
                (Some("enum.StrEnum"), _) => (is_enum, is_string) = (true, true),
                (_, Some("str")) => is_string = true,
                (Some("abc.ABC"), _) | (_, Some("object")) => {}
                _ => {
                    let Value::Object(parent) = self.value(base) else { return None };
                    parents += 1;
                    if parent.is_enum {
                        return None;
                    }
                    object.attributes.extend(parent.attributes.clone());
                    object.is_constructible &= parent.is_constructible;
                }
            }
        }
        // One parent's method or unknown value could hide another's constant.
        if parents > 1 {
            object.attributes.clear();
        }
        let scope = self.scopes.scope_of(id(class.body.first()?));
        let (mut members, mut is_whole) = (Vec::new(), true);
        for symbol in self.scopes.symbols_in(scope) {
            if HOOKS.contains(&symbol.name) {
                return None;
            }

            object.attributes.remove(symbol.name);
            let binding = self.scopes.bindings_of(symbol).exactly_one().ok();
            let value = binding.and_then(|binding| match binding.origin {
                Origin::Value(source)
                    if self.tree.parent_id(id(self.tree.statement(binding.node)))
                        == Some(id(class)) =>
                {
                    Some(self.value(source)).filter(|value| self.stays(symbol, source, value))
                }
                Origin::Class if !is_enum => {
                    self.class_value(self.tree.node(binding.node).stmt()?.as_class_def_stmt()?)
                }
                _ => None,
            });
            let is_method =
                binding.is_some_and(|binding| matches!(binding.origin, Origin::Function(_)));
            // Any method can give an instance attributes of its own.
            object.is_constructible &= !is_method;
            if is_enum && is_method && matches!(symbol.name, "name" | "value" | "__init__") {
                return None;
            }
            match value.filter(Value::is_known) {
                Some(value) if !symbol.name.starts_with("__") => members.push((symbol.name, value)),
                _ => is_whole &= is_method,
            }
        }
        if is_enum {
            return enumeration(object, members, is_whole, is_string);
        }
        if self.is_handed_on(self.class_symbol(class)?) {
            return None;
        }
        object
            .attributes
            .extend(members.into_iter().map(|(name, value)| (name.to_string(), value)));
        object.attributes.retain(|name, value| !self.may_alter_attribute(&class.name, name, value));
        Some(object)
    }

    fn class_symbol(&self, class: &'a StmtClassDef) -> Option<&Symbol<'a>> {
        self.scopes.resolve(&class.name, self.scopes.scope_of(id(class)))
    }

    /// The value of `self.NAME` or `cls.NAME`, if no instance or subclass can have another.
    pub(super) fn own_class_attribute(&self, attribute: &'a ExprAttribute) -> Option<Value> {
        attribute.value.as_name_expr().filter(|name| matches!(name.id.as_str(), "self" | "cls"))?;
        let [receiver] = self.reaching(&attribute.value)[..] else { return None };
        let class = self.tree.parent(receiver.node)?.stmt()?.as_class_def_stmt()?;
        let name = attribute.attr.as_str();
        let Value::Object(object) = self.class_value(class)? else { return None };
        let value = object.attributes.get(name)?;

        let is_extended = |read: &&Expr| self.tree.parent_expr(*read).is_none();
        let is_reflective = |expr: &'a Expr| {
            matches!(self.builtin_name(expr), Some("setattr" | "vars"))
                || expr.as_attribute_expr().is_some_and(|part| {
                    part.attr.starts_with("__") && part.attr.as_str() != "__init__"
                })
        };
        let is_fixed = class.decorator_list.is_empty()
            && !object.is_enum
            && class.bases().is_empty()
            && !self.class_symbol(class)?.reads.iter().any(is_extended)
            && self.attributes_named(name).iter().all(|expr| is_read(expr))
            && !self.tree.exprs_in(class).any(is_reflective)
            && !self.neighbours.relies_on(&class.name);
        is_fixed.then(|| value.clone())
    }

    fn may_alter_attribute(&self, class: &str, name: &str, value: &Value) -> bool {
        let uses = self.attributes_named(name);
        let is_set = |expr: &&Expr| {
            let receiver = expr.as_attribute_expr().and_then(|part| part.value.as_name_expr());
            !is_read(expr) && receiver.is_none_or(|receiver| receiver.id != "self")
        };
        uses.iter().any(is_set)
            || !self.attributes_named(ANY).is_empty()
            || self.neighbours.sets_attribute(name)
            || value.is_mutable()
                && (self.may_change(uses, Mutability::of(value))
                    || self.neighbours.may_change(class))
    }

    /// Each `x.name` of the file, and each call that sets an attribute by that name.
    pub fn attributes_named(&self, name: &str) -> &[&'a Expr] {
        let index = self.memo.attributes.get_or_init(|| {
            let mut index = FxHashMap::<_, Vec<_>>::default();
            for expr in self.tree.nodes_of(NodeKind::ExprAttribute).filter_map(Node::expr) {
                index.entry(last_word(expr)).or_default().push(expr);
            }
            for expr in self.tree.nodes_of(NodeKind::ExprCall).filter_map(Node::expr) {
                let Expr::Call(call) = expr else { continue };
                if let ("setattr" | "delattr" | "object", [owner, name, ..]) =
                    (last_word(&call.func), &call.arguments.args[..])
                    && last_word(owner) != "self"
                {
                    index.entry(string(name).unwrap_or(ANY)).or_default().push(expr);
                }
            }
            index
        });
        index.get(name).map_or(&[], Vec::as_slice)
    }
}

/// Stands for the name in `setattr(owner, name, value)`.
const ANY: &str = "*";

fn is_read(expr: &Expr) -> bool {
    expr.as_attribute_expr().is_some_and(|attribute| attribute.ctx.is_load())
}

/// `is_whole` says that `values` are all of its members.
fn enumeration(
    mut class: Object,
    values: Vec<(&str, Value)>,
    is_whole: bool,
    is_string: bool,
) -> Option<Object> {
    // A repeated value makes an alias, which has the first one's name and is not iterated over.
    let is_plain = |(name, value): &(&str, Value)| !name.starts_with('_') && !value.is_mutable();
    if !values.iter().map(|(_, value)| value).all_unique() || !values.iter().all(is_plain) {
        return None;
    }
    let mut members = Vec::new();
    for (name, value) in values {
        let as_string = if is_string { Some(value.text()?) } else { None };
        let attributes = [("name".to_string(), name.into()), ("value".to_string(), value)];
        let member =
            Object { attributes: attributes.into_iter().collect(), as_string, ..Object::default() };
        let member = Value::Object(Arc::new(member));
        class.attributes.insert(name.to_string(), member.clone());
        members.push(member);
    }
    Some(Object {
        members: is_whole.then_some(members),
        is_enum: true,
        is_constructible: false,
        ..class
    })
}
