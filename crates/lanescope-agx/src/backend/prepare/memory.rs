//! The accesses that no one instruction does: copies, generic and unaligned ones, and atomics on floats.

use lanescope_ir::builder::Builder;
use lanescope_ir::function::Node;
use lanescope_ir::op::{Access, AtomicOp, Order, Space};
use lanescope_ir::scalar::ScalarOp as S;
use lanescope_ir::{Function, Op, Type, Value, passes, pointer};

use crate::backend::storage::{PRIVATE_TAG, SHARED_TAG, Storage};

/// A copy of so many elements needs no loop.
const MOST_UNROLLED: u64 = 16;

pub(super) fn expand_copies(function: &mut Function) {
    passes::rewrite(function, |b, _, node| {
        let (Op::Copy, &[target, source, bytes]) = (node.op, &node.args[..]) else { return None };
        let in_words = b.bits(bytes).is_some_and(|bytes| bytes % 4 == 0)
            && is_word_aligned(b, target)
            && is_word_aligned(b, source);
        let ty = if in_words { Type::I32 } else { Type::I8 };
        let count = b.resize(b.lshr(bytes, ty.bytes().ilog2()), Type::I32);
        let at = |pointer, index| b.advance(pointer, index, ty.bytes().into());
        let load = |index| b.emit(Op::Load(Access::plain(Space::Generic)), ty, &[at(source, index)]);
        let store =
            |index, value| b.emit(Op::Store(Access::plain(Space::Generic)), Type::Void, &[at(target, index), value]);
        if let Some(count @ ..=MOST_UNROLLED) = b.bits(count) {
            let indices: Vec<_> = (0..count).map(|index| b.int(Type::I32, index)).collect();
            let values: Vec<_> = indices.iter().map(|&index| load(index)).collect();
            indices.into_iter().zip(values).for_each(|(index, value)| _ = store(index, value));
            return Some(nothing(b));
        }
        let round = |index: &[Value]| {
            store(index[0], load(index[0]));
            let next = b.add(index[0], 1);
            (b.ne(next, count), vec![next])
        };
        b.choose(b.ne(count, 0), || b.repeat(&[b.like(count, 0)], round), || vec![count]);
        Some(nothing(b))
    });
}

/// Stands for an instruction that has no value.
fn nothing(b: &Builder) -> Value {
    b.int(Type::Bool, 0)
}

/// Variables and buffers start on a word.
fn is_word_aligned(b: &Builder, mut pointer: Value) -> bool {
    const MAX_STEPS: usize = 16;
    let function = b.function();
    for _ in 0..MAX_STEPS {
        match function.made_by(S::Advance, pointer) {
            Some(&[base, index, scale]) => {
                let step = function.distance(index, scale).map(|bytes| bytes as u64).or(function.bits(scale));
                if step.is_none_or(|bytes| bytes % 4 != 0) {
                    return false;
                }
                pointer = base;
            }
            _ => return matches!(function.nodes[pointer].op, Op::Slot(_) | Op::Global(_) | Op::Element(_)),
        }
    }
    false
}

/// Makes each access through a generic pointer one in each space that the program has.
pub(super) fn dispatch_generic(function: &mut Function, storage: &Storage) {
    let tagged = [(Space::Shared, storage.has_shared), (Space::Private, storage.has_private)];
    let spaces: Vec<_> = tagged.into_iter().filter_map(|(space, is_used)| is_used.then_some(space)).collect();
    passes::rewrite(function, |b, _, node| match node.op {
        Op::Within(space) => Some(b.select(is_in(b, node.args[0], space), node.args[0], 0)),
        op if op.space() == Some(Space::Generic) => {
            Some(dispatch(b, node, &spaces).pop().unwrap_or_else(|| nothing(b)))
        }
        _ => None,
    });
}

fn is_in(b: &Builder, address: Value, space: Space) -> Value {
    let high = b.resize(b.lshr(b.as_int(address), 32), Type::I32);
    // An offset may be negative, so the tag's pointers lie on both sides of its own.
    let is_tagged = |tag, count: u32| {
        let first = (pointer::new(tag, -pointer::MAX_OFFSET) >> 32) as u32;
        b.ult(b.sub(high, first), count * (pointer::new(1, 0) >> 32) as u32)
    };
    match space {
        Space::Shared => is_tagged(SHARED_TAG, 1),
        Space::Private => is_tagged(PRIVATE_TAG, 1),
        Space::Device => b.not(is_tagged(SHARED_TAG, 2)),
        Space::Generic => b.int(Type::Bool, 1),
    }
}

fn dispatch(b: &Builder, node: &Node, spaces: &[Space]) -> Vec<Value> {
    let access = |space| {
        let op = match node.op {
            Op::Load(access) => Op::Load(Access { space, ..access }),
            Op::Store(access) => Op::Store(Access { space, ..access }),
            Op::Atomic(op, _, order) => Op::Atomic(op, space, order),
            op => op,
        };
        Vec::from_iter(Some(b.emit(op, node.ty, &node.args)).filter(|_| node.ty != Type::Void))
    };
    match spaces {
        [] => access(Space::Device),
        [space, rest @ ..] => b.choose(is_in(b, node.args[0], *space), || access(*space), || dispatch(b, node, rest)),
    }
}

pub(super) fn expand_accesses(function: &mut Function) {
    passes::rewrite(function, |b, _, node| match (node.op, &node.args[..]) {
        (Op::Load(access), &[address]) if access.unaligned => {
            let (access, ty) = (Access { unaligned: false, ..access }, Type::int(node.ty.bits())?);
            let byte = |at: u32| {
                b.shl(b.resize(b.emit(Op::Load(access), Type::I8, &[b.offset(address, at.into())]), ty), 8 * at)
            };
            let bits = (0..ty.bytes()).map(byte).reduce(|low, high| b.or(low, high))?;
            Some(b.bitcast(bits, node.ty))
        }
        (Op::Store(access), &[address, value]) if access.unaligned => {
            let (access, bits) = (Access { unaligned: false, ..access }, b.as_int(value));
            let byte = |at: u32| {
                let args = [b.offset(address, at.into()), b.resize(b.lshr(bits, 8 * at), Type::I8)];
                b.emit(Op::Store(access), Type::Void, &args)
            };
            (0..b.ty(bits).bytes()).map(byte).reduce(|_, last| last)
        }
        (Op::Atomic(op, Space::Private, _), &[address, ref data @ ..]) => {
            let old = b.emit(Op::Load(Access::plain(Space::Private)), node.ty, &[address]);
            let new = match (op, data) {
                (AtomicOp::Update(op), &[value]) => b.binary(op, old, value),
                (AtomicOp::CompareExchange, &[value, expected]) => {
                    b.select(b.eq(b.as_int(old), b.as_int(expected)), value, old)
                }
                _ => data.first().copied().unwrap_or(old),
            };
            b.emit(Op::Store(Access::plain(Space::Private)), Type::Void, &[address, new]);
            Some(old)
        }
        (Op::Atomic(AtomicOp::Update(op), space, order), &[address, value]) if node.ty.is_float() => {
            let atomic = |op, order, args: &[Value]| b.emit(Op::Atomic(op, space, order), Type::I32, args);
            let round = |seen: &[Value]| {
                let new = b.as_int(b.binary(op, b.bitcast(seen[0], node.ty), value));
                let found = atomic(AtomicOp::CompareExchange, order, &[address, new, seen[0]]);
                (b.ne(found, seen[0]), vec![found])
            };
            let first = atomic(AtomicOp::Load, Order::default(), &[address]);
            Some(b.bitcast(b.repeat(&[first], round)[0], node.ty))
        }
        _ => None,
    });
}
