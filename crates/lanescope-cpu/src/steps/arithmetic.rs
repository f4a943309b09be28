//! Scalar operations over a batch, made from the IR's one definition of each.

use lanescope_ir::scalar::{Lane, Operation, Visitor};

use super::step;
use crate::mask::CHUNK;
use crate::vector::{Frame, Handler, Isa, Reg, chunk_of};

/// Picks the step for an operation, given which of its arguments are uniform.
pub(crate) struct Choice {
    pub isa: Isa,
    pub uniform: [bool; 3],
}

pub(crate) struct Chosen {
    pub handler: Handler,
    /// The step takes only varying arguments. Rare operations do, to keep down the number of steps.
    pub needs_varying: bool,
}

impl Visitor for Choice {
    type Output = Chosen;

    fn visit<O: Operation>(self) -> Chosen {
        let direct = |handler| Chosen { handler, needs_varying: false };
        macro_rules! form {
            ($($form:ty),*) => { return direct(self.isa.handler::<Vector<O, $($form),*>>()) };
        }
        if self.uniform == [true; 3] {
            return direct(Handler::scalar::<Scalar<O>>());
        }
        if const { O::BY_LANE } {
            return direct(Handler::scalar::<ByLane<O>>());
        }
        if const { O::A::BITS == 1 && O::B::BITS == 1 } {
            return direct(self.isa.handler::<Logic<O>>());
        }
        if const { O::C::BITS == 32 } {
            match self.uniform {
                [false, false, true] => form!(Each, Each, Same),
                [false, true, false] => form!(Each, Same, Each),
                [false, true, true] => form!(Each, Same, Same),
                [true, false, false] => form!(Same, Each, Each),
                [true, false, true] => form!(Same, Each, Same),
                [true, true, false] => form!(Same, Same, Each),
                _ => {}
            }
        } else if const { O::C::BITS == 0 && O::B::BITS >= 32 } {
            match self.uniform {
                [false, true, _] => form!(Each, Same, Each),
                [true, false, _] => form!(Same, Each, Each),
                _ => {}
            }
        }
        Chosen { handler: self.isa.handler::<Vector<O, Each, Each, Each>>(), needs_varying: true }
    }
}

/// How an argument is held.
trait Form {
    /// Reads the argument once, before the loop, if it is uniform.
    fn prepare<T: Lane>(frame: Frame, reg: Reg) -> T;
    fn chunk<T: Lane>(frame: Frame, reg: Reg, prepared: T, chunk: usize) -> [T; CHUNK];
}

struct Each;
struct Same;

impl Form for Each {
    #[inline(always)]
    fn prepare<T: Lane>(_: Frame, _: Reg) -> T {
        T::default()
    }

    #[inline(always)]
    fn chunk<T: Lane>(frame: Frame, reg: Reg, _: T, chunk: usize) -> [T; CHUNK] {
        frame.chunk(reg, chunk)
    }
}

impl Form for Same {
    #[inline(always)]
    fn prepare<T: Lane>(frame: Frame, reg: Reg) -> T {
        frame.uniform(reg)
    }

    #[inline(always)]
    fn chunk<T: Lane>(_: Frame, _: Reg, prepared: T, _: usize) -> [T; CHUNK] {
        [prepared; CHUNK]
    }
}

step!(Vector<O: Operation, A: Form, B: Form, C: Form>(m, inst) {
    let (frame, result, [a, b, c, _]) = (m.frame, inst.result, inst.args);
    let prepared = (A::prepare(frame, a), B::prepare(frame, b), C::prepare(frame, c));
    for chunk in m.chunks.clone() {
        let (a, b, c) = (A::chunk(frame, a, prepared.0, chunk), B::chunk(frame, b, prepared.1, chunk), C::chunk(frame, c, prepared.2, chunk));
        if (0..CHUNK).fold(true, |all, lane| all & O::is_quick(a[lane])) {
            frame.set_chunk(result, chunk, chunk_of(#[inline(always)] |lane| O::quick(a[lane], b[lane], c[lane])));
        } else {
            frame.set_chunk(result, chunk, chunk_of(|lane| O::apply(a[lane], b[lane], c[lane])));
        }
    }
});

step!(Scalar<O: Operation>(m, inst) {
    let (frame, [a, b, c, _]) = (m.frame, inst.args);
    frame.set_uniform(inst.result, O::apply(frame.uniform(a), frame.uniform(b), frame.uniform(c)));
});

step!(ByLane<O: Operation>(m, inst) {
    let (frame, result, [a, b, c, _]) = (m.frame, inst.result, inst.args);
    for lane in m.active.lanes() {
        frame.set_lane(result, lane, O::apply(frame.lane(a, lane), frame.lane(b, lane), frame.lane(c, lane)));
    }
});

step!(
    /// An operation on booleans, applied to whole masks through its truth table.
    Logic<O: Operation>(m, inst) {
        let masks = [0, 1, 2].map(|arg| m.frame.mask(inst.args[arg]));
        let mut result = crate::mask::Mask::NONE;
        for row in 0..8u64 {
            let side = |arg: usize| if row >> arg & 1 == 0 { !masks[arg] } else { masks[arg] };
            if O::apply(Lane::from_bits(row), Lane::from_bits(row >> 1), Lane::from_bits(row >> 2)).to_bits() != 0 {
                result = result | side(0) & side(1) & side(2);
            }
        }
        m.frame.set_mask(inst.result, result);
    }
);
