//! What a kernel asks of whoever launches it.

use crate::image::{Descriptor, ImageType};
use crate::probe::Watch;

/// The launch requirements of one specialized entry point.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interface {
    /// The entry point's name.
    pub entry: String,
    pub workgroup_size: [u32; 3],
    pub subgroup_size: u32,
    /// Everything in the module that can be bound, whether this entry point uses it or not.
    pub resources: Vec<Resource>,
    /// The Metal function constants that the kernel uses as 0, because nothing sets them.
    pub unset_constants: Vec<SpecConstant>,
    /// The ids that nothing sets, although they belong to constants with different defaults.
    pub divided_constants: Vec<u32>,
}

impl Interface {
    /// The workgroup size of a kernel for a [GPU](Target::Gpu) that leaves it to each launch.
    pub const OPEN_SIZE: [u32; 3] = [0; 3];
}

/// Something that a launch can give data to.
#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    pub place: Place,
    /// Every name that the source offers for it (instance, block, only member), the best first. May be empty.
    pub names: Vec<String>,
    /// The type of its numbers: that of the closing runtime array if there is one, else of the first member.
    pub element: Option<Number>,
    /// Whether the entry point can reach it, so that a launch must bind it unless it is optional.
    pub used: bool,
    pub holds: Holds,
}

impl Resource {
    /// One that holds bytes, and is not known to be used yet.
    pub fn new(place: Place, names: Vec<String>, element: Option<Number>) -> Self {
        Self { place, names, element, used: false, holds: Holds::Bytes }
    }
}

/// What a resource takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Holds {
    #[default]
    Bytes,
    Image(ImageType),
    /// An image together with its sampler.
    Combined(ImageType),
    Sampler,
}

impl Holds {
    pub fn image(self) -> Option<ImageType> {
        if let Self::Image(ty) | Self::Combined(ty) = self { Some(ty) } else { None }
    }

    pub fn has_sampler(self) -> bool {
        matches!(self, Self::Combined(_) | Self::Sampler)
    }
}

/// Where a resource sits in the launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A Vulkan descriptor. Variables that share a set and a binding are one resource.
    Binding { set: u32, binding: u32, count: Count },
    /// The push constants. The members that the module declares end at `size`.
    PushConstants { size: u32 },
    /// A push constant that is a buffer reference. Bound, it gets its buffer's address; it is never `used`.
    PushReference { offset: u32 },
    /// An argument of an OpenCL kernel.
    Argument { index: u32, passing: Passing },
    /// A Metal kernel's `[[buffer(index)]]`, or an index that it leaves out.
    MetalBuffer { index: u32 },
    /// A Metal kernel's `[[threadgroup]]` argument. The index is that of the parameter, after those of the buffers.
    Threadgroup { index: u32 },
    /// A Metal kernel's texture or sampler. The index is that of the parameter.
    MetalHandle { index: u32 },
    /// A pointer, a texture or a sampler in a Metal argument buffer, which is an earlier resource.
    Member { holder: u32, offset: u32 },
}

impl Place {
    /// Whether a launch that never touches it may leave it unbound.
    pub fn is_optional(self) -> bool {
        matches!(
            self,
            Self::MetalBuffer { .. } | Self::Threadgroup { .. } | Self::MetalHandle { .. } | Self::Member { .. }
        )
    }

    /// Whether it is workgroup memory, of a size that the launch decides.
    pub fn is_local(self) -> bool {
        self.passing() == Some(Passing::Local)
    }

    /// How it reaches the kernel, if it is a parameter.
    pub fn passing(self) -> Option<Passing> {
        match self {
            Self::Argument { passing, .. } => Some(passing),
            Self::MetalBuffer { .. } => Some(Passing::Buffer),
            Self::Threadgroup { .. } => Some(Passing::Local),
            Self::MetalHandle { .. } => Some(Passing::Handle),
            Self::Binding { .. } | Self::PushConstants { .. } | Self::PushReference { .. } | Self::Member { .. } => {
                None
            }
        }
    }
}

/// How many buffers a descriptor binding holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    One,
    Array(u32),
    /// An array whose length the launch decides.
    Unsized,
}

/// How an OpenCL argument reaches the kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// A pointer to global or constant memory.
    Buffer,
    /// A pointer to workgroup memory, whose size the launch decides.
    Local,
    /// A copy of `size` bytes. The last `padding` of them hold nothing, so a launch may leave them out.
    Value { size: u32, padding: u32 },
    /// An image or a sampler.
    Handle,
}

/// A numeric type as users name it. OpenCL modules do not record signs, so their integers are unsigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F16,
    F32,
    F64,
    BF16,
}

impl Number {
    pub fn bytes(self) -> u32 {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 | Self::BF16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }
}

/// What a module offers before anything is chosen: its kernels and its specialization constants.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalog {
    /// The names of the compute entry points.
    pub entries: Vec<String>,
    /// One for each decorated constant; several may share an id.
    pub spec_constants: Vec<SpecConstant>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SpecConstant {
    pub id: u32,
    pub name: Option<String>,
    /// `None` for a boolean.
    pub number: Option<Number>,
    /// The SPIR-V id of the constant.
    pub result: u32,
    /// For Metal's `is_function_constant_defined`, the `id` of the constant that it asks about. Users never see these.
    pub tells_of: Option<u32>,
}

/// The choices that turn a module into one program.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Specialization {
    /// May be left out if the module has one kernel.
    pub entry: Option<String>,
    /// Pairs of an index into [`Catalog::spec_constants`] and the value's bits, in that constant's own type.
    pub constants: Vec<(usize, u64)>,
    /// Needed if the module states no size, and refused if it states another.
    pub workgroup_size: Option<[u32; 3]>,
    /// Used where neither the module nor `workgroup_size` gives one.
    pub assumed_workgroup_size: Option<[u32; 3]>,
    /// Defaults to the size that the module demands, else 32; refused if the module demands another.
    pub subgroup_size: Option<u32>,
    /// How many lanes of each subgroup get an invocation. By default, all.
    pub filled_lanes: Option<u32>,
    /// Whether each function of the source counts as `OptNone`.
    pub optnone: bool,
    /// The launch's images and samplers, in the order of their resources and elements. A program reads only the formats
    /// that it was lowered for, so without these it can be shown but not run.
    pub descriptors: Option<Vec<Descriptor>>,
    /// Pairs of resources, of which the first is to be the very buffer that the second is.
    pub aliases: Vec<(usize, usize)>,
    pub watch: Watch,
    pub target: Target,
}

/// Who gets the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    #[default]
    Engine,
    /// A back end. It has more built-ins, needs no workgroup size, and may fuse the arithmetic that is not
    /// [`Rounded`](crate::Op::Rounded).
    Gpu,
}
