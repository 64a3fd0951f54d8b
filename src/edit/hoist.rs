//! Where part of a statement can be evaluated ahead of it.

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{Expr, ExprCall, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::Editor;
use crate::edit::{Attempt, require};
use crate::python::generators;
use crate::spark::Kind;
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

    /// The logical line above which `expr` can be assigned to a new variable.
    pub fn line_to_hoist_above(&self, expr: &'a Expr) -> Attempt<TextRange> {
        let stmt = self.tree.statement(id(expr));

        require(
            !self.sema.is_in_class_body(id(stmt)),
            "a new variable would become an attribute of the class",
        )?;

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
        require(self.can_run_first(expr, child), "the statement does other work before it")?;
        self.own_line(stmt)
    }

    /// Whether evaluating `expr` before the rest of `whole` changes neither.
    fn can_run_first(&self, expr: &'a Expr, whole: &'a Expr) -> bool {
        let is_earlier = |part: &&Expr| part.end() <= expr.start();
        let mut earlier =
            self.tree.exprs_in(whole).take_while(|it| id(*it) < id(expr)).filter(is_earlier);
        let is_pure = std::cell::LazyCell::new(|| self.sema.is_pure(expr));
        let has_session = |part: &'a Expr, call: &ExprCall| {
            let takes_frame =
                call.arguments.args.iter().any(|it| self.sema.kind(it) == Kind::DataFrame);
            takes_frame
                || self.plan.spark_call(part).is_some_and(|it| it.member.on != Kind::Builder)
        };
        earlier.all(|part| match part {
            Expr::Named(_) | Expr::Await(_) | Expr::Yield(_) => false,
            // A Column reads no data when it is built, but building one needs a session.
            Expr::Call(call) => {
                *is_pure
                    && (self.sema.is_pure_call(part)
                        || self.sema.kind(expr) == Kind::Column && has_session(part, call))
            }
            // An effect could change what an attribute or item holds, though hardly which method runs.
            Expr::Attribute(_) | Expr::Subscript(_) => {
                self.tree.call_of(part).is_some() || *is_pure
            }
            Expr::Name(_) => {
                self.sema.scopes.symbol(part).is_none_or(|it| !it.is_assigned_elsewhere) || *is_pure
            }
            Expr::Starred(_) | Expr::FString(_) | Expr::BinOp(_) => *is_pure,
            _ => true,
        })
    }
}
