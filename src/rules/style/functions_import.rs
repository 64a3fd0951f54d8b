use crate::rewrite::Imports;
use crate::rules::Context;
use crate::spark::Ty;

pub fn check(cx: &Context) {
    let imports = Imports::of(cx, Ty::Functions);
    let wanted = Some(cx.option::<String>("alias")).filter(|it| !it.is_empty());
    let alias = wanted.as_deref().or(imports.aliases.first().map(|it| it.name)).unwrap_or("F");
    if let Some(first) = imports.offenders(alias).first() {
        let message = format!(
            "import the functions module once, as `{alias}`; bare names hide builtins and collide with variables"
        );
        cx.propose(*first, message, imports.qualify(alias));
    }
}
