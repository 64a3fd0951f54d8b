//! The schema after each step. Unknown is always allowed here, and wrong never is.

use std::sync::Arc;

use itertools::Itertools;
use ruff_python_ast::Expr;

use super::lower::Lowering;
use super::schema::{Attribute, Extent};
use super::step::{Matching, Side};
use super::{Column, Op, Plan, Schema, Step};
use crate::python::{Env, Text};
use crate::spark::{DataType, Kind, column, func};
use crate::syntax::id;

/// Keep a file of thousands of steps linear. A longer list keeps its latest columns, and is open.
const MAX_LISTED: usize = 1000;
const MAX_LISTED_IF_OPEN: usize = 64;

impl<'a> Plan<'a> {
    /// What is known of a frame's columns. For grouped data, they are those before the grouping.
    pub fn schema(&self, frame: &'a Expr) -> Arc<Schema> {
        let (mut pending, mut link) = (Vec::new(), Some(frame));
        let mut schema = Arc::default();
        while let Some(expr) = link {
            if let Some(known) = self.memo.schemas.borrow().get(&id(expr)) {
                schema = Arc::clone(known);
                break;
            }
            // A frame that is made of itself, in a function that calls itself, finds nothing.
            self.memo.schemas.borrow_mut().insert(id(expr), Arc::default());
            let (steps, input) = Lowering::new(self, &Env::default()).link(expr);
            pending.push((expr, steps));
            link = input;
        }
        for (expr, steps) in pending.into_iter().rev() {
            schema = steps.iter().fold(schema, |input, step| self.after(step, input));
            self.memo.schemas.borrow_mut().insert(id(expr), Arc::clone(&schema));
        }
        schema
    }

    pub(super) fn side(&self, side: &Side) -> Arc<Schema> {
        match side {
            Side::Frame(node) => {
                self.tree.node(*node).expr().map(|frame| self.schema(frame)).unwrap_or_default()
            }
            Side::Known(schema) => Arc::clone(schema),
        }
    }

    /// A column that no other frame has yet.
    pub(super) fn fresh(&self, name: Text, data_type: DataType) -> Arc<Attribute> {
        Arc::new(Attribute { name, data_type, qualifier: None, identity: Some(self.identity()) })
    }

    fn identity(&self) -> u32 {
        self.memo.identities.update(|count| count + 1);
        self.memo.identities.get()
    }

    fn after(&self, step: &Step, input: Arc<Schema>) -> Arc<Schema> {
        let mut schema = match step {
            Step::Filter(_) | Step::Keep(_) | Step::Watermark(_) => return input,
            Step::Unknown => Schema::default(),
            Step::Source(schema) => {
                let attributes = schema
                    .attributes()
                    .map(|own| self.fresh(own.name.clone(), own.data_type.clone()));
                Schema { attributes: attributes.collect(), ..Schema::clone(schema) }
            }
            Step::Select(items) => self.selected(items, &input),
            Step::Aggregate { keys, values } => self.aggregated(keys, values, &input),
            Step::Derive(writes) => {
                let written = writes
                    .iter()
                    .map(|(name, value)| self.fresh(name.clone(), self.type_of(value, &input)));
                written.fold(Schema::clone(&input), with)
            }
            Step::Rename(pairs) => pairs
                .iter()
                .fold(Schema::clone(&input), |schema, (old, new)| self.renamed(schema, old, new)),
            Step::RenameAll(names) => {
                let old =
                    |at: usize| input.attributes.get(at).filter(|_| input.extent == Extent::Exact);
                let data_type = |at| old(at).map(|own| own.data_type.clone()).unwrap_or_default();
                Schema::exactly(
                    names
                        .iter()
                        .enumerate()
                        .map(|(at, name)| self.fresh(name.clone(), data_type(at)))
                        .collect(),
                )
            }
            Step::Drop(items) => {
                items.iter().fold(Schema::clone(&input), |schema, item| self.dropped(schema, item))
            }
            Step::Join { other, on, how } => self.joined(&input, &self.side(other), on, *how),
            Step::Union { other, matching } => united(&input, &self.side(other), *matching),
            Step::Alias(alias) => {
                let qualifier = alias.column_name();
                let mut schema = Schema {
                    qualifiers: Vec::from_iter(qualifier.clone()),
                    ..Schema::clone(&input)
                };
                schema
                    .attributes
                    .iter_mut()
                    .for_each(|own| Arc::make_mut(own).qualifier.clone_from(&qualifier));
                schema
            }
            Step::Fill => {
                let mut schema = Schema::clone(&input);
                schema.attributes.iter_mut().for_each(|own| Arc::make_mut(own).identity = None);
                schema
            }
        };
        schema.roots = match step {
            Step::Join { other, .. } | Step::Union { other, .. } => {
                input.roots.iter().merge(&self.side(other).roots).dedup().copied().collect()
            }
            _ if input.roots.is_empty() => vec![self.identity()],
            _ => input.roots.clone(),
        };
        if schema.attributes.len() > MAX_LISTED {
            schema.extent = Extent::Open;
        }
        if schema.extent == Extent::Open {
            schema.attributes.drain(..schema.attributes.len().saturating_sub(MAX_LISTED_IF_OPEN));
        }
        schema.gone.drain(..schema.gone.len().saturating_sub(MAX_LISTED_IF_OPEN));
        schema.into()
    }

    pub(super) fn selected(&self, items: &[Column], input: &Schema) -> Schema {
        let mut schema =
            Schema { qualifiers: input.qualifiers.clone(), ..Schema::exactly(Vec::new()) };
        for item in items {
            let outputs = self.outputs(item, input);
            schema.extent = schema.extent.min(outputs.extent);
            schema.attributes.extend(outputs.attributes);
        }
        schema
    }

    fn aggregated(&self, keys: &[Column], values: &[Column], input: &Schema) -> Schema {
        let mut schema = self.selected(&[keys, values].concat(), input);
        // The versions of Spark name a key that is a cast differently.
        for cast in keys.iter().filter(|key| key.method() == Some(column::CAST)) {
            schema = cast.name().iter().fold(schema, perhaps_without);
        }
        schema.attributes.iter_mut().for_each(|own| Arc::make_mut(own).identity = None);
        schema
    }

    /// The columns that one item of a `select` gives.
    fn outputs(&self, item: &Column, input: &Schema) -> Schema {
        let one = |attribute| Schema::exactly(vec![attribute]);
        match (&item.op, item.name()) {
            (Op::Name(path), _) if path.literal() == Some("*") => input.clone(),
            (Op::Name(path), None) if item.is_star() => {
                let whole = Text::from(path.literal().unwrap_or_default().trim_end_matches(".*"));
                let is_qualifier =
                    whole.column_name().is_some_and(|name| input.qualifiers.contains(&name));
                let is_struct = !is_qualifier && input.extent > Extent::Open;
                Schema::declared(&input.type_of(&whole)).filter(|_| is_struct).unwrap_or_default()
            }
            (Op::Name(path), Some(name)) => match input.resolve(path) {
                Some((own, fields)) if fields.is_empty() => {
                    one(Arc::new(Attribute { name, ..own.clone() }))
                }
                _ => one(Attribute::new(name, input.type_of(path))),
            },
            (Op::Bound(..), Some(name)) => {
                let identity = self.bound(item).and_then(|own| own.identity);
                one(Arc::new(Attribute {
                    name,
                    data_type: self.type_of(item, input),
                    qualifier: None,
                    identity,
                }))
            }
            (Op::Method(column::ALIAS), None) => {
                let names = item.args[1..].iter().filter_map(|name| name.literal()?.text());
                Schema {
                    extent: Extent::Open,
                    ..Schema::exactly(
                        names.map(|name| self.fresh(name, DataType::Unknown)).collect(),
                    )
                }
            }
            (_, name) => {
                let name = name.or_else(|| Some((&item.generated_name()?).into()));
                name.map(|name| one(self.fresh(name, self.type_of(item, input))))
                    .unwrap_or_default()
            }
        }
    }

    /// The column that `df.name` is, if that frame's schema has it.
    pub(super) fn bound(&self, column: &Column) -> Option<Attribute> {
        let Op::Bound(name, frame) = &column.op else { return None };
        let schema = self.side(&Side::Frame(frame.node?));
        schema.resolve(name).filter(|(_, fields)| fields.is_empty()).map(|(own, _)| own.clone())
    }

    fn renamed(&self, mut schema: Schema, old: &Text, new: &Text) -> Schema {
        let is_doubtful =
            |own: &Attribute| own.name.may_equal(old) && !own.name.is_same_column(old);
        if schema.attributes().any(is_doubtful) {
            schema.attributes.retain(|own| !is_doubtful(own));
            schema.extent = Extent::Open;
        }
        for own in schema.attributes.iter_mut().filter(|own| own.name.is_same_column(old)) {
            *own = self.fresh(new.clone(), own.data_type.clone());
        }
        // The folders of partitioned files may hold the old name, and so give the new one.
        if schema.extent == Extent::Stated
            && schema.named(new).next().is_none()
            && old.literal().is_none()
        {
            schema.extent = Extent::Open;
        }
        schema.gone.retain(|name| !new.may_equal(&name.into()));
        schema.gone.extend(old.column_name().filter(|_| !old.may_equal(new)));
        schema
    }

    fn dropped(&self, mut schema: Schema, item: &Column) -> Schema {
        match &item.op {
            Op::Literal(given)
                if let Some(name) = given.text().and_then(|text| text.column_name()) =>
            {
                schema.attributes.retain(|own| !own.name.is_same_column(&(&name).into()));
                let mut schema = perhaps_without(schema, &(&name).into());
                schema.gone.push(name);
                schema
            }
            Op::Literal(given) => given.text().iter().fold(schema, perhaps_without),
            Op::Name(path) | Op::Bound(path, _) => {
                let name = item.name().unwrap_or_else(|| path.clone());
                let meant = match item.op {
                    Op::Bound(..) => self.bound(item),
                    _ => schema
                        .resolve(path)
                        .filter(|(_, fields)| fields.is_empty())
                        .map(|(own, _)| own.clone()),
                };
                let identity = meant.and_then(|own| own.identity);
                let is_meant = |own: &Attribute| identity.is_some() && own.identity == identity;
                if schema.attributes().filter(|own| is_meant(own)).count() != 1 {
                    return perhaps_without(schema, &name);
                }
                schema.attributes.retain(|own| !is_meant(own));
                schema
            }
            _ => Schema { attributes: Vec::new(), extent: Extent::Open, ..schema },
        }
    }
}

/// The schema after `written` replaces the columns of its name, or else is added.
fn with(mut schema: Schema, written: Arc<Attribute>) -> Schema {
    let mut is_new = true;
    for own in &mut schema.attributes {
        if own.name.is_same_column(&written.name) {
            // Each of two namesakes gets a column of its own.
            let identity = written.identity.filter(|_| std::mem::take(&mut is_new));
            *own = Arc::new(Attribute { identity, ..Attribute::clone(&written) });
        } else if own.name.may_equal(&written.name) {
            own.forget_type();
            schema.extent = Extent::Open;
        }
    }
    schema.gone.retain(|name| !written.name.may_equal(&name.into()));
    // It may be one of the others under another spelling, which must not count as a second.
    let may_repeat = written.name.literal().is_some()
        && schema.attributes().any(|own| own.name.literal().is_none());
    if may_repeat {
        schema
            .attributes
            .retain(|own| own.name.literal().is_some() || !own.name.may_equal(&written.name));
    }
    schema.attributes.extend(is_new.then_some(written));
    schema
}

/// The schema if the columns that `name` could mean may have been dropped.
fn perhaps_without(mut schema: Schema, name: &Text) -> Schema {
    if schema.attributes().any(|own| own.name.may_equal(name)) {
        schema.attributes.retain(|own| !own.name.may_equal(name));
        schema.extent = Extent::Open;
    }
    schema
}

fn united(left: &Schema, right: &Schema, matching: Matching) -> Schema {
    let are_aligned = left.extent == Extent::Exact && right.extent == Extent::Exact;
    let attributes = left.attributes().enumerate().map(|(at, own)| {
        let other = match matching {
            Matching::ByPosition => {
                right.attributes.get(at).filter(|_| are_aligned).map(|other| &**other)
            }
            _ => right.get(&own.name),
        };
        let is_missing = matching == Matching::Loosely
            && right.extent == Extent::Exact
            && right.attributes().all(|other| !other.name.may_equal(&own.name));
        let other = if is_missing {
            DataType::Null
        } else {
            other.map(|other| other.data_type.clone()).unwrap_or_default()
        };
        Attribute::new(own.name.clone(), own.data_type.clone().widest(other))
    });
    let mut schema = Schema { attributes: attributes.collect(), ..left.clone() };
    if matching == Matching::Loosely {
        // The flag that allows them may not be in view, but without it there are none.
        let extra = right
            .attributes()
            .filter(|other| left.attributes().all(|own| !own.name.may_equal(&other.name)));
        let known_type = |other: &Attribute| {
            if left.extent == Extent::Exact { other.data_type.clone() } else { DataType::Unknown }
        };
        schema
            .attributes
            .extend(extra.map(|other| Attribute::new(other.name.clone(), known_type(other))));
        let are_named =
            left.attributes().chain(right.attributes()).all(|own| own.name.literal().is_some());
        schema.extent = if are_named { left.extent.min(right.extent) } else { Extent::Open };
        schema.gone.retain(|name| right.lacks(name));
    }
    schema
}

impl<'a> Lowering<'_, 'a> {
    /// The steps that make a frame, and the frame that they start from.
    pub(super) fn link(&self, frame: &'a Expr) -> (Vec<Step>, Option<&'a Expr>) {
        let (plan, sema) = (self.plan, self.plan.sema);
        if let Some(link) = self.through_helper(frame) {
            return link;
        }
        if let Some(call) = plan.spark_call(frame) {
            let step = self.step(call).unwrap_or(Step::Unknown);
            let has_input = !matches!(step, Step::Source(_) | Step::Unknown);
            return (vec![step], has_input.then_some(call.receiver));
        }
        match (frame, sema.function_call(frame)) {
            (Expr::Name(_), _) => (
                Vec::new(),
                sema.settled_value(frame).filter(|value| sema.kind(value) != Kind::Mixed),
            ),
            (Expr::Attribute(part), _) if sema.kind(frame) == Kind::Helpers => {
                (Vec::new(), Some(&part.value))
            }
            (_, Some((func::BROADCAST, arguments))) => (Vec::new(), arguments.args.first()),
            // An item of a dict of frames is a frame too, and selects nothing.
            (Expr::Subscript(item), _)
                if [frame, &item.value].iter().all(|it| sema.kind(it) == Kind::DataFrame) =>
            {
                let inner = self.lower(&item.slice, crate::spark::Accepts::ColumnOrName);
                let step = if sema.kind(&item.slice) == Kind::Column {
                    Step::Filter(inner)
                } else {
                    Step::Select(inner.flattened())
                };
                (vec![step], Some(&item.value))
            }
            _ => (Vec::new(), None),
        }
    }
}
