//! A clause is named after its column and its test.

use itertools::Itertools;
use ruff_python_ast::{CmpOp, Expr, Operator};

use super::operands;
use crate::naming::stages::quality;
use crate::naming::wording::{column_words, measure};
use crate::rules::Context;
use crate::spark::{column, func};

/// The column of a test for an empty value, and whether the test holds where the value is there.
fn emptiness<'a>(cx: Context<'a>, test: &'a Expr) -> Option<(String, bool)> {
    let column = |of| cx.naming.main_column(of);
    match (&operands(test)[..], test) {
        ([inner], _) => emptiness(cx, inner).map(|(column, is_there)| (column, !is_there)),
        ([a, b], Expr::BinOp(both)) => {
            let own = emptiness(cx, a).filter(|it| emptiness(cx, b).as_ref() == Some(it))?;
            (own.1 == (both.op == Operator::BitAnd)).then_some(own)
        }
        (_, Expr::Compare(it))
            if cx.sema.string_value(&it.comparators[0]).is_some_and(|it| it.is_empty()) =>
        {
            Some((column(&it.left)?, it.ops[0] != CmpOp::Eq))
        }
        _ if matches!(cx.sema.func(test), Some(func::ISNAN | func::ISNULL)) => {
            Some((column(test)?, false))
        }
        _ => {
            let call = cx
                .plan
                .spark_call(test)
                .filter(|it| matches!(it.method, column::IS_NULL | column::IS_NOT_NULL))?;
            Some((cx.naming.column_label(call.receiver)?, call.method == column::IS_NOT_NULL))
        }
    }
}

/// Whether the operands of `clause` make one thought: that a column is empty, or that it is not.
pub fn is_one<'a>(cx: Context<'a>, clause: &'a Expr) -> bool {
    emptiness(cx, clause).is_some()
}

/// Whether two neighbours, joined by `op`, would make one such thought.
pub fn belong_together<'a>(cx: Context<'a>, a: &'a Expr, b: &'a Expr, op: Operator) -> bool {
    emptiness(cx, a)
        .is_some_and(|own| own.1 == (op == Operator::BitAnd) && emptiness(cx, b) == Some(own))
}

/// `is_open`, `has_owner` or `lacks_bearing`, if the clause states as much.
pub fn stated<'a>(cx: Context<'a>, clause: &'a Expr) -> Option<String> {
    match emptiness(cx, clause) {
        Some((column, is_there)) => {
            Some(format!("{}_{}", if is_there { "has" } else { "lacks" }, measure(&column)?))
        }
        None => Some(format!("is_{}", quality(&cx.plan.predicate(clause))?)),
    }
}

/// Words for a person to improve on.
pub fn suggested<'a>(cx: Context<'a>, clause: &'a Expr) -> String {
    let columns = cx.plan.reads(clause).columns.into_iter();
    let column = columns
        .filter_map(|read| column_words(read.name.literal()?))
        .find_or_first(|it| it.len() < 24);
    let column = column.filter(|it| it.len() < 30 && it.starts_with(char::is_alphabetic));
    stated(cx, clause).unwrap_or_else(|| format!("{}_matches", column.as_deref().unwrap_or("row")))
}
