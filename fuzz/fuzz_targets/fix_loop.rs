#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    sparkfix_fuzz::settle("a.py", text, &sparkfix_fuzz::built_in(|_| true));
});
