//! The program's own functions, and what other modules export, as templates that a use fills in.

use std::cell::RefCell;
use std::sync::Arc;

use ruff_python_ast::{Expr, ExprCall, StmtFunctionDef};
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;

use super::column::{Frame, Site};
use super::lower::Lowering;
use super::step::Side;
use super::{Column, Op, Plan, Step};
use crate::python::{Binding, Env, Mutability, Origin, Text, Unknown, Value};
use crate::spark::{Accepts, DataType, Kind, frame};
use crate::syntax::{has_unpacking, id};

/// A larger body is not followed.
const MAX_SIZE: usize = 500;

/// It refers to no syntax tree, so one module's can serve every other.
pub struct Template {
    /// As [`Unknown::Parameter`] counts them. `None` for a value.
    parameters: Option<Vec<Parameter>>,
    body: Body,
}

struct Parameter {
    name: String,
    default: Option<Value>,
    /// The body may change a list that it is given.
    may_change: bool,
}

enum Body {
    Column(Column),
    Udf(DataType),
    /// The steps, and the parameter that they start from.
    Frame(Vec<Step>, Option<usize>),
}

impl<'a> Plan<'a> {
    /// What a module-level name is to the files that import it.
    pub fn exported(&self, binding: &Binding<'a>) -> Option<Arc<Template>> {
        let value = |body| Some(Arc::new(Template { parameters: None, body }));
        match binding.origin {
            Origin::Function(function) => match self.sema.udf_decorator(function) {
                Some(decorator) => value(Body::Udf(self.declared_type(decorator, true))),
                None => self.template_of(function),
            },
            Origin::Value(source) => match self.sema.kind(source) {
                Kind::Udf => value(Body::Udf(self.declared_type(source, false))),
                Kind::Column | Kind::Window => value(Body::Column(self.column(source))),
                Kind::DataFrame => value(Body::Frame(
                    vec![Step::Source(self.schema(source).detached().into())],
                    None,
                )),
                _ => None,
            },
            _ => None,
        }
    }

    fn template_of(&self, function: &'a StmtFunctionDef) -> Option<Arc<Template>> {
        if let Some(known) = self.memo.templates.borrow().get(&id(function)) {
            return known.clone();
        }
        // A function that calls itself finds nothing.
        self.memo.templates.borrow_mut().insert(id(function), None);
        let template = self.summarise(function).map(Arc::new);
        self.memo.templates.borrow_mut().insert(id(function), template.clone());
        template
    }

    fn summarise(&self, function: &'a StmtFunctionDef) -> Option<Template> {
        let result = self.sema.sole_result(function)?;
        if function.parameters.vararg.is_some() || function.parameters.kwarg.is_some() {
            return None;
        }
        let (mut env, mut parameters) = (Env::within(function.range(), 0), Vec::new());
        for (index, parameter) in function.parameters.iter_non_variadic_params().enumerate() {
            env.pass(id(function), parameter.name(), Unknown::Parameter(index).into());
            let default = parameter.default().map(|given| self.sema.value(given));
            let symbol = self
                .sema
                .scopes
                .resolve(parameter.name(), self.sema.scopes.scope_of(id(result)))?;
            parameters.push(Parameter {
                name: parameter.name().to_string(),
                default: default.filter(|it| it.is_known() && !it.is_mutable()),
                may_change: self
                    .sema
                    .may_change(&symbol.reads, Mutability { outer: true, inner: true }),
            });
        }
        let lowering = Lowering::new(self, &env);
        let body = match self.sema.kind(result) {
            Kind::DataFrame => lowering.recipe(result),
            _ => {
                let column = lowering.lower(result, Accepts::ColumnOrValue);
                Body::Column(
                    Some(column).filter(|column| column.is_column() && column.size <= MAX_SIZE)?,
                )
            }
        };
        Some(Template { parameters: Some(parameters), body })
    }

    fn template_named(&self, name: &Expr) -> Option<Arc<Template>> {
        match self.sema.settled_function(name) {
            Some(function) => self.template_of(function),
            None => self.neighbours.template(&self.sema.project_path(name)?),
        }
    }
}

impl<'l, 'a> Lowering<'l, 'a> {
    fn recipe(&self, result: &'a Expr) -> Body {
        let (mut steps, mut frame) = (Vec::new(), result);
        let input = loop {
            if let (Expr::Name(_), Value::Unknown(given)) =
                (frame, self.plan.sema.given_value(frame, self.env))
                && let Unknown::Parameter(index) = *given
            {
                break Some(index);
            }
            let (own, earlier) = self.link(frame);
            steps.extend(own.into_iter().rev());
            match earlier.filter(|_| steps.len() < MAX_SIZE) {
                Some(earlier) => frame = earlier,
                None => break None,
            }
        };
        steps.reverse();
        for step in &mut steps {
            match step {
                Step::Join { other, .. } | Step::Union { other, .. } => {
                    *other = Side::Known(self.plan.side(other).detached().into());
                }
                Step::Source(schema) => *schema = schema.detached().into(),
                _ => {}
            }
        }
        Body::Frame(steps, input)
    }

    /// A Column that another module defines.
    pub(super) fn imported(&self, expr: &'a Expr) -> Option<Column> {
        if self.value(expr).is_known() {
            return None;
        }
        let template = self.plan.neighbours.template(&self.plan.sema.project_path(expr)?)?;
        let (None, Body::Column(body)) = (&template.parameters, &template.body) else {
            return None;
        };
        Some(self.filling(expr, Vec::new()).column(body))
    }

    /// The Column that a call of one of the project's functions builds.
    pub(super) fn helper(&self, expr: &'a Expr, call: &'a ExprCall) -> Option<Column> {
        let template = self.plan.template_named(&call.func)?;
        match &template.body {
            Body::Udf(declared) => Some(self.udf(expr, call, declared.clone())),
            Body::Column(body) => {
                let arguments = self.bind(&template, call.arguments.args.iter().collect(), call)?;
                Some(self.filling(expr, arguments).column(body))
            }
            Body::Frame(..) => None,
        }
    }

    /// The steps behind a frame that is imported, or that one of the project's functions returns.
    pub(super) fn through_helper(&self, expr: &'a Expr) -> Option<(Vec<Step>, Option<&'a Expr>)> {
        let (template, arguments) = match (expr, self.plan.spark_call(expr)) {
            (Expr::Call(call), Some(step)) if step.method == frame::TRANSFORM => {
                let (function, rest) = call.arguments.args.split_first()?;
                let template = self.plan.template_named(function)?;
                let arguments = self.bind(
                    &template,
                    std::iter::once(step.receiver).chain(rest).collect(),
                    call,
                )?;
                (template, arguments)
            }
            (_, Some(_)) => return None,
            (Expr::Call(call), _) => {
                let template = self.plan.template_named(&call.func)?;
                let arguments = self.bind(&template, call.arguments.args.iter().collect(), call)?;
                (template, arguments)
            }
            _ => {
                let template = self.plan.neighbours.template(&self.plan.sema.project_path(expr)?);
                (template.filter(|value| value.parameters.is_none())?, Vec::new())
            }
        };
        let Body::Frame(steps, input) = &template.body else { return None };
        let input = input.and_then(|index| arguments[index].as_ref().ok().copied());
        let filling = self.filling(expr, arguments);
        Some((steps.iter().map(|step| filling.step(step)).collect(), input))
    }

    fn bind(
        &self,
        template: &Template,
        positional: Vec<&'a Expr>,
        call: &'a ExprCall,
    ) -> Option<Vec<Argument<'a>>> {
        let parameters =
            template.parameters.as_ref().filter(|_| !has_unpacking(&call.arguments))?;
        let arguments = parameters.iter().enumerate().map(|(index, parameter)| {
            let by_name = || Some(&call.arguments.find_keyword(&parameter.name)?.value);
            match positional.get(index).copied().or_else(by_name) {
                Some(given) if parameter.may_change && self.value(given).is_mutable() => None,
                Some(given) => Some(Ok(given)),
                None => parameter.default.clone().map(Err),
            }
        });
        arguments.collect()
    }

    fn filling(&self, expr: &'a Expr, arguments: Vec<Argument<'a>>) -> Filling<'_, 'l, 'a> {
        Filling {
            lowering: self,
            site: Site { node: id(expr), is_whole: false },
            call: self.value(expr),
            arguments,
            lowered: RefCell::default(),
        }
    }
}

/// What a call passes for one parameter, or else the parameter's default.
type Argument<'a> = Result<&'a Expr, Value>;

/// One use of a template.
struct Filling<'f, 'l, 'a> {
    lowering: &'f Lowering<'l, 'a>,
    site: Site,
    /// Tells what is unknown in this call from what is unknown in another.
    call: Value,
    arguments: Vec<Argument<'a>>,
    /// Lowering an argument at each use would take exponential time where helpers nest.
    lowered: RefCell<FxHashMap<(usize, Accepts), Column>>,
}

impl Filling<'_, '_, '_> {
    fn value(&self, value: &Value) -> Value {
        match value {
            Value::Unknown(unknown) if let Unknown::Parameter(index) = **unknown => self.arguments
                [index]
                .clone()
                .map_or_else(|default| default, |given| self.lowering.value(given)),
            Value::Text(text) => Value::Text(self.text(text)),
            known if known.is_known() => known.clone(),
            other => Unknown::Computed(0, vec![self.call.clone(), other.clone()]).into(),
        }
    }

    fn text(&self, text: &Text) -> Text {
        text.filled(|hole| self.value(&Value::Unknown(Arc::clone(hole))).formatted())
    }

    fn column(&self, column: &Column) -> Column {
        let op = match &column.op {
            Op::Unknown(Value::Unknown(unknown), accepts)
                if let Unknown::Parameter(index) = **unknown =>
            {
                return match &self.arguments[index] {
                    Ok(given) => {
                        let lower = || inside(&self.lowering.lower(given, *accepts));
                        self.lowered
                            .borrow_mut()
                            .entry((index, *accepts))
                            .or_insert_with(lower)
                            .clone()
                    }
                    Err(default) => self.lowering.of_value(default.clone(), self.site, *accepts),
                };
            }
            Op::Name(name) => Op::Name(self.text(name)),
            Op::Bound(name, frame) => {
                Op::Bound(self.text(name), Frame { value: self.value(&frame.value), node: None })
            }
            Op::Literal(value) => Op::Literal(self.value(value)),
            Op::Udf(udf, declared) => Op::Udf(self.value(udf), declared.clone()),
            Op::Unknown(value, accepts) => Op::Unknown(
                Unknown::Computed(0, vec![self.call.clone(), value.clone()]).into(),
                *accepts,
            ),
            other => other.clone(),
        };
        Column::new(op, column.args.iter().map(|arg| self.column(arg)).collect(), self.site)
    }

    fn step(&self, step: &Step) -> Step {
        let all = |items: &[Column]| {
            items.iter().flat_map(|item| self.column(item).flattened()).collect()
        };
        match step {
            Step::Select(items) => Step::Select(all(items)),
            Step::Drop(items) => Step::Drop(all(items)),
            Step::Keep(items) => Step::Keep(all(items)),
            Step::Filter(condition) => Step::Filter(self.column(condition)),
            Step::Derive(writes) => Step::Derive(
                writes.iter().map(|(name, value)| (self.text(name), self.column(value))).collect(),
            ),
            Step::Rename(pairs) => Step::Rename(
                pairs.iter().map(|(old, new)| (self.text(old), self.text(new))).collect(),
            ),
            Step::RenameAll(names) => {
                Step::RenameAll(names.iter().map(|name| self.text(name)).collect())
            }
            Step::Aggregate { keys, values } => {
                Step::Aggregate { keys: all(keys), values: all(values) }
            }
            Step::Join { other, on, how } => {
                Step::Join { other: other.clone(), on: all(on), how: *how }
            }
            Step::Alias(name) => Step::Alias(self.text(name)),
            Step::Watermark(name) => Step::Watermark(self.text(name)),
            Step::Source(_) | Step::Union { .. } | Step::Fill | Step::Unknown => step.clone(),
        }
    }
}

/// An argument as the helper uses it, where no fix can put another expression in its place.
fn inside(argument: &Column) -> Column {
    let site = Site { is_whole: false, ..argument.site };
    match argument.size <= MAX_SIZE {
        true => Column::new(argument.op.clone(), argument.args.iter().map(inside).collect(), site),
        false => Column::new(
            Op::Unknown(Value::Column(site.node), Accepts::ColumnOrValue),
            Vec::new(),
            site,
        ),
    }
}
