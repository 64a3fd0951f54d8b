//! Which files of a project share names: through `%run`, star imports, imports and patches.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::modules::{FileId, Modules};
use super::scan::Import;

#[derive(Default)]
pub struct Graph {
    /// By [`FileId`].
    pub links: Vec<Links>,
    /// The files that assign or patch an attribute, by its name.
    pub setters: FxHashMap<String, Vec<FileId>>,
    pub with_schemas: Vec<FileId>,
    /// The files that copy Spark's API, and those that name the error of a missing column.
    pub imitators: Vec<FileId>,
    pub catchers: Vec<FileId>,
    /// The files that may run a module without an import statement.
    pub loaders: Vec<FileId>,
    pub pinned: Vec<FileId>,
    /// What most files call the functions module.
    pub alias: Option<String>,
    pub shippers: Vec<FileId>,
    pub first_spark_file: Option<FileId>,
}

#[derive(Default)]
pub struct Links {
    /// The files whose names land in this one's namespace, and the reverse.
    pub includes: Vec<FileId>,
    pub included_by: Vec<FileId>,
    /// The files that import this one by name, and what they take.
    pub importers: Vec<(FileId, Import)>,
    /// The files that it includes or imports, and the reverse.
    pub uses: Vec<FileId>,
    pub used_by: Vec<FileId>,
    /// The `%run` targets that were not found.
    pub missing: Vec<String>,
    /// The notebooks with a `%run` of a variable that may be this file.
    pub guessed_by: Vec<FileId>,
    /// Higher than that of each file that it uses, unless they use each other. A summary looks
    /// only at files of a lower rank, so that none waits for itself and the order of work is of no account.
    pub rank: usize,
}

impl Graph {
    pub fn of(modules: &Modules) -> Self {
        let mut graph = Self {
            links: modules.files.iter().map(|_| Links::default()).collect(),
            ..Self::default()
        };
        for (id, file) in modules.files.iter().enumerate() {
            let scan = modules.scan(id);
            graph.with_schemas.extend(scan.has_schema.then_some(id));
            graph.imitators.extend(scan.imitates.then_some(id));
            graph.catchers.extend(scan.catches.then_some(id));
            graph.loaders.extend(scan.loads.then_some(id));
            graph.pinned.extend(scan.pins.then_some(id));
            graph.shippers.extend(scan.ships.then_some(id));
            graph.first_spark_file = graph.first_spark_file.or(scan.mentions_spark.then_some(id));
            for name in &scan.sets {
                graph.setters.entry(name.clone()).or_default().push(id);
            }
            for run in &scan.runs {
                let targets = modules.run_by(id, run);
                if targets.is_empty() {
                    graph.links[id].missing.push(run.clone());
                    let others = modules.may_be_run_by(run).into_iter().filter(|it| *it != id);
                    others.for_each(|target| graph.links[target].guessed_by.push(id));
                }
                targets.into_iter().for_each(|target| graph.link(id, target, None));
            }
            for (module, import) in &scan.imports {
                let targets = modules.resolve(&file.path, module, scan.alters_path).files;
                targets
                    .into_iter()
                    .filter(|target| *target != id)
                    .for_each(|target| graph.link(id, target, import.as_ref()));
            }
        }
        let aliases =
            (0..modules.files.len()).filter_map(|id| modules.scan(id).alias.as_ref()).counts();
        graph.alias = aliases
            .into_iter()
            .max_by_key(|(alias, count)| (*count, Reverse(*alias)))
            .map(|it| it.0.clone());
        graph.rank();
        graph
    }

    fn link(&mut self, user: FileId, used: FileId, import: Option<&Import>) {
        self.links[user].uses.push(used);
        self.links[used].used_by.push(user);
        match import {
            Some(import) => self.links[used].importers.push((user, import.clone())),
            None => {
                self.links[user].includes.push(used);
                self.links[used].included_by.push(user);
            }
        }
    }

    /// Numbers the files as a depth-first walk leaves them.
    fn rank(&mut self) {
        let (mut is_seen, mut next_rank) = (vec![false; self.links.len()], 0);
        let mut pending: Vec<_> = (0..self.links.len()).rev().map(|id| (id, false)).collect();
        while let Some((id, is_leaving)) = pending.pop() {
            if is_leaving {
                self.links[id].rank = next_rank;
                next_rank += 1;
            } else if !std::mem::replace(&mut is_seen[id], true) {
                pending.push((id, true));
                pending.extend(self.links[id].uses.iter().map(|used| (*used, false)));
            }
        }
    }

    /// `from`, and then every file that `edges` lead to.
    pub fn reachable(&self, from: Vec<FileId>, edges: fn(&Links) -> &Vec<FileId>) -> Vec<FileId> {
        let mut seen: FxHashSet<_> = from.iter().copied().collect();
        let (mut found, mut next) = (from, 0);
        while let Some(&file) = found.get(next) {
            found.extend(edges(&self.links[file]).iter().filter(|other| seen.insert(**other)));
            next += 1;
        }
        found
    }
}
