//! Steps that read what the launch has set up. The first immediate says which part.

use lanescope_ir::image::Property;
use lanescope_ir::op::Space;
use lanescope_ir::{GlobalId, Op, Type, pointer};

use super::step;
use crate::machine::Machine;
use crate::mask::{CHUNK, LANES};
use crate::memory::{Home, image_at};
use crate::vector::{Reg, chunk, each_chunk};

#[inline(always)]
fn copy_row(m: &Machine, result: Reg, row: &[u32; LANES]) {
    let frame = m.frame;
    if result.is_uniform() {
        return frame.set_uniform(result, row[0]);
    }
    each_chunk!(m.chunks.clone(), true, |at| {
        frame.set_chunk(result, at, chunk!(|lane| row[at * CHUNK + lane]));
    });
}

step!(LocalId(m, inst) {
    copy_row(m, inst.result, &m.seats.local[inst.immediates[0] as usize]);
});

step!(WorkgroupId(m, inst) {
    copy_row(m, inst.result, &m.seats.group_id[inst.immediates[0] as usize]);
});

/// Sets the result to a function of the first argument. Both are uniform, or neither.
#[inline(always)]
fn map<T: lanescope_ir::scalar::Lane>(m: &Machine, inst: &crate::code::Inst, function: impl Fn(T) -> u64) {
    for lane in m.active.lanes().take(if inst.result.is_uniform() { 1 } else { LANES }) {
        m.frame.set_any(inst.result, lane, function(m.frame.lane(inst.args[0], lane)));
    }
}

step!(Element(m, inst) {
    let (first, count) = m.context.kernel.layout.elements[GlobalId::from_u32(inst.immediates[0])];
    map(m, inst, |index: u32| if index < count { pointer::new(first + index, 0) } else { 0 });
});

step!(Extent(m, inst) {
    map(m, inst, |address: u64| m.allocation(address).size.saturating_sub(pointer::offset(address) as u64));
});

step!(Describe(m, inst) {
    let kernel = m.context.kernel;
    let Some(Op::Describe(property)) = kernel.code.site(inst.site).op else { unreachable!("the site is this step's") };
    for lane in m.active.lanes().take(if inst.result.is_uniform() { 1 } else { LANES }) {
        let (handle, level) = (m.frame.lane(inst.args[0], lane), m.frame.lane(inst.args[1], lane));
        let bits = match (property, image_at(&kernel.program, handle)) {
            (Property::Texels, Some((global, element, _))) => kernel.layout.texels(global, element),
            (_, found) => property.of(found.and_then(|(_, _, descriptor)| descriptor), level),
        };
        if property.ty() == Type::I32 {
            m.frame.set_any(inst.result, lane, bits as u32);
        } else {
            m.frame.set_any(inst.result, lane, bits);
        }
    }
});

step!(Within(m, inst) {
    map(m, inst, |address: u64| {
        let space = match m.allocation(address).home {
            Home::Device(_) => Space::Device,
            Home::Shared(_) => Space::Shared,
            Home::Private(_) => Space::Private,
        };
        if space as u32 == inst.immediates[0] { address } else { 0 }
    });
});
