//! Patterns with `$X` and `$$$XS`, matched on ruff's tree with imports and types resolved.

mod matching;
mod rewriting;

use std::collections::BTreeMap;

use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, walk_expr};
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;
use serde::Deserialize;

pub use matching::Match;

use crate::settings::Version;
use crate::spark::{Kind, Member, function, members_named};
use crate::syntax::MethodCall;

/// What stands for `$` once a pattern is Python.
const ONE: &str = "_one_";
const MANY: &str = "_many_";

/// What a metavariable may match.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum Constraint {
    DataFrame,
    Column,
    Window,
    Session,
    Reader,
    StreamReader,
    Writer,
    StreamWriter,
    Grouped,
    #[serde(rename = "string")]
    String,
    #[serde(rename = "number")]
    Number,
}

impl Constraint {
    fn kind(self) -> Option<Kind> {
        Some(match self {
            Self::DataFrame => Kind::DataFrame,
            Self::Column => Kind::Column,
            Self::Window => Kind::Window,
            Self::Session => Kind::Session,
            Self::Reader => Kind::Reader,
            Self::StreamReader => Kind::StreamReader,
            Self::Writer => Kind::Writer,
            Self::StreamWriter => Kind::StreamWriter,
            Self::Grouped => Kind::Grouped,
            Self::String | Self::Number => return None,
        })
    }
}

/// One expression with metavariables.
struct Template {
    text: String,
    expr: Expr,
}

pub struct Pattern {
    find: Template,
    replace: Option<Template>,
    constraints: BTreeMap<String, Constraint>,
    /// Each name that the rewrite needs, with the statement that imports it.
    imports: Vec<(String, String)>,
    /// A method of a Spark class that every match calls, and how deep in the match that call is.
    anchor: Option<(&'static [&'static Member], usize)>,
}

/// The text of the card that is at fault, and why.
#[derive(Debug)]
pub struct BadPattern {
    pub text: String,
    pub cause: String,
}

impl Pattern {
    pub fn new(
        pattern: &str,
        rewrite: Option<&str>,
        constraints: &BTreeMap<String, Constraint>,
        imports: &[String],
    ) -> Result<Self, BadPattern> {
        let find = Template::parse(pattern)?;
        if metavariable(&find.expr).is_some() {
            return Err(bad(pattern, "a pattern must be more than a metavariable"));
        }
        let replace = rewrite.map(Template::parse).transpose()?;
        let known = find.names();
        if let Some(name) = replace.iter().flat_map(Template::names).find(|it| !known.contains(it))
        {
            let name = name.replace(ONE, "$").replace(MANY, "$$$");
            return Err(bad(
                rewrite.unwrap_or(pattern),
                &format!("`{name}` is not in the pattern"),
            ));
        }
        let calls = |it: &Template| it.unknown_functions().map(String::from).collect::<Vec<_>>();
        if let Some(name) = replace.iter().flat_map(calls).find(|it| !calls(&find).contains(it)) {
            let cause = format!("`pyspark.sql.functions` has no `{name}` in any version");
            return Err(bad(rewrite.unwrap_or(pattern), &cause));
        }
        let import = |statement: &String| {
            let parsed = ruff_python_parser::parse_module(statement).ok();
            let is_import = parsed.is_some_and(|it| {
                matches!(it.suite()[..], [Stmt::Import(_) | Stmt::ImportFrom(_)])
            });
            let name = statement
                .rsplit(' ')
                .next()
                .and_then(|it| it.split('.').next())
                .filter(|_| is_import && !statement.contains([',', '*', '(']));
            name.map(|it| (it.to_string(), statement.clone()))
                .ok_or_else(|| bad(statement, "each entry of `imports` must import one name"))
        };
        let constraints: BTreeMap<_, _> =
            constraints.iter().map(|(name, it)| (name.replacen('$', ONE, 1), *it)).collect();
        let method = |expr: &Expr| {
            let MethodCall { receiver, name, .. } = MethodCall::of(expr)?;
            let is_spark =
                metavariable(receiver).and_then(|it| constraints.get(it)?.kind()).is_some()
                    || receiver.as_call_expr().is_some_and(|it| {
                        matches!(pyspark_member(&it.func), Some((Kind::Functions, _)))
                    });
            Some(members_named(name)).filter(|it| is_spark && !it.is_empty())
        };
        let nodes = nodes_of(&find.expr);
        let depth = |inner: &Expr| {
            nodes.iter().filter(|it| it.range().contains_range(inner.range())).count() - 1
        };
        let anchor = nodes.iter().find_map(|it| Some((method(it)?, depth(it))));
        Ok(Self {
            anchor,
            find,
            replace,
            constraints,
            imports: imports.iter().map(import).collect::<Result<_, _>>()?,
        })
    }

    /// The functions and methods that the rewrite adds, each with the first Spark that has it.
    pub fn new_apis(&self) -> Vec<(&'static str, Version)> {
        let apis = |template: &Template| {
            let used =
                nodes_of(&template.expr).into_iter().filter_map(|node| {
                    match pyspark_member(node) {
                        Some((_, name)) => function(name).map(|known| (known.name, known.since)),
                        None => members_named(&node.as_attribute_expr()?.attr)
                            .iter()
                            .filter(|member| member.on.is_spark())
                            .map(|member| (member.name, member.since))
                            .min_by_key(|(_, since)| *since),
                    }
                });
            used.collect::<Vec<_>>()
        };
        let old = apis(&self.find);
        self.replace.iter().flat_map(apis).filter(|api| !old.contains(api)).collect()
    }

    pub fn has(&self, metavariable: &str) -> bool {
        self.find.names().contains(&metavariable.replacen('$', ONE, 1))
    }
}

fn bad(text: &str, cause: &str) -> BadPattern {
    BadPattern { text: text.to_string(), cause: cause.to_string() }
}

impl Template {
    fn parse(source: &str) -> Result<Self, BadPattern> {
        let (mut text, mut quote, mut rest) = (String::new(), None, source.trim());
        while let Some(c) = rest.chars().next() {
            let (written, length) = match (c, quote) {
                ('$', None) if rest.starts_with("$$$") => (format!("*{MANY}"), 3),
                ('$', None) => (ONE.to_string(), 1),
                ('\\', Some(_)) => {
                    (rest.chars().take(2).collect(), rest.chars().take(2).map(char::len_utf8).sum())
                }
                _ => (c.to_string(), c.len_utf8()),
            };
            if matches!(c, '"' | '\'') && quote.is_none_or(|it| it == c) {
                quote = quote.xor(Some(c));
            }
            text.push_str(&written);
            rest = &rest[length..];
        }
        let parsed = ruff_python_parser::parse_expression(&text);
        let expr = parsed
            .map_err(|it| bad(source, &format!("not a Python expression: {}", it.error)))?
            .into_expr();
        let is_misplaced = |it: &Expr| match it {
            Expr::Attribute(it) => it.attr.starts_with(ONE),
            Expr::Call(it) => {
                it.arguments.args.iter().filter(|it| many(it).is_some()).count() > 1
                    || it
                        .arguments
                        .keywords
                        .iter()
                        .any(|it| it.arg.as_ref().is_some_and(|it| it.starts_with(ONE)))
            }
            Expr::Lambda(_) | Expr::FString(_) | Expr::Dict(_) | Expr::Set(_) => {
                text[it.range()].contains(MANY)
            }
            _ => false,
        };
        if any_over_expr(&expr, is_misplaced) {
            return Err(bad(
                source,
                "`$X` stands for an expression, and `$$$XS`, once, for the rest of a call's arguments or a list's items",
            ));
        }
        Ok(Self { text, expr })
    }

    /// The `name` of each `F.name(...)` that is no function of Spark's.
    fn unknown_functions(&self) -> impl Iterator<Item = &str> {
        let callees = nodes_of(&self.expr)
            .into_iter()
            .filter_map(|it| pyspark_member(&it.as_call_expr()?.func));
        callees
            .filter(|(module, name)| *module == Kind::Functions && function(name).is_none())
            .map(|(_, name)| name)
    }

    fn names(&self) -> Vec<String> {
        let names = nodes_of(&self.expr).into_iter().filter_map(Expr::as_name_expr);
        names
            .filter(|it| it.id.starts_with(ONE) || it.id.starts_with(MANY))
            .map(|it| it.id.to_string())
            .collect()
    }
}

/// Every node of a template, outermost first.
fn nodes_of(expr: &Expr) -> Vec<&Expr> {
    struct Collector<'t>(Vec<&'t Expr>);
    impl<'t> SourceOrderVisitor<'t> for Collector<'t> {
        fn visit_expr(&mut self, expr: &'t Expr) {
            self.0.push(expr);
            walk_expr(self, expr);
        }
    }
    let mut collector = Collector(Vec::new());
    collector.visit_expr(expr);
    collector.0
}

fn metavariable(expr: &Expr) -> Option<&str> {
    expr.as_name_expr().map(|it| it.id.as_str()).filter(|it| it.starts_with(ONE))
}

fn many(expr: &Expr) -> Option<&str> {
    expr.as_starred_expr()?
        .value
        .as_name_expr()
        .map(|it| it.id.as_str())
        .filter(|it| it.starts_with(MANY))
}

/// The member in `F.member` or `T.member`, with the module that the letter stands for.
fn pyspark_member(expr: &Expr) -> Option<(Kind, &str)> {
    let attribute = expr.as_attribute_expr()?;
    match attribute.value.as_name_expr()?.id.as_str() {
        "F" => Some((Kind::Functions, &attribute.attr)),
        "T" => Some((Kind::Types, &attribute.attr)),
        _ => None,
    }
}
