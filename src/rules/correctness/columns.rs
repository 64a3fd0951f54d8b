//! `ambiguous-join-column` and `drop-unknown-column`: names that cannot mean what they seem to.

use ruff_text_size::Ranged;

use crate::plan::{Column, Op, Schema, SparkCall};
use crate::rules::{Context, Findings};
use crate::spark::{ColumnName, frame};

/// How many steps after a join are looked at.
const NEARBY: usize = 20;

pub fn ambiguous<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let next = |frame| {
        cx.plan.next_call(frame).or_else(|| cx.plan.next_call(cx.sema.uses_of(frame)?.first()?))
    };
    for join in cx.plan.calls_to(frame::JOIN) {
        let goes_on =
            |step: &SparkCall<'a>| next(step.expr).filter(|_| step.member.work.keeps_columns());
        let steps = std::iter::successors(next(join.expr), goes_on).take(NEARBY);
        for step in steps.filter(|step| step.method.resolves_names()) {
            let lowered = cx.plan.step(step);
            let mentions = lowered.columns().into_iter().flat_map(Column::parts);
            for mention in mentions
                .filter(|part| step.arguments.range().contains_range(cx.plan.origin(part).range()))
            {
                if let Op::Name(name) = &mention.op
                    && let Some(shown) = name.literal()
                    && cx.plan.schema(step.receiver).is_ambiguous(name)
                {
                    let message = format!(
                        "`{shown}` is on both sides of the join on {}, so Spark rejects it as ambiguous; join on the name, or qualify it",
                        cx.place_of(join.name)
                    );
                    out.report(cx.plan.origin(mention), message);
                }
            }
        }
    }
}

pub fn unknown<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for call in &cx.plan.calls {
        let named = match call.method {
            frame::DROP => call.arguments.args.iter().collect(),
            frame::WITH_COLUMN_RENAMED => Vec::from_iter(call.renamed().map(|(old, _)| old)),
            _ => continue,
        };
        for (argument, name) in
            named.into_iter().filter_map(|given| Some((given, cx.plan.name_in(given)?)))
        {
            let schema = cx.plan.schema(call.receiver);
            if schema.lacks(&name) {
                let hint = nearest(&schema, &name)
                    .map(|near| format!("; did you mean `{near}`?"))
                    .unwrap_or_default();
                let message = format!(
                    "the frame has no column `{name}`, so `{}` silently does nothing{hint}",
                    call.name
                );
                out.report(argument, message);
            }
        }
    }
}

fn nearest<'s>(schema: &'s Schema, name: &ColumnName) -> Option<&'s str> {
    let likeness = |other: &&str| strsim::jaro_winkler(name.as_str(), other);
    let names = schema.attributes().filter_map(|attribute| attribute.name.literal());
    names.filter(|other| likeness(other) > 0.9).max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}
