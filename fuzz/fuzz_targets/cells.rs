#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let rules = sparkfix_fuzz::built_in(|it| it == "magic-literal");
    sparkfix_fuzz::settle(if text.starts_with('{') { "a.ipynb" } else { "a.py" }, text, &rules);
});
