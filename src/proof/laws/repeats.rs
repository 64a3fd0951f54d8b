//! Whether a loop over unknown names, each of which rewrites its own column, is safe if one repeats.

use itertools::Itertools;
use ruff_python_ast::{Expr, Operator};
use ruff_text_size::Ranged;

use super::writes::Write;
use crate::plan::{Listing, Op};
use crate::proof::compare::Comparison;
use crate::proof::term::{Head, Term};
use crate::python::{Env, Text, Unknown, Value};
use crate::syntax::MethodCall;

/// How a column's name is taken from an item of the list.
#[derive(Clone, Copy, PartialEq)]
enum Access {
    Itself,
    /// `item[0]`
    First,
    /// `item.name`
    Name,
}

/// The iterable of the innermost loop over unknown items that `write` is in.
fn iterable<'t>(write: &Write<'t, '_>) -> Option<Term<'t>> {
    Some(write.tests.iter().rfind(|test| matches!(test.head, Head::HasItem(_)))?.args[0])
}

/// What to call that iterable in a message.
pub fn list_of<'t>(c: &Comparison<'_, 't, '_>, write: &Write<'t, '_>) -> String {
    iterable(write).map_or("the list".into(), |list| c.terms.quoted(list, "the list"))
}

/// Whether turns that each rewrite their own column cannot disturb one another.
pub fn own_columns_are_apart<'t, 'a>(
    c: &Comparison<'_, 't, 'a>,
    writes: &[Write<'t, 'a>],
    input: Term<'t>,
) -> bool {
    let Some(list) = writes.iter().map(iterable).all_equal_value().ok().flatten() else {
        return false;
    };
    let (first, item) = (&writes[..writes.len() / 2], c.terms.make(Head::Item(0), [list]));
    // Reading a column shows that it exists, so Spark rejects a second name for it.
    let reads_always = |write: &Write| {
        write.key == first[0].key
            && write.reads.columns.iter().any(|read| read.name == write.key)
            && write.value.parts().all(|part| part.op != Op::Either)
    };
    let name = first
        .first()
        .and_then(|write| write.key.as_hole())
        .filter(|_| first.iter().all(reads_always));
    let Some((name, items)) = name.zip(c.terms.origin(list)) else { return false };
    let is_distinct =
        access(name, item.serial).is_some_and(|access| has_distinct_names(c, input, items, access));
    (is_distinct || is_idempotent(first, item))
        && !c.plan.sema.values_behind(items).iter().any(names_a_column_twice)
}

/// Whether a list or a dict reaches one column by two names: `id` and `ID`, or `s` and `s.f`.
fn names_a_column_twice(list: &Value) -> bool {
    let items = list.clone().into_items().unwrap_or_default();
    let first = |item: &Value| item.sequence().and_then(<[_]>::first).unwrap_or(item).text();
    let names = items
        .iter()
        .filter_map(first)
        .filter(|name: &Text| name.literal().is_some())
        .unique()
        .collect_vec();
    let is_path = |name: &&Text| name.literal().is_some_and(|it| it.contains(['.', '`']));
    !names.iter().map(Text::column_name).all_unique()
        || names
            .iter()
            .filter(is_path)
            .any(|path| names.iter().any(|other| other != path && path.may_read(other)))
}

fn access(name: &Unknown, item: usize) -> Option<Access> {
    let is_item = |whole: &Value| *whole == Unknown::Item(item).into();
    match name {
        Unknown::Item(own) if *own == item => Some(Access::Itself),
        Unknown::Subscript(whole, Value::Int(0)) if is_item(whole) => Some(Access::First),
        Unknown::Attribute(whole, part) if is_item(whole) && &**part == "name" => {
            Some(Access::Name)
        }
        _ => None,
    }
}

/// Whether each of `items` gives a name that no other does.
fn has_distinct_names<'t, 'a>(
    c: &Comparison<'_, 't, 'a>,
    input: Term<'t>,
    items: &'a Expr,
    wanted: Access,
) -> bool {
    let sema = c.plan.sema;
    let Some(items) = sema.constant(items) else { return false };
    // A repeated name in the frame's own schema makes reading that column fail.
    if let Some((frame, listing)) = c.plan.schema_listing(items) {
        let given = match listing {
            Listing::Names => Access::Itself,
            Listing::Pairs => Access::First,
            Listing::Fields => Access::Name,
        };
        return given == wanted && unaliased(c, c.term_of(frame)) == unaliased(c, input);
    }
    match (items, MethodCall::of(items)) {
        (_, Some(view)) => {
            view.arguments.is_empty()
                && sema.is_surely_dict(view.receiver)
                && matches!(
                    (view.name.as_str(), wanted),
                    ("items", Access::First) | ("keys", Access::Itself)
                )
        }
        (Expr::Call(call), _) => match (sema.builtin_name(&call.func), &call.arguments.args[..]) {
            (Some("set" | "frozenset"), [_]) => wanted == Access::Itself,
            (Some("list" | "sorted" | "tuple" | "reversed"), [inner]) => {
                has_distinct_names(c, input, inner, wanted)
            }
            _ => false,
        },
        (Expr::Set(_) | Expr::SetComp(_) | Expr::Dict(_) | Expr::DictComp(_), _) => {
            wanted == Access::Itself
        }
        (Expr::BinOp(sets), _) if matches!(sets.op, Operator::Sub | Operator::BitAnd) => {
            has_distinct_names(c, input, &sets.left, wanted)
        }
        (Expr::Subscript(part), _) => {
            part.slice.is_slice_expr() && has_distinct_names(c, input, &part.value, wanted)
        }
        (Expr::ListComp(list), _) if let [clause] = &list.generators[..] => {
            let mut env = Env::within(items.range(), 0);
            env.assign(&clause.target, Unknown::Item(0).into());
            let Value::Unknown(element) = sema.evaluate(&list.elt, &env) else { return false };
            match (access(&element, 0), wanted) {
                (Some(Access::Itself), inner) | (Some(inner), Access::Itself) => {
                    has_distinct_names(c, input, &clause.iter, inner)
                }
                _ => false,
            }
        }
        _ => false,
    }
}

/// The variable that a frame's variable is just another name for.
fn unaliased<'t>(c: &Comparison<'_, 't, '_>, frame: Term<'t>) -> Term<'t> {
    let source = c.names.definition(frame).filter(|source| source.is_name_expr());
    source.map_or(frame, |source| c.term_of(source))
}

/// Whether doing one turn's writes twice for a name equals doing them once.
fn is_idempotent<'t>(writes: &[Write<'t, '_>], item: Term<'t>) -> bool {
    let (key, tests) = (writes[0].step.args[1], writes.iter().flat_map(|it| &it.tests));
    // Where there is a choice of writes, the name alone must make it.
    let takes_one_branch = writes.len() == 1
        || writes.iter().map(|it| it.step.args[0]).all_equal()
            && !tests.into_iter().any(|test| varies(test, item, key));
    let is_steady = |write: &Write| {
        let is_fixed = write.value.parts().all(|part| match &part.op {
            Op::Literal(value) | Op::Unknown(value, _) => !value.varies(),
            _ => true,
        });
        // A helper is as good as pure if all that it builds is in view.
        let is_in_view = write.reads.opaque.is_empty()
            && write.value.parts().all(|it| it.literal().is_none_or(Value::is_known));
        is_fixed
            && (is_in_view || !has_effect(write.step.args[2]))
            && write.reads.columns.iter().all(|read| read.name == write.key)
            && write.value.settles(&write.key)
    };
    takes_one_branch && writes.iter().all(is_steady)
}

/// Whether a test can differ on two turns that have the same `key`.
fn varies<'t>(test: Term<'t>, item: Term<'t>, key: Term<'t>) -> bool {
    let is_own =
        test == item || test.is_effect() || test.kind.get() == crate::spark::Kind::DataFrame;
    test != key
        && !matches!(test.head, Head::HasItem(_))
        && (is_own || test.args.iter().any(|arg| varies(arg, item, key)))
}

fn has_effect(term: Term) -> bool {
    term.kind.get() != crate::spark::Kind::DataFrame
        && (term.is_effect() || term.args.iter().any(|arg| has_effect(arg)))
}
