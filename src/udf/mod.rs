//! Compiles the body of a Python UDF to a Column expression.
//!
//! The result is exact wherever the Python does not raise, and never raises itself: Spark may
//! evaluate it on rows that a filter kept from the UDF.

mod lower;
mod numbers;
mod print;
mod regex;
mod strings;
mod term;
mod truth;

use ruff_python_ast::{Expr, Parameters, Stmt};

pub use print::{Spelling, WHITESPACE};
pub use term::{Kind, Term};

use crate::edit::{Attempt, require};
use crate::python::Semantics;
use crate::spark::DataType;
use lower::{Input, Lowering};

#[derive(Clone, Copy)]
pub enum Body<'a> {
    Block(&'a [Stmt]),
    Value(&'a Expr),
}

pub struct Compiled {
    pub term: Term,
    pub parameters: Vec<String>,
    /// Each input type that nothing proved, as "`x` is a string".
    pub assumed: Vec<String>,
}

/// `known` has the Spark type of each argument where the callers show it.
pub fn compile<'a>(
    sema: &Semantics<'a>,
    parameters: &'a Parameters,
    body: Body<'a>,
    known: &[Option<DataType>],
    returns: &DataType,
) -> Attempt<Compiled> {
    require(
        parameters.len() == parameters.args.len()
            && parameters.args.iter().all(|it| it.default.is_none()),
        "it has defaults or variable arguments",
    )?;
    let inputs = parameters.args.iter().enumerate().map(|(at, it)| {
        let given = known
            .get(at)
            .and_then(Option::as_ref)
            .map(|it| Kind::of_column(it).ok_or(format!("it takes a column of type {it}")))
            .transpose()?;
        let hinted = it.annotation().and_then(Kind::of_hint);
        Ok(Input {
            name: it.name().as_str(),
            kind: given.or(hinted).unwrap_or(Kind::Unknown),
            is_proved: given.is_some(),
            is_given: given.is_some(),
        })
    });
    let mut lowering = Lowering::new(sema, inputs.collect::<Attempt<_>>()?, returns);
    // `if x:` means one thing for a string and another for a number, which only a later line may show.
    let _ = lowering.function(body);
    lowering.is_final = true;
    let term = lowering.function(body)?;
    let assumed = lowering.inputs.iter().filter(|it| !it.is_proved && it.kind != Kind::Unknown);
    Ok(Compiled {
        term,
        assumed: assumed.map(|it| format!("`{}` is {}", it.name, it.kind.described())).collect(),
        parameters: lowering.inputs.iter().map(|it| it.name.to_string()).collect(),
    })
}
