//! Images and samplers: what a kernel declares of them, and what a launch gives.
//!
//! An image is a buffer of texels: rows from the top with no padding, then slices or layers, then each smaller level in
//! the same way. Lowering turns every access into plain loads and stores, so bounds and races need nothing of their own.
//! A kernel holds a *handle*, the address of the resource plus the index within an array of them, and asks it for a
//! [`Property`].

mod format;
mod sampler;

pub use self::format::{Channels, Format, ones};
pub use self::sampler::{Address, Border, Compare, Filter, Sampler};
use crate::Type;

/// The layers of one cube map.
pub const CUBE_FACES: u32 = 6;

/// What a kernel declares of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageType {
    pub dimension: Dimension,
    pub is_array: bool,
    /// Whether it has samples, which lie where other images have their levels.
    pub is_multisampled: bool,
    /// Whether Vulkan binds it for reading and writing, and not for sampling.
    pub is_storage: bool,
    /// The only one that may be bound.
    pub format: Option<Format>,
    /// `None` for an OpenCL image, whose accesses each have their own.
    pub texel: Option<Texel>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    Line,
    Plane,
    Volume,
    /// Six layers, for +x, -x, +y, -y, +z and -z.
    Cube,
    Buffer,
}

/// The kind of number that reading an image gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Texel {
    Float,
    Signed,
    Unsigned,
}

/// The format and size of the image that a launch gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Picture {
    pub format: Format,
    /// Of the first level. The layers of an array are the side after its last.
    pub size: [u32; 3],
    pub levels: u32,
    /// How many of the sides are halved from level to level. The others count layers. With none, the levels are samples.
    pub sides: u8,
}

/// One bound image, one sampler, or both together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Descriptor {
    /// An index into the interface's resources, and the index within an array.
    pub resource: usize,
    pub element: u32,
    pub picture: Option<Picture>,
    pub sampler: Sampler,
}

/// What [`Op::Describe`](crate::Op::Describe) asks of a handle, at one level of its image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    /// The address of the first level.
    Texels,
    /// The number of texels in the levels before.
    Start,
    Side(u8),
    Levels,
    /// See [`Format::number`].
    Format,
    /// See [`Sampler::bits`].
    Sampler,
}

impl ImageType {
    /// The sides of one layer, or of one face.
    pub fn sides(self) -> u8 {
        match self.dimension {
            Dimension::Line | Dimension::Buffer => 1,
            Dimension::Plane | Dimension::Cube => 2,
            Dimension::Volume => 3,
        }
    }

    /// The numbers that name one texel of a level.
    pub fn coordinates(self) -> usize {
        usize::from(self.sides()) + usize::from(self.is_array || self.dimension == Dimension::Cube)
    }

    /// The format that stands in where the kernel declares none and nothing is bound.
    pub fn usual_format(self) -> Format {
        self.format.unwrap_or(Format::usual(self.texel.unwrap_or(Texel::Float)))
    }

    /// Such as "2D array image".
    pub fn description(self) -> String {
        let dimension = match self.dimension {
            Dimension::Line => "1D",
            Dimension::Plane => "2D",
            Dimension::Volume => "3D",
            Dimension::Cube => "cube",
            Dimension::Buffer => return "texel buffer".to_owned(),
        };
        let [samples, layers] = [(self.is_multisampled, "multisampled "), (self.is_array, " array")]
            .map(|(is, word)| if is { word } else { "" });
        format!("{samples}{dimension}{layers} image")
    }
}

impl Picture {
    /// How many of the three numbers of its size are worth telling.
    pub fn rank(self) -> usize {
        self.size.iter().rposition(|&side| side > 1).map_or(0, |axis| axis + 1).max(if self.has_samples() {
            2
        } else {
            self.sides.into()
        })
    }

    pub fn has_samples(self) -> bool {
        self.sides == 0
    }

    /// What its levels are to users.
    pub fn level_noun(self) -> &'static str {
        if self.has_samples() { "sample" } else { "level" }
    }

    pub fn size_at(self, level: u32) -> [u32; 3] {
        let halved = |side: u32| side.checked_shr(level).unwrap_or(0).max(1);
        std::array::from_fn(|axis| if axis < self.sides.into() { halved(self.size[axis]) } else { self.size[axis] })
    }

    /// The number of texels in all levels before this one.
    pub fn start_of(self, level: u32) -> u64 {
        let texels = |level| self.size_at(level).iter().fold(1u64, |all, &side| all.saturating_mul(side.into()));
        (0..level).map(texels).fold(0, u64::saturating_add)
    }

    /// The number of bytes in all levels before this one.
    pub fn offset_of(self, level: u32) -> u64 {
        self.start_of(level).saturating_mul(self.format.bytes().into())
    }

    pub fn bytes(self) -> u64 {
        self.offset_of(self.levels)
    }

    /// The levels down to a single texel. Samples have no such end.
    pub fn most_levels(self) -> u32 {
        self.size[..self.sides.into()]
            .iter()
            .map(|side| side.checked_ilog2().unwrap_or(0) + 1)
            .max()
            .unwrap_or(u32::MAX)
    }

    /// The level and the coordinates of the texel that holds a byte.
    pub fn locate(self, offset: u64) -> Option<(u32, [u64; 3])> {
        let index = offset / u64::from(self.format.bytes());
        let level = (0..self.levels).find(|level| index < self.start_of(level + 1))?;
        let (index, [width, height, _]) = (index - self.start_of(level), self.size_at(level).map(u64::from));
        Some((level, [index % width, index / width % height, index / width / height]))
    }
}

impl Property {
    pub fn ty(self) -> Type {
        match self {
            Self::Texels => Type::Ptr,
            Self::Sampler => Type::I64,
            _ => Type::I32,
        }
    }

    /// Its value, unless it is the address. What is not bound has no texels, and a level past the last is the last.
    pub fn of(self, descriptor: Option<&Descriptor>, level: u32) -> u64 {
        if self == Self::Sampler {
            return descriptor.map_or_else(Sampler::default, |descriptor| descriptor.sampler).bits();
        }
        let Some(picture) = descriptor.and_then(|descriptor| descriptor.picture) else { return 0 };
        let level = level.min(picture.levels - 1);
        match self {
            Self::Start => picture.start_of(level),
            Self::Side(axis) => picture.size_at(level)[usize::from(axis)].into(),
            Self::Levels => picture.levels.into(),
            Self::Format => picture.format.number().into(),
            Self::Texels | Self::Sampler => 0,
        }
    }
}

/// Those of one resource, out of descriptors in the order of their resources and elements.
pub fn descriptors_of(all: &[Descriptor], resource: usize) -> &[Descriptor] {
    let start = all.partition_point(|descriptor| descriptor.resource < resource);
    &all[start..all.partition_point(|descriptor| descriptor.resource <= resource)]
}

/// One element of a resource, out of descriptors in that order.
pub fn descriptor_at(all: &[Descriptor], resource: usize, element: u32) -> Option<&Descriptor> {
    all.binary_search_by_key(&(resource, element), |it| (it.resource, it.element)).ok().map(|index| &all[index])
}
