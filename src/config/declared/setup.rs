//! Declarations in `setup.py`, and in INI files such as `setup.cfg`.

use configparser::ini::Ini;
use ruff_python_ast::visitor::{Visitor, walk_expr, walk_keyword, walk_stmt};
use ruff_python_ast::{Expr, InterpolatedStringElement as Element, Keyword, Stmt};
use rustc_hash::FxHashMap;

use super::{Bound, Facts, requirements};
use crate::syntax::{name_of, string};

/// A script can build its lists in any way, so every string counts that is not a description.
pub fn script(text: &str) -> Facts {
    let mut strings = Strings::default();
    // The file is not ours to judge, and a half-parsed one may still show its pins.
    let parsed = ruff_python_parser::parse_unchecked_source(text, Default::default());
    strings.visit_body(parsed.suite());
    Facts { bounds: strings.bounds, ..Facts::default() }
}

#[derive(Default)]
struct Strings<'a> {
    bounds: Vec<Bound>,
    constants: FxHashMap<&'a str, &'a str>,
}

fn is_prose(name: &str) -> bool {
    name.to_lowercase().contains("description")
}

impl<'a> Visitor<'a> for Strings<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        let assign = stmt.as_assign_stmt();
        let name = assign.and_then(|it| name_of(&it.targets[0]));
        self.constants.extend(name.zip(assign.and_then(|it| string(&it.value))));
        if !name.is_some_and(is_prose) && !ruff_python_ast::helpers::is_docstring_stmt(stmt) {
            walk_stmt(self, stmt);
        }
    }

    fn visit_keyword(&mut self, keyword: &'a Keyword) {
        match keyword.arg.as_deref().unwrap_or_default() {
            "python_requires" => {
                let text = string(&keyword.value);
                self.bounds.extend(text.and_then(|it| Bound::constraint("python", it)));
            }
            name if is_prose(name) => {}
            _ => walk_keyword(self, keyword),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        let part = |element: &'a Element| match element {
            Element::Literal(text) => Some(&*text.value),
            Element::Interpolation(it) => self.constants.get(name_of(&it.expression)?).copied(),
        };
        let filled = expr.as_f_string_expr().and_then(|it| it.value.elements().map(part).collect());
        if let Some(text) = string(expr).map(String::from).or(filled) {
            self.bounds.extend(requirements(&text).bounds);
        }
        walk_expr(self, expr);
    }
}

pub fn ini(text: &str) -> Facts {
    let mut ini = Ini::new();
    ini.set_multiline(true);
    let sections = ini.read(text.to_string()).unwrap_or_default();
    let mut lists = String::new();
    for (section, entries) in &sections {
        let is_list = |key: &str| {
            section == "options.extras_require"
                || matches!(key, "install_requires" | "tests_require" | "deps")
        };
        let values =
            entries.iter().filter(|(key, _)| is_list(key)).filter_map(|(_, it)| it.as_ref());
        // tox may put a condition before a requirement.
        let lines = values.flat_map(|it| it.lines()).filter_map(|it| it.rsplit(": ").next());
        lists.extend(lines.flat_map(|line| [line, "\n"]));
    }
    let mut facts = requirements(&lists);
    let python = ini.get("options", "python_requires");
    facts.bounds.extend(python.and_then(|it| Bound::constraint("python", &it)));
    let number = |section: &str, key: &str| ini.get(section, key)?.parse().ok();
    let keys = ["max-line-length", "max_line_length"];
    let linters = itertools::iproduct!(["flake8", "pycodestyle", "pep8"], keys);
    Facts {
        formatter_length: number("yapf", "column_limit"),
        linter_length: linters.into_iter().find_map(|(section, key)| number(section, key)),
        ..facts
    }
}
