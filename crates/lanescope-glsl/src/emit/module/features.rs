//! Capabilities and extensions.
//!
//! Whether a module computes with 8- and 16-bit types, or only stores them, follows from its instructions. Each block
//! collects what its own need, since some blocks are emptied in the end.

use std::borrow::Cow;

use bitflags::bitflags;
use lanescope_spirv::spec::{Capability, Op, StorageClass};

use super::facts::Core;
use super::{Builder, Id, Shape};
use crate::tree::Scalar;

bitflags! {
    /// A set of the scalar types that have fewer than 32 bits.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(in crate::emit) struct Narrow: u8 {
        const INT8 = 1;
        const INT16 = 1 << 1;
        const FLOAT16 = 1 << 2;
        const BFLOAT16 = 1 << 3;
        const FLOAT8 = 1 << 4;

        const ANY16 = Self::INT16.bits() | Self::FLOAT16.bits();
    }
}

#[derive(Default)]
pub(super) struct Features {
    /// Sorted, as are the extensions.
    pub capabilities: Vec<u32>,
    pub extensions: Vec<Cow<'static, str>>,
    pub has_narrow_types: bool,
}

/// The narrow types that some code uses.
#[derive(Clone, Copy, Default)]
pub(super) struct NarrowUses {
    computed: Narrow,
    /// For these a storage capability is enough.
    converted: Narrow,
}

const STORAGE_16: [Capability; 4] = [
    Capability::StorageBuffer16BitAccess,
    Capability::UniformAndStorageBuffer16BitAccess,
    Capability::StoragePushConstant16,
    Capability::StorageInputOutput16,
];
const STORAGE_8: [Capability; 3] = [
    Capability::StorageBuffer8BitAccess,
    Capability::UniformAndStorageBuffer8BitAccess,
    Capability::StoragePushConstant8,
];

impl Narrow {
    pub(in crate::emit) fn of(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Int8 | Scalar::Uint8 => Self::INT8,
            Scalar::Int16 | Scalar::Uint16 => Self::INT16,
            Scalar::Float16 => Self::FLOAT16,
            Scalar::BFloat16 => Self::BFLOAT16,
            _ if scalar.bits() == 8 => Self::FLOAT8,
            _ => Self::empty(),
        }
    }

    /// Where glslang looks at SPIR-V types, it takes a `bfloat16_t` for a `float16_t`.
    pub(super) fn by_width(self) -> Self {
        if self.contains(Self::BFLOAT16) { self | Self::FLOAT16 } else { self }
    }
}

impl Builder {
    pub(in crate::emit) fn require(&mut self, capability: Capability) {
        self.require_number(capability as u32);
    }

    /// For a capability that the `spirv` crate lacks, or that the source names.
    pub(in crate::emit) fn require_number(&mut self, capability: u32) {
        if let Err(index) = self.features.capabilities.binary_search(&capability) {
            self.features.capabilities.insert(index, capability);
        }
    }

    pub(in crate::emit) fn has(&self, capability: Capability) -> bool {
        self.features.capabilities.binary_search(&(capability as u32)).is_ok()
    }

    pub(in crate::emit) fn extend(&mut self, extension: impl Into<Cow<'static, str>>) {
        let extension = extension.into();
        if let Err(index) = self.features.extensions.binary_search(&extension) {
            self.features.extensions.insert(index, extension);
        }
    }

    pub(in crate::emit) fn require_from(&mut self, extension: &'static str, capability: Capability) {
        self.extend(extension);
        self.require(capability);
    }

    /// For an extension that is part of SPIR-V from 1.`minor` on.
    pub(in crate::emit) fn extend_before(&mut self, minor: u8, extension: &'static str) {
        if !self.is_at_least(minor) {
            self.extend(extension);
        }
    }

    #[inline]
    pub(in crate::emit) fn require_arithmetic(&mut self, types: Narrow) {
        if types.is_empty() {
            return;
        }
        let all = [
            (Narrow::INT8, Capability::Int8),
            (Narrow::INT16, Capability::Int16),
            (Narrow::FLOAT16, Capability::Float16),
        ];
        for (_, capability) in all.into_iter().filter(|&(ty, _)| types.contains(ty)) {
            self.require(capability);
        }
    }

    /// Requires what it takes to keep these types in memory of this class.
    pub(in crate::emit) fn require_storage(&mut self, class: StorageClass, types: Narrow) {
        let row = match class {
            StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => 0,
            StorageClass::Uniform => 1,
            StorageClass::PushConstant => 2,
            _ => return self.require_arithmetic(types),
        };
        if types.intersects(Narrow::ANY16) {
            self.extend_before(3, "SPV_KHR_16bit_storage");
            self.require(STORAGE_16[row]);
        }
        if types.contains(Narrow::INT8) {
            self.extend_before(5, "SPV_KHR_8bit_storage");
            self.require(STORAGE_8[row]);
        }
    }

    /// Notes the narrow types among the result and the operands of an instruction in the current block.
    pub(super) fn note_narrow_types(&mut self, op: Op, result: Id, operands: &[Id]) {
        let mut uses = self.flow.block().narrow;
        for ty in std::iter::once(result).chain(operands.iter().map(|&operand| self.type_of(operand))) {
            let facts = self.facts(ty);
            let core = if let Core::Scalar(scalar) = facts.core { Narrow::of(scalar) } else { Narrow::empty() };
            match op {
                Op::Load | Op::Store if facts.core == Core::Struct => uses.computed |= facts.holds,
                Op::Load | Op::Store if self.points_into_buffer(operands[0]) => {}
                // Also as in glslang, any 8 bits in other memory count as an integer.
                Op::Load | Op::Store if core == Narrow::FLOAT8 => uses.computed |= Narrow::INT8,
                Op::FConvert | Op::SConvert | Op::UConvert => uses.converted |= facts.holds,
                Op::AccessChain if matches!(facts.shape, Shape::Pointer(..)) => {}
                Op::CopyObject => {}
                _ => uses.computed |= core,
            }
        }
        self.flow.block_mut().narrow = uses;
    }

    pub(super) fn require_for(&mut self, uses: NarrowUses) {
        let mut converted = uses.converted.by_width();
        if !converted.is_empty() {
            for (types, storage) in [(Narrow::ANY16, &STORAGE_16[..]), (Narrow::INT8, &STORAGE_8)] {
                if storage.iter().any(|&capability| self.has(capability)) {
                    converted -= types;
                }
            }
        }
        self.require_arithmetic(uses.computed.by_width() | converted);
    }

    fn points_into_buffer(&self, pointer: Id) -> bool {
        use StorageClass::{PhysicalStorageBuffer, PushConstant, StorageBuffer, Uniform};
        matches!(
            self.shape_of(pointer),
            Shape::Pointer(Uniform | StorageBuffer | PhysicalStorageBuffer | PushConstant, _)
        )
    }
}
