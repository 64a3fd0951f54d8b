//! The columns that an expression reads, and what else ties it to its place in a plan.

use itertools::Itertools;
use ruff_python_ast::Expr;

use super::{Column, Op, Plan};
use crate::python::Text;
use crate::spark::{Class, Func, Kind, column, func};

#[derive(Default)]
pub struct Reads<'a> {
    pub columns: Vec<Read<'a>>,
    /// Parts whose value is not in view. Each may be a Column that reads anything.
    pub opaque: Vec<&'a Expr>,
    /// A function that cannot share a projection: a generator, a random value or an aggregate.
    pub barrier: Option<Func>,
    pub windows: Vec<Column>,
    /// It has a window, or a Column that is not in view.
    pub may_hold_window: bool,
    /// It matches a pattern, which Spark 4 will not do twice to push a filter below it.
    pub stops_filters: bool,
    /// A part of it that has no window can raise on some row, or depend on the order of the rows.
    pub is_delicate: bool,
    /// Its value may be a struct, an array or a map.
    may_have_fields: bool,
}

#[derive(Clone)]
pub struct Read<'a> {
    /// A column's name or path.
    pub name: Text,
    pub site: &'a Expr,
    /// `site` stands for this column and nothing else.
    pub is_whole: bool,
}

impl Reads<'_> {
    /// Whether this expression can share a projection with an earlier one that writes `written`.
    pub fn can_join(&self, earlier: &Reads, written: &Text) -> bool {
        self.barrier.or(earlier.barrier).is_none()
            && self.opaque.is_empty()
            && !self.columns.iter().any(|read| earlier.is_read_as(written, &read.name))
            && !self.sees_other_rows_with(earlier)
            && self.windows.iter().chain(&earlier.windows).all_equal()
            // What is not in view may be a generator, or a window of its own.
            && earlier.opaque.iter().all(|part| !part.is_call_expr() && self.windows.is_empty())
    }

    /// Whether sharing a projection with `earlier` could run this on rows that a later filter would
    /// have discarded, or in another order. Spark computes what has no window below the windows.
    pub fn sees_other_rows_with(&self, earlier: &Reads) -> bool {
        self.is_delicate && (earlier.may_hold_window || earlier.stops_filters)
    }

    /// Whether `path` may read this expression's value, once that is written to the column `written`.
    pub fn is_read_as(&self, written: &Text, path: &Text) -> bool {
        // What is unknown of a name may hold a dot.
        path.may_read(written) || self.may_have_fields && path.starts_with_hole()
    }

    pub fn may_read(&self, written: &Text) -> bool {
        self.columns.iter().any(|read| read.name.may_read(written))
    }
}

impl<'a> Plan<'a> {
    pub fn reads(&self, expr: &'a Expr) -> Reads<'a> {
        self.reads_of(&self.column(expr))
    }

    pub fn reads_of(&self, column: &Column) -> Reads<'a> {
        let mut reads = Reads {
            may_have_fields: !column.is_flat(),
            is_delicate: is_delicate(column),
            may_hold_window: !column.is_column() && column.literal().is_none(),
            ..Reads::default()
        };
        self.gather(column, false, &mut reads);
        let may_be_column = |part: &&Expr| {
            part.is_call_expr() || !matches!(self.sema.kind(part), Kind::Plain | Kind::Collection)
        };
        reads.may_hold_window |=
            !reads.windows.is_empty() || reads.opaque.iter().any(may_be_column);
        reads
    }

    fn gather(&self, column: &Column, is_windowed: bool, reads: &mut Reads<'a>) {
        match &column.op {
            Op::Name(name) | Op::Bound(name, _) => reads.columns.push(Read {
                name: name.clone(),
                site: self.origin(column),
                is_whole: column.site.is_whole,
            }),
            Op::Unknown(..) => reads.opaque.push(self.origin(column)),
            Op::Func(called) => match called.class() {
                Class::Generator | Class::Random => reads.barrier = Some(*called),
                Class::Aggregate if !is_windowed => reads.barrier = Some(*called),
                _ => {}
            },
            Op::Method(column::OVER) => reads.windows.extend(column.args.get(1).cloned()),
            _ => {}
        }

        reads.stops_filters |= matches!(column.method(), Some(column::RLIKE | column::LIKE | column::ILIKE))
                || matches!(column.func(), Some(func::RLIKE | func::LIKE | func::ILIKE))
                // This marks a UDF in place, wherever it stands.
                || matches!(column.op, Op::Udf(..)) && !self.sema.attributes_named("asNondeterministic").is_empty();
        let is_over = column.method() == Some(column::OVER);
        for (at, part) in column.args.iter().enumerate() {
            self.gather(part, is_over && at == 0, reads);
        }
    }

    /// Whether `expr` refers to the column that `column` is or names.
    pub fn mentions_column(&self, expr: &'a Expr, column: &'a Expr) -> bool {
        let (whole, wanted) = (self.item(expr), self.item(column));
        let name = |part: &Column| match &part.op {
            Op::Unknown(value, _) => value.text(),
            _ => part.reference().cloned(),
        };
        let wanted_name = name(&wanted);
        whole.parts().any(|part| match (&wanted_name, name(part)) {
            (Some(wanted), Some(own)) => own.is_same_column(wanted),
            _ => *part == wanted,
        })
    }

    /// Whether one copy of `expr` can stand for two. Each call of `rand` draws a seed of its own.
    pub fn is_repeatable(&self, expr: &'a Expr) -> bool {
        let is_random = |part: &'a Expr| match self.sema.func(part) {
            Some(func::EXPR) => self.reads(part).barrier.is_some(),
            called => called.is_some_and(|called| called.class() == Class::Random),
        };
        self.sema.is_pure(expr) && !self.tree.exprs_in(expr).any(is_random)
    }
}

fn is_delicate(expr: &Column) -> bool {
    match (expr.method(), &expr.args[..]) {
        (Some(column::OVER), [function, _]) => function.args.iter().any(is_delicate),
        (_, parts) => {
            let has_window = || expr.parts().any(|part| part.method() == Some(column::OVER));
            parts.iter().any(is_delicate) || !expr.is_harmless() && !has_window()
        }
    }
}
