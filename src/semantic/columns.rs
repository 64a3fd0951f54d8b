//! A frame's columns, where the source shows them.

use ruff_python_ast::Expr;

use super::{Env, Model, SparkCall, Value};
use crate::source::is_word;
use crate::spark::{Ty, Work, same_column};

impl<'a> Model<'a> {
    /// The names of a frame's columns, in order.
    pub fn columns_of(&self, frame: &'a Expr) -> Option<Vec<String>> {
        let mut later = Vec::new();
        let mut columns = None;
        for expr in self.ancestry(frame) {
            if self
                .scopes
                .symbol(expr)
                .is_some_and(|it| it.scope == super::MODULE && self.may_be_set_elsewhere(it, expr))
            {
                return None;
            }
            if expr.is_name_expr() || self.ty(expr) == Ty::Helpers {
                continue;
            }
            let call = self.spark_call(expr)?;
            columns = self.fixed_columns(call);
            if columns.is_some() {
                break;
            }
            later.push(call);
        }
        later
            .into_iter()
            .rev()
            .try_fold(columns?, |columns, call| self.columns_after(call, columns))
    }

    /// The name of the column that an item of `select`, `groupBy` or `agg` gives.
    pub fn output_name(&self, item: &'a Expr) -> Option<String> {
        match self.spark_call(item) {
            Some(call) if call.is(Ty::Column, "alias") && call.arguments.args.len() == 1 => {
                self.string_value(&call.arguments.args[0])
            }
            Some(call) if call.is(Ty::Column, "cast") => {
                self.column_name(call.receiver).filter(|name| !name.contains(['.', '`']))
            }
            _ => {
                let path = self.named_column(item)?;
                (!path.contains(['*', '`'])).then(|| path.rsplit('.').next().map(String::from))?
            }
        }
    }

    /// The items of a call that takes them one by one or in a list.
    pub fn items_of(&self, call: SparkCall<'a>) -> Option<&'a [Expr]> {
        let items = match &call.arguments.args[..] {
            [Expr::Starred(it)] => &it.value,
            [only] if self.ty(only) == Ty::Collection => only,
            items => return (!items.iter().any(Expr::is_starred_expr)).then_some(items),
        };
        match self.constant(items)? {
            Expr::List(list) => Some(&list.elts),
            Expr::Tuple(tuple) => Some(&tuple.elts),
            _ => None,
        }
    }

    fn names_in(&self, call: SparkCall<'a>) -> Option<Vec<String>> {
        self.items_of(call)?.iter().map(|item| self.output_name(item)).collect()
    }

    /// The columns after a call that decides them alone.
    fn fixed_columns(&self, call: SparkCall<'a>) -> Option<Vec<String>> {
        match (call.member.on, call.member.name) {
            (Ty::Session, "range") => Some(vec!["id".to_string()]),
            (Ty::Session, "createDataFrame") => self.schema_names(call.argument("schema")?, call),
            (Ty::DataFrame, "select" | "toDF" | "agg") => self.names_in(call),
            (Ty::Grouped, "agg" | "count") => {
                let keys =
                    self.spark_call(call.receiver).filter(|it| it.is(Ty::DataFrame, "groupBy"))?;
                let values = if call.name == "count" {
                    vec!["count".to_string()]
                } else {
                    self.names_in(call)?
                };
                Some([self.names_in(keys)?, values].concat())
            }
            _ => None,
        }
    }

    fn columns_after(&self, call: SparkCall<'a>, mut columns: Vec<String>) -> Option<Vec<String>> {
        let name = |parameter| self.string_value(call.argument(parameter)?);
        let mut write = |name: String| {
            match columns.iter_mut().find(|it| same_column(it, &name)) {
                Some(existing) => *existing = name,
                None => columns.push(name),
            };
        };
        match (call.member.work, call.member.name) {
            (work, _) if work.keeps_columns() || work == Work::Fill => {}
            (Work::Union, other) if other != "unionByName" => {}
            (_, "withColumn") => write(name("colName")?),
            (_, "withColumns") => {
                for item in call.arguments.args.first()?.as_dict_expr()? {
                    write(self.string_value(item.key.as_ref()?)?);
                }
            }
            (_, "withColumnRenamed") => {
                let (old, new) = (name("existing")?, name("new")?);
                columns
                    .iter_mut()
                    .filter(|it| same_column(it, &old))
                    .for_each(|it| it.clone_from(&new));
            }
            (Work::Drop, _) => {
                let names = self.items_of(call)?.iter().map(|it| self.string_value(it));
                let dropped = names.collect::<Option<Vec<_>>>()?;
                columns.retain(|it| !dropped.iter().any(|name| same_column(name, it)));
            }
            _ => return None,
        }
        Some(columns)
    }

    fn schema_names(&self, schema: &'a Expr, call: SparkCall<'a>) -> Option<Vec<String>> {
        let literal = |value: &Value| value.text()?.literal();
        match self.evaluate(schema, &Env::default()) {
            Value::Text(ddl) => {
                Some(ddl_fields(&ddl.literal()?)?.into_iter().map(|(name, _)| name).collect())
            }
            // A list may name fewer columns than the rows have.
            Value::Items(names) => {
                let rows = self.evaluate(call.argument("data")?, &Env::default()).into_items()?;
                let is_whole =
                    matches!(rows.first()?, Value::Items(row) if row.len() == names.len());
                is_whole.then(|| names.iter().map(literal).collect())?
            }
            _ => {
                let fields = self.constant(schema)?.as_call_expr()?;
                let is_struct = self.ty(&fields.func) == Ty::Types
                    && self.scopes.symbol(schema).is_none_or(|it| it.reads.len() == 1);
                let fields = fields.arguments.args.first().filter(|_| is_struct)?.as_list_expr()?;
                let name = |field: &'a Expr| {
                    self.string_value(field.as_call_expr()?.arguments.args.first()?)
                };
                fields.iter().map(name).collect()
            }
        }
    }
}

/// The names and lower-case types in `"id int, tags map<string, int>"`.
pub(super) fn ddl_fields(ddl: &str) -> Option<Vec<(String, String)>> {
    let mut depth = 0;
    let fields = ddl.split(|c| {
        depth += i32::from(matches!(c, '<' | '(')) - i32::from(matches!(c, '>' | ')'));
        c == ',' && depth == 0
    });
    let names = fields.map(|field| {
        let (name, ty) = field.trim().split_once([' ', ':'])?;
        name.chars().all(is_word).then(|| {
            (name.to_string(), ty.to_lowercase().replace("not null", "").trim().to_string())
        })
    });
    names.collect::<Option<_>>().filter(|_| !ddl.contains(['\'', '"']))
}
