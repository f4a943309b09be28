//! Calls and returns. The first immediate indexes the code's calls.

use lanescope_ir::{FunctionId, Op};

use super::step;
use crate::code::Inst;
use crate::log::Fault;
use crate::machine::{Machine, State};
use crate::mask::Mask;
use crate::memory::function_at;
use crate::vector::Reg;

step!(
    /// The second immediate is the callee.
    Call(m, inst, next) { call(m, inst, FunctionId::from_u32(inst.immediates[1]), next) }
);

step!(
    /// Calls the first lane's target with the lanes that share it. The others wait at this very instruction, and the
    /// jump that follows it gathers them all again.
    CallIndirect(m, inst, next) {
        let kernel = m.context.kernel;
        let target = |lane| m.frame.lane::<u64>(inst.args[0], lane);
        let address = m.active.lanes().next().map_or(0, target);
        let same: Mask = m.active.lanes().filter(|&lane| target(lane) == address).collect();
        if same != m.active {
            m.park(next - 1, m.active ^ same);
            m.activate(same);
        }
        let callee = function_at(address).filter(|&callee| kernel.code.functions[callee].start.is_some());
        let Some(Op::CallIndirect(signature)) = kernel.code.site(inst.site).op else { unreachable!("the site is this call's") };
        let signature = &kernel.program.signatures[signature];
        if let Some(callee) = callee.filter(|&callee| kernel.code.functions[callee].signature == *signature) {
            return call(m, inst, callee, next);
        }
        for lane in same.lanes() {
            m.report(inst.site, lane, Fault::BadCall { address, callee });
        }
        for (result, &ty) in kernel.code.calls[inst.immediates[0] as usize].results.iter().zip(&signature.results) {
            if let Some(result) = *result {
                m.frame.blend_typed(ty, result, m.frame, Reg::ZERO, &same);
            }
        }
        next
    }
);

#[inline(always)]
fn call(m: &mut Machine, inst: &Inst, callee: FunctionId, next: usize) -> usize {
    if !m.can_enter(callee) {
        let lane = m.active.lanes().next().unwrap_or(0);
        m.report(inst.site, lane, Fault::StackOverflow { depth: m.calls.len() - 1 });
        return m.stop(State::Fatal, next);
    }
    let code = &m.context.kernel.code;
    let start = m.enter(callee, next - 1);
    if let Some(caller) = m.caller_frame() {
        for (&(arg, ty), &param) in
            code.calls[inst.immediates[0] as usize].args.iter().zip(&code.functions[callee].params)
        {
            m.frame.blend_typed(ty, param, caller, arg, &m.active);
        }
    }
    m.charge(code.functions[callee].private_bytes * m.width() as u64, start)
}

step!(Return(m, inst, _) {
    let code = &m.context.kernel.code;
    if let (Some(caller), Some(current)) = (m.caller_frame(), m.calls.last()) {
        let receivers = &code.calls[code.insts[current.call].immediates[0] as usize].results;
        for (&(value, ty), receiver) in code.calls[inst.immediates[0] as usize].args.iter().zip(receivers) {
            if let Some(receiver) = *receiver {
                caller.blend_typed(ty, receiver, m.frame, value, &m.active);
            }
        }
    }
    if m.has_waiting_lanes() { m.wake(Mask::NONE) } else { m.leave() }
});
