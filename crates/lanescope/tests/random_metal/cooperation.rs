//! What threads do together: SIMD-group functions, barriers, and atomics whose order does not show.

use crate::generator::{Generator, Profile};
use crate::statements::Context;
use crate::types::{Scalar, Shape, Space, UINT};

/// Each counter sees only one of these operations, and no old value is used.
const ATOMICS: [&str; 7] = ["add", "sub", "min", "max", "and", "or", "xor"];

const BARRIER: &str = "threadgroup_barrier(mem_flags::mem_threadgroup);";

const HELPERS: [&str; 3] = [
    "uint active_lane(uint wanted, uint own) {
  return (ulong(simd_ballot(true)) >> wanted & 1ul) != 0ul ? wanted : own;
}",
    "uint exchange(threadgroup uint* slots, uint own, uint value, uint other) {
  slots[own] = value;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  value = slots[other];
  threadgroup_barrier(mem_flags::mem_threadgroup);
  return value;
}",
    "void add_by_exchange(device atomic_uint* counter, uint value) {
  uint old = atomic_load_explicit(counter, memory_order_relaxed);
  while (!atomic_compare_exchange_weak_explicit(counter, &old, old + value,
    memory_order_relaxed, memory_order_relaxed)) {}
}",
];

impl Generator {
    pub(crate) fn cooperation_prelude(&mut self) {
        self.line("struct Counters { atomic_uint of_uint[8]; atomic_int of_int[8]; };");
        if self.profile == Profile::Cooperation {
            for helper in HELPERS {
                let attribute = self.pick(&["", "[[clang::noinline]] "]);
                self.line(format!("{attribute}{helper}"));
            }
        }
    }

    pub(crate) fn open_threadgroup(&mut self) {
        if self.profile == Profile::Cooperation {
            self.line(format!("threadgroup uint slots[{}];", self.group_size));
            self.line("threadgroup atomic_uint tallies[7];");
            self.line("if (local < 7u) atomic_store_explicit(&tallies[local], hash, memory_order_relaxed);");
            self.line(BARRIER);
        }
    }

    pub(crate) fn close_threadgroup(&mut self) {
        if self.profile == Profile::Cooperation {
            self.line(BARRIER);
            self.line("hash += atomic_load_explicit(&tallies[local % 7u], memory_order_relaxed);");
        }
    }

    pub(crate) fn cooperate(&mut self, context: Context) {
        match self.below(if context.is_uniform { 10 } else { 5 }) {
            0..3 => self.among_active_lanes(),
            3 | 4 => self.atomic(),
            5 | 6 if self.group_size.is_multiple_of(32) => self.among_all_lanes(),
            7 | 8 if context.depth > 0 => self.uniform_flow(context),
            _ => {
                let (value, other) = (self.scalar(UINT, 1), self.scalar(UINT, 1));
                let call = format!("exchange(slots, local, {value}, {other} % {}u)", self.group_size);
                self.declare(Shape::Scalar(UINT), &call);
            }
        }
    }

    /// A branch or a loop that depends on the threadgroup alone, so that it may hold barriers.
    fn uniform_flow(&mut self, context: Context) {
        let (count, counter) = (format!("(table->m0[{}] + group) % 3u", self.below(8)), self.name("i"));
        let head = self.pick(&["if", "while"]);
        self.line(format!("uint {counter} = 0;"));
        self.braces(&format!("{head} ({counter}++ < {count})"), "}", |g| {
            let inner = Context { depth: context.depth - 1, rounds: context.rounds * 2, ..context };
            g.bind(&counter, Shape::Scalar(UINT), Space::Fixed);
            let outer = g.scope.len();
            g.cooperate(inner);
            g.statements(inner, 2);
            g.absorb_since(outer);
        });
    }

    fn simd_type(&mut self) -> Scalar {
        Some(self.scalar_type()).filter(|ty| ty.bits() < 64).unwrap_or(UINT)
    }

    fn among_active_lanes(&mut self) {
        let ty = self.simd_type();
        let value = self.scalar(ty, 1);
        let sum = self.pick(&["sum", "prefix_inclusive_sum", "prefix_exclusive_sum"]);
        let (ty, call) = match (self.below(9), ty) {
            (0..3, Scalar::Float(_)) => (ty, format!("bounded(simd_{sum}({value}))")),
            (0..3, _) => (ty, format!("{ty}(simd_{sum}({}({value})))", Scalar::Unsigned(ty.bits()))),
            (3, Scalar::Unsigned(_)) => (ty, format!("simd_{}({value})", self.pick(&["and", "or", "xor", "product"]))),
            (3 | 4, _) => (ty, format!("simd_{}({value})", self.pick(&["min", "max", "broadcast_first"]))),
            (5, _) => (UINT, format!("uint(ulong(simd_ballot{}))", self.condition(1))),
            (6, _) => (UINT, format!("uint(simd_{}{})", self.pick(&["all", "any"]), self.condition(1))),
            (7, _) => (ty, format!("simd_broadcast({value}, ushort(simd_max(lane)))")),
            _ => (ty, format!("simd_shuffle({value}, ushort(active_lane({} % 32u, lane)))", self.scalar(UINT, 1))),
        };
        self.declare(Shape::Scalar(ty), &call);
    }

    fn among_all_lanes(&mut self) {
        let ty = self.simd_type();
        let shape = self.pick(&[Shape::Scalar(ty), Shape::Vector(ty, 2)]);
        let function = self.pick(&["shuffle", "shuffle_xor", "shuffle_up", "shuffle_down", "shuffle_rotate_down"]);
        let operand = if self.one_in(3) { "table->m0[1] % 32u".to_owned() } else { self.below(32).to_string() };
        let call = format!("simd_{function}({}, ushort({operand}))", self.value(shape, 1));
        self.declare(shape, &call);
    }

    fn atomic(&mut self) {
        let index = self.below(ATOMICS.len() as u32) as usize;
        let (operation, value) = (ATOMICS[index], self.scalar(UINT, 1));
        let operands = match self.below(6) {
            0 => return self.line(format!("add_by_exchange(&counters->of_uint[7], {value});")),
            1 | 2 if self.current.is_none() => format!("&tallies[{index}], {value}"),
            3 => format!("&counters->of_int[{index}], int({value})"),
            _ => format!("&counters->of_uint[{index}], {value}"),
        };
        self.line(format!("atomic_fetch_{operation}_explicit({operands}, memory_order_relaxed);"));
    }
}
