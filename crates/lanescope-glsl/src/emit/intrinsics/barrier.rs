//! Barriers.

use lanescope_spirv::spec::{Capability, MemorySemantics, Op};
use smallvec::SmallVec;

use super::Call;
use super::table::Barrier;
use crate::emit::Emitter;
use crate::emit::module::Id;

impl Emitter<'_> {
    pub(super) fn barrier(&mut self, call: &Call<'_>, barrier: Barrier) -> Id {
        let numbers: SmallVec<[u32; 3]> = if let [scopes @ .., storage, order] = &call.operands[..] {
            let semantics = self.semantics(*storage, *order);
            let scopes: SmallVec<[u32; 3]> = scopes.iter().map(|&scope| self.module.low_word(scope)).collect();
            scopes.iter().for_each(|&scope| self.require_scope(scope));
            scopes.into_iter().chain([semantics]).collect()
        } else {
            let scopes = std::iter::repeat_n(
                barrier.scope.unwrap_or(self.widest_scope()) as u32,
                1 + usize::from(barrier.waits),
            );
            scopes.chain([(barrier.memory | MemorySemantics::ACQUIRE_RELEASE).bits()]).collect()
        };
        let operands: SmallVec<[Id; 3]> = numbers.into_iter().map(|number| self.module.uint(number)).collect();
        self.module.effect(if barrier.waits { Op::ControlBarrier } else { Op::MemoryBarrier }, &operands, &[]);
        Id::NONE
    }

    /// Joins the two constants that GLSL has for memory semantics.
    pub(super) fn semantics(&mut self, storage: Id, order: Id) -> u32 {
        const OF_VULKAN: MemorySemantics = MemorySemantics::MAKE_AVAILABLE
            .union(MemorySemantics::MAKE_VISIBLE)
            .union(MemorySemantics::OUTPUT_MEMORY)
            .union(MemorySemantics::VOLATILE);
        let semantics = self.module.low_word(storage) | self.module.low_word(order);
        if semantics & OF_VULKAN.bits() != 0 {
            self.module.require(Capability::VulkanMemoryModel);
        }
        semantics
    }
}
