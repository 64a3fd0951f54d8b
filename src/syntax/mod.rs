//! One parse, indexed: parents, tokens, comments, the file's style and call chains.

mod call;
mod lines;
mod style;
mod tree;

pub use call::{MethodCall, has_unpacking, number, string, unwind};
pub use lines::depth_change;
pub use style::Style;
pub use tree::{Node, NodeId, Tree, id, span, suites};
