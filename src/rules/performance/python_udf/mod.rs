mod output;

use itertools::Itertools;
use ruff_python_ast::{Arguments, Expr, ExprCall, Parameters, Stmt, StmtFunctionDef};

use crate::edit::{Attempt, require};
use crate::rules::Context;
use crate::spark::Ty;
use crate::syntax::{Node, id};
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

pub fn check(cx: &Context) {
    let mut whitespace = None;
    for callee in cx
        .exprs_of(Ty::Function)
        .filter(|it| cx.function_named(it).is_some_and(|it| it.name == "udf"))
    {
        let call = cx.call_of(callee);
        let maker = call.and(cx.parent_expr(callee)).unwrap_or(callee);
        let decorated =
            cx.parent(id(maker)).and_then(Node::stmt).filter(|it| it.is_function_def_stmt());
        if (call.is_some() || decorated.is_some()) && !makes_up_data(cx, maker) {
            let message = "a Python UDF sends every row through a Python worker and hides its logic from the optimiser; use native functions, or else `pandas_udf`";
            cx.propose(
                callee,
                message,
                fix(cx, maker, call.map(|it| &it.arguments), decorated, &mut whitespace),
            );
        }
    }
}

/// With no column to take, a UDF has no `pandas_udf` form, and only a UUID has a native one.
fn makes_up_data<'a>(cx: &Context<'a>, maker: &'a Expr) -> bool {
    let takes_nothing = |it: &&'a Expr| cx.call_of(it).is_some_and(|it| it.arguments.is_empty());
    let uses = cx.uses_of(maker).unwrap_or_default();
    !uses.is_empty() && uses.iter().all(takes_nothing) && !cx.source(maker).contains("uuid")
}

fn fix<'a>(
    cx: &Context<'a>,
    maker: &'a Expr,
    arguments: Option<&'a Arguments>,
    decorated: Option<&'a Stmt>,
    whitespace: &mut Option<output::Constant>,
) -> Attempt {
    let argument = |name, position| arguments?.find_argument_value(name, position);
    require(
        arguments.is_none_or(|it| it.find_keyword("useArrow").is_none()),
        "`useArrow` changes the values that it receives",
    )?;
    require(!arguments.is_some_and(crate::syntax::has_unpacking), "its arguments are unpacked")?;
    let mut udf =
        Udf { maker, definition: None, function: None, reference: None, calls: Vec::new() };
    let (parameters, body, returns) = match decorated
        .and_then(|stmt| Some((stmt, stmt.as_function_def_stmt()?)))
    {
        Some((stmt, function)) => {
            (udf.definition, udf.function) = (Some((stmt, function.name.as_str())), Some(function));
            (&*function.parameters, Body::Block(&function.body), argument("returnType", 0))
        }
        None => {
            let (parameters, body) =
                wrapped(cx, argument("f", 0).ok_or("it is given no function")?, &mut udf)?;
            (parameters, body, argument("returnType", 1))
        }
    };
    let returns = returns.map_or(Some("string".to_string()), |it| return_type(cx, it)).ok_or(
        "it returns a struct, a map or another type that is not translated; see `F.struct`",
    )?;
    // What is in the way of a translation matters more than how the UDF is used.
    let calls = callers(cx, &mut udf, parameters);
    let types = (0..parameters.len()).map(|at| {
        udf.calls.iter().map(|it| argument_type(cx, it, at)).all_equal_value().ok().flatten()
    });
    let compiled = udf::compile(cx, parameters, body, &types.collect_vec(), &returns)?;
    calls?;
    let fix = output::write(cx, &udf, &compiled, whitespace)?;
    Ok(fix.risking(match &compiled.assumed[..] {
        [] => "can differ on rare letters, collations and nullability".to_string(),
        assumed => format!("assumes that {}", assumed.join(" and ")),
    }))
}

/// The parameters and body of what `udf` is given.
fn wrapped<'a>(
    cx: &Context<'a>,
    given: &'a Expr,
    udf: &mut Udf<'a>,
) -> Attempt<(&'a Parameters, Body<'a>)> {
    if let Some(Node::Stmt(stmt @ Stmt::Assign(assign))) = cx.parent(id(udf.maker))
        && let [Expr::Name(name)] = &assign.targets[..]
    {
        udf.definition = Some((stmt, &name.id));
    }
    let reference = match given {
        Expr::Lambda(lambda) => lambda.body.as_call_expr().map(|it| &*it.func),
        _ => Some(given),
    };
    udf.function = reference.and_then(|it| cx.function_defined_as(it));
    udf.reference = reference.filter(|_| udf.function.is_some());
    match (given, udf.function) {
        (Expr::Lambda(lambda), _) => Ok((
            lambda.parameters.as_deref().ok_or("it takes no column")?,
            Body::Value(&lambda.body),
        )),
        (_, Some(function)) if function.decorator_list.is_empty() => {
            Ok((&function.parameters, Body::Block(&function.body)))
        }
        _ => Err("its function is not defined in this file".into()),
    }
}

fn return_type<'a>(cx: &Context<'a>, declared: &'a Expr) -> Option<String> {
    let array = declared.as_call_expr().filter(|it| {
        cx.last_name(&it.func).as_deref() == Some("ArrayType") && it.arguments.len() == 1
    });
    let ddl = match array {
        Some(array) => format!("array<{}>", cx.type_name(array.arguments.args.first()?)?),
        None => cx.type_name(declared)?,
    };
    (udf::Kind::of_column(&ddl).is_some() || ddl == "array<string>").then_some(ddl)
}

/// Finds the UDF's calls, and checks that they are its only uses and can take a native form.
fn callers<'a>(cx: &Context<'a>, udf: &mut Udf<'a>, parameters: &Parameters) -> Attempt<()> {
    let symbol = udf
        .definition
        .and_then(|(stmt, name)| cx.scopes.resolve(name, cx.scopes.scope_of(id(stmt))));
    let uses = symbol.map_or(vec![udf.maker], |it| it.reads.clone());
    let is_call = |read: &Expr, call: &ExprCall| {
        id(&*call.func) == id(read)
            && call.arguments.args.len() == parameters.len()
            && !crate::syntax::has_unpacking(&call.arguments)
            && call.arguments.keywords.is_empty()
    };
    udf.calls = uses
        .iter()
        .filter_map(|read| {
            cx.parent_expr(*read).filter(|it| it.as_call_expr().is_some_and(|it| is_call(read, it)))
        })
        .collect();
    let is_private = symbol.is_none_or(|it| it.bindings.len() == 1 && !cx.is_exposed(it));
    let is_plain = udf.definition.is_none_or(|(it, _)| {
        it.as_function_def_stmt().is_none_or(|it| it.decorator_list.len() == 1)
    });
    require(
        is_private && is_plain && udf.calls.len() == uses.len() && !uses.is_empty(),
        "other code may need it as a UDF",
    )?;
    require(
        udf.calls.iter().all(|it| cx.is_name_hidden(it)),
        "a column is named after the call; give it an `alias` first",
    )?;
    let mut arguments =
        udf.calls.iter().filter_map(|it| it.as_call_expr()).flat_map(|it| &it.arguments.args);
    require(
        arguments.all(|it| cx.reads(it, &Default::default()).barrier.is_none()),
        "an argument is random or an aggregate, and might be evaluated twice",
    )
}

/// The Spark type of a call's argument, from the expression or from the frame's schema.
fn argument_type<'a>(cx: &Context<'a>, call: &'a Expr, index: usize) -> Option<String> {
    let argument = call.as_call_expr()?.arguments.args.get(index)?;
    match cx.named_column(argument) {
        Some(name) => cx.type_of_column(cx.consumer(call)?.receiver, &name),
        None => cx.data_type(argument).filter(|_| cx.ty(argument) == Ty::Column),
    }
}
