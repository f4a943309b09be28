//! An image, as a page can draw it.

use lanescope_ir::image::Channels;
use lanescope_launch::image::{layout, texel};
use lanescope_launch::number::{self, Number};

use crate::run::Dispatch;

pub struct Picture {
    pub format: &'static str,
    /// The columns, rows and layers of each level.
    pub levels: Vec<[u32; 3]>,
    pub channels: usize,
    /// The type of the numbers, such as `u8`. It is never a float of 16 bits or an integer of 64.
    pub type_name: &'static str,
    /// The number that stands for 1, in a format of fractions.
    pub one: Option<u32>,
    /// The channels of each texel from red on, level after level.
    pub numbers: Vec<u8>,
}

impl Picture {
    /// `None` if the slot holds no image, or one whose numbers take more than `most_bytes`.
    pub fn of(dispatch: &Dispatch, slot: &str, most_bytes: u64) -> Option<Self> {
        let buffer = dispatch.buffer(slot).ok()?;
        let (picture, bytes) = (buffer.picture?, buffer.bytes());
        let (format, stored) = (picture.format, layout(picture).element.number());
        let bits = 8 * stored.bytes();
        let is_in_order = format.fields().zip(0..).all(|(field, index)| field == (index * bits, bits));
        let number = match stored {
            Number::U64 | Number::I64 => Number::F64,
            _ if stored == Number::F16 || !is_in_order => Number::F32,
            _ => stored,
        };
        let channels = format.fields().count();
        if picture.start_of(picture.levels) * (channels * number::size(number)) as u64 > most_bytes {
            return None;
        }
        let numbers = if number == stored {
            bytes.to_vec()
        } else {
            let texels = bytes.chunks_exact(format.bytes() as usize);
            let values = texels.flat_map(|bytes| texel::read(format, bytes).into_iter().take(channels));
            values
                .flat_map(|value| {
                    number::float_bits(number, value).to_le_bytes().into_iter().take(number::size(number))
                })
                .collect()
        };
        let one = match format.channels() {
            Channels::Unsigned | Channels::Signed | Channels::Float => None,
            _ if number != stored => Some(1),
            Channels::Snorm => Some((1 << (bits - 1)) - 1),
            Channels::Unorm | Channels::Srgb => Some((1 << bits) - 1),
        };
        let levels = (0..picture.levels).map(|level| picture.size_at(level)).collect();
        Some(Self { format: format.name(), levels, channels, type_name: number::name(number), one, numbers })
    }
}
