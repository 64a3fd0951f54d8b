//! What `isinstance` shows about a variable, on the paths that it decides.

use itertools::Itertools;
use ruff_python_ast::{BoolOp, Expr, Stmt, UnaryOp};
use ruff_text_size::{Ranged, TextRange};

use super::infer::Inference;
use super::{Origin, Scopes, Semantics};
use crate::spark::Kind;
use crate::syntax::{Node, Tree, id, last_word, same, span};

/// One `isinstance(subject, classes)`.
pub struct Test<'a> {
    pub symbol: usize,
    subject: &'a Expr,
    classes: &'a Expr,
    /// The code that runs only if it held, or only if it did not.
    regions: Vec<(TextRange, bool)>,
}

/// The file's tests, in the order of their symbols.
pub fn tests<'a>(tree: &Tree<'a>, scopes: &Scopes<'a>) -> Vec<Test<'a>> {
    let builtins = scopes.unbound.iter().filter(|name| last_word(name) == "isinstance");
    let tests = builtins.filter_map(|builtin| {
        let [subject, classes] = &tree.call_of(builtin)?.arguments.args[..] else { return None };
        let regions = regions(tree, tree.parent_expr(*builtin)?);
        Some(Test { symbol: scopes.index_of(id(subject))?, subject, classes, regions })
    });
    tests.sorted_by_key(|test| test.symbol).collect()
}

/// Whether `read` runs only if `isinstance` has taken its variable for Spark's `DataFrame`.
pub(super) fn is_tested(sema: &Semantics, read: &Expr) -> bool {
    let is_asked = |call: &&Expr| {
        sema.tree
            .call_of(call)
            .and_then(|it| it.arguments.args.first())
            .is_some_and(|it| same(it, read))
    };
    sema.unbound_named("isinstance").iter().any(is_asked)
        && tests(sema.tree, &sema.scopes).iter().any(|test| {
            sema.scopes.index_of(id(read)) == Some(test.symbol)
                && sema.kind(test.classes) == Kind::DataFrameClass
                && test
                    .regions
                    .iter()
                    .any(|(range, holds)| *holds && range.contains_range(read.range()))
                && sema.reaching(read).iter().all(|binding| binding.at <= test.subject.start())
        })
}

fn regions<'a>(tree: &Tree<'a>, test: &'a Expr) -> Vec<(TextRange, bool)> {
    let mut regions = Vec::new();
    let mut note =
        |range: TextRange, holds: Option<bool>| regions.extend(holds.map(|holds| (range, holds)));
    // What is known of `test` where `condition` is true, and where it is false.
    let (mut condition, mut if_true, mut if_false) = (test, Some(true), Some(false));
    let stmt = loop {
        match tree.parent(id(condition)) {
            Some(Node::Expr(outer @ Expr::UnaryOp(not))) if not.op == UnaryOp::Not => {
                (condition, if_true, if_false) = (outer, if_false, if_true);
            }
            Some(Node::Expr(outer @ Expr::BoolOp(both))) => {
                (if_true, if_false) =
                    if both.op == BoolOp::And { (if_true, None) } else { (None, if_false) };
                note(TextRange::new(condition.end(), outer.end()), if_true.or(if_false));
                condition = outer;
            }
            Some(Node::Expr(Expr::If(choice))) if id(&*choice.test) == id(condition) => {
                note(choice.body.range(), if_true);
                note(choice.orelse.range(), if_false);
                break None;
            }
            other => break other.and_then(Node::stmt),
        }
    };
    let rest = |stmt: &Stmt| TextRange::new(stmt.end(), span(tree.block(stmt).0).end());
    match stmt {
        Some(stmt @ Stmt::Assert(check)) if id(&*check.test) == id(condition) => {
            note(rest(stmt), if_true)
        }
        Some(stmt @ Stmt::If(choice)) => {
            let later = choice.elif_else_clauses.iter().map(|clause| &clause.body[..]);
            let bodies = std::iter::once(&choice.body[..]).chain(later).collect_vec();
            let own = bodies.partition_point(|body| span(body).end() < condition.end());
            note(span(bodies[own]), if_true);
            note(TextRange::new(span(bodies[own]).end(), stmt.end()), if_false);
            if bodies[..=own].iter().all(|body| exits(body)) {
                note(rest(stmt), if_false);
            }
        }
        _ => {}
    }
    regions
}

fn exits(block: &[Stmt]) -> bool {
    matches!(
        block.last(),
        Some(Stmt::Return(_) | Stmt::Raise(_) | Stmt::Continue(_) | Stmt::Break(_))
    )
}

impl<'a> Inference<'_, 'a> {
    /// The kind that the tests on the way to `read` give it, if they settle it.
    pub(super) fn narrowed(&self, read: &Expr) -> Option<Kind> {
        let symbol = self.scopes.index_of(id(read))?;
        let first = self.tests.partition_point(|test| test.symbol < symbol);
        let mut excluded = Vec::new();
        for test in self.tests[first..].iter().take_while(|test| test.symbol == symbol) {
            let Some(&(_, holds)) =
                test.regions.iter().find(|(range, _)| range.contains_range(read.range()))
            else {
                continue;
            };
            let reaching = |name| super::flow::reaching(self.tree, self.scopes, name);
            let is_older = |index: &usize| self.scopes.bindings[*index].at <= test.subject.start();
            if !reaching(read).iter().all(is_older) {
                continue;
            }
            let classes = self.alternatives(test.classes);
            match classes.iter().all_equal_value() {
                Ok(&kind) if holds && kind != Kind::Unknown => return Some(kind),
                _ if holds => {}
                _ => excluded.extend(classes),
            }
        }
        // Many classes share the kinds that are not Spark's, so ruling one out says little.
        excluded.retain(|kind| *kind != Kind::Unknown);
        excluded.first()?;
        let declared =
            self.scopes.bindings_of(&self.scopes.symbols[symbol]).next().and_then(|binding| {
                match binding.origin {
                    Origin::Parameter(parameter) => parameter.annotation(),
                    _ => None,
                }
            });
        let declared = declared.map(|annotation| self.alternatives(annotation)).unwrap_or_default();
        let left = declared.iter().filter(|kind| !excluded.contains(kind)).collect_vec();
        match left[..] {
            [&only] if only != Kind::Unknown && declared.iter().all_unique() => Some(only),
            _ => excluded.contains(&Kind::DataFrame).then_some(Kind::Instance),
        }
    }

    /// The kind of each class that an annotation or a tuple of classes allows, `None` aside.
    fn alternatives(&self, classes: &Expr) -> Vec<Kind> {
        match classes {
            Expr::BinOp(union) => [&union.left, &union.right]
                .iter()
                .flat_map(|side| self.alternatives(side))
                .collect(),
            Expr::Tuple(union) => union.iter().flat_map(|class| self.alternatives(class)).collect(),
            Expr::Subscript(generic)
                if matches!(last_word(&generic.value), "Optional" | "Union") =>
            {
                self.alternatives(&generic.slice)
            }
            Expr::NoneLiteral(_) => Vec::new(),
            Expr::Name(name) if self.scopes.symbol(classes).is_none() => {
                vec![match name.id.as_str() {
                    "str" | "int" | "float" | "bool" => Kind::Plain,
                    "list" | "tuple" | "dict" | "set" => Kind::Collection,
                    _ => self.annotation(classes),
                }]
            }
            _ => vec![self.annotation(classes)],
        }
    }
}
