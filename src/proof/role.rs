//! What the place of an expression lets a law take for granted.

use ruff_python_ast::Operator;

use super::term::{Head, Term};
use super::terms::Terms;
use crate::spark::{Accepts, Class, Kind, Method, Work, column, frame, func};

/// By default nothing: the value may be put to any use.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Role<'t> {
    /// The frame in which its names are looked up.
    pub input: Option<Term<'t>>,
    /// A string here names a column.
    pub takes_name: bool,
    /// A string here is the DDL of a schema.
    pub takes_ddl: bool,
    /// The name that Spark generates for it shows in no result.
    pub hides_name: bool,
    /// Null and false come to the same.
    pub is_test: bool,
    /// No further `when` or `otherwise` can be called on it.
    pub is_finished: bool,
    /// Spark matches it with the keys of a grouping, by its exact form.
    pub is_grouped: bool,
    /// It is a key or a value of a grouping, or the operand of a cast that is one.
    pub is_grouping_item: bool,
    pub is_cast: bool,
}

impl<'t> Role<'t> {
    /// The role of the operand at `index` of `whole`, which has this one.
    pub fn of_operand(self, terms: &Terms<'t, '_>, whole: Term<'t>, index: usize) -> Self {
        let parameter = whole.parameter(index);
        let takes_name = parameter.is_some_and(|it| it.accepts == Accepts::ColumnOrName);
        let takes_ddl = parameter.is_some_and(|it| it.name == "schema");
        let inner = Self {
            takes_name,
            takes_ddl,
            is_test: false,
            is_finished: true,
            is_grouping_item: false,
            is_cast: false,
            ..self
        };
        match whole.head {
            Head::Method(method) if matches!(method.member().on, Kind::Column | Kind::Window) => {
                match (method, index) {
                    (column::ALIAS, 0) => Self { hides_name: true, ..inner },
                    (column::CAST | column::TRY_CAST, 0) => {
                        Self { is_grouping_item: self.is_grouping_item, is_cast: true, ..inner }
                    }
                    (column::WHEN | column::OTHERWISE, 0) => Self { is_finished: false, ..inner },
                    _ => Self { is_test: (method, index) == (column::WHEN, 1), ..inner },
                }
            }
            Head::Method(method) if index > 0 => Self {
                takes_ddl: takes_ddl && method != frame::TO,
                ..Self::in_step(terms, method, whole)
            },
            Head::Function(called, _) => Self {
                takes_ddl: takes_ddl && called == func::FROM_JSON,
                hides_name: self.hides_name && !called.names_fields(),
                is_test: (called, index) == (func::WHEN, 0),
                is_grouped: self.is_grouped && called.class() != Class::Aggregate,
                ..inner
            },
            Head::Binary(Operator::BitAnd | Operator::BitOr) => {
                Self { is_test: self.is_test, ..inner }
            }
            Head::Binary(_)
            | Head::Compare(_)
            | Head::Unary(_)
            | Head::Attribute(_)
            | Head::Subscript
                if whole.kind.get() == Kind::Column =>
            {
                inner
            }
            Head::Call if whole.args[0].kind.get() == Kind::Udf => inner,
            Head::Choice if index == 0 => Self::default(),
            Head::List
            | Head::Append
            | Head::Put
            | Head::Choice
            | Head::Starred
            | Head::Keyword(_) => self,
            Head::Other(_)
                if whole.kind.get() == Kind::Collection || whole.kind.get() == Kind::Column =>
            {
                self
            }
            _ => Self::default(),
        }
    }

    /// The role of an argument of a DataFrame's step.
    fn in_step(terms: &Terms<'t, '_>, method: Method, step: Term<'t>) -> Self {
        let (work, plan) = (method.member().work, terms.plan);
        let may_follow_grouping = || {
            terms.origin(step).is_none_or(|expr| {
                plan.may_be_aggregated(expr) && plan.may_group_by_expression(expr)
            })
        };
        let is_grouping_item = matches!(work, Work::Group | Work::Aggregate);
        Self {
            input: method.resolves_names().then_some(step.args[0]),
            takes_name: matches!(method, frame::SELECT | frame::GROUP_BY | frame::ORDER_BY),
            hides_name: matches!(work, Work::Derive | Work::Filter | Work::Join | Work::Sort),
            is_test: matches!(work, Work::Filter | Work::Join),
            is_finished: work != Work::Custom,
            is_grouped: is_grouping_item
                || matches!(work, Work::Filter | Work::Sort) && may_follow_grouping(),
            is_grouping_item,
            ..Self::default()
        }
    }
}
