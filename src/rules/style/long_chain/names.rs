//! What each stage is called: what the code states, or else the author's own name, or else a suggestion.

use std::ops::Range;

use itertools::Itertools;
use ruff_python_ast::Stmt;
use ruff_python_ast::comparable::ComparableArguments;
use ruff_text_size::Ranged;

use crate::edit::{Attempt, Draft, Sharing};
use crate::naming::stages::keeps_rows;
use crate::naming::wording::words;
use crate::plan::{Chain, SparkCall};
use crate::python::MODULE;
use crate::rules::Context;
use crate::spark::{Work, column};
use crate::syntax::{id, last_word, own_terms, shape};

/// Words that a name earns only through a kind of step.
const CLAIMS: &[(&str, &[Work])] = &[
    (
        "agg aggregated aggregate aggregates grouped summary summarised summarized count counts total totals sum avg stats by per pivot pivoted wide",
        &[Work::Aggregate],
    ),
    ("joined join merged enriched matched with", &[Work::Join]),
    ("filtered valid invalid", &[Work::Filter]),
    ("ranked top latest first last best", &[Work::Limit, Work::Sort]),
    ("sorted ordered", &[Work::Sort]),
    ("unique distinct dedup deduped deduplicated", &[Work::Dedup, Work::Filter, Work::Aggregate]),
    ("union unioned combined", &[Work::Union, Work::Join]),
];

/// The stated name of a stage, as the file would spell it.
pub fn stated<'a>(cx: Context<'a>, chain: &Chain<'a>, stage: Range<usize>) -> Option<String> {
    let words = cx.naming.stated(chain.root, &chain.steps[..stage.start], &chain.steps[stage])?;
    Some(cx.naming.frame(&words, chain.root.start()))
}

/// One for each stage but the last. Without `may_rebind`, the author's names are not used.
pub fn of<'a>(
    cx: Context<'a>,
    fix: &mut Draft<'a>,
    chain: &Chain<'a>,
    stages: &[Range<usize>],
    may_rebind: bool,
) -> Attempt<Vec<String>> {
    let stmt = cx.tree.statement(id(chain.root));
    let (scope, (block, _)) = (cx.sema.scopes.scope_of(id(stmt)), cx.tree.block(stmt));
    // A stage is dead after its statement, so a twin or a parallel branch can use its name again.
    let mut meaning = Sharing::meaning(shape(chain.root));
    let mut names = Vec::<String>::new();
    for stage in &stages[..stages.len() - 1] {
        for step in &chain.steps[stage.clone()] {
            meaning = meaning.and((step.method, ComparableArguments::from(step.arguments)));
        }
        let sharing = meaning.or_outside(block);
        let mut name = fix.fresh(stated(cx, chain, stage.clone()), scope, sharing);
        if name.is_none() && may_rebind {
            name = rebound(cx, chain, stage.end).map(String::from).or_else(|| {
                let is_local = stmt.is_return_stmt() || scope != MODULE && !is_assigned(cx, chain);
                is_local.then(|| fix.fresh(["df".into()], scope, Sharing::meaning("df")))?
            });
        }
        names.push(match name {
            Some(name) => name,
            None => {
                let words = cx.naming.suggested(chain.root, &chain.steps[stage.clone()]);
                fix.suggest(cx.naming.frame(&words, stmt.start()), scope, sharing)?
            }
        });
    }
    Ok(names)
}

/// Whether a variable gets the frame that the chain ends in.
fn is_assigned(cx: Context, chain: &Chain) -> bool {
    let last = chain.steps[chain.steps.len() - 1];
    cx.tree.parent_expr(last.expr).is_none()
        && last.member.work != Work::Action
        && cx
            .tree
            .statement(id(last.expr))
            .as_assign_stmt()
            .is_some_and(|it| it.targets[0].is_name_expr())
}

/// The author's variable that can hold the frame before the step `at`.
fn rebound<'a>(cx: Context<'a>, chain: &Chain<'a>, at: usize) -> Option<&'a str> {
    let (done, rest) = chain.steps.split_at(at);
    let stmt = cx.tree.statement(id(chain.root));
    let symbol = match stmt {
        Stmt::Assign(assign) if is_assigned(cx, chain) => {
            cx.sema.scopes.symbol(&assign.targets[0])?
        }
        Stmt::Return(_) if done.iter().all(keeps_rows) => cx.sema.scopes.symbol(chain.root)?,
        Stmt::Return(_) => cx.sema.scopes.symbol_in(cx.sema.scopes.scope_of(id(stmt)), "df")?,
        _ => return None,
    };
    let is_read_later = symbol
        .reads
        .iter()
        .any(|read| done[at - 1].expr.end() <= read.start() && read.end() <= stmt.end());
    let is_own = symbol.scope == cx.sema.scopes.scope_of(id(stmt));
    let was_true = last_word(chain.root) == symbol.name;
    (is_own && !is_read_later && (was_true || !is_premature(cx, symbol.name, done, rest)))
        .then_some(symbol.name)
}

/// Whether a name claims work that is still to come, as `ranked` does before the ranking.
fn is_premature<'a>(
    cx: Context<'a>,
    name: &str,
    done: &[SparkCall<'a>],
    rest: &[SparkCall<'a>],
) -> bool {
    let claimed = words(name);
    // A window ranks rows as a sort does.
    let work = |step: &SparkCall<'a>| {
        let mut parts = step.arguments.args.iter().flat_map(|it| cx.tree.exprs_in(it));
        if parts.any(|it| cx.plan.method(it) == Some(column::OVER)) {
            Work::Sort
        } else {
            step.member.work
        }
    };
    let has =
        |steps: &[SparkCall<'a>], kinds: &[Work]| steps.iter().any(|it| kinds.contains(&work(it)));
    // `covid_deaths` is false of the rows before the filter that mentions `covid`.
    let mentions = |steps: &[SparkCall<'a>], word: &String| {
        let mut terms = steps
            .iter()
            .flat_map(|it| cx.tree.nodes_in(it.arguments.range).filter_map(|it| it.expr()))
            .flat_map(own_terms);
        terms.any(|term| words(term).contains(word))
    };
    let is_filtered_later = |word: &String| {
        let filters =
            rest.iter().filter(|it| it.member.work == Work::Filter).copied().collect_vec();
        let is_inherited = words(last_word(done[0].receiver)).contains(word);
        word.len() > 2 && !is_inherited && mentions(&filters, word) && !mentions(done, word)
    };
    claimed.iter().any(is_filtered_later)
        || CLAIMS.iter().any(|(claims, kinds)| {
            claims.split(' ').any(|claim| claimed.iter().contains(&claim.to_string()))
                && has(rest, kinds)
                && !has(done, kinds)
        })
}
