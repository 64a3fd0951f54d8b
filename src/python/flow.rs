//! Which assignments a name can see.

use std::borrow::Cow;

use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextSize};

use super::scopes::{Binding, Origin, Scopes, Symbol};
use crate::syntax::{Node, NodeId, Tree, id, span, suites};

/// The bindings whose value `read` may get, as indexes. It errs towards too many.
pub fn reaching<'s>(tree: &Tree, scopes: &'s Scopes, read: &Expr) -> Cow<'s, [usize]> {
    match scopes.symbol(read) {
        Some(symbol)
            if symbol.bindings.len() == 1 || is_in_stored_generator(tree, scopes, read) =>
        {
            symbol.bindings.as_slice().into()
        }
        Some(symbol) => reaching_at(tree, scopes, symbol, id(read), read.start()),
        None => Cow::Borrowed(&[]),
    }
}

/// The same for a read that would stand at `offset`, in or beside `node`.
pub fn reaching_at<'s>(
    tree: &Tree,
    scopes: &'s Scopes,
    symbol: &'s Symbol,
    node: NodeId,
    offset: TextSize,
) -> Cow<'s, [usize]> {
    let all = symbol.bindings.as_slice();
    if symbol.is_assigned_elsewhere || symbol.scope != scopes.running_scope(node) {
        return all.into();
    }
    let binding = |index: usize| &scopes.bindings[index];
    let before = all.partition_point(|&index| binding(index).at <= offset);
    let (mut found, mut certain) = (Vec::new(), None);
    for &index in all[..before].iter().rev() {
        if in_other_branch(tree, binding(index), node, offset) {
            continue;
        }
        found.push(index);
        if dominates(tree, binding(index), offset) {
            certain = Some(binding(index).node);
            break;
        }
    }
    // A loop carries values back to its start, unless it assigns the name again before the read.
    let loops = tree.ancestors(node).filter(|node| match node {
        Node::Stmt(Stmt::For(each)) => !each.iter.range().contains(offset),
        node => matches!(node, Node::Stmt(Stmt::While(_))),
    });
    let open = loops.take_while(|node| certain.is_none_or(|it| !tree.contains(node.id(), it)));
    if let Some(outermost) = open.last() {
        let first = all.partition_point(|&index| binding(index).at < outermost.start());
        found
            .extend(all[first..].iter().take_while(|&&index| binding(index).at <= outermost.end()));
        found.sort_unstable();
        found.dedup();
    }
    found.into()
}

/// A generator that no call takes at once runs later, and sees whatever is assigned by then.
fn is_in_stored_generator(tree: &Tree, scopes: &Scopes, read: &Expr) -> bool {
    let around =
        scopes.outwards(scopes.scope_of(id(read))).map_while(|it| scopes.scopes[it].node?.expr());
    around
        .filter(|it| it.is_generator_expr())
        .any(|it| !matches!(tree.parent_expr(it), Some(Expr::Call(_) | Expr::Starred(_))))
}

/// Whether every path to `offset` runs `binding`, which stands before it.
pub fn dominates(tree: &Tree, binding: &Binding, offset: TextSize) -> bool {
    let stmt = tree.statement(binding.node);
    let holds = |block: &[Stmt]| span(block).contains_inclusive(offset);
    match (stmt, tree.parent(binding.node)) {
        _ if matches!(binding.origin, Origin::Parameter(_)) => true,
        (_, Some(Node::Expr(Expr::Named(_)))) | (Stmt::Try(_) | Stmt::Match(_), _) => false,
        (Stmt::AnnAssign(assign), _) if assign.value.is_none() => false,
        (Stmt::For(each), _) => holds(&each.body),
        _ => holds(tree.block(stmt).0),
    }
}

fn in_other_branch(tree: &Tree, binding: &Binding, node: NodeId, offset: TextSize) -> bool {
    let common = tree.ancestors(binding.node).find(|outer| tree.contains(outer.id(), node));
    let Some(Node::Stmt(choice @ Stmt::If(_))) = common else { return false };
    let own = suites(choice).map(span).find(|block| block.contains_inclusive(binding.at));
    own.is_some_and(|block| !block.contains_inclusive(offset))
}
