//! The tree's types as SPIR-V types. One of them has a SPIR-V type for each layout that it is used in.

use lanescope_spirv::spec::{Capability, Decoration, Dim, Op};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Emitter;
use super::marks::is_relaxed;
use super::module::{Field, Id, Narrow, Overflow};
use crate::layout::{TOO_FAR, member_order, place, round_up};
use crate::limits::MAX_REFERENCE_DEPTH;
use crate::tree::{
    Dimension, Expr, ExprKind, Extent, Flags, Format, LongVector, MatrixOrder, Member, Modes, Opaque, OpaqueKind,
    Packing, Qualifier, Scalar, Storage, StructId, Type, TypeId,
};

#[derive(Default)]
pub(super) struct Known {
    structs: FxHashMap<StructKey, Id>,
    references: FxHashMap<StructId, Id>,
    reference_depth: u32,
    pub has_cooperative: bool,
}

/// With the packing, order and owner of its setting.
type StructKey = (StructId, Option<Packing>, Option<MatrixOrder>, Option<StructId>);

/// What surrounds a type, as far as it changes the SPIR-V type.
#[derive(Clone, Copy, Default)]
struct Setting {
    /// None outside of blocks.
    packing: Option<Packing>,
    order: Option<MatrixOrder>,
    /// The `buffer_reference` block that holds it. In glslang, each has its own copies of structs.
    owner: Option<StructId>,
    format: Option<Format>,
    storage: Storage,
    /// Those that members inherit.
    flags: Flags,
    has_location: bool,
    is_member: bool,
    /// An array without a length here is no array of descriptors.
    ends_buffer: bool,
}

impl Emitter<'_> {
    /// For a type that no qualifier changes.
    pub(super) fn ty(&mut self, ty: TypeId) -> Id {
        self.qualified_type(ty, Qualifier::default())
    }

    #[inline(always)]
    pub(super) fn type_of(&mut self, expression: &Expr) -> Id {
        self.qualified_type(expression.ty, expression.qualifier)
    }

    #[inline(always)]
    pub(super) fn qualified_type(&mut self, ty: TypeId, qualifier: Qualifier) -> Id {
        match self.tree[ty] {
            Type::Scalar(scalar) => self.module.scalar_type(scalar),
            Type::Vector(scalar, size) => self.module.vector_type(scalar, size.into()),
            _ => self.type_in_setting(ty, qualifier),
        }
    }

    #[inline(never)]
    fn type_in_setting(&mut self, ty: TypeId, qualifier: Qualifier) -> Id {
        self.convert_type(ty, self.setting(ty, qualifier))
    }

    /// The type of a `?:`, which is that of its first arm, down to the copy of a struct that a reference has.
    pub(super) fn type_of_choice(&mut self, expression: &Expr) -> Id {
        let tree = self.tree;
        let source = |node: &&Expr| match node.kind {
            ExprKind::Conditional(_, from, _)
            | ExprKind::Assign(_, from, _)
            | ExprKind::Index(from, _)
            | ExprKind::Member(from, _) => Some(&tree[from]),
            ExprKind::Comma(operands) => tree[operands].last().map(|&last| &tree[last]),
            _ => None,
        };
        if !self.modes.contains(Modes::PHYSICAL_STORAGE_BUFFER)
            || !matches!(tree[tree.innermost(expression.ty)], Type::Struct(_))
        {
            return self.type_of(expression);
        }
        let block = |node: &Expr| if let Type::Reference(block) = tree[node.ty] { Some(block) } else { None };
        let owner = std::iter::successors(Some(expression), source).find_map(block);
        self.convert_type(expression.ty, Setting { owner, ..self.setting(expression.ty, expression.qualifier) })
    }

    /// Also those of a cooperative matrix. `converted` is the SPIR-V type.
    pub(super) fn narrow_scalars(&self, ty: TypeId, converted: Id) -> Narrow {
        // The other narrow components of such a matrix have their capability from its type.
        let is_short = |ty: Type| ty.is_cooperative() && ty.scalar().map(Narrow::of) == Some(Narrow::INT16);
        let mut narrow = self.module.narrow_scalars(converted);
        if self.types.has_cooperative && self.tree.contains(ty, &is_short) {
            narrow |= Narrow::INT16;
        }
        narrow
    }

    /// Whether buffers have the storage class of that name, rather than `Uniform`.
    pub(super) fn has_storage_buffers(&self) -> bool {
        self.module.is_at_least(3) || self.modes.contains(Modes::STORAGE_BUFFER)
    }

    fn setting(&self, ty: TypeId, qualifier: Qualifier) -> Setting {
        let layout = &self.tree[qualifier.layout];
        let is_laid_out = matches!(qualifier.storage, Storage::Uniform | Storage::Buffer | Storage::Shared);
        Setting {
            packing: layout.packing.filter(|_| is_laid_out && self.tree.is_block(ty)),
            order: layout.matrix_order,
            format: layout.format,
            storage: qualifier.storage,
            flags: qualifier.flags & Flags::MEMORY,
            has_location: layout.location.is_some(),
            ..Setting::default()
        }
    }

    fn convert_type(&mut self, ty: TypeId, setting: Setting) -> Id {
        // A `bool` has no size, so in a block it is a `uint`.
        let stored = |scalar| if scalar == Scalar::Bool && setting.packing.is_some() { Scalar::Uint } else { scalar };
        match self.tree[ty] {
            Type::Void => self.module.void_type(),
            Type::String | Type::Function => Id::NONE,
            Type::Scalar(scalar) => self.module.scalar_type(stored(scalar)),
            Type::Vector(scalar, size) => self.module.vector_type(stored(scalar), size.into()),
            Type::Matrix { scalar, columns, rows } => self.module.matrix_type(scalar, columns.into(), rows.into()),
            Type::Array(element, size) => {
                let element = self.convert_type(element, setting);
                self.array_type(ty, element, self.tree.extent(size), setting)
            }
            Type::Struct(id) => self.struct_type(id, setting),
            Type::Reference(block) if setting.is_member => self.forward_pointer(block),
            Type::Reference(block) => self.reference_type(block),
            Type::Opaque(opaque) => self.opaque_type(opaque, setting.format),
            Type::CooperativeMatrix(matrix) => self.cooperative_matrix_type(matrix),
            Type::LongVector(vector) => self.long_vector_type(LongVector { scalar: stored(vector.scalar), ..vector }),
            Type::Tensor(scalar, rank) => self.tensor_type(scalar, rank),
            Type::Addressing { is_view, parameters } => self.addressing_type(is_view, &self.tree[parameters]),
            Type::RayQuery => self.ray_type(Op::TypeRayQueryKHR),
            Type::AccelerationStructure => self.ray_type(Op::TypeAccelerationStructureKHR),
            Type::Spirv(id) => self.stated_type(id),
        }
    }

    fn array_type(&mut self, ty: TypeId, element: Id, extent: Option<Extent>, setting: Setting) -> Id {
        let stride = match setting.packing {
            Some(packing) if !self.tree.is_block(ty) => place(self.tree, ty, packing, setting.order()).stride,
            _ => 0,
        };
        let length = extent.map(|extent| self.extent(extent));
        if length.is_none() && !setting.ends_buffer && !matches!(self.tree[self.tree.innermost(ty)], Type::Reference(_))
        {
            self.require_descriptor_indexing(Capability::RuntimeDescriptorArray);
        }
        self.module.array_type(element, length, stride)
    }

    /// As in glslang, an expression of specialization constants is evaluated anew each time, and so makes a new type.
    pub(super) fn extent(&mut self, extent: Extent) -> Id {
        match extent.specialized {
            Some(formula) => self.aside(formula, Self::formula),
            None => self.module.uint(extent.value),
        }
    }

    fn struct_type(&mut self, id: StructId, setting: Setting) -> Id {
        let (tree, key) = (self.tree, (id, setting.packing, setting.order, setting.owner));
        let is_shared = !(setting.has_location && tree[id].block.is_some());
        if let Some(&known) = self.types.structs.get(&key).filter(|_| is_shared) {
            return known;
        }
        // Each block that a reference leads to has its own copies.
        if self.module.is_full() {
            return Id::NONE;
        }
        let members = &tree[id].members;
        let mut fields = SmallVec::<[Field; 8]>::with_capacity(members.len());
        let mut unfinished = Vec::new();
        let mut end = 0;
        for (index, member) in members.iter().enumerate() {
            let ends_buffer = setting.storage == Storage::Buffer && index + 1 == members.len();
            let inner = Setting { ends_buffer, ..self.member_setting(member, setting) };
            if let Type::Reference(block) = tree[tree.innermost(member.ty)]
                && !self.types.references.contains_key(&block)
            {
                unfinished.push((member.ty, Setting { is_member: false, ends_buffer: false, ..inner }));
            }
            let mut field = Field { ty: self.convert_type(member.ty, inner), offset: None, matrix_stride: None };
            if let Some(packing) = setting.packing {
                let order = member_order(tree, member, setting.order());
                let placement = place(tree, member.ty, packing, order);
                let offset = round_up(tree[member.qualifier.layout].offset.unwrap_or(end), placement.alignment);
                if offset == TOO_FAR || placement.stride == TOO_FAR {
                    self.module.at = member.at;
                    self.module.overflow(Overflow::Offset);
                }
                end = offset.saturating_add(placement.size);
                field.offset = Some(offset);
                field.matrix_stride = self.matrix_in(member).map(|matrix| place(tree, matrix, packing, order).stride);
            }
            fields.push(field);
        }
        let ty = self.module.struct_type(&fields, tree.names.text(tree[id].name));
        self.types.structs.entry(key).or_insert(ty);
        self.describe_struct(ty, id, setting);
        for (reference, setting) in unfinished {
            self.convert_type(reference, setting);
        }
        ty
    }

    fn member_setting(&self, member: &Member, outer: Setting) -> Setting {
        let layout = &self.tree[member.qualifier.layout];
        Setting {
            packing: outer.packing,
            owner: outer.owner,
            order: layout.matrix_order.or(outer.order),
            format: layout.format,
            storage: member.qualifier.storage,
            flags: outer.flags | member.qualifier.flags & Flags::MEMORY,
            is_member: true,
            ..Setting::default()
        }
    }

    fn matrix_in(&self, member: &Member) -> Option<TypeId> {
        Some(self.tree.innermost(member.ty)).filter(|&ty| matches!(self.tree[ty], Type::Matrix { .. }))
    }

    fn describe_struct(&mut self, ty: Id, id: StructId, setting: Setting) {
        let (tree, is_block) = (self.tree, self.tree[id].block.is_some());
        let is_buffer = is_block && setting.storage == Storage::Buffer;
        for (index, member) in (0..).zip(&tree[id].members) {
            self.module.name_member(ty, index, tree.names.text(member.name));
            let inner = self.member_setting(member, setting);
            let order = self.matrix_in(member).and(inner.order);
            let stated = [
                (order == Some(MatrixOrder::ColumnMajor), Decoration::ColMajor),
                (order == Some(MatrixOrder::RowMajor), Decoration::RowMajor),
                (is_relaxed(member.qualifier.precision), Decoration::RelaxedPrecision),
                (self.is_non_uniform(member.qualifier), Decoration::NonUniform),
            ];
            let memory = self.memory_decorations(if is_buffer { inner.flags } else { Flags::empty() });
            for decoration in stated.into_iter().filter(|&(holds, _)| holds).map(|(_, it)| it).chain(memory) {
                self.module.decorate_member(ty, index, decoration);
            }
            self.stated_decorations(ty, Some(index), member.qualifier);
        }
        if is_block {
            let is_old_buffer = is_buffer && !self.has_storage_buffers();
            self.module.decorate(ty, if is_old_buffer { Decoration::BufferBlock } else { Decoration::Block });
        }
    }

    fn forward_pointer(&mut self, block: StructId) -> Id {
        *self.types.references.entry(block).or_insert_with(|| self.module.forward_pointer_type())
    }

    fn reference_type(&mut self, block: StructId) -> Id {
        let pointer = self.forward_pointer(block);
        if self.types.reference_depth == MAX_REFERENCE_DEPTH {
            self.module.overflow(Overflow::ReferenceDepth);
            return pointer;
        }
        let qualifier = self.tree[block].block.unwrap_or_default();
        let setting = Setting { packing: self.tree[qualifier.layout].packing, ..self.setting(TypeId::VOID, qualifier) };
        self.types.reference_depth += 1;
        let pointee = self.struct_type(block, Setting { owner: Some(block), has_location: false, ..setting });
        self.types.reference_depth -= 1;
        self.module.complete_pointer_type(pointer, pointee);
        pointer
    }

    fn opaque_type(&mut self, opaque: Opaque, format: Option<Format>) -> Id {
        use Capability::{Image1D, ImageBuffer, ImageCubeArray, ImageRect};
        use Capability::{Sampled1D, SampledBuffer, SampledCubeArray, SampledRect};
        if opaque.kind == OpaqueKind::Sampler {
            return self.module.sampler_type();
        }
        let is_storage = opaque.kind == OpaqueKind::Image;
        let (dimension, capabilities) = match opaque.dimension {
            Dimension::D1 => (Dim::Dim1D, Some([Sampled1D, Image1D])),
            Dimension::D2 => (Dim::Dim2D, None),
            Dimension::D3 => (Dim::Dim3D, None),
            Dimension::Cube => (Dim::DimCube, opaque.is_arrayed.then_some([SampledCubeArray, ImageCubeArray])),
            Dimension::Rect => (Dim::DimRect, Some([SampledRect, ImageRect])),
            Dimension::Buffer => (Dim::DimBuffer, Some([SampledBuffer, ImageBuffer])),
        };
        let format = format.map_or(0, Format::number);
        let is_multisampled_storage = is_storage && opaque.is_multisampled;
        let needs = [
            capabilities.map(|both| both[usize::from(is_storage)]),
            is_multisampled_storage.then_some(Capability::StorageImageMultisample),
            (is_multisampled_storage && opaque.is_arrayed).then_some(Capability::ImageMSArray),
            matches!(format, 6..=20 | 25..=29 | 34..=39).then_some(Capability::StorageImageExtendedFormats),
        ];
        needs.into_iter().flatten().for_each(|capability| self.module.require(capability));
        if opaque.texel.bits() == 64 {
            self.module.extend("SPV_EXT_shader_image_int64");
            self.module.require(Capability::Int64ImageEXT);
        }
        let texel = self.module.scalar_type(opaque.texel);
        let [shadow, arrayed, multisampled] =
            [opaque.is_shadow, opaque.is_arrayed, opaque.is_multisampled].map(u32::from);
        let traits = [dimension as u32, shadow, arrayed, multisampled, 1 + u32::from(is_storage), format];
        let image = self.module.image_type(texel, traits);
        if self.has_sampler(opaque) { self.module.sampled_image_type(image) } else { image }
    }

    /// From SPIR-V 1.6 on, a `samplerBuffer` is a bare image.
    pub(super) fn has_sampler(&self, opaque: Opaque) -> bool {
        opaque.kind == OpaqueKind::Combined && !(opaque.dimension == Dimension::Buffer && self.module.is_at_least(6))
    }
}

impl Setting {
    fn order(self) -> MatrixOrder {
        self.order.unwrap_or(MatrixOrder::ColumnMajor)
    }
}
