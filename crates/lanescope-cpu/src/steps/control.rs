//! Branches, the moves along their edges, and barriers. Targets are the immediates.

use lanescope_ir::scalar::Lane;
use lanescope_runner::wording::Absence;

use super::step;
use crate::log::Fault;
use crate::machine::State;
use crate::mask::Mask;

step!(Jump(m, inst, _) { m.jump(inst.immediates[0] as usize) });

step!(UniformBranch(m, inst, _) {
    let [then, otherwise] = inst.immediates;
    // A real branch, not a computed index, so that the host predicts it and runs ahead.
    if m.frame.uniform(inst.args[0]) { m.jump(then as usize) } else { m.jump(otherwise as usize) }
});

step!(Branch(m, inst, _) {
    let [then, otherwise] = inst.immediates.map(|target| target as usize);
    let taken = m.active & m.frame.mask(inst.args[0]);
    let rest = m.active ^ taken;
    if taken.is_empty() {
        return m.jump(otherwise);
    }
    if rest.is_empty() {
        return m.jump(then);
    }
    let ((first, first_lanes), (second, second_lanes)) =
        if then < otherwise { ((then, taken), (otherwise, rest)) } else { ((otherwise, rest), (then, taken)) };
    m.park(second, second_lanes);
    m.activate(first_lanes);
    m.jump(first)
});

step!(MoveUniform(m, inst) {
    m.frame.set_uniform(inst.result, m.frame.uniform::<u64>(inst.args[0]));
});

step!(
    /// Sets the active lanes of a varying register, and no others.
    Move<T: Lane>(m, inst) {
        m.frame.blend::<T>(inst.result, m.frame, inst.args[0], &m.active);
    }
);

step!(WorkgroupBarrier(m, inst, next) {
    let absent = m.present ^ m.active;
    let is_split = |&lanes: &Mask| !(lanes & absent).is_empty() && !(lanes & m.active).is_empty();
    if !absent.is_empty() && let Some(lanes) = m.seats.groups.iter().copied().find(is_split) {
        let [waiting, missing] = [m.active, absent].map(|side| (side & lanes).lanes().next().unwrap_or(0));
        let arrived = (m.context.kernel.geometry.machines == 1).then(|| (lanes & m.active).count());
        let fault = Fault::BarrierDivergence { arrived, absent: m.sighting(inst.site, missing), absence: Absence::Elsewhere };
        m.report(inst.site, waiting, fault);
        return m.stop(State::Abandoned, next);
    }
    // Lanes of one machine run in step, so only other machines and the checker need to hear of a barrier.
    if m.context.kernel.geometry.machines == 1 && m.context.checker.is_none() { next } else { m.stop(State::AtBarrier, next) }
});
