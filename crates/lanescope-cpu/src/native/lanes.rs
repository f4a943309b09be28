//! How the eight lanes of a value are held in vectors, and the ways from one form to another.

use lanescope_ir::Type;
use smallvec::{SmallVec, smallvec};

use super::graph::{Graph, Kind, Node};
use super::opcodes::{
    BLENDVPS, EXTRACTF128, Opcode, PACKUSDW, PACKUSWB, PAND, PCMPEQD, PERM2F128, PERMQ, PMOVSXDQ, PMOVZXBD, PMOVZXWD,
    PXOR, SHUFPS, UNPCKHPS, UNPCKLPS,
};
use super::x86::Words;

#[derive(Clone, Copy)]
pub(super) enum Lanes {
    /// One word each. Narrower numbers are filled with zeros, and a boolean fills its word.
    Words(Node),
    /// Numbers of 16 bits, side by side.
    Halves(Node),
    /// Numbers of 64 bits: the first four lanes, and the rest.
    Quads([Node; 2]),
}

pub(super) type Vectors = SmallVec<[Node; 4]>;

pub(super) const LANE_NUMBERS: Words = [0, 1, 2, 3, 4, 5, 6, 7];
pub(super) const LANE_BITS: Words = [1, 2, 4, 8, 16, 32, 64, 128];

/// The immediates of `SHUFPS` that take the even or the odd words of both arguments, or their first or last pairs.
pub(super) const EVEN: u8 = 0x88;
pub(super) const ODD: u8 = 0xdd;
const FIRST_PAIRS: u8 = 0x44;
const LAST_PAIRS: u8 = 0xee;

impl Graph {
    pub(super) fn constant(&self, ty: Type, bits: u64) -> Lanes {
        match ty.bits() {
            1 => Lanes::Words(self.words((bits as u32).wrapping_neg())),
            64 => Lanes::Quads([self.quads(bits); 2]),
            _ => Lanes::Words(self.words(bits as u32)),
        }
    }

    pub(super) fn flags(&self, register: Option<i32>) -> Node {
        let bits = self.push(Kind::Constant(LANE_BITS), &[]);
        self.op(PCMPEQD, &[self.op(PAND, &[self.push(Kind::Flags(register), &[]), bits]), bits])
    }

    /// The vector of a value of up to 32 bits, or the first of a wider one.
    pub(super) fn as_words(&self, lanes: Lanes) -> Node {
        self.part(lanes, 0)
    }

    pub(super) fn part(&self, lanes: Lanes, part: usize) -> Node {
        match lanes {
            Lanes::Words(words) => words,
            Lanes::Halves(halves) => self.op(PMOVZXWD, &[halves]),
            Lanes::Quads(parts) => parts[part],
        }
    }

    pub(super) fn as_halves(&self, lanes: Lanes) -> Node {
        let Lanes::Words(words) = lanes else {
            let Lanes::Halves(halves) = lanes else { unreachable!("64 bits are no half") };
            return halves;
        };
        match self.bits(words) {
            Some(bits) => self.words(bits as u32 * 0x1_0001),
            None => self.op(PACKUSDW.short(), &[words, self.with(EXTRACTF128, &[words], 1)]),
        }
    }

    /// The numbers side by side, as memory has them.
    pub(super) fn packed(&self, lanes: Lanes, bytes: u8) -> Vectors {
        match bytes {
            1 => smallvec![self.op(PACKUSWB.short(), &[self.as_halves(lanes); 2])],
            2 => smallvec![self.as_halves(lanes)],
            4 => smallvec![self.as_words(lanes)],
            _ => smallvec![self.part(lanes, 0), self.part(lanes, 1)],
        }
    }

    /// The opposite of [`Self::packed`], from a function that gives each vector.
    pub(super) fn unpacked(&self, bytes: u8, vector: impl Fn(u8) -> Node) -> Lanes {
        match bytes {
            1 => Lanes::Words(self.op(PMOVZXBD, &[vector(0)])),
            2 => Lanes::Halves(vector(0)),
            4 => Lanes::Words(vector(0)),
            _ => Lanes::Quads([vector(0), vector(1)]),
        }
    }

    /// Applies a conversion from 32 to 64 bits.
    pub(super) fn widened(&self, conversion: Opcode, words: Node) -> Lanes {
        Lanes::Quads([words, self.with(EXTRACTF128, &[words], 1)].map(|half| self.op(conversion, &[half])))
    }

    /// The [`EVEN`] or the [`ODD`] word of each 64 bits.
    pub(super) fn narrowed(&self, parts: [Node; 2], words: u8) -> Node {
        self.with(PERMQ.wide(), &[self.with(SHUFPS, &parts, words)], 0b11_01_10_00)
    }

    pub(super) fn not(&self, flags: Node) -> Node {
        self.opposite(flags).unwrap_or_else(|| self.op(PXOR, &[flags, self.words(u32::MAX)]))
    }

    fn opposite(&self, flags: Node) -> Option<Node> {
        let data = self.data(flags);
        (data.kind == Kind::Op(PXOR, 0) && self.bits(data.args[1]) == Some(u64::MAX)).then(|| data.args[0])
    }

    /// The flags must be as wide as the numbers.
    pub(super) fn choose(&self, flags: Node, then: Node, otherwise: Node) -> Node {
        match self.opposite(flags) {
            Some(opposite) => self.choose(opposite, otherwise, then),
            None if self.bits(otherwise) == Some(0) => self.op(PAND, &[flags, then]),
            None => self.op(BLENDVPS, &[otherwise, then, flags]),
        }
    }

    pub(super) fn select(&self, flags: Node, then: Lanes, otherwise: Lanes) -> Lanes {
        if let Lanes::Quads(_) = then {
            let flags = self.widened(PMOVSXDQ, flags);
            let part = |part| self.choose(self.part(flags, part), self.part(then, part), self.part(otherwise, part));
            return Lanes::Quads([part(0), part(1)]);
        }
        Lanes::Words(self.choose(flags, self.as_words(then), self.as_words(otherwise)))
    }

    /// From rows of two or four words, one for each lane and side by side, to a vector for each word of a row.
    pub(super) fn columns(&self, rows: &[Node]) -> Vectors {
        // Shuffles stay within 128 bits, so the first four rows go to the low halves, and the others to the high ones.
        let (first, last) = rows.split_at(rows.len() / 2);
        let halves: Vectors = first.iter().zip(last).flat_map(|(&first, &last)| self.exchanged(first, last)).collect();
        if let [a, b, c, d] = halves[..] {
            return self.transposed([a, b, c, d]).into();
        }
        smallvec![self.with(SHUFPS, &halves, EVEN), self.with(SHUFPS, &halves, ODD)]
    }

    /// The opposite of [`Self::columns`].
    pub(super) fn rows(&self, columns: &[Node]) -> Vectors {
        let &[a, b, c, d] = columns else {
            return self.exchanged(self.op(UNPCKLPS, columns), self.op(UNPCKHPS, columns))[..].into();
        };
        let [a, b, c, d] = self.transposed([a, b, c, d]);
        let ([first, third], [second, fourth]) = (self.exchanged(a, b), self.exchanged(c, d));
        smallvec![first, second, third, fourth]
    }

    /// The low halves of both vectors, and their high halves.
    fn exchanged(&self, a: Node, b: Node) -> [Node; 2] {
        [0x20, 0x31].map(|halves| self.with(PERM2F128, &[a, b], halves))
    }

    /// Transposes 4 x 4 words within each half.
    fn transposed(&self, [a, b, c, d]: [Node; 4]) -> [Node; 4] {
        let [low, high] = [UNPCKLPS, UNPCKHPS].map(|unpack| [self.op(unpack, &[a, b]), self.op(unpack, &[c, d])]);
        [(low, FIRST_PAIRS), (low, LAST_PAIRS), (high, FIRST_PAIRS), (high, LAST_PAIRS)]
            .map(|(args, pairs)| self.with(SHUFPS, &args, pairs))
    }
}
