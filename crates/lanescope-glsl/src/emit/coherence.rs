//! Memory qualifiers: decorations in GLSL's own memory model, and operands of each access in Vulkan's.

use lanescope_spirv::spec::{Capability, Decoration, ImageOperands, MemoryAccess, Scope};

use super::Emitter;
use super::module::Access;
use crate::layout::reference_alignment;
use crate::tree::{Flags, Modes, Qualifier, Storage, Type, TypeId};

/// What the steps on the way to some memory have said about it.
#[derive(Clone, Copy, Default)]
pub(super) struct Coherence {
    flags: Flags,
    /// The qualifiers of an image are about its texels, not about the variable.
    is_opaque: bool,
    /// Numbers that the address is a sum of multiples of, joined by `|`.
    pub alignment: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Load,
    Store,
}

const SHARED_WITH_OTHERS: Flags = Flags::ANY_COHERENT.union(Flags::VOLATILE);

impl Coherence {
    #[inline]
    pub(super) fn join(self, other: Self) -> Self {
        Self {
            flags: self.flags | other.flags,
            is_opaque: self.is_opaque | other.is_opaque,
            alignment: self.alignment | other.alignment,
        }
    }

    pub(super) fn is_volatile(self) -> bool {
        self.flags.contains(Flags::VOLATILE)
    }
}

impl Emitter<'_> {
    /// Only the Vulkan memory model and buffer references have a use for it.
    #[inline]
    pub(super) fn coherence(&self, ty: TypeId, qualifier: Qualifier) -> Coherence {
        if !self.modes.intersects(Modes::VULKAN_MEMORY_MODEL | Modes::PHYSICAL_STORAGE_BUFFER) {
            return Coherence::default();
        }
        let implied = if qualifier.storage == Storage::Shared { Flags::WORKGROUP_COHERENT } else { Flags::empty() };
        let innermost = self.tree[self.tree.innermost(ty)];
        Coherence {
            flags: qualifier.flags & Flags::MEMORY | implied,
            is_opaque: matches!(innermost, Type::Opaque(_)),
            alignment: if let Type::Reference(block) = innermost { reference_alignment(self.tree, block) } else { 0 },
        }
    }

    #[inline]
    pub(super) fn access(&mut self, coherence: Coherence, direction: Direction) -> Access {
        let mut access = Access { alignment: coherence.alignment, ..Access::PLAIN };
        if !self.has_memory_model() {
            return access;
        }
        access.scope = self.scope(coherence);
        if !coherence.is_opaque {
            let scoped = match direction {
                Direction::Load => MemoryAccess::MAKE_POINTER_VISIBLE,
                Direction::Store => MemoryAccess::MAKE_POINTER_AVAILABLE,
            };
            let flags = coherence.flags;
            access.mask.set(scoped, flags.intersects(SHARED_WITH_OTHERS));
            access
                .mask
                .set(MemoryAccess::NON_PRIVATE_POINTER, flags.intersects(SHARED_WITH_OTHERS | Flags::NON_PRIVATE));
            access.mask.set(MemoryAccess::VOLATILE, coherence.is_volatile());
            access.mask.set(MemoryAccess::NONTEMPORAL, flags.contains(Flags::NON_TEMPORAL));
        }
        access
    }

    pub(super) fn texel_access(&self, coherence: Coherence, direction: Direction) -> ImageOperands {
        let mut mask = ImageOperands::NONE;
        if self.has_memory_model() {
            let scoped = match direction {
                Direction::Load => ImageOperands::MAKE_TEXEL_VISIBLE,
                Direction::Store => ImageOperands::MAKE_TEXEL_AVAILABLE,
            };
            let flags = coherence.flags;
            mask.set(scoped, flags.intersects(SHARED_WITH_OTHERS));
            mask.set(ImageOperands::NON_PRIVATE_TEXEL, flags.intersects(SHARED_WITH_OTHERS | Flags::NON_PRIVATE));
            mask.set(ImageOperands::VOLATILE_TEXEL, coherence.is_volatile());
            mask.set(ImageOperands::NONTEMPORAL, flags.contains(Flags::NON_TEMPORAL) && self.module.is_at_least(6));
        }
        mask
    }

    pub(super) fn scope(&mut self, coherence: Coherence) -> Scope {
        let scopes = [
            (Flags::COHERENT | Flags::VOLATILE, self.widest_scope()),
            (Flags::DEVICE_COHERENT, Scope::Device),
            (Flags::QUEUE_FAMILY_COHERENT, Scope::QueueFamily),
            (Flags::WORKGROUP_COHERENT, Scope::Workgroup),
            (Flags::SUBGROUP_COHERENT, Scope::Subgroup),
        ];
        let stated = scopes.into_iter().find(|&(flags, _)| coherence.flags.intersects(flags));
        let scope = stated.map_or(Scope::Invocation, |(_, scope)| scope);
        self.require_scope(scope as u32);
        scope
    }

    /// The scope of `coherent`, and of the barriers and atomics that state none.
    pub(super) fn widest_scope(&self) -> Scope {
        if self.has_memory_model() { Scope::QueueFamily } else { Scope::Device }
    }

    pub(super) fn require_scope(&mut self, scope: u32) {
        if scope == Scope::Device as u32 && self.has_memory_model() {
            self.module.require(Capability::VulkanMemoryModelDeviceScope);
        }
    }

    pub(super) fn memory_decorations(&self, flags: Flags) -> impl Iterator<Item = Decoration> + use<> {
        const DECORATIONS: [(Flags, Decoration); 5] = [
            (Flags::COHERENT.union(Flags::VOLATILE), Decoration::Coherent),
            (Flags::VOLATILE, Decoration::Volatile),
            (Flags::RESTRICT, Decoration::Restrict),
            (Flags::READ_ONLY, Decoration::NonWritable),
            (Flags::WRITE_ONLY, Decoration::NonReadable),
        ];
        let flags = if self.has_memory_model() { flags - SHARED_WITH_OTHERS } else { flags };
        DECORATIONS.into_iter().filter(move |&(cause, _)| flags.intersects(cause)).map(|(_, decoration)| decoration)
    }
}
