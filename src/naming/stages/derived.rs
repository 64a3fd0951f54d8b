//! A stage that computes columns is named after those that it is for, and not after its scaffolding.

use std::ops::Range;

use itertools::Itertools;

use super::{After, Before, Fit, Having, Phrases, Plain, Telling, Whole, adjective};
use crate::naming::name_label;
use crate::naming::wording::{family, plural};
use crate::plan::{Change, Lineage, Written};
use crate::spark::Work;

pub fn phrases(lineage: &Lineage, stage: Range<usize>) -> Phrases {
    let written = lineage.written_by(&stage);
    // An `explode` with no alias has no column to name, but outweighs those that are in view.
    if lineage.explodes_unseen(&stage) {
        return vec![adjective(Plain, "exploded")];
    }
    let kept =
        lineage.kept(&stage).into_iter().filter(|it| !it.name.known_parts(" ").starts_with('_'));
    let (changed, added): (Vec<_>, Vec<_>) = kept.partition(|it| it.is_in_place());
    let feeds = |column: &Written| {
        written.iter().any(|it| it.step > column.step && it.name != column.name && it.uses(column))
    };
    let later = lineage.after(&stage);
    let mut results = added.iter().copied().filter(|it| !feeds(it)).collect_vec();
    // A key that is made for a grouping serves what is measured.
    let is_key = |it: &&Written| lineage.is_read(it, later.clone(), &[Work::Group]);
    if !results.iter().all(|it| is_key(it) || it.change == Change::Constant) {
        results.retain(|it| !is_key(it));
    }
    let renames = lineage.renames(&stage);

    let computed = results.iter().copied().filter(|it| it.change != Change::Constant).collect_vec();
    if changed.len() + renames > computed.len() + results.len() && computed.len() <= 2 {
        return updates(&changed, renames);
    }
    // A `select` that aggregates leaves none of the rows that a subject would name.
    if results.iter().any(|it| it.change == Change::Total) {
        return Phrases::new();
    }
    // One that lists many columns is not about the one or two that it computes.
    if results.iter().all(|it| it.change != Change::Explode && it.siblings > 3) {
        return Phrases::new();
    }
    let fit = if results.len() < changed.len() { Plain } else { Telling };
    // `exploded` would claim the later `explode` too.
    if lineage.explodes(stage.clone())
        && lineage.explodes(later.clone())
        && changed.is_empty()
        && added.len() == 1
        && !added[0].is_alone
    {
        return Phrases::new();
    }
    // What multiplies the rows outweighs the columns that are then taken from it.
    if lineage.explodes(stage.clone()) && results.len() > 2 {
        return vec![adjective(Plain, "exploded")];
    }
    let only_ranks = added.iter().all(|it| it.change == Change::Rank);
    let mut phrases = Vec::from_iter(only_ranks.then(|| adjective(fit, "ranked")));
    phrases.extend(additions(&results, fit));
    let all = labels(&added).unwrap_or_default();
    phrases.extend(family(&all).map(|it| (fit, After(format!("with_{it}")))));
    // Of several results, those that later steps work with are the point; constants never are.
    let uses = [Work::Filter, Work::Derive, Work::Join, Work::Group, Work::Aggregate];
    let used = computed.iter().copied().filter(|it| lineage.is_read(it, later.clone(), &uses));
    for main in [used.collect_vec(), computed] {
        if results.len() <= 2 * main.len() {
            phrases.extend(additions(&main, Plain));
        }
    }
    phrases
}

fn labels(columns: &[&Written]) -> Option<Vec<String>> {
    columns.iter().map(|it| name_label(&it.name)).collect()
}

fn additions(columns: &[&Written], fit: Fit) -> Phrases {
    let with = |fit, what: &str| (fit, After(format!("with_{what}")));
    let all = |change| !columns.is_empty() && columns.iter().all(|it| it.change == change);
    let mut phrases = match labels(columns).as_deref() {
        Some([one]) if all(Change::Explode) => {
            let is_new = !columns[0].uses(columns[0]);
            let own =
                if is_new { Having(format!("with_{one}")) } else { Before("exploded".into()) };
            let mut names = [own, Whole(format!("exploded_{}", plural(one)))];
            // With the other columns left behind, the rows are the items.
            if columns[0].is_alone {
                names.reverse();
            }
            names.map(|it| (fit, it)).into()
        }
        Some([one]) => match one.strip_prefix("is_") {
            Some(quality) => vec![with(fit, &format!("{quality}_flag"))],
            None if one.len() > 5
                && one.ends_with("ed")
                && !one.contains('_')
                && !all(Change::Flag) =>
            {
                vec![adjective(Plain, one)]
            }
            // `with_high_fee` would read as a filter.
            None if all(Change::Flag) && !one.contains("flag") => {
                vec![with(fit, &format!("{one}_flag"))]
            }
            None => vec![with(fit, one)],
        },
        Some(several) => {
            let listed = several.split_last().filter(|_| several.len() <= 3);
            let listed = listed.map(|(last, rest)| format!("{}_and_{last}", rest.join("_")));
            // Three names run together unless each is a word.
            let most = if several.len() == 2 { 5 } else { 4 };
            let listed = listed.filter(|it| it.split('_').count() <= most && it.len() <= 28);
            // An `explode` among them changes what a row is, which a list would hide.
            let listed = listed.filter(|_| columns.iter().all(|it| it.change != Change::Explode));
            family(several).into_iter().chain(listed).map(|it| with(fit, &it)).collect()
        }
        None => Phrases::new(),
    };
    phrases.extend(all(Change::Explode).then(|| adjective(Plain, "exploded")));
    phrases
}

fn updates(columns: &[&Written], renames: usize) -> Phrases {
    let what =
        labels(columns).and_then(|it| if it.len() == 1 { Some(it.concat()) } else { family(&it) });
    let with = |fit, how: &str| {
        what.iter().map(|it| (fit, After(format!("with_{how}_{it}")))).collect_vec()
    };
    match columns {
        _ if renames > 1 => vec![adjective(Telling, "standardized")],
        [] => Phrases::new(),
        _ if columns.iter().all(|it| it.change == Change::Cast) => {
            with(Telling, "typed").into_iter().chain([adjective(Telling, "typed")]).collect()
        }
        _ if columns.iter().all(|it| it.change == Change::Filling) => {
            vec![adjective(Telling, "filled")]
        }
        _ if columns.iter().all(|it| it.change != Change::Update) => {
            with(Telling, "clean").into_iter().chain([adjective(Telling, "cleaned")]).collect()
        }
        _ => with(Plain, "adjusted"),
    }
}
