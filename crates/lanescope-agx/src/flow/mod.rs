//! The control flow and the live registers of a function, from its machine code alone.
//!
//! The graph is what one lane sees: a lane that the execution mask puts to sleep goes straight to where it wakes. So a
//! write under a mask ends the life of a value only on the path of the lanes that make it.
//!
//! - `effects` says what each row reads and writes, and `masks` where lanes go from it. `body` makes blocks of both.
//! - `liveness` follows values backwards through the blocks, and `signatures` from function to function.
//! - `inputs` names the uniforms.

mod body;
mod effects;
mod inputs;
mod liveness;
mod masks;
mod signatures;

use std::ops::Range;

use self::body::Body;
use self::inputs::Uniforms;
pub(crate) use self::signatures::Signatures;
use crate::code::{Function, Shader};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flow {
    /// In address order, and covering all rows. The first is the entry, and some may be reached by no lane.
    pub blocks: Vec<Block>,
    /// For each of the function's [rows](Shader::rows), the 16-bit general registers that it writes, or that hold a
    /// value which it or a later row needs. What only the callers need, and the function never touches, is left out.
    pub live: Vec<u16>,
    /// Each calling row, with its target in the shader, where no function need start. A call through a register has
    /// none, and neither has one that leads before the shader's start.
    pub calls: Vec<(usize, Option<usize>)>,
    /// The uniforms that the function itself reads, in register order and without overlaps.
    pub inputs: Vec<Input>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// Indices of rows.
    pub rows: Range<usize>,
    /// Indices of blocks, in ascending order.
    pub successors: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    /// As a launch names it: `u0_u1`, `u4` or `u4l`.
    pub slot: String,
    /// Whether it is the base of an access to device memory, perhaps after being copied or passed to a callee.
    pub is_address: bool,
}

impl Flow {
    /// The first function that calls or returns has the whole shader analysed, and the shader keeps the outcome.
    pub fn of(shader: &Shader, function: &Function) -> Self {
        let body = Body::new(shader, function);
        let alone = Signatures::default();
        let signatures =
            if body.is_alone() { &alone } else { shader.signatures.get_or_init(|| Signatures::of(shader)) };
        let (mut live, mut uniforms) = (vec![0; body.effects.len()], Uniforms::read_by(shader, function));
        liveness::visit(&body, signatures, |row, before, after| {
            let effect = &body.effects[row];
            live[row] = (before.values | after.values | effect.writes).count() as u16;
            if let Some(first) = effect.uniform_address(after.addresses) {
                uniforms.note_address(first);
            }
        });
        Self { live, calls: body.calls().collect(), inputs: uniforms.inputs(), blocks: body.blocks }
    }
}
