//! Images and textures.

use lanescope_spirv::spec::{Capability, ImageOperands, Op, StorageClass};
use smallvec::SmallVec;

use super::Call;
use crate::emit::Emitter;
use crate::emit::coherence::Direction;
use crate::emit::module::{Id, Shape};
use crate::tree::{
    AtomicOp, BuiltInVariable, Dimension, ExprId, Flags, Intrinsic, Level, Modes, Opaque, Qualifier, Scalar, Type,
    TypeId,
};

/// The first argument of a call.
#[derive(Clone, Copy)]
struct Image {
    opaque: Opaque,
    qualifier: Qualifier,
}

/// The operands at the end of an instruction, added in the order of their bits.
struct Extras {
    mask: ImageOperands,
    ids: SmallVec<[Id; 4]>,
}

impl Emitter<'_> {
    pub(super) fn image_call(&mut self, mut call: Call<'_>, intrinsic: Intrinsic, arguments: &[ExprId]) -> Id {
        let first = &self.tree[arguments[0]];
        let Type::Opaque(opaque) = self.tree[first.ty] else { return Id::NONE };
        let image = Image { opaque, qualifier: first.qualifier };
        self.locate(call.expression.at);
        call.scalar = opaque.texel;
        call.coherence = self.coherence(first.ty, first.qualifier);
        if let Intrinsic::ImageAtomic(_) = intrinsic {
            let mut place = self.place(arguments[0]);
            let pointer = self.pointer_to(&mut place);
            call.operands.push(self.mark_non_uniform(pointer, place.is_non_uniform));
        }
        let rest = &arguments[call.operands.len()..];
        call.operands.extend(self.values(rest));

        let result = match intrinsic {
            Intrinsic::ImageAtomic(op) => return self.image_atomic(call, op, image),
            Intrinsic::ImageStore => return self.image_store(&call, image),
            Intrinsic::ImageSize | Intrinsic::TextureSize => {
                return self.query(
                    call,
                    if arguments.len() > 1 { Op::ImageQuerySizeLod } else { Op::ImageQuerySize },
                    image,
                );
            }
            Intrinsic::ImageSamples | Intrinsic::TextureSamples => {
                return self.query(call, Op::ImageQuerySamples, image);
            }
            Intrinsic::TextureQueryLevels => return self.query(call, Op::ImageQueryLevels, image),
            Intrinsic::TextureQueryLod => return self.query(call, Op::ImageQueryLod, image),
            Intrinsic::ImageLoad => self.image_load(&call, image),
            Intrinsic::Sample { level, is_projected, has_offset } => {
                self.sample(&call, image, (level, is_projected, has_offset))
            }
            Intrinsic::TexelFetch | Intrinsic::TexelFetchOffset => self.fetch(&call, intrinsic, image),
            _ => self.gather_texels(&call, intrinsic, image),
        };
        self.relax(result, call.expression.qualifier.precision)
    }

    fn query(&mut self, mut call: Call<'_>, op: Op, image: Image) -> Id {
        if op != Op::ImageQueryLod {
            call.operands[0] = self.without_sampler(call.operands[0], image);
        }
        self.module.require(Capability::ImageQuery);
        let ty = self.type_of(call.expression);
        self.module.image_instruction(op, ty, &call.operands, &[])
    }

    fn image_load(&mut self, call: &Call<'_>, image: Image) -> Id {
        let tail = self.storage_extras(call, image, Direction::Load);
        let ty = self.type_of(call.expression);
        self.module.instruction(Op::ImageRead, ty, &call.operands[..2], &tail)
    }

    fn image_store(&mut self, call: &Call<'_>, image: Image) -> Id {
        let tail = self.storage_extras(call, image, Direction::Store);
        let texel = call.operands[call.operands.len() - 1];
        self.module.effect(Op::ImageWrite, &[call.operands[0], call.operands[1], texel], &tail);
        Id::NONE
    }

    fn storage_extras(&mut self, call: &Call<'_>, image: Image, direction: Direction) -> SmallVec<[u32; 6]> {
        if self.module.shape_of(call.operands[0]) == (Shape::Image { has_format: false }) {
            self.module.require(match direction {
                Direction::Load => Capability::StorageImageReadWithoutFormat,
                Direction::Store => Capability::StorageImageWriteWithoutFormat,
            });
        }
        let mut extras = self.extras(image);
        if image.opaque.is_multisampled {
            extras.add(ImageOperands::SAMPLE, call.operands.get(2).copied());
        }
        extras.mask |= self.texel_access(call.coherence, direction);
        if extras.mask.intersects(ImageOperands::MAKE_TEXEL_AVAILABLE | ImageOperands::MAKE_TEXEL_VISIBLE) {
            let scope = self.scope(call.coherence);
            extras.ids.push(self.module.uint(scope as u32));
        }
        extras.words()
    }

    fn image_atomic(&mut self, mut call: Call<'_>, op: AtomicOp, image: Image) -> Id {
        let sample = if image.opaque.is_multisampled { call.operands.remove(2) } else { self.module.uint(0) };
        let coordinate = call.operands.remove(1);
        let texel =
            self.ty(if op == AtomicOp::Store { TypeId::scalar(image.opaque.texel) } else { call.expression.ty });
        let ty = self.module.pointer_type(StorageClass::Image, texel);
        let pointer = if let Some(BuiltInVariable::Heap(_)) = image.qualifier.built_in {
            let (ty, kind) =
                (self.module.untyped_pointer_type(StorageClass::Image), self.module.pointee_of(call.operands[0]));
            self.module.instruction(
                Op::UntypedImageTexelPointerEXT,
                ty,
                &[kind, call.operands[0], coordinate, sample],
                &[],
            )
        } else {
            self.module.instruction(Op::ImageTexelPointer, ty, &[call.operands[0], coordinate, sample], &[])
        };
        call.operands[0] = self.mark_non_uniform(pointer, image.qualifier.has(Flags::NON_UNIFORM));
        self.atomic(&call, op)
    }

    fn fetch(&mut self, call: &Call<'_>, intrinsic: Intrinsic, image: Image) -> Id {
        let texture = self.without_sampler(call.operands[0], image);
        let (mut extras, mut rest) = (self.sampled_extras(image), call.operands[2..].iter().copied());
        let has_levels = matches!(image.opaque.dimension, Dimension::D1 | Dimension::D2 | Dimension::D3);
        if has_levels && !image.opaque.is_multisampled {
            extras.add(ImageOperands::LOD, rest.next());
        }
        if intrinsic == Intrinsic::TexelFetchOffset {
            self.add_offset(&mut extras, rest.next());
        }
        extras.add(ImageOperands::SAMPLE, rest.next());
        let ty = self.type_of(call.expression);
        self.module.image_instruction(Op::ImageFetch, ty, &[texture, call.operands[1]], &extras.words())
    }

    fn sample(&mut self, call: &Call<'_>, image: Image, (level, is_projected, has_offset): (Level, bool, bool)) -> Id {
        let mut operands = SmallVec::<[Id; 3]>::from_slice(&call.operands[..2]);
        let (mut extras, mut rest) = (self.sampled_extras(image), call.operands[2..].iter().copied());
        let opaque = image.opaque;
        let last = self.module.part_count(self.module.type_of(operands[1])) - 1;
        if opaque.is_shadow && opaque.is_arrayed && opaque.dimension == Dimension::Cube {
            operands.extend(rest.next());
        } else if opaque.is_shadow {
            operands.push(self.module.extract(operands[1], &[if is_projected { 2 } else { last }]));
        }
        // SPIR-V wants the divisor right after the coordinates, and GLSL has it last.
        let divisor_place = match opaque.dimension {
            Dimension::D1 => 1,
            Dimension::D2 | Dimension::Rect => 2,
            _ => last,
        };
        if is_projected && divisor_place != last {
            let (divisor, ty) = (self.module.extract(operands[1], &[last]), self.module.type_of(operands[1]));
            operands[1] = self.module.instruction(Op::CompositeInsert, ty, &[divisor, operands[1]], &[divisor_place]);
        }
        let ty = self.type_of(call.expression);
        let explicit = rest.by_ref().take(match level {
            Level::Implicit => 0,
            Level::Lod => 1,
            Level::Gradient => 2,
        });
        let explicit: SmallVec<[Id; 2]> = explicit.collect();
        let offset = has_offset.then(|| rest.next()).flatten();
        extras.add(ImageOperands::BIAS, rest.next());
        let is_implicit = level == Level::Implicit && self.modes.intersects(Modes::DERIVATIVES);
        match level {
            Level::Implicit if is_implicit => {}
            // Without groups there are no neighbours to take the level from.
            Level::Implicit => extras.add(ImageOperands::LOD, [self.module.number(Scalar::Float, 0)]),
            Level::Lod => extras.add(ImageOperands::LOD, explicit),
            Level::Gradient => extras.add(ImageOperands::GRAD, explicit),
        }
        self.add_offset(&mut extras, offset);
        let ops = match (is_projected, opaque.is_shadow) {
            (false, false) => [Op::ImageSampleExplicitLod, Op::ImageSampleImplicitLod],
            (false, true) => [Op::ImageSampleDrefExplicitLod, Op::ImageSampleDrefImplicitLod],
            (true, false) => [Op::ImageSampleProjExplicitLod, Op::ImageSampleProjImplicitLod],
            (true, true) => [Op::ImageSampleProjDrefExplicitLod, Op::ImageSampleProjDrefImplicitLod],
        };
        self.module.image_instruction(ops[usize::from(is_implicit)], ty, &operands, &extras.words())
    }

    fn gather_texels(&mut self, call: &Call<'_>, intrinsic: Intrinsic, image: Image) -> Id {
        let (mut extras, mut rest) = (self.sampled_extras(image), call.operands[2..].iter().copied());
        let reference = image.opaque.is_shadow.then(|| rest.next()).flatten();
        match intrinsic {
            Intrinsic::TextureGatherOffset => self.add_offset(&mut extras, rest.next()),
            Intrinsic::TextureGatherOffsets => {
                self.module.require(Capability::ImageGatherExtended);
                extras.add(ImageOperands::CONST_OFFSETS, rest.next());
            }
            _ => {}
        }
        let third = reference.or(rest.next()).unwrap_or_else(|| self.module.int(0));
        let op = if image.opaque.is_shadow { Op::ImageDrefGather } else { Op::ImageGather };
        let ty = self.type_of(call.expression);
        self.module.image_instruction(op, ty, &[call.operands[0], call.operands[1], third], &extras.words())
    }

    fn without_sampler(&mut self, value: Id, image: Image) -> Id {
        let Shape::SampledImage(ty) = self.module.shape_of(value) else { return value };
        let bare = self.module.image_instruction(Op::Image, ty, &[value], &[]);
        self.mark_non_uniform(bare, image.qualifier.has(Flags::NON_UNIFORM))
    }

    fn add_offset(&mut self, extras: &mut Extras, offset: Option<Id>) {
        if offset.is_none_or(|offset| self.module.is_constant(offset)) {
            extras.add(ImageOperands::CONST_OFFSET, offset);
        } else {
            self.module.require(Capability::ImageGatherExtended);
            extras.add(ImageOperands::OFFSET, offset);
        }
    }

    fn extras(&self, image: Image) -> Extras {
        let mask = match image.opaque.texel {
            Scalar::Int if self.module.is_at_least(4) => ImageOperands::SIGN_EXTEND,
            Scalar::Uint if self.module.is_at_least(4) => ImageOperands::ZERO_EXTEND,
            _ => ImageOperands::NONE,
        };
        Extras { mask, ids: SmallVec::new() }
    }

    fn sampled_extras(&self, image: Image) -> Extras {
        let mut extras = self.extras(image);
        extras.mask.set(ImageOperands::NON_PRIVATE_TEXEL, image.qualifier.has(Flags::NON_PRIVATE));
        extras.mask.set(ImageOperands::VOLATILE_TEXEL, image.qualifier.has(Flags::VOLATILE));
        extras.mask.set(ImageOperands::NONTEMPORAL, image.qualifier.has(Flags::NON_TEMPORAL));
        extras
    }
}

impl Extras {
    /// Does nothing if there are no ids.
    fn add(&mut self, bit: ImageOperands, ids: impl IntoIterator<Item = Id>) {
        for id in ids {
            self.mask |= bit;
            self.ids.push(id);
        }
    }

    fn words(&self) -> SmallVec<[u32; 6]> {
        let mask = (!self.mask.is_empty()).then_some(self.mask.bits());
        mask.into_iter().chain(self.ids.iter().map(|id| id.word())).collect()
    }
}
