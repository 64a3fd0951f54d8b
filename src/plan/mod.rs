//! What the program does to its DataFrames.
//!
//! A [`Column`] is an expression and a [`Step`] is one relational operation, each lowered from Python
//! or from SQL. A frame's handle is the expression that gives it, and its [`Schema`] is what the steps
//! before it show. All three are worked out on first use.

mod call;
mod chain;
mod column;
mod helpers;
mod inference;
mod joins;
mod later;
mod laws;
mod lower;
mod reads;
mod runs;
mod schema;
mod sources;
mod sql;
mod step;
mod storage;
mod streams;
mod transforms;
mod typing;
mod usage;
mod windows;

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use ruff_python_ast::NodeKind;
use rustc_hash::FxHashMap;

pub use call::{Listing, SparkCall};
pub use chain::Chain;
pub use column::{Column, Op};
pub use helpers::Template;
pub use joins::JoinType;
pub use reads::{Read, Reads};
pub use schema::Schema;
pub use step::{Matching, Step};
pub use streams::Watermark;
pub use usage::FEW;

use crate::python::{self, Semantics};
use crate::settings::Catalogue;
use crate::spark::Kind;
use crate::syntax::{NodeId, Tree};

/// What a plan may ask about the other files of its project.
pub trait Neighbours: python::Neighbours {
    /// The frame, Column, UDF or helper function that a dotted path names.
    fn template(&self, path: &str) -> Option<Arc<Template>>;
}

pub struct Plan<'a> {
    pub tree: &'a Tree<'a>,
    pub sema: &'a Semantics<'a>,
    neighbours: &'a dyn Neighbours,
    catalogue: Catalogue,
    /// Every call of a method of the DataFrame API, outermost first.
    pub calls: Vec<SparkCall<'a>>,
    memo: Memo<'a>,
}

#[derive(Default)]
struct Memo<'a> {
    chains: OnceCell<Vec<Chain<'a>>>,
    columns: RefCell<FxHashMap<NodeId, Column>>,
    schemas: RefCell<FxHashMap<NodeId, Arc<Schema>>>,
    templates: RefCell<FxHashMap<NodeId, Option<Arc<Template>>>>,
    /// How many columns have been given an identity.
    identities: Cell<u32>,
}

impl<'a> Plan<'a> {
    pub fn new(sema: &'a Semantics<'a>, neighbours: &'a dyn Neighbours) -> Self {
        let calls = sema.tree.nodes_of(NodeKind::ExprCall);
        let calls = calls.filter_map(|node| SparkCall::of(sema, node.expr()?)).collect();
        Self {
            tree: sema.tree,
            sema,
            neighbours,
            catalogue: Catalogue::default(),
            calls,
            memo: Memo::default(),
        }
    }

    pub fn with_catalogue(self, catalogue: &Catalogue) -> Self {
        Self { catalogue: catalogue.clone(), ..self }
    }

    /// Whether the file uses Spark. An import alone does not count.
    pub fn uses_spark(&self) -> bool {
        let has = |kind| self.sema.exprs_of(kind).next().is_some();
        !self.calls.is_empty()
            || [Kind::Function, Kind::Types, Kind::Session, Kind::Context].into_iter().any(has)
            || self.tree.program.cells.iter().any(|it| it.is_sql)
    }
}
