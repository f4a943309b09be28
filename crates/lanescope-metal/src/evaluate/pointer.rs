//! Pointers: a variable, and the indices that lead to a part of it.

use std::cmp::Ordering;
use std::rc::Rc;

use smallvec::SmallVec;

use super::arithmetic::holds;
use super::value::{Shape, UNINITIALIZED, Value};
use super::{Machine, Result};
use crate::program::{BinaryOp, GlobalId, LocalId, TypeId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Pointer {
    pub(super) root: Root,
    /// The last index may be the length of its array.
    pub(super) path: SmallVec<[u32; 4]>,
    /// Whether it points just after an object that is no element.
    pub(super) is_past: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Root {
    Global(GlobalId),
    /// A variable of the function that the expression stands in.
    Outer(LocalId),
    /// A variable of the evaluation. The serial number tells it from later users of the slot.
    Slot {
        local: LocalId,
        index: usize,
        serial: u64,
    },
}

pub(super) const OUT_OF_BOUNDS: &str = "it goes outside the bounds of an object";

impl Pointer {
    pub(super) fn to(root: Root) -> Self {
        Self { root, path: SmallVec::new(), is_past: false }
    }
}

impl From<Pointer> for Value {
    fn from(pointer: Pointer) -> Self {
        Self::Pointer(Rc::new(pointer))
    }
}

impl Machine<'_> {
    pub(super) fn pointer(&self, value: Value) -> Result<Pointer> {
        match value {
            Value::Pointer(pointer) => Ok(Rc::unwrap_or_clone(pointer)),
            Value::Missing => Err(self.refuse(UNINITIALIZED)),
            _ => Err(self.refuse("it uses a pointer that leads to no object")),
        }
    }

    pub(super) fn root_shape(&self, root: Root) -> Shape {
        Shape::Type(match root {
            Root::Global(global) => self.program.globals[global].ty,
            Root::Outer(local) | Root::Slot { local, .. } => self.program.locals[local].ty,
        })
    }

    fn shape_at(&self, root: Root, path: &[u32]) -> Option<Shape> {
        path.iter().try_fold(self.root_shape(root), |shape, &index| shape.part(&self.program.types, index))
    }

    /// Of the object that it points to, which must exist.
    pub(super) fn target(&self, pointer: &Pointer) -> Result<Shape> {
        self.shape_at(pointer.root, &pointer.path)
            .filter(|_| !pointer.is_past)
            .ok_or_else(|| self.refuse(OUT_OF_BOUNDS))
    }

    /// The address of a field or an element, or of the end of an array.
    pub(super) fn part_address(&self, mut whole: Pointer, index: i128) -> Result<Value> {
        let count = self.target(&whole)?.count(&self.program.types).unwrap_or(0);
        let index = u32::try_from(index).ok().filter(|&index| u64::from(index) <= count);
        whole.path.push(index.ok_or_else(|| self.refuse(OUT_OF_BOUNDS))?);
        Ok(whole.into())
    }

    /// The array that it points into and the index there. Any other object is an array of one.
    fn position(&self, mut pointer: Pointer) -> (Pointer, Option<u32>) {
        let parent = pointer.path.split_last().and_then(|(_, path)| self.shape_at(pointer.root, path));
        let index = parent.filter(|shape| !shape.is_class(&self.program.types)).and_then(|_| pointer.path.pop());
        (pointer, index)
    }

    pub(super) fn offset(&self, value: Value, count: i128) -> Result<Value> {
        if count == 0 && !matches!(value, Value::Missing) {
            return Ok(value);
        }
        match self.position(self.pointer(value)?) {
            (array, Some(index)) => self.part_address(array, i128::from(index) + count),
            (object, None) if count == if object.is_past { -1 } else { 1 } => {
                Ok(Pointer { is_past: !object.is_past, ..object }.into())
            }
            _ => Err(self.refuse(OUT_OF_BOUNDS)),
        }
    }

    pub(super) fn distance(&self, to: Value, from: Value) -> Result<Value> {
        let [(to, end), (from, start)] = [self.position(self.pointer(to)?), self.position(self.pointer(from)?)];
        if (to.root, &to.path) != (from.root, &from.path) {
            return Err(self.refuse("it subtracts pointers into different arrays"));
        }
        let [end, start] = [end.unwrap_or(to.is_past.into()), start.unwrap_or(from.is_past.into())].map(u64::from);
        Ok(Value::Bits(end.wrapping_sub(start)))
    }

    pub(super) fn compare_pointers(&self, op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
        let order = match (left, right) {
            (Value::Missing, _) | (_, Value::Missing) => return Err(self.refuse(UNINITIALIZED)),
            (Value::Pointer(a), Value::Pointer(b)) if a.root == b.root => {
                Some((&a.path, a.is_past).cmp(&(&b.path, b.is_past)))
            }
            (Value::Function(a), Value::Function(b)) => (a == b).then_some(Ordering::Equal),
            (Value::Zero | Value::Bits(_), Value::Zero | Value::Bits(_)) => {
                Some(self.bits(left)?.cmp(&self.bits(right)?))
            }
            _ => None,
        };
        if order.is_none() && !matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
            return Err(self.refuse("it orders the addresses of different objects"));
        }
        Ok(Value::Bits(holds(op, order).into()))
    }

    /// A cast may go from an array to its first element, and between a class and its first base, but no further.
    pub(super) fn convert_pointer(&self, value: Value, from: TypeId, to: TypeId) -> Result<Value> {
        let types = &self.program.types;
        let [from, to] = [from, to].map(|ty| types.pointee(ty).map(|pointee| pointee.ty));
        let wanted = match (to, &value) {
            (Some(_), Value::Zero | Value::Bits(0)) => return Ok(value),
            (Some(_), _) if from == to => return Ok(value),
            (Some(wanted), Value::Pointer(_)) => wanted,
            _ => return Err(self.refuse("it casts between an address and a number")),
        };
        let mut pointer = self.pointer(value)?;
        let is_wanted = |path: &[u32]| self.shape_at(pointer.root, path).is_some_and(|shape| shape.is(types, wanted));
        if wanted == TypeId::VOID || is_wanted(&pointer.path) {
            return Ok(pointer.into());
        }
        let zeros = pointer.path.iter().rev().take_while(|&&index| index == 0).count();
        let mut path = SmallVec::from_slice(&pointer.path[..pointer.path.len() - zeros]);
        while !pointer.is_past && self.shape_at(pointer.root, &path).is_some() {
            if is_wanted(&path) {
                pointer.path = path;
                return Ok(pointer.into());
            }
            path.push(0);
        }
        Err(self.refuse("it casts a pointer to another type"))
    }
}
