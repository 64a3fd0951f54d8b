#![no_main]

use sparkfix::rules::{Enabled, Rule};

const CODE: &str = "x = spark.table('a').join(b, 'k').select(F.nvl(c, d), [1, *e]) if y else -z\n";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (pattern, rewrite) = text.split_once('\n').unwrap_or((text, "$A"));
    let card = format!("summary: x\npattern: {pattern:?}\nrewrite: {rewrite:?}");
    if let Ok(rule) = Rule::from_yaml("ours", &card) {
        // A team's own rewrite may never settle, and gets an error.
        let _ = sparkfix_fuzz::fix("a.py", CODE, &[Enabled::new(&rule.into())]);
    }
});
