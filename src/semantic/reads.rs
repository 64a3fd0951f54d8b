//! The columns that a Column expression reads, and what else ties it to its place in a plan.

use itertools::Itertools;
use ruff_python_ast::{Arguments, Expr};

use super::{Env, Model, Text, Value};
use crate::spark::{self, Accepts, Class, Signature, Ty};
use crate::syntax::{MethodCall, id};

#[derive(Default)]
pub struct Reads<'a> {
    /// Each column's name or path, with the expression that stands for the column.
    pub columns: Vec<(Text, &'a Expr)>,
    /// Parts whose value is not in view. Each may be a Column that reads anything.
    pub opaque: Vec<&'a Expr>,
    /// A function that cannot share a projection: a generator, a random value or an aggregate.
    pub barrier: Option<&'static str>,
    /// What identifies each window that is used.
    pub windows: Vec<String>,
}

impl<'a> Reads<'a> {
    /// Whether this expression can share a projection with an earlier one that writes `written`.
    pub fn can_join(&self, earlier: &Reads, written: &Text) -> bool {
        self.barrier.or(earlier.barrier).is_none()
            && self.opaque.is_empty()
            && !self.may_read(written)
            && self.windows.iter().chain(&earlier.windows).all_equal()
            // What is not in view may be a generator, or a window of its own.
            && earlier.opaque.iter().all(|it| !it.is_call_expr() && self.windows.is_empty())
    }

    pub fn may_read(&self, written: &Text) -> bool {
        self.columns.iter().any(|(name, _)| name.may_read(written))
    }
}

impl<'a> Model<'a> {
    pub fn reads(&self, expr: &'a Expr, env: &Env) -> Reads<'a> {
        let mut walk = Walk { model: self, env, reads: Reads::default(), depth: 0 };
        walk.visit(expr, Accepts::ColumnOrValue);
        walk.reads
    }

    /// The expression that gives the name in `F.col(name)` or `df[name]`.
    pub fn column_key(&self, expr: &'a Expr) -> Option<&'a Expr> {
        match expr {
            Expr::Subscript(it) if self.ty(&it.value) == Ty::DataFrame => Some(&it.slice),
            _ => self.function_call(expr).filter(|(it, _)| it.is_col())?.1.args.first(),
        }
    }

    /// The column that `expr` names, as a Column or as a string.
    pub fn named_column(&self, expr: &'a Expr) -> Option<String> {
        self.column_name(expr).or_else(|| self.string_value(expr))
    }

    /// The name in `F.col("x")`, `df["x"]` or `df.x`.
    pub fn column_name(&self, expr: &'a Expr) -> Option<String> {
        match expr {
            Expr::Attribute(it) if self.ty(&it.value) == Ty::DataFrame => {
                (self.ty(expr) == Ty::Column).then(|| it.attr.to_string())
            }
            _ => self.string_value(self.column_key(expr)?),
        }
    }
}

/// Variables are followed this deep, which also ends a cycle.
const MAX_DEPTH: usize = 8;

struct Walk<'w, 'a> {
    model: &'w Model<'a>,
    env: &'w Env<'w>,
    reads: Reads<'a>,
    depth: usize,
}

impl<'a> Walk<'_, 'a> {
    fn visit(&mut self, expr: &'a Expr, accepts: Accepts) {
        let model = self.model;
        if accepts == Accepts::Plain {
            return;
        }
        if let Some(key) = model.column_key(expr) {
            return match model.evaluate(key, self.env) {
                value @ (Value::Text(_) | Value::Unknown(_)) => self.name(&value, expr),
                _ => self.reads.opaque.push(expr),
            };
        }
        if let Some(name) = model.column_name(expr) {
            return self.reads.columns.push((name.as_str().into(), expr));
        }
        if let Some((function, arguments)) = model.function_call(expr) {
            return self.function(expr, function, arguments);
        }
        if let Some(call) = model.spark_call(expr)
            && matches!(call.member.on, Ty::Column | Ty::Window)
        {
            if call.member.name == "over" {
                self.window(call.call);
            }
            self.visit(call.receiver, Accepts::ColumnOrValue);
            return self.arguments(&call.member.signature, call.arguments);
        }
        match (expr, model.ty(expr)) {
            (Expr::Name(_) | Expr::Attribute(_), Ty::Window) if model.value_of(expr).is_none() => {
                if !model.is_window_class(expr) {
                    self.reads.opaque.push(expr);
                }
            }
            (Expr::Call(call), Ty::Window) if call.arguments.is_empty() => {}
            (Expr::Name(_), Ty::Column | Ty::Window) => self.follow(expr, accepts),
            (Expr::Attribute(it), Ty::Column) if model.ty(&it.value) == Ty::Column => {
                self.visit(&it.value, Accepts::ColumnOrValue);
            }
            (
                Expr::BinOp(_) | Expr::Compare(_) | Expr::UnaryOp(_) | Expr::Subscript(_),
                Ty::Column,
            ) => {
                self.parts(expr, Accepts::ColumnOrValue);
            }
            (Expr::List(_) | Expr::Tuple(_) | Expr::Starred(_), _) => self.parts(expr, accepts),
            (Expr::If(it), _) => {
                [&it.body, &it.orelse].iter().for_each(|it| self.visit(it, accepts))
            }
            // Spark runs a Python UDF in a step of its own, whatever projection it is written in.
            (Expr::Call(call), _) if model.ty(&call.func) == Ty::Udf => {
                self.arguments(&Signature(Vec::new()), &call.arguments);
            }
            _ => self.value(model.evaluate(expr, self.env), expr, accepts),
        }
    }

    fn parts(&mut self, expr: &'a Expr, accepts: Accepts) {
        let model = self.model;
        model.children(id(expr)).filter_map(|it| it.expr()).for_each(|it| self.visit(it, accepts));
    }

    fn follow(&mut self, name: &'a Expr, accepts: Accepts) {
        match self.model.value_of(name).filter(|_| self.depth < MAX_DEPTH) {
            Some(value) if self.model.means_the_same_at(value, name) => {
                self.depth += 1;
                self.visit(value, accepts);
                self.depth -= 1;
            }
            _ => self.reads.opaque.push(name),
        }
    }

    fn value(&mut self, value: Value, expr: &'a Expr, accepts: Accepts) {
        match value {
            Value::Items(items) => items.into_iter().for_each(|it| self.value(it, expr, accepts)),
            Value::Text(_) if accepts == Accepts::ColumnOrName => self.name(&value, expr),
            Value::Text(_) | Value::Int(_) | Value::Plain(_) => {}
            _ if self.model.ty(expr) == Ty::Plain && accepts == Accepts::ColumnOrValue => {}
            _ => self.reads.opaque.push(expr),
        }
    }

    fn name(&mut self, value: &Value, expr: &'a Expr) {
        self.reads.columns.extend(value.text().map(|name| (name, expr)));
    }

    fn arguments(&mut self, signature: &Signature, arguments: &'a Arguments) {
        for (parameter, value) in signature.bind(arguments) {
            self.visit(value, parameter.map_or(Accepts::ColumnOrName, |it| it.accepts));
        }
    }

    fn function(
        &mut self,
        call: &'a Expr,
        function: &'static spark::Function,
        arguments: &'a Arguments,
    ) {
        let is_windowed = self.model.call_on(call).is_some_and(|next| next.name == "over");
        self.class(function, is_windowed);
        match (function.name, function.class) {
            ("expr", _) => self.sql(call, arguments),
            (_, Class::Opaque | Class::Other) => self.reads.opaque.push(call),
            // `count("*")` counts rows and reads no column.
            ("count", _) if arguments.args.first().and_then(crate::syntax::string) == Some("*") => {
            }
            _ => self.arguments(&function.signature, arguments),
        }
    }

    fn class(&mut self, function: &'static spark::Function, is_windowed: bool) {
        match function.class {
            Class::Generator | Class::Random => self.reads.barrier = Some(function.name),
            Class::Aggregate if !is_windowed => self.reads.barrier = Some(function.name),
            _ => {}
        }
    }

    fn window(&mut self, over: MethodCall<'a>) {
        let spec = over.arguments.args.first().unwrap_or(over.expr);
        let spec = self.model.value_of(spec).unwrap_or(spec);
        self.reads.windows.push(format!("{:?}", self.model.evaluate(spec, self.env)));
    }

    /// Every word of SQL text counts as a column, and every call as the function of that name.
    fn sql(&mut self, call: &'a Expr, arguments: &'a Arguments) {
        let value = arguments.args.first().map(|it| self.model.evaluate(it, self.env));
        let Some(Value::Text(text)) = value else { return self.reads.opaque.push(call) };
        let Some(sql) = text.literal().map(|sql| sql.to_lowercase()) else {
            return self.reads.opaque.push(call);
        };
        let squeezed: String = sql.split_whitespace().collect();
        let has_star =
            ["(*", ".*", ",*", "/*"].iter().any(|it| squeezed.contains(it)) || squeezed == "*";
        let quoted = sql.split('`').skip(1).step_by(2);
        for word in crate::source::words(&sql).chain(quoted).chain(has_star.then_some("*")) {
            self.reads.columns.push((word.into(), call));
            if word == "over" || word == "random" {
                self.reads.barrier = Some("expr");
            }
            if let Some(function) =
                spark::function(word).filter(|_| squeezed.contains(&format!("{word}(")))
            {
                self.class(function, false);
            }
        }
    }
}

impl<'a> Model<'a> {
    /// Whether the variables in `value`, an earlier assignment's, still hold the same at `later`.
    fn means_the_same_at(&self, value: &'a Expr, later: &Expr) -> bool {
        use ruff_text_size::Ranged;
        let mut symbols = self.exprs_in(value).filter(|it| self.ty(it) != Ty::DataFrame);
        symbols.all(|name| {
            let bindings =
                self.scopes.symbol(name).into_iter().flat_map(|it| self.scopes.bindings_of(it));
            bindings
                .into_iter()
                .all(|binding| binding.at <= value.end() || binding.at > later.start())
        })
    }
}
