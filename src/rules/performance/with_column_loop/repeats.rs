//! Whether a loop over unknown names is safe if a name repeats.

use itertools::Itertools;
use ruff_python_ast::{Expr, Operator};
use ruff_text_size::Ranged;

use super::parts::{Form, Loop, Write};
use super::proof::Step;
use crate::plan::{Listing, Op};
use crate::python::{Env, Unknown, Value};
use crate::rules::Context;
use crate::syntax::{MethodCall, Node, is_store, same};

/// How a column's name is taken from an item of the list.
#[derive(Clone, Copy, PartialEq)]
enum Access {
    Itself,
    /// `item[0]`
    First,
    /// `item.name`
    Name,
}

/// Whether iterations that each rewrite their own column cannot disturb one another.
pub fn own_columns_are_apart<'a>(
    cx: Context<'a>,
    each: &Loop<'a>,
    env: &Env<'a>,
    steps: &[Step<'a>],
) -> bool {
    let first = &steps[..each.writes.len()];
    let reads_always =
        |step: &Step| step.reads_itself() && !step.value.parts().any(|part| part.op == Op::Either);
    // Reading a column shows that it exists, and a list reaches no existing column by two names.
    let Some(name) = first[0]
        .key
        .as_hole()
        .filter(|_| first.iter().all(|step| step.key == first[0].key && reads_always(step)))
    else {
        return false;
    };
    access(name).is_some_and(|access| has_distinct_names(cx, each, each.iterable, access))
        || is_idempotent(cx, each, env, first)
}

fn access(name: &Unknown) -> Option<Access> {
    let is_item = |whole: &Value| *whole == Unknown::Item(0).into();
    match name {
        Unknown::Item(0) => Some(Access::Itself),
        Unknown::Subscript(whole, Value::Int(0)) if is_item(whole) => Some(Access::First),
        Unknown::Attribute(whole, part) if is_item(whole) && &**part == "name" => {
            Some(Access::Name)
        }
        _ => None,
    }
}

/// Whether each of `items` gives a name that no other does.
fn has_distinct_names<'a>(
    cx: Context<'a>,
    each: &Loop<'a>,
    items: &'a Expr,
    wanted: Access,
) -> bool {
    let Some(items) = cx.sema.constant(items) else { return false };
    // A repeated name in the frame's own schema makes reading that column fail.
    if let Some((frame, listing)) = cx.plan.schema_listing(items) {
        let given = match listing {
            Listing::Names => Access::Itself,
            Listing::Pairs => Access::First,
            Listing::Fields => Access::Name,
        };
        return given == wanted && is_first_frame(cx, each, frame);
    }
    match (items, MethodCall::of(items)) {
        (_, Some(view)) => {
            view.arguments.is_empty()
                && matches!(
                    (view.name.as_str(), wanted),
                    ("items", Access::First) | ("keys", Access::Itself)
                )
        }
        (Expr::Call(call), _) => match (cx.sema.builtin_name(&call.func), &call.arguments.args[..])
        {
            (Some("set" | "frozenset"), [_]) => wanted == Access::Itself,
            (Some("list" | "sorted" | "tuple" | "reversed"), [inner]) => {
                has_distinct_names(cx, each, inner, wanted)
            }
            _ => false,
        },
        (Expr::Set(_) | Expr::SetComp(_) | Expr::Dict(_) | Expr::DictComp(_), _) => {
            wanted == Access::Itself
        }
        (Expr::BinOp(sets), _) if matches!(sets.op, Operator::Sub | Operator::BitAnd) => {
            has_distinct_names(cx, each, &sets.left, wanted)
        }
        (Expr::Subscript(part), _) => {
            part.slice.is_slice_expr() && has_distinct_names(cx, each, &part.value, wanted)
        }
        (Expr::ListComp(list), _) if let [clause] = &list.generators[..] => {
            let mut env = Env::within(items.range(), 0);
            env.assign(&clause.target, Unknown::Item(0).into());
            let Value::Unknown(element) = cx.sema.evaluate(&list.elt, &env) else { return false };
            match (access(&element), wanted) {
                (Some(Access::Itself), inner) | (Some(inner), Access::Itself) => {
                    has_distinct_names(cx, each, &clause.iter, inner)
                }
                _ => false,
            }
        }
        _ => false,
    }
}

/// Whether `frame` is the one that the loop starts from.
fn is_first_frame<'a>(cx: Context<'a>, each: &Loop<'a>, frame: &'a Expr) -> bool {
    let is_unchanged = |until| {
        let bindings = cx
            .sema
            .scopes
            .symbol(frame)
            .into_iter()
            .flat_map(|symbol| cx.sema.scopes.bindings_of(symbol));
        bindings.into_iter().all(|binding| binding.at <= frame.start() || binding.at >= until)
    };
    let is_alias = |first: &Expr| {
        first.is_name_expr()
            && same(first, frame)
            && cx.sema.given_value(first, &Env::default())
                == cx.sema.given_value(frame, &Env::default())
    };
    match each.form {
        Form::Reduce { initial, .. } => same(frame, initial),
        Form::For(_) => {
            each.is_frame(frame) && is_unchanged(each.node.start())
                || each.first_value(cx).is_some_and(is_alias)
        }
    }
}

/// Whether doing the body twice for one name equals doing it once.
fn is_idempotent<'a>(cx: Context<'a>, each: &Loop<'a>, env: &Env<'a>, steps: &[Step<'a>]) -> bool {
    let key = &steps[0].key;
    let is_key = |expr: &'a Expr| cx.sema.evaluate(expr, env).text().as_ref() == Some(key);
    let varies = |part: &&'a Expr| {
        part.is_name_expr()
            && !is_store(part)
            && !each.is_frame(part)
            && cx.sema.evaluate(part, env).varies()
    };
    let is_under_key =
        |name: &'a Expr| is_key(name) || cx.tree.parent_expr(name).is_some_and(is_key);
    let only_key_varies =
        |range| cx.tree.nodes_in(range).filter_map(Node::expr).filter(varies).all(is_under_key);
    let are_alternatives =
        |(a, b): (&Write, &Write)| cx.sema.are_alternatives(a.call.expr, b.call.expr);
    let takes_one_branch = each.writes.len() == 1
        || each.lookups.is_empty()
            && only_key_varies(each.body(cx))
            && each.writes.iter().tuple_combinations().all(are_alternatives);
    let is_steady = |(write, step): (&Write<'a>, &Step<'a>)| {
        // A helper is as good as pure if all that it builds is in view.
        let is_in_view = step.value.parts().all(|part| {
            !matches!(part.op, Op::Unknown(..)) && part.literal().is_none_or(Value::is_known)
        });
        let is_fixed = step.value.parts().all(|part| match &part.op {
            Op::Literal(value) | Op::Unknown(value, _) => !value.varies(),
            _ => true,
        });
        is_fixed
            && (is_in_view || cx.sema.is_pure(write.value))
            && step.reads.columns.iter().all(|read| read.name == *key)
    };
    takes_one_branch
        && each.writes.iter().zip(steps).all(is_steady)
        && steps.iter().all(|step| step.value.settles(key))
}
