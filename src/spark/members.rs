use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::{Signature, Ty, rows, variant};

/// The kind of work that a call does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Work {
    Read,
    Filter,
    Join,
    Union,
    Derive,
    Fill,
    Rename,
    Select,
    Drop,
    Group,
    Aggregate,
    Dedup,
    Sort,
    Limit,
    /// Runs the user's own function.
    Custom,
    /// Changes how the rows are computed, not which.
    Tune,
    /// Runs the plan or otherwise has an effect.
    Action,
    /// Sets an option, or looks something up.
    #[serde(rename = "-")]
    None,
}

/// A method or property of a Spark class.
#[derive(Debug)]
pub struct Member {
    /// The first of its spellings: `filter` for `where`.
    pub name: &'static str,
    pub on: Ty,
    pub result: Ty,
    pub work: Work,
    pub is_property: bool,
    /// No look-alike library has it, Snowpark aside.
    pub is_spark_only: bool,
    /// It builds a plan or an expression, and does nothing else.
    pub is_pure: bool,
    pub signature: Signature,
}

static MEMBERS: LazyLock<FxHashMap<&str, Vec<Member>>> = LazyLock::new(|| {
    let mut members: FxHashMap<_, Vec<_>> = FxHashMap::default();
    let mut on = Ty::Unknown;
    for mut words in rows(include_str!("members.txt")) {
        let names = words.next().unwrap_or_default();
        if let Some(class) = names.strip_suffix(':') {
            on = variant(Some(class));
            continue;
        }
        let (result, work) = (variant(words.next()), variant(words.next()));
        for group in names.split(',') {
            for spelling in group.split('|') {
                let bare = |spelling: &'static str| spelling.trim_matches(['.', '!', '~']);
                let member = Member {
                    name: bare(group.split('|').next().unwrap_or(spelling)),
                    on,
                    result,
                    work,
                    is_property: spelling.starts_with('.'),
                    is_spark_only: spelling.contains('!'),
                    is_pure: !spelling.contains('~')
                        && !matches!(work, Work::Action | Work::Custom),
                    signature: Signature::parse(words.clone()),
                };
                members.entry(bare(spelling)).or_default().push(member);
            }
        }
    }
    members
});

impl Member {
    pub fn registers_view(&self) -> bool {
        self.name.contains("Temp")
    }

    pub fn caches(&self) -> bool {
        matches!(self.name, "cache" | "persist")
    }

    /// Whether it brings every row to the driver.
    pub fn collects(&self) -> bool {
        matches!(self.name, "collect" | "toPandas" | "toLocalIterator")
    }

    /// Whether it looks the names in its Columns up in the frame that it is called on.
    pub fn resolves_names(&self) -> bool {
        matches!(
            self.name,
            "select" | "filter" | "withColumn" | "withColumns" | "orderBy" | "groupBy" | "agg"
        )
    }
}

pub fn member(on: Ty, name: &str) -> Option<&'static Member> {
    members_named(name).iter().find(|member| member.on == on)
}

/// The members of every class that have this spelling.
pub fn members_named(name: &str) -> &'static [Member] {
    MEMBERS.get(name).map_or(&[], Vec::as_slice)
}

/// The names whose use alone proves a value to be Spark's.
pub(super) fn telltales() -> impl Iterator<Item = &'static str> {
    let proves =
        |it: &Member| it.is_spark_only && matches!(it.on, Ty::DataFrame | Ty::Column | Ty::Session);
    MEMBERS.iter().filter(move |(_, it)| it.iter().any(proves)).map(|(name, _)| *name)
}

impl Work {
    /// Whether the frame has the same columns, with the same values, afterwards.
    pub fn keeps_columns(self) -> bool {
        matches!(self, Work::Filter | Work::Sort | Work::Dedup | Work::Limit | Work::Tune)
    }
}
