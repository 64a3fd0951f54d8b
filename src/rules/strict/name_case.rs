use itertools::Itertools;

use crate::naming::wording::snake;
use crate::python::Origin;
use crate::rules::{Context, Findings};
use crate::spark::Kind;
use crate::syntax::string;

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let is_snake = |name: &str| !name.contains(|c: char| c.is_uppercase() || c == ' ' || c == '-');
    // Writing a column that it reads makes no new name.
    let new_names = cx.plan.named_columns().filter_map(|(key, value)| {
        let name = string(key).filter(|it| !is_snake(it))?;
        (!cx.plan.reads(value).may_read(&name.into())).then_some((key, name))
    });
    for (key, name) in new_names.unique_by(|(_, name)| *name) {
        out.propose(
            key,
            format!("the column `{name}` is not snake_case; call it `{}`", snake(name)),
            |_| Err("renaming a column changes the schema".into()),
        );
    }
    for symbol in cx
        .sema
        .scopes
        .symbols
        .iter()
        .filter(|it| !is_snake(it.name) && it.name.contains(char::is_lowercase))
    {
        let first = &cx.sema.scopes.bindings[symbol.bindings[0]];
        if matches!(first.origin, Origin::Value(value) if cx.sema.kind(value) == Kind::DataFrame) {
            out.propose(
                cx.tree.node(first.node),
                format!("the frame `{}` is not snake_case", symbol.name),
                move |fix| {
                    let name = fix.fresh(
                        [snake(symbol.name)],
                        symbol.scope,
                        crate::edit::Sharing::default(),
                    );
                    fix.rename(symbol, &name.ok_or("its name in snake case is taken")?)
                },
            );
        }
    }
}
