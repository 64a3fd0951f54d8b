use std::sync::LazyLock;

use itertools::Itertools;
use ruff_text_size::Ranged;
use ruff_text_size::TextRange;

use crate::naming::wording::words;
use crate::rules::{Context, Findings};
use crate::source::{Vocabulary, vocabulary};
use crate::spark::frame;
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

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let statements = cx
        .plan
        .calls
        .iter()
        .map(|it| cx.tree.statement(id(it.expr)))
        .dedup_by(|a, b| id(*a) == id(*b));
    for stmt in
        statements.filter(|it| suites(it).next().is_none() && cx.tree.starts_line(it.start()))
    {
        let Ok(comment) = cx.tree.comments_above(stmt.start()).exactly_one() else { continue };
        let text = cx.tree.comment(comment)[1..].trim();
        // Headings, links, tickets, pragmas and code all have punctuation or digits.
        let is_prose = text.chars().all(|c| c.is_ascii_alphabetic() || " _.".contains(c))
            && text.contains(' ')
            && !text.split(' ').any(|it| it.len() > 1 && !it.contains(char::is_lowercase));
        let (block, index) = cx.tree.block(stmt);
        // Above several statements, it is their heading.
        let is_heading = block.get(index + 1).is_some_and(|next| {
            cx.tree.line_breaks(TextRange::new(stmt.end(), next.start())) <= 1
                && !cx.tree.is_commented(next.start())
        });
        if !is_prose || is_heading || cx.tree.line_breaks(stmt.range()) > 2 {
            continue;
        }
        let code = cx.tree.terms(stmt).flat_map(words).collect_vec();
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
            .and_then(|it| cx.plan.spark_call(&it.value))
            .is_some_and(|it| it.method == frame::SHOW && it.receiver.is_call_expr());
        if !is_title && !telling.is_empty() && telling.iter().all(is_in_code) {
            out.propose(
                comment,
                "this comment only repeats the code below it; say why, or delete it",
                move |fix| {
                    fix.delete_comment(cx.tree.full_lines(comment));
                    fix.risk("deletes the comment");
                    Ok(())
                },
            );
        }
    }
}

fn stem(word: &str) -> &str {
    ["ing", "ed", "es", "s", "e"].iter().find_map(|it| word.strip_suffix(it)).unwrap_or(word)
}
