//! Variables of a function, access chains, loads and stores.

use lanescope_spirv::spec::{MemoryAccess, MemorySemantics, Op as Spv, StorageClass};

use super::index::Inst;
use super::operand::Operand;
use super::shapes::{Kind, ShapeId};
use super::{Handled, Lowerer, Result};
use crate::interface::Target;
use crate::op::{Access, Space};
use crate::program::Variable;
use crate::scalar::ScalarOp;
use crate::{Error, Op, Type, Value};

/// An operand that is a pointer.
#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub address: Value,
    pub access: Access,
    /// `None` for an untyped pointer.
    pub pointee: Option<ShapeId>,
}

impl Lowerer<'_> {
    pub(super) fn memory(&mut self, inst: &Inst) -> Result<Handled> {
        match inst.op {
            Spv::Variable | Spv::UntypedVariableKHR => self.local_variable(inst)?,
            Spv::Load if self.operand(inst.word(0)?).is_ok_and(|pointer| self.is_descriptor_pointer(&pointer)) => {
                self.load_descriptor(inst)?;
            }
            Spv::Load => {
                let Pointer { address, mut access, pointee } = self.pointer(inst, 0)?;
                let flags = MemoryAccess::from_bits_truncate(inst.word(1).unwrap_or(0));
                access.volatile |= flags.intersects(MemoryAccess::VOLATILE | MemoryAccess::MAKE_POINTER_VISIBLE);
                let shape = pointee.map_or_else(|| self.shapes.of(inst.ty), Ok)?;
                access.unaligned = self.is_unaligned(&inst.from(1), shape)?;
                let values = self.load(address, shape, access)?;
                self.define(inst, values)?;
            }
            Spv::Store => {
                let (target, value) = (self.pointer(inst, 0)?, self.operand(inst.word(1)?)?);
                let shape = target.pointee.unwrap_or(value.shape);
                let access = Access { unaligned: self.is_unaligned(&inst.from(2), shape)?, ..target.access };
                self.store(target.address, shape, &value.scalars, access)?;
            }
            Spv::CopyMemory => {
                let (target, source) = (self.pointer(inst, 0)?, self.pointer(inst, 1)?);
                let either = target.pointee.or(source.pointee).ok_or_else(|| inst.invalid("needs a typed pointer"))?;
                let values = self.load(source.address, source.pointee.unwrap_or(either), source.access)?;
                self.store(target.address, target.pointee.unwrap_or(either), &values, target.access)?;
                self.trace_store(inst, |_| values)?;
            }
            Spv::CopyMemorySized => {
                let (target, source, size) = (self.scalar(inst, 0)?, self.scalar(inst, 1)?, self.scalar(inst, 2)?);
                self.b.emit(Op::Copy, Type::Void, &[target, source, self.b.resize(size, Type::I64)]);
            }
            Spv::AccessChain | Spv::InBoundsAccessChain | Spv::PtrAccessChain | Spv::InBoundsPtrAccessChain => {
                let base = self.operand(inst.word(0)?)?;
                self.access_chain(
                    inst,
                    self.pointee(&base)?,
                    matches!(inst.op, Spv::PtrAccessChain | Spv::InBoundsPtrAccessChain),
                )?;
            }
            Spv::UntypedAccessChainKHR | Spv::UntypedInBoundsAccessChainKHR => {
                self.access_chain(&inst.from(1), self.shapes.of(inst.word(0)?)?, false)?;
            }
            Spv::UntypedPtrAccessChainKHR | Spv::UntypedInBoundsPtrAccessChainKHR => {
                self.access_chain(&inst.from(1), self.shapes.of(inst.word(0)?)?, true)?;
            }
            Spv::ArrayLength => {
                let block = self.operand(inst.word(0)?)?;
                self.array_length(inst, self.pointee(&block)?)?;
            }
            Spv::UntypedArrayLengthKHR => self.array_length(&inst.from(1), self.shapes.of(inst.word(0)?)?)?,
            Spv::GenericCastToPtrExplicit => {
                let space = space_of(StorageClass::from_u32(inst.word(1)?));
                self.map(inst, |b, [pointer]| b.emit(Op::Within(space), Type::Ptr, &[pointer]))?;
            }
            Spv::GenericPtrMemSemantics => self.map(inst, |b, [pointer]| {
                let is_within = |space| b.ne(b.as_int(b.emit(Op::Within(space), Type::Ptr, &[pointer])), 0);
                let [shared, device] = [MemorySemantics::WORKGROUP_MEMORY, MemorySemantics::CROSS_WORKGROUP_MEMORY]
                    .map(|semantics| b.int(Type::I32, semantics.bits().into()));
                b.select(is_within(Space::Shared), shared, b.select(is_within(Space::Device), device, 0))
            })?,
            Spv::SizeOf => {
                let pointee = self.operand(inst.word(0)?).and_then(|pointer| self.pointee(&pointer))?;
                self.define(inst, [self.b.int(self.result_component(inst)?, self.shapes[pointee].size)])?;
            }
            Spv::PtrEqual => self.map(inst, |b, [x, y]| b.eq(x, y))?,
            Spv::PtrNotEqual => self.map(inst, |b, [x, y]| b.ne(x, y))?,
            Spv::PtrDiff => {
                let (first, ty) = (self.operand(inst.word(0)?)?, self.result_component(inst)?);
                let stride = self.pointer_stride(&first, self.pointee(&first).ok());
                self.map(inst, |b, [x, y]| {
                    b.resize(b.binary(ScalarOp::SDiv, b.sub(b.as_int(x), b.as_int(y)), stride), ty)
                })?;
            }
            _ => return Ok(Handled::No),
        }
        Ok(Handled::Yes)
    }

    /// Whether memory operands promise less than the size of some scalar. The engine does not care.
    fn is_unaligned(&self, operands: &Inst, shape: ShapeId) -> Result<bool> {
        Ok(match *operands.words {
            [flags, alignment, ..] if self.target == Target::Gpu && flags & MemoryAccess::ALIGNED.bits() != 0 => self
                .shapes
                .leaves(shape)?
                .iter()
                .any(|&(ty, offset)| (offset | u64::from(alignment)) % u64::from(ty.bytes().clamp(1, 4)) != 0),
            _ => false,
        })
    }

    /// Adds a variable to the function's frame and returns its address.
    pub(super) fn new_slot(&self, variable: Variable) -> Value {
        let slot = self.b.function_mut().slots.push(variable);
        self.b.emit(Op::Declare(slot), Type::Void, &[]);
        self.b.constant(Op::Slot(slot), Type::Ptr)
    }

    fn local_variable(&mut self, inst: &Inst) -> Result<()> {
        let (_, shape, initializer) = self.variable_parts(inst)?;
        let address = self.new_slot(self.sized_variable(inst.id, shape)?);
        if let Some(initializer) = initializer {
            let values = self.operand(initializer)?.scalars;
            self.store(address, shape, &values, Access::plain(Space::Private))?;
        }
        self.define(inst, [address])
    }

    pub(super) fn pointee(&self, pointer: &Operand) -> Result<ShapeId> {
        match self.shapes[pointer.shape].kind {
            Kind::Pointer { pointee: Some(ty), .. } => pointer.pointee.map_or_else(|| self.shapes.of(ty), Ok),
            Kind::Pointer { .. } => pointer.pointee.ok_or_else(|| Error::new("a typed pointer is needed here")),
            _ => Err(Error::new("a pointer is needed here")),
        }
    }

    pub(super) fn pointer(&mut self, inst: &Inst, index: usize) -> Result<Pointer> {
        let operand = self.operand(inst.word(index)?)?;
        let (Kind::Pointer { class, pointee, .. }, &[address]) =
            (&self.shapes[operand.shape].kind, &operand.scalars[..])
        else {
            return Err(inst.invalid("needs a pointer"));
        };
        let space = space_of(*class);
        let pointee = pointee.map(|_| self.pointee(&operand)).transpose()?;
        Ok(Pointer { address, access: Access { volatile: self.is_volatile(address), ..Access::plain(space) }, pointee })
    }

    fn is_volatile(&self, address: Value) -> bool {
        const MAX_STEPS: usize = 16;
        let function = self.b.function();
        let bases =
            std::iter::successors(Some(address), |&at| function.made_by(ScalarOp::Advance, at).map(|args| args[0]));
        bases.take(MAX_STEPS).any(|base| {
            matches!(function.nodes[base].op, Op::Global(global) | Op::Element(global) if self.variables.volatile.contains(global))
        })
    }

    pub(super) fn load(&self, address: Value, shape: ShapeId, access: Access) -> Result<Vec<Value>> {
        let leaves = self.shapes.leaves(shape)?;
        Ok(leaves
            .into_iter()
            .map(|(ty, offset)| self.load_scalar(self.b.offset(address, offset), ty, access))
            .collect())
    }

    pub(super) fn load_scalar(&self, address: Value, ty: Type, access: Access) -> Value {
        if ty == Type::Bool {
            return self.b.ne(self.load_scalar(address, self.stored_bool(), access), 0);
        }
        self.b.emit(Op::Load(access), ty, &[address])
    }

    pub(super) fn store(&self, address: Value, shape: ShapeId, values: &[Value], access: Access) -> Result<()> {
        let leaves = self.shapes.leaves(shape)?;
        if !leaves.iter().map(|&(ty, _)| ty).eq(values.iter().map(|&value| self.b.ty(value))) {
            return Err(Error::new("the value to store does not have the type that the pointer points to"));
        }
        for ((_, offset), &value) in leaves.into_iter().zip(values) {
            self.store_scalar(self.b.offset(address, offset), value, access);
        }
        Ok(())
    }

    pub(super) fn store_scalar(&self, address: Value, value: Value, access: Access) {
        let value = if self.b.ty(value) == Type::Bool { self.b.resize(value, self.stored_bool()) } else { value };
        self.b.emit(Op::Store(access), Type::Void, &[address, value]);
    }

    /// The distance between the elements that a pointer steps over.
    fn pointer_stride(&self, pointer: &Operand, pointee: Option<ShapeId>) -> u64 {
        match self.shapes[pointer.shape].kind {
            Kind::Pointer { stride: Some(stride), .. } => stride,
            _ => pointee.map_or(1, |pointee| self.shapes[pointee].size),
        }
    }

    /// The operands are the base and the indices. The first index steps over whole pointees if `steps` is set.
    fn access_chain(&mut self, inst: &Inst, mut shape: ShapeId, steps: bool) -> Result<()> {
        let base = self.operand(inst.word(0)?)?;
        let (mut address, in_descriptors) = (self.pointer(inst, 0)?.address, self.is_descriptor_pointer(&base));
        for position in 1..inst.words.len() {
            let index = self.scalar(inst, position)?;
            let root = self.b.function().nodes[address].op;
            (address, shape) = match (&self.shapes[shape].kind, self.buffer_array(shape), root) {
                _ if steps && position == 1 => {
                    (self.b.advance(address, index, self.pointer_stride(&base, Some(shape))), shape)
                }
                (_, Some((block, _)), Op::Global(global)) if self.is_resource(global) => {
                    (self.b.emit(Op::Element(global), Type::Ptr, &[self.b.resize(index, Type::I32)]), block)
                }
                (Kind::Sequence { element, .. }, ..) if in_descriptors => (self.b.advance(address, index, 1), *element),
                (Kind::Sequence { element, stride, .. }, ..) => (self.b.advance(address, index, *stride), *element),
                (Kind::Struct { members, .. }, ..) => {
                    let member = self.b.bits(index).and_then(|index| members.get(usize::try_from(index).ok()?));
                    let member = member.ok_or_else(|| inst.invalid("names no member of the struct"))?;
                    (self.b.offset(address, member.offset), member.shape)
                }
                _ => return Err(inst.invalid("has more indices than its type has levels")),
            };
        }
        self.define_operand(
            inst,
            Operand { shape: self.shapes.of(inst.ty)?, scalars: [address].into(), pointee: Some(shape) },
        )
    }

    fn is_resource(&self, global: crate::GlobalId) -> bool {
        matches!(self.program.globals[global].storage, crate::program::Storage::Resource(_))
    }

    fn array_length(&mut self, inst: &Inst, block: ShapeId) -> Result<()> {
        let (address, number) = (self.scalar(inst, 0)?, inst.word(1)? as usize);
        let member =
            if let Kind::Struct { members, .. } = &self.shapes[block].kind { members.get(number) } else { None };
        let Some((offset, &Kind::Sequence { stride: stride @ 1.., .. })) =
            member.map(|m| (m.offset, &self.shapes[m.shape].kind))
        else {
            return Err(inst.invalid("names no runtime array"));
        };
        let bytes = self.b.emit(Op::Extent, Type::I64, &[self.b.offset(address, offset)]);
        self.define(inst, [self.b.resize(self.b.binary(ScalarOp::UDiv, bytes, stride), self.result_component(inst)?)])
    }
}

fn space_of(class: Option<StorageClass>) -> Space {
    match class {
        Some(StorageClass::Function | StorageClass::Private | StorageClass::Input) => Space::Private,
        Some(StorageClass::Workgroup) => Space::Shared,
        Some(StorageClass::Generic) | None => Space::Generic,
        Some(_) => Space::Device,
    }
}
