//! Where part of a statement can be evaluated ahead of it.

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::Editor;
use crate::edit::{Attempt, require};
use crate::python::generators;

use crate::syntax::{Node, id};

impl<'a> Editor<'a> {
    /// The logical line of `stmt`, if the statement has it to itself.
    pub fn own_line(&self, stmt: &Stmt) -> Attempt<TextRange> {
        let line = self.tree.logical_line(stmt.start());
        let is_shared =
            self.tree.nodes_in(line).filter_map(Node::stmt).any(|it| id(it) != id(stmt));
        let has_semicolon =
            self.tree.tokens.in_range(line).iter().any(|it| it.kind() == TokenKind::Semi);
        let is_alone = line.start() == stmt.start() && !is_shared;
        require(
            is_alone && (!has_semicolon || self.tree.program.is_notebook),
            "the statement shares its line with another",
        )?;
        Ok(line)
    }

    /// The logical line above which `expr` would run as often as it does now.
    pub fn line_to_hoist_above(&self, expr: &'a Expr) -> Attempt<TextRange> {
        let stmt = self.tree.statement(id(expr));
        let mut child = expr;
        for parent in self.tree.ancestors(id(expr)).map_while(Node::expr) {
            let is_child = |part: &Expr| id(part) == id(child);
            match parent {
                Expr::Lambda(_) => Err("it is inside a lambda")?,
                Expr::FString(_) | Expr::TString(_) => Err("it is inside a formatted string")?,
                Expr::If(it) if !is_child(&it.test) => Err("it runs only under a condition")?,
                Expr::BoolOp(it) if !is_child(&it.values[0]) => {
                    Err("it runs only under a condition")?
                }
                Expr::Compare(it) if it.ops.len() > 1 => Err("it runs only under a condition")?,
                _ if generators(parent).first().is_some_and(|first| !is_child(&first.iter)) => {
                    Err("it runs once for each item of a comprehension")?;
                }
                _ => child = parent,
            }
        }
        let runs_once = match stmt {
            Stmt::Assign(it) => id(&*it.value) == id(child),
            Stmt::AnnAssign(it) => it.value.as_deref().is_some_and(|value| id(value) == id(child)),
            Stmt::AugAssign(it) => it.target.is_name_expr(),
            Stmt::If(it) => id(&*it.test) == id(child),
            Stmt::For(it) => id(&*it.iter) == id(child),
            Stmt::With(it) => id(&it.items[0].context_expr) == id(child),
            _ => matches!(stmt, Stmt::Expr(_) | Stmt::Return(_)),
        };
        require(runs_once, "it does not run exactly once at the start of its statement")?;

        self.own_line(stmt)
    }
}
