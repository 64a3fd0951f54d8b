//! The runtimes that a Databricks bundle names.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_yaml::Value;

use super::{Bound, Files};

/// By file. A runtime may reach `spark_version` through variables and targets, so it is known by its form.
pub fn runtimes(bundle: &Path, files: &dyn Files) -> Vec<(PathBuf, Vec<Bound>)> {
    let parse = |path: &Path| serde_yaml::from_str::<Value>(&files.read(path)).unwrap_or_default();
    let (root, folder) = (parse(bundle), bundle.parent().unwrap_or(bundle));
    let included = root["include"].as_sequence().into_iter().flatten().filter_map(Value::as_str);
    let patterns = included.chain(["resources/**/*.yml", "resources/**/*.yaml"]);
    let paths = patterns.flat_map(|pattern| files.find(folder, pattern));
    let documents =
        paths.chain([bundle.to_path_buf()]).unique().map(|path| (parse(&path), path)).collect_vec();
    let variables = documents.iter().filter_map(|(it, _)| it["variables"].as_mapping()).flatten();
    let defaults = variables.filter_map(|(name, it)| {
        let value = serde_yaml::to_string(it.get("default")?).ok()?;
        Some((format!("${{var.{}}}", name.as_str()?), value.trim().trim_matches('\'').to_string()))
    });
    let defaults = defaults.collect_vec();
    let filled = |text: &str| {
        defaults.iter().fold(text.to_string(), |text, (name, value)| text.replace(name, value))
    };
    let all = documents.iter().map(|(document, path)| {
        (
            path.clone(),
            strings(document).into_iter().filter_map(|it| runtime(&filled(it))).collect(),
        )
    });
    all.collect()
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Sequence(items) => items.iter().flat_map(strings).collect(),
        Value::Mapping(entries) => {
            let own = entries.iter().filter(|(key, _)| key.as_str() != Some("description"));
            own.flat_map(|(_, it)| strings(it)).collect()
        }
        _ => Vec::new(),
    }
}

/// From text such as `13.3.x-cpu-ml-scala2.12`.
fn runtime(text: &str) -> Option<Bound> {
    let (version, flavour) = text.split_once(".x-")?;
    flavour.contains("scala").then_some(Bound::databricks(version.parse().ok()?))
}
