//! The instructions on textures. Each use turns the handle into an image anew.

use lanescope_spirv::spec::{Capability, ImageOperands, Op, StorageClass};

use super::synchronization;
use crate::emit::module::{Id, Module, Shape};
use crate::emit::{Place, Value};
use crate::library::operation::{Atomic, Texture};
use crate::program::{Scalar, Texels, TextureKind};

/// The operands start with a texel or its scalar, the kind of texture and the handle.
pub(super) fn texture(m: &Module<'_>, operation: Texture, scalar: Scalar, operands: &[Id]) -> Value {
    let &[value, kind, handle, ref rest @ ..] = operands else { return Value::zero() };
    let Some(kind) = m.bits(kind).and_then(TextureKind::numbered) else { return Value::zero() };
    let (ty, word) = (m.type_of(value), m.int(32));
    let lane = if let Shape::Vector(lane, _) = m.shape(ty) { lane } else { ty };
    // SPIR-V allows no type twice, and a cube's is that of an array.
    let kind = TextureKind { name: "", ..kind };
    let is_sampled = matches!(operation, Texture::Fetch | Texture::Sample);
    let image = m.op(Op::ConvertHandleToImageINTEL, m.ty(Shape::Image { lane, kind, is_sampled }), &[handle]);
    Value::Simple(match operation {
        Texture::Read => m.op(Op::ImageRead, ty, &[&[image, rest[0]], &part(m, kind, rest.get(1))[..]].concat()),
        Texture::Write => {
            m.effect(Op::ImageWrite, &[&[image, rest[0], value], &part(m, kind, rest.get(1))[..]].concat());
            return Value::zero();
        }
        Texture::Fetch => m.op(Op::ImageFetch, ty, &[image, rest[0], ImageOperands::LOD.bits(), rest[1]]),
        Texture::Sample => {
            let sampler = m.op(Op::ConvertHandleToSamplerINTEL, m.ty(Shape::Sampler), &rest[..1]);
            let both = m.op(Op::SampledImage, m.ty(Shape::SampledImage(m.type_of(image))), &[image, sampler]);
            let detail = if rest.len() == 3 { ImageOperands::LOD } else { ImageOperands::GRAD };
            m.op(Op::ImageSampleExplicitLod, ty, &[&[both, rest[1], detail.bits()], &rest[2..]].concat())
        }
        Texture::Size => {
            let ty = m.vector(word, kind.dimensions + u32::from(kind.has_layers));
            let mut sizes = m.split(match kind.texels {
                Texels::InLevels => m.op(Op::ImageQuerySizeLod, ty, &[image, rest[0]]),
                Texels::InBuffer | Texels::OfSamples => m.op(Op::ImageQuerySize, ty, &[image]),
            });
            sizes.resize(3, m.word(1));
            m.join(&sizes)
        }
        Texture::Levels => m.op(Op::ImageQueryLevels, word, &[image]),
        Texture::Samples => m.op(Op::ImageQuerySamples, word, &[image]),
        Texture::Atomic(atomic) => {
            let (holder, relaxed) = (m.local_variable(m.type_of(image), None), m.word(0));
            Place::at(holder).store(m, image);
            let pointer = m.ty(Shape::Pointer(StorageClass::Image, ty));
            let texel = m.op(Op::ImageTexelPointer, pointer, &[holder, rest[0], m.word(0)]);
            let operands: &[Id] = match atomic {
                Atomic::CompareExchange => &[texel, rest[1], value, relaxed, relaxed],
                _ => &[texel, value, relaxed],
            };
            return synchronization::atomic(m, atomic, scalar, operands);
        }
    })
}

/// The operands that choose a sample or a level for a read or a write.
fn part(m: &Module<'_>, kind: TextureKind, index: Option<&Id>) -> Vec<u32> {
    match index {
        None => Vec::new(),
        Some(&sample) if kind.texels == Texels::OfSamples => vec![ImageOperands::SAMPLE.bits(), sample],
        Some(&level) => {
            m.require(Capability::ImageReadWriteLodAMD);
            vec![ImageOperands::LOD.bits(), level]
        }
    }
}
