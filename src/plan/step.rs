//! Relational steps: what one call does to the frame that it is called on.

use std::sync::Arc;

use ruff_python_ast::Expr;

use super::lower::{Lowering, node};
use super::{Column, JoinType, Op, Plan, Schema, SparkCall};
use crate::python::{Env, Text, Value};
use crate::spark::{Accepts, DataType, Kind, Work, column, frame, func, grouped};
use crate::syntax::{NodeId, has_unpacking, id};

#[derive(Clone)]
pub enum Step {
    /// Its columns do not depend on any input.
    Source(Arc<Schema>),
    Select(Vec<Column>),
    /// Writes each column, in its place or at the end. All of them see the same input.
    Derive(Vec<(Text, Column)>),
    /// From old to new names, in turn.
    Rename(Vec<(Text, Text)>),
    /// `toDF`: a new name for each position.
    RenameAll(Vec<Text>),
    /// A literal drops every column of exactly that name.
    Drop(Vec<Column>),
    Filter(Column),
    Aggregate {
        keys: Vec<Column>,
        values: Vec<Column>,
    },
    /// `on` has literals for shared names, or else conditions.
    Join {
        other: Side,
        on: Vec<Column>,
        how: Option<JoinType>,
    },
    /// Also a difference or an intersection.
    Union {
        other: Side,
        matching: Matching,
    },
    Alias(Text),
    Watermark(Text),
    /// Changes values, and no name or type.
    Fill,
    /// Leaves the columns as they are, and perhaps orders, limits or groups the rows by these.
    Keep(Vec<Column>),
    Unknown,
}

/// The second input of a step.
#[derive(Clone)]
pub enum Side {
    Frame(NodeId),
    /// It is in a helper's body, so only its columns are kept.
    Known(Arc<Schema>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Matching {
    ByPosition,
    ByName,
    /// By name, with nulls for what one side lacks.
    Loosely,
}

impl Step {
    /// The expressions that it evaluates or looks up in its input.
    pub fn columns(&self) -> Vec<&Column> {
        match self {
            Step::Select(items)
            | Step::Drop(items)
            | Step::Keep(items)
            | Step::Join { on: items, .. } => items.iter().collect(),
            Step::Derive(writes) => writes.iter().map(|(_, value)| value).collect(),
            Step::Filter(condition) => vec![condition],
            Step::Aggregate { keys, values } => keys.iter().chain(values).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether `name` certainly means after this step the column of `frame` that it meant before,
    /// spelled alike.
    pub fn passes(&self, name: &Text, frame: &Value) -> bool {
        let differs = |other: &Text| !other.may_equal(name);
        let is_another = |item: &Column| match &item.op {
            Op::Literal(given @ Value::Text(_)) => {
                given.text().is_some_and(|other| differs(&other))
            }
            _ => false,
        };
        match self {
            Step::Filter(_) | Step::Keep(_) | Step::Alias(_) => true,
            Step::Watermark(time) => differs(time),
            Step::Derive(writes) => writes.iter().all(|(written, _)| differs(written)),
            Step::Rename(pairs) => pairs.iter().all(|(old, new)| differs(old) && differs(new)),
            Step::Drop(items) => items.iter().all(is_another),
            Step::Select(items) => {
                let is_plain = |item: &Column| {
                    let is_another_frames = matches!(&item.op, Op::Bound(own, owner) if !differs(own) && owner.value != *frame);
                    !is_another_frames
                        && item
                            .reference()
                            .and_then(Text::column_name)
                            .is_some_and(|it| !it.needs_quoting())
                };
                let namesakes =
                    items.iter().filter_map(Column::reference).filter(|own| !differs(own));
                items.iter().all(is_plain) && namesakes.eq([name])
            }
            _ => false,
        }
    }

    /// The columns that it computes, with their names. One that it only hands on is not among them.
    pub fn computed(&self) -> Vec<(Text, &Column)> {
        match self {
            Step::Derive(writes) => {
                writes.iter().map(|(name, value)| (name.clone(), value)).collect()
            }
            Step::Select(items) => {
                let aliased = items.iter().filter(|item| item.method() == Some(column::ALIAS));
                let named = aliased.filter_map(|item| Some((item.name()?, item.unaliased())));
                named.filter(|(_, value)| value.reference().is_none()).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl<'a> Plan<'a> {
    pub fn step(&self, call: SparkCall<'a>) -> Step {
        Lowering::new(self, &Env::default()).step(call).unwrap_or(Step::Unknown)
    }

    /// The `groupBy`, `rollup` or `cube` that a call on grouped data ends.
    pub fn grouping(&self, call: SparkCall<'a>) -> Option<SparkCall<'a>> {
        self.lineage(call.receiver).find(|earlier| earlier.method != grouped::PIVOT).filter(
            |earlier| matches!(earlier.method, frame::GROUP_BY | frame::ROLLUP | frame::CUBE),
        )
    }
}

impl<'a> Lowering<'_, 'a> {
    pub fn step(&self, call: SparkCall<'a>) -> Option<Step> {
        let name = |expr| self.value(expr).text();
        let first = || call.arguments.iter_source_order().next().map(|argument| argument.value());
        let items = |accepts| self.items(call, accepts);
        Some(match (call.method, call.member.work) {
            (_, Work::Read) => return self.source(call),
            (frame::SELECT, _) => Step::Select(items(Accepts::ColumnOrName)),
            (frame::SELECT_EXPR, _) => {
                let texts =
                    items(Accepts::ColumnOrValue).into_iter().map(|text| match text.literal() {
                        Some(sql) => super::sql::expression(sql, self.plan.origin(&text)),
                        None => text,
                    });
                Step::Select(texts.collect())
            }
            (frame::WITH_COLUMN, _) => {
                let (key, value) = call.written()?;
                Step::Derive(vec![(name(key)?, self.lower(value, Accepts::ColumnOrValue))])
            }
            (frame::WITH_COLUMNS, _) => Step::Derive(self.entries(first()?)?),
            (frame::WITH_COLUMN_RENAMED, _) => {
                let (old, new) = call.renamed()?;
                Step::Rename(vec![(name(old)?, name(new)?)])
            }
            (frame::WITH_COLUMNS_RENAMED, _) => Step::Rename(renames(self.value(first()?))?),
            (frame::TO_DF, _) => {
                let names = self.plan.sema.unpacked(&call.arguments.args, self.env)?;
                Step::RenameAll(names.iter().map(Value::text).collect::<Option<_>>()?)
            }
            (frame::DROP, _) => Step::Drop(items(Accepts::ColumnOrValue)),
            (frame::FILTER, _) => Step::Filter(self.predicate(call.condition()?)),
            (frame::AGG, _) => {
                Step::Aggregate { keys: Vec::new(), values: items(Accepts::ColumnOrValue) }
            }
            (_, Work::Aggregate) if call.member.on == Kind::Grouped => self.aggregate(call)?,
            (frame::JOIN | frame::CROSS_JOIN, _) if !has_unpacking(call.arguments) => {
                let on = call
                    .argument("on")
                    .map(|on| self.lower(on, Accepts::ColumnOrValue).flattened());
                let other = Side::Frame(id(call.other()?));
                Step::Join { other, on: on.unwrap_or_default(), how: self.plan.join_type(call) }
            }
            (method, Work::Union) => {
                let matching =
                    match call.argument("allowMissingColumns").map(|flag| self.value(flag)) {
                        _ if method != frame::UNION_BY_NAME => Matching::ByPosition,
                        None | Some(Value::Bool(false)) if !has_unpacking(call.arguments) => {
                            Matching::ByName
                        }
                        _ => Matching::Loosely,
                    };
                Step::Union { other: Side::Frame(id(call.other()?)), matching }
            }
            (frame::ALIAS, _) => Step::Alias(name(first()?)?),
            (frame::WITH_WATERMARK, _) => Step::Watermark(name(call.argument("eventTime")?)?),
            (frame::WITH_METADATA, _) => {
                let own = call.argument("columnName")?;
                Step::Derive(vec![(name(own)?, self.lower(own, Accepts::ColumnOrName))])
            }
            (frame::CHECKPOINT | frame::LOCAL_CHECKPOINT, _) | (_, Work::Fill) => Step::Fill,
            (frame::TO, _) | (_, Work::Custom) => {
                let declared = self.value(call.schema()?).data_type();
                Step::Source(Schema::declared(&declared)?.into())
            }
            (_, Work::Sort | Work::Group | Work::Dedup) => Step::Keep(items(Accepts::ColumnOrName)),
            (_, work) if work.keeps_columns() => Step::Keep(Vec::new()),
            _ => return None,
        })
    }

    /// A call's items, whether they come one by one or in a list.
    fn items(&self, call: SparkCall<'a>, accepts: Accepts) -> Vec<Column> {
        let subset = call.arguments.find_keyword("subset").map(|keyword| &keyword.value);
        let given = call.arguments.args.iter().chain(subset);
        given.flat_map(|item| self.lower(item, accepts).flattened()).collect()
    }

    /// The names and Columns of a dict.
    fn entries(&self, dict: &'a Expr) -> Option<Vec<(Text, Column)>> {
        let entry = |lowering: &Lowering<'_, 'a>, key, value| {
            Some((lowering.value(key).text()?, lowering.lower(value, Accepts::ColumnOrValue)))
        };
        match self.plan.sema.constant(dict)? {
            Expr::Dict(dict) => {
                dict.iter().map(|item| entry(self, item.key.as_ref()?, &item.value)).collect()
            }
            whole @ Expr::DictComp(dict) => {
                let turns = self.plan.sema.turns(whole, self.env)?;
                turns
                    .iter()
                    .map(|env| {
                        entry(&Lowering::new(self.plan, env), dict.key.as_deref()?, &dict.value)
                    })
                    .collect()
            }
            _ => None,
        }
    }

    fn aggregate(&self, call: SparkCall<'a>) -> Option<Step> {
        let keys = self.items(self.plan.grouping(call)?, Accepts::ColumnOrName);
        let made = |op, args| node(op, args, call.expr);
        let unknown = || {
            vec![made(
                Op::Unknown(Value::Type(DataType::Unknown), Accepts::ColumnOrName),
                Vec::new(),
            )]
        };
        let values = match call.method {
            // A pivot's columns are named after the data.
            _ if self.plan.lineage(call.receiver).next()?.method == grouped::PIVOT => {
                let mut values = self.items(call, Accepts::ColumnOrValue);
                values.extend(unknown());
                vec![made(Op::Either, values)]
            }
            grouped::AGG => self.items(call, Accepts::ColumnOrValue),
            grouped::COUNT => {
                let rows =
                    made(Op::Func(func::COUNT), vec![made(Op::Literal(Value::Int(1)), Vec::new())]);
                vec![made(
                    Op::Method(column::ALIAS),
                    vec![rows, made(Op::Literal("count".into()), Vec::new())],
                )]
            }
            _ => {
                let called = crate::spark::function(call.method.name())?.id;
                let operands = self.items(call, Accepts::ColumnOrName).into_iter();
                // With no names it takes every numeric column.
                if call.arguments.is_empty() {
                    unknown()
                } else {
                    operands.map(|it| made(Op::Func(called), vec![it])).collect()
                }
            }
        };
        Some(Step::Aggregate { keys, values })
    }
}

/// The pairs of a dict of renames, unless their order matters: Spark 3.5 ignores it.
fn renames(dict: Value) -> Option<Vec<(Text, Text)>> {
    let Value::Mapping(pairs) = dict else { return None };
    let pairs: Vec<_> =
        pairs.iter().map(|(old, new)| old.text().zip(new.text())).collect::<Option<_>>()?;
    let clashes = |at: usize, name: &Text| {
        pairs.iter().enumerate().any(|(other, (old, _))| other != at && old.may_equal(name))
    };
    let is_ordered =
        pairs.iter().enumerate().any(|(at, (old, new))| clashes(at, old) || clashes(at, new));
    (!is_ordered).then_some(pairs)
}
