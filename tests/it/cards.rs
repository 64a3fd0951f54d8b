//! The cards' examples are tests, and the rule reference is made of them.

use itertools::Itertools;
use sparkfix::engine::failed_examples;
use sparkfix::report::explain;
use sparkfix::rules::{BUILT_IN, Tier};

use crate::harness::assert_current;

#[test]
fn every_example_is_reported_and_fixed_as_shown() {
    assert!(BUILT_IN.iter().all(|it| !it.card.leaves.is_empty() && !it.card.why.is_empty()));
    let failures = BUILT_IN.iter().flat_map(|rule| {
        failed_examples(rule).into_iter().map(|it| format!("{}: {it}", rule.card.name))
    });
    let failures = failures.collect_vec();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_rule_reference_is_current() {
    let cards = BUILT_IN
        .iter()
        .map(|it| &it.card)
        .sorted_by_key(|it| (&it.category, &it.name))
        .collect_vec();
    let rows = cards
        .iter()
        .map(|it| format!("| [{0}](#{0}) | {1} | {2} |\n", it.name, it.category, it.summary));
    let page = format!(
        "<!-- Made from codemods/ by `UPDATE=1 cargo test`. -->\n# Rules\n\n\
         `style`, `correctness`, `performance` and `streaming` are on by default, and `upgrade` [only in an upgrade](upgrading.md). The style rules follow the\n\
         [Palantir PySpark style guide](https://github.com/palantir/pyspark-style-guide).\n\n\
         | Rule | Category | Finds |\n|---|---|---|\n{}\n{}",
        rows.collect::<String>(),
        cards.iter().map(|it| explain(it)).join("\n")
    );
    assert_current("docs/rules.md", &page);
}

#[test]
fn a_card_states_the_tier_of_its_safest_example() {
    for card in BUILT_IN.iter().map(|it| &it.card) {
        let fixes = card.examples.iter().filter(|it| it.after.is_some());
        let safest = fixes.map(|it| if it.is_unsafe { Tier::Unsafe } else { Tier::Safe }).min();
        assert_eq!(card.tier(), safest, "{}", card.name);
    }
}
