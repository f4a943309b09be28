//! Short lists that live side by side in one vector.

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

/// A run of items in a [`Pool`].
#[derive(Debug)]
pub(crate) struct List<T> {
    start: u32,
    length: u32,
    item: PhantomData<T>,
}

pub(crate) struct Pool<T>(Vec<T>);

impl<T> List<T> {
    pub(crate) fn len(self) -> usize {
        self.length as usize
    }

    pub(crate) fn slice(self, start: usize, length: usize) -> Self {
        assert!(start + length <= self.len(), "a part lies within its list");
        Self { start: self.start + start as u32, length: length as u32, item: PhantomData }
    }

    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len()
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        self.range() == other.range()
    }
}

impl<T> Eq for List<T> {}

impl<T> Hash for List<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.range().hash(state);
    }
}

impl<T> Pool<T> {
    pub(crate) fn add(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let start = self.0.len();
        self.0.extend(items);
        List { start: start as u32, length: (self.0.len() - start) as u32, item: PhantomData }
    }

    pub(crate) fn reserve(&mut self, more: usize) {
        self.0.reserve(more);
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Index<List<T>> for Pool<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &self.0[list.range()]
    }
}

impl<T> IndexMut<List<T>> for Pool<T> {
    fn index_mut(&mut self, list: List<T>) -> &mut [T] {
        &mut self.0[list.range()]
    }
}
