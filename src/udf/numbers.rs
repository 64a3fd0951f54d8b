//! Arithmetic, order and dates.

use ruff_python_ast::{CmpOp, Expr, ExprAttribute, ExprBinOp, Operator};

use super::lower::{Evidence, Lowering, Scope};
use super::term::{Kind, Op, Term};
use crate::edit::{Attempt, require};
use crate::spark::{DataType, column, func};

impl Term {
    /// Whether Spark holds this integer as a `bigint`.
    pub(super) fn is_long(&self) -> bool {
        match &self.op {
            Op::Input(_) => self.kind == Kind::Int(63),
            Op::Method(column::CAST) => self.parts[1].as_text() == Some("long"),
            Op::Function(func::FLOOR) => true,
            Op::Function(
                func::PMOD | func::ABS | func::GREATEST | func::LEAST | func::COALESCE,
            )
            | Op::Binary("+" | "-" | "*")
            | Op::When => self.parts.iter().any(Self::is_long),
            _ => false,
        }
    }

    fn present(self) -> Self {
        Self { is_nullable: false, ..self }
    }
}

impl<'a> Lowering<'_, 'a> {
    pub fn negative(&mut self, operand: &'a Expr, scope: &Scope<'a>) -> Attempt<Term> {
        let value = self.value(operand, scope)?;
        match &value.op {
            Op::Int(it) => Ok(Term::int(-it)),
            Op::Literal(it) if value.kind == Kind::Double && !it.starts_with('-') => {
                Ok(Term { op: Op::Literal(format!("-{it}")), ..value })
            }
            _ => self.arithmetic(value, "*", Term::int(-1), scope),
        }
    }

    pub fn operation(&mut self, operation: &'a ExprBinOp, scope: &Scope<'a>) -> Attempt<Term> {
        let (left, right) = (
            self.value(&operation.left, scope)?.present(),
            self.value(&operation.right, scope)?.present(),
        );
        let has_text = [&left, &right].iter().any(|it| it.kind == Kind::Text);
        let divisor = right.as_int().filter(|it| *it > 0);
        match (operation.op, divisor) {
            (Operator::Add, _)
                if has_text
                    || *self.returns == DataType::String
                        && left.kind == Kind::Unknown
                        && right.kind == Kind::Unknown =>
            {
                let evidence = if has_text { Evidence::Proves } else { Evidence::Suggests };
                [&left, &right]
                    .into_iter()
                    .try_for_each(|it| self.expect(it, Kind::Text, evidence, scope))?;
                Ok(super::strings::concat(vec![left, right]))
            }
            _ if has_text || left.is_literal() && right.is_literal() => {
                Err(self.unsupported(operation))
            }
            (Operator::Add | Operator::Sub | Operator::Mult, _) => {
                self.arithmetic(left, operation.op.as_str(), right, scope)
            }
            (Operator::Div, _) => {
                let is_safe = divisor.is_some()
                    || matches!(&right.op, Op::Literal(it) if it.parse::<f64>().is_ok_and(|it| it != 0.0));
                require(
                    left.kind != Kind::Int(63) && right.kind != Kind::Int(63)
                        || right.kind == Kind::Double,
                    "Python divides 64-bit integers more exactly than Spark",
                )?;
                let evidence =
                    if right.kind == Kind::Double { Evidence::Proves } else { Evidence::Suggests };
                let (left, right) = (
                    self.as_double(left, evidence, scope)?,
                    self.as_double(right, Evidence::Suggests, scope)?,
                );
                Ok(if is_safe {
                    left.binary("/", right, Kind::Double)
                } else {
                    Term::call(func::TRY_DIVIDE, [left, right], Kind::Double)
                })
            }
            (Operator::Mod | Operator::FloorDiv, Some(_)) => {
                self.expect(&left, Kind::Int(31), Evidence::Suggests, scope)?;
                let kind = self.kind(&left);
                if operation.op == Operator::Mod {
                    return Ok(Term::call(func::PMOD, [left, right.clone()], right.kind));
                }
                require(
                    matches!(kind, Kind::Int(..32)),
                    "Spark divides through doubles, which lose digits of a 64-bit integer",
                )?;
                Ok(Term::call(func::FLOOR, [left.binary("/", right, Kind::Double)], kind))
            }
            _ => Err(self.unsupported(operation)),
        }
    }

    fn arithmetic(
        &mut self,
        left: Term,
        operator: &'static str,
        right: Term,
        scope: &Scope<'a>,
    ) -> Attempt<Term> {
        if left.kind == Kind::Double || right.kind == Kind::Double {
            // A Decimal cannot be combined with a float.
            let [left, right] = [left, right].map(|it| self.as_double(it, Evidence::Proves, scope));
            return Ok(left?.binary(operator, right?, Kind::Double).present());
        }
        // The result has the inputs' type, so the declared one says which they should be.
        let wanted = if matches!(self.returns, DataType::Double | DataType::Float) {
            Kind::Double
        } else {
            Kind::Int(31)
        };
        for operand in [&left, &right].into_iter().filter(|it| !matches!(it.kind, Kind::Int(_))) {
            self.expect(operand, wanted, Evidence::Suggests, scope)?;
        }
        let (Kind::Int(a), Kind::Int(b)) = (self.kind(&left), self.kind(&right)) else {
            return Ok(left.binary(operator, right, Kind::Double).present());
        };
        // The most negative integer needs one bit more than its magnitude suggests.
        let bits = if operator == "*" { a + b + u32::from(a.min(b) >= 31) } else { a.max(b) + 1 };
        require(bits < 64, "its integers may overflow in Spark, and never do in Python")?;
        let (left, right) =
            match (bits > 31 && !left.is_long() && !right.is_long(), left.is_literal()) {
                (true, false) => (left.cast("long", Kind::Int(a)), right),
                (true, true) => (left, right.cast("long", Kind::Int(b))),
                _ => (left, right),
            };
        Ok(left.binary(operator, right, Kind::Int(bits)).present())
    }

    fn as_double(&mut self, term: Term, evidence: Evidence, scope: &Scope) -> Attempt<Term> {
        self.expect(&term, Kind::Real, evidence, scope)?;
        Ok(if term.is_literal() || self.kind(&term) == Kind::Double {
            term
        } else {
            term.cast("double", Kind::Double)
        })
    }

    pub fn ordering(
        &mut self,
        value: Term,
        op: CmpOp,
        other: Term,
        scope: &Scope<'a>,
    ) -> Attempt<Term> {
        let is_less = matches!(op, CmpOp::Lt | CmpOp::LtE) != value.is_literal();
        let operator = [[">=", ">"], ["<=", "<"]][usize::from(is_less)]
            [usize::from(matches!(op, CmpOp::Lt | CmpOp::Gt))];
        let (value, other) = if value.is_literal() { (other, value) } else { (value, other) };
        let wanted = match (other.kind, other.as_int()) {
            (Kind::Text | Kind::Date, _) => other.kind,
            (_, Some(limit)) if limit.abs() <= 1 << 24 => Kind::Number,
            (Kind::Double, _) if other.is_literal() && value.kind != Kind::Int(63) => Kind::Real,
            _ => Kind::Int(31),
        };
        // A boolean can be compared with 0 and 1 in Python, and not in Spark.
        let is_proof = wanted == Kind::Text
            || other.as_int().is_some_and(|it| !matches!(it, 0 | 1)) && wanted == Kind::Number;
        self.expect(
            &value,
            wanted,
            if is_proof { Evidence::Proves } else { Evidence::Suggests },
            scope,
        )?;
        self.expect(&other, wanted, Evidence::Suggests, scope)?;
        let may_be_nan = matches!(self.kind(&value), Kind::Double | Kind::Real | Kind::Number);
        let test = value.clone().binary(operator, other, Kind::Bool).present();
        // NaN is greater than everything in Spark, and than nothing in Python.
        Ok(if may_be_nan && !is_less {
            test.binary("&", Term::call(func::ISNAN, [value], Kind::Bool).negated(), Kind::Bool)
        } else {
            test
        })
    }

    pub fn numeric_builtin(
        &mut self,
        name: &str,
        arguments: &'a [Expr],
        scope: &Scope<'a>,
    ) -> Attempt<Term> {
        let values = arguments
            .iter()
            .map(|it| self.value(it, scope).map(Term::present))
            .collect::<Attempt<Vec<_>>>()?;
        match (name, &values[..]) {
            ("float", [value]) if value.kind.is_numeric() => {
                self.as_double(value.clone(), Evidence::Suggests, scope)
            }
            ("abs", [value])
                if value.kind == Kind::Double
                    || matches!(self.returns, DataType::Double | DataType::Float)
                        && value.kind == Kind::Unknown =>
            {
                self.expect(value, Kind::Double, Evidence::Suggests, scope)?;
                Ok(Term::call(func::ABS, values, Kind::Double))
            }
            ("abs", [value]) => {
                self.expect(value, Kind::Int(31), Evidence::Suggests, scope)?;
                match self.kind(value) {
                    Kind::Int(bits @ ..31) => Ok(Term::call(func::ABS, values, Kind::Int(bits))),
                    Kind::Int(bits @ ..63) => Ok(Term::call(
                        func::ABS,
                        [value.clone().cast("long", value.kind)],
                        Kind::Int(bits + 1),
                    )),
                    _ => Err("its integers may overflow in Spark, and never do in Python".into()),
                }
            }
            ("min" | "max", [_, _, ..]) if *self.returns != DataType::Double => {
                values
                    .iter()
                    .try_for_each(|it| self.expect(it, Kind::Int(31), Evidence::Suggests, scope))?;
                let bits = values
                    .iter()
                    .filter_map(
                        |it| if let Kind::Int(bits) = self.kind(it) { Some(bits) } else { None },
                    )
                    .max();
                Ok(Term::call(
                    if name == "max" { func::GREATEST } else { func::LEAST },
                    values,
                    Kind::Int(bits.unwrap_or(31)),
                ))
            }
            ("round", _) => {
                Err("`round` differs from `F.round` and `F.bround` on values such as 2.675".into())
            }
            ("min" | "max", _) => {
                Err(format!("`{name}` treats NaN differently from `F.greatest` and `F.least`")
                    .into())
            }
            _ => {
                Err(format!("`{name}` accepts other text than `cast`, and fails differently")
                    .into())
            }
        }
    }

    pub fn date_part(&mut self, attribute: &'a ExprAttribute, scope: &Scope<'a>) -> Attempt<Term> {
        let mut date = |expr| {
            let value = self.value(expr, scope)?;
            self.expect(&value, Kind::Date, Evidence::Suggests, scope).map(|()| value)
        };
        match (attribute.attr.as_str(), &*attribute.value) {
            ("year", value) => Ok(Term::call(func::YEAR, [date(value)?], Kind::Int(14))),
            ("month", value) => Ok(Term::call(func::MONTH, [date(value)?], Kind::Int(4))),
            ("day", value) => Ok(Term::call(func::DAYOFMONTH, [date(value)?], Kind::Int(5))),
            ("days", Expr::BinOp(it)) if it.op == Operator::Sub => {
                Ok(Term::call(func::DATEDIFF, [date(&it.left)?, date(&it.right)?], Kind::Int(22)))
            }
            (part @ ("hour" | "minute" | "second"), _) => Err(format!(
                "`.{part}` uses the Python worker's time zone, and `F.{part}` the session's"
            )
            .into()),
            _ => Err(self.unsupported(attribute)),
        }
    }
}
