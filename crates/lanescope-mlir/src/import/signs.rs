//! Mends an operation that misses its signature only by the signs of integers.

use lanescope_spirv::spec::Op;

use super::Importer;
use crate::check::{check_signature, implied_type};
use crate::dialect::{Class, Fit};
use crate::tree::{Attribute, Operation, Sign, Type, TypeId, Value};

pub(super) struct Signs {
    /// What SPIR-V's signed integers become.
    pub signed: Sign,
    /// Whether an instruction has needed a cast.
    pub are_mixed: bool,
    /// Whether the module would mean something else with signless integers.
    pub matter: bool,
    /// The `OpBitcast`s that have been dropped, since MLIR refuses one that changes nothing.
    pub idle_casts: usize,
}

impl Importer<'_> {
    /// The operation with the casts around it, in order. Empty if casts do not help.
    pub(super) fn with_casts(&mut self, mut operation: Operation) -> Vec<Operation> {
        let form = operation.definition.form();
        let (mut before, mut after) = (Vec::new(), None);
        for index in 0..operation.operands.len() {
            let operand = operation.operands[index];
            let Some(wanted) = self.other_sign(&operation, form.fit(index), operand) else { continue };
            operation.operands[index] = self.retyped_constant(operand, wanted).unwrap_or_else(|| {
                let cast = self.tree.value(wanted);
                before.push(self.cast(operand, cast));
                cast
            });
        }
        if let [result] = operation.results[..]
            && let Some(wanted) = self.other_sign(&operation, form.result.fit(), result)
        {
            operation.results[0] = self.tree.value(wanted);
            after = Some(self.cast(operation.results[0], result));
        }
        if check_signature(&self.tree, &operation).is_err() {
            return Vec::new();
        }
        self.signs.are_mixed |= !before.is_empty() || after.is_some();
        before.into_iter().chain([operation]).chain(after).collect()
    }

    /// The type that a value should have, if it differs from its own just by the sign.
    fn other_sign(&mut self, operation: &Operation, fit: Option<Fit>, value: Value) -> Option<TypeId> {
        let own = self.tree.type_of(value);
        let wanted = if let Fit::Is(Class::Signless) = fit? {
            let element = self.tree.integer_type(self.tree.width(self.tree.scalar(own))?);
            self.tree.shaped_like(own, element)
        } else {
            let operand_type = |index: usize| operation.operands.get(index).map(|&operand| self.tree.type_of(operand));
            implied_type(&self.tree, operation, fit?, operand_type).ok()??
        };
        let tree = &self.tree;
        let layout = |ty| match (&tree.types[ty], &tree.types[tree.scalar(ty)]) {
            (Type::Integer { .. } | Type::Vector { .. }, &Type::Integer { width, .. }) => {
                Some((width, tree.components(ty)))
            }
            _ => None,
        };
        (own != wanted && layout(own)? == layout(wanted)?).then_some(wanted)
    }

    fn retyped_constant(&mut self, value: Value, ty: TypeId) -> Option<Value> {
        let retyped = match self.tree.attributes[self.tree.constant(value)?].clone() {
            Attribute::Number { bits, .. } => Attribute::Number { bits, ty },
            Attribute::Dense { bits, .. } => Attribute::Dense { bits, ty },
            _ => return None,
        };
        let retyped = self.tree.attributes.add(retyped);
        Some(self.constant_value(retyped, ty))
    }

    fn cast(&self, from: Value, to: Value) -> Operation {
        let mut cast = self.operation_for(Op::Bitcast);
        cast.operands.push(from);
        cast.results.push(to);
        cast
    }
}
