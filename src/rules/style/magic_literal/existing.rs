//! The constants that the module has already.

use itertools::Itertools;
use ruff_python_ast::Expr;
use rustc_hash::FxHashMap;

use super::uses::Use;
use crate::naming::wording::words;
use crate::python::{MODULE, Origin, Value};
use crate::rules::Context;
use crate::spark::{Kind, column};
use crate::syntax::last_word;

pub struct Constants<'a> {
    /// Those that the module compares with a column, by that column's words.
    compared: FxHashMap<String, Vec<&'a Expr>>,
    /// Those that it defines or imports, each as a place where it is named, with its value.
    declared: Vec<(&'a str, Value)>,
}

impl<'a> Constants<'a> {
    pub fn of(cx: Context<'a>) -> Self {
        let is_constant =
            |name: &str| name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
        let compared = cx.sema.exprs_of(Kind::Column).filter_map(|test| {
            let (column, operand) = match (test, cx.plan.call_to(column::ISIN, test)) {
                (Expr::Compare(it), _) => (&*it.left, it.comparators.first()?),
                (_, call) => (call?.receiver, call?.arguments.args.iter().exactly_one().ok()?),
            };
            let operand = super::uses::unwrapped(cx, operand);
            is_constant(last_word(operand))
                .then(|| Some((cx.naming.measure_of(column)?, operand)))?
        });
        let symbols = cx.sema.scopes.symbols_in(MODULE).filter(|it| is_constant(it.name));
        let declared = symbols.filter_map(|symbol| {
            let value = match &cx.sema.scopes.bindings_of(symbol).exactly_one().ok()?.origin {
                Origin::Value(value) => cx.sema.value(value),
                Origin::Import(path) => cx.sema.neighbours.export(path)?.value.clone()?,
                _ => return None,
            };
            Some((symbol.name, value))
        });
        Self {
            compared: compared.into_group_map().into_iter().collect(),
            declared: declared.collect(),
        }
    }

    /// How to spell the one with this literal's value that is about its column.
    pub fn matching(&self, cx: Context<'a>, literal: &Use<'a>) -> Option<String> {
        let (column, value) = (literal.subject.as_ref()?, &literal.known);
        let is_same = |own: &Value| {
            own == value || own.sequence().is_some() && own.sequence() == value.sequence()
        };
        let mut compared = self.compared.get(column).into_iter().flatten();
        let is_about_it = |name: &str| {
            words(name).iter().any(|word| word.len() > 2 && column.split('_').contains(&&**word))
        };
        let declared = self.declared.iter().filter(|(name, own)| is_same(own) && is_about_it(name));
        match compared.find(|it| is_same(&cx.sema.value(it))) {
            Some(constant) => Some(cx.tree.quote(*constant).to_string()),
            None => declared.exactly_one().ok().map(|(name, _)| name.to_string()),
        }
    }

    pub fn are_compared_with(&self, column: &Option<String>) -> bool {
        column.as_ref().is_some_and(|it| self.compared.contains_key(it))
    }
}
