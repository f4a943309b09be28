//! One `spirv.module` as MLIR sees it: operations in blocks in regions, whichever form their text has.
//!
//! The parser and the importer make a tree; the serializer and the printer read one. Names, types and attributes are
//! interned, so equal ones have equal ids.

mod attributes;
mod interner;
mod types;

use cranelift_entity::{PrimaryMap, entity_impl};
use foldhash::HashMap;
use smallvec::SmallVec;
use thin_vec::ThinVec;

pub(crate) use attributes::{Attribute, Decoration, Key, Position, Requirements};
use interner::Interner;
pub(crate) use types::{Float, Length, Sign, Structure, Type};

use crate::dialect::Definition;

macro_rules! ids {
    ($($name:ident)*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) struct $name(u32);
        entity_impl!($name, stringify!($name));
    )*};
}

ids!(Name TypeId AttributeId Value OperationId BlockId);

#[derive(Default)]
pub(crate) struct Tree {
    pub names: Interner<Name, Box<[u8]>>,
    pub types: Interner<TypeId, Type>,
    pub attributes: Interner<AttributeId, Attribute>,
    /// The members of each struct that has a name. They stand apart, since they may point back at it.
    pub bodies: HashMap<Name, Structure>,
    pub operations: PrimaryMap<OperationId, Operation>,
    pub blocks: PrimaryMap<BlockId, Block>,
    pub values: PrimaryMap<Value, ValueData>,
    pub symbols: HashMap<Name, OperationId>,
}

pub(crate) type Values = SmallVec<[Value; 4]>;

// Fresh memory for operations is a large part of the time that reading takes.
const _: () = assert!(size_of::<Operation>() <= 112);

pub(crate) struct Operation {
    pub definition: Definition,
    /// The byte offset of its name in the text or, if it was imported, that of its instruction or 0.
    pub at: u32,
    /// What its `loc(...)` says.
    pub position: Option<Position>,
    pub operands: Values,
    pub results: Values,
    pub attributes: ThinVec<(Key, AttributeId)>,
    pub successors: ThinVec<Successor>,
    /// No operation of the dialect has more than one.
    pub region: ThinVec<BlockId>,
}

pub(crate) struct Successor {
    pub block: BlockId,
    pub arguments: Values,
}

#[derive(Default)]
pub(crate) struct Block {
    /// The byte offset of its label, or of its region's brace.
    pub at: u32,
    pub arguments: Values,
    pub operations: Vec<OperationId>,
}

#[derive(Clone, Copy)]
pub(crate) struct ValueData {
    pub ty: TypeId,
    /// Only a name that says more than a number is kept.
    pub name: Option<Name>,
    /// None for the argument of a block.
    pub maker: Option<OperationId>,
}

impl Operation {
    pub(crate) fn new(definition: Definition, at: u32) -> Self {
        let (operands, results) = (Values::new(), Values::new());
        let (attributes, successors, region) = Default::default();
        Self { definition, at, position: None, operands, results, attributes, successors, region }
    }

    pub(crate) fn attribute(&self, key: Key) -> Option<AttributeId> {
        self.attributes.iter().find(|(own, _)| *own == key).map(|&(_, value)| value)
    }

    pub(crate) fn property(&self, name: &'static str) -> Option<AttributeId> {
        self.attribute(Key::Property(name))
    }

    pub(crate) fn set(&mut self, name: &'static str, value: AttributeId) {
        self.attributes.push((Key::Property(name), value));
    }

    pub(crate) fn decorations(&self) -> impl Iterator<Item = Decoration> {
        self.attributes.iter().filter_map(|&(key, value)| match key {
            Key::Decoration(number) => Some(Decoration { number, value }),
            Key::Property(_) => None,
        })
    }
}

impl Tree {
    pub(crate) fn name(&mut self, text: &[u8]) -> Name {
        self.names.find(text).unwrap_or_else(|| self.names.add(text.into()))
    }

    /// For messages.
    pub(crate) fn name_text(&self, name: Name) -> String {
        String::from_utf8_lossy(&self.names[name]).into_owned()
    }

    pub(crate) fn value(&mut self, ty: TypeId) -> Value {
        self.values.push(ValueData { ty, name: None, maker: None })
    }

    pub(crate) fn type_of(&self, value: Value) -> TypeId {
        self.values[value].ty
    }

    pub(crate) fn add(&mut self, operation: Operation) -> OperationId {
        let id = self.operations.next_key();
        for &result in &operation.results {
            self.values[result].maker = Some(id);
        }
        self.operations.push(operation)
    }

    pub(crate) fn maker(&self, value: Value) -> Option<&Operation> {
        self.values[value].maker.map(|id| &self.operations[id])
    }

    pub(crate) fn terminator(&self, block: BlockId) -> Option<&Operation> {
        self.blocks[block].operations.last().map(|&id| &self.operations[id])
    }

    /// The operations in the only block of a module.
    pub(crate) fn contents(&self, module: OperationId) -> &[OperationId] {
        self.operations[module].region.first().map_or(&[], |&block| &self.blocks[block].operations)
    }
}
