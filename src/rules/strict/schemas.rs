//! Small rules about stating a schema: `select-star`, `inferred-schema`, `types-import`, `float-money`.

use ruff_python_ast::{Expr, Number, Operator};

use crate::edit::Fix;
use crate::rewrite::{Imports, wording::words};
use crate::rules::Context;
use crate::spark::{Ty, Work};
use crate::syntax::{has_unpacking, number};

pub fn select_stars(cx: &Context) {
    for select in cx.matches().filter_map(|it| cx.spark_call(it.expr)) {
        // Alone it makes a new object, whose `unpersist` and attributes are not the old one's.
        let is_inside = cx
            .next_call(select.expr)
            .is_some_and(|it| it.member.is_pure && it.member.work != Work::Tune);
        let risk =
            (!is_inside).then_some("assumes that nothing needs a new object for the same frame");
        cx.propose(
            select.own_range(),
            "`select(\"*\")` alone changes nothing",
            cx.remove_call(select.call).map(|it| Fix::from(it).risking_all(risk)),
        );
    }
}

pub fn inferred(cx: &Context) {
    for read in
        cx.calls.iter().filter(|it| it.member.on == Ty::Reader && it.member.work == Work::Read)
    {
        let options: Vec<_> =
            cx.history(read.expr).take_while(|it| it.member.on == Ty::Reader).collect();
        let named = options
            .iter()
            .find_map(|it| cx.string_value(it.argument("source").or(it.argument("format"))?));
        let format = if read.name == "load" {
            named.unwrap_or_default().to_lowercase()
        } else {
            read.name.to_string()
        };
        let is_whole = options.last().is_some_and(|it| it.receiver.is_attribute_expr());
        if matches!(&*format, "csv" | "json")
            && is_whole
            && !options
                .iter()
                .any(|it| it.argument("schema").is_some() || has_unpacking(it.arguments))
        {
            cx.report(read.own_range(), format!("with no schema, the columns of this {} follow whatever the files hold; pass one", format.to_uppercase()));
        }
    }
}

pub fn types_import(cx: &Context) {
    if let Some((import, alias, fix)) = Imports::of(cx, Ty::Types).unify(None) {
        cx.propose(import, format!("import the types module once, as `{alias}`"), fix);
    }
}

pub fn float_money(cx: &Context) {
    const MONEY: &[&str] = &[
        "price", "amount", "cost", "revenue", "salary", "fee", "balance", "tax", "payment", "usd",
        "eur", "gbp",
    ];
    for product in cx.exprs_of(Ty::Column) {
        let Expr::BinOp(it) = product else { continue };
        let is_float =
            |it| matches!(number(cx.literal_in(it).unwrap_or(it)), Some(Number::Float(_)));
        let column = [(&it.left, &it.right), (&it.right, &it.left)]
            .into_iter()
            .find(|(_, factor)| is_float(factor))
            .and_then(|(it, _)| cx.column_name(it));
        let is_decimal = |it| {
            cx.spark_call(it).is_some_and(|it| {
                it.name == "cast" && cx.source(it.own_range()).to_lowercase().contains("decimal")
            })
        };
        if let Some(column) = column.filter(|name| {
            it.op == Operator::Mult && words(name).iter().any(|it| MONEY.contains(&it.as_str()))
        }) && !cx.outer_columns(product).any(is_decimal)
        {
            cx.report(product, format!("multiplying `{column}` by a float gives a double, which cannot hold cents exactly; use a `Decimal`, or cast the result to decimal"));
        }
    }
}
