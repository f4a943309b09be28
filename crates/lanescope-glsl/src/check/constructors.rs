//! `vec3(...)`, `S(...)` and the other constructors.

use lanescope_source::preprocess::Location;
use smallvec::SmallVec;

use super::operators::are_specialized;
use super::summary::Holds;
use super::{Arguments, Checked, Checker, Fault, Site, Specifier};
use crate::tree::{
    ArraySize, CooperativeMatrix, Expr, ExprId, ExprKind, Extent, Flags, LongVector, Opaque, OpaqueKind, Qualifier,
    Scalar, Storage, Type, TypeId,
};
use crate::{features, fold};

impl Checker<'_> {
    pub(crate) fn construct(&mut self, specifier: &Specifier, arguments: Arguments) -> Checked<ExprId> {
        let Arguments { mut values, site, list_at } = arguments;
        let ty = self.array_type(specifier, &[])?;
        let ty = self.sized_by_elements(ty, &values, site)?;
        if let Type::Opaque(sampler) = self.tree[ty] {
            return self.combine_sampler(sampler, &values, site);
        }
        for &value in &values {
            self.check_readable(value, site)?;
            self.check_no_sampler_constructor(value, site.at)?;
        }
        self.check_argument_count(ty, &values, site)?;
        let qualifier = self.constructed_qualifier(ty, &values);
        match (self.tree[ty], &values[..]) {
            (Type::Array(..) | Type::Struct(_), _) => {
                self.construct_aggregate(ty, qualifier, &mut values, site, list_at)
            }
            (Type::CooperativeMatrix(matrix), &[value]) => self.construct_cooperative(matrix, qualifier, value, site),
            (Type::LongVector(vector), _) => self.construct_long(vector, qualifier, &mut values, site, list_at),
            (Type::AccelerationStructure, &[value]) => self.acceleration_structure_at(value, site),
            (_, &[value]) => self.construct_numeric(ty, qualifier, value, site.moved_to(list_at)),
            _ => self.construct_from_parts(ty, qualifier, &mut values, site, list_at),
        }
    }

    /// Gives `float[](a, b)` its length, and the inner arrays theirs.
    fn sized_by_elements(&mut self, ty: TypeId, values: &[ExprId], site: Site) -> Checked<TypeId> {
        let Type::Array(element, size) = self.tree[ty] else { return Ok(ty) };
        let &[first, ..] = values else { return Err(self.error(site, "an array needs at least one element")) };
        let element = self.sized_like(element, self.tree[first].ty);
        let size =
            if self.tree.extent(size).is_some() { size } else { ArraySize::Known(Extent::fixed(values.len() as u32)) };
        Ok(self.tree.types.intern(Type::Array(element, size)))
    }

    fn check_argument_count(&mut self, ty: TypeId, values: &[ExprId], site: Site) -> Checked<()> {
        let wanted = match self.tree[ty] {
            Type::Array(_, size) => self.tree.extent(size).map_or(0, |extent| extent.value as usize),
            Type::Struct(id) => self.tree[id].members.len(),
            Type::Reference(_) | Type::CooperativeMatrix(_) | Type::AccelerationStructure => 1,
            other if other.scalar().is_none() => {
                return Err(self.error(site, format!("`{}` has no constructor", self.tree.spell(ty))));
            }
            _ => return self.check_component_count(ty, values, site),
        };
        self.require_arithmetic(ty, site, "constructing an array or struct")?;
        if values.len() != wanted {
            let (name, plural) = (self.tree.spell(ty), if wanted == 1 { "" } else { "s" });
            return Err(self.error(site, format!("`{name}` is made of {wanted} value{plural}, not {}", values.len())));
        }
        Ok(())
    }

    fn check_component_count(&mut self, ty: TypeId, values: &[ExprId], site: Site) -> Checked<()> {
        let wanted = self.tree.component_count(ty);
        if values.len() > 1 {
            self.require_arithmetic(ty, site, "constructing a vector from several values")?;
        }
        let is_matrix = |ty| matches!(self.tree[ty], Type::Matrix { .. });
        let mut given = 0;
        for &value in values {
            let own = self.tree[value].ty;
            if is_matrix(ty) && is_matrix(own) {
                return self.refuse_if(
                    values.len() > 1,
                    site,
                    "a matrix that is made from a matrix takes nothing else",
                );
            }
            if given >= wanted {
                return Err(
                    self.error(site, format!("too many arguments: `{}` is full before the last", self.tree.spell(ty)))
                );
            }
            given += match self.tree[own] {
                Type::Reference(_) if values.len() == 1 => return Ok(()),
                Type::LongVector(_) if matches!(self.tree[ty], Type::LongVector(_)) => self.tree.component_count(own),
                _ if self.plain_scalar(own).is_some() => self.tree.component_count(own),
                _ => return Err(self.cannot_construct(ty, value, site)),
            };
        }
        if given < wanted && given != 1 {
            return Err(
                self.error(site, format!("`{}` has {wanted} components, but {given} are given", self.tree.spell(ty)))
            );
        }
        Ok(())
    }

    /// Of the constructors on specialization constants, glslang defers only some, and none between floats and integers.
    fn constructed_qualifier(&self, ty: TypeId, values: &[ExprId]) -> Qualifier {
        let qualifiers: SmallVec<[Qualifier; 4]> = values.iter().map(|&value| self.tree[value].qualifier).collect();
        if qualifiers.iter().all(|qualifier| qualifier.is_known()) {
            return Qualifier::new(Storage::Const);
        }
        if !are_specialized(&qualifiers) {
            return Qualifier::new(if self.is_global() { Storage::Global } else { Storage::Temporary });
        }
        let has =
            |test: fn(Scalar) -> bool| values.iter().any(|&it| self.tree.scalar_of(self.tree[it].ty).is_some_and(test));
        Qualifier::result(match self.tree[ty] {
            Type::Struct(_) | Type::CooperativeMatrix(_) if self.has(&features::SPECIALIZED_COMPOSITES) => true,
            Type::Vector(Scalar::Float, _) => !has(Scalar::is_integer),
            Type::Scalar(scalar) | Type::Vector(scalar, _) => !scalar.is_float() && !has(Scalar::is_float),
            _ => false,
        })
    }

    /// An array or a struct, whose parts convert implicitly.
    pub(super) fn construct_aggregate(
        &mut self,
        ty: TypeId,
        qualifier: Qualifier,
        values: &mut [ExprId],
        site: Site,
        list_at: Location,
    ) -> Checked<ExprId> {
        for (index, value) in values.iter_mut().enumerate() {
            let part = match self.tree[ty] {
                Type::Struct(id) => self.tree[id].members[index].ty,
                Type::Array(element, _) => element,
                _ => unreachable!("this is an array or a struct"),
            };
            let converted = self.convert_to(*value, part).filter(|_| !self.holds(part, Holds::OPAQUE));
            *value =
                converted.ok_or_else(|| self.does_not_convert(self.tree[*value].ty, part, site.moved_to(list_at)))?;
        }
        self.limit_constants(self.constant_components(values), site.at)?;
        let node = self.construct_node(ty, qualifier, values, site);
        if values.len() > 1 || qualifier.has(Flags::BRACED) {
            self.settle_constructor(node);
        }
        Ok(node)
    }

    fn constant_components(&self, values: &[ExprId]) -> usize {
        values.iter().filter_map(|&value| self.tree.constant(value)).map(<[_]>::len).sum()
    }

    /// A vector or matrix from several scalars, vectors and matrices.
    pub(super) fn construct_from_parts(
        &mut self,
        ty: TypeId,
        qualifier: Qualifier,
        values: &mut [ExprId],
        site: Site,
        list_at: Location,
    ) -> Checked<ExprId> {
        for value in &mut *values {
            *value = self.convert_argument(ty, *value, site.moved_to(list_at))?;
        }
        let node = self.construct_node(ty, qualifier, values, site);
        self.settle_constructor(node);
        Ok(node)
    }

    /// For a constructor with several arguments.
    fn settle_constructor(&mut self, node: ExprId) {
        let ExprKind::Construct(arguments) = self.tree[node].kind else { return };
        if self.has(&features::SPECIALIZED_COMPOSITES) {
            let parts: Vec<_> = self.tree[arguments].iter().map(|&part| self.tree[part].qualifier).collect();
            if are_specialized(&parts) {
                self.tree[node].qualifier = self.tree[node].qualifier.specialized();
            }
        }
        if !matches!(self.tree[self.tree[node].ty], Type::LongVector(_)) {
            self.settle_precision(node);
        }
    }

    fn construct_long(
        &mut self,
        vector: LongVector,
        qualifier: Qualifier,
        values: &mut [ExprId],
        site: Site,
        list_at: Location,
    ) -> Checked<ExprId> {
        let ty = self.tree.types.intern(Type::LongVector(vector));
        self.limit_constants(vector.length.value as usize, site.at)?;
        for value in &mut *values {
            let converted = self.convert(*value, vector.scalar);
            *value = converted.ok_or_else(|| self.cannot_construct(ty, *value, site.moved_to(list_at)))?;
        }
        let &mut [only] = values else {
            let node = self.construct_node(ty, qualifier, values, site);
            self.settle_constructor(node);
            return Ok(node);
        };
        let Expr { kind, ty: own, at, .. } = self.tree[only];
        if vector.is_cooperative && matches!(kind, ExprKind::Convert(_)) && self.tree.same_type(own, ty) {
            return Ok(only);
        }
        Ok(self.construct_node(ty, qualifier, values, site.moved_to(at)))
    }

    fn acceleration_structure_at(&mut self, address: ExprId, site: Site) -> Checked<ExprId> {
        let (ty, Expr { ty: own, at, .. }) = (TypeId::ACCELERATION_STRUCTURE, self.tree[address]);
        match self.tree[own] {
            Type::Scalar(Scalar::Uint64) | Type::Vector(Scalar::Uint, 2) => {
                Ok(self.add(ExprKind::Convert(address), ty, Qualifier::default(), at))
            }
            _ => Err(self.cannot_construct(ty, address, site)),
        }
    }

    /// A scalar, vector, matrix or reference from one value.
    pub(super) fn construct_numeric(
        &mut self,
        ty: TypeId,
        qualifier: Qualifier,
        value: ExprId,
        site: Site,
    ) -> Checked<ExprId> {
        let Expr { ty: own, at, .. } = self.tree[value];
        let Some(scalar) = self.plain_scalar(ty).filter(|_| self.plain_scalar(own).is_some()) else {
            return self
                .construct_with_reference(ty, value, site)?
                .ok_or_else(|| self.cannot_construct(ty, value, site));
        };
        if !self.computes_with(scalar) && self.tree[own].scalar() != Some(scalar) {
            return self.construct_stored_only(ty, scalar, value, site);
        }
        let converted = self.convert_argument(ty, value, site)?;
        if converted != value && self.tree[converted].ty == ty {
            return Ok(converted);
        }
        Ok(self.construct_node(ty, qualifier, &[converted], site.moved_to(at)))
    }

    /// With only a storage extension, a narrow value has to be made wide and then converted.
    fn construct_stored_only(&mut self, ty: TypeId, scalar: Scalar, value: ExprId, site: Site) -> Checked<ExprId> {
        let wide = self.with_scalar(ty, widened(scalar));
        // glslang converts nothing on the way, which is right only for zeros and for 32-bit integers.
        let own = self.tree.scalar_of(self.tree[value].ty).unwrap_or(scalar);
        let is_zero = self.tree.constant(value).is_some_and(|values| values.iter().all(|it| it.as_u64() == 0));
        let mut value = value;
        if !(is_zero || own.is_integer() && scalar.is_integer() && own.bits() == 32) {
            value = self.convert(value, widened(own)).unwrap_or(value);
            value = self.convert_argument(wide, value, site)?;
        }
        let whole = if self.tree[value].ty == wide {
            value
        } else {
            self.construct_node(wide, Qualifier::default(), &[value], site.moved_to(self.tree[value].at))
        };
        self.convert(whole, scalar).ok_or_else(|| self.cannot_construct(ty, value, site))
    }

    /// Gives an argument the components of `ty`.
    fn convert_argument(&mut self, ty: TypeId, mut value: ExprId, site: Site) -> Checked<ExprId> {
        let scalar = self.plain_scalar(ty).ok_or_else(|| self.cannot_construct(ty, value, site))?;
        // There are no matrices of integers, so the shape changes first.
        if let Type::Matrix { scalar: own, .. } = self.tree[self.tree[value].ty]
            && !scalar.is_float()
            && let Some(size) = self.tree[ty].vector_size()
        {
            let size = size.min(self.tree.component_count(self.tree[value].ty) as u8);
            value = self.construct_node(TypeId::vector(own, size), Qualifier::default(), &[value], site);
        }
        let Some(converted) = self.convert(value, scalar) else {
            self.require_arithmetic(self.tree[value].ty, site, "this conversion")?;
            return Err(self.cannot_construct(ty, value, site));
        };
        if matches!(self.tree[converted].kind, ExprKind::Convert(_) | ExprKind::Unary(..))
            || matches!(self.tree[converted].kind, ExprKind::BuiltIn(_, arguments, _) if arguments.len() == 1)
        {
            self.settle_precision(converted);
        }
        Ok(converted)
    }

    fn construct_cooperative(
        &mut self,
        matrix: CooperativeMatrix,
        qualifier: Qualifier,
        value: ExprId,
        site: Site,
    ) -> Checked<ExprId> {
        let ty = self.tree.types.intern(Type::CooperativeMatrix(matrix));
        let Expr { ty: own, at, .. } = self.tree[value];
        let shape = |matrix: CooperativeMatrix| (matrix.extents().map(|extent| extent.value), matrix.usage.is_some());
        let fits = |from: CooperativeMatrix| {
            shape(from) == shape(matrix) && (from.usage == matrix.usage || self.has(&features::MATRIX2))
        };
        match self.tree[own] {
            _ if self.tree.same_type(own, ty) => Ok(value),
            Type::CooperativeMatrix(from)
                if fits(from) && from.scalar == matrix.scalar && from.usage != matrix.usage =>
            {
                Ok(self.construct_node(ty, qualifier, &[value], site.moved_to(at)))
            }
            Type::CooperativeMatrix(from) if fits(from) && from.scalar != matrix.scalar => {
                Ok(match self.known_scalar(value) {
                    Some(known) => self.folded(&[known.to(matrix.scalar)], ty, Qualifier::default(), at),
                    None => self.add(ExprKind::Convert(value), ty, Qualifier::default(), at),
                })
            }
            Type::Scalar(_) => {
                let converted =
                    self.convert(value, matrix.scalar).ok_or_else(|| self.cannot_construct(ty, value, site))?;
                Ok(self.construct_node(ty, qualifier, &[converted], site.moved_to(at)))
            }
            _ => Err(self.cannot_construct(ty, value, site)),
        }
    }

    /// `sampler2D(texture, sampler)`
    fn combine_sampler(&mut self, combined: Opaque, values: &[ExprId], site: Site) -> Checked<ExprId> {
        let texture = Opaque { kind: OpaqueKind::Texture, is_shadow: false, ..combined };
        if combined.kind != OpaqueKind::Combined {
            return Err(self.error(site, format!("`{combined}` has no constructor")));
        }
        let types: SmallVec<[Type; 2]> = values.iter().map(|&value| self.tree[self.tree[value].ty]).collect();
        if !matches!(types[..], [first, Type::Opaque(Opaque { kind: OpaqueKind::Sampler, .. })] if first == Type::Opaque(texture))
        {
            return Err(self.error(site, format!("`{combined}` is made of a `{texture}` and a `sampler`")));
        }
        // glslang marks the texture as one of depths if this sampler compares, whatever the constructor's type.
        if matches!(types[1], Type::Opaque(Opaque { is_shadow: true, .. })) {
            self.tree[values[0]].ty = self.tree.types.intern(Type::Opaque(Opaque { is_shadow: true, ..texture }));
        }
        let ty = self.tree.types.intern(Type::Opaque(combined));
        Ok(self.construct_node(ty, Qualifier::default(), values, site))
    }

    /// SPIR-V wants a texture and its sampler combined where they are used.
    pub(super) fn check_no_sampler_constructor(&self, value: ExprId, site: impl Into<Site>) -> Checked<()> {
        let Expr { kind, ty, .. } = self.tree[value];
        let is_one = matches!((kind, self.tree[ty]), (ExprKind::Construct(_), Type::Opaque(_)));
        self.refuse_if(is_one, site, "a sampler's constructor can only be the argument of a built-in function")
    }

    fn construct_node(&mut self, ty: TypeId, qualifier: Qualifier, values: &[ExprId], site: Site) -> ExprId {
        if let Some(folded) = fold::construct(self.tree, ty, values) {
            return self.folded(&folded, ty, qualifier, site.at);
        }
        let operands = self.tree.operands.add(values.iter().copied());
        self.add(ExprKind::Construct(operands), ty, qualifier, site.at)
    }

    #[cold]
    fn cannot_construct(&self, ty: TypeId, value: ExprId, site: Site) -> Fault {
        self.error(site, format!("`{}` cannot be made from `{}`", self.tree.spell(ty), self.spell_type_of(value)))
    }
}

/// The 32-bit scalar for a narrower one.
fn widened(scalar: Scalar) -> Scalar {
    match scalar {
        _ if scalar.bits() >= 32 => scalar,
        Scalar::Float16 => Scalar::Float,
        _ => Scalar::integer(32, scalar.is_signed()),
    }
}
