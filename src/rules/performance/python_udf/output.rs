//! A short expression that is used once goes inline. Otherwise the UDF becomes a plain function of
//! the same name, and its callers stay as they are.

use itertools::Itertools;
use ruff_python_ast::helpers::is_docstring_stmt;
use ruff_python_ast::{Expr, OperatorPrecedence as Binds, Stmt};
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextRange};

use super::Udf;
use crate::edit::{Attempt, Edit, Fix, require};
use crate::rules::Context;
use crate::semantic::MODULE;
use crate::spark::{self, Ty};
use crate::syntax::{Style, id};
use crate::udf::{Compiled, Spelling, WHITESPACE};

const MAX_INLINE_WIDTH: usize = 60;

/// A constant's name, and the fix that defines it.
pub type Constant = (String, Fix);

struct Speller<'s, 'a> {
    cx: &'s Context<'a>,
    udf: &'s Udf<'a>,
    /// A call's arguments when inlining; else the parameters' names are used.
    arguments: Option<&'a [Expr]>,
    parameters: &'s [&'a str],
    /// The inputs that are used where only a Column will do.
    need_columns: Vec<usize>,
    whitespace: &'s mut Option<Constant>,
    needs: Fix,
}

impl Spelling for Speller<'_, '_> {
    fn style(&self) -> &Style {
        self.cx.style()
    }

    fn function(&mut self, name: &'static str) -> Attempt<String> {
        let since = spark::function(name).map(|it| it.since).unwrap_or_default();
        if !self.cx.targets(since) {
            return Err(format!("`F.{name}` needs Spark {since}").into());
        }
        let place = self.arguments.and(self.udf.calls.first().copied()).unwrap_or(self.udf.maker);
        let (spelled, import) = self.cx.function(name, place)?;
        require(
            self.arguments.is_some()
                || !self.parameters.iter().any(|it| spelled.split('.').next() == Some(it)),
            "a parameter hides the functions that it needs",
        )?;
        self.needs =
            std::mem::take(&mut self.needs).with(Fix { relies_on_target: since.0 >= 3, ..import });
        Ok(spelled)
    }

    fn whitespace(&mut self) -> Attempt<String> {
        let cx = self.cx;
        if self.whitespace.is_none() {
            let (name, claim) = cx
                .fresh(["PYTHON_WHITESPACE", "STRIPPED_CHARACTERS"].map(String::from), MODULE)
                .ok_or("no name is free for its whitespace characters")?;
            let [first, second] = WHITESPACE.map(|it| format!("{0}{it}{0}", cx.style().quote));
            let definition = format!("{name} = (\n{first}\n{second}\n)");
            *self.whitespace =
                Some((name, cx.define_constant(&definition, self.udf.maker.start()).with(claim)));
        }
        let (name, definition) = self.whitespace.clone().unwrap_or_default();
        self.needs = std::mem::take(&mut self.needs).with(definition);
        Ok(name)
    }

    fn input(&mut self, index: usize, name_will_do: bool) -> Attempt<String> {
        self.need_columns.extend((!name_will_do).then_some(index));
        match self.arguments.map(|it| &it[index]) {
            None => Ok(self.parameters[index].to_string()),
            Some(argument) if name_will_do => Ok(self.cx.source(argument).to_string()),
            Some(argument) if self.cx.ty(argument) == Ty::Column => {
                Ok(self.cx.operand(argument, Binds::CallAttribute))
            }
            Some(argument) if self.cx.string_value(argument).is_some() => {
                Ok(format!("{}({})", self.function("col")?, self.cx.source(argument)))
            }
            Some(_) => Err("an argument may be a Column or a name".into()),
        }
    }
}

pub fn write<'a>(
    cx: &Context<'a>,
    udf: &Udf<'a>,
    compiled: &Compiled<'a>,
    whitespace: &mut Option<Constant>,
) -> Attempt {
    let mut speller = Speller {
        cx,
        udf,
        arguments: None,
        parameters: &compiled.parameters,
        need_columns: Vec::new(),
        whitespace,
        needs: Fix::default(),
    };
    // The Python function goes too, if the UDF was its only use.
    let spare = udf
        .reference
        .and_then(|it| cx.scopes.symbol(it))
        .filter(|it| it.reads.len() == 1 && !cx.is_exposed(it));
    let spare = spare.and(udf.function).map(|it| cx.statement(id(it)));
    let old = udf
        .definition
        .map(|(it, _)| it)
        .into_iter()
        .chain(spare)
        .sorted_by_key(Ranged::start)
        .collect_vec();
    let extent =
        |stmt: &Stmt| stmt.range().cover(cx.trailing_comment(stmt.end()).unwrap_or(stmt.range()));
    let comments: String = old.iter().map(|it| cx.loose_comments(extent(it), &[])).collect();
    let docstring = udf.function.and_then(|it| it.body.first()).filter(|it| is_docstring_stmt(it));

    let is_described = !comments.is_empty()
        || docstring.is_some()
        || old.iter().any(|it| cx.comments_above(it.start()).next().is_some());
    let inlined = match udf.calls[..] {
        [call] if !is_described || udf.definition.is_none() => {
            inline(&mut speller, call, compiled, &old)
        }
        _ => Err("it is called where it is made, and is too long to go inline".into()),
    };
    let (Err(_), Some((stmt, name))) = (&inlined, udf.definition) else { return inlined };

    require(!cx.is_in_class_body(id(stmt)), "it is an attribute of a class")?;
    cx.own_line(stmt)
        .or_else(|it| if stmt.is_function_def_stmt() { Ok(stmt.range()) } else { Err(it) })?;
    (speller.arguments, speller.needs, speller.need_columns) = (None, Fix::default(), Vec::new());
    let value = compiled.term.print(&mut speller)?;
    let mut body = Vec::from_iter(docstring.map(|it| cx.source(it).to_string()));
    for index in speller.need_columns.clone().into_iter().sorted().dedup() {
        let mut passed =
            udf.calls.iter().filter_map(|it| it.as_call_expr()).map(|it| &it.arguments.args[index]);
        if passed.any(|it| cx.ty(it) != Ty::Column) {
            let (name, col, string) =
                (compiled.parameters[index], speller.function("col")?, string_type(cx, compiled));
            body.push(format!(
                "{name} = {col}({name}) if isinstance({name}, {string}) else {name}"
            ));
        }
    }
    body.extend(comments.lines().map(String::from).chain([format!("return {value}")]));
    let draft = format!("def {name}({}):\n\t{}", compiled.parameters.join(", "), body.join("\n\t"));
    // A function is set off by blank lines, which an assignment was not.
    let lines = cx.text.full_lines_range(extent(stmt));
    let gap = if cx.indentation(stmt.start()).is_empty() { 2 } else { 1 };
    let above = cx
        .comments_above(stmt.start())
        .last()
        .map_or(lines.start(), |it| cx.text.line_start(it.start()));
    let cell = cx.program.cell_at(stmt.start()).range;
    let (before, after) = (
        cx.source(TextRange::new(cell.start(), above)),
        cx.source(TextRange::new(lines.end().min(cell.end()), cell.end())),
    );
    let follows_spare = spare.is_some_and(|it| {
        it.end() < above && cx.source(TextRange::new(extent(it).end(), above)).trim().is_empty()
    });
    let missing_above =
        (gap + 1usize).saturating_sub(before.len() - before.trim_end_matches('\n').len());
    let missing_below = gap.saturating_sub(after.len() - after.trim_start_matches('\n').len());
    let mut edits = vec![cx.redraft(extent(stmt), draft)];
    edits.extend(
        (!before.trim().is_empty()
            && !before.trim_end().ends_with(':')
            && !follows_spare
            && missing_above > 0)
            .then(|| Edit::insert(above, "\n".repeat(missing_above))),
    );
    edits.extend(
        (!after.trim().is_empty() && missing_below > 0)
            .then(|| Edit::insert(lines.end(), "\n".repeat(missing_below))),
    );
    edits.extend(spare.map(|it| match follows_spare {
        true => Edit::delete(TextRange::new(cx.text.line_start(it.start()), above)),
        false => Edit::delete(cx.lines_to_delete(extent(it))),
    }));
    Ok(Fix::new(edits).with(speller.needs))
}

/// `str`, unless the file has given that name to something else.
fn string_type(cx: &Context, compiled: &Compiled) -> String {
    let is_hidden =
        compiled.parameters.contains(&"str") || cx.scopes.resolve("str", MODULE).is_some();
    if is_hidden { format!("type({})", cx.style().quoted("")) } else { "str".to_string() }
}

fn inline<'a>(
    speller: &mut Speller<'_, 'a>,
    call: &'a Expr,
    compiled: &Compiled<'a>,
    old: &[&'a Stmt],
) -> Attempt {
    let cx = speller.cx;
    let arguments = call.as_call_expr().map_or(&[][..], |it| &it.arguments.args);
    speller.arguments = Some(arguments);
    let text = compiled.term.print(speller)?;
    let repeats = arguments.iter().enumerate().any(|(at, it)| {
        compiled.term.uses(at) != 1 && cx.column_name(it).is_none() && !it.is_string_literal_expr()
    });
    let is_short = text.len() <= MAX_INLINE_WIDTH && !repeats
        || speller.udf.definition.is_none() && arguments.iter().all(|it| cx.is_pure(it));
    require(
        is_short
            && cx.comments_in(call.range()).is_empty()
            && old.iter().all(|it| cx.comments_in(it.range()).is_empty()),
        "it is called where it is made, and cannot go inline",
    )?;
    let mut deletions = old
        .iter()
        .map(|it| cx.delete_statement(it))
        .collect::<Option<Vec<_>>>()
        .ok_or("its definition is all that its block holds")?;
    if deletions.windows(2).any(|it| it[1].range.start() <= it[0].range.end()) {
        let both = old[0].range().cover(old[old.len() - 1].range());
        deletions = vec![Edit::delete(cx.lines_to_delete(both))];
    }
    let binds = if compiled.term.is_operation() {
        Binds::ComparisonsMembershipIdentity
    } else {
        Binds::CallAttribute
    };
    Ok(Fix::new(deletions.into_iter().chain([cx.replace_expr(call, text, binds)]))
        .with(std::mem::take(&mut speller.needs)))
}
