//! Names for stages that change what a row is: aggregations, joins, unions and the user's own steps.

use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_python_ast::helpers::map_callable;

use super::{After, Before, Having, Phrases, Plain, Summary, Telling, Whole, adjective};
use crate::naming::Naming;
use crate::naming::wording::{
    adds, family, plural, shared_words, singular, snake, subject, telling,
};
use crate::plan::{JoinType, SparkCall};
use crate::spark::{Func, Kind, Work, column, frame, func, grouped};
use crate::syntax::{id, last_word, same};

pub fn aggregation<'a>(cx: Naming<'a>, steps: &[SparkCall<'a>]) -> Phrases {
    let labels = |step: &SparkCall<'a>| -> Option<Vec<_>> {
        cx.plan.items_of(*step)?.iter().map(|it| cx.column_label(it)).collect()
    };
    let is_grouping =
        |it: &&SparkCall| it.member.work == Work::Group && it.member.on == Kind::DataFrame;
    let keys = steps.iter().rfind(is_grouping).and_then(labels).unwrap_or_default();
    let keys = keys.iter().map(|it| it.strip_suffix("_id").unwrap_or(it)).collect_vec();
    let by = match keys.len() {
        1 | 2 => Some(keys.join("_and_")),
        // Three keys run together unless each is a word.
        3 => Some(keys.join("_")).filter(|it| it.split('_').count() == 3),
        _ => None,
    };
    let by = by.filter(|it| !it.contains("_by_"));

    let last = &steps[steps.len() - 1];
    let measures = match last.method {
        frame::AGG | grouped::AGG => labels(last).unwrap_or_default(),
        _ => Vec::new(),
    };
    let summary = summary(cx, last);
    let mut telling = Vec::new();
    if let Some(pivot) = steps.iter().find(|it| it.method == grouped::PIVOT) {
        let column = pivot.argument("pivot_col").and_then(|it| cx.column_label(it));
        telling.extend(column.map(|it| After(format!("pivoted_by_{it}"))));
        telling.push(Before("pivoted".into()));
    }
    if let ([key], "counts", Some(_)) = (&keys[..], summary, &by) {
        telling.push(Whole(format!("{key}_counts")));
    }
    let measure = match &measures[..] {
        [one] => Some(one.clone()),
        several => family(several)
            .map(|it| plural(&it))
            .or(shared_words(several).map(|it| format!("{it}_{summary}"))),
    };
    if let Some(by) = &by {
        telling.extend(measure.iter().map(|it| Whole(format!("{it}_by_{by}"))));
        let is_all = summary != "stats" && measures.len() != 1;
        telling.extend(is_all.then(|| Whole(format!("{summary}_by_{by}"))));
        telling.push(After(format!("by_{by}")));
    }
    // A frame with one `region_count` in each row holds `region_counts`.
    telling.extend(measure.and_then(|it| match (it.contains('_'), summary) {
        _ if it.contains("_by_") => Some(Whole(it)),
        (true, _) => Some(Whole(plural(&it))),
        (false, "totals") if it != "count" && it != "total" => {
            Some(Whole(format!("{}_totals", singular(&it))))
        }
        _ => None,
    }));
    let mut plain = Vec::from_iter((summary != "stats").then_some(Summary(summary)));
    plain.extend(by.map(|by| Whole(format!("{summary}_by_{by}"))));
    plain.extend((summary == "counts").then(|| Whole("group_counts".into())));
    plain.push(Before(
        if all_use(cx, last, &[func::COLLECT_LIST, func::COLLECT_SET]) {
            "grouped"
        } else {
            "aggregated"
        }
        .into(),
    ));
    telling
        .into_iter()
        .map(|it| (Telling, it))
        .chain(plain.into_iter().map(|it| (Plain, it)))
        .collect()
}

/// What the rows of an aggregation are.
pub fn summary<'a>(cx: Naming<'a>, step: &SparkCall<'a>) -> &'static str {
    match step.method {
        grouped::COUNT => "counts",
        grouped::SUM => "totals",
        frame::AGG | grouped::AGG
            if all_use(cx, step, &[func::COUNT, func::COUNT_DISTINCT, func::COUNT_IF]) =>
        {
            "counts"
        }
        frame::AGG | grouped::AGG if all_use(cx, step, &[func::SUM, func::SUM_DISTINCT]) => {
            "totals"
        }
        _ => "stats",
    }
}

fn all_use<'a>(cx: Naming<'a>, step: &SparkCall<'a>, functions: &[Func]) -> bool {
    let uses = |item: &'a Expr| {
        cx.tree
            .exprs_in(item)
            .filter_map(|part| cx.sema.func(part))
            .any(|called| functions.contains(&called))
    };
    step.arguments.args.iter().all(uses)
}

/// `steps` are the joins of `stage`.
pub fn joins<'a>(
    cx: Naming<'a>,
    steps: &[SparkCall<'a>],
    stage: &[SparkCall<'a>],
    subject: Option<&String>,
) -> Phrases {
    let keeps_unmatched = |join: &SparkCall<'a>| {
        stage
            .iter()
            .tuple_windows()
            .any(|(a, b)| id(a.expr) == id(join.expr) && picks_unmatched(cx, a, b))
    };
    let sides = steps.iter().map(|step| {
        let link = match cx.plan.join_type(*step) {
            how if how == Some(JoinType::Anti) || keeps_unmatched(step) => "without",
            Some(JoinType::Semi) => "in",
            _ => "with",
        };
        // What was done to the other side is why its rows are taken out: `without_banned_members`.
        let other = step.other()?;
        let whole =
            other.as_name_expr().filter(|_| link == "without").and_then(|it| telling(&it.id));
        Some((
            link,
            whole.filter(|it| it.matches('_').count() == 1).or_else(|| brought_by(cx, other))?,
        ))
    });
    let mut phrases = Phrases::new();
    match &sides.collect_vec()[..] {
        [Some(("with", _))] if is_self_join(cx, steps[0]) => {
            phrases.push((Telling, Summary("pairs")))
        }
        [Some((link, other))] if Some(other) != subject => {
            phrases.push((Telling, After(format!("{link}_{}", own_words(other, subject)))))
        }
        [Some((link, first)), Some((same, second))] if link == same && first != second => {
            let [a, b] = [(first, second), (second, first)]
                .map(|(it, other)| own_words(it, subject.into_iter().chain([other])));
            // The first of two joins is often only the way to the second.
            let last = Having(format!("{link}_{}", own_words(second, subject)));
            phrases.extend([(Telling, After(format!("{link}_{a}_and_{b}"))), (Plain, last)])
        }
        _ => {}
    }
    let are_lookups = steps.iter().all(|it| {
        matches!(cx.plan.join_type(*it), Some(JoinType::Left | JoinType::Semi | JoinType::Anti))
    });
    let word = match steps.len() {
        _ if steps.iter().all(|it| cx.plan.only_filters(*it)) => "filtered",
        2.. if are_lookups => "enriched",
        _ => "joined",
    };
    phrases.push(adjective(Plain, word));
    phrases
}

/// A name without the words at its ends that its `neighbours` have: `staff` of `staff_extract`.
fn own_words<'n>(name: &str, neighbours: impl IntoIterator<Item = &'n String>) -> String {
    let shared = neighbours.into_iter().flat_map(|it| it.split('_')).collect_vec();
    let mut own = name.split('_').skip_while(|it| shared.contains(it)).collect_vec();
    while own.pop_if(|it| shared.contains(it)).is_some() {}
    telling(&own.join("_")).filter(|it| it.len() > 3).unwrap_or(name.to_string())
}

fn is_self_join<'a>(cx: Naming<'a>, join: SparkCall<'a>) -> bool {
    let aliased = |side| Some(cx.plan.call_to(frame::ALIAS, side)?.receiver);
    aliased(join.receiver)
        .zip(join.other().and_then(aliased))
        .is_some_and(|(left, right)| same(left, right))
}

/// Whether two steps are a left join and a filter for the rows that it left null.
pub fn picks_unmatched<'a>(cx: Naming<'a>, join: &SparkCall<'a>, next: &SparkCall<'a>) -> bool {
    let asks_for_null = |test: &'a Expr| cx.plan.predicate(test).method() == Some(column::IS_NULL);
    join.member.work == Work::Join
        && cx.plan.join_type(*join) == Some(JoinType::Left)
        && next.condition().is_some_and(asks_for_null)
}

/// What a join adds: the one value that the other side computes, or else its subject.
fn brought_by<'a>(cx: Naming<'a>, other: &'a Expr) -> Option<String> {
    let computed = cx
        .plan
        .spark_call(other)
        .filter(|it| matches!(it.method, frame::SELECT | frame::AGG | grouped::AGG));
    let value = computed.and_then(|it| match cx.plan.items_of(it)? {
        [only] if cx.plan.method(only) == Some(column::ALIAS) => cx.column_label(only),
        _ => None,
    });
    // A lookup that is named `lsoa_to_msoa` brings the second.
    let target = || subject(other.as_name_expr()?.id.split_once("_to_")?.1);
    value.or_else(target).or_else(|| cx.subject_of(other))
}

/// `subject` is now only one side, so it cannot name the whole.
pub fn unions<'a>(
    cx: Naming<'a>,
    steps: &[SparkCall<'a>],
    subject: Option<&String>,
    aim: Option<&String>,
) -> Phrases {
    let first = steps[0];
    match first.method {
        frame::INTERSECT | frame::INTERSECT_ALL => return vec![adjective(Telling, "common")],
        frame::SUBTRACT | frame::EXCEPT_ALL => return vec![adjective(Telling, "remaining")],
        _ => {}
    }
    let other = first.other().and_then(|it| cx.subject_of(it));
    let both = match (subject, other) {
        (Some(subject), Some(other)) if *subject == other => Some(format!("combined_{other}")),
        (Some(subject), Some(other)) if steps.len() == 1 => {
            let shared = shared_words(&[subject.clone(), other.clone()]);
            let listed = format!("{subject}_and_{}", own_words(&other, [subject]));
            Some(shared.map_or(listed, |it| format!("combined_{it}")))
        }
        _ => None,
    };
    let names =
        both.into_iter().chain(aim.map(|it| format!("combined_{}", it.trim_start_matches("all_"))));
    names.map(|it| (Telling, Whole(it))).chain([(Plain, Whole("combined_df".into()))]).collect()
}

/// A function that is named for what it adds also names its result.
pub fn custom<'a>(_cx: Naming<'a>, steps: &[SparkCall<'a>]) -> Phrases {
    let named = |step: &SparkCall<'a>| {
        let function = map_callable(step.argument("func")?);
        let function = function.as_lambda_expr().map_or(function, |it| map_callable(&it.body));
        let name = snake(last_word(function));
        let (verb, object) = name.split_once('_')?;
        let link = match verb {
            _ if adds(verb) => "with",
            "remove" | "drop" | "exclude" => "without",
            _ => return None,
        };
        Some(After(format!("{link}_{object}")))
    };
    Vec::from_iter(steps.iter().exactly_one().ok().and_then(named).map(|it| (Telling, it)))
}
