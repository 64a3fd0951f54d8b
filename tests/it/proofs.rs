//! The engine's comparison, on programs and rewrites in which no rule had a part.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use sparkfix::config::Options;
use sparkfix::engine::{self, Mode, Remedy};
use sparkfix::project::{Surroundings, View};
use sparkfix::rules::{BUILT_IN, Tier};
use sparkfix::settings::{Settings, Version};

use crate::harness::{ROOT, assert_current, outcome, selecting};

const PROVED: &str = "proved";

/// The options in a case's first line.
fn options(case: &str, rule: &str) -> Options {
    let flags = case.lines().next().unwrap_or_default();
    let spark_version = flags.contains("--spark-version 4").then_some(Version(4, 0));
    let eager = Options::parse(include_str!("../spark/eager.toml"), false).unwrap().unwrap();
    let (select, unsafe_fixes) = (selecting(rule).select, flags.contains("--unsafe-fixes"));
    Options { spark_version, unsafe_fixes, select, ..eager }
}

fn verdict(old: &str, new: &str) -> String {
    let (mut settings, alone) = (Settings::default(), View::default());
    settings.target.version = options(old, "").spark_version.unwrap_or(settings.target.version);
    let around = Surroundings::new(&settings, &alone, Path::new("job.py"));
    match engine::compare(old, new, around).unwrap() {
        Ok(assumptions) if assumptions.is_empty() => PROVED.to_string(),
        Ok(assumptions) => format!("unsafe: {}", assumptions.join("; ")),
        Err(reason) => format!("declined: {reason}"),
    }
}

/// The files under `tests/spark` that end in `suffix`, each with its folder and name.
fn programs(suffix: &str) -> Vec<(String, PathBuf)> {
    let files = ["tests/spark/cases", "tests/spark/pairs"]
        .into_iter()
        .flat_map(|it| ignore::Walk::new(Path::new(ROOT).join(it)))
        .map(|it| it.unwrap().into_path());
    let named = files.filter_map(|path| {
        let name = path.file_name()?.to_str()?.strip_suffix(suffix)?;
        Some((format!("{}/{name}", path.parent()?.file_name()?.display()), path))
    });
    named.sorted().collect()
}

/// The verdict on each rewrite whose file ends in `suffix`.
fn verdicts(suffix: &str) -> Vec<(String, String)> {
    let verdicts = programs(suffix).into_iter().map(|(name, path)| {
        let [old, new] = [path.with_extension("").with_extension("py"), path]
            .map(|it| fs::read_to_string(it).unwrap());
        (name, verdict(&old, &new))
    });
    verdicts.collect()
}

fn listed(lines: &[(String, String)]) -> String {
    lines.iter().map(|(name, verdict)| format!("{name}\n    {verdict}\n")).collect()
}

#[test]
fn every_wrong_rewrite_is_refused() {
    let verdicts = verdicts(".wrong.py");
    let accepted = verdicts.iter().filter(|(_, verdict)| verdict == PROVED).collect_vec();
    assert!(verdicts.len() > 100 && accepted.is_empty(), "{accepted:?}");
    assert_current("snapshots/wrong-rewrites.txt", &listed(&verdicts));
}

#[test]
fn most_right_rewrites_are_proved() {
    let has_safe_fix = |name: &str| {
        BUILT_IN.iter().any(|it| {
            name.starts_with(&format!("{}/", it.card.name)) && it.card.tier() == Some(Tier::Safe)
        })
    };
    let verdicts = verdicts(".right.py").into_iter().filter(|(name, _)| has_safe_fix(name));
    let (proved, others): (Vec<_>, Vec<_>) = verdicts.partition(|(_, verdict)| verdict == PROVED);
    assert!(proved.len() >= 40 && proved.len() >= 4 * others.len(), "{}", listed(&others));
    assert_current("snapshots/unproved-rewrites.txt", &listed(&others));
}

/// A trap passes on Spark if its rule merely stops firing, so this pins what the rule makes of each.
#[test]
fn each_trap_keeps_its_reason() {
    let traps = programs(".py").into_iter().filter_map(|(name, path)| {
        let case = fs::read_to_string(&path).unwrap();

        if !case.starts_with("# expect: same") || name.contains('.') {
            return None;
        }
        let options = options(&case, name.split('/').next()?);
        let findings = outcome("job.py", &case, &options, Mode::Check).diagnostics;
        let remedies = findings.into_iter().map(|finding| match finding.remedy {
            Remedy::Safe => "fixed safely".to_string(),
            Remedy::Name(..) => unreachable!("suggested names are taken"),
            Remedy::Unsafe(risk) => format!("unsafe: {risk}"),
            Remedy::Person(reason) => {
                format!("declined: {}", reason.unwrap_or("only reported".into()))
            }
        });
        Some((name, remedies.unique().pad_using(1, |_| "no finding".into()).join("\n    ")))
    });
    assert_current("snapshots/traps.txt", &listed(&traps.collect_vec()));
}
