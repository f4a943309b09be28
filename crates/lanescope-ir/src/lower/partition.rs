//! Operations among the lanes of a subgroup that have equal values, as a loop that takes one such set in each round.

use lanescope_spirv::spec::GroupOperation;

use super::index::Inst;
use super::{Lowerer, Result};
use crate::op::Span;
use crate::{Type, Value};

impl Lowerer<'_> {
    /// What a partitioned operation covers within each set.
    pub(super) fn partitioned_span(&self, inst: &Inst) -> Option<Span> {
        match GroupOperation::from_u32(*inst.words.first()?)? {
            GroupOperation::PartitionedReduceEXT => Some(self.whole()),
            GroupOperation::PartitionedInclusiveScanEXT => Some(Span::Inclusive),
            GroupOperation::PartitionedExclusiveScanEXT => Some(Span::Exclusive),
            _ => None,
        }
    }

    pub(super) fn partition(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let key = self.scalars(inst, 0)?;
        self.among_equals(&key, |this| Ok(this.ballot(this.b.int(Type::Bool, 1))))
    }

    /// Runs `body` once for each set of active lanes with the same key. A NaN is in a set of its own.
    pub(super) fn among_equals(
        &mut self,
        key: &[Value],
        body: impl FnOnce(&mut Self) -> Result<Vec<Value>>,
    ) -> Result<Vec<Value>> {
        let [round, done] = [(); 2].map(|()| self.b.new_block());
        self.b.jump(round, &[]);
        self.b.switch_to(round);
        let is_turn = self.b.or(self.equals_first(key), self.elect());
        // The body must be inside the loop, or the sets would meet again before it.
        let results = self.when(is_turn, body)?;
        self.b.branch(is_turn, done, round);
        self.b.switch_to(done);
        Ok(results)
    }
}
