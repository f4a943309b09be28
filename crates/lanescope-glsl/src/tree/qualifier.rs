//! What is said of a value besides its type: where it lives, its precision, its layout.

use bitflags::bitflags;
use cranelift_entity::{EntityRef, entity_impl};
use rustc_hash::FxHashMap;

use super::{DecorationsId, Scalar, Tree};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Qualifier {
    pub storage: Storage,
    pub precision: Precision,
    pub built_in: Option<BuiltInVariable>,
    pub flags: Flags,
    pub layout: LayoutId,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Storage {
    /// A local variable, or the result of an operation.
    #[default]
    Temporary,
    /// A variable outside any function. glslang also gives this to members of structs and to the results of calls.
    Global,
    /// Known while compiling, or with [`Flags::SPECIALIZED`] when the pipeline is made.
    Const,
    /// An input of the stage.
    Input,
    Uniform,
    Buffer,
    Shared,
    In,
    Out,
    InOut,
    /// A `const` parameter, or a `const` local whose value is no constant.
    ReadOnly,
    /// That which [`Layout::storage_class`] names.
    Spirv,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Precision {
    #[default]
    None,
    Low,
    Medium,
    High,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Flags: u32 {
        const COHERENT = 1;
        const DEVICE_COHERENT = 1 << 1;
        const QUEUE_FAMILY_COHERENT = 1 << 2;
        const WORKGROUP_COHERENT = 1 << 3;
        const SUBGROUP_COHERENT = 1 << 4;
        const NON_PRIVATE = 1 << 5;
        const VOLATILE = 1 << 6;
        const RESTRICT = 1 << 7;
        const READ_ONLY = 1 << 8;
        const WRITE_ONLY = 1 << 9;
        /// Declared `precise`, or feeding something that is.
        const PRECISE = 1 << 10;
        const NON_UNIFORM = 1 << 11;
        /// A specialization constant, or an operation on such that SPIR-V can defer.
        const SPECIALIZED = 1 << 12;
        /// A shared variable that is initialized with `{}`.
        const ZEROED = 1 << 13;
        /// A constructor that was written as braces.
        const BRACED = 1 << 14;
        /// A parameter that gets the argument's own pointer, and the argument of one in a `spirv_instruction`.
        const BY_REFERENCE = 1 << 15;
        /// The same for a constant that is a word of the instruction.
        const LITERAL = 1 << 16;
        /// A call that glslang prints as `const`, though it is computed at run time.
        const SEEMS_CONSTANT = 1 << 17;
        const NON_TEMPORAL = 1 << 18;

        const ANY_COHERENT = (1 << 5) - 1;
        const MEMORY = ((1 << 10) - 1) | Self::NON_TEMPORAL.bits();
    }
}

/// Each is named as SPIR-V's `BuiltIn`, but for the spelling of `WorkGroup`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BuiltInVariable {
    NumWorkGroups,
    WorkGroupSize,
    WorkGroupId,
    LocalInvocationId,
    GlobalInvocationId,
    LocalInvocationIndex,
    NumSubgroups,
    SubgroupId,
    SubgroupSize,
    SubgroupLocalInvocationId,
    SubgroupEqMask,
    SubgroupGeMask,
    SubgroupGtMask,
    SubgroupLeMask,
    SubgroupLtMask,
    /// One of `GL_ARB_shader_ballot`, whose masks are 64-bit numbers.
    Arb(ArbVariable),
    DeviceIndex,
    Nv(NvVariable),
    Arm(ArmVariable),
    Tile(TileVariable),
    /// An array of descriptors with `layout(descriptor_heap)`, or one of them.
    Heap(Heap),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TileVariable {
    Offset,
    Dimension,
    ApronSize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Heap {
    Resources,
    Samplers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NvVariable {
    WarpsPerSm,
    SmCount,
    WarpId,
    SmId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ArbVariable {
    Size,
    Invocation,
    EqMask,
    GeMask,
    GtMask,
    LeMask,
    LtMask,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ArmVariable {
    CoreCount,
    CoreId,
    CoreMaxId,
    WarpId,
    WarpMaxId,
}

/// The default id is that of the empty layout.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct LayoutId(u32);
entity_impl!(LayoutId, "layout");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(clippy::struct_excessive_bools, reason = "each is a word that the source can write")]
pub(crate) struct Layout {
    pub location: Option<u32>,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub matrix_order: Option<MatrixOrder>,
    pub packing: Option<Packing>,
    pub offset: Option<u32>,
    pub align: Option<u32>,
    pub format: Option<Format>,
    pub is_push_constant: bool,
    pub is_buffer_reference: bool,
    /// In bytes.
    pub buffer_reference_align: Option<u32>,
    pub constant_id: Option<u32>,
    pub is_in_heap: bool,
    pub descriptor_stride: Option<u32>,
    pub is_tile_attachment: bool,
    /// These two are kept here, though the source has them outside `layout(...)`.
    pub decorations: Option<DecorationsId>,
    pub storage_class: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MatrixOrder {
    ColumnMajor,
    RowMajor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Packing {
    Std140,
    Std430,
    Scalar,
}

/// The format of an image, as its number in SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Format(u8);

/// In SPIR-V's order, from 1.
#[rustfmt::skip]
const FORMATS: [&str; 41] = [
    "rgba32f", "rgba16f", "r32f", "rgba8", "rgba8_snorm", "rg32f", "rg16f", "r11f_g11f_b10f", "r16f", "rgba16",
    "rgb10_a2", "rg16", "rg8", "r16", "r8", "rgba16_snorm", "rg16_snorm", "rg8_snorm", "r16_snorm", "r8_snorm",
    "rgba32i", "rgba16i", "rgba8i", "r32i", "rg32i", "rg16i", "rg8i", "r16i", "r8i",
    "rgba32ui", "rgba16ui", "rgba8ui", "r32ui", "rgb10_a2ui", "rg32ui", "rg16ui", "rg8ui", "r16ui", "r8ui",
    "r64ui", "r64i",
];

pub(crate) struct Layouts {
    all: Vec<Layout>,
    ids: FxHashMap<Layout, LayoutId>,
}

impl Qualifier {
    pub(crate) fn new(storage: Storage) -> Self {
        Self { storage, ..Self::default() }
    }

    /// Whether any of the flags is set.
    pub(crate) fn has(self, flags: Flags) -> bool {
        self.flags.intersects(flags)
    }

    pub(crate) fn is_specialized(self) -> bool {
        self.has(Flags::SPECIALIZED)
    }

    /// Whether the value is known while compiling.
    pub(crate) fn is_known(self) -> bool {
        self.storage == Storage::Const && !self.is_specialized()
    }

    /// Whether it is known while compiling or is specialized.
    pub(crate) fn is_constant(self) -> bool {
        self.storage == Storage::Const || self.is_specialized()
    }
}

impl Layout {
    /// What stands in `layout(...)`.
    pub(crate) fn proper(self) -> Self {
        Self { decorations: None, storage_class: None, ..self }
    }
}

impl Format {
    pub(crate) fn named(name: &str) -> Option<Self> {
        FORMATS.iter().position(|&known| known == name).map(|index| Self(index as u8 + 1))
    }

    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        FORMATS.into_iter()
    }

    pub(crate) fn name(self) -> &'static str {
        FORMATS[usize::from(self.0) - 1]
    }

    pub(crate) fn number(self) -> u32 {
        self.0.into()
    }

    /// The type of a texel's components in a shader.
    pub(crate) fn texel(self) -> Scalar {
        match self.0 {
            ..=20 => Scalar::Float,
            21..=29 => Scalar::Int,
            30..=39 => Scalar::Uint,
            40 => Scalar::Uint64,
            _ => Scalar::Int64,
        }
    }
}

impl Default for Layouts {
    fn default() -> Self {
        Self { all: vec![Layout::default()], ids: FxHashMap::default() }
    }
}

impl Layouts {
    pub(crate) fn intern(&mut self, layout: Layout) -> LayoutId {
        if layout == Layout::default() {
            return LayoutId::default();
        }
        *self.ids.entry(layout).or_insert_with(|| {
            self.all.push(layout);
            LayoutId::new(self.all.len() - 1)
        })
    }

    #[inline]
    pub(super) fn get(&self, layout: LayoutId) -> &Layout {
        &self.all[layout.index()]
    }
}

impl Tree {
    pub(crate) fn changed_layout(&mut self, layout: LayoutId, change: impl FnOnce(&mut Layout)) -> LayoutId {
        let mut layout = self[layout];
        change(&mut layout);
        self.layouts.intern(layout)
    }
}
