//! What the proof says of each fix of a pass.

use std::cell::RefCell;

use itertools::Itertools;
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;

use super::pass::{Found, Pass};
use super::proving;
use crate::edit::{Attempt, Batch, Edit, Fix};
use crate::proof::Goal;
use crate::rules::CUSTOM;
use crate::syntax::{NodeId, id};

/// What a proof took for granted, or why there is none.
type Assumptions = Attempt<Vec<String>>;

#[derive(Default)]
pub struct Verdicts {
    /// The findings of one statement often share a fix.
    by_edits: RefCell<FxHashMap<(Vec<Edit>, Goal), Assumptions>>,
    /// Whether all of a rule's fixes in a statement were proved at once.
    by_statement: RefCell<FxHashMap<(String, NodeId), bool>>,
}

impl<'a> Pass<'a> {
    /// What the proof of a fix lacks. One that states its own risk may change results, and a team
    /// vouches for those of its own codemods, so of these only the names are checked.
    pub fn assumptions(&self, found: &Found<'a>, fix: &Fix) -> Assumptions {
        let card = &found.rule.rule.card;
        if !fix.risks.is_empty() || fix.is_translation || card.category == CUSTOM {
            return self.prove(&fix.edits, Goal::Names);
        }
        if fix.claims.is_empty() && self.is_proved_with_its_statement(found) {
            return Ok(Vec::new());
        }
        match (self.prove(&fix.edits, Goal::Results), &card.risk) {
            (Err(_), Some(risk)) => {
                Ok([vec![risk.clone()], self.prove(&fix.edits, Goal::Names)?].concat())
            }
            (verdict, _) => verdict,
        }
    }

    pub fn is_proved(&self, edits: &[Edit]) -> bool {
        self.prove(edits, Goal::Results).is_ok_and(|assumptions| assumptions.is_empty())
    }

    fn prove(&self, edits: &[Edit], goal: Goal) -> Assumptions {
        let mut known = self.verdicts.by_edits.borrow_mut();
        let verdict = known.entry((edits.to_vec(), goal));
        verdict.or_insert_with(|| proving::prove(self.editor, edits, goal)).clone()
    }

    /// A proof reads a whole statement, so one for each of its findings would take quadratic time.
    /// Edits that do not touch are each justified where they stand, whether or not the others are made.
    fn is_proved_with_its_statement(&self, found: &Found<'a>) -> bool {
        let tree = self.editor.tree;
        let Some(first) = tree.nodes_in(found.finding.range).next() else { return false };
        let stmt = tree.statement(first.id());
        if !stmt.range().contains(found.finding.range.start()) {
            return false;
        }
        let mut known = self.verdicts.by_statement.borrow_mut();
        *known.entry((found.rule.rule.card.name.clone(), id(stmt))).or_insert_with(|| {
            let siblings = self.findings_in(found.rule, stmt).collect_vec();
            if siblings.len() < 2 {
                return false;
            }
            let (mut batch, mut edits) = (Batch::default(), Vec::new());
            for sibling in siblings {
                let fix = sibling
                    .finding
                    .writers
                    .first()
                    .and_then(|writer| self.editor.write(writer).ok());
                let Some(fix) = fix.filter(|it| it.risks.is_empty() && it.claims.is_empty()) else {
                    continue;
                };
                if !batch.has_room_for(&fix.edits) {
                    return false;
                }
                fix.edits.iter().for_each(|edit| batch.add(edit, String::new));
                edits.extend(fix.edits);
            }
            self.is_proved(&edits.into_iter().unique().collect_vec())
        })
    }
}
