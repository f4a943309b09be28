//! Constants.

use lanescope_source::preprocess::Location;

use super::{Checked, Checker};
use crate::features;
use crate::limits::MAX_CONSTANT_VALUES;
use crate::tree::{ExprId, ExprKind, List, Qualifier, Scalar, Spelling, Storage, Type, TypeId, Value};

const MAX_MATRIX_COMPONENTS: usize = 16;

impl Checker<'_> {
    /// The value that all literals of one spelling share.
    pub(crate) fn number(&mut self, value: Value) -> List<Value> {
        let is_limited = self.unit.language.is_es && value.scalar.is_float() && value.scalar.bits() != 64;
        self.tree.values.add([if is_limited { within_exponent_range(value) } else { value }])
    }

    #[inline(always)]
    pub(crate) fn literal(&mut self, value: List<Value>, at: Location) -> Checked<ExprId> {
        let scalar = self.tree[value][0].scalar;
        if scalar.bits() != 32 {
            self.require_literal(scalar, at)?;
        }
        let kind = ExprKind::Constant(value, Spelling::Literal);
        Ok(self.add(kind, TypeId::scalar(scalar), Qualifier::new(Storage::Const), at))
    }

    #[inline(never)]
    fn require_literal(&mut self, scalar: Scalar, at: Location) -> Checked<()> {
        match scalar {
            Scalar::Int16 | Scalar::Uint16 => {
                self.require(&features::DESKTOP, at, "a 16-bit integer literal")?;
                self.require(&features::INT16, at, "a 16-bit literal")?;
            }
            Scalar::Float16 => self.require(&features::FLOAT16, at, "a 16-bit literal")?,
            Scalar::Int64 | Scalar::Uint64 => self.require(&features::INT64, at, "a 64-bit literal")?,
            Scalar::E2M1 => self.require(&features::FLOAT_E2M1, at, "this suffix")?,
            Scalar::E3M2 => self.require(&features::FLOAT_E3M2, at, "this suffix")?,
            Scalar::E2M3 => self.require(&features::FLOAT_E2M3, at, "this suffix")?,
            Scalar::Ue8M0 => self.require(&features::UE8M0, at, "this suffix")?,
            Scalar::MxInt8 => self.require(&features::MXINT8, at, "this suffix")?,
            _ => {}
        }
        if scalar.bits() == 64 { self.require(&features::DESKTOP, at, "a 64-bit literal") } else { Ok(()) }
    }

    pub(crate) fn string(&mut self, text: &str, at: Location) -> Checked<ExprId> {
        self.require(&features::STRINGS, at, "a string")?;
        let kind = ExprKind::String(self.tree.names.make(text));
        Ok(self.add(kind, TypeId::STRING, Qualifier::new(Storage::Const), at))
    }

    /// For a constant after `+` or in parentheses.
    pub(crate) fn no_longer_literal(&mut self, expression: ExprId) -> ExprId {
        if let ExprKind::Constant(_, spelling) = &mut self.tree[expression].kind {
            *spelling = Spelling::Computed;
        }
        expression
    }

    pub(super) fn constant(&mut self, values: List<Value>, ty: TypeId, qualifier: Qualifier, at: Location) -> ExprId {
        self.add(
            ExprKind::Constant(values, Spelling::Computed),
            ty,
            Qualifier { storage: Storage::Const, ..qualifier },
            at,
        )
    }

    pub(super) fn folded(&mut self, values: &[Value], ty: TypeId, qualifier: Qualifier, at: Location) -> ExprId {
        // Only a long vector or an aggregate makes many components of a few tokens.
        if values.len() > MAX_MATRIX_COMPONENTS && self.limit_constants(values.len(), at).is_err() {
            // The checker has given up, so any node of the type will do.
            let nothing = self.tree.operands.add([]);
            return self.add(ExprKind::Construct(nothing), ty, Qualifier::default(), at);
        }
        let values = self.tree.values.add(values.iter().copied());
        self.constant(values, ty, qualifier, at)
    }

    pub(super) fn scalar_constant(&mut self, value: Value, at: Location) -> ExprId {
        self.folded(&[value], TypeId::scalar(value.scalar), Qualifier::default(), at)
    }

    /// The value of a constant scalar.
    pub(super) fn known_scalar(&self, expression: ExprId) -> Option<Value> {
        self.tree.constant(expression).and_then(|values| values.first().copied())
    }

    /// Folding `==` or `dot` takes time for each component, but leaves only one.
    pub(super) fn limit_reduction(&mut self, operand: ExprId, result: TypeId, at: Location) -> Checked<()> {
        let count = self.tree.constant(operand).map_or(0, <[Value]>::len);
        if count <= MAX_MATRIX_COMPONENTS || !matches!(self.tree[result], Type::Scalar(_)) {
            return Ok(());
        }
        self.reduced_values += count;
        self.limit_constants(0, at)
    }

    pub(super) fn limit_constants(&mut self, more: usize, at: Location) -> Checked<()> {
        if (self.tree.values.len() + self.reduced_values).saturating_add(more) <= MAX_CONSTANT_VALUES {
            return Ok(());
        }
        Err(self.give_up(at, format!("the constants have more than {MAX_CONSTANT_VALUES} components in all")))
    }
}

/// ES makes a literal that is too large infinite, and one that is too small zero.
fn within_exponent_range(value: Value) -> Value {
    let largest = if value.scalar == Scalar::Float16 { 15 } else { 127 };
    match libm::frexp(value.as_f64()).1 {
        exponent if exponent > largest => Value::float(value.scalar, f64::INFINITY),
        exponent if exponent < 1 - largest => Value::float(value.scalar, 0.0),
        _ => value,
    }
}
