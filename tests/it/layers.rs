//! What `docs/architecture.md` says of the source holds.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use regex::Regex;

use crate::harness::ROOT;

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

/// Each file under a folder of `src`: that folder, its path, and its code without comments.
fn sources() -> Vec<(String, String, String)> {
    let root = Path::new(ROOT).join("src");
    let files = ignore::Walk::new(&root).map(|entry| entry.unwrap().into_path());
    let sources = files.filter(|it| it.extension().is_some_and(|it| it == "rs")).map(|file| {
        let path = file.strip_prefix(&root).unwrap().iter().map(|it| it.display()).join("/");
        let text = fs::read_to_string(&file).unwrap();
        let code = text.lines().filter(|it| !it.trim_start().starts_with("//")).join("\n");
        Some((path.split_once('/')?.0.to_string(), path, code))
    });
    sources.flatten().collect()
}

fn captures(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|it| it[1].to_string()).collect()
}

#[test]
fn each_module_uses_only_those_listed_before_it() {
    let listed = captures(r"(?m)^\| `(\w+)/` \|", &read("docs/architecture.md"));
    let sources = sources();
    let modules = sources.iter().map(|(module, ..)| module).unique().sorted();
    assert_eq!(modules.collect_vec(), listed.iter().sorted().collect_vec());
    let rank = |module: &String| listed.iter().position(|it| it == module).unwrap();
    for (module, path, code) in &sources {
        for used in captures(r"crate::(\w+)", code) {
            assert!(rank(&used) <= rank(module), "{path} uses {used}");
        }
    }
}

#[test]
fn no_rule_reads_source_text_or_debug_output() {
    for (_, path, code) in sources().iter().filter(|(module, ..)| module == "rules") {
        let reads = captures(r"(\.source\(\s*[^)\s]|(?:tree|program)\s*\.text\b|:\?\})", code);
        assert!(reads.is_empty(), "{path} has {reads:?}");
    }
}

#[test]
fn only_spark_and_plan_spell_a_method() {
    // Those of one word, such as `count` and `join`, are also English or Python.
    let table = read("src/spark/members.txt");
    let names = captures(r"\b([a-z]+[A-Z]\w*)", &table);
    assert!(names.iter().any(|it| it == "withColumn"));
    for (module, path, code) in sources() {
        let spelled = captures(r#""\.?(\w+)\(?""#, &code);
        let spelled = spelled.iter().filter(|it| names.contains(it)).collect_vec();
        assert!(matches!(&*module, "spark" | "plan") || spelled.is_empty(), "{path}: {spelled:?}");
    }
}
