//! A fix while its rule writes it.

use ruff_text_size::Ranged;

use super::{Attempt, Edit, Editor, Fix};
use crate::settings::Version;
use crate::spark::Method;

/// Gathers a fix's edits with all that they need: imports, new names and a version of Spark.
/// Nothing outside it changes until the engine accepts the result.
pub struct Draft<'a> {
    pub(super) editor: &'a Editor<'a>,
    pub(super) fix: Fix,
}

impl<'a> Editor<'a> {
    /// Runs a rule's writer, beside the names that accepted fixes have claimed so far.
    pub fn write(&'a self, writer: impl FnOnce(&mut Draft<'a>) -> Attempt) -> Attempt<Fix> {
        let mut draft = Draft { editor: self, fix: Fix::default() };
        writer(&mut draft).map(|()| draft.fix)
    }
}

impl<'a> Draft<'a> {
    pub fn add(&mut self, edit: Edit) {
        self.fix.edits.push(edit);
    }

    pub fn extend(&mut self, edits: impl IntoIterator<Item = Edit>) {
        self.fix.edits.extend(edits);
    }

    pub fn replace(&mut self, old: impl Ranged, text: impl Into<String>) {
        self.add(Edit::replace(old, text));
    }

    /// A comment of the fix's own, which the engine is to expect.
    pub fn comment(&mut self, text: &'static str) -> &'static str {
        self.fix.new_comment.insert(text)
    }

    pub fn delete_comment(&mut self, lines: impl Ranged) {
        self.add(Edit::delete(lines));
        self.fix.deletes_comment = true;
    }

    /// Makes the fix unsafe, by saying what it changes, or assumes beyond what the engine can check.
    /// The engine then proves only its names.
    pub fn risk(&mut self, risk: impl Into<String>) {
        let risk = risk.into();
        if !self.fix.risks.contains(&risk) {
            self.fix.risks.push(risk);
        }
    }

    /// Marks the fix as one for another Spark. Real Spark tests those, and the engine proves only their names.
    pub fn translates(&mut self) {
        self.fix.is_translation = true;
    }

    pub fn risk_unless(&mut self, is_proved: bool, risk: impl Into<String>) {
        if !is_proved {
            self.risk(risk);
        }
    }

    /// Tries one way to write the fix, and leaves no trace of it if it is declined.
    pub fn attempt<T>(&mut self, writer: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        let before = self.fix.clone();
        writer(self).inspect_err(|_| self.fix = before)
    }

    /// Notes that the fix writes `api`, which came in `since`, and declines if the target is older.
    pub fn needs(&mut self, api: &str, since: Version) -> Attempt {
        if !self.editor.around.targets(since) {
            return Err(format!("`{api}` needs Spark {since}").into());
        }
        self.fix.needs = self.fix.needs.max(since);
        Ok(())
    }

    /// Notes that the fix is safer from `since` on, so that the user learns which target was taken.
    pub fn note_target(&mut self, since: Version) {
        if self.editor.around.targets(since) {
            self.fix.needs = self.fix.needs.max(since);
        }
    }

    /// How to spell a method.
    pub fn method(&mut self, method: Method) -> Attempt<&'static str> {
        self.needs(method.name(), method.member().since).and(Ok(method.name()))
    }

    /// A call of a method, without its receiver: `alias("total")`.
    pub fn call(&mut self, method: Method, arguments: impl std::fmt::Display) -> Attempt<String> {
        Ok(format!("{}({arguments})", self.method(method)?))
    }

    /// Calls a further method on `expr`.
    pub fn append_call(
        &mut self,
        expr: &'a ruff_python_ast::Expr,
        method: Method,
        arguments: impl std::fmt::Display,
    ) -> Attempt {
        let call = self.call(method, arguments)?;
        self.add(self.editor.append_call(expr, &call));
        Ok(())
    }
}
