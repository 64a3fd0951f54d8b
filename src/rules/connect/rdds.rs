//! What a frame's RDD was used for, done on the frame.

use ruff_python_ast::{Expr, OperatorPrecedence as Binds};
use ruff_text_size::{Ranged, TextRange};

use crate::edit::{Attempt, Draft, Edit, require};
use crate::rules::Context;
use crate::spark::{self, Kind, Method, changes, frame, func, rdd, reader, session, since};
use crate::syntax::{MethodCall, has_unpacking, id, name_of};

fn next<'a>(cx: Context<'a>, of: &'a Expr) -> Option<(Method, MethodCall<'a>)> {
    let call = cx.tree.call_on(of).filter(|it| !has_unpacking(it.arguments))?;
    Some((spark::member(Kind::Rdd, call.name)?.id, call))
}

/// `expr` is `frame.rdd`.
pub fn of_frame<'a>(cx: Context<'a>, fix: &mut Draft<'a>, expr: &'a Expr) -> Attempt {
    let frame = cx.plan.property(expr).ok_or("it is not a frame's")?.0;
    let obstacle = changes::connect_obstacle(cx.tree.call_on(expr).map_or("", |it| it.name));
    let taker =
        cx.tree.parent_expr(expr).and_then(|it| cx.plan.call_to(session::CREATE_DATA_FRAME, it));
    if let Some((taker, schema)) = taker.and_then(|it| Some((it, it.schema()?))) {
        let is_struct = schema.is_name_expr()
            && cx.sema.value(schema).text().is_none()
            && cx.sema.value(schema).sequence().is_none();
        require(
            is_struct && taker.arguments.len() == 2,
            "its schema is not a variable that holds a `StructType`",
        )?;
        let schema = cx.tree.quote(schema);
        let [rename, convert] =
            [fix.call(frame::TO_DF, format!("*{schema}.names"))?, fix.call(frame::TO, schema)?];
        fix.replace(
            taker.expr,
            format!("{}.{rename}.{convert}", cx.edit.operand(frame, Binds::CallAttribute)),
        );
        fix.risk("assumes that nothing relies on the schema's nullability");
        return Ok(());
    }
    let (method, call) = next(cx, expr).ok_or(obstacle)?;
    match method {
        rdd::COLLECT
        | rdd::COUNT
        | rdd::IS_EMPTY
        | rdd::TAKE
        | rdd::FIRST
        | rdd::TO_LOCAL_ITERATOR
        | rdd::FOREACH
        | rdd::FOREACH_PARTITION => {
            fix.risk_unless(
                method != rdd::FIRST,
                "gives `None` instead of raising when there is no row",
            );
            let reads_all =
                !matches!(method, rdd::COUNT | rdd::IS_EMPTY) || cx.plan.drops_no_rows(frame);
            fix.risk_unless(
                reads_all,
                "assumes that no reader of the frame has the mode `DROPMALFORMED`",
            );
            fix.replace_after(frame, expr, "");
        }
        rdd::COLLECT_AS_MAP => collect(cx, fix, frame, call.expr, ["dict(", ")"])?,
        rdd::MAP | rdd::FLAT_MAP => mapped(cx, fix, frame, method, call)?,
        _ => Err(obstacle)?,
    }
    Ok(())
}

/// Rewrites `whole` as the rows of `frame` between two texts.
fn collect<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    frame: &'a Expr,
    whole: &'a Expr,
    [before, after]: [&str; 2],
) -> Attempt {
    require(
        cx.sema.scopes.resolve("dict", cx.sema.scopes.scope_of(id(frame))).is_none(),
        "`dict` is hidden here",
    )?;
    let call = fix.call(frame::COLLECT, "")?;
    fix.add(Edit::insert(whole.start(), before));
    fix.replace_after(frame, whole, format!(".{call}{after}"));
    Ok(())
}

fn mapped<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    frame: &'a Expr,
    method: Method,
    call: MethodCall<'a>,
) -> Attempt {
    let obstacle = changes::connect_obstacle("");
    let [function] = &call.arguments.args[..] else { return Err(obstacle.into()) };
    let lambda = function.as_lambda_expr().and_then(|it| {
        let parameters = it.parameters.as_deref().filter(|it| it.len() == 1)?;
        Some((parameters.args.first()?.name().as_str(), &*it.body))
    });
    let (row, body) = match lambda {
        Some((row, body)) => (row, cx.edit.operand(body, Binds::Or)),
        None if function.is_name_expr() && name_of(function) != Some("row") => {
            ("row", format!("{}(row)", cx.tree.quote(function)))
        }
        None => Err(obstacle)?,
    };
    if cx.tree.parent_expr(call.expr).and_then(|it| cx.plan.call_to(reader::JSON, it)).is_some()
        && method == rdd::MAP
    {
        return json_texts(cx, fix, frame, call.expr, lambda.ok_or(obstacle)?);
    }
    let (end, last) = next(cx, call.expr).ok_or(obstacle)?;
    let mut names =
        cx.tree.exprs_in(lambda.map_or(function, |(_, body)| body)).filter(|it| it.is_name_expr());
    let is_local = names.all(|it| {
        name_of(it) == Some(row)
            || cx.sema.builtin_name(it).is_some_and(|it| !matches!(it, "print" | "open"))
    });
    fix.risk_unless(is_local, "assumes that its function does the same on the driver");
    let pair = lambda.and_then(|(_, body)| body.as_tuple_expr()).map(|it| &it.elts[..]);
    let (before, after) = match (method, end, pair) {
        (rdd::MAP, rdd::COLLECT, _) => (format!("[{body} for {row} in "), "]".to_string()),
        (rdd::FLAT_MAP, rdd::COLLECT, _) => {
            require(
                row != "value" && !cx.tree.terms(function).any(|it| it == "value"),
                "its function uses the name `value`",
            )?;
            // A row says more than `x`.
            let (row, body) = if body == row { ("row", "row") } else { (row, &*body) };
            (format!("[value for {row} in "), format!(" for value in {body}]"))
        }
        (rdd::MAP, rdd::COLLECT_AS_MAP, Some([key, value])) => {
            let [key, value] = [key, value].map(|it| cx.edit.operand(it, Binds::Or));
            (format!("{{{key}: {value} for {row} in "), "}".into())
        }
        (rdd::MAP, rdd::COLLECT_AS_MAP, _) => (format!("dict({body} for {row} in "), ")".into()),
        _ => Err(obstacle)?,
    };
    collect(cx, fix, frame, last.expr, [&before, &after])
}

/// `read.json` of one field of each row.
fn json_texts<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    frame: &'a Expr,
    whole: &'a Expr,
    (row, body): (&str, &'a Expr),
) -> Attempt {
    fix.needs("read.json(frame)", since::FRAMES_AS_TEXT)?;
    let field = match body {
        Expr::Attribute(it) if name_of(&it.value) == Some(row) => Some(it.attr.to_string()),
        Expr::Subscript(it) if name_of(&it.value) == Some(row) => cx.sema.string_value(&it.slice),
        _ => None,
    };
    let field = field
        .filter(|it| !it.contains(['.', '`']))
        .ok_or("its function does more than take a field")?;
    let is_text = cx.plan.schema(frame).type_of(&field.as_str().into()) == spark::DataType::String;
    fix.risk_unless(is_text, "assumes that the field is text");
    // The RDD's reader took null for the text `None`.
    let text = format!(
        "{}({}, {}({}))",
        fix.function(func::COALESCE, frame)?,
        cx.quoted(field),
        fix.function(func::LIT, frame)?,
        cx.quoted("None")
    );
    let select = fix.call(frame::SELECT, text)?;
    fix.replace_after(frame, whole, format!(".{select}"));
    Ok(())
}

/// `expr` is `frame.toJSON`.
pub fn to_json<'a>(cx: Context<'a>, fix: &mut Draft<'a>, expr: &'a Expr) -> Attempt {
    let call = cx
        .tree
        .parent_expr(expr)
        .and_then(|it| cx.plan.spark_call(it))
        .filter(|it| it.arguments.is_empty());
    let (call, (method, last)) =
        call.and_then(|it| Some((it, next(cx, it.expr)?))).ok_or("its strings go on as an RDD")?;
    let text = format!(
        "{}({}({}))",
        fix.function(func::TO_JSON, expr)?,
        fix.function(func::STRUCT, expr)?,
        cx.quoted("*")
    );
    let select = fix.call(frame::SELECT, text)?;
    fix.replace(call.own_range(), select);
    let end = TextRange::empty(last.expr.end());
    match method {
        rdd::FIRST => fix.replace(end, "[0]"),
        rdd::COLLECT | rdd::TAKE => fix.extend([
            Edit::insert(last.expr.start(), "[row[0] for row in "),
            Edit::replace(end, "]"),
        ]),
        _ => Err("its strings go on as an RDD")?,
    }
    Ok(())
}
