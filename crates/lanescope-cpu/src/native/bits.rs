//! Counting and reversing the bits of words, for which AVX2 has no instructions.

use super::graph::{Graph, Kind, Node};
use super::opcodes::{CVTDQ2PS, PADDD, PAND, PANDN, PMADDUBSW, PMADDWD, PMAXSD, PMINSD, POR, PSHUFB, PSRLD, PSUBD};

/// Sixteen bytes, in both halves of a vector.
fn table(g: &Graph, entry: impl Fn(u8) -> u8) -> Node {
    let bytes: [u8; 32] = std::array::from_fn(|index| entry(index as u8 % 16));
    g.push(Kind::Constant(bytemuck::cast(bytes)), &[])
}

/// What a function makes of the low four bits of each byte, and of the high four.
fn by_nibble(g: &Graph, words: Node, function: impl Fn(u8) -> u8) -> [Node; 2] {
    [(words, 0), (g.with(PSRLD, &[words], 4), 4)].map(|(shifted, place)| {
        g.op(PSHUFB, &[table(g, |nibble| function(nibble << place)), g.op(PAND, &[shifted, g.words(0x0f0f_0f0f)])])
    })
}

pub(super) fn population(g: &Graph, words: Node) -> Node {
    let bytes = g.op(PADDD, &by_nibble(g, words, |byte| byte.count_ones() as u8));
    g.op(PMADDWD, &[g.op(PMADDUBSW, &[bytes, g.words(0x0101_0101)]), g.words(0x0001_0001)])
}

pub(super) fn reversed(g: &Graph, words: Node) -> Node {
    g.op(PSHUFB, &[g.op(POR, &by_nibble(g, words, u8::reverse_bits)), table(g, |byte| byte ^ 3)])
}

/// From the exponent of the word as a float. Clearing the bit below the highest keeps that from being rounded up.
pub(super) fn leading_zeros(g: &Graph, words: Node) -> Node {
    let float = g.op(CVTDQ2PS, &[g.op(PANDN, &[g.with(PSRLD, &[words], 1), words])]);
    let zeros = g.op(PSUBD, &[g.words(127 + 31), g.with(PSRLD, &[float], 23)]);
    // That is too much for zero, and negative for a word that has its highest bit.
    g.op(PMAXSD, &[g.op(PMINSD, &[zeros, g.words(32)]), g.words(0)])
}
