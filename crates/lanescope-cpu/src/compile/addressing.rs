//! Regroups the steps of each address into the form that accesses run fastest: a uniform pointer, one varying index,
//! and a constant.

use cranelift_entity::SecondaryMap;
use lanescope_ir::op::Builtin;
use lanescope_ir::scalar::ScalarOp;
use lanescope_ir::uniformity::Uniformity;
use lanescope_ir::{Function, Op, Origin, Type, Value};
use smallvec::SmallVec;

use crate::geometry::Geometry;

/// Longer chains are left as they are, so that the work stays in step with the function's size.
const MAX_STEPS: usize = 12;
const MAX_DEPTH: usize = 4;

#[derive(Clone, Copy)]
struct Term {
    index: Value,
    scale: u64,
}

pub(super) fn regroup(function: &mut Function, uniformity: &Uniformity, geometry: &Geometry) {
    let bounds = upper_bounds(function, geometry);
    for block in function.layout.clone() {
        let mut body = Vec::new();
        for value in std::mem::take(&mut function.blocks[block].body) {
            let node = &function.nodes[value];
            if node.op.space().is_some() {
                let (pointer, origin) = (node.args[0], node.origin);
                let mut writer = Writer { function, body: &mut body, origin };
                if let Some(regrouped) = writer.address(pointer, uniformity, &bounds) {
                    function.nodes[value].args[0] = regrouped;
                }
            }
            body.push(value);
        }
        function.blocks[block].body = body;
    }
}

struct Writer<'a> {
    function: &'a mut Function,
    body: &'a mut Vec<Value>,
    origin: Origin,
}

impl Writer<'_> {
    fn emit(&mut self, op: ScalarOp, ty: Type, args: &[Value]) -> Value {
        let value = self.function.node(Op::Scalar(op), ty, args, self.origin);
        self.body.push(value);
        value
    }

    fn advance(&mut self, pointer: Value, Term { index, scale }: Term) -> Value {
        let scale = self.function.number(Type::I64, scale);
        self.emit(ScalarOp::Advance, Type::Ptr, &[pointer, index, scale])
    }

    fn address(&mut self, mut root: Value, uniformity: &Uniformity, bounds: &Bounds) -> Option<Value> {
        let (mut uniform, mut varying, mut constant) =
            (SmallVec::<[Term; 4]>::new(), SmallVec::<[Term; 4]>::new(), 0i64);
        for _ in 0..MAX_STEPS {
            let Some(&[base, index, scale]) = self.function.made_by(ScalarOp::Advance, root) else { break };
            match self.function.distance(index, scale) {
                Some(bytes) => constant = constant.checked_add(bytes)?,
                None if uniformity.varies(index) => varying.push(Term { index, scale: self.function.bits(scale)? }),
                None => uniform.push(Term { index, scale: self.function.bits(scale)? }),
            }
            root = base;
        }
        if uniformity.varies(root) {
            return None;
        }
        let mut pointer = uniform.into_iter().rev().fold(root, |pointer, term| self.advance(pointer, term));
        if let Some(term) = self.combine(&varying, bounds) {
            let index = self.constant_last(term.index);
            pointer = self.advance(pointer, Term { index, ..term });
        }
        let index = self.function.number(Type::I64, constant as u64);
        Some(self.advance(pointer, Term { index, scale: 1 }))
    }

    /// Makes the addition of a constant the last step of an index, so that neighbouring accesses share the rest.
    fn constant_last(&mut self, index: Value) -> Value {
        let ty = self.function.ty(index);
        if let Some(&[narrow]) = self.function.made_by(ScalarOp::UConvert, index) {
            let narrow = self.constant_last(narrow);
            return self.emit(ScalarOp::UConvert, ty, &[narrow]);
        }
        let Some((rest, bits)) = self.split(index, MAX_DEPTH) else { return index };
        let constant = self.function.number(ty, bits);
        self.emit(ScalarOp::Add, ty, &[rest, constant])
    }

    /// An integer as the sum of a value and a constant, if it has one within this many operations.
    fn split(&mut self, value: Value, depth: usize) -> Option<(Value, u64)> {
        let (node, depth) = (&self.function.nodes[value], depth.checked_sub(1)?);
        let (Op::Scalar(op), ty, &[a, b]) = (node.op, node.ty, &node.args[..]) else { return None };
        let (args, bits) = match (op, self.function.bits(b)) {
            (ScalarOp::Add, Some(bits)) => {
                let (rest, more) = self.split(a, depth).unwrap_or((a, 0));
                return Some((rest, bits.wrapping_add(more)));
            }
            (ScalarOp::Add, None) => match (self.split(a, depth), self.split(b, depth)) {
                (None, None) => return None,
                (first, second) => {
                    let ((a, first), (b, second)) = (first.unwrap_or((a, 0)), second.unwrap_or((b, 0)));
                    ([a, b], first.wrapping_add(second))
                }
            },
            (ScalarOp::Mul | ScalarOp::Shl, Some(by)) => {
                let factor = if op == ScalarOp::Mul { by } else { 1 << (by % u64::from(ty.bits())) };
                self.split(a, depth).map(|(rest, bits)| ([rest, b], bits.wrapping_mul(factor)))?
            }
            _ => return None,
        };
        Some((self.emit(op, ty, &args), bits))
    }

    /// Adds terms up in units of their common divisor: in 32 bits if that cannot wrap, else in 64.
    fn combine(&mut self, terms: &[Term], bounds: &Bounds) -> Option<Term> {
        if terms.len() < 2 {
            return terms.first().copied();
        }
        let unit = terms.iter().fold(0, |unit, term| gcd(unit, term.scale)).max(1);
        let most = terms.iter().try_fold(0u64, |most, term| {
            most.checked_add(u64::from(bounds[term.index]?).checked_mul(term.scale / unit)?)
        });
        let ty = if most.is_some_and(|most| i32::try_from(most).is_ok()) { Type::I32 } else { Type::I64 };
        let mut sum = None;
        for term in terms {
            let (index, factor) =
                (self.emit(ScalarOp::SConvert, ty, &[term.index]), self.function.number(ty, term.scale / unit));
            let product = self.emit(ScalarOp::Mul, ty, &[index, factor]);
            sum = Some(sum.map_or(product, |sum| self.emit(ScalarOp::Add, ty, &[sum, product])));
        }
        sum.map(|index| Term { index, scale: unit })
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// For the integers that are known to be small and not negative, the most that they can be.
type Bounds = SecondaryMap<Value, Option<u32>>;

fn upper_bounds(function: &Function, geometry: &Geometry) -> Bounds {
    let mut bounds = Bounds::new();
    for value in function.instructions() {
        let node = &function.nodes[value];
        let bound = |arg: usize| {
            node.args.get(arg).and_then(|&arg| function.bits(arg).map_or(bounds[arg], |bits| u32::try_from(bits).ok()))
        };
        let (a, b) = (bound(0), bound(1));
        let constant = node.args.get(1).and_then(|&arg| function.bits(arg)).and(b);
        let most = match node.op {
            Op::Builtin(Builtin::LocalIndex) => Some(geometry.invocations as u32 - 1),
            Op::Builtin(Builtin::LocalId(dimension)) => Some(geometry.grid.group_size[usize::from(dimension)] - 1),
            Op::Scalar(ScalarOp::And | ScalarOp::UMin) => a.into_iter().chain(b).min(),
            Op::Scalar(ScalarOp::LShr | ScalarOp::AShr | ScalarOp::SRem | ScalarOp::UConvert | ScalarOp::SConvert) => a,
            Op::Scalar(ScalarOp::UDiv | ScalarOp::SDiv) => {
                a.zip(constant).and_then(|(a, divisor)| a.checked_div(divisor))
            }
            Op::Scalar(ScalarOp::URem) => constant.filter(|&divisor| divisor > 0),
            Op::Scalar(ScalarOp::Add | ScalarOp::Or | ScalarOp::Xor) => a.zip(b).and_then(|(a, b)| a.checked_add(b)),
            Op::Scalar(ScalarOp::Mul) => a.zip(b).and_then(|(a, b)| a.checked_mul(b)),
            Op::Scalar(ScalarOp::Shl) => a.zip(constant).and_then(|(a, shift)| a.checked_mul(1u32.checked_shl(shift)?)),
            _ => None,
        };
        bounds[value] = most.filter(|&most| node.ty.is_int() && u64::from(most) < node.ty.sign_bit());
    }
    bounds
}
