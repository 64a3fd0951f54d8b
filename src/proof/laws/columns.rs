//! Laws of Column expressions.

use ruff_python_ast::{CmpOp, Operator};

use crate::edit::{Attempt, require};
use crate::plan::SparkCall;
use crate::proof::compare::{Comparison, DIFFERS};
use crate::proof::role::Role;
use crate::proof::term::{Head, Term};
use crate::proof::terms::Terms;
use crate::python::{Text, Value};
use crate::spark::{Class, DataType, Kind, Method, column, func, window};
use crate::syntax::id;

impl<'t> Terms<'t, '_> {
    /// The name in `F.col(name)`, or the string itself where one `takes_name`.
    pub fn reference(&self, term: Term<'t>, takes_name: bool) -> Option<Text> {
        match (term.func(), &term.args[..]) {
            (Some(func::COL), [name]) => self.text(name),
            _ if takes_name && !term.kind.get().is_spark() => self.text(term),
            _ => None,
        }
    }

    /// The frame and the name in `df.name` or `df[name]`.
    pub fn bound(&self, term: Term<'t>) -> Option<(Term<'t>, Text)> {
        let frame = *term.args.first().filter(|it| it.kind.get() == Kind::DataFrame)?;
        match term.head {
            Head::Attribute(name) if crate::spark::member(Kind::DataFrame, name).is_none() => {
                Some((frame, name.into()))
            }
            Head::Subscript if !term.args[1].kind.get().is_spark() => {
                Some((frame, self.text(term.args[1])?))
            }
            _ => None,
        }
    }
}

/// `"x"` is `F.col("x")` where a name is taken.
pub fn name_as_string<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    role: Role<'t>,
) -> Option<Attempt> {
    let is_string = |term| matches!(c.terms.value(term), Some(Value::Text(_)));
    let (string, call) = if old.func() == Some(func::COL) { (new, old) } else { (old, new) };
    let is_same = role.takes_name
        && call.func() == Some(func::COL)
        && call.args == [string]
        && is_string(string);
    is_same.then_some(Ok(()))
}

/// `df.x` is `F.col("x")` in a step whose input still has that frame's `x`, and no other.
pub fn name_for_bound_column<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    role: Role<'t>,
) -> Option<Attempt> {
    let (terms, plan) = (c.terms, c.plan);
    let (frame, name) = terms.bound(old)?;
    let plain = name.column_name().filter(|it| !it.needs_quoting())?;
    let (column, input) = (terms.origin(old)?, role.input?);
    if terms.reference(new, role.takes_name)? != name {
        return None;
    }
    let owner = plan.sema.value(terms.origin(frame)?);
    let mut steps = std::iter::successors(Some(input), |step| step.args.first().copied())
        .take_while(|step| *step != frame);
    let passes = |step| {
        let call = terms.origin(step).and_then(|expr| plan.spark_call(expr));
        step.method().is_some() && call.is_some_and(|call| plan.step(call).passes(&name, &owner))
    };
    if !steps.all(passes) {
        return Some(Err(format!("`{plain}` may be another column by then").into()));
    }
    c.require_spark(
        crate::syntax::unwind(column).nth(1).or(column.as_subscript_expr().map(|it| &*it.value))?,
    );
    if !plan.is_surely_column(column) {
        terms.assume(format!(
            "assumes that `{plain}` is a column, and no attribute that was attached"
        ));
    }
    if role.is_grouping_item && role.is_cast {
        terms.assume(RENAMES);
    }
    if plan.sema.catches_missing_column(id(column)) {
        terms.assume(format!(
            "assumes that nothing relies on the error that a missing `{plain}` raises"
        ));
    }
    Some(Ok(()))
}

const RENAMES: &str = "changes the name that Spark generates for the column";

/// What any change of an expression's form takes for granted.
fn reshape(terms: &Terms, role: Role) {
    if !role.hides_name {
        terms.assume(RENAMES);
    }
    if role.is_grouped {
        terms.assume("assumes that no key of the grouping has to match this expression");
    }
}

/// `when(...)` is `when(...).otherwise(None)`.
pub fn null_is_the_default<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    role: Role<'t>,
) -> Option<Attempt> {
    let [branches, fallback] = new.call_to(column::OTHERWISE)?;
    let is_open = old.func() == Some(func::WHEN) || old.method() == Some(column::WHEN);
    if !is_open || fallback.head != Head::Literal(Value::None) {
        return None;
    }
    reshape(c.terms, role);
    if !role.is_finished {
        c.terms.assume("assumes that no further branch is added to it");
    }
    Some(c.equal_as(old, branches, role))
}

/// An aggregate over an ordered window runs from its start to the current row's ties.
pub fn default_frame<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    role: Role<'t>,
) -> Option<Attempt> {
    let ([function, spec], [new_function, framed]) =
        (old.call_to(column::OVER)?, new.call_to(column::OVER)?);
    let [new_spec, from, to] = framed.call_to(window::RANGE_BETWEEN)?;
    let is_bound = |term: Term, bound: Method| match &term.head {
        Head::Import(path) => path.rsplit('.').next() == Some(bound.name()),
        Head::Attribute(name) => *name == bound.name() && term.args[0].kind.get() == Kind::Window,
        _ => false,
    };
    let steps = c.plan.window_steps(c.terms.origin(spec)?)?;
    let is_frame =
        |step: &SparkCall| matches!(step.method, window::ROWS_BETWEEN | window::RANGE_BETWEEN);
    let is_default =
        is_bound(from, window::UNBOUNDED_PRECEDING) && is_bound(to, window::CURRENT_ROW);
    if !is_default || function.func()?.class() != Class::Aggregate || steps.iter().any(is_frame) {
        return None;
    }
    // An unordered window rejects a range frame.
    let order = steps.iter().find(|step| step.method == window::ORDER_BY)?;
    let is_key =
        |key| c.plan.sema.kind(key) == Kind::Column || c.plan.sema.string_value(key).is_some();
    if !order.arguments.args.iter().any(is_key)
        && !c.plan.items_of(*order).is_some_and(|keys| keys.iter().any(is_key))
    {
        c.terms.assume("assumes that the window's list of sort keys is never empty");
    }
    // Spark 3.5 spells the frame in the name that it generates, but only in an aggregation.
    if role.is_grouped && !role.hides_name {
        c.terms.assume(RENAMES);
    }
    Some(c.equal(function, new_function).and_then(|()| c.equal(spec, new_spec)))
}

/// `when(x > n, x).otherwise(n)` is `greatest(lit(n), x)` for a number: a null gives `n` both ways.
/// The order of the arguments decides the sign of a zero.
pub fn floor_or_ceiling<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    role: Role<'t>,
) -> Option<Attempt> {
    let [branch, limit] = old.call_to(column::OTHERWISE)?;
    let (Some(func::WHEN), &[test, value]) = (branch.func(), &branch.args[..]) else { return None };
    let (constant, same_value) = match (&test.head, new.func()?, &new.args[..]) {
        (Head::Compare(CmpOp::Gt), func::GREATEST, &[constant, value])
        | (Head::Compare(CmpOp::GtE), func::GREATEST, &[value, constant])
        | (Head::Compare(CmpOp::Lt), func::LEAST, &[constant, value])
        | (Head::Compare(CmpOp::LtE), func::LEAST, &[value, constant]) => (constant, value),
        _ => return None,
    };
    let is_exact = test.args == [value, limit]
        && (constant.func(), &constant.args[..], same_value)
            == (Some(func::LIT), &[limit][..], value)
        && matches!(c.terms.value(limit)?, Value::Int(_) | Value::Float(_))
        && type_of(c, value, role)?.is_numeric();
    reshape(c.terms, role);
    if !role.is_test && c.plan.may_show_nullability() {
        c.terms.assume("marks the column as never null in the schema");
    }
    Some(require(is_exact, DIFFERS))
}

/// `(a == b) | (a.isNull() & b.isNull())` is `a.eqNullSafe(b)`, but null where that is false.
pub fn null_safe_equality<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    role: Role<'t>,
) -> Option<Attempt> {
    let (terms, [a, b]) = (c.terms, new.call_to(column::EQ_NULL_SAFE)?);
    let cases: [Term; 2] = old.operands(&Head::Binary(Operator::BitOr))?;
    let [null_a, null_b] = [a, b].map(|side| terms.make(Head::Method(column::IS_NULL), [side]));
    let both = [[null_a, null_b], [null_b, null_a]]
        .map(|it| terms.make(Head::Binary(Operator::BitAnd), it));
    // As a join's key, an operand is evaluated on rows that the other keys had excluded.
    let never_raises = |side| terms.origin(side).is_some_and(|it| c.plan.column(it).never_raises());
    let is_exact = never_raises(a)
        && never_raises(b)
        && cases.contains(&terms.make(Head::Compare(CmpOp::Eq), [a, b]))
        && both.iter().any(|it| cases.contains(it))
        && role.is_test
        && type_of(c, a, role)? == type_of(c, b, role)?;
    reshape(terms, role);
    Some(require(is_exact, DIFFERS))
}

/// `(a | b) | c` is `a | (b | c)`, and so for `&`, where the expression's name is not seen.
pub fn regrouped_tests<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    role: Role<'t>,
) -> Option<Attempt> {
    fn flattened<'t>(term: Term<'t>, op: &Head) -> Vec<Term<'t>> {
        if term.head == *op {
            term.args.iter().flat_map(|it| flattened(it, op)).collect()
        } else {
            vec![term]
        }
    }
    let is_logical = matches!(old.head, Head::Binary(Operator::BitAnd | Operator::BitOr));
    let are_same =
        is_logical && role.is_test && flattened(old, &old.head) == flattened(new, &old.head);
    are_same.then(|| {
        reshape(c.terms, role);
        Ok(())
    })
}

/// The type of a Column that gives the same value each time that it is evaluated.
fn type_of<'t>(c: &Comparison<'_, 't, '_>, term: Term<'t>, role: Role<'t>) -> Option<DataType> {
    let column = c.plan.column(c.terms.origin(term)?);
    let is_random = column.funcs().any(|called| called.class() == Class::Random);
    c.plan
        .type_in(&column, role.input.and_then(|frame| c.terms.origin(frame)))
        .filter(|_| !is_random)
}

/// A `StructType` is its DDL, where that is taken.
pub fn schema_as_ddl<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    role: Role<'t>,
) -> Option<Attempt> {
    let Head::Literal(ddl @ Value::Text(_)) = &new.head else { return None };
    let Value::Type(schema @ DataType::Struct(_)) = c.terms.value(old)? else { return None };
    let parsed = ddl.data_type();
    // Spark replaces `${name}` before it parses. Types are equal whatever the case of their names.
    let is_same = c.plan.sema.has_ddl(c.terms.origin(old)?)
        && !ddl.as_str()?.contains("${")
        && schema == parsed
        && schema.to_string() == parsed.to_string();
    Some(
        require(is_same, DIFFERS)
            .and(require(role.takes_ddl, "some code may need it as an object")),
    )
}
