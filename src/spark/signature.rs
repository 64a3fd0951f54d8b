use ruff_python_ast::{Arguments, Expr};

use crate::settings::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Accepts {
    /// A Column, or a string that names one.
    ColumnOrName,
    /// A Column, or a literal.
    ColumnOrValue,
    /// No Column, on any version, classic or Connect.
    Plain,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub accepts: Accepts,
    pub repeats: bool,
    /// The first Spark that has it, if it is newer than its function.
    pub since: Version,
}

#[derive(Debug)]
pub struct Signature(pub &'static [Parameter]);

impl Signature {
    /// Each argument with the parameter that takes it, where that can be told.
    pub fn bind<'a>(
        &self,
        arguments: &'a Arguments,
    ) -> impl Iterator<Item = (Option<&'static Parameter>, &'a Expr)> {
        let repeated = self.0.iter().position(|parameter| parameter.repeats);
        let first_star = arguments.args.iter().position(Expr::is_starred_expr);
        let positional = arguments.args.iter().enumerate().map(move |(index, value)| {
            let settled = first_star.map_or(index, |star| star.min(index));
            let parameter = match repeated {
                Some(repeated) if settled >= repeated => self.0.get(repeated),
                _ if first_star.is_some_and(|star| star <= index) => None,
                _ => self.0.get(index),
            };
            (parameter, value)
        });
        positional.chain(arguments.keywords.iter().map(|keyword| {
            let name = keyword.arg.as_ref().map(|name| name.as_str());
            (self.0.iter().find(|parameter| Some(parameter.name) == name), &keyword.value)
        }))
    }

    /// The argument for the parameter `name`, passed by position or by keyword.
    pub fn argument<'a>(&self, arguments: &'a Arguments, name: &str) -> Option<&'a Expr> {
        let is_named = |parameter: Option<&Parameter>| parameter.is_some_and(|it| it.name == name);
        self.bind(arguments).find(|(parameter, _)| is_named(*parameter)).map(|(_, value)| value)
    }
}
