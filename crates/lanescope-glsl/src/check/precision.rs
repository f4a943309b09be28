//! Precision: its defaults, and how it spreads through an expression.
//!
//! An operation takes the highest precision of its operands, and then hands that down to those that have none.

use lanescope_source::preprocess::Location;

use super::{Checked, Checker, Specifier};
use crate::builtins::Overload;
use crate::tree::{BinaryOp, ExprId, ExprKind, Intrinsic, Opaque, OpaqueKind, Precision, Scalar, Type, TypeId};

#[derive(Default)]
pub(super) struct Defaults {
    /// The `precision` statements for `float` and `int`, each with the depth of its scope.
    numbers: Vec<(u32, Scalar, Precision)>,
    /// As in glslang, those for opaque types outlive their scope.
    opaque: Vec<(Opaque, Precision)>,
}

impl Defaults {
    pub(super) fn return_to(&mut self, depth: u32) {
        while self.numbers.pop_if(|&mut (stated_at, ..)| stated_at > depth).is_some() {}
    }
}

/// A texture shares the default of its sampler.
fn default_key(opaque: Opaque) -> Opaque {
    Opaque { kind: if opaque.kind == OpaqueKind::Texture { OpaqueKind::Combined } else { opaque.kind }, ..opaque }
}

impl Checker<'_> {
    pub(crate) fn set_default_precision(&mut self, precision: Precision, of: &Specifier, at: Location) -> Checked<()> {
        match self.tree[of.element] {
            Type::Scalar(scalar @ (Scalar::Int | Scalar::Float)) if of.dimensions.is_empty() => {
                let depth = self.scopes.depth();
                self.precisions.numbers.retain(|&(stated_at, of, _)| (stated_at, of) != (depth, scalar));
                self.precisions.numbers.push((depth, scalar, precision));
            }
            Type::Opaque(opaque) => {
                self.precisions.opaque.retain(|&(of, _)| of != default_key(opaque));
                self.precisions.opaque.push((default_key(opaque), precision));
            }
            _ => return Err(self.error(at, "only `float`, `int` and opaque types have a default precision")),
        }
        Ok(())
    }

    /// The precision that is written, or else the default.
    pub(super) fn declared_precision(&self, written: Precision, of: &Specifier) -> Checked<Precision> {
        let default = match self.tree[of.element] {
            Type::CooperativeMatrix(matrix) if matrix.usage.is_some() || matrix.scalar.bits() != 32 => {
                return Ok(written);
            }
            Type::LongVector(_) | Type::Tensor(..) | Type::Addressing { .. } => return Ok(written),
            Type::Opaque(opaque) => self.opaque_default(default_key(opaque)),
            _ if self.has_precision(of.element) => {
                let key =
                    if self.tree.scalar_of(of.element) == Some(Scalar::Float) { Scalar::Float } else { Scalar::Int };
                let stated = self.precisions.numbers.iter().rfind(|&&(_, of, _)| of == key);
                stated.map_or(Precision::High, |&(.., precision)| precision)
            }
            _ if written == Precision::None => return Ok(written),
            _ => return Err(self.error(of.at, format!("`{}` cannot have a precision", self.tree.spell(of.element)))),
        };
        match (written, default) {
            (Precision::None, Precision::None) => {
                let name = self.tree.spell(of.element);
                let fault = self.error(of.at, format!("`{name}` has no default precision in GLSL ES"));
                Err(fault.note(format!("write `highp {name}`, or add `precision highp {name};`")))
            }
            (Precision::None, default) => Ok(default),
            _ => Ok(written),
        }
    }

    fn opaque_default(&self, key: Opaque) -> Precision {
        match self.precisions.opaque.iter().find(|&&(of, _)| of == key) {
            Some(&(_, precision)) => precision,
            None if !self.unit.language.is_es => Precision::High,
            None if key.is_lowp_on_es() => Precision::Low,
            None => Precision::None,
        }
    }

    #[inline(always)]
    fn has_precision(&self, ty: TypeId) -> bool {
        matches!(self.tree.scalar_of(ty), Some(Scalar::Int | Scalar::Uint | Scalar::Float))
    }

    #[inline(always)]
    fn precision_of(&self, expression: ExprId) -> Precision {
        self.tree[expression].qualifier.precision
    }

    /// Gives a new operation the precision of its operands.
    pub(super) fn settle_precision(&mut self, operation: ExprId) {
        if !self.has_precision(self.tree[operation].ty) {
            return;
        }
        let highest = match self.tree[operation].kind {
            ExprKind::Binary(_, a, b) | ExprKind::Assign(_, a, b) => self.precision_of(a).max(self.precision_of(b)),
            kind => self.tree.children(kind).map(|child| self.precision_of(child)).max().unwrap_or_default(),
        };
        self.tree[operation].qualifier.precision = match self.tree[operation].kind {
            ExprKind::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight, left, _) => self.precision_of(left),
            ExprKind::Unary(..) | ExprKind::Convert(_) | ExprKind::BuiltIn(..) => {
                highest.max(self.precision_of(operation))
            }
            _ => {
                self.hand_to_operands(operation, highest);
                highest
            }
        };
    }

    /// Gives the precision to an expression that has none, and so on down.
    #[inline(always)]
    pub(super) fn hand_down(&mut self, expression: ExprId, precision: Precision) {
        if self.precision_of(expression) == Precision::None {
            self.give_precision(expression, precision);
        }
    }

    fn give_precision(&mut self, expression: ExprId, precision: Precision) {
        // A `float16_t` and a tensor have no precision of their own, but take one.
        let ty = self.tree[expression].ty;
        let of_tensor =
            || if let Type::Tensor(scalar, _) = self.tree[self.tree.innermost(ty)] { Some(scalar) } else { None };
        if let Some(Scalar::Int | Scalar::Uint | Scalar::Float | Scalar::Float16) =
            self.tree.scalar_of(ty).or_else(of_tensor)
        {
            self.tree[expression].qualifier.precision = precision;
            if self.tree[expression].depth > 0 {
                self.hand_to_operands(expression, precision);
            }
        }
    }

    fn hand_to_operands(&mut self, operation: ExprId, precision: Precision) {
        match self.tree[operation].kind {
            _ if precision == Precision::None => {}
            ExprKind::Constant(..) | ExprKind::String(_) | ExprKind::Variable(_) | ExprKind::Function(_) => {}
            ExprKind::Unary(_, a) | ExprKind::Convert(a) | ExprKind::Member(a, _) | ExprKind::Swizzle(a, _) => {
                self.hand_down(a, precision);
            }
            ExprKind::Binary(_, a, b)
            | ExprKind::Assign(_, a, b)
            | ExprKind::Index(a, b)
            | ExprKind::Conditional(_, a, b) => {
                self.hand_down(a, precision);
                self.hand_down(b, precision);
            }
            ExprKind::Construct(list)
            | ExprKind::Comma(list)
            | ExprKind::Call(_, list)
            | ExprKind::Instruction(_, list, _)
            | ExprKind::BuiltIn(_, list, _) => {
                (0..list.len()).for_each(|index| self.hand_down(self.tree[list][index], precision));
            }
        }
    }

    /// A built-in function computes at the precision of its arguments, and its result may have another.
    pub(super) fn settle_built_in_precision(&mut self, call: ExprId, overload: &Overload) {
        let (intrinsic, arguments) = match self.tree[call].kind {
            ExprKind::BuiltIn(function, arguments, _) => (Some(function.intrinsic), arguments),
            ExprKind::Instruction(_, arguments, _) => (None, arguments),
            _ => return,
        };
        let counted = match intrinsic {
            Some(Intrinsic::BitfieldExtract) => 1,
            Some(Intrinsic::BitfieldInsert) => 2,
            Some(Intrinsic::DebugPrintf | Intrinsic::CooperativePerElement | Intrinsic::Saturate) => 0,
            _ => arguments.len(),
        };
        let pairs = self.tree[arguments].iter().zip(&overload.parameters).take(counted);
        let highest = pairs.map(|(&argument, parameter)| self.precision_of(argument).max(parameter.precision)).max();
        let operation = highest.unwrap_or_default();
        let result = match intrinsic {
            Some(
                Intrinsic::Sample { .. }
                | Intrinsic::TexelFetch
                | Intrinsic::TexelFetchOffset
                | Intrinsic::TextureGather
                | Intrinsic::TextureGatherOffset
                | Intrinsic::TextureGatherOffsets
                | Intrinsic::ImageLoad
                | Intrinsic::ImageStore,
            ) => self.precision_of(self.tree[arguments][0]),
            _ if self.tree.scalar_of(overload.result) == Some(Scalar::Bool) => Precision::None,
            _ if overload.result_precision == Precision::None => operation,
            _ => overload.result_precision,
        };
        self.tree[call].qualifier.precision = Precision::None;
        // To glslang such a result has no type of component yet.
        if !matches!(self.tree[overload.result], Type::LongVector(_)) {
            self.hand_down(call, operation);
        }
        self.tree[call].qualifier.precision = result;
        if let ExprKind::BuiltIn(.., precision) | ExprKind::Instruction(.., precision) = &mut self.tree[call].kind {
            *precision = operation;
        }
    }
}
