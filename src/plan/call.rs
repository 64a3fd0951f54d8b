//! A call of one of Spark's methods, and its arguments by their role.

use ruff_python_ast::{Arguments, Expr, Identifier};
use ruff_text_size::TextRange;

use super::Plan;
use crate::python::Semantics;
use crate::spark::{ColumnName, Kind, Member, Method, Work, column, frame, func, session};
use crate::syntax::{MethodCall, last_word};

/// A method call whose receiver is known to be Spark's.
#[derive(Clone, Copy)]
pub struct SparkCall<'a> {
    pub expr: &'a Expr,
    pub receiver: &'a Expr,
    /// As it is spelled. Compare `method` instead.
    pub name: &'a Identifier,
    pub arguments: &'a Arguments,
    pub method: Method,
    pub member: &'static Member,
}

impl<'a> SparkCall<'a> {
    pub(super) fn of(sema: &Semantics, expr: &'a Expr) -> Option<Self> {
        let call = MethodCall::of(expr)?;
        let (member, MethodCall { receiver, name, arguments, .. }) =
            (sema.member_called(call)?, call);
        Some(Self { expr, receiver, name, arguments, method: member.id, member })
    }

    /// From the method's name to the closing parenthesis.
    pub fn own_range(&self) -> TextRange {
        TextRange::new(self.name.range.start(), self.arguments.range.end())
    }

    /// The argument for the parameter `name`, passed by position or by keyword.
    pub fn argument(&self, name: &str) -> Option<&'a Expr> {
        self.member.signature.argument(self.arguments, name)
    }

    /// The name and the value that a `withColumn` writes.
    pub fn written(&self) -> Option<(&'a Expr, &'a Expr)> {
        self.argument("colName").zip(self.argument("col"))
    }

    /// The old and the new name of a `withColumnRenamed`.
    pub fn renamed(&self) -> Option<(&'a Expr, &'a Expr)> {
        self.argument("existing").zip(self.argument("new"))
    }

    /// The test of a `filter`.
    pub fn condition(&self) -> Option<&'a Expr> {
        self.argument("condition").filter(|_| self.method == frame::FILTER)
    }

    /// The second frame of a join or a union.
    pub fn other(&self) -> Option<&'a Expr> {
        self.argument("other")
    }

    /// The window of an `over`.
    pub fn window(&self) -> Option<&'a Expr> {
        self.argument("window")
    }

    pub fn schema(&self) -> Option<&'a Expr> {
        self.argument("schema")
    }

    /// The table, path or data that a read is given.
    pub fn source(&self) -> Option<&'a Expr> {
        let parameters = ["table", "tableName", "path", "paths", "name", "data"];
        parameters
            .iter()
            .find_map(|name| self.argument(name))
            .filter(|_| self.member.work == Work::Read)
    }

    pub fn reads_storage(&self) -> bool {
        self.member.work == Work::Read
            && !matches!(self.method, session::CREATE_DATA_FRAME | session::RANGE | session::SQL)
    }

    pub fn writes_storage(&self) -> bool {
        self.member.work == Work::Action
            && matches!(self.member.on, Kind::Writer | Kind::StreamWriter)
    }

    /// Whether it is a call on a DataFrame, grouped or not, rather than on a reader or a Column.
    pub fn is_step(&self) -> bool {
        matches!(self.member.on, Kind::DataFrame | Kind::Grouped | Kind::Helpers)
            && self.member.work != Work::None
    }
}

/// What a list of a frame's columns holds for each.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    Names,
    /// Its name and its type.
    Pairs,
    Fields,
}

impl<'a> Plan<'a> {
    pub fn spark_call(&self, expr: &'a Expr) -> Option<SparkCall<'a>> {
        SparkCall::of(self.sema, expr)
    }

    /// The call, if it is one of `method`.
    pub fn call_to(&self, method: Method, expr: &'a Expr) -> Option<SparkCall<'a>> {
        self.spark_call(expr).filter(|call| call.method == method)
    }

    pub fn method(&self, expr: &'a Expr) -> Option<Method> {
        self.spark_call(expr).map(|call| call.method)
    }

    /// The call of a Spark method on `receiver`.
    pub fn next_call(&self, receiver: &Expr) -> Option<SparkCall<'a>> {
        self.spark_call(self.tree.call_on(receiver)?.expr)
    }

    pub fn calls_to(&self, method: Method) -> impl Iterator<Item = SparkCall<'a>> {
        self.calls.iter().copied().filter(move |call| call.method == method)
    }

    /// The items of a call that takes them one by one or in a list.
    pub fn items_of(&self, call: SparkCall<'a>) -> Option<&'a [Expr]> {
        let items = match &call.arguments.args[..] {
            [Expr::Starred(list)] => &list.value,
            [only] if self.sema.kind(only) == Kind::Collection => only,
            items => return (!items.iter().any(Expr::is_starred_expr)).then_some(items),
        };
        match self.sema.constant(items)? {
            Expr::List(list) => Some(&list.elts),
            Expr::Tuple(tuple) => Some(&tuple.elts),
            _ => None,
        }
    }

    /// The test and the value of one branch: `F.when(test, value)` or `.when(test, value)`.
    pub fn branch(&self, expr: &'a Expr) -> Option<(&'a Expr, &'a Expr)> {
        let is_when =
            self.sema.func(expr) == Some(func::WHEN) || self.method(expr) == Some(column::WHEN);
        let arguments = &expr.as_call_expr().filter(|_| is_when)?.arguments;
        arguments.find_argument_value("condition", 0).zip(arguments.find_argument_value("value", 1))
    }

    /// The frame whose columns `expr` lists, as `df.columns` and `df.schema.fields` do.
    pub fn schema_listing(&self, expr: &'a Expr) -> Option<(&'a Expr, Listing)> {
        let part = ruff_python_ast::helpers::map_callable(expr);
        let (listed, detail) = match self.property(part) {
            Some(whole) => (whole, None),
            None => (self.property(&part.as_attribute_expr()?.value)?, Some(last_word(part))),
        };
        let listing = match (listed.1, detail) {
            (frame::COLUMNS, None) | (frame::SCHEMA, Some("names" | "fieldNames")) => {
                Listing::Names
            }
            (frame::DTYPES, None) => Listing::Pairs,
            (frame::SCHEMA, None | Some("fields")) => Listing::Fields,
            _ => return None,
        };
        Some((listed.0, listing))
    }

    /// The frame and the property in `frame.property`.
    pub fn property(&self, expr: &'a Expr) -> Option<(&'a Expr, Method)> {
        let part = expr
            .as_attribute_expr()
            .filter(|part| self.sema.kind(&part.value) == Kind::DataFrame)?;
        Some((&part.value, crate::spark::member(Kind::DataFrame, &part.attr)?.id))
    }

    /// The value in `F.lit(value)`.
    pub fn literal_in(&self, expr: &'a Expr) -> Option<&'a Expr> {
        self.sema.function_call(expr).filter(|(called, _)| *called == func::LIT)?.1.args.first()
    }

    /// The expression that gives the name in `F.col(name)` or `df[name]`.
    pub fn column_key(&self, expr: &'a Expr) -> Option<&'a Expr> {
        match expr {
            Expr::Subscript(item) if self.sema.kind(&item.value) == Kind::DataFrame => {
                Some(&item.slice)
            }
            _ => self
                .sema
                .function_call(expr)
                .filter(|(called, _)| *called == func::COL)?
                .1
                .args
                .first(),
        }
    }

    /// The name in `F.col("x")`, `df["x"]` or `df.x`.
    pub fn column_name(&self, expr: &'a Expr) -> Option<ColumnName> {
        match expr {
            Expr::Attribute(part) if self.sema.kind(&part.value) == Kind::DataFrame => {
                (self.sema.kind(expr) == Kind::Column).then(|| part.attr.as_str().into())
            }
            _ => self.name_in(self.column_key(expr)?),
        }
    }

    /// Whether `df.name` cannot be private, NFKC-normalised, or something that the program attached.
    pub fn is_surely_column(&self, column: &'a Expr) -> bool {
        let Expr::Attribute(part) = column else { return true };
        let name = part.attr.as_str();
        let is_literal =
            self.tree.parent_expr(column).is_some_and(|it| self.sema.func(it) == Some(func::LIT));
        name.is_ascii()
            && part.attr.range.len().to_usize() == name.len()
            && (!name.starts_with('_') || name.starts_with("_c"))
            && !is_literal
            && !self.sema.is_attached(name)
    }

    /// A string's value, as the name of a column.
    pub fn name_in(&self, string: &'a Expr) -> Option<ColumnName> {
        Some(self.sema.string_value(string)?.as_str().into())
    }

    /// The column that `expr` names, as a Column or as a string.
    pub fn named_column(&self, expr: &'a Expr) -> Option<ColumnName> {
        self.column_name(expr).or_else(|| self.name_in(expr))
    }
}
