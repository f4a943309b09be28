//! A function in SSA form.
//!
//! # Structure
//!
//! The order of the blocks in [`Function::layout`] has meaning. Every edge goes forward in it, except that the last
//! block of a loop, its *latch*, jumps back to the first, its *header*. A loop is entered only by a jump to its header
//! from the block just before, its *preheader*, so loops are nested ranges of the layout.
//!
//! Lanes that run together always take the earliest block at which any of them waits. That one rule gives maximal
//! reconvergence: lanes meet at the first block that they share, and those that leave a loop wait for the rest.
//! Passes may remove blocks and put new ones in between, but never reorder them.

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl, packed_option::PackedOption};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::op::Op;
use crate::program::{Origin, Signature, Variable};
use crate::scalar::ScalarOp;
use crate::types::Type;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct Block(u32);
entity_impl!(Block, "b");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SlotId(u32);
entity_impl!(SlotId, "s");

pub type Values = SmallVec<[Value; 4]>;

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: Option<String>,
    pub results: Vec<Type>,
    /// The module asked that calls of it stay calls.
    pub keep_calls: bool,
    pub nodes: PrimaryMap<Value, Node>,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub layout: Vec<Block>,
    pub slots: PrimaryMap<SlotId, Variable>,
    constants: FxHashMap<(Op, Type), Value>,
}

/// An instruction, a parameter or a constant. Each defines one value.
#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub ty: Type,
    pub args: Values,
    pub origin: Origin,
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub params: Vec<Value>,
    pub body: Vec<Value>,
    pub exit: Exit,
    pub exit_origin: Origin,
}

/// How a block ends.
#[derive(Clone, Debug)]
pub enum Exit {
    Jump(Edge),
    /// Takes the first edge where the condition holds.
    Branch(Value, [Edge; 2]),
    Return(Values),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub target: Block,
    pub args: Values,
}

impl Default for Exit {
    fn default() -> Self {
        Self::Return(Values::new())
    }
}

impl Edge {
    pub fn to(target: Block) -> Self {
        Self { target, args: Values::new() }
    }
}

impl Exit {
    pub fn edges(&self) -> &[Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_ref(edge),
            Self::Branch(_, edges) => edges,
            Self::Return(_) => &[],
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_mut(edge),
            Self::Branch(_, edges) => edges,
            Self::Return(_) => &mut [],
        }
    }

    /// The values that the exit itself consumes, as opposed to passing them to a block.
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Jump(_) => &[],
            Self::Branch(condition, _) => std::slice::from_ref(condition),
            Self::Return(values) => values,
        }
    }

    pub fn uses(&self) -> impl Iterator<Item = Value> {
        self.operands().iter().chain(self.edges().iter().flat_map(|edge| &edge.args)).copied()
    }

    pub fn map_uses(&mut self, mut change: impl FnMut(Value) -> Value) {
        match self {
            Self::Jump(_) => {}
            Self::Branch(condition, _) => *condition = change(*condition),
            Self::Return(values) => values.iter_mut().for_each(|value| *value = change(*value)),
        }
        for arg in self.edges_mut().iter_mut().flat_map(|edge| &mut edge.args) {
            *arg = change(*arg);
        }
    }
}

impl Function {
    pub fn params(&self) -> &[Value] {
        self.layout.first().map_or(&[], |&entry| &self.blocks[entry].params)
    }

    pub fn signature(&self) -> Signature {
        Signature { params: self.params().iter().map(|&param| self.ty(param)).collect(), results: self.results.clone() }
    }

    pub fn ty(&self, value: Value) -> Type {
        self.nodes[value].ty
    }

    /// The bits of a value that is a plain constant.
    pub fn bits(&self, value: Value) -> Option<u64> {
        if let Op::Const(bits) = self.nodes[value].op { Some(bits) } else { None }
    }

    /// The arguments of a value that is made by `op`.
    pub fn made_by(&self, op: ScalarOp, value: Value) -> Option<&[Value]> {
        let node = &self.nodes[value];
        (node.op == Op::Scalar(op)).then_some(&node.args)
    }

    /// The one value for an op that [is constant](Op::is_constant).
    pub fn constant(&mut self, op: Op, ty: Type) -> Value {
        let node = || Node { op, ty, args: Values::new(), origin: Origin::default() };
        *self.constants.entry((op, ty)).or_insert_with(|| self.nodes.push(node()))
    }

    pub fn number(&mut self, ty: Type, bits: u64) -> Value {
        self.constant(Op::Const(bits & ty.ones()), ty)
    }

    /// Makes a node, which the caller must place in a block.
    pub fn node(&mut self, op: Op, ty: Type, args: &[Value], origin: Origin) -> Value {
        self.nodes.push(Node { op, ty, args: args.into(), origin })
    }

    /// Makes a block, which the caller must place in the layout.
    pub fn new_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    pub fn add_param(&mut self, block: Block, ty: Type, origin: Origin) -> Value {
        let param = self.node(Op::Param, ty, &[], origin);
        self.blocks[block].params.push(param);
        param
    }

    /// The number of parameters, instructions and exits in some blocks.
    pub fn size_of(&self, blocks: &[Block]) -> usize {
        blocks.iter().map(|&block| &self.blocks[block]).map(|block| 1 + block.params.len() + block.body.len()).sum()
    }

    /// Every instruction, in layout order.
    pub fn instructions(&self) -> impl Iterator<Item = Value> {
        self.layout.iter().flat_map(|&block| &self.blocks[block].body).copied()
    }

    /// Every use of a value, by an instruction or by an exit.
    pub fn uses(&self) -> impl Iterator<Item = Value> {
        self.layout.iter().map(|&block| &self.blocks[block]).flat_map(|block| {
            block.body.iter().flat_map(|&value| &self.nodes[value].args).copied().chain(block.exit.uses())
        })
    }

    pub fn use_counts(&self) -> SecondaryMap<Value, u32> {
        let mut counts = SecondaryMap::with_capacity(self.nodes.len());
        self.uses().for_each(|value| counts[value] += 1);
        counts
    }

    /// How many bytes a pointer moves when it is advanced by constants.
    pub fn distance(&self, index: Value, scale: Value) -> Option<i64> {
        self.ty(index).signed(self.bits(index)?).checked_mul(self.bits(scale)? as i64)
    }

    /// Removes the instructions that `keep` refuses. They must have no uses.
    pub fn retain(&mut self, mut keep: impl FnMut(&Node) -> bool) {
        for &block in &self.layout {
            self.blocks[block].body.retain(|&value| keep(&self.nodes[value]));
        }
    }

    /// Rewrites every use of a replaced value.
    pub fn apply(&mut self, replacements: &Replacements) {
        if replacements.0.is_empty() {
            return;
        }
        for &block in &self.layout {
            let block = &mut self.blocks[block];
            for &value in &block.body {
                replacements.rewrite(&mut self.nodes[value].args);
            }
            block.exit.map_uses(|value| replacements.resolve(value));
        }
    }
}

/// Values that a pass has found to equal others.
#[derive(Default)]
pub struct Replacements(SecondaryMap<Value, PackedOption<Value>>);

impl Replacements {
    pub fn insert(&mut self, old: Value, new: Value) {
        self.0[old] = self.resolve(new).into();
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(next) = self.0[value].expand() {
            value = next;
        }
        value
    }

    pub fn rewrite(&self, values: &mut [Value]) {
        for value in values {
            *value = self.resolve(*value);
        }
    }
}
