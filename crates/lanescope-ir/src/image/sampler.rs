//! The state of a sampler, which a kernel holds as 64 bits. `docs/images.md` has their layout, which Metal modules rely on.

use crate::math::f64_to_f16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampler {
    pub magnify: Filter,
    pub minify: Filter,
    /// Between levels. Without one, only the first is read.
    pub mipmap: Option<Filter>,
    pub address: [Address; 3],
    pub border: Border,
    /// Whether coordinates count texels, and not fractions of the sides.
    pub in_texels: bool,
    /// A kernel that compares depths with none gets [`Compare::LessOrEqual`].
    pub compare: Option<Compare>,
    /// The least and the greatest level of detail.
    pub detail: Option<[f32; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Nearest,
    Linear,
}

/// What lies beyond an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address {
    Clamp,
    Repeat,
    Mirror,
    Border,
    /// Mirrors once, around zero, and then clamps.
    MirrorClamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Border {
    Transparent,
    Black,
    White,
}

/// Bit 0 of each holds for a reference below the texel, bit 1 for an equal one and bit 2 for one above, as in Vulkan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compare {
    Never,
    Less,
    Equal,
    LessOrEqual,
    Greater,
    NotEqual,
    GreaterOrEqual,
    Always,
}

/// The first bit and the number of bits of one part of the state.
pub(crate) type Field = (u32, u32);

impl Sampler {
    pub(crate) const MAGNIFY: Field = (0, 1);
    pub(crate) const MINIFY: Field = (1, 1);
    /// One more than the filter, and 0 for none.
    pub(crate) const MIPMAP: Field = (2, 2);
    pub(crate) const ADDRESS: [Field; 3] = [(4, 3), (7, 3), (10, 3)];
    pub(crate) const BORDER: Field = (13, 2);
    pub(crate) const IN_TEXELS: Field = (15, 1);
    /// One more than the comparison, and 0 for none.
    pub(crate) const COMPARE: Field = (16, 4);
    pub(crate) const HAS_DETAIL: Field = (20, 1);
    /// Two halves.
    pub(crate) const DETAIL: [Field; 2] = [(32, 16), (48, 16)];

    pub fn bits(self) -> u64 {
        let detail = self.detail.map_or([0; 2], |limits| limits.map(|limit| f64_to_f16(limit.into()).into()));
        let fields = [
            (Self::MAGNIFY, self.magnify as u64),
            (Self::MINIFY, self.minify as u64),
            (Self::MIPMAP, self.mipmap.map_or(0, |filter| filter as u64 + 1)),
            (Self::BORDER, self.border as u64),
            (Self::IN_TEXELS, self.in_texels.into()),
            (Self::COMPARE, self.compare.map_or(0, |compare| compare as u64 + 1)),
            (Self::HAS_DETAIL, self.detail.is_some().into()),
        ];
        let addresses = Self::ADDRESS.into_iter().zip(self.address.map(|address| address as u64));
        let all = fields.into_iter().chain(addresses).chain(Self::DETAIL.into_iter().zip(detail));
        all.fold(0, |bits, ((first, _), value)| bits | value << first)
    }
}

/// That of a launch which describes none.
impl Default for Sampler {
    fn default() -> Self {
        Self {
            magnify: Filter::Linear,
            minify: Filter::Linear,
            mipmap: Some(Filter::Linear),
            address: [Address::Clamp; 3],
            border: Border::Transparent,
            in_texels: false,
            compare: None,
            detail: None,
        }
    }
}
