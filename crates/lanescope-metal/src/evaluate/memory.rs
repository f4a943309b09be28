//! Variables, and reading and writing them.

use std::rc::Rc;

use super::pointer::{OUT_OF_BOUNDS, Pointer, Root};
use super::value::{UNINITIALIZED, Value};
use super::{Excess, Machine, Result, Stop, spend};
use crate::limits;
use crate::program::{Constant, Initial, LocalId, TypeId};
use crate::text::Span;

pub(super) struct Slot {
    value: Value,
    serial: u64,
}

const INACTIVE: &str = "it reads a member of a union that holds another";
const NOT_CONSTANT: &str = "it reads a variable that is not constant";
const DANGLING: &str = "it uses a variable whose life has ended";

impl Machine<'_> {
    /// Starts the life of a variable in the running call.
    pub(super) fn declare(&mut self, local: LocalId, value: Value) -> usize {
        self.serial += 1;
        let (slot, index) =
            (Slot { value, serial: self.serial }, *self.frame.slots.entry(local).or_insert(self.slots.len()));
        match self.slots.get_mut(index) {
            Some(earlier) => *earlier = slot,
            None => self.slots.push(slot),
        }
        index
    }

    pub(super) fn local_address(&mut self, local: LocalId) -> Value {
        let declared = &self.program.locals[local];
        let index = match self.frame.slots.get(&local) {
            Some(&index) => index,
            None if declared.value.is_none() && declared.name.index() == 0 => self.declare(local, Value::Missing),
            None => return Pointer::to(Root::Outer(local)).into(),
        };
        Pointer::to(Root::Slot { local, index, serial: self.slots[index].serial }).into()
    }

    pub(super) fn load(&mut self, pointer: &Pointer, ty: TypeId) -> Result<Value> {
        let (program, shape) = (self.program, self.target(pointer)?);
        if shape.is_class(&program.types) && self.is_empty(shape)? {
            return Ok(Value::Zero);
        }
        if !shape.is(&program.types, ty) && program.types.pointee(ty).is_none() {
            return Err(self.refuse("it reads an object as another type"));
        }
        let constant = match pointer.root {
            Root::Slot { index, serial, .. } => {
                let slot = self.slots.get(index).filter(|slot| slot.serial == serial);
                return match self.part_of_value(&slot.ok_or_else(|| self.refuse(DANGLING))?.value, &pointer.path)? {
                    Value::Missing if shape.count(&program.types).is_none() => Err(self.refuse(UNINITIALIZED)),
                    value => Ok(value.clone()),
                };
            }
            Root::Outer(local) => program.locals[local].value.as_ref().ok_or_else(|| self.refuse(NOT_CONSTANT))?,
            Root::Global(global) => match &program.globals[global].initial {
                Initial::Constant(constant) => constant,
                Initial::FunctionConstant(_) | Initial::Computed(_) => return Err(Stop::FunctionConstant),
                Initial::None => return Err(self.refuse(NOT_CONSTANT)),
            },
        };
        self.import(self.part_of_constant(constant, &pointer.path)?)
    }

    fn part_of_value<'v>(&self, whole: &'v Value, path: &[u32]) -> Result<&'v Value> {
        path.iter().try_fold(whole, |value, &index| match value {
            Value::Parts(parts) => parts.get(index as usize).ok_or_else(|| self.refuse(UNINITIALIZED)),
            Value::Member(active, member) if *active == index => Ok(&**member),
            Value::Member(..) => Err(self.refuse(INACTIVE)),
            _ => Ok(value),
        })
    }

    /// Only the part that is read is imported, since the whole may be a large table.
    fn part_of_constant<'v>(&self, whole: &'v Constant, path: &[u32]) -> Result<&'v Constant> {
        path.iter().try_fold(whole, |value, &index| match value {
            Constant::Parts(parts) => parts.get(index as usize).ok_or_else(|| self.refuse(UNINITIALIZED)),
            Constant::Member(active, member) if *active == index => Ok(&**member),
            Constant::Member(..) => Err(self.refuse(INACTIVE)),
            _ => Ok(value),
        })
    }

    pub(super) fn store(&mut self, pointer: &Pointer, value: Value) -> Result<()> {
        self.target(pointer)?;
        let Root::Slot { index, serial, .. } = pointer.root else {
            return Err(self.refuse("it changes a variable outside itself"));
        };
        let (types, span, mut shape) = (&self.program.types, self.span, self.root_shape(pointer.root));
        let slot = self.slots.get_mut(index).filter(|slot| slot.serial == serial);
        let mut place = &mut slot.ok_or(Stop::NotConstant(span, DANGLING))?.value;
        for &index in &pointer.path {
            let count = shape.count(types).unwrap_or(0);
            match place {
                Value::Member(active, _) if *active == index => {}
                Value::Zero if shape.is_union(types) && index == 0 => *place = Value::Member(0, Rc::new(Value::Zero)),
                _ if shape.is_union(types) => *place = Value::Member(index, Rc::default()),
                Value::Parts(parts) if Rc::strong_count(parts) == 1 => {}
                // The write copies what is shared.
                Value::Parts(_) => spend(self.fuel, count, span)?,
                _ => {
                    spend(self.fuel, check_size(count, span)?, span)?;
                    *place = Value::Parts(std::iter::repeat_n(place.clone(), count as usize).collect());
                }
            }
            shape = shape.part(types, index).unwrap_or(shape);
            let part = match place {
                Value::Member(_, member) => Some(Rc::make_mut(member)),
                Value::Parts(parts) => Rc::make_mut(parts).get_mut(index as usize),
                _ => None,
            };
            place = part.ok_or(Stop::NotConstant(span, OUT_OF_BOUNDS))?;
        }
        *place = value;
        Ok(())
    }
}

pub(super) fn check_size(count: u64, span: Span) -> Result<u64> {
    if count > limits::CONSTANT_ELEMENTS { Err(Stop::Limit(span, Excess::Elements)) } else { Ok(count) }
}
