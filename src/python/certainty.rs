//! Whether a value is a Spark DataFrame on every path, and not just probably.
//!
//! Inference lets one use speak for a whole variable, which suits a finding. A fix needs more: the
//! value was made by Spark, or is used as only Spark's can be on each path that passes this spot.

use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashSet;

use super::sources::Source;
use super::{Origin, Semantics, narrowing};
use crate::spark::{self, Kind, Work, frame};
use crate::syntax::{MethodCall, Node, NodeId, id, is_store, last_word, same, span};

/// How many values one question may visit.
const MAX_VISITS: usize = 400;

struct Search<'s, 'a> {
    sema: &'s Semantics<'a>,
    allows_none: bool,
    /// Nothing in view copies Spark's API, so a method's name is evidence.
    trusts_names: bool,
    /// The values whose origin, and whose use, has been looked at.
    traced: FxHashSet<NodeId>,
    followed: FxHashSet<NodeId>,
}

impl<'a> Semantics<'a> {
    /// `allows_none` suits a receiver, where `None` raises whatever is called on it.
    pub fn is_surely_frame(&self, expr: &'a Expr, allows_none: bool) -> bool {
        let (traced, followed) = Default::default();
        let trusts_names = !self.has_imitation();
        Search { sema: self, allows_none, trusts_names, traced, followed }.is_frame(expr)
    }

    /// Whether this file, or one that it works with, has a wrapper class or a library such as sqlframe.
    fn has_imitation(&self) -> bool {
        *self.memo.has_imitation.get_or_init(|| {
            let is_wrapper = |function: &ruff_python_ast::StmtFunctionDef| {
                frame::WITH_COLUMN.is_spelled(&function.name) && self.is_in_class_body(id(function))
            };
            self.functions().any(is_wrapper)
                || spark::IMITATIONS.iter().any(|package| self.imports(package))
                || self.neighbours.has_imitation()
        })
    }

    /// Whether `other` runs on every path through `spot`, before it or after it.
    fn runs_with(&self, other: &'a Expr, spot: &'a Expr) -> bool {
        let tree = self.tree;
        let mut around = tree.ancestors(id(other)).map_while(Node::expr);
        let is_optional = around.any(|outer| {
            matches!(outer, Expr::If(_) | Expr::BoolOp(_) | Expr::Lambda(_))
                || !super::generators(outer).is_empty()
        });
        let is_exit = |node: Node| {
            use Stmt::{Break, Continue, Return};
            matches!(node.stmt(), Some(Return(_) | Break(_) | Continue(_)))
        };
        let (own, from) = (tree.statement(id(other)), tree.statement(id(spot)).start());
        !is_optional
            && self.scopes.running_scope(id(other)) == self.scopes.running_scope(id(spot))
            && span(tree.block(own).0).contains_range(spot.range())
            && (own.start() <= from
                || !tree.nodes_in(TextRange::new(from, own.start())).any(is_exit))
    }
}

impl<'a> Search<'_, 'a> {
    fn is_frame(&mut self, expr: &'a Expr) -> bool {
        if self.trusts_names && self.is_used_as_frame(expr) {
            return true;
        }
        // A value that a loop makes from itself is whatever it started as.
        if !self.traced.insert(id(expr)) {
            return true;
        }
        let is_made = self.traced.len() < MAX_VISITS && self.is_made_by_spark(expr);
        if !is_made {
            self.traced.remove(&id(expr));
        }
        is_made
    }

    fn is_made_by_spark(&mut self, expr: &'a Expr) -> bool {
        let sema = self.sema;
        match expr {
            Expr::NoneLiteral(_) => self.allows_none,
            Expr::If(choice) => self.is_frame(&choice.body) && self.is_frame(&choice.orelse),
            _ if !sema.kind(expr).is_spark() => false,
            Expr::Call(call) => match MethodCall::of(expr) {
                Some(method) if sema.member_called(method).is_some() => {
                    matches!(
                        sema.kind(method.receiver),
                        Kind::Session | Kind::Reader | Kind::StreamReader | Kind::Pipelines
                    ) || self.is_frame(method.receiver)
                }
                _ => self.returns_frame(&call.func),
            },
            Expr::Attribute(part) if sema.kind(&part.value) == Kind::DataFrame => {
                self.is_frame(&part.value)
            }
            Expr::Subscript(item) if sema.kind(&item.value) == Kind::DataFrame => {
                self.is_frame(&item.value)
            }
            Expr::Name(_) | Expr::Attribute(_) => {
                let sources = sema.sources(expr);
                narrowing::is_tested(sema, expr)
                    || self.trusts_names
                        && self.twins(expr).into_iter().any(|it| self.is_used_as_frame(it))
                    || !sources.is_empty() && sources.into_iter().all(|it| self.gives_frame(it))
                    || self.exported(expr).is_some_and(|it| it.kind == Kind::DataFrame)
            }
            _ => false,
        }
    }

    fn exported(&self, expr: &Expr) -> Option<&super::Export> {
        self.sema.neighbours.export(&self.sema.scopes.sole_import(expr)?)
    }

    fn gives_frame(&mut self, source: Source<'a>) -> bool {
        match source {
            Source::Value(value) => {
                let declared = self.sema.tree.statement(id(value)).as_ann_assign_stmt();
                declared.is_some_and(|it| self.declares_frame(&it.annotation))
                    || self.is_frame(value)
            }
            Source::Parameter(function, parameter) => match parameter.annotation() {
                Some(annotation) => self.declares_frame(annotation),
                None => super::origins::platform_parameter(function, parameter) == Kind::DataFrame,
            },
            Source::Other => false,
        }
    }

    fn declares_frame(&self, annotation: &Expr) -> bool {
        match annotation {
            Expr::NoneLiteral(_) => self.allows_none,
            Expr::BinOp(union) => {
                self.declares_frame(&union.left) && self.declares_frame(&union.right)
            }
            Expr::Subscript(generic) if last_word(&generic.value) == "Optional" => {
                self.allows_none && self.declares_frame(&generic.slice)
            }
            _ => self.sema.kind(annotation) == Kind::DataFrameClass,
        }
    }

    fn returns_frame(&mut self, callee: &'a Expr) -> bool {
        let sema = self.sema;
        let is_method = |name: &str| last_word(callee) == name && callee.is_attribute_expr();
        let own = sema.function_defined_as(callee);
        match own.or_else(|| sema.functions().find(|it| is_method(&it.name))) {
            Some(function)
                if function.returns.as_deref().is_some_and(|it| self.declares_frame(it))
                    && self.allows_none =>
            {
                true
            }
            Some(function) => {
                let results = sema.results_of(function);
                (self.allows_none || sema.always_returns(function))
                    && !results.is_empty()
                    && results.into_iter().all(|it| self.is_frame(it))
            }
            None => {
                self.allows_none
                    && (sema.kind(callee) == Kind::Function
                        || spark::converts_to_spark(last_word(callee))
                        || self.exported(callee).is_some_and(|it| it.returns == Kind::DataFrame))
            }
        }
    }

    /// The other reads of the same value that run whenever this one does.
    fn twins(&self, read: &'a Expr) -> Vec<&'a Expr> {
        let sema = self.sema;
        let mentions = match sema.scopes.symbol(read) {
            Some(symbol) => &symbol.reads[..],
            None if read.is_name_expr() => sema.unbound_named(last_word(read)),
            None => sema.attributes_named(last_word(read)),
        };
        let stores: Vec<_> = match sema.scopes.symbol(read) {
            Some(symbol) => sema.scopes.bindings_of(symbol).map(|it| it.at).collect(),
            None => {
                let stores = mentions.iter().filter(|it| is_store(it));
                stores.map(|it| sema.tree.statement(id(*it)).end()).collect()
            }
        };
        let version = |it: &Expr| stores.partition_point(|at| *at <= it.start());
        let first = mentions.partition_point(|it| version(it) < version(read));
        let alike = mentions[first..].iter().take_while(|it| version(it) == version(read));
        let twins = alike.take(MAX_VISITS).filter(|it| same(it, read) && sema.runs_with(it, read));
        twins.copied().collect()
    }

    /// Whether what is done with a value would fail for any other library's frame.
    fn is_used_as_frame(&mut self, expr: &'a Expr) -> bool {
        if !self.followed.insert(id(expr)) || self.followed.len() > MAX_VISITS {
            return false;
        }
        let is_used = self.has_telling_use(expr);
        if is_used {
            self.followed.remove(&id(expr));
        }
        is_used
    }

    fn has_telling_use(&mut self, expr: &'a Expr) -> bool {
        let (sema, tree) = (self.sema, self.sema.tree);
        match tree.parent(id(expr)) {
            Some(Node::Expr(outer @ Expr::Attribute(part))) => {
                let Some(member) = spark::member(sema.kind(expr), &part.attr) else { return false };
                let call = tree.call_on(expr);
                let takes_column = |call: MethodCall<'a>| {
                    let mut given =
                        call.arguments.iter_source_order().flat_map(|it| tree.exprs_in(it.value()));
                    member.work != Work::Custom
                        && given.any(|part| {
                            sema.kind(part) == Kind::Function
                                || MethodCall::of(part)
                                    .and_then(|it| sema.member_called(it))
                                    .is_some_and(|it| it.on == Kind::Column && it.is_spark_only)
                        })
                };
                let takes_frame = |call: MethodCall<'a>| {
                    call.arguments
                        .args
                        .first()
                        .filter(|_| matches!(member.work, Work::Join | Work::Union))
                };
                let goes_on = member.result.is_spark() && member.work != Work::Custom;
                member.is_spark_only
                    || call.is_some_and(takes_column)
                    || goes_on && self.is_used_as_frame(call.map_or(outer, |it| it.expr))
                    || call.and_then(takes_frame).is_some_and(|other| self.is_other_side(other))
            }
            Some(Node::Expr(outer)) => MethodCall::of(outer).is_some_and(|call| {
                let member = sema.member_called(call);
                member.is_some_and(|it| matches!(it.work, Work::Join | Work::Union))
                    && self.is_other_side(call.receiver)
            }),
            Some(Node::Stmt(Stmt::Assign(assign))) => {
                let symbol = sema.scopes.symbol(&assign.targets[0]);
                let reads = symbol.map_or(&[][..], |it| &it.reads);
                let next = symbol.and_then(|it| {
                    sema.scopes.bindings_of(it).find(|it| {
                        it.at > assign.end() && !matches!(it.origin, Origin::Parameter(_))
                    })
                });
                let first = reads.partition_point(|it| it.start() < assign.end());
                let mut uses = reads[first..]
                    .iter()
                    .take_while(|it| next.is_none_or(|next| it.start() < next.at));
                uses.any(|read| sema.runs_with(read, expr) && self.is_used_as_frame(read))
            }
            _ => false,
        }
    }

    /// A Spark frame joins only with another. A side that is being traced proves nothing.
    fn is_other_side(&mut self, side: &'a Expr) -> bool {
        let traced = std::mem::take(&mut self.traced);
        let is_frame = self.is_frame(side);
        self.traced = traced;
        is_frame
    }
}
