//! String methods, slices and formatting.

use ruff_python_ast::{Expr, ExprFString, ExprSubscript, FStringPart, InterpolatedStringElement};

use super::lower::{Evidence, Lowering, Scope};
use super::regex::escaped;
use super::term::{Kind, Op, Term};
use crate::edit::{Attempt, require};
use crate::python::Value;
use crate::spark::{Func, column, func};
use crate::syntax::MethodCall;

/// No string in a row has more characters than this many bits count.
const LENGTH: Kind = Kind::Int(29);

/// The methods that have a near relative in Spark which is not exact.
const NEAR: &[(&str, Func)] = &[
    ("title", func::INITCAP),
    ("capitalize", func::INITCAP),
    ("casefold", func::LOWER),
    ("zfill", func::LPAD),
    ("isdigit", func::RLIKE),
    ("isalpha", func::RLIKE),
    ("strftime", func::DATE_FORMAT),
    ("format", func::FORMAT_STRING),
];

pub fn concat(parts: Vec<Term>) -> Term {
    let flat = parts.into_iter().flat_map(|it| {
        if it.op == Op::Function(func::CONCAT) && !it.is_nullable { it.parts } else { vec![it] }
    });
    match <[Term; 1]>::try_from(flat.collect::<Vec<_>>()) {
        Ok([only]) => only,
        Err(parts) if parts.is_empty() => Term::text(""),
        Err(parts) => Term::call(func::CONCAT, parts, Kind::Text),
    }
}

fn text(function: Func, parts: impl Into<Vec<Term>>) -> Term {
    Term::call(function, parts, Kind::Text)
}

impl<'a> Lowering<'_, 'a> {
    pub fn text_value(
        &mut self,
        expr: &'a Expr,
        evidence: Evidence,
        scope: &Scope<'a>,
    ) -> Attempt<Term> {
        let value = self.value(expr, scope)?;
        self.expect(&value, Kind::Text, evidence, scope).map(|()| Term {
            kind: Kind::Text,
            is_nullable: false,
            ..value
        })
    }

    /// As `str` writes it. Null stays null.
    pub fn as_text(&mut self, value: Term, scope: &Scope) -> Attempt<Term> {
        match (self.kind(&value), value.as_int()) {
            (_, Some(number)) => Ok(Term::text(number.to_string())),
            (Kind::Int(_) | Kind::Date, _) => Ok(value.cast("string", Kind::Text)),
            _ => self
                .expect(&value, Kind::Text, Evidence::Suggests, scope)
                .map(|()| Term { kind: Kind::Text, ..value }),
        }
    }

    pub fn length(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Attempt<Term> {
        match self.value(expr, scope)? {
            list if list.kind == Kind::Texts => Ok(Term::call(func::SIZE, [list], LENGTH)),
            _ => Ok(Term::call(
                func::LENGTH,
                [self.text_value(expr, Evidence::Suggests, scope)?],
                LENGTH,
            )),
        }
    }

    pub fn formatted(&mut self, string: &'a ExprFString, scope: &Scope<'a>) -> Attempt<Term> {
        let mut parts = Vec::new();
        for part in &string.value {
            let FStringPart::FString(part) = part else {
                parts.extend(part.as_literal().map(|it| Term::text(it.as_str())));
                continue;
            };
            for element in &part.elements {
                parts.push(match element {
                    InterpolatedStringElement::Literal(it) => Term::text(&*it.value),
                    InterpolatedStringElement::Interpolation(it) => {
                        require(
                            it.format_spec.is_none()
                                && it.debug_text.is_none()
                                && it.conversion.to_char().is_none(),
                            "a format specification rounds differently from `F.format_string`",
                        )?;
                        let value = self.value(&it.expression, scope)?;
                        self.as_text(value, scope)?.or_else(Term::text("None"))
                    }
                });
            }
        }
        Ok(concat(parts))
    }

    pub fn method(&mut self, call: MethodCall<'a>, scope: &Scope<'a>) -> Attempt<Term> {
        let name = call.name.as_str();
        if let Some((_, near)) = NEAR.iter().find(|(it, _)| *it == name) {
            return Err(
                format!("`.{name}()` is close to `F.{}` but not the same", near.name()).into()
            );
        }
        if matches!(name, "weekday" | "isoformat") && call.arguments.is_empty() {
            let date = self.value(call.receiver, scope)?;
            self.expect(&date, Kind::Date, Evidence::Suggests, scope)?;
            let date = Term { is_nullable: false, ..date };
            return Ok(if name == "weekday" {
                Term::call(func::WEEKDAY, [date], Kind::Int(3))
            } else {
                date.cast("string", Kind::Text)
            });
        }
        let choices = match &call.arguments.args[..] {
            [Expr::Tuple(it)] if name.ends_with("swith") => &it.elts[..],
            arguments => arguments,
        };
        let arguments =
            choices.iter().map(|it| self.value(it, scope)).collect::<Attempt<Vec<_>>>()?;
        let value = self.text_value(call.receiver, Evidence::Proves, scope).map_err(|it| {
            if it.starts_with("it uses") { self.unsupported(call.own_range()) } else { it }
        })?;
        let literals: Vec<_> = arguments.iter().map_while(Term::as_text).collect();
        let all_text = literals.len() == arguments.len();
        Ok(match (name, &literals[..], &arguments[..]) {
            ("upper", _, []) => text(func::UPPER, [value]),
            ("lower", _, []) => text(func::LOWER, [value]),
            ("strip", _, []) => {
                text(func::BTRIM, [value, Term::new(Op::Whitespace, [], Kind::Text)])
            }
            ("lstrip", _, []) => text(
                func::REGEXP_REPLACE,
                [value, Term::text(r"(?U)^[\s\x1c-\x1f]+"), Term::text("")],
            ),
            ("rstrip", _, []) => text(
                func::REGEXP_REPLACE,
                [value, Term::text(r"(?U)(?<![\s\x1c-\x1f])[\s\x1c-\x1f]+\z"), Term::text("")],
            ),
            ("strip", [" "], [_]) => text(func::TRIM, [value]),
            ("lstrip", [" "], [_]) => text(func::LTRIM, [value]),
            ("rstrip", [" "], [_]) => text(func::RTRIM, [value]),
            ("strip", [set], [characters]) if !set.is_empty() => {
                text(func::BTRIM, [value, characters.clone()])
            }
            ("startswith" | "endswith", [_, ..], _) if all_text && call.arguments.len() == 1 => {
                let tests = arguments.iter().map(|it| {
                    value.clone().is(
                        if name == "startswith" { column::STARTSWITH } else { column::ENDSWITH },
                        [it.clone()],
                    )
                });
                tests.reduce(|a, b| a.binary("|", b, Kind::Bool)).unwrap_or(Term::boolean(false))
            }
            ("find", [part], [needle]) if !part.is_empty() => Term::call(
                func::INSTR,
                [value, needle.clone()],
                LENGTH,
            )
            .binary("-", Term::int(1), LENGTH),
            ("replace", [old, _], [a, b]) if !old.is_empty() => {
                text(func::REPLACE, [value, a.clone(), b.clone()])
            }
            ("split", _, []) => Term::call(
                func::REGEXP_EXTRACT_ALL,
                [value, Term::text(r"(?U)[^\s\x1c-\x1f]+"), Term::int(0)],
                Kind::Texts,
            ),
            ("split", [separator], [_]) if !separator.is_empty() => {
                Term::call(func::SPLIT, [value, Term::text(escaped(separator))], Kind::Texts)
            }
            ("split", [separator], [_, most])
                if !separator.is_empty() && most.as_int() > Some(0) =>
            {
                Term::call(
                    func::SPLIT,
                    [
                        value,
                        Term::text(escaped(separator)),
                        Term::int(most.as_int().unwrap_or(0) + 1),
                    ],
                    Kind::Texts,
                )
            }
            ("join", _, [list]) if list.kind == Kind::Texts && value.is_literal() => {
                text(func::ARRAY_JOIN, [list.clone(), value])
            }
            ("rjust" | "ljust", _, [width, fill])
                if width.as_int().is_some() && fill.as_text().is_some() =>
            {
                // Spark's padding also truncates.
                let is_short = Term::call(func::LENGTH, [value.clone()], LENGTH).binary(
                    "<",
                    width.clone(),
                    Kind::Bool,
                );
                let padded = text(
                    if name == "rjust" { func::LPAD } else { func::RPAD },
                    [value.clone(), width.clone(), fill.clone()],
                );
                Term::choice(is_short, padded, value, Kind::Text)
            }
            _ => return Err(self.unsupported(call.own_range())),
        })
    }

    pub fn subscript(&mut self, subscript: &'a ExprSubscript, scope: &Scope<'a>) -> Attempt<Term> {
        let is_table = matches!(self.known(&subscript.value, scope), Some(Value::Mapping(_)));
        if is_table || self.constant(&subscript.value, scope).is_ok_and(Expr::is_dict_expr) {
            return self.lookup(&subscript.value, std::slice::from_ref(&*subscript.slice), scope);
        }
        let unsupported = self.unsupported(subscript);
        let mut index = |expr: Option<&'a Expr>| {
            expr.map(|it| self.value(it, scope)?.as_int().ok_or(unsupported.clone())).transpose()
        };
        let (start, end, step) = match &*subscript.slice {
            Expr::Slice(it) => (
                index(it.lower.as_deref())?,
                index(it.upper.as_deref())?,
                index(it.step.as_deref())?,
            ),
            only => {
                let at = index(Some(only))?.unwrap_or(0);
                return self.item(&subscript.value, at, scope);
            }
        };
        let value = self.text_value(&subscript.value, Evidence::Suggests, scope)?;
        Ok(match (start.unwrap_or(0), end, step) {
            (0, None, Some(-1)) if start.is_none() => text(func::REVERSE, [value]),
            (from @ 0.., Some(to), None) if from <= to => {
                text(func::SUBSTRING, [value, Term::int(from + 1), Term::int(to - from)])
            }
            (from @ 0.., None, None) => text(func::SUBSTR, [value, Term::int(from + 1)]),
            (from, None, None) => text(func::SUBSTRING, [value, Term::int(from), Term::int(-from)]),
            (0, Some(to @ ..0), None) => text(
                func::LEFT,
                [
                    value.clone(),
                    Term::call(func::LENGTH, [value], LENGTH).binary("-", Term::int(-to), LENGTH),
                ],
            ),
            _ => return Err(unsupported),
        })
    }

    fn item(&mut self, container: &'a Expr, at: i64, scope: &Scope<'a>) -> Attempt<Term> {
        let list = self.value(container, scope)?;
        if list.kind != Kind::Texts {
            let value = self.text_value(container, Evidence::Suggests, scope)?;
            return Ok(text(
                func::SUBSTRING,
                [value, Term::int(if at < 0 { at } else { at + 1 }), Term::int(1)],
            ));
        }
        let is_split = list.op == Op::Function(func::SPLIT) && list.parts.len() == 2;
        let separator = list
            .parts
            .get(1)
            .and_then(Term::as_text)
            .filter(|_| is_split)
            .map(super::regex::unescaped);
        Ok(match (separator, at) {
            (Some(separator), 0) => text(
                func::SUBSTRING_INDEX,
                [list.parts[0].clone(), Term::text(separator), Term::int(1)],
            ),
            // From the right, a separator that can overlap itself is found in other places.
            (Some(separator), -1) if separator.chars().count() == 1 => text(
                func::SUBSTRING_INDEX,
                [list.parts[0].clone(), Term::text(separator), Term::int(-1)],
            ),
            (_, 0..) => text(func::GET, [list, Term::int(at)]),
            _ => text(func::TRY_ELEMENT_AT, [list, Term::int(at)]),
        })
    }
}
