//! What a region does for one vector of eight lanes, as instructions with no registers yet.

use std::cell::RefCell;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::opcodes::Opcode;
use super::x86::{VECTOR_LANES, Words};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node(u32);
entity_impl!(Node);

/// A vector's part of a varying register in the frame.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub offset: i32,
    pub lane_bytes: u8,
}

/// Neighbouring bytes that each lane accesses, at a displacement from the address that its guard has checked.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Piece {
    pub displacement: i32,
    pub bytes: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Constant(Words),
    /// The register at this offset in every lane, by this broadcast.
    Uniform(i32, Opcode),
    Input(Place),
    /// The byte of a register of booleans in every byte, or with none that of the active lanes.
    Flags(Option<i32>),
    /// A row of the machine's seats, by its offset.
    Seat(i32),
    /// An instruction, with its immediate.
    Op(Opcode, u8),
    /// `value`
    Output(Place),
    /// `booleans`
    OutputFlags(i32),
    /// `index`, and where a pattern is expected, the `deviation` from it. The number is that of a group of accesses.
    Guard(usize),
    /// `guard`: the pieces of all lanes lie side by side, and this is that vector of them.
    Load(Piece, u8),
    /// `guard`, then the vectors of such pieces.
    Store(Piece),
}

impl Kind {
    pub(super) fn has_effect(self) -> bool {
        matches!(self, Self::Output(_) | Self::OutputFlags(_) | Self::Guard(_) | Self::Store(_))
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Data {
    pub kind: Kind,
    pub args: SmallVec<[Node; 3]>,
    /// Whether it is the same for every vector of the batch.
    pub is_shared: bool,
}

/// Nodes are in the order in which they run. Equal ones that have no effect are made once.
#[derive(Default)]
pub(super) struct Graph {
    nodes: RefCell<PrimaryMap<Node, Data>>,
    known: RefCell<FxHashMap<Data, Node>>,
}

impl Graph {
    pub(super) fn push(&self, kind: Kind, args: &[Node]) -> Node {
        let mut nodes = self.nodes.borrow_mut();
        let is_shared = match kind {
            Kind::Constant(_) | Kind::Uniform(..) => true,
            Kind::Op(..) => args.iter().all(|&arg| nodes[arg].is_shared),
            _ => false,
        };
        let data = Data { kind, args: args.into(), is_shared };
        if kind.has_effect() {
            return nodes.push(data);
        }
        *self.known.borrow_mut().entry(data).or_insert_with_key(|data| nodes.push(data.clone()))
    }

    pub(super) fn op(&self, opcode: Opcode, args: &[Node]) -> Node {
        self.with(opcode, args, 0)
    }

    pub(super) fn with(&self, opcode: Opcode, args: &[Node], immediate: u8) -> Node {
        self.push(Kind::Op(opcode, immediate), args)
    }

    pub(super) fn words(&self, bits: u32) -> Node {
        self.push(Kind::Constant([bits; VECTOR_LANES]), &[])
    }

    pub(super) fn quads(&self, bits: u64) -> Node {
        self.push(Kind::Constant(std::array::from_fn(|word| (bits >> (word % 2 * 32)) as u32)), &[])
    }

    pub(super) fn data(&self, node: Node) -> Data {
        self.nodes.borrow()[node].clone()
    }

    /// The first 64 bits of a constant.
    pub(super) fn bits(&self, node: Node) -> Option<u64> {
        let Kind::Constant([low, high, ..]) = self.nodes.borrow()[node].kind else { return None };
        Some(u64::from(high) << 32 | u64::from(low))
    }

    pub(super) fn finish(self) -> PrimaryMap<Node, Data> {
        self.nodes.into_inner()
    }
}
