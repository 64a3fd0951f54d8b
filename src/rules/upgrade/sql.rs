//! `ansi-sql`: the same repairs inside SQL strings and cells.

use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_text_size::Ranged;

use super::repair::{NAME_RISK, is_name_hidden};
use crate::edit::{Edit, require};
use crate::rules::{Context, Findings};
use crate::spark::sql_repairs::{self, Clause};
use crate::spark::{frame, session};
use crate::syntax::id;

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let cells = cx.tree.body.iter().filter(|it| cx.tree.program.cell_at(it.start()).is_sql);
    let cells = cells.filter_map(|it| Some((&*it.as_expr_stmt()?.value, Clause::None)));
    let strings = cx.plan.sql_texts().into_iter().map(|(text, taker)| {
        let clause = match cx.plan.method(taker) {
            Some(session::SQL) => Clause::None,
            Some(frame::FILTER) => Clause::Test,
            None if is_name_hidden(cx, taker, 0) => Clause::Value,
            _ => Clause::Select,
        };
        (text, clause)
    });
    // A string that is used twice is repaired for the use that shows most.
    for (text, clause) in
        strings.chain(cells).sorted_by_key(|(_, clause)| *clause).unique_by(|(it, _)| id(*it))
    {
        repair(cx, out, text, clause);
    }
}

fn repair<'a>(cx: Context<'a>, out: &mut Findings<'a>, string: &'a Expr, clause: Clause) {
    let Some(sql) = cx.tree.embedded(string) else { return };
    for repair in sql_repairs::of(&sql, clause, cx.around.settings.target.version) {
        let edits = repair
            .edits
            .iter()
            .map(|(bytes, text)| Edit::replace(sql.range_of(bytes), text))
            .collect_vec();
        out.propose(sql.range_of(&repair.range), repair.message, move |fix| {
            fix.translates();
            require(!edits.is_empty(), "it has no form that gives the old result")?;
            fix.extend(edits.clone());
            repair.risks.iter().for_each(|risk| fix.risk(*risk));
            fix.risk_unless(!repair.shows_name, NAME_RISK);
            Ok(())
        });
    }
}
