#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let code = format!("#{text}\nx = spark.table('a') \\\n    .distinct()  #{text}\n#{text}");
    sparkfix_fuzz::settle(
        "a.py",
        &code,
        &sparkfix_fuzz::built_in(|it| it.starts_with("backslash")),
    );
});
