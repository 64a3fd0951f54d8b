//! Which assignments a name can see.

use std::borrow::Cow;

use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

use super::scopes::{Binding, Origin, Scopes};
use crate::syntax::{Node, Tree, id, span, suites};

/// The bindings whose value `read` may get, as indexes. It errs towards too many.
pub fn reaching<'s>(tree: &Tree, scopes: &'s Scopes, read: &Expr) -> Cow<'s, [usize]> {
    let Some(symbol) = scopes.symbol(read) else { return Cow::Borrowed(&[]) };
    let all = symbol.bindings.as_slice();
    if all.len() == 1
        || symbol.is_assigned_elsewhere
        || symbol.scope != scopes.running_scope(id(read))
        || is_in_stored_generator(tree, scopes, read)
    {
        return all.into();
    }
    let binding = |index: usize| &scopes.bindings[index];
    let before = all.partition_point(|&index| binding(index).at <= read.start());
    let (mut found, mut certain) = (Vec::new(), None);
    for &index in all[..before].iter().rev() {
        if in_other_branch(tree, binding(index), read) {
            continue;
        }
        found.push(index);
        if dominates(tree, binding(index), read) {
            certain = Some(binding(index).node);
            break;
        }
    }
    // A loop carries values back to its start, unless it assigns the name again before the read.
    let loops = tree.ancestors(id(read)).filter(|node| match node {
        Node::Stmt(Stmt::For(each)) => !each.iter.range().contains_range(read.range()),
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

/// Whether every path to `read` runs `binding`, which stands before it.
pub fn dominates(tree: &Tree, binding: &Binding, read: &Expr) -> bool {
    let stmt = tree.statement(binding.node);
    let holds = |block: &[Stmt]| span(block).contains_range(read.range());
    match (stmt, tree.parent(binding.node)) {
        _ if matches!(binding.origin, Origin::Parameter(_)) => true,
        (_, Some(Node::Expr(Expr::Named(_)))) | (Stmt::Try(_) | Stmt::Match(_), _) => false,
        (Stmt::AnnAssign(assign), _) if assign.value.is_none() => false,
        (Stmt::For(each), _) => holds(&each.body),
        _ => holds(tree.block(stmt).0),
    }
}

fn in_other_branch(tree: &Tree, binding: &Binding, read: &Expr) -> bool {
    let common = tree.ancestors(binding.node).find(|node| tree.contains(node.id(), id(read)));
    let Some(Node::Stmt(choice @ Stmt::If(_))) = common else { return false };
    let own = suites(choice).map(span).find(|block| block.contains_inclusive(binding.at));
    own.is_some_and(|block| !block.contains_range(read.range()))
}
