//! From a match to edits. Only what differs between pattern and rewrite is touched, so the rest
//! keeps its layout and comments.

use itertools::Itertools;
use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::{Expr, ExprCall, OperatorPrecedence as Binds};
use ruff_python_stdlib::builtins::is_python_builtin;
use ruff_text_size::{Ranged, TextRange};

use super::{Match, Template, many, metavariable, nodes_of, pyspark_member};
use crate::edit::{Attempt, Draft, Edit, Editor, needed_binding, require};
use crate::python::generators;
use crate::spark::{self, Kind};
use crate::syntax::{id, last_word};

impl<'a> Match<'_, 'a> {
    pub fn has_rewrite(&self) -> bool {
        self.pattern.replace.is_some()
    }

    pub fn rewrite(&self, editor: &Editor<'a>, fix: &mut Draft<'a>) -> Attempt {
        let template = self.pattern.replace.as_ref().ok_or("its pattern has no rewrite")?;
        self.pattern.new_apis().into_iter().try_for_each(|(api, since)| fix.needs(api, since))?;
        let mut writer = Writer { found: self, editor, template, fix, dropped: Vec::new() };
        writer.differ(&self.pattern.find.expr, &template.expr)?;
        writer.finish()
    }
}

struct Writer<'w, 'a> {
    found: &'w Match<'w, 'a>,
    editor: &'w Editor<'a>,
    template: &'w Template,
    fix: &'w mut Draft<'a>,
    /// Source that was written anew.
    dropped: Vec<TextRange>,
}

impl<'w, 'a> Writer<'w, 'a> {
    fn matched(&self, node: &Expr) -> Option<&'a Expr> {
        self.found.pairs.iter().find(|(range, _)| *range == node.range()).map(|(_, it)| *it)
    }

    fn differ(&mut self, old: &Expr, new: &'w Expr) -> Attempt<()> {
        let same = |a: &Expr, b: &Expr| ComparableExpr::from(a) == ComparableExpr::from(b);
        let Some(source) = self.matched(old).filter(|_| !same(old, new)) else { return Ok(()) };
        match (old, new, source) {
            (Expr::Call(a), Expr::Call(b), Expr::Call(call)) if self.extends(a, b, call) => {
                self.differ(&a.func, &b.func)?;
                a.arguments
                    .args
                    .iter()
                    .zip(&b.arguments.args)
                    .try_for_each(|(a, b)| self.differ(a, b))?;
                a.arguments
                    .keywords
                    .iter()
                    .zip(&b.arguments.keywords)
                    .try_for_each(|(a, b)| self.differ(&a.value, &b.value))?;
                let positional =
                    b.arguments.args[a.arguments.args.len()..].iter().map(|it| (it.range(), it));
                let keywords = b.arguments.keywords[a.arguments.keywords.len()..]
                    .iter()
                    .map(|it| (it.range(), &it.value));
                let added: Vec<_> = positional
                    .chain(keywords)
                    .map(|(range, it)| self.render(range, it))
                    .try_collect()?;
                self.fix.extend(
                    (!added.is_empty())
                        .then(|| self.editor.append_argument(&call.arguments, &added.join(", "))),
                );
            }
            (Expr::Attribute(a), Expr::Attribute(b), Expr::Attribute(it))
                if self.matched(&a.value).is_some() && pyspark_member(new).is_none() =>
            {
                self.differ(&a.value, &b.value)?;
                self.fix.extend(
                    (a.attr.id != b.attr.id).then(|| Edit::replace(&it.attr, b.attr.as_str())),
                );
            }
            _ => self.replace(source, new)?,
        }
        Ok(())
    }

    /// Whether the new call has the old one's arguments in the same places, and perhaps more.
    fn extends(&self, old: &ExprCall, new: &ExprCall, source: &ExprCall) -> bool {
        let (a, b) = (&old.arguments, &new.arguments);
        let callees =
            [&old.func, &new.func].map(|it| it.as_attribute_expr().map(|it| it.attr.as_str()));
        // A keyword of the old method may not be one of the new.
        let keeps_keywords = callees[0] == callees[1] && a.args.len() == b.args.len()
            || source.arguments.keywords.is_empty();
        let depth = |call: &ExprCall| crate::syntax::unwind(&call.func).count();
        keeps_keywords
            && (depth(old) == depth(new) || callees[0] == callees[1])
            && a.args.len() <= b.args.len()
            && a.keywords.len() <= b.keywords.len()
            && a.args.iter().zip(&b.args).all(|(a, b)| many(a) == many(b))
            && a.keywords.iter().zip(&b.keywords).all(|(a, b)| a.arg.as_deref() == b.arg.as_deref())
    }

    fn replace(&mut self, source: &'a Expr, new: &'w Expr) -> Attempt<()> {
        let editor = self.editor;
        // A rewrite that starts with the source's own receiver leaves that where it is.
        let kept = crate::syntax::unwind(new).last().and_then(|root| {
            let captured = self.captured(root)?;
            let is_receiver =
                crate::syntax::unwind(source).skip(1).any(|it| it.range() == captured.range());
            is_receiver.then_some((root, captured))
        });
        let (range, text) = match kept {
            Some((root, captured)) => {
                let rest = self.render(TextRange::new(root.end(), new.end()), new)?;
                let next = editor
                    .tree
                    .parent_expr(captured)
                    .and_then(Expr::as_attribute_expr)
                    .map_or(captured.end(), |it| it.attr.start());
                match rest.strip_prefix('.') {
                    Some(rest) => (TextRange::new(next, source.end()), rest.to_string()),
                    None => (
                        TextRange::new(editor.tree.outer_range(captured).end(), source.end()),
                        rest,
                    ),
                }
            }
            None => {
                let binds = Binds::from_expr(self.captured(new).unwrap_or(new));
                let text = self.render(new.range(), new)?;
                let Edit { range, text, .. } = editor.replace_expr(source, text, binds);
                (range, text)
            }
        };
        self.dropped.push(range);
        self.fix.add(Edit::replace(range, text));
        Ok(())
    }

    fn captured(&self, expr: &Expr) -> Option<&'a Expr> {
        let name = metavariable(expr)?;
        self.found.singles.iter().find(|(it, _)| *it == name).map(|(_, it)| *it)
    }

    /// The part `range` of the rewrite, which lies in `expr`, in the file's own spelling.
    fn render(&mut self, range: TextRange, expr: &'w Expr) -> Attempt<String> {
        let (editor, place) = (self.editor, self.found.expr);
        let nodes = nodes_of(expr);
        let (mut text, mut copied) = (String::new(), range.start());
        for (index, node) in
            nodes.iter().enumerate().filter(|(_, it)| range.contains_range(it.range()))
        {
            let parent = nodes[..index].iter().rfind(|it| it.range().contains_range(node.range()));
            let written = match (self.captured(node), many(node), pyspark_member(node), node) {
                _ if node.start() < copied => continue,
                (Some(captured), ..) => editor
                    .operand(captured, parent.map_or(Binds::Lambda, |it| needed_binding(it, node))),
                (_, Some(name), ..) => {
                    let runs = self.found.runs.iter().filter(|(it, _)| *it == name).take(1);
                    runs.flat_map(|(_, it)| it).map(|it| editor.tree.source(it)).join(", ")
                }
                (_, _, Some((Kind::Functions, name)), _) => match spark::function(name) {
                    Some(function) => self.fix.function_spelled(function, place)?,
                    None => format!("{}.{name}", self.fix.module(Kind::Functions, place)?),
                },
                (_, _, Some((module, name)), _) => {
                    format!("{}.{name}", self.fix.module(module, place)?)
                }
                (.., Expr::Name(it)) if it.id == "Window" => {
                    self.fix.module(Kind::Window, place)?
                }
                (.., Expr::Name(it)) if it.id == "spark" => {
                    let sessions = self
                        .found
                        .pairs
                        .iter()
                        .filter(|(range, _)| &self.found.pattern.find.text[*range] == "spark");
                    sessions
                        .map(|(_, it)| editor.tree.source(it))
                        .next()
                        .map_or_else(|| self.require_name("spark", &nodes).map(|()| "spark"), Ok)?
                        .to_string()
                }
                (.., Expr::StringLiteral(it))
                    if self.template.text[it.range()].starts_with(['"', '\'']) =>
                {
                    editor.tree.style().quoted(it.value.to_str())
                }
                (.., Expr::Name(it)) => {
                    self.require_name(&it.id, &nodes)?;
                    continue;
                }
                _ => continue,
            };
            text.push_str(&self.template.text[TextRange::new(copied, node.start())]);
            copied = node.end();
            // An empty `$$$XS` takes one comma with it.
            if written.is_empty() {
                let after = &self.template.text[copied.to_usize()..];
                match after.strip_prefix(',') {
                    Some(rest) => {
                        copied += ruff_text_size::TextSize::new(
                            (after.len() - rest.trim_start().len()) as u32,
                        )
                    }
                    None => text.truncate(text.trim_end_matches([',', ' ']).len()),
                }
            }
            text.push_str(&written);
        }
        Ok(text + &self.template.text[TextRange::new(copied.min(range.end()), range.end())])
    }

    /// Makes sure that a plain name of the rewrite means something in this file.
    fn require_name(&mut self, name: &str, nodes: &[&Expr]) -> Attempt<()> {
        let (editor, pattern, place) = (self.editor, self.found.pattern, self.found.expr);
        let mut parameters =
            nodes.iter().filter_map(|it| it.as_lambda_expr()?.parameters.as_deref());
        let mut targets =
            nodes.iter().flat_map(|it| generators(it)).flat_map(|it| nodes_of(&it.target));
        if parameters.any(|it| it.includes(name)) || targets.any(|it| last_word(it) == name) {
            let mut captured =
                self.found.singles.iter().flat_map(|(_, it)| editor.tree.exprs_in(*it));
            return require(
                !captured.any(|it| last_word(it) == name),
                "a lambda or a comprehension of the rewrite would hide a variable",
            );
        }
        let scopes = &editor.sema.scopes;
        let is_bound = scopes.resolve(name, scopes.scope_of(id(place))).is_some();
        if is_python_builtin(name, 14, false) && pattern.imports.iter().all(|(it, _)| it != name) {
            let is_starred =
                scopes.stars.iter().any(|(module, _)| spark::is_starred_by(module, name));
            return require(
                !is_bound && !is_starred,
                "a builtin of the rewrite means something else here",
            );
        }
        let is_known = is_bound
            || editor.sema.scopes.unbound.iter().any(|it| last_word(it) == name)
            || pattern.imports.iter().any(|(it, _)| it == name);
        match is_known {
            true => {}
            // The pattern found its module through a `from` import or an alias.
            false if pattern.find.text.contains(&format!("{name}.")) && name != "spark" => {
                self.fix.import(&format!("import {name}"), name, place)?;
            }
            false => {
                return Err(format!("the rewrite needs `{name}`, which is not defined here").into());
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> Attempt {
        let (editor, found) = (self.editor, self.found);

        let (before, after) = (found.pattern.find.names(), self.template.names());
        let has_effect = |name: &&String| {
            found.singles.iter().any(|(it, expr)| it == name && !editor.plan.is_repeatable(expr))
                || found.runs.iter().filter(|(it, _)| it == name).flat_map(|(_, it)| it).any(|it| {
                    editor
                        .tree
                        .nodes_in(*it)
                        .filter_map(|it| it.expr())
                        .any(|it| !editor.plan.is_repeatable(it))
                })
        };
        require(
            before.iter().filter(has_effect).eq(after.iter().filter(has_effect)),
            "a part that is random or may have an effect would run in another order, or more or less often",
        )?;
        for (name, statement) in found
            .pattern
            .imports
            .iter()
            .filter(|(name, _)| crate::source::words(&self.template.text).any(|it| it == name))
        {
            self.fix.import(statement, name, found.expr)?;
        }
        let singles = found
            .singles
            .iter()
            .filter(|(name, _)| after.iter().any(|it| it == name))
            .map(|(_, it)| it.range());
        let runs = found
            .runs
            .iter()
            .filter(|(name, _)| after.iter().any(|it| it == name))
            .flat_map(|(_, it)| it.iter().copied());
        let kept = singles.chain(runs).collect_vec();
        let comments: String =
            self.dropped.iter().map(|it| editor.loose_comments(*it, &kept)).collect();
        if !comments.is_empty() {
            let line = editor.tree.logical_line(found.expr.start());
            self.fix.add(
                Edit::insert(line.start(), comments).drafted(editor.tree.indentation(line.start())),
            );
        }
        Ok(())
    }
}
