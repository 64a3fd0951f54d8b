//! A stage is named after what it does to the chain's subject.

use itertools::Itertools;
use ruff_python_ast::{CmpOp, Expr, Operator, UnaryOp};
use ruff_text_size::Ranged;

use super::wording::{column_words, object_of, snake, subject, telling, words};
use crate::semantic::{Model, SparkCall};
use crate::spark::{Class, Ty, Work};
use crate::syntax::{id, string, unwind};

/// A name with a slot for the subject.
enum Phrase {
    /// `overdue` gives `overdue_loans`, or `overdue_df`.
    Before(String),
    /// `with_fine` gives `loans_with_fine`, or `with_fine`.
    After(String),
    Whole(String),
}

use Phrase::{After, Before, Whole};

/// Longer names are a last resort.
const COMFORTABLE_LENGTH: usize = 36;

/// The kind of a step that gives a stage its purpose.
pub fn purpose(step: &SparkCall) -> Option<Work> {
    match step.member.work {
        Work::Group => Some(Work::Aggregate),
        work @ (Work::Filter
        | Work::Join
        | Work::Union
        | Work::Derive
        | Work::Aggregate
        | Work::Custom) => Some(work),
        _ => None,
    }
}

/// What the stages of one chain are about.
pub struct Subjects {
    pub main: Option<String>,
    /// `council_tax_accounts` are still `accounts`.
    short: Option<String>,
    /// On a clash, what the chain is for tells it from its neighbours.
    other: Option<String>,
}

impl Subjects {
    pub fn of<'a>(cx: &Model<'a>, root: &'a Expr) -> Self {
        let target = cx.target_name(id(root));
        let function = cx.enclosing_function(id(root)).and_then(|it| object_of(&it.name));
        let main = cx.subject_of(root).or_else(|| target.and_then(subject)).or(function.clone());
        let short =
            main.as_ref().and_then(|it| telling(it.rsplit_once('_')?.1)).filter(|it| it.len() > 3);
        let other = target.and_then(telling).or(function).filter(|it| Some(it) != main.as_ref());
        Self { main, short, other }
    }

    /// Names for the result of `stage`, best first.
    pub fn names<'a>(&self, cx: &Model<'a>, stage: &[SparkCall<'a>]) -> Vec<String> {
        let (specific, general) = phrases(cx, stage);
        let (main, short) = (self.main.as_ref(), self.short.as_ref().or(self.main.as_ref()));
        let spell = |phrases: &[Phrase], subject: Option<&String>| {
            phrases.iter().filter_map(|it| spelled(it, subject)).collect_vec()
        };
        let by_purpose = self
            .other
            .iter()
            .flat_map(|it| [spell(&specific, Some(it)), spell(&general, Some(it))].concat());
        let preferred = [
            spell(&specific, main),
            spell(&specific, short),
            spell(&general[..1], main),
            spell(&general[..1], short),
            by_purpose.collect(),
        ];
        let rest = [
            spell(&specific, main),
            spell(&specific, None),
            spell(&general, main),
            spell(&general, None),
        ];
        let comfortable =
            preferred.into_iter().flatten().filter(|it| it.len() <= COMFORTABLE_LENGTH);
        comfortable.chain(rest.into_iter().flatten()).collect()
    }
}

fn spelled(phrase: &Phrase, subject: Option<&String>) -> Option<String> {
    let name = match (phrase, subject) {
        (Whole(name), _) => name.clone(),
        (Before(word), None) => format!("{word}_df"),
        (After(rest), None) if rest.starts_with("with") => rest.clone(),
        (After(rest), None) => format!("df_{rest}"),
        (Before(word), Some(subject)) => format!("{word}_{subject}"),
        (After(rest), Some(subject)) => {
            // `study_with_type`, not `study_with_study_type`.
            let (link, object) = rest.split_once('_').unwrap_or((rest, ""));
            let object = object
                .strip_prefix(&format!("{subject}_"))
                .filter(|it| it.len() > 2)
                .unwrap_or(object);
            [subject, link, object].iter().filter(|it| !it.is_empty()).join("_")
        }
    };
    let stutters = !name.split('_').filter(|word| word.len() > 2).all_unique();
    (!stutters).then_some(name)
}

/// Phrases that name the stage's columns or frames, then those that name only its kind of work.
fn phrases<'a>(cx: &Model<'a>, stage: &[SparkCall<'a>]) -> (Vec<Phrase>, Vec<Phrase>) {
    const BY_WEIGHT: [Work; 12] = [
        Work::Aggregate,
        Work::Join,
        Work::Union,
        Work::Custom,
        Work::Derive,
        Work::Filter,
        Work::Dedup,
        Work::Select,
        Work::Fill,
        Work::Rename,
        Work::Drop,
        Work::Sort,
    ];
    let kind = |step: &SparkCall| purpose(step).unwrap_or(step.member.work);
    let (mut specific, mut general) = (Vec::new(), Vec::new());
    for work in BY_WEIGHT {
        let steps = stage.iter().copied().filter(|step| kind(step) == work).collect_vec();
        let Some(&first) = steps.first() else { continue };
        let (named, adjective) = match work {
            Work::Aggregate => (aggregation(cx, &steps), "aggregated"),
            Work::Join => (steps.iter().filter_map(|step| join(cx, *step)).collect(), "joined"),
            Work::Union if first.member.name.starts_with("union") => (Vec::new(), "combined"),
            Work::Union if first.member.name.starts_with("intersect") => (Vec::new(), "common"),
            Work::Union => (Vec::new(), "remaining"),
            Work::Custom => {
                (steps.iter().rev().filter_map(|step| custom(cx, *step)).collect(), "transformed")
            }
            Work::Derive => (derivation(cx, &steps), "enriched"),
            Work::Filter => (filters(cx, &steps), "filtered"),
            Work::Dedup => (Vec::new(), "unique"),
            Work::Select => (selection(cx, first), "selected"),
            Work::Fill => {
                (Vec::new(), if first.member.name == "replace" { "recoded" } else { "filled" })
            }
            Work::Rename => (renamed(cx, &steps), "renamed"),
            Work::Drop => (dropped(cx, first), "narrowed"),
            _ => (Vec::new(), "sorted"),
        };
        // Only the weightiest work names a stage, unless it offers nothing.
        if specific.is_empty() && (general.is_empty() || purpose(&first).is_some()) {
            specific = named;
        }
        general.push(Before(adjective.to_string()));
    }
    if general.is_empty() {
        let is_limited = stage.iter().any(|step| step.member.work == Work::Limit);
        general.push(Before(if is_limited { "limited" } else { "prepared" }.to_string()));
    }
    (specific, general)
}

fn name_words<'a>(cx: &Model<'a>, item: &'a Expr) -> Option<String> {
    column_words(&cx.output_name(item)?)
}

fn aggregation<'a>(cx: &Model<'a>, steps: &[SparkCall<'a>]) -> Vec<Phrase> {
    let items =
        |step: Option<&SparkCall<'a>>| step.and_then(|it| cx.items_of(*it)).unwrap_or_default();
    let grouping = steps
        .iter()
        .rfind(|step| step.member.work == Work::Group && step.member.on == Ty::DataFrame);
    let keys = items(grouping)
        .iter()
        .map(|key| name_words(cx, key))
        .collect::<Option<Vec<_>>>()
        .unwrap_or_default();
    let last = &steps[steps.len() - 1];
    let measure = match items(Some(last)) {
        _ if last.name == "count" => Some("counts".to_string()),
        [only] if last.name == "agg" => name_words(cx, only),
        _ => None,
    };
    let bare = |key: &String| key.strip_suffix("_id").unwrap_or(key).to_string();
    let by = Some(keys.iter().map(bare).join("_and_")).filter(|_| matches!(keys.len(), 1 | 2));
    let mut phrases = Vec::new();
    phrases.extend(steps.iter().any(|step| step.name == "pivot").then(|| Before("pivoted".into())));
    phrases.extend(
        measure.as_ref().zip(by.as_ref()).map(|(measure, by)| Whole(format!("{measure}_by_{by}"))),
    );
    phrases.extend(by.map(|by| After(format!("by_{by}"))));
    phrases.extend(measure.map(|it| After(if it == "counts" { it } else { format!("with_{it}") })));
    phrases
}

fn join<'a>(cx: &Model<'a>, step: SparkCall<'a>) -> Option<Phrase> {
    let other = cx.subject_of(step.argument("other")?)?;
    let how = cx.join_type(step).unwrap_or_default();
    let link = match how {
        _ if how.contains("anti") => "without",
        _ if how.contains("semi") => "in",
        _ => "with",
    };
    Some(After(format!("{link}_{other}")))
}

fn custom<'a>(cx: &Model<'a>, step: SparkCall<'a>) -> Option<Phrase> {
    let function = ruff_python_ast::helpers::map_callable(step.argument("func")?);
    let function = function
        .as_lambda_expr()
        .map_or(function, |it| ruff_python_ast::helpers::map_callable(&it.body));
    let name = snake(cx.source(function).rsplit('.').next()?);
    Some(After(match name.strip_prefix("with_").or(name.strip_prefix("add_")) {
        Some(added) => format!("with_{added}"),
        None => format!("after_{name}"),
    }))
}

fn derivation<'a>(cx: &Model<'a>, steps: &[SparkCall<'a>]) -> Vec<Phrase> {
    let written = steps.iter().flat_map(|step| match step.arguments.args.first() {
        Some(Expr::Dict(dict)) => {
            dict.iter().filter_map(|it| Some((it.key.as_ref()?, &it.value))).collect()
        }
        _ => Vec::from_iter(step.argument("colName").zip(step.argument("col"))),
    });
    let named = |(key, value)| {
        let name = cx
            .string_value(key)
            .or_else(|| telling(cx.source(key)).filter(|_| key.is_name_expr()))?;
        Some((column_words(&name)?, value))
    };
    let written: Vec<(String, &Expr)> =
        written.filter_map(|it: (&'a Expr, &'a Expr)| named(it)).collect();
    let is_in_place =
        |(name, value): &(String, &'a Expr)| cx.main_column(value).as_ref() == Some(name);
    let is_cast = |value: &'a Expr| {
        cx.spark_call(value).is_some_and(|it| it.is(Ty::Column, "cast"))
            || cx.function_call(value).is_some_and(|(it, _)| it.name.starts_with("to_"))
    };
    let explodes = |value: &'a Expr| {
        cx.function_call(value)
            .is_some_and(|(it, _)| it.class == Class::Generator && it.name.contains("explode"))
    };

    let mut phrases = Vec::new();
    if !written.is_empty() && written.iter().all(|it| is_in_place(it) && is_cast(it.1)) {
        phrases.push(Before("typed".into()));
    }
    let names = written.iter().map(|(name, _)| name).unique().collect_vec();
    if names.len() > 2 {
        let shared = words(names[0])
            .into_iter()
            .filter(|word| word.len() > 2 && names.iter().all(|it| words(it).contains(word)));
        phrases.extend(
            Some(shared.collect_vec().join("_"))
                .filter(|it| !it.is_empty())
                .map(|it| After(format!("with_{it}_columns"))),
        );
    }
    if written.len() > 1
        && written.iter().all(|(_, value)| unwind(value).any(|it| cx.literal_in(it).is_some()))
    {
        phrases.push(After("with_constants".into()));
    }
    // A column that later steps read is what the stage is for.
    let last = steps[steps.len() - 1].expr;
    let later = cx
        .exprs_in(cx.chain_end(last))
        .filter(|it| it.start() > last.end())
        .filter_map(string)
        .filter_map(column_words)
        .collect_vec();
    let written = written
        .into_iter()
        .sorted_by_key(|(name, _)| steps.len() > 2 && !later.contains(name))
        .collect_vec();
    let (changed, added): (Vec<_>, Vec<_>) =
        written.iter().partition(|it| is_in_place(it) && !explodes(it.1));
    phrases.extend(added.iter().map(|(name, value)| {
        After(format!("{}_{name}", if explodes(value) { "per" } else { "with" }))
    }));
    phrases.extend(changed.iter().map(|(name, _)| After(format!("with_updated_{name}"))));
    phrases
}

fn filters<'a>(cx: &Model<'a>, steps: &[SparkCall<'a>]) -> Vec<Phrase> {
    fn clauses<'a>(condition: &'a Expr, found: &mut Vec<&'a Expr>) {
        match condition {
            Expr::BinOp(it) if it.op == Operator::BitAnd => {
                [&it.left, &it.right].iter().for_each(|it| clauses(it, found))
            }
            _ => found.push(condition),
        }
    }
    let mut conditions = Vec::new();
    steps
        .iter()
        .filter_map(|step| step.argument("condition"))
        .for_each(|it| clauses(it, &mut conditions));
    let mut phrases = conditions.iter().filter_map(|it| quality(cx, it)).collect_vec();
    if let Ok(column) = conditions.iter().map(|it| cx.main_column(it)).all_equal_value() {
        phrases.extend(column.map(|it| After(format!("filtered_by_{it}"))));
    }
    phrases
}

/// What the rows that pass a condition are.
fn quality<'a>(cx: &Model<'a>, condition: &'a Expr) -> Option<Phrase> {
    let column = |expr: &'a Expr| column_words(&cx.column_name(expr)?);
    let flag = |expr: &'a Expr| match column(expr)?.split_once('_')? {
        ("is", quality) => Some(Before(quality.to_string())),
        ("has", thing) => Some(After(format!("with_{thing}"))),
        _ => None,
    };
    let presence = |expr: &'a Expr, is_negated: bool| {
        let call =
            cx.spark_call(expr).filter(|it| matches!(it.member.name, "isNull" | "isNotNull"))?;
        let link = if (call.member.name == "isNull") == is_negated { "with" } else { "without" };
        Some(After(format!("{link}_{}", column(call.receiver)?)))
    };
    match condition {
        Expr::Compare(it) if *it.ops == [CmpOp::Eq] => match &it.comparators[0] {
            Expr::BooleanLiteral(value) if value.value => flag(&it.left),
            value => {
                let value = snake(&cx.string_value(value)?);
                let is_word =
                    value.len() > 3 && value.chars().all(|c| c.is_alphabetic() || c == '_');
                (is_word && !matches!(&*value, "true" | "false" | "none" | "null"))
                    .then_some(Before(value))
            }
        },
        Expr::UnaryOp(it) if it.op == UnaryOp::Invert => presence(&it.operand, true),
        Expr::Name(name) => {
            name.id.strip_prefix("is_").filter(|it| !it.contains('_')).map(|it| Before(it.into()))
        }
        _ => presence(condition, false).or_else(|| flag(condition)),
    }
}

fn selection<'a>(cx: &Model<'a>, step: SparkCall<'a>) -> Vec<Phrase> {
    let is_star = |item: &Expr| string(item) == Some("*");
    let mut phrases = match &step.arguments.args[..] {
        [star, added @ ..] if is_star(star) => added
            .iter()
            .filter_map(|it| name_words(cx, it))
            .map(|it| After(format!("with_{it}")))
            .collect(),
        _ => Vec::new(),
    };
    phrases.push(After("columns".into()));
    phrases
}

fn renamed<'a>(cx: &Model<'a>, steps: &[SparkCall<'a>]) -> Vec<Phrase> {
    let new_names = steps.iter().filter_map(|step| name_words(cx, step.argument("new")?));
    std::iter::once(Before("renamed".into()))
        .chain(new_names.map(|it| After(format!("with_{it}"))))
        .collect()
}

fn dropped<'a>(cx: &Model<'a>, step: SparkCall<'a>) -> Vec<Phrase> {
    let names = step.arguments.args.iter().filter_map(|it| name_words(cx, it));
    names.map(|it| After(format!("without_{it}"))).collect()
}
