//! Gives equal items one id.

use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::Index;

use cranelift_entity::EntityRef;
use foldhash::fast::RandomState;
use indexmap::{Equivalent, IndexSet};

pub(crate) struct Interner<Id, Item>(IndexSet<Item, RandomState>, PhantomData<Id>);

impl<Id: EntityRef, Item: Hash + Eq> Interner<Id, Item> {
    pub(crate) fn add(&mut self, item: Item) -> Id {
        Id::new(self.0.insert_full(item).0)
    }

    pub(crate) fn find(&self, item: &(impl Hash + Equivalent<Item> + ?Sized)) -> Option<Id> {
        self.0.get_index_of(item).map(Id::new)
    }
}

impl<Id, Item> Default for Interner<Id, Item> {
    fn default() -> Self {
        Self(IndexSet::default(), PhantomData)
    }
}

impl<Id: EntityRef, Item> Index<Id> for Interner<Id, Item> {
    type Output = Item;

    fn index(&self, id: Id) -> &Item {
        &self.0[id.index()]
    }
}
