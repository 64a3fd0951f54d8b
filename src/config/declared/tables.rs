//! Declarations in TOML, JSON and YAML: manifests, lock files and conda environments.

use serde_json::Value;

use super::{Bound, Facts, requirements};

fn from_toml(text: &str) -> Value {
    toml::from_str(text).unwrap_or_default()
}

fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn length(table: &Value, key: &str) -> Option<usize> {
    let value = [key, &key.replace('-', "_")].iter().find_map(|key| table.get(key))?;
    value.as_u64().map(|it| it as usize).or_else(|| value.as_str()?.parse().ok())
}

/// `pyproject.toml` or a `Pipfile`.
pub fn manifest(text: &str) -> Facts {
    let (root, mut bounds) = (from_toml(text), Vec::new());
    dependencies(&root, false, &mut bounds);
    let pythons = [&root["project"]["requires-python"], &root["requires"]["python_version"]];
    bounds.extend(pythons.iter().filter_map(|it| Bound::constraint("python", it.as_str()?)));
    let tool = &root["tool"];
    let (ruff, black) = (ruff_facts(&tool["ruff"]), tool.get("black"));
    // Beside black, ruff is only the linter, unless its formatter is set up too.
    let black = black.filter(|_| tool["ruff"].get("format").is_none());
    let preview = black.map_or(ruff.preview, |it| it["preview"].as_bool());
    let black = black.map(|it| length(it, "line-length").unwrap_or(DEFAULT_LENGTH));
    let linters =
        [&tool["flake8"], &tool["pylint"], &tool["pylint"]["format"], &tool["pylint"]["FORMAT"]];
    Facts {
        bounds,
        preview,
        formatter_length: black.or(ruff.formatter_length).or(length(&tool["yapf"], "column-limit")),
        linter_length: [&tool["ruff"]["lint"]["pycodestyle"]]
            .iter()
            .chain(&linters)
            .find_map(|it| length(it, "max-line-length"))
            .or(ruff.linter_length),
        includes: items(&tool["setuptools"]["dynamic"]["dependencies"]["file"])
            .filter_map(|it| it.as_str().map(String::from))
            .collect(),
    }
}

/// Every tool lists them under a key that says so, as requirements or as a table by package.
fn dependencies(value: &Value, is_inside: bool, bounds: &mut Vec<Bound>) {
    if is_inside {
        bounds.extend(items(value).filter_map(|it| Bound::requirement(it.as_str()?)));
    }
    for (key, inner) in entries(value) {
        if is_inside {
            let variants = items(inner).filter(|it| it.is_object()).chain([inner]);
            let texts = variants.filter_map(|it| it.get("version").unwrap_or(it).as_str());
            bounds.extend(texts.filter_map(|text| Bound::constraint(key, text)));
        }
        dependencies(
            inner,
            is_inside
                || key.contains("dependenc")
                || key.ends_with("packages")
                || key == "requires",
            bounds,
        );
    }
}

/// That of black and of ruff.
const DEFAULT_LENGTH: usize = 88;

pub fn ruff(text: &str) -> Facts {
    ruff_facts(&from_toml(text))
}

fn ruff_facts(ruff: &Value) -> Facts {
    // With `extend`, what the table leaves out is in a file above.
    let default = (ruff.is_object() && ruff.get("extend").is_none()).then_some(DEFAULT_LENGTH);
    Facts {
        preview: ruff["format"]["preview"].as_bool().or(ruff["preview"].as_bool()),
        formatter_length: length(ruff, "line-length").or(ruff.get("format").and(default)),
        linter_length: length(&ruff["lint"]["pycodestyle"], "max-line-length").or(default),
        ..Facts::default()
    }
}

/// Only a package's own entry counts, and not what another package would accept.
pub fn lock(text: &str) -> Facts {
    // A lock file can run to megabytes, so only the entries that may matter are parsed.
    let is_wanted = |entry: &&str| {
        let name = entry.lines().find(|line| line.starts_with("name")).unwrap_or_default();
        ["pyspark", "databricks"].iter().any(|it| name.to_lowercase().contains(it))
    };
    let entries = text.split("\n[[").map(|entry| entry.split("\n[").next().unwrap_or(entry));
    let bounds = entries.filter(is_wanted).filter_map(|entry| {
        let package = from_toml(entry.split_once('\n')?.1);
        Bound::constraint(package["name"].as_str()?, package["version"].as_str()?)
    });
    let header = from_toml(text.split("\n[").next().unwrap_or_default());
    let python = header["requires-python"].as_str().and_then(|it| Bound::constraint("python", it));
    Facts { bounds: bounds.chain(python).collect(), ..Facts::default() }
}

pub fn pipfile_lock(text: &str) -> Facts {
    let (root, mut bounds) = (serde_json::from_str::<Value>(text).unwrap_or_default(), Vec::new());
    ["default", "develop"].iter().for_each(|it| dependencies(&root[it], true, &mut bounds));
    Facts { bounds, ..Facts::default() }
}

pub fn conda(text: &str) -> Facts {
    let root: Value = serde_yaml::from_str(text).unwrap_or_default();
    let listed = || items(&root["dependencies"]);
    let pip = listed().flat_map(|it| items(&it["pip"])).filter_map(Value::as_str);
    let mut facts = requirements(&pip.collect::<Vec<_>>().join("\n"));
    facts.bounds.extend(listed().filter_map(|item| Bound::conda(item.as_str()?)));
    facts
}
