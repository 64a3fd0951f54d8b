//! Names for a *stage*, which is a run of a chain's steps that gets a variable.

use itertools::Itertools;
use ruff_python_ast::{CmpOp, Expr};

use super::wording::{is_adjective, noun, plain, snake, telling};
use super::{Naming, label};
use crate::plan::{Column, JoinType, Op, SparkCall};
use crate::python::Value;
use crate::spark::{Kind, Work, column, frame, grouped, reader, session};
use crate::syntax::name_of;

/// Beyond this, a name is a sentence.
const MAX_LENGTH: usize = 32;

impl<'a> Naming<'a> {
    /// The words that the code states for `stage`, which follows `earlier` in a chain on `root`.
    pub fn stated(
        &self,
        root: &'a Expr,
        earlier: &[SparkCall<'a>],
        stage: &[SparkCall<'a>],
    ) -> Option<String> {
        let does_work = |step: &&SparkCall| {
            !matches!(step.member.work, Work::Tune | Work::Select | Work::Drop | Work::Rename)
        };
        let working = stage.iter().filter(does_work).copied().collect_vec();
        let subject = || self.noun_of(root).filter(|_| earlier.iter().all(keeps_rows));
        let is_a = |work| move |step: &SparkCall| step.member.work == work;
        let words = match (working.last()?.member.work, &working[..]) {
            (Work::Aggregate, [.., group, last]) => self.measure_by_keys(*group, *last)?,
            // A second filter stage would have to carry the word of the first.
            (Work::Filter, [_] | [_, _]) if !earlier.iter().any(|it| does_work(&it)) => {
                let tests: Vec<_> =
                    working.iter().map(SparkCall::condition).collect::<Option<_>>()?;
                let words =
                    tests.into_iter().filter_map(|test| quality(&self.plan.predicate(test)));
                format!("{}_{}", words.exactly_one().ok()?, subject()?)
            }
            (Work::Join, _) if !earlier.iter().any(is_a(Work::Join)) => {
                let joins = working.iter().copied().skip_while(is_a(Work::Filter)).collect_vec();
                format!("{}_{}", subject()?, self.brought_by(&joins)?)
            }
            _ => return None,
        };
        let stems = words.split('_').map(|word| word.trim_end_matches('s'));

        (words.len() <= MAX_LENGTH && { stems }.all_unique()).then_some(words)
    }

    /// Words for a person to improve on.
    pub fn suggested(&self, root: &'a Expr, stage: &[SparkCall<'a>]) -> String {
        let subject = name_of(root).and_then(telling).or_else(|| self.noun_of(root));
        let subject = subject.unwrap_or("rows".into());
        let described = stage.iter().rev().filter_map(|step| {
            Some(match step.member.work {
                Work::Aggregate => (0, format!("{subject}_summary")),
                Work::Union => (1, format!("combined_{subject}")),
                Work::Join => match step.other().and_then(|it| self.noun_of(it)) {
                    Some(other) => (2, format!("{subject}_with_{other}")),
                    None => (2, format!("joined_{subject}")),
                },
                Work::Derive => {
                    (3, format!("{subject}_with_{}", self.column_label(step.written()?.0)?))
                }
                Work::Filter => (4, format!("filtered_{subject}")),
                Work::Dedup => (5, format!("unique_{subject}")),
                _ => return None,
            })
        });
        let best =
            described.filter(|(_, words)| words.len() <= MAX_LENGTH).min_by_key(|(rank, _)| *rank);
        best.map_or_else(
            || self.noun_of(root).unwrap_or("prepared_rows".into()),
            |(_, words)| words,
        )
    }

    /// What a frame holds, if its variable or its table says so in a plain word or two.
    fn noun_of(&self, frame: &'a Expr) -> Option<String> {
        let Some(call) = self.plan.spark_call(frame) else {
            let inner = self.sema.function_call(frame).and_then(|(_, it)| it.args.first());
            return inner.map_or_else(|| noun(name_of(frame)?), |it| self.noun_of(it));
        };
        match call.member.work {
            Work::Read => noun(self.sema.string_value(call.source()?)?.rsplit('.').next()?)
                .filter(|_| matches!(call.method, session::TABLE | reader::TABLE)),
            Work::Tune | Work::Select | Work::Rename | Work::Drop | Work::Dedup => {
                self.noun_of(call.receiver)
            }
            _ => None,
        }
    }

    /// `with_refunds`, `without_refunds` or `with_trees_and_plots`.
    fn brought_by(&self, joins: &[SparkCall<'a>]) -> Option<String> {
        let link = |join: &SparkCall<'a>| match self.plan.join_type(*join)? {
            JoinType::Anti => Some("without"),
            JoinType::Inner | JoinType::Left | JoinType::Semi => Some("with"),
            _ => None,
        };
        let are_few = joins.len() <= 2 && joins.iter().all(|it| it.method == frame::JOIN);
        let link = joins.iter().filter(|_| are_few).map(link).all_equal_value().ok()??;
        let others: Vec<_> =
            joins.iter().map(|it| self.noun_of(it.other()?)).collect::<Option<_>>()?;
        Some(format!("{link}_{}", others.join("_and_")))
    }

    /// `revenue_by_day`.
    fn measure_by_keys(&self, group: SparkCall<'a>, last: SparkCall<'a>) -> Option<String> {
        let [measure] = self.plan.items_of(last).filter(|_| last.method == grouped::AGG)? else {
            return None;
        };
        let keys = self
            .plan
            .items_of(group)
            .filter(|it| group.method == frame::GROUP_BY && (1..=2).contains(&it.len()))?;
        let word = |item: &'a Expr| plain(&snake(self.plan.item(item).name()?.literal()?));
        let key =
            |item| Some(word(item)?.trim_end_matches("_id").to_string()).filter(|it| it != "id");
        let keys: Vec<_> = keys.iter().map(key).collect::<Option<_>>()?;
        let measure = word(measure).filter(|it| {
            self.plan.method(measure) == Some(column::ALIAS)
                && !it.contains("_by_")
                && !it.contains("_per_")
        })?;
        Some(format!("{measure}_by_{}", keys.join("_and_")))
    }
}

/// Whether a row is the same kind of thing after the step.
pub fn keeps_rows(step: &SparkCall) -> bool {
    !matches!(step.member.work, Work::Aggregate | Work::Group | Work::Union)
        && step.member.on != Kind::Grouped
}

/// The word that one test gives the rows which pass: `paid`, from `status == "PAID"` or `is_paid`.
pub fn quality(test: &Column) -> Option<String> {
    let flag = |column: &Column| {
        let name = label(column)?;
        let word = name.strip_prefix("is_").map_or(is_adjective(&name).then_some(&*name), Some)?;
        plain(word).filter(|it| !it.contains('_'))
    };
    let (Op::Compare(CmpOp::Eq), [left, right]) = (&test.op, &test.args[..]) else {
        return test.reference().and_then(|_| flag(test));
    };
    match right.literal()? {
        Value::Bool(true) | Value::Int(1) => flag(left),
        value => {
            let word =
                plain(&snake(value.as_str()?)).filter(|it| it.len() > 3 && !it.contains('_'))?;
            // `source == "legacy"` says where the rows come from, and not what they are.
            let sorts = ["status", "state", "type", "kind", "category", "class", "stage"];
            let is_sort = sorts.iter().any(|it| label(left).is_some_and(|own| own.ends_with(it)));
            (is_adjective(&word) || is_sort).then_some(word)
        }
    }
}
