//! Values while a constant is computed, and the way from and to [`Constant`].

use std::rc::Rc;

use smallvec::SmallVec;

use super::pointer::{Pointer, Root};
use super::{Machine, Result};
use crate::program::{Constant, FunctionId, Scalar, Type, TypeId, Types};

#[derive(Clone, Debug, Default)]
pub(super) enum Value {
    /// Never written. It can be copied as a part of an object, but not computed with.
    #[default]
    Missing,
    /// Of any type.
    Zero,
    Bits(u64),
    /// Shared until one of the copies is written.
    Parts(Rc<[Value]>),
    Member(u32, Rc<Value>),
    Pointer(Rc<Pointer>),
    Function(FunctionId),
}

/// A scalar, a vector or a matrix, column after column.
#[derive(Clone)]
pub(super) struct Numbers {
    pub(super) scalar: Scalar,
    pub(super) bits: SmallVec<[u64; 4]>,
}

pub(super) const UNINITIALIZED: &str = "it reads something that is not initialized";
pub(super) const NO_NUMBER: &str = "it uses an address as a number";

/// The number of fields, elements, lanes or columns. An array without a length has any number.
pub(super) fn part_count(types: &Types, ty: TypeId) -> Option<u64> {
    Some(match types[ty] {
        Type::Vector { length, .. } => length.into(),
        Type::Matrix { columns, .. } => columns.into(),
        Type::Array { length, .. } => length.unwrap_or(u32::MAX.into()),
        Type::Class(id) => types.classes[id].fields.len() as u64,
        _ => return None,
    })
}

/// What a path of indices has reached. The column of a matrix may have no [`TypeId`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Type(TypeId),
    Column(Scalar, u8),
}

impl Shape {
    pub(super) fn count(self, types: &Types) -> Option<u64> {
        match self {
            Self::Type(ty) => part_count(types, ty),
            Self::Column(_, rows) => Some(rows.into()),
        }
    }

    pub(super) fn part(self, types: &Types, index: u32) -> Option<Self> {
        self.count(types).filter(|&count| u64::from(index) < count)?;
        Some(match self {
            Self::Column(scalar, _) => Self::Type(TypeId::of(scalar)),
            Self::Type(ty) => match types[ty] {
                Type::Vector { scalar, .. } => Self::Type(TypeId::of(scalar)),
                Type::Matrix { scalar, rows, .. } => Self::Column(scalar, rows),
                Type::Array { element, .. } => Self::Type(element),
                Type::Class(id) => Self::Type(types.classes[id].fields[index as usize].ty),
                _ => return None,
            },
        })
    }

    pub(super) fn is(self, types: &Types, ty: TypeId) -> bool {
        match self {
            Self::Type(own) => own == ty,
            Self::Column(scalar, length) => types[ty] == Type::Vector { scalar, length, is_packed: false },
        }
    }

    pub(super) fn is_class(self, types: &Types) -> bool {
        matches!(self, Self::Type(ty) if matches!(types[ty], Type::Class(_)))
    }

    pub(super) fn is_union(self, types: &Types) -> bool {
        matches!(self, Self::Type(ty) if matches!(types[ty], Type::Class(id) if types.classes[id].is_union))
    }
}

impl Machine<'_> {
    pub(super) fn import(&mut self, constant: &Constant) -> Result<Value> {
        Ok(match constant {
            Constant::Bits(bits) => Value::Bits(*bits),
            Constant::Zero => Value::Zero,
            Constant::Parts(parts) => {
                self.spend(parts.len() as u64)?;
                Value::Parts(parts.iter().map(|part| self.import(part)).collect::<Result<_>>()?)
            }
            Constant::Member(index, value) => Value::Member(*index, Rc::new(self.import(value)?)),
            Constant::Address(global, path) => {
                Pointer { path: SmallVec::from_slice(path), ..Pointer::to(Root::Global(*global)) }.into()
            }
            Constant::Function(function) => Value::Function(*function),
        })
    }

    /// Whatever has only zeros in it is [`Constant::Zero`].
    pub(super) fn export(&mut self, value: &Value, ty: TypeId) -> Result<Constant> {
        if ty == TypeId::VOID { Ok(Constant::Zero) } else { self.export_part(value, Shape::Type(ty)) }
    }

    fn export_part(&mut self, value: &Value, shape: Shape) -> Result<Constant> {
        if matches!(value, Value::Missing) && self.is_empty(shape)? {
            return Ok(Constant::Zero);
        }
        let types = &self.program.types;
        let is_zero = |constant: &Constant| matches!(constant, Constant::Zero | Constant::Bits(0));
        let mut part = |value: &Value, index: u32| {
            let shape = shape.part(types, index).ok_or_else(|| self.refuse("it has more parts than its type"))?;
            self.deeper(|machine| machine.export_part(value, shape))
        };
        Ok(match value {
            Value::Missing => return Err(self.refuse("it leaves something uninitialized")),
            Value::Zero if shape.count(types).is_some() => Constant::Zero,
            Value::Zero => Constant::Bits(0),
            Value::Bits(bits) => Constant::Bits(*bits),
            Value::Parts(parts) => {
                let parts: Rc<[_]> =
                    parts.iter().zip(0..).map(|(value, index)| part(value, index)).collect::<Result<_>>()?;
                if parts.iter().all(is_zero) { Constant::Zero } else { Constant::Parts(parts) }
            }
            Value::Member(index, value) => match part(value, *index)? {
                first if *index == 0 && is_zero(&first) => Constant::Zero,
                member => Constant::Member(*index, Rc::new(member)),
            },
            Value::Pointer(pointer) => match pointer.root {
                Root::Global(_) if pointer.is_past => return Err(self.refuse("it points past the end of a variable")),
                Root::Global(global) => Constant::Address(global, pointer.path[..].into()),
                _ => return Err(self.refuse("it is the address of a local variable")),
            },
            Value::Function(function) => Constant::Function(*function),
        })
    }

    /// Whether it holds no data: a class with no fields, or only such classes.
    pub(super) fn is_empty(&mut self, shape: Shape) -> Result<bool> {
        let types = &self.program.types;
        let Some(count) = shape.count(types) else { return Ok(false) };
        let distinct = if shape.is_class(types) { count as u32 } else { 1 };
        for part in (0..distinct).filter_map(|index| shape.part(types, index)) {
            if !self.deeper(|machine| machine.is_empty(part))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn bits(&self, value: &Value) -> Result<u64> {
        match value {
            Value::Bits(bits) => Ok(*bits),
            Value::Zero => Ok(0),
            Value::Missing => Err(self.refuse(UNINITIALIZED)),
            _ => Err(self.refuse(NO_NUMBER)),
        }
    }

    /// The scalar, the columns and the rows. All but a matrix have one column.
    pub(super) fn dimensions(&self, ty: TypeId) -> Result<(Scalar, usize, usize)> {
        if let Type::Matrix { scalar, columns, rows } = self.program.types[ty] {
            return Ok((scalar, columns.into(), rows.into()));
        }
        let (scalar, length) = self.program.types.lanes(ty).ok_or_else(|| self.refuse(NO_NUMBER))?;
        Ok((scalar, 1, length.into()))
    }

    pub(super) fn numbers(&self, value: &Value, ty: TypeId) -> Result<Numbers> {
        let part = |value: &'_ Value, index: usize| match value {
            Value::Parts(parts) => parts.get(index).cloned().unwrap_or_default(),
            _ => value.clone(),
        };
        let ((scalar, columns, rows), mut bits) = (self.dimensions(ty)?, SmallVec::new());
        for index in 0..columns {
            let column = if columns == 1 { value.clone() } else { part(value, index) };
            for row in 0..rows {
                bits.push(self.bits(&part(&column, row))?);
            }
        }
        Ok(Numbers { scalar, bits })
    }

    /// The opposite of [`Self::numbers`].
    pub(super) fn gather(&self, bits: &[u64], ty: TypeId) -> Result<Value> {
        let vector = |lanes: &[u64]| Value::Parts(lanes.iter().map(|&lane| Value::Bits(lane)).collect());
        let (_, columns, rows) = self.dimensions(ty)?;
        Ok(match *bits {
            _ if bits.len() != columns * rows => return Err(self.refuse("its lanes do not match its type")),
            [only] => Value::Bits(only),
            _ if columns == 1 => vector(bits),
            _ => Value::Parts(bits.chunks(rows).map(vector).collect()),
        })
    }
}

impl Numbers {
    /// A scalar stands for all lanes.
    pub(super) fn lane(&self, index: usize) -> u64 {
        self.bits[index % self.bits.len()]
    }
}
