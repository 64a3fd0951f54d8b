//! Joins: their types, and the columns that they give.

use std::sync::Arc;

use ruff_python_ast::CmpOp;

use super::schema::{Attribute, Extent};
use super::{Column, Op, Plan, Schema, SparkCall};
use crate::python::{Text, Value};
use crate::spark::DataType;
use crate::syntax::has_unpacking;

#[derive(Clone, Copy, PartialEq)]
pub enum JoinType {
    /// Also a cross join.
    Inner,
    Left,
    Right,
    Full,
    Semi,
    Anti,
}

impl JoinType {
    pub fn named(how: &str) -> Option<Self> {
        Some(match &*how.to_lowercase().replace('_', "") {
            "inner" | "cross" => JoinType::Inner,
            "left" | "leftouter" => JoinType::Left,
            "right" | "rightouter" => JoinType::Right,
            "outer" | "full" | "fullouter" => JoinType::Full,
            "semi" | "leftsemi" => JoinType::Semi,
            "anti" | "leftanti" => JoinType::Anti,
            _ => return None,
        })
    }

    /// Whether it only keeps or drops left rows.
    pub fn only_filters(self) -> bool {
        matches!(self, JoinType::Semi | JoinType::Anti)
    }
}

impl<'a> Plan<'a> {
    pub fn join_type(&self, join: SparkCall<'a>) -> Option<JoinType> {
        let Some(how) = join.argument("how") else {
            return (!has_unpacking(join.arguments)).then_some(JoinType::Inner);
        };
        JoinType::named(&self.sema.string_value(how)?)
    }

    pub fn only_filters(&self, join: SparkCall<'a>) -> bool {
        self.join_type(join).is_some_and(JoinType::only_filters)
    }

    pub(super) fn joined(
        &self,
        left: &Schema,
        right: &Schema,
        on: &[Column],
        how: Option<JoinType>,
    ) -> Schema {
        let on: Vec<_> = on.iter().filter(|part| part.literal() != Some(&Value::None)).collect();
        let keys: Option<Vec<Text>> =
            on.iter().map(|key| Some(Text::from(&key.literal()?.text()?.column_name()?))).collect();
        let (Some(how), true) = (how, keys.is_some() || on.iter().all(|part| part.is_column()))
        else {
            return survivors(left);
        };
        let keys = keys.unwrap_or_default();
        let mut schema = if how.only_filters() { left.clone() } else { side_by_side(left, right) };
        schema.attributes.retain(|own| !keys.iter().any(|key| own.name.may_equal(key)));
        // Of two namesakes on one side, Spark merges only one.
        let is_unclear = |key: &Text, side: &Schema| {
            side.named(key).count() > 1 || side.attributes().any(|own| own.name.literal().is_none())
        };
        if keys.iter().any(|key| is_unclear(key, left) || is_unclear(key, right)) {
            schema.extent = Extent::Open;
        }
        // A join on names puts one column for each first.
        let shared = keys.iter().map(|key| {
            let [own, other] = [left, right].map(|side| side.get(key));
            let kept = if how == JoinType::Right { other } else { own };
            let mut shared = kept
                .cloned()
                .map_or_else(|| Attribute::new(key.clone(), DataType::Unknown), Arc::new);
            if how == JoinType::Full {
                let other = other.map(|other| other.data_type.clone()).unwrap_or_default();
                shared = self.fresh(shared.name.clone(), shared.data_type.clone().widest(other));
            }
            shared
        });
        schema.attributes.splice(..0, shared);
        if !how.only_filters() {
            on.iter()
                .flat_map(|condition| condition.conjuncts())
                .for_each(|test| note_twins(&mut schema, test));
        }
        schema
    }
}

fn side_by_side(left: &Schema, right: &Schema) -> Schema {
    // Spark gives the right side of a self-join new columns, even those that the left has dropped.
    let is_self_join = right.roots.iter().any(|root| left.roots.binary_search(root).is_ok());
    let others = right.attributes.iter().map(|other| match is_self_join {
        true => Arc::new(Attribute { identity: None, ..Attribute::clone(other) }),
        false => Arc::clone(other),
    });
    Schema {
        attributes: left.attributes.iter().cloned().chain(others).collect(),
        gone: left
            .gone
            .iter()
            .chain(&right.gone)
            .filter(|name| left.lacks(name) && right.lacks(name))
            .cloned()
            .collect(),
        extent: left.extent.min(right.extent),
        qualifiers: [&left.qualifiers[..], &right.qualifiers].concat(),
        roots: Vec::new(),
    }
}

/// What any join keeps: the names of the left side.
fn survivors(left: &Schema) -> Schema {
    let mut schema = Schema { attributes: left.attributes.clone(), ..Schema::default() };
    schema.attributes.iter_mut().for_each(Attribute::forget_type);
    schema
}

/// `a.id == b.id` shows that the result has two columns of that name, whatever else is known.
fn note_twins(schema: &mut Schema, test: &Column) {
    let (Op::Compare(CmpOp::Eq), [a, b]) = (&test.op, &test.args[..]) else { return };
    let name = |side: &Column| match (&side.op, &side.reference()?.column_name()?.parts()?[..]) {
        (Op::Bound(..), [name]) => Some(Text::from(name)),
        (Op::Name(_), [qualifier, name]) if schema.qualifiers.contains(qualifier) => {
            Some(name.into())
        }
        _ => None,
    };
    let Some((first, second)) = name(a).zip(name(b)) else { return };
    if a != b && first.is_same_column(&second) && schema.extent != Extent::Exact {
        let missing = 2usize.saturating_sub(schema.named(&first).count());
        schema
            .attributes
            .extend((0..missing).map(|_| Attribute::new(first.clone(), DataType::Unknown)));
    }
}
