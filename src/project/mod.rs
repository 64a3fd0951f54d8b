//! A project's modules: which file an import means, who uses whose names, and a summary of each
//! module for the others. Everything is worked out on first use, and once.

mod escapes;
mod graph;
mod modules;
mod scan;
mod summary;
mod view;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use view::{ProjectFacts, Surroundings, View};

use graph::Graph;
use modules::Modules;

/// Where a project's text comes from: the disk, or an editor that lays unsaved files over it.
pub trait Sources: Send + Sync {
    fn list(&self) -> Listing;

    /// Empty if the file cannot be read.
    fn read(&self, path: &Path) -> String;

    fn has_readme(&self) -> bool;
}

#[derive(Clone, Default)]
pub struct Listing {
    /// In the order of their bytes.
    pub files: Vec<PathBuf>,
    /// Each symbolic link, with the file or folder of the project that it leads to.
    pub links: Vec<(PathBuf, PathBuf)>,
}

pub struct Project {
    pub root: PathBuf,
    sources: Arc<dyn Sources>,
    /// Its files, if the run has listed them already.
    pub listing: OnceLock<Listing>,
    modules: OnceLock<Arc<Modules>>,
    graph: OnceLock<Graph>,
}

impl Project {
    pub fn new(root: &Path, sources: impl Sources + 'static) -> Self {
        let (listing, modules, graph) = Default::default();
        Self { root: root.to_path_buf(), sources: Arc::new(sources), listing, modules, graph }
    }

    fn modules(&self) -> &Arc<Modules> {
        self.modules.get_or_init(|| {
            let listing = self.listing.get().cloned().unwrap_or_else(|| self.sources.list());
            Arc::new(Modules::new(&self.root, listing, Arc::clone(&self.sources)))
        })
    }

    fn graph(&self) -> &Graph {
        self.graph.get().unwrap_or_else(|| {
            self.modules().scan_all();
            self.graph.get_or_init(|| Graph::of(self.modules()))
        })
    }
}
