use crate::rewrite::Imports;
use crate::rules::Context;
use crate::spark::Ty;

pub fn check(cx: &Context) {
    let imports = Imports::of(cx, Ty::Functions);
    let wanted = Some(cx.option::<String>("alias")).filter(|it| !it.is_empty());
    if let Some((import, alias, fix)) = imports.unify(wanted.as_deref()) {
        let message = format!(
            "import the functions module once, as `{alias}`; a second spelling is harder to search for, and bare names hide builtins"
        );
        cx.propose(import, message, fix);
    }
}
