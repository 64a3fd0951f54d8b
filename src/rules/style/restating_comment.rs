use std::sync::LazyLock;

use itertools::Itertools;
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextRange};

use crate::edit::{Edit, Fix};
use crate::rewrite::wording::words;
use crate::rules::Context;
use crate::source::{Vocabulary, vocabulary};
use crate::syntax::{id, suites};

static FILLER: Vocabulary = LazyLock::new(|| {
    vocabulary(
        "a an the of to in on by with and from into as it all now then column columns \
    dataframe df data rows table using new",
    )
});

/// A comment's word, and the words of code that say the same.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("remove", &["drop"]),
    ("display", &["show"]),
    ("print", &["show"]),
    ("sort", &["order"]),
    ("add", &["with"]),
    ("create", &["with", "builder"]),
    ("load", &["read"]),
    ("save", &["write"]),
    ("session", &["builder"]),
    ("filter", &["where"]),
];

pub fn check(cx: &Context) {
    let statements =
        cx.calls.iter().map(|it| cx.statement(id(it.expr))).dedup_by(|a, b| id(*a) == id(*b));
    for stmt in statements.filter(|it| suites(it).next().is_none() && cx.starts_line(it.start())) {
        let Ok(comment) = cx.comments_above(stmt.start()).exactly_one() else { continue };
        let text = cx.source(comment)[1..].trim();
        // Headings, links, tickets, pragmas and code all have punctuation or digits.
        let is_prose = text.chars().all(|c| c.is_ascii_alphabetic() || " _.".contains(c))
            && text.contains(' ')
            && !text.split(' ').any(|it| it.len() > 1 && !it.contains(char::is_lowercase));
        let (block, index) = cx.block(stmt);
        // Above several statements, it is their heading.
        let is_heading = block.get(index + 1).is_some_and(|next| {
            cx.text.count_lines(TextRange::new(stmt.end(), next.start())) <= 1
                && !cx.is_commented(next.start())
        });
        if !is_prose || is_heading || cx.text.count_lines(stmt.range()) > 2 {
            continue;
        }
        let code = words(cx.source(stmt));
        let is_in_code = |word: &String| {
            let synonyms = SYNONYMS
                .iter()
                .filter(|(it, _)| stem(it) == stem(word))
                .flat_map(|(_, it)| it.iter().copied());
            synonyms.chain([word.as_str()]).any(|word| code.iter().any(|it| stem(it) == stem(word)))
        };
        let telling: Vec<_> =
            words(text).into_iter().filter(|it| !FILLER.contains(it.as_str())).collect();
        // Above a transformation that is only shown, a comment is the title of an example.
        let is_title = stmt
            .as_expr_stmt()
            .and_then(|it| cx.spark_call(&it.value))
            .is_some_and(|it| it.name == "show" && it.receiver.is_call_expr());
        if !is_title && !telling.is_empty() && telling.iter().all(is_in_code) {
            let fix = Fix {
                deletes_comment: true,
                ..Edit::delete(cx.text.full_line_range(comment.start())).into()
            };
            cx.propose(
                comment,
                "this comment only repeats the code below it; say why, or delete it",
                Ok(fix.risking("deletes the comment")),
            );
        }
    }
}

fn stem(word: &str) -> &str {
    ["ing", "ed", "es", "s", "e"].iter().find_map(|it| word.strip_suffix(it)).unwrap_or(word)
}
