//! Atomics on a buffer that the kernel only adds to, as a histogram does. Nothing sees their results before the dispatch
//! ends, so each thread combines those on one word, and the cores need not pass its cache line back and forth.

use std::hint::black_box;

use lanescope_ir::Op;
use lanescope_ir::op::AtomicOp;
use lanescope_ir::scalar::{OnBits, ScalarOp};

use super::atomic::one_lane;
use super::memory::{Index, next_window, operands};
use super::step;
use crate::code::Site;
use crate::mask::{Bits, CHUNK};
use crate::vector::Region;

/// The words that a thread keeps. Neighbouring ones never displace each other.
const WORDS: usize = 1 << 13;

/// What is yet to be done to one word.
#[derive(Clone, Copy)]
struct Pending<'a> {
    word: Region<'a>,
    op: ScalarOp,
    operation: OnBits,
    value: u32,
}

impl Pending<'_> {
    fn apply(self) {
        self.word.update(0, |old: u32| (self.operation)(old.into(), self.value.into(), 0) as u32);
    }
}

/// Dropping it brings the buffers up to date.
#[derive(Default)]
pub(crate) struct Tallies<'a>(Vec<Option<Pending<'a>>>);

impl Drop for Tallies<'_> {
    fn drop(&mut self) {
        self.0.drain(..).flatten().for_each(Pending::apply);
    }
}

step!(Tally<I: Index>(m, inst) {
    let &Site { op: Some(Op::Atomic(AtomicOp::Update(op), ..)), operation: Some(operation), .. } = m.context.kernel.code.site(inst.site) else {
        unreachable!("the site is this atomic's")
    };
    m.charge_lanes(m.active);
    let ((origin, index, bias), frame, value, mut pending) = (operands::<I>(m, inst), m.frame, inst.args[3], m.chunks.0);
    let (chunks, window) = next_window::<u32>(m, inst, origin, &mut pending);
    for at in chunks {
        let indices = black_box(I::chunk(frame, index, bias, at).lanes);
        for position in Bits(m.active.0[at]) {
            let (lane, word) = (at * CHUNK + position, window.element(indices[position]));
            if word.size() == 0 {
                one_lane::<u32>(m, inst, lane);
            } else {
                m.tallies.add(Pending { word, op, operation, value: frame.lane(value, lane) });
            }
        }
    }
});

impl<'a> Tallies<'a> {
    #[inline(always)]
    fn add(&mut self, new: Pending<'a>) {
        if self.0.is_empty() {
            self.0 = vec![None; WORDS];
        }
        match &mut self.0[new.word.address() / size_of::<u32>() % WORDS] {
            Some(known) if known.word.address() == new.word.address() && known.op == new.op => {
                known.value = (new.operation)(known.value.into(), new.value.into(), 0) as u32;
            }
            place => place.replace(new).into_iter().for_each(Pending::apply),
        }
    }
}
