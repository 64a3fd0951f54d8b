mod output;

use itertools::Itertools;
use ruff_python_ast::{Arguments, Expr, ExprCall, ExprLambda, Parameters, Stmt, StmtFunctionDef};

use crate::edit::{Attempt, Draft, require};
use crate::python::Symbol;
use crate::rules::{Context, Findings};
use crate::source::is_word;
use crate::spark::{DataType, Kind, Work, func};
use crate::syntax::{Node, has_unpacking, id, name_of};
use crate::udf::{self, Body};

struct Udf<'a> {
    /// The `udf` itself, called or not.
    maker: &'a Expr,
    /// The decorated function or the assignment; none if the UDF is called where it is made.
    definition: Option<(&'a Stmt, &'a str)>,
    /// The Python function that holds its logic, unless that is a lambda.
    function: Option<&'a StmtFunctionDef>,
    /// The name through which `udf` or its lambda reaches that function.
    reference: Option<&'a Expr>,
    calls: Vec<&'a Expr>,
}

enum Logic<'a> {
    Here(&'a Parameters, Body<'a>),
    /// A function of another module, by its dotted path.
    Imported(String),
}

const NOT_IN_VIEW: &str = "its function is not defined in this project";

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    for callee in cx
        .sema
        .exprs_of(Kind::Function)
        .filter(|it| cx.sema.function_named(it).is_some_and(|it| it.id == func::UDF))
    {
        let call = cx.tree.call_of(callee);
        let maker = call.and(cx.tree.parent_expr(callee)).unwrap_or(callee);
        let decorated = cx.sema.decorated_by(maker);
        if (call.is_some() || decorated.is_some()) && !makes_up_data(cx, maker) {
            let message = "a Python UDF sends every row through a Python worker and hides its logic from the optimiser; use native functions, or else `pandas_udf`";
            out.propose(callee, message, move |fix| {
                translate(cx, fix, maker, call.map(|it| &it.arguments), decorated)
            });
            out.minor_if(needs_python(
                cx,
                call.and_then(|it| it.arguments.find_argument_value("f", 0)),
                decorated,
            ));
        }
    }
}

/// Logic that loops, catches errors or is out of view seldom has a native form to move to.
fn needs_python<'a>(cx: Context<'a>, given: Option<&'a Expr>, decorated: Option<&'a Stmt>) -> bool {
    let reference = given.map(|it| {
        it.as_lambda_expr().and_then(|it| it.body.as_call_expr()).map_or(it, |it| &it.func)
    });
    let function = decorated
        .and_then(Stmt::as_function_def_stmt)
        .or_else(|| cx.sema.function_defined_as(reference?));
    let Some(function) = function else { return !given.is_some_and(Expr::is_lambda_expr) };
    let mut statements = cx.tree.nodes_in(function.range).filter_map(Node::stmt);
    statements.any(|it| {
        matches!(
            it,
            Stmt::For(_)
                | Stmt::While(_)
                | Stmt::Try(_)
                | Stmt::With(_)
                | Stmt::Import(_)
                | Stmt::ImportFrom(_)
        )
    })
}

/// With no column to take, a UDF has no `pandas_udf` form, and only a UUID has a native one.
fn makes_up_data<'a>(cx: Context<'a>, maker: &'a Expr) -> bool {
    let takes_nothing =
        |it: &&'a Expr| cx.tree.call_of(it).is_some_and(|it| it.arguments.is_empty());
    let uses = cx.sema.uses_of(maker).unwrap_or_default();
    !uses.is_empty()
        && uses.iter().all(takes_nothing)
        && !cx.tree.terms(maker).any(|name| name.starts_with("uuid"))
}

fn translate<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    maker: &'a Expr,
    arguments: Option<&'a Arguments>,
    decorated: Option<&'a Stmt>,
) -> Attempt {
    require(
        arguments.is_none_or(|it| it.find_keyword("useArrow").is_none()),
        "`useArrow` changes the values that it receives",
    )?;
    require(!arguments.is_some_and(crate::syntax::has_unpacking), "its arguments are unpacked")?;
    let mut udf =
        Udf { maker, definition: None, function: None, reference: None, calls: Vec::new() };
    let logic = match decorated.and_then(|stmt| Some((stmt, stmt.as_function_def_stmt()?))) {
        Some((stmt, function)) => {
            (udf.definition, udf.function) = (Some((stmt, function.name.as_str())), Some(function));
            Logic::Here(&function.parameters, Body::Block(&function.body))
        }
        None => wrapped(
            cx,
            arguments
                .and_then(|given| given.find_argument_value("f", 0))
                .ok_or("it is given no function")?,
            &mut udf,
        )?,
    };
    let returns = cx.plan.declared_type(maker, decorated.is_some());
    require(
        udf::Kind::of_column(&returns).is_some() || returns == DataType::array(DataType::String),
        "it returns a struct, a map or another type that is not translated; see `F.struct`",
    )?;
    let uses = find_calls(cx, &mut udf);
    let types = |count| {
        (0..count)
            .map(|at| {
                udf.calls
                    .iter()
                    .map(|call| argument_type(cx, call, at))
                    .all_equal_value()
                    .ok()
                    .flatten()
            })
            .collect_vec()
    };
    let compiled = match logic {
        Logic::Here(parameters, body) => {
            udf::compile(cx.sema, parameters, body, &types(parameters.len()), &returns)?
        }
        Logic::Imported(path) => {
            let compiled = cx.around.project.inside(&path, |module, name| {
                let function = module
                    .sema
                    .exported_function(name)
                    .filter(|own| own.decorator_list.is_empty())?;
                Some(udf::compile(
                    module.sema,
                    &function.parameters,
                    Body::Block(&function.body),
                    &types(function.parameters.len()),
                    &returns,
                ))
            });
            compiled.flatten().ok_or(NOT_IN_VIEW)??
        }
    };
    // What is in the way of a translation matters more than how the UDF is used.
    check_calls(cx, &udf, uses, compiled.parameters.len())?;
    output::write(cx, fix, &udf, &compiled)?;
    fix.risk(match &compiled.assumed[..] {
        [] => "can differ on rare letters, collations, `CHAR` padding and nullability".to_string(),
        assumed => format!("assumes that {}", assumed.join(" and ")),
    });
    Ok(())
}

/// The logic of what `udf` is given.
fn wrapped<'a>(cx: Context<'a>, given: &'a Expr, udf: &mut Udf<'a>) -> Attempt<Logic<'a>> {
    if let Some(Node::Stmt(stmt @ Stmt::Assign(assign))) = cx.tree.parent(id(udf.maker))
        && let [Expr::Name(name)] = &assign.targets[..]
    {
        udf.definition = Some((stmt, &name.id));
    }
    let reference = match given {
        Expr::Lambda(lambda) => lambda.body.as_call_expr().map(|it| &*it.func),
        _ => Some(given),
    };
    udf.function = reference.and_then(|it| cx.sema.function_defined_as(it));
    udf.reference = reference.filter(|_| udf.function.is_some());
    let imported = reference
        .filter(|_| given.as_lambda_expr().is_none_or(only_forwards))
        .and_then(|name| cx.sema.project_path(name));
    match (given, udf.function, imported.filter(|path| cx.sema.neighbours.export(path).is_some())) {
        (_, _, Some(path)) => Ok(Logic::Imported(path)),
        (Expr::Lambda(lambda), ..) => Ok(Logic::Here(
            lambda.parameters.as_deref().ok_or("it takes no column")?,
            Body::Value(&lambda.body),
        )),
        (_, Some(function), _) if function.decorator_list.is_empty() => {
            Ok(Logic::Here(&function.parameters, Body::Block(&function.body)))
        }
        _ => Err(NOT_IN_VIEW.into()),
    }
}

/// Whether a lambda only hands its parameters on: `lambda a, b: function(a, b)`.
fn only_forwards(lambda: &ExprLambda) -> bool {
    let Some((parameters, call)) = lambda.parameters.as_deref().zip(lambda.body.as_call_expr())
    else {
        return false;
    };
    let passed = call.arguments.args.iter().map(name_of);
    call.arguments.keywords.is_empty()
        && passed.eq(parameters.iter().map(|own| Some(own.name().as_str())))
}

impl<'a> Udf<'a> {
    fn symbol(&self, cx: Context<'a>) -> Option<&'a Symbol<'a>> {
        let (stmt, name) = self.definition?;
        cx.sema.scopes.resolve(name, cx.sema.scopes.scope_of(id(stmt)))
    }
}

/// Finds the UDF's plain calls, and returns how many uses it has in all.
fn find_calls<'a>(cx: Context<'a>, udf: &mut Udf<'a>) -> usize {
    let uses = udf.symbol(cx).map_or(vec![udf.maker], |symbol| symbol.reads.clone());
    let is_plain =
        |call: &ExprCall| !has_unpacking(&call.arguments) && call.arguments.keywords.is_empty();
    let called = uses.iter().filter(|read| cx.tree.call_of(read).is_some_and(is_plain));
    udf.calls = called.filter_map(|read| cx.tree.parent_expr(*read)).collect();
    uses.len()
}

/// Checks that the calls are the UDF's only uses, and can take a native form.
fn check_calls<'a>(cx: Context<'a>, udf: &Udf<'a>, uses: usize, parameters: usize) -> Attempt {
    let symbol = udf.symbol(cx);
    let fitting = udf
        .calls
        .iter()
        .filter_map(|call| call.as_call_expr())
        .filter(|call| call.arguments.len() == parameters);
    let is_private = symbol.is_none_or(|it| it.bindings.len() == 1 && !cx.sema.is_exposed(it));
    let is_plain = udf.definition.is_none_or(|(it, _)| {
        it.as_function_def_stmt().is_none_or(|it| it.decorator_list.len() == 1)
    });
    require(
        is_private && is_plain && fitting.count() == uses && uses > 0,
        "other code may need it as a UDF",
    )?;
    require(
        udf.calls.iter().all(|it| cx.plan.is_name_hidden(it)),
        "a column is named after the call; give it an `alias` first",
    )?;
    let reads = |call: &'a Expr| {
        call.as_call_expr()
            .into_iter()
            .flat_map(|it| &it.arguments.args)
            .map(|it| cx.plan.reads(it))
    };
    require(
        udf.calls.iter().copied().flat_map(reads).all(|it| it.barrier.is_none()),
        "an argument is random or an aggregate, and might be evaluated twice",
    )?;
    // Spark runs every other filter before one that has a UDF.
    let is_tested = |call: &&'a Expr| {
        cx.plan.consumer(call).is_none_or(|step| {
            step.member.work != Work::Select
                && (step.member.work != Work::Derive
                    || cx.plan.sought_after(step.expr).is_some_and(|it| !it.is_empty()))
        })
    };
    require(
        !udf.calls
            .iter()
            .copied()
            .filter(is_tested)
            .flat_map(reads)
            .any(|it| it.is_delicate && it.opaque.is_empty()),
        "an argument can fail, on rows that other filters now discard first",
    )?;
    // Spark pads what it compares with such a column, and Python does not.
    let declares_char = |text: &str| {
        let text = text.to_lowercase();
        text == "chartype"
            || text.match_indices("char(").any(|(at, _)| !text[..at].ends_with(is_word))
    };
    require(
        !cx.tree.body.iter().flat_map(|stmt| cx.tree.terms(stmt)).any(declares_char),
        "the file has a `CHAR` column, whose padding Spark treats apart",
    )
}

/// The Spark type of a call's argument, from the expression or from the frame's schema.
fn argument_type<'a>(cx: Context<'a>, call: &'a Expr, index: usize) -> Option<DataType> {
    cx.plan.type_at(&cx.plan.item(call.as_call_expr()?.arguments.args.get(index)?), call)
}
