//! Gives every access an address of the form that its instruction takes: a pointer, then a constant distance from it.
//!
//! Accesses near each other then share the pointer, and so its arithmetic and perhaps one vector instruction.
//!
//! - In threadgroup memory and on the stack, the pointer is null plus an offset in bytes.
//! - In a buffer that is known, it is the buffer plus one index. No buffer exceeds 4 GiB, so 32-bit arithmetic gives the
//!   right index for every access that is in bounds.

use cranelift_entity::SecondaryMap;
use lanescope_ir::builder::Builder;
use lanescope_ir::op::{Access, Space};
use lanescope_ir::scalar::ScalarOp as S;
use lanescope_ir::{Function, GlobalId, Op, Type, Value, passes};
use smallvec::SmallVec;

use crate::backend::arguments::{Arguments, GIVEN_STACK_WORDS};
use crate::backend::storage::{Home, Storage, Variables};
use crate::kernel::{Buffer, Content};

/// How far an index is searched for constants, and for narrower forms.
const MAX_DEPTH: u32 = 5;

/// A pointer with more indices than this is computed, and is then the root of those that follow.
const MOST_STEPS: usize = 8;

/// A root, then indices with their scales, then bytes.
#[derive(Clone)]
struct Chain {
    root: Value,
    steps: SmallVec<[(Value, u64); 2]>,
    bytes: i64,
}

/// A sum of scaled 32-bit values and a constant, modulo 2^32.
#[derive(Default)]
struct Sum {
    terms: Vec<(Value, u64)>,
    constant: u64,
}

pub(super) fn lower(function: &mut Function, storage: &Storage, variables: &Variables, arguments: &mut Arguments) {
    let mut lowerer = Lowerer { storage, variables, arguments, chains: SecondaryMap::new() };
    passes::rewrite(function, |b, value, node| match (node.op, &node.args[..]) {
        (Op::Scalar(S::Advance), &[base, index, scale]) => {
            lowerer.chains[value] = lowerer.chain(base).advanced(b, index, b.bits(scale)?);
            None
        }
        (Op::Extent, &[pointer]) => Some(lowerer.extent(b, pointer)),
        (op, &[pointer, ref rest @ ..]) => {
            let size = rest.first().map_or(node.ty, |&stored| b.ty(stored)).bytes().min(4);
            let address = lowerer.address(b, op.space()?, pointer, size.into());
            Some(b.emit(op, node.ty, &[&[address], rest].concat()))
        }
        _ => None,
    });
    passes::rewrite(function, |b, _, node| match node.op {
        Op::Element(array) if b.bits(node.args[0]).is_none() => {
            Some(lowerer.table_entry(b, array, node.args[0], 0, Type::Ptr))
        }
        _ => None,
    });
}

struct Lowerer<'a> {
    storage: &'a Storage,
    variables: &'a Variables,
    arguments: &'a mut Arguments,
    chains: SecondaryMap<Value, Option<Chain>>,
}

impl Chain {
    fn advanced(mut self, b: &Builder, index: Value, scale: u64) -> Option<Self> {
        match b.bits(index) {
            Some(bits) => self.bytes = self.bytes.wrapping_add(b.ty(index).signed(bits).wrapping_mul(scale as i64)),
            None => self.steps.push((index, scale)),
        }
        (self.steps.len() <= MOST_STEPS).then_some(self)
    }

    fn sum(&self, b: &Builder) -> Sum {
        let mut sum = Sum { terms: Vec::new(), constant: self.bytes as u64 };
        self.steps.iter().for_each(|&(index, scale)| sum.add(b, low_word(b, index, MAX_DEPTH), scale, MAX_DEPTH));
        sum
    }
}

impl Lowerer<'_> {
    fn chain(&self, pointer: Value) -> Chain {
        self.chains[pointer].clone().unwrap_or(Chain { root: pointer, steps: SmallVec::new(), bytes: 0 })
    }

    fn given(&mut self, b: &Builder, content: Content, ty: Type) -> Value {
        b.constant(Op::Given(self.arguments.id(content).as_u32()), ty)
    }

    fn address(&mut self, b: &Builder, space: Space, pointer: Value, size: u64) -> Value {
        let chain = self.chain(pointer);
        let (start, bytes) =
            if space == Space::Device { in_buffer(b, &chain, size) } else { self.in_own_memory(b, &chain, space) };
        b.advance(start, b.int(Type::I64, bytes as u64), 1)
    }

    fn in_own_memory(&mut self, b: &Builder, chain: &Chain, space: Space) -> (Value, i64) {
        let (mut sum, root) = (chain.sum(b), b.function().nodes[chain.root].op);
        let home = if let Op::Global(global) = root { self.storage.homes[global] } else { Home::Unused };
        let start = match (root, home) {
            (Op::Slot(slot), _) => b.int(Type::I32, self.variables.offsets[slot].into()),
            (_, Home::Shared(offset)) => b.int(Type::I32, offset.into()),
            (_, Home::Private(offset)) => b.int(Type::I32, offset as u64),
            (_, Home::Local { resource }) => self.given(b, Content::Local { resource }, Type::I32),
            _ => b.resize(b.as_int(chain.root), Type::I32),
        };
        let is_absolute =
            matches!(home, Home::Private(_)) || (self.storage.has_helpers && !matches!(root, Op::Slot(_)));
        if space == Space::Private && is_absolute {
            sum.terms.insert(0, (b.constant(Op::Given(GIVEN_STACK_WORDS), Type::I32), 4));
        }
        match b.bits(start) {
            Some(bits) => sum.constant = sum.constant.wrapping_add(bits),
            None => sum.terms.insert(0, (start, 1)),
        }
        (b.advance(b.int(Type::Ptr, 0), sum.varying(b, 1), 1), (sum.constant as i32).into())
    }

    fn extent(&mut self, b: &Builder, pointer: Value) -> Value {
        let root = self.chain(pointer).root;
        let node = b.function().nodes[root].clone();
        let index = node.args.first().copied().unwrap_or_else(|| b.int(Type::I32, 0));
        let size = match node.op {
            Op::Global(global) | Op::Element(global) => match (self.storage.homes[global], b.bits(index)) {
                (Home::Buffer(Buffer::Resource { resource, .. }), Some(element)) => {
                    self.given(b, Content::Size(Buffer::Resource { resource, element: element as u32 }), Type::I64)
                }
                _ => self.table_entry(b, global, index, 8, Type::I64),
            },
            _ => b.int(Type::I64, 0),
        };
        let Chain { steps, bytes, .. } = self.chain(pointer);
        let before =
            if steps.is_empty() { b.int(Type::I64, bytes as u64) } else { b.sub(b.as_int(pointer), b.as_int(root)) };
        b.select(b.ult(size, before), b.like(size, 0), b.sub(size, before))
    }

    fn table_entry(&mut self, b: &Builder, array: GlobalId, index: Value, offset: u64, ty: Type) -> Value {
        let Home::Buffer(Buffer::Resource { resource, .. }) = self.storage.homes[array] else { return b.int(ty, 0) };
        let table = self.given(b, Content::Address(Buffer::Table { resource }), Type::Ptr);
        b.emit(Op::Load(Access::plain(Space::Device)), ty, &[b.offset(b.advance(table, index, 16), offset)])
    }
}

fn in_buffer(b: &Builder, chain: &Chain, size: u64) -> (Value, i64) {
    let root = b.function().nodes[chain.root].clone();
    let is_known =
        matches!(root.op, Op::Global(_)) || (matches!(root.op, Op::Element(_)) && b.bits(root.args[0]).is_some());
    let is_in_elements = chain.steps.iter().all(|&(_, scale)| scale % size == 0) && chain.bytes % size as i64 == 0;
    if !is_known || !is_in_elements || chain.steps.is_empty() {
        let start = chain.steps.iter().fold(chain.root, |pointer, &(index, scale)| b.advance(pointer, index, scale));
        return (start, chain.bytes);
    }
    let sum = chain.sum(b);
    let unit = [4 * size, 2 * size]
        .into_iter()
        .find(|unit| sum.terms.iter().all(|(_, scale)| scale % unit == 0))
        .unwrap_or(size);
    // A signed index shows an access before the buffer as such, but reaches only 2^31 elements.
    let is_signed =
        size > 1 && chain.steps.iter().any(|&(index, _)| b.function().made_by(S::UConvert, index).is_none());
    let index = sum.varying(b, unit);
    (b.advance(chain.root, if is_signed { index } else { b.resize(index, Type::I64) }, unit), sum.constant as i64)
}

impl Sum {
    fn add(&mut self, b: &Builder, value: Value, scale: u64, depth: u32) {
        let node = b.function().nodes[value].clone();
        let constant = node.args.get(1).and_then(|&second| b.bits(second));
        match (node.op, constant) {
            (Op::Const(bits), _) => {
                self.constant = self.constant.wrapping_add((Type::I32.signed(bits) as u64).wrapping_mul(scale));
            }
            (Op::Scalar(S::Shl), Some(by @ ..32)) if depth > 0 => self.add(b, node.args[0], scale << by, depth - 1),
            (Op::Scalar(S::Mul), Some(factor)) if has_constant(&b.function(), value, depth) => {
                self.add(b, node.args[0], scale.wrapping_mul(factor), depth - 1);
            }
            (Op::Scalar(S::Add), _) if has_constant(&b.function(), value, depth) => {
                node.args.iter().for_each(|&arg| self.add(b, arg, scale, depth - 1));
            }
            _ => self.terms.push((value, scale)),
        }
    }

    /// The terms, in units of so many bytes.
    fn varying(&self, b: &Builder, unit: u64) -> Value {
        let scaled = self.terms.iter().map(|&(value, scale)| b.mul(value, scale / unit));
        scaled.reduce(|sum, term| b.add(sum, term)).unwrap_or_else(|| b.int(Type::I32, 0))
    }
}

/// Whether taking the value apart finds a constant to add. If not, whoever else uses it may as well share it.
fn has_constant(function: &Function, value: Value, depth: u32) -> bool {
    let node = &function.nodes[value];
    match node.op {
        Op::Const(_) => true,
        _ if depth == 0 => false,
        Op::Scalar(S::Add) => node.args.iter().any(|&arg| has_constant(function, arg, depth - 1)),
        Op::Scalar(S::Mul | S::Shl) => {
            function.bits(node.args[1]).is_some() && has_constant(function, node.args[0], depth - 1)
        }
        _ => false,
    }
}

/// The low 32 bits of an index, by 32-bit arithmetic as far as that goes.
fn low_word(b: &Builder, value: Value, depth: u32) -> Value {
    let node = b.function().nodes[value].clone();
    let low = |index: usize| low_word(b, node.args[index], depth - 1);
    match node.op {
        _ if node.ty != Type::I64 => value,
        Op::Scalar(op @ (S::UConvert | S::SConvert)) => b.convert(op, node.args[0], Type::I32),
        Op::Scalar(op @ (S::Add | S::Sub | S::Mul | S::And | S::Or)) if depth > 0 => b.binary(op, low(0), low(1)),
        Op::Scalar(S::Shl) if depth > 0 && b.bits(node.args[1]).is_some_and(|by| by < 32) => b.shl(low(0), low(1)),
        _ => b.resize(value, Type::I32),
    }
}
