//! The columns that a frame starts with.

use itertools::Itertools;
use ruff_python_ast::Expr;

use super::lower::Lowering;
use super::schema::{Attribute, Extent};
use super::{Plan, Schema, SparkCall, Step};
use crate::python::{Text, Value};
use crate::spark::{DataType, Kind, frame, func, reader, session, stream_reader};
use crate::syntax::{MethodCall, has_unpacking, unwind};

/// The formats that take a reader's schema at its word.
const FILE_FORMATS: &[&str] = &["csv", "json", "parquet", "orc", "avro", "xml"];

impl<'a> Lowering<'_, 'a> {
    pub(super) fn source(&self, call: SparkCall<'a>) -> Option<Step> {
        let schema = match call.method {
            session::RANGE => Schema::exactly(vec![Attribute::new("id".into(), DataType::Long)]),
            session::CREATE_DATA_FRAME => self.local_data(call)?,
            session::SQL => self.query(call)?,
            session::TABLE | reader::TABLE | stream_reader::TABLE => {
                let table = self.value(call.source()?).text()?.column_name()?.parts()?.pop()?;
                Schema { qualifiers: vec![table], ..self.listed(call).unwrap_or_default() }
            }
            _ => self.files(call).or_else(|| self.listed(call))?,
        };
        Some(Step::Source(schema.into()))
    }

    /// What the schemas file says of a table or a path, unless the reader may have a schema of its own.
    fn listed(&self, call: SparkCall<'a>) -> Option<Schema> {
        let ddl = self.plan.catalogue.get(self.value(call.source()?).as_str()?)?;
        let storage = self.plan.storage(call);
        let is_plain = call.member.on == Kind::Session
            || storage.is_whole() && storage.calls.iter().all(|it| it.schema().is_none());
        let schema = Schema::declared(&DataType::parse(ddl)).filter(|_| is_plain)?;
        // The file may be older than the table, so no fix takes its list for the whole.
        Some(Schema { extent: Extent::Stated, ..schema })
    }

    fn query(&self, call: SparkCall<'a>) -> Option<Schema> {
        let text = call.argument("sqlQuery")?;
        let (items, has_own_types) = super::sql::projection(&self.value(text), text)?;
        let mut schema = self.plan.selected(&items, &Schema::default());
        if !has_own_types {
            schema.attributes.iter_mut().for_each(Attribute::forget_type);
        }
        Some(schema)
    }

    fn local_data(&self, call: SparkCall<'a>) -> Option<Schema> {
        let given = self.value(call.schema()?);
        let Some(names) = given.sequence() else { return Schema::declared(&given.data_type()) };
        let names: Vec<Text> = names.iter().map(Value::text).collect::<Option<_>>()?;
        let data = call.source().map(|data| self.value(data));
        let rows = data.as_ref().and_then(Value::sequence).unwrap_or_default();
        let rows: Vec<_> =
            rows.iter().map(Value::sequence).collect::<Option<_>>().unwrap_or_default();
        // A list may name fewer columns than the rows have.
        let is_whole = !rows.is_empty() && rows.iter().all(|row| row.len() == names.len());
        let inferred = |at: usize| {
            let values =
                rows.iter().filter_map(|row| row.get(at)).filter(|value| **value != Value::None);
            let types = values.map(|value| match value {
                Value::Int(_) => DataType::Long,
                other => super::typing::literal_type(other),
            });
            types.into_iter().all_equal_value().unwrap_or_default()
        };
        let attributes =
            names.into_iter().enumerate().map(|(at, name)| Attribute::new(name, inferred(at)));
        let extent = if is_whole { Extent::Exact } else { Extent::Open };
        Some(Schema { extent, ..Schema::exactly(attributes.collect()) })
    }

    /// A reader's methods change it in place, so only one that has no variable is taken at its word.
    fn files(&self, call: SparkCall<'a>) -> Option<Schema> {
        let plan = self.plan;
        let settings = unwind(call.expr).map_while(|link| plan.spark_call(link)).collect_vec();
        let is_reader =
            |setting: &SparkCall| matches!(setting.member.on, Kind::Reader | Kind::StreamReader);
        let settings = settings.into_iter().take_while(is_reader).collect_vec();
        let is_fresh = settings.last()?.receiver.is_attribute_expr();
        let format = plan.storage(call).format().unwrap_or_default();
        let declared = self.value(settings.iter().find_map(SparkCall::schema)?).data_type();
        let is_plain = is_fresh
            && FILE_FORMATS.contains(&&*format)
            && call.arguments.args.iter().all(|it| !it.is_starred_expr());
        let may_override = has_unpacking(call.arguments) && call.schema().is_none();
        (is_plain && !may_override)
            .then_some(Schema { extent: Extent::Stated, ..Schema::declared(&declared)? })
    }
}

impl<'a> Plan<'a> {
    /// The reads of tables and files whose columns are not in view.
    pub fn untyped_reads(&self) -> impl Iterator<Item = SparkCall<'a>> {
        self.calls
            .iter()
            .copied()
            .filter(|it| it.reads_storage() && self.schema(it.expr).attributes().next().is_none())
    }

    /// The strings that hold SQL, each with the call or `F.expr` that takes it.
    pub fn sql_texts(&self) -> Vec<(&'a Expr, &'a Expr)> {
        let steps = self.calls.iter().flat_map(|call| {
            let texts = match call.method {
                session::SQL => Vec::from_iter(call.argument("sqlQuery")),
                frame::SELECT_EXPR => self.items_of(*call).into_iter().flatten().collect(),
                _ => Vec::from_iter(call.condition()),
            };
            texts.into_iter().map(|text| (text, call.expr))
        });
        let calls = self
            .sema
            .exprs_of(Kind::Column)
            .filter_map(|it| Some((it, self.sema.function_call(it)?)));
        let exprs = calls
            .filter(|(_, (called, _))| *called == func::EXPR)
            .filter_map(|(it, (_, given))| Some((given.args.first()?, it)));
        let literal = |text: &'a Expr| match MethodCall::of(self.sema.constant(text)?) {
            Some(call) if call.name == "format" => self.sema.constant(call.receiver),
            _ => self.sema.constant(text),
        };
        steps.chain(exprs).filter_map(|(text, taker)| Some((literal(text)?, taker))).collect()
    }

    /// Whether a call runs a query such as `SHOW TABLES`, whose rows are few.
    pub fn lists_catalogue(&self, call: SparkCall<'a>) -> bool {
        let query = call.argument("sqlQuery").and_then(|text| self.sema.value(text).text());
        query.is_some_and(|text| {
            text.known_parts(" ").trim_start().to_lowercase().starts_with("show ")
        })
    }
}
