//! Scalar operations over a batch, made from the IR's one definition of each.

use lanescope_ir::scalar::{self, Lane, OnBits, Operation, Visitor};

use super::{by_width, step};
use crate::code::Inst;
use crate::machine::Machine;
use crate::mask::CHUNK;
use crate::vector::{Handler, Isa, Reg, chunk, each_chunk, pack};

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
        } else if const { O::C::BITS == 0 && O::B::BITS == 32 } {
            match self.uniform {
                [false, true, _] => form!(Each, Same, Each),
                [true, false, _] => form!(Same, Each, Each),
                _ => {}
            }
        }
        let handler = if const { O::A::BITS >= 32 && O::R::BITS != 8 && O::R::BITS != 16 || O::B::BITS == 32 } {
            self.isa.handler::<Vector<O, Each, Each, Each>>()
        } else {
            self.isa.rare_handler::<Vector<O, Each, Each, Each>>()
        };
        Chosen { handler, needs_varying: true }
    }
}

/// How an argument is held.
trait Form {
    const UNIFORM: bool;
}

struct Each;
struct Same;

impl Form for Each {
    const UNIFORM: bool = false;
}

impl Form for Same {
    const UNIFORM: bool = true;
}

step!(Vector<O: Operation, A: Form, B: Form, C: Form>(m, inst, next) {
    let (frame, result, [a, b, c, _], chunks) = (m.frame, inst.result, inst.args, m.chunks.clone());
    if const { O::HAS_SLOW_CASES } && !all_quick::<O>(m, a) {
        return ByLane::<O>::run(m, inst, next);
    }
    // A uniform argument is read once, before the loop.
    macro_rules! argument {
        ($reg:ident: $ty:ty, $form:ty) => {
            if const { <$form>::UNIFORM } { frame.uniform::<$ty>($reg) } else { <$ty>::default() }
        };
        ($reg:ident, $form:ty, $same:expr, $chunk:expr) => {
            if const { <$form>::UNIFORM } { [$same; CHUNK] } else { frame.chunk($reg, $chunk) }
        };
    }
    let same = (argument!(a: O::A, A), argument!(b: O::B, B), argument!(c: O::C, C));
    each_chunk!(chunks, O::A::BITS == 32 || O::B::BITS == 32, |at| {
        let (a, b, c) = (argument!(a, A, same.0, at), argument!(b, B, same.1, at), argument!(c, C, same.2, at));
        frame.set_chunk::<O::R>(result, at, chunk!(|lane| O::quick(a[lane], b[lane], c[lane])));
    });
    next
});

#[inline(always)]
fn all_quick<O: Operation>(m: &Machine, first: Reg) -> bool {
    let mut slow = 0;
    for at in m.chunks.clone() {
        let values = m.frame.chunk::<O::A>(first, at);
        slow |= pack(chunk!(|lane| !O::is_quick(values[lane]))) & m.active.0[at];
    }
    slow == 0
}

step!(Scalar<O: Operation>(m, inst) {
    let (frame, [a, b, c, _]) = (m.frame, inst.args);
    frame.set_uniform(inst.result, O::apply(frame.uniform(a), frame.uniform(b), frame.uniform(c)));
});

step!(ByLane<O: Operation>(m, inst) {
    let widths = [O::A::BITS, O::B::BITS, O::C::BITS, O::R::BITS];
    by_lane(m, inst, widths, scalar::apply_to_bits::<O>);
});

/// One loop serves all these operations, since each lane costs far more than calling through a pointer.
#[inline(never)]
fn by_lane(m: &mut Machine, inst: &Inst, [a, b, c, result]: [u32; 4], operation: OnBits) {
    m.charge_lanes(m.active);
    let frame = m.frame;
    for lane in m.active.lanes() {
        let read = |arg: usize, bits: u32| by_width!(bits, T => frame.lane::<T>(inst.args[arg], lane).to_bits());
        let value = operation(read(0, a), read(1, b), read(2, c));
        by_width!(result, T => frame.set_lane(inst.result, lane, T::from_bits(value)));
    }
}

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
