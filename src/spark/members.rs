//! The methods and properties of Spark's classes.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Accepts, Kind, Parameter, Signature};
use crate::settings::Version;

include!(concat!(env!("OUT_DIR"), "/members.rs"));

/// The id of one class's member. Synonyms, such as `filter` and `where`, have the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Method(u16);

/// The kind of work that a call does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    None,
}

/// One spelling of a method or property.
#[derive(Debug)]
pub struct Member {
    pub id: Method,
    pub name: &'static str,
    pub on: Kind,
    pub result: Kind,
    pub work: Work,
    pub is_property: bool,
    /// No look-alike library has it, Snowpark aside.
    pub is_spark_only: bool,
    /// It builds a plan or an expression, and does nothing else.
    pub is_pure: bool,
    pub since: Version,
    pub signature: Signature,
}

pub fn member(on: Kind, name: &str) -> Option<&'static Member> {
    members_named(name).iter().copied().find(|member| member.on == on)
}

/// The members of every class that have this spelling.
pub fn members_named(name: &str) -> &'static [&'static Member] {
    static BY_NAME: LazyLock<FxHashMap<&str, Vec<&Member>>> = LazyLock::new(|| {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        MEMBERS.iter().for_each(|member| by_name.entry(member.name).or_default().push(member));
        by_name
    });
    BY_NAME.get(name).map_or(&[], Vec::as_slice)
}

/// Whether the use of a member of this name alone proves a value to be Spark's.
pub(super) fn is_telltale(name: &str) -> bool {
    members_named(name).iter().any(|member| {
        member.is_spark_only && matches!(member.on, Kind::DataFrame | Kind::Column | Kind::Session)
    })
}

impl Member {
    /// Whether it is a property such as `write` or `na`, which only leads to the call after it.
    pub fn opens_a_call(&self) -> bool {
        use Kind::{Helpers, Reader, StreamReader, StreamWriter, Writer};
        self.is_property
            && matches!(self.result, Reader | StreamReader | Writer | StreamWriter | Helpers)
    }
}

impl Method {
    /// Its usual spelling.
    pub fn member(self) -> &'static Member {
        &MEMBERS[usize::from(self.0)]
    }

    pub fn name(self) -> &'static str {
        self.member().name
    }

    /// Whether `name` spells it, where the receiver's kind is not known.
    pub fn is_spelled(self, name: &str) -> bool {
        members_named(name).iter().any(|member| member.id == self)
    }

    pub fn registers_view(self) -> bool {
        self.name().contains("Temp")
    }

    pub fn caches(self) -> bool {
        matches!(self, frame::CACHE | frame::PERSIST)
    }

    /// Whether it brings every row to the driver.
    pub fn collects(self) -> bool {
        matches!(self, frame::COLLECT | frame::TO_PANDAS | frame::TO_LOCAL_ITERATOR)
    }

    /// Whether it looks the names in its Columns up in the frame that it is called on.
    pub fn resolves_names(self) -> bool {
        use frame::{AGG, FILTER, GROUP_BY, ORDER_BY, SELECT, WITH_COLUMN, WITH_COLUMNS};
        matches!(
            self,
            SELECT | FILTER | WITH_COLUMN | WITH_COLUMNS | ORDER_BY | GROUP_BY | AGG | grouped::AGG
        )
    }

    /// Whether the user's function keeps and expires the state of a stream's groups.
    pub fn manages_state(self) -> bool {
        self.name().contains("WithState")
    }
}

impl Work {
    /// Whether the frame has the same columns, with the same values, afterwards.
    pub fn keeps_columns(self) -> bool {
        matches!(self, Work::Filter | Work::Sort | Work::Dedup | Work::Limit | Work::Tune)
    }
}
