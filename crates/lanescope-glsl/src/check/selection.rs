//! Parts of a value: `[]`, members, swizzles and `.length()`.

use lanescope_source::preprocess::Location;
use smallvec::SmallVec;

use super::operators::are_specialized;
use super::suggestions::did_you_mean;
use super::{Checked, Checker, Name, Site};
use crate::features;
use crate::tree::{
    ArraySize, BinaryOp, Expr, ExprId, ExprKind, Flags, List, Member, Qualifier, Scalar, Storage, StructId, Swizzle,
    Type, TypeId, UnaryOp, Value,
};

/// What a member takes over from what holds it.
pub(super) const INHERITED: Flags = Flags::READ_ONLY
    .union(Flags::WRITE_ONLY)
    .union(Flags::COHERENT)
    .union(Flags::VOLATILE)
    .union(Flags::RESTRICT)
    .union(Flags::NON_TEMPORAL);

impl Checker<'_> {
    pub(crate) fn index(&mut self, base: ExprId, index: ExprId, site: Site) -> Checked<ExprId> {
        let is_wide = matches!(self.tree[self.tree[index].ty], Type::Scalar(Scalar::Int64 | Scalar::Uint64));
        if !(is_wide && self.has(&features::WIDE_INDICES)) {
            self.expect_integer(index, site.moved_to(self.tree[index].at), "an index")?;
        }
        let Expr { ty, qualifier: own, .. } = self.tree[base];
        let element = match self.tree[ty] {
            Type::Array(element, _) => element,
            Type::Vector(scalar, _) => {
                self.require_arithmetic(ty, site, "an index into a vector")?;
                TypeId::scalar(scalar)
            }
            Type::Matrix { scalar, rows, .. } => TypeId::vector(scalar, rows),
            Type::CooperativeMatrix(matrix) => TypeId::scalar(matrix.scalar),
            Type::LongVector(vector) => TypeId::scalar(vector.scalar),
            Type::Reference(_) => return self.index_reference(base, index, site),
            _ => return Err(self.error(site, format!("`{}` has no elements to index", self.tree.spell(ty)))),
        };
        if let Some(known) = self.known_scalar(index) {
            let position = self.check_position(ty, known.as_i64(), site)?;
            if let Some(part) =
                self.constant_part(base, position.saturating_mul(self.tree.component_count(element)), element)
            {
                return Ok(self.constant(part, element, own, site.at));
            }
        } else {
            self.check_variable_index(base, site)?;
        }
        let other = self.tree[index].qualifier;
        let flags = (own.flags - Flags::SPECIALIZED) | (other.flags & Flags::NON_UNIFORM);
        let qualifier = Qualifier { storage: Storage::Temporary, flags, ..own };
        let qualifier = if are_specialized(&[own, other]) { qualifier.specialized() } else { qualifier };
        Ok(self.add(ExprKind::Index(base, index), element, qualifier, site.at))
    }

    #[inline(never)]
    fn index_reference(&mut self, base: ExprId, index: ExprId, site: Site) -> Checked<ExprId> {
        let moved = self.reference_arithmetic(BinaryOp::Add, base, index, site)?;
        let moved = moved.ok_or_else(|| self.error(site, "a reference does not take this index"))?;
        self.tree[moved].qualifier = self.tree[base].qualifier;
        Ok(moved)
    }

    pub(super) fn expect_integer(&self, value: ExprId, site: Site, what: &str) -> Checked<()> {
        match self.tree[self.tree[value].ty] {
            Type::Scalar(scalar) if scalar == Scalar::Uint || self.converts_implicitly(scalar, Scalar::Int) => Ok(()),
            _ => {
                Err(self
                    .error(site, format!("{what} must be an `int` or a `uint`, not `{}`", self.spell_type_of(value))))
            }
        }
    }

    /// Checks a constant index. It tells how long an open array is at least.
    #[inline(never)]
    fn check_position(&mut self, ty: TypeId, position: i64, site: Site) -> Checked<usize> {
        let length = match self.tree[ty] {
            Type::Array(_, ArraySize::Open(open)) if self.tree[open].settled.is_none() => {
                self.tree[open].reached =
                    self.tree[open].reached.max(position.clamp(0, i64::from(i32::MAX) - 1) as u32 + 1);
                None
            }
            // An expression of specialization constants has no default to go by.
            Type::Array(_, size) => self.tree.extent(size).and_then(|extent| {
                let is_plain = extent.specialized.is_none_or(|it| matches!(self.tree[it].kind, ExprKind::Variable(_)));
                is_plain.then_some(extent.value)
            }),
            Type::Vector(_, length) | Type::Matrix { columns: length, .. } => Some(length.into()),
            Type::LongVector(vector) => Some(vector.length.value).filter(|_| vector.length.specialized.is_none()),
            _ => None,
        };
        let limit = if self.has(&features::WIDE_INDICES) { i64::MAX } else { 1 << 31 };
        if !(0..length.map_or(limit, i64::from)).contains(&position) {
            return Err(self.error(site, format!("the index {position} is outside `{}`", self.tree.spell(ty))));
        }
        Ok(position as usize)
    }

    fn check_variable_index(&mut self, base: ExprId, site: Site) -> Checked<()> {
        let Expr { ty, qualifier, .. } = self.tree[base];
        let Type::Array(element, size) = self.tree[ty] else { return Ok(()) };
        let is_resource = self.tree[self.tree.innermost(element)].is_opaque() || self.tree.is_block(element);
        if let ArraySize::Open(open) = size
            && self.tree[open].settled.is_none()
        {
            if is_resource && qualifier.storage != Storage::Shared {
                self.require(
                    &features::NON_UNIFORM,
                    site,
                    "a variable index into an array of resources without a size",
                )?;
            } else {
                self.refuse_if(
                    !self.is_sized_at_run_time(base),
                    site,
                    "an array needs a size before it takes a variable index",
                )?;
            }
            self.tree[open].is_variably_indexed = true;
        }
        match qualifier.storage {
            Storage::Buffer if is_resource => {
                self.require(&features::DESKTOP, site, "a variable index into an array of buffers")
            }
            _ if is_resource => {
                self.require(&features::GPU_SHADER5, site, "a variable index into an array of resources")
            }
            _ => Ok(()),
        }
    }

    /// Whether it is the last member of a buffer.
    fn is_sized_at_run_time(&self, array: ExprId) -> bool {
        let Expr { kind: ExprKind::Member(base, index), qualifier, .. } = self.tree[array] else { return false };
        qualifier.storage == Storage::Buffer && index as usize + 1 == self.tree[self.struct_of(base)].members.len()
    }

    /// A reference has no bound buffer to take a length from.
    fn is_behind_reference(&self, member: ExprId) -> bool {
        self.tree.selected_from(member).is_some_and(|base| matches!(self.tree[self.tree[base].ty], Type::Reference(_)))
    }

    fn constant_part(&self, base: ExprId, start: usize, ty: TypeId) -> Option<List<Value>> {
        let ExprKind::Constant(values, _) = self.tree[base].kind else { return None };
        // Every component of a constant cooperative matrix is its one value.
        let start = if matches!(self.tree[self.tree[base].ty], Type::CooperativeMatrix(_)) { 0 } else { start };
        let count = self.tree.component_count(ty);
        (start.saturating_add(count) <= values.len()).then(|| values.slice(start, count))
    }

    /// `base.name`
    pub(crate) fn select(&mut self, base: ExprId, name: Name) -> Checked<ExprId> {
        let Expr { ty, qualifier: own, .. } = self.tree[base];
        self.check_size_is_declared(base, name.at.into())?;
        let selected = match self.tree[ty] {
            Type::Scalar(scalar) => self.swizzle_scalar(base, scalar, name)?,
            Type::Vector(scalar, size) => self.swizzle_vector(base, scalar, size, name)?,
            Type::Struct(id) | Type::Reference(id) => self.member_named(base, id, name)?,
            _ => {
                let message = format!("`{}` has no member `{}`", self.tree.spell(ty), self.text(name.symbol));
                return Err(self.error(name.at, message));
            }
        };
        self.tree[selected].qualifier.flags |= own.flags & (Flags::PRECISE | Flags::NON_UNIFORM);
        Ok(selected)
    }

    fn member_named(&mut self, base: ExprId, id: StructId, name: Name) -> Checked<ExprId> {
        let members = &self.tree[id].members;
        let Some(index) = self.member_position(id, name.symbol) else {
            let (owner, text) = (self.spell_type_of(base), self.text(name.symbol));
            let advice = did_you_mean(text, members.iter().map(|member| self.text(member.name)));
            return Err(self.error(name.at, format!("`{owner}` has no member `{text}`")).notes(advice));
        };
        let Member { ty, mut qualifier, .. } = members[index];
        qualifier.flags |= self.tree[base].qualifier.flags & INHERITED;
        if self.tree.constant(base).is_some() {
            let start = self.first_component(id, index);
            if let Some(part) = self.constant_part(base, start, ty) {
                return Ok(self.constant(part, ty, qualifier, name.at));
            }
        }
        Ok(self.add(ExprKind::Member(base, index as u32), ty, qualifier, name.at))
    }

    fn struct_of(&self, base: ExprId) -> StructId {
        match self.tree[self.tree[base].ty] {
            Type::Struct(id) | Type::Reference(id) => id,
            _ => unreachable!("only a struct has members"),
        }
    }

    pub(super) fn member_of(&self, base: ExprId, index: u32) -> Member {
        self.tree[self.struct_of(base)].members[index as usize]
    }

    #[inline(never)]
    fn swizzle_scalar(&mut self, base: ExprId, scalar: Scalar, name: Name) -> Checked<ExprId> {
        self.require(&features::DESKTOP, name.at, "a swizzle of a scalar")?;
        match self.components(base, 1, name)?.components().len() {
            1 => Ok(base),
            size => {
                let qualifier = Qualifier::result(self.tree[base].qualifier.is_specialized());
                self.construct_numeric(TypeId::vector(scalar, size as u8), qualifier, base, name.at.into())
            }
        }
    }

    fn swizzle_vector(&mut self, base: ExprId, scalar: Scalar, size: u8, name: Name) -> Checked<ExprId> {
        let swizzle = self.components(base, size, name)?;
        let chosen = swizzle.components();
        let (ty, own) = (TypeId::vector(scalar, chosen.len() as u8), self.tree[base].qualifier);
        if chosen.len() > 1 {
            self.require_arithmetic(ty, name.at, "a swizzle of several components")?;
        }
        if let Some(values) = self.tree.constant(base) {
            let values: SmallVec<[Value; 4]> = chosen.iter().map(|&component| values[usize::from(component)]).collect();
            return Ok(self.folded(&values, ty, Qualifier::default(), name.at));
        }
        let qualifier = Qualifier { precision: own.precision, ..Qualifier::result(own.is_specialized()) };
        let &[only] = chosen else { return Ok(self.add(ExprKind::Swizzle(base, swizzle), ty, qualifier, name.at)) };
        let index = self.scalar_constant(Value::int(only.into()), name.at);
        Ok(self.add(ExprKind::Index(base, index), ty, qualifier, name.at))
    }

    #[inline]
    fn components(&self, base: ExprId, size: u8, name: Name) -> Checked<Swizzle> {
        let text = self.text(name.symbol);
        let set = text
            .bytes()
            .next()
            .and_then(|first| [b"xyzw", b"rgba", b"stpq"].into_iter().find(|set| set.contains(&first)));
        let cause = match set.filter(|set| text.bytes().all(|letter| set.contains(&letter))) {
            None => "a swizzle takes its letters from one of `xyzw`, `rgba` and `stpq`".to_owned(),
            Some(_) if text.len() > 4 => "a swizzle has at most four letters".to_owned(),
            Some(set) => {
                let place = |letter| set.iter().take_while(|&&known| known != letter).count() as u8;
                let chosen = Swizzle::new(text.bytes().map(place));
                if chosen.components().iter().all(|&component| component < size) {
                    return Ok(chosen);
                }
                format!("its components are `{}`", &"xyzw"[..size.into()])
            }
        };
        Err(self.error(name.at, format!("`{}` has no `.{text}`", self.spell_type_of(base))).note(cause))
    }

    #[inline(never)]
    pub(crate) fn has_length(&mut self, base: ExprId, at: Location) -> Checked<()> {
        match self.tree[self.tree[base].ty] {
            Type::Array(..) | Type::CooperativeMatrix(_) | Type::LongVector(_) => Ok(()),
            Type::Vector(..) | Type::Matrix { .. } => {
                self.require(&features::DESKTOP, at, "the length of a vector or matrix")
            }
            _ => Err(self.error(at, format!("`{}` has no `.length()`", self.spell_type_of(base)))),
        }
    }

    /// `ty` is that of an array's length at run time.
    #[inline(never)]
    pub(crate) fn length(&mut self, base: ExprId, ty: TypeId, site: Site) -> Checked<ExprId> {
        let length = match self.tree[self.tree[base].ty] {
            Type::Vector(_, length) | Type::Matrix { columns: length, .. } => Some(length.into()),
            Type::Array(_, size) => match self.tree.extent(size) {
                Some(extent) => match extent.specialized {
                    Some(size) => return self.limit_repeats(size, site.at).map(|()| size),
                    None => Some(extent.value),
                },
                None if self.is_sized_at_run_time(base) && !self.is_behind_reference(base) => None,
                None => return Err(self.error(site, "the length of this array is not known")),
            },
            _ => None,
        };
        if let Some(length) = length {
            return Ok(self.scalar_constant(Value::int(length as i32), site.at));
        }
        let ty = if matches!(self.tree[self.tree[base].ty], Type::Array(..)) { ty } else { TypeId::INT };
        Ok(self.add(ExprKind::Unary(UnaryOp::Length, base), ty, Qualifier::default(), self.tree[base].at))
    }
}
