//! What goes between lanes, in terms of what the machine can do there.
//!
//! Afterwards a shuffle is a broadcast or goes down, by an operand that is the same in all active lanes, or else is a
//! [`Shuffle::Index`] that selection does in four steps. The machine's shuffles up and by `xor` are not used, since
//! no test on hardware has covered them. A combination is one that the machine has, and all lanes of an indirect call have one target.

use lanescope_ir::builder::Builder;
use lanescope_ir::flow::Flow;
use lanescope_ir::function::Node;
use lanescope_ir::op::{Builtin, Shuffle, Span};
use lanescope_ir::scalar::ScalarOp as S;
use lanescope_ir::uniformity::{Together, Uniformity};
use lanescope_ir::{Function, Op, Type, Value, passes};
use rustc_hash::FxHashMap;

use crate::backend::select::reduction;

pub(super) const LANES: u8 = 32;
const QUAD: u8 = 4;

pub(super) fn expand(function: &mut Function) {
    let ops = || function.instructions().map(|value| function.nodes[value].op);
    if !ops().any(|op| matches!(op, Op::Shuffle(_) | Op::Combine(..) | Op::CallIndirect(_))) {
        return;
    }
    let uniformity = uniformity(function);
    let (mut varies, mut results) = (FxHashMap::default(), FxHashMap::<Value, Vec<Type>>::default());
    for value in function.instructions() {
        let node = &function.nodes[value];
        match node.op {
            Op::Shuffle(_) => _ = varies.insert(value, uniformity.varies(node.args[1])),
            Op::CallIndirect(_) => _ = varies.insert(value, uniformity.varies(node.args[0])),
            Op::Result(index) => {
                let types = results.entry(node.args[0]).or_default();
                types.resize(index as usize, Type::Void);
                types.push(node.ty);
            }
            _ => {}
        }
    }
    let mut returned: Option<Vec<Value>> = None;
    passes::rewrite(function, |b, value, node| {
        if let Op::Result(index) = node.op {
            return returned.as_ref().map(|values| values[index as usize]);
        }
        returned = None;
        match (node.op, &node.args[..]) {
            (Op::Shuffle(kind), &[moved, operand]) => shuffle(b, kind, moved, operand, varies[&value]),
            (Op::Combine(op, span), &[combined, identity]) => Some(combine(b, op, span, combined, identity)),
            (Op::CallIndirect(_), _) if varies[&value] => {
                returned = Some(call_each_target(b, node, &results.remove(&value).unwrap_or_default()));
                Some(node.args[0])
            }
            _ => None,
        }
    });
}

fn uniformity(function: &mut Function) -> Uniformity {
    passes::close_loops(function);
    Uniformity::new(function, &Flow::new(function), Together { same_workgroup: [true; 3], same_subgroup: true })
}

fn lane(b: &Builder) -> Value {
    b.emit(Op::Builtin(Builtin::Lane), Type::I32, &[])
}

fn broadcast(b: &Builder, value: Value, source: Value) -> Value {
    b.emit(Op::Shuffle(Shuffle::Broadcast), b.ty(value), &[value, source])
}

fn shuffle(b: &Builder, kind: Shuffle, value: Value, operand: Value, varies: bool) -> Option<Value> {
    let source = match kind {
        Shuffle::Index if !varies => return Some(broadcast(b, value, operand)),
        Shuffle::Xor => b.xor(lane(b), operand),
        Shuffle::Up => b.sub(lane(b), operand),
        Shuffle::Down if varies => b.add(lane(b), operand),
        _ => return None,
    };
    Some(b.emit(Op::Shuffle(Shuffle::Index), b.ty(value), &[value, source]))
}

fn combine(b: &Builder, op: S, span: Span, value: Value, identity: Value) -> Value {
    let ty = b.ty(value);
    let native = |span, value| b.emit(Op::Combine(op, span), ty, &[value, identity]);
    let has = |span| ty.bits() <= 32 && reduction(op, span).is_some();
    match span {
        Span::Cluster(1) => value,
        _ if ty == Type::I8 => {
            let widening = if matches!(op, S::SMin | S::SMax) { S::SConvert } else { S::UConvert };
            let [value, wide_identity] = [value, identity].map(|narrow| b.convert(widening, narrow, Type::I32));
            let wide = combine(b, op, span, value, wide_identity);
            // The first lane of a prefix gets the identity of the wider type.
            let is_ordered = matches!(op, S::SMin | S::SMax | S::UMin);
            b.resize(if is_ordered { b.binary(op, wide, wide_identity) } else { wide }, ty)
        }
        _ if has(span) => native(span, value),
        Span::Inclusive if has(Span::Exclusive) => b.binary(op, native(Span::Exclusive, value), value),
        // Each cluster takes a turn, in which the others stand aside.
        Span::Cluster(size) if has(Span::Cluster(LANES)) => {
            let whole = if size < QUAD { QUAD } else { LANES };
            let cluster = b.and(lane(b), u32::from(whole - size));
            (0..u32::from(whole)).step_by(size.into()).fold(identity, |result, first| {
                let is_ours = b.eq(cluster, first);
                b.select(is_ours, native(Span::Cluster(whole), b.select(is_ours, value, identity)), result)
            })
        }
        _ => combine_lane_by_lane(b, op, span, value, identity),
    }
}

/// Visits the active lanes from the lowest up.
fn combine_lane_by_lane(b: &Builder, op: S, span: Span, value: Value, identity: Value) -> Value {
    let active = b.emit(Op::Ballot { word: 0 }, Type::I32, &[b.int(Type::Bool, 1)]);
    let round = |state: &[Value]| {
        let (left, total) = (state[0], state[1]);
        let source = b.unary(S::TrailingZeros, left);
        let counts = match span {
            Span::Cluster(LANES) => b.int(Type::Bool, 1),
            Span::Cluster(size) => b.ult(b.xor(source, lane(b)), u32::from(size)),
            Span::Inclusive => b.binary(S::ULe, source, lane(b)),
            Span::Exclusive => b.ult(source, lane(b)),
        };
        let other = broadcast(b, value, source);
        let combined = match op {
            S::UMin | S::UMax => b.select(b.xor(b.ult(total, other), u32::from(op == S::UMax)), total, other),
            S::SMin | S::SMax => b.select(b.xor(b.slt(total, other), u32::from(op == S::SMax)), total, other),
            _ => b.binary(op, total, other),
        };
        let rest = b.and(left, b.sub(left, 1));
        (b.ne(rest, 0), vec![rest, b.select(counts, combined, total)])
    };
    b.repeat(&[active, identity], round)[1]
}

/// The lanes that share the first one's target call it, until none is left. Unused results have the type `Void`.
fn call_each_target(b: &Builder, call: &Node, results: &[Type]) -> Vec<Value> {
    let target = b.resize(b.as_int(call.args[0]), Type::I32);
    let used = || (0..).zip(results).filter(|(_, ty)| **ty != Type::Void);
    let round = |_: &[Value]| {
        let is_ours = b.eq(target, b.emit(Op::First, Type::I32, &[target]));
        let run = || {
            let call = b.emit(call.op, Type::Void, &call.args);
            used().map(|(index, &ty)| b.emit(Op::Result(index), ty, &[call])).collect()
        };
        let returned = b.choose(is_ours, run, || used().map(|(_, &ty)| b.int(ty, 0)).collect());
        (b.not(is_ours), returned)
    };
    let zeros: Vec<_> = used().map(|(_, &ty)| b.int(ty, 0)).collect();
    let mut returned = b.repeat(&zeros, round).into_iter();
    results.iter().map(|&ty| if ty == Type::Void { target } else { returned.next().unwrap_or(target) }).collect()
}
