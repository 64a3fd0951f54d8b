use itertools::Itertools;

use crate::rewrite::wording::snake;
use crate::rules::Context;
use crate::semantic::Origin;
use crate::spark::Ty;
use crate::syntax::string;

pub fn check(cx: &Context) {
    let is_snake = |name: &str| !name.contains(|c: char| c.is_uppercase() || c == ' ' || c == '-');
    // Writing a column that it reads makes no new name.
    let new_names = cx.named_columns().filter_map(|(key, value)| {
        let name = string(key).filter(|it| !is_snake(it))?;
        (!cx.reads(value, &Default::default()).may_read(&name.into())).then_some((key, name))
    });
    for (key, name) in new_names.unique_by(|(_, name)| *name) {
        cx.propose(
            key,
            format!("the column `{name}` is not snake_case; call it `{}`", snake(name)),
            Err("renaming a column changes the schema".into()),
        );
    }
    for symbol in cx
        .scopes
        .symbols
        .iter()
        .filter(|it| !is_snake(it.name) && it.name.contains(char::is_lowercase))
    {
        let first = &cx.scopes.bindings[symbol.bindings[0]];
        if matches!(first.origin, Origin::Value(value) if cx.ty(value) == Ty::DataFrame) {
            cx.propose(
                cx.node(first.node),
                format!("the frame `{}` is not snake_case", symbol.name),
                cx.rename(symbol, vec![snake(symbol.name)]),
            );
        }
    }
}
