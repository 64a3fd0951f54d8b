//! What a frame has under one name is the same before writes to other names.

use ruff_python_ast::CmpOp;

use super::writes::is_write;
use crate::edit::Attempt;
use crate::proof::compare::Comparison;
use crate::proof::role::Role;
use crate::proof::term::{Head, Term};
use crate::spark::{Method, frame};

/// The merge that is under way checks the name against its writes.
pub fn lookup_of_another_column<'t>(
    c: &mut Comparison<'_, 't, '_>,
    old: Term<'t>,
    new: Term<'t>,
    _: Role<'t>,
) -> Option<Attempt> {
    let (terms, [input, new_input]) = (c.terms, c.merging?);
    let is_input = |frame: Term<'t>, new_frame: Term<'t>| {
        new_frame == new_input
            && terms.links_until(frame, &is_write, |_, rest| rest == input).is_some()
    };
    // The plan counts a bound column among what the value reads.
    if let Some(((frame, _), (new_frame, _))) = terms.bound(old).zip(terms.bound(new)) {
        return (is_input(frame, new_frame)
            && old.head == new.head
            && old.args[1..] == new.args[1..])
            .then_some(Ok(()));
    }
    let ((frame, key), (new_frame, new_key)) = (lookup(old)?, lookup(new)?);
    let is_same = is_input(frame, new_frame)
        && key == new_key
        && old.head == new.head
        && old.args[0].head == new.args[0].head;
    c.looked_up.extend(is_same.then_some(key));
    is_same.then_some(Ok(()))
}

/// The frame and the name in `name in df.columns`, `df.schema[name]`, `dict(df.dtypes)[name]` or
/// `df.select(name).dtypes`.
fn lookup(term: Term) -> Option<(Term, Term)> {
    let owner = |whole: Term<'_>, property: Method| whole.head == Head::Attribute(property.name());
    match (&term.head, &term.args[..]) {
        (Head::Compare(CmpOp::In | CmpOp::NotIn), &[key, list]) if owner(list, frame::COLUMNS) => {
            Some((list.args[0], key))
        }
        (Head::Subscript, &[schema, key]) if owner(schema, frame::SCHEMA) => {
            Some((schema.args[0], key))
        }
        (Head::Subscript, &[dict, key])
            if let Some([maker, pairs]) = dict.operands(&Head::Call) =>
        {
            let is_dict =
                matches!(maker.head, Head::Variable(variable, _) if variable.name == "dict");
            (is_dict && owner(pairs, frame::DTYPES)).then(|| (pairs.args[0], key))
        }
        (_, &[selected]) if owner(term, frame::DTYPES) || owner(term, frame::SCHEMA) => {
            selected.call_to(frame::SELECT).map(|[frame, key]| (frame, key))
        }
        _ => None,
    }
}
