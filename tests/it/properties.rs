//! The guarantees hold however a program is written. Every card's examples are varied by a seed.

use fastrand::Rng;
use itertools::Itertools;
use ruff_python_ast::comparable::ComparableStmt;
use ruff_python_ast::token::TokenKind;
use ruff_python_parser::parse_module;
use ruff_text_size::Ranged;
use sparkfix::config::Options;
use sparkfix::rules::BUILT_IN;

use crate::fixtures::fixtures;
use crate::harness::{fixed, fixed_with, selecting};

fn programs() -> Vec<String> {
    let examples = BUILT_IN.iter().flat_map(|it| &it.card.examples).map(|it| it.before.clone());
    examples.chain(fixtures().into_iter().map(|(.., text)| text).sorted()).collect()
}

/// Puts comments and line breaks before some of the dots and after some of the commas in brackets.
fn commented(program: &str, rng: &mut Rng) -> String {
    let parsed = parse_module(program).unwrap();
    let (mut text, mut copied, mut depth, mut strings) = (String::new(), 0, 0, 0);
    for (index, token) in parsed.tokens().iter().enumerate() {
        let kind = token.kind();
        depth += i32::from(matches!(kind, TokenKind::Lpar | TokenKind::Lsqb))
            - i32::from(matches!(kind, TokenKind::Rpar | TokenKind::Rsqb));
        strings +=
            i32::from(kind == TokenKind::FStringStart) - i32::from(kind == TokenKind::FStringEnd);
        let at = if kind == TokenKind::Dot { token.start() } else { token.end() }.to_usize();
        if matches!(kind, TokenKind::Dot | TokenKind::Comma)
            && strings == 0
            && !program[..at].trim_end().ends_with('\\')
            && rng.u8(..6) == 0
        {
            let gap = match (depth > 0, rng.bool()) {
                (true, true) => format!("  # note {index}\n    "),
                (true, false) => format!("\n    # note {index}\n    "),
                (false, _) => " \\\n    ".to_string(),
            };
            text.extend([&program[copied..at], &gap]);
            copied = at;
        }
    }
    text + &program[copied..]
}

fn varied(program: &str, rng: &mut Rng) -> String {
    let mut text = program.to_string();
    let changes: [fn(&str) -> String; 6] = [
        |it| if it.contains('\'') { it.into() } else { it.replace('"', "'") },
        |it| {
            if it.contains("as F") {
                it.replace("as F", "as sf").replace("F.", "sf.")
            } else {
                it.into()
            }
        },
        |it| {
            format!(
                "filtered_df = updates = trimmed = overdue_loans = DAYS_THRESHOLD = is_calm = 0\n{it}"
            )
        },
        |it| {
            format!(
                "def outer():\n{}",
                it.lines().map(|it| format!("    {it}\n").replace("    \n", "\n")).join("")
            )
        },
        |it| it.replace("    ", "\t"),
        |it| it.replace("    ", "  "),
    ];
    for change in changes {
        let changed = if rng.u8(..3) == 0 { change(&text) } else { continue };
        text = if parse_module(&changed).is_ok() { changed } else { text };
    }
    let text = commented(&text, rng);
    if rng.bool() { text } else { text.trim_end().replace('\n', "\r\n") }
}

fn comments(program: &str) -> Vec<String> {
    let parsed = parse_module(program).unwrap_or_else(|error| panic!("{error}\n{program}"));
    let comments = parsed.tokens().iter().filter(|it| it.kind() == TokenKind::Comment);
    comments.map(|it| program[it.range()].to_string()).sorted().collect()
}

#[test]
fn fixing_settles_parses_and_keeps_comments_and_line_endings() {
    // One of these deletes a comment, and the other adds one.
    let ignore = vec!["restating-comment".into(), "connect-lazy-analysis".into()];
    let style = Options { unsafe_fixes: true, ignore, ..selecting("all") };
    let upgrade = Options { upgrade_from: "3.5".parse().ok(), ..style.clone() };
    let mut changed = 0;
    let seeds = std::env::var("SEEDS").map_or(12, |it| it.parse().unwrap());
    for (program, seed) in programs().iter().cartesian_product(0..seeds) {
        let before = varied(program, &mut Rng::with_seed(seed * 1000 + program.len() as u64));
        let after = fixed_with("job.py", &before, if seed % 3 == 0 { &upgrade } else { &style });
        assert_eq!(comments(&after), comments(&before), "{before}\n{after}");
        assert!(
            !before.contains('\r') || after.matches('\n').count() == after.matches("\r\n").count(),
            "{after:?}"
        );
        changed += usize::from(after != before);
    }
    assert!(changed > 500, "only {changed} programs were fixed");
}

#[test]
fn a_layout_fix_keeps_the_tree() {
    for (program, seed) in programs().iter().cartesian_product(0..6) {
        let before = varied(program, &mut Rng::with_seed(seed + program.len() as u64));
        let [old, new] = [&before, &fixed("backslash-continuation", &before)]
            .map(|it| parse_module(it).unwrap());
        assert!(
            old.suite()
                .iter()
                .map(ComparableStmt::from)
                .eq(new.suite().iter().map(ComparableStmt::from)),
            "{before}"
        );
    }
}
