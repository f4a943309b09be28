//! Conversions between the types of components.

use smallvec::SmallVec;

use super::Checker;
use crate::features;
use crate::tree::{
    CooperativeMatrix, Expr, ExprId, ExprKind, Flags, LongVector, Qualifier, Scalar, Storage, Type, TypeId, Value,
};

/// The kinds of implicit conversion of the explicit arithmetic types, the better one first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Promotion,
    Conversion,
}

/// For two different scalars.
pub(super) fn rank(from: Scalar, to: Scalar) -> Option<Rank> {
    match to {
        _ if from == Scalar::Ue8M0 || to.is_encoded() => None,
        Scalar::Float if from.is_encoded() => Some(Rank::Conversion),
        Scalar::Int if from.is_integer() && from.bits() < 32 => Some(Rank::Promotion),
        Scalar::Double if from.is_float() => Some(Rank::Promotion),
        _ if from == Scalar::Bool || from >= to => None,
        // The scalars are in such an order that each converts to the later ones, unless those are narrower.
        _ => (from.bits() <= to.bits()).then_some(Rank::Conversion),
    }
}

/// The implicit conversions among the narrow floats, which have no rank.
fn widens(from: Scalar, to: Scalar) -> bool {
    match to {
        Scalar::Float16 | Scalar::BFloat16 => from.bits() <= 8 && from != Scalar::Ue8M0,
        Scalar::E5M2 | Scalar::E4M3 => from == Scalar::E2M1,
        _ => false,
    }
}

impl Checker<'_> {
    #[inline]
    pub(super) fn converts_implicitly(&self, from: Scalar, to: Scalar) -> bool {
        let is_es = self.unit.language.is_es;
        match (from, to) {
            _ if from == to => true,
            _ if from.is_encoded() && rank(from, to).is_none() => !is_es && widens(from, to),
            _ if from.is_encoded() => !is_es || self.has(&features::EXPLICIT_CONVERSIONS),
            _ if rank(from, to).is_none() => false,
            (Scalar::Int, Scalar::Uint) => self.has(&features::IMPLICIT_CONVERSIONS),
            (Scalar::Int | Scalar::Uint, Scalar::Float) if self.has(&features::IMPLICIT_CONVERSIONS) => true,
            _ if from.is_integer() && from.bits() < 32 && !is_es && self.vendor_widens(from, to) => true,
            (Scalar::Float16, _) if !is_es && self.has(&features::HALF_CONVERSIONS) => true,
            (Scalar::Uint, Scalar::Int64) => self.has(&features::EXPLICIT_CONVERSIONS),
            _ => !is_es && from.bits() >= 32 || self.has(&features::EXPLICIT_CONVERSIONS),
        }
    }

    /// The conversions that AMD's and NVIDIA's extensions give to their narrow integers.
    fn vendor_widens(&self, from: Scalar, to: Scalar) -> bool {
        let is_brought = from.bits() == 16 && self.has(&features::SHORT_CONVERSIONS)
            || to.bits() >= 32 && self.has(&features::NV_CONVERSIONS);
        is_brought && (from.is_signed() || !to.is_signed())
    }

    /// The scalar that both operands of an operator become.
    pub(super) fn common_scalar(&self, first: Scalar, second: Scalar) -> Option<Scalar> {
        let (lower, higher) = (first.min(second), first.max(second));
        let (lower, higher) = match (lower, higher) {
            (Scalar::Float16 | Scalar::Float | Scalar::Double | Scalar::BFloat16, _) if higher.is_encoded() => {
                (higher, lower)
            }
            _ if higher.is_encoded() && first != second => return None,
            ordered => ordered,
        };
        (first == second || self.has(&features::IMPLICIT_CONVERSIONS) && self.converts_implicitly(lower, higher))
            .then_some(higher)
    }

    /// The expression with the components of `ty`, if it gets them implicitly. Its shape stays, and may differ.
    pub(super) fn convert_components(&mut self, expression: ExprId, ty: TypeId) -> Option<ExprId> {
        let own = self.tree[expression].ty;
        if self.tree.same_type(own, ty) {
            return (own != TypeId::VOID).then_some(expression);
        }
        let (from, to) = (self.plain_scalar(own)?, self.plain_scalar(ty)?);
        if self.converts_implicitly(from, to) { self.convert(expression, to) } else { None }
    }

    /// The expression as a `ty`, if it becomes one implicitly.
    pub(super) fn convert_to(&mut self, expression: ExprId, ty: TypeId) -> Option<ExprId> {
        self.convert_components(expression, ty).filter(|&converted| self.stands_for(self.tree[converted].ty, ty))
    }

    /// A `vector<float, 4>` and a `vec4` are two types, but each does for the other.
    #[inline]
    fn stands_for(&self, own: TypeId, wanted: TypeId) -> bool {
        let form = |ty: TypeId| self.tree[ty].scalar().zip(self.tree[ty].fixed_length());
        self.tree.same_type(own, wanted) || form(own).is_some() && form(own) == form(wanted)
    }

    /// The type of the components of a scalar, vector or matrix.
    #[inline]
    pub(super) fn plain_scalar(&self, ty: TypeId) -> Option<Scalar> {
        self.tree[ty].scalar().filter(|_| !self.tree[ty].is_cooperative())
    }

    /// Converts as a constructor does. None if that is arithmetic on a type that may only be stored.
    pub(super) fn convert(&mut self, expression: ExprId, to: Scalar) -> Option<ExprId> {
        let Expr { ty, qualifier, at, .. } = self.tree[expression];
        let from = self.tree[ty].scalar()?;
        if from == to {
            return Some(expression);
        }
        let ty = self.with_scalar(ty, to);
        if let Some(values) = self.tree.constant(expression).filter(|_| self.computes_with(to)) {
            let values: SmallVec<[Value; 4]> = values.iter().map(|value| value.to(to)).collect();
            return Some(self.folded(&values, ty, Qualifier::default(), at));
        }
        if to.is_microscaling() || from.min(to) == Scalar::Bool && from.max(to).is_encoded() {
            return None;
        }
        let is_same_kind = from.is_float() && to.is_float() || from.is_integer() && to.is_integer();
        if !(is_same_kind || self.computes_with(from) && self.computes_with(to)) {
            return None;
        }
        let stays_specialized = qualifier.is_specialized() && from.is_float() == to.is_float();
        Some(self.add(ExprKind::Convert(expression), ty, Qualifier::result(stays_specialized), at))
    }

    pub(super) fn with_scalar(&mut self, ty: TypeId, scalar: Scalar) -> TypeId {
        self.tree.types.intern(match self.tree[ty] {
            Type::Vector(_, size) => Type::Vector(scalar, size),
            Type::Matrix { columns, rows, .. } => Type::Matrix { scalar, columns, rows },
            Type::CooperativeMatrix(matrix) => Type::CooperativeMatrix(CooperativeMatrix { scalar, ..matrix }),
            Type::LongVector(vector) => Type::LongVector(LongVector { scalar, ..vector }),
            _ => Type::Scalar(scalar),
        })
    }

    /// How to mend a value that does not convert by itself, if a constructor would do.
    pub(super) fn conversion_advice(&self, from: TypeId, to: TypeId) -> Option<String> {
        let has_enough = self.tree.component_count(from) >= self.tree.component_count(to)
            || matches!(self.tree[from], Type::Scalar(_));
        (self.plain_scalar(from).is_some() && self.plain_scalar(to).is_some() && has_enough)
            .then(|| format!("convert it with `{}(...)`", self.tree.spell(to)))
    }
}

impl Qualifier {
    /// That of an operation's result.
    pub(super) fn result(is_specialized: bool) -> Self {
        if is_specialized { Self::default().specialized() } else { Self::default() }
    }

    pub(super) fn specialized(self) -> Self {
        Self { storage: Storage::Const, flags: self.flags | Flags::SPECIALIZED, ..self }
    }

    /// What a result keeps of the operand whose type it takes.
    pub(super) fn temporary(self) -> Self {
        Self { precision: self.precision, flags: self.flags & Flags::PRECISE, ..Self::default() }
    }
}
