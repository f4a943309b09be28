//! Attributes: the constants, symbols and keywords that an operation carries.

use super::{AttributeId, Name, Operation, Sign, Tree, Type, TypeId, Value};
use crate::dialect::{Kind, Record, Vocabulary};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Attribute {
    Unit,
    /// A boolean, an integer or a float. The bits above the type's width are zero.
    Number {
        bits: u64,
        ty: TypeId,
    },
    /// All numbers of a shaped type, or one that stands for all.
    Dense {
        bits: Box<[u64]>,
        ty: TypeId,
    },
    Null(TypeId),
    String(Name),
    Symbol(Name),
    Type(TypeId),
    Enum(Vocabulary, u32),
    List(Box<[AttributeId]>),
    /// The values of its fields, in the order of a decoration's operands.
    Record(Record, Box<[AttributeId]>),
    /// The dictionary of a function's argument or result.
    Decorations(Box<[Decoration]>),
    Requirements(Box<Requirements>),
    Location(Option<Position>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Requirements {
    pub minor_version: u8,
    pub capabilities: Vec<u32>,
    pub extensions: Vec<Name>,
}

/// What an attribute is to its operation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Key {
    Property(&'static str),
    Decoration(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Decoration {
    pub number: u32,
    pub value: AttributeId,
}

/// A place in the source that the MLIR was made of. A column of 0 is not known.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    pub file: Name,
    pub line: u32,
    pub column: u32,
}

impl Attribute {
    /// Equal numbers are kept once.
    pub(crate) fn dense(mut bits: Vec<u64>, ty: TypeId) -> Self {
        if bits.iter().all(|&next| next == bits[0]) {
            bits.truncate(1);
        }
        Self::Dense { bits: bits.into(), ty }
    }
}

impl Tree {
    /// An `i32`.
    pub(crate) fn word_attribute(&mut self, word: u32) -> AttributeId {
        let ty = self.integer_type(32);
        self.attributes.add(Attribute::Number { bits: word.into(), ty })
    }

    pub(crate) fn string_attribute(&mut self, text: &[u8]) -> AttributeId {
        let text = self.name(text);
        self.attributes.add(Attribute::String(text))
    }

    /// The `literals` of a switch.
    pub(crate) fn cases_attribute(&mut self, bits: Box<[u64]>, selector: TypeId) -> AttributeId {
        let ty = self.types.add(Type::Vector { element: selector, count: bits.len() as u32 });
        self.attributes.add(Attribute::Dense { bits, ty })
    }

    /// The number of each case of a switch, or one that stands for all.
    pub(crate) fn cases(&self, switch: &Operation) -> &[u64] {
        match switch.property("literals").map(|literals| &self.attributes[literals]) {
            Some(Attribute::Dense { bits, .. }) => bits,
            _ => &[],
        }
    }

    pub(crate) fn list_attribute(&mut self, items: impl Into<Box<[AttributeId]>>) -> AttributeId {
        self.attributes.add(Attribute::List(items.into()))
    }

    /// An integer as MLIR shows it, which takes a signless one for signed.
    pub(crate) fn integer(&self, attribute: AttributeId) -> Option<i128> {
        let Attribute::Number { bits, ty } = self.attributes[attribute] else { return None };
        self.integer_value(bits, ty)
    }

    pub(crate) fn integer_value(&self, bits: u64, ty: TypeId) -> Option<i128> {
        match self.types[ty] {
            Type::Integer { sign: Sign::Unsigned, .. } => Some(bits.into()),
            Type::Integer { width, .. } => Some(i128::from(bits) << (128 - width) >> (128 - width)),
            _ => None,
        }
    }

    /// An enumerant, or an integer that fits 32 bits with or without a sign.
    pub(crate) fn word(&self, attribute: AttributeId) -> Option<u32> {
        if let Attribute::Enum(_, value) = self.attributes[attribute] {
            return Some(value);
        }
        let fits = |value: &i128| (i32::MIN.into()..=u32::MAX.into()).contains(value);
        self.integer(attribute).filter(fits).map(|value| value as u32)
    }

    /// The items of a list. Nothing, and anything else, has none.
    pub(crate) fn items(&self, attribute: impl Into<Option<AttributeId>>) -> &[AttributeId] {
        match attribute.into().map(|attribute| &self.attributes[attribute]) {
            Some(Attribute::List(items)) => items,
            _ => &[],
        }
    }

    /// The type of the constant that an attribute spells, if that is part of the spelling.
    pub(crate) fn stated_type(&self, attribute: AttributeId) -> Option<TypeId> {
        match self.attributes[attribute] {
            Attribute::Number { ty, .. } | Attribute::Dense { ty, .. } | Attribute::Null(ty) => {
                Some(ty).filter(|&ty| !matches!(self.types[ty], Type::Tensor { .. }))
            }
            _ => None,
        }
    }

    /// The string or the symbol in a property.
    pub(crate) fn name_in(&self, operation: &Operation, property: &'static str) -> Option<Name> {
        match self.attributes[operation.property(property)?] {
            Attribute::String(name) | Attribute::Symbol(name) => Some(name),
            _ => None,
        }
    }

    pub(crate) fn entry_name(&self, entry_point: &Operation) -> Option<Name> {
        self.name_in(entry_point, "name").or(self.name_in(entry_point, "fn"))
    }

    pub(crate) fn type_in(&self, operation: &Operation, property: &'static str) -> Option<TypeId> {
        if let Attribute::Type(ty) = self.attributes[operation.property(property)?] { Some(ty) } else { None }
    }

    pub(crate) fn word_in(&self, operation: &Operation, property: &'static str) -> Option<u32> {
        self.word(operation.property(property)?)
    }

    /// The type that a reference to this definition has.
    pub(crate) fn symbol_type(&self, definition: &Operation) -> Option<TypeId> {
        match definition.definition.kind {
            Kind::Function => self.type_in(definition, "function_type"),
            Kind::SpecConstant => self.stated_type(definition.property("default_value")?),
            _ => self.type_in(definition, "type"),
        }
    }

    /// The attribute of the `spirv.Constant` that makes a value.
    pub(crate) fn constant(&self, value: Value) -> Option<AttributeId> {
        self.maker(value).filter(|maker| maker.definition.kind == Kind::Constant)?.property("value")
    }
}
