//! Textures and samplers, which are classes of the built-in header that hold one 64-bit integer.

use super::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Handle {
    Texture(TextureKind, Scalar),
    Sampler,
}

/// A depth texture is of the same kind as one of colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TextureKind {
    pub name: &'static str,
    /// A cube has two, and its faces are layers.
    pub dimensions: u32,
    pub has_layers: bool,
    pub texels: Texels,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Texels {
    InLevels,
    InBuffer,
    OfSamples,
}

impl TextureKind {
    /// By its number in the header's `_kind`.
    pub(crate) fn numbered(number: u64) -> Option<Self> {
        let (name, dimensions, has_layers, texels) = match number {
            0 => ("1d", 1, false, Texels::InLevels),
            1 => ("1d_array", 1, true, Texels::InLevels),
            2 => ("2d", 2, false, Texels::InLevels),
            3 => ("2d_array", 2, true, Texels::InLevels),
            4 => ("3d", 3, false, Texels::InLevels),
            5 => ("cube", 2, true, Texels::InLevels),
            6 => ("cube_array", 2, true, Texels::InLevels),
            7 => ("texture_buffer", 1, false, Texels::InBuffer),
            8 => ("2d_ms", 2, false, Texels::OfSamples),
            9 => ("2d_ms_array", 2, true, Texels::OfSamples),
            _ => return None,
        };
        Some(Self { name, dimensions, has_layers, texels })
    }
}
