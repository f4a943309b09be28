//! What built-in functions ask of their arguments beyond their types.

use super::{Checked, Checker, Site};
use crate::builtins::TEXEL_OFFSETS;
use crate::features::{self, Feature};
use crate::tree::{
    AtomicOp, BuiltIn, Dimension, ExprId, ExprKind, Format, Intrinsic, Level, Opaque, OpaqueKind, Scalar, Span,
    Storage, Type, TypeId,
};

impl Checker<'_> {
    pub(super) fn check_built_in(&mut self, function: &BuiltIn, arguments: &[ExprId], site: Site) -> Checked<()> {
        let first = arguments.first().map_or(Type::Void, |&first| self.tree[self.tree[first].ty]);
        match (function.intrinsic, first) {
            (Intrinsic::ImageAtomic(op), Type::Opaque(image)) => self.check_image_atomic(op, image, arguments, site),
            (intrinsic, Type::Opaque(opaque)) => {
                if matches!(intrinsic, Intrinsic::Sample { level: Level::Implicit, .. } | Intrinsic::TextureQueryLod) {
                    self.check_has_neighbours(function.name, site.at)?;
                }
                self.check_texture_access(intrinsic, opaque, arguments, site)
            }
            (Intrinsic::Derivative(_), _) => self.check_has_neighbours(function.name, site.at),
            (Intrinsic::SplitBarrier { arrives }, Type::Scalar(_)) => {
                self.check_split_barrier(arrives, arguments, site)
            }
            (Intrinsic::RayQuery(..), _) => {
                let is_open = |&flag: &ExprId| self.tree[flag].ty == TypeId::BOOL && self.tree.constant(flag).is_none();
                self.refuse_if(arguments.iter().any(is_open), site, "`committed` must be known while compiling")
            }
            (Intrinsic::Atomic(op), Type::Scalar(scalar) | Type::Vector(scalar, _)) => {
                self.check_atomic(op, scalar, arguments, site)
            }
            (Intrinsic::Barrier | Intrinsic::MemoryBarrier, Type::Scalar(_)) => {
                self.check_scoped_barrier(arguments, site)
            }

            (Intrinsic::Fma, _) => self.require(&features::GPU_SHADER5, site, "`fma`"),
            (Intrinsic::Mix, _) if !first.scalar().is_some_and(Scalar::is_float) => {
                self.require(&features::INTEGER_MIX, site, "`mix` of integers or booleans")
            }

            (intrinsic, _) if function.name.starts_with("subgroup") => {
                self.check_subgroup(intrinsic, first, arguments, site)
            }
            (intrinsic, _) => self.check_generic(intrinsic, arguments, site),
        }
    }

    fn check_texture_access(
        &mut self,
        intrinsic: Intrinsic,
        opaque: Opaque,
        arguments: &[ExprId],
        site: Site,
    ) -> Checked<()> {
        if opaque.kind == OpaqueKind::Texture
            && (intrinsic, opaque.dimension) != (Intrinsic::TexelFetch, Dimension::Buffer)
        {
            self.require(&features::SAMPLERLESS, site, "a texture without a sampler")?;
        }
        match intrinsic {
            Intrinsic::Sample { has_offset: true, level, .. } => {
                if level == Level::Implicit && opaque.is_shadow && opaque.is_arrayed {
                    self.require(&features::DESKTOP, site, "`textureOffset` on an array of shadow maps")?;
                }
                let position = match level {
                    Level::Implicit => 2,
                    Level::Lod => 3,
                    Level::Gradient => 4,
                };
                self.check_texel_offset(arguments[position], site)
            }
            Intrinsic::TexelFetchOffset => self.check_texel_offset(arguments[arguments.len() - 1], site),
            Intrinsic::TextureGather | Intrinsic::TextureGatherOffset | Intrinsic::TextureGatherOffsets => {
                self.check_gather(intrinsic, &arguments[2 + usize::from(opaque.is_shadow)..], site)
            }
            _ => Ok(()),
        }
    }

    fn check_texel_offset(&self, offset: ExprId, site: Site) -> Checked<()> {
        self.refuse_if(!self.tree[offset].qualifier.is_constant(), site, "a texel's offset must be a constant")?;
        let values = self.tree.constant(offset).unwrap_or_default();
        let is_far = values.iter().any(|value| !TEXEL_OFFSETS.contains(&(value.as_i64() as i32)));
        self.refuse_if(is_far, site, "a texel's offset must be from -8 to 7")
    }

    /// `rest` starts after the position and the depth.
    fn check_gather(&mut self, intrinsic: Intrinsic, mut rest: &[ExprId], site: Site) -> Checked<()> {
        let offset = if intrinsic == Intrinsic::TextureGather { None } else { rest.split_off_first() };
        if offset.is_some_and(|&offset| self.tree.constant(offset).is_none()) {
            self.refuse_if(intrinsic == Intrinsic::TextureGatherOffsets, site, "the offsets must be constants")?;
            self.require(&features::GPU_SHADER5, site, "an offset that is no constant")?;
        }
        let is_valid = |&component: &ExprId| self.known_scalar(component).is_some_and(|value| value.as_u64() < 4);
        self.refuse_if(!rest.iter().all(is_valid), site, "the component must be one of the constants 0, 1, 2 and 3")
    }

    fn check_image_atomic(&mut self, op: AtomicOp, image: Opaque, arguments: &[ExprId], site: Site) -> Checked<()> {
        let format = self.tree[self.tree[arguments[0]].qualifier.layout].format.map(Format::name);
        if let Type::Vector(Scalar::Float16, size) = self.tree[self.tree[arguments[arguments.len() - 1]].ty] {
            let wanted = if size == 2 { "rg16f" } else { "rgba16f" };
            self.refuse_if(
                format != Some(wanted),
                site,
                &format!("this atomic needs an image of the format {wanted}"),
            )?;
            self.require(&features::ATOMIC_HALF_VECTORS, site, "an atomic on a vector")?;
        } else if image.texel.is_integer() {
            let is_atomic = matches!(format, Some("r32i" | "r32ui" | "r64i" | "r64ui"));
            self.refuse_if(!is_atomic, site, "an atomic needs an image of the format r32i, r32ui, r64i or r64ui")?;
        } else {
            self.refuse_if(
                self.unit.language.is_es && format != Some("r32f"),
                site,
                "an atomic needs an image of the format r32f",
            )?;
            if op != AtomicOp::Exchange {
                self.require(float_atomics(op, image.texel), site, "this atomic on a float")?;
            }
        }
        self.check_scoped_atomic(op, &arguments[2 + usize::from(image.is_multisampled)..], site)
    }

    fn check_atomic(&mut self, op: AtomicOp, scalar: Scalar, arguments: &[ExprId], site: Site) -> Checked<()> {
        self.check_scoped_atomic(op, &arguments[1..], site)?;
        if matches!(self.tree[self.tree[arguments[0]].ty], Type::Vector(..)) {
            self.require(&features::ATOMIC_HALF_VECTORS, site, "an atomic on a vector")?;
        } else if scalar.is_float() {
            self.require(float_atomics(op, scalar), site, "this atomic on a float")?;
        } else if scalar.bits() == 64 && arguments.len() <= 3 {
            self.require(&features::ATOMIC_INT64, site, "an atomic on a 64-bit integer")?;
        }
        self.refuse_if(
            !self.is_shared_memory(arguments[0]),
            site,
            "an atomic works only on a buffer or a `shared` variable",
        )
    }

    /// Whether other invocations can see the place.
    pub(super) fn is_shared_memory(&self, mut place: ExprId) -> bool {
        while let Some(base) = self.tree.selected_from(place) {
            if matches!(self.tree[self.tree[base].ty], Type::Reference(_)) {
                return true;
            }
            place = base;
        }
        matches!(self.tree[place].kind, ExprKind::Variable(_))
            && matches!(self.tree[place].qualifier.storage, Storage::Buffer | Storage::Shared)
    }

    fn check_subgroup(&mut self, intrinsic: Intrinsic, value: Type, arguments: &[ExprId], site: Site) -> Checked<()> {
        match intrinsic {
            Intrinsic::SubgroupCombine(_, Span::Cluster) => {
                let size = self.known_scalar(arguments[arguments.len() - 1]).map(|size| size.as_i64() as i32);
                let is_valid = size.is_some_and(|size| size > 0 && size.count_ones() == 1);
                self.refuse_if(!is_valid, site, "a cluster's size must be a constant power of two")?;
            }
            Intrinsic::SubgroupBroadcast | Intrinsic::SubgroupQuadBroadcast
                if !self.tree[arguments[1]].qualifier.is_constant() =>
            {
                self.require_spirv(5, site, "a broadcast from a lane that is no constant")?;
            }
            _ => {}
        }
        self.require_spirv(3, site, "a subgroup operation")?;
        let feature = match value.scalar() {
            Some(Scalar::Int8 | Scalar::Uint8) => &features::SUBGROUP_INT8,
            Some(Scalar::Int16 | Scalar::Uint16) => &features::SUBGROUP_INT16,
            Some(Scalar::Int64 | Scalar::Uint64) => &features::SUBGROUP_INT64,
            Some(Scalar::Float16) => &features::SUBGROUP_FLOAT16,
            _ => return Ok(()),
        };
        self.require(feature, site, &format!("a subgroup operation on `{}`", self.spell_type_of(arguments[0])))
    }
}

fn float_atomics(op: AtomicOp, scalar: Scalar) -> &'static Feature {
    let is_later = scalar == Scalar::Float16 || matches!(op, AtomicOp::Min | AtomicOp::Max);
    if is_later { &features::ATOMIC_FLOAT2 } else { &features::ATOMIC_FLOAT }
}
