//! Instructions whose result type follows from their operands.

use lanescope_spirv::spec::{Op, OpenclStd100Op, StorageClass};

use super::{Id, Module, Shape};

impl Module<'_> {
    /// The type of a value's lanes and their number. Anything but a vector is one lane.
    pub(in crate::emit) fn lanes(&self, value: Id) -> (Id, u32) {
        let ty = self.type_of(value);
        if let Shape::Vector(lane, length) = self.shape(ty) { (lane, length) } else { (ty, 1) }
    }

    /// The bits in each lane.
    pub(in crate::emit) fn width(&self, value: Id) -> u32 {
        if let Shape::Int(bits) | Shape::Float(bits) = self.shape(self.lanes(value).0) { bits } else { 64 }
    }

    /// The type with as many of these lanes as the value has.
    pub(in crate::emit) fn each(&self, value: Id, lane: Shape) -> Id {
        self.vector(self.ty(lane), self.lanes(value).1)
    }

    /// A constant of the value's type.
    pub(in crate::emit) fn like(&self, value: Id, bits: u64) -> Id {
        self.number(self.type_of(value), bits)
    }

    /// The same for floats. For a `half`, the number must be zero or a normal one, and is cut short.
    pub(in crate::emit) fn float_like(&self, value: Id, number: f32) -> Id {
        let bits = number.to_bits();
        let half = bits >> 16 & 0x8000 | ((bits & 0x7fff_ffff) >> 13).saturating_sub((127 - 15) << 10);
        self.like(value, if self.width(value) == 16 { half } else { bits }.into())
    }

    pub(in crate::emit) fn unary(&self, op: Op, a: Id) -> Id {
        self.op(op, self.type_of(a), &[a])
    }

    pub(in crate::emit) fn binary(&self, op: Op, a: Id, b: Id) -> Id {
        self.op(op, self.type_of(a), &[a, b])
    }

    pub(in crate::emit) fn with_bits(&self, op: Op, a: Id, bits: u64) -> Id {
        self.binary(op, a, self.like(a, bits))
    }

    pub(in crate::emit) fn with_float(&self, op: Op, a: Id, number: f32) -> Id {
        self.binary(op, a, self.float_like(a, number))
    }

    pub(in crate::emit) fn compare(&self, op: Op, a: Id, b: Id) -> Id {
        self.op(op, self.each(a, Shape::Bool), &[a, b])
    }

    /// An `OpenCL.std` function whose result has the type of its first operand.
    pub(in crate::emit) fn apply(&self, op: OpenclStd100Op, operands: &[Id]) -> Id {
        self.standard(op, self.type_of(operands[0]), operands)
    }

    pub(in crate::emit) fn select(&self, condition: Id, then: Id, otherwise: Id) -> Id {
        match self.bits(condition) {
            Some(0) => otherwise,
            Some(_) => then,
            None => self.op(Op::Select, self.type_of(then), &[condition, then, otherwise]),
        }
    }

    /// Does nothing if the value has that type.
    pub(in crate::emit) fn cast(&self, op: Op, value: Id, ty: Id) -> Id {
        if self.type_of(value) == ty { value } else { self.op(op, ty, &[value]) }
    }

    /// Widens integers with zeros, or cuts them.
    pub(in crate::emit) fn resize(&self, value: Id, bits: u32) -> Id {
        let ty = self.each(value, Shape::Int(bits));
        self.bits(value).map_or_else(|| self.cast(Op::UConvert, value, ty), |bits| self.number(ty, bits))
    }

    /// Widens integers with their sign, or cuts them.
    pub(in crate::emit) fn resize_signed(&self, value: Id, bits: u32) -> Id {
        let (ty, unused) = (self.each(value, Shape::Int(bits)), 64 - self.width(value));
        let folded = self.bits(value).map(|bits| self.number(ty, ((bits << unused) as i64 >> unused) as u64));
        folded.unwrap_or_else(|| self.cast(Op::SConvert, value, ty))
    }

    pub(in crate::emit) fn resize_float(&self, value: Id, bits: u32) -> Id {
        self.cast(Op::FConvert, value, self.each(value, Shape::Float(bits)))
    }

    /// A lane of a vector or an element of an array. A scalar is its own lane.
    pub(in crate::emit) fn extract(&self, whole: Id, index: u32) -> Id {
        match self.shape(self.type_of(whole)) {
            Shape::Vector(part, _) | Shape::Array(part, _) => self.op(Op::CompositeExtract, part, &[whole, index]),
            _ => whole,
        }
    }

    pub(in crate::emit) fn split(&self, whole: Id) -> Vec<Id> {
        let count = match self.shape(self.type_of(whole)) {
            Shape::Array(_, length) => length as u32,
            _ => self.lanes(whole).1,
        };
        (0..count).map(|index| self.extract(whole, index)).collect()
    }

    /// A vector of these lanes, or the only one.
    pub(in crate::emit) fn join(&self, lanes: &[Id]) -> Id {
        match *lanes {
            [only] => only,
            _ => self.construct(self.vector(self.type_of(lanes[0]), lanes.len() as u32), lanes),
        }
    }

    /// There is at least one element.
    pub(in crate::emit) fn array(&self, elements: &[Id]) -> Id {
        self.construct(self.ty(Shape::Array(self.type_of(elements[0]), elements.len() as u64)), elements)
    }

    pub(in crate::emit) fn splat(&self, lane: Id, length: u32) -> Id {
        self.join(&[lane; 4][..length as usize])
    }

    pub(in crate::emit) fn swizzle(&self, vector: Id, indices: &[u32]) -> Id {
        match (indices, self.lanes(vector)) {
            (_, (_, 1)) => self.splat(vector, indices.len() as u32),
            (&[index], _) => self.extract(vector, index),
            (_, (_, length)) if indices.iter().copied().eq(0..length) => vector,
            (_, (lane, _)) => {
                let ty = self.vector(lane, indices.len() as u32);
                self.op(Op::VectorShuffle, ty, &[&[vector, vector], indices].concat())
            }
        }
    }

    /// The type of a pointer to `pointee` in the memory that `pointer` leads into.
    pub(in crate::emit) fn pointer_beside(&self, pointer: Id, pointee: Id) -> Id {
        let class = match self.shape(self.type_of(pointer)) {
            Shape::Pointer(class, _) => class,
            _ => StorageClass::Function,
        };
        self.ty(Shape::Pointer(class, pointee))
    }

    pub(in crate::emit) fn repoint(&self, pointer: Id, pointee: Id) -> Id {
        self.cast(Op::Bitcast, pointer, self.pointer_beside(pointer, pointee))
    }

    pub(in crate::emit) fn chain(&self, pointer: Id, index: Id, part: Id) -> Id {
        self.op(Op::AccessChain, self.pointer_beside(pointer, part), &[pointer, index])
    }
}
