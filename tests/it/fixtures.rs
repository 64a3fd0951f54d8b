//! `tests/fixtures/NAME.py` is fixed into `snapshots/NAME.py`, with what is left listed at the end.
//! A fixture's first line is `# select: RULES`.

use std::fs;
use std::path::Path;

use sparkfix::engine::Mode;

use crate::harness::{ROOT, assert_current, fixed, outcome, selecting};

pub fn fixtures() -> Vec<(String, String, String)> {
    let files = fs::read_dir(Path::new(ROOT).join("tests/fixtures")).unwrap().flatten();
    let fixtures = files.filter(|it| it.path().is_file()).map(|file| {
        let text = fs::read_to_string(file.path()).unwrap();
        let rules = text.lines().next().unwrap().strip_prefix("# select: ").unwrap().to_string();
        (file.file_name().into_string().unwrap(), rules, text)
    });
    fixtures.collect()
}

#[test]
fn fixtures_match_their_snapshots() {
    for (name, rules, text) in fixtures() {
        let mut snapshot = fixed(&rules, &text);
        for it in outcome("job.py", &snapshot, &selecting(&rules), Mode::Check).diagnostics {
            snapshot +=
                &format!("# left at {}: {} {:?}\n", it.start.line, it.rule.card.name, it.remedy);
        }
        assert_current(&format!("snapshots/{name}"), &snapshot);
    }
}

/// `pairs/RULE/NAME.py` becomes `NAME.good.py` under that rule's default fixes.
#[test]
fn each_pair_gets_its_good_form() {
    let files = ignore::Walk::new(Path::new(ROOT).join("tests/fixtures/pairs"))
        .flatten()
        .map(|it| it.into_path());
    let inputs: Vec<_> =
        files.filter(|it| it.is_file() && !it.to_string_lossy().ends_with(".good.py")).collect();
    for path in &inputs {
        let rule = path.parent().unwrap().file_name().unwrap().to_str().unwrap();
        let good = path.with_extension("good.py");
        assert_current(good.to_str().unwrap(), &fixed(rule, &fs::read_to_string(path).unwrap()));
    }
    assert!(inputs.len() > 30);
}

#[test]
fn a_file_is_fixed_alike_however_it_was_saved() {
    let forms: [fn(&str) -> String; 4] = [
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{feff}{text}"),
        |text| text.trim_end().to_string(),
        |text| format!("# données 数据\n{text}"),
    ];
    for (name, rules, text) in fixtures() {
        for form in forms {
            assert_eq!(fixed(&rules, &form(&text)), form(&fixed(&rules, &text)), "{name}");
        }
    }
}

#[test]
fn new_code_follows_the_files_indentation() {
    let before = "def f(df):\n>return df.withColumn('first_long_name', F.col('a')) \\\n>>.withColumn('second_long_name', F.col('b'))\n";
    let after = "def f(df):\n>return (\n>>df\n>>.withColumn('first_long_name', F.col('a'))\n>>.withColumn('second_long_name', F.col('b'))\n>)\n";
    for unit in ["\t", "  ", "    "] {
        assert_eq!(
            fixed("backslash-continuation", &before.replace('>', unit)),
            after.replace('>', unit)
        );
    }
}

#[test]
fn look_alikes_get_no_finding() {
    let text = fs::read_to_string(Path::new(ROOT).join("tests/fixtures/look_alikes.py")).unwrap();
    assert_eq!(outcome("job.py", &text, &selecting("all"), Mode::Check).diagnostics.len(), 0);
}
