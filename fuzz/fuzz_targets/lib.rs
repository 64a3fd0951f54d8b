use std::path::Path;

use sparkfix::engine::{self, Mode, Task};
use sparkfix::project::{Surroundings, View};
use sparkfix::rules::Enabled;
use sparkfix::settings::Settings;

/// Built-in rules must settle, and leave nothing for a second run.
pub fn settle(path: &str, text: &str, rules: &[Enabled]) {
    let fix = |text: &str| {
        fix(path, text, rules).unwrap_or_else(|error| {
            assert!(!error.starts_with("its fixes"), "{error}");
            None
        })
    };
    assert_eq!(fix(text).and_then(|fixed| fix(&fixed)), None);
}

/// The fixed text, if anything applies. An error is a fine answer to bad input; a panic is not.
pub fn fix(path: &str, text: &str, rules: &[Enabled]) -> Result<Option<String>, String> {
    // libFuzzer aborts at any panic, also at one that sparkfix expects and catches.
    static HOOK: std::sync::Once = std::sync::Once::new();
    HOOK.call_once(|| {
        let abort = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |info| {
            if !info.to_string().contains("IPython escape command") {
                abort(info);
            }
        }));
    });
    let settings = Settings::default();
    let alone = View::default();
    let around = Surroundings::new(&settings, &alone, Path::new(path));
    let task = Task { excerpts: true, ..Task::new(around, rules, Mode::Preview, true) };
    engine::run(text, task).map(|outcome| outcome.fixed).map_err(|error| error.to_string())
}

pub fn built_in(wanted: impl Fn(&str) -> bool) -> Vec<Enabled> {
    sparkfix::rules::BUILT_IN.iter().filter(|it| wanted(&it.card.name)).map(Enabled::new).collect()
}
