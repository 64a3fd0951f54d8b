//! From SQL text to the same [`Column`]s that the API builds.

use itertools::Itertools;
use ruff_python_ast::{CmpOp, Expr, Operator, UnaryOp};
use sqlparser::ast::{self, BinaryOperator, FunctionArg, FunctionArgExpr, SelectItem, SetExpr};
use sqlparser::tokenizer::Token;

use super::column::Site;
use super::{Column, Op};
use crate::python::Value;
use crate::spark::{self, Accepts, Class, DataType, column, func, sql};
use crate::syntax::id;

/// Stands for each unknown part of a query, so that the rest can be parsed.
const HOLE: &str = "sparkfix_hole";

/// Opens a variable, which Spark replaces before it parses, even inside quotes.
const VARIABLE: &str = "${";

/// Functions that only SQL has, and that compute a value from one row.
const SCALARS: &[&str] = &["if", "iff", "mod"];

/// One expression, perhaps with an alias. `text` is the value of the Python expression `origin`.
pub fn expression(text: &Value, origin: &Expr) -> Column {
    let lowering = Sql { site: Site { node: id(origin), is_whole: false } };
    let Some(known) = text.as_str().filter(|it| !it.contains(VARIABLE)) else {
        return lowering.unknown(text.clone());
    };
    match sql::parse(known, |parser| parser.parse_select_item()) {
        Some(item) => lowering.item(&item),
        None => lowering.loosely(known),
    }
}

/// The items that a query selects, and whether their types are its own, as a union's are not.
pub fn projection(text: &Value, origin: &Expr) -> Option<(Vec<Column>, bool)> {
    let lowering = Sql { site: Site { node: id(origin), is_whole: false } };
    let query = sql::parse(&text.text()?.known_parts(HOLE), |parser| parser.parse_query())?;
    let is_unknown = |item: &str| item.contains(HOLE) || item.contains(VARIABLE);
    let (mut body, mut is_alone) = (plain(&query)?, true);
    let select = loop {
        match body {
            SetExpr::Select(select) => break select,
            SetExpr::Query(inner) => body = plain(inner)?,
            SetExpr::SetOperation { left, .. } => (body, is_alone) = (left, false),
            _ => return None,
        }
    };
    let items = select.projection.iter().map(|item| match is_unknown(&item.to_string()) {
        true => lowering.unknown(text.clone()),
        false => lowering.item(item),
    });
    Some((items.collect(), is_alone)).filter(|_| !select.projection.is_empty())
}

fn plain(query: &ast::Query) -> Option<&SetExpr> {
    query.pipe_operators.is_empty().then_some(&query.body)
}

struct Sql {
    site: Site,
}

impl Sql {
    fn node(&self, op: Op, args: impl Into<Vec<Column>>) -> Column {
        Column::new(op, args.into(), self.site)
    }

    fn literal(&self, value: Value) -> Column {
        self.node(Op::Literal(value), [])
    }

    fn unknown(&self, text: Value) -> Column {
        self.node(Op::Unknown(text, Accepts::ColumnOrValue), [])
    }

    fn item(&self, item: &SelectItem) -> Column {
        let aliased = |expr, aliases: &[ast::Ident]| {
            let names = aliases.iter().map(|alias| self.literal(alias.value.as_str().into()));
            self.node(
                Op::Method(column::ALIAS),
                std::iter::once(self.lower(expr)).chain(names).collect_vec(),
            )
        };
        match item {
            SelectItem::UnnamedExpr(expr) => self.lower(expr),
            SelectItem::ExprWithAlias { expr, alias } if is_name(alias) => {
                aliased(expr, std::slice::from_ref(alias))
            }
            SelectItem::ExprWithAliases { expr, aliases } => aliased(expr, aliases),
            _ => match item.to_string() {
                star if star.ends_with('*') && !star.contains(' ') => {
                    self.node(Op::Name(star.as_str().into()), [])
                }
                other => self.loosely(&other),
            },
        }
    }

    fn lower(&self, expr: &ast::Expr) -> Column {
        self.exactly(expr).unwrap_or_else(|| self.loosely(&expr.to_string()))
    }

    fn exactly(&self, expr: &ast::Expr) -> Option<Column> {
        use ast::Expr as E;
        let method = |method, parts: &[&ast::Expr]| {
            self.node(Op::Method(method), parts.iter().map(|part| self.lower(part)).collect_vec())
        };
        let unless = |is_negated: bool, test| {
            if is_negated { self.node(Op::Unary(UnaryOp::Invert), [test]) } else { test }
        };
        Some(match expr {
            E::Nested(inner) => self.lower(inner),
            E::Identifier(name) => self.path(std::slice::from_ref(name))?,
            E::CompoundIdentifier(parts) => self.path(parts)?,
            E::Value(constant) => self.literal(match &constant.value {
                ast::Value::Number(digits, false) => Value::Int(digits.parse().ok()?),
                ast::Value::SingleQuotedString(text) | ast::Value::DoubleQuotedString(text) => {
                    text.as_str().into()
                }
                ast::Value::Boolean(value) => Value::Bool(*value),
                ast::Value::Null => Value::None,
                _ => return None,
            }),
            E::IsNull(inner) => method(column::IS_NULL, &[inner]),
            E::IsNotNull(inner) => method(column::IS_NOT_NULL, &[inner]),
            E::UnaryOp { op: ast::UnaryOperator::Not, expr } => unless(true, self.lower(expr)),
            E::BinaryOp { left, op, right } => {
                self.node(operator(op)?, [self.lower(left), self.lower(right)])
            }
            E::Between { expr, negated, low, high } => {
                unless(*negated, method(column::BETWEEN, &[expr, low, high]))
            }
            E::In { expr, target: ast::InTarget::List(values), negated, .. } => unless(
                *negated,
                method(column::ISIN, &std::iter::once(&**expr).chain(values).collect_vec()),
            ),
            E::Like { negated, any: false, expr, pattern, escape_char: None } => {
                unless(*negated, method(column::LIKE, &[expr, pattern]))
            }
            E::RLike { negated, expr, pattern, .. } => {
                unless(*negated, method(column::RLIKE, &[expr, pattern]))
            }
            E::Cast { kind, expr, data_type, .. } => {
                let cast =
                    if *kind == ast::CastKind::TryCast { column::TRY_CAST } else { column::CAST };
                let target = self.literal(Value::Type(sql::converted(data_type).known()?));
                self.node(Op::Method(cast), [self.lower(expr), target])
            }
            E::Case { operand: None, conditions, else_result, .. } => {
                let mut branches = conditions
                    .iter()
                    .map(|when| [self.lower(&when.condition), self.lower(&when.result)]);
                let first = self.node(Op::Func(func::WHEN), branches.next()?);
                let chain = branches.fold(first, |chain, [test, value]| {
                    self.node(Op::Method(column::WHEN), [chain, test, value])
                });
                match else_result {
                    Some(fallback) => {
                        self.node(Op::Method(column::OTHERWISE), [chain, self.lower(fallback)])
                    }
                    None => chain,
                }
            }
            E::Function(call) => self.call(call)?,
            _ => return None,
        })
    }

    fn path(&self, parts: &[ast::Ident]) -> Option<Column> {
        let spelled = |part: &ast::Ident| match part.value.contains(['.', '`', '*']) {
            true => format!("`{}`", part.value.replace('`', "``")),
            false => part.value.clone(),
        };
        parts
            .iter()
            .all(is_name)
            .then(|| self.node(Op::Name(parts.iter().map(spelled).join(".").as_str().into()), []))
    }

    fn call(&self, call: &ast::Function) -> Option<Column> {
        let function = spark::function(&call.name.to_string().to_lowercase())?;
        let ast::FunctionArguments::List(list) = &call.args else { return None };
        let parameters = function.signature.0;
        // `date_add(DAY, 1, x)` is another function than the API's.
        let is_same_function = function.id.name() == function.name
            && !matches!(function.class, Class::Opaque | Class::Other)
            && (list.args.len() <= parameters.len() || parameters.iter().any(|it| it.repeats));
        let has_modifiers = list.duplicate_treatment.is_some()
            || !list.clauses.is_empty()
            || call.filter.is_some()
            || call.null_treatment.is_some()
            || !call.within_group.is_empty();
        if !is_same_function || has_modifiers {
            return None;
        }
        let args = list.args.iter().map(|argument| match argument {
            FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => Some(self.lower(expr)),
            FunctionArg::Unnamed(FunctionArgExpr::Wildcard) if function.id == func::COUNT => {
                Some(self.literal(Value::Int(1)))
            }
            _ => None,
        });
        let called = self.node(Op::Func(function.id), args.collect::<Option<Vec<_>>>()?);
        Some(match &call.over {
            Some(window) => {
                self.node(Op::Method(column::OVER), [called, self.loosely(&window.to_string())])
            }
            None => called,
        })
    }

    /// Every word of `text` counts as a column, and every call as the function of that name.
    fn loosely(&self, text: &str) -> Column {
        let Some(tokens) = sql::tokens(text) else { return self.unknown(text.into()) };
        let mut parts = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            let is_called = tokens.get(at + 1) == Some(&Token::LParen);
            let opens_item = at == 0
                || matches!(tokens[at - 1], Token::LParen | Token::Comma | Token::Period)
                || matches!(&tokens[at - 1], Token::Word(word) if word.value.eq_ignore_ascii_case("distinct"));
            match token {
                Token::Mul if opens_item => parts.push(self.node(Op::Name("*".into()), [])),
                Token::Word(word) => {
                    let name = word.value.to_lowercase();
                    let is_syntax = word.keyword != sqlparser::keywords::Keyword::NoKeyword
                        || SCALARS.contains(&&*name)
                        || DataType::simple(&name).is_some();
                    parts.push(match spark::function(&name).filter(|_| is_called) {
                        _ if name == "over" && word.quote_style.is_none() => {
                            self.unknown(text.into())
                        }
                        _ if matches!(&*name, "like" | "ilike" | "rlike" | "regexp")
                            && word.quote_style.is_none() =>
                        {
                            self.node(Op::Func(spark::func::RLIKE), [])
                        }
                        Some(function) if function.class != Class::Opaque => {
                            self.node(Op::Func(function.id), [])
                        }
                        _ if is_called && !is_syntax => self.unknown(text.into()),
                        _ => self.node(Op::Name(word.value.as_str().into()), []),
                    });
                }
                _ => {}
            }
        }
        self.node(Op::Sql(tokens.iter().join(" ").into()), parts)
    }
}

/// `1D` is a number, and `'a' 'b'` is one string.
fn is_name(word: &ast::Ident) -> bool {
    match word.quote_style {
        Some(quote) => quote == '`',
        None => !word.value.starts_with(|letter: char| letter.is_ascii_digit()),
    }
}

fn operator(op: &BinaryOperator) -> Option<Op> {
    Some(match op {
        BinaryOperator::Plus => Op::Binary(Operator::Add),
        BinaryOperator::Minus => Op::Binary(Operator::Sub),
        BinaryOperator::Multiply => Op::Binary(Operator::Mult),
        BinaryOperator::Divide => Op::Binary(Operator::Div),
        BinaryOperator::Modulo => Op::Binary(Operator::Mod),
        BinaryOperator::And => Op::Binary(Operator::BitAnd),
        BinaryOperator::Or => Op::Binary(Operator::BitOr),
        BinaryOperator::Eq => Op::Compare(CmpOp::Eq),
        BinaryOperator::NotEq => Op::Compare(CmpOp::NotEq),
        BinaryOperator::Lt => Op::Compare(CmpOp::Lt),
        BinaryOperator::LtEq => Op::Compare(CmpOp::LtE),
        BinaryOperator::Gt => Op::Compare(CmpOp::Gt),
        BinaryOperator::GtEq => Op::Compare(CmpOp::GtE),
        BinaryOperator::Spaceship => Op::Method(column::EQ_NULL_SAFE),
        _ => return None,
    })
}
