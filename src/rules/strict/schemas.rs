//! Small rules about stating a schema: `select-star`, `inferred-schema`, `types-import`, `float-money`.

use ruff_python_ast::{Expr, Number, Operator};

use crate::edit::Imports;
use crate::naming::wording::words;
use crate::rules::{Context, Findings};
use crate::spark::{DataType, Kind, Work, column};
use crate::syntax::{has_unpacking, number};

pub fn select_stars<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for select in cx.matches().filter_map(|it| cx.plan.spark_call(it.expr)) {
        out.propose(select.own_range(), "`select(\"*\")` alone changes nothing", move |fix| {
            fix.add(cx.edit.remove_call(select)?);
            Ok(())
        });
    }
}

pub fn inferred<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for read in cx
        .plan
        .calls
        .iter()
        .filter(|it| it.member.on == Kind::Reader && it.member.work == Work::Read)
    {
        let source = cx.plan.storage(*read);
        let format = source.format().unwrap_or_default();
        let has_schema = source
            .calls
            .iter()
            .any(|call| call.schema().is_some() || has_unpacking(call.arguments));
        if matches!(&*format, "csv" | "json") && source.is_whole() && !has_schema {
            out.report(read.own_range(), format!("with no schema, the columns of this {} follow whatever the files hold; pass one", format.to_uppercase()));
        }
    }
}

pub fn types_import<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let imports = Imports::of(cx.edit, Kind::Types);
    let alias = imports.alias(None);
    if let Some(&first) = imports.offenders(&alias).first() {
        out.propose(first, format!("import the types module once, as `{alias}`"), move |fix| {
            imports.qualify(fix, &alias)
        });
    }
}

pub fn float_money<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    const MONEY: &[&str] = &[
        "price", "amount", "cost", "revenue", "salary", "fee", "balance", "tax", "payment", "usd",
        "eur", "gbp",
    ];
    for product in cx.sema.exprs_of(Kind::Column) {
        let Expr::BinOp(it) = product else { continue };
        let is_float =
            |it| matches!(number(cx.plan.literal_in(it).unwrap_or(it)), Some(Number::Float(_)));
        let column = [(&it.left, &it.right), (&it.right, &it.left)]
            .into_iter()
            .find(|(_, factor)| is_float(factor))
            .and_then(|(it, _)| cx.plan.column_name(it));
        let is_decimal = |it| {
            cx.plan.method(it) == Some(column::CAST)
                && matches!(cx.plan.data_type(it), Some(DataType::Decimal(..)))
        };
        if let Some(column) = column.filter(|name| {
            it.op == Operator::Mult
                && words(name.as_str()).iter().any(|it| MONEY.contains(&it.as_str()))
        }) && !cx.plan.outer_columns(product).any(is_decimal)
        {
            out.report(product, format!("multiplying `{column}` by a float gives a double, which cannot hold cents exactly; use a `Decimal`, or cast the result to decimal"));
        }
    }
}
