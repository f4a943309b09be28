//! Types as they are declared: arrays and structs.

use lanescope_source::preprocess::Location;
use smallvec::SmallVec;

use super::scopes::Meaning;
use super::{Checked, Checker, Name, Qualifiers, Site};
use crate::features;
use crate::tree::{
    ArraySize, ConstantValue, Expr, ExprId, ExprKind, Extent, Flags, Form, Layout, Member, OpenSize, Qualifier,
    Storage, Struct, Type, TypeId, UnaryOp,
};

/// The sizes in brackets, the outermost first. `[]` is `None`.
pub(crate) type Dimensions = SmallVec<[Option<Extent>; 2]>;

/// A type as it is written. Each name that is declared with it gets open arrays of its own.
pub(crate) struct Specifier {
    pub element: TypeId,
    pub dimensions: Dimensions,
    pub at: Location,
}

impl Checker<'_> {
    pub(crate) fn built_in_type(&mut self, ty: Type, at: Location) -> Checked<TypeId> {
        if ty.scalar().is_some_and(|scalar| scalar.bits() == 64) {
            self.require(&features::DESKTOP, at, "a 64-bit type")?;
        }
        Ok(self.tree.types.intern(ty))
    }

    pub(crate) fn named_type(&self, name: Name) -> Checked<TypeId> {
        match self.scopes.get(name.symbol).map(|binding| binding.meaning) {
            Some(Meaning::Type(ty)) => Ok(ty),
            _ => Err(self.unknown_type(name)),
        }
    }

    pub(crate) fn array_size(&self, size: ExprId, site: Site) -> Checked<Extent> {
        let extent =
            self.extent(size).ok_or_else(|| self.error(site, "an array's size must be a constant `int` or `uint`"))?;
        self.refuse_if(extent.value as i32 <= 0, site, "an array's size must be at least 1")?;
        Ok(extent)
    }

    pub(super) fn extent(&self, size: ExprId) -> Option<Extent> {
        self.constant_extent(size).filter(|_| [TypeId::INT, TypeId::UINT].contains(&self.tree[size].ty))
    }

    pub(super) fn constant_extent(&self, size: ExprId) -> Option<Extent> {
        let Expr { kind, qualifier, .. } = self.tree[size];
        let specialized = |value| Some(Extent { value, specialized: Some(size) });
        match kind {
            ExprKind::Unary(UnaryOp::Length, matrix) if self.tree[self.tree[matrix].ty].is_nv_matrix() => {
                specialized(1)
            }
            ExprKind::Constant(values, _) => Some(Extent::fixed(self.tree[values][0].as_u64() as u32)),
            ExprKind::Variable(variable) if let Some(ConstantValue::Known(default)) = self.tree[variable].value => {
                specialized(self.tree[default][0].as_u64() as u32)
            }
            _ => specialized(1).filter(|_| qualifier.is_specialized()),
        }
    }

    /// The type of a name that has these dimensions of its own.
    #[inline(always)]
    pub(super) fn array_type(&mut self, specifier: &Specifier, dimensions: &[Option<Extent>]) -> Checked<TypeId> {
        if dimensions.is_empty() && specifier.dimensions.is_empty() {
            return Ok(specifier.element);
        }
        self.with_dimensions(specifier, dimensions)
    }

    fn with_dimensions(&mut self, specifier: &Specifier, dimensions: &[Option<Extent>]) -> Checked<TypeId> {
        if dimensions.len() + specifier.dimensions.len() > 1 {
            self.require(&features::ARRAYS_OF_ARRAYS, specifier.at, "an array of arrays")?;
        }
        let mut ty = specifier.element;
        for size in dimensions.iter().chain(&specifier.dimensions).rev() {
            let size =
                size.map_or_else(|| ArraySize::Open(self.tree.open_sizes.push(OpenSize::default())), ArraySize::Known);
            ty = self.tree.types.intern(Type::Array(ty, size));
            self.limit_type_depth(self.summary(ty), specifier.at)?;
        }
        Ok(ty)
    }

    /// `ty` with the lengths of `model` where it has none.
    pub(super) fn sized_like(&mut self, ty: TypeId, model: TypeId) -> TypeId {
        let (Type::Array(element, size), Type::Array(model, model_size)) = (self.tree[ty], self.tree[model]) else {
            return ty;
        };
        let size = match (self.tree.extent(size), self.tree.extent(model_size)) {
            (None, Some(extent)) => ArraySize::Known(Extent::fixed(extent.value)),
            _ => size,
        };
        let element = self.sized_like(element, model);
        self.tree.types.intern(Type::Array(element, size))
    }

    /// The sizes of an array, the outermost first.
    pub(super) fn sizes(&self, ty: TypeId) -> impl Iterator<Item = Option<Extent>> {
        let level = |ty| if let Type::Array(element, size) = self.tree[ty] { Some((element, size)) } else { None };
        std::iter::successors(level(ty), move |&(element, _)| level(element)).map(|(_, size)| self.tree.extent(size))
    }

    pub(super) fn expect_sized(&self, ty: TypeId, at: Location) -> Checked<()> {
        self.refuse_if(self.sizes(ty).any(|size| size.is_none()), at, "this array needs a size")
    }

    /// For an array that has no initializer to take its sizes from.
    pub(super) fn check_array_sizes(
        &self,
        ty: TypeId,
        storage: Storage,
        may_be_open_on_es: bool,
        at: Location,
    ) -> Checked<()> {
        let is_laid_out = matches!(storage, Storage::Uniform | Storage::Buffer);
        for inner in self.sizes(ty).skip(1) {
            let inner =
                inner.ok_or_else(|| self.error(at, "only the first size of an array of arrays can be left out"))?;
            let rule = "in a uniform or buffer, only the first size of an array can be a specialization constant";
            self.refuse_if(is_laid_out && inner.specialized.is_some(), at, rule)?;
        }
        if self.unit.language.is_es && !may_be_open_on_es { self.expect_sized(ty, at) } else { Ok(()) }
    }

    /// A member of a struct or block.
    pub(crate) fn member(
        &mut self,
        qualifiers: &Qualifiers,
        specifier: &Specifier,
        name: Name,
        dimensions: &[Option<Extent>],
    ) -> Checked<Member> {
        self.refuse_if(specifier.element == TypeId::VOID, specifier.at, "a member cannot be `void`")?;
        self.refuse_if(
            qualifiers.flags.contains(Flags::NON_UNIFORM),
            qualifiers.at,
            "a member cannot be `nonuniformEXT`",
        )?;
        let decorations = qualifiers.layout.decorations.map_or(&[][..], |id| &self.tree.spirv.decorations[id]);
        let has_ids = decorations.iter().any(|decoration| decoration.form == Form::Ids);
        self.refuse_if(has_ids, name.at, "a member cannot have a `spirv_decorate_id`")?;
        let precision = self.declared_precision(qualifiers.precision, specifier)?;
        let qualifier = Qualifier { precision, ..self.qualifier(qualifiers)? };
        Ok(Member { name: name.symbol, ty: self.array_type(specifier, dimensions)?, qualifier, at: name.at })
    }

    pub(crate) fn define_struct(&mut self, name: Option<Name>, members: Vec<Member>, at: Location) -> Checked<TypeId> {
        let symbol = name.map(|name| name.symbol).unwrap_or_default();
        let id = self.add_struct(Struct { name: symbol, members, block: None, at: name.map_or(at, |name| name.at) })?;
        for member in &self.tree[id].members {
            self.expect_sized(member.ty, member.at)?;
            let is_plain = matches!(member.qualifier.storage, Storage::Global | Storage::Temporary)
                && !member.qualifier.has(Flags::MEMORY)
                && self.tree[member.qualifier.layout].proper() == Layout::default();
            self.refuse_if(!is_plain, member.at, "a member of a struct can have no qualifier but a precision")?;
        }
        let ty = self.tree.types.intern(Type::Struct(id));
        if let Some(name) = name {
            self.check_hides_no_built_in(name)?;
            self.declare(name, Meaning::Type(ty))?;
        }
        Ok(ty)
    }
}
