//! A short expression that is used once goes inline. Otherwise the UDF becomes a plain function of
//! the same name, and its callers stay as they are.

use itertools::Itertools;
use ruff_python_ast::OperatorPrecedence as Binds;
use ruff_python_ast::helpers::is_docstring_stmt;
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

use super::Udf;
use crate::edit::{Attempt, Draft, Edit, Sharing, require};
use crate::python::MODULE;
use crate::rules::Context;
use crate::spark::{Func, Kind, func};
use crate::syntax::{Style, id};
use crate::udf::{Compiled, Spelling, WHITESPACE};

const MAX_INLINE_WIDTH: usize = 60;

struct Speller<'s, 'a> {
    cx: Context<'a>,
    fix: &'s mut Draft<'a>,
    udf: &'s Udf<'a>,
    /// A call's arguments when inlining; else the parameters' names are used.
    arguments: Option<&'a [Expr]>,
    parameters: &'s [String],
    /// The inputs that are used where only a Column will do.
    need_columns: Vec<usize>,
}

impl<'s, 'a> Speller<'s, 'a> {
    fn new(
        cx: Context<'a>,
        fix: &'s mut Draft<'a>,
        udf: &'s Udf<'a>,
        compiled: &'s Compiled,
    ) -> Self {
        Self {
            cx,
            fix,
            udf,
            arguments: None,
            parameters: &compiled.parameters,
            need_columns: Vec::new(),
        }
    }
}

impl Spelling for Speller<'_, '_> {
    fn style(&self) -> &Style {
        self.cx.tree.style()
    }

    fn function(&mut self, func: Func) -> Attempt<String> {
        let place = self.arguments.and(self.udf.calls.first().copied()).unwrap_or(self.udf.maker);
        let spelled = self.fix.function(func, place)?;
        let is_hidden = self.arguments.is_none()
            && self.parameters.iter().any(|own| spelled.split('.').next() == Some(own));
        require(!is_hidden, "a parameter hides the functions that it needs").and(Ok(spelled))
    }

    fn whitespace(&mut self) -> Attempt<String> {
        let names = ["PYTHON_WHITESPACE", "STRIPPED_CHARACTERS"].map(String::from);
        let name = self
            .fix
            .fresh(
                names,
                self.cx.sema.outermost_scope(self.udf.maker.start()),
                Sharing::meaning(WHITESPACE),
            )
            .ok_or("no name is free for its whitespace characters")?;
        let [first, second] = WHITESPACE.map(|part| format!("{0}{part}{0}", self.style().quote));
        // One definition serves every UDF, so it goes ahead of the first.
        let mut makers =
            self.cx.sema.exprs_of(Kind::Function).filter(|name| {
                self.cx.sema.function_named(name).is_some_and(|it| it.id == func::UDF)
            });
        let namespace = |place: &Expr| self.cx.sema.namespace(place.start());
        let first_udf = makers
            .find(|maker| namespace(maker) == namespace(self.udf.maker))
            .unwrap_or(self.udf.maker);
        self.fix.define_constant(&format!("{name} = (\n{first}\n{second}\n)"), first_udf.start());
        Ok(name)
    }

    fn input(&mut self, index: usize, name_will_do: bool) -> Attempt<String> {
        self.need_columns.extend((!name_will_do).then_some(index));
        match self.arguments.map(|it| &it[index]) {
            None => Ok(self.parameters[index].to_string()),
            Some(argument) if name_will_do => Ok(self.cx.tree.quote(argument).to_string()),
            Some(argument) if self.cx.sema.kind(argument) == Kind::Column => {
                Ok(self.cx.edit.operand(argument, Binds::CallAttribute))
            }
            Some(argument) if self.cx.sema.string_value(argument).is_some() => {
                Ok(format!("{}({})", self.function(func::COL)?, self.cx.tree.quote(argument)))
            }
            Some(_) => Err("an argument may be a Column or a name".into()),
        }
    }
}

pub fn write<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    udf: &Udf<'a>,
    compiled: &Compiled,
) -> Attempt {
    // The Python function goes too, if the UDF was its only use.
    let spare = udf
        .reference
        .and_then(|it| cx.sema.scopes.symbol(it))
        .filter(|it| it.reads.len() == 1 && !cx.sema.is_exposed(it));
    let spare = spare.and(udf.function).map(|it| cx.tree.statement(id(it)));
    let old = udf
        .definition
        .map(|(it, _)| it)
        .into_iter()
        .chain(spare)
        .sorted_by_key(Ranged::start)
        .collect_vec();
    let extent = |stmt: &Stmt| {
        stmt.range().cover(cx.tree.trailing_comment(stmt.end()).unwrap_or(stmt.range()))
    };
    let comments: String = old.iter().map(|it| cx.edit.loose_comments(extent(it), &[])).collect();
    let docstring = udf.function.and_then(|it| it.body.first()).filter(|it| is_docstring_stmt(it));

    let is_described = !comments.is_empty()
        || docstring.is_some()
        || old.iter().any(|it| cx.tree.comments_above(it.start()).next().is_some());
    let inlined = match udf.calls[..] {
        [call] if !is_described || udf.definition.is_none() => fix
            .attempt(|fix| inline(&mut Speller::new(cx, fix, udf, compiled), call, compiled, &old)),
        _ => Err("it is called where it is made, and is too long to go inline".into()),
    };
    let (Err(_), Some((stmt, name))) = (&inlined, udf.definition) else { return inlined };

    require(!cx.sema.is_in_class_body(id(stmt)), "it is an attribute of a class")?;
    cx.edit
        .own_line(stmt)
        .or_else(|it| if stmt.is_function_def_stmt() { Ok(stmt.range()) } else { Err(it) })?;
    let mut speller = Speller::new(cx, fix, udf, compiled);
    let value = compiled.term.print(&mut speller)?;
    let mut body = Vec::from_iter(docstring.map(|it| cx.tree.quote(it).to_string()));
    for index in speller.need_columns.clone().into_iter().sorted().dedup() {
        let mut passed =
            udf.calls.iter().filter_map(|it| it.as_call_expr()).map(|it| &it.arguments.args[index]);
        if passed.any(|it| cx.sema.kind(it) != Kind::Column) {
            let (name, col, string) = (
                &compiled.parameters[index],
                speller.function(func::COL)?,
                string_type(cx, compiled),
            );
            body.push(format!(
                "{name} = {col}({name}) if isinstance({name}, {string}) else {name}"
            ));
        }
    }
    body.extend(comments.lines().map(String::from).chain([format!("return {value}")]));
    let draft = format!("def {name}({}):\n\t{}", compiled.parameters.join(", "), body.join("\n\t"));
    fix.extend(cx.edit.replace_with_function(extent(stmt), draft, spare.map(extent)));
    Ok(())
}

/// `str`, unless the file has given that name to something else.
fn string_type(cx: Context, compiled: &Compiled) -> String {
    let is_hidden = compiled.parameters.iter().any(|own| own == "str")
        || cx.sema.scopes.resolve("str", MODULE).is_some();
    if is_hidden { format!("type({})", cx.quoted("")) } else { "str".to_string() }
}

fn inline<'a>(
    speller: &mut Speller<'_, 'a>,
    call: &'a Expr,
    compiled: &Compiled,
    old: &[&'a Stmt],
) -> Attempt {
    let cx = speller.cx;
    let arguments = call.as_call_expr().map_or(&[][..], |it| &it.arguments.args);
    speller.arguments = Some(arguments);
    let text = compiled.term.print(speller)?;
    let repeats = arguments.iter().enumerate().any(|(at, it)| {
        compiled.term.uses(at) != 1
            && cx.plan.column_name(it).is_none()
            && !it.is_string_literal_expr()
    });
    let is_short = text.len() <= MAX_INLINE_WIDTH && !repeats
        || speller.udf.definition.is_none() && arguments.iter().all(|it| cx.sema.is_pure(it));
    require(
        is_short
            && cx.tree.comments_in(call.range()).is_empty()
            && old.iter().all(|it| cx.tree.comments_in(it.range()).is_empty()),
        "it is called where it is made, and cannot go inline",
    )?;
    let mut deletions = old
        .iter()
        .map(|it| cx.edit.delete_statement(it))
        .collect::<Option<Vec<_>>>()
        .ok_or("its definition is all that its block holds")?;
    if deletions.windows(2).any(|it| it[1].range.start() <= it[0].range.end()) {
        let both = old[0].range().cover(old[old.len() - 1].range());
        deletions = vec![Edit::delete(cx.edit.lines_to_delete(both))];
    }
    let binds = if compiled.term.is_operation() {
        Binds::ComparisonsMembershipIdentity
    } else {
        Binds::CallAttribute
    };
    speller.fix.extend(deletions.into_iter().chain([cx.edit.replace_expr(call, text, binds)]));
    Ok(())
}
