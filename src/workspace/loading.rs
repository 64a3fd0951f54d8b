//! Reading a configuration file and the codemods that it names.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ignore::WalkBuilder;
use itertools::Itertools;

use super::disk::read;
use crate::config::{Config, Options, catalogue};
use crate::rules::{BUILT_IN, DEFAULT_CATEGORIES, Rule};
use crate::source::{normalised, shown};

pub fn load(
    file: &Path,
    working: &Path,
    overrides: &Options,
) -> Result<Option<(Arc<Config>, Option<String>)>> {
    let name = shown(working, file);
    let load = || -> Result<_> {
        let options = Options::parse(&read(file)?, file.ends_with("pyproject.toml"))?;
        options
            .map(|it| configured(it, overrides, file.parent().unwrap_or(file), working))
            .transpose()
    };
    Ok(load().with_context(|| name.clone())?.map(|config| (Arc::new(config), Some(name))))
}

/// Checks `options` under the command line's, with the team's own rules loaded.
pub fn configured(
    options: Options,
    overrides: &Options,
    base: &Path,
    working: &Path,
) -> Result<Config> {
    let mut custom: Vec<Arc<Rule>> = Vec::new();
    for folder in options
        .codemods
        .iter()
        .chain(&overrides.codemods)
        .map(|it| normalised(&base.join(it)))
        .unique()
    {
        ensure!(folder.is_dir(), "{}: not a folder of codemods", shown(working, &folder));
        let files = WalkBuilder::new(&folder)
            .standard_filters(false)
            .hidden(true)
            .sort_by_file_path(Path::cmp)
            .build();
        for file in files
            .flatten()
            .filter(|it| it.path().extension().is_some_and(|it| it == "yaml" || it == "yml"))
        {
            let name = file.path().file_stem().unwrap_or_default().to_string_lossy();
            let load = || {
                let is_taken = custom.iter().any(|it| it.card.name == name)
                    || DEFAULT_CATEGORIES.contains(&&*name);
                ensure!(!is_taken && name != "all", "another rule or category is called `{name}`");
                ensure!(
                    name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)),
                    "a rule's name has only letters, digits, `-` and `_`"
                );
                Rule::from_yaml(&name, &read(file.path())?)
            };
            custom.push(Arc::new(load().with_context(|| shown(working, file.path()))?));
        }
    }
    // The command line may name a codemod that only another folder's configuration loads.
    let overrides = overrides.only_of(&[&BUILT_IN[..], &custom].concat());
    let mut config = Config::new(options.overridden(&overrides), base, custom)?;
    if let Some(file) = config.options.schemas.as_ref().map(|it| normalised(&base.join(it))) {
        config.catalogue =
            read(&file).and_then(|text| catalogue(&text)).with_context(|| shown(working, &file))?;
    }
    Ok(config)
}
