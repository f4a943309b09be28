//! A table indexed by id that costs no more than the module's real size, whatever its ids are.

use std::collections::HashMap;

/// Ids below a limit that follows the input's length index an array. The rare others are hashed.
#[derive(Clone, Debug)]
pub(crate) struct IdMap<T> {
    dense: Vec<T>,
    dense_limit: usize,
    sparse: HashMap<u32, T>,
}

impl<T: Copy + Default> IdMap<T> {
    /// Every id starts out with the default value.
    pub(crate) fn new(dense_limit: usize) -> Self {
        Self { dense: Vec::new(), dense_limit, sparse: HashMap::new() }
    }

    /// With room for the ids below `bound`, as far as the limit allows.
    pub(crate) fn with_room(bound: usize, dense_limit: usize) -> Self {
        Self { dense: vec![T::default(); bound.min(dense_limit)], ..Self::new(dense_limit) }
    }

    #[inline(always)]
    pub(crate) fn get(&self, id: u32) -> T {
        match self.dense.get(id as usize) {
            Some(&value) => value,
            None => self.get_sparse(id),
        }
    }

    #[inline]
    pub(crate) fn slot(&mut self, id: u32) -> &mut T {
        if (id as usize) < self.dense.len() { &mut self.dense[id as usize] } else { self.make_slot(id) }
    }

    #[inline]
    pub(crate) fn set(&mut self, id: u32, value: T) {
        *self.slot(id) = value;
    }

    #[cold]
    fn get_sparse(&self, id: u32) -> T {
        if self.sparse.is_empty() { T::default() } else { self.sparse.get(&id).copied().unwrap_or_default() }
    }

    #[cold]
    fn make_slot(&mut self, id: u32) -> &mut T {
        const STEP: usize = 256;
        let index = id as usize;
        if index >= self.dense_limit {
            return self.sparse.entry(id).or_default();
        }
        self.dense.resize((index + STEP).min(self.dense_limit), T::default());
        &mut self.dense[index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_id_takes_no_room() {
        let mut map = IdMap::new(100);
        for id in [3, 99, 100, u32::MAX] {
            map.set(id, id);
        }
        assert_eq!([3, 4, 99, 100, 101, u32::MAX].map(|id| map.get(id)), [3, 0, 99, 100, 0, u32::MAX]);
        assert!(map.dense.len() <= 100);
    }
}
