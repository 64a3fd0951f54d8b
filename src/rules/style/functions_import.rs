use crate::edit::Imports;
use crate::rules::{Context, Findings};
use crate::spark::Kind;

pub fn check<'a>(cx: Context<'a>, out: &mut Findings<'a>) {
    let imports = Imports::of(cx.edit, Kind::Functions);
    let alias =
        imports.alias(Some(cx.option::<String>("alias")).filter(|wanted| !wanted.is_empty()));
    if let Some(&first) = imports.offenders(&alias).first() {
        let message = format!(
            "import the functions module once, as `{alias}`; a second spelling is harder to search for, and bare names hide builtins"
        );
        out.propose(first, message, move |fix| imports.qualify(fix, &alias));
    }
}
