//! Which functions, variables and constants mention which, since an entry point lists the variables that it reaches.

use rustc_hash::{FxHashMap, FxHashSet};

use super::module::Id;

#[derive(Default)]
pub(super) struct Reach {
    /// What is being written.
    current: Id,
    mentions: FxHashMap<Id, FxHashSet<Id>>,
    variables: FxHashSet<Id>,
    /// The functions whose arithmetic must not be fused.
    exact: FxHashSet<Id>,
    /// The functions that depend on the layout of SIMD-group matrices.
    with_matrices: FxHashSet<Id>,
}

pub(super) struct Reached {
    /// In the order of their ids.
    pub variables: Vec<Id>,
    pub may_contract: bool,
    pub has_matrices: bool,
}

impl Reach {
    /// Returns what was being written before.
    pub(super) fn enter(&mut self, id: Id) -> Id {
        std::mem::replace(&mut self.current, id)
    }

    pub(super) fn mention(&mut self, id: Id) {
        self.mentions.entry(self.current).or_default().insert(id);
    }

    pub(super) fn add_variable(&mut self, id: Id) {
        self.variables.insert(id);
    }

    pub(super) fn forbid_contraction(&mut self) {
        self.exact.insert(self.current);
    }

    pub(super) fn note_matrices(&mut self) {
        self.with_matrices.insert(self.current);
    }

    pub(super) fn from(&self, entry: Id) -> Reached {
        let (mut seen, mut pending) = (FxHashSet::from_iter([entry]), vec![entry]);
        let mut reached = Reached { variables: Vec::new(), may_contract: true, has_matrices: false };
        while let Some(id) = pending.pop() {
            reached.variables.extend(self.variables.get(&id));
            reached.has_matrices |= self.with_matrices.contains(&id);
            reached.may_contract &= !self.exact.contains(&id);
            pending.extend(self.mentions.get(&id).into_iter().flatten().filter(|&&next| seen.insert(next)));
        }
        reached.variables.sort_unstable();
        reached
    }
}
