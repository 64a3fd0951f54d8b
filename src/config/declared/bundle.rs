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
    let all = paths.chain([bundle.to_path_buf()]).unique().map(|path| {
        let mut bounds = Vec::new();
        collect(&parse(&path), &mut bounds);
        (path, bounds)
    });
    all.collect()
}

fn collect(value: &Value, bounds: &mut Vec<Bound>) {
    match value {
        Value::String(text) => bounds.extend(runtime(text)),
        Value::Sequence(items) => items.iter().for_each(|it| collect(it, bounds)),
        Value::Mapping(entries) => {
            let own = entries.iter().filter(|(key, _)| key.as_str() != Some("description"));
            own.for_each(|(_, it)| collect(it, bounds));
        }
        _ => {}
    }
}

/// From text such as `13.3.x-cpu-ml-scala2.12`.
fn runtime(text: &str) -> Option<Bound> {
    let (version, flavour) = text.split_once(".x-")?;
    flavour.contains("scala").then_some(Bound::databricks(version.parse().ok()?))
}
