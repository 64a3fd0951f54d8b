//! Which literals share a constant, and which constants can be named whole.

use std::cell::LazyCell;

use itertools::Itertools;
use ruff_python_ast::{CmpOp, NodeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::existing::Constants;
use super::naming::{self, Rivals};
use super::uses::{self, Role, Sort, Use};
use crate::rules::Context;
use crate::source::words;
use crate::syntax::{NodeId, id, string};

pub enum Name {
    Existing(String),
    Stated(String),
    /// A person must give it.
    Needed,
}

/// The uses of one value on one column, in order.
pub struct Group<'u, 'a> {
    pub uses: Vec<&'u Use<'a>>,
    pub name: Name,
}

/// The condition or the `when` chain that a literal is part of.
fn whole<'a>(cx: Context<'a>, literal: &Use<'a>) -> NodeId {
    id(cx.plan.outer_columns(literal.condition).last().unwrap_or(literal.condition))
}

pub fn of<'u, 'a>(cx: Context<'a>, all: &'u [Use<'a>]) -> Vec<Group<'u, 'a>> {
    // The branches of a ladder are a table, which names would only make harder to read.
    let ladder = |it: &'u Use<'a>| (whole(cx, it), &it.subject);
    let branches =
        all.iter().filter_map(|it| Some((ladder(it), uses::branch_of(cx, it)?, &it.value)));
    let rungs = branches.into_group_map_by(|it| it.0);
    let is_rung = |it: &&'u Use<'a>| {
        rungs.get(&ladder(it)).is_some_and(|own| {
            !own.iter().map(|it| it.1).all_equal() && !own.iter().map(|it| it.2).all_equal()
        })
    };
    let by_value = all.iter().into_group_map_by(|it| (&it.subject, &it.value, it.sort));
    let by_column = by_value.values().into_group_map_by(|it| (&it[0].subject, it[0].sort));
    let (constants, strings) =
        (LazyCell::new(|| Constants::of(cx)), LazyCell::new(|| Strings::of(cx)));
    let limits = all.iter().counts_by(|it| &it.value);
    let wanted: String = cx.option("strings");

    let groups = by_value.values().sorted_by_key(|it| it[0].range.start()).filter_map(|every| {
        let uses = every.iter().copied().filter(|it| !is_rung(it)).collect_vec();
        let first = *uses.first()?;
        let is_text = first.sort == Sort::Text;
        if is_text && wanted == "none" {
            return None;
        }
        let rivals = match by_column[&(&first.subject, first.sort)][..] {
            _ if constants.are_compared_with(&first.subject) => Rivals::Several,
            [_] => Rivals::None,
            [a, b] => end_of_range(cx, every, if a[0].value == first.value { b } else { a })
                .map_or(Rivals::Several, Rivals::OtherEnd),
            _ => Rivals::Several,
        };
        // A value that stays beside its constant, or that gets a second one, would not change with it.
        let is_whole = uses.len() == every.len()
            && !uses.iter().any(|it| uses::is_repeated_in_branch(cx, it))
            && match first.sort {
                Sort::Text => (uses.len() > 1 || wanted == "all") && strings.can_all_go(&uses),
                _ => {
                    !strings.quote(first)
                        && (first.sort != Sort::List || limits[&first.value] == uses.len())
                }
            };
        let name = match constants.matching(cx, first) {
            Some(name) => Name::Existing(name),
            None => is_whole
                .then(|| naming::stated(cx, &uses, rivals))
                .flatten()
                .map_or(Name::Needed, Name::Stated),
        };
        Some(Group { uses, name })
    });
    let mut groups = groups.collect_vec();
    withdraw_partial_names(cx, &mut groups);
    // Any other string explains itself, and so does a list of words that stands in one place.
    let is_clear = |uses: &[&Use]| match uses {
        [only] if only.sort == Sort::List => {
            only.items.iter().all(|it| string(it).is_some_and(is_wordy))
        }
        _ => uses[0].sort == Sort::Text,
    };
    groups.retain(|it| wanted == "all" || !matches!(it.name, Name::Needed) || !is_clear(&it.uses));
    groups
}

/// Which end `own` is, if it and `other` only ever bound a range together: inside it with their ends, or outside it.
fn end_of_range<'a>(cx: Context<'a>, own: &[&Use<'a>], other: &[&Use<'a>]) -> Option<Role> {
    let is_lower = match (own[0].value.parse::<f64>(), other[0].value.parse::<f64>()) {
        (Ok(own), Ok(other)) => own < other,
        _ => own[0].value < other[0].value,
    };
    let bounds = |(a, b): (&&Use<'a>, &&Use<'a>)| {
        let [low, high] = if is_lower { [a, b] } else { [b, a] };
        let op = |it: &Use| it.condition.as_compare_expr().map(|it| it.ops[0]);
        whole(cx, a) == whole(cx, b)
            && ((low.role, high.role) == (Role::From, Role::To)
                || matches!(
                    (op(low), op(high)),
                    (Some(CmpOp::GtE), Some(CmpOp::LtE)) | (Some(CmpOp::Lt), Some(CmpOp::Gt))
                ))
    };
    (own.len() == other.len() && own.iter().zip(other).all(bounds)).then_some(if is_lower {
        Role::From
    } else {
        Role::To
    })
}

fn is_wordy(text: &str) -> bool {
    words(text).any(|word| word.chars().count() > 3 && word.chars().all(char::is_alphabetic))
}

/// Every literal of a condition is named, or none. So is every string that the module compares a column with.
fn withdraw_partial_names<'a>(cx: Context<'a>, groups: &mut [Group<'_, 'a>]) {
    let site = |it: &Use<'a>| {
        if it.sort == Sort::Text { (0, it.subject.clone()) } else { (whole(cx, it), None) }
    };
    let stated = groups
        .iter()
        .filter_map(|it| if let Name::Stated(name) = &it.name { Some(name.clone()) } else { None });
    let clashes: FxHashSet<_> = stated.duplicates().collect();
    loop {
        let needed = groups.iter().filter(|it| matches!(it.name, Name::Needed));
        let torn: FxHashSet<_> = needed.flat_map(|it| &it.uses).map(|it| site(it)).collect();
        let mut has_changed = false;
        for group in groups.iter_mut() {
            if let Name::Stated(name) = &group.name
                && (clashes.contains(name) || group.uses.iter().any(|it| torn.contains(&site(it))))
            {
                (group.name, has_changed) = (Name::Needed, true);
            }
        }
        if !has_changed {
            return;
        }
    }
}

/// How often the file spells each string.
struct Strings<'a>(FxHashMap<&'a str, usize>);

impl<'a> Strings<'a> {
    fn of(cx: Context<'a>) -> Self {
        let literals =
            cx.tree.nodes_of(NodeKind::ExprStringLiteral).filter_map(|it| string(it.expr()?));

        let formatted =
            cx.tree.nodes_of(NodeKind::ExprFString).filter_map(|it| it.expr()?.as_f_string_expr());
        let parts = formatted
            .flat_map(|it| it.value.elements())
            .filter_map(|it| Some(&*it.as_literal()?.value));
        // SQL quotes its own strings.
        let texts = literals
            .chain(parts)
            .flat_map(|text| text.split('\'').skip(1).step_by(2).chain([text]));
        Self(texts.counts().into_iter().collect())
    }

    /// Whether a message or SQL has the literal beside its column's name.
    fn quote(&self, literal: &Use) -> bool {
        let column =
            literal.subject.as_deref().and_then(|it| it.split('_').next()).unwrap_or_default();
        let has_value =
            |text: &str| text.split([' ', '<', '>', '=', ',', '(', ')']).contains(&&*literal.value);
        self.0.keys().any(|text| {
            text.contains(' ') && has_value(text) && text.to_lowercase().contains(column)
        })
    }

    /// Whether no copy of the value would stay inline.
    fn can_all_go(&self, uses: &[&Use<'a>]) -> bool {
        words(&uses[0].value).count() == 1
            && self.0.get(uses[0].value.as_str()) == Some(&uses.len())
    }
}
