//! Loads, stores, atomics and barriers.

use lanescope_ir::op::{AtomicOp, Order, Scope, Space};
use lanescope_ir::scalar::ScalarOp as S;
use lanescope_ir::{Function, Op, Type, Value};

use super::values::{ZERO_WORD, constant};
use super::vectors::{Run, moved_type, split};
use super::{NOTHING, Selector, ZERO, number, shifted, word};
use crate::backend::instructions::{self, ATOMIC_TAIL, THREADGROUP_ATOMIC_TAIL};
use crate::backend::mir::{Arg, Kind, Shape, Source};
use crate::backend::storage::{Storage, writes_device};
use crate::isa::{Modifiers, Opcode, Operand, Width};

/// The position of the first block of a function that may have written device memory when it ends.
pub(super) fn first_device_write(function: &Function, storage: &Storage) -> usize {
    let writes = |&block: &_| function.blocks[block].body.iter().any(|&value| writes_device(function.nodes[value].op));
    let found = if storage.has_helpers {
        storage.has_device_writes.then_some(0)
    } else {
        function.layout.iter().position(writes)
    };
    found.unwrap_or(usize::MAX)
}

/// The base, the index, its extension and its shift.
type DeviceAddress = [Arg; 4];

impl Selector<'_> {
    pub(super) fn transfer(&mut self, value: Value) {
        let Some(run) = self.runs.remove(&value) else { return };
        let bytes: u32 = run.members.iter().map(|&member| moved_type(self.ir, member).bytes()).sum();
        let shape =
            Shape { width: if run.size == 4 { Width::Word } else { Width::Half }, count: (bytes / run.size) as u8 };
        let (node, position) = (&self.ir.nodes[value], self.position());
        let before = self.function.blocks[position].body.len();
        match node.op {
            Op::Load(access) => self.load(&run, shape, access.volatile),
            _ => self.store(&run, shape),
        }
        if let Op::Global(buffer) = self.ir.nodes[self.derivations.of(node.args[0]).root].op
            && !self.context.program.may_alias
        {
            self.function.blocks[position].body[before..].iter_mut().for_each(|inst| inst.buffer = Some(buffer));
        }
    }

    fn load(&mut self, run: &Run, shape: Shape, is_volatile: bool) {
        let (opcode, args) = self.access(run, shape, Arg::Result);
        let loaded = if is_volatile {
            self.perform(opcode, Some(shape), &args).expect("it was given a shape")
        } else {
            self.define(Kind::Machine { opcode, saturates: false }, shape, args)
        };
        let mut first = 0;
        for &member in &run.members {
            let shape = Shape::of(self.ir.ty(member));
            self.sources[member] = Some(self.part(loaded, first, shape));
            first += shape.halves();
        }
    }

    fn store(&mut self, run: &Run, shape: Shape) {
        let parts: Vec<_> = run.members.iter().map(|&member| self.stored(self.ir.nodes[member].args[1])).collect();
        let values = if let [only] = parts[..] { only } else { self.collect(shape, &parts) };
        let (opcode, args) = self.access(run, shape, values.into());
        self.perform(opcode, None, &args);
    }

    /// A byte's register needs no zeros above it to be stored.
    fn stored(&mut self, value: Value) -> Source {
        match self.ir.made_by(S::UConvert, value).or(self.ir.made_by(S::SConvert, value)) {
            Some(&[wide]) if self.ir.ty(value) == Type::I8 && matches!(self.ir.ty(wide), Type::I16 | Type::I32) => {
                let wide = self.source(wide);
                self.part(wide, 0, Shape::HALF)
            }
            _ => self.source(value),
        }
    }

    /// A load if the values are its result, else a store.
    fn access(&mut self, run: &Run, shape: Shape, values: Arg) -> (Opcode, Vec<Arg>) {
        let (is_load, layout) = (values == Arg::Result, instructions::layout(run.size, shape.count));
        let [format, mask] = layout.map(Arg::Fixed);
        match run.space {
            Space::Shared => {
                let [base, offset] = self.threadgroup_address(run.pointer, run.offset, run.size);
                let opcode = if is_load { Opcode::ThreadgroupLoad } else { Opcode::ThreadgroupStore };
                (opcode, vec![format, mask, values, base, offset])
            }
            Space::Private => {
                let varying = self.offset_in_own_memory(run.pointer);
                let offset = self.plus(varying, run.offset, Shape::WORD);
                instructions::stack_access(is_load, layout, values, offset.into(), Arg::Fixed)
            }
            _ => {
                let address = self.device_address(run.pointer, run.offset, run.size, 2);
                let coherence = (!is_load).then_some(ZERO);
                let args = [ZERO, format, mask, values].into_iter().chain(address).chain(coherence).collect();
                (if is_load { Opcode::DeviceLoad } else { Opcode::DeviceStore }, args)
            }
        }
    }

    /// The bytes that a pointer lies from null.
    fn offset_in_own_memory(&self, pointer: Option<Value>) -> Option<Value> {
        pointer.map(|pointer| self.ir.made_by(S::Advance, pointer).expect("addresses have been lowered")[1])
    }

    /// The low bits of a sum. A shift that nobody else needs is done on the way.
    fn plus(&mut self, varying: Option<Value>, bytes: i64, shape: Shape) -> Source {
        let whole = Source::Constant((bytes as u32).into(), Shape::WORD);
        let Some(varying) = varying else { return self.part(whole, 0, shape) };
        if bytes == 0 {
            let source = self.source(varying);
            return self.part(source, 0, shape);
        }
        let [addend, shift] = self.addend(varying);
        self.compute(Opcode::Iadd, shape, [whole.into(), addend, shift])
    }

    fn threadgroup_address(&mut self, pointer: Option<Value>, bytes: i64, size: u32) -> [Arg; 2] {
        let varying = self.offset_in_own_memory(pointer);
        match i16::try_from(bytes) {
            Ok(bytes) if bytes % size as i16 == 0 => {
                [self.plus(varying, 0, Shape::HALF).into(), number((bytes / size as i16).into())]
            }
            _ => [self.plus(varying, bytes, Shape::HALF).into(), ZERO],
        }
    }

    fn device_address(&mut self, pointer: Option<Value>, bytes: i64, size: u32, most_shift: u32) -> DeviceAddress {
        let elements = Some(bytes / i64::from(size)).filter(|_| bytes % i64::from(size) == 0);
        if let Some(address) =
            pointer.zip(elements).and_then(|(pointer, elements)| self.indexed(pointer, elements, size, most_shift))
        {
            return address;
        }
        let base = pointer.map_or(Source::Constant(0, Shape::PAIR), |pointer| self.source(pointer));
        match elements.and_then(|elements| i32::try_from(elements).ok()) {
            Some(elements) if i16::try_from(elements).is_ok() => {
                [base.into(), number(elements.into()), word("signed"), NOTHING]
            }
            Some(elements) => [base.into(), constant(elements as u64), word("signed"), NOTHING],
            None => [self.moved(base, bytes).into(), ZERO, word("signed"), NOTHING],
        }
    }

    /// If the instruction can do the pointer's last step itself.
    fn indexed(&mut self, pointer: Value, elements: i64, size: u32, most_shift: u32) -> Option<DeviceAddress> {
        let &[base, index, scale] = self.ir.made_by(S::Advance, pointer)? else { return None };
        let shift = (0..=2).find(|shift| self.ir.bits(scale) == Some(u64::from(size) << shift))?;
        let is_plain = elements == 0 && shift <= most_shift;
        // Only from the start of a buffer is 32-bit arithmetic on the index sure to be right.
        if !is_plain && !matches!(self.ir.nodes[base].op, Op::Global(_) | Op::Element(_)) {
            return None;
        }
        let index = if self.ir.ty(index) == Type::I32 { self.signed(index) } else { self.extended(index) };
        let Arg::Read(source, modifiers) = index else { return None };
        let shape = Some(self.function.shape(source)).filter(|&shape| shape != Shape::PAIR)?;
        let extension =
            word(if modifiers.has(Modifiers::SIGN_EXTEND) && (is_plain || size > 1) { "signed" } else { "unsigned" });
        let base = self.arg(base);
        Some(if is_plain && shape == Shape::WORD {
            [base, source.into(), extension, shifted(shift.into())]
        } else {
            let index = if shape == Shape::WORD { source.into() } else { index };
            let (opcode, args) = match elements {
                -255..0 if shift == 0 => (Opcode::Isub, [index, number(-elements), NOTHING]),
                _ => (Opcode::Iadd, [constant(elements as u64), index, shifted(shift.into())]),
            };
            [base, self.compute(opcode, Shape::WORD, args).into(), extension, NOTHING]
        })
    }

    /// A load is an `or` with zero, and a store an exchange, since the coherent forms of both are not known for sure.
    pub(super) fn atomic(&mut self, value: Value, op: AtomicOp, space: Space, order: Order) -> Option<Source> {
        let args = &self.ir.nodes[value].args;
        let data: Vec<_> = args[1..].iter().map(|&arg| self.source(arg)).collect();
        let new = match data[..] {
            [new, expected] => self.collect(Shape::PAIR, &[new, expected]),
            _ => data.first().copied().unwrap_or(ZERO_WORD),
        };
        let shape = (self.uses[value] > 0).then_some(Shape::WORD);
        let (name, old) =
            (word(atomic_name(op)), if shape.is_some() { Arg::Result } else { Arg::Fixed(Operand::Absent) });
        let (pointer, bytes) = split(self.ir, args[0]);
        let (opcode, args) = if space == Space::Shared {
            let varying = self.offset_in_own_memory(pointer);
            let base = self.plus(varying, bytes, Shape::HALF);
            (
                Opcode::ThreadgroupAtomic,
                [&[name, old, base.into(), ZERO, new.into()], &THREADGROUP_ATOMIC_TAIL.map(number)[..]].concat(),
            )
        } else {
            let [base, index, extension, _] = self.device_address(pointer, bytes, 4, 0);
            (
                Opcode::Atomic,
                [&[name, ZERO, old, base, index, extension, new.into()], &ATOMIC_TAIL.map(number)[..]].concat(),
            )
        };
        if order.release {
            self.fence();
        }
        let old = self.perform(opcode, shape, &args);
        if order.acquire {
            self.fence();
        }
        old
    }

    fn fence(&mut self) {
        let last = self.function.blocks[self.position()].body.last();
        if last.is_none_or(|inst| inst.opcode() != Some(Opcode::MemoryBarrier)) {
            self.perform(Opcode::MemoryBarrier, None, &[1, 2, 9].map(number));
        }
    }

    /// A SIMD group is always in step, so its barrier only orders memory.
    pub(super) fn barrier(&mut self, op: Op) {
        if op != Op::Barrier(Scope::Workgroup) {
            return self.fence();
        }
        let position = self.position();
        let may_have_written = match self.function.loops(position).last() {
            Some((_, latch)) => self.first_device_write <= latch,
            None if self.context.storage.has_helpers => self.context.storage.has_device_writes,
            None => self.has_written_device,
        };
        if may_have_written {
            self.fence();
        }
        self.perform(Opcode::ThreadgroupBarrier, None, &[]);
    }
}

fn atomic_name(op: AtomicOp) -> &'static str {
    match op {
        AtomicOp::Store | AtomicOp::Exchange => "xchg",
        AtomicOp::CompareExchange => "cmpxchg",
        AtomicOp::Load | AtomicOp::Update(S::Or) => "or",
        AtomicOp::Update(S::Add) => "add",
        AtomicOp::Update(S::Sub) => "sub",
        AtomicOp::Update(S::UMin) => "umin",
        AtomicOp::Update(S::SMin) => "imin",
        AtomicOp::Update(S::UMax) => "umax",
        AtomicOp::Update(S::SMax) => "imax",
        AtomicOp::Update(S::And) => "and",
        AtomicOp::Update(S::Xor) => "xor",
        AtomicOp::Update(op) => unreachable!("an atomic {op:?} has become a loop"),
    }
}
