//! One parse, indexed: parents, tokens, comments, the file's style and call chains.

mod call;
mod embedded;
mod lines;
mod style;
mod tree;

pub use call::{
    MethodCall, has_unpacking, is_store, last_word, name_of, number, own_terms, same, shape,
    string, unwind,
};
pub use embedded::Embedded;
pub use lines::depth_change;
pub use style::Style;
pub use tree::{Node, NodeId, Tree, id, span, suites};
