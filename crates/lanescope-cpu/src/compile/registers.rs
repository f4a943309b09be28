//! Gives each value a register, in one scan. Reusing them keeps a batch's working set in the first-level cache, and
//! sharing one between a parameter and its argument saves a move.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::SecondaryMap;
use lanescope_ir::flow::Flow;
use lanescope_ir::uniformity::Uniformity;
use lanescope_ir::{Function, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::lifetimes::Lifetimes;
use crate::mask::{LANES, Mask};
use crate::vector::Reg;

const UNIFORM_BYTES: u64 = 8;

/// Hands out the bytes of a frame.
pub(super) struct FrameLayout {
    size: u64,
    /// Small registers are cut from a block of their own, so that they share cache lines.
    small: std::ops::Range<u64>,
}

impl FrameLayout {
    const SMALL_BLOCK: u64 = 256;

    fn new() -> Self {
        // The first register is `Reg::ZERO`.
        Self { size: Self::SMALL_BLOCK, small: UNIFORM_BYTES..Self::SMALL_BLOCK }
    }

    pub(super) fn size(&self) -> u64 {
        self.size
    }

    /// Offsets wrap in a frame of over 4 GiB, which is refused before it runs.
    fn take(&mut self, bytes: u64) -> Reg {
        if bytes >= Self::SMALL_BLOCK {
            self.size += bytes;
            return Reg::varying((self.size - bytes) as u32);
        }
        self.small.start = self.small.start.next_multiple_of(bytes);
        if self.small.is_empty() {
            self.small = self.size..self.size + Self::SMALL_BLOCK;
            self.size = self.small.end;
        }
        self.small.start += bytes;
        let offset = (self.small.start - bytes) as u32;
        if bytes == UNIFORM_BYTES { Reg::uniform(offset) } else { Reg::varying(offset) }
    }

    pub(super) fn uniform(&mut self) -> Reg {
        self.take(UNIFORM_BYTES)
    }

    pub(super) fn varying(&mut self, ty: Type) -> Reg {
        self.take(varying_bytes(ty))
    }
}

fn varying_bytes(ty: Type) -> u64 {
    if ty == Type::Bool { size_of::<Mask>() as u64 } else { u64::from(ty.bytes()) * LANES as u64 }
}

struct Register {
    reg: Reg,
    bytes: u64,
    holder: Value,
    /// When its holder is last read.
    busy_until: u32,
    /// A loop's parameter gets the register back at the latch, so until then it may be lent only within the loop.
    reserved_until: u32,
}

impl Register {
    fn free_at(&self) -> u32 {
        self.busy_until.max(self.reserved_until)
    }
}

struct Allocator<'a> {
    function: &'a Function,
    flow: &'a Flow,
    lifetimes: &'a Lifetimes,
    frame: FrameLayout,
    registers: Vec<Register>,
    assigned: SecondaryMap<Value, Option<usize>>,
    /// Each register that is in use, by the time at which it was last known to come free.
    in_use: BinaryHeap<Reverse<(u32, usize)>>,
    /// By size. The most recently used come last.
    free: FxHashMap<u64, Vec<usize>>,
}

pub(super) fn allocate(
    function: &Function,
    flow: &Flow,
    uniformity: &Uniformity,
    lifetimes: &Lifetimes,
) -> (SecondaryMap<Value, Option<Reg>>, FrameLayout) {
    let mut allocator = Allocator {
        function,
        flow,
        lifetimes,
        frame: FrameLayout::new(),
        registers: Vec::new(),
        assigned: SecondaryMap::new(),
        in_use: BinaryHeap::new(),
        free: FxHashMap::default(),
    };
    // Each value, with its index if it is a parameter.
    let mut values: Vec<(Value, Option<usize>)> = Vec::new();
    // For the argument on a latch's edge, the parameter that it becomes.
    let mut becomes: SecondaryMap<Value, Option<Value>> = SecondaryMap::new();
    for (position, &block) in function.layout.iter().enumerate() {
        let block = &function.blocks[block];
        values.extend(block.params.iter().enumerate().map(|(index, &param)| (param, Some(index))));
        let has_register = |&&value: &&Value| lifetimes.needed.contains(value) && function.ty(value) != Type::Void;
        values.extend(block.body.iter().filter(has_register).map(|&value| (value, None)));
        if let (Some(_), Some(back)) = (flow.latch[position], flow.incoming[position].last()) {
            back.get(function).args.iter().zip(&block.params).for_each(|(&arg, &param)| becomes[arg] = Some(param));
        }
    }
    values.sort_by_key(|&(value, _)| lifetimes.of[value].start);
    let mut regs = SecondaryMap::new();
    for (value, param_index) in values {
        let bytes = if uniformity.varies(value) { varying_bytes(function.ty(value)) } else { UNIFORM_BYTES };
        let shared = param_index.and_then(|index| allocator.inherited(value, index, bytes));
        let index = shared
            .or_else(|| allocator.lent(value, becomes[value]?, bytes))
            .unwrap_or_else(|| allocator.fresh(value, bytes));
        regs[value] = Some(allocator.assign(value, index));
    }
    (regs, allocator.frame)
}

impl Allocator<'_> {
    /// The register of an argument of this parameter that is not read once the parameter's block starts.
    ///
    /// The argument may still be read after the parameter's first write, since a move sets only the lanes that take its
    /// edge. But it must not be written after that, as it would be in a loop that the edge leaves.
    fn inherited(&self, param: Value, index: usize, bytes: u64) -> Option<usize> {
        let (lifetimes, position) = (self.lifetimes, self.lifetimes.homes[param]);
        let life = lifetimes.of[param];
        let last_read = if bytes == UNIFORM_BYTES { life.start } else { lifetimes.blocks[position].start };
        self.flow.incoming[position].iter().map(|edge| edge.get(self.function).args[index]).find_map(|arg| {
            let held = self.assigned[arg]?;
            let register = &self.registers[held];
            let is_settled = lifetimes.blocks[lifetimes.homes[arg]].start < life.start;
            (register.holder == arg
                && register.bytes == bytes
                && is_settled
                && register.busy_until <= last_read
                && self.may_borrow(register, param))
            .then_some(held)
        })
    }

    /// The register of the loop parameter that `value` becomes, if that is no longer read.
    fn lent(&self, value: Value, param: Value, bytes: u64) -> Option<usize> {
        let held = self.assigned[param]?;
        let (register, start) = (&self.registers[held], self.lifetimes.of[value].start);
        let is_inside = self.lifetimes.homes[value] >= self.lifetimes.homes[param];
        (is_inside && register.bytes == bytes && register.busy_until <= start && self.may_borrow(register, value))
            .then_some(held)
    }

    fn may_borrow(&self, register: &Register, value: Value) -> bool {
        let life = self.lifetimes.of[value];
        register.reserved_until < life.start || life.end <= register.reserved_until
    }

    fn fresh(&mut self, value: Value, bytes: u64) -> usize {
        let life = self.lifetimes.of[value];
        // A parameter is written by one of several moves, so it takes no register that another may still read.
        let now = life.start.saturating_sub((self.function.nodes[value].op == Op::Param).into());
        while let Some(&Reverse((_, index))) = self.in_use.peek().filter(|Reverse((time, _))| *time <= now) {
            self.in_use.pop();
            let register = &self.registers[index];
            if register.free_at() <= now {
                self.free.entry(register.bytes).or_default().push(index);
            } else {
                self.in_use.push(Reverse((register.free_at(), index)));
            }
        }
        let index = self.free.get_mut(&bytes).and_then(Vec::pop).unwrap_or_else(|| {
            self.registers.push(Register {
                reg: self.frame.take(bytes),
                bytes,
                holder: value,
                busy_until: 0,
                reserved_until: 0,
            });
            self.registers.len() - 1
        });
        self.in_use.push(Reverse((life.end, index)));
        index
    }

    fn assign(&mut self, value: Value, index: usize) -> Reg {
        let register = &mut self.registers[index];
        (register.holder, register.busy_until) = (value, self.lifetimes.of[value].end);
        if let (Op::Param, Some(latch)) = (self.function.nodes[value].op, self.flow.latch[self.lifetimes.homes[value]])
        {
            register.reserved_until = register.reserved_until.max(self.lifetimes.blocks[latch].end + 1);
        }
        self.assigned[value] = Some(index);
        register.reg
    }
}
