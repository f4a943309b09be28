//! The formats of texels.

use std::fmt;

use lanescope_spirv::spec::ImageFormat;

use super::Texel;

/// A row of the table of formats.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Format(u8);

/// What the bits of each channel mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channels {
    /// A fraction of the largest value, from 0 to 1.
    Unorm,
    /// The same with a sign, from -1 to 1.
    Snorm,
    /// Like `Unorm`, but the colours follow the curve of sRGB.
    Srgb,
    Unsigned,
    Signed,
    /// Those of 10 and 11 bits are the upper bits of a half that has no sign.
    Float,
}

/// The name, the bits of red, green, blue and alpha, and what SPIR-V and Vulkan call it.
type Row = (&'static str, Channels, [u8; 4], ImageFormat, i32);

#[rustfmt::skip]
const FORMATS: [Row; 47] = {
    use Channels::{Float, Signed, Snorm, Srgb, Unorm, Unsigned};
    use ImageFormat as S;
    [
        ("rgba8",          Unorm,    [ 8,  8,  8,  8], S::Rgba8,        37),
        ("rgba8_snorm",    Snorm,    [ 8,  8,  8,  8], S::Rgba8Snorm,   38),
        ("rgba8ui",        Unsigned, [ 8,  8,  8,  8], S::Rgba8ui,      41),
        ("rgba8i",         Signed,   [ 8,  8,  8,  8], S::Rgba8i,       42),
        ("rg8",            Unorm,    [ 8,  8,  0,  0], S::Rg8,          16),
        ("rg8_snorm",      Snorm,    [ 8,  8,  0,  0], S::Rg8Snorm,     17),
        ("rg8ui",          Unsigned, [ 8,  8,  0,  0], S::Rg8ui,        20),
        ("rg8i",           Signed,   [ 8,  8,  0,  0], S::Rg8i,         21),
        ("r8",             Unorm,    [ 8,  0,  0,  0], S::R8,           9),
        ("r8_snorm",       Snorm,    [ 8,  0,  0,  0], S::R8Snorm,      10),
        ("r8ui",           Unsigned, [ 8,  0,  0,  0], S::R8ui,         13),
        ("r8i",            Signed,   [ 8,  0,  0,  0], S::R8i,          14),
        ("rgba16",         Unorm,    [16, 16, 16, 16], S::Rgba16,       91),
        ("rgba16_snorm",   Snorm,    [16, 16, 16, 16], S::Rgba16Snorm,  92),
        ("rgba16ui",       Unsigned, [16, 16, 16, 16], S::Rgba16ui,     95),
        ("rgba16i",        Signed,   [16, 16, 16, 16], S::Rgba16i,      96),
        ("rgba16f",        Float,    [16, 16, 16, 16], S::Rgba16f,      97),
        ("rg16",           Unorm,    [16, 16,  0,  0], S::Rg16,         77),
        ("rg16_snorm",     Snorm,    [16, 16,  0,  0], S::Rg16Snorm,    78),
        ("rg16ui",         Unsigned, [16, 16,  0,  0], S::Rg16ui,       81),
        ("rg16i",          Signed,   [16, 16,  0,  0], S::Rg16i,        82),
        ("rg16f",          Float,    [16, 16,  0,  0], S::Rg16f,        83),
        ("r16",            Unorm,    [16,  0,  0,  0], S::R16,          70),
        ("r16_snorm",      Snorm,    [16,  0,  0,  0], S::R16Snorm,     71),
        ("r16ui",          Unsigned, [16,  0,  0,  0], S::R16ui,        74),
        ("r16i",           Signed,   [16,  0,  0,  0], S::R16i,         75),
        ("r16f",           Float,    [16,  0,  0,  0], S::R16f,         76),
        ("rgba32ui",       Unsigned, [32, 32, 32, 32], S::Rgba32ui,     107),
        ("rgba32i",        Signed,   [32, 32, 32, 32], S::Rgba32i,      108),
        ("rgba32f",        Float,    [32, 32, 32, 32], S::Rgba32f,      109),
        ("rgb32ui",        Unsigned, [32, 32, 32,  0], S::Unknown,      104),
        ("rgb32i",         Signed,   [32, 32, 32,  0], S::Unknown,      105),
        ("rgb32f",         Float,    [32, 32, 32,  0], S::Unknown,      106),
        ("rg32ui",         Unsigned, [32, 32,  0,  0], S::Rg32ui,       101),
        ("rg32i",          Signed,   [32, 32,  0,  0], S::Rg32i,        102),
        ("rg32f",          Float,    [32, 32,  0,  0], S::Rg32f,        103),
        ("r32ui",          Unsigned, [32,  0,  0,  0], S::R32ui,        98),
        ("r32i",           Signed,   [32,  0,  0,  0], S::R32i,         99),
        ("r32f",           Float,    [32,  0,  0,  0], S::R32f,         100),
        ("r64ui",          Unsigned, [64,  0,  0,  0], S::R64ui,        110),
        ("r64i",           Signed,   [64,  0,  0,  0], S::R64i,         111),
        ("rgb10_a2",       Unorm,    [10, 10, 10,  2], S::Rgb10A2,      64),
        ("rgb10_a2ui",     Unsigned, [10, 10, 10,  2], S::Rgb10a2ui,    68),
        ("r11f_g11f_b10f", Float,    [11, 11, 10,  0], S::R11fG11fB10f, 122),
        ("rgba8_srgb",     Srgb,     [ 8,  8,  8,  8], S::Unknown,      43),
        ("bgra8",          Unorm,    [ 8,  8,  8,  8], S::Unknown,      44),
        ("bgra8_srgb",     Srgb,     [ 8,  8,  8,  8], S::Unknown,      50),
    ]
};

/// The largest number that a channel of this many bits holds.
pub fn ones(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

impl Format {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..FORMATS.len() as u8).map(Self)
    }

    /// By its name in GLSL, where that has one.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|format| format.name() == name)
    }

    /// The one with these channels, from red on.
    pub fn with(channels: Channels, bits: u32, count: usize) -> Option<Self> {
        let widths = std::array::from_fn(|channel| if channel < count { bits } else { 0 });
        Self::all().find(|format| (format.channels(), format.widths()) == (channels, widths) && count <= 4)
    }

    /// The one that loses nothing of what a kernel reads or writes.
    pub fn usual(texel: Texel) -> Self {
        let channels = match texel {
            Texel::Float => Channels::Float,
            Texel::Signed => Channels::Signed,
            Texel::Unsigned => Channels::Unsigned,
        };
        Self::with(channels, 32, 4).expect("the table has each kind in four words")
    }

    pub(crate) fn from_spirv(format: ImageFormat) -> Option<Self> {
        Self::all().find(|ours| ours.row().3 == format && format != ImageFormat::Unknown)
    }

    fn row(self) -> &'static Row {
        &FORMATS[usize::from(self.0)]
    }

    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub fn channels(self) -> Channels {
        self.row().1
    }

    /// The value of its `VkFormat`.
    pub fn vulkan(self) -> i32 {
        self.row().4
    }

    /// Tells it from the others within one run. None is 0.
    pub fn number(self) -> u32 {
        u32::from(self.0) + 1
    }

    /// The bits of red, green, blue and alpha. A channel that it lacks has none.
    pub fn widths(self) -> [u32; 4] {
        self.row().2.map(u32::from)
    }

    /// The first bit and the number of bits of each channel that it has, from red on.
    pub fn fields(self) -> impl Iterator<Item = (u32, u32)> {
        let (widths, is_blue_first) = (self.widths(), self.name().starts_with("bgr"));
        (0..4).filter(move |&channel| widths[channel] > 0).map(move |channel| {
            let position = if is_blue_first && channel < 3 { 2 - channel } else { channel };
            (widths[..position].iter().sum(), widths[channel])
        })
    }

    pub fn bytes(self) -> u32 {
        self.widths().iter().sum::<u32>() / 8
    }

    pub fn texel(self) -> Texel {
        match self.channels() {
            Channels::Unsigned => Texel::Unsigned,
            Channels::Signed => Texel::Signed,
            _ => Texel::Float,
        }
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
