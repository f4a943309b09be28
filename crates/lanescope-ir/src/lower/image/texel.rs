//! Between the bits of a texel and its four components.

use super::View;
use crate::builder::Builder;
use crate::image::{Border, Channels, Format, Property, ones};
use crate::lower::{Lowerer, Result};
use crate::scalar::{Rounding, ScalarOp as S};
use crate::{Type, Value};

const ALPHA: usize = 3;

/// For a texel that may be the border: whether it is, and the [`Border`].
pub(super) type Beyond = Option<(Value, Value)>;

impl Lowerer<'_> {
    /// Runs `body` for whichever of `formats` the image has. The last stands for all others too.
    pub(super) fn by_format(
        &mut self,
        view: &View,
        formats: &[Format],
        body: &mut dyn FnMut(&mut Self, Format) -> Result<Vec<Value>>,
    ) -> Result<Vec<Value>> {
        let [first, rest @ ..] = formats else { unreachable!("a view has a format") };
        if rest.is_empty() {
            return body(self, *first);
        }
        let is_first = self.b.eq(self.describe_handle(view.handle, Property::Format), first.number());
        let body = std::cell::RefCell::new(body);
        self.either(
            is_first,
            |this| body.borrow_mut()(this, *first),
            |this, _| this.by_format(view, rest, *body.borrow_mut()),
        )
    }

    pub(super) fn texel_address(&self, view: &View, format: Format, index: Value) -> Value {
        self.b.advance(self.describe_handle(view.handle, Property::Texels), index, format.bytes().into())
    }

    /// Four components for each texel.
    pub(super) fn load_texels(&mut self, view: &View, texels: &[(Value, Beyond)]) -> Result<Vec<Value>> {
        self.by_format(view, &view.formats, &mut |this, format| {
            Ok(texels.iter().flat_map(|&(index, beyond)| this.load_texel(view, format, index, beyond)).collect())
        })
    }

    fn load_texel(&self, view: &View, format: Format, index: Value, beyond: Beyond) -> [Value; 4] {
        let (b, address, unit) = (&self.b, self.texel_address(view, format, index), unit(format));
        let offsets = (0..format.bytes()).step_by(unit.bytes() as usize);
        let words: Vec<_> =
            offsets.map(|at| self.load_scalar(b.offset(address, at.into()), unit, view.access)).collect();
        let number = |value: u8| match view.component {
            Type::F32 => b.float(Type::F32, value.into()),
            ty => b.int(ty, value.into()),
        };
        let mut texel = [0, 0, 0, 1].map(number);
        for (channel, (first, width)) in format.fields().enumerate() {
            let word = words[(first / unit.bits()) as usize];
            let word = if unit == Type::I64 { word } else { b.resize(word, Type::I32) };
            let value = decode(b, channels_of(format, channel), word, first % unit.bits(), width, view.component);
            texel[channel] = beyond.map_or(value, |(is_border, border)| {
                let is_one = if channel == ALPHA {
                    b.ne(border, Border::Transparent as u32)
                } else {
                    b.eq(border, Border::White as u32)
                };
                b.select(is_border, b.select(is_one, number(1), number(0)), value)
            });
        }
        texel
    }

    pub(super) fn store_texel(&mut self, view: &View, index: Value, texel: &[Value]) -> Result<Vec<Value>> {
        self.by_format(view, &view.formats, &mut |this, format| {
            let (b, address, unit) = (&this.b, this.texel_address(view, format, index), unit(format));
            let wide = if unit == Type::I64 { Type::I64 } else { Type::I32 };
            let mut words = vec![b.int(wide, 0); (format.bytes() / unit.bytes()) as usize];
            for (channel, ((first, width), &value)) in format.fields().zip(texel).enumerate() {
                let word = &mut words[(first / unit.bits()) as usize];
                let bits = encode(b, channels_of(format, channel), value, width, wide);
                *word = b.or(*word, b.shl(bits, first % unit.bits()));
            }
            for (number, word) in (0u32..).zip(words) {
                this.store_scalar(b.offset(address, (number * unit.bytes()).into()), b.resize(word, unit), view.access);
            }
            Ok(Vec::new())
        })
    }
}

/// The integer in which a texel is loaded and stored. No channel lies in two.
fn unit(format: Format) -> Type {
    Type::int((8 * format.bytes()).min(32).max(format.widths()[0])).unwrap_or(Type::I32)
}

fn channels_of(format: Format, channel: usize) -> Channels {
    if format.channels() == Channels::Srgb && channel == ALPHA { Channels::Unorm } else { format.channels() }
}

fn decode(b: &Builder, channels: Channels, word: Value, first: u32, width: u32, to: Type) -> Value {
    let unsigned = || b.and(b.lshr(word, first), ones(width));
    let signed = || b.ashr(b.shl(word, b.ty(word).bits() - first - width), b.ty(word).bits() - width);
    let fraction = |value, largest: u64| b.fdiv(b.convert(S::SToF, value, Type::F32), largest as f64);
    match channels {
        Channels::Unorm => fraction(unsigned(), ones(width)),
        Channels::Snorm => b.fmax(fraction(signed(), ones(width - 1)), -1.0),
        Channels::Srgb => {
            let x = fraction(unsigned(), ones(width));
            b.select(
                b.binary(S::FLe, x, 0.04045),
                b.fdiv(x, 12.92),
                b.binary(S::Pow, b.fdiv(b.fadd(x, 0.055), 1.055), 2.4),
            )
        }
        Channels::Unsigned => b.resize(unsigned(), to),
        Channels::Signed => b.convert(S::SConvert, signed(), to),
        Channels::Float if width == 32 => b.bitcast(word, Type::F32),
        Channels::Float => {
            let half = b.resize(b.shl(unsigned(), 15u32.saturating_sub(width)), Type::I16);
            b.convert(S::FConvert, b.bitcast(half, Type::F16), Type::F32)
        }
    }
}

/// The lowest `width` bits of an integer of the type `to`. What does not fit becomes the nearest value that does.
fn encode(b: &Builder, channels: Channels, value: Value, width: u32, to: Type) -> Value {
    let float = || b.convert(S::FConvert, value, Type::F32);
    let scaled = |x, least: f64, largest: u64| {
        let x = b.select(b.feq(x, x), b.fmin(b.fmax(x, least), 1.0), 0.0);
        b.and(b.convert(S::FToS, b.unary(S::RoundEven, b.fmul(x, largest as f64)), to), ones(width))
    };
    let wide = if b.ty(value) == Type::I64 { Type::I64 } else { to };
    match channels {
        Channels::Unorm => scaled(float(), 0.0, ones(width)),
        Channels::Snorm => scaled(float(), -1.0, ones(width - 1)),
        Channels::Srgb => {
            let x = float();
            let curve = b.fsub(b.fmul(b.binary(S::Pow, x, 1.0 / 2.4), 1.055), 0.055);
            scaled(b.select(b.binary(S::FLe, x, 0.003_130_8), b.fmul(x, 12.92), curve), 0.0, ones(width))
        }
        Channels::Unsigned => b.resize(b.binary(S::UMin, b.resize(value, wide), ones(width)), to),
        Channels::Signed => {
            let above = b.binary(S::SMax, b.convert(S::SConvert, value, wide), !ones(width - 1));
            b.and(b.resize(b.binary(S::SMin, above, ones(width - 1)), to), ones(width))
        }
        Channels::Float if width == 32 => b.as_int(float()),
        Channels::Float if width == 16 => b.resize(b.as_int(b.convert(S::FConvert, value, Type::F16)), to),
        Channels::Float => {
            let x = b.select(b.flt(float(), 0.0), b.float(Type::F32, 0.0), b.unary(S::FAbs, float()));
            let half =
                b.convert(S::FConvertRounded(Rounding::TowardZero), b.convert(S::FConvert, x, Type::F64), Type::F16);
            b.lshr(b.resize(b.as_int(half), to), 15 - width)
        }
    }
}
