//! The decorations that an operation takes from the qualifier of its node.

use lanescope_spirv::spec::{Capability, Decoration};

use super::Emitter;
use super::module::Id;
use crate::tree::{Flags, Modes, Precision, Qualifier};

#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    pub precision: Precision,
    pub is_precise: bool,
    pub is_non_uniform: bool,
}

pub(super) fn is_relaxed(precision: Precision) -> bool {
    matches!(precision, Precision::Low | Precision::Medium)
}

impl Emitter<'_> {
    #[inline(always)]
    pub(super) fn marks(&mut self, qualifier: Qualifier) -> Marks {
        let is_non_uniform = self.is_non_uniform(qualifier);
        Marks { precision: qualifier.precision, is_precise: qualifier.has(Flags::PRECISE), is_non_uniform }
    }

    /// As in glslang, asking is enough to require the capability.
    #[inline(always)]
    pub(super) fn is_non_uniform(&mut self, qualifier: Qualifier) -> bool {
        qualifier.has(Flags::NON_UNIFORM) && self.require_non_uniform()
    }

    /// Tells whether it needs decorations. With heaps, any index may differ between invocations.
    #[cold]
    fn require_non_uniform(&mut self) -> bool {
        self.require_descriptor_indexing(Capability::ShaderNonUniform);
        let has_heaps = self.modes.contains(Modes::DESCRIPTOR_HEAPS);
        if has_heaps {
            self.require_heaps();
        }
        !has_heaps
    }

    pub(super) fn require_descriptor_indexing(&mut self, capability: Capability) {
        self.module.extend_before(5, "SPV_EXT_descriptor_indexing");
        self.module.require(capability);
    }

    #[inline(always)]
    pub(super) fn mark(&mut self, id: Id, marks: Marks) -> Id {
        if marks.is_precise {
            self.module.decorate(id, Decoration::NoContraction);
        }
        self.mark_non_uniform(id, marks.is_non_uniform);
        self.relax(id, marks.precision)
    }

    #[inline(always)]
    pub(super) fn mark_non_uniform(&mut self, id: Id, is_non_uniform: bool) -> Id {
        if is_non_uniform && !self.modes.contains(Modes::DESCRIPTOR_HEAPS) {
            self.module.decorate(id, Decoration::NonUniform);
        }
        id
    }

    #[inline(always)]
    pub(super) fn relax(&mut self, id: Id, precision: Precision) -> Id {
        if is_relaxed(precision) {
            self.module.decorate(id, Decoration::RelaxedPrecision);
        }
        id
    }
}

impl Marks {
    /// For an instruction that only moves or converts values.
    pub(super) fn without_precise(self) -> Self {
        Self { is_precise: false, ..self }
    }
}
