//! The types that take parameters in angle brackets.

use super::{Checked, Checker, Site, Specifier};
use crate::features;
use crate::limits::MAX_VECTOR_LENGTH;
use crate::parse::words::Generic;
use crate::tree::{CooperativeMatrix, ExprId, Extent, LongVector, Scalar, Type, TypeId, addressing_keyword};

const MAX_TENSOR_DIMENSIONS: u32 = 5;

impl Checker<'_> {
    pub(crate) fn generic_type(
        &mut self,
        generic: Generic,
        component: Option<&Specifier>,
        parameters: &[ExprId],
        site: Site,
    ) -> Checked<TypeId> {
        let extents: Option<Vec<Extent>> = parameters.iter().map(|&it| self.type_parameter(it)).collect();
        let extents = extents
            .ok_or_else(|| self.error(site, "a type's parameter must be a constant integer, and not negative"))?;
        let scalar = component.filter(|it| it.dimensions.is_empty()).and_then(|it| match self.tree[it.element] {
            Type::Scalar(scalar) => Some(scalar),
            Type::Spirv(id) => self.tree.spirv.types[id].scalar(),
            _ => None,
        });
        let ty = match generic {
            Generic::Matrix => self.cooperative_matrix(scalar, &extents, site)?,
            Generic::NvMatrix(kind) => self.nv_matrix(kind, &extents, site)?,
            Generic::Vector { is_cooperative } => self.long_vector(scalar, &extents, is_cooperative, site)?,
            Generic::Tensor => self.tensor(scalar, &extents, site)?,
            Generic::Addressing { is_view } => self.addressing(is_view, extents, site)?,
        };
        if ty.is_cooperative() {
            self.prefer_spirv(3);
        }
        Ok(self.tree.types.intern(ty))
    }

    fn type_parameter(&self, value: ExprId) -> Option<Extent> {
        let is_flag = self.tree[value].ty == TypeId::BOOL && self.has(&features::MATRIX2);
        if is_flag { self.constant_extent(value) } else { self.extent(value).filter(|it| it.value as i32 >= 0) }
    }

    fn cooperative_matrix(&self, scalar: Option<Scalar>, extents: &[Extent], site: Site) -> Checked<Type> {
        let scalar = scalar.filter(|&it| it != Scalar::Bool && it.bits() < 64 && !it.is_microscaling());
        let scalar =
            scalar.ok_or_else(|| self.error(site, "the components of a `coopmat` must be numbers of 8 to 32 bits"))?;
        let &[scope, rows, columns, usage] = extents else {
            return Err(self.error(site, "`coopmat` takes a type and four constants: the scope, rows, columns and use"));
        };
        let rule = "the use of a `coopmat` is gl_MatrixUseA, gl_MatrixUseB or gl_MatrixUseAccumulator";
        self.refuse_if(usage.value > 2, site, rule)?;
        Ok(Type::CooperativeMatrix(CooperativeMatrix { scalar, scope, rows, columns, usage: Some(usage.value) }))
    }

    fn nv_matrix(&self, kind: Scalar, extents: &[Extent], site: Site) -> Checked<Type> {
        let &[bits, scope, rows, columns] = extents else {
            return Err(self.error(site, "this matrix takes four constants: the bits, scope, rows and columns"));
        };
        let scalar = match (kind, bits.value) {
            (_, 32) => kind,
            (Scalar::Float, 16) => Scalar::Float16,
            (Scalar::Float, 64) => Scalar::Double,
            (Scalar::Float, _) => return Err(self.error(site, "the floats of a matrix have 16, 32 or 64 bits")),
            (_, bits @ (8 | 16)) => Scalar::integer(bits, kind.is_signed()),
            _ => return Err(self.error(site, "the integers of a matrix have 8, 16 or 32 bits")),
        };
        Ok(Type::CooperativeMatrix(CooperativeMatrix { scalar, scope, rows, columns, usage: None }))
    }

    fn long_vector(
        &self,
        scalar: Option<Scalar>,
        extents: &[Extent],
        is_cooperative: bool,
        site: Site,
    ) -> Checked<Type> {
        let (Some(scalar), &[length]) = (scalar, extents) else {
            return Err(self.error(site, "this vector takes a scalar type and the number of its components"));
        };
        if length.value > MAX_VECTOR_LENGTH || length == Extent::fixed(0) {
            return Err(self.error(site, format!("a vector has 1 to {MAX_VECTOR_LENGTH} components")));
        }
        Ok(Type::LongVector(LongVector { scalar, length, is_cooperative }))
    }

    fn tensor(&mut self, scalar: Option<Scalar>, extents: &[Extent], site: Site) -> Checked<Type> {
        let (Some(scalar), &[rank @ Extent { value: 1.., .. }]) = (scalar.filter(|it| !it.is_microscaling()), extents)
        else {
            return Err(self.error(site, "`tensorARM` takes a scalar type and a rank of at least 1"));
        };
        let feature = match scalar {
            Scalar::BFloat16 => &features::BFLOAT16_TENSORS,
            Scalar::E5M2 => &features::E5M2_TENSORS,
            Scalar::E4M3 => &features::E4M3_TENSORS,
            _ => &features::TENSORS,
        };
        self.require(feature, site, &format!("a tensor of `{}`", scalar.name()))?;
        Ok(Type::Tensor(scalar, rank))
    }

    /// After the number of dimensions, a layout has a mode of clamping, and a view a flag and a permutation.
    fn addressing(&mut self, is_view: bool, mut extents: Vec<Extent>, site: Site) -> Checked<Type> {
        let (count, name) = (if is_view { 2 + MAX_TENSOR_DIMENSIONS } else { 2 }, addressing_keyword(is_view));
        self.refuse_if(extents.len() > count as usize, site, &format!("`{name}` takes at most {count} constants"))?;
        let has_dimensions =
            extents[0].specialized.is_some() && !is_view || (1..=MAX_TENSOR_DIMENSIONS).contains(&extents[0].value);
        self.refuse_if(!has_dimensions, site, &format!("`{name}` has 1 to {MAX_TENSOR_DIMENSIONS} dimensions"))?;
        extents.extend((extents.len() as u32..count).map(|index| Extent::fixed(index.saturating_sub(2))));
        Ok(Type::Addressing { is_view, parameters: self.tree.extents.add(extents) })
    }

    /// The result of `createTensorLayoutNV` or `createTensorViewNV`.
    pub(super) fn created_addressing(&mut self, is_view: bool, arguments: &[ExprId], site: Site) -> Checked<TypeId> {
        self.generic_type(Generic::Addressing { is_view }, None, arguments, site)
    }
}
