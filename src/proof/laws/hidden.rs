//! What later steps can reach behind a frame's visible columns.

use crate::edit::Attempt;
use crate::plan::Column;
use crate::proof::compare::Comparison;
use crate::proof::term::Term;
use crate::python::Text;

impl<'t> Comparison<'_, 't, '_> {
    /// What the filters and sorts after `frame` look for, if they are all in view.
    pub fn sought_after(&self, frame: Term<'t>) -> Option<Vec<Column>> {
        let sought = self.plan.sought_after(self.terms.origin(frame)?)?;
        sought.iter().all(|column| self.plan.reads_of(column).opaque.is_empty()).then_some(sought)
    }

    /// After the fix, a filter or a sort on `frame` would no longer reach the same column as `name`.
    pub fn lose_name(&self, frame: Term<'t>, name: &Text) -> Attempt {
        let (shown, sought) = (name.known_parts("{}"), self.sought_after(frame));
        let reads = sought.iter().flatten().flat_map(|column| self.plan.reads_of(column).columns);
        let reads: Vec<_> = reads.filter(|read| read.name.may_read(name)).collect();
        if reads.iter().any(|read| read.name.is_same_column(name)) {
            return Err(format!("a later filter or sort uses the old name `{shown}`").into());
        }
        if sought.is_none() || !reads.is_empty() {
            self.terms.assume(format!(
                "assumes that no later filter or sort uses the old name `{shown}`"
            ));
        }
        Ok(())
    }
}
