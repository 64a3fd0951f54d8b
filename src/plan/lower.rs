//! From a Python expression to a [`Column`].

use std::cell::Cell;

use itertools::Itertools;
use ruff_python_ast::helpers::map_callable;
use ruff_python_ast::{Arguments, CmpOp, Expr, ExprCall, Operator, UnaryOp};

use super::column::{Frame, Site};
use super::{Column, Op, Plan};
use crate::python::{Env, Origin, Text, Value};
use crate::spark::{self, Accepts, Class, DataType, Func, Kind, Signature, column, func};
use crate::syntax::{MethodCall, id};

/// A variable that holds a larger expression counts as unknown, since each use can double the size.
const MAX_SIZE: usize = 2000;
/// How many variables are followed for one question whose answer cannot be remembered.
const MAX_LOOKUPS: usize = 500;

impl<'a> Plan<'a> {
    /// An expression that stands where a Column or a literal can.
    pub fn column(&self, expr: &'a Expr) -> Column {
        self.column_in(expr, &Env::default())
    }

    /// The same on one turn of a loop.
    pub fn column_in(&self, expr: &'a Expr, env: &Env<'a>) -> Column {
        Lowering::new(self, env).lower(expr, Accepts::ColumnOrValue)
    }

    /// An expression that stands where a Column or the name of one can, as in `select`.
    pub fn item(&self, expr: &'a Expr) -> Column {
        Lowering::new(self, &Env::default()).lower(expr, Accepts::ColumnOrName)
    }

    /// A condition, which may be SQL text.
    pub fn predicate(&self, expr: &'a Expr) -> Column {
        Lowering::new(self, &Env::default()).predicate(expr)
    }

    /// The Python expression that a Column came from.
    pub fn origin(&self, column: &Column) -> &'a Expr {
        self.tree.node(column.site.node).expr().expect("a site is an expression")
    }

    /// The name of the column that an item of `select`, `groupBy` or `agg` gives.
    pub fn output_name(&self, item: &'a Expr) -> Option<spark::ColumnName> {
        self.item(item).name()?.column_name()
    }

    /// The type that the UDF which `maker` makes or decorates returns.
    pub fn declared_type(&self, maker: &'a Expr, is_decorator: bool) -> DataType {
        let arguments = maker.as_call_expr().map(|call| &call.arguments);
        let position = usize::from(!is_decorator);
        match arguments.and_then(|given| given.find_argument_value("returnType", position)) {
            Some(declared) => self.sema.value(declared).data_type(),
            None if arguments.is_some_and(crate::syntax::has_unpacking) => DataType::Unknown,
            // `udf("int")(f)` gives the type first.
            None if !is_decorator && self.tree.call_of(maker).is_some() => DataType::Unknown,
            None => DataType::String,
        }
    }

    fn udf_type(&self, callee: &'a Expr) -> DataType {
        let decorator =
            self.sema.settled_function(callee).and_then(|own| self.sema.udf_decorator(own));
        match decorator.or_else(|| self.sema.constant(callee)) {
            Some(maker) if self.sema.function_named(map_callable(maker)).is_some() => {
                self.declared_type(maker, decorator.is_some())
            }
            _ => DataType::Unknown,
        }
    }
}

pub(super) struct Lowering<'l, 'a> {
    pub plan: &'l Plan<'a>,
    pub env: &'l Env<'a>,
    lookups: Cell<usize>,
}

pub(super) fn node(op: Op, args: Vec<Column>, expr: &Expr) -> Column {
    Column::new(op, args, Site { node: id(expr), is_whole: true })
}

impl<'l, 'a> Lowering<'l, 'a> {
    pub fn new(plan: &'l Plan<'a>, env: &'l Env<'a>) -> Self {
        Self { plan, env, lookups: Cell::new(0) }
    }

    pub fn value(&self, expr: &'a Expr) -> Value {
        self.plan.sema.evaluate(expr, self.env)
    }

    pub fn predicate(&self, expr: &'a Expr) -> Column {
        let lowered = self.condition(expr);
        match lowered.literal() {
            Some(sql @ (Value::Text(_) | Value::Unknown(_))) => super::sql::expression(sql, expr),
            _ => lowered,
        }
    }

    /// Where a condition is wanted, `&` and `|` join Columns even if nothing else shows that.
    fn condition(&self, expr: &'a Expr) -> Column {
        match expr {
            Expr::BinOp(it) if matches!(it.op, Operator::BitAnd | Operator::BitOr) => {
                let operands = vec![self.condition(&it.left), self.condition(&it.right)];
                node(Op::Binary(it.op), operands, expr)
            }
            _ => self.lower(expr, Accepts::ColumnOrValue),
        }
    }

    pub fn lower(&self, expr: &'a Expr, accepts: Accepts) -> Column {
        let sema = self.plan.sema;
        if accepts == Accepts::Plain {
            return node(Op::Literal(self.value(expr)), Vec::new(), expr);
        }
        let is_fixed = sema.kind(expr) == Kind::Column && !self.env.affects(expr);
        if let Some(known) = self.plan.memo.columns.borrow().get(&id(expr)).filter(|_| is_fixed) {
            return known.clone();
        }
        let lowered = self.built(expr, accepts).unwrap_or_else(|| match self.value(expr) {
            value if sema.kind(expr).is_data() && accepts == Accepts::ColumnOrValue => {
                node(Op::Literal(value), Vec::new(), expr)
            }
            value => self.of_value(value, Site { node: id(expr), is_whole: true }, accepts),
        });
        if is_fixed {
            self.plan.memo.columns.borrow_mut().insert(id(expr), lowered.clone());
        }
        lowered
    }

    /// What Spark makes of a Python value.
    pub fn of_value(&self, value: Value, site: Site, accepts: Accepts) -> Column {
        let part = |item| self.of_value(item, Site { is_whole: false, ..site }, accepts);
        let op = match value {
            _ if accepts == Accepts::Plain => Op::Literal(value),
            Value::List(items) | Value::Tuple(items) => {
                return Column::new(Op::List, items.into_iter().map(part).collect(), site);
            }
            Value::Column(source) if source != site.node && self.may_look_up() => {
                let source = self.plan.tree.node(source).expr().expect("a Column is an expression");
                return self.lower(source, accepts);
            }
            Value::Unknown(_) | Value::Column(_) => Op::Unknown(value, accepts),
            Value::Mapping(_) if !value.is_known() => Op::Unknown(value, accepts),
            _ => match value.text().filter(|_| accepts == Accepts::ColumnOrName) {
                Some(name) => Op::Name(name),
                None => Op::Literal(value),
            },
        };
        Column::new(op, Vec::new(), site)
    }

    fn may_look_up(&self) -> bool {
        self.lookups.update(|count| count + 1);
        self.lookups.get() < MAX_LOOKUPS
    }

    /// The expression by its form. `None` leaves it to its value.
    fn built(&self, expr: &'a Expr, accepts: Accepts) -> Option<Column> {
        let (plan, sema) = (self.plan, self.plan.sema);
        let all = |items: &'a [Expr]| items.iter().map(|item| self.lower(item, accepts)).collect();
        let (op, args) = match expr {
            Expr::Name(name) => return self.variable(expr, &name.id, accepts),
            Expr::Call(call) => return self.call(expr, call),
            Expr::Starred(list) => (Op::List, vec![self.lower(&list.value, accepts)]),
            Expr::List(list) => (Op::List, all(&list.elts)),
            Expr::Tuple(tuple) => (Op::List, all(&tuple.elts)),
            Expr::Set(set) if accepts == Accepts::ColumnOrValue => (Op::List, all(&set.elts)),
            Expr::ListComp(list) => {
                let turns = sema.turns(expr, self.env)?;
                (
                    Op::List,
                    turns
                        .iter()
                        .map(|env| Lowering::new(plan, env).lower(&list.elt, accepts))
                        .collect(),
                )
            }
            Expr::If(choice) => (
                Op::Either,
                vec![self.lower(&choice.body, accepts), self.lower(&choice.orelse, accepts)],
            ),
            Expr::Lambda(lambda) if self.is_higher_order(expr) => {
                return Some(self.lower(&lambda.body, Accepts::ColumnOrValue));
            }
            _ if sema.kind(expr).is_data() => return None,
            Expr::Attribute(part) if sema.kind(&part.value) == Kind::DataFrame => (
                Op::Bound(Text::from(&plan.column_name(expr)?), self.frame(&part.value)),
                Vec::new(),
            ),
            Expr::Subscript(item) if sema.kind(&item.value) == Kind::DataFrame => {
                (Op::Bound(self.value(&item.slice).text()?, self.frame(&item.value)), Vec::new())
            }
            Expr::Attribute(_) if plan.is_window_class(expr) => (Op::Window, Vec::new()),
            Expr::Attribute(part) => {
                let whole = self.lower(&part.value, Accepts::ColumnOrValue);
                if !whole.is_column() && sema.kind(&part.value) != Kind::Column {
                    return self.imported(expr);
                }
                let field = Op::Literal(part.attr.as_str().into());
                (Op::Method(column::GET_FIELD), vec![whole, node(field, Vec::new(), expr)])
            }
            _ => self.operation(expr)?,
        };
        Some(node(op, args, expr))
    }

    fn frame(&self, frame: &'a Expr) -> Frame {
        Frame { value: self.value(frame), node: Some(id(frame)) }
    }

    fn operation(&self, expr: &'a Expr) -> Option<(Op, Vec<Column>)> {
        let op = match expr {
            Expr::BinOp(binary) => Op::Binary(binary.op),
            Expr::UnaryOp(unary) if unary.op != UnaryOp::Not => Op::Unary(unary.op),
            Expr::Compare(test) => match *test.ops {
                [CmpOp::Is | CmpOp::IsNot | CmpOp::In | CmpOp::NotIn] => return None,
                [op] => Op::Compare(op),
                _ => return None,
            },
            Expr::Subscript(_) => Op::Method(column::GET_ITEM),
            _ => return None,
        };
        let operands = self.plan.tree.children(id(expr)).filter_map(|child| child.expr());
        let operands =
            operands.map(|operand| self.lower(operand, Accepts::ColumnOrValue)).collect_vec();
        let deciding = if expr.is_subscript_expr() { &operands[..1] } else { &operands };
        let is_column =
            self.plan.sema.kind(expr) == Kind::Column || deciding.iter().any(Column::is_column);
        is_column.then_some((op, operands))
    }

    fn is_higher_order(&self, lambda: &Expr) -> bool {
        let outer = self.plan.tree.parent_expr(lambda).and_then(|call| self.plan.sema.func(call));
        outer.is_some_and(|called| called.class() == Class::Scalar)
    }

    fn variable(&self, expr: &'a Expr, name: &str, accepts: Accepts) -> Option<Column> {
        let (plan, sema) = (self.plan, self.plan.sema);
        if plan.is_window_class(expr) {
            return Some(node(Op::Window, Vec::new(), expr));
        }
        if sema.kind(expr).is_data() {
            return None;
        }
        if let [binding] = sema.reaching(expr)[..]
            && let Origin::Parameter(_) = binding.origin
        {
            let lambda =
                plan.tree.node(binding.node).expr().filter(|owner| self.is_higher_order(owner));
            return lambda.map(|_| node(Op::Local(name.into()), Vec::new(), expr));
        }
        let Some(source) = sema.constant(expr) else { return self.imported(expr) };
        if self.env.affects(source) && !self.may_look_up() {
            return None;
        }
        // A value is left to `of_value`, which puts its site where it is used.
        let lowered = match sema.kind(source) {
            Kind::Column => self.lower(source, accepts),
            _ => self
                .built(source, accepts)
                .filter(|built| built.op != Op::List || !self.value(expr).is_known())?,
        };
        let is_small = lowered.size <= MAX_SIZE;
        Some(if is_small {
            lowered
        } else {
            node(Op::Unknown(Value::Column(id(source)), accepts), Vec::new(), expr)
        })
    }

    fn call(&self, expr: &'a Expr, call: &'a ExprCall) -> Option<Column> {
        let (plan, sema) = (self.plan, self.plan.sema);
        if let Some(called) = sema.func(expr) {
            return self.function(expr, called, &call.arguments);
        }
        match sema.kind(&call.func) {
            Kind::Udf => return Some(self.udf(expr, call, plan.udf_type(&call.func))),
            Kind::Window if call.arguments.is_empty() && plan.is_window_class(&call.func) => {
                return Some(node(Op::Window, Vec::new(), expr));
            }
            _ if sema.kind(expr).is_data() => return None,
            _ => {}
        }
        MethodCall::of(expr)
            .and_then(|method| self.method(method))
            .or_else(|| self.helper(expr, call))
    }

    /// Spark runs a Python UDF in a step of its own, whatever projection it is written in.
    pub fn udf(&self, expr: &'a Expr, call: &'a ExprCall, returns: DataType) -> Column {
        node(
            Op::Udf(self.value(&call.func), returns),
            self.arguments(&Signature(&[]), &call.arguments),
            expr,
        )
    }

    fn method(&self, call: MethodCall<'a>) -> Option<Column> {
        let member = match self.plan.sema.kind(call.receiver) {
            on @ (Kind::Column | Kind::Window) => spark::member(on, call.name)?,
            // A string has these two as well.
            Kind::Unknown | Kind::Mixed => spark::member(Kind::Column, call.name)
                .filter(|member| !matches!(member.id, column::STARTSWITH | column::ENDSWITH))?,
            _ => return None,
        };
        let mut args = vec![self.lower(call.receiver, Accepts::ColumnOrValue)];
        args.extend(self.arguments(&member.signature, call.arguments));
        if let (column::CAST | column::TRY_CAST, [_, target]) = (member.id, &mut args[..])
            && let Some(data_type) = target.literal().and_then(|given| given.data_type().known())
        {
            *target = Column::new(Op::Literal(Value::Type(data_type)), Vec::new(), target.site);
        }
        Some(node(Op::Method(member.id), args, call.expr))
    }

    fn function(&self, expr: &'a Expr, called: Func, arguments: &'a Arguments) -> Option<Column> {
        let only =
            arguments.iter_source_order().exactly_one().ok().map(|argument| argument.value());
        let only = only.filter(|argument| !argument.is_starred_expr());
        let (op, args) = match (called, only) {
            _ if matches!(called.class(), Class::Opaque | Class::Other) => return None,
            (func::EXPR, sql) => return Some(super::sql::expression(&self.value(sql?), expr)),
            (func::COL, name) => (Op::Name(self.value(name?).text()?), Vec::new()),
            (func::LIT, Some(value)) => match self.lower(value, Accepts::ColumnOrValue) {
                inner if inner.literal().is_some() => (inner.op.clone(), Vec::new()),
                inner => (Op::Func(called), vec![inner]),
            },
            // It counts rows, and reads no column.
            (func::COUNT, Some(star)) if crate::syntax::string(star) == Some("*") => {
                (Op::Func(called), vec![node(Op::Literal(Value::Int(1)), Vec::new(), star)])
            }
            _ => (
                Op::Func(called),
                self.arguments(
                    &self.plan.sema.function_named(map_callable(expr))?.signature,
                    arguments,
                ),
            ),
        };
        Some(node(op, args, expr))
    }

    /// In the order of the parameters, whether they were passed by position or by keyword.
    fn arguments(&self, signature: &Signature, arguments: &'a Arguments) -> Vec<Column> {
        let bound = signature.bind(arguments).map(|(parameter, value)| {
            self.lower(value, parameter.map_or(Accepts::ColumnOrName, |known| known.accepts))
        });
        let mut lowered = bound.collect_vec();
        let named = lowered.split_off(arguments.args.len()).into_iter().zip(&arguments.keywords);
        let named = named.map(|(value, keyword)| {
            let name = keyword.arg.as_deref().unwrap_or_default();
            let position =
                signature.0.iter().take_while(|it| !it.repeats).position(|it| it.name == name);
            (position, name, value)
        });
        for (position, name, value) in
            named.sorted_by_key(|(position, name, _)| (position.is_none(), *position, *name))
        {
            let (is_in_place, site) = (position == Some(lowered.len()), value.site);
            lowered.push(if is_in_place {
                value
            } else {
                Column::new(Op::Keyword(name.into()), vec![value], site)
            });
        }
        lowered
    }
}
