//! The cards' examples are tests, and the rule reference is made of them.

use itertools::Itertools;
use sparkfix::config::Options;
use sparkfix::engine::Mode;
use sparkfix::report::explain;
use sparkfix::rules::BUILT_IN;

use crate::harness::{assert_current, fixed_with, outcome, selecting};

#[test]
fn every_example_is_reported_and_fixed_as_shown() {
    let mut wrong = Vec::new();
    for card in BUILT_IN.iter().map(|it| &it.card) {
        assert!(
            !card.examples.is_empty() && !card.leaves.is_empty(),
            "{} lacks examples",
            card.name
        );
        for example in &card.examples {
            let path = example.path.as_deref().unwrap_or("job.py");
            let rules = [(card.name.clone(), example.options.clone())].into();
            let options =
                Options { rules, spark_version: example.spark_version, ..selecting(&card.name) };
            let is_reported =
                !outcome(path, &example.before, &options, Mode::Check).diagnostics.is_empty();
            let safely = fixed_with(path, &example.before, &options);
            let boldly =
                fixed_with(path, &example.before, &Options { unsafe_fixes: true, ..options });
            let after = example.after.as_ref().unwrap_or(&example.before);
            if !is_reported
                || boldly != *after
                || safely != *(if example.is_unsafe { &example.before } else { after })
            {
                wrong.push(format!(
                    "{} (reported: {is_reported}, safe: {}) gives\n{boldly}",
                    card.name,
                    safely == boldly
                ));
            }
        }
        for miss in &card.leaves {
            let path = miss.path.as_deref().unwrap_or("job.py");
            let found = outcome(path, &miss.code, &selecting(&card.name), Mode::Check).diagnostics;
            wrong.extend(found.first().map(|_| format!("{} reports\n{}", card.name, miss.code)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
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
         `style`, `correctness`, `performance` and `streaming` are on by default. The style rules follow the\n\
         [Palantir PySpark style guide](https://github.com/palantir/pyspark-style-guide).\n\n\
         | Rule | Category | Finds |\n|---|---|---|\n{}\n{}",
        rows.collect::<String>(),
        cards.iter().map(|it| explain(it)).join("\n")
    );
    assert_current("docs/rules.md", &page);
}
