//! Conditions. In the terms made here, null counts as false.

use itertools::Itertools;
use ruff_python_ast::{BoolOp, CmpOp, Expr, ExprBoolOp, UnaryOp};

use super::lower::{Evidence, Lowering, Scope};
use super::term::{Kind, Op, Term};
use crate::edit::{Attempt, require};
use crate::python::Value;
use crate::spark::column;

/// Larger tables belong in a join or a map.
const MAX_ENTRIES: usize = 24;

const UNPACKED: &str = "its table is unpacked from another";

impl<'a> Lowering<'_, 'a> {
    /// A condition that holds where the truth of `expr` is `wanted`.
    pub fn test(&mut self, expr: &'a Expr, wanted: bool, scope: &Scope<'a>) -> Attempt<Term> {
        let polar = |term: Term| if wanted { term } else { term.negated() };
        match expr {
            Expr::UnaryOp(it) if it.op == UnaryOp::Not => self.test(&it.operand, !wanted, scope),
            Expr::BoolOp(it) => {
                let (is_and, mut scope, mut terms) =
                    (it.op == BoolOp::And, scope.clone(), Vec::new());
                for value in &it.values {
                    terms.push(self.test(value, wanted, &scope)?);
                    scope = self.given(value, is_and, &scope);
                }
                Ok(joined(terms, is_and == wanted))
            }
            Expr::Compare(it) => {
                let operands = std::iter::once(&*it.left).chain(&it.comparators).tuple_windows();
                let terms = operands
                    .zip(&it.ops)
                    .map(|((left, right), op)| self.comparison(left, *op, right, scope));
                Ok(polar(joined(without_spare_nan_guard(terms.try_collect()?), true)))
            }
            _ => match self.regex_test(expr, scope) {
                Some(term) => term.map(polar),
                None => {
                    let value = self.value(expr, scope)?;
                    self.truth(value, wanted)
                }
            },
        }
    }

    fn truth(&mut self, value: Term, wanted: bool) -> Attempt<Term> {
        let empty = match self.kind(&value) {
            Kind::Bool => return Ok(if wanted { value } else { value.negated() }),
            Kind::Text => Term::text(""),
            kind if kind.is_numeric() => Term::int(0),
            Kind::Date => {
                return Ok(value.is(if wanted { column::IS_NOT_NULL } else { column::IS_NULL }, []));
            }
            Kind::Unknown if !self.is_final => return Ok(value),
            _ => return Err("nothing shows the type of a value whose truth it tests".into()),
        };
        require(!value.is_literal(), "it tests a constant")?;
        Ok(match (wanted, value.is_nullable) {
            (true, _) => value.binary("!=", empty, Kind::Bool),
            (false, false) => value.binary("==", empty, Kind::Bool),
            (false, true) => Term {
                is_nullable: false,
                ..joined(
                    vec![
                        value.clone().is(column::IS_NULL, []),
                        value.binary("==", empty, Kind::Bool),
                    ],
                    false,
                )
            },
        })
    }

    /// The scope in which `test` is known to have come out as `outcome`.
    pub fn given(&self, test: &'a Expr, outcome: bool, scope: &Scope<'a>) -> Scope<'a> {
        let mut scope = scope.clone();
        let present = match test {
            Expr::UnaryOp(it) if it.op == UnaryOp::Not => {
                return self.given(&it.operand, !outcome, &scope);
            }
            Expr::BoolOp(it) if (it.op == BoolOp::And) == outcome => {
                return it.values.iter().fold(scope, |scope, it| self.given(it, outcome, &scope));
            }
            Expr::Compare(it) if it.comparators[0].is_none_literal_expr() && it.ops.len() == 1 => {
                (matches!(it.ops[0], CmpOp::IsNot | CmpOp::NotEq) == outcome).then_some(&*it.left)
            }
            _ => outcome.then_some(test),
        };
        let name = present.and_then(Expr::as_name_expr);
        match name.and_then(|name| scope.locals.iter_mut().rfind(|(it, _)| *it == name.id.as_str()))
        {
            Some((_, term)) => term.is_nullable = false,
            None => scope.is_partial = true,
        }
        scope
    }

    /// `a or b` and `a and b` as values.
    pub fn short_circuit(&mut self, chain: &'a ExprBoolOp, scope: &Scope<'a>) -> Attempt<Term> {
        let (is_and, mut scope, mut values) = (chain.op == BoolOp::And, scope.clone(), Vec::new());
        for value in &chain.values {
            values.push(self.value(value, &scope)?);
            scope = self.given(value, is_and, &scope);
        }
        if values.iter().all(|it| it.kind == Kind::Bool && !it.is_nullable) {
            return Ok(joined(values, is_and));
        }
        let mut result = values.pop().ok_or("an empty condition")?;
        for value in values.into_iter().rev() {
            let test = self.truth(value.clone(), true)?;
            result = if is_and {
                self.choose(test, result, value)?
            } else {
                self.choose(test, Term { is_nullable: false, ..value }, result)?
            };
        }
        Ok(result)
    }

    fn comparison(
        &mut self,
        left: &'a Expr,
        op: CmpOp,
        right: &'a Expr,
        scope: &Scope<'a>,
    ) -> Attempt<Term> {
        if matches!(op, CmpOp::NotEq | CmpOp::NotIn | CmpOp::IsNot) {
            let opposite = self.comparison(left, op.negate(), right, scope)?;
            return Ok(match &opposite.parts[..] {
                [value, other] if opposite.op == Op::Binary("==") && opposite.is_nullable => {
                    value.clone().is(column::EQ_NULL_SAFE, [other.clone()]).negated()
                }
                _ => opposite.negated(),
            });
        }
        if right.is_none_literal_expr() && matches!(op, CmpOp::Is | CmpOp::Eq) {
            return Ok(match self.regex_test(left, scope) {
                Some(matches) => matches?.negated(),
                None => self.value(left, scope)?.is(column::IS_NULL, []),
            });
        }
        let value = self.value(left, scope)?;
        if op == CmpOp::In {
            return self.membership(value, right, scope);
        }
        let other = self.value(right, scope)?;
        require(!value.is_literal() || !other.is_literal(), "it compares two constants")?;
        match op {
            CmpOp::Eq if value.is_literal() => self.equality(other, value, scope),
            CmpOp::Eq => self.equality(value, other, scope),
            CmpOp::Is => Err("`is` has no native form".into()),
            _ => self.ordering(value, op, other, scope),
        }
    }

    fn equality(&mut self, value: Term, other: Term, scope: &Scope<'a>) -> Attempt<Term> {
        let wanted = match (self.kind(&other), self.kind(&value)) {
            (Kind::Int(..25), _) if other.is_literal() => Kind::Number,
            (Kind::Double, _) if other.is_literal() => Kind::Real,
            (kind @ (Kind::Text | Kind::Bool | Kind::Date | Kind::Int(_)), _)
            | (Kind::Unknown, kind @ (Kind::Text | Kind::Date | Kind::Int(_))) => kind,
            _ if !self.is_final => return Ok(value.binary("==", other, Kind::Bool)),
            _ => return Err("it compares two values that may be NaN or of different types".into()),
        };
        [&value, &other]
            .into_iter()
            .try_for_each(|it| self.expect(it, wanted, Evidence::Suggests, scope))?;
        Ok(if other.is_nullable && value.is_nullable {
            value.is(column::EQ_NULL_SAFE, [other])
        } else {
            value.binary("==", other, Kind::Bool)
        })
    }

    fn membership(&mut self, value: Term, container: &'a Expr, scope: &Scope<'a>) -> Attempt<Term> {
        let Some(items) = self.members(container, scope)? else {
            let text = self.value(container, scope)?;
            [&text, &value]
                .into_iter()
                .try_for_each(|it| self.expect(it, Kind::Text, Evidence::Suggests, scope))?;
            return Ok(text.is(column::CONTAINS, [value]));
        };
        let (nones, items): (Vec<_>, Vec<_>) =
            items.into_iter().partition(|item| item.kind == Kind::None);
        require(
            !items.is_empty() && items.iter().all(Term::is_literal) && !value.is_literal(),
            "it tests membership in values that are not literals",
        )?;
        items
            .iter()
            .try_for_each(|it| self.equality(value.clone(), it.clone(), scope).map(drop))?;
        let listed =
            Term { is_nullable: value.is_nullable, ..value.clone().is(column::ISIN, items) };
        Ok(if nones.is_empty() {
            listed
        } else {
            Term {
                is_nullable: false,
                ..joined(vec![value.is(column::IS_NULL, []), listed], false)
            }
        })
    }

    /// What `in` finds in a collection; `None` if `container` is no collection.
    fn members(&mut self, container: &'a Expr, scope: &Scope<'a>) -> Attempt<Option<Vec<Term>>> {
        if let Some(items) = self.known(container, scope).and_then(Value::into_items) {
            return items
                .iter()
                .map(|item| Term::of(item).ok_or_else(|| self.unsupported(container)))
                .try_collect()
                .map(Some);
        }
        let items: Vec<&'a Expr> = match self.constant(container, scope) {
            Ok(Expr::List(list)) => list.iter().collect(),
            Ok(Expr::Tuple(tuple)) => tuple.iter().collect(),
            Ok(Expr::Set(set)) => set.iter().collect(),
            Ok(Expr::Dict(dict)) => dict.iter_keys().collect::<Option<_>>().ok_or(UNPACKED)?,
            _ => return Ok(None),
        };
        items.into_iter().map(|item| self.value(item, scope)).try_collect().map(Some)
    }

    /// The keys and values of a dict.
    fn entries(&mut self, table: &'a Expr, scope: &Scope<'a>) -> Attempt<Vec<(Term, Term)>> {
        if let Some(Value::Mapping(pairs)) = self.known(table, scope) {
            let terms = pairs.iter().map(|(key, value)| Term::of(key).zip(Term::of(value)));
            return terms.collect::<Option<_>>().ok_or_else(|| self.unsupported(table));
        }
        let dict =
            self.constant(table, scope)?.as_dict_expr().ok_or_else(|| self.unsupported(table))?;
        dict.iter()
            .map(|entry| {
                Ok((
                    self.value(entry.key.as_ref().ok_or(UNPACKED)?, scope)?,
                    self.value(&entry.value, scope)?,
                ))
            })
            .collect()
    }

    /// `table.get(key, default)`, or `table[key]` with no default.
    pub fn lookup(
        &mut self,
        table: &'a Expr,
        arguments: &'a [Expr],
        scope: &Scope<'a>,
    ) -> Attempt<Term> {
        let entries = self.entries(table, scope)?;
        require(
            entries.len() <= MAX_ENTRIES,
            "its table is too large for a `when` chain; see `F.create_map`, or join",
        )?;
        let (key, mut result) = match arguments {
            [key] => (self.value(key, scope)?, Term::none()),
            [key, default] => (self.value(key, scope)?, self.value(default, scope)?),
            _ => return Err(self.unsupported(table)),
        };
        let mut seen = Vec::new();
        // Of a repeated key, the last entry counts.
        for (name, value) in entries.into_iter().rev() {
            require(
                name.is_literal() && name.kind != Kind::None && !key.is_literal(),
                "its table's keys are not plain literals",
            )?;
            if !seen.contains(&name) {
                let test = self.equality(key.clone(), name.clone(), scope)?;
                result = self.choose(test, value, result)?;
                seen.push(name);
            }
        }
        Ok(result)
    }
}

fn joined(terms: Vec<Term>, is_and: bool) -> Term {
    terms
        .into_iter()
        .reduce(|a, b| a.binary(if is_and { "&" } else { "|" }, b, Kind::Bool))
        .unwrap_or_else(|| Term::boolean(is_and))
}

/// In `a <= x < b`, the upper bound rules NaN out already.
fn without_spare_nan_guard(mut terms: Vec<Term>) -> Vec<Term> {
    if let [low, high] = &mut terms[..]
        && let (Op::Binary("&"), Op::Binary("<" | "<=")) = (&low.op, &high.op)
        && low.parts[0].parts.first() == high.parts.first()
    {
        *low = low.parts.remove(0);
    }
    terms
}
