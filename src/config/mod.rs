//! Reading configuration, and selecting rules.

mod declared;
mod options;
mod schemas;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use globset::{Glob, GlobSet, GlobSetBuilder};
use itertools::Itertools;

pub use declared::{Declared, Files, pinned};
pub use options::{Options, OutputFormat};
pub use schemas::catalogue;

use crate::rules::{BUILT_IN, DEFAULT_CATEGORIES, Enabled, Rule, UPGRADE};
use crate::settings::{Catalogue, Version};

/// Options, checked and ready to use.
pub struct Config {
    pub options: Options,
    pub catalogue: Catalogue,
    /// Patterns are relative to this folder.
    base: PathBuf,
    /// Every rule that can be selected.
    pub known: Vec<Arc<Rule>>,
    enabled: Vec<Enabled>,
    excluded: GlobSet,
    ignored: Vec<(GlobSet, Vec<String>)>,
}

impl Config {
    pub fn new(options: Options, base: &Path, custom: Vec<Arc<Rule>>) -> Result<Self> {
        // A team's rule keeps its name, even if a later release has one like it.
        let is_free = |rule: &&Arc<Rule>| custom.iter().all(|it| it.card.name != rule.card.name);
        let known = BUILT_IN.iter().filter(is_free).chain(&custom).cloned().collect_vec();
        let names = |selectors: &[String]| expand(&known, selectors);
        let (selected, added) = (&selection(&options, &known)?, &options.extend_select);
        let (chosen, ignored) = (names(&[&selected[..], added].concat())?, names(&options.ignore)?);
        let (trusted, unfixable) = (names(&options.extend_safe_fixes)?, names(&options.unfixable)?);
        let asked_for = if options.select.is_some() { chosen.clone() } else { names(added)? };
        // Naming a rule outweighs ignoring its category.
        let is_on = |name: &String| {
            let is_named =
                (selected.contains(name) || added.contains(name)) && !options.ignore.contains(name);
            is_named || chosen.contains(name) && !ignored.contains(name)
        };
        for (name, values) in &options.rules {
            check_options(find(&known, name)?, values)?;
        }
        let enabled = known.iter().filter(|rule| is_on(&rule.card.name)).map(|rule| Enabled {
            options: options.rules.get(&rule.card.name).cloned().unwrap_or_default(),
            is_trusted: trusted.contains(&rule.card.name),
            is_quiet: !asked_for.contains(&rule.card.name),
            is_unfixable: unfixable.contains(&rule.card.name),
            ..Enabled::new(rule)
        });
        let per_file = options.per_file_ignores.iter();
        Ok(Self {
            base: base.to_path_buf(),
            catalogue: Catalogue::default(),
            enabled: enabled.collect(),
            excluded: globs(&options.exclude)?,
            ignored: per_file
                .map(|(pattern, it)| anyhow::Ok((globs([pattern])?, names(it)?)))
                .try_collect()?,
            known,
            options,
        })
    }

    pub fn rules_for(&self, path: &Path) -> std::borrow::Cow<'_, [Enabled]> {
        let ignored = self.ignored.iter().filter(|(patterns, _)| self.matches(patterns, path));
        let ignored = ignored.flat_map(|(_, names)| names).collect_vec();
        if ignored.is_empty() {
            return self.enabled.as_slice().into();
        }
        self.enabled.iter().filter(|it| !ignored.contains(&&it.rule.card.name)).cloned().collect()
    }

    /// Whether `name` is a rule or a category.
    pub fn check_name(&self, name: &str) -> Result<()> {
        expand(&self.known, &[name.to_string()]).map(drop)
    }

    pub fn excludes(&self, path: &Path) -> bool {
        self.matches(&self.excluded, path)
    }

    /// A pattern matches a file or any folder above it, by name or by path.
    fn matches(&self, patterns: &GlobSet, path: &Path) -> bool {
        !patterns.is_empty()
            && path.strip_prefix(&self.base).unwrap_or(path).ancestors().any(|part| {
                patterns.is_match(part)
                    || part.file_name().is_some_and(|name| patterns.is_match(name))
            })
    }
}

/// What `select` stands for. An upgrade runs all its rules, unless some are named.
fn selection(options: &Options, known: &[Arc<Rule>]) -> Result<Vec<String>> {
    let is_upgrade = |selector: &&String| {
        find(known, selector).map_or(*selector == UPGRADE, |it| it.card.category == UPGRADE)
    };
    let mut selected = options.select.clone();
    let Some(from) = options.upgrade_from else {
        if let Some(name) = selected.iter().flatten().chain(&options.extend_select).find(is_upgrade)
        {
            bail!("`{name}` runs only with `--upgrade-from 3.5`");
        }
        return Ok(selected
            .unwrap_or_else(|| DEFAULT_CATEGORIES.iter().map(|it| it.to_string()).collect()));
    };
    ensure!(from == Version(3, 5), "sparkfix upgrades only from Spark 3.5, not from {from}");
    let list = selected.get_or_insert_default();
    if !list.iter().any(|it| is_upgrade(&it)) {
        list.push(UPGRADE.into());
    }
    Ok(std::mem::take(list))
}

fn globs<'p>(patterns: impl IntoIterator<Item = &'p String>) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        set.add(Glob::new(pattern.trim_start_matches("./").trim_end_matches('/'))?);
    }
    Ok(set.build()?)
}

pub fn find<'r>(known: &'r [Arc<Rule>], name: &str) -> Result<&'r Arc<Rule>> {
    let names = known.iter().flat_map(|it| [it.card.name.as_str(), &it.card.category]);
    known.iter().find(|it| it.card.name == name).with_context(|| unknown("rule", name, names))
}

/// The names of the rules that rule names, categories and `all` stand for.
fn expand(known: &[Arc<Rule>], selectors: &[String]) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for selector in selectors.iter().map(|it| it.trim()) {
        let before = names.len();
        let is_rule = known.iter().any(|it| it.card.name == selector);
        let members = known.iter().filter(|_| !is_rule).filter(|it| {
            selector == "all" && it.card.category != UPGRADE || it.card.category == selector
        });
        names.extend(members.map(|it| it.card.name.clone()));
        if names.len() == before && !DEFAULT_CATEGORIES.contains(&selector) {
            names.push(find(known, selector)?.card.name.clone());
        }
    }
    Ok(names)
}

fn check_options(
    rule: &Rule,
    values: &std::collections::BTreeMap<String, serde_json::Value>,
) -> Result<()> {
    let card = &rule.card;
    for (key, value) in values {
        let Some(setting) = card.options.get(key) else {
            bail!(
                "in `rules.{}`: {}",
                card.name,
                unknown("option", key, card.options.keys().map(String::as_str))
            );
        };
        let (is_valid, expected) = match &setting.default {
            serde_json::Value::Number(_) => (
                value.as_u64().is_some_and(|it| it > 0 && it < 1 << 31),
                "a positive whole number".into(),
            ),
            serde_json::Value::Bool(_) => (value.is_boolean(), "true or false".into()),
            _ if setting.choices.is_empty() => (value.is_string(), "a string".into()),
            _ => (
                setting.choices.iter().any(|it| value == it),
                format!("one of {}", setting.choices.join(", ")),
            ),
        };
        ensure!(is_valid, "`rules.{}.{key}` must be {expected}, not {value}", card.name);
    }
    Ok(())
}

/// A complaint about an unknown name, with the nearest known one.
fn unknown<'k>(kind: &str, name: &str, known: impl Iterator<Item = &'k str>) -> String {
    let scored =
        known.map(|it| (strsim::jaro_winkler(name, it), it)).filter(|(score, _)| *score > 0.75);
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, nearest)) => format!("unknown {kind} `{name}`; did you mean `{nearest}`?"),
        None => format!("unknown {kind} `{name}`"),
    }
}
