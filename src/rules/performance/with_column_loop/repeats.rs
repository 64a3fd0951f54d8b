//! Whether a loop over unknown names is safe if a name repeats.

use itertools::Itertools;
use ruff_python_ast::{CmpOp, Expr};
use ruff_text_size::Ranged;

use super::proof::Step;
use super::shape::{Form, Loop};
use crate::rules::Context;
use crate::semantic::{Env, Text, generators};
use crate::spark::Ty;
use crate::syntax::{MethodCall, Node, string};

/// Whether iterations that each rewrite their own column cannot disturb one another.
pub fn own_columns_are_apart<'a>(
    cx: &Context<'a>,
    each: &Loop<'a>,
    env: &Env<'a>,
    steps: &[Step<'a>],
) -> bool {
    let first = steps.iter().take(each.writes.len()).collect_vec();
    let reads_always = |write: &super::shape::Write<'a>| {
        !cx.exprs_in(write.value).any(|it| it.is_if_expr() || it.is_bool_op_expr())
    };
    let is_rebound = |name: &'a Expr| {
        cx.scopes.symbol(name).is_some_and(|it| {
            cx.scopes.bindings_of(it).any(|it| each.body(cx).contains_inclusive(it.at))
        })
    };
    if !each.writes.iter().all(reads_always)
        || matches!(each.form, Form::For(it) if cx.exprs_in(&*it.target).any(is_rebound))
    {
        return false;
    }
    // Reading a column shows that it exists, and a list reaches no existing column by two names.
    if !first
        .iter()
        .all(|it| it.key == first[0].key && it.key.as_hole().is_some() && it.reads_itself())
    {
        return false;
    }
    let Form::For(ruff_python_ast::StmtFor { target, .. }) = each.form else {
        let is_item = first[0].key == Text::hole("#0");
        return is_item && has_distinct_names(cx, each, each.iterable, "")
            || is_idempotent(cx, each, env, &first);
    };
    let key = each.writes[0].key;
    let key = cx.source(cx.value_of(key).unwrap_or(key));
    access_path(cx.source(&**target), target, key, cx)
        .is_some_and(|path| has_distinct_names(cx, each, each.iterable, &path))
        || is_idempotent(cx, each, env, &first)
}

/// How `key` gets at an item that is bound to `target`: itself, `[0]` or `.name`.
fn access_path(whole: &str, target: &Expr, key: &str, cx: &Context) -> Option<String> {
    match target {
        Expr::Tuple(names) => (cx.source(names.elts.first()?) == key).then(|| "[0]".to_string()),
        _ => key.strip_prefix(whole).map(String::from),
    }
}

/// Whether `path` of each item of `items` is a name that no other item has.
fn has_distinct_names<'a>(cx: &Context<'a>, each: &Loop<'a>, items: &'a Expr, path: &str) -> bool {
    // A repeated name in the frame's own schema makes reading that column fail.
    let is_own = |frame: &'a Expr| match each.form {
        Form::Reduce { initial, .. } => cx.source(frame) == cx.source(initial),
        Form::For(_) => {
            each.is_frame(cx, frame)
                && cx.scopes.symbol(frame).is_none_or(|symbol| {
                    cx.scopes
                        .bindings_of(symbol)
                        .all(|it| it.at <= frame.start() || it.at >= each.node.start())
                })
        }
    };
    let Some(items) = cx.constant(items) else { return false };
    let source = cx.source(items);
    let mut frames = crate::syntax::unwind(items).skip(1).filter(|it| cx.ty(it) == Ty::DataFrame);
    if let Some(frame) = frames.next() {
        let rest: String =
            source[(frame.end() - items.start()).to_usize()..].split_whitespace().collect();
        return is_own(frame)
            && matches!(
                (rest.as_str(), path),
                (".columns" | ".schema.names" | ".schema.fieldNames()", "")
                    | (".dtypes", "[0]")
                    | (".schema" | ".schema.fields", ".name")
            );
    }
    match (items, MethodCall::of(items)) {
        (_, Some(call)) => {
            call.arguments.is_empty()
                && matches!((call.name.as_str(), path), ("items", "[0]") | ("keys", ""))
        }
        (Expr::Call(call), _) if call.arguments.len() == 1 => match call.arguments.args.first() {
            _ if cx.is_builtin(&call.func, "set") => path.is_empty(),
            Some(inner)
                if ["list", "sorted", "tuple"].iter().any(|it| cx.is_builtin(&call.func, it)) =>
            {
                has_distinct_names(cx, each, inner, path)
            }
            _ => false,
        },
        (Expr::Subscript(it), _) => {
            it.slice.is_slice_expr() && has_distinct_names(cx, each, &it.value, path)
        }
        (Expr::ListComp(it), _) => matches!(generators(items), [only] if
            access_path(cx.source(&only.target), &only.target, cx.source(&*it.elt), cx)
                .is_some_and(|inner| has_distinct_names(cx, each, &only.iter, &(inner + path)))),
        _ => false,
    }
}

/// Whether doing the body twice for one name equals doing it once.
fn is_idempotent<'a>(
    cx: &Context<'a>,
    each: &Loop<'a>,
    env: &Env<'a>,
    steps: &[&Step<'a>],
) -> bool {
    let key = &steps[0].key;
    let is_key = |expr: &'a Expr| cx.evaluate(expr, env).text().as_ref() == Some(key);
    let varies = |expr: &'a Expr| {
        expr.is_name_expr() && format!("{:?}", cx.evaluate(expr, env)).contains("#0")
    };
    let is_under_key = |name: &'a Expr| is_key(name) || cx.parent_expr(name).is_some_and(is_key);
    let only_key_varies =
        |range| cx.nodes_in(range).filter_map(Node::expr).filter(|it| varies(it)).all(is_under_key);
    let takes_one_branch = each.writes.len() == 1
        || each.lookups.is_empty()
            && only_key_varies(each.body(cx))
            && each
                .writes
                .iter()
                .tuple_combinations()
                .all(|(a, b)| cx.are_alternatives(a.call.expr, b.call.expr));
    let is_own = |expr: &'a Expr| is_key(cx.column_key(expr).unwrap_or(expr));
    takes_one_branch
        && steps.iter().all(|step| step.reads.columns.iter().all(|(name, _)| name == key))
        && each.writes.iter().all(|write| {
            only_key_varies(write.value.range())
                && cx.is_pure(write.value)
                && settles(cx, write.value, &is_own)
        })
}

/// Whether `step` applied to its own result changes neither values nor type.
fn settles<'a>(cx: &Context<'a>, step: &'a Expr, is_own: &dyn Fn(&'a Expr) -> bool) -> bool {
    let is_literal = |expr: &'a Expr| cx.reads(expr, &Env::default()).columns.is_empty();
    let is_null = |expr: &'a Expr| {
        cx.function_call(expr)
            .and_then(|(_, it)| it.args.first())
            .unwrap_or(expr)
            .is_none_literal_expr()
    };
    if let Some(call) = cx.spark_call(step) {
        let Some(("otherwise", [fallback])) = Some((call.member.name, &call.arguments.args[..]))
        else {
            return call.member.name == "cast" && is_own(call.receiver);
        };
        let Some((_, [test, value])) =
            cx.function_call(call.receiver).map(|(it, arguments)| (it, &arguments.args[..]))
        else {
            return false;
        };
        let fills_nulls =
            cx.spark_call(test).is_some_and(|it| it.member.name == "isNull" && is_own(it.receiver));
        let is_row_wise = cx.reads(test, &Env::default()).windows.is_empty()
            && !matches!(test, Expr::Compare(it) if it.ops.contains(&CmpOp::Is));
        let is_column = |expr: &'a Expr| cx.ty(expr) == Ty::Column && is_own(expr);
        return is_row_wise
            && (is_column(fallback) && (is_null(value) || fills_nulls && is_literal(value))
                || is_column(value) && is_null(fallback));
    }
    let Some((function, [operand, rest @ ..])) =
        cx.function_call(step).map(|(it, arguments)| (it, &arguments.args[..]))
    else {
        return false;
    };
    match (function.name, rest) {
        ("trim" | "ltrim" | "rtrim" | "lower" | "upper", []) => {
            let inner = cx.function_call(operand).filter(|(it, arguments)| {
                arguments.args.len() == 1
                    && matches!(
                        (function.name, it.name),
                        ("lower" | "upper", "trim") | ("trim", "lower" | "upper")
                    )
            });
            is_own(inner.map_or(operand, |(_, it)| &it.args[0]))
        }
        ("abs" | "to_date" | "to_timestamp" | "lpad" | "rpad", _) => is_own(operand),
        ("coalesce", [fallback]) => is_own(operand) && is_literal(fallback),
        // Deleting single characters cannot make a new match.
        ("regexp_replace", [pattern, replacement]) => {
            let pattern = cx.string_value(pattern).unwrap_or_default();
            let class =
                pattern.trim_end_matches('+').strip_prefix('[').and_then(|it| it.strip_suffix(']'));
            is_own(operand)
                && string(replacement) == Some("")
                && class.is_some_and(|it| !it.contains(['[', ']']))
        }
        _ => false,
    }
}
