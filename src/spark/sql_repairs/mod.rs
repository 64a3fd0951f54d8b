//! What Spark 4 changes in a piece of SQL, with edits that keep the text around them.

mod tokens;

use std::ops::Range;

use itertools::Itertools;
use sqlparser::ast::SelectItem;
use sqlparser::tokenizer::Token;

pub use tokens::Clause;

use super::{DataType, func, function};
use crate::settings::Version;
use crate::syntax::Embedded;
use tokens::Tokens;

#[derive(Default)]
pub struct Repair {
    /// Bytes of the text.
    pub range: Range<usize>,
    pub message: &'static str,
    /// None if no form gives the old result.
    pub edits: Vec<(Range<usize>, String)>,
    pub risks: Vec<&'static str>,
    /// It changes the name of a selected column that has no alias.
    pub shows_name: bool,
    tokens: Range<usize>,
    /// It is a cast of a bare column, which keeps that column's name.
    is_bare_cast: bool,
}

struct Query<'t> {
    sql: &'t Embedded,
    tokens: Tokens,
    top: Clause,
    target: Version,
}

pub fn of(sql: &Embedded, top: Clause, target: Version) -> Vec<Repair> {
    let Some(tokens) = Tokens::new(&sql.text) else { return Vec::new() };
    let query = Query { sql, tokens, top, target };
    let mut repairs = (0..query.tokens.all.len())
        .filter_map(|at| query.placed(query.repair_at(at)?))
        .collect_vec();
    // A grouping key must stay equal to its selected copy.
    let spelled = |it: &Repair| query.tokens.all[it.tokens.clone()].iter().join(" ").to_lowercase();
    let shown = repairs.iter().filter(|it| it.shows_name).map(spelled).collect_vec();
    let is_grouped = (0..query.tokens.all.len()).any(|at| query.tokens.word(at) == "group");
    repairs.iter_mut().for_each(|it| it.shows_name |= is_grouped && shown.contains(&spelled(it)));
    repairs
}

/// Where a query names a table, as a source or as a qualifier. The text may also be just that name.
pub fn mentions_of_table(text: &str, name: &str) -> Vec<Range<usize>> {
    let Some(tokens) = Tokens::new(text) else { return Vec::new() };
    let is_table = |at: usize| {
        at == 0
            || matches!(&*tokens.word(at - 1), "from" | "join")
            || tokens.is(at + 1, Token::Period)
    };
    (0..tokens.all.len())
        .filter(|at| tokens.word(*at) == name && is_table(*at))
        .map(|at| tokens.place(at..at + 1))
        .collect()
}

impl Query<'_> {
    /// Adds what follows from where a construct stands.
    fn placed(&self, mut repair: Repair) -> Option<Repair> {
        let (clause, item) = self.tokens.clause(repair.tokens.start, self.top);
        let has_hole = |tokens: Range<usize>| {
            tokens.into_iter().any(|at| matches!(&self.tokens.all[at], Token::Word(it) if Embedded::has_hole(&it.value)))
        };
        if has_hole(repair.tokens.clone()) {
            repair.risks.push("assumes that what is filled into the text is one expression");
        }
        repair.shows_name = clause == Clause::Select
            && !matches!(
                self.tokens.select_item(item.clone()),
                Some(SelectItem::ExprWithAlias { .. } | SelectItem::ExprWithAliases { .. })
            )
            && !(repair.is_bare_cast && item == repair.tokens);
        repair.range = self.tokens.place(repair.tokens.clone());
        (clause != Clause::None).then_some(repair)
    }

    /// A word in the letter case of the token at `like`.
    fn cased(&self, word: &str, like: usize) -> String {
        let is_upper =
            !self.sql.text[self.tokens.place(like..like + 1)].contains(char::is_lowercase);
        if is_upper { word.to_uppercase() } else { word.into() }
    }

    fn before(&self, at: usize, text: impl Into<String>) -> (Range<usize>, String) {
        let start = self.tokens.place(at..at + 1).start;
        (start..start, text.into())
    }

    fn after(&self, at: usize, text: impl Into<String>) -> (Range<usize>, String) {
        let end = self.tokens.place(at..at + 1).end;
        (end..end, text.into())
    }

    fn instead(&self, at: usize, text: impl Into<String>) -> (Range<usize>, String) {
        (self.tokens.place(at..at + 1), text.into())
    }

    fn repair_at(&self, at: usize) -> Option<Repair> {
        match self.tokens.all[at] {
            Token::Div | Token::Mod if at > 0 => self.division(at),
            Token::LBracket if at > 0 => self.index(at),
            Token::ExclamationMark if self.tokens.word(at + 1) == "in" => {
                let edits = vec![self.instead(at, self.cased("not ", at + 1))];
                Some(Repair {
                    message: "Spark 4 no longer reads `!` as `NOT` here",
                    edits,
                    tokens: at..at + 2,
                    ..Repair::default()
                })
            }
            _ => self.call(at, self.tokens.call_end(at)?),
        }
    }

    /// Whether a cast of these tokens can raise.
    fn may_fail(&self, operand: Range<usize>, target: &DataType) -> bool {
        let name = self.tokens.word(operand.start);
        let is_call = self.tokens.call_end(operand.start) == Some(operand.end - 1);
        match &self.tokens.all[operand.clone()] {
            [Token::SingleQuotedString(text) | Token::DoubleQuotedString(text)] => {
                target.may_refuse(&DataType::String)
                    && !target.reads(text)
                    && !Embedded::has_hole(text)
            }
            [Token::Number(..)] | [Token::Minus, Token::Number(..)] => false,
            [_] if name == "null" || name.starts_with("current_") => false,
            _ if is_call && name == "count" => false,
            _ if is_call && name == "date_trunc" => target.may_refuse(&DataType::Timestamp),
            _ if self.tokens.is_test(operand.clone()) => target.may_refuse(&DataType::Boolean),
            _ if is_call && matches!(&*name, "sum" | "avg" | "round") => {
                target.may_refuse(&DataType::Double)
            }
            _ => target.may_refuse(
                &function(&name).filter(|_| is_call).map(|it| it.id.result()).unwrap_or_default(),
            ),
        }
    }

    fn cast(
        &self,
        tokens: Range<usize>,
        operand: Range<usize>,
        target: &DataType,
        edits: Vec<(Range<usize>, String)>,
    ) -> Option<Repair> {
        let is_bare_cast = self.tokens.word(tokens.start) == "cast"
            && self.tokens.all[operand.end - 1] != Token::RParen
            && self.tokens.operand_start(operand.end - 1) == Some(operand.start);
        let risks = Vec::from_iter(target.has_integers().then_some(
            "assumes that no text has a decimal point, and that no number overflows or is NaN",
        ));
        let message = "on Spark 4 this cast raises on a value that does not fit, where 3.5 went on";
        (target.is_known() && self.may_fail(operand, target)).then(|| Repair {
            message,
            edits,
            risks,
            tokens,
            is_bare_cast,
            ..Repair::default()
        })
    }

    fn call(&self, at: usize, close: usize) -> Option<Repair> {
        let (name, tokens) = (self.tokens.word(at), at..close + 1);
        let comma = self.tokens.inside(at + 1).find(|it| self.tokens.is(*it, Token::Comma));
        let first = Some(at + 2..comma.unwrap_or(close)).filter(|it| !it.is_empty())?;
        let tried = || vec![self.before(at, self.cased("try_", at))];
        let as_cast = |target: &str| {
            vec![
                self.instead(at, self.cased("try_cast", at)),
                self.after(close - 1, self.cased(&format!(" as {target}"), at)),
            ]
        };
        let repair = |message, edits| {
            Some(Repair { message, edits, tokens: tokens.clone(), ..Repair::default() })
        };
        let parses = "on Spark 4 this raises on text that it cannot read, where 3.5 gave null";
        match &*name {
            "cast" => {
                let split = self
                    .tokens
                    .inside(at + 1)
                    .filter(|it| self.tokens.word(*it) == "as")
                    .last()
                    .filter(|it| (at + 3..close - 1).contains(it))?;
                let target = DataType::parse(&self.sql.text[self.tokens.place(split + 1..close)]);
                self.cast(tokens, at + 2..split, &target, tried())
            }
            "double" | "float" | "date" | "timestamp" | "boolean" | "int" | "bigint"
                if comma.is_none() =>
            {
                self.cast(tokens, first, &DataType::parse(&name), as_cast(&name))
            }
            "to_date" | "to_timestamp" | "unix_timestamp"
                if !self.may_fail(first.clone(), &DataType::Timestamp)
                    && (comma.is_none() || first.len() > 1) =>
            {
                None
            }
            "to_date" if self.target >= func::TRY_TO_DATE.function().since => {
                repair(parses, tried())
            }
            "to_date" if comma.is_none() => repair(parses, as_cast("date")),
            "to_date" => {
                let edits = vec![
                    self.instead(at, self.cased("cast(try_to_timestamp", at)),
                    self.after(close, self.cased(" as date)", at)),
                ];
                let has_separator = matches!(&self.tokens.all[close - 1], Token::SingleQuotedString(it) if !it.chars().all(char::is_alphabetic));
                let risks = Vec::from_iter((!has_separator).then_some(
                    "assumes that the column is text, and not a number such as 20240105",
                ));
                Some(Repair { risks, ..repair(parses, edits)? })
            }
            "to_timestamp" => repair(parses, tried()),
            "unix_timestamp" => {
                let quote = self.sql.free_quote;
                let format = if comma.is_some() {
                    String::new()
                } else {
                    format!(", {quote}yyyy-MM-dd HH:mm:ss{quote}")
                };
                repair(
                    parses,
                    vec![
                        self.after(at + 1, self.cased("try_to_timestamp(", at)),
                        self.after(close - 1, format + ")"),
                    ],
                )
            }
            "element_at" if matches!(self.tokens.all[close - 1], Token::Number(..)) => {
                let is_end = self.tokens.word(at + 2) == "split"
                    && self.tokens.all[close - 1].to_string() == "1";
                repair(
                    "on Spark 4 an index past the end of an array raises, where 3.5 gave null",
                    tried(),
                )
                .filter(|_| !is_end)
            }
            "size" | "cardinality" if !self.is_size_unchanged(at, close) => repair(
                "the size of null was -1 on Spark 3.5, and is silently null on Spark 4",
                vec![self.before(at, self.cased("coalesce(", at)), self.after(close, ", -1)")],
            ),
            _ => None,
        }
    }

    fn is_size_unchanged(&self, at: usize, close: usize) -> bool {
        let is_positive = || self.tokens.only_chooses(at..close + 3, self.top);
        match self.tokens.all[close + 1..] {
            [Token::Gt | Token::GtEq | Token::Eq, Token::Number(..), ..] if is_positive() => true,
            [Token::Comma, Token::Minus, ..]
                if at > 1 && self.tokens.word(at - 2) == "coalesce" =>
            {
                true
            }
            _ => matches!(&*self.tokens.word(at + 2), "collect_list" | "collect_set" | "array"),
        }
    }

    fn division(&self, at: usize) -> Option<Repair> {
        let end = self.tokens.operand_end(at + 1)?;
        let divisor = &self.tokens.all[at + 1..end];
        let is_constant = divisor.iter().all(|it| !matches!(it, Token::Word(_)));
        let item = self.tokens.clause(at, self.top).1;
        // A `CASE` or an `IF` that compares the divisor with zero guards it.
        let is_tested = self.tokens.all[item.start..at].windows(divisor.len() + 2).any(|it| {
            it.starts_with(divisor) && matches!(&it[divisor.len()..], [Token::Eq | Token::Neq | Token::Gt, Token::Number(zero, _)] if zero.parse() == Ok(0.0))
        }) && item.into_iter().any(|it| matches!(&*self.tokens.word(it), "case" | "if" | "iff"));
        let name = self.tokens.word(at + 1);
        if is_constant
            || is_tested
            || name == "nullif"
            || name == "count" && self.tokens.is(at + 3, Token::Mul)
        {
            return None;
        }
        let nullif = if self.sql.text.contains("SELECT") { "NULLIF" } else { "nullif" };
        let is_bracketed = self.tokens.is(at + 1, Token::LParen)
            && self.tokens.inside(at + 1).last() == Some(end - 1)
            && !matches!(&*self.tokens.word(at + 2), "select" | "with");
        let edits = match divisor.iter().any(|it| it.to_string().to_lowercase().starts_with("rand"))
        {
            true => Vec::new(),
            false if is_bracketed => {
                vec![self.before(at + 1, nullif), self.after(end - 2, ", 0.0")]
            }
            false => vec![self.before(at + 1, format!("{nullif}(")), self.after(end - 1, ", 0.0)")],
        };
        Some(Repair {
            message: "on Spark 4 a division by zero raises, where 3.5 gave null",
            edits,
            tokens: at..end,
            ..Repair::default()
        })
    }

    fn index(&self, at: usize) -> Option<Repair> {
        let [Token::Number(index, _), Token::RBracket, ..] = &self.tokens.all[at + 1..] else {
            return None;
        };
        let start = self.tokens.operand_start(at - 1)?;
        let maker =
            self.tokens.call_end(start).map(|_| self.tokens.word(start)).unwrap_or_default();
        let is_array = matches!(
            &*maker,
            "split"
                | "collect_list"
                | "collect_set"
                | "sort_array"
                | "filter"
                | "regexp_extract_all"
        );
        (maker != "split" || index != "0").then(|| Repair {
            message: "on Spark 4 an index past the end of an array raises, where 3.5 gave null",
            edits: vec![
                self.before(start, "get("),
                self.instead(at, ", "),
                self.instead(at + 2, ")"),
            ],
            risks: Vec::from_iter(
                (!is_array).then_some(
                    "assumes that the column is an array, and not a map with integer keys",
                ),
            ),
            tokens: start..at + 3,
            ..Repair::default()
        })
    }
}
