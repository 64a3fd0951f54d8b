//! An argument or operand with its type, and the ways to convert it.

use ruff_python_ast::{Expr, Operator};

use crate::edit::{Attempt, Draft, require};
use crate::plan::{Column, Op};
use crate::python::Value;
use crate::rules::Context;
use crate::spark::{DataType, Func, Kind, Work, column, func};
use crate::syntax::same;

/// Words that SQL would not take for a column's name.
const RESERVED: &[&str] = &["null", "true", "false", "case", "not", "interval", "user"];

#[derive(Clone)]
pub struct Operand<'a> {
    pub expr: &'a Expr,
    pub column: Column,
    pub data_type: DataType,
}

impl<'a> Operand<'a> {
    /// Where a string is a value.
    pub fn value(cx: Context<'a>, expr: &'a Expr) -> Self {
        Self::new(cx, expr, cx.plan.column(expr))
    }

    /// Where a string names a column.
    pub fn item(cx: Context<'a>, expr: &'a Expr) -> Self {
        Self::new(cx, expr, cx.plan.item(expr))
    }

    fn new(cx: Context<'a>, expr: &'a Expr, column: Column) -> Self {
        // These also take bytes or arrays, which 3.5 could not have converted.
        let is_text = matches!(column.func(), Some(func::SUBSTRING | func::LPAD | func::RPAD))
            || column.method() == Some(column::SUBSTR);
        let data_type = cx.plan.type_at(&column, expr).or(is_text.then_some(DataType::String));
        Self { expr, column, data_type: data_type.unwrap_or_default() }
    }

    /// Whether it is a column of text, and not a literal.
    pub fn is_text(&self) -> bool {
        self.data_type == DataType::String && self.column.is_column()
    }

    /// Whether a cast of it to `target` can raise. A job's parameter fails at once if it is bad, so it counts as good.
    pub fn may_fail_as(&self, target: &DataType) -> bool {
        let is_number = gives_number(&self.column) && self.data_type == DataType::Unknown;
        match (self.column.literal(), self.column.func()) {
            (Some(value), _) => value
                .as_str()
                .is_some_and(|text| target.may_refuse(&DataType::String) && !target.reads(text)),
            (_, Some(func::LIT)) => self.column.args.iter().any(Column::is_column),
            (_, Some(func::COUNT | func::COUNT_DISTINCT)) if target.is_integral() => false,
            (_, Some(func::DATE_TRUNC)) => target.may_refuse(&DataType::Timestamp),
            (_, Some(func::FROM_UNIXTIME)) if target.is_temporal() => self.column.args.len() > 1,
            _ if is_number => target.may_refuse(&DataType::Double) && !target.is_temporal(),
            _ => target.may_refuse(&self.data_type),
        }
    }

    /// Makes it a Column, if it is a name or a literal.
    pub fn make_column(&self, cx: Context<'a>, fix: &mut Draft<'a>) -> Attempt {
        if let Some(maker) = self.maker(cx)? {
            let maker = fix.function(maker, self.expr)?;
            fix.enclose(self.expr, &maker, "");
        }
        Ok(())
    }

    fn maker(&self, cx: Context<'a>) -> Attempt<Option<Func>> {
        Ok(match self.column.op {
            _ if cx.sema.kind(self.expr) == Kind::Column => None,
            Op::Name(_) if cx.sema.value(self.expr).text().is_some() => Some(func::COL),
            Op::Literal(_) => Some(func::LIT),
            _ if self.column.is_column() => None,
            _ => Err("it is not known whether its argument is a name or a Column")?,
        })
    }

    pub fn cast(&self, cx: Context<'a>, fix: &mut Draft<'a>, target: &DataType) -> Attempt {
        let call = fix.call(column::CAST, cx.quoted(target))?;
        fix.follow(self.expr, &format!(".{call}"), |fix| self.make_column(cx, fix))
    }

    pub fn try_cast(&self, cx: Context<'a>, fix: &mut Draft<'a>, target: &DataType) -> Attempt {
        if let Some(text) = self.try_cast_in_sql(cx, fix, target)? {
            fix.replace(self.expr, text);
            return Ok(());
        }
        let call = fix.call(column::TRY_CAST, cx.quoted(target))?;
        fix.follow(self.expr, &format!(".{call}"), |fix| self.make_column(cx, fix))
    }

    /// Spark 3.5 has `try_cast` only in SQL, so there it can take only a column's name.
    pub fn try_cast_in_sql(
        &self,
        cx: Context<'a>,
        fix: &mut Draft<'a>,
        target: &DataType,
    ) -> Attempt<Option<String>> {
        let name = self
            .column
            .reference()
            .and_then(|it| it.literal())
            .filter(|_| !cx.supports(column::TRY_CAST) && !self.expr.is_name_expr());
        let Some(name) = name.filter(|_| self.is_found_by_name(cx)) else { return Ok(None) };
        let is_word = |part: &str| {
            part.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
                && !part.starts_with(|it: char| it.is_ascii_digit())
                && !RESERVED.contains(&&*part.to_lowercase())
                && !part.starts_with("current_")
        };
        require(!name.contains(['`', '\\', '"', '\'', '$', '*']), "`try_cast` needs Spark 4.0")?;
        let parts: Vec<_> = name
            .split('.')
            .map(|it| if is_word(it) { it.into() } else { format!("`{it}`") })
            .collect();
        let sql = cx.quoted(format!("try_cast({} as {target})", parts.join(".")));
        Ok(Some(format!("{}({sql})", fix.function(func::EXPR, self.expr)?)))
    }

    /// Whether its bare name finds the same column, as that of `df.price` does on `df` itself.
    fn is_found_by_name(&self, cx: Context<'a>) -> bool {
        let frame = match self.expr {
            Expr::Attribute(it) => &it.value,
            Expr::Subscript(it) => &it.value,
            _ => return matches!(self.column.op, Op::Name(_)),
        };
        cx.plan.consumer(self.expr).is_some_and(|step| {
            let chain = cx.plan.chain_ending_in(step);
            let keeps_sides =
                chain.steps.iter().all(|it| !matches!(it.member.work, Work::Join | Work::Rename));
            same(chain.root, frame)
                && keeps_sides
                && (chain.steps.len() == 1
                    || matches!(step.member.work, Work::Derive | Work::Select))
        })
    }

    pub fn integer(&self) -> Option<i64> {
        if let Some(Value::Int(number)) = self.column.literal() { Some(*number) } else { None }
    }
}

/// Whether it is a number of some type, whatever the types of its parts.
fn gives_number(column: &Column) -> bool {
    use func::*;
    match (&column.op, &column.args[..]) {
        (Op::Binary(Operator::Add | Operator::Sub), parts) => parts.iter().all(gives_number),
        (Op::Binary(op), _) => matches!(op, Operator::Mult | Operator::Div | Operator::Mod),
        (Op::Method(column::OVER), [inner, _]) => gives_number(inner),
        (Op::Func(called), _) => {
            matches!(*called, SUM | AVG | ROUND | BROUND | FLOOR | CEIL | ABS)
                || called.result().is_numeric()
        }
        (Op::Literal(value), _) => matches!(value, Value::Int(_) | Value::Float(_)),
        _ => false,
    }
}
