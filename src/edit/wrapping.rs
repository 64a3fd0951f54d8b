//! Edits that add code around an expression, and leave its own text and layout alone.

use ruff_python_ast::{Expr, OperatorPrecedence as Binds};
use ruff_text_size::{Ranged, TextRange};

use super::{Attempt, Draft, Edit};

impl<'a> Draft<'a> {
    /// Makes `expr` the first argument of `function`. `rest` has the others, each after a comma.
    pub fn enclose(&mut self, expr: &Expr, function: &str, rest: &str) {
        let outer = self.editor.tree.outer_range(expr);
        // The brackets that an operand needed can be those of the call.
        if outer != expr.range() && Binds::from_expr(expr) < Binds::CallAttribute {
            self.add(Edit::insert(outer.start(), function));
            self.extend((!rest.is_empty()).then(|| Edit::insert(expr.end(), rest)));
        } else {
            self.add(Edit::insert(expr.start(), format!("{function}(")));
            self.add(Edit::insert(expr.end(), format!("{rest})")));
        }
    }

    /// Puts `suffix`, such as `.alias("a")`, after `expr` as `inside` rewrites it.
    pub fn follow(
        &mut self,
        expr: &Expr,
        suffix: &str,
        inside: impl FnOnce(&mut Self) -> Attempt,
    ) -> Attempt {
        let is_loose = Binds::from_expr(expr) < Binds::CallAttribute;
        let range = if is_loose { self.editor.tree.outer_range(expr) } else { expr.range() };
        let needs_brackets = is_loose && range == expr.range();
        self.extend(needs_brackets.then(|| Edit::insert(range.start(), "(")));
        inside(self)?;
        self.add(Edit::insert(
            range.end(),
            format!("{}{suffix}", if needs_brackets { ")" } else { "" }),
        ));
        Ok(())
    }

    /// Replaces what follows `part` in `whole`, such as a method's call or a subscript.
    pub fn replace_after(&mut self, part: &Expr, whole: &Expr, text: impl Into<String>) {
        self.replace(TextRange::new(self.editor.tree.outer_range(part).end(), whole.end()), text);
    }

    /// Rewrites `whole`, which is built on `part`, as a call of `function` with `part` and `rest`.
    pub fn pass_to(&mut self, part: &Expr, whole: &Expr, function: &str, rest: &str) {
        let outer = self.editor.tree.outer_range(part);
        if outer == part.range() {
            self.add(Edit::insert(part.start(), format!("{function}(")));
            self.replace_after(part, whole, format!("{rest})"));
        } else {
            self.add(Edit::insert(outer.start(), function));
            self.extend((!rest.is_empty()).then(|| Edit::insert(part.end(), rest)));
            self.replace_after(part, whole, "");
        }
    }
}
