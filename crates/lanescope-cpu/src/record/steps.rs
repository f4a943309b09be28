//! The instructions that tell a recording of an access. Each has the operands of that access.

use std::cell::RefMut;

use lanescope_ir::pointer;
use lanescope_ir::scalar::Lane;

use super::Recorder;
use crate::machine::Machine;
use crate::steps::address::address;
use crate::steps::memory::copy_operands;
use crate::steps::step;

pub(crate) fn recorder<'a>(m: &Machine<'a>) -> RefMut<'a, Recorder> {
    m.context.recorder.expect("only a recording compiles its steps").borrow_mut()
}

step!(BeforeAccess<T: Lane>(m, inst) {
    recorder(m).before_access(m, inst, size_of::<T>() as u32);
});

step!(AfterStore<T: Lane>(m, inst) {
    recorder(m).after_store(m, &|seat| {
        let (base, offset) = address(m.frame, inst, seat);
        let address = pointer::advance(pointer::new(pointer::allocation(base), 0), offset, 1);
        (address, size_of::<T>() as u64, Some(m.frame.lane::<T>(inst.args[3], seat).to_bits()))
    });
});

step!(AfterCopy(m, inst) {
    recorder(m).after_store(m, &|seat| (m.frame.lane(inst.args[0], seat), copy_operands(m, inst, seat).1, None));
});
